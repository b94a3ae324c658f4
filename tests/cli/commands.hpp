#pragma once

#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {

/// Runs `command`, requires exit status 0, and returns its standard output.
inline std::string run_successfully(const TemporaryDirectory& scratch, const std::string& command) {
    const ProcessResult result = scratch.run(command);
    INFO(command << '\n' << result.out << result.err);
    REQUIRE(result.status == 0);
    return result.out;
}

/// Runs `command`, and checks that it exits with `status` and that its standard error contains `message` and `detail`.
inline void check_command_error(const TemporaryDirectory& scratch, const std::string& command, int status,
                                std::string_view message, std::string_view detail = "") {
    const ProcessResult result = scratch.run(command);
    INFO(command << '\n' << result.err);
    CHECK(result.status == status);
    CHECK(contains(result.err, message));
    CHECK(contains(result.err, detail));
}

}  // namespace wick::test
