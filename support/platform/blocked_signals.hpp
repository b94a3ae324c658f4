#pragma once

#include <mutex>

namespace wick {

/// Defers terminating signals, or a console's Ctrl-C, in all threads for its lifetime; the destructor delivers a
/// pending one. A write that exceeds `ulimit -f` fails with an error instead of a signal.
class BlockedSignals {
public:
    BlockedSignals();
    BlockedSignals(const BlockedSignals&) = delete;
    BlockedSignals& operator=(const BlockedSignals&) = delete;
    ~BlockedSignals();

    static bool has_pending_signal();

private:
    std::scoped_lock<std::mutex> lock_;
};

}  // namespace wick
