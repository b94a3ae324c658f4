// Names that the assembler does not report as symbols, and files in their programs. Lines and columns count from 0.
#include "tests/editor/lsp_client.hpp"
#include "tests/harness/catch.hpp"

namespace wick::test {
namespace {

/// Returns the references of the name at a position of a source that is alone in its workspace.
std::string list_references(const std::string& name, std::string_view text, int line, int character) {
    LspClient client;
    client.queue_open(name, text);
    const int request = client.queue_query("references", name, line, character);
    REQUIRE(client.run_server() == 0);
    return format_lsp_locations(client.get_result(request));
}

std::string format_item_labels(const nlohmann::json& completion) {
    std::vector<std::string> labels;
    for (const nlohmann::json& item : completion.at("items")) labels.push_back(item.at("label"));
    return join(labels, " ");
}

}  // namespace

TEST_CASE("a macro's parameters and local labels hide the names outside it") {
    constexpr std::string_view z80 =
        " org 0\ncount equ 1\nf:\n.loop nop\n macro wait count\n ld b,count\n"
        ".loop djnz .loop\n endm\n wait count\n jr .loop\n";
    CHECK(list_references("a.asm", z80, 5, 7) == "a.asm:4:12-17 a.asm:5:6-11");
    CHECK(list_references("a.asm", z80, 1, 0) == "a.asm:1:0-5 a.asm:8:6-11");
    CHECK(list_references("a.asm", z80, 6, 13) == "a.asm:6:1-5 a.asm:6:12-16");
    CHECK(list_references("a.asm", z80, 9, 6) == "a.asm:3:1-5 a.asm:9:5-9");

    constexpr std::string_view m68k = "wait macro\n.x\\@ dbf d0,.x\\@\n endm\nwait: wait\n.x wait.w\n bra wait\\.x\n";
    CHECK(list_references("a.s", m68k, 1, 1) == "a.s:1:1-2 a.s:1:13-14");
    CHECK(list_references("a.s", m68k, 0, 0) == "a.s:0:0-4 a.s:3:6-10 a.s:4:3-7");
    CHECK(list_references("a.s", m68k, 3, 0) == "a.s:3:0-4 a.s:5:5-9");
    CHECK(list_references("a.s", m68k, 4, 1) == "a.s:4:1-2 a.s:5:11-12");
}

TEST_CASE("each PROC of pasmo has its own LOCAL labels") {
    constexpr std::string_view source =
        "; wick: dialect=pasmo\n org 0\n proc\n local again\nagain: jr again\n endp\n"
        " proc\n local again\n again jr again\n endp\n proc\n local again\n jr again\nagain: ret\n endp\n";
    CHECK(list_references("a.asm", source, 4, 0) == "a.asm:3:7-12 a.asm:4:0-5 a.asm:4:10-15");
    CHECK(list_references("a.asm", source, 8, 11) == "a.asm:7:7-12 a.asm:8:1-6 a.asm:8:10-15");
    LspClient client;
    client.queue_open("a.asm", source);
    const int definition = client.queue_query("definition", "a.asm", 12, 5),
              hover = client.queue_query("hover", "a.asm", 12, 5);
    REQUIRE(client.run_server() == 0);
    CHECK(format_lsp_locations(client.get_result(definition)) == "a.asm:13:0-5");
    CHECK(client.get_result(hover)["contents"]["value"] == "`again` = $6 (6)");
}

TEST_CASE("defines, register aliases, temporary labels, modules and fields have references") {
    CHECK(list_references("a.asm", " org 0\n define SIZE 4\n ds SIZE\n", 2, 5) == "a.asm:1:8-12 a.asm:2:4-8");
    CHECK(list_references("a.s", "count equr d3\n addq.w #1,count\n move.b (a0,count.w),d0\n", 0, 0) ==
          "a.s:0:0-5 a.s:1:11-16 a.s:2:12-17");
    CHECK(list_references("a.asm", " org 0\n1 jr 1F\n1 djnz 1B\n ld a,1b\n", 2, 0) ==
          "a.asm:1:5-7 a.asm:2:0-1 a.asm:2:7-9");
    CHECK(list_references("a.asm", " org 0\nay: jp ay.play\n module ay\nplay: jp ay\n endmodule\n", 2, 8) ==
          "a.asm:1:7-9 a.asm:2:8-10");
    CHECK(list_references("a.asm",
                          " org 0\n struct point\nx db 0\n ends\nship point\n ld a,(ship.x)\n ld a,(ix+point.x)\n", 2,
                          0) == "a.asm:2:0-1 a.asm:5:12-13 a.asm:6:16-17");
    CHECK(list_references(
              "a.asm",
              " org 0\n struct point\nx db 0\n ends\n struct pair\nsize point\nx db 0\n ends\n db pair.size.x,pair.x\n",
              2, 0) == "a.asm:2:0-1 a.asm:8:14-15");
    CHECK(list_references("a.asm", " org 0\n if 0\nunused: jp unused\n endif\n", 2, 12) == "a.asm:2:0-6 a.asm:2:11-17");
}

TEST_CASE("comments, mnemonics, file names and registers are not references") {
    CHECK(list_references(
              "a.s", "text: rts text\n section text\n bra text  then text\n incbin text.s\n rem\n bra text\n erem\n", 0,
              0) == "a.s:0:0-4 a.s:2:5-9");
    CHECK(list_references("a.s", "clr: clr.w d0\n move.w d0, clr\n", 0, 0) == "a.s:0:0-3 a.s:1:12-15");
    CHECK(list_references("a.asm", " org 0\nf: /* f\n jp f */ jp f\n lua\n f = 1\n endlua\n db $f\n", 1, 0) ==
          "a.asm:1:0-1 a.asm:2:12-13");
    CHECK(list_references("a.asm", "; wick: dialect=sjasmplus\n org 0\np: jp p,0\n", 2, 0) == "a.asm:2:0-1");
}

TEST_CASE("the names after an unclosed block still resolve") {
    const std::string opening = GENERATE(" macro m", " dup 3", " if 0", " struct s", " lua", " /* text");
    const std::string source = fmt::format(" org 0\n jp last\n{}\nlast: nop\n", opening);
    LspClient client;
    client.queue_open("a.asm", source);
    const int hover = client.queue_query("hover", "a.asm", 1, 5);
    REQUIRE(client.run_server() == 0);
    CHECK(client.get_result(hover)["contents"]["value"] == "`last` = $3 (3)");
    CHECK(client.get_diagnostics("a.asm").back()["code"] == "unclosed-block");
}

TEST_CASE("completion depends on the field and the scope") {
    LspClient client;
    client.queue_open("a.asm",
                      " org 0\n macro djump dest\n jp d\n endm\n module video\n jp d\ndraw: dj\n endmodule\n"
                      " DJN ; d\n jp v\n");
    std::vector<int> requests;
    for (const auto& [line, character] : {std::pair(2, 5), {5, 5}, {6, 8}, {8, 4}, {8, 8}, {9, 5}})
        requests.push_back(client.queue_query("completion", "a.asm", line, character));
    REQUIRE(client.run_server() == 0);
    std::vector<std::string> labels;
    labels.reserve(requests.size());
    for (const int request : requests) labels.push_back(format_item_labels(client.get_result(request)));
    CHECK(labels == std::vector<std::string>{"dest", "draw", "djnz djump", "DJNZ", "", "video.draw video"});
}

TEST_CASE("a rename covers every program that includes the file") {
    LspClient client;
    client.directory.write("lib/shared.i", " moveq #ROWS,d0\n");
    client.directory.write("lib/all.i", " include shared.i\n");
    client.directory.write("fast/main.s", "ROWS equ 2\n include ..\\lib\\all.i\n");
    const std::string plain = "ROWS equ 1\n include \"../lib/all.i\"\n";
    client.directory.write("plain/main.s", plain);
    client.directory.write("other/main.s", "ROWS equ 3\n");
    client.queue_open("plain/main.s", plain);
    const int rename = client.queue_query("rename", "plain/main.s", 0, 0, {{"newName", "LINES"}}),
              file = client.queue_query("definition", "plain/main.s", 1, 12);
    client.queue_open("lib/shared.i", " moveq #ROWS,d0\n");
    REQUIRE(client.run_server() == 0);
    const nlohmann::json changes = client.get_result(rename)["changes"];
    CHECK(changes.size() == 3);
    for (const char* name : {"lib/shared.i", "fast/main.s", "plain/main.s"})
        CHECK(changes.contains(client.get_uri(name)));
    CHECK(format_lsp_locations(client.get_result(file)) == "all.i:0:0-0");
    CHECK(client.get_diagnostics("lib/shared.i") == nlohmann::json::array());
}

TEST_CASE("a source in a code page keeps its sizes and columns") {
    LspClient client;
    client.directory.write("main.s", "first: dc.b \"\xF4\xB0\"\nsize equ *-first\n include part.s\n");
    client.directory.write("part.s", " dc.b \"\xF4\xF4\xB0\",size\n");
    client.queue_open("main.s", "first: dc.b \"\uFFFD\u00B0\"\nsize equ *-first\n include part.s\n");
    const int hover = client.queue_query("hover", "main.s", 1, 0),
              references = client.queue_query("references", "main.s", 1, 0);
    REQUIRE(client.run_server() == 0);
    CHECK(client.get_result(hover)["contents"]["value"] == "`size` = $2 (2)");
    CHECK(format_lsp_locations(client.get_result(references)) == "main.s:1:0-4 part.s:0:12-16");
}

TEST_CASE("a source without a test file gets the CPU of its mnemonics, and the options of an object") {
    const auto [name, text, error_count] = GENERATE(table<std::string, std::string, std::size_t>({
        {"a.asm", " moveq #0,d0\n lea 4(a0),a1\n swap d0\n rts\n", 0},
        {"a.inc", " org 0\n djnz $\n", 0},
        {"a.i", "WIDTH equ 160\n", 0},
        {"a.s", " xref play\n jsr play\n", 0},
        {"a.s", " xref play\n jsr play\n jsr undeclared\n", 1},
        {"a.s", " jsr play\n", 1},
    }));
    LspClient client;
    client.queue_open(name, text);
    REQUIRE(client.run_server() == 0);
    REQUIRE(client.get_diagnostics(name).is_array());
    CHECK(client.get_diagnostics(name).size() == error_count);
}

TEST_CASE("a source without a test file takes the server's options, and a rename tolerates __TIME__") {
    const TemporaryDirectory directory;
    directory.write("lib/part.inc", "size equ BASE\n");
    directory.write("src/main.asm", " org 0\n include \"lib/part.inc\"\n db size,__TIME__\n");
    const auto format_request = [&](std::string_view method, nlohmann::json params) {
        params["textDocument"]["uri"] = "file://" + (directory / "src/main.asm").string();
        params["position"] = {{"line", 2}, {"character", 5}};
        const std::string body = nlohmann::json{{"id", 1}, {"method", method}, {"params", params}}.dump();
        return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
    };
    directory.write("early", format_request("initialize", {{"rootUri", "file://" + directory.get_path().string()}}) +
                                 format_request("textDocument/hover", {}));
    directory.write("late", format_request("textDocument/rename", {{"newName", "length"}}));
    const std::string output =
        directory.run("{ cat early; sleep 1.2; cat late; } | (cd src && wick lsp -D BASE=7)").out;
    CHECK(output.contains("`size` = $7 (7)"));
    CHECK(output.contains(R"("newText":"length")"));
    CHECK(directory.run("wick lsp --allow-host </dev/null").status == 2);
}

TEST_CASE("an open file replaces the one that is included through a symbolic link") {
    LspClient client;
    client.directory.write("real/part.inc", "");
    REQUIRE(client.directory.run("ln -s real link").status == 0);
    client.queue_open("real/part.inc", "size equ 2\n");
    client.queue_open("main.asm", " org 0\n include \"link/part.inc\"\n db size\n");
    const int definition = client.queue_query("definition", "main.asm", 2, 5);
    REQUIRE(client.run_server() == 0);
    CHECK(client.get_result(definition)["uri"] == client.get_uri("real/part.inc"));
}

}  // namespace wick::test
