#include "bench/testing/opcode_patch_check.hpp"

#include <algorithm>
#include <vector>

namespace wick::bench::testing {
namespace {

/// Returns the addresses of the opcode bytes that the last call of `routine` left different from `initial_machine`.
std::vector<LinearAddress> list_changed_opcodes(const ComparedRoutine& routine, const Machine& initial_machine) {
    std::vector<LinearAddress> addresses;
    const session::Session& session = routine.fixture.session;
    const bool is_z80 = session.get_cpu() == Cpu::z80;
    for (const LinearAddress address : routine.effects.get_written_addresses()) {
        const LinearAddress start = is_z80 ? address : address & ~1U;
        if (!routine.effects.get_usage(start).is_instruction_start) {
            const linker::object::LineSpan* line = session.get_symbols().find_line_span(start);
            if (line == nullptr || !line->is_code || line->start != start) continue;
        }
        if (routine.machine.peek_byte(address) != initial_machine.peek_byte(address)) addresses.push_back(address);
    }
    return addresses;
}

}  // namespace

OpcodePatchCheck::OpcodePatchCheck(const Plan& plan, const ComparedRoutine& tested, const ComparedRoutine& reference)
    : plan_(plan), tested_(tested), reference_(reference) {
    if (plan.sweep.count_inputs() <= 1) return;
    initial_session_.emplace(tested.fixture.session);
    initial_reference_machine_ = reference.machine.clone();
}

std::optional<i64> OpcodePatchCheck::find_dependent_call(LinearAddress address) {
    if (!dependent_calls_) {
        dependent_calls_.emplace();
        CallEffects effects(initial_session_->get_cpu());
        TestFixture fixture(plan_, *initial_session_, nullptr, /*is_reused=*/true);
        fixture.request.timed_sections.clear();
        fixture.request.call_observers.push_back(&effects);

        constexpr i64 max_sample_size = 256;
        const i64 call_count = plan_.sweep.count_calls();
        for (i64 i = 0; i < std::min(call_count, max_sample_size); ++i) {
            // Pseudo-random indices vary every axis, which a constant stride does not.
            const auto random_index = static_cast<i64>(mix_bits(static_cast<u64>(i)) % static_cast<u64>(call_count));
            const CallInput input{.index = call_count <= max_sample_size ? i : random_index};
            fixture.prepare_call(input);
            fixture.call_routine(input);
            if (session::is_failure(fixture.result.end_reason)) break;
            for (const LinearAddress accessed : effects.get_accessed_addresses()) {
                const CallEffects::Usage usage = effects.get_usage(accessed);
                if (usage.is_executed && usage.is_input) dependent_calls_->try_emplace(accessed, input.index);
            }
        }
    }
    const auto call = dependent_calls_->find(address);
    return call == dependent_calls_->end() ? std::nullopt : std::optional(call->second);
}

std::optional<std::string> OpcodePatchCheck::find_difference() {
    if (!initial_session_) return std::nullopt;
    const Machine& initial_machine = initial_session_->get_machine();
    const std::vector<LinearAddress> addresses = list_changed_opcodes(tested_, initial_machine);
    if (addresses.empty() || !list_changed_opcodes(reference_, *initial_reference_machine_).empty())
        return std::nullopt;
    for (const LinearAddress address : addresses) {
        // A byte that the call uses before it writes it is state, which MemoryComparison compares.
        const CallEffects::Usage usage = tested_.effects.get_usage(address);
        if (usage.is_input && usage.is_executed) continue;
        const std::optional<i64> call_index = find_dependent_call(address);
        if (!call_index) continue;
        return fmt::format(
            "{} leaves the opcode at {} changed from ${:02X} to ${:02X}, and the call with {} executes it without "
            "rewriting it",
            tested_.name, initial_session_->get_symbols().format_address_with_symbol(address),
            initial_machine.peek_byte(address), tested_.machine.peek_byte(address),
            plan_.sweep.format_input(*call_index));
    }
    return std::nullopt;
}

}  // namespace wick::bench::testing
