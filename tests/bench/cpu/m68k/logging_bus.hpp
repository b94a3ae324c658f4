#pragma once

#include <fmt/core.h>

#include <map>

#include "bench/cpu/m68k/core.hpp"

namespace wick::test {

/// Formats the time, direction, function code, address and data of a bus cycle, such as "8:r5@1000=4e71 ".
inline std::string describe_cycle(Cycles time, char direction, u32 code, u32 address, bench::cpu::m68k::Size size,
                                  u32 value) {
    return fmt::format("{}:{}{}@{:x}={:0{}x} ", time, direction, code, address, value,
                       2 * bench::cpu::m68k::get_byte_count(size));
}

/// 16 MB of memory with no wait states, which logs each bus cycle.
class LoggingBus final : public bench::cpu::m68k::Bus {
public:
    explicit LoggingBus(bench::cpu::m68k::State& state) : state_(state) {}

    std::map<u32, u8> memory;
    std::optional<u32> bus_error_address;  ///< an address that causes a bus error
    std::string log;

    u32 read(u32 address, bench::cpu::m68k::Size size, bench::cpu::m68k::AddressSpace space) override {
        address &= 0xFFFFFF;
        const auto value = static_cast<u16>(
            size == bench::cpu::m68k::Size::byte ? memory[address] : memory[address] << 8 | memory[address + 1]);
        return log_cycle('r', space, address, size, value) ? value : bench::cpu::m68k::bus_error_result;
    }

    bool write(u32 address, bench::cpu::m68k::Size size, u16 value) override {
        address &= 0xFFFFFF;
        if (size == bench::cpu::m68k::Size::word) memory[address] = static_cast<u8>(value >> 8);
        memory[address + bench::cpu::m68k::get_byte_count(size) - 1] = static_cast<u8>(value);
        return log_cycle('w', bench::cpu::m68k::AddressSpace::data, address, size, value);
    }

    void run_idle_cycles(Cycles cycles) override { state_.clock.advance(cycles); }

    bench::cpu::m68k::Vector acknowledge_interrupt(unsigned level) override {
        log += fmt::format("{}:ack{} ", state_.clock.get_time(), level);
        run_idle_cycles(4);
        return static_cast<bench::cpu::m68k::Vector>(24 + level);
    }

    void reset_devices() override {}

private:
    bool log_cycle(char direction, bench::cpu::m68k::AddressSpace space, u32 address, bench::cpu::m68k::Size size,
                   u16 value) {
        log += describe_cycle(state_.clock.get_time(), direction,
                              bench::cpu::m68k::get_function_code(space, state_.supervisor), address, size, value);
        run_idle_cycles(4);
        return address != bus_error_address;
    }

    bench::cpu::m68k::State& state_;
};

}  // namespace wick::test
