#include "assembler/engine/assembler.hpp"

#include <algorithm>

#include "assembler/engine/padding_check.hpp"
#include "assembler/engine/picture_converter.hpp"
#include "assembler/engine/unused_options.hpp"
#include "support/limits.hpp"
#include "support/message_format.hpp"

namespace wick::assembler::engine {

/// The context with which `evaluate_ops` evaluates the expressions of a source.
struct Assembler::EvaluationContext {
    Assembler& assembler;

    parser::Value read_symbol(u32 id, u16 column) { return assembler.symbols.read_symbol(assembler.names[id], column); }
    parser::Value get_current_address() const {
        ++assembler.address_read_count_;
        return assembler.section_writer.get_statement_address();
    }
    parser::Value evaluate_custom(parser::Op op, std::span<const parser::Value> operands) {
        assembler.budget_.charge(4);
        return assembler.front_end_.evaluate_custom(op.detail / 4, op.payload, operands, op.column);
    }
    parser::Value count_cycles(parser::Function function, parser::Value from, parser::Value to, u16 column) {
        return assembler.cycle_counter_.count_cycles(function, from, to, column);
    }
    void report_error(const parser::EvaluationError& error, u16 column) {
        assembler.reporter.report_error(error.id, column, "{}", error.message);
    }
};

/// Evaluates an expression as if `cycles()` returned `cycles`.
struct Assembler::PaddingContext : EvaluationContext {
    Cycles cycles = 0;
    int query_count = 0;

    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): `evaluate_ops` is a template over the context.
    parser::Value count_cycles(parser::Function, parser::Value, parser::Value, u16) {
        ++query_count;
        return parser::Value::make_integer(cycles);
    }
    static void report_error(const parser::EvaluationError&, u16) {}
};

Assembler::Assembler(const AssemblyOptions& assembly_options, Cpu target_cpu, FrontEnd& front_end)
    : listing_(assembly_options.generate_listing ? std::make_optional<Listing>(budget_) : std::nullopt),
      options(assembly_options),
      cpu(target_cpu),
      names(budget_),
      expression_parser(names, evaluator, front_end),
      files(select_source_provider(assembly_options.source_provider), assembly_options.include_directories, budget_),
      reporter(assembly_options, files, budget_, top_frame_),
      symbols(assembly_options, names, front_end, reporter, top_frame_),
      section_writer(assembly_options, target_cpu, front_end, reporter, get_listing(), budget_, top_frame_),
      expander(front_end, expression_parser, names, section_writer, reporter, get_listing(), budget_, top_frame_,
               assembly_options.limits.statements),
      front_end_(front_end),
      cycle_counter_(target_cpu, section_writer, reporter, expander) {}

parser::Value Assembler::evaluate_postfix(const parser::Expression& expression) {
    EvaluationContext context{*this};
    budget_.charge(1 + expression.op_count / 3 + 8 * std::exchange(evaluator.real_function_count, 0));
    return parser::evaluate_ops({expression.ops, expression.op_count}, evaluator, context);
}

parser::Value Assembler::truncate_real(parser::Value real, u16 column) {
    const parser::Value value = evaluator.truncate_to_integer(real);
    if (evaluator.error != nullptr)
        EvaluationContext{*this}.report_error(*std::exchange(evaluator.error, nullptr), column);
    return value;
}

i64 Assembler::evaluate_constant(const parser::Expression& expression) {
    const parser::Value value = evaluate(expression);
    if (!value.is_relocatable()) return value.number;
    reporter.report_error(diag::not_constant, expression.column,
                          "a constant is required, but the address is not known until the program is linked or loaded");
    return 0;
}

void Assembler::check_negative_padding(const parser::Expression& count) {
    const std::optional<Cycles> last_count = cycle_counter_.take_last_count();
    if (!last_count || count.form != parser::Expression::Form::ops) return;
    PaddingContext context{{*this}};
    const auto evaluate_count = [&](Cycles cycles) {
        budget_.charge(1 + count.op_count / 3);
        context.cycles = cycles;
        return static_cast<i64>(
            std::clamp(parser::evaluate_ops({count.ops, count.op_count}, evaluator, context).to_real(), -1e9, 1e9));
    };
    const Cycles cycles = *last_count;
    evaluate_count(cycles);
    if (context.query_count != 1) return;
    if (const std::optional<Cycles> excess = find_excess_cycles(cycles, evaluate_count)) {
        const Cycles granularity = cpu == Cpu::m68000 ? 4 : 1;
        Reporter::fail_line(diag::negative_padding, count.column,
                            "the padding is negative: the code takes {} cycles, and is {} too long",
                            format_number(cycles),
                            format_count((*excess + granularity - 1) / granularity * granularity, "cycle"));
    }
}

void Assembler::request_pass(std::string_view reason) {
    if (!next_pass_reason_.empty()) return;
    next_pass_reason_ = reason;
    next_pass_source_ = top_frame_ == nullptr ? linker::object::SourceLine{} : top_frame_->get_source_line();
}

void Assembler::print_text(std::string_view text, std::string Assembly::* destination) {
    if ((result.*destination).size() + text.size() > limits::output_size) {
        reporter.abort_assembly(
            diag::limit_exceeded,
            fmt::format("the printed text exceeds the output size limit of {} MiB", limits::output_size >> 20));
    }
    budget_.charge(4 + text.size() / 16);
    result.*destination += text;
}

Bytes Assembler::convert_picture(ByteView png, std::string_view format) {
    // The IHDR chunk, which comes first in a PNG, starts with the width and the height.
    constexpr std::size_t width_offset = 16, height_offset = 20;
    const u64 pixel_count =
        png.size() < height_offset + 4 ? 0 : u64{load_be32(&png[width_offset])} * load_be32(&png[height_offset]);
    expander.charge_statements(
        static_cast<i64>(500 + png.size() / 8 + (pixel_count > limits::picture_pixels ? 0 : pixel_count)));
    return convert_png(cpu, png, format);
}

void Assembler::set_entry(parser::Value address, Bank bank) {
    if (address.base < 0 || address.subtracted_base != 0) {
        fail(diag::invalid_entry_point,
             "the entry point must be an address that the source defines, not an import or a difference of addresses");
    }
    result.object.entry = to_object_symbol(address, bank);
}

void Assembler::run_pass(parser::Source& main_source) {
    result = {};
    next_pass_reason_.clear();
    constant_solver_.propagate_values();
    names.set_ignore_case(false);
    files.begin_pass();
    reporter.begin_pass();
    symbols.begin_pass();
    section_writer.begin_pass();
    expander.begin_pass();
    cycle_counter_.begin_pass();
    scheduler.begin_pass();
    if (listing_) listing_->begin_pass();

    front_end_.begin_pass();
    expander.include_source(main_source);
    for (const Path& path : options.z80_peer.further_sources) expander.include_source(files.load_source(path));
    front_end_.end_pass();

    if (!cycle_counter_.end_pass()) request_pass("the result of cycles() changes in every pass");
    if (const parser::Name* name = symbols.end_pass()) {
        next_pass_reason_ = fmt::format("the value of '{}' changes in every pass", name->text);
        next_pass_source_ = name->source;
    }
}

void Assembler::run_passes(parser::Source& main_source) {
    do {
        if (symbols.get_pass_number() == options.z80_peer.last_pass) {
            return reporter.add_diagnostic_at_line(
                Severity::warning, diag::unstable_value, next_pass_source_,
                fmt::format("{}; the output is that of pass {}, and its forward references may be wrong",
                            next_pass_reason_, symbols.get_pass_number()));
        }
        if (symbols.get_pass_number() == limits::passes) {
            Diagnostic reason = reporter.make_diagnostic(
                Severity::error, next_pass_source_,
                fmt::format("{}; the assembly stopped at the limit of {} passes", next_pass_reason_, limits::passes));
            reason.id = diag::limit_exceeded;
            throw FatalAssemblyError{std::move(reason)};
        }
        run_pass(main_source);
    } while (!next_pass_reason_.empty());
}

/// Collects the budget pragmas, and warns about each pragma that has no effect.
void Assembler::check_pragmas() {
    result.budgets = symbols.take_budgets();
    for (const parser::Source& source : files.get_sources()) {
        for (const parser::Pragma& pragma : source.pragmas) {
            // An unused budget on a line with a label is valid: the line is in a conditional branch that was skipped.
            const std::string_view line = source.get_line_by_number(pragma.line);
            const bool is_misplaced = pragma.key == "budget" && !pragma.is_used &&
                                      (line.empty() || !expression_parser.is_name_start(line.front()));
            if (!is_misplaced && !pragma.key.empty()) continue;
            reporter.add_diagnostic_at_line(
                Severity::warning, diag::wick_comment, {source.file, pragma.line},
                is_misplaced ? "the budget has no effect; move it to the line of the routine's label"
                             : fmt::format("'{}' is not a valid wick comment; write budget=CYCLES or dialect=NAME",
                                           pragma.value));
            result.budgets.push_back({"", pragma.value, {source.path.string(), pragma.line}});
        }
    }
}

void Assembler::build_object() {
    linker::object::Object& object = result.object;
    object.name = files.get_sources().front().path.string();
    object.cpu = cpu;
    for (const parser::Source& source : files.get_sources()) object.files.push_back(source.path.string());
    object.macro_calls = section_writer.take_macro_calls();
    object.symbols = symbols.build_object_symbols(options.include_all_symbols ||
                                                  object.tos_symbols != linker::object::TosSymbols::none);

    // No symbol or fixup refers to a section that has an origin, so such a section is dropped if it is empty.
    std::vector<u32> section_indexes;
    for (OutputSection& section : section_writer.get_sections()) {
        section_indexes.push_back(static_cast<u32>(object.sections.size()));
        if (section.origin && (section.is_discarded || section.size == 0)) continue;
        section.bytes.resize(section.has_contents() ? section.size : 0);
        object.sections.push_back(std::move(static_cast<linker::object::Section&>(section)));
    }
    // If a fatal error ended the pass, a value from the previous pass may refer to a section that was not reached.
    const auto to_object_index = [&](u32 index) {
        return index < section_indexes.size() ? section_indexes[index] : linker::object::ObjectSymbol::no_section;
    };
    for (linker::object::ObjectSymbol& symbol : object.symbols) symbol.section = to_object_index(symbol.section);
    if (object.entry) object.entry->section = to_object_index(object.entry->section);
    for (linker::object::Section& section : object.sections) {
        for (linker::object::Fixup& fixup : section.fixups) {
            if (!fixup.external) fixup.target = to_object_index(fixup.target);
        }
    }
}

/// Runs the passes and the front end's last step, and returns the errors and warnings to show.
std::vector<Diagnostic> Assembler::run_to_completion(parser::Source& main_source) {
    try {
        run_passes(main_source);
        check_pragmas();
        if (options.reports_unused_options && reporter.get_error_count() == 0)
            report_unused_options(options, cpu, front_end_, reporter);
        if (listing_) result.listing = listing_->render(cpu, section_writer.get_sections());
        if (reporter.get_error_count() == 0) front_end_.finish_assembly(result);
    } catch (FatalAssemblyError& fatal_error) {
        // The errors of an incomplete later pass may result from stale values, so only the first pass's are kept.
        std::vector<Diagnostic> diagnostics =
            symbols.get_pass_number() == 1 ? reporter.take_diagnostics() : std::vector<Diagnostic>();
        diagnostics.push_back(std::move(fatal_error.diagnostic));
        return diagnostics;
    }
    return reporter.take_diagnostics();
}

Assembly Assembler::assemble(const Path& name, Bytes text) {
    parser::Source& main_source = files.add_source(name, std::move(text));
    files.add_input(name);
    std::vector<Diagnostic> diagnostics = run_to_completion(main_source);
    const bool has_errors = std::ranges::contains(diagnostics, Severity::error, &Diagnostic::severity);
    if (has_errors && !options.allow_errors) throw Error(std::move(diagnostics));

    build_object();
    result.inputs = files.get_inputs();
    result.references = symbols.get_references();
    if (options.record_references) result.other_definitions = symbols.list_other_definitions();
    if (has_errors) result.outputs.clear();
    for (Diagnostic& diagnostic : diagnostics) {
        const bool is_error = has_errors && diagnostic.severity != Severity::warning;
        (is_error ? result.errors : result.warnings).push_back(std::move(diagnostic));
    }
    return std::move(result);
}

}  // namespace wick::assembler::engine
