#pragma once

#include "editor/dap/debugger.hpp"
#include "editor/dap/protocol.hpp"

namespace wick::editor::dap {

/// The breakpoints that the client has set. They may be set before a program is launched, and survive its restart.
class BreakpointTable {
public:
    /// `conventions` must outlive the table.
    explicit BreakpointTable(const ClientConventions& conventions) : conventions_(conventions) {}

    std::vector<Breakpoint>& get_breakpoints() { return breakpoints_; }

    /// Resolves all breakpoints against `debugger`, which must outlive its use here, and resets their hit counts.
    /// Returns those whose description has changed.
    std::vector<Json> attach_debugger(const Debugger& debugger);

    /// Answers `setBreakpoints`, or its counterpart for another kind.
    Json set_breakpoints(BreakpointKind kind, const Json& arguments);
    /// Runs `watch RANGE`, `break ADDRESS` or `delete`, for clients that cannot set such breakpoints. Returns its
    /// output, or nothing if `text` is no such command.
    std::optional<std::string> run_console_command(std::string_view text);

private:
    BreakpointRequest parse_request(BreakpointKind kind, const Json& arguments, const Json& item) const;
    void resolve(Breakpoint& breakpoint) const;
    Json describe_breakpoint(const Breakpoint& breakpoint) const;

    const ClientConventions& conventions_;
    const Debugger* debugger_ = nullptr;
    std::vector<Breakpoint> breakpoints_;
    int last_id_ = 0;
};

}  // namespace wick::editor::dap
