// A heuristic that detects an expression whose end became a comment because of a blank.
#include "assembler/m68k/spaced_expression.hpp"

#include <algorithm>

namespace wick::assembler::m68k {
namespace {

/// A word in a comment that must be a symbol for the comment to be an expression.
struct CommentWord {
    std::string_view text;
    bool may_be_address = false;
};

/// Returns true if an operand of `op` can be a relocatable address.
bool is_additive_operator(char op) { return op == '+' || op == '-' || op == ','; }

/// Returns the names in `comment` if it consists of alternating operators and operands, and otherwise nullopt. The
/// expression parser is not used, because it would intern every word of every comment.
std::optional<std::vector<CommentWord>> scan_expression_words(const MotorolaFrontEnd& front, std::string_view comment) {
    std::vector<CommentWord> words;
    std::string_view rest = comment;
    const auto skip_characters = [&](std::string_view characters) {
        rest.remove_prefix(std::min(rest.find_first_not_of(characters), rest.size()));
    };
    while (!rest.empty()) {
        const char op = rest.front();
        if (!std::string_view("+-*/&|^<>,").contains(op)) return std::nullopt;
        const bool is_shift = op == '<' || op == '>';
        if (is_shift && (rest.size() < 2 || rest[1] != op)) return std::nullopt;
        rest.remove_prefix(is_shift ? 2 : 1);
        skip_characters("( \t");
        if (rest.starts_with('-') || rest.starts_with('~')) rest.remove_prefix(1);

        const std::size_t previous_size = rest.size();
        const std::string_view name(rest.data(), front.find_name_end(rest.data(), rest.data() + rest.size()));
        if (!name.empty()) {
            words.push_back({name, is_additive_operator(op)});
            rest.remove_prefix(name.size());
        } else if (rest.size() >= 3 && (rest[0] == '\'' || rest[0] == '"') && rest[2] == rest[0]) {
            rest.remove_prefix(3);
        } else if (rest.starts_with('$')) {
            skip_characters("$0123456789abcdefABCDEF");
        } else {
            skip_characters("%0123456789");
        }
        if (rest.size() == previous_size) return std::nullopt;
        skip_characters(") \t");
    }
    return words;
}

bool is_symbol(MotorolaFrontEnd& front, const CommentWord& word) {
    Name* source_name = front.assembler.names.find(word.text);
    if (source_name == nullptr) return false;
    Name& name = front.resolve_symbol(*source_name);
    return front.assembler.symbols.is_defined_anywhere(name) && (word.may_be_address || !name.value.is_relocatable());
}

}  // namespace

const Statement* check_for_spaced_expression(LineParser& line, std::string_view operands, std::string_view comment,
                                             const Statement* statement) {
    comment = trim(comment.substr(0, comment.find(';')));
    const std::optional<std::vector<CommentWord>> expression_words = scan_expression_words(line.front, comment);
    if (!expression_words) return statement;
    const std::span<const CommentWord> words = line.get_arena().copy(*expression_words);
    const u16 column = line.get_column(comment.data());
    const std::string_view last_operand = operands.substr(operands.find_last_of(" \t,#+-") + 1);
    return line.make_statement([=](MotorolaFrontEnd& front) {
        const bool scales_address = !is_additive_operator(comment.front()) && is_symbol(front, {last_operand, true}) &&
                                    !is_symbol(front, {last_operand});
        if (!scales_address &&
            std::ranges::all_of(words, [&](const CommentWord& word) { return is_symbol(front, word); })) {
            front.report_quirk(diag::spaced_expression, column,
                               fmt::format("a blank ends the operands, so '{}' is a comment", comment.substr(0, 40)),
                               "remove the blanks or pass --spaces to include it, put ';' before a real comment");
        }
        statement->execute(front);
    });
}

}  // namespace wick::assembler::m68k
