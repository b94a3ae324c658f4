#include "bench/testing/memory_comparison.hpp"

#include <algorithm>

#include "bench/testing/firmware_scratch.hpp"
#include "bench/testing/routine_size.hpp"
#include "bench/testing/shared_operands.hpp"
#include "bench/testing/unset_state.hpp"

namespace wick::bench::testing {

MemoryComparison::Side MemoryComparison::make_side(const ComparedRoutine& routine) {
    const session::Address& entry = *routine.fixture.request.call;
    return {routine,
            routine.machine.clone(),
            {entry.resolve_linear_address(routine.machine),
             measure_routine_size(routine.fixture.session, entry).value_or(0)}};
}

MemoryComparison::MemoryComparison(const Plan& plan, const ComparedRoutine& tested, const ComparedRoutine& reference)
    : results_(plan.same_as->expected.memory),
      tested_(make_side(tested)),
      reference_(make_side(reference)),
      input_ranges_(list_input_ranges(plan, tested.machine)),
      rom_(tested.machine.get_rom_range()),
      ram_end_(tested.machine.get_ram_end()) {}

MemoryComparison::ByteRole MemoryComparison::classify_written_byte(const Side& writer, LinearAddress address) const {
    const ComparedRoutine &routine = writer.routine, &other = get_other_side(writer).routine;
    if (address >= ram_end_ || rom_.contains(address) || routine.effects.is_released_stack(address) ||
        (routine.to_other_build == nullptr && other.effects.is_released_stack(address))) {
        return ByteRole::scratch;
    }
    const CallEffects::Usage usage = routine.effects.get_usage(address);
    if (!usage.is_written_as_data || (!usage.is_written_by_program && is_firmware_scratch(routine.machine, address)))
        return ByteRole::scratch;
    if (!usage.is_executed) {
        if (!writer.code.contains(address)) return ByteRole::result;
        const linker::object::LineSpan* line = routine.fixture.session.get_symbols().find_line_span(address);
        if (line == nullptr || !line->is_code) return ByteRole::result;
    }
    if (!writer.code.contains(address) && routine.to_other_build == nullptr && is_shared_code_byte(address))
        return ByteRole::result;
    // Each build has its own code, even at the same label.
    const CallEffects::Usage other_usage =
        routine.to_other_build ? CallEffects::Usage{} : other.effects.get_usage(address);
    const auto is_patched = [](CallEffects::Usage byte) { return byte.is_executed && !byte.is_input; };
    if (!other_usage.is_accessed()) return is_patched(usage) ? ByteRole::scratch : ByteRole::private_state;
    return is_patched(usage) && is_patched(other_usage) ? ByteRole::scratch : ByteRole::result;
}

bool MemoryComparison::is_shared_code_byte(LinearAddress address) const {
    const auto [entry, is_new] = shared_code_bytes_.try_emplace(address);
    if (!is_new) return entry->second;
    const auto is_compared_code = [&](LinearAddress pc) {
        return tested_.code.contains(pc) || reference_.code.contains(pc) ||
               tested_.routine.effects.get_usage(pc).is_executed ||
               reference_.routine.effects.get_usage(pc).is_executed;
    };
    return entry->second = is_shared_operand(tested_.routine.fixture.session.get_symbols(), *tested_.initial_machine,
                                             address, is_compared_code);
}

bool MemoryComparison::is_listed_result(LinearAddress tested_address) const {
    return std::ranges::any_of(*results_, [&](const ResultRange& result) {
        return result.range.to_memory_range(tested_.routine.machine).contains(tested_address);
    });
}

bool MemoryComparison::have_equal_bytes(LinearAddress tested_address, LinearAddress reference_address) const {
    const ComparedRoutine &tested = tested_.routine, &reference = reference_.routine;
    if (tested.machine.peek_byte(tested_address) == reference.machine.peek_byte(reference_address)) return true;
    if (tested.to_other_build == nullptr) return false;

    // The byte may be part of a pointer to data that has moved.
    const bool is_z80 = tested.fixture.session.get_cpu() == Cpu::z80;
    const u32 pointer_size = is_z80 ? 2 : 4;
    const auto read_pointer = [&](const Machine& machine, LinearAddress start) {
        u32 value = 0;
        for (u32 i = 0; i < pointer_size; ++i) value = value << 8 | machine.peek_byte(start + (is_z80 ? 1 - i : i));
        return value;
    };
    for (u32 offset = 0; offset < pointer_size; ++offset) {
        if (offset > std::min(tested_address, reference_address)) break;
        if (!is_z80 && (tested_address - offset) % 2 != 0) continue;
        if (tested.is_corresponding_value(read_pointer(tested.machine, tested_address - offset),
                                          read_pointer(reference.machine, reference_address - offset))) {
            return true;
        }
    }
    return false;
}

MemoryDifference MemoryComparison::describe_difference(LinearAddress tested_address,
                                                       LinearAddress reference_address) const {
    const ComparedRoutine &tested = tested_.routine, &reference = reference_.routine;
    return {format_value_difference(
                "the byte at " + tested.fixture.session.get_symbols().format_address_with_symbol(tested_address),
                tested, fmt::format("${:02X}", tested.machine.peek_byte(tested_address)), reference,
                fmt::format("${:02X}", reference.machine.peek_byte(reference_address))),
            tested_address};
}

std::optional<MemoryDifference> MemoryComparison::find_difference() const {
    if (results_) return find_listed_difference();
    if (auto difference = find_written_difference()) return difference;
    return find_private_state_difference();
}

std::optional<MemoryDifference> MemoryComparison::find_listed_difference() const {
    const Machine& machine = tested_.routine.machine;
    for (const auto& [range, reference_start] : *results_) {
        for (u32 offset = 0; offset < range.size; ++offset) {
            const LinearAddress address = range.start.resolve_linear_address(machine, offset);
            const LinearAddress reference_address = reference_start.resolve_linear_address(machine, offset);
            if (!have_equal_bytes(address, reference_address)) return describe_difference(address, reference_address);
        }
    }
    return std::nullopt;
}

std::optional<MemoryDifference> MemoryComparison::find_written_difference() const {
    std::optional<std::pair<LinearAddress, LinearAddress>> lowest;
    for (const Side* writer : {&tested_, &reference_}) {
        const ComparedRoutine& routine = writer->routine;
        for (const LinearAddress address : routine.effects.get_written_addresses()) {
            if (classify_written_byte(*writer, address) != ByteRole::result) continue;
            const std::optional<LinearAddress> counterpart = routine.find_counterpart(address);
            if (!counterpart) {
                return MemoryDifference{
                    fmt::format("{} writes {}, which has no counterpart in the other build", routine.name,
                                routine.fixture.session.get_symbols().format_address_with_symbol(address))};
            }
            const std::pair addresses =
                writer == &tested_ ? std::pair(address, *counterpart) : std::pair(*counterpart, address);
            if ((!lowest || addresses < *lowest) && !have_equal_bytes(addresses.first, addresses.second))
                lowest = addresses;
        }
    }
    if (!lowest) return std::nullopt;
    return describe_difference(lowest->first, lowest->second);
}

/// Each routine keeps its private state at its own addresses, so the changes are matched by their values.
std::optional<MemoryDifference> MemoryComparison::find_private_state_difference() const {
    const auto list_changes = [&](const Side& side) {
        std::vector<StateChange> changes;
        for (const LinearAddress address : side.routine.effects.get_written_addresses()) {
            if (classify_written_byte(side, address) != ByteRole::private_state) continue;
            const std::pair values(side.initial_machine->peek_byte(address), side.routine.machine.peek_byte(address));
            if (values.first != values.second) changes.push_back({values, address});
        }
        return changes;
    };
    const auto describe_change = [&](const Side& side, const StateChange& change) {
        return MemoryDifference{fmt::format(
            "{} changes its own code at {} from ${:02X} to ${:02X}, and {} makes no such change", side.routine.name,
            side.routine.fixture.session.get_symbols().format_address_with_symbol(change.address), change.values.first,
            change.values.second, get_other_side(side).routine.name)};
    };

    std::vector<StateChange> tested_changes = list_changes(tested_);
    for (const StateChange& change : list_changes(reference_)) {
        const auto match = std::ranges::find_if(tested_changes, [&](const StateChange& candidate) {
            // In another build, an operand that holds a pointer has other values.
            return candidate.values == change.values ||
                   (tested_.routine.to_other_build && have_equal_bytes(candidate.address, change.address));
        });
        if (match == tested_changes.end()) return describe_change(reference_, change);
        tested_changes.erase(match);
    }
    // The tested routine may also patch code on a path that this call does not take.
    for (const StateChange& change : tested_changes) {
        if (tested_.routine.effects.get_usage(change.address).is_input) return describe_change(tested_, change);
    }
    return std::nullopt;
}

std::array<Variation, 2> MemoryComparison::find_unmatched_writes() const {
    std::array<Variation, 2> variations;
    for (const Side* writer : {&reference_, &tested_}) {
        const ComparedRoutine &routine = writer->routine, &other = get_other_side(*writer).routine;
        if (other.may_omit_redundant_writes()) continue;
        for (const LinearAddress address : routine.effects.get_written_addresses()) {
            const std::optional<LinearAddress> counterpart = routine.find_counterpart(address);
            if (!counterpart) continue;
            const CallEffects::Usage usage = routine.effects.get_usage(address);
            const CallEffects::Usage other_usage = other.effects.get_usage(*counterpart);
            const bool is_only_initialiser = !usage.is_input && other_usage.is_input;
            if (other_usage.is_written && !is_only_initialiser) continue;

            const LinearAddress tested_address = writer == &tested_ ? address : *counterpart;
            if (classify_written_byte(*writer, address) != ByteRole::result) continue;
            if (results_ && !is_listed_result(tested_address) && !(is_only_initialiser && writer == &reference_))
                continue;
            const bool is_read = usage.is_input || other_usage.is_input;
            const auto contains_address = [&](MemoryRange range) { return range.contains(tested_address); };
            if (is_read && std::ranges::any_of(input_ranges_, contains_address)) continue;
            variations[is_read ? 1 : 0].push_back({tested_address});
        }
    }
    for (Variation& variation : variations) std::ranges::sort(variation, {}, &BitFlip::target);
    return variations;
}

std::string MemoryComparison::describe_unmatched_write(LinearAddress tested_address, u8 initial_value) const {
    const ComparedRoutine &tested = tested_.routine, &reference = reference_.routine;
    const CallEffects::Usage usage = tested.effects.get_usage(tested_address);
    const bool is_written_by_both =
        usage.is_written &&
        reference.effects.get_usage(tested.find_counterpart(tested_address).value_or(tested_address)).is_written;
    const bool is_tested_the_writer = is_written_by_both ? !usage.is_input : usage.is_written;
    return fmt::format("{} {} {} and {} does not, so the results differ if that byte is initially ${:02X}",
                       (is_tested_the_writer ? tested : reference).name, is_written_by_both ? "initialises" : "writes",
                       tested.fixture.session.get_symbols().format_address_with_symbol(tested_address),
                       (is_tested_the_writer ? reference : tested).name, initial_value);
}

bool MemoryComparison::has_written_results() const {
    const auto is_written = [](const ComparedRoutine& routine, const session::AddressRange& range) {
        const MemoryRange bytes = range.to_memory_range(routine.machine);
        return std::ranges::any_of(routine.effects.get_written_addresses(),
                                   [&](LinearAddress address) { return bytes.contains(address); });
    };
    return std::ranges::any_of(*results_, [&](const ResultRange& result) {
        return is_written(tested_.routine, result.range) ||
               is_written(reference_.routine, {result.reference_start, result.range.size});
    });
}

}  // namespace wick::bench::testing
