#pragma once

#include "editor/dap/expression.hpp"
#include "editor/dap/line_table.hpp"
#include "editor/history/access_summary.hpp"

namespace wick::editor::dap {

enum class BreakpointKind : u8 { source, function, instruction, data };

/// A breakpoint as the client describes it.
struct BreakpointRequest {
    BreakpointKind kind = BreakpointKind::source;
    /// By `kind`: a path; an address or `beam LINE[:CYCLE]`; a memory reference; a range.
    std::string location;
    u32 line = 0;
    i64 offset = 0;  ///< from a memory reference
    bool stops_on_read = false;
    bool stops_on_write = false;
    std::string condition;
    std::string hit_condition;
    std::string log_message;

    bool operator==(const BreakpointRequest&) const = default;
};

/// An access that may stop the program.
struct Trigger {
    history::AccessType type = history::AccessType::execute;
    bench::MemoryRange range;
    const bench::debug::SourceMap* layer = nullptr;  ///< if it is set, its code must be in memory
    std::optional<u32> pc;                           ///< if it is set, the CPU must execute the code at this address
    std::size_t call_level = 0;                      ///< as in Position
};

/// A BreakpointRequest that has been resolved against a program.
struct ResolvedBreakpoint {
    struct LogPart {
        std::string text;
        std::optional<Expression> expression;  ///< replaces `text`
    };

    u32 line = 0;  ///< of a source breakpoint: the first line with code, from the requested one on
    std::vector<Trigger> triggers;
    std::optional<bench::BeamPosition> beam;
    std::optional<Expression> condition;
    std::optional<assembler::Formula> hit_condition;  ///< its variable is the hit count
    std::vector<LogPart> log_parts;

    /// Returns whether the state of the machine at `trigger`, which may be null, satisfies the breakpoint.
    bool is_satisfied(const bench::session::Session& session, const Trigger* trigger) const;
    std::string format_log_message(const bench::Machine& machine) const;
};

/// Throws Error or RequestError if `request` is invalid for the program.
ResolvedBreakpoint resolve_breakpoint(const bench::session::Session& session, const LineTable& lines,
                                      const BreakpointRequest& request);

struct Breakpoint {
    int id = 0;
    std::string group;  ///< a request replaces all breakpoints of one group
    BreakpointRequest request;
    std::optional<ResolvedBreakpoint> resolved;
    std::string error;  ///< why it is not resolved; empty before the launch
    i64 hit_count = 0;
};

}  // namespace wick::editor::dap
