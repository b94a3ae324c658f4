#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "editor/message_framing.hpp"

namespace wick::editor::dap {

/// One session of the Debug Adapter Protocol, independent of its transport.
class Adapter {
public:
    /// Receives the JSON text of each response and event.
    using MessageSink = std::function<void(std::string_view)>;

    explicit Adapter(MessageSink send);
    Adapter(const Adapter&) = delete;
    Adapter& operator=(const Adapter&) = delete;
    ~Adapter();

    /// Sends one response to `message`, which is an error if the message is malformed.
    void handle_message(const FramedMessage& message);
    /// While the program runs, the owner must call `run_slice` whenever no message is waiting.
    bool is_running() const;
    void run_slice();
    bool is_disconnected() const;

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace wick::editor::dap
