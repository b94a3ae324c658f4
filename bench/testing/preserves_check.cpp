#include "bench/testing/preserves_check.hpp"

#include "bench/session/operand_grammar.hpp"
#include "bench/testing/value_check.hpp"

namespace wick::bench::testing {
namespace {

class PreservesAssertion final : public Assertion {
public:
    using Assertion::Assertion;

    void save_initial_state() override {
        for (std::size_t i = 0; i < initial_values_.size(); ++i) {
            initial_values_[i] = plan_.preserved_cells[i].expected.read_value(machine_);
        }
    }

    void evaluate(const session::RunResult& /*result*/, Verdict& verdict) override {
        for (std::size_t i = 0; i < initial_values_.size(); ++i) {
            const auto& [cell, source] = plan_.preserved_cells[i];
            const u32 final_value = cell.read_value(machine_);
            if (final_value == initial_values_[i]) continue;
            verdict.add_failure([&] {
                return source.make_error(diag::value_not_preserved, "{} is not preserved: it changed from {} to {}",
                                         cell.name, format_cell_value(cell, initial_values_[i]),
                                         format_cell_value(cell, final_value));
            });
        }
    }

private:
    std::vector<u32> initial_values_ = std::vector<u32>(plan_.preserved_cells.size());
};

}  // namespace

void parse_preserves_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    for (const TomlValue& item : value.get_elements()) {
        item.locate_errors_at_value([&] {
            for (const std::string& name : session::parse_register_list(item.get_string())) {
                plan.preserved_cells.push_back({session::parse_cell(session, name), item});
            }
        });
    }
}

std::unique_ptr<Assertion> make_preserves_assertion(const Plan& plan, const session::Session& session) {
    return plan.preserved_cells.empty() ? nullptr : std::make_unique<PreservesAssertion>(plan, session);
}

}  // namespace wick::bench::testing
