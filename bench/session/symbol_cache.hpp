#pragma once

#include <map>
#include <mutex>

#include "bench/session/symbols.hpp"

namespace wick::bench::session {

/// Lets the sessions of one program share their symbols. Threads may share one instance.
class SymbolCache {
public:
    /// Returns the symbols of `program`, which `machine` has just loaded.
    std::shared_ptr<const ProgramSymbols> get_symbols(const LoadedProgram& program, const Machine& machine) {
        // Overlays depend on the machine's memory, and each session verifies a symbol file for itself.
        if (program.unverified_symbol_file) return std::make_shared<const ProgramSymbols>(program, machine);
        const std::lock_guard lock(mutex_);
        std::shared_ptr<const ProgramSymbols>& symbols = symbols_by_load_address_[machine.get_load_address()];
        if (!symbols || !symbols->get_overlays().empty())
            symbols = std::make_shared<const ProgramSymbols>(program, machine);
        return symbols;
    }

private:
    std::mutex mutex_;
    std::map<u32, std::shared_ptr<const ProgramSymbols>> symbols_by_load_address_;
};

}  // namespace wick::bench::session
