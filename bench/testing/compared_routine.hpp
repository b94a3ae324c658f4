#pragma once

#include "bench/testing/address_translation.hpp"
#include "bench/testing/call_effects.hpp"
#include "bench/testing/test_fixture.hpp"

namespace wick::bench::testing {

/// One of the two routines of `same_as`, with the effects of its last call.
struct ComparedRoutine {
    /// Attaches `effects` to `routine_fixture`, which has not made a call yet.
    ComparedRoutine(std::string routine_name, TestFixture& routine_fixture, const AddressTranslation* translation);

    /// Returns the address in the other routine's program that corresponds to `address`.
    std::optional<LinearAddress> find_counterpart(LinearAddress address) const {
        return to_other_build ? to_other_build->translate_address(address) : address;
    }
    /// Returns whether this routine's `value` equals the other's, or both point to corresponding bytes.
    bool is_corresponding_value(u32 value, u32 other_value) const;
    /// Returns whether the program may omit a write because it knows that the value is already there.
    bool may_omit_redundant_writes() const {
        return fixture.session.get_start_mode() == session::StartMode::booted && effects.has_read_memory();
    }

    std::string name;
    TestFixture& fixture;
    const Machine& machine;
    const AddressTranslation* to_other_build;  ///< null if both routines are in one program
    CallEffects effects;
};

/// Returns the message "LOCATION is ACTUAL after TESTED, but EXPECTED after REFERENCE".
std::string format_value_difference(std::string_view location, const ComparedRoutine& tested, std::string_view actual,
                                    const ComparedRoutine& reference, std::string_view expected);

}  // namespace wick::bench::testing
