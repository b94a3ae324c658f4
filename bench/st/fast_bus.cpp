// GCC must not merge the handlers' common tails, because each handler needs its own indirect jump to the next, and must
// not hoist code out of their slow paths. These are pragmas because clang-tidy rejects them as compiler options.
#ifndef __clang__
#pragma GCC optimize("no-crossjumping", "no-tree-tail-merge", "no-code-hoisting", "no-tree-pre", "no-gcse")
#endif

#include "bench/st/fast_bus.hpp"

#include "bench/cpu/m68k/run.hpp"

namespace wick::bench::st {

FastBus::FastBus(Memory& ram, Motherboard& board, const chipset::Chipset& chipset, ByteView rom_code)
    : memory(ram),
      ram_size_(ram.size()),
      rom_code_size_(static_cast<u32>(rom_code.size())),
      board_(board),
      chipset_(chipset) {
    std::ranges::copy(rom_code, ram.data() + rom_start);
}

void FastBus::run(Cycles deadline) {
    constexpr Cycles max_run_cycles = 8192;
    static_assert(2 * max_run_cycles < Clock::max_run_length);

    deadline_ = Clock(std::min(deadline, state.clock.get_time() + max_run_cycles));
    pause_time_ = recorder.is_recording() ? Clock() : deadline_;
    ram_window_ = {get_lowest_address(), (ram_size_ - Memory::max_overhang - get_lowest_address()) / 2};
    update_data_path();
    code_window_ = state.get_pc() < ram_size_ ? ram_window_ : AddressWindow{rom_start, rom_code_size_ / 2};
    if (!recorder.is_recording() && !recorder.has_device_log()) polling_detector.begin_run();
    cpu::m68k::run_instructions(*this);
    polling_detector.stop_detection();
}

}  // namespace wick::bench::st
