// Boots tapes with typical BASIC and machine code loaders.

#include "bench/firmware/basic/tokens.hpp"
#include "bench/firmware/spectrum/rom_image.hpp"
#include "linker/formats/tap.hpp"
#include "linker/loaders/loader.hpp"
#include "tests/bench/spectrum/programs.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/fuse.hpp"

namespace wick::test {
namespace {

/// Tokenises `text`, whose keywords are in capitals. Each number outside quotes gets its hidden five-byte value.
std::string tokenise_line(std::string_view text) {
    std::string line;
    bool is_quoted = false;
    while (!text.empty()) {
        std::string word(1, text[0]), code = word;
        for (u32 token = bench::firmware::basic::token::first_keyword; token <= 0xFF && !is_quoted; ++token) {
            const std::string name = bench::firmware::spectrum::get_keyword(static_cast<u8>(token));
            if (!text.starts_with(name) || name.size() <= word.size()) continue;
            word = name;
            code = static_cast<char>(token);
        }
        if (is_digit(text[0]) && !is_quoted) {
            word = text.substr(0, text.find_first_not_of("0123456789"));
            const int value = std::stoi(word);
            code = word + std::string{14, 0, 0, static_cast<char>(value), static_cast<char>(value >> 8), 0};
        }
        is_quoted = is_quoted != (text[0] == '"');
        if (is_quoted || code != " ") line += code;
        text.remove_prefix(word.size());
    }
    return line;
}

/// Adds a BASIC program whose lines are separated by `|` and numbered 10, 20 and so on. If `raw_line` is not empty, it
/// is the first line, already tokenised.
void add_basic(linker::object::Tape& tape, std::string_view source, const std::string& raw_line = "") {
    std::vector<std::string> lines;
    if (!raw_line.empty()) lines.push_back(raw_line);
    for (const std::string_view line : split(source, '|')) lines.push_back(tokenise_line(line));
    Bytes program;
    for (u32 i = 0; i < lines.size(); ++i) {
        append_be(program, 10 * (i + 1), 2);
        append_le(program, static_cast<u32>(lines[i].size() + 1), 2);
        append(program, as_bytes(lines[i] + '\r'));
    }
    linker::formats::add_tape_file(
        tape, {linker::formats::TapeFileType::program, "loader", 0, 10, static_cast<u16>(program.size())}, program);
}

Bytes assemble_code(std::string_view source) { return assemble_program(source).segments.at(0).bytes; }

void add_code(linker::object::Tape& tape, const std::string& name, u16 address, ByteView bytes) {
    linker::formats::add_tape_file(tape, {linker::formats::TapeFileType::code, name, 0, address}, bytes);
}

/// Returns a tape with `loader`, a screen, a table, and code at 32768 that returns 1234.
linker::object::Tape make_game_tape(std::string_view loader) {
    linker::object::Tape tape;
    add_basic(tape, loader);
    add_code(tape, "title", 16384, Bytes(6912, 0x47));
    add_code(tape, "table", 40000, Bytes{1, 2, 3});
    add_code(tape, "game", 32768, assemble_code("ld bc,1234|ret"));
    return tape;
}

std::vector<bench::MachineOptions> list_rom_options(Model model = Model::spectrum48) {
    std::vector<bench::MachineOptions> machines{{.model = model}};
    if (has_file(get_opense_rom_path())) machines.push_back(make_opense_options(model));
    return machines;
}

TEST_CASE("Loaders start the game with the memory that they would give under a real ROM") {
    const auto [loader, address, bytes] = GENERATE(table<std::string, LinearAddress, std::string>({
        {R"(CLEAR 32767: LOAD ""SCREEN$: LOAD ""CODE: LOAD ""CODE: RANDOMIZE USR 32768)", 0x5000, "4747"},
        {R"(BORDER NOT PI: PAPER NOT PI: INK VAL "7": CLEAR VAL "3e4"|LOAD "game"CODE|RUN USR VAL "2^15")", 0x5800,
         "0707"},
        {R"(CLEAR 30000: POKE 23739,111: LOAD "table"CODE 50000,3: LOAD ""CODE: PRINT USR 32768)", 50000, "010203"},
        {R"(CLEAR 30000: FOR i=1 TO 3: LOAD ""CODE: NEXT i: POKE 40001,-1: LET game=USR (16384*2))", 40000, "01ff03"},
        {R"(GO SUB 30: FOR a=50002 TO 50000 STEP -1: READ b: POKE a,b: NEXT a|GO TO USR 32768|LOAD "game"CODE: RETURN|)"
         R"(REM DATA 9|DATA 5,CODE "A": DATA INT (7/2)+LEN "ab")",
         50000, "054105"},
        {R"(IF PEEK 23635<>203 THEN STOP|IF 2>1 AND "a"<"b" THEN POKE 50000,7: PAUSE 2|LOAD "game"CODE: IF USR 32768 THEN)",
         50000, "07"},
    }));
    INFO(loader);
    for (const bench::MachineOptions& options : list_rom_options()) {
        INFO((options.rom.empty() ? "built-in ROM" : "OpenSE"));
        const auto machine = bench::session::make_machine(options);
        machine->boot(make_game_tape(loader));
        CHECK(machine->get_pc() == 32768);
        CHECK(machine->get_clock() == 0);
        Bytes memory(bytes.size() / 2);
        for (u32 i = 0; i < memory.size(); ++i) memory[i] = machine->peek_byte(address + i);
        CHECK(to_hex(memory) == bytes);
    }
}

TEST_CASE("Graphics, arrays and RND give the results of a real ROM") {
    std::vector<bench::MachineOptions> references;
    if (const std::optional<Path> roms = get_optional_path("WICK_SINCLAIR_ROMS"))
        references.push_back({.rom = read_file(*roms / "48.rom")});
    const auto [statements, is_same_in_opense] = GENERATE(table<std::string, bool>({
        {R"(INK 2: PAPER 6: PLOT 10,20: DRAW 100,-7: DRAW INK 1;OVER 1;-30,90: PLOT INVERSE 1;10,20)", true},
        {R"(CIRCLE 128,88,80: CIRCLE BRIGHT 1;40,40,13: CIRCLE 9,9,1: CIRCLE 20,9,0: CIRCLE 200,100,10/3: DRAW 9,9)",
         false},
        {R"(PLOT 60,80: DRAW 100,10,PI: DRAW -40,-40,-1: DRAW 20,0,5: DRAW 5,5,0)", false},
        {R"(RANDOMIZE 7: FOR i=0 TO 9: POKE 16384+i,INT (RND*256): NEXT i)", true},
        {R"(DIM a(2,3): LET a=9: FOR i=1 TO 3: READ a(2,i): NEXT i: POKE 16384,a(2,3)*a+a(1,1)|DATA 4,5,6)", true},
        {R"(DIM a$(2,4): LET a$(2)="abcdef": LET a$(1,2 TO 3)="x": LET b$=a$(1)+a$(2)(2 TO )+"pqr"(2)|)"
         R"(FOR i=1 TO LEN b$: POKE 16384+i,CODE b$(i): NEXT i)",
         true},
        {R"(LPRINT "ab": POKE 16384,PEEK 23679: LPRINT "c";: POKE 16385,PEEK 23679)", false},
    }));
    INFO(statements);
    if (is_same_in_opense && has_file(get_opense_rom_path())) references.push_back(make_opense_options());
    // CLS removes the messages of LOAD.
    const linker::object::Tape tape = make_game_tape(R"(LOAD "game"CODE: CLS|)" + statements + "|RANDOMIZE USR 32768");
    const auto machine = bench::session::make_machine({});
    machine->boot(tape);
    const Bytes screen = machine->encode_screen_file();
    CHECK(std::count(screen.begin(), screen.begin() + 6144, 0) < 6144);
    for (const bench::MachineOptions& options : references) {
        const auto reference = bench::session::make_machine(options);
        reference->boot(tape);
        CHECK(std::ranges::mismatch(screen, reference->encode_screen_file()).in1 - screen.begin() == 6912);
    }
}

TEST_CASE("Under a real ROM, a pure BASIC program runs from its start and gets its keys") {
    if (!has_file(get_opense_rom_path())) return;
    linker::object::Tape tape;
    add_basic(tape, R"(PRINT "ready"|IF INKEY$<>"s" THEN GO TO 20|PRINT "go")");
    const auto machine = bench::session::make_machine(make_opense_options());
    machine->boot(tape);
    CHECK(machine->run({.frame = 50}) == bench::StopReason::frame);
    CHECK(machine->get_console_text() == "ready\n");
    machine->set_key(std::ranges::find(machine->get_key_names(), "s") - machine->get_key_names().begin(), true);
    CHECK(machine->run({.frame = 100}) == bench::StopReason::exited);
    CHECK(machine->get_console_text() == "ready\ngo\n");
}

TEST_CASE("A loader that waits for a key in BASIC gets it during the run") {
    const linker::object::Tape tape = make_game_tape(R"(IF INKEY$="" THEN GO TO 10|LOAD "game"CODE: PRINT USR 32768)");
    for (const bench::MachineOptions& options : list_rom_options()) {
        const auto machine = bench::session::make_machine(options);
        machine->boot(tape);
        CHECK(machine->run({.frame = 20}) == bench::StopReason::frame);
        machine->set_key(std::ranges::find(machine->get_key_names(), "s") - machine->get_key_names().begin(), true);
        CHECK(machine->run({.frame = 100}) == bench::StopReason::exited);
        CHECK(machine->get_console_text().ends_with("1234\n"));
    }
}

TEST_CASE("A protected loader reaches its machine code") {
    const std::string statements =
        GENERATE("CLOSE # USR 32768 no more", "OPEN # USR 32768,\"s\"", "LIST : RANDOMIZE USR 32768",
                 "POKE 23618,30: POKE 23619,0: POKE 23620,2: STOP|STOP: RANDOMIZE USR 32768",
                 "POKE 23739,111: PRINT 1: RANDOMIZE USR 32768",
                 "POKE 40000,0: POKE 40001,128: POKE 23613,64: POKE 23614,156: nonsense",
                 "POKE 40000,0: POKE 40001,128: POKE 23613,64: POKE 23614,156: POKE 0,256");
    INFO(statements);
    const auto machine = bench::session::make_machine({});
    machine->boot(make_game_tape("LOAD \"game\"CODE|" + statements));
    CHECK(machine->get_pc() == 32768);
}

TEST_CASE("PEEK 2899 tells the models apart, as in Sinclair's and Amstrad's ROMs") {
    const auto [model, expected] =
        GENERATE(table<Model, u8>({{Model::spectrum48, 165}, {Model::spectrum128, 159}, {Model::plus3, 126}}));
    const auto machine = bench::session::make_machine({.model = model});
    machine->boot(assemble_program("org $8000|nop"));
    CHECK(machine->peek_byte(2899) == expected);
}

TEST_CASE("A block's checksum matters only if the block is loaded") {
    linker::object::Tape tape = make_game_tape(R"(LOAD "game"CODE: RANDOMIZE USR 32768)");
    tape.blocks[5].back() ^= 1;
    CHECK(get_error_text([&] { bench::session::make_machine({})->boot(tape); }).empty());
    tape.blocks[7].back() ^= 1;
    for (const bench::MachineOptions& options : list_rom_options())
        CHECK(contains(get_error_text([&] { bench::session::make_machine(options)->boot(tape); }),
                       "block 8 has the checksum"));
    CHECK(get_error_id([&] { bench::session::make_machine({})->load_cold(tape); }) == "invalid-tape");
}

TEST_CASE("BASIC continues when machine code returns") {
    const linker::object::Tape tape = make_game_tape(
        R"(CLEAR 32767: LOAD "game"CODE: LET a=USR 32768+USR 32768: PAUSE 5|PRINT "sum ";a;" ";1/4'CHR$ 65;STR$ -3)");
    for (const bench::MachineOptions& options : list_rom_options()) {
        const auto machine = bench::session::make_machine(options);
        machine->boot(tape);
        CHECK(machine->run({.frame = 100}) == bench::StopReason::exited);
        CHECK(machine->get_frame() >= 5);
        CHECK(machine->get_console_text() == "sum 2468 0.25\nA-3\n");
    }
}

TEST_CASE("Code inside a REM runs, and loads a block without a header") {
    const Bytes code = assemble_code("ld ix,$9000|ld de,3|ld a,$99|scf|call $0556|ret nc|jp $9000|db 13,34");
    linker::object::Tape tape;
    add_basic(tape, "RANDOMIZE USR (PEEK 23635+256*PEEK 23636+5)", "\xEA" + std::string(as_text(code)));
    tape.blocks.push_back(linker::formats::make_tape_block(0x99, assemble_code("di|jr $")));
    for (const bench::MachineOptions& options : list_rom_options()) {
        const auto machine = bench::session::make_machine(options);
        machine->boot(tape);
        CHECK(machine->get_pc() == 23760);
        CHECK(machine->run({.frame = 2}) == bench::StopReason::frame);
        CHECK(machine->get_pc() == 0x9001);
    }
}

TEST_CASE("The block loader reports a wrong flag, a wrong length and a failed verify") {
    const auto [setup, carry, loaded] = GENERATE(table<std::string, u32, u8>({
        {"ld a,$FF|ld de,2|scf", 1, 5},
        {"ld a,$00|ld de,2|scf", 0, 0},
        {"ld a,$FF|ld de,1|scf", 0, 5},
        {"ld a,$FF|ld de,9|scf", 0, 5},
        {"ld a,$FF|ld de,2|and a", 0, 0},
    }));
    linker::object::Tape tape = linker::loaders::make_tape(
        assemble_program("org $8000|ld ix,$9000|" + setup + "|call $0556|sbc a,a|ld ($A000),a|ret"), "t");
    tape.blocks.push_back(linker::formats::make_tape_block(0xFF, Bytes{5, 6}));
    const auto machine = bench::session::make_machine({});
    machine->boot(tape);
    bench::Recording recording(1000, true);
    CHECK(machine->run({.frame = 2}, &recording) == bench::StopReason::exited);
    CHECK((machine->peek_byte(0xA000) & 1U) == carry);
    CHECK(machine->peek_byte(0x9000) == loaded);
    CHECK(std::ranges::count(recording.accesses, 0x9000, &bench::MemoryAccess::address) == (loaded != 0 ? 1 : 0));
}

TEST_CASE("The tape plays for a loader that polls the EAR input") {
    // Waits for a pilot tone and its sync pulse, then reads the flag and two bytes.
    linker::object::Tape tape = linker::loaders::make_tape(
        assemble_program("org $8000|di|ld c,0|lost: ld h,0|pilot: ld b,$9C|call $05E3|jr nc,lost|"
                         "ld a,b|cp $C6|jr c,lost|inc h|jr nz,pilot|"
                         "sync: ld b,$C9|call $05E7|ld a,b|cp $D4|jr nc,sync|call $05E7|"
                         "ld de,$9000|byte: ld l,1|next: ld b,$B0|call $05E3|ld a,$CB|cp b|rl l|jr nc,next|"
                         "ld a,l|ld (de),a|inc e|ld a,e|cp 3|jr nz,byte|ei|ret"),
        "t");
    tape.blocks.push_back(linker::formats::make_tape_block(0xFF, Bytes{0x5A, 0xC3}));
    for (const bench::MachineOptions& options : list_rom_options()) {
        const auto machine = bench::session::make_machine(options);
        machine->boot(tape);
        CHECK(machine->run({.frame = 200}) == bench::StopReason::exited);
        CHECK(to_hex(Bytes{machine->peek_byte(0x9000), machine->peek_byte(0x9001), machine->peek_byte(0x9002)}) ==
              "ff5ac3");
    }
}

TEST_CASE("A 128K loader pages from BASIC or through a helper, and the run starts after it") {
    linker::object::Tape tape;
    add_basic(tape, R"(CLEAR 32767: POKE 23388,19: OUT 32765,19: LOAD ""CODE: LOAD ""CODE: RANDOMIZE USR 33000|)"
                    R"(LOAD "next")");
    add_code(tape, "bank 3", 49152, Bytes{3});
    add_code(tape, "pager", 33000, assemble_code("ld bc,$7FFD|ld a,$14|out (c),a|ret"));
    linker::object::Tape second;
    add_basic(second, R"(LOAD ""CODE: LOAD ""CODE: RANDOMIZE USR 32768)");
    linker::formats::add_tape_file(
        tape, {linker::formats::TapeFileType::program, "next", 0, 0, static_cast<u16>(second.blocks[1].size() - 2)},
        ByteView(second.blocks[1]).subspan(1, second.blocks[1].size() - 2));
    add_code(tape, "bank 4", 49152, Bytes{4});
    add_code(tape, "game", 32768, assemble_code("jr $"));
    for (const bench::MachineOptions& options : list_rom_options(Model::spectrum128)) {
        const auto machine = bench::session::make_machine(options);
        machine->boot(tape);
        CHECK(machine->get_pc() == 32768);
        CHECK(machine->peek_byte(to_linear_address(0xC000, 3)) == 3);
        CHECK(machine->peek_byte(to_linear_address(0xC000, 4)) == 4);
    }
}

TEST_CASE("A program that BASIC calls in an endless loop starts at its first call, even if blocks remain") {
    linker::object::Tape tape = make_game_tape(R"(LOAD "game"CODE|RANDOMIZE USR 32768: GO TO 20)");
    add_code(tape, "level", 40000, Bytes{1});
    const auto machine = bench::session::make_machine({});
    machine->boot(tape);
    CHECK(machine->get_pc() == 32768);
    CHECK(machine->run({.frame = 5}) == bench::StopReason::frame);
}

TEST_CASE("A ROM image without BASIC is rejected") {
    const Bytes rom(0x4000, GENERATE(u8{0x00}, u8{0x76}, u8{0xFF}));
    const linker::object::Tape tape = make_game_tape("STOP");
    CHECK(get_error_id([&] { bench::session::make_machine({.rom = rom})->boot(tape); }) == "rom-boot-failed");
}

TEST_CASE("A program and its tape start in the same state, at the program's entry") {
    const std::string source = GENERATE("org $8000|nop", "org $5D00|nop", "org $8000|nop|org $4000|db 1",
                                        "device zxspectrum128|org $8000|nop|page 6|org $C000|db 6");
    const linker::object::Program program = assemble_program(source);
    const auto from_program = bench::session::make_machine({.model = Model::spectrum128});
    const auto from_tape = from_program->clone();
    from_program->boot(program);
    from_tape->boot(linker::loaders::make_tape(program, "program"));
    CHECK(from_tape->get_pc() == program.entry);
    for (std::size_t i = 0; i < from_tape->get_registers().size(); ++i) {
        CHECK(from_tape->get_register(i) == from_program->get_register(i));
    }
}

TEST_CASE("A program that leaves no memory for a loader still runs") {
    const auto machine = bench::session::make_machine({});
    machine->boot(assemble_program("org $4000|di|jr $|ds $10000-$,1"));
    CHECK(machine->run({.frame = 2}) == bench::StopReason::frame);
    CHECK(machine->get_pc() == 0x4001);
}

TEST_CASE("A cold load puts a tape's blocks where its loader would") {
    const auto machine = bench::session::make_machine({});
    machine->load_cold(make_game_tape(R"(LOAD "table"CODE 50000: LOAD ""CODE: RANDOMIZE USR 32768)"));
    CHECK(machine->peek_byte(50001) == 2);
    CHECK(machine->peek_byte(40001) == 0);
    CHECK(machine->peek_byte(32768) == 0x01);
    CHECK(machine->peek_byte(0x5800) == 0);
}

TEST_CASE("A tape whose loader fails is rejected with the reason") {
    const auto [loader, expected_id, expected_text] = GENERATE(table<std::string, std::string, std::string>({
        {R"(LOAD "absent"CODE)", "basic-load-failed", "\"absent\""},
        {R"(REM|COPY)", "basic-unsupported", "line 20"},
        {R"(MERGE "a")", "basic-unsupported", "MERGE"},
        {R"(DIM a(3): LET a(4)=1)", "basic-invalid-value", "subscript 4"},
        {R"(DIM a(200,200))", "basic-limit", "200000 bytes"},
        {R"(PLOT 0,176)", "tape-boot-failed", "B Integer out of range"},
        {R"(PRINT "hello")", "tape-boot-failed", "USR, after printing \"hello\""},
        {R"(LOAD ""CODE 16384,10)", "basic-load-failed", "at most 10"},
        {R"(CLEAR 23000)", "basic-limit", "23000"},
        {R"(POKE 70*1000,1)", "basic-invalid-value", "70000"},
        {R"(RANDOMIZE USR 15616)", "basic-unsupported", "TR-DOS"},
        {R"(RANDOMIZE USR x)", "basic-invalid-value", "'x'"},
        {R"(LET a$="VAL a$": PRINT VAL a$)", "basic-invalid-value", "line 10"},
        {R"(GO SUB 10)", "basic-limit", "GO SUB"},
        {R"(GO TO 10)", "tape-boot-failed", "3000 frames"},
    }));
    const std::string message =
        get_error_text([tape = make_game_tape(loader)] { bench::session::make_machine({})->boot(tape); });
    INFO(message);
    CHECK(contains(message, "[" + expected_id + "]"));
    CHECK(contains(message, expected_text));
}

TEST_CASE("The search for DATA is bounded when lines have no terminator") {
    // The program is READ a, then 1,000 lines with length 0 and no ENTER, then DATA 1. Only an unbounded search would
    // reach the DATA.
    Bytes program{0, 10, 3, 0, 0xE3, 'a', 0x0D};
    for (int line = 0; line < 1000; ++line) program.append_range(Bytes{'!', '!', 0, 0});
    program.append_range(Bytes{0, 20, 9, 0, 0xE4, '1', 0x0E, 0, 0, 1, 0, 0, 0x0D});
    linker::object::Tape tape;
    linker::formats::add_tape_file(
        tape, {.type = linker::formats::TapeFileType::program, .parameter2 = static_cast<u16>(program.size())},
        program);
    CHECK(get_error_id([&] { bench::session::make_machine({})->boot(tape); }) == "basic-control-flow");
}

}  // namespace
}  // namespace wick::test
