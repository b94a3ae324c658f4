#include "bench/testing/write_check.hpp"

#include "bench/debug/write_observers.hpp"
#include "bench/testing/value_forms.hpp"
#include "bench/testing/value_parsers.hpp"

namespace wick::bench::testing {
namespace {

class WriteAssertion final : public Assertion {
public:
    // Writes by interrupt handlers are ignored during a call into a running program. In a cold call they count,
    // because only the routine can have enabled interrupts.
    WriteAssertion(const Plan& plan, const session::Session& session)
        : Assertion(plan, session),
          monitor_(!plan.request.call || session.get_start_mode() == session::StartMode::cold) {
        std::vector<MemoryRange> allowed_ranges;
        for (const session::AddressRange& range : plan.writes_only->expected)
            allowed_ranges.push_back(range.to_memory_range(machine_));
        monitor_.set_allowed_ranges(std::move(allowed_ranges));
        if (plan.continues_program()) monitor_.get_stack_tracker().allow_base_to_rise();
    }

    debug::Observer* get_observer() override { return &monitor_; }

    void evaluate(const session::RunResult& /*result*/, Verdict& verdict) override {
        const std::vector<debug::StrayWrites> violations = monitor_.list_violations();
        if (violations.empty()) return;
        verdict.add_failure([&] {
            const debug::MemoryWrite& first = violations.front().first;
            verdict.locate_failure({.frame = first.frame, .written_address = first.linear_address});
            const session::ProgramSymbols& symbols = session_.get_symbols();
            Diagnostic failure = plan_.writes_only->source.make_error(
                diag::write_not_allowed, "the program wrote to {}, which is outside the ranges in 'writes_only'",
                symbols.format_address_with_symbol(first.linear_address));
            for (const debug::StrayWrites& writes : violations) {
                std::string addresses = symbols.format_address_with_symbol(writes.lowest_address);
                if (writes.highest_address != writes.lowest_address)
                    addresses = fmt::format("addresses from {} to {}", addresses,
                                            symbols.format_address_with_symbol(writes.highest_address));
                failure.notes.push_back(symbols.make_diagnostic(
                    writes.first.pc, fmt::format("wrote to {}, first in frame {}", addresses, writes.first.frame),
                    Severity::note));
            }
            return failure;
        });
    }

private:
    debug::WriteRangeChecker monitor_;
};

}  // namespace

void parse_writes_only_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    std::vector<session::AddressRange> ranges;
    for (const TomlValue& range : normalize_ranges(value)) ranges.push_back(parse_range_value(range, session));
    plan.writes_only = {std::move(ranges), value};
}

std::unique_ptr<Assertion> make_write_assertion(const Plan& plan, const session::Session& session) {
    return plan.writes_only ? std::make_unique<WriteAssertion>(plan, session) : nullptr;
}

}  // namespace wick::bench::testing
