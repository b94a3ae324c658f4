#include "assembler/assemble.hpp"

#include "assembler/diagnostic_ids.hpp"
#include "assembler/m68k/assemble.hpp"
#include "assembler/parser/source.hpp"
#include "assembler/z80/assemble.hpp"

namespace wick::assembler {
namespace {

std::optional<engine::Dialect> find_dialect_pragma(const Path& name, std::string_view text) {
    for (const parser::Pragma& pragma : parser::find_pragmas(text)) {
        if (pragma.key != "dialect") continue;
        const std::string_view word = std::string_view(pragma.value).substr(0, pragma.value.find_first_of(" \t"));
        if (const auto dialect = parse_name<engine::Dialect>(engine::dialect_names, word)) return dialect;
        throw Error(diag::unknown_dialect, {name.string(), pragma.line},
                    fmt::format("unknown dialect '{}'; the dialects are sjasmplus, pasmo, devpac and vasm", word));
    }
    return std::nullopt;
}

engine::Assembly run_front_end(const Path& name, Bytes text, engine::AssemblyOptions options) {
    if (!options.dialect) options.dialect = find_dialect_pragma(name, as_text(text));
    if (options.dialect && options.cpu && engine::get_dialect_cpu(*options.dialect) != *options.cpu) {
        fail<UsageError>(diag::conflicting_options,
                         "the {} dialect is not a dialect of the {}; change the dialect or --cpu",
                         engine::dialect_names[static_cast<std::size_t>(*options.dialect)], to_name(*options.cpu));
    }
    if (!options.cpu) options.cpu = options.dialect ? engine::get_dialect_cpu(*options.dialect) : find_source_cpu(name);
    if (!options.cpu) {
        fail<UsageError>(diag::unknown_source_cpu,
                         "cannot determine the CPU from the extension of '{}'; pass --cpu or --dialect", name.string());
    }
    if (*options.cpu != Cpu::z80 && (options.raw_output_path || options.export_path))
        fail<UsageError>(diag::conflicting_options,
                         "--raw and --exports apply only to Z80 source; write a .bin with -o, or symbols with --sym");
    return *options.cpu == Cpu::z80 ? z80::assemble_text(name, std::move(text), options)
                                    : m68k::assemble_text(name, std::move(text), options);
}

/// Runs the front end. If `options.allow_errors` is set, also converts an error that precedes the first pass, such as
/// an invalid encoding, to a result.
engine::Assembly assemble_bytes(const Path& name, Bytes text, const engine::AssemblyOptions& options) {
    try {
        return run_front_end(name, std::move(text), options);
    } catch (const UsageError&) {
        throw;
    } catch (const Error& error) {
        if (!options.allow_errors) throw;
        return {.inputs = {name}, .errors = error.get_diagnostics()};
    }
}

}  // namespace

engine::Assembly assemble(const Path& source, const engine::AssemblyOptions& options) {
    return assemble_bytes(source, engine::select_source_provider(options.source_provider).read_contents(source),
                          options);
}

engine::Assembly assemble(const Path& name, std::string_view text, const engine::AssemblyOptions& options) {
    return assemble_bytes(name, to_bytes(text), options);
}

std::optional<Cpu> find_source_cpu(const Path& path) {
    const std::string extension = get_extension(path);
    if (extension == ".s") return Cpu::m68000;
    if (extension == ".asm" || extension == ".z80" || extension == ".a80") return Cpu::z80;
    return std::nullopt;
}

}  // namespace wick::assembler
