// The parsers of the keys `same_as` and `results`.
#pragma once

#include "bench/testing/address_translation.hpp"
#include "bench/testing/plan.hpp"

namespace wick::bench::testing {

/// The other build that `same_as = { program, routine }` names, in its state before the call.
struct ReferenceBuild {
    /// Loads the program, and runs it with the inputs of the test, whose symbols are resolved in that program.
    ReferenceBuild(const TomlValue& same_as, const TomlValue& test_keys, const session::Session& tested);
    ReferenceBuild(const ReferenceBuild&) = delete;
    ReferenceBuild& operator=(const ReferenceBuild&) = delete;
    ~ReferenceBuild() = default;

    session::LoadedProgram program;
    session::Session session;
    Plan plan;  ///< has the inputs of the test and no checks
    AddressTranslation from_tested;
    AddressTranslation to_tested;
};

void parse_same_as_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_results_key(const TomlValue& value, const session::Session& session, Plan& plan);

}  // namespace wick::bench::testing
