#pragma once

#include <map>

#include "bench/session/session.hpp"

namespace wick::editor::dap {

/// Answers a debugger's questions about source lines and macro calls.
class LineTable {
public:
    using LineSpan = linker::object::LineSpan;

    /// An instruction at which a source line begins.
    struct LineStart {
        LinearAddress address = 0;
        const bench::debug::SourceMap* layer = nullptr;
        /// 0 for the instruction's own line, 1 for the line of the innermost macro call around it, and so on.
        std::size_t call_level = 0;
    };
    struct MacroCall {
        u32 number = 0;  ///< the value of `macro_call` in the macro's body
        linker::object::SourceLine line;
        bool operator==(const MacroCall&) const = default;
    };
    using FileLines = std::map<u32, std::vector<LineStart>>;

    /// `session` must outlive the table. Its memory selects among overlays.
    explicit LineTable(const bench::session::Session& session);

    /// Returns the lines of the file at `path` that have code. It is empty if the program does not use the file.
    const FileLines& list_file_lines(const Path& path) const;

    /// Returns the statement whose bytes are now at `address`, or null.
    const LineSpan* find_resident_span(LinearAddress address) const;
    /// As `find_resident_span`, but compares memory only to choose among overlays.
    const LineSpan* find_span(LinearAddress address) const;
    /// Returns the macro calls that emitted the instruction at `pc`, innermost first.
    std::vector<MacroCall> list_macro_calls(LinearAddress pc) const { return list_span_calls(find_span(pc)); }

    // `previous_pc` is the instruction that ran before the one at `pc`.

    /// Returns whether a step by lines stops at `pc`. Each instruction without a line is a statement, except in ROM.
    bool starts_statement(LinearAddress pc, std::optional<LinearAddress> previous_pc) const;
    /// Returns the number of macro calls that begin at `pc`.
    std::size_t count_entered_calls(LinearAddress pc, std::optional<LinearAddress> previous_pc) const;

private:
    FileLines collect_file_lines(const Path& path) const;
    std::vector<MacroCall> list_span_calls(const LineSpan* span) const;

    const bench::Machine& machine_;
    const bench::debug::SourceMap& map_;
    bench::MemoryRange rom_;
    std::vector<Path> canonical_paths_;  ///< parallel to SourceMap::get_files
    mutable std::map<Path, FileLines> cached_file_lines_;
};

}  // namespace wick::editor::dap
