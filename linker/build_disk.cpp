// Builds an ST floppy from files and directories on the host.

#include <algorithm>
#include <set>

#include "linker/diagnostic_ids.hpp"
#include "linker/disk.hpp"
#include "linker/formats/errors.hpp"
#include "linker/formats/prg.hpp"
#include "linker/image.hpp"
#include "support/limits.hpp"

namespace wick::linker {
namespace {

/// Reads host files and directory trees, in sorted order, as the files of a floppy.
class DiskFileCollector {
public:
    explicit DiskFileCollector(std::span<const Path> outputs) : outputs_(outputs) {}

    /// Adds the host file or directory `path` as `name`. An empty `name` is the root directory of the floppy.
    void add_path(const Path& path, const std::string& name) {
        inputs.push_back(path);
        std::error_code ignored_error;
        if (!fs::is_directory(path, ignored_error)) return add_file(path, name);
        if (!name.empty()) files.push_back({.path = name, .attributes = formats::DiskFile::directory_attribute});
        const Path canonical_path = fs::canonical(path);
        if (!open_directories_.insert(canonical_path).second)
            fail(diag::invalid_disk_input, "'{}' is a symbolic link to a directory that contains it; remove the link",
                 path.string());
        std::vector<Path> entries(fs::directory_iterator(path), {});
        std::ranges::sort(entries);
        for (const Path& entry : entries) {
            // Hidden files (.git, .DS_Store) belong to the host, and their names are invalid on TOS.
            const std::string entry_name = entry.filename().string();
            if (entry_name.starts_with('.') || is_output(entry)) continue;
            if (fs::is_other(entry, ignored_error))
                fail(diag::invalid_disk_input,
                     "'{}' is neither a regular file nor a directory, so it cannot be stored on a floppy",
                     entry.string());
            add_path(entry.lexically_normal(), (Path(name) / entry_name).string());
        }
        open_directories_.erase(canonical_path);
    }

    std::vector<formats::DiskFile> files;
    std::vector<Path> inputs;

private:
    bool is_output(const Path& path) const {
        std::error_code ignored_error;
        return std::ranges::any_of(outputs_,
                                   [&](const Path& output) { return fs::equivalent(path, output, ignored_error); });
    }

    void add_file(const Path& path, const std::string& name) {
        files.push_back({name, read_file(path)});
        total_size_ += files.back().bytes.size() + 1024;
        if (total_size_ > limits::file_size)
            fail(diag::disk_full, "the input files exceed {} MiB, which is far more than a floppy holds",
                 limits::file_size >> 20);
    }

    std::span<const Path> outputs_;
    std::set<Path> open_directories_;
    std::size_t total_size_ = 0;
};

/// Returns the name of `path` in the root directory of the floppy, or "" if only its contents are stored there.
std::string get_root_entry_name(const Path& path) {
    const std::string name = (path.has_filename() ? path : path.parent_path()).filename().string();
    return name == "." || name == ".." ? "" : name;
}

/// Returns the code for the boot sector: a raw file, or the text and data segments of a .prg.
Bytes read_boot_code(const Path& path) {
    Bytes file = read_file(path);
    return formats::attribute_errors_to_file(path.string(), [&] {
        if (file.empty()) formats::fail_at_offset(diag::truncated_file, 0, "the file is empty");
        if (find_format(path) != Format::prg) return file;
        object::Program program = formats::read_prg(file);
        if (!program.relocations.empty()) {
            fail(diag::invalid_boot_code,
                 "the boot code has an absolute address at offset ${:X}, but a boot sector is not relocated; use "
                 "PC-relative addressing",
                 program.relocations[0]);
        }
        if (program.segments[2].size != 0)
            fail(diag::invalid_boot_code,
                 "the boot code has a bss section, which a boot sector cannot have; use a data section");
        append(program.segments[0].bytes, program.segments[1].bytes);
        if (program.segments[0].bytes.empty()) fail(diag::invalid_boot_code, "the boot code is empty");
        return program.segments[0].bytes;
    });
}

}  // namespace

BuiltDisk build_disk(const DiskRequest& request) {
    DiskFileCollector collector(request.outputs);
    for (const Path& path : request.auto_programs) {
        const Bytes file = read_file(path);
        formats::attribute_errors_to_file(path.string(), [&] { return formats::read_prg(file); });
        // TOS starts only the files in AUTO whose extension is .PRG.
        collector.add_path(path, "AUTO/" + path.stem().string() + ".PRG");
    }
    for (const Path& path : request.files) collector.add_path(path, get_root_entry_name(path));
    formats::FloppyOptions options = request.options;
    if (request.boot) {
        options.boot = read_boot_code(*request.boot);
        collector.inputs.push_back(*request.boot);
    }
    return {formats::make_floppy(collector.files, options), std::move(collector.inputs)};
}

}  // namespace wick::linker
