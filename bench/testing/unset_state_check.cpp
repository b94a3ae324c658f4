#include "bench/testing/unset_state_check.hpp"

#include <algorithm>

#include "bench/firmware/basic/rom_addresses.hpp"
#include "bench/sound/comparison.hpp"
#include "bench/testing/run_command.hpp"
#include "bench/testing/screen_comparison.hpp"

namespace wick::bench::testing {
namespace {

/// Returns the number of repetitions of a call of `cycles` that fit in `cycle_budget`, at most `max_count`.
i64 count_affordable_repetitions(Cycles cycles, Cycles cycle_budget, i64 max_count) {
    return std::min(cycle_budget / std::max<Cycles>(cycles, 1), max_count);
}

/// Returns whether `log` reads the sound chip, or writes a register before it has selected one.
bool uses_sound_chip_state(const DeviceLog& log) {
    bool has_selected = false;
    for (const DeviceEvent& event : log) {
        if (event.device != Device::psg) continue;
        if (event.kind == AccessKind::read || (event.register_index && !has_selected)) return true;
        has_selected = true;
    }
    return false;
}

/// Returns the last border colour that was written to a Spectrum's ULA, or 0.
u32 find_final_border(const DeviceLog& log) {
    const auto writes = std::ranges::find_last_if(
        log, [](const DeviceEvent& event) { return event.device == Device::ula && event.kind == AccessKind::write; });
    return writes.empty() ? 0 : writes.front().value & 7U;
}

}  // namespace

UnsetStateCheck::UnsetStateCheck(const Plan& plan, CallEvaluator& original, CallEvaluator& repeated)
    : plan_(plan),
      call_count_(plan.sweep.count_calls()),
      original_(original),
      repeated_(repeated),
      tracker_(plan, original.fixture.session) {
    original.fixture.request.call_observers.push_back(&tracker_);
    for (TestFixture* fixture : {&original.fixture, &repeated.fixture}) {
        fixture->enable_device_log();
        if (plan.sound) fixture->enable_sound_recording();
    }
    if (original.same_as) {
        TestFixture& reference = original.same_as->get_reference_fixture();
        reference.request.call_observers.push_back(
            &reference_tracker_.emplace(original.same_as->get_reference_plan(), reference.session));
    }

    const UnsetState& state = tracker_.get_state();
    for (const RegisterPart& part : state.get_register_parts()) {
        Variation& registers = part.unit ? cpu_registers_ : sound_registers_;
        const auto index = static_cast<u32>(*part.whole_register.register_index);
        if (registers.empty() || registers.back().target != index) registers.push_back({index, 0, true});
        registers.back().mask |= part.mask;
    }

    const Machine& machine = original.fixture.session.get_machine();
    if (const std::optional<session::Cell> iy = session::find_register(machine, "iy"))
        firmware_register_ = {static_cast<u32>(*iy->register_index), iy->get_mask(), true};
    const auto add_checked_cell = [&](const session::Cell& cell) {
        if (!cell.register_index)
            return state.append_unset_bytes(checked_variables_, {cell.address, cell.bits / 8}, machine);
        has_sound_register_check_ |= std::ranges::contains(sound_registers_, *cell.register_index, &BitFlip::target);
    };
    for (const StateVariable& variable : plan.variables) add_checked_cell(variable.cell);
    for (const auto& [value, source] : plan.values) add_checked_cell(value.cell);
    for (const auto& [cell, source] : plan.preserved_cells) add_checked_cell(cell);
    if (plan.same_as) std::ranges::for_each(plan.same_as->expected.registers, add_checked_cell);
    for (const auto& [memory, source] : plan.memory) state.append_unset_bytes(checked_memory_, memory.range, machine);
}

/// Returns true for the first and the last call of a sweep, and for some that are spread between them.
bool UnsetStateCheck::is_searched_call(i64 call_index) const {
    // An odd interval varies the last axis, whose size is often a power of two.
    return call_index % (call_count_ / 12 | 1) == 0 || call_index == call_count_ - 1;
}

void UnsetStateCheck::begin_call(i64 call_index, const Verdict& verdict) {
    const bool tracks_registers = verdict.is_reporting() || is_searched_call(call_index);
    tracker_.set_register_tracking(tracks_registers);
    if (reference_tracker_) reference_tracker_->set_register_tracking(tracks_registers);
}

void UnsetStateCheck::evaluate(i64 call_index, Verdict& verdict) {
    // BudgetCheck reports a budget that the unvaried call violates.
    if (add_budget_failures(original_.fixture.result, silent_verdict_)) return;
    call_index_ = call_index;
    if (plan_.screen) screen_ = original_.fixture.session.get_machine().encode_screen_file();
    collect_reads();
    collect_unset_locations();

    variation_ = locations_;
    if (is_failing(variation_) || has_failing_random_values() || has_failing_byte_value() ||
        is_failing_with_firmware_register())
        verdict.add_failure([&] { return explain_failure(verdict); });
}

void UnsetStateCheck::collect_reads() {
    reads_.clear();
    const session::ProgramSymbols* symbols = &original_.fixture.session.get_symbols();
    for (const UnsetRead& read : tracker_.get_register_reads()) reads_.push_back({read, symbols});
    for (const UnsetRead& read : tracker_.get_memory_reads()) reads_.push_back({read, symbols});
    if (!reference_tracker_) return;

    symbols = &original_.same_as->get_reference_fixture().session.get_symbols();
    for (const UnsetRead& read : reference_tracker_->get_register_reads()) reads_.push_back({read, symbols});
    for (UnsetRead read : reference_tracker_->get_memory_reads()) {
        const std::optional<LinearAddress> address = original_.same_as->find_tested_address(read.location.target);
        if (!address || tracker_.get_state().get_unset_bits(*address) == 0) continue;
        read.location.target = *address;
        reads_.push_back({read, symbols});
    }
}

void UnsetStateCheck::collect_unset_locations() {
    locations_ = checked_variables_;
    for (const BitFlip& byte : checked_memory_) {
        if (!tracker_.has_accessed(byte.target)) locations_.push_back(byte);
    }
    for (const auto& [read, symbols] : reads_) {
        if (!read.location.is_register) locations_.push_back(read.location);
    }
    tracker_.get_state().append_device_inputs(locations_, original_.fixture.device_log);
    if (original_.same_as)
        tracker_.get_state().append_device_inputs(locations_, original_.same_as->get_reference_fixture().device_log);
    std::ranges::sort(locations_, {}, &BitFlip::target);
    locations_.erase(std::ranges::unique(locations_, {}, &BitFlip::target).begin(), locations_.end());

    locations_.insert(locations_.begin(), cpu_registers_.begin(), cpu_registers_.end());
    if (original_.fixture.result.includes_firmware && firmware_register_)
        std::erase_if(locations_, [&](const BitFlip& flip) { return flip.overlaps(*firmware_register_); });
    if (has_sound_register_check_ || uses_sound_chip_state(original_.fixture.device_log) ||
        (original_.same_as && uses_sound_chip_state(original_.same_as->get_reference_fixture().device_log))) {
        locations_.append_range(sound_registers_);
    }
}

bool UnsetStateCheck::has_failing_random_values() {
    constexpr i64 initial_call_count = 256, sampling_interval = 64;
    u64 random_bits = mix_bits(call_index_);
    if (call_index_ >= initial_call_count && random_bits % sampling_interval != 0) return false;

    const i64 max_count = std::clamp<i64>(1024 / call_count_, 2, 32);
    const i64 count = count_affordable_repetitions(original_.fixture.result.cycles, 2'000'000, max_count);
    for (i64 i = 0; i < std::max<i64>(count, 2); ++i) {
        variation_ = locations_;
        randomize_variation(variation_, random_bits);
        if (is_failing(variation_)) return true;
    }
    return false;
}

/// Finds a dependency on one particular value, such as a comparison with a constant, which random values rarely hit.
bool UnsetStateCheck::has_failing_byte_value() {
    if (!is_searched_call(call_index_)) return false;
    const Cycles cycles = original_.fixture.result.cycles;
    const auto search_reads = [&](UnsetUse use, i64 repetitions_left) {
        for (const auto& [read, symbols] : reads_) {
            const BitFlip& location = read.location;
            const auto is_same_location = [&](const BitFlip& varied) { return varied.overlaps(location); };
            if (read.use != use || std::ranges::none_of(locations_, is_same_location)) continue;
            for (u32 mask = location.mask; mask != 0; mask = (mask - 1) & location.mask) {
                if (repetitions_left-- <= 0) return false;
                variation_ = {{location.target, mask, location.is_register}};
                if (is_failing(variation_)) return true;
            }
        }
        return false;
    };
    if (call_index_ != 0) return search_reads(UnsetUse::operand, count_affordable_repetitions(cycles, 2'000'000, 512));
    return search_reads(UnsetUse::operand, count_affordable_repetitions(cycles, 20'000'000, 2048)) ||
           search_reads(UnsetUse::copy, count_affordable_repetitions(cycles, 1'000'000, 1024));
}

/// The firmware replaces an IY of 0 in a cold call. With IY already valid, it does not hide a routine's own `ld iy,0`.
bool UnsetStateCheck::is_failing_with_firmware_register() {
    if (!firmware_register_ || !original_.fixture.result.includes_firmware) return false;
    if (!std::ranges::any_of(cpu_registers_, [&](const BitFlip& flip) {
            return flip.overlaps(*firmware_register_) && flip.mask == firmware_register_->mask;
        })) {
        return false;
    }
    variation_ = {{firmware_register_->target, firmware::basic::variable::err_nr, true}};
    return is_failing(variation_);
}

bool UnsetStateCheck::is_failing(const Variation& variation) {
    silent_verdict_.reset();
    evaluate_repetition(variation, silent_verdict_);
    return !silent_verdict_.has_passed();
}

void UnsetStateCheck::evaluate_repetition(const Variation& variation, Verdict& verdict) {
    if (!repeated_.evaluate(original_.make_repetition(call_index_, variation), verdict)) return;
    add_budget_failures(repeated_.fixture.result, verdict);
    compare_screens(verdict);
    const Machine &machine = repeated_.fixture.session.get_machine(),
                  &original = original_.fixture.session.get_machine();
    if (repeated_.fixture.result.end_reason == session::RunEndReason::exited &&
        machine.get_exit_code() != original.get_exit_code()) {
        verdict.add_failure([&] {
            return plan_.keys.make_error(diag::exit_code_mismatch, "the exit code is {} instead of {}",
                                         machine.get_exit_code(), original.get_exit_code());
        });
    }
    if (!plan_.sound) return;
    const std::optional difference =
        sound::find_sound_difference(*original_.fixture.sound_track, *repeated_.fixture.sound_track,
                                     {.tolerance = plan_.sound_tolerance, .is_call = true});
    if (difference)
        verdict.add_failure(
            [&] { return plan_.sound->source.make_error(diag::sound_mismatch, "{}", difference->message); });
}

/// The expected file is compared with the unvaried call, so each repetition must produce the screen of that call.
void UnsetStateCheck::compare_screens(Verdict& verdict) const {
    if (!plan_.screen) return;
    const auto& [screen, source] = *plan_.screen;
    if (const Machine& machine = repeated_.fixture.session.get_machine(); machine.encode_screen_file() != screen_) {
        verdict.add_failure([&] {
            return source.make_error(diag::screen_mismatch, "the screen differs {}",
                                     compare_screen_memory(machine, screen_, machine.encode_screen_file())
                                         .value_or(ScreenDifference{})
                                         .summary);
        });
    } else if (screen.format == session::ScreenFormat::picture &&
               find_final_border(repeated_.fixture.device_log) != find_final_border(original_.fixture.device_log)) {
        verdict.add_failure([&] { return source.make_error(diag::screen_mismatch, "the border differs"); });
    }
}

bool UnsetStateCheck::add_budget_failures(const session::RunResult& result, Verdict& verdict) const {
    for (std::size_t i = 0; i < plan_.budgets.size(); ++i) {
        const Budget& budget = plan_.budgets[i];
        const session::Timing& timing = result.timings[i];
        const Cycles cycles = budget.limit.is_satisfied_by(timing.max) ? timing.min : timing.max;
        if (timing.count == 0 || budget.limit.is_satisfied_by(cycles)) continue;
        verdict.add_failure([&] {
            Diagnostic failure = budget.failure_template;
            failure.message =
                fmt::format("{} took {} cycles, {}", plan_.request.timed_sections[i].name, format_number(cycles),
                            budget.limit.format_violation(cycles, timing.includes_firmware));
            return failure;
        });
        return true;
    }
    return false;
}

std::optional<Diagnostic> UnsetStateCheck::explain_read(const BitFlip& flip) const {
    const std::string name = format_flip_location(flip, original_.fixture.session);
    const LocatedRead* first_read = nullptr;
    for (const LocatedRead& candidate : reads_) {
        if (!candidate.read.location.overlaps(flip)) continue;
        if (first_read == nullptr || candidate.read.use > first_read->read.use) first_read = &candidate;
    }
    if (first_read == nullptr) return std::nullopt;
    return first_read->symbols->make_diagnostic(first_read->read.pc, name + " is read here", Severity::note);
}

Diagnostic UnsetStateCheck::explain_failure(Verdict& reported_verdict) {
    constexpr std::size_t max_listed_count = 4;
    const session::Session& session = repeated_.fixture.session;
    const Variation cause = minimize_variation(variation_, session.get_machine(),
                                               [&](const Variation& candidate) { return is_failing(candidate); });
    const CallInput input = original_.make_repetition(call_index_, cause);
    session::RunRequest request = repeated_.make_replay_request(input);

    std::vector<std::string> names, conditions;
    std::vector<Diagnostic> read_notes;
    for (const BitFlip& flip : std::span(cause).first(std::min(cause.size(), max_listed_count))) {
        names.push_back(format_flip_location(flip, session));
        conditions.push_back(fmt::format("{} is initially {}", cause.size() == 1 ? "it" : names.back(),
                                         format_flip_value(flip, session.get_machine())));
        if (std::optional<Diagnostic> note = explain_read(flip)) read_notes.push_back(std::move(*note));
    }
    if (cause.size() > max_listed_count) names.push_back(fmt::format("{} others", cause.size() - max_listed_count));

    std::vector<Diagnostic> failures;
    Verdict verdict(failures, request, "");
    evaluate_repetition(cause, verdict);
    if (repeated_.fixture.result.end_reason == session::RunEndReason::limit) request.cycle_limit = input.timeout;
    reported_verdict.locate_failure({.varied_request = request});

    Diagnostic failure = failures.at(0);
    const auto add_note = [&](std::string message) {
        failure.notes.push_back({.severity = Severity::note, .message = std::move(message)});
    };
    const auto add_command_note = [&] {
        if (const auto command = format_run_command(plan_, session, request))
            add_note("to make that call: " + *command);
    };
    // That a value is overwritten needs no further explanation.
    if (failure.id == diag::value_not_preserved) {
        add_command_note();
        return failure;
    }
    failure.notes = std::move(read_notes);
    const bool is_read = !failure.notes.empty();
    add_note(fmt::format("if {}: {}", join(conditions, " and "), failure.message));
    add_command_note();
    if (!is_read && failure.id == diag::same_as_mismatch && !plan_.same_as->expected.memory) {
        add_note(std::string(results_hint));
    } else {
        add_note("initialise it in the routine, or give it a value with 'set', 'poke' or 'for_each'");
    }
    failure.id = diag::unset_state;
    failure.message = fmt::format("the result depends on {}, which the test does not set", join(names, " and "));
    return failure;
}

}  // namespace wick::bench::testing
