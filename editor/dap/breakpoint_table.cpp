#include "editor/dap/breakpoint_table.hpp"

#include <algorithm>

#include "editor/dap/memory_reference.hpp"
#include "support/message_format.hpp"

namespace wick::editor::dap {
namespace {

constexpr std::string_view console_group = "console";

}  // namespace

BreakpointRequest BreakpointTable::parse_request(BreakpointKind kind, const Json& arguments, const Json& item) const {
    if (!item.is_object()) fail_request("a breakpoint must be an object, but its type is {}", item.type_name());
    BreakpointRequest request{.kind = kind,
                              .condition = get_string(item, "condition", ""),
                              .hit_condition = get_string(item, "hitCondition", ""),
                              .log_message = get_string(item, "logMessage", "")};
    switch (kind) {
    case BreakpointKind::source:
        request.location = conventions_.get_source_path(arguments);
        request.line = conventions_.from_client_line(get_integer(item, "line", 0, max_protocol_integer));
        break;
    case BreakpointKind::function: request.location = get_string(item, "name"); break;
    case BreakpointKind::instruction:
        request.location = get_string(item, "instructionReference");
        request.offset = get_byte_offset(item);
        break;
    case BreakpointKind::data:
        request.location = get_string(item, "dataId");
        const std::string access = get_string(item, "accessType", "write");
        request.stops_on_read = access == "read" || access == "readWrite";
        request.stops_on_write = access == "write" || access == "readWrite";
        if (!request.stops_on_read && !request.stops_on_write)
            fail_request("'accessType' is '{}', but must be 'read', 'write' or 'readWrite'", access);
        break;
    }
    return request;
}

void BreakpointTable::resolve(Breakpoint& breakpoint) const {
    breakpoint.resolved.reset();
    breakpoint.error.clear();
    if (debugger_ == nullptr) return;
    try {
        breakpoint.resolved =
            resolve_breakpoint(debugger_->get_session(), debugger_->get_line_table(), breakpoint.request);
    } catch (const std::runtime_error& error) {
        breakpoint.error = error.what();
    }
}

Json BreakpointTable::describe_breakpoint(const Breakpoint& breakpoint) const {
    Json json{{"id", breakpoint.id}, {"verified", breakpoint.resolved.has_value()}};
    const bool is_source = breakpoint.request.kind == BreakpointKind::source;
    if (is_source) {
        json["source"] = conventions_.to_json_source(breakpoint.request.location);
        json["line"] =
            conventions_.to_client_line(breakpoint.resolved ? breakpoint.resolved->line : breakpoint.request.line);
    }
    if (!breakpoint.resolved) {
        json["reason"] = debugger_ ? "failed" : "pending";
        json["message"] = debugger_ ? breakpoint.error : "the program has not been launched yet";
        return json;
    }
    const std::vector<Trigger>& triggers = breakpoint.resolved->triggers;
    if (triggers.empty() || breakpoint.request.kind == BreakpointKind::data) return json;

    const bench::session::Session& session = debugger_->get_session();
    const LinearAddress address = triggers.front().range.start;
    json["instructionReference"] = format_memory_reference(
        session.get_cpu(), triggers.size() > 1 && !is_source ? bench::session::Address{*triggers.front().pc}
                                                             : to_banked_address(session.get_machine(), address));
    const bench::debug::SourceMap& layer = triggers.front().layer ? *triggers.front().layer : session.get_symbols();
    if (const Location location = layer.get_location(address);
        breakpoint.request.kind == BreakpointKind::function && location.line != 0) {
        json["source"] = conventions_.to_json_source(location.file);
        json["line"] = conventions_.to_client_line(location.line);
    }
    return json;
}

std::vector<Json> BreakpointTable::attach_debugger(const Debugger& debugger) {
    std::vector<Json> previous_descriptions, changed_descriptions;
    for (const Breakpoint& breakpoint : breakpoints_) previous_descriptions.push_back(describe_breakpoint(breakpoint));
    debugger_ = &debugger;
    for (std::size_t i = 0; i < breakpoints_.size(); ++i) {
        resolve(breakpoints_[i]);
        breakpoints_[i].hit_count = 0;
        if (Json json = describe_breakpoint(breakpoints_[i]);
            json != previous_descriptions[i] && breakpoints_[i].group != console_group)
            changed_descriptions.push_back(std::move(json));
    }
    return changed_descriptions;
}

Json BreakpointTable::set_breakpoints(BreakpointKind kind, const Json& arguments) {
    const bool is_source = kind == BreakpointKind::source;
    const std::string group =
        fmt::format("{} {}", std::to_underlying(kind), is_source ? conventions_.get_source_path(arguments) : "");
    std::vector<BreakpointRequest> requests;
    for (const Json& item : get_array(arguments, "breakpoints"))
        requests.push_back(parse_request(kind, arguments, item));
    if (is_source && !arguments.contains("breakpoints")) {
        for (const Json& line : get_array(arguments, "lines"))
            requests.push_back(parse_request(kind, arguments, {{"line", line}}));
    }

    const auto old_breakpoints = std::ranges::stable_partition(
        breakpoints_, [&](const Breakpoint& breakpoint) { return breakpoint.group != group; });
    std::vector<Breakpoint> replaced(old_breakpoints.begin(), old_breakpoints.end());
    breakpoints_.erase(old_breakpoints.begin(), old_breakpoints.end());
    Json descriptions = Json::array();
    for (BreakpointRequest& request : requests) {
        // A breakpoint that the client sends again keeps its ID and its hit count.
        if (const auto same = std::ranges::find(replaced, request, &Breakpoint::request); same != replaced.end()) {
            breakpoints_.push_back(std::move(*same));
            replaced.erase(same);
        } else {
            resolve(breakpoints_.emplace_back(++last_id_, group, std::move(request)));
        }
        descriptions.push_back(describe_breakpoint(breakpoints_.back()));
    }
    return {{"breakpoints", std::move(descriptions)}};
}

std::optional<std::string> BreakpointTable::run_console_command(std::string_view text) {
    text = trim(text);
    if (text == "delete") {
        const std::size_t count =
            std::erase_if(breakpoints_, [](const Breakpoint& breakpoint) { return breakpoint.group == console_group; });
        return "deleted " + format_count(static_cast<i64>(count), "breakpoint");
    }
    const auto words = bench::session::split_once(text, " ");
    if (!words || (words->first != "watch" && words->first != "break")) return std::nullopt;
    const auto [location, condition] =
        bench::session::split_once(words->second, " if ").value_or(std::pair(words->second, std::string_view()));
    const bool is_watch = words->first == "watch";
    Breakpoint breakpoint{++last_id_,
                          std::string(console_group),
                          {.kind = is_watch ? BreakpointKind::data : BreakpointKind::function,
                           .location = std::string(location),
                           .stops_on_write = is_watch,
                           .condition = std::string(condition)}};
    resolve(breakpoint);
    if (!breakpoint.resolved) throw RequestError(breakpoint.error);
    u32 size = 0;
    for (const Trigger& trigger : breakpoint.resolved->triggers) size += trigger.range.size;
    breakpoints_.push_back(std::move(breakpoint));
    return is_watch ? fmt::format("stopping at each write to {} ({})", location, format_count(size, "byte"))
                    : fmt::format("stopping at {}", location);
}

}  // namespace wick::editor::dap
