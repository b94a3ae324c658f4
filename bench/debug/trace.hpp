// Observers that print a line for each instruction or watched access: --trace, --watch-read and --watch-write.
#pragma once

#include <functional>

#include "bench/debug/observer.hpp"
#include "bench/debug/source_map.hpp"

namespace wick::bench::debug {

/// Receives one line of text at a time, with its newline.
using LineSink = std::function<void(std::string_view)>;

/// Formats `frame`, the scan line and the cycle within the line, as in "    5:064:376".
std::string format_beam_position(i64 frame, BeamPosition beam);

/// Prints each instruction with the beam's position, its cycles, the registers that it changed and its source line.
class Tracer : public Observer {
public:
    Tracer(const SourceMap& map, LineSink sink) : map_(&map), sink_(std::move(sink)) {}

    DetailLevel get_detail_level() const override { return DetailLevel::single_steps; }
    void begin_run(const Machine& machine) override;
    void process_batch(const StepBatch& batch, const Machine& machine) override;

private:
    struct TracedRegister {
        std::size_t index;
        u32 value;
    };

    std::string format_register_changes(const Machine& machine);

    const SourceMap* map_;
    LineSink sink_;
    std::vector<TracedRegister> registers_;
    LinearAddress next_pc_ = 0;
    std::string next_text_;  ///< decoded before execution, because it may overwrite itself
};

struct Watchpoint {
    MemoryRange range;
    AccessKind kind = AccessKind::write;
};

/// Prints each access to watched memory with the beam's position, the value and the source line. The position is
/// that of the access for a device register, and that of the start of the instruction for memory.
class WatchpointLogger : public Observer {
public:
    WatchpointLogger(const SourceMap& map, std::vector<Watchpoint> watchpoints, LineSink sink)
        : map_(&map), watchpoints_(std::move(watchpoints)), sink_(std::move(sink)) {}

    DetailLevel get_detail_level() const override { return DetailLevel::accesses; }
    bool needs_device_events() const override { return map_->get_cpu() == Cpu::m68000; }
    void process_batch(const StepBatch& batch, const Machine& machine) override;

private:
    const SourceMap* map_;
    std::vector<Watchpoint> watchpoints_;
    LineSink sink_;
};

}  // namespace wick::bench::debug
