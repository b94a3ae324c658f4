#include "editor/player/budget_meter.hpp"

namespace wick::editor::player {

BudgetMeter::BudgetMeter(bench::session::Session& session, std::span<const Budget> budgets)
    : breakpoints_(session.get_machine()), stopwatches_(session, breakpoints_) {
    for (const Budget& budget : budgets) stopwatches_.add_section(budget.section);
}

void BudgetMeter::update_readings(std::span<BudgetReading> readings) {
    for (std::size_t index = 0; index < readings.size(); ++index) {
        BudgetReading& reading = readings[index];
        reading.active_calls = stopwatches_.get_active_calls(index);
        const bench::session::Timing timing = stopwatches_.take_timing(index);
        stopwatches_.adopt_active_calls(index, reading.active_calls);
        if (timing.count != 0) reading.latest_cycles = timing.max;
        reading.timing.merge(timing);
    }
}

void BudgetMeter::restore_readings(std::span<const BudgetReading> readings) {
    for (std::size_t index = 0; index < readings.size(); ++index) {
        stopwatches_.take_timing(index);
        stopwatches_.adopt_active_calls(index, readings[index].active_calls);
    }
}

}  // namespace wick::editor::player
