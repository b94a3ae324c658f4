#pragma once

#include <functional>

#include "bench/debug/runtime_checker.hpp"
#include "bench/session/operands.hpp"

namespace wick::bench::session {

struct KeyPress {
    i64 frame = 0;
    std::optional<i64> last_frame;  ///< empty for a tap, whose duration is automatic
    std::size_t key_index = 0;      ///< an index into InputInterface::get_key_names
    /// If it is set, the mouse moves by this distance in each of the frames, and no key is pressed.
    std::optional<MouseMovement> mouse_movement;
};

struct Assignment {
    Cell cell;
    i64 value = 0;
};

struct Poke {
    Address address;
    Bytes bytes;
};

/// Code to be timed: each call of the routine at `start`, or each section from `start` to the next arrival at `end`.
struct TimedSection {
    std::string name;
    Address start;
    std::optional<Address> end;
};

/// An address whose arrivals are counted.
struct ArrivalProbe {
    Address address;
    std::function<void(const Machine&)> on_arrival;  ///< may be empty
};

/// Specifies a run of the program, a call, or both. The assignments and pokes are applied before the call, or before
/// the run if there is no call.
struct RunRequest {
    /// The steps of a scenario that precede this one. They have no observers and no earlier steps of their own.
    std::vector<RunRequest> earlier_steps;
    i64 first_complete_frame = 0;  ///< the first frame that does not begin before this step

    std::optional<i64> frames;     ///< the frame count of the machine at which the run stops
    std::optional<Address> until;  ///< if `frames` is also set, the first condition that is met stops the run
    i64 arrival_count = 1;
    std::vector<KeyPress> key_presses;

    std::vector<Assignment> assignments;
    std::vector<Poke> pokes;
    std::shared_ptr<const linker::object::Floppy> inserted_disk;  ///< replaces the disk at the time of the pokes

    std::optional<Address> call;
    std::optional<Cycles> at_cycle;

    std::vector<TimedSection> timed_sections;
    std::vector<ArrivalProbe> arrival_probes;
    std::optional<Cycles> cycle_limit;  ///< overrides limits::default_run_cycles for each phase

    std::vector<debug::Observer*> observers;       ///< observe the whole run
    std::vector<debug::Observer*> call_observers;  ///< observe only the call
    debug::RuntimeChecker* checker = nullptr;      ///< observes the whole run, and is notified of pokes
    Cycles observation_start_clock = 0;            ///< the clock value at which observation starts
    i64 observation_start_frame = 0;               ///< observation also waits for this frame

    using FrameCallback = std::function<void(const Machine&)>;
    /// Called at the end of each frame, after the frame count has been incremented.
    FrameCallback on_frame;
    /// The first frame that is captured for VideoInterface::get_picture.
    std::optional<i64> first_captured_frame;

    /// Makes `on_frame` call `callback` after its existing callbacks.
    void add_frame_callback(FrameCallback callback);
};

/// Cycle statistics for the executions of one TimedSection.
struct Timing {
    i64 count = 0;
    Cycles min = 0;
    Cycles max = 0;
    Cycles total = 0;
    i64 worst_frame = 0;             ///< the frame in which the first execution with `max` cycles began
    Cycles worst_clock = 0;          ///< the clock value at which that execution began
    bool includes_firmware = false;  ///< the cycles include built-in firmware
    i64 abandoned_count = 0;         ///< the number of calls that did not return to their caller
    /// The elapsed cycles and the start frame of an execution that is in progress at the end of the run.
    std::optional<Cycles> unfinished_cycles;
    i64 unfinished_frame = 0;

    double get_mean() const { return count == 0 ? 0 : static_cast<double>(total) / static_cast<double>(count); }
    void add_sample(Cycles cycles, i64 frame = 0, Cycles clock = 0);
    /// Adds statistics that were measured after these.
    void merge(const Timing& later);
};

struct FramePosition {
    i64 frame = 0;
    Cycles cycle = 0;  ///< since the frame interrupt
    BeamPosition beam;
};

/// The arrivals at the address of one ArrivalProbe.
struct ArrivalStatistics {
    i64 arrival_count = 0;
    i64 call_count = 0;      ///< excludes the branches of a called routine to its own first instruction
    FramePosition earliest;  ///< the first arrival with the lowest cycle
    FramePosition latest;
};

enum class RunEndReason : u8 { frames, until, returned, exited, limit, crashed };
constexpr std::array<std::string_view, 6> end_reason_names{"frames", "until", "returned", "exited", "limit", "crashed"};
constexpr std::string_view get_name(RunEndReason end_reason) {
    return end_reason_names[static_cast<std::size_t>(end_reason)];
}
constexpr bool is_failure(RunEndReason end_reason) { return end_reason >= RunEndReason::limit; }

struct RunResult {
    RunEndReason end_reason = RunEndReason::frames;
    bool was_called = false;               ///< the call was made
    Cycles cycles = 0;                     ///< the duration of the call if there was one, or else of the whole run
    bool includes_firmware = false;        ///< `cycles` includes built-in firmware
    i64 arrival_count = 0;                 ///< the number of arrivals at `until`
    u32 call_sp = 0;                       ///< the CPU address of the return address of the call
    LinearAddress call_stack_address = 0;  ///< the same as a linear address, under the paging at the start of the call
    std::vector<Timing> timings;           ///< parallel to RunRequest::timed_sections
    std::vector<ArrivalStatistics> arrivals;  ///< parallel to RunRequest::arrival_probes, for the last phase
};

/// Returns whether the run crashed, reached its cycle limit, or stopped before the requested call.
inline bool has_failed(const RunRequest& request, const RunResult& result) {
    return is_failure(result.end_reason) || (request.call && !result.was_called);
}

/// Executes the earlier steps of `request` and then `request` on a session that has not run yet. Its `observers` and
/// frame capture apply to all steps. The machine remains in its final state.
RunResult run_program(Session& session, const RunRequest& request);

/// Parses `FRAME:KEY` or `FIRST..LAST:KEY`, with `+` between keys that are pressed simultaneously. A frame
/// with a leading `+` counts from the present frame of `session`.
std::vector<KeyPress> parse_key_presses(const Session& session, std::string_view text);
/// Parses `ROUTINE` or `FROM..TO`.
TimedSection parse_timed_section(const Session& session, std::string_view text);
Assignment parse_assignment(const Session& session, std::string_view cell, std::string_view value);
Poke make_poke(const Session& session, std::string_view address, Bytes bytes);

}  // namespace wick::bench::session
