#include "bench/testing/earlier_calls.hpp"

#include <algorithm>
#include <set>

namespace wick::bench::testing {
namespace {

class WrittenAddressCollector final : public debug::Observer {
public:
    DetailLevel get_detail_level() const override { return DetailLevel::accesses; }
    void process_batch(const debug::StepBatch& batch, const Machine& /*machine*/) override {
        for (const MemoryAccess& access : batch.accesses) {
            for (u32 i = 0; access.kind == AccessKind::write && i < access.size; ++i)
                addresses_.insert(access.address + i);
        }
    }

    std::vector<MemoryRange> list_ranges() const {
        std::vector<MemoryRange> ranges;
        for (const LinearAddress address : addresses_) {
            if (ranges.empty() || ranges.back().start + ranges.back().size != address) ranges.push_back({address, 0});
            ++ranges.back().size;
        }
        return ranges;
    }

private:
    std::set<LinearAddress> addresses_;
};

void replay_earlier_steps(session::Session& session, const session::RunRequest& request, debug::Observer* observer) {
    for (session::RunRequest step : request.earlier_steps) {
        if (observer) step.observers = {observer};
        if (session::is_failure(session::run_program(session, step).end_reason)) return;
    }
}

}  // namespace

bool has_earlier_calls(const session::RunRequest& request) {
    return std::ranges::any_of(request.earlier_steps,
                               [](const session::RunRequest& step) { return step.call.has_value(); });
}

std::vector<MemoryRange> apply_earlier_calls(const session::Session& session, const session::RunRequest& request,
                                             std::vector<RegisterPart>& unset_parts) {
    session::Session original = session.make_restarted_session(), inverted = original;
    for (const RegisterPart& part : unset_parts) {
        // The Spectrum's ROM needs IY to run.
        if (part.whole_register.name == "iy") continue;
        Machine& machine = inverted.get_machine();
        part.whole_register.write_value(machine, part.whole_register.read_value(machine) ^ part.mask);
    }
    WrittenAddressCollector writes;
    replay_earlier_steps(original, request, &writes);
    replay_earlier_steps(inverted, request, nullptr);
    std::erase_if(unset_parts, [&](const RegisterPart& part) {
        const session::Cell& cell = part.whole_register;
        return ((cell.read_value(original.get_machine()) ^ cell.read_value(inverted.get_machine())) & part.mask) == 0;
    });
    return writes.list_ranges();
}

}  // namespace wick::bench::testing
