#pragma once

#include <cstdlib>

#include "bench/debug/observer.hpp"

namespace wick::bench::debug {

/// Measures the maximum stack depth. Loading SP starts a new stack, which is counted only after the program makes a
/// call on it or pops its own push. Until then SP may be a data pointer.
class StackTracker : public Observer {
public:
    struct Depth {
        u32 bytes = 0;         ///< below the value of SP at `begin_run`, or the value that was loaded
        LinearAddress pc = 0;  ///< the instruction that reached this depth
    };

    DetailLevel get_detail_level() const override { return DetailLevel::steps; }
    void begin_run(const Machine& machine) override;
    void process_batch(const StepBatch& batch, const Machine& machine) override;

    /// Makes the base of the stack follow SP upwards, for a run that starts inside a subroutine.
    void allow_base_to_rise() { may_base_rise_ = true; }
    /// Returns the maximum depth since the last `begin_run`.
    Depth get_max_depth() const { return max_depth_; }

    // The remaining functions are for observers that need the stack state at each step.
    void track_step(const Step& step, u32 sp_before, const Machine& machine) {
        if (step.sp != sp_before && !is_within_measured_stack(step.sp, sp_before))
            handle_sp_change(step, sp_before, machine);
    }
    /// Returns false while SP may be a data pointer.
    bool is_confirmed_stack() const { return current_.is_confirmed; }
    /// Returns a counter that increases whenever SP is loaded.
    u64 get_load_count() const { return load_count_; }
    /// Returns the number of bytes between `sp` and the base of the current stack.
    i32 get_depth(u32 sp) const { return get_signed_distance(current_.base, sp); }
    /// Returns `from - to` as a signed value, modulo the CPU's address size.
    i32 get_signed_distance(u32 from, u32 to) const {
        return cpu_ == Cpu::z80 ? static_cast<i16>(from - to) : static_cast<i32>(from - to);
    }
    /// Returns whether `linear_address` is within the `size` bytes that start at `sp`.
    bool is_in_stack_range(u32 sp, i32 size, LinearAddress linear_address) const;

private:
    struct Stack {
        u32 base = 0;
        Depth depth;
        bool is_confirmed = false;
    };

    /// Returns whether SP moves by one push or pop within the known extent of a confirmed stack, which changes nothing.
    bool is_within_measured_stack(u32 sp, u32 sp_before) const {
        return std::abs(get_signed_distance(sp_before, sp)) <= get_max_push_size() && current_.is_confirmed &&
               static_cast<u32>(get_depth(sp)) <= current_.depth.bytes;
    }
    i32 get_max_push_size() const { return cpu_ == Cpu::z80 ? 2 : 8; }
    void handle_sp_change(const Step& step, u32 sp_before, const Machine& machine);
    bool is_sp_load(const Step& step, i32 growth, const Machine& machine) const;
    void switch_stack(u32 sp);
    void confirm_stack();

    Cpu cpu_ = Cpu::z80;
    Stack current_;
    std::vector<Stack> inactive_stacks_;
    std::optional<u32> interrupted_sp_;  ///< set in a handler, whose pushes and pops do not confirm a stack
    bool may_base_rise_ = false;
    Depth max_depth_;
    u64 load_count_ = 0;
};

}  // namespace wick::bench::debug
