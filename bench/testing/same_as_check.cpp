#include "bench/testing/same_as_check.hpp"

#include <algorithm>
#include <array>

#include "bench/debug/instruction.hpp"
#include "bench/session/replay.hpp"
#include "bench/testing/register_parts.hpp"
#include "bench/testing/same_as_keys.hpp"
#include "bench/testing/stack_check.hpp"
#include "bench/testing/value_check.hpp"

namespace wick::bench::testing {

SameAsCheck::SameAsCheck(const Plan& plan, TestFixture& tested_fixture)
    : plan_(plan),
      settings_(plan.same_as->expected),
      reference_fixture_(make_reference_fixture(tested_fixture)),
      tested_(plan.call_name, tested_fixture, settings_.build ? &settings_.build->from_tested : nullptr),
      reference_(settings_.name, *reference_fixture_, settings_.build ? &settings_.build->to_tested : nullptr),
      memory_(plan, tested_, reference_),
      hardware_(plan, tested_, reference_),
      opcode_patches_(plan, tested_, reference_),
      is_sp_listed_(std::ranges::any_of(
          settings_.registers, [&](const session::Cell& cell) { return is_stack_pointer(cell, tested_.machine); })),
      has_written_results_(!settings_.memory) {
    if (settings_.build) {
        tested_.effects.watch_registers(settings_.registers);
        reference_.effects.watch_registers(settings_.registers);
    }
    if (has_written_results_) return;
    Machine& machine = reference_fixture_->session.get_machine();
    const std::vector<RegisterPart> parts = list_register_parts(machine);
    for (const session::Cell& cell : settings_.registers) {
        assembler::isa::RegisterSet units;
        for (const RegisterPart& part : parts) {
            if (part.unit && (find_shared_bits(part.whole_register, cell, machine) & part.mask) != 0)
                units |= assembler::isa::RegisterSet::from_unit(*part.unit);
        }
        // Writes are tracked only for the CPU's data registers.
        has_written_results_ |= units.empty();
        result_units_ |= units;
    }
}

const Plan& SameAsCheck::get_reference_plan() const { return settings_.build ? settings_.build->plan : plan_; }

std::unique_ptr<TestFixture> SameAsCheck::make_reference_fixture(const TestFixture& tested_fixture) const {
    auto fixture = std::make_unique<TestFixture>(
        get_reference_plan(), settings_.build ? settings_.build->session : tested_fixture.session, nullptr,
        /*is_reused=*/true);
    fixture->request.timed_sections.clear();
    fixture->request.call = settings_.address;
    return fixture;
}

void SameAsCheck::call_reference(const CallInput& input) {
    CallInput reference_input = input;
    if (settings_.build) {
        translated_variation_.clear();
        for (const BitFlip& flip : input.variation) {
            if (const std::optional<u32> target =
                    flip.is_register ? flip.target : tested_.find_counterpart(flip.target))
                translated_variation_.push_back({*target, flip.mask, flip.is_register});
        }
        reference_input.variation = translated_variation_;
    }
    reference_fixture_->prepare_call(reference_input);
    reference_fixture_->call_routine(reference_input);
}

bool SameAsCheck::compare_results(const CallInput& input, Verdict& verdict) {
    if (reference_fixture_->result.end_reason != tested_.fixture.result.end_reason) {
        verdict.add_failure([&] {
            const Plan& plan = get_reference_plan();
            session::RunRequest request = settings_.build ? plan.sweep.make_call_request(plan.request, input.index)
                                                          : verdict.get_replay_request();
            request.call = settings_.address;
            return session::explain_run_failure(reference_fixture_->session, request, reference_fixture_->result);
        });
        return false;
    }

    const bool had_passed = verdict.has_passed();
    compare_registers(verdict);
    compare_memory(verdict);
    compare_hardware(verdict);
    if (had_passed && !verdict.has_passed() && !settings_.memory) verdict.add_note(results_hint);
    compare_stack_pointers(verdict);
    if (verdict.has_passed()) check_opcode_patches(verdict);
    has_written_results_ =
        has_written_results_ || memory_.has_written_results() ||
        result_units_.intersects(tested_.effects.get_written_registers() | reference_.effects.get_written_registers());
    return true;
}

Diagnostic SameAsCheck::make_failure(std::string_view message) const {
    return plan_.same_as->source.make_error(diag::same_as_mismatch, "{}", message);
}

Diagnostic SameAsCheck::explain_unmatched_write(LinearAddress address, u8 initial_value) const {
    Diagnostic failure = make_failure(memory_.describe_unmatched_write(address, initial_value));
    if (!settings_.memory) failure.notes.push_back({.severity = Severity::note, .message = std::string(results_hint)});
    return failure;
}

bool SameAsCheck::is_equivalent_across_builds(std::size_t register_index, u32 actual, u32 expected) const {
    const session::Cell& cell = settings_.registers[register_index];
    const unsigned pointer_bits = tested_.fixture.session.get_cpu() == Cpu::z80 ? 16 : 32;
    if (cell.bits == pointer_bits && tested_.is_corresponding_value(actual, expected)) return true;

    // Two running programs have different stacks, and different leftovers in the bytes that neither routine changes.
    const u32 initial = tested_.effects.get_initial_value(register_index);
    const u32 reference_initial = reference_.effects.get_initial_value(register_index);
    if (cell.name == "sp" || cell.name == "a7") return actual - initial == expected - reference_initial;
    const u32 changed_bits = (actual ^ initial) | (expected ^ reference_initial);
    return std::ranges::none_of(std::array{0xFFU, 0xFF00U, 0xFF0000U, 0xFF000000U}, [&](u32 byte_mask) {
        return (changed_bits & byte_mask) != 0 && ((actual ^ expected) & byte_mask) != 0;
    });
}

void SameAsCheck::compare_registers(Verdict& verdict) const {
    for (std::size_t i = 0; i < settings_.registers.size(); ++i) {
        const session::Cell& cell = settings_.registers[i];
        const u32 actual = cell.read_value(tested_.machine), expected = cell.read_value(reference_.machine);
        if (actual == expected || (settings_.build && is_equivalent_across_builds(i, actual, expected))) continue;
        verdict.add_failure([&] {
            return make_failure(format_value_difference(cell.name, tested_, format_cell_value(cell, actual), reference_,
                                                        format_cell_value(cell, expected)));
        });
    }
}

void SameAsCheck::compare_stack_pointers(Verdict& verdict) const {
    if (is_sp_listed_ || tested_.fixture.result.end_reason != session::RunEndReason::returned) return;
    const u32 actual = tested_.machine.get_sp(), expected = reference_.machine.get_sp();
    const Cpu cpu = tested_.fixture.session.get_cpu();
    const u32 mask = debug::get_address_mask(cpu);
    const u32 offset = (actual - get_balanced_sp(tested_.fixture.result, cpu)) & mask;
    const u32 reference_offset = (expected - get_balanced_sp(reference_.fixture.result, cpu)) & mask;
    // Two builds may have different stacks. Routines that both load SP must load corresponding addresses.
    if (offset == reference_offset ||
        (offset != 0 && reference_offset != 0 && tested_.is_corresponding_value(actual, expected))) {
        return;
    }
    verdict.add_failure([&] {
        const session::ProgramSymbols& symbols = tested_.fixture.session.get_symbols();
        return make_failure(format_value_difference("sp", tested_, symbols.format_address(actual), reference_,
                                                    symbols.format_address(expected)));
    });
}

void SameAsCheck::check_opcode_patches(Verdict& verdict) {
    if (const std::optional<std::string> difference = opcode_patches_.find_difference())
        verdict.add_failure([&] { return make_failure(*difference); });
}

void SameAsCheck::compare_memory(Verdict& verdict) const {
    const std::optional<MemoryDifference> difference = memory_.find_difference();
    if (!difference) return;
    verdict.add_failure([&] {
        Diagnostic failure = make_failure(difference->message);
        if (difference->tested_address) {
            failure.notes.push_back(session::explain_write(tested_.fixture.session, verdict.get_replay_request(),
                                                           *difference->tested_address));
        }
        return failure;
    });
}

void SameAsCheck::compare_hardware(Verdict& verdict) const {
    if (tested_.machine.get_console_text() != reference_.machine.get_console_text()) {
        verdict.add_failure([&] {
            return make_failure(fmt::format("{} and {} print different console output", tested_.name, reference_.name));
        });
    }
    if (settings_.memory) return;
    if (const std::optional<std::string> difference = hardware_.find_difference())
        verdict.add_failure([&] { return make_failure(*difference); });
}

}  // namespace wick::bench::testing
