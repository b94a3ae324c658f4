#include "assembler/engine/directory_index.hpp"

#include "support/wildcard.hpp"

namespace wick::assembler::engine {

std::vector<Path> DirectoryIndex::find_names(const Path& directory, const std::string& pattern) {
    const auto [entry, is_new] = names_by_directory_.try_emplace(directory);
    std::multimap<std::string, Path>& names = entry->second;
    if (is_new) {
        for (const Path& name : provider_.list_directory(directory)) names.emplace(to_lower(name.string()), name);
    }
    const bool has_wildcard = pattern.find_first_of("*?") != std::string::npos;
    const auto [first, last] =
        has_wildcard ? std::pair(names.begin(), names.end()) : names.equal_range(to_lower(pattern));
    std::vector<Path> matches;
    for (auto name = first; name != last; ++name) {
        if (!has_wildcard || matches_wildcard(pattern, name->second.native(), LetterCase::ignored))
            matches.push_back(name->second);
    }
    return matches;
}

}  // namespace wick::assembler::engine
