// Gives each reader an input that would consume too much time or memory without its limit, or if it were quadratic.
#include "linker/formats/deflate.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"
#include "tests/harness/resource_limits.hpp"

using namespace wick;
using namespace wick::test;

namespace {

/// Runs `command`, and checks its exit status and that it prints `expected_text`.
void check_limited_command(const TemporaryDirectory& directory, const std::string& command, int expected_status,
                           std::string_view expected_text) {
    const ProcessResult result = directory.run(fmt::format("{} && {}", get_ulimit_command(), command));
    CAPTURE(command, result.err.substr(0, 400), result.out.substr(0, 400));
    CHECK(result.status == expected_status);
    CHECK((result.err + result.out).contains(expected_text));
}

std::string decode_hex_text(std::string_view hex) { return std::string(as_text(from_hex(hex).value())); }

std::string frame_protocol_message(const std::string& body) {
    return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

constexpr std::string_view beeper_loop = " org $8000\nstart: xor 16\n out ($fe),a\n djnz $\n jr start\n";

}  // namespace

TEST_CASE("tapes and disks are read within the time and memory limits") {
    const TemporaryDirectory directory;
    directory.write("a.asm", " org $8000\n di\npoll: inc b\n ld a,$7f\n in a,($fe)\n jr poll\n");
    REQUIRE(directory.run("wick asm a.asm -o start.tzx").status == 0);
    const auto check_blocks = [&](const std::string& blocks, int expected_status, std::string_view expected_text) {
        directory.write("blocks", blocks);
        check_limited_command(directory, "cat start.tzx blocks >a.tzx && wick run a.tzx --frames 100", expected_status,
                              expected_text);
    };
    const Bytes runs =
        linker::formats::compress_bytes(Bytes((16 << 20) + 1, 1), linker::formats::DeflateContainer::zlib);
    Bytes csw_block{0x18};
    append_le(csw_block, static_cast<u32>(runs.size() + 10), 4);
    append(csw_block, as_bytes(decode_hex_text("0000 44ac00 02 00000000")));
    append(csw_block, runs);
    check_blocks(std::string(as_text(csw_block)), 1, "unpacked size limit of 16 MiB");
    check_blocks(decode_hex_text("24 ffff  12 0100 ffff  25"), 1, "unpacked size limit of 16 MiB");
    check_blocks(std::string(70'000, '\x22'), 1, "more than 65536 blocks");
    check_blocks(decode_hex_text("24 ffff  20 0100  25  12 0101 0101"), 0, "frame");

    directory.write("a.scl", "SINCLAIR\x80" + repeat_text(128, decode_hex_text("6120202020202020 43 0080 00ff ff")) +
                                 std::string(128 * 255 * 256, '\0'));
    check_limited_command(directory, "wick run a.scl", 1, "[disk-full]");
    directory.write("a.dim", decode_hex_text("4242 0000 0000 ff00 ff00 0000 ff00") + std::string(1 << 20, '\0'));
    check_limited_command(directory, "wick run a.dim", 1, "[invalid-floppy-image]");
}

TEST_CASE("test files and sound files are read within the time and memory limits") {
    const TemporaryDirectory directory;
    directory.write("a.asm", beeper_loop);
    const auto check_test = [&](const std::string& keys, int expected_status, std::string_view expected_text) {
        directory.write("a.wick.toml", "program = 'a.asm'\n[[test]]\n" + keys);
        check_limited_command(directory, "wick test a.wick.toml -j1", expected_status, expected_text);
    };
    const std::string step = "[[test.step]]\nset = { c = 1 }\nexpect = { c = 1 }\nframes = 1\n";
    check_test(repeat_text(1000, step), 0, "1 passed");
    check_test(repeat_text(1001, step), 1, "limit of 1,000 steps");

    const std::string header = "wick-sound 1\nmachine 48k\nframe-length 69888\nstart 0@0\nend 9999@0\ninitial\n";
    directory.write("a.sound", header + "0 beep@1=2+10*32000000\n");
    check_test("frames = 1\nsound = 'a.sound'\n", 1, "limit of 32,000,000 changes");
    directory.write("a.sound", header + "0 beep@1=2 av@1=10" + repeat_text(50'000, "+0=1+0=10") + '\n');
    check_test("frames = 1\nsound = 'a.sound'\n", 1, "[sound-mismatch]");

    directory.write("b.asm", " org $8000\n di\n halt\n");
    check_limited_command(directory, "wick run b.asm --frames 181000 --record b.wav", 1, "the limit is 3,600");
}

TEST_CASE("symbols, linker scripts and the peers' command lines are read within the time and memory limits") {
    const TemporaryDirectory directory;
    directory.write("a.asm", beeper_loop);
    std::string symbols, sections, script;
    for (int i = 0; i < 20'000; ++i) symbols += fmt::format("s{} = $8000 ; addr, public\n", i);
    directory.write("other.sym", symbols);
    check_limited_command(directory, "wick asm a.asm -o a.tap && wick run a.tap --sym other.sym --until s19999", 0,
                          "8000");
    check_limited_command(directory, "wick sjasmplus $(seq -f -DNAME%g 2000) a.asm --raw=a.bin", 0, "");

    for (int i = 0; i < 100; ++i) {
        sections += fmt::format(" section s{},code\n rts\n", i);
        script += fmt::format(".o{0} 0 : {{ *(s{0}) . = 15M; }}\n", i);
    }
    directory.write("b.s", sections);
    const std::string link_command = "wick asm -c b.s -o b.o && wick vlink -b rawbin1 -T b.ld b.o";
    directory.write("b.ld", "SECTIONS {" + script + '}');
    check_limited_command(directory, link_command, 1, "output size limit of 16 MiB");
    directory.write("b.ld", "x = " + repeat_text(1000, "ALIGN(") + '1' + repeat_text(1000, ")") + ';');
    check_limited_command(directory, link_command, 1, "depth limit of 256");

    if (!has_program("m68k-linux-gnu-as")) return;
    directory.write("c.s", "rts\n.section .debug_line\n.fill 0x1000001,1,1\n");
    check_limited_command(
        directory, "m68k-linux-gnu-as c.s -o c.o && m68k-linux-gnu-ld -Ttext=0 -e0 c.o -o c.elf && wick run c.elf", 1,
        "line tables exceed the limit of 16 MiB");
}

TEST_CASE("the editor protocols' messages are handled within the time and memory limits") {
    const TemporaryDirectory directory;
    const std::string document = fmt::format(R"("textDocument":{{"uri":"file://{}")", (directory / "a.asm").string());
    const std::string change =
        R"({"range":{"start":{"line":0,"character":0},"end":{"line":0,"character":0}},"text":";\n"})";
    directory.write(
        "lsp-input",
        frame_protocol_message(R"({"id":1,"method":"initialize","params":{}})") +
            frame_protocol_message(R"({"method":"textDocument/didOpen","params":{)" + document + R"(,"text":")" +
                                   repeat_text(40'000, "; a line of a large source\\n") + "\"}}}") +
            frame_protocol_message(R"({"method":"textDocument/didChange","params":{)" + document +
                                   R"(},"contentChanges":[)" + repeat_text(10'000, change + ',') + change + "]}}") +
            frame_protocol_message(R"({"id":2,"method":"shutdown"})") + "Content-Length: 268435457\r\n\r\n");
    check_limited_command(directory, "wick lsp <lsp-input", 0, "from 0 to 268435456");

    directory.write("a.s", " rts\n");
    std::string requests;
    for (const char* request :
         {R"("initialize")", R"("launch","arguments":{"program":"a.s","stopOnEntry":true})", R"("configurationDone")",
          R"("disassemble","arguments":{"memoryReference":"0","instructionCount":65537})"})
        requests += frame_protocol_message(fmt::format(R"({{"seq":1,"type":"request","command":{}}})", request));
    directory.write("dap-input", requests);
    check_limited_command(directory, "wick dap <dap-input", 0, "must be from 0 to 65536");
}
