// LUA, ENDLUA and INCLUDELUA.
#include "assembler/z80/directive_grammar.hpp"
#include "assembler/z80/front_end.hpp"
#include "assembler/z80/lines.hpp"

namespace wick::assembler::z80 {
namespace {

/// The index of each keyword is the pass that it selects, and 0 selects every pass.
constexpr std::array<std::string_view, 4> pass_keywords{"allpass", "pass1", "pass2", "pass3"};
constexpr auto lua_arguments = make_rule<int>(
    "PASS1, PASS2, PASS3 or ALLPASS", (x3::eoi >> x3::attr(3)) | make_keyword_choice<int>("a pass", pass_keywords));

void run_lua_block(Z80FrontEnd& front_end, Cursor& cursor) {
    // Consume the body first, so that it is not assembled after an invalid argument.
    const engine::BlockBody body = front_end.assembler.expander.read_block_until(is_end_of_script, "ENDLUA");
    const int pass = parse_arguments(cursor, lua_arguments);
    cursor.expect_end();
    if (pass != 0 && pass != front_end.dialect.get_sjasmplus_pass()) return;
    std::string text;
    for (u32 index = body.first; index + 1 < body.end; ++index)
        (text += body.source->get_segment_text(body.source->lines[index])) += '\n';
    front_end.script.run(text, *body.source, body.first, pass == 1 || pass == 2);
}

constexpr auto includelua_arguments = make_rule<InputFile>("a file name", input_file_token);

void run_lua_file(Z80FrontEnd& front_end, const InputFile& file) {
    const Path& path = find_input_file(front_end.dialect, file);
    if (front_end.dialect.get_sjasmplus_pass() != 1) return;
    parser::Source& source = front_end.assembler.files.load_source(path);
    if (!std::exchange(source.is_split, true)) source.split_at_line_ends();
    // A first line such as `#!/usr/bin/env lua` is not Lua, so it becomes a comment.
    front_end.script.run((source.get_text().starts_with('#') ? "--" : "") + std::string(source.get_text()), source, 0,
                         true);
}

void reject_unmatched_endlua(Z80FrontEnd&, Cursor&) { fail(diag::unmatched_directive, "ENDLUA has no matching LUA"); }

constexpr auto script_table = std::to_array<Directive>({
    {"lua", KeywordOrigin::sjasmplus, run_lua_block},
    {"endlua", KeywordOrigin::sjasmplus, reject_unmatched_endlua},
    {"includelua", KeywordOrigin::sjasmplus, run_with_arguments<includelua_arguments, run_lua_file>},
});

}  // namespace

std::span<const Directive> get_script_directives() { return script_table; }

}  // namespace wick::assembler::z80
