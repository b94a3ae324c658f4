// The key `screen`.
#pragma once

#include "bench/testing/file_check.hpp"
#include "bench/testing/test_fixture.hpp"
#include "bench/testing/verdict.hpp"

namespace wick::bench::testing {

void parse_screen_key(const TomlValue& value, const session::Session& session, Plan& plan);
std::unique_ptr<FileCheck> make_screen_file_check(const Plan& plan);

/// Checks that every call of a sweep produces the same screen memory as the first call. This is necessary because
/// only one call is compared with the expected file.
class ScreenConsistencyCheck {
public:
    static bool is_required(const Plan& plan) { return plan.screen && plan.sweep.count_calls() > 1; }

    /// Makes the first call of the sweep on `fixture`.
    ScreenConsistencyCheck(const Plan& plan, TestFixture& fixture);

    void evaluate(const session::Session& session, Verdict& verdict) const;

private:
    const Plan& plan_;
    Bytes first_screen_;
};

}  // namespace wick::bench::testing
