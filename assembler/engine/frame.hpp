// Macros, and the stack frames of the files, macro calls and repeats that are being expanded.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assembler/parser/name_table.hpp"
#include "assembler/parser/source.hpp"

namespace wick::assembler::engine {

/// The lines of a macro or a repeat. The last line is the closing directive, which may have a label.
struct BlockBody {
    parser::Source* source = nullptr;
    u32 first = 0;
    u32 end = 0;
};

struct MacroParameter {
    std::string name;
    std::optional<std::string> default_value;  ///< used if the argument is missing or empty
    bool is_variadic = false;                  ///< receives all remaining arguments
};

struct Macro {
    parser::Name* name = nullptr;
    BlockBody body;
    std::vector<MacroParameter> parameters;
    /// The parameters and arguments of the enclosing macro call at the definition, which are also substituted in
    /// `body`.
    std::vector<std::pair<std::string, std::string>> captured_arguments;
    linker::object::SourceLine source;
};

/// A line's statement and the parse state under which it was parsed.
struct ParsedLine {
    const Statement* statement = nullptr;
    u32 parse_state = 0;
};

/// The arguments of a macro call. It caches the body's statements as parsed with these arguments, so that the call
/// parses nothing when it runs again. Create it with MacroExpander::make_call_site, or on the stack to disable caching.
struct CallSite {
    std::span<const std::string_view> arguments;
    std::string_view size_suffix;  ///< the size suffix after the macro's name
    bool is_persistent = false;
    mutable const parser::Line* body = nullptr;
    mutable ParsedLine* parsed_lines = nullptr;
};

/// The state of a file, macro call or repeat that is being expanded.
struct Frame {
    enum class Kind : u8 { file, macro, repeat };

    Kind kind = Kind::file;
    parser::Source* source = nullptr;
    u32 next_index = 0;
    u32 end_index = 0;
    u32 line_index = 0;                 ///< the index of the current line
    u32 repetition = 0;                 ///< as in ExpandedLine; SectionWriter assigns it
    std::string_view substituted_text;  ///< the text of the current line, if substitution changed it
    Frame* parent = nullptr;
    Frame* call = nullptr;     ///< the macro call whose arguments apply here, which may be this frame
    bool has_exited = false;   ///< the frame was exited early, as by MEXIT
    u32 skip_end_index = ~0U;  ///< the index of the line that ended the last skipped branch
    std::size_t outer_conditional_count = 0;

    // Members for a macro call.
    const Macro* macro = nullptr;
    const CallSite* call_site = nullptr;
    ParsedLine* parsed_lines = nullptr;
    bool is_persistent = false;
    u32 call_number = 0;  ///< the number of the call within the pass, counted from 1
    /// The position in Object::macro_calls, counted from 1, once the call has emitted a line span.
    u32 recorded_call = 0;

    i64 counter = 0;  ///< a repeat's iteration, counted from 0; in a macro call, reserved for the front end

    /// Appends argument `index` to `text`. Uses the parameter's default value if the argument is empty, and appends all
    /// remaining arguments if the parameter is variadic.
    void append_argument(std::string& text, std::size_t index) const;
    /// Returns the offset of the current segment in its source line.
    u32 get_segment_offset() const;
    linker::object::SourceLine get_source_line() const { return {source->file, source->get_line_number(line_index)}; }
    std::string_view get_line_text() const {
        return substituted_text.empty() ? source->get_segment_text(source->lines[line_index]) : substituted_text;
    }
};

}  // namespace wick::assembler::engine
