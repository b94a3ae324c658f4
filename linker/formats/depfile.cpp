#include "linker/formats/depfile.hpp"

#include <unordered_set>

#include "linker/formats/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"
#include "support/wildcard.hpp"

namespace wick::linker::formats {
namespace {

/// Escapes `path` for a rule, as a target if `is_target` is set, otherwise as a prerequisite.
std::string escape_path(const Path& path, bool is_target) {
    std::string special_characters = is_target ? " #:%*?" : " #:=|*?";
    // make reads a pattern that matches no file literally. '[' is then left unescaped, because ninja has no escape for
    // it.
    if (path.native().find_first_of("*?\\") != std::string::npos ||
        (path.native().contains('[') && has_wildcard_match(path))) {
        special_characters += '[';
    }
    std::string text = path.root_name().string();  // the colon of a Windows drive letter is not escaped
    std::size_t backslash_count = 0;
    for (const char c : std::string_view(path.native()).substr(text.size())) {
        if (c == '\n' || c == '\r' || c == '\t' || c == ';') {
            fail(diag::invalid_depfile_path,
                 "a depfile cannot list '{}', because make has no escape for ';', tabs or line breaks; rename the file",
                 path.string());
        }
        if (special_characters.contains(c)) text.append(backslash_count + 1, '\\');
        if (c == '$') text += '$';
        text += c;
        backslash_count = c == '\\' ? backslash_count + 1 : 0;
    }
    return text;
}

}  // namespace

std::string write_depfile(std::span<const Path> targets, std::span<const Path> inputs) {
    std::string rule, empty_rules;
    for (const Path& target : targets) rule += (rule.empty() ? "" : " ") + escape_path(target, true);
    rule += ':';
    std::unordered_set<std::string_view> seen_inputs;
    for (const Path& input : inputs) {
        if (!seen_inputs.insert(input.native()).second) continue;
        rule += " \\\n  " + escape_path(input, false);
        // make would parse an empty rule that contains '=' as an assignment, and ninja rejects one with '%' or '|'.
        if (seen_inputs.size() > 1 && input.native().find_first_of("=%|") == std::string::npos) {
            empty_rules += '\n' + escape_path(input, true) + ":\n";
        }
    }
    return rule + '\n' + empty_rules;
}

}  // namespace wick::linker::formats
