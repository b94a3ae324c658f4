#pragma once

#include <bit>

#include "bench/cpu/m68k/exceptions.hpp"
#include "bench/st/chipset/chipset.hpp"
#include "bench/st/direct_memory.hpp"
#include "bench/st/polling_loop.hpp"
#include "bench/st/recorder.hpp"

namespace wick::bench::st {

/// The first 8 bytes of the address space mirror the ROM. The rest of the first 2 KB needs supervisor mode.
constexpr u32 lowest_writable_address = 8;
constexpr u32 lowest_user_address = 0x800;
constexpr u32 rom_start = 0xE00000;

class Motherboard;

/// The CPU state with an inline fast path to RAM. `cpu::m68k::run_instructions` describes the members that
/// the core calls.
class FastBus {
public:
    using Size = cpu::m68k::Size;
    using Clock = cpu::m68k::Clock;
    static constexpr bool is_enabled = true;

    /// Copies `rom_code` into the mapping of `ram`, so that the core fetches it in the same way as code in RAM.
    FastBus(Memory& ram, Motherboard& board, const chipset::Chipset& chipset, ByteView rom_code);

    cpu::m68k::State state;
    const DirectMemory memory;
    Recorder recorder;
    PollingLoopDetector polling_detector;

    u32 get_lowest_address() const { return state.supervisor ? lowest_writable_address : lowest_user_address; }
    /// Returns the size of the RAM that may be accessed without address decoding.
    u32 get_direct_ram_size() const { return ram_size_; }
    /// Sets that size, which is 0 while the memory controller remaps the RAM, and ends the current run.
    void set_direct_ram_size(u32 size) {
        ram_size_ = size;
        end_run();
    }
    /// Returns whether `run` can execute the instruction at `address`.
    bool can_execute(u32 address) const {
        return (address >= get_lowest_address() && address < ram_size_) ||
               (address - rom_start < rom_code_size_ && ram_size_ != 0);
    }
    /// Executes at least one instruction, and returns at `deadline` or earlier. It also returns when the PC moves
    /// between RAM and ROM.
    void run(Cycles deadline);

    cpu::m68k::Bus& get_bus();

    bool can_load(Size size, u32 address) const { return data_window_.contains(size, address); }
    bool can_jump(u32 address) const { return code_window_.contains(Size::word, address); }

    void read_data(cpu::m68k::Transfer transfer, u32 address, u32 stacked_pc);
    void write_data(cpu::m68k::Transfer transfer, u32 address, u32 stacked_pc, u32 value);

    bool must_pause(Clock clock, std::size_t pc, DirectMemory cached_memory) const {
        return __builtin_expect(clock.has_reached(pause_time_), 0) || __builtin_expect(cached_memory.is_marked(pc), 0);
    }

    /// Records the instruction that has just ended, and returns whether the run continues. A recorded run pauses after
    /// every instruction, so that an unrecorded run needs no test for recording.
    bool can_continue(Clock clock, std::size_t pc) {
        return recorder.is_recording() && recorder.record_instruction(clock, state, static_cast<u32>(pc)) &&
               !clock.has_reached(deadline_) && !memory.is_marked(pc);
    }

    /// Disables the fast path for data while accesses are recorded, or while the polling loop detector must see writes.
    void update_data_path() {
        data_window_ =
            recorder.is_recording_accesses() || polling_detector.has_candidate() ? AddressWindow() : ram_window_;
        recorded_window_ = recorder.is_merging_accesses() ? ram_window_ : AddressWindow();
    }

    Cycles get_deadline() const { return deadline_.get_time(); }
    void end_run_by_next_event() {
        const Cycles time = chipset_.get_next_event_time(state.interrupt_mask);
        if (time >= deadline_.get_time()) return;
        deadline_ = Clock(time);
        if (!recorder.is_recording()) pause_time_ = deadline_;
    }
    void end_run() { pause_time_ = deadline_ = Clock(); }

private:
    static_assert(Memory::max_overhang >= cpu::m68k::max_block_size);

    // These need a stack frame, which the recorded accesses to RAM thus avoid.
    [[gnu::noinline]] void read_from_board(cpu::m68k::Transfer transfer, u32 address, u32 stacked_pc);
    [[gnu::noinline]] void write_to_board(cpu::m68k::Transfer transfer, u32 address, u32 stacked_pc, u32 value);

    struct AddressWindow {
        u32 start = 0;
        u32 word_count = 0;

        /// Tests range and alignment with one comparison: an address below `start` wraps around, and the low bit of an
        /// odd address is rotated into the top bit.
        bool contains(Size size, u32 address) const {
            return (size == Size::byte ? (address - start) >> 1 : std::rotr(address - start, 1)) < word_count;
        }
    };

    Clock pause_time_;
    Clock deadline_;
    AddressWindow data_window_;
    AddressWindow recorded_window_;  ///< the RAM, while merged accesses are recorded
    AddressWindow code_window_;
    AddressWindow ram_window_;
    u32 ram_size_;
    u32 rom_code_size_;
    Motherboard& board_;
    const chipset::Chipset& chipset_;
};

}  // namespace wick::bench::st
