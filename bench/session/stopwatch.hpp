#pragma once

#include "bench/session/breakpoints.hpp"
#include "bench/session/run.hpp"

namespace wick::bench::session {

/// Times a routine or a section with breakpoints only, so the machine runs at full speed between them.
///
/// A call ends when control returns to the caller with the stack unwound. The routine may use SP for other purposes,
/// modify its code and change the paging. A recursive call counts as part of the outermost call.
class Stopwatch {
public:
    Stopwatch(const Session& session, Breakpoints& breakpoints, const TimedSection& section);

    /// Handles a stop before the instruction at the PC. Unless a call is active, only the start has an effect.
    void handle_arrival();
    /// Pauses the current call, after the CPU has entered an interrupt handler.
    void handle_interrupt();
    bool needs_interrupt_stops() const { return !section_.end && !calls_.empty() && !calls_.back().pause; }

    /// Returns the statistics and resets them.
    Timing take_timing();

    /// The PC and SP that indicate a return from a call or an interrupt.
    struct ReturnPoint {
        u32 pc = 0;
        std::optional<u32> sp;
    };
    struct Timestamp {
        Cycles clock = 0;
        Cycles firmware_cycles = 0;
    };
    struct Pause {
        Timestamp start;
        ReturnPoint end;
    };
    struct ActiveCall {
        Timestamp start;  ///< advanced by the duration of each pause
        Cycles start_clock = 0;
        i64 frame = 0;
        u32 sp = 0;
        std::array<ReturnPoint, 3> return_points{};
        std::size_t return_point_count = 0;
        std::optional<Pause> pause;

        void add_return_point(ReturnPoint return_point) { return_points[return_point_count++] = return_point; }
    };

    using ActiveCalls = std::vector<ActiveCall>;

    bool is_active() const { return !calls_.empty(); }
    const ActiveCalls& get_active_calls() const { return calls_; }
    /// Continues to time the calls that another stopwatch for the same section had in progress.
    void adopt_active_calls(const ActiveCalls& calls);

private:
    Timestamp get_timestamp() const { return {machine_.get_clock(), machine_.get_firmware_cycles()}; }
    u32 read_stacked_address(u32 sp) const;
    bool is_at_return_point(const ReturnPoint& return_point, u32 pc) const;

    void process_returns(u32 pc);
    void begin_call();
    void add_return_points(ActiveCall& call) const;
    bool add_handler_return_point(ActiveCall& call) const;
    void finish_call();
    void discard_call();

    const Machine& machine_;
    const ProgramSymbols& symbols_;
    Breakpoints& breakpoints_;
    const TimedSection& section_;
    u32 address_mask_;
    u32 address_size_;
    /// The calls in progress. There are several only while an interrupt handler calls the interrupted routine.
    ActiveCalls calls_;
    Timing timing_;
};

/// Returns the return address that is stored at `sp`.
u32 read_stacked_address(const DebugInterface& machine, Cpu cpu, u32 sp);
/// Returns whether the PC equals `address`, and the bank of `address` is paged in.
bool is_pc_at_address(const DebugInterface& machine, const Address& address);

}  // namespace wick::bench::session
