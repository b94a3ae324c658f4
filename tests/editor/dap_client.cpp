#include "tests/editor/dap_client.hpp"

#include <algorithm>
#include <utility>

namespace wick::test {

DapClient::DapClient(const Json& initialize_arguments)
    : adapter_([this](std::string_view text) {
          Json message = Json::parse(text);
          if (message["type"] == "response") {
              response_ = std::move(message);
              return;
          }
          if (message["event"] == "output") output_ += message["body"]["output"].get<std::string>();
          events.push_back(std::move(message));
      }) {
    request("initialize", initialize_arguments);
}

DapClient::Json DapClient::launch(const std::string& file_name, std::string_view source, Json arguments) {
    path_ = directory.write(file_name, source).string();
    lines_.clear();
    for (const std::string_view line : split(source, '\n')) lines_.emplace_back(trim(line));
    if (!arguments.contains("testFile")) arguments.emplace("program", file_name);
    arguments["cwd"] = directory.get_path().string();
    arguments.emplace("stopOnEntry", true);
    request("launch", std::move(arguments));
    return run_until_stop("configurationDone");
}

DapClient::Json DapClient::send_text(const editor::FramedMessage& text) {
    adapter_.handle_message(text);
    return std::exchange(response_, {});
}

DapClient::Json DapClient::send_request(const std::string& command, Json arguments) {
    arguments.emplace("threadId", 1);
    const Json message{
        {"seq", ++sequence_number_}, {"type", "request"}, {"command", command}, {"arguments", arguments}};
    Json response = send_text(message.dump());
    if (response["request_seq"] != sequence_number_ || response["command"] != command)
        throw std::runtime_error(fmt::format("'{}' has the response {}", command, response.dump()));
    return response;
}

DapClient::Json DapClient::request(const std::string& command, Json arguments) {
    Json response = send_request(command, std::move(arguments));
    if (response["success"] != true) throw std::runtime_error(fmt::format("'{}' failed: {}", command, response.dump()));
    return response["body"];
}

std::string DapClient::get_error(const std::string& command, Json arguments) {
    return send_request(command, std::move(arguments)).value("message", "");
}

void DapClient::run_slices(int count) {
    for (int i = 0; i < count && adapter_.is_running(); ++i) adapter_.run_slice();
}

DapClient::Json DapClient::run_until_stop(const std::string& command, Json arguments) {
    events.clear();
    request(command, std::move(arguments));
    run_slices(300);
    for (const Json& event : events) {
        if (event["event"] == "stopped" || event["event"] == "exited") return event["body"];
    }
    throw std::runtime_error(fmt::format("the program did not stop after '{}'", command));
}

int DapClient::find_line(std::string_view text) const {
    const auto has_text = [&](const std::string& line) { return line.contains(text); };
    if (std::ranges::count_if(lines_, has_text) != 1) throw std::runtime_error(fmt::format("'{}' is not unique", text));
    return static_cast<int>(std::ranges::find_if(lines_, has_text) - lines_.begin()) + 1;
}

DapClient::Json DapClient::set_line_breakpoint(std::string_view text, Json options) {
    options["line"] = find_line(text);
    return request("setBreakpoints",
                   {{"source", {{"path", path_}}}, {"breakpoints", Json::array({options})}})["breakpoints"][0];
}

std::string DapClient::describe_stack() {
    std::vector<std::string> texts;
    const Json trace = request("stackTrace");
    for (const Json& frame : trace["stackFrames"]) {
        if (frame.contains("source")) texts.push_back(lines_.at(frame["line"].get<std::size_t>() - 1));
    }
    return join(texts, " < ");
}

i64 DapClient::evaluate(const std::string& expression) {
    return std::stoll(request("evaluate", {{"expression", expression}})["result"].get<std::string>(), nullptr, 0);
}

DapClient::Json DapClient::find_scope(const std::string& name) {
    const Json body = request("scopes", {{"frameId", 1}});
    for (const Json& scope : body["scopes"]) {
        if (scope["name"] == name) return scope["variablesReference"];
    }
    throw std::runtime_error(fmt::format("there is no scope '{}'", name));
}

DapClient::Json DapClient::list_variables(const Json& reference) {
    Json variables = Json::object();
    const Json body = request("variables", {{"variablesReference", reference}});
    for (const Json& variable : body["variables"]) variables[variable["name"].get<std::string>()] = variable;
    return variables;
}

std::string DapClient::take_output() { return std::exchange(output_, {}); }

}  // namespace wick::test
