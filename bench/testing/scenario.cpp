// Runs the steps of a test on one machine. A test without `[[test.step]]` tables is a single step.
#include "bench/testing/scenario.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "bench/session/keyboard.hpp"
#include "bench/session/machine_settings.hpp"
#include "bench/session/message_format.hpp"
#include "bench/session/replay.hpp"
#include "bench/session/runner.hpp"
#include "bench/session/scenario_state.hpp"
#include "bench/testing/budget_check.hpp"
#include "bench/testing/earlier_calls.hpp"
#include "bench/testing/inherited_state_check.hpp"
#include "bench/testing/run_keys.hpp"
#include "bench/testing/step_keys.hpp"
#include "bench/testing/test_keys.hpp"
#include "bench/testing/value_forms.hpp"

namespace wick::bench::testing {
namespace {

session::Session start_session(const TomlValue& keys, session::StartMode start_mode,
                               const session::LoadedProgram& program, const ExecutionOptions& options,
                               Execution& execution) {
    MachineOptions machine_options{.model = program.model};
    const TomlValue* rom = keys.find_entry("rom");
    if (options.rom || rom) {
        execution.inputs.push_back(options.rom ? *options.rom : rom->get_path());
        machine_options.rom =
            (rom ? *rom : keys).locate_errors_at_value([&] { return session::read_rom(execution.inputs.back()); });
    }
    parse_test_keys<MachineKeyParser>(keys, machine_options);
    return keys.locate_errors_at_value(
        [&] { return session::Session(program, std::move(machine_options), start_mode); });
}

/// Returns whether a `[[test.step]]` runs the program. Otherwise it makes a call, or only sets and checks values.
bool does_step_run_program(const TomlValue& step) {
    if (step.find_entry("call")) return false;
    return step.find_entry("frames") || step.find_entry("until") || step.find_entry("stop") ||
           step.find_entry("exit_code");
}

bool has_enabled_check(const TomlValue& keys) {
    const TomlValue* check = keys.find_entry("check");
    return check && check->get_boolean();
}

/// Tells a RuntimeChecker which bytes a call initialises, without disturbing its record of the program's stack.
class InitializationForwarder final : public debug::Observer {
public:
    explicit InitializationForwarder(debug::RuntimeChecker& checker) : checker_(checker) {}

    DetailLevel get_detail_level() const override { return DetailLevel::accesses; }
    void process_batch(const debug::StepBatch& batch, const Machine& /*machine*/) override {
        for (const MemoryAccess& access : batch.accesses) {
            if (access.kind == AccessKind::write) checker_.mark_initialized({access.address, access.size});
        }
    }

private:
    debug::RuntimeChecker& checker_;
};

class ScenarioExecutor {
public:
    ScenarioExecutor(const Test& test, const session::LoadedProgram& program, const ExecutionOptions& options,
                     WorkerPool& workers, Execution& execution)
        : test_keys_(test.keys),
          steps_(list_step_keys(test.keys)),
          has_step_tables_(test.keys.find_entry("step") != nullptr),
          options_(options),
          workers_(workers),
          execution_(execution),
          result_(execution.result) {
        const bool is_cold = has_step_tables_ ? std::ranges::any_of(steps_, is_call_only) &&
                                                    std::ranges::none_of(steps_, does_step_run_program)
                                              : is_call_only(test_keys_);
        session_.emplace(start_session(test_keys_, is_cold ? session::StartMode::cold : session::StartMode::booted,
                                       program, options, execution));
        if (is_cold && steps_.size() > 1) cold_session_.emplace(session_->make_restarted_session());
    }

    void execute() {
        validate_steps();
        std::optional<StepEnd> end;
        for (std::size_t index = 0; index < steps_.size(); ++index) {
            end = has_step_tables_ ? execute_labelled_step(index) : execute_step(index);
            if (!end) return;
        }
        execution_.is_complete = true;
        if (!has_checks_ && execution_.evaluated_comments.empty()) fail_without_checks();
        check_keys_were_pressed(*end);
        check_shared_budgets_were_measured();
    }

private:
    [[noreturn]] void fail_without_checks() const {
        test_keys_.fail_at_value(diag::ineffective_check,
                                 "the test has no checks; add a key such as 'budgets', 'expect', 'memory' or 'screen'");
    }

    /// Reports the errors in all steps before the first one runs, and starts the RuntimeChecker if a step needs it.
    void validate_steps() {
        result_.cycles_per_frame = session_->get_machine().get_cycles_per_frame();
        for (std::size_t index = 0; index < steps_.size(); ++index) {
            Plan plan = make_step_plan(index);
            const bool is_checked = has_enabled_check(test_keys_) || plan.use_runtime_checker;
            if (is_checked) checked_step_count_ = index + 1;
            has_checks_ |= plan.has_checks() || is_checked;
            if (plan.screen) screen_key_ = plan.screen;
            if (index == 0) first_plan_ = std::move(plan);
        }
        if (!has_checks_ && session_->get_program().budgets.empty()) fail_without_checks();
        if (checked_step_count_ != 0) checker_.emplace(session_->get_symbols(), session_->get_machine());
    }

    /// Resolves a step against the present state of the machine, on which `frames` and the range "screen" depend.
    Plan make_step_plan(std::size_t index) const {
        Plan plan = make_plan(steps_[index], *session_, options_.update_files);
        if (!has_step_tables_) return plan;
        plan.is_step = true;
        const i64 frame = session_->get_machine().get_frame();
        if (!plan.request.call && !does_step_run_program(steps_[index])) plan.request.frames = frame;
        plan.request.first_complete_frame = frame + (session_->get_scenario_state().is_mid_frame ? 1 : 0);
        if (const TomlValue* keys = test_keys_.find_entry("keys"); keys && index == 0)
            parse_keys_key(*keys, *session_, plan);
        if (const TomlValue* budgets = test_keys_.find_entry("budgets")) {
            const std::size_t own_count = plan.budgets.size();
            parse_budgets_key(*budgets, *session_, plan);
            for (Budget& budget : plan.budgets | std::views::drop(own_count)) budget.is_shared = true;
        }
        return plan;
    }

    /// Runs a step, and starts each of its failures, measurements and remarks with the name of the step.
    std::optional<StepEnd> execute_labelled_step(std::size_t index) {
        const TomlValue* name = steps_[index].find_entry("name");
        const std::string prefix = (name ? name->get_string() : fmt::format("step {}", index + 1)) + ": ";
        const std::size_t failure_count = result_.failures.size(), remark_count = result_.remarks.size(),
                          measurement_count = result_.measurements.size();
        const std::optional<StepEnd> end = execute_step(index);
        for (Diagnostic& failure : result_.failures | std::views::drop(failure_count))
            failure.message.insert(0, prefix);
        for (std::string& remark : result_.remarks | std::views::drop(remark_count)) remark.insert(0, prefix);
        for (Measurement& measurement : result_.measurements | std::views::drop(measurement_count)) {
            if (measurement.is_budget && measurement.timing.count != 0) measured_sections_.insert(measurement.name);
            measurement.name.insert(0, prefix);
        }
        return end;
    }

    /// Returns nothing if the step did not reach its end, so that the test cannot continue.
    std::optional<StepEnd> execute_step(std::size_t index) {
        if (exit_status_ && does_step_run_program(steps_[index])) {
            result_.failures.push_back(steps_[index].make_error(
                diag::unexpected_exit, "the step cannot run, because the program {}", *exit_status_));
            return std::nullopt;
        }
        Plan plan = index == 0 ? std::move(first_plan_) : make_step_plan(index);
        add_key_presses(plan);
        plan.request.earlier_steps = earlier_steps_;
        const bool is_last = index + 1 == steps_.size();
        const bool is_sweep = !plan.sweep.axes.empty() || plan.sweep.count_calls() > 1;
        std::optional<session::Session> state_before_sweep;
        if (is_sweep && !is_last) state_before_sweep.emplace(*session_);

        ExecutionOptions options = options_;
        if (options.on_progress) {
            options.on_progress = [&](double fraction) {
                options_.on_progress((static_cast<double>(index) + fraction) / static_cast<double>(steps_.size()));
            };
        }
        debug::RuntimeChecker* checker = index < checked_step_count_ ? &*checker_ : nullptr;
        const std::optional<StepEnd> end =
            execute_plan(plan, {*session_, checker, is_last}, options, workers_, execution_);
        if (end && cold_session_ && result_.failures.empty() && plan.has_checks() && has_earlier_calls(plan.request)) {
            if (std::optional<Diagnostic> failure = check_inherited_state(plan, *cold_session_, screen_key_))
                result_.failures.push_back(std::move(*failure));
        }
        if (!end || is_last) return end;

        if (state_before_sweep) {
            session_.emplace(std::move(*state_before_sweep));
            return end;
        }
        session::RunRequest request = session::remove_observers(plan.sweep.make_call_request(plan.request, 0));
        request.earlier_steps = std::vector<session::RunRequest>();  // clear() would keep the capacity
        if (request.call) repeat_call(request, checker);
        if (end->reason == session::RunEndReason::exited)
            exit_status_ = session::format_exit_status(session_->get_machine());
        earlier_steps_.push_back(std::move(request));
        return end;
    }

    /// Makes the call of a step on the machine that later steps use. The checks have made it on copies.
    void repeat_call(session::RunRequest request, debug::RuntimeChecker* checker) {
        std::optional<InitializationForwarder> forwarder;
        if (checker) request.call_observers.push_back(&forwarder.emplace(*checker));
        session::RunResult result;
        session::Runner(*session_, request).call_routine(*request.call, request.at_cycle, result);
    }

    /// Records the key presses of `plan`, and adds those of the earlier steps to it.
    void add_key_presses(Plan& plan) {
        for (std::size_t i = 0; i < plan.request.key_presses.size(); ++i) {
            const session::KeyPress& press = plan.request.key_presses[i];
            if (const i64 frame = session_->get_machine().get_frame(); press.frame < frame) {
                plan.key_press_sources[i].fail_at_value(
                    diag::ineffective_input,
                    "the key press in frame {0} has no effect, because the step starts in frame {1}; write +{0} to "
                    "count from the start of the step",
                    press.frame, frame);
            }
            key_presses_.push_back({press, plan.key_press_sources[i]});
        }
        plan.request.key_presses.assign_range(key_presses_ |
                                              std::views::transform(&Located<session::KeyPress>::expected));
    }

    void check_keys_were_pressed(const StepEnd& end) {
        for (const auto& [press, source] : key_presses_) {
            if (const auto message = session::explain_unpressed_key(press, end.frame, end.reason)) {
                result_.failures.push_back(source.make_error(diag::ineffective_input, "{}", *message));
                return;
            }
        }
    }

    void check_shared_budgets_were_measured() {
        const TomlValue* budgets = has_step_tables_ ? test_keys_.find_entry("budgets") : nullptr;
        if (budgets == nullptr) return;
        for (const TomlValue& entry : normalize_entries(*budgets)) {
            if (measured_sections_.contains(entry.key)) continue;
            result_.failures.push_back(
                entry.make_key_error(diag::budget_not_measured,
                                     "{} was never completed in any step, so its budget was not checked", entry.key));
        }
    }

    const TomlValue& test_keys_;
    const std::vector<TomlValue> steps_;
    const bool has_step_tables_;
    const ExecutionOptions& options_;
    WorkerPool& workers_;
    Execution& execution_;
    TestResult& result_;

    std::optional<session::Session> session_;
    std::optional<session::Session>
        cold_session_;  ///< the initial state, if there are several steps and only cold calls
    std::optional<Located<ExpectedScreen>> screen_key_;  ///< of any step
    Plan first_plan_;
    bool has_checks_ = false;
    std::size_t checked_step_count_ = 0;  ///< `checker_` observes this many steps, from the first
    std::optional<debug::RuntimeChecker> checker_;
    std::vector<session::RunRequest> earlier_steps_;
    std::vector<Located<session::KeyPress>> key_presses_;
    std::set<std::string> measured_sections_;
    std::optional<std::string> exit_status_;  ///< set once the program has exited
};

}  // namespace

void execute_test(const Test& test, const session::LoadedProgram& program, const ExecutionOptions& options,
                  WorkerPool& workers, Execution& execution) {
    ScenarioExecutor(test, program, options, workers, execution).execute();
}

}  // namespace wick::bench::testing
