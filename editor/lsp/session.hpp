#pragma once

#include <functional>

#include "editor/lsp/protocol.hpp"
#include "editor/message_framing.hpp"

namespace wick::editor::lsp {

/// The state of the protocol for one client. It has no threads and does no I/O but reading files.
class Session {
public:
    /// `send_body` receives the body of each outgoing message.
    Session(std::function<void(const std::string&)> send_body, std::string_view version,
            assembler::engine::AssemblyOptions default_options = {})
        : send_body_(std::move(send_body)), version_(version) {
        workspace_.default_options = std::move(default_options);
    }

    /// Handles one message. A malformed message gets an error reply.
    void handle_message(const FramedMessage& body);
    /// Assembles and publishes diagnostics, if anything has changed.
    void process_changes();

    /// Returns the tests to run for the code lenses, by main source, if that has become necessary.
    std::optional<std::map<Path, std::vector<SourceTest>>> take_pending_tests();
    void set_measured_cycles(std::map<Path, MeasuredCycles> cycles);

    bool has_exited() const { return has_exited_; }
    int get_exit_status() const { return is_shut_down_ ? 0 : 1; }

private:
    void send_message(Json message) const;
    void log_error(std::string_view text) const;
    void request_refresh(std::string_view feature);
    void register_file_watcher();
    Json handle_request(std::string_view method, const Json& params);
    Json initialize_session(const Json& params);
    void add_root(const Json& uri);
    void handle_notification(std::string_view method, const Json& params);
    void apply_changes(const Json& params);
    void publish_diagnostics();

    std::function<void(const std::string&)> send_body_;
    std::string_view version_;
    ClientCapabilities client_;
    Workspace workspace_;
    std::vector<Path> files_with_diagnostics_;
    std::map<Path, std::vector<SourceTest>> open_tests_;  ///< by the path of each open project's main source
    i64 request_count_ = 0;
    bool is_initialized_ = false, is_shut_down_ = false, has_exited_ = false;
    bool has_changes_ = false, has_disk_changes_ = false, needs_measurement_ = false;
};

}  // namespace wick::editor::lsp
