#include <algorithm>
#include <set>

#include "tests/assembler/m68k/opcodes.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

using namespace wick;
using namespace wick::test;

namespace {

/// Returns true if objdump prints `opcode` as a 68000 instruction although it is illegal on the CPU.
bool is_accepted_only_by_objdump(u32 opcode) {
    const bool is_coprocessor_word = opcode >= 0xF000;
    const bool is_byte_subq_from_address_register = (opcode & 0xF1F8) == 0x5108;
    const bool is_swbeg_marker = opcode == 0x4AFD;  // System V assemblers emit it before a switch table
    return is_coprocessor_word || is_byte_subq_from_address_register || is_swbeg_marker;
}

/// Returns true if no GNU as source assembles to `opcode`.
bool is_rewritten_by_gnu_as(u32 opcode) {
    const std::set<u32> with_immediate_form{0x8, 0x9, 0xB, 0xC, 0xD};  // OR, SUB, CMP, AND, ADD
    const bool immediate_to_data_register = (opcode & 0x013F) == 0x003C && (opcode & 0xC0) != 0xC0;
    const bool is_long_branch_on_68020 = (opcode & 0xF0FF) == 0x60FF;
    return (with_immediate_form.contains(opcode >> 12) && immediate_to_data_register) || is_long_branch_on_68020;
}

}  // namespace

TEST_CASE("the legality and size of all 65,536 opcode words match objdump") {
    if (!has_program("m68k-linux-gnu-objdump")) return;
    // $7000 is `moveq #0,d0` as well as a valid extension word, so objdump resynchronises at each record.
    constexpr u16 filler = 0x7000;
    constexpr u32 record_size = 10;
    Bytes image;
    for (u32 opcode = 0; opcode < 0x10000; ++opcode) append(image, make_instruction_bytes(opcode, filler));
    append_be(image, filler, 2);
    const TemporaryDirectory scratch;
    scratch.write("all.bin", image);
    const ProcessResult dump =
        scratch.run("m68k-linux-gnu-objdump -D -z -b binary -m m68k:68000 --no-show-raw-insn all.bin");

    std::vector<u32> sizes(0x10000);  // 0 for an illegal word
    u32 start = 0;
    bool is_in_record = false;  // the last line was a record's instruction
    for (const std::string_view line : split(dump.out, '\n')) {
        const std::size_t colon = line.find(":\t");
        if (colon == std::string_view::npos) continue;
        const auto address = static_cast<u32>(std::stoul(std::string(line.substr(0, colon)), nullptr, 16));
        if (is_in_record) sizes[start / record_size] = address - start;
        start = address;
        is_in_record = address % record_size == 0 && !contains(line, ".short");
    }

    std::string disagreements;
    u32 legal_count = 0;
    for (u32 opcode = 0; opcode < 0x10000; ++opcode) {
        const assembler::isa::Instruction decoded =
            assembler::isa::m68k::decode(ByteView(image).subspan(opcode * record_size, record_size), 0);
        const u32 expected = is_accepted_only_by_objdump(opcode) ? 0 : sizes[opcode];
        if ((decoded.is_legal ? decoded.size : 0) != expected) disagreements += fmt::format("{:04x} ", opcode);
        legal_count += decoded.is_legal ? 1 : 0;
    }
    INFO(disagreements.substr(0, 600));
    CHECK(disagreements.empty());
    CHECK(legal_count == 45816);
}

TEST_CASE("GNU as assembles the disassembly of every legal opcode word to the original bytes") {
    if (!has_program("m68k-linux-gnu-as")) return;
    std::vector<InstructionSample> samples = make_instruction_samples();
    std::erase_if(samples, [](const InstructionSample& sample) {
        return is_rewritten_by_gnu_as(load_be16(sample.bytes.data()));
    });
    std::string source;
    for (const InstructionSample& sample : samples) source += '\t' + sample.text + '\n';
    CHECK(!contains(source, "dc.w"));

    const TemporaryDirectory scratch;
    scratch.write("all.s", source);
    const ProcessResult build_result = scratch.run(
        "m68k-linux-gnu-as --mri -m68000 all.s -o all.o && m68k-linux-gnu-objcopy -O binary -j .text all.o all.bin");
    INFO(build_result.err.substr(0, 600));
    REQUIRE(build_result.status == 0);

    const Bytes image = scratch.read("all.bin");
    ByteView rest = image;
    for (const InstructionSample& sample : samples) {
        const ByteView gnu_bytes = rest.first(std::min(rest.size(), sample.bytes.size()));
        if (!std::ranges::equal(gnu_bytes, sample.bytes))
            FAIL(sample.text << " is " << to_hex(gnu_bytes) << " in GNU as");
        rest = rest.subspan(gnu_bytes.size());
    }
    CHECK(rest.empty());
}
