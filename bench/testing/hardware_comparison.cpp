#include "bench/testing/hardware_comparison.hpp"

#include <algorithm>

#include "assembler/isa/z80/registers.hpp"
#include "bench/sound/comparison.hpp"
#include "bench/testing/device_effects.hpp"

namespace wick::bench::testing {
namespace {

/// Returns whether `target` has the same final value on both machines. Returns false if it cannot be read.
bool has_equal_final_value(DeviceRegister target, const Machine& machine, const Machine& other) {
    if (target.device == Device::psg) {
        const std::optional<session::Cell> cell = session::find_register(machine, fmt::format("psg{}", target.id));
        return cell && cell->read_value(machine) == cell->read_value(other);
    }
    if (get_model_cpu(machine.get_model()) == Cpu::m68000)
        return machine.peek_byte(target.id) == other.peek_byte(target.id);
    std::vector<Latch> latches, other_latches;
    machine.read_latches(latches);
    other.read_latches(other_latches);
    return std::ranges::equal(latches, other_latches, {}, &Latch::value, &Latch::value);
}

/// Returns a message for a register that `writer` writes and `other` does not.
std::optional<std::string> find_unmatched_device_write(const ComparedRoutine& writer, const DeviceEffects& effects,
                                                       const ComparedRoutine& other,
                                                       const DeviceEffects& other_effects) {
    for (const auto& [target, effect] : effects) {
        if (other_effects.contains(target)) continue;
        const bool only_stores_value = effect.kind != DeviceEffect::Kind::commands && effect.values.size() == 1;
        if (only_stores_value && other.may_omit_redundant_writes() &&
            has_equal_final_value(target, writer.machine, other.machine)) {
            continue;
        }
        return fmt::format("{} writes ${:02X} to {} and {} does not write it", writer.name, effect.values.front(),
                           target.format_name(writer.fixture.session.get_cpu()), other.name);
    }
    return std::nullopt;
}

}  // namespace

HardwareComparison::HardwareComparison(const Plan& plan, const ComparedRoutine& tested,
                                       const ComparedRoutine& reference)
    : plan_(plan),
      tested_(tested),
      reference_(reference),
      is_z80_(tested.fixture.session.get_cpu() == Cpu::z80),
      interrupt_control_(session::find_register(tested.machine, is_z80_ ? "iff1" : "sr").value()),
      interrupt_mode_(session::find_register(tested.machine, "im")),
      interrupt_vector_(session::find_register(tested.machine, "i")) {
    if (!is_z80_) interrupt_control_.shift = interrupt_control_.bits = 8;
}

std::optional<std::string> HardwareComparison::find_difference() const {
    if (auto difference = find_device_difference()) return difference;
    if (auto difference = find_sound_difference()) return difference;
    if (auto difference = find_interrupt_mode_difference()) return difference;
    if (auto difference = find_interrupt_vector_difference()) return difference;
    return find_interrupt_control_difference();
}

std::optional<std::string> HardwareComparison::find_device_difference() const {
    if (tested_.fixture.device_log.empty() && reference_.fixture.device_log.empty()) return std::nullopt;
    const Model model = tested_.machine.get_model();
    const DeviceLog actual_events = tested_.effects.select_own_events(tested_.fixture.device_log);
    const DeviceLog expected_events = reference_.effects.select_own_events(reference_.fixture.device_log);
    const DeviceEffects actual = reduce_device_events(actual_events, model);
    const DeviceEffects expected = reduce_device_events(expected_events, model);
    if (auto difference = find_unmatched_device_write(reference_, expected, tested_, actual)) return difference;
    if (auto difference = find_unmatched_device_write(tested_, actual, reference_, expected)) return difference;

    for (const auto& [target, effect] : actual) {
        const auto match = expected.find(target);
        if (match == expected.end() || effect.values == match->second.values) continue;
        const std::vector<u32>&values = effect.values, &expected_values = match->second.values;
        const auto [value, expected_value] = std::ranges::mismatch(values, expected_values);
        const auto format_value = [](auto position, const std::vector<u32>& list) {
            return position == list.end() ? std::string("nothing") : fmt::format("${:02X}", *position);
        };
        const std::string name = target.format_name(get_model_cpu(model));
        const std::string actual_text = format_value(value, values);
        const std::string expected_text = format_value(expected_value, expected_values);
        if (values.size() == 1 && expected_values.size() == 1)
            return format_value_difference(name, tested_, actual_text, reference_, expected_text);
        return fmt::format("as value {} for {}, {} writes {}, but {} writes {}", value - values.begin() + 1, name,
                           tested_.name, actual_text, reference_.name, expected_text);
    }
    return std::nullopt;
}

std::optional<std::string> HardwareComparison::find_sound_difference() const {
    // The sound that interrupt handlers make depends on how long the call takes.
    const auto has_own_sound = [](const ComparedRoutine& routine) {
        return std::ranges::any_of(
            routine.effects.select_own_events(routine.fixture.device_log), [](const DeviceEvent& event) {
                constexpr u32 beeper_and_mic_bits = 0x18;
                const bool is_beeper = event.device == Device::ula && (event.value & beeper_and_mic_bits) != 0;
                return event.kind == AccessKind::write &&
                       (is_beeper || event.device == Device::psg || event.device == Device::dma_sound);
            });
    };
    if (!has_own_sound(tested_) && !has_own_sound(reference_)) return std::nullopt;
    return sound::find_sound_difference(*reference_.fixture.sound_track, *tested_.fixture.sound_track,
                                        {.tolerance = plan_.sound_tolerance, .is_call = true})
        .transform([&](const sound::SoundDifference& difference) {
            return fmt::format("{} does not sound like {}: {}", tested_.name, reference_.name, difference.message);
        });
}

std::optional<std::string> HardwareComparison::find_interrupt_mode_difference() const {
    if (!interrupt_mode_) return std::nullopt;
    const auto get_effect = [&](const ComparedRoutine& routine) {
        const bool is_set =
            routine.effects.get_written_registers().contains(assembler::isa::z80::Registers::interrupt_mode);
        return is_set ? std::optional(interrupt_mode_->read_value(routine.machine)) : std::nullopt;
    };
    const std::optional<u32> actual = get_effect(tested_), expected = get_effect(reference_);
    if (actual == expected) return std::nullopt;
    const auto format_effect = [](std::optional<u32> mode) { return mode ? std::to_string(*mode) : "unchanged"; };
    return format_value_difference("the interrupt mode", tested_, format_effect(actual), reference_,
                                   format_effect(expected));
}

std::optional<std::string> HardwareComparison::find_interrupt_vector_difference() const {
    if (!interrupt_vector_) return std::nullopt;
    constexpr assembler::isa::Register unit = assembler::isa::z80::Registers::i;
    const auto is_written = [&](const ComparedRoutine& routine) {
        return routine.effects.get_written_registers().contains(unit);
    };
    if (!is_written(tested_) && !is_written(reference_)) return std::nullopt;
    // A routine that reads I before it writes it may restore the value.
    const auto omits_write = [&](const ComparedRoutine& routine, const ComparedRoutine& other) {
        return !is_written(routine) && !other.effects.get_read_registers().contains(unit) &&
               !routine.may_omit_redundant_writes();
    };
    const bool is_omitted = omits_write(tested_, reference_) || omits_write(reference_, tested_);
    const u32 actual = interrupt_vector_->read_value(tested_.machine);
    const u32 expected = interrupt_vector_->read_value(reference_.machine);
    // In another build, the vector table may have moved.
    if (!is_omitted && tested_.is_corresponding_value(actual << 8, expected << 8)) return std::nullopt;
    const auto format_effect = [&](const ComparedRoutine& routine, u32 value) -> std::string {
        return is_written(routine) ? fmt::format("${:02X}", value) : "unchanged";
    };
    return format_value_difference("i", tested_, format_effect(tested_, actual), reference_,
                                   format_effect(reference_, expected));
}

std::optional<std::string> HardwareComparison::find_interrupt_control_difference() const {
    struct Effect {
        u32 value = 0;
        bool is_preserved = false;         ///< the routine does not change the state, or saves and restores it
        bool is_critical_section = false;  ///< the routine disables interrupts and then enables them
    };
    const auto get_effect = [&](const ComparedRoutine& routine) {
        const auto [write_count, is_read] = routine.effects.get_interrupt_control();
        const u32 value = interrupt_control_.read_value(routine.machine);
        // A Z80 routine restores the disabled state by skipping its EI.
        const bool is_restored = is_read && (is_z80_ || write_count > 1);
        const bool is_enabled = is_z80_ ? value != 0 : (value & 7) <= 3;
        return Effect{value, write_count == 0 || is_restored, !is_restored && write_count > 1 && is_enabled};
    };
    const Effect actual = get_effect(tested_), expected = get_effect(reference_);
    if (actual.value == expected.value && actual.is_preserved == expected.is_preserved) return std::nullopt;
    // A routine with a critical section assumes that interrupts were enabled, in which case it changes nothing.
    if ((actual.is_critical_section && expected.is_preserved) || (expected.is_critical_section && actual.is_preserved))
        return std::nullopt;

    const auto format_effect = [&](const Effect& effect) -> std::string {
        if (effect.is_preserved && actual.value == expected.value) return "unchanged";
        if (is_z80_) return effect.value != 0 ? "enabled" : "disabled";
        return fmt::format("${:02X}", effect.value);
    };
    return format_value_difference(is_z80_ ? "the interrupt flag" : "the system byte of sr", tested_,
                                   format_effect(actual), reference_, format_effect(expected));
}

}  // namespace wick::bench::testing
