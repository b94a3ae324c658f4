#include "bench/testing/input_validation.hpp"

#include <algorithm>
#include <ranges>

#include "bench/testing/register_parts.hpp"

namespace wick::bench::testing {
namespace {

/// Returns whether assigning `outer` overwrites every bit of `inner`.
bool is_fully_overwritten(const session::Cell& inner, const session::Cell& outer, DebugInterface& machine) {
    if (outer.register_index || inner.register_index)
        return outer.register_index && inner.register_index &&
               find_shared_bits(inner, outer, machine) == inner.get_mask();
    const MemoryRange range{outer.address.resolve_linear_address(machine), outer.bits / 8};
    return range.contains(inner.address.resolve_linear_address(machine)) &&
           range.contains(inner.address.resolve_linear_address(machine, inner.bits / 8 - 1));
}

void check_axes_are_effective(std::span<const SweepAxis> axes, const TomlValue& for_each, DebugInterface& machine) {
    for (; !axes.empty(); axes = axes.subspan(1)) {
        const session::Cell& cell = axes.front().cell;
        if (cell.register_index && cell.name == "pc") {
            for_each.fail_at_value(diag::ineffective_input,
                                   "for_each: the values of pc have no effect, because the call sets pc");
        }
        for (const SweepAxis& later : axes.subspan(1)) {
            if (!is_fully_overwritten(cell, later.cell, machine)) continue;
            for_each.fail_at_value(
                diag::ineffective_input,
                "for_each: the values of {0} have no effect, because {1} overwrites {0}; list {1} first", cell.name,
                later.cell.name);
        }
    }
}

}  // namespace

std::optional<std::string> find_overwritten_assignment(const session::RunRequest& request,
                                                       std::vector<session::Cell> later_cells,
                                                       DebugInterface& machine) {
    for (const session::Assignment& assignment : request.assignments | std::views::reverse) {
        const session::Cell& cell = assignment.cell;
        if (request.call && cell.register_index && cell.name == "pc")
            return "setting pc has no effect, because the call sets pc";
        for (const session::Cell& later : later_cells) {
            if (is_fully_overwritten(cell, later, machine))
                return fmt::format("setting {} has no effect, because {} is set after it", cell.name, later.name);
        }
        later_cells.push_back(cell);
    }
    return std::nullopt;
}

void check_inputs_are_effective(const Plan& plan, DebugInterface& machine) {
    const session::RunRequest& request = plan.request;
    if (const TomlValue* for_each = plan.keys.find_entry("for_each"))
        check_axes_are_effective(plan.sweep.axes, *for_each, machine);
    const TomlValue* set = plan.keys.find_entry("set");
    if (set == nullptr) return;
    std::vector<session::Cell> later_cells;
    later_cells.reserve(plan.sweep.axes.size());
    for (const SweepAxis& axis : plan.sweep.axes) later_cells.push_back(axis.cell);
    if (const auto message = find_overwritten_assignment(request, std::move(later_cells), machine))
        set->fail_at_value(diag::ineffective_input, "{}", *message);
}

}  // namespace wick::bench::testing
