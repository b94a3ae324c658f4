#pragma once

#include <memory>

#include "assembler/assemble.hpp"
#include "assembler/engine/source_provider.hpp"
#include "linker/object/media.hpp"

namespace wick::bench::session {

class SymbolCache;

/// Specifies a program: a source file with its assembler options, or an image.
struct ProgramSource {
    Path path;
    std::optional<Model> model;
    assembler::engine::AssemblyOptions assembly;
    std::optional<u32> origin;               ///< the load address of a .bin, or of a source without ORG
    std::string entry;                       ///< a symbol that overrides the entry point of the source
    std::optional<Path> budget_source_path;  ///< a source whose budget comments apply to the image at `path`
    /// An image for drive A. If `path` is not a host file, it may be the path of a TOS program on this disk.
    std::optional<Path> disk_path;
    std::vector<Path> symbol_files;  ///< further symbols, such as those of a part that the program unpacks

    bool operator==(const ProgramSource&) const = default;
};

struct LoadedProgram {
    Path path;
    linker::object::Medium medium;
    Model model = Model::spectrum48;  ///< the requested model, or else the minimum for the program
    linker::object::DebugInfo debug;  ///< not relocated; ProgramSymbols adds the load address
    std::vector<Path> inputs;         ///< every file that was read
    std::vector<assembler::engine::BudgetPragma> budgets;
    std::vector<Diagnostic> warnings;
    std::shared_ptr<const linker::object::Floppy> disk;  ///< the image at ProgramSource::disk_path, or null
    std::optional<Path> unverified_symbol_file;          ///< the origin of `debug`, if it may belong to another build
    std::vector<linker::object::DebugInfo> extra_debug;  ///< from ProgramSource::symbol_files
    ProgramSource source;
    std::optional<linker::object::Medium> saved_image;  ///< the image that the source saves, which is what starts
    std::shared_ptr<SymbolCache> symbol_cache;  ///< may be null; if it is set, the other members must not change
};

/// Returns the options with which `source` is assembled, including those that its machine and origin imply.
assembler::engine::AssemblyOptions make_assembly_options(const ProgramSource& source);

/// Assembles and links a source, or reads an image. Writes no file. Sources are read through
/// `provider`, if it is not null.
LoadedProgram load_program(const ProgramSource& source, const assembler::engine::SourceProvider* provider = nullptr);

}  // namespace wick::bench::session
