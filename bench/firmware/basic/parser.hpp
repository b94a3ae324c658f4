#pragma once

#include <optional>
#include <string>

#include "bench/firmware/basic/tokens.hpp"
#include "bench/firmware/basic/variables.hpp"
#include "bench/spectrum/host_context.hpp"

namespace wick::bench::firmware::basic {

/// The properties of the ROM that the interpreter runs with.
struct BasicRom {
    u32 statement_delay_address;  ///< a routine that takes about as long as a statement does in the real ROM
    std::string (*get_keyword)(u8 token);
    /// Returns an error message if USR must not call `address`, which is in the ROM.
    std::optional<std::string> (*check_entry_point)(u32 address);
};

/// The USR calls of one statement, and whether it reads the keyboard. The CPU cannot run during the evaluation of an
/// expression, so each new USR suspends the statement, which is evaluated again from its start once the result is
/// available.
struct UsrCalls {
    std::vector<u32> results;
    std::size_t used_result_count = 0;
    std::optional<u32> pending_address;
    bool has_read_keyboard = false;
};

/// Parses one line of tokenised BASIC and evaluates its expressions by precedence climbing. Throws Error.
class BasicParser {
public:
    BasicParser(std::string text, bench::spectrum::HostContext& host, const BasicRom& rom,
                const BasicVariables& variables, UsrCalls& calls)
        : text_(std::move(text)), host_(host), rom_(rom), variables_(variables), calls_(calls) {}

    /// Returns the tokenised text from `address` to the end of its line.
    static std::string read_to_line_end(const bench::spectrum::HostContext& host, u32 address);

    u32 get_position() const { return position_; }
    std::size_t size() const { return text_.size(); }
    /// Returns the next code that is not a space or a control code.
    u8 peek_token();
    u8 read_token();
    bool accept_token(u8 code);
    void expect_token(u8 code);
    bool is_at_statement_end();
    void skip_statement();
    void skip_line() { position_ = static_cast<u32>(text_.size()); }

    std::string parse_name();
    /// Parses a name with its subscripts and slices. Throws Error if one is out of range.
    BasicReference parse_reference();
    BasicValue evaluate_value() { return evaluate_expression(0); }
    double evaluate_number();
    std::string evaluate_string();
    /// Evaluates a number and rounds it. Throws Error unless the result is from 0 to `max_value`.
    u32 evaluate_integer(u32 max_value = 0xFFFF);

    /// Returns whether a USR call is pending, so that the values evaluated so far are placeholders.
    bool is_suspended() const { return calls_.pending_address.has_value(); }
    [[noreturn]] void reject_token(u8 code) const;

private:
    BasicValue evaluate_expression(int precedence);
    BasicValue evaluate_operand();
    /// Evaluates a subscript from 1 to `size`.
    u32 evaluate_subscript(u32 size);
    /// Parses the text after the opening parenthesis of a slice of `whole`.
    BasicSlice parse_slice(BasicSlice whole);
    /// Applies any slices that follow a string.
    BasicValue apply_slices(BasicValue value);
    double evaluate_rnd();
    BasicValue evaluate_function(u8 code);
    double parse_literal(bool is_binary);
    std::string parse_string_literal();
    double evaluate_usr(const BasicValue& argument);
    double evaluate_val(std::string text);

    std::string text_;
    u32 position_ = 0;
    u32 depth_ = 0;
    bench::spectrum::HostContext& host_;
    const BasicRom& rom_;
    const BasicVariables& variables_;
    UsrCalls& calls_;
};

/// Formats `number` as PRINT does.
std::string format_basic_number(double number);

}  // namespace wick::bench::firmware::basic
