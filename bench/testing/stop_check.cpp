#include "bench/testing/stop_check.hpp"

#include <algorithm>

#include "bench/session/message_format.hpp"
#include "bench/session/replay.hpp"
#include "bench/testing/value_parsers.hpp"
#include "support/message_format.hpp"

namespace wick::bench::testing {
namespace {

class StopAssertion final : public Assertion {
public:
    using Assertion::Assertion;

    void evaluate(const session::RunResult& result, Verdict& verdict) override {
        if (plan_.stop->expected != result.end_reason)
            verdict.add_failure([&] { return make_stop_failure(result.end_reason, verdict); });
        if (!plan_.exit_code || result.end_reason != session::RunEndReason::exited) return;
        const auto& [expected, source] = *plan_.exit_code;
        if (machine_.get_exit_code() == expected) return;
        verdict.add_failure([&] {
            return source.make_error(diag::exit_code_mismatch, "the exit code is {}, expected {}",
                                     machine_.get_exit_code(), expected);
        });
    }

private:
    Diagnostic make_stop_failure(session::RunEndReason actual, const Verdict& verdict) const {
        const auto& [expected, source] = *plan_.stop;
        if (expected == session::RunEndReason::exited && actual == session::RunEndReason::frames) {
            return source.make_error(diag::stop_mismatch, "the program did not exit within {}; it {}",
                                     format_count(machine_.get_frame(), "frame"),
                                     session::find_activity(session_, verdict.get_replay_request(), actual).text);
        }
        return source.make_error(diag::stop_mismatch, "the stop reason is '{}' (in frame {}), expected '{}'",
                                 session::get_name(actual), machine_.get_frame(), session::get_name(expected));
    }
};

/// Returns whether a test with `frames` is still valid if the program exits in `exit_frame`.
bool is_early_exit_allowed(const Plan& plan, i64 exit_frame) {
    if (plan.is_step) return false;
    const auto was_pressed = [&](const session::KeyPress& press) { return press.frame <= exit_frame; };
    if (std::ranges::any_of(plan.request.key_presses, was_pressed)) return true;
    if (plan.every_frame) return false;
    if (plan.request.call) return true;
    return plan.has_inline_results() && !plan.has_explicit_budget() && plan.expected_files.empty();
}

}  // namespace

void parse_stop_key(const TomlValue& value, const session::Session& /*session*/, Plan& plan) {
    const auto reason = parse_name<session::RunEndReason>(session::end_reason_names, value.get_string());
    if (!reason || session::is_failure(*reason)) {
        fail(diag::invalid_test_value, "invalid stop reason '{}'; the valid values are frames, until, returned, exited",
             value.text);
    }
    plan.stop = {*reason, value};
}

void parse_exit_code_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    if (session.get_cpu() != Cpu::m68000) {
        value.fail_at_key(diag::conflicting_test_keys,
                          "'exit_code' applies only to ST programs, but the machine is '{}'",
                          to_name(session.get_program().model));
    }
    plan.exit_code = {static_cast<i16>(parse_integer_value(value, session, -0x8000, 0xFFFF)), value};
    if (!plan.stop) plan.stop = {session::RunEndReason::exited, value};
    if (plan.stop->expected != session::RunEndReason::exited) {
        value.fail_at_key(diag::conflicting_test_keys, R"('exit_code' requires stop = "exited", but stop is "{}")",
                          session::get_name(plan.stop->expected));
    }
}

std::unique_ptr<Assertion> make_stop_assertion(const Plan& plan, const session::Session& session) {
    return plan.stop ? std::make_unique<StopAssertion>(plan, session) : nullptr;
}

bool check_program_exit(const FinishedRun& run, TestResult& result) {
    const bool is_checked_by_stop_key = run.plan.stop && !run.request.call;
    const bool is_early = run.request.frames && !is_checked_by_stop_key;
    if (is_early && !is_early_exit_allowed(run.plan, run.session.get_machine().get_frame())) {
        Diagnostic failure = session::explain_run_failure(run.session, run.request, run.result);
        failure.notes.push_back(
            {.severity = Severity::note, .message = "if the exit is intended, add stop = \"exited\" to the test"});
        result.failures.push_back(std::move(failure));
        return false;
    }
    return check_exit_code(run, is_early, result);
}

bool check_exit_code(const FinishedRun& run, bool is_early, TestResult& result) {
    const Machine& machine = run.session.get_machine();
    const i32 exit_code = machine.get_exit_code();
    if (run.session.get_cpu() == Cpu::m68000) result.exit_code = exit_code;
    if (is_early || exit_code != 0) result.remarks.push_back("the program " + session::format_exit_status(machine));
    if (exit_code == 0 || run.plan.exit_code || run.plan.has_inline_results()) return true;
    result.failures.push_back(run.plan.keys.make_error(
        diag::exit_code_mismatch, "the program {}; if that is intended, add exit_code = {} to the test",
        session::format_exit_status(machine), exit_code));
    return false;
}

}  // namespace wick::bench::testing
