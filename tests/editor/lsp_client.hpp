#pragma once

#include <nlohmann/json.hpp>

#include "tests/harness/harness.hpp"

namespace wick::test {

/// Scripts a session with `wick lsp`: messages are queued, and `run_server` sends them and collects the output.
class LspClient {
public:
    using Json = nlohmann::json;

    explicit LspClient(Json capabilities = Json::object());

    std::string get_uri(const std::string& name) const;

    void queue_raw_text(std::string_view text) { input_ += text; }
    void queue_notification(const std::string& method, Json params);
    /// Returns the ID of the request.
    int queue_request(const std::string& method, Json params);
    void queue_open(const std::string& name, std::string_view text);
    void queue_change(const std::string& name, std::string_view text);
    /// Queues `textDocument/METHOD` for the file `name`. `line` and `character` count from 0.
    int queue_query(const std::string& method, const std::string& name, int line = 0, int character = 0,
                    Json params = Json::object());
    /// Makes the later messages wait until the server has asked for the code lenses to be refreshed.
    void queue_wait_for_refresh();

    /// Sends the queued messages, `shutdown` and `exit`, and returns the exit status.
    int run_server();

    const std::vector<Json>& get_messages() const { return messages_; }
    Json get_response(int id) const;
    Json get_result(int id) const { return get_response(id).at("result"); }
    /// Returns the last diagnostics that were published for the file `name`.
    Json get_diagnostics(const std::string& name) const;

    TemporaryDirectory directory;

private:
    void queue_message(Json message);

    std::string input_, early_input_;
    int request_count_ = 0;
    std::vector<Json> messages_;
};

/// Formats a location, or a range in the file `uri`, as "file:line:first-end", with the protocol's numbering.
std::string format_lsp_range(const nlohmann::json& range, const std::string& uri);
std::string format_lsp_locations(const nlohmann::json& locations);

}  // namespace wick::test
