#include "bench/st/polling_loop.hpp"

#include <algorithm>

namespace wick::bench::st {

void PollingLoopDetector::process_read(cpu::m68k::State& cpu, u32 address, chipset::Chipset& chipset, Cycles deadline) {
    const ReadSignature read{cpu.instruction_address, cpu.irc_address, address, cpu.opcode, cpu.irc};
    if (std::exchange(previous_read_, read) != read) return discard_candidate();

    const Cycles now = cpu.clock.get_time();
    const chipset::Blitter::CpuBusWindow window = chipset.get_cpu_bus_window();
    if (window.id < 0 && chipset.is_blitter_active()) return discard_candidate();
    if (now < stability_.end_time && window.id == bus_window_.id && cpu.registers == registers_ &&
        cpu.inactive_sp == other_sp_ && cpu.get_sr() == sr_) {
        const Cycles iteration_cycles = now - time_;
        if (iteration_cycles % stability_.period != 0) return;
        Cycles skipped_count =
            std::max<Cycles>(std::min(stability_.end_time, deadline) - 1 - now, 0) / iteration_cycles;
        if (window.id >= 0) {
            const int iteration_accesses = bus_window_.remaining_access_count - window.remaining_access_count;
            skipped_count = std::min<Cycles>(skipped_count, (window.remaining_access_count - 1) / iteration_accesses);
            chipset.skip_cpu_accesses(static_cast<int>(skipped_count) * iteration_accesses);
        }
        cpu.clock.wait_until(now + skipped_count * iteration_cycles);
        remaining_attempts_ = max_mismatch_count;
        return discard_candidate();
    }
    if (--remaining_attempts_ == 0) return discard_candidate();
    stability_ = chipset.get_read_stability(address);
    registers_ = cpu.registers;
    other_sp_ = cpu.inactive_sp;
    sr_ = cpu.get_sr();
    time_ = now;
    bus_window_ = window;
}

}  // namespace wick::bench::st
