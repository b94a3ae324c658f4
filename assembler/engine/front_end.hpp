// The interface between the engine and the front end of a CPU.
#pragma once

#include <optional>

#include "assembler/engine/assembly.hpp"
#include "assembler/parser/expression_parser.hpp"
#include "assembler/parser/source.hpp"

namespace wick::assembler::engine {

class FrontEnd;

/// A parsed line. It is allocated in an arena, so it must own no resources. It runs in each pass, iteration and macro
/// call.
class Statement {
public:
    /// Runs the statement with the front end that parsed it. An Error is reported at the line, and the pass continues.
    virtual void execute(FrontEnd& front_end) const = 0;

protected:
    ~Statement() = default;
};

/// The condition under which a parsed statement may be reused.
enum class ReusePolicy : u8 {
    always,          ///< while the parse state is the same
    same_arguments,  ///< in addition, only at the same macro call site
    never,           ///< for text that differs each time, such as `\@`
};

/// The syntax and semantics of a CPU's assembly language.
class FrontEnd : public parser::TermHooks {
public:
    /// Resets all state that the source can change, and defines the command line's symbols.
    virtual void begin_pass() = 0;
    virtual void end_pass() {}
    /// Runs once after a last pass without errors, before the sections and symbols are moved into the object.
    virtual void finish_assembly(Assembly& /*assembly*/) {}

    /// Returns whether the last pass read the value that the command line gave to `name`.
    virtual bool is_command_line_define_read(std::string_view name) = 0;

    /// Fills `source.lines`.
    virtual void split_lines(parser::Source& source) { source.split_at_line_ends(); }
    /// Returns the block role of `text`, which is unsubstituted and may be invalid. Called at most once for each line.
    virtual parser::BlockRole classify_line(std::string_view text, bool is_continuation) = 0;
    /// Replaces macro parameters and defines in `text`. Returns `text` itself if it has none; otherwise the engine
    /// copies the result. `reuse` is `always` on entry.
    virtual std::string_view substitute_text(std::string_view text, ReusePolicy& reuse) = 0;
    /// Parses `text`, which lives as long as the statement. Returns nullptr for a line with no effect. Parsing must
    /// have no side effects other than diagnostics; a line that reports one is parsed again each time that it runs.
    virtual const Statement* parse_line(std::string_view text, bool is_continuation) = 0;

    /// Returns the symbol that an indirect name, such as `.loop`, refers to in the current scope.
    virtual parser::Name& resolve_name(parser::Name& written_name) { return written_name; }
    /// Returns the value of a built-in name such as REPTN, or none. Called only for names not yet defined in this pass.
    virtual std::optional<parser::Value> find_builtin_value(const parser::Name& /*name*/) { return std::nullopt; }
    /// Evaluates an op that was added by ExpressionParser::add_custom_op.
    virtual parser::Value evaluate_custom(u8 code, u32 payload, std::span<const parser::Value> operands,
                                          u16 column) = 0;
    /// Handles an emission of `size` bytes that would exceed the section's `end_address`, before the bytes are emitted.
    /// It may report a diagnostic or select another section.
    virtual void handle_section_overflow(u32 /*size*/) {}

protected:
    ~FrontEnd() = default;
};

}  // namespace wick::assembler::engine
