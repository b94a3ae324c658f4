// A machine is deterministic, so a run is defined by its initial state and its inputs.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "bench/debug/observer.hpp"
#include "bench/session/keyboard.hpp"

namespace wick::editor::history {

/// A change to the machine from outside the program: the start of a test's step or call, or an edit in a debugger.
struct Input {
    Cycles clock = 0;                            ///< the state at this clock value includes the change
    std::function<void(bench::Machine&)> apply;  ///< may be empty
    /// The keys for the frames that start before the next input. It may be null.
    std::shared_ptr<const bench::session::KeySchedule> keys;
    std::vector<bench::MemoryRange> written_ranges;
    bool begins_run = false;  ///< the program starts or resumes, or a routine is called
};

/// Inputs in clock order.
using InputLog = std::vector<Input>;

constexpr bool is_termination(bench::StopReason reason) {
    using enum bench::StopReason;
    return reason == returned || reason == exited || reason == crashed;
}

/// Runs a machine from any state of a run, and applies the inputs that it passes.
class Replayer {
public:
    /// `machine` and `inputs` must outlive the replayer.
    Replayer(bench::Machine& machine, const InputLog& inputs) : machine_(machine), inputs_(inputs) {}

    /// Applies the inputs at the first clock value of the run to a machine in its initial state.
    void apply_initial_inputs(bench::debug::ObserverSet& observers);
    /// Runs until `limit`, or until the program terminates and no input continues it. The machine must have no
    /// breakpoints.
    bench::StopReason run_until(const bench::RunLimit& limit, bench::debug::ObserverSet& observers);

    /// Is called after each input has been applied. It may be empty.
    std::function<void(const Input&)> on_input;

private:
    /// Applies the inputs from `first` on that are due. Returns whether there were any.
    bool apply_due_inputs(InputLog::const_iterator first, bench::debug::ObserverSet& observers);

    bench::Machine& machine_;
    const InputLog& inputs_;
};

}  // namespace wick::editor::history
