// Runs one step of a test: the initial run to `frames` or `until`, the calls, and then the budget and file checks.
#include "bench/testing/execution.hpp"

#include <array>
#include <exception>
#include <ranges>
#include <utility>

#include "bench/debug/runtime_checker.hpp"
#include "bench/session/message_format.hpp"
#include "bench/session/replay.hpp"
#include "bench/testing/arrival_check.hpp"
#include "bench/testing/budget_check.hpp"
#include "bench/testing/every_frame_check.hpp"
#include "bench/testing/input_validation.hpp"
#include "bench/testing/memory_check.hpp"
#include "bench/testing/routine_size.hpp"
#include "bench/testing/screen_check.hpp"
#include "bench/testing/sound_check.hpp"
#include "bench/testing/stop_check.hpp"
#include "bench/testing/sweep_statistics.hpp"

namespace wick::bench::testing {
namespace {

/// The checks are prepared and evaluated in this order.
constexpr std::array file_check_factories{
    make_memory_file_check,
    make_every_frame_file_check,
    make_screen_file_check,
    make_sound_file_check,
};

class PlanExecutor {
public:
    PlanExecutor(const Plan& plan, const StepStart& start, const ExecutionOptions& options, WorkerPool& workers,
                 Execution& execution)
        : options_(options),
          workers_(workers),
          execution_(execution),
          result_(execution.result),
          session_(start.session),
          is_last_step_(start.is_last_step),
          plan_(plan),
          request_(plan_.request),
          budget_check_(plan_) {
        request_.checker = start.checker;
    }

    std::optional<StepEnd> execute() {
        validate_plan();
        prepare_checks();
        const bool is_run_successful = run_program_to_goal();
        add_checker_failures();
        const bool is_complete = is_run_successful && (!request_.call || make_calls());
        const FinishedRun run = get_finished_run();
        // A step whose expected file is missing is reported too, so that it can be played and debugged.
        std::exception_ptr evaluation_error;
        try {
            if (is_complete) evaluate_finished_run(run);
        } catch (const Error&) {
            evaluation_error = std::current_exception();
        }
        if (options_.on_step_run) options_.on_step_run(run.session, run.request);
        if (evaluation_error) std::rethrow_exception(evaluation_error);
        if (!is_complete) return std::nullopt;
        if (!is_last_step_) session_.get_machine().set_frame_capture(false);
        return StepEnd{run.session.get_machine().get_frame(), run_result_.end_reason};
    }

private:
    FinishedRun get_finished_run() const {
        return {plan_, caller_ ? caller_->get_session() : session_, request_, run_result_};
    }

    void evaluate_finished_run(const FinishedRun& run) {
        budget_check_.evaluate(run, execution_);
        for (const auto& check : file_checks_) check->evaluate(run, execution_);
    }

    void validate_plan() {
        result_.warnings.append_range(plan_.warnings);
        check_inputs_are_effective(plan_, session_.get_machine());
    }

    void add_checker_failures() {
        if (request_.checker == nullptr) return;
        const std::vector<Diagnostic> findings = request_.checker->get_diagnostics();
        result_.failures.append_range(
            findings | std::views::drop(std::exchange(execution_.reported_finding_count, findings.size())));
    }

    void prepare_checks() {
        execution_.expected_files.append_range(plan_.expected_files);
        if (options_.measure_sizes) {
            budget_check_.measure_routine_sizes(session_);
            if (request_.call) called_routine_size_ = measure_routine_size(session_, *request_.call);
        }
        for (const auto make_check : file_check_factories) {
            if (auto check = make_check(plan_)) file_checks_.emplace_back(std::move(check))->prepare_request(request_);
        }
        for (const auto& check : file_checks_) check->begin_run(session_.get_machine());
        if (options_.on_progress && request_.frames && !request_.call) {
            request_.add_frame_callback([this, frame_count = *request_.frames](const Machine& machine) {
                options_.on_progress(static_cast<double>(machine.get_frame()) / static_cast<double>(frame_count));
            });
        }
    }

    /// Performs the initial run. Returns whether it stopped for the reason that the test requires.
    bool run_program_to_goal() {
        AssertionEvaluator assertions(plan_, session_);
        if (!request_.call) request_.observers = assertions.get_observers();
        session::Runner runner(session_, request_);
        run_result_ = runner.run_initial_phase([&] { assertions.save_initial_state(); });
        request_.observers.clear();
        budget_check_.add_initial_run(run_result_.timings);

        if (session::is_failure(run_result_.end_reason) ||
            (request_.until && run_result_.end_reason != session::RunEndReason::until)) {
            result_.failures.push_back(session::explain_run_failure(session_, request_, run_result_));
            return false;
        }
        if (run_result_.end_reason == session::RunEndReason::exited && !check_program_exit(get_finished_run(), result_))
            return false;
        if (const std::optional<std::string> load = session_.get_machine().describe_pending_load())
            result_.remarks.push_back("at the end of the run, " + *load);
        if (const Machine& machine = session_.get_machine(); machine.is_deadlocked()) {
            const std::string location =
                session_.get_symbols().format_location(machine.translate_address(machine.get_pc()));
            result_.remarks.push_back(fmt::format("at {}, the program {}", location, session::locked_up_description));
        }
        if (!request_.call) return evaluate_whole_run(assertions);
        session_.get_machine().set_frame_capture(false);
        return true;
    }

    /// Evaluates the assertions of a test without a call. Returns whether the stop reason is the expected one.
    bool evaluate_whole_run(AssertionEvaluator& assertions) {
        const bool has_execution_check =
            plan_.use_runtime_checker || plan_.max_stack || plan_.writes_only || !plan_.cycle_limits.empty();
        if (run_result_.cycles == 0 && has_execution_check) {
            plan_.keys.fail_at_value(diag::ineffective_check,
                                     "the run stopped before the first instruction, so the checks cannot fail; "
                                     "increase 'frames' or 'count'");
        }
        Verdict verdict(result_.failures, request_, "");
        assertions.evaluate(run_result_, verdict);
        if (verdict.get_failure_point()) result_.failure_point = verdict.get_failure_point();
        summarize_arrivals(get_finished_run(), result_);
        if (!plan_.cycle_limits.empty()) {
            session::Timing timing{.includes_firmware = run_result_.includes_firmware};
            timing.add_sample(run_result_.cycles);
            result_.measurements.push_back({"the whole run", timing, plan_.cycle_limits.front().expected});
        }
        return !plan_.stop || plan_.stop->expected == run_result_.end_reason;
    }

    /// Makes all calls of the sweep. Returns whether every call ended as the test requires.
    bool make_calls() {
        const Sweep& sweep = plan_.sweep;
        SweepStatistics statistics;
        if (sweep.count_calls() > 1)
            statistics = run_sweep(plan_, session_, request_.checker, workers_, options_.on_progress);

        // The first failing call, or else the slowest, is made with diagnostics. The file checks use its final state.
        const i64 reported_index = statistics.first_failure_index.value_or(statistics.call_timing.slowest_call_index);
        request_ = sweep.make_call_request(request_, reported_index);
        caller_.emplace(plan_, is_last_step_ ? std::move(session_) : session::Session(session_), request_.checker);
        Verdict verdict(result_.failures, request_, sweep.format_input(reported_index));
        SweepStatistics reported_statistics;
        reported_statistics.add_call(*caller_, reported_index, verdict);
        if (verdict.get_failure_point()) result_.failure_point = verdict.get_failure_point();
        run_result_ = {.end_reason = session::RunEndReason::returned, .was_called = true};
        if (sweep.count_calls() == 1) statistics = reported_statistics;

        if (const std::optional<i64> index = statistics.aborted_call_index) {
            Verdict aborted_verdict(result_.failures, sweep.make_call_request(plan_.request, *index),
                                    sweep.format_input(*index));
            if (*index != reported_index) caller_->make_call(*index, aborted_verdict);
            return false;
        }
        const bool has_exited =
            plan_.stop && plan_.stop->expected == session::RunEndReason::exited && verdict.has_passed();
        if (has_exited && !check_exit_code(get_finished_run(), /*is_early=*/false, result_)) return false;
        budget_check_.add_calls(statistics.budget_timings);
        summarize_calls(plan_, statistics, called_routine_size_, result_);
        return true;
    }

    const ExecutionOptions& options_;
    WorkerPool& workers_;
    Execution& execution_;
    TestResult& result_;

    session::Session& session_;  ///< moved into `caller_` if the last step has a call
    bool is_last_step_;
    const Plan& plan_;
    session::RunRequest request_;
    session::RunResult run_result_;
    BudgetCheck budget_check_;
    std::vector<std::unique_ptr<FileCheck>> file_checks_;
    std::optional<RoutineCaller> caller_;
    std::optional<u32> called_routine_size_;
};

}  // namespace

std::optional<StepEnd> execute_plan(const Plan& plan, const StepStart& start, const ExecutionOptions& options,
                                    WorkerPool& workers, Execution& execution) {
    return PlanExecutor(plan, start, options, workers, execution).execute();
}

}  // namespace wick::bench::testing
