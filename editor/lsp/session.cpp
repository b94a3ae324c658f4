#include "editor/lsp/session.hpp"

#include <utility>

#include "editor/json_message.hpp"
#include "editor/lsp/published_diagnostics.hpp"
#include "editor/lsp/requests.hpp"

namespace wick::editor::lsp {
namespace {

std::optional<i64> get_document_version(const Json& params) {
    const Json version = params.at("textDocument").value("version", Json());
    return version.is_number_integer() ? std::optional(version.get<i64>()) : std::nullopt;
}

}  // namespace

void Session::send_message(Json message) const {
    message["jsonrpc"] = "2.0";
    // A source may be in an 8-bit code page.
    send_body_(message.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void Session::log_error(std::string_view text) const {
    constexpr int error_message_type = 1;
    send_message({{"method", "window/logMessage"}, {"params", {{"type", error_message_type}, {"message", text}}}});
}

/// Asks the client to request `feature`, which is "codeLens" or "inlayHint", again for all documents.
void Session::request_refresh(std::string_view feature) {
    if (!is_shut_down_ && client_.is_true(fmt::format("/workspace/{}/refreshSupport", feature)))
        send_message({{"id", ++request_count_}, {"method", fmt::format("workspace/{}/refresh", feature)}});
}

/// A client reports the changes that other programs make to files only if the server asks for them.
void Session::register_file_watcher() {
    if (!client_.is_true("/workspace/didChangeWatchedFiles/dynamicRegistration")) return;
    const Json watcher{{"globPattern", "**/*.{s,S,i,I,asm,ASM,z80,a80,inc,INC,lua,bin,png,toml}"}};
    const Json registration{{"id", "files"},
                            {"method", "workspace/didChangeWatchedFiles"},
                            {"registerOptions", {{"watchers", Json::array({watcher})}}}};
    send_message({{"id", ++request_count_},
                  {"method", "client/registerCapability"},
                  {"params", {{"registrations", Json::array({registration})}}}});
}

void Session::handle_message(const FramedMessage& body) {
    Json id;
    bool is_notification = false;
    const auto send_error = [&](ErrorCode code, std::string_view text) {
        if (is_notification) return log_error(text);
        send_message({{"id", id}, {"error", {{"code", code}, {"message", text}}}});
    };
    try {
        if (!body) throw ResponseError(ErrorCode::parse_error, body.error());
        Json message = parse_json_message(*body);
        if (!message.is_object()) throw ResponseError(ErrorCode::invalid_request, "the message must be a JSON object");
        if (message.contains("result") || message.contains("error")) return;  // the reply to a request of the server
        if (const auto member = message.find("id"); member != message.end()) {
            if (!member->is_number_integer() && !member->is_string())
                throw ResponseError(ErrorCode::invalid_request, "the id of a request must be an integer or a string");
            id = *member;
        }
        if (!message["method"].is_string())
            throw ResponseError(ErrorCode::invalid_request, "the message has no method");
        is_notification = id.is_null();
        const auto method = message["method"].get<std::string>();
        if (is_notification) return handle_notification(method, message["params"]);
        send_message({{"id", id}, {"result", handle_request(method, message["params"])}});
    } catch (const ResponseError& error) {
        send_error(error.code, error.what());
    } catch (const Json::parse_error& error) {
        send_error(ErrorCode::parse_error, error.what());
    } catch (const Json::exception& error) {
        send_error(ErrorCode::invalid_params, error.what());
    } catch (const std::invalid_argument& error) {
        send_error(ErrorCode::invalid_params, error.what());
    } catch (const std::exception& error) {
        send_error(ErrorCode::internal_error, error.what());
    }
}

Json Session::handle_request(std::string_view method, const Json& params) {
    if (is_shut_down_) throw ResponseError(ErrorCode::invalid_request, "the server has been shut down");
    if (method == "initialize") return initialize_session(params);
    if (!is_initialized_)
        throw ResponseError(ErrorCode::server_not_initialized, "the first request must be 'initialize'");
    process_changes();
    is_shut_down_ = method == "shutdown";
    return is_shut_down_ ? Json() : answer_request(workspace_, client_, method, params);
}

Json Session::initialize_session(const Json& params) {
    if (is_initialized_) throw ResponseError(ErrorCode::invalid_request, "the server has already been initialised");
    for (const Json& folder : params.value("workspaceFolders", Json())) add_root(folder.at("uri"));
    if (workspace_.roots.empty()) add_root(params.value("rootUri", Json()));
    if (const Json path = params.value("rootPath", Json()); workspace_.roots.empty() && path.is_string())
        workspace_.roots.push_back(normalize_path(path.get<std::string>()));
    client_ = {params.value("capabilities", Json::object())};
    is_initialized_ = true;
    return {{"capabilities", get_server_capabilities(client_)},
            {"serverInfo", {{"name", "wick"}, {"version", version_}}}};
}

void Session::add_root(const Json& uri) {
    // A workspace may also have remote or virtual directories.
    if (uri.is_string() && is_file_uri(uri.get<std::string>()))
        workspace_.roots.push_back(parse_file_uri(uri.get<std::string>()));
}

void Session::handle_notification(std::string_view method, const Json& params) {
    has_exited_ = method == "exit";
    if (!is_initialized_ || is_shut_down_) return;
    if (method == "initialized") return register_file_watcher();
    if (method == "textDocument/didOpen") {
        workspace_.open_document(get_document_path(params), params.at("textDocument").at("text").get<std::string>(),
                                 get_document_version(params));
    } else if (method == "textDocument/didChange") {
        apply_changes(params);
    } else if (method == "textDocument/didClose") {
        workspace_.close_document(get_document_path(params));
    } else if (method == "textDocument/didSave") {
        workspace_.save_document(get_document_path(params));
        has_disk_changes_ = true;
    } else if (method == "workspace/didChangeWatchedFiles") {
        workspace_.invalidate_disk_state();
        has_disk_changes_ = true;
    } else if (method == "workspace/didChangeWorkspaceFolders") {
        for (const Json& folder : params.at("event").at("added")) add_root(folder.at("uri"));
        workspace_.invalidate_disk_state();
        for (const Json& folder : params.at("event").at("removed")) {
            if (const auto uri = folder.at("uri").get<std::string>(); is_file_uri(uri))
                std::erase(workspace_.roots, parse_file_uri(uri));
        }
    } else {
        return;
    }
    has_changes_ = true;
}

void Session::apply_changes(const Json& params) {
    const Path path = get_document_path(params);
    const auto entry = workspace_.get_open_documents().find(path);
    if (entry == workspace_.get_open_documents().end())
        throw ResponseError(ErrorCode::invalid_params, fmt::format("'{}' is not open", path.string()));
    TextEditor editor(*entry->second.text);
    for (const Json& change : params.at("contentChanges")) {
        auto text = change.at("text").get<std::string>();
        const Json range = change.value("range", Json());
        if (range.is_null()) {
            editor = TextEditor(TextDocument(std::move(text)));
            continue;
        }
        const Utf16Position start = parse_position(range.at("start")), end = parse_position(range.at("end"));
        if (end < start) throw ResponseError(ErrorCode::invalid_params, "the range of a change ends before it starts");
        editor.replace_range(start, end, text);
    }
    workspace_.change_document(path, TextDocument(editor.get_text()), get_document_version(params));
}

void Session::process_changes() {
    if (has_exited_ || is_shut_down_ || !std::exchange(has_changes_, false)) return;
    const bool has_disk_changes = std::exchange(has_disk_changes_, false);
    try {
        publish_diagnostics();
        std::map<Path, std::vector<SourceTest>> tests;
        for (const auto& [path, document] : workspace_.get_open_documents()) {
            const MainSource& source = workspace_.get_project(path).analysis.source;
            if (std::vector<SourceTest> source_tests = workspace_.list_tests_of(source, path); !source_tests.empty()) {
                needs_measurement_ |= !open_tests_.contains(source.path);
                tests.try_emplace(source.path, std::move(source_tests));
            }
        }
        open_tests_ = std::move(tests);
        needs_measurement_ |= has_disk_changes;
        // A client asks again only for the document that it changed.
        if (workspace_.get_open_documents().size() > 1 || has_disk_changes) {
            request_refresh("inlayHint");
            request_refresh("codeLens");
        }
    } catch (const std::exception& error) {
        log_error(error.what());
    }
}

void Session::publish_diagnostics() {
    std::map<Path, Json> diagnostics = collect_diagnostics(workspace_);
    for (const Path& path : std::exchange(files_with_diagnostics_, {})) diagnostics.try_emplace(path, Json::array());
    for (auto& [path, list] : diagnostics) {
        if (!list.empty()) files_with_diagnostics_.push_back(path);
        Json params{{"uri", format_file_uri(path)}, {"diagnostics", std::move(list)}};
        const auto open = workspace_.get_open_documents().find(path);
        if (open != workspace_.get_open_documents().end() && open->second.version)
            params["version"] = *open->second.version;
        send_message({{"method", "textDocument/publishDiagnostics"}, {"params", std::move(params)}});
    }
}

std::optional<std::map<Path, std::vector<SourceTest>>> Session::take_pending_tests() {
    return std::exchange(needs_measurement_, false) && !is_shut_down_ ? std::optional(open_tests_) : std::nullopt;
}

void Session::set_measured_cycles(std::map<Path, MeasuredCycles> cycles) {
    workspace_.measured_cycles = std::move(cycles);
    request_refresh("codeLens");
}

}  // namespace wick::editor::lsp
