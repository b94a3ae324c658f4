#pragma once

#include <memory>
#include <optional>
#include <span>

#include "bench/debug/runtime_checker.hpp"
#include "bench/session/runner.hpp"
#include "bench/sound/recorder.hpp"
#include "bench/testing/plan.hpp"
#include "bench/testing/variation.hpp"

namespace wick::bench::testing {

/// One call of a sweep, or a repetition of it with a varied initial state.
struct CallInput {
    i64 index = 0;
    std::span<const BitFlip> variation;
    std::optional<Cycles> timeout;  ///< replaces the cycle limit of the test
};

/// A session that makes many calls of a plan, and rolls back to its initial state before each.
class TestFixture {
public:
    /// Copies `initial_checker` if it is not null. Without `is_reused`, the fixture makes only one call.
    TestFixture(const Plan& plan, session::Session initial_session, const debug::RuntimeChecker* initial_checker,
                bool is_reused);
    TestFixture(const TestFixture&) = delete;
    TestFixture& operator=(const TestFixture&) = delete;
    ~TestFixture() = default;

    /// Restores the initial state, assigns the sweep's values for `input`, and applies its variation.
    void prepare_call(const CallInput& input);
    /// Calls the routine in `request`, and stores the outcome in `result`.
    void call_routine(const CallInput& input);
    /// Makes later calls record their device accesses in `device_log`.
    void enable_device_log() { session.get_machine().set_device_log(&device_log); }
    /// Makes later calls set `sound_track`.
    void enable_sound_recording() {
        if (!sound_recorder_) sound_recorder_.emplace();
    }

    session::Session session;
    std::optional<debug::RuntimeChecker> checker;
    session::RunRequest request;  ///< may be modified until the first `prepare_call`
    session::RunResult result;
    DeviceLog device_log;                            ///< of the last call
    const sound::SoundTrack* sound_track = nullptr;  ///< of the last call, unless that crashed or reached its limit

private:
    const Sweep& sweep_;
    std::vector<i64> axis_values_;
    std::optional<sound::SoundRecorder> sound_recorder_;
    Checkpoint initial_state_;
    std::unique_ptr<session::Runner> runner_;  ///< created by the first `prepare_call`
};

}  // namespace wick::bench::testing
