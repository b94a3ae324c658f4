#include "assembler/engine/padding_check.hpp"

#include <algorithm>
#include <ranges>

namespace wick::assembler::engine {

std::optional<Cycles> find_excess_cycles(Cycles cycles, const std::function<i64(Cycles)>& get_padding_count) {
    constexpr Cycles max_reduction = 1 << 28;
    // The count may be clamped to 0 on purpose.
    if (get_padding_count(cycles + max_reduction) >= 0) return std::nullopt;
    const auto find_reduction = [&](i64 padding_count) {
        const auto reductions = std::views::iota(Cycles{0}, max_reduction);
        const auto is_insufficient = [&](Cycles reduction) {
            return get_padding_count(cycles - reduction) < padding_count;
        };
        return static_cast<Cycles>(std::ranges::partition_point(reductions, is_insufficient) - reductions.begin());
    };
    // Division truncates towards zero, so several lengths give a count of 0. The exact length is extrapolated from the
    // lengths that leave room for one item and for two.
    const Cycles for_one_item = find_reduction(1), for_two_items = find_reduction(2);
    const Cycles excess = for_one_item - (for_two_items - for_one_item);
    if (for_two_items == max_reduction || for_two_items == for_one_item || excess <= 0) return std::nullopt;
    return excess;
}

}  // namespace wick::assembler::engine
