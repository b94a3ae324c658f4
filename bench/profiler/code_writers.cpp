#include "bench/profiler/code_writers.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <vector>

#include "bench/debug/observer.hpp"
#include "bench/debug/sparse_address_map.hpp"
#include "bench/profiler/routine_map.hpp"
#include "bench/session/replay.hpp"

namespace wick::bench::profiler {
namespace {

/// Finds the routines that had last written the first byte of each unlabelled routine when it was entered.
class CodeWriterFinder : public debug::Observer {
public:
    explicit CodeWriterFinder(const debug::SourceMap& map) : map_(&map) {}

    void add_routine(Profile::Routine& routine) {
        entries_[routine.linear_address].routines.push_back(&routine);
        is_entry_[routine.linear_address] = true;
    }

    void clear_writers() {
        for (auto& [address, entry] : entries_) entry.writer.clear();
    }

    DetailLevel get_detail_level() const override { return DetailLevel::accesses; }
    void begin_run(const Machine& machine) override { entry_ = machine.translate_address(machine.get_pc()); }

    void process_batch(const debug::StepBatch& batch, const Machine& machine) override {
        batch.for_each_step([&](std::size_t index, std::span<const MemoryAccess> accesses) {
            const LinearAddress pc = batch.steps[index].pc;
            if (is_entry_[pc]) record_entry(entries_[pc], batch.frame);
            for (const MemoryAccess& access : accesses) {
                if (access.kind == AccessKind::write && is_entry_[access.address])
                    entries_[access.address].writer = get_routine_name(pc, machine);
            }
        });
    }

private:
    struct Entry {
        std::string writer;                       ///< of a write since the last entry, or empty
        std::vector<Profile::Routine*> routines;  ///< overlays share an address; in the order of their first entries
    };

    static void record_entry(Entry& entry, i64 frame) {
        if (entry.writer.empty()) return;
        const auto later = std::ranges::upper_bound(entry.routines, frame, {}, &Profile::Routine::first_frame);
        if (later == entry.routines.begin()) return;
        std::vector<std::string>& writers = (*std::prev(later))->writers;
        if (!std::ranges::contains(writers, entry.writer)) writers.push_back(entry.writer);
        entry.writer.clear();
    }

    std::string get_routine_name(LinearAddress pc, const Machine& machine) {
        if (machine.get_rom_range().contains(pc)) return "(ROM)";
        const debug::SourceMap* const layer = map_->find_resident_layer(machine, pc);
        if (layer == nullptr) return map_->format_address(pc);
        const RoutineMap& routines = routine_maps_.try_emplace(layer, *layer, machine, entry_).first->second;
        const debug::SourceMap::Label* const label = routines.find_routine_label(pc);
        return label != nullptr ? label->name : map_->format_address(pc);
    }

    const debug::SourceMap* map_;
    LinearAddress entry_ = 0;
    debug::SparseAddressMap<bool> is_entry_;
    std::map<LinearAddress, Entry> entries_;
    std::map<const debug::SourceMap*, RoutineMap> routine_maps_;  ///< by layer
};

}  // namespace

void name_code_writers(Profile& profile, const session::Session& session, const session::RunRequest& request) {
    // Without labels, every routine is unlabelled, and its writer has no name either.
    if (std::ranges::none_of(profile.routines, &Profile::Routine::has_label)) return;
    CodeWriterFinder finder(session.get_symbols());
    std::optional<i64> last_frame;
    for (Profile::Routine& routine : profile.routines) {
        if (routine.has_label || routine.is_rom) continue;
        finder.add_routine(routine);
        last_frame = std::max(last_frame.value_or(0), routine.first_frame);
    }
    if (!last_frame) return;
    session::RunRequest replay_request = session::remove_observers(request);
    replay_request.observers = {&finder};
    const auto replay_run = [&](std::optional<i64> frames) {
        replay_request.frames = frames;
        session::Session replay_session = session.make_restarted_session();
        session::run_program(replay_session, replay_request);
    };
    // The start of the run shows whether there is generated code. If there is, later writers may replace it.
    if (!request.call && (!request.frames || *last_frame + 1 < *request.frames)) {
        replay_run(*last_frame + 1);
        if (std::ranges::all_of(profile.routines, [](const auto& routine) { return routine.writers.empty(); })) return;
        finder.clear_writers();
    }
    replay_run(request.frames);
}

}  // namespace wick::bench::profiler
