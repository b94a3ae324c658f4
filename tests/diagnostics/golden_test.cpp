// Pins the text of the diagnostics. tests/data/diagnostics/ID.txt is a transcript that triggers the diagnostic ID.
// tests/data/transcripts has transcripts of the commands' other behaviour.
#include <map>
#include <set>

#include "support/platform/process.hpp"
#include "support/text.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"
#include "tests/harness/source_tree.hpp"
#include "tests/harness/transcript.hpp"

using namespace wick;
using namespace wick::test;

namespace {

Path get_transcript_directory() { return get_data_directory() / "diagnostics"; }

std::set<std::string> list_transcript_ids() {
    std::set<std::string> ids;
    for (const auto& entry : std::filesystem::directory_iterator(get_transcript_directory())) {
        ids.insert(entry.path().stem());
    }
    return ids;
}

std::multiset<std::string> list_declared_ids() {
    constexpr std::string_view prefix = "WICK_DIAGNOSTIC(";
    std::multiset<std::string> ids;
    for (const SourceFile& file : read_product_sources()) {
        for (const std::string_view line : split(file.text, '\n')) {
            if (!line.starts_with(prefix)) continue;
            std::string id(line.substr(prefix.size(), line.find(')') - prefix.size()));
            if (id.ends_with('_')) id.pop_back();
            std::ranges::replace(id, '_', '-');
            ids.insert(id);
        }
    }
    return ids;
}

/// If wick.exe is under test, returns the patterns of the commands in `transcript` that need a Unix host.
std::vector<std::string> list_excluded_commands(const Path& transcript) {
    std::vector<std::string> patterns;
    if (!get_environment_variable("WICK_WINE_DIRECTORY")) return patterns;
    for (const auto& row : read_table(get_data_directory() / "windows/exclusions.tsv")) {
        if (get_data_directory() / row.at("test") == transcript) patterns.push_back(row.at("command"));
    }
    return patterns;
}

/// Replays each transcript under `directory` whose path contains $WICK_ONLY, and compares the output. With $WICK_UPDATE
/// set, it rewrites the transcript instead. Returns the actual text of each, by the stem of its file name.
std::map<std::string, std::string> check_transcripts(const Path& directory) {
    std::map<std::string, std::string> results;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(directory)) {
        const Path& path = entry.path();
        if (path.extension() != ".txt") continue;
        if (!path.string().contains(get_environment_variable("WICK_ONLY").value_or(""))) continue;
        INFO(path.string());
        const std::string expected = read_text(path);
        const std::string actual = replay_transcript(expected, list_excluded_commands(path));
        if (!get_environment_variable("WICK_UPDATE")) {
            CHECK(actual == expected);
        } else if (actual != expected) {
            write_file(path, as_bytes(actual));
        }
        results[path.stem()] = actual;
    }
    return results;
}

}  // namespace

TEST_CASE("each diagnostic prints the text in its transcript", "[golden]") {
    for (const auto& [id, actual] : check_transcripts(get_transcript_directory())) {
        INFO(id);
        CHECK(contains(actual, "[" + id + "]\n"));
    }
}

TEST_CASE("each command prints the text in its transcript", "[transcripts]") {
    check_transcripts(get_data_directory() / "transcripts");
}

TEST_CASE("wick.exe prints the text in each Windows transcript", "[windows]") {
    if (get_optional_path("WICK_WINE_DIRECTORY")) check_transcripts(get_data_directory() / "windows");
}

TEST_CASE("each diagnostic ID is declared once and has a transcript", "[coverage]") {
    const std::multiset<std::string> declared = list_declared_ids();
    const std::set<std::string> transcripts = list_transcript_ids();
    REQUIRE_FALSE(declared.empty());
    std::set<std::string> ids = transcripts;
    ids.insert(declared.begin(), declared.end());
    for (const std::string& id : ids) {
        INFO(id);
        CHECK(declared.count(id) == 1);
        CHECK(transcripts.contains(id));
    }
}
