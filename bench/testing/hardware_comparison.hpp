// Compares what the two routines of `same_as` do to the devices and to the CPU's mode.
#pragma once

#include "bench/testing/compared_routine.hpp"

namespace wick::bench::testing {

class HardwareComparison {
public:
    HardwareComparison(const Plan& plan, const ComparedRoutine& tested, const ComparedRoutine& reference);

    /// Returns a message for the first difference in the last calls.
    std::optional<std::string> find_difference() const;

private:
    std::optional<std::string> find_device_difference() const;
    std::optional<std::string> find_sound_difference() const;
    std::optional<std::string> find_interrupt_mode_difference() const;
    std::optional<std::string> find_interrupt_vector_difference() const;
    std::optional<std::string> find_interrupt_control_difference() const;

    const Plan& plan_;
    const ComparedRoutine& tested_;
    const ComparedRoutine& reference_;
    bool is_z80_;
    session::Cell interrupt_control_;  ///< IFF1, or the system byte of SR
    std::optional<session::Cell> interrupt_mode_;
    std::optional<session::Cell> interrupt_vector_;  ///< the Z80's register I
};

}  // namespace wick::bench::testing
