// Replaces the backslash sequences in a line of a macro body.
#include <algorithm>
#include <array>
#include <charconv>

#include "assembler/m68k/macros.hpp"
#include "support/limits.hpp"

namespace wick::assembler::m68k {
namespace {

using engine::ReusePolicy;

constexpr std::size_t max_line_size = limits::expanded_text / 16;

class ArgumentSubstitutor {
public:
    ArgumentSubstitutor(MotorolaFrontEnd& front, std::string_view text, std::string& expanded)
        : front_(front), call_(*front.assembler.expander.get_macro_call()), rest_(text), expanded_(expanded) {}

    ReusePolicy substitute_line() {
        expanded_.clear();
        while (!rest_.empty()) {
            const std::size_t literal_size = std::min(rest_.find('\\'), rest_.size());
            expanded_ += rest_.substr(0, literal_size);
            rest_.remove_prefix(literal_size);
            if (!accept_char('\\')) break;
            substitute_sequence();
            front_.assembler.expander.charge_statements(2);
            if (expanded_.size() > max_line_size) {
                front_.assembler.reporter.abort_assembly(
                    diag::limit_exceeded,
                    fmt::format("the line exceeds the limit of {} MiB after its macro arguments are substituted",
                                max_line_size >> 20));
            }
        }
        return reuse_;
    }

private:
    bool accept_char(char c) {
        const bool found = rest_.starts_with(c);
        if (found) rest_.remove_prefix(1);
        return found;
    }

    /// Substitutes the sequence after a backslash. As in Devpac and vasm, a backslash that starts no sequence is
    /// removed.
    void substitute_sequence() {
        if (rest_.empty()) return;
        const char c = to_lower(rest_.front());
        const std::string_view sequence_start = rest_;
        rest_.remove_prefix(1);
        bool is_replaced = true;
        switch (c) {
        case '\\': expanded_ += '\\'; break;
        case '@': append_unique_id(); break;
        case '#': expanded_ += std::to_string(call_.call_site->arguments.size()); break;
        case '?': is_replaced = append_argument_length(); break;
        case '<': is_replaced = append_symbol_value(); break;
        case '{': is_replaced = append_named_argument(); break;
        case '.': append_current_argument(0); break;
        case '+': append_current_argument(1); break;
        case '-': append_current_argument(-1); break;
        default:
            is_replaced = is_digit(c) || (is_letter(c) && front_.traits.has_letter_parameters);
            if (is_replaced) append_argument(expanded_, is_digit(c) ? c - '0' : c - 'a' + 10);
        }
        if (!is_replaced) rest_ = sequence_start;
    }

    /// Appends argument `number`, counted from 1, to `text`. Number 0 is the size suffix of the call.
    void append_argument(std::string& text, i64 number) const {
        if (number > 0) return call_.append_argument(text, static_cast<std::size_t>(number - 1));
        text += call_.call_site->size_suffix.empty() ? "w" : call_.call_site->size_suffix;
    }

    bool append_argument_length() {
        if (rest_.empty() || !is_digit(rest_.front())) return false;
        std::string argument;
        append_argument(argument, rest_.front() - '0');
        rest_.remove_prefix(1);
        expanded_ += std::to_string(argument.size());
        return true;
    }

    bool append_named_argument() {
        const std::size_t closing_brace = rest_.find('}');
        const std::vector<engine::MacroParameter>& parameters = call_.macro->parameters;
        if (closing_brace == std::string_view::npos || parameters.empty()) return false;
        const std::string_view name = rest_.substr(0, closing_brace);
        const auto found = std::ranges::find(parameters, name, &engine::MacroParameter::name);
        if (found == parameters.end()) {
            fail(diag::m68k_macro_substitution, "the macro '{}' has no parameter '{}'", call_.macro->name->text, name);
        }
        append_argument(expanded_, found - parameters.begin() + 1);
        rest_.remove_prefix(closing_brace + 1);
        return true;
    }

    void append_current_argument(i64 step) {
        reuse_ = ReusePolicy::never;
        const i64 number = front_.current_argument.value.number;
        if (number > 0) append_argument(expanded_, number);
        front_.set_variable(front_.current_argument, Value::make_integer(number + step));
    }

    bool append_symbol_value() {
        const bool is_hex = accept_char('$');
        const std::string_view word(rest_.data(), front_.find_name_end(rest_.data(), rest_.data() + rest_.size()));
        rest_.remove_prefix(word.size());
        if (word.empty() || !accept_char('>')) return false;
        reuse_ = ReusePolicy::never;
        const Value value = front_.assembler.symbols.read_symbol(front_.intern_name(word), 0);
        if (value.is_relocatable()) {
            fail(diag::not_constant, "\\<{0}> requires a constant, but '{0}' is a relocatable address", word);
        }
        const auto number = static_cast<u32>(front_.assembler.evaluator.truncate_to_integer(value).number);
        expanded_ += is_hex ? fmt::format("{:X}", number) : std::to_string(number);
        return true;
    }

    /// Appends the unique ID of the call. `\@!` also pushes it on the ID stack, `\@?` inserts it below the top of the
    /// stack, and `\@@` pops an ID and appends that instead.
    void append_unique_id() {
        reuse_ = ReusePolicy::never;
        std::vector<u32>& id_stack = front_.state.saved_ids;
        u32 id = front_.state.call_id;
        if ((rest_.starts_with('?') || rest_.starts_with('@')) && id_stack.empty()) {
            fail(diag::m68k_macro_substitution, "\\@{} requires an ID on the ID stack; push one with \\@!",
                 rest_.front());
        }
        if (accept_char('!')) {
            id_stack.push_back(id);
        } else if (accept_char('?')) {
            id_stack.insert(id_stack.end() - 1, id);
        } else if (accept_char('@')) {
            id = id_stack.back();
            id_stack.pop_back();
        }
        // std::to_chars would copy its table of digits in each call.
        constexpr std::ptrdiff_t min_digit_count = 6;
        std::array<char, 11> buffer{};
        char* const end = buffer.data() + buffer.size();
        char* start = end;
        for (; id != 0 || end - start < min_digit_count; id /= 10) *--start = static_cast<char>('0' + id % 10);
        *--start = '_';
        expanded_ += std::string_view(start, end);
    }

    MotorolaFrontEnd& front_;
    const engine::Frame& call_;
    std::string_view rest_;
    std::string& expanded_;
    ReusePolicy reuse_ = ReusePolicy::same_arguments;
};

}  // namespace

ReusePolicy expand_arguments(MotorolaFrontEnd& front, std::string_view text, std::string& expanded) {
    return ArgumentSubstitutor(front, text, expanded).substitute_line();
}

}  // namespace wick::assembler::m68k
