#include "bench/testing/sweep.hpp"

#include <limits>

namespace wick::bench::testing {

void SweepAxis::add_sequence(Sequence sequence) {
    sequences.push_back(sequence);
    value_count += sequence.count;
}

i64 SweepAxis::get_value(i64 index) const {
    auto sequence = sequences.begin();
    for (; index >= sequence->count; ++sequence) index -= sequence->count;
    return sequence->first + index * sequence->step;
}

i64 Sweep::count_combinations() const {
    constexpr i64 max_count = std::numeric_limits<i64>::max();
    i64 product = 1;
    for (const SweepAxis& axis : axes) {
        product = product > max_count / axis.value_count ? max_count : product * axis.value_count;
    }
    return product;
}

void Sweep::compute_input(i64 call_index, std::span<i64> values) const {
    i64 input_index = call_index / start_cycle_count;
    for (std::size_t i = axes.size(); i-- > 0;) {
        const SweepAxis& axis = axes[i];
        if (!sample_size) {
            values[i] = axis.get_value(input_index % axis.value_count);
            input_index /= axis.value_count;
        } else if (input_index < 2) {
            // A sample starts with the first and last values, because random selection rarely finds boundary bugs.
            values[i] = axis.get_value(input_index * (axis.value_count - 1));
        } else {
            const u64 bits = mix_bits(mix_bits(mix_bits(seed) + static_cast<u64>(input_index)) + i);
            values[i] = axis.get_value(static_cast<i64>(bits % static_cast<u64>(axis.value_count)));
        }
    }
}

std::optional<Cycles> Sweep::get_start_cycle(i64 call_index) const {
    if (!first_start_cycle) return std::nullopt;
    return *first_start_cycle + call_index % start_cycle_count * start_cycle_step;
}

std::string Sweep::format_input(i64 call_index) const {
    std::vector<i64> values(axes.size());
    compute_input(call_index, values);
    std::vector<std::string> parts;
    parts.reserve(axes.size() + 1);
    for (std::size_t i = 0; i < axes.size(); ++i) parts.push_back(fmt::format("{}={}", axes[i].cell.name, values[i]));
    if (start_cycle_count > 1) parts.push_back(fmt::format("at_cycle={}", get_start_cycle(call_index).value_or(0)));
    return join(parts, ", ");
}

session::RunRequest Sweep::make_call_request(session::RunRequest request, i64 call_index) const {
    std::vector<i64> values(axes.size());
    compute_input(call_index, values);
    for (std::size_t i = 0; i < axes.size(); ++i) request.assignments.push_back({axes[i].cell, values[i]});
    request.at_cycle = get_start_cycle(call_index);
    return request;
}

void SweepTiming::merge(const SweepTiming& later) {
    if (later.timing.count != 0 && (timing.count == 0 || later.timing.max > timing.max)) {
        slowest_call_index = later.slowest_call_index;
    }
    timing.merge(later.timing);
}

}  // namespace wick::bench::testing
