#include "support/platform/blocked_signals.hpp"

#include <atomic>

#include "support/platform/windows/win32.hpp"

namespace wick {
namespace {

std::mutex instance_mutex;
std::atomic<bool> is_interrupted;

/// Runs in a thread of its own on Ctrl-C, on Ctrl-Break and when the console closes. It waits until no BlockedSignals
/// exists, and passes the event to the default handler, which ends the process.
BOOL WINAPI defer_console_event(DWORD /*event*/) {
    is_interrupted = true;
    const std::scoped_lock lock(instance_mutex);
    return FALSE;
}

}  // namespace

BlockedSignals::BlockedSignals() : lock_(instance_mutex) {
    // The handler stays installed, because its removal would wait for a running handler, which waits for the mutex.
    [[maybe_unused]] static const BOOL is_installed = ::SetConsoleCtrlHandler(defer_console_event, TRUE);
}

BlockedSignals::~BlockedSignals() {
    if (is_interrupted) ::ExitProcess(STATUS_CONTROL_C_EXIT);
}

bool BlockedSignals::has_pending_signal() { return is_interrupted; }

}  // namespace wick
