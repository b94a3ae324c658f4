#include <algorithm>

#include "cli/commands.hpp"
#include "cli/diagnostic_ids.hpp"
#include "support/diagnostic_ids.hpp"
#include "support/files.hpp"
#include "support/target.hpp"

namespace wick::cli {
namespace {

/// The name and the text of each file in cli/templates.
constexpr auto templates = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "templates.inc"
});

std::string_view get_template(std::string_view name) {
    return std::ranges::find(templates, name, [](const auto& file) { return file.first; })->second;
}

/// cmd.exe can miss a label in a batch file whose lines end in LF.
Bytes convert_to_crlf(ByteView text) {
    Bytes converted;
    for (const u8 byte : text) {
        if (byte == '\n') converted.push_back('\r');
        converted.push_back(byte);
    }
    return converted;
}

/// Returns the name of `directory`, reduced to the characters that are valid for make, a tape and a floppy.
std::string make_project_name(const Path& directory) {
    std::string name = to_lower((fs::absolute(directory) / "").lexically_normal().parent_path().filename().string());
    std::erase_if(name, [](char c) { return !is_letter(c) && !is_digit(c) && c != '_' && c != '-'; });
    name.erase(0, name.find_first_not_of('-'));
    return name.empty() ? "demo" : name;
}

class NewCommand final : public Command {
public:
    std::string_view get_name() const override { return "new"; }
    std::string_view get_summary() const override {
        return "Create a project with a source, build scripts, a budget test and a CI workflow";
    }
    std::string_view get_example() const override { return "wick new my-demo --machine st"; }

    std::vector<Option> get_options() override {
        return {
            {"folder", "DIR", "the project directory; existing files are never replaced", &directory_, {}, true},
            {"-m,--machine", "MACHINE", "the target machine (default: 48k)", &machine_, model_names},
        };
    }

    int run() override {
        const bool is_st =
            get_model_cpu(parse_name<Model>(model_names, machine_).value_or(Model::spectrum48)) == Cpu::m68000;
        const std::string source = is_st ? "main.s" : "main.asm", name = make_project_name(directory_);
        const std::string image_stem = is_st ? name.substr(0, 8) : name;
        const PlaceholderValues values{{{"@DISK_COMMANDS@", std::string(is_st ? get_template("disk.bat") : "")},
                                        {"@VERSION@", WICK_VERSION},
                                        {"@SOURCE@", source},
                                        {"@MACHINE@", machine_},
                                        {"@NAME@", image_stem},
                                        {"@IMAGE@", image_stem + (is_st ? ".prg" : ".tap")}}};
        const Path directory = directory_;
        const std::vector<OutputFile> files{
            {directory / source, expand_template(source, values)},
            {directory / "Makefile", expand_template(is_st ? "st.mk" : "spectrum.mk", values)},
            {directory / "build.bat", convert_to_crlf(expand_template("build.bat", values))},
            {directory / (name + ".wick.toml"), expand_template("budget.toml", values)},
            {directory / ".gitattributes", expand_template("gitattributes", values)},
            {directory / ".gitignore", expand_template("gitignore", values)},
            {directory / ".github/workflows/test.yml", expand_template("workflow.yml", values)},
        };
        for (const OutputFile& file : files) {
            if (fs::exists(fs::symlink_status(file.path)))
                fail<UsageError>(diag::project_file_exists,
                                 "'{}' already exists; choose another directory, or remove the file",
                                 file.path.string());
        }
        std::error_code error;
        fs::create_directories(files.back().path.parent_path(), error);
        if (error) fail(diag::cannot_write_file, "cannot create the directory '{}': {}", directory_, error.message());
        write_files(files);
        for (const OutputFile& file : files) print(file.path.string() + '\n');
        print(fmt::format(
            "\nIn {}, 'make all test' or, on Windows, 'build test' builds the program and checks its budget.\n",
            directory_));
        return 0;
    }

private:
    using PlaceholderValues = std::array<std::pair<std::string_view, std::string>, 6>;

    /// Returns the template `name` with the placeholders in `values` replaced, in their order.
    static Bytes expand_template(std::string_view name, const PlaceholderValues& values) {
        std::string text(get_template(name));
        for (const auto& [placeholder, value] : values) {
            for (std::size_t position = text.find(placeholder); position != std::string::npos;
                 position = text.find(placeholder, position + value.size())) {
                text.replace(position, placeholder.size(), value);
            }
        }
        return to_bytes(text);
    }

    std::string directory_;
    std::string machine_{model_names.front()};
};

}  // namespace

std::unique_ptr<Command> make_new_command() { return std::make_unique<NewCommand>(); }

}  // namespace wick::cli
