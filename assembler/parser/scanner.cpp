#include "assembler/parser/scanner.hpp"

#include <algorithm>
#include <utility>

namespace wick::assembler::parser {

std::string_view Scanner::peek_word() const {
    const char* const start = std::find_if_not(position, end, is_blank);
    return {start, expressions_->find_name_end(start, end)};
}

bool Scanner::accept_word(std::string_view expected) {
    const std::string_view word = peek_word();
    if (!equals_ignoring_case(word, expected)) return false;
    position = word.data() + word.size();
    return true;
}

std::string_view Scanner::scan_rest() {
    skip_blanks();
    return {std::exchange(position, end), end};
}

void Scanner::fail_at(DiagnosticId id, const char* character, const std::string& message) const {
    throw Error(id, {.column = get_column(character)}, message + std::string(get_error_hint(character)));
}

void Scanner::fail_expected(const char* character, std::string_view description) const {
    const char* const start = std::find_if_not(character, end, is_blank);
    fail_at(diag::syntax_error, start, format_expectation(description, {start, end}));
}

}  // namespace wick::assembler::parser
