#include "bench/session/runner.hpp"

#include <algorithm>
#include <utility>

#include "bench/session/operand_grammar.hpp"
#include "bench/session/run_limits.hpp"
#include "support/message_format.hpp"

namespace wick::bench::session {

/// Frame capture starts this early, because a blit that holds the bus can delay a stop beyond the start of a frame.
constexpr i64 capture_lead_frame_count = 8;

void RunRequest::add_frame_callback(FrameCallback callback) {
    on_frame = [previous = std::move(on_frame), next = std::move(callback)](const Machine& machine) {
        if (previous) previous(machine);
        next(machine);
    };
}

Runner::Runner(Session& session, const RunRequest& request)
    : session_(session),
      machine_(session.get_machine()),
      request_(request),
      keys_(request.key_presses),
      breakpoints_(machine_),
      stopwatches_(session, breakpoints_) {
    for (const TimedSection& section : request.timed_sections) stopwatches_.add_section(section);
    arrival_counters_.reserve(request.arrival_probes.size());
    for (const ArrivalProbe& probe : request.arrival_probes)
        arrival_counters_.emplace_back(session, breakpoints_, probe);

    std::vector<debug::Observer*> observers = request.observers;
    if (request.checker) observers.push_back(request.checker);
    for (debug::Observer* observer : observers) {
        initial_observers_.add_observer(*observer);
        call_observers_.add_observer(*observer);
    }
    for (debug::Observer* observer : request.call_observers) call_observers_.add_observer(*observer);
}

RunResult Runner::run_initial_phase(const std::function<void()>& on_start) {
    RunResult result{.timings = std::vector<Timing>(request_.timed_sections.size())};
    ScenarioState state = session_.get_scenario_state();
    if (state.step_count++ != 0)
        keys_.apply_differences(machine_, machine_.get_frame(), KeySchedule(state.key_presses));
    state.key_presses = request_.key_presses;
    if (request_.frames || request_.until || !request_.call) run_main_program(state, on_start, result);
    if (request_.call && !is_failure(result.end_reason)) {
        if (state.suspended_program) {
            state.suspended_program->add_call(request_.call->bank);
        } else if (session_.get_start_mode() == StartMode::booted) {
            state.suspended_program.emplace(machine_, request_.call->bank);
        }
        state.is_mid_frame = true;
        state.active_calls.clear();
        apply_inputs();
    }
    session_.set_scenario_state(std::move(state));
    return result;
}

void Runner::run_main_program(ScenarioState& state, const std::function<void()>& on_start, RunResult& result) {
    Goal goal{.until = request_.until, .restarts_limit = !request_.cycle_limit};
    goal.frame = request_.frames.value_or(goal.frame);
    goal.cycle_limit =
        request_.cycle_limit.value_or(request_.frames ? limits::max_run_cycles : limits::default_run_cycles);
    // A step that only checks values sees the registers that the call before it returned.
    const bool is_empty_run = goal.frame <= machine_.get_frame();
    if (state.suspended_program && (!is_empty_run || !request_.assignments.empty())) {
        state.suspended_program->resume(machine_);
        state.suspended_program.reset();
        state.is_arrival_repeated = true;
    }
    if (!request_.call) apply_inputs();
    if (!state.suspended_program && state.arrival_pc != machine_.get_pc()) state.arrival_pc.reset();
    if (on_start) on_start();

    if (!is_empty_run) continue_measurements(state);
    if (state.is_arrival_repeated) goal.counted_arrival = state.arrival_pc;
    if (state.has_program_run) {
        // The checker keeps its record of the calls and the stack from the earlier steps.
        for (debug::Observer* observer : request_.observers) observer->begin_run(machine_);
    } else {
        initial_observers_.begin_run(machine_);
    }
    start_frame(/*applies_key_events=*/state.step_count == 1);
    if (goal.until) breakpoints_.acquire(goal.until->value);
    const StopReason stop = run_to_goal(goal, initial_observers_, result);
    if (goal.until) breakpoints_.release(goal.until->value);
    session_.get_symbols().verify_symbol_file(machine_);

    if (!is_empty_run) {
        state.has_program_run = true;
        state.is_mid_frame = result.end_reason != RunEndReason::frames;
        state.arrival_pc = stop == StopReason::breakpoint ? std::optional(machine_.get_pc()) : std::nullopt;
        state.is_arrival_repeated = false;
        state.active_calls.clear();
        for (std::size_t i = 0; i < stopwatches_.size(); ++i)
            state.active_calls[request_.timed_sections[i].name] = stopwatches_.get_active_calls(i);
    }
    collect_measurements(result);
}

/// Lets a call that began in the previous step, or at the arrival where that step stopped, be timed by this one.
void Runner::continue_measurements(const ScenarioState& state) {
    for (std::size_t i = 0; i < stopwatches_.size(); ++i) {
        const auto calls = state.active_calls.find(request_.timed_sections[i].name);
        if (calls != state.active_calls.end()) {
            stopwatches_.adopt_active_calls(i, calls->second);
        } else if (state.arrival_pc) {
            stopwatches_.handle_arrival(i);
        }
    }
    if (!state.arrival_pc) return;
    for (ArrivalCounter& counter : arrival_counters_) counter.handle_counted_arrival();
}

bool Runner::should_make_call(const RunResult& initial_result) const {
    return request_.call && !is_failure(initial_result.end_reason) &&
           (!request_.until || initial_result.end_reason == RunEndReason::until);
}

void Runner::apply_inputs() {
    if (request_.call && request_.call->bank != no_bank) machine_.map_bank(request_.call->bank);
    if (request_.inserted_disk) machine_.insert_disk(*request_.inserted_disk);
    for (const Poke& poke : request_.pokes) {
        for (u32 i = 0; i < poke.bytes.size(); ++i) {
            const LinearAddress linear_address = poke.address.resolve_linear_address(machine_, i);
            machine_.poke_byte(linear_address, poke.bytes[i]);
            if (request_.checker) request_.checker->mark_initialized({linear_address, 1});
        }
    }
    for (const Assignment& assignment : request_.assignments) assign_cell(assignment.cell, assignment.value);
}

void Runner::assign_cell(const Cell& cell, i64 value) {
    cell.write_value(machine_, value);
    if (request_.checker && !cell.register_index)
        request_.checker->mark_initialized({cell.address.resolve_linear_address(machine_), cell.bits / 8});
}

void Runner::call_routine(const Address& routine, std::optional<Cycles> at_cycle, RunResult& result) {
    call_routine(routine, at_cycle, request_.cycle_limit.value_or(limits::default_run_cycles), result);
}

void Runner::call_routine(const Address& routine, std::optional<Cycles> at_cycle, Cycles cycle_limit,
                          RunResult& result) {
    if (routine.bank != no_bank) machine_.map_bank(routine.bank);
    session_.get_symbols().verify_symbol_file(machine_);
    if (!routine.is_resident(machine_)) {
        fail(diag::routine_not_in_memory,
             "cannot call {}: other code is at {}; run the program until it has loaded the routine",
             routine.layer->format_symbolic_address(routine.resolve_linear_address(machine_)),
             routine.map->format_address(routine.value));
    }
    if (at_cycle) machine_.seek_in_frame(*at_cycle);
    machine_.begin_call(routine.value);
    Goal goal{.cycle_limit = cycle_limit};
    if (session_.get_start_mode() == StartMode::booted) goal.entry = routine.value;
    result.was_called = true;
    result.call_sp = machine_.get_sp();
    result.call_stack_address = machine_.translate_address(result.call_sp);
    call_observers_.begin_run(machine_);
    // The key events of the present frame have been applied, unless the call is the first thing to run.
    start_frame(/*applies_key_events=*/!request_.key_presses.empty() &&
                !session_.get_scenario_state().has_program_run && session_.get_scenario_state().step_count <= 1);
    run_to_goal(goal, call_observers_, result);
    collect_measurements(result);
}

void Runner::start_frame(bool applies_key_events) {
    if (applies_key_events && !request_.key_presses.empty()) keys_.apply_events(machine_, machine_.get_frame());
    if (request_.first_captured_frame >= machine_.get_frame() &&
        request_.first_captured_frame <= machine_.get_frame() + capture_lead_frame_count) {
        machine_.set_frame_capture(true);
    }
}

StopReason Runner::run_until_stop(const Goal& goal, Cycles deadline, debug::ObserverSet& observers) {
    const i64 frame = machine_.get_frame();
    RunLimit limit{.clock = deadline,
                   .frame = std::min(goal.frame, keys_.find_next_event_frame(frame).value_or(goal.frame))};
    if (request_.on_frame) limit.frame = frame + 1;
    if (request_.first_captured_frame > frame + capture_lead_frame_count)
        limit.frame = std::min(limit.frame, *request_.first_captured_frame - capture_lead_frame_count);
    limit.stop_on_interrupt = stopwatches_.needs_interrupt_stops();
    if (frame < request_.observation_start_frame) {
        limit.frame = std::min(limit.frame, request_.observation_start_frame);
        return machine_.run(limit);
    }
    if (machine_.get_clock() >= request_.observation_start_clock) return observers.run(machine_, limit);
    limit.clock = std::min(limit.clock, request_.observation_start_clock);
    return machine_.run(limit);
}

StopReason Runner::run_to_goal(Goal goal, debug::ObserverSet& observers, RunResult& result) {
    Cycles start = machine_.get_clock();
    Cycles initial_firmware_cycles = machine_.get_firmware_cycles();
    Cycles deadline = start + goal.cycle_limit;
    const u32 entry_sp = machine_.get_sp();
    if (goal.entry) breakpoints_.acquire(*goal.entry);

    StopReason stop = StopReason::frame;
    std::optional<RunEndReason> end_reason;
    if (machine_.get_frame() >= goal.frame) end_reason = RunEndReason::frames;
    for (i64 frame = machine_.get_frame(); !end_reason;) {
        stop = run_until_stop(goal, deadline, observers);
        if (stop == StopReason::breakpoint && goal.counted_arrival == machine_.get_pc()) {
            goal.counted_arrival.reset();
            stop = StopReason::clock;
        }
        if (stop == StopReason::breakpoint) {
            for (ArrivalCounter& counter : arrival_counters_) counter.handle_arrival();
        }
        stopwatches_.handle_stop(stop);
        if (stop == StopReason::breakpoint && goal.entry == machine_.get_pc() && machine_.get_sp() == entry_sp) {
            start = machine_.get_clock();
            initial_firmware_cycles = machine_.get_firmware_cycles();
            breakpoints_.release(machine_.get_pc());
            goal.entry.reset();
        }
        if (stop == StopReason::breakpoint && goal.until && is_pc_at_address(machine_, *goal.until)) {
            if (++result.arrival_count == request_.arrival_count) end_reason = RunEndReason::until;
            if (goal.restarts_limit) deadline = machine_.get_clock() + goal.cycle_limit;
        }
        if (stop == StopReason::returned) end_reason = RunEndReason::returned;
        if (stop == StopReason::exited) end_reason = RunEndReason::exited;
        if (stop == StopReason::crashed) end_reason = RunEndReason::crashed;
        if (machine_.get_frame() != frame) {
            keys_.apply_events(machine_, frame + 1, machine_.get_frame() - 1);
            frame = machine_.get_frame();
            if (request_.on_frame) request_.on_frame(machine_);
            start_frame();
        }
        if (!end_reason && frame >= goal.frame) end_reason = RunEndReason::frames;
        if (!end_reason && machine_.get_clock() >= deadline) end_reason = RunEndReason::limit;
    }
    observers.end_run(machine_, stop);
    if (goal.entry) breakpoints_.release(*goal.entry);

    result.end_reason = *end_reason;
    result.cycles = machine_.get_clock() - start;
    result.includes_firmware = machine_.get_firmware_cycles() > initial_firmware_cycles;
    return stop;
}

void Runner::collect_measurements(RunResult& result) {
    result.arrivals.clear();
    for (ArrivalCounter& counter : arrival_counters_) result.arrivals.push_back(counter.take_statistics());
    result.timings.resize(stopwatches_.size());
    for (std::size_t i = 0; i < stopwatches_.size(); ++i) result.timings[i].merge(stopwatches_.take_timing(i));
    if (!stopwatches_.empty()) breakpoints_.clear_unused();
}

RunResult run_program(Session& session, const RunRequest& request) {
    for (RunRequest step : request.earlier_steps) {
        step.observers = request.observers;
        step.observation_start_clock = request.observation_start_clock;
        step.observation_start_frame = request.observation_start_frame;
        step.on_frame = request.on_frame;
        step.first_captured_frame = request.first_captured_frame;
        run_program(session, step);
    }
    Runner runner(session, request);
    RunResult result = runner.run_initial_phase();
    if (request.call && runner.should_make_call(result)) runner.call_routine(*request.call, request.at_cycle, result);
    return result;
}

TimedSection parse_timed_section(const Session& session, std::string_view text) {
    const RangeSyntax syntax = parse_section_syntax(text);
    TimedSection section{std::string(text), parse_address(session, syntax.first)};
    if (syntax.last) section.end = parse_address(session, *syntax.last);
    return section;
}

Assignment parse_assignment(const Session& session, std::string_view cell, std::string_view value) {
    Assignment assignment{parse_cell(session, cell), parse_number(session, value)};
    check_value_fits(assignment.cell, assignment.value);
    return assignment;
}

Poke make_poke(const Session& session, std::string_view address, Bytes bytes) {
    const AddressRange range = make_checked_range(session, parse_address(session, address), std::ssize(bytes));
    const Machine& machine = session.get_machine();
    const LinearAddress linear_address = range.start.resolve_linear_address(machine);
    const bool is_beyond_ram = session.get_cpu() == Cpu::m68000 && linear_address < st_device_start &&
                               linear_address + range.size > machine.get_ram_end();
    // On the +3, the program may map RAM over the ROM before the poke is applied.
    if (is_beyond_ram || (machine.get_rom_range().contains(linear_address) && machine.get_model() != Model::plus3)) {
        fail(diag::invalid_address_range, "cannot poke {} at {}: the range is not in RAM",
             format_count(range.size, "byte"), session.get_symbols().format_address(range.start.value));
    }
    return {range.start, std::move(bytes)};
}

}  // namespace wick::bench::session
