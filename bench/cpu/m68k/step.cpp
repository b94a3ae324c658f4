#include <cstddef>

#include "bench/cpu/m68k/decoder.hpp"

namespace wick::bench::cpu::m68k {
namespace {

struct DisabledFastBus {
    static constexpr bool is_enabled = false;

    State& state;
    Bus& bus;
    std::nullptr_t memory = nullptr;

    Bus& get_bus() { return bus; }
};

struct SteppingHandlers {
    using Cpu = Sequencer<DisabledFastBus>;
    using Handler = void (*)(Cpu&);

    template <auto Execute, auto... Arguments>
    static void handle_instruction(Cpu& cpu) {
        Execute(cpu, Arguments...);
    }
};

}  // namespace

void step_instruction(State& state, Bus& bus) try {
    static constinit HandlerCache<SteppingHandlers::Handler> cache{};
    DisabledFastBus fast_bus{state, bus};
    Sequencer cpu(fast_bus, state.clock, state.irc_address, state.ir, state.irc, nullptr);
    state.is_trace_pending = state.tracing;
    SteppingHandlers::Handler handler = cache[state.ir].load(std::memory_order_relaxed);
    if (handler == nullptr) {
        handler = Decoder<SteppingHandlers>::decode(state.ir);
        cache[state.ir].store(handler, std::memory_order_relaxed);
    }
    handler(cpu);
} catch (const Fault& fault) {
    take_fault(state, bus, fault);
}

}  // namespace wick::bench::cpu::m68k
