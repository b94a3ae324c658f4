#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

namespace wick::editor {

/// Passes values from any number of threads to one thread, in order.
template <typename Value>
class BlockingQueue {
public:
    void push(Value value) {
        const std::scoped_lock lock(mutex_);
        values_.push_back(std::move(value));
        has_values_.notify_one();
    }
    Value wait_and_pop() {
        std::unique_lock lock(mutex_);
        has_values_.wait(lock, [&] { return !values_.empty(); });
        Value value = std::move(values_.front());
        values_.pop_front();
        return value;
    }
    bool empty() {
        const std::scoped_lock lock(mutex_);
        return values_.empty();
    }

private:
    std::mutex mutex_;
    std::condition_variable has_values_;
    std::deque<Value> values_;
};

}  // namespace wick::editor
