#pragma once

#include <limits>
#include <memory>
#include <string>

#include "bench/device_event.hpp"
#include "bench/recording.hpp"

namespace wick::bench {

/// The conditions that end a run. The defaults set no limit.
struct RunLimit {
    Cycles clock = std::numeric_limits<Cycles>::max();
    i64 frame = std::numeric_limits<i64>::max();
    bool stop_on_interrupt = false;
};

/// The reason why a run ended.
enum class StopReason : u8 {
    clock,       ///< at the first instruction boundary at or after `RunLimit::clock`
    frame,       ///< at the first instruction boundary in frame `RunLimit::frame`, before its interrupt is taken
    breakpoint,  ///< before the instruction and after any pending interrupt; the next run executes the instruction
    interrupt,   ///< the CPU has entered an interrupt handler: see `get_last_interrupt`
    recording_full,
    returned,  ///< the routine that was passed to `begin_call` has returned
    exited,    ///< the program has returned to BASIC or the desktop
    crashed,   ///< see `get_crash_reason`
};

struct InterruptEntry {
    Cycles clock = 0;  ///< when the CPU began the interrupt acknowledge
    u32 pc = 0;        ///< the address at which the interrupted code resumes
    u32 sp = 0;        ///< the stack pointer with which it resumes
};

/// The base class of the state that a machine stores in a Checkpoint. Each machine derives its own.
struct CheckpointState {
    virtual ~CheckpointState() = default;
};

/// The complete state of a machine at one time, except for its breakpoints and its device log. It is immutable, so
/// copies are cheap and threads may share it.
using Checkpoint = std::shared_ptr<const CheckpointState>;

/// Runs a machine, reports its time, and saves and restores its state. The calls are coarse: the CPU core makes no
/// virtual call inside `run`.
class ExecutionInterface {
public:
    virtual ~ExecutionInterface() = default;

    /// Runs until `limit` or another StopReason applies. Appends each step to `recording` unless it is null.
    virtual StopReason run(const RunLimit& limit, Recording* recording = nullptr) = 0;
    /// Pushes a return address that ends the run with StopReason::returned, and jumps to `address`. Takes no cycles.
    /// Wakes a CPU that waits in HALT or STOP, and also works after StopReason::exited.
    virtual void begin_call(u32 address) = 0;
    /// Moves the beam to `cycle` cycles after the frame interrupt. Executes nothing and does not advance the clock.
    virtual void seek_in_frame(Cycles cycle) = 0;
    /// Makes later runs append their device accesses to `log`; null detaches it. A clone starts with no log.
    virtual void set_device_log(DeviceLog* log) = 0;
    virtual DeviceLog* get_device_log() const = 0;

    [[nodiscard]] virtual Checkpoint save_checkpoint() = 0;
    /// Restores `checkpoint`, which this machine or a clone of it saved. If it is the checkpoint that was last saved or
    /// restored, the cost is proportional to the memory pages written since then; otherwise all RAM is copied.
    virtual void restore_checkpoint(const Checkpoint& checkpoint) = 0;

    virtual Cycles get_cycles_per_frame() const = 0;
    virtual Cycles get_cycles_per_line() const = 0;
    virtual Cycles get_clock() const = 0;
    virtual i64 get_frame() const = 0;
    /// Returns the number of cycles since the frame interrupt.
    virtual Cycles get_frame_cycle() const = 0;
    virtual BeamPosition get_beam_position() const = 0;
    /// Returns the part of the clock that was spent in built-in firmware, whose timing differs from the real ROM's.
    /// The count may be approximate, but it increases whenever firmware runs.
    virtual Cycles get_firmware_cycles() const = 0;

    /// Returns the most recent interrupt, whether or not `RunLimit::stop_on_interrupt` was set.
    virtual InterruptEntry get_last_interrupt() const = 0;
    /// Returns whether the CPU waits in HALT or STOP with every interrupt masked.
    virtual bool is_deadlocked() const = 0;
    /// Returns the description of the crash, after StopReason::crashed.
    virtual std::string get_crash_reason() const = 0;
    /// Returns whether StopReason::crashed means that the program uses hardware or a firmware call that wick does not
    /// emulate. The program itself has then not crashed, and reports say "unsupported".
    virtual bool has_used_unsupported_feature() const { return false; }
    /// Returns the argument of a TOS program's Pterm or Ptermres, after StopReason::exited.
    virtual i32 get_exit_code() const { return 0; }
    /// Returns the text that the program has printed through the firmware.
    virtual const std::string& get_console_text() const = 0;
};

}  // namespace wick::bench
