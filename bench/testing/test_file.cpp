// Finds test files, and splits a file into tests.
#include "bench/testing/test_file.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "bench/testing/setting_keys.hpp"
#include "bench/testing/test_keys.hpp"
#include "support/diagnostic_ids.hpp"
#include "support/limits.hpp"
#include "support/message_format.hpp"

namespace wick::bench::testing {
namespace {

bool is_key_allowed(const TestKey& key, bool is_in_test) { return is_in_test || key.scope == KeyScope::file_or_test; }

/// Returns an error if the key of `entry` is unknown, or is at the top level but allowed only in a test.
std::optional<Diagnostic> validate_key_name(const TomlValue& entry, bool is_in_test) {
    if (const TestKey* key = find_test_key(entry.key)) {
        if (is_key_allowed(*key, is_in_test)) return std::nullopt;
        if (key->name == "step")
            return entry.make_key_error(diag::unknown_test_key, "a step belongs to a test; write [[test.step]]");
        return entry.make_key_error(diag::unknown_test_key,
                                    "the key '{}' is allowed only in a test; move it below a [[test]] line", entry.key);
    }
    std::vector<std::string_view> candidates;
    for (const TestKey& key : get_test_keys()) {
        if (is_key_allowed(key, is_in_test)) candidates.push_back(key.name);
    }
    candidates.emplace_back("test");
    return entry.make_key_error(diag::unknown_test_key, "unknown key '{}'{}", entry.key,
                                format_suggestion(entry.key, candidates));
}

void check_key_names(const TomlValue& document) {
    std::vector<Diagnostic> errors;
    const auto check_entry = [&](const TomlValue& entry, bool is_in_test) {
        if (errors.size() >= limits::errors) return;
        if (auto error = validate_key_name(entry, is_in_test)) errors.push_back(std::move(*error));
    };
    for (const TomlValue& item : document.items) {
        if (item.key != "test") {
            check_entry(item, /*is_in_test=*/false);
            continue;
        }
        for (const TomlValue& test : item.get_elements()) {
            if (test.kind != TomlValue::Kind::table) {
                test.fail_at_value(diag::invalid_test_value,
                                   "'test' must be a table; start each test with a [[test]] line");
            }
            for (const TomlValue& entry : test.items) check_entry(entry, /*is_in_test=*/true);
            const TomlValue* steps = test.find_entry("step");
            for (const TomlValue& step : steps ? steps->get_elements() : std::span<const TomlValue>()) {
                if (step.kind != TomlValue::Kind::table) {
                    step.fail_at_value(diag::invalid_test_value,
                                       "'step' must be a table; start each step with a [[test.step]] line");
                }
                for (const TomlValue& entry : step.items) check_entry(entry, /*is_in_test=*/true);
            }
        }
    }
    if (!errors.empty()) throw Error(std::move(errors));
}

session::ProgramSource make_program_source(const TomlValue& keys, const TomlValue& document,
                                           const Overrides& overrides) {
    const TomlValue* program = keys.find_entry("program");
    if (!program && !overrides.program) {
        keys.fail_at_value(diag::missing_test_key, "the test has no program; add program = \"FILE\"");
    }
    session::ProgramSource source{.path = overrides.program ? *overrides.program : program->get_path()};
    // The defines of a test extend those of the file; every other key of a test replaces that of the file.
    if (const TomlValue* defines = document.find_entry("defines")) parse_assembler_key(*defines, source);
    parse_test_keys<ProgramKeyParser>(keys, source);
    // The key only states a requirement, so that running someone else's tests cannot run their shell commands.
    const bool requires_host = std::exchange(source.assembly.allow_host, false);
    assembler::engine::apply_settings(source.assembly, overrides.assembler_settings);
    if (requires_host && !source.assembly.allow_host) {
        keys.find_entry("allow_host")
            ->fail_at_key(diag::invalid_test_value,
                          "a test file cannot grant itself access to the host; pass --allow-host to 'wick test'");
    }
    if (overrides.program) {
        source.entry.clear();
        if (program) source.budget_source_path = program->get_path();
    }
    return source;
}

/// Returns the machines on which a test runs. An empty element selects the default machine of the program.
std::vector<std::optional<Model>> list_test_models(const TomlValue& keys, const Overrides& overrides) {
    const TomlValue* machine = keys.find_entry("machine");
    if (overrides.model || machine == nullptr) return {overrides.model};
    std::vector<std::optional<Model>> models;
    for (const TomlValue& name : machine->get_elements()) models.emplace_back(parse_model_value(name));
    if (models.empty())
        machine->fail_at_value(diag::invalid_test_value, "'machine' is an empty list; name at least one machine");
    return models;
}

/// Returns whether `path` contains tests, and its name ends in a misspelling of ".wick.toml", in part of it, or in
/// ".wick.toml.txt", as Notepad saves it. Other suffixes, such as ".bak" and "~", disable a file on purpose.
bool is_misnamed_test_file(const Path& path) {
    constexpr std::array<std::string_view, 1> expected_suffix{".wick.toml"};
    std::string name = to_lower(path.filename().string());
    if (name.ends_with(".txt")) name.resize(name.size() - 4);
    if (name.contains(".wick.toml") && !name.ends_with(".wick.toml")) return false;
    const std::string_view suffix =
        std::string_view(name).substr(name.size() - std::min(name.size(), expected_suffix[0].size()));
    const bool is_similar = name.ends_with(".wick") || (name.ends_with(".toml") && name != "cargo.toml") ||
                            !find_closest_word(suffix, expected_suffix).empty();
    std::error_code error;
    if (!is_similar || !fs::is_regular_file(path, error)) return false;
    try {
        const Bytes bytes = read_file(path);
        return as_text(bytes).contains("[[test]]") && as_text(bytes).contains("program");
    } catch (const Error&) {
        return false;
    }
}

void collect_test_files(const Path& directory, std::vector<Path>& files, std::vector<Path>* misnamed_files) {
    std::error_code error;
    std::vector<fs::directory_entry> entries;
    for (fs::directory_iterator entry(directory, error), end; !error && entry != end; entry.increment(error)) {
        entries.push_back(*entry);
    }
    if (error) {
        fail<UsageError>(diag::cannot_read_file, "cannot read the directory '{}': {}", directory.string(),
                         error.message());
    }
    std::sort(entries.begin(), entries.end());
    for (const fs::directory_entry& entry : entries) {
        // Editors and macOS create hidden files whose names also end in ".wick.toml".
        if (entry.path().filename().string().starts_with('.')) continue;
        const Path path = directory == "." ? entry.path().filename() : entry.path();
        if (!entry.is_directory(error)) {
            if (is_test_file(path)) {
                files.push_back(path);
            } else if (misnamed_files != nullptr && is_misnamed_test_file(path)) {
                misnamed_files->push_back(path);
            }
        } else if (!entry.is_symlink(error)) {
            collect_test_files(path, files, misnamed_files);
        }
    }
}

}  // namespace

std::vector<Test> read_test_file(const Path& path, const Overrides& overrides) {
    const TomlValue document = read_document(path);
    check_key_names(document);
    const TomlValue* tables = document.find_entry("test");
    if (tables == nullptr || tables->get_elements().empty()) {
        document.fail_at_value(diag::no_tests_found,
                               "the file contains no tests; start each test with a [[test]] line");
    }

    std::vector<Test> tests;
    std::map<std::string, int> name_counts;
    int test_number = 0;
    for (TomlValue keys : tables->get_elements()) {
        ++test_number;
        for (const TomlValue& setting : document.items) {
            if (setting.key != "test" && !keys.find_entry(setting.key)) keys.items.push_back(setting);
        }
        const TomlValue* name = keys.find_entry("name");
        const std::vector<std::optional<Model>> models = list_test_models(keys, overrides);
        for (const std::optional<Model>& model : models) {
            Test test{name && !name->get_string().empty() ? name->get_string() : fmt::format("test {}", test_number),
                      make_program_source(keys, document, overrides), keys};
            test.source.model = model;
            test.source.symbol_files = overrides.symbol_files;
            if (model && models.size() > 1) test.name += fmt::format(" ({})", to_name(*model));
            // Names must be unique, because a baseline identifies a test by its name.
            if (const int count = ++name_counts[test.name]; count > 1) test.name += fmt::format(" ({})", count);
            tests.push_back(std::move(test));
        }
    }
    return tests;
}

std::vector<Path> find_test_files(std::span<const Path> paths, std::vector<Path>* misnamed_files) {
    std::vector<Path> files;
    std::error_code error;
    for (const Path& path : paths) {
        if (fs::is_directory(path, error)) {
            collect_test_files(path, files, misnamed_files);
        } else if (error) {
            fail<UsageError>(diag::cannot_read_file, "cannot read '{}': {}", path.string(), error.message());
        } else if (get_extension(path) != ".toml") {
            fail<UsageError>(diag::invalid_test_path, "'{}' is neither a directory nor a *.wick.toml test file",
                             path.string());
        } else {
            files.push_back(path);
        }
    }
    std::set<Path> visited;
    const auto is_duplicate = [&](const Path& path) {
        return !visited.insert(fs::absolute(path).lexically_normal()).second;
    };
    std::erase_if(files, is_duplicate);
    if (misnamed_files != nullptr) std::erase_if(*misnamed_files, is_duplicate);
    return files;
}

bool is_test_file(const Path& path) { return to_lower(path.filename().string()).ends_with(".wick.toml"); }

}  // namespace wick::bench::testing
