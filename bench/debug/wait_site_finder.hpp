#pragma once

#include <map>
#include <optional>

#include "bench/debug/interrupt_tracker.hpp"

namespace wick::bench::debug {

/// The instruction of a program at which it spends the most time.
struct WaitSite {
    enum class Kind : u8 {
        running,
        waiting,      ///< in HALT, STOP or a polling loop
        in_firmware,  ///< the instruction has entered the firmware
    };

    LinearAddress pc = 0;
    Kind kind = Kind::running;
};

/// Finds where a program waits at the end of a run. The final PC does not show that, because it may be in an interrupt
/// handler or in the firmware.
class WaitSiteFinder : public Observer {
public:
    /// Time is counted from `first_frame`. Earlier steps only identify the instruction that entered the firmware.
    explicit WaitSiteFinder(i64 first_frame) : first_frame_(first_frame) {}

    DetailLevel get_detail_level() const override { return DetailLevel::steps; }
    void begin_run(const Machine& /*machine*/) override;
    void process_batch(const StepBatch& batch, const Machine& machine) override;

    /// Returns a site in the main program. If that has not run and `includes_handlers` is set, returns one in an
    /// interrupt handler.
    std::optional<WaitSite> find_site(const Machine& machine, bool includes_handlers) const;

private:
    struct SiteCost {
        Cycles cycles = 0;
        Cycles firmware_cycles = 0;
        bool is_idle = false;
    };
    /// The main program, or its interrupt handlers.
    struct Context {
        std::optional<LinearAddress> last_pc;  ///< outside the ROM
        std::map<LinearAddress, SiteCost> sites;
    };

    i64 first_frame_;
    InterruptTracker interrupts_;
    Context main_, handlers_;
};

}  // namespace wick::bench::debug
