#include "assembler/isa/z80/table.hpp"

#include "tests/assembler/z80/opcodes.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"
#include "tests/harness/vectors.hpp"

using namespace wick;
using namespace wick::test;

namespace {

assembler::isa::Instruction decode_hex(std::string_view hex, u32 address = 0x8000) {
    return assembler::isa::z80::decode(from_hex(hex).value_or(Bytes{}), address);
}

std::pair<Cycles, Cycles> get_cycle_bounds(std::string_view hex) {
    const assembler::isa::CycleRange range = assembler::isa::z80::count_static_cycles(from_hex(hex).value_or(Bytes{}));
    return {range.min, range.max};
}

}  // namespace

TEST_CASE("GNU as assembles the text of every opcode back to it") {
    if (!has_program("z80-unknown-coff-as")) return;
    const OpcodeProgram program = disassemble_every_opcode();
    const TemporaryDirectory scratch;
    scratch.write("all.s", program.text);
    const ProcessResult result = scratch.run(
        "z80-unknown-coff-as -march=z80+full all.s -o all.o && z80-unknown-coff-ld -Ttext=0 all.o -o all.out && "
        "z80-unknown-coff-objcopy -O binary all.out all.bin");
    INFO(result.err);
    REQUIRE(result.status == 0);
    CHECK(to_hex(scratch.read("all.bin")) == to_hex(program.bytes));
}

TEST_CASE("each opcode page has the expected number of legal instructions") {
    std::map<std::string, int> counts;
    for (const Bytes& bytes : make_opcode_samples()) {
        const bool prefixed = bytes[0] == 0xCB || bytes[0] == 0xDD || bytes[0] == 0xED || bytes[0] == 0xFD;
        const std::size_t prefix = !prefixed ? 0 : bytes[0] != 0xCB && bytes[0] != 0xED && bytes[1] == 0xCB ? 2 : 1;
        counts[to_hex(ByteView(bytes).first(prefix))] += assembler::isa::z80::decode(bytes, 0).is_legal ? 1 : 0;
    }
    const std::map<std::string, int> expected{{"", 252},  {"cb", 256},   {"ed", 58},   {"dd", 85},
                                              {"fd", 85}, {"ddcb", 200}, {"fdcb", 200}};
    CHECK(counts == expected);
}

TEST_CASE("a form is found by its operands and by its bytes") {
    for (const assembler::isa::z80::InstructionForm& form : assembler::isa::z80::get_forms()) {
        REQUIRE(assembler::isa::z80::find_form(form.bytes) == &form);
        const assembler::isa::z80::InstructionForm* assembled =
            assembler::isa::z80::find_form(form.mnemonic, form.operands);
        REQUIRE(assembled != nullptr);
        REQUIRE(assembled->size <= form.size);
    }
    using enum assembler::isa::z80::OperandForm;
    CHECK(assembler::isa::z80::find_form(assembler::isa::z80::Mnemonic::ld, {hl_indirect, hl_indirect}) == nullptr);
    CHECK(assembler::isa::z80::find_form(assembler::isa::z80::Mnemonic::ld, {h, ixh}) == nullptr);
    CHECK(assembler::isa::z80::find_form(assembler::isa::z80::Mnemonic::add, {ix, hl}) == nullptr);
    CHECK(assembler::isa::z80::find_form(assembler::isa::z80::Mnemonic::jr, {po, value}) == nullptr);
}

TEST_CASE("cycles agree with the Fuse core tests") {
    if (!has_optional_file(get_vectors_path("fuse-tests.in"))) return;
    const Bytes input = read_file(get_vectors_path("fuse-tests.in"));
    const Bytes expected = read_file(get_vectors_path("fuse-tests.expected"));

    // A test is a name, registers, a line that ends in the cycles to run for, and memory as "address bytes -1".
    std::map<std::string_view, Bytes> single_steps;
    const std::vector<std::string_view> lines = split(as_text(input), '\n');
    for (std::size_t i = 3; i < lines.size(); ++i) {
        if (lines[i].starts_with("0000 ") && lines[i].ends_with("-1") && lines[i - 1].ends_with(" 1")) {
            single_steps[lines[i - 3]] = from_hex(lines[i].substr(5, lines[i].size() - 7)).value_or(Bytes{});
        }
    }
    REQUIRE(single_steps.size() > 1250);

    // A result is a name, indented bus events, registers, and a line that ends in the cycles taken.
    const std::vector<std::string_view> results = split(as_text(expected), '\n');
    for (std::size_t i = 0; i < results.size(); ++i) {
        const auto step = single_steps.find(results[i]);
        if (step == single_steps.end() || assembler::isa::z80::find_form(step->second) == nullptr) continue;
        std::size_t last = i + 1;
        while (results[last].starts_with(' ')) ++last;
        const std::string_view state = results[last + 1];
        const Cycles actual_cycles = std::stoi(std::string(state.substr(state.rfind(' '))));
        step->second.resize(4);
        const assembler::isa::CycleRange cycles = assembler::isa::z80::decode(step->second, 0).cycles;
        INFO(step->first);
        CHECK((actual_cycles == cycles.min || actual_cycles == cycles.max));
    }
}

TEST_CASE("static cycles bound branches, block instructions and redundant prefixes") {
    CHECK(get_cycle_bounds("7e 23 dd 7e 01") == std::pair<Cycles, Cycles>{32, 32});
    CHECK(get_cycle_bounds("10 fe c8") == std::pair<Cycles, Cycles>{13, 24});
    CHECK(get_cycle_bounds("dd 00 ed 00") == std::pair<Cycles, Cycles>{16, 16});
    CHECK(get_cycle_bounds("ed b3") == std::pair<Cycles, Cycles>{16, 255 * 21 + 16});
    CHECK(get_cycle_bounds("ed b0") == std::pair<Cycles, Cycles>{16, 65535 * 21 + 16});
}

TEST_CASE("decoding determines the control flow and the target") {
    CHECK(decode_hex("18 fe").is_unconditional_branch());
    CHECK(decode_hex("18 fe").target == 0x8000U);
    CHECK(decode_hex("ca 34 12").is_conditional_branch());
    CHECK(decode_hex("ef").target == 0x28U);
    CHECK(decode_hex("ef").is_call());
    CHECK(decode_hex("c9").is_return());
    CHECK(decode_hex("d8").is_conditional);
    CHECK(decode_hex("dd e9").is_unconditional_branch());
    CHECK(!decode_hex("21 34 12").target);
}

TEST_CASE("formatting symbolizes addresses and prints non-canonical bytes as data") {
    const assembler::isa::AddressSymbolizer symbolizer = [](const assembler::isa::AddressField& field) {
        return field.value == 0x1234 ? "score" : "";
    };
    CHECK(assembler::isa::analysis::to_source_text(decode_hex("2a 34 12", 0), symbolizer) == "ld hl,(score)");
    CHECK(assembler::isa::analysis::to_source_text(decode_hex("2a 35 12", 0), symbolizer) == "ld hl,($1235)");
    CHECK(assembler::isa::analysis::to_source_text(decode_hex("fd 36 fe 07")) == "ld (iy-2),$07");
    CHECK(assembler::isa::analysis::to_source_text(decode_hex("18 80", 0)) == "jr $-126");
    CHECK(assembler::isa::analysis::to_source_text(decode_hex("ed 6b 34 12")) == "db $ed,$6b,$34,$12");
    CHECK(assembler::isa::analysis::to_source_text(decode_hex("dd dd 21")) == "db $dd");
    CHECK(assembler::isa::analysis::to_source_text(decode_hex("21 34")) == "db $21,$34");
}
