// A variation is a change to the initial state of a call. Checks repeat a call with variations, so every failure that
// they report is a call that the user can reproduce.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "bench/session/run.hpp"

namespace wick::bench::testing {

/// Inverts the bits `mask` of a register or of a byte of memory.
struct BitFlip {
    u32 target = 0;  ///< a register index or a linear address
    u32 mask = 0xFF;
    bool is_register = false;

    bool overlaps(const BitFlip& other) const {
        return target == other.target && is_register == other.is_register && (mask & other.mask) != 0;
    }
    void apply(DebugInterface& machine) const {
        if (is_register) return machine.set_register(target, machine.get_register(target) ^ mask);
        machine.poke_byte(target, static_cast<u8>(machine.peek_byte(target) ^ mask));
    }
};

using Variation = std::vector<BitFlip>;

/// Reduces each mask of `variation` to a pseudo-random subset, and advances the generator's state `random_bits`.
void randomize_variation(Variation& variation, u64& random_bits);

/// Returns a small subset of `variation` for which `causes_failure` is still true, by delta debugging. Each element of
/// the result changes one byte or flag.
Variation minimize_variation(const Variation& variation, const Machine& machine,
                             const std::function<bool(const Variation&)>& causes_failure);

/// Returns text such as "the carry flag" or "the byte at $9000 (buffer)" for an element of a minimized variation.
std::string format_flip_location(const BitFlip& flip, const session::Session& session);
/// Returns the current value of the byte or flag that `flip` changes, as text.
std::string format_flip_value(const BitFlip& flip, const Machine& machine);

/// Appends assignments to `request` that give the targets of `variation` the values that they have in `session`.
void append_assignments(session::RunRequest& request, const Variation& variation, session::Session& session);

}  // namespace wick::bench::testing
