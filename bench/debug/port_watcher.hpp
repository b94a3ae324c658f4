#pragma once

#include <utility>
#include <vector>

#include "bench/debug/trace.hpp"

namespace wick::bench::debug {

/// Prints each IN and OUT of the watched Z80 ports, with the beam's position, the value and the source line.
class PortWatcher : public Observer {
public:
    /// A port below $100 matches the low byte of the address, as the operand of `OUT (n),A` does.
    PortWatcher(const SourceMap& map, std::vector<u16> ports, LineSink sink)
        : map_(&map), ports_(std::move(ports)), sink_(std::move(sink)) {}

    DetailLevel get_detail_level() const override { return DetailLevel::steps; }
    bool needs_device_events() const override { return true; }
    void process_batch(const StepBatch& batch, const Machine& machine) override;

private:
    const SourceMap* map_;
    std::vector<u16> ports_;
    LineSink sink_;
};

}  // namespace wick::bench::debug
