// Dispatches requests, and follows a session from its launch to its termination.
#include "editor/dap/adapter.hpp"

#include <algorithm>

#include "bench/session/message_format.hpp"
#include "editor/dap/breakpoint_table.hpp"
#include "editor/dap/inspection.hpp"
#include "editor/dap/launch.hpp"
#include "editor/json_message.hpp"

namespace wick::editor::dap {

/// A launched program.
struct Debuggee {
    Debuggee(Launch prepared_launch, std::vector<Breakpoint>& breakpoints)
        : launch(std::move(prepared_launch)), debugger(*launch.session, std::move(launch.inputs), breakpoints) {}

    Launch launch;
    Debugger debugger;
    VariableTree variables{debugger};
    bool is_started = false;
    bool is_terminated = false;
    std::optional<Diagnostic> exception;  ///< that caused the present stop
    std::size_t printed_size = 0;         ///< of the machine's console text
};

namespace {

Json make_capabilities() {
    Json capabilities{{"exceptionBreakpointFilters",
                       Json::array({{{"filter", "check"}, {"label", "Findings of --check"}, {"default", false}},
                                    {{"filter", "exit"}, {"label", "Program exit"}, {"default", false}}})}};
    for (const std::string feature : {"BreakpointLocationsRequest",
                                      "ConditionalBreakpoints",
                                      "ConfigurationDoneRequest",
                                      "DataBreakpointBytes",
                                      "DataBreakpoints",
                                      "DelayedStackTraceLoading",
                                      "DisassembleRequest",
                                      "EvaluateForHovers",
                                      "ExceptionInfoRequest",
                                      "FunctionBreakpoints",
                                      "HitConditionalBreakpoints",
                                      "InstructionBreakpoints",
                                      "LogPoints",
                                      "ReadMemoryRequest",
                                      "RestartRequest",
                                      "SetExpression",
                                      "SetVariable",
                                      "StepBack",
                                      "SteppingGranularity",
                                      "TerminateRequest",
                                      "ValueFormattingOptions",
                                      "WriteMemoryRequest"})
        capabilities["supports" + feature] = true;
    return capabilities;
}

/// Returns the protocol's Message for `text`. A client substitutes a variable for each `{name}` in its format.
Json make_error_message(std::string_view text, bool is_shown) {
    Json message{{"id", 1}, {"format", text}, {"showUser", is_shown}};
    if (text.contains('{')) message.update({{"format", "{text}"}, {"variables", {{"text", text}}}});
    return message;
}

struct InspectionRequest {
    std::string_view command;
    Json (*answer)(const InspectionContext&, const Json&);
    bool changes_state = false;
};
constexpr auto inspection_requests = std::to_array<InspectionRequest>({
    {"stackTrace", answer_stack_trace},
    {"scopes", answer_scopes},
    {"variables", answer_variables},
    {"evaluate", answer_evaluate},
    {"readMemory", answer_read_memory},
    {"disassemble", answer_disassemble},
    {"dataBreakpointInfo", answer_data_breakpoint_info},
    {"breakpointLocations", answer_breakpoint_locations},
    {"wick/screen", answer_screen},
    {"setVariable", answer_set_variable, true},
    {"setExpression", answer_set_expression, true},
    {"writeMemory", answer_write_memory, true},
});

// These are in the order of Motion and of BreakpointKind.
constexpr std::array<std::string_view, 6> motion_commands{"continue", "stepIn",   "next",
                                                          "stepOut",  "stepBack", "reverseContinue"};
constexpr std::array<std::string_view, 4> breakpoint_commands{"setBreakpoints", "setFunctionBreakpoints",
                                                              "setInstructionBreakpoints", "setDataBreakpoints"};

template <typename Enum>
std::optional<Enum> find_command(std::span<const std::string_view> commands, std::string_view command) {
    const auto position = std::ranges::find(commands, command);
    return position == commands.end() ? std::nullopt : std::optional(static_cast<Enum>(position - commands.begin()));
}

}  // namespace

class Adapter::Implementation {
public:
    explicit Implementation(MessageSink send) : send_(std::move(send)) {}

    void handle_message(const FramedMessage& message) {
        Json response{{"type", "response"}, {"request_seq", 0}, {"command", ""}, {"success", true}};
        try {
            if (!message) throw RequestError(message.error());
            const Json request = parse_json_message(*message);
            if (!request.is_object())
                fail_request("a message must be an object, but its type is {}", request.type_name());
            if (request.contains("command") && request["command"].is_string()) response["command"] = request["command"];
            response["request_seq"] = get_integer(request, "seq", 0, max_protocol_integer);
            if (const std::string type = get_string(request, "type"); type != "request")
                fail_request("'type' is '{}', but the adapter accepts only requests", type);
            const std::string command = get_string(request, "command");
            response["body"] = answer_request(command, get_object(request, "arguments"));
        } catch (const std::exception& error) {
            response["success"] = false;
            response["message"] = dynamic_cast<const NotStoppedError*>(&error) ? "notStopped" : error.what();
            const bool is_launch = response["command"] == "launch" || response["command"] == "restart";
            response["body"]["error"] = make_error_message(error.what(), is_launch);
        }
        send_message(std::move(response));
        send_events();
    }

    bool is_running() const { return debuggee_ && !debuggee_->is_terminated && debuggee_->debugger.is_running(); }
    bool is_disconnected() const { return is_disconnected_; }

    void run_slice() {
        const std::optional<Stop> stop = debuggee_->debugger.run_slice();
        queue_program_output();
        if (stop) queue_stop(*stop);
        send_events();
    }

private:
    void send_message(Json message) {
        message["seq"] = ++sequence_number_;
        send_(message.dump(-1, ' ', false, Json::error_handler_t::replace));
    }

    /// The events that a request causes follow its response.
    void queue_event(std::string_view name, Json body = Json::object()) {
        events_.push_back({{"type", "event"}, {"event", name}, {"body", std::move(body)}});
    }
    void send_events() {
        for (Json& event : std::exchange(events_, {})) send_message(std::move(event));
    }
    void queue_output(std::string_view category, const std::string& text) {
        if (!text.empty()) queue_event("output", {{"category", category}, {"output", text}});
    }

    /// Prints each part of the console text once, when the run first passes it.
    void queue_program_output() {
        Debugger& debugger = debuggee_->debugger;
        queue_output("console", debugger.take_log());
        const bench::Machine& machine = debugger.get_timeline().get_machine();
        const std::string& text = machine.get_console_text();
        if (machine.get_clock() != debugger.get_position().clock || text.size() <= debuggee_->printed_size) return;
        // Normalising the text before the new part too keeps a CR LF together, and the '.' keeps a final newline.
        const std::size_t printed_size = std::exchange(debuggee_->printed_size, text.size());
        const std::size_t start = printed_size == 0 ? 0 : text.find_last_not_of("\r\n", printed_size - 1) + 1;
        const auto normalize_until = [&](std::size_t end) {
            std::string part = bench::session::normalize_console_text(text.substr(start, end - start) + '.');
            part.pop_back();
            return part;
        };
        queue_output("stdout", normalize_until(text.size()).substr(normalize_until(printed_size).size()));
    }

    void queue_stop(const Stop& stop) {
        debuggee_->exception = stop.exception;
        if (stop.exception && !(stop.exit_code && debuggee_->launch.is_debugging))
            queue_output("stderr", render_diagnostics(*stop.exception));
        if (stop.exit_code) {
            queue_event("exited", {{"exitCode", *stop.exit_code}});
            return terminate();
        }
        Json body{{"reason", stop.reason}, {"threadId", cpu_thread_id}, {"allThreadsStopped", true}};
        if (!stop.description.empty()) body["description"] = stop.description;
        if (stop.exception) body["text"] = stop.description;
        if (stop.reason == "data breakpoint") queue_output("console", stop.description + '\n');
        if (!stop.breakpoint_ids.empty()) body["hitBreakpointIds"] = stop.breakpoint_ids;
        queue_event("stopped", std::move(body));
    }

    void terminate() {
        if (!debuggee_ || !std::exchange(debuggee_->is_terminated, true)) queue_event("terminated");
    }

    Debuggee& get_debuggee() {
        if (!debuggee_) fail_request("no program has been launched");
        return *debuggee_;
    }

    Debugger& get_started_debugger() {
        if (!get_debuggee().is_started) fail_request("the program starts after 'configurationDone'");
        if (debuggee_->is_terminated) fail_request("the program has terminated");
        return debuggee_->debugger;
    }

    Json answer_request(const std::string& command, const Json& arguments) {
        if (command == "initialize") return initialize(arguments);
        if (command == "disconnect") {
            is_disconnected_ = true;
            return Json::object();
        }
        if (!is_initialized_) fail_request("the first request must be 'initialize', not '{}'", command);
        if (const auto motion = find_command<Motion>(motion_commands, command)) return start_motion(*motion, arguments);
        if (command == "threads") return {{"threads", Json::array({{{"id", cpu_thread_id}, {"name", "CPU"}}})}};
        if (command == "setExceptionBreakpoints") return set_exception_filters(arguments);
        if (command == "exceptionInfo") return describe_exception();

        if (debuggee_) debuggee_->debugger.restore_position();
        if (const auto kind = find_command<BreakpointKind>(breakpoint_commands, command))
            return breakpoints_.set_breakpoints(*kind, arguments);
        if (const auto request = std::ranges::find(inspection_requests, command, &InspectionRequest::command);
            request != inspection_requests.end())
            return inspect(*request, arguments);
        control_session(command, arguments);
        return Json::object();
    }

    void control_session(const std::string& command, const Json& arguments) {
        if (command == "launch") {
            if (debuggee_) fail_request("a program has already been launched; use 'restart'");
            launch(arguments);
        } else if (command == "restart") {
            get_debuggee();
            const Json& new_arguments = get_object(arguments, "arguments");
            launch(new_arguments.empty() ? launch_arguments_ : new_arguments);
        } else if (command == "configurationDone") {
            is_configured_ = true;
            start_program();
        } else if (command == "pause") {
            const Stop stop = get_started_debugger().pause();
            queue_program_output();
            queue_stop(stop);
        } else if (command == "terminate") {
            terminate();
        } else {
            fail_request("the request '{}' is not supported", command);
        }
    }

    Json initialize(const Json& arguments) {
        if (is_initialized_) fail_request("'initialize' may be sent only once");
        const std::string path_format = get_string(arguments, "pathFormat", "path");
        if (path_format != "path" && path_format != "uri")
            fail_request("'pathFormat' is '{}', but must be 'path' or 'uri'", path_format);
        conventions_ = {get_boolean(arguments, "linesStartAt1", true) ? 1U : 0U,
                        get_boolean(arguments, "columnsStartAt1", true) ? 1U : 0U, path_format == "uri",
                        get_boolean(arguments, "supportsVariableType", false)};
        accepts_invalidation_ = get_boolean(arguments, "supportsInvalidatedEvent", false);
        is_initialized_ = true;
        queue_event("initialized");
        return make_capabilities();
    }

    /// If this fails, any previous program remains.
    void launch(const Json& arguments) {
        std::unique_ptr<Debuggee> debuggee;
        try {
            debuggee = std::make_unique<Debuggee>(prepare_launch(arguments), breakpoints_.get_breakpoints());
        } catch (const Error& error) {
            queue_output("stderr", render_diagnostics(error.get_diagnostics()));
            const Diagnostic& first =
                *std::ranges::find(error.get_diagnostics(), Severity::error, &Diagnostic::severity);
            if (first.location.line == 0) throw RequestError(first.message);
            fail_request("{}:{}: {}", first.location.file, first.location.line, first.message);
        }
        launch_arguments_ = arguments;
        queue_output("stderr", render_diagnostics(debuggee->launch.diagnostics));
        for (Json& breakpoint : breakpoints_.attach_debugger(debuggee->debugger))
            queue_event("breakpoint", {{"reason", "changed"}, {"breakpoint", std::move(breakpoint)}});
        const bool is_restart = std::exchange(debuggee_, std::move(debuggee)) != nullptr;
        apply_stop_options();
        start_program();
        if (is_restart && is_running())
            queue_event("continued", {{"threadId", cpu_thread_id}, {"allThreadsContinued", true}});
    }

    void start_program() {
        if (!is_configured_ || !debuggee_ || std::exchange(debuggee_->is_started, true)) return;
        const Launch& launch = debuggee_->launch;
        Debugger& debugger = debuggee_->debugger;
        if (!launch.is_debugging || (!launch.test_start && !launch.stops_on_entry))
            return debugger.start_motion(Motion::run);
        const Stop stop = launch.test_start ? debugger.stop_at_entry(find_test_start(debugger, *launch.test_start),
                                                                     launch.test_start->description)
                                            : debugger.stop_at_entry(0, "");
        queue_program_output();
        queue_stop(stop);
    }

    void apply_stop_options() {
        if (!debuggee_) return;
        const Launch& launch = debuggee_->launch;
        debuggee_->debugger.options = {launch.is_debugging && (launch.is_checked || filters_.stops_on_findings),
                                       launch.is_debugging && (launch.test_start || filters_.stops_on_exit),
                                       launch.is_debugging};
    }

    Json set_exception_filters(const Json& arguments) {
        const Json& names = get_array(arguments, "filters");
        filters_ = {};
        Json descriptions = Json::array();
        for (const Json& name : names) {
            if (name == "check") filters_.stops_on_findings = true;
            if (name == "exit") filters_.stops_on_exit = true;
            const bool is_known = name == "check" || name == "exit";
            descriptions.push_back({{"verified", is_known}});
            if (!is_known) descriptions.back()["message"] = "the filter must be 'check' or 'exit'";
        }
        apply_stop_options();
        return {{"breakpoints", std::move(descriptions)}};
    }

    Json start_motion(Motion motion, const Json& arguments) {
        Debugger& debugger = get_started_debugger();
        if (debugger.is_running()) throw NotStoppedError("the program is running; pause it first");
        debugger.start_motion(motion, get_string(arguments, "granularity", "") == "instruction");
        debuggee_->exception.reset();
        return motion == Motion::run ? Json{{"allThreadsContinued", true}} : Json::object();
    }

    Json describe_exception() {
        const std::optional<Diagnostic>& exception = get_debuggee().exception;
        if (!exception) fail_request("the program has not stopped at a crash or a finding");
        return {{"exceptionId", exception->id.name},
                {"description", exception->message},
                {"breakMode", "always"},
                {"details", {{"message", exception->message}, {"stackTrace", render_diagnostics(*exception)}}}};
    }

    Json inspect(const InspectionRequest& request, const Json& arguments) {
        Debuggee& debuggee = get_debuggee();
        if (request.command == "evaluate" && get_string(arguments, "context", "") == "repl") {
            if (const auto output = breakpoints_.run_console_command(get_string(arguments, "expression")))
                return {{"result", *output}, {"variablesReference", 0}};
        }
        Json body = request.answer({debuggee.debugger, debuggee.variables, conventions_}, arguments);
        if (request.changes_state && accepts_invalidation_)
            queue_event("invalidated", {{"areas", Json::array({"all"})}});
        return body;
    }

    MessageSink send_;
    i64 sequence_number_ = 0;
    std::vector<Json> events_;
    ClientConventions conventions_;
    bool accepts_invalidation_ = false, is_initialized_ = false, is_configured_ = false, is_disconnected_ = false;

    Json launch_arguments_;
    StopOptions filters_;
    BreakpointTable breakpoints_{conventions_};
    std::unique_ptr<Debuggee> debuggee_;
};

Adapter::Adapter(MessageSink send) : implementation_(std::make_unique<Implementation>(std::move(send))) {}
Adapter::~Adapter() = default;
void Adapter::handle_message(const FramedMessage& message) { implementation_->handle_message(message); }
bool Adapter::is_running() const { return implementation_->is_running(); }
void Adapter::run_slice() { implementation_->run_slice(); }
bool Adapter::is_disconnected() const { return implementation_->is_disconnected(); }

}  // namespace wick::editor::dap
