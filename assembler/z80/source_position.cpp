#include "assembler/z80/source_position.hpp"

#include <limits>

#include "assembler/z80/directive_grammar.hpp"
#include "assembler/z80/front_end.hpp"

namespace wick::assembler::z80 {
namespace {

constexpr auto line_number_token = make_token<Expression>("a line number", [](Cursor& cursor) {
    const char* const end = std::exchange(cursor.end, std::find_if_not(cursor.position, cursor.end, is_digit));
    const Expression number = cursor.is_at_end() ? Expression{} : cursor.parse_expression();
    cursor.end = end;
    return number;
});
constexpr auto line_arguments = make_rule<std::tuple<Expression, Token>>(
    "a line number", x3::eps > line_number_token > -file_name_token > x3::omit[remaining_text_token]);

}  // namespace

std::string format_file_name(const parser::Source& source, u32 line_number, engine::FileNameStyle style) {
    const std::string reported_name = source.get_reported_position(line_number).file;
    const Path path = reported_name.empty() ? source.path : Path(reported_name);
    if (style == engine::FileNameStyle::base_name || path == engine::standard_input_name)
        return path.filename().string();
    const Path absolute_path = fs::absolute(path).lexically_normal();
    return (style == engine::FileNameStyle::absolute ? absolute_path
                                                     : absolute_path.lexically_proximate(fs::current_path()))
        .generic_string();
}

const Statement* parse_line_directive(StatementCursor& cursor) {
    Cursor operands = cursor;
    if (!operands.accept_char('#') || !operands.accept_word("line")) return nullptr;
    const auto [number, file] = parse_arguments(operands, line_arguments);
    return cursor.front_end.make_statement(
        [number, file = cursor.assembler.expander.get_arena().copy(file.text)](Z80FrontEnd& front_end) {
            const i64 line =
                front_end.dialect.evaluate_in_range(number, "the line number", 1, std::numeric_limits<i32>::max());
            const engine::Frame& frame = *front_end.assembler.expander.get_current_frame();
            // The lines of a macro or repeat keep the position of their definition.
            if (frame.kind != engine::Frame::Kind::file) return;
            frame.source->set_reported_position(frame.get_source_line().line + 1,
                                                {std::string(file), static_cast<u32>(line)});
        });
}

}  // namespace wick::assembler::z80
