#pragma once

#include <string>
#include <string_view>

#include "bench/cpu/m68k/state.hpp"

namespace wick::bench::st {

/// The reason why a program cannot continue. A host routine of the firmware throws it.
struct Crash {
    std::string reason;
    u32 pc;                               ///< the address of the instruction that caused it
    bool is_unsupported_feature = false;  ///< wick lacks something that the program uses; the program is not at fault
};

/// Describes `exception`, for which the program has no handler.
Crash make_exception_crash(const cpu::m68k::Exception& exception);
/// Describes the exception that `cpu` has just taken, with a hint if a program tried to exit by returning.
Crash make_last_exception_crash(const cpu::m68k::State& cpu);
/// Describes `exception`, during whose processing a bus error or an address error halted the CPU.
Crash make_double_fault_crash(const cpu::m68k::Exception& exception);
/// Describes an interrupt at `pc` whose `vector` has no handler.
Crash make_interrupt_crash(cpu::m68k::Vector vector, u32 pc);
Crash make_null_jump_crash(u32 pc);
/// Describes the use of hardware that is not emulated. `feature` is a noun phrase, such as "the hard disk port".
Crash make_unsupported_hardware_crash(std::string_view feature, u32 pc);

}  // namespace wick::bench::st
