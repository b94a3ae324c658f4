// Substitutes macro arguments and defines in a line. sjasmplus repeats until the line stops changing; pasmo makes one
// scan.
#include "assembler/z80/cursor.hpp"
#include "assembler/z80/defines.hpp"
#include "assembler/z80/lines.hpp"

namespace wick::assembler::z80 {
namespace {

using engine::Frame;
using engine::ReusePolicy;

constexpr int max_rounds = 31;
constexpr std::size_t max_line_growth = 1 << 20;
constexpr std::size_t max_name_length = 256;
/// Marks a concatenation operator, `_` or `##`, until substitution is complete. No source line contains it.
constexpr char concatenation_mark = '\n';

/// Returns whether `word` is a directive whose operands name defines, which must therefore not be substituted.
bool is_define_directive(std::string_view word) {
    constexpr std::array<std::string_view, 6> words{"define", "undefine", "defarray", "ifdef", "ifndef", "macro"};
    return word.size() >= 5 && word.size() <= 8 &&
           std::ranges::any_of(words, [&](std::string_view known) { return equals_ignoring_case(word, known); });
}

/// Concatenates the text on both sides of each `concatenation_mark`. Returns whether `text` had one.
bool apply_concatenation(std::string& text) {
    if (!text.contains(concatenation_mark)) return false;
    std::string joined;
    for (std::size_t position = 0; position < text.size(); ++position) {
        const bool is_mark = text[position] == concatenation_mark;
        const std::size_t previous_index = is_mark ? joined.find_last_not_of(" \t") : std::string::npos;
        const std::size_t next_index = is_mark ? text.find_first_not_of(" \t", position + 1) : std::string::npos;
        if (previous_index == std::string::npos || next_index == std::string::npos) {
            joined += is_mark ? '_' : text[position];
        } else {
            joined.resize(previous_index + 1);
            position = next_index - 1;
        }
    }
    text = std::move(joined);
    return true;
}

void restrict_reuse(ReusePolicy& reuse, ReusePolicy restriction) { reuse = std::max(reuse, restriction); }

}  // namespace

/// One left-to-right scan of a line by sjasmplus's rules. A name is split into parts at each run of underscores, and
/// any sequence of parts can be replaced.
class Defines::SubstitutionScan {
public:
    SubstitutionScan(Defines& defines, std::string_view text, bool with_arguments, ReusePolicy& reuse, int depth)
        : defines_(defines),
          assembler_(defines.assembler_),
          dialect_(defines.dialect_),
          text_(text),
          with_arguments_(with_arguments && find_enclosing_call(assembler_.expander.get_current_frame()) != nullptr),
          reuse_(reuse),
          depth_(depth) {}

    /// Returns the new line, or none if nothing was replaced.
    std::optional<std::string> scan_line() {
        while (position_ < text_.size()) {
            const char c = text_[position_];
            if (is_letter(c) || c == '_') {
                scan_name();
            } else {
                position_ = is_quote(c) && is_string_start(text_, position_) ? find_string_end(text_, position_)
                                                                             : position_ + 1;
            }
        }
        if (copied_ == 0) return std::nullopt;
        return std::move(result_.append(text_.substr(copied_)));
    }

    /// Returns the names of the defines that `scan_line` would replace in the line or in a macro argument that it uses.
    /// It evaluates nothing, so it has no side effects.
    std::vector<std::string> list_define_names() {
        define_names_.emplace();
        scan_line();
        return std::move(*define_names_);
    }

private:
    std::size_t find_part_end(std::size_t start, std::size_t end) const {
        if (dialect_.syntax.whole_words) return end;
        std::size_t position = start + 1;
        while (position < end && (text_[position] == '_') == (text_[start] == '_')) ++position;
        return position;
    }

    void scan_name() {
        const std::size_t first = position_;
        const auto end = static_cast<std::size_t>(
            assembler_.expression_parser.find_name_end(&text_[position_], text_.end()) - text_.data());
        only_arguments_ = only_arguments_ || is_define_directive(text_.substr(first, end - first));
        while (position_ < end) {
            const std::size_t start = position_;
            position_ = find_part_end(start, end);
            const bool might_match = with_arguments_ || defines_.is_define_initial(text_[start]);
            if (text_[start] == '_' ? start != first : !might_match) continue;
            for (std::size_t stop_index = position_; stop_index - start <= max_name_length;
                 stop_index = find_part_end(stop_index, end)) {
                if (try_replace_name(start, stop_index)) {
                    // pasmo replaces only whole names.
                    if (start != first || stop_index != end || (first > 0 && is_digit(text_[first - 1])))
                        dialect_.record_ambiguity();
                    break;
                }
                if (stop_index == end) break;
            }
        }
    }

    bool try_replace_name(std::size_t start, std::size_t stop_index) {
        const std::string_view name = text_.substr(start, stop_index - start);
        replacement_.clear();
        if (define_names_) return record_define_names(name, stop_index);
        if (const Frame* call = with_arguments_ ? defines_.append_argument(replacement_, name) : nullptr) {
            restrict_reuse(reuse_, call == assembler_.expander.get_macro_call() ? ReusePolicy::same_arguments
                                                                                : ReusePolicy::never);
        } else if (only_arguments_ || !find_replacement(name, stop_index)) {
            return false;
        }
        result_.append(text_.substr(copied_, start - copied_));
        if (const std::size_t mark = result_.find_last_not_of(" \t");
            mark != std::string::npos && mark > 0 && mark + 1 < result_.size() && result_[mark] == '_' &&
            is_blank(result_[mark - 1])) {
            result_[mark] = concatenation_mark;
        }
        result_ += replacement_;
        if (const std::size_t mark = text_.find_first_not_of(" \t", stop_index);
            mark > stop_index && mark < text_.size() - 1 && text_[mark] == '_' && is_blank(text_[mark + 1])) {
            (result_ += ' ') += concatenation_mark;
            stop_index = mark + 1;
        }
        copied_ = position_ = stop_index;
        if (result_.size() > text_.size() + max_line_growth)
            fail(diag::limit_exceeded, "substitution makes the line longer than the limit of 1 MiB");
        return true;
    }

    bool record_define_names(std::string_view name, std::size_t stop_index) {
        if (with_arguments_ && defines_.append_argument(replacement_, name) != nullptr) {
            define_names_->append_range(SubstitutionScan(defines_, replacement_, false, reuse_, 0).list_define_names());
        } else if (!only_arguments_ && defines_.defines_.contains(name)) {
            define_names_->emplace_back(name);
        } else {
            return false;
        }
        position_ = stop_index;
        return true;
    }

    bool find_replacement(std::string_view name, std::size_t& stop_index) {
        if (const Define* define = defines_.find_define(name)) {
            if (!define->items.empty()) return find_array_item(name, *define, stop_index);
            replacement_ = define->text;
            return true;
        }
        std::optional<std::string> text = name.front() == '_' ? defines_.get_predefined_text(name) : std::nullopt;
        if (!text) return false;
        replacement_ = std::move(*text);
        reuse_ = ReusePolicy::never;
        return true;
    }

    bool find_array_item(std::string_view name, const Define& array, std::size_t& stop_index) {
        const std::size_t open = text_.find_first_not_of(" \t", stop_index);
        if (open == std::string_view::npos || text_[open] != '[') return false;
        std::size_t close = open + 1;
        for (int nesting = 1; close < text_.size() && (nesting += text_[close] == '['   ? 1
                                                                  : text_[close] == ']' ? -1
                                                                                        : 0) > 0;)
            ++close;
        if (close == text_.size()) fail(diag::invalid_define, "the index of array '{}' has no closing ']'", name);
        reuse_ = ReusePolicy::never;
        stop_index = close + 1;

        const std::string index =
            defines_.substitute_until_stable(text_.substr(open + 1, close - open - 1), reuse_, depth_ + 1);
        if (index == "#") {
            replacement_ = std::to_string(array.items.size());
            return true;
        }
        Cursor cursor = make_runtime_cursor(dialect_, index);
        const i64 number = dialect_.evaluate_in_range(cursor.parse_expression(), fmt::format("the index of '{}'", name),
                                                      0, static_cast<i64>(array.items.size()) - 1);
        cursor.expect_end();
        replacement_ = array.items[static_cast<std::size_t>(number)];
        return true;
    }

    Defines& defines_;
    engine::Assembler& assembler_;
    DialectContext& dialect_;
    std::string_view text_;
    bool with_arguments_;
    ReusePolicy& reuse_;
    int depth_;
    bool only_arguments_ = false;
    std::size_t position_ = 0;
    std::size_t copied_ = 0;
    std::string result_;
    std::string replacement_;
    std::optional<std::vector<std::string>> define_names_;  ///< set during `list_define_names`
};

Frame* find_enclosing_call(Frame* frame) {
    while (frame != nullptr && frame->call == nullptr) frame = frame->parent;
    return frame == nullptr ? nullptr : frame->call;
}

const Frame* Defines::append_argument(std::string& text, std::string_view parameter) const {
    const bool ignores_case = dialect_.is_pasmo() && dialect_.syntax.ignores_case;
    for (Frame* call = find_enclosing_call(assembler_.expander.get_current_frame()); call != nullptr;
         call = find_enclosing_call(call->parent)) {
        const std::vector<engine::MacroParameter>& parameters = call->macro->parameters;
        assembler_.expander.charge_statements(1 + parameters.size() / 8);
        for (std::size_t index = 0; index < parameters.size(); ++index) {
            const std::string_view name = parameters[index].name;
            if (name != parameter && !(ignores_case && equals_ignoring_case(name, parameter))) continue;
            // `counter` is the number of .SHIFT directives in the call so far.
            call->append_argument(text, index + static_cast<std::size_t>(call->counter));
            return call;
        }
        // In sjasmplus a macro can use the arguments of its callers; in pasmo only IRP can.
        if (dialect_.is_pasmo() && call->macro->name->text != "irp") break;
    }
    return nullptr;
}

std::string Defines::substitute_until_stable(std::string_view text, ReusePolicy& reuse, int depth) {
    if (depth > max_rounds)
        fail(diag::limit_exceeded, "array indexes are nested deeper than the limit of {}", max_rounds);
    // If substitution does not converge, retry with arguments substituted once: an argument may contain the name of its
    // own parameter, as in `draw x+1`.
    for (const int argument_rounds : {max_rounds, 1}) {
        std::string line(text);
        for (int round = 0; round < max_rounds && line.size() < text.size() + max_line_growth / 4; ++round) {
            assembler_.expander.charge_statements(4 + line.size() / 4);
            std::optional<std::string> next =
                SubstitutionScan(*this, line, round < argument_rounds, reuse, depth).scan_line();
            if (next && *next != line) {
                line = std::move(*next);
            } else if (!apply_concatenation(line)) {
                return line;
            }
        }
    }
    fail(diag::invalid_define,
         "the line still changes after {} rounds of substitution; check for a define that refers to itself",
         max_rounds);
}

std::string_view Defines::substitute_for_pasmo(std::string_view text, ReusePolicy& reuse) {
    const parser::ExpressionParser& parser = assembler_.expression_parser;
    result_.clear();
    for (std::size_t position = 0, stop_index = 0; position < text.size(); position = stop_index) {
        if (text.substr(position, 2) == "##") {
            result_ += concatenation_mark;
            stop_index = position + 2;
            continue;
        }
        // Skip a number as one token, because hexadecimal digits could be mistaken for a name.
        const bool is_number = is_digit(text[position]) || text[position] == '#' || text[position] == '$';
        const bool is_name = parser.is_name_start(text[position]);
        stop_index =
            is_number || is_name
                ? static_cast<std::size_t>(parser.find_name_end(text.data() + position + 1, text.end()) - text.data())
            : is_string_start(text, position) ? find_string_end(text, position)
                                              : position + 1;
        const std::string_view token = text.substr(position, stop_index - position);
        if (const Frame* call = is_name ? append_argument(result_, token) : nullptr) {
            restrict_reuse(
                reuse, call == assembler_.expander.get_macro_call() ? ReusePolicy::same_arguments : ReusePolicy::never);
        } else {
            result_ += token;
        }
        if (result_.size() > text.size() + max_line_growth)
            fail(diag::limit_exceeded, "substitution makes the line longer than the limit of 1 MiB");
    }
    apply_concatenation(result_);
    return result_ == text ? text : result_;
}

[[gnu::noinline]] std::string_view Defines::substitute_names(std::string_view text, ReusePolicy& reuse) {
    const bool in_macro = assembler_.expander.get_macro_call() != nullptr;
    // A line with outer arguments is reached in many parse states, so cache its statement for each call.
    const bool has_outer_arguments = dialect_.parse_state.get_hash(ParseState::Component::outer_arguments) != 0;
    if (in_macro && has_outer_arguments) reuse = ReusePolicy::same_arguments;
    if (dialect_.is_pasmo()) return in_macro ? substitute_for_pasmo(text, reuse) : text;

    std::optional<std::string> first = SubstitutionScan(*this, text, true, reuse, 0).scan_line();
    if (!first) return text;
    // Restart from the original text if the line is cacheable, so that arguments can be substituted only once.
    return result_ = substitute_until_stable(reuse == ReusePolicy::never ? *first : text, reuse, 0);
}

std::vector<Diagnostic> Defines::explain_substitution(const Frame& frame) {
    constexpr std::size_t max_note_count = 4;
    if (defines_.empty()) return {};
    ReusePolicy ignored = ReusePolicy::always;
    std::vector<std::string> names;
    const auto add_names = [&](std::string_view text, bool with_arguments) {
        for (std::string& name : SubstitutionScan(*this, text, with_arguments, ignored, 0).list_define_names()) {
            if (names.size() < max_note_count && !std::ranges::contains(names, name)) names.push_back(std::move(name));
        }
    };
    add_names(frame.source->get_segment_text(frame.source->lines[frame.line_index]),
              &frame == assembler_.expander.get_current_frame());
    std::vector<Diagnostic> notes;
    while (notes.size() < names.size()) {
        const auto& [name, define] = *defines_.find(names[notes.size()]);
        notes.push_back(assembler_.reporter.make_diagnostic(
            Severity::note, define.source,
            define.items.empty() ? fmt::format("{} replaces '{}' with '{:.60}'",
                                               define.source.line == 0 ? "-D" : "this define", name, define.text)
                                 : fmt::format("this array replaces '{}' with one of its items", name)));
        add_names(define.text, false);
    }
    return notes;
}

MacroArgumentScope::MacroArgumentScope(DialectContext& dialect, bool are_arguments_visible)
    : parse_state_(dialect.parse_state), previous_hash_(parse_state_.get_hash(ParseState::Component::outer_arguments)) {
    const Frame* call =
        are_arguments_visible ? find_enclosing_call(dialect.assembler.expander.get_current_frame()) : nullptr;
    if (call == nullptr || call->macro->parameters.empty()) return;
    // A recursive macro has the same parameter names at every depth.
    const Frame* outer = find_enclosing_call(call->parent);
    if (outer != nullptr && outer->macro == call->macro) return;
    dialect.assembler.expander.charge_statements(2 + call->macro->parameters.size());
    u32 hash = previous_hash_;
    for (const engine::MacroParameter& parameter : call->macro->parameters) hash = hash_text(parameter.name, hash);
    parse_state_.set_hash(ParseState::Component::outer_arguments, hash);
}

MacroArgumentScope::~MacroArgumentScope() {
    parse_state_.set_hash(ParseState::Component::outer_arguments, previous_hash_);
}

}  // namespace wick::assembler::z80
