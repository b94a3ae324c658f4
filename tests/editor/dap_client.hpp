#pragma once

#include <nlohmann/json.hpp>

#include "editor/dap/adapter.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {

/// Drives a debug adapter in this process, one request at a time.
class DapClient {
public:
    using Json = nlohmann::json;

    explicit DapClient(const Json& initialize_arguments = Json::object());

    /// Writes `source` to `file_name`, launches it or the `program` of `arguments` with `stopOnEntry`, and returns the
    /// body of the `stopped` event.
    Json launch(const std::string& file_name, std::string_view source, Json arguments = Json::object());

    /// Returns the response to a message with the body `text`.
    Json send_text(const editor::FramedMessage& text);
    Json send_request(const std::string& command, Json arguments = Json::object());
    /// Returns the body of the response. Throws if the request fails.
    Json request(const std::string& command, Json arguments = Json::object());
    /// Returns the message of a request that fails, or "" if it succeeds.
    std::string get_error(const std::string& command, Json arguments = Json::object());
    /// Makes a request, and runs the program until it stops. Returns the body of the `stopped` or `exited` event.
    Json run_until_stop(const std::string& command, Json arguments = Json::object());
    void run_slices(int count);

    /// Returns the number of the only line of the launched source that contains `text`, counted from 1.
    int find_line(std::string_view text) const;
    /// Sets a breakpoint with the members of `options` at that line, and no other. Returns its description.
    Json set_line_breakpoint(std::string_view text, Json options = Json::object());
    /// Returns the trimmed source line of each stack frame that has one, separated by " < ".
    std::string describe_stack();
    i64 evaluate(const std::string& expression);
    /// Returns the reference of a scope.
    Json find_scope(const std::string& name);
    /// Returns the variables of a container by name.
    Json list_variables(const Json& reference);
    /// Returns the text of the `output` events since the previous call.
    std::string take_output();

    TemporaryDirectory directory;
    std::vector<Json> events;

private:
    Json response_;
    int sequence_number_ = 0;
    std::string path_;
    std::vector<std::string> lines_;
    std::string output_;
    editor::dap::Adapter adapter_;
};

}  // namespace wick::test
