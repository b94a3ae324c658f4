#include "cli/commands.hpp"
#include "cli/output_options.hpp"
#include "linker/diagnostic_ids.hpp"
#include "linker/disk.hpp"

namespace wick::cli {
namespace {

class DiskCommand final : public Command {
public:
    std::string_view get_name() const override { return "disk"; }
    std::string_view get_summary() const override { return "Build, list or extract an Atari ST floppy"; }
    std::string_view get_example() const override {
        return "wick disk -o demo.st --auto DEMO.PRG music.snd\n"
               "wick disk --list demo.st\n"
               "wick disk --extract demo.st -o unpacked";
    }

    std::vector<Option> get_options() override {
        return {
            {"files", "FILE",
             "files and directories to store (DIR/. stores only the contents of DIR), or the image to read", &files_},
            {"-o,--output", "PATH",
             "the .st, .msa or .dim to write, which may be repeated; or the directory to extract to", &outputs_},
            {"--auto", "PROGRAM", "start this program at boot, from the AUTO directory; may be repeated",
             &auto_programs_},
            {"--boot", "FILE", "make the boot sector run this position-independent .bin or .prg", &boot_},
            {"--sides", "N", "number of sides: 1 or 2 (default: 2)", &sides_},
            {"--tracks", "N", "tracks per side: 80 to 82 (default: 80)", &tracks_},
            {"--sectors", "N", "sectors per track: 9 to 11 (default: 9)", &sectors_},
            {"--depfile", "FILE", "write a make or ninja rule that lists every input file and directory", &depfile_},
            {"--list", "", "list a floppy, a tape or a TR-DOS disk", &list_},
            {"--extract", "", "copy a floppy's files to the -o directory (default: the current directory)", &extract_},
            {"--force", "", "let --extract replace files", &force_},
        };
    }

    int run() override {
        if (force_ && !extract_) fail<UsageError>(diag::missing_option, "--force requires --extract");
        if (!list_ && !extract_) {
            build_floppy();
            return 0;
        }
        if (extract_ && files_.size() == 2 && outputs_.empty()) {
            // As with cp, the output directory may be a positional argument.
            const auto directory = files_.begin() + (linker::find_format(files_[0]) ? 1 : 0);
            outputs_.push_back(*directory);
            files_.erase(directory);
        }
        if (files_.size() != 1 || outputs_.size() > (extract_ ? 1U : 0U) || !auto_programs_.empty() || boot_ ||
            depfile_ || sides_ || tracks_ || sectors_) {
            fail<UsageError>(diag::conflicting_options,
                             "--list and --extract take exactly one image and no options that build a floppy; only "
                             "--extract accepts -o DIRECTORY");
        }
        if (list_) print(linker::list_image(files_[0]));
        if (extract_) linker::extract_floppy(files_[0], outputs_.empty() ? "." : outputs_[0], force_);
        return 0;
    }

private:
    void build_floppy() const {
        if (outputs_.empty())
            fail<UsageError>(
                diag::missing_option,
                "no output file is specified; pass -o FILE to build a floppy, or --list or --extract to read one");
        linker::DiskRequest request{
            {auto_programs_.begin(), auto_programs_.end()}, {files_.begin(), files_.end()}, boot_};
        request.outputs.assign(outputs_.begin(), outputs_.end());
        if (depfile_) request.outputs.emplace_back(*depfile_);
        linker::formats::FloppyOptions& geometry = request.options;
        geometry.sides = to_unsigned_value(sides_, "--sides").value_or(geometry.sides);
        geometry.tracks = to_unsigned_value(tracks_, "--tracks").value_or(geometry.tracks);
        geometry.sectors = to_unsigned_value(sectors_, "--sectors").value_or(geometry.sectors);
        const linker::BuiltDisk disk = linker::build_disk(request);
        std::vector<OutputFile> files;
        files.reserve(outputs_.size());
        for (const std::string& path : outputs_) files.push_back({path, linker::write_floppy(disk.floppy, path)});
        linker::write_outputs(std::move(files), {}, disk.inputs, depfile_);
    }

    std::vector<std::string> files_, outputs_, auto_programs_;
    std::optional<std::string> boot_, depfile_;
    std::optional<i64> sides_, tracks_, sectors_;
    bool list_ = false, extract_ = false, force_ = false;
};

}  // namespace

std::unique_ptr<Command> make_disk_command() { return std::make_unique<DiskCommand>(); }

}  // namespace wick::cli
