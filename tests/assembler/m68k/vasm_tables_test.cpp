// Compares wick with tables of vasm's recorded output. For each deliberate difference, vasm-differences.tsv records the
// exact bytes or errors that wick must give instead.
#include <map>

#include "linker/formats/prg.hpp"
#include "tests/assembler/m68k/assembling.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;
using namespace wick::test;

namespace {

const char* const source_column = "source (¦ = new line)";

/// Replaces the escape sequences of the tables, `\xNN` and `\r`, with their bytes.
std::string unescape_source(std::string text) {
    for (std::size_t offset = 0; (offset = text.find('\\', offset)) != std::string::npos; ++offset) {
        if (text.compare(offset, 2, "\\r") == 0) text.replace(offset, 2, 1, '\r');
        if (text.compare(offset, 2, "\\x") == 0) {
            text.replace(offset, 4, 1, static_cast<char>(std::stoi(text.substr(offset + 2, 2), nullptr, 16)));
        }
    }
    return text;
}

/// Returns true if `actual` is equivalent to vasm's result `cell`. A cell is an error number such as `ERR2001`, or
/// bytes followed by any warning numbers. The bytes may be abbreviated, as in `4ef9..(40008 bytes)`.
bool matches_vasm_result(std::string cell, const std::string& actual) {
    const bool is_error = actual.starts_with("error ");
    if (cell.starts_with("ERR") || is_error) return cell.starts_with("ERR") && is_error;
    if (cell == "(nothing)") return actual.empty();
    cell = cell.substr(0, cell.find(" W"));
    const std::size_t ellipsis = cell.find("..(");
    if (ellipsis == std::string::npos) return actual == cell;
    return actual.starts_with(cell.substr(0, ellipsis)) && actual.size() == 2 * std::stoul(cell.substr(ellipsis + 3));
}

/// Checks wick's results for one table of vasm's results.
class TableChecker {
public:
    explicit TableChecker(const std::string& table_name) {
        for (const auto& row : read_table(get_data_directory() / "dialects/vasm-differences.tsv")) {
            if (row.at("table") != table_name) continue;
            differences_[{row.at(source_column), row.at("mode")}] = row.at("wick");
        }
    }

    void check_result(const std::string& source, const std::string& mode, const std::string& vasm_result,
                      const std::string& actual) {
        INFO("source [" << source << "] mode [" << mode << "] vasm [" << vasm_result << "] wick ["
                        << actual.substr(0, 400) << "]");
        const auto difference = differences_.extract({source, mode});
        CHECK(matches_vasm_result(vasm_result, actual) == difference.empty());
        if (!difference.empty()) CHECK(actual == difference.mapped());
    }

    std::size_t count_unused_differences() const { return differences_.size(); }

private:
    std::map<std::pair<std::string, std::string>, std::string> differences_;  ///< keyed by source and mode
};

/// Returns the .prg file for vasm's command-line `flags` in hexadecimal, or the summary of the errors.
std::string assemble_to_prg_hex(const std::string& source, const std::string& flags) {
    const bool is_devpac = contains(flags, "-devpac");
    try {
        linker::object::Program program = linker::link_objects(assemble_m68k(source, is_devpac ? devpac : vasm).object);
        if (!is_devpac && !contains(flags, "-nosym")) program.tos_symbols = linker::object::TosSymbols::long_names;
        if (contains(flags, "-tos-flags=1")) program.tos_flags = 1;
        return to_hex(linker::formats::write_prg(program));
    } catch (const Error& error) {
        return summarize_errors(error);
    }
}

}  // namespace

TEST_CASE("code and data match vasm in each of its four modes") {
    TableChecker checker("vasm-modes");
    for (const auto& row : read_table(get_data_directory() / "dialects/vasm-modes.tsv")) {
        const std::string& source = row.at(source_column);
        for (const char* mode : {"default", "devpac", "no-opt", "spaces"}) {
            checker.check_result(source, mode, row.at(mode),
                                 assemble_to_hex(unescape_source(source), get_mode_options(mode)));
        }
    }
    CHECK(checker.count_unused_differences() == 0);
}

TEST_CASE("TOS program files match vasm") {
    TableChecker checker("vasm-prg-output");
    for (const auto& row : read_table(get_data_directory() / "dialects/vasm-prg-output.tsv")) {
        const std::string& source = row.at(source_column);
        checker.check_result(source, row.at("flags"), row.at("whole file"),
                             assemble_to_prg_hex(source, row.at("flags")));
    }
    CHECK(checker.count_unused_differences() == 0);
}
