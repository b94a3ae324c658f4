#include "tests/editor/lsp_client.hpp"

#include <utility>

#include "support/platform/process.hpp"
#include "tests/editor/framed_messages.hpp"

namespace wick::test {

LspClient::LspClient(Json capabilities) {
    capabilities["workspace"]["codeLens"]["refreshSupport"] = true;
    queue_request("initialize", {{"rootUri", get_uri(".")}, {"capabilities", std::move(capabilities)}});
    queue_notification("initialized", Json::object());
}

std::string LspClient::get_uri(const std::string& name) const {
    // Wine's drive Z: is the host's root directory.
    return (get_environment_variable("WICK_WINE_DIRECTORY") ? "file:///Z:" : "file://") + (directory / name).string();
}

void LspClient::queue_message(Json message) {
    message["jsonrpc"] = "2.0";
    const std::string body = message.dump();
    input_ += fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

void LspClient::queue_notification(const std::string& method, Json params) {
    queue_message({{"method", method}, {"params", std::move(params)}});
}

int LspClient::queue_request(const std::string& method, Json params) {
    queue_message({{"id", ++request_count_}, {"method", method}, {"params", std::move(params)}});
    return request_count_;
}

void LspClient::queue_open(const std::string& name, std::string_view text) {
    queue_notification("textDocument/didOpen", {{"textDocument", {{"uri", get_uri(name)}, {"text", text}}}});
}

void LspClient::queue_change(const std::string& name, std::string_view text) {
    queue_notification("textDocument/didChange", {{"textDocument", {{"uri", get_uri(name)}}},
                                                  {"contentChanges", Json::array({{{"text", text}}})}});
}

int LspClient::queue_query(const std::string& method, const std::string& name, int line, int character, Json params) {
    params["textDocument"]["uri"] = get_uri(name);
    params["position"] = {{"line", line}, {"character", character}};
    return queue_request("textDocument/" + method, std::move(params));
}

void LspClient::queue_wait_for_refresh() { early_input_ = std::exchange(input_, {}); }

int LspClient::run_server() {
    queue_request("shutdown", {});
    queue_notification("exit", {});
    directory.write("../early-input", early_input_);
    directory.write("../input", input_);
    const std::string wait =
        early_input_.empty() ? "" : "timeout 60 sh -c 'until grep -q codeLens/refresh ../out; do sleep 0.02; done';";
    const ProcessResult result =
        directory.run(fmt::format("{{ cat ../early-input; {} cat ../input; }} | timeout 120 wick lsp", wait));
    messages_.append_range(parse_framed_messages(result.out));
    return result.status;
}

LspClient::Json LspClient::get_response(int id) const {
    for (const Json& message : messages_) {
        if (!message.contains("method") && message.at("id") == id) return message;
    }
    throw std::runtime_error(fmt::format("request {} has no response", id));
}

LspClient::Json LspClient::get_diagnostics(const std::string& name) const {
    Json diagnostics;
    for (const Json& message : messages_) {
        if (message.value("method", "") == "textDocument/publishDiagnostics" &&
            message["params"]["uri"] == get_uri(name))
            diagnostics = message["params"]["diagnostics"];
    }
    return diagnostics;
}

std::string format_lsp_range(const nlohmann::json& range, const std::string& uri) {
    return fmt::format("{}:{}:{}-{}", Path(uri).filename().string(), range["start"]["line"].get<int>(),
                       range["start"]["character"].get<int>(), range["end"]["character"].get<int>());
}

std::string format_lsp_locations(const nlohmann::json& locations) {
    std::vector<std::string> texts;
    for (const nlohmann::json& location : locations.is_object() ? nlohmann::json::array({locations}) : locations)
        texts.push_back(format_lsp_range(location["range"], location["uri"]));
    return join(texts, " ");
}

}  // namespace wick::test
