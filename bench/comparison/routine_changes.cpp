#include "bench/comparison/routine_changes.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>
#include <ranges>

#include "bench/testing/routine_size.hpp"

namespace wick::bench::comparison {
namespace {

/// Returns, for each routine of `profile`, whether it is the firmware or reaches it through calls and jumps.
std::vector<bool> find_firmware_callers(const profiler::Profile& profile, MemoryRange rom) {
    std::vector<bool> reaches_firmware;
    reaches_firmware.reserve(profile.routines.size());
    for (const profiler::Profile::Routine& routine : profile.routines)
        reaches_firmware.push_back(rom.contains(routine.linear_address));
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (const profiler::Profile::CallEdge& edge : profile.edges) {
            if (!reaches_firmware[edge.callee] || reaches_firmware[edge.caller]) continue;
            reaches_firmware[edge.caller] = has_changed = true;
        }
    }
    return reaches_firmware;
}

void add_routine_costs(const profiler::Profile& profile, const session::Session& session,
                       std::optional<RoutineCost> RoutineChange::* cost,
                       std::map<std::string, RoutineChange>& changes) {
    const Machine& machine = session.get_machine();
    const std::vector<bool> reaches_firmware = find_firmware_callers(profile, machine.get_rom_range());
    for (const auto& [index, routine] : std::views::zip(std::views::iota(0UZ), profile.routines)) {
        const linker::object::Symbol* symbol = session.get_symbols().find_symbol(routine.name);
        if (symbol == nullptr || routine.calls == 0) continue;
        const session::Address address{session.get_symbols().to_cpu_address(routine.linear_address), symbol->bank};
        RoutineChange& change = changes.try_emplace(routine.name, RoutineChange{routine.name}).first->second;
        change.*cost = {routine.calls, routine.inclusive.busy, reaches_firmware[index],
                        testing::measure_routine_size(session, address)};
    }
}

}  // namespace

bool RoutineChange::has_changed() const {
    return !old_cost || !new_cost || old_cost->get_cycles_per_call() != new_cost->get_cycles_per_call() ||
           old_cost->call_count != new_cost->call_count || old_cost->byte_count != new_cost->byte_count;
}

std::vector<RoutineChange> list_routine_changes(const profiler::Profile& old_profile,
                                                const session::Session& old_session,
                                                const profiler::Profile& new_profile,
                                                const session::Session& new_session) {
    std::map<std::string, RoutineChange> changes;
    add_routine_costs(old_profile, old_session, &RoutineChange::old_cost, changes);
    add_routine_costs(new_profile, new_session, &RoutineChange::new_cost, changes);
    std::vector<RoutineChange> routines(std::from_range, changes | std::views::values);
    std::ranges::stable_sort(routines, std::greater(), [](const RoutineChange& change) {
        return std::abs(change.new_cost.value_or(RoutineCost{}).total_cycles -
                        change.old_cost.value_or(RoutineCost{}).total_cycles);
    });
    return routines;
}

}  // namespace wick::bench::comparison
