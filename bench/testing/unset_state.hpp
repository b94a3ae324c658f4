// The state of a cold call that neither the image nor the test sets, and that may therefore hold any value.
#pragma once

#include "bench/testing/plan.hpp"
#include "bench/testing/register_parts.hpp"
#include "bench/testing/variation.hpp"

namespace wick::bench::testing {

/// Returns whether a call on `session` is a cold call, or follows only cold calls.
bool has_unset_state(const session::Session& session);

/// Returns the earlier steps of `request`, followed by `request`.
std::vector<const session::RunRequest*> list_steps(const session::RunRequest& request);

/// Returns the memory that a test sets with `poke`, `set` and `for_each`.
std::vector<MemoryRange> list_input_ranges(const Plan& plan, const Machine& machine);

class UnsetState {
public:
    /// `session` is in the state before the call, and is restored.
    UnsetState(const Plan& plan, session::Session& session);

    /// Returns the unset bytes and flags of the registers.
    const std::vector<RegisterPart>& get_register_parts() const { return register_parts_; }
    /// Returns the unset bits of the byte of RAM or of the device register at `address`.
    u8 get_unset_bits(LinearAddress address) const;
    /// Appends the unset bytes of `range` to `bytes`.
    void append_unset_bytes(Variation& bytes, const session::AddressRange& range, const Machine& machine) const;
    /// Appends the unset registers that the devices written in `log` use without a read by the CPU.
    void append_device_inputs(Variation& bytes, const DeviceLog& log) const;
    /// Returns whether `address` is a system variable, which the firmware's own code needs to run.
    bool is_firmware_variable(LinearAddress address) const { return firmware_variables_.contains(address); }

private:
    std::vector<RegisterPart> register_parts_;
    std::vector<MemoryRange> set_ranges_;
    MemoryRange firmware_variables_;
    LinearAddress ram_end_;
    Model model_;
};

}  // namespace wick::bench::testing
