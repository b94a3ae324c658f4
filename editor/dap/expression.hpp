#pragma once

#include "bench/session/operands.hpp"

namespace wick::editor::dap {

/// A measure of the machine's time that an expression can name.
struct TimeVariable {
    std::string_view name;
    i64 (*read_value)(const bench::Machine&);
};
std::span<const TimeVariable> get_time_variables();

/// Returns the symbol `name`, or null. A local label such as ".loop" belongs to the routine that contains `scope`.
const linker::object::Symbol* find_scoped_symbol(const bench::session::Session& session, std::string_view name,
                                                 LinearAddress scope);

/// An expression of test files in which registers, time variables and memory operands are read from a machine.
class Expression {
public:
    /// Throws Error or RequestError if `text` is invalid. `scope` is as for `find_scoped_symbol`.
    Expression(const bench::session::Session& session, std::string_view text, LinearAddress scope);

    /// Throws RequestError for an invalid operation, such as a division by zero.
    i64 evaluate(const bench::Machine& machine) const;
    bool is_constant() const { return operands_.empty(); }
    /// Returns the register or memory that the whole expression denotes, if it is a single such operand.
    std::optional<bench::session::Cell> find_cell(const bench::Machine& machine) const;

private:
    struct Operand {
        std::string name;  ///< in the formulas
        bench::session::Cell cell;
        std::optional<assembler::Formula> address;  ///< replaces that of `cell`; uses only earlier operands
        const TimeVariable* time_variable = nullptr;
    };

    assembler::Formula compile_formula(const bench::session::Session& session, const std::string& text);
    std::optional<assembler::Formula::Binding> resolve_name(const bench::session::Session& session,
                                                            std::string_view name);
    /// Returns the name that replaces the operand.
    std::string add_memory_operand(const bench::session::Session& session, const std::string& address,
                                   std::string_view suffix);
    bench::session::Cell resolve_cell(const Operand& operand, std::span<const i64> values) const;
    i64 evaluate_formula(const assembler::Formula& formula, std::span<const i64> values) const;
    std::vector<i64> read_operands(const bench::Machine& machine) const;
    [[noreturn]] void fail_with_original_text(const Error& error) const;

    std::string text_;
    LinearAddress scope_;
    u32 address_mask_;
    std::size_t variable_use_count_ = 0;
    std::vector<std::string> formula_texts_;  ///< the last is that of `formula_`
    std::vector<Operand> operands_;
    std::optional<assembler::Formula> formula_;
};

/// Formats `value` as "0x1F (31)", with the hexadecimal digits of `bit_count` bits. With 0 bits, the size is unknown.
std::string format_value(i64 value, unsigned bit_count, bool is_hex_only = false);

}  // namespace wick::editor::dap
