#include "bench/testing/firmware_scratch.hpp"

#include "bench/firmware/basic/rom_addresses.hpp"
#include "bench/firmware/tos/variables.hpp"

namespace wick::bench::testing {
namespace {

/// Returns whether `address` is in the released part of the calculator's stack.
bool is_spectrum_scratch(const Machine& machine, LinearAddress address) {
    constexpr u32 system_variables_end = 0x5CB6, max_calculator_depth = 80;
    const auto peek_byte = [&](u32 cpu_address) -> u32 {
        return machine.peek_byte(machine.translate_address(cpu_address));
    };
    const u32 stack_end =
        peek_byte(firmware::basic::variable::stkend) | peek_byte(firmware::basic::variable::stkend + 1) << 8;
    return stack_end >= system_variables_end &&
           MemoryRange{machine.translate_address(stack_end), max_calculator_depth}.contains(address);
}

/// Returns whether `address` is where the BIOS or GEMDOS saves its caller's registers.
bool is_tos_scratch(const Machine& machine, LinearAddress address) {
    namespace sysvar = firmware::tos::sysvar;
    const auto peek_pointer = [&](u32 start) {
        u32 value = 0;
        for (u32 offset = 1; offset < 4; ++offset) value = value << 8 | machine.peek_byte((start + offset) & 0xFFFFFF);
        return value;
    };
    constexpr u32 save_area_size = 3 * 46;  // three nested calls
    if (MemoryRange{peek_pointer(sysvar::savptr) - save_area_size, save_area_size}.contains(address)) return true;

    constexpr u32 running_process_offset = 0x28;                             // in the ROM's header
    constexpr u32 saved_registers_offset = 0x68, saved_registers_size = 24;  // in a basepage
    const u32 basepage = peek_pointer(peek_pointer(peek_pointer(sysvar::sysbase) + running_process_offset));
    return MemoryRange{basepage + saved_registers_offset, saved_registers_size}.contains(address);
}

}  // namespace

bool is_firmware_scratch(const Machine& machine, LinearAddress address) {
    return get_model_cpu(machine.get_model()) == Cpu::z80 ? is_spectrum_scratch(machine, address)
                                                          : is_tos_scratch(machine, address);
}

}  // namespace wick::bench::testing
