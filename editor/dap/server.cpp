#include "editor/dap/server.hpp"

#include <chrono>
#include <thread>

#include "editor/blocking_queue.hpp"
#include "editor/dap/adapter.hpp"

namespace wick::editor::dap {

void run_debug_adapter(std::FILE* input, std::FILE* output) {
    // An empty element is the end of the input.
    const auto messages = std::make_shared<BlockingQueue<std::optional<FramedMessage>>>();
    std::thread([input, messages] {
        while (std::optional<FramedMessage> message = read_framed_message(input)) messages->push(std::move(message));
        messages->push(std::nullopt);
    }).detach();

    Adapter adapter([output](std::string_view body) { write_framed_message(output, body); });
    while (!adapter.is_disconnected()) {
        if (!adapter.is_running() || !messages->empty()) {
            const std::optional<FramedMessage> message = messages->wait_and_pop();
            if (!message) return;
            adapter.handle_message(*message);
        }
        // A short step ends before a request that the client has sent without waiting for it.
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(5);
        while (adapter.is_running() && !adapter.is_disconnected() && std::chrono::steady_clock::now() < deadline)
            adapter.run_slice();
    }
}

}  // namespace wick::editor::dap
