// Converts the state of a running Spectrum to a snapshot.

#include <algorithm>

#include "bench/spectrum/spectrum.hpp"

namespace wick::bench::spectrum {

bool Spectrum::run_to_portable_state() {
    constexpr Cycles timeout_frame_count = 50;
    const Checkpoint initial_state = save_checkpoint();
    const Cycles deadline = board_.clock + timeout_frame_count * get_cycles_per_frame();
    const cpu::z80::State& cpu = board_.cpu;
    while (!run_state_.termination_reason && board_.clock < deadline) {
        const bool is_interrupt_pending = board_.is_interrupt_requested() && cpu.iff1 && !cpu.is_halted;
        const bool is_in_firmware = (has_built_in_rom_ || board_.memory.is_trdos_paged_in()) &&
                                    get_rom_range().contains(translate_address(cpu.pc));
        const bool has_returned = run_state_.is_in_call && cpu.pc == call_return_address;
        if (!is_interrupt_pending && !is_in_firmware && !has_returned && cpu.boundary == cpu::z80::Boundary::normal)
            return true;
        if (run({.clock = board_.clock + 1}, nullptr) == StopReason::returned) break;
    }
    restore_checkpoint(initial_state);
    return false;
}

linker::object::Snapshot Spectrum::capture_snapshot() const {
    using namespace cpu::z80;
    const State& cpu = board_.cpu;
    const auto get_pair = [&](ByteRegister high) { return static_cast<u16>(cpu.get_pair(high)); };
    const auto get_shadow_pair = [&](ByteRegister high) { return static_cast<u16>(cpu.get_shadow_pair(high)); };
    linker::object::Snapshot snapshot{.model = get_model(),
                                      .af = static_cast<u16>(cpu.a << 8 | cpu.f),
                                      .bc = get_pair(BC),
                                      .de = get_pair(DE),
                                      .hl = get_pair(HL),
                                      .af2 = static_cast<u16>(cpu.shadow_af),
                                      .bc2 = get_shadow_pair(BC),
                                      .de2 = get_shadow_pair(DE),
                                      .hl2 = get_shadow_pair(HL),
                                      .ix = get_pair(IX),
                                      .iy = get_pair(IY),
                                      .sp = static_cast<u16>(cpu.sp),
                                      .pc = static_cast<u16>(get_pc()),
                                      .i = static_cast<u8>(cpu.i),
                                      .r = static_cast<u8>(cpu.r),
                                      .interrupt_mode = cpu.interrupt_mode,
                                      .iff1 = cpu.iff1,
                                      .iff2 = cpu.iff2,
                                      .halted = cpu.is_halted,
                                      .border = static_cast<u8>(board_.port_fe & 7),
                                      .port_7ffd = board_.paging.port_7ffd,
                                      .port_1ffd = board_.paging.port_1ffd,
                                      .ay_selected = board_.ay.get_selected_index(),
                                      .frame_cycle = board_.frame_cycle};
    std::ranges::copy(board_.ay.get_registers(), snapshot.ay.begin());
    for (Bank bank = 0; bank < 8; ++bank) {
        if (!has_banks() && to_linear_address(0, bank) > 0xFFFF) continue;
        const std::span<u8> bytes = snapshot.get_bank(bank);
        for (u32 offset = 0; offset < bank_size; ++offset) bytes[offset] = peek_byte(to_linear_address(offset, bank));
    }
    return snapshot;
}

}  // namespace wick::bench::spectrum
