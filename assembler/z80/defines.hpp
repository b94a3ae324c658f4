#pragma once

#include <map>
#include <set>

#include "assembler/z80/dialect_context.hpp"

namespace wick::assembler::z80 {

/// Text substitution: DEFINE, DEFARRAY, sjasmplus's predefined names and macro arguments.
class Defines {
public:
    struct Define {
        std::string text;
        std::vector<std::string> items;     ///< not empty for an array
        linker::object::SourceLine source;  ///< line 0 for a define of the command line
    };

    Defines(engine::Assembler& assembler, DialectContext& dialect) : assembler_(assembler), dialect_(dialect) {}

    /// Resets the defines to those of the command line.
    void begin_pass();
    /// Enables the predefined names if `text`, which starts with `_`, may be one. Until then, lines are not searched
    /// for them.
    void detect_predefined_name(std::string_view text);
    void enable_predefined_names() { are_predefined_names_enabled_ = true; }

    /// Adds or replaces a define. Returns whether `name` is new.
    bool set_define(std::string_view name, Define define);
    bool remove_define(std::string_view name);
    void clear();
    Define* find_define(std::string_view name);
    /// Returns the text of the define or predefined name `name`.
    std::optional<std::string> get_text(std::string_view name);
    bool is_defined(std::string_view name);
    /// Returns whether any pass has read the define `name` of the command line. Later passes reuse parsed lines.
    bool is_option_read(std::string_view name) const { return read_option_names_.contains(name); }
    /// Appends to `text` the argument of the innermost macro call that has `parameter`. Returns that call, or null.
    const engine::Frame* append_argument(std::string& text, std::string_view parameter) const;

    /// Implements engine::FrontEnd::substitute.
    std::string_view substitute(std::string_view text, engine::ReusePolicy& reuse) {
        const bool has_arguments = assembler_.expander.get_macro_call() != nullptr ||
                                   dialect_.parse_state.get_hash(ParseState::Component::outer_arguments) != 0;
        return has_arguments || !defines_.empty() || are_predefined_names_enabled_ ? substitute_names(text, reuse)
                                                                                   : text;
    }
    /// Returns a note at the definition of each define that changed the current line of `frame`.
    std::vector<Diagnostic> explain_substitution(const engine::Frame& frame);

private:
    class SubstitutionScan;

    void add_to_parse_state(u32 hash);

    std::optional<std::string> get_predefined_text(std::string_view name);
    std::string_view substitute_names(std::string_view text, engine::ReusePolicy& reuse);
    std::string substitute_until_stable(std::string_view text, engine::ReusePolicy& reuse, int depth);
    std::string_view substitute_for_pasmo(std::string_view text, engine::ReusePolicy& reuse);
    bool is_define_initial(char first) const { return name_length_masks_[static_cast<u8>(first)] != 0; }
    /// Rejects most words by their first character and length, without a map lookup.
    bool may_be_defined(std::string_view name) const {
        return (name_length_masks_[static_cast<u8>(name.front())] >> std::min<std::size_t>(name.size(), 31) & 1) != 0;
    }

    engine::Assembler& assembler_;
    DialectContext& dialect_;
    std::map<std::string, Define, std::less<>> defines_;
    std::array<u32, 256> name_length_masks_{};  ///< for each first character, a bit for each name length in use

    std::set<std::string, std::less<>> read_option_names_;
    bool are_predefined_names_enabled_ = false;
    u32 counter_ = 0;
    std::string result_;
};

/// Adds the parameters of the current macro call to the parse state for the duration of a nested call or include. The
/// nested lines can use those parameters, so they cannot share statements with the same lines elsewhere.
class MacroArgumentScope {
public:
    MacroArgumentScope(DialectContext& dialect, bool are_arguments_visible);
    MacroArgumentScope(const MacroArgumentScope&) = delete;
    MacroArgumentScope& operator=(const MacroArgumentScope&) = delete;
    ~MacroArgumentScope();

private:
    ParseState& parse_state_;
    u32 previous_hash_;
};

/// Returns the innermost macro call that contains `frame`, even across includes, or null.
engine::Frame* find_enclosing_call(engine::Frame* frame);

}  // namespace wick::assembler::z80
