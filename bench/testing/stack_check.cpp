#include "bench/testing/stack_check.hpp"

#include <algorithm>

#include "bench/debug/diagnostic_ids.hpp"
#include "bench/debug/instruction.hpp"
#include "bench/debug/stack_tracker.hpp"
#include "bench/testing/value_parsers.hpp"
#include "support/message_format.hpp"

namespace wick::bench::testing {
namespace {

class StackAssertion final : public Assertion {
public:
    StackAssertion(const Plan& plan, const session::Session& session) : Assertion(plan, session) {
        if (plan.continues_program()) stack_.allow_base_to_rise();
    }

    debug::Observer* get_observer() override { return &stack_; }

    void evaluate(const session::RunResult& /*result*/, Verdict& verdict) override {
        const auto& [limit, source] = *plan_.max_stack;
        const debug::StackTracker::Depth depth = stack_.get_max_depth();
        if (depth.bytes <= limit) return;
        verdict.add_failure([&] {
            Diagnostic failure = source.make_error(
                diag::stack_limit_exceeded, "the stack grew to {}, {} over the limit of {}",
                format_count(depth.bytes, "byte"), format_number(depth.bytes - limit), format_number(limit));
            failure.notes.push_back(session_.get_symbols().make_diagnostic(
                depth.pc, "the stack reached its maximum depth here", Severity::note));
            return failure;
        });
    }

private:
    debug::StackTracker stack_;
};

/// Fails a call that returns with SP too low. A higher SP is allowed, because a routine may pop its arguments.
class StackBalanceAssertion final : public Assertion {
public:
    using Assertion::Assertion;

    void evaluate(const session::RunResult& result, Verdict& verdict) override {
        if (!result.was_called || result.end_reason != session::RunEndReason::returned) return;
        const Cpu cpu = session_.get_cpu();
        const u32 mask = debug::get_address_mask(cpu);
        const u32 sp = machine_.get_sp() & mask, balanced_sp = get_balanced_sp(result, cpu) & mask;
        // Popping arguments at the top of the address space makes SP wrap around to a low value.
        constexpr u32 max_argument_size = 256;
        if (((sp - balanced_sp) & mask) <= max_argument_size || (balanced_sp != 0 && sp > balanced_sp)) return;
        verdict.add_failure([&] {
            const TomlValue* call = plan_.keys.find_entry("call");
            const session::ProgramSymbols& symbols = session_.get_symbols();
            Diagnostic failure =
                (call ? *call : plan_.keys)
                    .make_error(diag::unbalanced_stack,
                                "{} returns with sp at {}, {} below its value after a balanced return", plan_.call_name,
                                symbols.format_address(sp), format_count((balanced_sp - sp) & mask, "byte"));
            failure.notes.push_back({.severity = Severity::note, .message = "if that is intended, add sp to 'expect'"});
            return failure;
        });
    }
};

}  // namespace

bool is_stack_pointer(const session::Cell& cell, const Machine& machine) {
    const std::span<const RegisterInfo> registers = machine.get_registers();
    if (!cell.register_index || *cell.register_index >= registers.size()) return false;
    const std::string_view name = registers[*cell.register_index].name;
    return name == "sp" || name == "a7";
}

u32 get_balanced_sp(const session::RunResult& result, Cpu cpu) {
    const u32 sp = result.call_sp + debug::get_return_address_size(cpu);
    return cpu == Cpu::z80 ? sp & 0xFFFF : sp;
}

std::unique_ptr<Assertion> make_stack_balance_assertion(const Plan& plan, const session::Session& session) {
    const bool is_sp_expected = std::ranges::any_of(plan.values, [&](const Located<ExpectedValue>& value) {
        return is_stack_pointer(value.expected.cell, session.get_machine());
    });
    return plan.request.call && !is_sp_expected ? std::make_unique<StackBalanceAssertion>(plan, session) : nullptr;
}

void parse_max_stack_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    plan.max_stack = {static_cast<u32>(parse_integer_value(value, session, 0, 0xFFFFFF)), value};
}

std::unique_ptr<Assertion> make_stack_assertion(const Plan& plan, const session::Session& session) {
    return plan.max_stack ? std::make_unique<StackAssertion>(plan, session) : nullptr;
}

}  // namespace wick::bench::testing
