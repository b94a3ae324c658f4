#pragma once

#include <atomic>
#include <memory>

#include "bench/debug/source_map.hpp"
#include "bench/machine.hpp"
#include "bench/session/loaded_program.hpp"

namespace wick::bench::session {

/// The source map and the symbols of a program, relocated to its load address.
class ProgramSymbols : public debug::SourceMap {
public:
    /// `machine` holds `program`, which it has just loaded.
    ProgramSymbols(const LoadedProgram& program, const Machine& machine);

    const std::vector<linker::object::Symbol>& get_symbols() const { return symbols_; }
    /// Returns the symbol `name`, or else the only case-insensitive match, or else null.
    const linker::object::Symbol* find_symbol(std::string_view name) const;
    /// Returns the number of bytes from `address` to the next label or to the end of the contiguous source lines, or 0
    /// if neither is known.
    u32 get_extent(LinearAddress address) const;
    /// Returns the element size in bytes of the data directive at `label`, such as 2 for `dw`. Requires the source
    /// file, which is read through `files` if that is not null.
    std::optional<u32> get_element_size(const linker::object::Symbol& label,
                                        debug::SourceFileCache* files = nullptr) const;

    /// Returns the layer of `label` if other code may be at its address at times, or else null.
    const debug::SourceMap* find_transient_layer(const linker::object::Symbol& label) const;
    /// Throws Error if a symbol has been looked up in a symbol file whose code has never been in memory.
    void verify_symbol_file(const Machine& machine) const;

private:
    struct Verification {
        Path symbol_file;
        Path image;
        std::atomic<bool> has_lookups = false;
        std::atomic<bool> has_matched = false;
    };

    ProgramSymbols(const LoadedProgram& program, const linker::object::DebugInfo& debug, const Machine& machine);

    std::size_t own_symbol_count_ = 0;            ///< the symbols after these come from further symbol files
    std::optional<debug::SourceMap> own_lines_;   ///< the lines of an unverified symbol file alone
    std::unique_ptr<Verification> verification_;  ///< null if the symbols are known to match
    std::vector<linker::object::Symbol> symbols_;
};

}  // namespace wick::bench::session
