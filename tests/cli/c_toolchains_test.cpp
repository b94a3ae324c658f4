// Runs and profiles programs that GCC and SDCC compiled. The expected values follow from the C source.
#include <nlohmann/json.hpp>

#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

using namespace wick;
using namespace wick::test;

namespace {

constexpr std::string_view sum_source = R"(unsigned short table[4] = {1000, 200, 30, 4};
unsigned short *pointer = table;
unsigned short total;
void add_entry(unsigned char index) {
    total += pointer[index];
}
void sum_table(void) {
    total = 0;
    for (unsigned char index = 0; index < 4; ++index) add_entry(index);
}
)";

nlohmann::json run_json_command(const TemporaryDirectory& directory, const std::string& command) {
    const ProcessResult result = directory.run(command + " --json");
    INFO(command << '\n' << result.err);
    REQUIRE(result.status == 0);
    return nlohmann::json::parse(result.out);
}

}  // namespace

TEST_CASE("a linked ELF file from GCC runs with its symbols and source lines") {
    if (!has_program("m68k-linux-gnu-gcc")) return;
    const std::string dwarf_version = GENERATE("4", "5");
    const std::string layout = GENERATE("-Ttext=0 --emit-relocs", "-Ttext=0x20000");
    const TemporaryDirectory directory;
    directory.write("sum.c", sum_source);
    REQUIRE(directory
                .run(fmt::format("m68k-linux-gnu-gcc -m68000 -gdwarf-{} -c sum.c && "
                                 "m68k-linux-gnu-ld -N {} -e sum_table sum.o -o sum.elf",
                                 dwarf_version, layout))
                .status == 0);

    const nlohmann::json result = run_json_command(directory, "wick run sum.elf --call sum_table --peek total:2");
    CHECK(result["peek"][0] == "04d2");
    const std::string profile = directory.run("wick profile sum.elf --call sum_table").out;
    CHECK(contains(profile, "sum.c:5  total += pointer[index];"));
    CHECK(contains(profile, "sum.c:8  total = 0;"));
}

TEST_CASE("the lines of a discarded function do not describe the code at address 0") {
    if (!has_program("m68k-linux-gnu-gcc")) return;
    const auto [compiler_options, linker_options] = GENERATE(table<std::string, std::string>({
        {"-gdwarf-2", "--emit-relocs"},
        {"-gdwarf-4 -fdebug-prefix-map=$PWD=src", "--emit-relocs --compress-debug-sections=zlib"},
        {"-gdwarf-5 -fdebug-prefix-map=$PWD=src", ""},
    }));
    const TemporaryDirectory directory;
    directory.write(
        "src/a.c",
        "short get_unused(short x) {\n    x += 7;\n    return x;\n}\nshort get_used(void) {\n    return 2;\n}\n");
    REQUIRE(directory
                .run(fmt::format("cd src && m68k-linux-gnu-gcc -m68000 -ffunction-sections {} -c a.c && "
                                 "m68k-linux-gnu-ld -N -Ttext=0 --gc-sections {} -e get_used a.o -o ../a.elf",
                                 compiler_options, linker_options))
                .status == 0);
    const std::string profile = directory.run("wick profile a.elf --call get_used").out;
    CAPTURE(compiler_options, profile);
    CHECK(contains(profile, "a.c:6  return 2;"));
    for (const char* line : {"a.c:1", "a.c:2", "a.c:3", "a.c:4"}) CHECK_FALSE(contains(profile, line));
}

TEST_CASE("an ELF file gives the symbols of the TOS program that was made from the same object") {
    if (!has_program("m68k-linux-gnu-gcc")) return;
    const TemporaryDirectory directory;
    directory.write("a.c", "short get_one(void) { return 1; }\nshort get_two(void) { return 2; }\n");
    REQUIRE(directory
                .run("m68k-linux-gnu-gcc -m68000 -g -O1 -fno-asynchronous-unwind-tables -c a.c && "
                     "m68k-linux-gnu-ld -Ttext=0 -e0 a.o -o a.elf && m68k-linux-gnu-objcopy -O binary a.elf a.raw && "
                     "echo ' incbin \"a.raw\"' >a.s && wick asm a.s -o a.prg")
                .status == 0);
    CHECK(run_json_command(directory, "wick run a.prg --sym a.elf --call get_two")["registers"]["d0"] == 2);
}

TEST_CASE("an Intel HEX file from SDCC runs with the symbols of its .noi or .map") {
    if (!has_program("sdcc")) return;
    const TemporaryDirectory directory;
    directory.write("sum.c", sum_source);
    REQUIRE(directory.run("sdcc -mz80 --no-std-crt0 --code-loc 0x8000 --data-loc 0x9000 sum.c").status == 0);
    // Without start-up code, nothing copies the initial values to the data area.
    const std::string arguments =
        "--poke _table=e803c8001e000400 --set _pointer.w=_table --call _sum_table --peek _total:2";
    CHECK(run_json_command(directory, "wick run sum.ihx " + arguments)["peek"][0] == "d204");
    CHECK(run_json_command(directory, "cp sum.ihx b.hex && wick run b.hex --sym sum.map " + arguments)["peek"][0] ==
          "d204");
}
