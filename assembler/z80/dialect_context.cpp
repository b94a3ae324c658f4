#include "assembler/z80/dialect_context.hpp"

#include <cmath>

#include "assembler/z80/lines.hpp"
#include "assembler/z80/warning_names.hpp"

namespace wick::assembler::z80 {
namespace {

constexpr std::array<std::string_view, 5> size_names{"", "a byte", "a word", "24 bits", "32 bits"};

/// Returns whether the comment of `line` suppresses the sjasmplus warning `id`: `; ok`, `; fake` or `; NAME-ok`.
bool is_warning_suppressed(std::string_view line, DiagnosticId id) {
    std::string_view comment = line.substr(strip_comment(line, true).size());
    comment.remove_prefix(std::min(comment.find_first_not_of(";/ \t"), comment.size()));
    const std::string marker = id == diag::fake ? "fake" : fmt::format("{}-ok", id.name);
    const auto is_alias_present = [&](const WarningName& alias) {
        return alias.id == id && comment.contains(fmt::format("{}-ok", alias.name));
    };
    return std::ranges::any_of(sjasmplus_warning_names, is_alias_present) || comment == "ok" ||
           comment.starts_with("ok ") || comment.contains(marker);
}

std::string_view to_object_bytes(const SyntaxOptions& syntax) {
    return {reinterpret_cast<const char*>(&syntax), sizeof syntax};
}

}  // namespace

bool is_quirk(DiagnosticId id) {
    constexpr std::array quirks{diag::ignored, diag::label,    diag::negative,  diag::nested_disp, diag::no_device,
                                diag::overlap, diag::past_top, diag::truncated, diag::two_operands};
    return std::ranges::contains(quirks, id);
}

DialectContext::DialectContext(engine::Assembler& owner, DialectMode selected_mode)
    : assembler(owner), mode(selected_mode), parse_state(owner.expander) {
    initial_syntax_.apply_letters(assembler.options.syntax_flags, mode);
    initial_syntax_.warns_of_low_reads = assembler.options.z80_peer.warns_of_low_reads;
    assembler.expression_parser.set_syntax(make_expression_syntax(mode, initial_syntax_));
    ambiguity.is_resolved = mode != DialectMode::unnamed || !assembler.options.syntax_flags.empty();
}

void DialectContext::begin_pass() {
    syntax = initial_syntax_;
    syntax_stack.clear();
    silenced_warnings = {assembler.options.silenced_warnings.begin(), assembler.options.silenced_warnings.end()};
    sjasmplus_warning_count = 0;
    assembler.names.set_ignore_case(is_pasmo() && syntax.ignores_case);
    parse_state.set_hash(ParseState::Component::outer_arguments, 0);
    commit_syntax();
}

void DialectContext::commit_syntax() {
    const std::string_view options = to_object_bytes(syntax);
    parse_state.set_hash(ParseState::Component::syntax,
                         options == to_object_bytes(initial_syntax_) ? 0 : hash_text(options));
}

int DialectContext::get_sjasmplus_pass() {
    is_pass_dependent = true;
    if (assembler.symbols.get_pass_number() < sjasmplus_pass_count)
        assembler.request_pass("a script needs a later pass");
    return std::min<int>(assembler.symbols.get_pass_number(), sjasmplus_pass_count);
}

void DialectContext::check_operators(const Expression& expr) {
    using parser::OpCode;
    if (std::exchange(assembler.expression_parser.has_precedence_ambiguity, false)) {
        record_ambiguity();
        if (is_pasmo()) {
            assembler.reporter.report_warning(
                diag::precedence, expr.column,
                "pasmo's operator precedence groups the expression differently from other assemblers; add parentheses");
        }
    }
    for (const parser::Op *op = expr.ops, *end = op + expr.op_count; op != end; ++op) {
        if (op->code == OpCode::logical_not || op->code == OpCode::absolute) record_ambiguity();
        if (op->code == OpCode::wide_number) {
            ++op;
        } else if (op->code == OpCode::real) {
            const double real = std::bit_cast<double>(*++op);
            const bool is_truncated = op + 1 != end && op[1].code == OpCode::function &&
                                      op[1].detail == static_cast<u8>(parser::Function::trunc);
            ambiguity.is_resolved = true;
            if (mode == DialectMode::sjasmplus && is_truncated && real != std::trunc(real)) {
                assembler.reporter.report_warning(
                    diag::decimal, op[1].column,
                    "sjasmplus truncates {0} to an integer; write real({0}) to keep the fraction", real);
            }
        }
    }
}

i64 DialectContext::evaluate_in_range(const Expression& expr, std::string_view description, i64 min, i64 max) {
    const Value value = evaluate(expr);
    if (!value.is_known()) return min;
    const i64 number = value.is_integer() ? value.number : evaluate_number(expr);
    if (number < min || number > max) {
        engine::Reporter::fail_line(diag::value_out_of_range, expr.column, "{} must be from {} to {}, not {}",
                                    description, min, max, number);
    }
    return number;
}

std::optional<i64> DialectContext::evaluate_if_present(const Expression& expr, std::string_view description, i64 min,
                                                       i64 max) {
    if (!expr) return std::nullopt;
    return evaluate_in_range(expr, description, min, max);
}

i64 DialectContext::truncate_to_size(i64 number, u8 size, u16 column) {
    const i64 low_bytes = number & ((i64{1} << (8 * size)) - 1);
    if (fits_in_size(is_pasmo() ? static_cast<i16>(number) : number, size)) return low_bytes;
    const std::string message = fmt::format("{} does not fit in {}", number, size_names[size]);
    if (mode == DialectMode::sjasmplus) {
        report_sjasmplus_warning(diag::truncated, column, message);
    } else {
        report_quirk(diag::truncated, column, message, "mask it with &");
    }
    return low_bytes;
}

void DialectContext::store_value_slow_path(u8* destination, Value value, u8 size, u16 column) {
    if (value.is_integer())
        return store_le(destination, static_cast<u32>(truncate_to_size(value.number, size, column)), size);
    assembler.section_writer.store_value(destination, value, {.size = size, .name = size_names[size]}, column);
}

void DialectContext::report_quirk(DiagnosticId id, u16 column, const std::string& message, std::string_view remedy) {
    if (mode == DialectMode::unnamed) {
        // sjasmplus rejects an instruction in column 1, so naming that dialect would not help such a source.
        const char* alternative =
            ambiguity.has_unindented_instructions ? "" : ", or pass --dialect sjasmplus to allow it";
        assembler.reporter.report_error(id, column, "{}; {}{}", message, remedy, alternative);
    } else {
        assembler.reporter.add_diagnostic(Severity::warning, id, column, message);
    }
}

void DialectContext::report_sjasmplus_warning(DiagnosticId id, u16 column, const std::string& message) {
    ++report_count_;
    const engine::Frame& frame = *assembler.expander.get_current_frame();
    const std::string_view line = frame.source->get_whole_line(frame.source->lines[frame.line_index]);
    assembler.expander.charge_statements(8 + line.size() / 4);
    if (silenced_warnings.contains(id.name) || is_warning_suppressed(line, id)) return;
    ++sjasmplus_warning_count;
    assembler.reporter.add_diagnostic(syntax.warnings_are_errors ? Severity::error : Severity::warning, id, column,
                                      message);
}

void DialectContext::record_ambiguity() {
    constexpr std::size_t max_line_count = 1000;
    assembler.evaluator.exceeds_16_bits = false;
    ++report_count_;
    if (ambiguity.is_resolved || ambiguity.lines.size() == max_line_count ||
        assembler.expander.get_current_frame() == nullptr)
        return;
    const linker::object::SourceLine line = assembler.expander.get_current_frame()->get_source_line();
    if (ambiguity.lines.empty() || ambiguity.lines.back() != line) ambiguity.lines.push_back(line);
}

void DialectContext::reject_extension(u16 column, std::string_view feature) {
    if (is_strict()) assembler.reporter.report_error(diag::not_in_sjasmplus, column, "sjasmplus rejects {}", feature);
}

void DialectContext::require_sjasmplus_feature(u16 column, std::string_view feature) {
    if (is_pasmo()) engine::Reporter::fail_line(diag::not_in_pasmo, column, "pasmo does not support {}", feature);
    ambiguity.is_resolved = true;
}

}  // namespace wick::assembler::z80
