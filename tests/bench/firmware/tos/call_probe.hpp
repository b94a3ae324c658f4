#pragma once

#include <map>
#include <random>

#include "linker/formats/fat.hpp"
#include "linker/formats/prg.hpp"
#include "tests/bench/firmware/tos/tos_fixture.hpp"

namespace wick::test {

/// Everything that a program can observe about one TOS call.
struct CallObservation {
    u32 result = 0;
    u32 changed_registers = 0;  ///< a bit for each of D0 to D7 and A0 to A7
    u32 sr = 0;
    u32 stack_size = 0;  ///< the distance from the function number to the lowest byte that was overwritten
    Cycles cycles = 0;
    Bytes buffer;
    std::map<u32, u8> variables;  ///< the documented system variables and the device registers
};

/// Boots a floppy under the built-in TOS or a TOS image, and observes calls that its AUTO program makes with random
/// registers.
class CallProbe {
public:
    static constexpr u32 buffer = 0x30000;
    static constexpr u32 buffer_size = 0x100;

    CallProbe(Model model, Bytes rom, u8 resolution);

    CallObservation observe_call(std::string_view layer, std::span<const Argument> arguments, bool is_supervisor,
                                 u32 interrupt_mask, u32 seed);
    /// Replaces the floppy with a RAM disk, so that a file call's time does not include the drive's.
    void install_ram_disk();
    StFixture& get_fixture() { return st_; }

private:
    void run_to_done();

    StFixture st_;
};

}  // namespace wick::test
