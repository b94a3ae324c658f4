#include "editor/history/finding_recorder.hpp"

#include <algorithm>
#include <utility>

namespace wick::editor::history {
namespace {

/// Makes each batch one step, and reports the clock value at which it starts.
class SingleStepObserver final : public bench::debug::Observer {
public:
    explicit SingleStepObserver(std::function<void(Cycles)> on_step) : on_step_(std::move(on_step)) {}

    DetailLevel get_detail_level() const override { return DetailLevel::single_steps; }
    void process_batch(const bench::debug::StepBatch& batch, const bench::Machine& /*machine*/) override {
        on_step_(batch.clock);
    }

private:
    std::function<void(Cycles)> on_step_;
};

Replayer make_checked_replayer(bench::Machine& machine, const InputLog& inputs, bench::debug::RuntimeChecker& checker) {
    Replayer replayer(machine, inputs);
    replayer.on_input = [&checker](const Input& input) {
        for (const bench::MemoryRange range : input.written_ranges) checker.mark_initialized(range);
    };
    return replayer;
}

}  // namespace

FindingRecorder::FindingRecorder(const Timeline& timeline, const bench::debug::SourceMap& map)
    : timeline_(timeline), map_(map) {
    restart();
}

void FindingRecorder::restart() {
    machine_ = timeline_.make_initial_machine();
    checker_.emplace(map_, *machine_);
    findings_.clear();
    has_checked_end_ = false;
    part_start_clock_.reset();
    bench::debug::ObserverSet observers;
    observers.add_observer(*checker_);
    make_checked_replayer(*machine_, timeline_.get_inputs(), *checker_).apply_initial_inputs(observers);
}

void FindingRecorder::restore_part_start() {
    machine_->restore_checkpoint(part_start_state_);
    checker_.emplace(*part_start_checker_);
    findings_.resize(checker_->get_finding_count());
    has_checked_end_ = false;
}

void FindingRecorder::handle_edit(Cycles clock) {
    if (clock > machine_->get_clock()) return;
    if (part_start_clock_ && *part_start_clock_ < clock) return restore_part_start();
    restart();
}

void FindingRecorder::add_new_findings(Cycles clock) {
    if (checker_->get_finding_count() == findings_.size()) return;
    const std::vector<Diagnostic> diagnostics = checker_->get_diagnostics();
    while (findings_.size() < diagnostics.size()) findings_.push_back({clock, diagnostics[findings_.size()]});
}

void FindingRecorder::run_checker(Cycles end_clock, bool is_single_stepping) {
    SingleStepObserver step_observer([this](Cycles clock) { add_new_findings(clock); });
    bench::debug::ObserverSet observers;
    observers.add_observer(*checker_);
    if (is_single_stepping) observers.add_observer(step_observer);
    make_checked_replayer(*machine_, timeline_.get_inputs(), *checker_).run_until({.clock = end_clock}, observers);
}

bool FindingRecorder::advance_towards(Cycles clock) {
    constexpr Cycles max_part_cycles = 1 << 20;
    if (const Cycles start_clock = machine_->get_clock(); start_clock < clock) {
        part_start_clock_ = start_clock;
        part_start_state_ = machine_->save_checkpoint();
        part_start_checker_.emplace(*checker_);
        const Cycles end_clock = std::min(start_clock + max_part_cycles, timeline_.get_recorded_clock());
        run_checker(end_clock, /*is_single_stepping=*/false);
        if (checker_->get_finding_count() != findings_.size()) {
            restore_part_start();
            run_checker(end_clock, /*is_single_stepping=*/true);
        }
    }
    const std::optional<Timeline::End>& end = timeline_.get_end();
    if (end && machine_->get_clock() >= end->clock && !std::exchange(has_checked_end_, true)) {
        checker_->end_run(*machine_, end->termination.value_or(bench::StopReason::clock));
        add_new_findings(end->clock);
    }
    return machine_->get_clock() >= clock;
}

}  // namespace wick::editor::history
