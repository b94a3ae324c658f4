#pragma once

#include "assembler/engine/schedule.hpp"

namespace wick::assembler::engine {

/// The limits of one block. The cycles are those of 25 frames of an ST.
constexpr Cycles max_schedule_cycles = 4'000'000;
constexpr i64 max_schedule_slot_count = 100'000;

/// Distributes the work, in its order, over the gaps of the template. Throws ScheduleError if that is impossible.
SchedulePlan plan_schedule(const ScheduleInput& input);

}  // namespace wick::assembler::engine
