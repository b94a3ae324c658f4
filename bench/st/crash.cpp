// Describes why a program cannot continue.
#include "bench/st/crash.hpp"

#include <fmt/core.h>

#include <array>

#include "assembler/isa/m68k/decoder.hpp"
#include "assembler/isa/m68k/instruction.hpp"
#include "bench/st/motherboard.hpp"

namespace wick::bench::st {
namespace {

using cpu::m68k::Vector;

std::string describe_access(const cpu::m68k::Exception& exception) {
    return fmt::format("{} ${:06X}", exception.is_write ? "writing" : "reading", exception.address & address_mask);
}

std::string describe_exception(const cpu::m68k::Exception& exception) {
    const u32 address = exception.address & address_mask;
    const bool needs_supervisor =
        exception.in_user_mode && (address < lowest_user_address || address >= hardware_start);
    switch (exception.vector) {
    case Vector::bus_error:
        return "bus error " + describe_access(exception) + (needs_supervisor ? " in user mode" : "");
    case Vector::address_error: return "address error " + describe_access(exception);
    case Vector::illegal_instruction: return "illegal instruction";
    case Vector::zero_divide: return "division by zero";
    case Vector::chk: return "CHK operand out of bounds";
    case Vector::trapv: return "TRAPV with the overflow flag set";
    case Vector::privilege_violation: return "privilege violation";
    case Vector::trace: return "trace exception with no handler";
    case Vector::line_a: return "illegal instruction (line A)";
    case Vector::line_f: return "illegal instruction (line F)";
    default:
        return fmt::format("TRAP #{} with no handler",
                           static_cast<int>(exception.vector) - static_cast<int>(Vector::trap));
    }
}

}  // namespace

Crash make_exception_crash(const cpu::m68k::Exception& exception) {
    return {fmt::format("{} at ${:06X}", describe_exception(exception), exception.instruction_address & address_mask),
            exception.instruction_address};
}

Crash make_last_exception_crash(const cpu::m68k::State& cpu) {
    Crash crash = make_exception_crash(cpu.last_exception);
    std::array<u8, 2> opcode{};
    store_be(opcode.data(), cpu.opcode, 2);
    if (cpu.last_exception.address == 0 && assembler::isa::m68k::decode(opcode, cpu.instruction_address).operation ==
                                               assembler::isa::m68k::OperationCode::rts) {
        crash.reason += " (a TOS program must exit with Pterm, not with RTS)";
    }
    return crash;
}

Crash make_double_fault_crash(const cpu::m68k::Exception& exception) {
    Crash crash = make_exception_crash(exception);
    crash.reason += ", which halted the CPU because the supervisor stack pointer or the handler address is invalid";
    return crash;
}

Crash make_interrupt_crash(Vector vector, u32 pc) {
    return {fmt::format("interrupt with no handler in the vector at ${:X}", 4 * static_cast<u32>(vector)), pc};
}

Crash make_null_jump_crash(u32 pc) { return {fmt::format("jump to address 0 at ${:06X}", pc & address_mask), pc}; }

Crash make_unsupported_hardware_crash(std::string_view feature, u32 pc) {
    return {fmt::format("the program uses {}, which wick does not emulate", feature), pc, true};
}

}  // namespace wick::bench::st
