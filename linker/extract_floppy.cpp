// Copies the files of an ST floppy to a host directory, as one transaction.

#include <set>

#include "linker/diagnostic_ids.hpp"
#include "linker/disk.hpp"
#include "linker/formats/atari_charset.hpp"
#include "linker/formats/errors.hpp"
#include "linker/image.hpp"
#include "support/diagnostic_ids.hpp"

namespace wick::linker {
namespace {

/// Creates directories, and removes them in its destructor unless `commit` was called.
class DirectoryTransaction {
public:
    DirectoryTransaction() = default;
    DirectoryTransaction(const DirectoryTransaction&) = delete;
    DirectoryTransaction& operator=(const DirectoryTransaction&) = delete;
    ~DirectoryTransaction() {
        std::error_code ignored_error;
        for (auto directory = created_directories_.rbegin(); directory != created_directories_.rend(); ++directory)
            fs::remove(*directory, ignored_error);
    }

    void create_directories(const Path& directory) {
        std::error_code error;
        if (directory.empty() || fs::is_directory(directory, error)) return;
        create_directories(directory.parent_path());
        if (fs::create_directory(directory, error)) created_directories_.push_back(directory);
        if (error)
            fail(diag::cannot_write_file, "cannot create the directory '{}': {}", directory.string(), error.message());
    }
    void commit() { created_directories_.clear(); }

private:
    std::vector<Path> created_directories_;
};

}  // namespace

void extract_floppy(const Path& path, const Path& directory, bool replace) {
    const object::Floppy floppy = open_floppy(path);
    std::vector<OutputFile> outputs;
    std::set<std::string> names;
    DirectoryTransaction transaction;
    std::vector<formats::DiskFile> files =
        formats::attribute_errors_to_file(path.string(), [&] { return formats::read_floppy_files(floppy); });
    transaction.create_directories(directory);
    for (formats::DiskFile& file : files) {
        file.path = formats::convert_atari_to_utf8(file.path);
        if (has_reserved_name(directory, file.path)) {
            fail(diag::extraction_conflict,
                 "cannot extract '{}': Windows reserves that name, or reads it as another file's", file.path);
        }
        const Path target = directory / file.path;
        if (!names.insert(file.path).second)
            throw Error(diag::invalid_file_system, {path.string()},
                        fmt::format("the floppy has two files with the path '{}'", file.path));
        std::error_code ignored_error;
        const fs::file_status status = fs::symlink_status(target, ignored_error);
        if (fs::is_symlink(status) || fs::is_other(status)) {
            fail(diag::extraction_conflict,
                 "'{}' is a symbolic link or a device, which could redirect the write out of the output directory; "
                 "remove it, or extract to another directory",
                 target.string());
        }
        if (file.is_directory()) {
            transaction.create_directories(target);
        } else if (!fs::exists(status) || replace) {
            outputs.push_back({target, std::move(file.bytes)});
        } else if (!fs::is_regular_file(status) || read_file(target) != file.bytes) {
            fail(diag::extraction_conflict,
                 "'{}' already exists with different contents; extract to another directory, or pass --force",
                 target.string());
        }
    }
    write_files(outputs, {&path, 1});
    transaction.commit();
}

}  // namespace wick::linker
