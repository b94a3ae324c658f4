// Splits a line into its fields, and passes the operands to the parser of the instruction, directive or macro call.
#include "assembler/m68k/line_parser.hpp"

#include <algorithm>

#include "assembler/m68k/instruction_parser.hpp"
#include "assembler/m68k/macros.hpp"
#include "assembler/m68k/spaced_expression.hpp"

namespace wick::assembler::m68k {
namespace {

using parser::BlockRole;

bool has_colon_before_blank(const char* position, const char* end) {
    while (position != end && static_cast<u8>(*position) > ' ' && *position != ':') ++position;
    return position != end && *position == ':';
}

/// Returns true for ENDM and ENDR, the only directives that Devpac and vasm recognise in column 1.
bool is_block_terminator(std::string_view word) {
    return word.size() == 4 && (equals_ignoring_case(word, "endm") || equals_ignoring_case(word, "endr"));
}

bool has_no_operands(const isa::m68k::Mnemonic& mnemonic) {
    return mnemonic.forms.front().slots[0].accepts_mode(isa::m68k::OperandMode::none);
}

}  // namespace

BlockRole LineParser::classify_line(std::string_view text, const Keywords& keywords) {
    // A label may contain an unexpanded `\@`, so a word ends only at a blank or a delimiter.
    const auto take_word = [&text] {
        text = trim(text);
        const std::string_view next_word = text.substr(0, text.find_first_of(" \t:;('\"<#-"));
        text.remove_prefix(next_word.size());
        return next_word;
    };
    const bool starts_with_label = !text.empty() && !is_white_space(text.front());
    std::string_view word = take_word();
    if (word.starts_with('*')) return BlockRole::none;
    if (text.starts_with(':') || (starts_with_label && !is_block_terminator(word))) {
        text.remove_prefix(std::min(text.find_first_not_of(": \t"), text.size()));
        word = take_word();
    }
    if (equals_ignoring_case(word.substr(0, 3), "if\\")) return BlockRole::begin_if;
    const Keyword* keyword = word.empty() ? nullptr : keywords.find(word);
    return keyword && keyword->directive ? keyword->directive->structure : BlockRole::none;
}

const Statement* LineParser::parse_line() {
    if (is_at_statement_end() || *position == '*') return nullptr;
    scan_label();
    has_label_or_directive_ = !label_text_.empty();
    if (!is_block_terminator(label_text_) || !is_at_statement_end()) return parse_labelled_operation();
    return make_statement([label = get_label()](MotorolaFrontEnd& front_end) {
        if (!front_end.assembler.expander.is_last_body_line()) front_end.define_label(*label);
    });
}

void LineParser::scan_label() {
    const char* const start = position;
    while (position != end && is_white_space(*position)) ++position;
    const bool is_in_first_column = position == start;
    if (!is_in_first_column && !has_colon_before_blank(position, end)) return;
    const char* name_end = front.find_name_end(position, end);
    const std::string_view word(position, name_end);
    if (!is_in_first_column && (word.empty() || *name_end != ':')) return;
    if (word.empty()) fail_expected(position, "a label, a blank, ';' or '*' in column 1");

    label_text_ = word;
    position = name_end;
    if (front.assembler.options.motorola.checks_label_names && front.keywords.find(word) != nullptr &&
        !is_block_terminator(word))
        front.report_warning(diag::mnemonic_as_label, get_column(word.data()),
                             fmt::format("the label '{}' is also an instruction or a directive", word));
    if (accept_delimiter(':')) {
        exports_label_ = accept_delimiter(':');
    } else if (const Keyword* keyword = position == end || *position == '.' ? front.keywords.find(word) : nullptr) {
        const std::string message = fmt::format("'{}' in column 1 is read as a label; indent it", word);
        if (position != end) fail_at(diag::mnemonic_as_label, start, message);
        if (keyword->mnemonic && has_no_operands(*keyword->mnemonic)) {
            front.report_warning(diag::mnemonic_as_label, get_column(start), message);
        }
    }
}

const Statement* LineParser::parse_labelled_operation() {
    const Statement* statement = nullptr;
    try {
        statement = parse_operation();
    } catch (const Error& error) {
        // The label is still defined, so that its uses do not cause more errors.
        if (label_text_.empty()) throw;
        front.assembler.reporter.add_diagnostic(error);
    }
    Name* const label = take_optional_label();
    if (label == nullptr) return statement;
    if (exports_label_) front.resolve_symbol(*label).is_exported = true;
    if (statement == nullptr)
        return make_statement([label](MotorolaFrontEnd& front_end) { front_end.define_label(*label); });
    if (label_timing == LabelTiming::unless_skipped) {
        return make_statement([label, statement](MotorolaFrontEnd& front_end) {
            if (!front_end.assembler.expander.is_end_of_skipped_branch()) front_end.define_label(*label);
            statement->execute(front_end);
        });
    }
    return make_statement([label, statement, timing = label_timing](MotorolaFrontEnd& front_end) {
        if (timing == LabelTiming::after_alignment) front_end.sections.align_to_word();
        if (timing != LabelTiming::after_operation) front_end.define_label(*label);
        statement->execute(front_end);
        if (timing == LabelTiming::after_operation) front_end.define_label(*label);
    });
}

/// Sets `operation` and `suffix`, and skips the blanks after them.
void LineParser::scan_operation() {
    const char* const start = position;
    const parser::ExpressionParser& parser = front.assembler.expression_parser;
    if (*position != '=' && !parser.is_name_start(*position))
        fail_expected(position, "an instruction, a directive or a macro name");
    if (*position++ != '=') {
        while (position != end && *position != '.' && parser.is_name_part(*position)) ++position;
    }
    operation = {start, position};
    suffix = {};
    if (position != end && *position == '.' && *start != '=') {
        const char* const suffix_start = ++position;
        while (position != end && (is_letter(*position) || is_digit(*position) || *position == '_')) ++position;
        suffix = {suffix_start, position};
    }
    skip_blanks();
}

const Statement* LineParser::parse_operation() {
    skip_blanks();
    if (is_at_statement_end() || *position == '*') return nullptr;
    scan_operation();

    const Keyword* keyword = find_operation_keyword();
    // Interning the label now fixes its index in the symbol table.
    if (!label_text_.empty() && !(keyword && keyword->directive && keyword->directive->is_assignment)) get_label();
    if (keyword == nullptr) return parse_macro_call(*this);
    const Statement* statement =
        keyword->mnemonic ? dispatch_instruction(*keyword->mnemonic) : dispatch_directive(*keyword->directive);
    return is_in_operand_field_ && position != line_end_ ? check_trailing_text(statement) : statement;
}

const Statement* LineParser::dispatch_directive(const Directive& directive) {
    has_label_or_directive_ = true;
    if (directive.structure == BlockRole::next_branch || directive.structure == BlockRole::end_if) {
        label_timing = LabelTiming::unless_skipped;
    }
    return directive.parse_directive(*this);
}

const Statement* LineParser::dispatch_instruction(const isa::m68k::Mnemonic& mnemonic) {
    if (front.assembler.options.motorola.aligns_instructions) label_timing = LabelTiming::after_alignment;
    if (!has_no_operands(mnemonic)) begin_operand_field();
    const Statement* statement = parse_instruction(*this, mnemonic);
    instruction_end_ = position;
    return statement;
}

bool LineParser::is_cacheable() const {
    if (instruction_end_ == nullptr || has_label_or_directive_) return false;
    const std::string_view instruction(operation.data(), instruction_end_), rest = trim({instruction_end_, line_end_});
    return (rest.empty() || rest.front() == ';') && !instruction.contains(';');
}

/// Returns nullptr if `operation` is not a keyword, or if a macro has replaced the keyword.
const Keyword* LineParser::find_operation_keyword() const {
    if (front.get_parse_state().keyword_macro_hash != 0) {
        const Name* name = front.assembler.names.find(operation);
        if (name != nullptr && name->macro != nullptr) return nullptr;
    }
    return front.keywords.find(operation);
}

/// Reports unconsumed text in the operand field, and a comment that could continue the last expression.
const Statement* LineParser::check_trailing_text(const Statement* statement) {
    const bool ends_with_expression = expression_end_ == end;
    skip_blanks();
    if (position != end && *position != '*') {
        front.report_quirk(diag::ignored_text, get_column(),
                           fmt::format("'{}' after the operands is ignored", get_rest().substr(0, 40)), "remove it");
    }
    const std::string_view comment = get_implicit_comment();
    if (!ends_with_expression || statement == nullptr || comment.empty()) return statement;
    return check_for_spaced_expression(*this, {operation.data(), end}, comment, statement);
}

Name* LineParser::get_label() {
    if (label_ == nullptr && !label_text_.empty()) label_ = &front.intern_name(label_text_);
    return label_;
}

Name* LineParser::take_optional_label() {
    Name* const label = get_label();
    label_text_ = {};
    label_ = nullptr;
    return label;
}

Name& LineParser::take_label() {
    if (get_label() == nullptr) {
        fail_at(diag::missing_label, operation.data(),
                fmt::format("{} requires a label; write the name in column 1", to_upper(operation)));
    }
    if (exports_label_ && !front.traits.is_named_devpac()) front.resolve_symbol(*label_).is_exported = true;
    return *take_optional_label();
}

}  // namespace wick::assembler::m68k
