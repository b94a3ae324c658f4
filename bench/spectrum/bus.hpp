#pragma once

#include <bit>

#include "bench/spectrum/board.hpp"

namespace wick::bench::spectrum {

/// Adapts a Board to the z80::Bus concept. If `Observed` is true, it also records steps and accesses.
template <bool Observed>
class Bus {
public:
    using Board = spectrum::Board;

    static constexpr bool is_observed = Observed;

    WICK_Z80_INLINE explicit Bus(Board& board) : board_(&board) {}

    WICK_Z80_INLINE cpu::z80::State& get_cpu() const { return board_->cpu; }

    WICK_Z80_INLINE cpu::z80::DispatchTables<Board>& get_dispatch_tables() const {
        return board_->dispatch_tables[Observed];
    }
    WICK_Z80_INLINE cpu::z80::CodeWindow& get_code_window() const { return get_memory().code_window; }
    WICK_Z80_INLINE bool open_code_window(u32 address, cpu::z80::CodeOrigin& origin) const {
        return get_memory().open_code_window(address, origin);
    }

    WICK_Z80_INLINE std::size_t get_write_offset(u32 address) const {
        return Memory::strip_flags(get_memory().map_write(address));
    }
    WICK_Z80_INLINE bool must_stop(u32 address) const { return get_memory().must_stop(address); }
    WICK_Z80_INLINE u32 load_code_byte(cpu::z80::CodeOrigin pointer) const {
        return *std::bit_cast<const u8*>(pointer);
    }
    WICK_Z80_INLINE u32 fetch_opcode(u32 address, cpu::z80::Clock& clock) const { return read_code(address, clock); }

    // Code that misses the fast path is nearly always contended, whereas data seldom is.

    WICK_Z80_INLINE u32 read_code(u32 address, cpu::z80::Clock& clock) const {
        const Offset offset = get_memory().map_read(address);
        if ((offset & Memory::slow_flag) != 0) [[likely]] {
            apply_contention(1, clock);
        }
        return get_memory().load_byte(static_cast<u32>(offset));
    }

    WICK_Z80_INLINE void contend_code_cycles(u32 address, u32 cycles, cpu::z80::Clock& clock) const {
        if (get_memory().has_internal_contention(address >> 8)) [[likely]] {
            apply_contention(cycles, clock);
        }
    }

    WICK_Z80_INLINE u32 read_memory(u32 address, cpu::z80::Clock& clock) const {
        const u32 value = get_memory().load_byte(resolve_offset(get_memory().map_read(address), clock));
        record_access(address, value, AccessKind::read);
        return value;
    }

    WICK_Z80_INLINE void write_memory(u32 address, u8 value, cpu::z80::Clock& clock) const {
        Offset offset = get_memory().map_write(address);
        if ((offset & Memory::slow_flag) != 0) [[unlikely]] {
            offset = resolve_offset(offset, clock);
            log_screen_write(static_cast<u32>(offset), clock);
        }
        record_access(address, value, AccessKind::write);
        get_memory().store_byte(offset, value);
    }

    WICK_Z80_INLINE void contend_internal_cycles(u32 address, u32 cycles, cpu::z80::Clock& clock) const {
        contend_refresh_cycles(address >> 8, cycles, clock);
    }

    WICK_Z80_INLINE void contend_refresh_cycles(u32 high_byte, u32 cycles, cpu::z80::Clock& clock) const {
        if (get_memory().has_internal_contention(high_byte)) [[unlikely]] {
            apply_contention(cycles, clock);
        }
    }

    WICK_Z80_INLINE u32 read_port(u32 port, cpu::z80::Clock& clock) const {
        const PortRead read = board_->read_io(port, to_frame_cycle(clock));
        add_wait_states(read.wait_cycles, clock);
        return read.value;
    }

    WICK_Z80_INLINE void write_port(u32 port, u8 value, cpu::z80::Clock& clock) const {
        add_wait_states(board_->write_io(port, value, to_frame_cycle(clock)), clock);
    }

    WICK_Z80_INLINE bool is_interrupt_requested(cpu::z80::Clock clock) const {
        return to_frame_cycle(clock) < board_->interrupt_end;
    }

    WICK_Z80_INLINE void begin_step(u32 address) const {
        if constexpr (Observed) {
            Step& step = *get_slice().step;
            step.pc = get_memory().to_linear_code(address);
            step.wait_cycles = 0;
        }
    }

    WICK_Z80_INLINE void end_step(StepKind kind, cpu::z80::Clock clock) const {
        if constexpr (Observed) {
            Step& step = *get_slice().step++;
            step.sp = get_cpu().sp;
            step.cycles = clock.get_time() - get_slice().step_start;
            step.kind = kind;
            get_slice().step_start = clock.get_time();
        }
    }

private:
    using Offset = Memory::Offset;

    WICK_Z80_INLINE Memory& get_memory() const { return board_->memory; }
    WICK_Z80_INLINE Slice& get_slice() const { return board_->slice; }
    WICK_Z80_INLINE u32 to_frame_cycle(cpu::z80::Clock clock) const {
        return clock.get_time() + get_slice().frame_cycle_offset;
    }

    WICK_Z80_INLINE void add_wait_states(u32 cycles, cpu::z80::Clock& clock) const {
        clock.advance(cycles);
        if constexpr (Observed) get_slice().step->wait_cycles += static_cast<u16>(cycles);
    }

    /// Adds the wait states of a memory access (`cycles` is 1), or of `cycles` consecutive internal cycles.
    WICK_Z80_INLINE void apply_contention(u32 cycles, cpu::z80::Clock& clock) const {
        const std::ptrdiff_t index = std::ptrdiff_t{clock.get_time()} - cpu::z80::Clock::deadline;
        const u8* const waits = get_slice().contention + Contention::get_row_offset(cycles == 4 ? 2 : cycles);
        const u32 first = waits[index];
        add_wait_states(cycles == 4 ? first + waits[index + first + 2] : first, clock);
    }

    /// Adds wait states if `offset` has the contention flag, and returns it without flags.
    WICK_Z80_INLINE Offset resolve_offset(Offset offset, cpu::z80::Clock& clock) const {
        if ((offset & Memory::slow_flag) != 0) [[unlikely]] {
            apply_contention(1, clock);
            offset = static_cast<u32>(offset);
        }
        return offset;
    }

    /// Logs the write that starts at `clock`, if `offset` is in the screen of a captured frame. It calls no function,
    /// so that the handlers need no stack frame.
    WICK_Z80_INLINE void log_screen_write(u32 offset, cpu::z80::Clock clock) const {
        if (offset - get_slice().watched_screen_offset >= get_slice().watched_size) return;
        ScreenWrite& write = board_->screen_writes[get_slice().screen_write_count++];
        write.offset = static_cast<u16>(offset - get_slice().watched_screen_offset);
        write.cycle = to_frame_cycle(clock) + 3;
        write.old_value = get_memory().load_byte(offset);
    }

    WICK_Z80_INLINE void record_access(u32 address, u32 value, AccessKind kind) const {
        if (Observed && get_slice().access != nullptr) {
            const auto step = static_cast<u32>(get_slice().step - get_slice().first_step);
            *get_slice().access++ =
                MemoryAccess{get_memory().to_linear(address), step, static_cast<u16>(value), 1, kind};
        }
    }

    Board* board_;
};

}  // namespace wick::bench::spectrum
