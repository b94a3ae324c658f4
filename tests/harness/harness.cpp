#include "tests/harness/harness.hpp"

#include <sys/wait.h>

#include <cstdio>
#include <cstdlib>

#include "support/platform/process.hpp"
#include "support/text.hpp"

namespace wick::test {
namespace {

namespace fs = std::filesystem;

/// Prints the marker by which CTest reports the test as skipped, and returns false.
bool skip_test(const std::string& missing) {
    std::printf("SKIPPED: needs %s\n", missing.c_str());
    return false;
}

bool skip_outside_ci(const std::string& missing) {
    if (std::getenv("CI") != nullptr) throw std::runtime_error("CI must provide " + missing);
    return skip_test(missing);
}

bool is_on_path(const std::string& name) {
    return TemporaryDirectory().run("command -v " + quote_for_shell(Path(name))).status == 0;
}

}  // namespace

bool has_file(const Path& path) { return fs::exists(path) || skip_outside_ci(path.string()); }
bool has_optional_file(const Path& path) { return fs::exists(path) || skip_test(path.string()); }
bool has_program(const std::string& name) { return is_on_path(name) || skip_outside_ci(name); }
bool has_optional_program(const std::string& name) { return is_on_path(name) || skip_test(name + " on PATH"); }
bool is_native_build() { return get_program_directory() == get_build_directory() || skip_test("a native build"); }

std::optional<Path> get_optional_path(const char* variable) {
    if (const char* value = std::getenv(variable)) return value;
    skip_test(fmt::format("a path in {}", variable));
    return std::nullopt;
}

TemporaryDirectory::TemporaryDirectory() {
    std::string name = fs::temp_directory_path() / "wick-test-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
    path_ = Path(name) / "work";
    fs::create_directory(path_);
}

TemporaryDirectory::~TemporaryDirectory() {
    std::error_code ignored;
    fs::remove_all(path_.parent_path(), ignored);
}

Path TemporaryDirectory::write(const Path& name, std::string_view text) const { return write(name, as_bytes(text)); }

Path TemporaryDirectory::write(const Path& name, ByteView bytes) const {
    Path file = path_ / name;
    fs::create_directories(file.parent_path());
    write_file(file, bytes);
    return file;
}

Bytes TemporaryDirectory::read(const Path& name) const { return read_file(path_ / name); }
std::string TemporaryDirectory::read_string(const Path& name) const { return read_text(path_ / name); }
bool TemporaryDirectory::has_file(const Path& name) const { return fs::exists(path_ / name); }

ProcessResult TemporaryDirectory::run(const std::string& command) const {
    // scripts/test-windows names a directory in which `wick` starts wick.exe.
    const Path command_directory = get_environment_variable("WICK_WINE_DIRECTORY").value_or(get_program_directory());
    // GitHub's variables would make `wick test` report into the job that runs these tests.
    const std::string script = fmt::format(
        "cd {} && export PATH={}:\"$PATH\" SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy && "
        "unset GITHUB_ACTIONS GITHUB_STEP_SUMMARY && ( {}\n) </dev/null >../out 2>../err",
        quote_for_shell(path_), quote_for_shell(command_directory), command);
    const int status = std::system(script.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_string("../out"), read_string("../err")};
}

std::string quote_for_shell(const Path& path) {
    std::string word = "'";
    for (const char c : path.string()) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return word + "'";
}

std::string get_error_text(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return render_diagnostics(error.get_diagnostics());
    }
    return {};
}

std::string get_error_id(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return std::string(error.get_id().name);
    }
    return {};
}

std::string read_text(const Path& path) { return std::string(as_text(read_file(path))); }

bool contains(std::string_view text, std::string_view part) { return text.contains(part); }

std::vector<std::map<std::string, std::string>> read_table(const Path& path) {
    const Bytes bytes = read_file(path);
    const std::vector<std::string_view> lines = split(as_text(bytes), '\n');
    const std::vector<std::string_view> columns = split(lines.front(), '\t');
    std::vector<std::map<std::string, std::string>> rows;
    for (const std::string_view line : std::span(lines).subspan(1)) {
        if (line.empty()) continue;
        const std::vector<std::string_view> cells = split(line, '\t');
        auto& row = rows.emplace_back();
        for (std::size_t i = 0; i < columns.size(); ++i) {
            row[std::string(columns[i])] = i < cells.size() ? cells[i] : "";
        }
    }
    return rows;
}

}  // namespace wick::test
