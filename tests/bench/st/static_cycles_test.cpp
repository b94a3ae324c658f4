// Compares the assembler's static cycle counts with the emulated ST, and with Hatari's results for the probes.
#include <algorithm>
#include <random>

#include "assembler/assemble.hpp"
#include "assembler/isa/m68k/cycles.hpp"
#include "assembler/isa/m68k/decoder.hpp"
#include "assembler/isa/m68k/instruction.hpp"
#include "assembler/isa/m68k/registers.hpp"
#include "bench/session/machine_factory.hpp"
#include "linker/link.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

using namespace wick;
using namespace wick::test;

namespace {

constexpr u32 origin = 0x20000;

using assembler::isa::m68k::OperationCode;
using assembler::isa::m68k::Registers;

/// Returns whether `instruction` has an operand that is an absolute address from `first` to `last`.
bool has_absolute_operand(const assembler::isa::Instruction& instruction, u32 first, u32 last) {
    return std::ranges::any_of(instruction.operands, [&](const assembler::isa::Operand& operand) {
        const u32 address = static_cast<u32>(operand.address.displacement) & 0xFFFFFF;
        return operand.kind == assembler::isa::OperandKind::memory &&
               operand.address.mode == assembler::isa::AddressingMode::absolute && address >= first && address <= last;
    });
}

/// Returns a random sequential instruction that is unprivileged and does not use the stack. It raises no exception if
/// every address register points into RAM and every data register is small and even.
assembler::isa::Instruction generate_instruction(std::mt19937& random) {
    for (;;) {
        Bytes bytes;
        append_be(bytes, static_cast<u32>(random()), 2);
        for (int i = 0; i < 4; ++i) append_be(bytes, 4, 2);
        const assembler::isa::Instruction instruction = assembler::isa::m68k::decode(bytes, origin);
        if (instruction.is_legal && !instruction.may_affect_control_flow() && !instruction.is_privileged &&
            !(instruction.reads | instruction.writes).intersects(Registers::sp) &&
            !has_absolute_operand(instruction, 0, 7) &&
            !instruction.operation.is_one_of(OperationCode::link, OperationCode::unlk, OperationCode::tas)) {
            return instruction;
        }
    }
}

/// Returns the cycles of calling `code`, or nullopt if it crashes, for example on an odd address.
std::optional<Cycles> measure_cycles(bench::Machine& machine, const bench::Checkpoint& checkpoint, ByteView code) {
    machine.restore_checkpoint(checkpoint);
    for (u32 i = 0; i < code.size(); ++i) machine.poke_byte(origin + i, code[i]);
    machine.begin_call(origin);
    const Cycles start = machine.get_clock();
    if (machine.run({.clock = start + 2000}) != bench::StopReason::returned) return std::nullopt;
    return machine.get_clock() - start;
}

}  // namespace

TEST_CASE("random pairs of instructions run within their static cycles") {
    const std::unique_ptr<bench::Machine> machine = bench::session::make_machine({.model = Model::st});
    machine->load_cold(
        linker::link_objects(assembler::assemble("rts.s", fmt::format(" org {}\n rts\n", origin)).object));
    const std::span<const bench::RegisterInfo> registers = machine->get_registers();
    for (std::size_t i = 0; i < registers.size(); ++i) {
        const std::string_view name = registers[i].name;
        if (name.size() == 2 && is_digit(name[1]) && name != "a7")
            machine->set_register(i, name[0] == 'a' ? 0x40000 : 6);
    }
    const bench::Checkpoint checkpoint = machine->save_checkpoint();

    std::mt19937 random(1);
    int exact_count = 0;
    constexpr assembler::isa::Register address_registers = Registers::get_register(8, 8 * 4);
    for (int iteration = 0; iteration < 4000; ++iteration) {
        const assembler::isa::Instruction first = generate_instruction(random);
        // A new value in an address register could make the second instruction access ROM or I/O, whose timing differs.
        const bool has_address_register_operand =
            std::ranges::any_of(first.operands, [&](const assembler::isa::Operand& operand) {
                return (operand.registers & first.writes).intersects(address_registers);
            });
        if (has_address_register_operand) continue;
        Bytes code;
        append(code, first.get_bytes());
        append(code, generate_instruction(random).get_bytes());
        append_be(code, 0x4E75, 2);
        const std::optional<Cycles> cycles = measure_cycles(*machine, checkpoint, code);
        if (!cycles) continue;
        const assembler::isa::CycleRange range = assembler::isa::m68k::count_static_cycles(code);
        if (*cycles < range.min || *cycles > range.max)
            FAIL(to_hex(code) << " took " << *cycles << ", not " << range.min);
        exact_count += range.min == range.max ? 1 : 0;
    }
    CHECK(exact_count > 2000);
}

TEST_CASE("static cycles agree with Hatari on the probes that have no branch") {
    const Path directory = get_data_directory() / "probes/st";
    if (!has_file(directory / "expected.tsv")) return;
    int exact_count = 0;
    for (const auto& row : read_table(directory / "expected.tsv")) {
        const linker::object::Object object = assembler::assemble(directory / (row.at("probe") + ".s")).object;
        const auto probe = std::ranges::find(object.symbols, "probe", &linker::object::ObjectSymbol::name);
        REQUIRE(probe != object.symbols.end());
        const ByteView code = ByteView(object.sections[probe->section].bytes).subspan(static_cast<u32>(probe->value));
        assembler::isa::Instruction last;
        u32 size = 0;
        for (; last.flow == assembler::isa::ControlFlow::sequential; size += last.size) {
            last = assembler::isa::m68k::decode(code.subspan(size), 0);
        }
        if (!last.is_return() || row.at("cycles").empty() || row.at("probe") == "div_zero" ||
            row.at("probe").starts_with("blit"))
            continue;
        const assembler::isa::CycleRange range = assembler::isa::m68k::count_static_cycles(code.first(size));
        const Cycles hatari = std::stoi(row.at("cycles"));
        INFO(row.at("probe") << ": " << range.min << " to " << range.max);
        CHECK((range.min <= hatari && hatari <= range.max));
        exact_count += range.min == range.max ? 1 : 0;
    }
    CHECK(exact_count >= 5);
}
