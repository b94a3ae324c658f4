// Implements support/files.hpp on the C library's file descriptors, which Windows has too.
#include "support/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>
#include <utility>

#include "support/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"
#include "support/limits.hpp"
#include "support/platform/blocked_signals.hpp"
#include "support/platform/native_file.hpp"

namespace wick {
namespace {

class FileDescriptor {
public:
    FileDescriptor(const Path& path, int flags) : number_(open_descriptor(path, flags)) {}
    FileDescriptor(const FileDescriptor&) = delete;
    FileDescriptor& operator=(const FileDescriptor&) = delete;
    ~FileDescriptor() { close(); }

    int get_number() const { return number_; }
    bool close() { return number_ >= 0 && ::close(std::exchange(number_, -1)) == 0; }

private:
    int number_;
};

/// Limits the size of one read or write to what every host accepts.
unsigned limit_transfer_size(std::size_t size) { return static_cast<unsigned>(std::min<std::size_t>(size, 1 << 30)); }

[[noreturn]] void fail_read(const Path& path) {
    fail<UsageError>(diag::cannot_read_file, "cannot read '{}': {}", path.string(), std::strerror(errno));
}

[[noreturn]] void fail_write(const Path& path) {
    fail(diag::cannot_write_file, "cannot write '{}': {}", path.string(), std::strerror(errno));
}

void write_all(int descriptor, const OutputFile& file) {
    for (ByteView rest = file.bytes; !rest.empty();) {
        const ssize_t written = ::write(descriptor, rest.data(), limit_transfer_size(rest.size()));
        if (written < 0) fail_write(file.path);
        rest = rest.subspan(static_cast<std::size_t>(written));
    }
}

/// How one OutputFile is written: by renaming a temporary file, in place, or to a standard stream.
struct Destination {
    const OutputFile* file = nullptr;
    Path target;                     ///< of the rename; empty for a device or pipe, which a rename would replace
    std::optional<u32> permissions;  ///< of the file that is replaced
    std::FILE* standard_stream = nullptr;
};

Destination resolve_destination(const OutputFile& file, const std::map<FileIdentity, const Path*>& inputs) {
    if (file.path == "-") return {.file = &file, .standard_stream = stdout};
    std::error_code ignored;
    const bool is_link = fs::is_symlink(file.path, ignored);
    const std::optional<NativeFileStatus> status = get_native_status(file.path);
    if (!status) {
        if (is_link)
            fail(diag::cannot_write_file, "cannot write '{}': it is a symbolic link whose target does not exist",
                 file.path.string());
        return {&file, file.path};
    }
    if (status->is_directory) fail(diag::cannot_write_file, "cannot write '{}': it is a directory", file.path.string());
    if (const auto input = inputs.find(status->identity); status->is_regular && input != inputs.end()) {
        fail<UsageError>(diag::output_conflict,
                         "the output '{}' would replace the input '{}'; choose another output name", file.path.string(),
                         input->second->string());
    }
    // /dev/stdout may be a link to a log file that other processes also append to.
    for (std::FILE* const stream : {stdout, stderr}) {
        const auto opened = is_link ? get_native_status(fileno(stream)) : std::nullopt;
        if (opened && opened->identity == status->identity) {
            return {.file = &file, .standard_stream = stream};
        }
    }
    if (!status->is_regular) return {&file};
    return {&file, is_link ? fs::canonical(file.path) : file.path, status->permissions};
}

void check_output_conflicts(std::span<const Destination> destinations) {
    std::map<std::pair<FileIdentity, std::string>, const Bytes*> contents;
    for (const Destination& destination : destinations) {
        if (destination.target.empty()) continue;
        const std::optional<NativeFileStatus> directory = get_native_status(destination.target.parent_path() / ".");
        if (!directory) fail_write(destination.file->path);
        const auto [first, is_new] = contents.try_emplace(
            {directory->identity, get_file_name_key(destination.target.filename())}, &destination.file->bytes);
        if (!is_new && *first->second != destination.file->bytes) {
            fail<UsageError>(diag::output_conflict,
                             "two different outputs would both be written to '{}'; give each its own name",
                             destination.file->path.string());
        }
    }
}

void write_in_place(const Destination& destination) {
    if (destination.standard_stream != nullptr) {
        std::fflush(destination.standard_stream);
        write_all(fileno(destination.standard_stream), *destination.file);
        return;
    }
    std::fflush(stdout);  // the path may be another name of this stream
    const FileDescriptor out(destination.file->path, O_WRONLY);
    if (out.get_number() < 0) fail_write(destination.file->path);
    write_all(out.get_number(), *destination.file);
}

/// Files written under temporary names, which are removed unless committed, even if a signal ends the process.
class StagedFiles {
public:
    StagedFiles() = default;
    StagedFiles(const StagedFiles&) = delete;
    StagedFiles& operator=(const StagedFiles&) = delete;
    ~StagedFiles() {
        std::error_code ignored;
        for (const auto& [temporary_path, target] : renames_) fs::remove(temporary_path, ignored);
    }

    void add(const Destination& destination) {
        const Path temporary_path =
            destination.target.parent_path() / fmt::format(".wick-{}-{}.tmp", ::getpid(), temporary_name_count_++);
        FileDescriptor out(temporary_path, O_WRONLY | O_CREAT | O_EXCL);
        // Containers that share a directory can have equal process IDs.
        if (out.get_number() < 0 && errno == EEXIST) return add(destination);
        if (out.get_number() < 0) fail_write(destination.file->path);
        renames_.emplace_back(temporary_path, destination.target);
        if (destination.permissions) set_permissions(out.get_number(), *destination.permissions);
        write_all(out.get_number(), *destination.file);
        if (!out.close()) fail_write(destination.file->path);
    }

    void commit() {
        for (const auto& [temporary_path, target] : renames_) {
            if (!can_replace_file(target))
                fail(diag::cannot_write_file, "cannot replace '{}': it is read-only, or open in another program",
                     target.string());
        }
        if (BlockedSignals::has_pending_signal())
            fail(diag::cannot_write_file, "a signal interrupted the command; no output file was written");
        for (const auto& [temporary_path, target] : renames_) {
            if (!replace_file(temporary_path, target)) fail_write(target);
        }
        renames_.clear();
    }

private:
    BlockedSignals blocked_signals_;
    std::size_t temporary_name_count_ = 0;
    std::vector<std::pair<Path, Path>> renames_;
};

}  // namespace

Bytes read_file(const Path& path) {
    const FileDescriptor in(path, O_RDONLY);
    const std::optional<NativeFileStatus> status =
        in.get_number() < 0 ? std::nullopt : get_native_status(in.get_number());
    if (!status) fail_read(path);
    // The extra byte detects end of file without a reallocation. A pipe reports size 0, so its buffer grows.
    Bytes bytes(std::min<u64>(status->size, limits::file_size) + 1);
    for (std::size_t size = 0;;) {
        const ssize_t read_count =
            ::read(in.get_number(), bytes.data() + size, limit_transfer_size(bytes.size() - size));
        if (read_count < 0) fail_read(path);
        size += static_cast<std::size_t>(read_count);
        if (size > limits::file_size) {
            fail(diag::file_too_large, "'{}' is larger than the file size limit of {} MiB", path.string(),
                 limits::file_size >> 20);
        }
        if (read_count == 0 || (status->is_regular && size == status->size)) {
            bytes.resize(size);
            return bytes;
        }
        if (size == bytes.size()) bytes.resize(size * 2 + 4096);
    }
}

void write_files(std::span<const OutputFile> files, std::span<const Path> inputs) {
    if (files.empty()) return;
    std::map<FileIdentity, const Path*> protected_files;
    for (const Path& input : inputs) {
        if (const auto status = get_native_status(input)) protected_files[status->identity] = &input;
    }
    std::vector<Destination> destinations;
    destinations.reserve(files.size());
    for (const OutputFile& file : files) destinations.push_back(resolve_destination(file, protected_files));
    check_output_conflicts(destinations);

    // Writing to a pipe can block indefinitely, so it is done before signals are deferred.
    for (const Destination& destination : destinations) {
        if (destination.target.empty()) write_in_place(destination);
    }
    StagedFiles staging;
    for (const Destination& destination : destinations) {
        if (!destination.target.empty()) staging.add(destination);
    }
    staging.commit();
}

void write_file(const Path& path, ByteView bytes) {
    const OutputFile file{path, {bytes.begin(), bytes.end()}};
    write_files({&file, 1});
}

}  // namespace wick
