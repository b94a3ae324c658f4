#pragma once

#include "bench/debug/source_map.hpp"
#include "bench/machine.hpp"

namespace wick::bench::profiler {

/// Distinguishes labels that start routines from loop labels, which many sources do not declare as local.
class RoutineMap {
public:
    /// `machine` must hold the code of the layer `map`. The run began at the address `entry`.
    RoutineMap(const debug::SourceMap& map, const Machine& machine, LinearAddress entry);

    /// Returns the label of the routine that contains `linear_address`, or null.
    const debug::SourceMap::Label* find_routine_label(LinearAddress linear_address) const;

private:
    const debug::SourceMap* map_;
    std::map<LinearAddress, const debug::SourceMap::Label*>
        outer_labels_;  ///< the enclosing routine of each loop label
};

}  // namespace wick::bench::profiler
