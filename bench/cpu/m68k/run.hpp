// The 68000's fast path: a threaded interpreter with inline RAM access.
#pragma once

#include "bench/cpu/m68k/decoder.hpp"
#include "bench/cpu/tail_call.hpp"

// Sanitizers would check each of some 1,400 inlined copies of the instructions, and take many minutes to compile them.
#ifdef WICK_SANITIZE
#define WICK_INLINE_ALL_CALLS
#else
#define WICK_INLINE_ALL_CALLS [[gnu::flatten]]
#endif

namespace wick::bench::cpu::m68k {

/// Generates a handler for each instruction, size and mode. Each handler tail-calls the next, so the clock, the
/// prefetch queue and the memory's address stay in the argument registers.
template <typename FastBus>
struct ThreadedHandlers {
    using Cpu = Sequencer<FastBus>;
    using DirectMemory = typename Cpu::DirectMemory;
    using Handler = void(WICK_HANDLER_ABI*)(FastBus&, Clock, HostWord, HostWord, HostWord, DirectMemory);

    static void run(FastBus& fast_bus) {
        [[maybe_unused]] static const bool is_cache_initialized = [] {
            for (std::atomic<Handler>& handler : cache) handler.store(decode_and_dispatch, std::memory_order_relaxed);
            return true;
        }();
        const State& state = fast_bus.state;
        dispatch_opcode(fast_bus, state.clock, state.irc_address, Cpu::convert_queue_word(state.ir),
                        Cpu::convert_queue_word(state.irc), fast_bus.memory);
    }

    template <auto Execute, auto... Arguments>
    WICK_INLINE_ALL_CALLS static void WICK_HANDLER_ABI handle_instruction(FastBus& fast_bus, Clock clock,
                                                                          HostWord irc_address, HostWord ir,
                                                                          HostWord irc, DirectMemory memory) {
        bool has_jumped = false;
        {
            Cpu cpu(fast_bus, clock, irc_address, ir, irc, memory);
            Execute(cpu, Arguments...);
            cpu.store_arguments(clock, irc_address, ir, irc, memory);
            has_jumped = cpu.has_jumped();
        }
        // Separate dispatch jumps for a taken and an untaken branch improve the host's branch prediction.
        if (has_jumped) {
            WICK_MUSTTAIL return dispatch_next(fast_bus, clock, irc_address, ir, irc, memory);
        }
        WICK_MUSTTAIL return dispatch_next(fast_bus, clock, irc_address, ir, irc, memory);
    }

    static void WICK_HANDLER_ABI dispatch_next(FastBus& fast_bus, Clock clock, HostWord irc_address, HostWord ir,
                                               HostWord irc, DirectMemory memory) {
        WICK_VALUE_BARRIER(irc_address);
        if (fast_bus.must_pause(clock, irc_address - 2, memory)) [[unlikely]] {
            WICK_MUSTTAIL return handle_pause(fast_bus, clock, irc_address, ir, irc, memory);
        }
        WICK_MUSTTAIL return dispatch_opcode(fast_bus, clock, irc_address, ir, irc, memory);
    }

    static void WICK_HANDLER_ABI dispatch_opcode(FastBus& fast_bus, Clock clock, HostWord irc_address, HostWord ir,
                                                 HostWord irc, DirectMemory memory) {
        WICK_MUSTTAIL return cache[ir].load(std::memory_order_relaxed)(fast_bus, clock, irc_address, ir, irc, memory);
    }

    static void WICK_HANDLER_ABI decode_and_dispatch(FastBus& fast_bus, Clock clock, HostWord irc_address, HostWord ir,
                                                     HostWord irc, DirectMemory memory) {
        cache[ir].store(Decoder<ThreadedHandlers>::decode(Cpu::convert_queue_word(ir)), std::memory_order_relaxed);
        WICK_MUSTTAIL return dispatch_opcode(fast_bus, clock, irc_address, ir, irc, memory);
    }

    [[gnu::noinline]] WICK_INLINE_ALL_CALLS static void WICK_HANDLER_ABI handle_pause(FastBus& fast_bus, Clock clock,
                                                                                      HostWord irc_address, HostWord ir,
                                                                                      HostWord irc,
                                                                                      DirectMemory memory) {
        if (fast_bus.can_continue(clock, irc_address - 2)) {
            WICK_MUSTTAIL return dispatch_opcode(fast_bus, clock, irc_address, ir, irc, memory);
        }
        Cpu::save_state(fast_bus, clock, irc_address, ir, irc);
    }

    /// Indexed by queue word. An entry is `decode_and_dispatch` until its opcode first runs.
    static inline constinit HandlerCache<Handler> cache{};
};

/// Executes at least one instruction, and continues until the FastBus ends the run. The trace bit must be clear.
/// In a sanitized build each instruction uses a host stack frame, so a run should be a few thousand cycles at
/// most.
///
/// A FastBus performs the memory accesses that it can inline, and leaves the others to its Bus. It provides:
/// - `is_enabled`, which is true; `state`, the State; and `get_bus()`;
/// - `can_load(size, address)` and `can_jump(address)`, which reject words at odd addresses. The `max_block_size`
///   bytes from an address that `can_load` accepts must all be accessible;
/// - `memory`, a scalar handle with `load`, `load_raw_word`, `load_raw_words` and `store`, and `is_page_dirty`, which
///   permits a store. Sequential code is loaded without a check, so the Bus must end the run when it
///   fetches an instruction that `memory` cannot;
/// - `read_data` and `write_data` for the other data accesses, which act as `read_checked` and `write_checked` do;
/// - `must_pause(clock, pc, memory)`, called after each instruction, and `can_continue(clock, pc)`, called after each
/// pause;
/// - `end_run()`, which makes `must_pause` true and `can_continue` false, and `end_run_by_next_event()`, which does so
///   in time for any interrupt that the current mask allows.
template <typename FastBus>
void run_instructions(FastBus& fast_bus) try {
    ThreadedHandlers<FastBus>::run(fast_bus);
} catch (const Fault& fault) {
    take_fault(fast_bus.state, fast_bus.get_bus(), fault);
    fast_bus.end_run();
    fast_bus.can_continue(fast_bus.state.clock, fast_bus.state.get_pc());
}

}  // namespace wick::bench::cpu::m68k
