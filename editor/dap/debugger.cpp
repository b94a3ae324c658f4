// The debugger's state, and the description of its stops. motions.cpp searches for them.
#include "editor/dap/debugger.hpp"

#include <algorithm>

#include "bench/debug/diagnostic_ids.hpp"
#include "bench/session/message_format.hpp"
#include "editor/dap/request_error.hpp"

namespace wick::editor::dap {
namespace {

using Finding = history::FindingRecorder::Finding;

std::string describe_data_access(const bench::debug::SourceMap& map, const Hit& hit, bool is_executed) {
    const bool is_write = hit.access.kind == bench::AccessKind::write;
    const std::string_view verb = is_write ? (is_executed ? "wrote" : "writes") : (is_executed ? "read" : "reads");
    const Location location = map.get_location(hit.pc);
    const std::string instruction = location.line == 0
                                        ? map.format_symbolic_address(hit.pc)
                                        : fmt::format("{}:{}", Path(location.file).filename().string(), location.line);
    const std::string access =
        fmt::format("{} {} {} {}", verb, format_value(hit.access.value, 8 * hit.access.size, true),
                    is_write ? "to" : "from", map.format_address_with_symbol(hit.access.address));
    if (hit.access.master == bench::BusMaster::cpu) return instruction + ' ' + access;
    return fmt::format("{} {}, during the instruction at {}",
                       hit.access.master == bench::BusMaster::blitter ? "the blitter" : "the disk DMA", access,
                       instruction);
}

Stop make_exception_stop(Diagnostic diagnostic) {
    return {.reason = "exception", .description = diagnostic.message, .exception = std::move(diagnostic)};
}

}  // namespace

Debugger::Debugger(bench::session::Session& session, history::InputLog inputs, std::vector<Breakpoint>& breakpoints)
    : session_(session),
      breakpoints_(breakpoints),
      lines_(session),
      timeline_(session.get_machine(), std::move(inputs)),
      position_{timeline_.get_start_clock()},
      previous_stop_(get_stop_time()),
      last_stop_(previous_stop_),
      extra_stop_clock_(position_.clock) {}

Debugger::StopTime Debugger::get_stop_time() const {
    const bench::Machine& machine = timeline_.get_machine();
    return {machine.get_clock(), machine.get_frame(), machine.get_beam_position()};
}

std::size_t Debugger::count_entered_calls() const {
    const bench::Machine& machine = timeline_.get_machine();
    return lines_.count_entered_calls(machine.translate_address(machine.get_pc()),
                                      timeline_.get_control_state().previous_pc);
}

Stop Debugger::stop_at_entry(Cycles clock, std::string description) {
    position_ = {timeline_.seek(clock)};
    last_stop_ = get_stop_time();
    if (is_at_end() && timeline_.get_end()->termination == bench::StopReason::crashed) return make_end_stop();
    if (const auto findings = list_findings(position_.clock, position_.clock + 1); !findings.empty())
        return make_finding_stop(findings.front());
    return finish_motion(position_.clock, {"entry", std::move(description)}, outermost_call_level);
}

void Debugger::start_motion(Motion motion, bool is_by_instruction) {
    constexpr Cycles initial_window_size = 512;
    restore_position();
    motion_ = motion;
    is_by_instruction_ = is_by_instruction;
    origin_ = position_;
    window_size_ = initial_window_size;
    step_filter_.reset();
    if (motion != Motion::run && motion != Motion::run_back)
        step_filter_.emplace(lines_, timeline_,
                             StepFilter::Options{motion, is_by_instruction, origin_, extra_stop_clock_});
}

Stop Debugger::pause() {
    if (!is_running()) return {"pause"};
    return finish_motion(position_.clock, {"pause"});
}

Stop Debugger::finish_motion(Cycles clock, Stop stop, std::size_t call_level) {
    constexpr std::size_t max_step_count = 10'000;
    position_.clock = timeline_.seek(clock);
    position_.call_level = std::min(call_level, count_entered_calls());
    previous_stop_ = std::exchange(last_stop_, get_stop_time());
    has_stopped_ = true;

    if (stop.reason != "step") {
        extra_stop_clock_ = position_.clock;
        steps_over_.clear();
    } else if (motion_ == Motion::step_over && position_ != origin_) {
        steps_over_.push_back({origin_, position_, is_by_instruction_});
        if (steps_over_.size() > max_step_count) steps_over_.pop_front();
    }
    while (!steps_over_.empty() && steps_over_.back().end.clock > position_.clock) steps_over_.pop_back();
    motion_.reset();
    return stop;
}

Stop Debugger::make_end_stop() {
    restore_position();
    const bench::Machine& machine = timeline_.get_machine();
    const history::Timeline::End end = *timeline_.get_end();
    const bool was_reported = motion_ && has_stopped_ && origin_.clock == end.clock;
    const auto make_error_stop = [&](DiagnosticId id, const std::string& message) {
        Diagnostic diagnostic =
            session_.get_symbols().make_diagnostic(machine.translate_address(machine.get_pc()), message);
        diagnostic.id = id;
        Stop stop = make_exception_stop(std::move(diagnostic));
        if (!options.is_debugging || (was_reported && motion_ == Motion::run)) stop.exit_code = 1;
        return finish_motion(end.clock, std::move(stop));
    };
    if (!end.termination) {
        return make_error_stop(diag::interrupt_deadlock,
                               fmt::format("the program {}", bench::session::locked_up_description));
    }
    if (end.termination == bench::StopReason::crashed) {
        return machine.has_used_unsupported_feature()
                   ? make_error_stop(diag::unsupported_machine_feature, "unsupported: " + machine.get_crash_reason())
                   : make_error_stop(diag::program_crashed, "crashed: " + machine.get_crash_reason());
    }
    if (const auto findings = list_findings(end.clock, end.clock + 1); !findings.empty() && !was_reported)
        return make_finding_stop(findings.front());

    const bool has_exited = end.termination == bench::StopReason::exited;
    Stop stop{motion_ == Motion::run ? "exit" : "step",
              has_exited ? "the program " + bench::session::format_exit_status(machine) : "the routine has returned"};
    if (was_reported || (motion_ == Motion::run && !options.stops_on_exit))
        stop.exit_code = has_exited ? machine.get_exit_code() : 0;
    return finish_motion(end.clock, std::move(stop));
}

Stop Debugger::make_hit_stop(std::span<const Hit> hits, Cycles clock) {
    constexpr std::array<std::string_view, 4> reasons{"breakpoint", "function breakpoint", "instruction breakpoint",
                                                      "data breakpoint"};
    const auto data_hit = std::ranges::find_if(hits, &Hit::is_data_access);
    const Hit& hit = data_hit != hits.end() ? *data_hit : hits.front();
    Stop stop{reasons[std::to_underlying(hit.breakpoint->request.kind)]};
    if (hit.is_data_access()) stop.description = describe_data_access(session_.get_symbols(), hit, clock == hit.clock);
    for (const Hit& each : hits) {
        if (!std::ranges::contains(stop.breakpoint_ids, each.breakpoint->id))
            stop.breakpoint_ids.push_back(each.breakpoint->id);
    }
    if (hit.trigger == nullptr) return finish_motion(clock, std::move(stop));
    const bool is_at_label = hit.breakpoint->request.kind == BreakpointKind::function;
    return finish_motion(clock, std::move(stop), is_at_label ? outermost_call_level : hit.trigger->call_level);
}

/// A condition that cannot be evaluated stops the program.
bool Debugger::is_satisfied(const Hit& hit) {
    const ResolvedBreakpoint& breakpoint = *hit.breakpoint->resolved;
    if (hit.is_data_access() && !breakpoint.condition) return true;
    timeline_.seek(hit.clock);
    try {
        return breakpoint.is_satisfied(session_, hit.trigger);
    } catch (const RequestError& error) {
        log_ += fmt::format("cannot evaluate the breakpoint's condition: {}\n", error.what());
        return true;
    }
}

/// Counts a hit whose condition is satisfied, and logs it if it is a log point. Returns whether it stops the program.
bool Debugger::count_hit(const Hit& hit) {
    const ResolvedBreakpoint& breakpoint = *hit.breakpoint->resolved;
    const i64 hit_count = ++hit.breakpoint->hit_count;
    if (breakpoint.hit_condition && breakpoint.hit_condition->evaluate({&hit_count, 1}) == 0) return false;
    if (breakpoint.log_parts.empty()) return true;
    timeline_.seek(hit.clock);
    try {
        log_ += breakpoint.format_log_message(timeline_.get_machine()) + '\n';
    } catch (const RequestError& error) {
        log_ += fmt::format("cannot evaluate the log message: {}\n", error.what());
    }
    return false;
}

bool Debugger::prepare_findings(Cycles clock) {
    if (!options.stops_on_findings) return true;
    if (!findings_) findings_.emplace(timeline_, session_.get_symbols());
    return findings_->advance_towards(clock);
}

std::span<const Finding> Debugger::list_findings(Cycles start, Cycles end) const {
    if (!options.stops_on_findings || !findings_ || start >= end) return {};
    const std::vector<Finding>& findings = findings_->get_findings();
    return {std::ranges::lower_bound(findings, start, {}, &Finding::clock),
            std::ranges::lower_bound(findings, end, {}, &Finding::clock)};
}

std::optional<Cycles> Debugger::find_first_finding(Cycles end_clock) {
    for (bool is_complete = false; !is_complete;) {
        is_complete = prepare_findings(end_clock);
        if (const auto findings = list_findings(0, end_clock + 1); !findings.empty()) return findings.front().clock;
    }
    return std::nullopt;
}

Stop Debugger::make_finding_stop(const Finding& finding) {
    reported_finding_clock_ = finding.clock;
    return finish_motion(finding.clock, make_exception_stop(finding.diagnostic));
}

void Debugger::apply_edit(std::function<void(bench::Machine&)> change, std::vector<bench::MemoryRange> written_ranges) {
    restore_position();
    if (is_at_end() && timeline_.get_end()->termination)
        fail_request("the program has ended, so its state cannot be changed; step back first");
    timeline_.apply_edit(std::move(change), std::move(written_ranges));
    if (findings_) findings_->handle_edit(position_.clock);
    extra_stop_clock_ = std::min(extra_stop_clock_, position_.clock);
    position_.call_level = std::min(position_.call_level, count_entered_calls());
}

}  // namespace wick::editor::dap
