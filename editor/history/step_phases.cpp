#include "editor/history/step_phases.hpp"

#include <limits>

#include "bench/debug/observer.hpp"

namespace wick::editor::history {
namespace {

/// Reports the start and the end of each phase. It observes no instructions.
class PhaseObserver final : public bench::debug::Observer {
public:
    PhaseObserver(std::function<void()> on_start, std::function<void()> on_end)
        : on_start_(std::move(on_start)), on_end_(std::move(on_end)) {}

    DetailLevel get_detail_level() const override { return DetailLevel::steps; }
    void begin_run(const bench::Machine& /*machine*/) override { on_start_(); }
    void process_batch(const bench::debug::StepBatch& /*batch*/, const bench::Machine& /*machine*/) override {}
    void end_run(const bench::Machine& /*machine*/, bench::StopReason /*stop*/) override {
        if (on_end_) on_end_();
    }

private:
    std::function<void()> on_start_, on_end_;
};

}  // namespace

bench::session::RunResult run_step_phases(bench::session::Session& session, bench::session::RunRequest step,
                                          std::function<void()> on_start, std::function<void()> on_end) {
    PhaseObserver observer(std::move(on_start), std::move(on_end));
    step.earlier_steps.clear();
    step.observers = {&observer};
    step.observation_start_clock = std::numeric_limits<Cycles>::max();
    return bench::session::run_program(session, step);
}

}  // namespace wick::editor::history
