#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "support/bytes.hpp"

namespace wick::bench::testing {

/// Distributes work over a fixed number of cores. Calls may be nested: tests and their sweeps share one pool.
class WorkerPool {
public:
    /// Returns the lowest item index that no thread has taken, or nothing if all are taken.
    using IndexSource = std::function<std::optional<std::size_t>()>;

    explicit WorkerPool(int core_count) : idle_core_count_(core_count - 1) {}

    /// Runs `work` on the calling thread, and on a new thread for each core that is or becomes idle while items remain.
    /// Returns when all threads have finished, and rethrows an exception from any of them.
    void run_in_parallel(std::size_t item_count, const std::function<void(const IndexSource&)>& work);

private:
    bool try_reserve_core();

    std::atomic<int> idle_core_count_;
};

}  // namespace wick::bench::testing
