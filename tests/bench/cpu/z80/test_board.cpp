#include "tests/bench/cpu/z80/test_board.hpp"

#include "bench/cpu/z80/core.hpp"

namespace wick::test {
namespace {

/// A z80::Bus that logs each machine cycle. Each slice executes one instruction.
class TracingBus {
public:
    using Board = TestBoard;

    static constexpr bool is_observed = true;

    explicit TracingBus(TestBoard& board) : board_(&board) {}

    bench::cpu::z80::State& get_cpu() const { return board_->cpu; }
    static bench::cpu::z80::DispatchTables<Board>& get_dispatch_tables() { return dispatch_tables; }
    bench::cpu::z80::CodeWindow& get_code_window() const { return board_->code_window; }
    bool open_code_window(u32 address, bench::cpu::z80::CodeOrigin& origin) const {
        origin = 0;
        return board_->uses_fast_path && address < 0xFF00;
    }
    u32 load_code_byte(std::size_t offset) const { return board_->memory.at(offset); }
    static std::size_t get_write_offset(u32 address) { return address; }
    static bool must_stop(u32) { return false; }
    static bool is_interrupt_requested(bench::cpu::z80::Clock) { return false; }
    static void begin_step(u32) {}
    static void end_step(bench::StepKind, bench::cpu::z80::Clock) {}

    u32 fetch_opcode(u32 address, bench::cpu::z80::Clock clock) const {
        return log_cycle(clock, BusCycle::fetch, address, get_byte(address));
    }
    u32 read_code(u32 address, bench::cpu::z80::Clock clock) const { return read_memory(address, clock); }
    u32 read_memory(u32 address, bench::cpu::z80::Clock clock) const {
        return log_cycle(clock, BusCycle::read, address, get_byte(address));
    }
    void write_port(u32 port, u8 value, bench::cpu::z80::Clock clock) const {
        log_cycle(clock, BusCycle::out, port, value);
    }

    u32 read_port(u32 port, bench::cpu::z80::Clock clock) const {
        return log_cycle(clock, BusCycle::in, port, board_->port_value.value_or(port >> 8));
    }

    void write_memory(u32 address, u8 value, bench::cpu::z80::Clock clock) const {
        get_byte(address) = value;
        log_cycle(clock, BusCycle::write, address, value);
    }

    void contend_internal_cycles(u32 address, u32 cycles, bench::cpu::z80::Clock clock) const {
        for (; cycles > 0; --cycles, clock.advance(1)) log_cycle(clock, BusCycle::idle, address, 0);
    }

    void contend_refresh_cycles(u32 high_byte, u32 cycles, bench::cpu::z80::Clock clock) const {
        contend_internal_cycles(high_byte << 8, cycles, clock);
    }

    void contend_code_cycles(u32 address, u32 cycles, bench::cpu::z80::Clock clock) const {
        contend_internal_cycles(address, cycles, clock);
    }

    static u32 get_elapsed_cycles(u32 now) { return now - bench::cpu::z80::Clock(1).get_time(); }

private:
    u8& get_byte(u32 address) const { return board_->memory.at(address); }

    [[gnu::noinline]] u32 log_cycle(bench::cpu::z80::Clock clock, BusCycle::Kind kind, u32 address, u32 data) const {
        board_->trace.push_back({board_->time + get_elapsed_cycles(clock.get_time()), kind, address, data});
        return data;
    }

    static inline bench::cpu::z80::DispatchTables<Board> dispatch_tables{};
    TestBoard* board_;
};

}  // namespace

void TestBoard::run(u32 cycles) {
    for (const u32 end = time + cycles; (time < end || cpu.is_in_prefix_chain()) && !cpu.is_halted;) {
        time +=
            TracingBus::get_elapsed_cycles(bench::cpu::z80::Core<TracingBus>::run(*this, bench::cpu::z80::Clock(1)));
    }
}

}  // namespace wick::test
