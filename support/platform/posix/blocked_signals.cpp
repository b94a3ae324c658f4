#include "support/platform/blocked_signals.hpp"

#include <array>
#include <atomic>
#include <csignal>

namespace wick {
namespace {

constexpr std::array signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

// Signal handlers are process-wide, so only one instance may exist at a time.
std::mutex instance_mutex;
std::array<struct sigaction, signals.size()> previous_actions;
std::atomic<int> pending_signal;

void record_signal(int number) { pending_signal = number; }

}  // namespace

BlockedSignals::BlockedSignals() : lock_(instance_mutex) {
    for (std::size_t i = 0; i < signals.size(); ++i) {
        ::sigaction(signals[i], nullptr, &previous_actions[i]);
        if (previous_actions[i].sa_handler == SIG_IGN) continue;  // as under nohup
        struct sigaction action{};
        action.sa_handler = signals[i] == SIGXFSZ ? SIG_IGN : record_signal;
        action.sa_flags = SA_RESTART;
        ::sigaction(signals[i], &action, nullptr);
    }
}

BlockedSignals::~BlockedSignals() {
    for (std::size_t i = 0; i < signals.size(); ++i) ::sigaction(signals[i], &previous_actions[i], nullptr);
    if (const int number = pending_signal.exchange(0); number != 0) std::raise(number);
}

bool BlockedSignals::has_pending_signal() { return pending_signal != 0; }

}  // namespace wick
