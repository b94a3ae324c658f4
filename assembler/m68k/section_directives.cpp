// The directives for sections, origins and alignment.
#include <array>

#include "assembler/m68k/directive_grammar.hpp"

namespace wick::assembler::m68k {
namespace {

constexpr auto section_arguments = make_rule<std::tuple<std::string_view, std::optional<std::string_view>>>(
    "a section name or kind", text_argument > -(',' > make_text_token("TEXT, CODE, DATA or BSS")));
constexpr auto rorg_arguments = make_rule<std::tuple<Expression, Expression>>(
    "an offset", operand_field > make_expression_rule("an offset") > -(',' > make_expression_rule("a fill value")));
constexpr auto cnop_arguments = make_rule<std::tuple<Expression, Expression>>(
    "an offset", operand_field > make_expression_rule("an offset") > ',' > make_expression_rule("an alignment"));

const Statement* make_section_statement(LineParser& line, linker::object::SectionKind kind,
                                        std::string_view name = {}) {
    line.label_timing = LabelTiming::after_operation;
    return line.make_statement([kind, name](MotorolaFrontEnd& front) { front.sections.enter_section(kind, name); });
}

template <linker::object::SectionKind Kind>
const Statement* parse_default_section(LineParser& line) {
    return make_section_statement(line, Kind);
}

std::optional<linker::object::SectionKind> parse_section_kind(std::string_view word) {
    // The Amiga suffixes `_c`, `_f` and `_p` select a memory type. The ST has only one type, so they are ignored.
    if (word.size() > 2 && word[word.size() - 2] == '_') word.remove_suffix(2);
    if (equals_ignoring_case(word, "text")) return linker::object::SectionKind::code;
    constexpr std::array<std::string_view, 3> names{"code", "data", "bss"};
    return parse_name<linker::object::SectionKind>(names, word);
}

const Statement* parse_section(LineParser& line) {
    const auto [name, explicit_kind] = parse_arguments(line, section_arguments);
    const std::string_view kind_text = explicit_kind.value_or(name);
    if (const std::optional<linker::object::SectionKind> kind = parse_section_kind(kind_text)) {
        return make_section_statement(line, *kind, explicit_kind ? name : "");
    }
    if (!explicit_kind && line.front.assembler.options.is_object_output)
        return make_section_statement(line, linker::object::SectionKind::code, name);
    line.fail_at(diag::m68k_invalid_section, kind_text.data(),
                 fmt::format("'{}' is not a section kind; write SECTION KIND or SECTION NAME,KIND, where KIND is TEXT, "
                             "CODE, DATA or BSS",
                             kind_text.substr(0, 40)));
}

const Statement* parse_org(LineParser& line) {
    return line.make_statement([address = parse_arguments(line, expression_field)](MotorolaFrontEnd& front) {
        const Value value = front.evaluate_expression(address);
        const Value current_address = front.assembler.section_writer.get_current_address();
        // An address in the current section, as in `org *+4`, inserts padding.
        if (value.is_relocatable() && value.base == current_address.base) {
            return front.assembler.section_writer.emit_repeated(value.number - current_address.number, zero_padding);
        }
        front.sections.set_origin(static_cast<u32>(front.evaluate_integer(address)));
    });
}

const Statement* parse_rorg(LineParser& line) {
    const auto [offset, fill_value] = parse_arguments(line, rorg_arguments);
    return line.make_statement([offset, fill_value](MotorolaFrontEnd& front) {
        const i64 target_offset = front.evaluate_expression(offset).number,
                  current_offset = front.assembler.section_writer.get_position();
        if (target_offset < current_offset) {
            return front.report_quirk(diag::rorg, offset.column,
                                      fmt::format("RORG {} is ignored, because the section is already at offset {}",
                                                  target_offset, current_offset),
                                      "remove the RORG");
        }
        front.assembler.section_writer.emit_repeated(target_offset - current_offset,
                                                     std::array{static_cast<u8>(front.evaluate_integer(fill_value))});
    });
}

const Statement* parse_offset(LineParser& line) {
    line.label_timing = LabelTiming::after_operation;
    return line.make_statement([start = parse_arguments(line, optional_expression_field)](MotorolaFrontEnd& front) {
        front.sections.enter_offset_section(start ? std::optional(static_cast<u32>(front.evaluate_integer(start)))
                                                  : std::nullopt);
    });
}

const Statement* parse_even(LineParser& line) {
    line.label_timing = LabelTiming::after_operation;
    return line.make_statement([](MotorolaFrontEnd& front) { front.sections.align_output(2); });
}

const Statement* parse_odd(LineParser& line) {
    return line.make_statement([](MotorolaFrontEnd& front) {
        front.sections.align_output(2);
        front.assembler.section_writer.emit_repeated(1, zero_padding);
    });
}

const Statement* parse_align(LineParser& line) {
    line.label_timing = LabelTiming::after_operation;
    return line.make_statement([expr = parse_arguments(line, expression_field)](MotorolaFrontEnd& front) {
        const i64 bit_count = front.evaluate_integer(expr);
        if (bit_count < 0 || bit_count > 24) {
            engine::Reporter::fail_line(
                diag::value_out_of_range, expr.column,
                "ALIGN takes a bit count from 0 to 24, not {0}; to align to {0} bytes, write CNOP 0,{0}", bit_count);
        }
        front.sections.align_output(i64{1} << bit_count);
    });
}

const Statement* parse_cnop(LineParser& line) {
    const auto [offset_expr, alignment_expr] = parse_arguments(line, cnop_arguments);
    return line.make_statement(
        [offset_expr, alignment_expr, label = line.take_optional_label()](MotorolaFrontEnd& front) {
            const i64 offset = front.evaluate_integer(offset_expr), alignment = front.evaluate_integer(alignment_expr);
            const bool pads_with_nops =
                !front.traits.has_devpac_rules && alignment > 3 &&
                front.assembler.section_writer.get_current_section().kind == linker::object::SectionKind::code;
            front.sections.align_output(alignment, pads_with_nops);
            if (label != nullptr) front.define_label(*label);
            if (pads_with_nops) front.sections.emit_nops(offset / 2);
            front.assembler.section_writer.emit_repeated(pads_with_nops ? offset % 2 : offset, zero_padding);
        });
}

const Statement* parse_pushsection(LineParser& line) {
    return line.make_statement([](MotorolaFrontEnd& front) { front.sections.push_section(); });
}

const Statement* parse_popsection(LineParser& line) {
    return line.make_statement([](MotorolaFrontEnd& front) { front.sections.pop_section(); });
}

constexpr auto parse_code_section = parse_default_section<linker::object::SectionKind::code>;
constexpr auto parse_data_section = parse_default_section<linker::object::SectionKind::data>;
constexpr auto parse_bss_section = parse_default_section<linker::object::SectionKind::bss>;

// clang-format off
constexpr auto section_directives = std::to_array<Directive>({
    {"section", parse_section}, {"pushsection", parse_pushsection}, {"popsection", parse_popsection},
    {"text", parse_code_section}, {"code", parse_code_section}, {"cseg", parse_code_section},
    {"code_c", parse_code_section}, {"code_f", parse_code_section},
    {"data", parse_data_section}, {"dseg", parse_data_section},
    {"data_c", parse_data_section}, {"data_f", parse_data_section},
    {"bss", parse_bss_section}, {"bss_c", parse_bss_section}, {"bss_f", parse_bss_section},
    {"org", parse_org}, {"rorg", parse_rorg}, {"offset", parse_offset},
    {"even", parse_even}, {"odd", parse_odd}, {"align", parse_align}, {"cnop", parse_cnop},
});
// clang-format on

}  // namespace

std::span<const Directive> get_section_directives() { return section_directives; }

}  // namespace wick::assembler::m68k
