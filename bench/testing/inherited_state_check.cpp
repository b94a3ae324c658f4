#include "bench/testing/inherited_state_check.hpp"

#include <algorithm>

#include "bench/session/run_limits.hpp"
#include "bench/testing/call_evaluator.hpp"
#include "bench/testing/unset_read_tracker.hpp"

namespace wick::bench::testing {
namespace {

class InheritedStateCheck {
public:
    InheritedStateCheck(const Plan& plan, const session::Session& initial_session)
        : plan_(plan), initial_session_(initial_session) {}

    std::optional<Diagnostic> evaluate(const std::optional<Located<ExpectedScreen>>& screen) {
        const Variation locations = list_unset_locations(screen);
        if (is_failing({})) return std::nullopt;
        if (is_failing(locations)) return explain_failure(locations);

        constexpr Cycles cycle_budget = 2'000'000;
        u64 random_bits = 1;
        for (i64 count = std::clamp<i64>(cycle_budget / std::max<Cycles>(earlier_cycles_, 1), 1, 8); count > 0;
             --count) {
            Variation variation = locations;
            randomize_variation(variation, random_bits);
            if (is_failing(variation)) return explain_failure(variation);
        }
        return std::nullopt;
    }

private:
    /// Runs an earlier step. In a cold scenario, a step without a call only sets and checks values.
    static session::RunResult replay_step(session::Session& session, session::RunRequest step) {
        if (!step.call) step.frames = session.get_machine().get_frame();
        return session::run_program(session, step);
    }

    /// Returns the unset registers, and the unset bytes that the earlier calls or the checks read. Sets
    /// `earlier_cycles_`.
    Variation list_unset_locations(const std::optional<Located<ExpectedScreen>>& screen) {
        session::Session session = initial_session_;
        Machine& machine = session.get_machine();
        // The inputs of each step overwrite the variation, so they need not be excluded from it.
        Plan plan_without_inputs;
        plan_without_inputs.screen = screen;
        UnsetReadTracker tracker(plan_without_inputs, session);
        const UnsetState& state = tracker.get_state();

        Variation locations;
        DeviceLog device_log;
        bool includes_firmware = false;
        machine.set_device_log(&device_log);
        for (session::RunRequest step : plan_.request.earlier_steps) {
            step.call_observers = {&tracker};
            const session::RunResult result = replay_step(session, step);
            earlier_cycles_ += result.cycles;
            includes_firmware |= result.includes_firmware;
            for (const UnsetRead& read : tracker.get_memory_reads()) locations.push_back(read.location);
        }
        machine.set_device_log(nullptr);
        state.append_device_inputs(locations, device_log);
        const auto append_cell = [&](const session::Cell& cell) {
            if (!cell.register_index) state.append_unset_bytes(locations, {cell.address, cell.bits / 8}, machine);
        };
        for (const StateVariable& variable : plan_.variables) append_cell(variable.cell);
        for (const auto& [value, source] : plan_.values) append_cell(value.cell);
        for (const auto& [memory, source] : plan_.memory) state.append_unset_bytes(locations, memory.range, machine);
        std::ranges::sort(locations, {}, &BitFlip::target);
        locations.erase(std::ranges::unique(locations, {}, &BitFlip::target).begin(), locations.end());

        // The Spectrum's ROM needs IY and the system variables to run.
        if (!includes_firmware && plan_.request.call)
            includes_firmware = replay_step(session, make_own_step()).includes_firmware;
        if (includes_firmware)
            std::erase_if(locations, [&](const BitFlip& flip) { return state.is_firmware_variable(flip.target); });
        Variation registers;
        for (const RegisterPart& part : state.get_register_parts()) {
            if (includes_firmware && part.whole_register.name == "iy") continue;
            registers.push_back({static_cast<u32>(*part.whole_register.register_index), part.mask, true});
        }
        locations.insert(locations.begin(), registers.begin(), registers.end());
        return locations;
    }

    session::RunRequest make_own_step() const {
        session::RunRequest request = plan_.sweep.make_call_request(plan_.request, 0);
        request.earlier_steps.clear();
        return request;
    }

    session::Session make_varied_session(const Variation& variation) const {
        session::Session session = initial_session_;
        for (const BitFlip& flip : variation) flip.apply(session.get_machine());
        return session;
    }

    bool is_failing(const Variation& variation) {
        Verdict silent_verdict;
        replay_scenario(variation, silent_verdict);
        return !silent_verdict.has_passed();
    }

    /// Evaluates the step after the earlier ones. If one of those does not end, that is not a failure of this step.
    void replay_scenario(const Variation& variation, Verdict& verdict) {
        session::Session session = make_varied_session(variation);
        for (session::RunRequest step : plan_.request.earlier_steps) {
            step.cycle_limit = std::min(step.cycle_limit.value_or(session::limits::default_run_cycles),
                                        4 * earlier_cycles_ + 10'000'000);
            if (session::is_failure(replay_step(session, step).end_reason)) return;
        }
        session::RunRequest request = plan_.request;
        if (request.call) {
            session::Runner(session, request).run_initial_phase();
            CallEvaluator evaluator(plan_, std::move(session), nullptr, /*is_reused=*/true);
            if (evaluator.evaluate({}, verdict)) compare_screen(evaluator.fixture.session.get_machine(), verdict);
            return;
        }
        AssertionEvaluator assertions(plan_, session);
        request.frames = session.get_machine().get_frame();
        request.observers = assertions.get_observers();
        assertions.evaluate(
            session::Runner(session, request).run_initial_phase([&] { assertions.save_initial_state(); }), verdict);
        compare_screen(session.get_machine(), verdict);
    }

    /// The first replay has no variation, and gives the screen that matched the expected file.
    void compare_screen(const Machine& machine, Verdict& verdict) {
        if (!plan_.screen) return;
        const Bytes screen = machine.encode_screen_file();
        if (screen_.empty()) screen_ = screen;
        if (screen != screen_)
            verdict.add_failure(
                [&] { return plan_.screen->source.make_error(diag::screen_mismatch, "the screen differs"); });
    }

    Diagnostic explain_failure(const Variation& variation) {
        const Variation cause = minimize_variation(variation, initial_session_.get_machine(),
                                                   [&](const Variation& candidate) { return is_failing(candidate); });
        std::vector<Diagnostic> failures;
        Verdict verdict(failures, plan_.sweep.make_call_request(plan_.request, 0), "");
        replay_scenario(cause, verdict);

        const session::Session session = make_varied_session(cause);
        const std::string others = cause.size() > 1 ? ", with other values in further unset state" : "";
        Diagnostic failure = failures.at(0);
        failure.notes = {
            {.severity = Severity::note,
             .message = fmt::format("if it is {} before the first step{}: {}",
                                    format_flip_value(cause.front(), session.get_machine()), others, failure.message)},
            {.severity = Severity::note,
             .message = "initialise it in a routine, or give it a value with 'set' or 'poke' in the first step"}};
        failure.id = diag::unset_state;
        failure.message = fmt::format("the result depends on {}, which the test does not set",
                                      format_flip_location(cause.front(), session));
        return failure;
    }

    const Plan& plan_;
    const session::Session& initial_session_;
    Cycles earlier_cycles_ = 0;
    Bytes screen_;
};

}  // namespace

std::optional<Diagnostic> check_inherited_state(const Plan& plan, const session::Session& initial_session,
                                                const std::optional<Located<ExpectedScreen>>& screen) {
    return InheritedStateCheck(plan, initial_session).evaluate(screen);
}

}  // namespace wick::bench::testing
