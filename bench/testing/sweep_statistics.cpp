#include "bench/testing/sweep_statistics.hpp"

#include <algorithm>
#include <atomic>

#include "support/message_format.hpp"

namespace wick::bench::testing {

void SweepStatistics::add_call(RoutineCaller& caller, i64 call_index, Verdict& verdict) {
    verdict.reset();
    const session::RunResult& result = caller.make_call(call_index, verdict);
    if (!verdict.has_passed()) ++failure_count;
    if (!verdict.has_passed() && !first_failure_index) first_failure_index = call_index;
    if (caller.has_aborted()) {
        aborted_call_index = call_index;
        return;
    }
    has_written_results |= caller.has_written_results();
    SweepTiming measured{{.includes_firmware = result.includes_firmware}, call_index};
    measured.timing.add_sample(result.cycles);
    call_timing.merge(measured);
    if (const std::optional<Cycles> cycles = caller.get_reference_cycles()) reference_timing.add_sample(*cycles);
    budget_timings.resize(result.timings.size());
    for (std::size_t i = 0; i < budget_timings.size(); ++i) budget_timings[i].merge({result.timings[i], call_index});
}

void SweepStatistics::merge(const SweepStatistics& later) {
    if (aborted_call_index) return;
    call_timing.merge(later.call_timing);
    reference_timing.merge(later.reference_timing);
    budget_timings.resize(std::max(budget_timings.size(), later.budget_timings.size()));
    for (std::size_t i = 0; i < later.budget_timings.size(); ++i) budget_timings[i].merge(later.budget_timings[i]);
    has_written_results |= later.has_written_results;
    failure_count += later.failure_count;
    if (!first_failure_index) first_failure_index = later.first_failure_index;
    aborted_call_index = later.aborted_call_index;
}

SweepStatistics run_sweep(const Plan& plan, const session::Session& initial_session,
                          const debug::RuntimeChecker* checker, WorkerPool& workers,
                          const std::function<void(double)>& on_progress) {
    constexpr i64 max_chunk_count = 512;
    const i64 call_count = plan.sweep.count_calls();
    const i64 chunk_size = (call_count + max_chunk_count - 1) / max_chunk_count;
    std::vector<SweepStatistics> chunks((call_count + chunk_size - 1) / chunk_size);
    std::atomic<bool> is_aborted = false;

    workers.run_in_parallel(chunks.size(), [&](const WorkerPool::IndexSource& take_index) {
        RoutineCaller caller(plan, initial_session, checker);
        Verdict verdict;
        // Threads take chunks in ascending order, so all chunks before an aborted one are completed.
        for (std::optional<std::size_t> chunk_index; !is_aborted && (chunk_index = take_index());) {
            SweepStatistics statistics;
            const i64 first_index = static_cast<i64>(*chunk_index) * chunk_size;
            const i64 end_index = std::min(first_index + chunk_size, call_count);
            for (i64 index = first_index; index < end_index && !statistics.aborted_call_index; ++index) {
                statistics.add_call(caller, index, verdict);
            }
            if (statistics.aborted_call_index) is_aborted = true;
            chunks[*chunk_index] = std::move(statistics);
            if (on_progress) on_progress(static_cast<double>(first_index) / static_cast<double>(call_count));
        }
    });

    SweepStatistics total;
    for (const SweepStatistics& chunk : chunks) total.merge(chunk);
    return total;
}

void summarize_calls(const Plan& plan, const SweepStatistics& statistics, std::optional<u32> routine_bytes,
                     TestResult& result) {
    const auto& [timing, slowest_call_index] = statistics.call_timing;
    std::optional<CycleLimit> limit;
    if (!plan.cycle_limits.empty()) limit = plan.cycle_limits.front().expected;
    result.measurements.push_back({"call " + plan.call_name, timing, limit, routine_bytes});

    if (plan.same_as) {
        const std::string& name = plan.same_as->expected.name;
        const double speed_up = statistics.reference_timing.get_mean() / timing.get_mean();
        result.measurements.push_back({"same_as " + name, statistics.reference_timing});
        result.speed_up = speed_up;
        const bool includes_firmware = timing.includes_firmware || statistics.reference_timing.includes_firmware;
        result.remarks.push_back(
            fmt::format("speed-up over {}: {:.2f}x{}", name, speed_up, includes_firmware ? "*" : ""));
        if (const TomlValue* results = plan.keys.find_entry("results"); results && !statistics.has_written_results) {
            result.failures.push_back(results->make_error(
                diag::ineffective_check,
                "neither {} nor {} writes anything that 'results' lists, so the comparison cannot fail", plan.call_name,
                name));
        }
    }

    const Sweep& sweep = plan.sweep;
    if (sweep.count_calls() == 1) return;
    SweepSummary summary{sweep.count_calls(), statistics.failure_count, "", sweep.format_input(slowest_call_index)};
    if (sweep.sample_size) result.remarks.push_back(fmt::format("a sample of the inputs, from seed {}", sweep.seed));
    if (statistics.first_failure_index) {
        summary.first_failing_input = sweep.format_input(*statistics.first_failure_index);
        result.remarks.push_back(fmt::format("{} of {} failed; first failing: {}", format_number(summary.failure_count),
                                             format_count(summary.call_count, "call"), summary.first_failing_input));
    }
    const std::string violation =
        limit && timing.max > limit->cycles ? ", " + limit->format_violation(timing.max, timing.includes_firmware) : "";
    result.remarks.push_back(
        fmt::format("slowest: {} ({} cycles{})", summary.slowest_input, format_number(timing.max), violation));
    result.sweep = std::move(summary);
}

}  // namespace wick::bench::testing
