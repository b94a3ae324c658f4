#pragma once

#include "assembler/m68k/line_scanner.hpp"

namespace wick::assembler::m68k {

/// A statement that calls `Function` with the front end.
template <typename Function>
class FunctionStatement final : public Statement {
public:
    explicit FunctionStatement(Function function) : function_(function) {}
    void execute(engine::FrontEnd& front) const override { function_(static_cast<MotorolaFrontEnd&>(front)); }

private:
    Function function_;
};

/// When a label is defined, relative to the operation on its line.
enum class LabelTiming : u8 { before_operation, after_alignment, after_operation, unless_skipped };

/// Parses one line, `label operation.suffix operands comment`, into a statement.
class LineParser final : public LineScanner {
public:
    LineParser(MotorolaFrontEnd& front_end, std::string_view text) : LineScanner(front_end, text) {}

    /// Returns nullptr if the line has no effect.
    const Statement* parse_line();
    /// Parses the operation at `position`. The statement also defines the label, unless the operation took it.
    const Statement* parse_labelled_operation();
    /// Returns true if the parsed line has one instruction and nothing else before its first `;`.
    bool is_cacheable() const;

    /// Interns and returns the label, or nullptr if the line has none.
    Name* get_label();
    /// Returns the label, or nullptr, and makes the caller responsible for defining it.
    Name* take_optional_label();
    /// Calls `take_optional_label`, and throws Error if the line has no label.
    Name& take_label();

    /// Returns a statement that calls `function` with the front end in each pass.
    template <typename Function>
    const Statement* make_statement(Function function) {
        return get_arena().make<FunctionStatement<Function>>(function);
    }

    /// Returns the effect of an unparsed line on the block structure.
    static parser::BlockRole classify_line(std::string_view text, const Keywords& keywords);

    std::string_view operation;
    std::string_view suffix;  ///< without the dot
    LabelTiming label_timing = LabelTiming::before_operation;

private:
    void scan_label();
    void scan_operation();
    const Keyword* find_operation_keyword() const;
    const Statement* parse_operation();
    const Statement* dispatch_directive(const Directive& directive);
    const Statement* dispatch_instruction(const isa::m68k::Mnemonic& mnemonic);
    const Statement* check_trailing_text(const Statement* statement);

    std::string_view label_text_;
    Name* label_ = nullptr;  ///< set by `get_label`
    bool exports_label_ = false;
    bool has_label_or_directive_ = false;
    const char* instruction_end_ = nullptr;
};

}  // namespace wick::assembler::m68k
