#include "bench/testing/value_check.hpp"

#include "bench/session/replay.hpp"
#include "bench/testing/value_forms.hpp"
#include "bench/testing/value_parsers.hpp"

namespace wick::bench::testing {
namespace {

class ValueAssertion final : public Assertion {
public:
    using Assertion::Assertion;

    void save_initial_state() override { read_variables(/*is_final_value=*/false); }

    void evaluate(const session::RunResult& /*result*/, Verdict& verdict) override {
        read_variables(/*is_final_value=*/true);
        for (const auto& [value, source] : plan_.values) compare_value(value, source, verdict);
    }

private:
    void read_variables(bool is_final_value) {
        for (std::size_t i = 0; i < variable_values_.size(); ++i) {
            const StateVariable& variable = plan_.variables[i];
            if (variable.is_final_value == is_final_value) variable_values_[i] = variable.cell.read_value(machine_);
        }
    }

    void compare_value(const ExpectedValue& value, const TomlValue& source, Verdict& verdict) const {
        const session::Cell& cell = value.cell;
        i64 formula_result = 0;
        try {
            formula_result = value.formula.evaluate(variable_values_);
            if (!value.may_wrap) session::check_value_fits(cell, formula_result);
        } catch (const Error& error) {
            verdict.add_failure([&] { return source.locate_error(error); });
            return;
        }
        const u32 expected = static_cast<u32>(formula_result) & cell.get_mask();
        const u32 actual = cell.read_value(machine_);
        if (actual == expected) return;
        verdict.add_failure([&] {
            Diagnostic failure = source.make_error(diag::value_mismatch, "{} is {}, expected {}", cell.name,
                                                   format_cell_value(cell, actual), format_cell_value(cell, expected));
            if (!cell.register_index) {
                failure.notes.push_back(session::explain_write(session_, verdict.get_replay_request(),
                                                               cell.address.resolve_linear_address(machine_)));
            }
            return failure;
        });
    }

    std::vector<i64> variable_values_ = std::vector<i64>(plan_.variables.size());
};

/// Adds `old.NAME` or `new.NAME` to the variables of `plan`. Returns nothing for the name of a symbol.
std::optional<assembler::Formula::Binding> resolve_state_variable(std::string_view name,
                                                                  const session::Session& session, Plan& plan) {
    const bool is_final_value = name.starts_with("new.");
    if (!is_final_value && !name.starts_with("old.")) {
        if (session.get_symbols().find_symbol(name) || !session::find_register(session.get_machine(), name))
            return std::nullopt;
        fail(diag::invalid_test_value,
             "the register '{0}' requires a prefix; write old.{0} for its value before the call, or new.{0} for its "
             "value after the call",
             name);
    }
    plan.variables.push_back({session::parse_cell(session, name.substr(4)), is_final_value});
    return assembler::Formula::Binding{std::ssize(plan.variables) - 1, true};
}

}  // namespace

void parse_expect_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    for (const TomlValue& entry : normalize_entries(value)) add_expected_entry(entry, session, plan);
}

void add_expected_entry(const TomlValue& entry, const session::Session& session, Plan& plan) {
    const session::Cell cell = parse_entry_cell(entry, session);
    // Memory without a size defaults to one byte. Truncation would hide that the other bytes are not compared.
    add_expected_value(cell, entry, cell.register_index || cell.bits > 8 || has_size_suffix(entry.key), session, plan);
}

void add_expected_value(const session::Cell& cell, const TomlValue& value, bool may_wrap,
                        const session::Session& session, Plan& plan) {
    const std::size_t previous_variable_count = plan.variables.size();
    value.locate_errors_at_value([&] {
        const std::string text = value.get_expression_or_boolean();
        const assembler::Formula formula =
            session::parse_formula(session, text, session::Quantity::other,
                                   [&](std::string_view name) { return resolve_state_variable(name, session, plan); });
        if (plan.variables.size() == previous_variable_count) session::check_value_fits(cell, formula.evaluate());
        if (equals_ignoring_case(trim(text), "new." + cell.name)) {
            fail(diag::ineffective_check, "the test compares '{0}' with itself; did you mean 'old.{0}'?", cell.name);
        }
        plan.values.push_back({{cell, formula, may_wrap}, value});
    });
}

std::unique_ptr<Assertion> make_value_assertion(const Plan& plan, const session::Session& session) {
    return plan.values.empty() ? nullptr : std::make_unique<ValueAssertion>(plan, session);
}

std::string format_cell_value(const session::Cell& cell, u32 value) {
    return cell.bits == 1 ? std::to_string(value) : fmt::format("${:0{}X} ({})", value, (cell.bits + 3) / 4, value);
}

}  // namespace wick::bench::testing
