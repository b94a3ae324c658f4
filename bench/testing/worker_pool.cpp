#include "bench/testing/worker_pool.hpp"

#include <exception>
#include <mutex>
#include <system_error>
#include <thread>

namespace wick::bench::testing {

bool WorkerPool::try_reserve_core() {
    int idle_count = idle_core_count_.load();
    while (idle_count > 0 && !idle_core_count_.compare_exchange_weak(idle_count, idle_count - 1)) {
    }
    return idle_count > 0;
}

void WorkerPool::run_in_parallel(std::size_t item_count, const std::function<void(const IndexSource&)>& work) {
    std::atomic<std::size_t> next_index = 0;
    const IndexSource take_index = [&]() -> std::optional<std::size_t> {
        const std::size_t index = next_index++;
        return index < item_count ? std::optional(index) : std::nullopt;
    };
    std::mutex mutex;
    std::exception_ptr exception;
    const auto run_catching_exceptions = [&](const IndexSource& source) {
        try {
            work(source);
        } catch (...) {
            const std::lock_guard lock(mutex);
            exception = std::current_exception();
            next_index = item_count;
        }
    };

    std::vector<std::thread> threads;
    const auto spawn_threads = [&] {
        while (next_index + threads.size() < item_count && try_reserve_core()) {
            try {
                threads.emplace_back([&] {
                    run_catching_exceptions(take_index);
                    ++idle_core_count_;
                });
            } catch (const std::system_error&) {
                return;  // A memory or thread limit was reached. The core stays reserved, so fewer threads run.
            }
        }
    };
    run_catching_exceptions([&] {
        const std::optional<std::size_t> index = take_index();
        spawn_threads();
        return index;
    });

    // While this thread waits, its core is available to a sweep in another thread.
    if (!threads.empty()) ++idle_core_count_;
    for (std::thread& thread : threads) thread.join();
    if (!threads.empty()) --idle_core_count_;
    if (exception) std::rethrow_exception(exception);
}

}  // namespace wick::bench::testing
