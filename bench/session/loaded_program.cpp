#include "bench/session/loaded_program.hpp"

#include <algorithm>

#include "assembler/option_warnings.hpp"
#include "bench/session/diagnostic_ids.hpp"
#include "bench/session/disks.hpp"
#include "linker/image.hpp"
#include "linker/unused_options.hpp"

namespace wick::bench::session {
namespace {

Model select_minimum_model(Cpu cpu, const linker::object::Medium& medium, const ProgramSource& source) {
    if (cpu == Cpu::m68000) return Model::st;
    if (source.disk_path || std::holds_alternative<linker::object::Floppy>(medium)) return Model::pentagon;
    const auto* program = std::get_if<linker::object::Program>(&medium);
    const auto requires_paging = [](const linker::object::Segment& segment) {
        return to_linear_address(segment.address, segment.bank) != segment.address;
    };
    return program && std::ranges::any_of(program->segments, requires_paging) ? Model::spectrum128 : Model::spectrum48;
}

std::optional<Cpu> get_requested_cpu(const ProgramSource& source) {
    return source.model ? std::optional(get_model_cpu(*source.model)) : source.assembly.cpu;
}

void check_program_not_empty(const linker::object::Program& program, const Path& path) {
    if (std::ranges::all_of(program.segments,
                            [](const linker::object::Segment& segment) { return segment.bytes.empty(); })) {
        throw Error(diag::no_code_to_run, Location{.file = path.string()}, "the program contains no code or data");
    }
}

assembler::engine::Assembly assemble_source(const Path& path, const ProgramSource& source,
                                            const assembler::engine::SourceProvider* provider = nullptr) {
    assembler::engine::AssemblyOptions options = make_assembly_options(source);
    options.reports_unused_options = true;
    options.source_provider = provider;
    return assembler::assemble(path, options);
}

/// Returns a warning for each option of `source` that has no effect on an image.
std::vector<Diagnostic> find_unused_image_options(const ProgramSource& source) {
    std::vector<Diagnostic> warnings;
    const auto add_warning = [&](std::string message) {
        warnings.push_back({.severity = Severity::warning,
                            .location = {source.path.string()},
                            .message = std::move(message),
                            .id = diag::unused_option});
    };
    const assembler::engine::AssemblyOptions general_options{
        .cpu = source.assembly.cpu,
        .silenced_warnings = source.assembly.silenced_warnings,
        .warnings_are_errors = source.assembly.warnings_are_errors};
    if (source.assembly != general_options)
        add_warning(
            "the defines and other assembler options have no effect, because the program is an image, not a source");
    if (source.origin && linker::find_format(source.path) != linker::Format::bin)
        add_warning(
            "the origin has no effect, because only a .bin or a source without an ORG can be loaded at another "
            "address");
    return warnings;
}

/// Copies the budget comments of the source `budget_source_path` to `image`. A budget that cannot be applied causes
/// only a warning, because the image may lack symbols or may have been built from other sources.
void import_budget_comments(LoadedProgram& image, const Path& budget_source_path, const ProgramSource& source) {
    const auto add_warning = [&](const Location& location, std::string message) {
        image.warnings.push_back({.severity = Severity::warning,
                                  .location = location,
                                  .message = std::move(message),
                                  .id = diag::budget_not_checked});
    };
    image.inputs.push_back(budget_source_path);
    try {
        for (assembler::engine::BudgetPragma& comment : assemble_source(budget_source_path, source).budgets) {
            const auto is_budget_label = [&](const linker::object::Symbol& symbol) {
                return symbol.name == comment.label;
            };
            if (comment.label.empty() || std::ranges::any_of(image.debug.symbols, is_budget_label)) {
                image.budgets.push_back(std::move(comment));
                continue;
            }
            add_warning(comment.location,
                        fmt::format("the budget is not checked, because '{}' has no symbol '{}'; write a symbol file "
                                    "with 'wick asm --sym'",
                                    image.path.string(), comment.label));
        }
    } catch (const Error& error) {
        add_warning(
            {budget_source_path.string()},
            fmt::format("budget comments are not checked, because the source does not assemble: {}", error.what()));
    }
}

linker::Image open_source_image(const ProgramSource& source) {
    std::error_code ignored_error;
    if (source.disk_path && !fs::exists(source.path, ignored_error)) {
        // A test file makes both paths relative to its own directory.
        for (const Path& path :
             {source.path, source.path.lexically_relative(source.disk_path->parent_path()), source.path.filename()}) {
            if (std::optional<linker::Image> image = open_program_on_disk(*source.disk_path, path)) return *image;
        }
    }
    return linker::open_image(source.path, {.cpu = get_requested_cpu(source), .origin = source.origin});
}

void add_disk(LoadedProgram& program, const Path& disk_path) {
    if (std::holds_alternative<linker::object::Floppy>(program.medium)) {
        fail<UsageError>(diag::invalid_machine_setting,
                         "cannot insert '{}', because the program '{}' is a disk and occupies the drive",
                         disk_path.string(), program.path.string());
    }
    program.disk = std::make_shared<const linker::object::Floppy>(open_disk(disk_path, get_model_cpu(program.model)));
    program.inputs.push_back(disk_path);
    if (program.saved_image && std::holds_alternative<linker::object::Floppy>(*program.saved_image))
        program.saved_image.reset();
}

LoadedProgram load_image(const ProgramSource& source) {
    if (!source.entry.empty()) {
        fail<UsageError>(diag::invalid_entry_point,
                         "cannot set the entry point to '{}', because '{}' is an image, not a source", source.entry,
                         source.path.string());
    }
    linker::Image image = open_source_image(source);
    if (source.model && get_model_cpu(*source.model) != image.cpu) {
        fail<UsageError>(diag::cpu_mismatch, "'{}' is a {} program, which the machine '{}' cannot run",
                         source.path.string(), to_name(image.cpu), to_name(*source.model));
    }
    if (const auto* program = std::get_if<linker::object::Program>(&image.medium))
        check_program_not_empty(*program, source.path);
    const Model model =
        source.model.value_or(image.model.value_or(select_minimum_model(image.cpu, image.medium, source)));
    const Path symbol_file_path =
        linker::find_symbol_file(source.path).value_or(Path(source.path).replace_extension(".sym"));
    LoadedProgram loaded_program{.path = source.path,
                                 .medium = std::move(image.medium),
                                 .model = model,
                                 .debug = std::move(image.debug),
                                 .inputs = {source.path, symbol_file_path},
                                 .unverified_symbol_file = image.unverified_symbol_file};
    if (source.budget_source_path && !linker::is_image(*source.budget_source_path)) {
        import_budget_comments(loaded_program, *source.budget_source_path, source);
    } else {
        loaded_program.warnings.append_range(
            assembler::filter_warnings(find_unused_image_options(source), source.assembly));
    }
    return loaded_program;
}

LoadedProgram load_source(const ProgramSource& source, const assembler::engine::SourceProvider* provider) {
    assembler::engine::Assembly assembly = assemble_source(source.path, source, provider);
    linker::LinkOptions link_options{.model = source.model, .origin = source.origin};
    if (!source.entry.empty()) link_options.entry = linker::EntryPoint{.symbol = source.entry};
    linker::object::Program program = linker::link_objects(assembly.object, link_options);
    check_program_not_empty(program, source.path);
    assembly.warnings.append_range(
        assembler::filter_warnings(linker::find_unused_options({&assembly.object, 1}, link_options), source.assembly));

    const Cpu cpu = program.cpu;
    const std::optional<Model> model = source.model ? source.model : program.model;
    linker::object::DebugInfo debug = std::move(program.debug);
    LoadedProgram loaded_program{.path = source.path,
                                 .medium = std::move(program),
                                 .debug = std::move(debug),
                                 .inputs = std::move(assembly.inputs),
                                 .budgets = std::move(assembly.budgets),
                                 .warnings = std::move(assembly.warnings)};
    loaded_program.model = model.value_or(select_minimum_model(cpu, loaded_program.medium, source));
    if (cpu != Cpu::z80 || !source.entry.empty()) return loaded_program;
    if (std::optional<linker::Image> image = linker::find_saved_image(assembly.outputs)) {
        if (!source.model && loaded_program.model == Model::spectrum48 && image->model)
            loaded_program.model = *image->model;
        loaded_program.saved_image = std::move(image->medium);
    }
    return loaded_program;
}

}  // namespace

assembler::engine::AssemblyOptions make_assembly_options(const ProgramSource& source) {
    assembler::engine::AssemblyOptions options = source.assembly;
    options.cpu = get_requested_cpu(source);
    options.is_object_output = source.origin.has_value();
    return options;
}

LoadedProgram load_program(const ProgramSource& source, const assembler::engine::SourceProvider* provider) {
    if (source.assembly.cpu && source.assembly.cpu != get_requested_cpu(source)) {
        fail<UsageError>(diag::cpu_mismatch, "the machine '{}' does not run {} code", to_name(*source.model),
                         to_name(*source.assembly.cpu));
    }
    linker::reject_unsupported_format(source.path);
    LoadedProgram program = linker::is_image(source.path) ? load_image(source) : load_source(source, provider);
    program.source = source;
    if (source.disk_path) add_disk(program, *source.disk_path);
    for (const Path& path : source.symbol_files) {
        // Naming the image's own symbol file declares that its code may not be in memory at the start.
        std::error_code ignored;
        if (program.unverified_symbol_file && fs::equivalent(path, *program.unverified_symbol_file, ignored)) {
            program.unverified_symbol_file.reset();
            program.debug = {};
        }
        program.extra_debug.push_back(linker::open_symbol_file(path, get_model_cpu(program.model)));
        program.inputs.push_back(path);
    }
    return program;
}

}  // namespace wick::bench::session
