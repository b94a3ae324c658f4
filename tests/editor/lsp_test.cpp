// Drives `wick lsp` through its protocol. Bytes and cycles are from Zilog's and Motorola's manuals.
#include <algorithm>
#include <random>

#include "editor/lsp/text_document.hpp"
#include "tests/editor/lsp_client.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;
using namespace wick::test;
using Json = nlohmann::json;

namespace {

constexpr std::string_view module_source = R"(        org $8000
        macro jump_to target
        jp target
        endm
        module video
draw:   ld b,4
.loop:  djnz .loop
        jump_to .loop
clear:  ret
.loop:  jr .loop ; .loop
        endmodule
draw:   call video.draw
        jp video.draw.loop
        if 0
        call draw
        endif
        db "draw"
)";

std::string format_edits(const Json& edit) {
    std::vector<std::string> texts;
    for (const auto& [uri, changes] : edit.at("changes").items()) {
        for (const Json& change : changes)
            texts.push_back(format_lsp_range(change["range"], uri) + '=' + change["newText"].get<std::string>());
    }
    return join(texts, " ");
}

std::string format_hints(const Json& hints) {
    std::vector<std::string> texts;
    for (const Json& hint : hints)
        texts.push_back(fmt::format("{}: {}", hint["position"]["line"].get<int>(), hint["label"].get<std::string>()));
    return join(texts, ", ");
}

const Json whole_document{
    {"range", {{"start", {{"line", 0}, {"character", 0}}}, {"end", {{"line", 999}, {"character", 0}}}}}};

}  // namespace

TEST_CASE("diagnostics follow the unsaved text, and count columns in UTF-16") {
    LspClient client;
    client.directory.write("a.asm", " nop\n");
    client.queue_open("a.asm", " org 0\r\nscore: db \"\U0001F600é\",scoer\r\n");
    const int action = client.queue_query(
        "codeAction", "a.asm", 0, 0,
        {{"context",
          {{"diagnostics", Json::array({{{"source", "wick"},
                                         {"code", "undefined-symbol"},
                                         {"range", {{"start", {{"line", 1}, {"character", 16}}}}}}})}}}});
    const bool is_corrected = GENERATE(false, true);
    if (is_corrected) client.queue_change("a.asm", " org 0\nscore: db score\n");
    REQUIRE(client.run_server() == 0);

    CHECK(format_edits(client.get_result(action).at(0)["edit"]) == "a.asm:1:16-21=score");
    const Json diagnostics = client.get_diagnostics("a.asm");
    REQUIRE(diagnostics.is_array());
    REQUIRE(diagnostics.size() == (is_corrected ? 0 : 1));
    if (is_corrected) return;
    CHECK(diagnostics[0]["code"] == "undefined-symbol");
    CHECK(format_lsp_range(diagnostics[0]["range"], "a.asm") == "a.asm:1:16-21");
}

TEST_CASE("an undefined macro argument is also reported at that argument of the outermost call") {
    LspClient client;
    client.queue_open("a.asm",
                      " org 0\n macro inner value\n ld a,1+value\n endm\n macro outer first,second\n"
                      " inner second\n endm\n dup 1\n outer 1,missing\n edup\n");
    REQUIRE(client.run_server() == 0);
    const Json diagnostics = client.get_diagnostics("a.asm");
    REQUIRE(diagnostics.size() == 2);
    CHECK(format_lsp_range(diagnostics[0]["range"], "a.asm") == "a.asm:2:1-13");
    CHECK(format_lsp_range(diagnostics[1]["range"], "a.asm") == "a.asm:8:9-16");
}

TEST_CASE("names resolve through modules, local labels, macros and skipped branches") {
    LspClient client;
    const std::string error_line = GENERATE("", " ld a,(\n");
    client.queue_open("a.asm", std::string(module_source) + error_line);
    const int local = client.queue_query("references", "a.asm", 6, 2),
              inner = client.queue_query("references", "a.asm", 5, 0),
              outer = client.queue_query("references", "a.asm", 11, 0),
              macro = client.queue_query("definition", "a.asm", 7, 10),
              argument = client.queue_query("definition", "a.asm", 7, 18),
              comment = client.queue_query("definition", "a.asm", 9, 21),
              completion = client.queue_query("completion", "a.asm", 6, 15),
              symbols = client.queue_query("documentSymbol", "a.asm");
    REQUIRE(client.run_server() == 0);
    CHECK(format_lsp_locations(client.get_result(local)) == "a.asm:6:1-5 a.asm:6:14-18 a.asm:7:17-21 a.asm:12:22-26");
    CHECK(format_lsp_locations(client.get_result(inner)) == "a.asm:5:0-4 a.asm:11:19-23 a.asm:12:17-21");
    CHECK(format_lsp_locations(client.get_result(outer)) == "a.asm:11:0-4 a.asm:14:13-17");
    CHECK(format_lsp_locations(client.get_result(macro)) == "a.asm:1:14-21");
    CHECK(format_lsp_locations(client.get_result(argument)) == "a.asm:6:1-5");
    CHECK(client.get_result(comment).is_null());
    REQUIRE(client.get_result(completion)["items"].size() == 1);
    CHECK(client.get_result(completion)["items"][0]["label"] == ".loop");
    CHECK(client.get_result(symbols).size() == 7);
}

TEST_CASE("68000 local labels, size suffixes and exports resolve in each dialect") {
    LspClient client;
    client.queue_open("a.s",
                      fmt::format("; wick: dialect={}\n xdef first\nfirst: moveq #3,d0\n.loop: dbf d0,.loop\n"
                                  "second: lea port.w,a0\n.loop: bra.s .loop\n bsr first\nport equ $1234\n* first\n",
                                  GENERATE("devpac", "vasm")));
    const int local = client.queue_query("references", "a.s", 3, 2),
              constant = client.queue_query("hover", "a.s", 4, 13),
              rename = client.queue_query("rename", "a.s", 2, 0, {{"newName", "start"}});
    REQUIRE(client.run_server() == 0);
    CHECK(format_lsp_locations(client.get_result(local)) == "a.s:3:1-5 a.s:3:15-19");
    CHECK(client.get_result(constant)["contents"]["value"] == "`port` = $1234 (4660)");
    CHECK(format_edits(client.get_result(rename)) == "a.s:1:6-11=start a.s:2:0-5=start a.s:6:5-10=start");
}

TEST_CASE("a rename that would add an error or change the bytes is refused") {
    LspClient client;
    client.queue_open("a.asm", " org 0\nvalue equ 1\nother equ 2\n ld a,value\n");
    const std::string new_name = GENERATE("other", "b", "two words", "");
    const int rename = client.queue_query("rename", "a.asm", 1, 0, {{"newName", new_name}});
    REQUIRE(client.run_server() == 0);
    CHECK(client.get_response(rename)["error"]["code"] == -32803);
}

TEST_CASE("hints and hovers give the cycles of lines, macro calls and repeats") {
    LspClient client;
    client.queue_open(
        "a.asm",
        " org 0\n macro twice\n inc hl\n inc hl\n endm\n twice\n dup 3\n nop\n edup\n djnz $\n adc a,5\n db 1\n");
    client.queue_open("b.s", " move.l (a0)+,(a1)+\n");
    const int z80_hints = client.queue_query("inlayHint", "a.asm", 0, 0, whole_document),
              m68k_hints = client.queue_query("inlayHint", "b.s", 0, 0, whole_document),
              hover = client.queue_query("hover", "a.asm", 10, 2);
    REQUIRE(client.run_server() == 0);
    CHECK(format_hints(client.get_result(z80_hints)) == "2: 6, 3: 6, 5: 12, 6: 12, 7: 3 x 4 = 12, 9: 8-13, 10: 7");
    CHECK(format_hints(client.get_result(m68k_hints)) == "0: 20");
    CHECK(client.get_result(hover)["contents"]["value"] ==
          "Bytes: `ce05` (2)\n\nCycles: 7\n\nFlags written: S Z H P/V N C\n\nFlags read: C");
}

TEST_CASE("hints count a call within a macro, and one instruction that has several opcodes") {
    LspClient client;
    client.queue_open("a.asm",
                      " org 0\n macro inner\n inc hl\n endm\n macro outer\n inner : inner\n endm\n"
                      " dup 3\n outer\n edup\n push bc,de\n .2 nop\n");
    const int hints = client.queue_query("inlayHint", "a.asm", 0, 0, whole_document);
    REQUIRE(client.run_server() == 0);
    CHECK(format_hints(client.get_result(hints)) == "2: 6, 5: 12, 7: 36, 8: 3 x 12 = 36, 10: 22, 11: 2 x 4 = 8");
}

TEST_CASE("an included file takes its main source, options and measurements from the test files") {
    LspClient client;
    constexpr std::string_view routine = "wait: ld b,COUNT\ndelay: djnz delay\n ret\n";
    client.directory.write("lib/wait.inc", routine);
    client.directory.write("main.asm",
                           " device zxspectrum48\n org $8000\nstart: call wait\n ret\n include \"wait.inc\"\n savebin "
                           "\"out.bin\",$8000,1\n");
    client.directory.write("other.scr", std::string(6912, '\1'));
    client.directory.write("a.wick.toml",
                           "program = 'main.asm'\ndefines = { COUNT = 2 }\ninclude_dirs = 'lib'\n"
                           "[[test]]\ncall = 'start'\nbudgets = { wait = 30 }\nscreen = 'other.scr'\n");
    const std::string files = client.directory.run("find . | sort").out;
    client.queue_open("lib/wait.inc", routine);
    client.queue_wait_for_refresh();
    const int lenses = client.queue_query("codeLens", "lib/wait.inc"),
              references = client.queue_query("references", "lib/wait.inc");
    client.queue_change("lib/wait.inc", "wait: ret\n");
    const int edited_lenses = client.queue_query("codeLens", "lib/wait.inc");
    client.queue_change("lib/wait.inc", routine);
    const int restored_lenses = client.queue_query("codeLens", "lib/wait.inc");
    REQUIRE(client.run_server() == 0);
    CHECK(client.get_diagnostics("lib/wait.inc") == Json::array());
    CHECK(format_lsp_locations(client.get_result(references)) == "wait.inc:0:0-4 main.asm:2:12-16");
    REQUIRE(client.get_result(lenses).size() == 1);
    CHECK(client.get_result(lenses)[0]["command"]["title"] == "5 bytes, 38 of 30 cycles, 8 over");
    CHECK(client.get_result(edited_lenses)[0]["command"]["title"] == "1 byte, 38 of 30 cycles, 8 over when last saved");
    CHECK(client.get_result(restored_lenses) == client.get_result(lenses));
    CHECK(client.directory.run("find . | sort").out == files);
}

TEST_CASE("without test files, an included file is analysed through the source that includes it") {
    LspClient client;
    client.directory.write("main.asm", " org 0\nsize equ 1\n include \"part.asm\"\n shellexec \"touch ran\"\n");
    client.directory.write("part.asm", "");
    client.queue_open("part.asm", " db size\n");
    const int definition = client.queue_query("definition", "part.asm", 0, 5);
    REQUIRE(client.run_server() == 0);
    CHECK(format_lsp_locations(client.get_result(definition)) == "main.asm:1:0-4");
    CHECK_FALSE(client.directory.has_file("ran"));
}

TEST_CASE("changes to ranges apply in order, in UTF-16 units, across any line ends") {
    const auto make_change = [](int line, int character, int end_line, int end_character, const char* text) {
        return Json{{"range",
                     {{"start", {{"line", line}, {"character", character}}},
                      {"end", {{"line", end_line}, {"character", end_character}}}}},
                    {"text", text}};
    };
    LspClient client;
    client.queue_open("a.asm", " org 0\r\n nop\r nop\n db \"\U0001F600\",x\r\n");
    const auto queue_changes = [&](int version, const Json& changes) {
        client.queue_notification(
            "textDocument/didChange",
            {{"textDocument", {{"uri", client.get_uri("a.asm")}, {"version", version}}}, {"contentChanges", changes}});
    };
    queue_changes(7, Json::array({make_change(3, 9, 3, 99, "last"), make_change(1, 0, 3, 0, ""),
                                  make_change(9, 0, 9, 0, "last:")}));
    queue_changes(8, Json::array({make_change(0, 0, 0, 0, "x"), make_change(1, 0, 0, 0, "")}));
    const int references = client.queue_query("references", "a.asm", 2, 0),
              negative = client.queue_query("hover", "a.asm", -1, 0);
    REQUIRE(client.run_server() == 0);
    CHECK(format_lsp_locations(client.get_result(references)) == "a.asm:1:9-13 a.asm:2:0-4");
    CHECK(client.get_response(negative)["error"]["code"] == -32602);
    CHECK(client.get_diagnostics("a.asm") == Json::array());
    const auto is_version_7 = [](const Json& message) { return message.value("/params/version"_json_pointer, 0) == 7; };
    CHECK(std::ranges::count_if(client.get_messages(), is_version_7) == 1);
}

TEST_CASE("each kind of suggestion has a fix, also in the argument of a macro") {
    const auto [name, text, expected] = GENERATE(table<std::string, std::string, std::string>({
        {"a.asm", " org 0\n macro go to\n jp to\n endm\nstart: go strat\n", "a.asm:4:10-15=start"},
        {"a.asm", " org 0\nstart: nop\n module m\n jp strat\n endmodule\n", "a.asm:3:4-9=start"},
        {"a.asm", " org 0\n DJMZ $\n", "a.asm:1:1-5=DJNZ"},
        {"a.s", "f:\n.loop bra.s .lopo\n", "a.s:1:12-17=.loop"},
        {"a.s", " moevq.l #0,d0\n", "a.s:0:1-6=moveq"},
        {"a.s", " clr.w $ff8240.w\n", "a.s:0:7-14=$ffff8240"},
    }));
    LspClient first, second;
    first.queue_open(name, text);
    REQUIRE(first.run_server() == 0);
    second.queue_open(name, text);
    const int actions =
        second.queue_query("codeAction", name, 0, 0, {{"context", {{"diagnostics", first.get_diagnostics(name)}}}});
    REQUIRE(second.run_server() == 0);
    CAPTURE(text, first.get_diagnostics(name).dump());
    REQUIRE(second.get_result(actions).size() == 1);
    CHECK(format_edits(second.get_result(actions)[0]["edit"]) == expected);
}

TEST_CASE("lenses give the sizes of routines in a ROM, in banks and despite errors") {
    const auto [name, text, expected] = GENERATE(table<std::string, std::string, std::string>({
        {"a.asm", " org 0\nfirst: jr z,g\n ret\ng: ret\nlast: jp g\ntable: db 1\n jp\n", "1: 4 bytes, 4: 3 bytes"},
        {"a.asm", " device zxspectrum128\n org $c000\n page 1\nf: ret\n page 3\n org $c000\ng: jp g\n",
         "3: 1 byte, 6: 3 bytes"},
        {"a.asm", " org $8000\nf: ret\n disp $6000\ng: jp g\n ent\n", "1: 1 byte, 3: 3 bytes"},
        {"a.s", " xref x\nf: beq.s .end\n rts\n.end jmp x\ng: rts\n", "1: 10 bytes, 4: 2 bytes"},
    }));
    LspClient client;
    client.queue_open(name, text);
    const int request = client.queue_query("codeLens", name);
    REQUIRE(client.run_server() == 0);
    std::vector<std::string> titles;
    for (const Json& lens : client.get_result(request))
        titles.push_back(fmt::format("{}: {}", lens["range"]["start"]["line"].get<int>(),
                                     lens["command"]["title"].get<std::string>()));
    CHECK(join(titles, ", ") == expected);
}

TEST_CASE("the statements of one line in a macro have one cycle count") {
    LspClient client;
    client.queue_open("a.asm", " org 0\n macro step\n ld a,1 : nop\n endm\n step\n step\n");
    const int hints = client.queue_query("inlayHint", "a.asm", 0, 0, whole_document);
    REQUIRE(client.run_server() == 0);
    CHECK(format_hints(client.get_result(hints)) == "2: 11, 4: 11, 5: 11");
}

TEST_CASE("the tests of a file are listed with the names that reports give them") {
    LspClient client;
    client.directory.write("a.wick.toml",
                           "program = 'a.asm'\n[[test]]\n[[test]]\nname = 'b'\nmachine = ['48k', '128k']\n");
    client.directory.write("b.wick.toml", "[[test]]\nframe = 1\n");
    const int valid =
                  client.queue_request("wick/listTests", {{"textDocument", {{"uri", client.get_uri("a.wick.toml")}}}}),
              invalid =
                  client.queue_request("wick/listTests", {{"textDocument", {{"uri", client.get_uri("b.wick.toml")}}}});
    REQUIRE(client.run_server() == 0);
    CHECK(client.get_result(valid).dump() ==
          R"x({"tests":[{"line":1,"name":"test 1"},{"line":2,"name":"b (48k)"},{"line":2,"name":"b (128k)"}]})x");
    CHECK(client.get_result(invalid)["error"]["line"] == 1);
}

TEST_CASE("a malformed message gets an error reply, and the server continues") {
    const auto frame_body = [](const std::string& body) {
        return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
    };
    const std::vector<std::pair<std::string, int>> cases{
        {frame_body("{"), -32700},
        {frame_body(std::string(100'000, '[')), -32700},
        {"Content-Length: many\r\n\r\n{}", -32700},
        {"Content-Type: text\r\n\r\n{}", -32700},
        {"Content-Type: application/json; charset=latin1\r\n" + frame_body("[]"), -32700},
        {"Content-Type: application/json; charset=UTF8\r\n" + frame_body("[]"), -32600},
        {frame_body("[]"), -32600},
        {frame_body(R"({"id":90})"), -32600},
        {frame_body(R"({"id":[],"method":"shutdown"})"), -32600},
        {frame_body(R"({"id":90,"method":"initialize","params":{}})"), -32600},
        {frame_body(R"({"id":90,"method":"unknown"})"), -32601},
        {frame_body(R"({"id":90,"method":"textDocument/hover","params":5})"), -32602},
        {frame_body(R"({"id":90,"method":"textDocument/hover","params":{"textDocument":{"uri":"untitled:1"}}})"),
         -32602},
    };
    LspClient client;
    std::vector<int> expected_codes, actual_codes;
    for (const auto& [text, code] : cases) {
        client.queue_raw_text(text);
        client.queue_open("a.asm", " org 0\n nop\n");
        expected_codes.push_back(code);
    }
    const int hints = client.queue_query("inlayHint", "a.asm", 0, 0, whole_document);
    REQUIRE(client.run_server() == 0);
    for (const Json& message : client.get_messages()) {
        if (message.contains("error")) actual_codes.push_back(message["error"]["code"]);
    }
    CHECK(actual_codes == expected_codes);
    CHECK(format_hints(client.get_result(hints)) == "1: 4");
}

TEST_CASE("the server uses only the capabilities that the client has announced") {
    const bool is_capable = GENERATE(false, true);
    LspClient client(
        Json::parse(is_capable ? R"({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}},
        "textDocument": {"rename": {"prepareSupport": true}, "hover": {"contentFormat": ["markdown"]},
                         "completion": {"completionItemKind": {"valueSet": [21]}},
                         "codeAction": {"codeActionLiteralSupport": {}}}})"
                               : R"({"textDocument": {"hover": {"contentFormat": ["plaintext"]}, "codeAction": {}}})"));
    client.queue_open("a.asm", " org 0\nrow_count equ 1\n db row_cuont\n");
    const int hover = client.queue_query("hover", "a.asm", 1, 0),
              completion = client.queue_query("completion", "a.asm", 2, 7),
              symbols = client.queue_request("workspace/symbol", {{"query", "RCnt"}}),
              actions = client.queue_query("codeAction", "a.asm", 0, 0, Json::parse(R"({"context": {"diagnostics": [
        {"source": "wick", "code": "undefined-symbol", "range": {"start": {"line": 2, "character": 4}}}]}})"));
    REQUIRE(client.run_server() == 0);
    CHECK(client.get_result(1)["capabilities"]["renameProvider"].is_object() == is_capable);
    CHECK(client.get_result(hover)["contents"]["kind"] == (is_capable ? "markdown" : "plaintext"));
    CHECK(client.get_result(hover)["contents"]["value"].get<std::string>().contains('`') == is_capable);
    CHECK(client.get_result(completion)["items"][0]["kind"] == (is_capable ? 21 : 12));
    CHECK(client.get_result(symbols).size() == 1);
    CHECK(client.get_result(actions).empty() != is_capable);
    const auto is_registration = [](const Json& message) {
        return message.value("method", "") == "client/registerCapability";
    };
    CHECK(std::ranges::any_of(client.get_messages(), is_registration) == is_capable);
}

TEST_CASE("a series of edits gives the text that rescanning the whole document after each one gives") {
    using editor::lsp::TextDocument;
    using editor::lsp::Utf16Position;
    constexpr std::array replacements{"", "a", "\r", "\n", "\r\n", "b\nc\rd", "\U0001F600\n\n"};
    std::mt19937 generator(1);
    const auto get_random = [&](std::size_t count) { return static_cast<u32>(generator() % count); };
    std::string expected;
    editor::lsp::TextEditor text_editor{TextDocument()};
    for (int i = 0; i < 2000; ++i) {
        const TextDocument document(expected);
        const Utf16Position start{1 + get_random(document.get_line_count() + 2), get_random(4)};
        const Utf16Position end = std::max(start, {start.line + get_random(3), get_random(4)});
        const auto get_index = [&](Utf16Position position) {
            return document.to_text_index(position.line, document.to_byte_offset(position.line, position.utf16_offset));
        };
        const char* const replacement = replacements[get_random(replacements.size())];
        expected.replace(get_index(start), get_index(end) - get_index(start), replacement);
        text_editor.replace_range(start, end, replacement);
        REQUIRE(text_editor.get_text() == expected);
    }
}
