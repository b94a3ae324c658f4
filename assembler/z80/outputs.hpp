#pragma once

#include <deque>
#include <functional>

#include "assembler/z80/dialect_context.hpp"
#include "linker/formats/intel_hex_writer.hpp"
#include "linker/formats/trd.hpp"

namespace wick::assembler::z80 {

/// A TR-DOS file name: `name.C`, or `name.ext`, whose last two letters are stored in the start address field.
struct TrdosName {
    explicit TrdosName(std::string_view text);
    bool matches_file(const linker::formats::TrdosFile& file) const;

    std::string name;
    char type = ' ';
    std::optional<u16> extension;
};

/// Returns the normalised path of the output file `name`. Throws Error if it names no file.
Path to_output_path(std::string_view name);

/// Returns the line of a symbol or export file that defines `name`.
std::string format_equate(std::string_view name, parser::Value value);

/// The output files that directives create. They are buffered here, and written only if the assembly succeeds.
class Outputs {
public:
    enum class Mode : u8 { replace, rewind, append };

    /// `flush_pending_bytes` must pass to `write_bytes` all emitted bytes that it has not yet received.
    Outputs(engine::Assembler& assembler, DialectContext& dialect, std::function<void()> flush_pending_bytes)
        : assembler_(assembler), dialect_(dialect), flush_pending_bytes_(std::move(flush_pending_bytes)) {}

    void begin_pass();
    /// Closes the open files. `entry` is the start address for an open HEXOUT.
    void end_pass(std::optional<u16> entry);
    void finalize_files(engine::Assembly& assembly);

    Bytes& create_file(std::string_view name);
    /// Returns the contents of the file `name` for modification: from this assembly, or else from disk, or else empty.
    Bytes& reopen_file(std::string_view name);
    const Bytes* find_contents(std::string_view name);
    linker::formats::TrdosDisk& create_disk(std::string_view name);
    linker::formats::TrdosDisk& reopen_disk(std::string_view name);
    /// Keeps the data that is now on `disk` in the sectors that its files no longer use after a change.
    void keep_disk_sectors(linker::formats::TrdosDisk& disk);

    /// Appends `bytes` to each open file. It receives all bytes in emission order; `address` is where they run.
    void write_bytes(ByteView bytes, u32 address);
    /// Returns whether an open file has received bytes, after which ORG leaves no gap in it.
    bool has_written_bytes() const { return written_since_opening_; }
    void open_stream(std::string_view name, Mode mode);
    void seek_stream(i64 position, bool relative);
    void set_stream_size(std::optional<i64> size) { padded_size_ = size; }
    void close_stream();
    void open_tape_block(std::string_view name, u8 flag);
    void close_tape_block();
    void open_hex(std::string_view name);
    void close_hex(std::optional<i64> start);

    void add_export(std::string_view name, parser::Value value);
    /// Creates the file `name` after the last pass, from the result of `make_text`.
    void create_deferred_file(std::string_view name, std::function<std::string()> make_text);
    /// Queues a shell command. It runs once the files created before it have been written: after the last pass, or
    /// when the source next reads a file.
    void add_command(std::string command);
    /// Prepares for a script's access to the host: a command, or else the file `name`. From sjasmplus's last pass on,
    /// it writes the files and runs the queued commands, if the access may depend on them. Returns whether the source
    /// has created `name`.
    bool prepare_host_access(std::optional<std::string_view> name);
    /// Runs `command` at once, after `prepare_host_access`. Throws Error if it fails.
    void run_command(const std::string& command);

    std::vector<std::pair<u16, std::string>> breakpoints;  ///< each address with its condition
    bool has_breakpoint_list = false;

private:
    struct File {
        Path path;
        Bytes bytes;
        std::optional<linker::formats::TrdosDisk> disk;  ///< replaces `bytes` until they are needed
        linker::object::SourceLine source;
        bool is_stale = false;  ///< it is on disk, where a command may have changed it
        bool written = false;   ///< the current contents are already queued for writing before a command
    };
    struct Command {
        std::string text;
        std::vector<OutputFile> files;
        linker::object::SourceLine source;
    };

    File* find_file(std::string_view name);
    File& open_for_writing(std::string_view name);
    std::vector<OutputFile> take_unwritten_files();
    void require_host_access(std::string_view command) const;
    void run_queued_commands();
    void synchronize_with_host();
    linker::object::SourceLine get_current_line() const;
    template <typename Action>
    void report_errors_at(linker::object::SourceLine location, Action action);

    engine::Assembler& assembler_;
    DialectContext& dialect_;
    std::function<void()> flush_pending_bytes_;
    std::deque<File> files_;
    std::vector<std::pair<std::string, std::function<std::string()>>> deferred_files_;
    std::vector<Command> commands_;
    Bytes raw_;
    std::string exports_;
    Path exports_path_;  ///< the default, which `--exports` overrides

    bool written_since_opening_ = false;
    File* stream_ = nullptr;
    std::size_t position_ = 0;
    i64 streamed_ = 0;
    std::optional<i64> padded_size_;
    File* tape_ = nullptr;
    u8 tape_flag_ = 0;
    Bytes tape_data_;
    File* hex_file_ = nullptr;
    linker::formats::HexWriter hex_;
};

}  // namespace wick::assembler::z80
