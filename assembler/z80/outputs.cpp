// Buffers the files of OUTPUT, TAPOUT, HEXOUT and the SAVE directives, and runs SHELLEXEC commands.
#include "assembler/z80/outputs.hpp"

#include <numeric>

#include "assembler/z80/diagnostic_ids.hpp"
#include "linker/formats/tap.hpp"
#include "support/platform/process.hpp"

namespace wick::assembler::z80 {
namespace {

constexpr std::size_t max_file_count = 4096;
/// The cost of creating a disk image, in statements of the expansion budget.
constexpr i64 disk_cost = 50'000;

void run_or_fail(const std::string& command) {
    if (!run_shell_command(command)) fail(diag::shell_command, "the shell command '{}' failed", command);
}

}  // namespace

Path to_output_path(std::string_view name) {
    std::string text(name);
    std::ranges::replace(text, '\\', '/');
    Path path = Path(text).lexically_normal();
    if (!path.has_filename())
        fail(diag::output_directive, "'{}' is a directory or an empty path, not a file name", name);
    return path;
}

TrdosName::TrdosName(std::string_view text) : name(text.substr(0, std::min<std::size_t>(text.rfind('.'), 8))) {
    name.resize(8, ' ');
    const std::string_view letters = text.substr(std::min(text.rfind('.'), text.size() - 1) + 1);
    if (!letters.empty()) type = letters[0];
    if (letters.size() > 1)
        extension =
            static_cast<u16>(static_cast<u8>(letters[1]) | static_cast<u8>(letters.size() > 2 ? letters[2] : ' ') << 8);
}

bool TrdosName::matches_file(const linker::formats::TrdosFile& file) const {
    return trim(file.name) == trim(name) && file.type == type && file.start == extension.value_or(file.start);
}

std::string format_equate(std::string_view name, parser::Value value) {
    return fmt::format("{}: EQU 0x{:08X}\n", name, static_cast<u32>(value.number));
}

void Outputs::begin_pass() {
    files_.clear();
    deferred_files_.clear();
    commands_.clear();
    raw_.clear();
    exports_.clear();
    breakpoints.clear();
    has_breakpoint_list = false;
    padded_size_.reset();
    written_since_opening_ = false;
    if (const std::optional<Path>& path = assembler_.options.z80_peer.hex_path)
        hex_file_ = &open_for_writing(path->string());
}

linker::object::SourceLine Outputs::get_current_line() const {
    const engine::Frame* frame = assembler_.expander.get_current_frame();
    return frame == nullptr ? linker::object::SourceLine{} : frame->get_source_line();
}

template <typename Action>
void Outputs::report_errors_at(linker::object::SourceLine location, Action action) {
    try {
        action();
    } catch (const Error& error) {
        assembler_.reporter.add_diagnostic_at_line(Severity::error, error.get_id(), location,
                                                   error.get_diagnostics().front().message);
    }
}

void Outputs::end_pass(std::optional<u16> entry) {
    if (stream_ != nullptr) report_errors_at(stream_->source, [&] { close_stream(); });
    if (tape_ != nullptr) report_errors_at(tape_->source, [&] { close_tape_block(); });
    if (hex_file_ != nullptr) close_hex(entry);
}

std::vector<OutputFile> Outputs::take_unwritten_files() {
    std::vector<OutputFile> unwritten;
    for (File& file : files_) {
        if (std::exchange(file.written, true)) continue;
        report_errors_at(file.source, [&] {
            unwritten.push_back({file.path, file.disk ? linker::formats::write_trd(*file.disk) : file.bytes});
        });
    }
    return unwritten;
}

void Outputs::finalize_files(engine::Assembly& assembly) {
    for (const auto& [name, text] : deferred_files_) {
        const Bytes& bytes = create_file(name) = to_bytes(text());
        assembler_.expander.charge_statements(assembler_.names.get_all_names().size() + bytes.size());
    }
    if (assembler_.options.raw_output_path) create_file(assembler_.options.raw_output_path->string()) = std::move(raw_);
    if (assembler_.options.export_path || (!exports_.empty() && !assembler_.options.is_object_output)) {
        create_file(assembler_.options.export_path.value_or(exports_path_).string()) = to_bytes(exports_);
    }
    assembly.outputs = take_unwritten_files();
    run_queued_commands();
}

void Outputs::run_queued_commands() {
    for (const Command& command : std::exchange(commands_, {})) {
        if (assembler_.reporter.get_error_count() != 0) break;
        report_errors_at(command.source, [&] {
            write_files(command.files, assembler_.files.get_inputs());
            run_or_fail(command.text);
        });
    }
}

/// Brings the disk up to date with the source. sjasmplus writes files and runs SHELLEXEC only in its last pass.
void Outputs::synchronize_with_host() {
    if (dialect_.get_sjasmplus_pass() < sjasmplus_pass_count || assembler_.reporter.get_error_count() != 0) return;
    flush_pending_bytes_();
    run_queued_commands();
    write_files(take_unwritten_files(), assembler_.files.get_inputs());
    for (File& file : files_) file.is_stale = &file != stream_ && &file != tape_ && &file != hex_file_;
    assembler_.files.clear_binary_cache();
}

bool Outputs::prepare_host_access(std::optional<std::string_view> name) {
    if (!assembler_.options.allow_host) return false;
    const bool is_created = name && Path(*name).has_filename() && find_file(*name) != nullptr;
    if (is_created || !commands_.empty() || (!name && !files_.empty())) synchronize_with_host();
    assembler_.files.clear_binary_cache();
    return is_created;
}

Outputs::File* Outputs::find_file(std::string_view name) {
    if (files_.empty()) return nullptr;
    const Path path = to_output_path(name);
    assembler_.expander.charge_statements(16 + files_.size() / 4);
    const auto found =
        std::ranges::find_if(files_, [&](const File& file) { return file.path.native() == path.native(); });
    return found == files_.end() ? nullptr : &*found;
}

Outputs::File& Outputs::open_for_writing(std::string_view name) {
    File* file = find_file(name);
    if (file == nullptr && files_.size() == max_file_count)
        fail(diag::limit_exceeded, "the source creates more than the limit of {} output files", max_file_count);
    if (file == nullptr) file = &files_.emplace_back(File{to_output_path(name)});
    file->written = file->is_stale = false;
    file->source = get_current_line();
    return *file;
}

Bytes& Outputs::create_file(std::string_view name) {
    File& file = open_for_writing(name);
    file.disk.reset();
    file.bytes.clear();
    return file.bytes;
}

const Bytes* Outputs::find_contents(std::string_view name) {
    if (!commands_.empty()) synchronize_with_host();
    File* file = find_file(name);
    if (file == nullptr) return nullptr;
    flush_pending_bytes_();
    if (std::error_code ignored; std::exchange(file->is_stale, false) && fs::exists(file->path, ignored)) {
        file->disk.reset();
        file->bytes = read_file(file->path);
    }
    if (file->disk) file->bytes = linker::formats::write_trd(*std::exchange(file->disk, std::nullopt));
    return &file->bytes;
}

Bytes& Outputs::reopen_file(std::string_view name) {
    const bool is_new = find_contents(name) == nullptr;
    File& file = open_for_writing(name);
    std::error_code ignored;
    if (is_new && fs::is_regular_file(file.path, ignored)) file.bytes = read_file(file.path);
    if (file.bytes.size() > limits::output_size)
        fail(diag::limit_exceeded, "'{}' is larger than the output size limit of {} MiB", name,
             limits::output_size >> 20);
    return file.bytes;
}

linker::formats::TrdosDisk& Outputs::create_disk(std::string_view name) {
    assembler_.expander.charge_statements(disk_cost);
    return open_for_writing(name).disk.emplace();
}

linker::formats::TrdosDisk& Outputs::reopen_disk(std::string_view name) {
    if (const File* file = find_file(name); file == nullptr || !file->disk || file->is_stale || !commands_.empty()) {
        assembler_.expander.charge_statements(disk_cost);
        const Bytes& image = reopen_file(name);
        if (image.empty())
            fail(diag::trdos_directive, "the disk image '{}' does not exist; create it with EMPTYTRD", name);
        open_for_writing(name).disk.emplace(linker::formats::read_trd(image)).previous_image = image;
    }
    return open_for_writing(name).disk.value();
}

void Outputs::keep_disk_sectors(linker::formats::TrdosDisk& disk) {
    assembler_.expander.charge_statements(disk_cost);
    disk.previous_image = linker::formats::write_trd(disk);
}

void Outputs::write_bytes(ByteView bytes, u32 address) {
    const bool has_open_file =
        assembler_.options.raw_output_path || stream_ != nullptr || tape_ != nullptr || hex_file_ != nullptr;
    if (!has_open_file) return;
    if (const engine::OutputSection& section = assembler_.section_writer.get_current_section();
        !section.origin || !section.fixups.empty()) {
        assembler_.reporter.report_error(
            diag::output_directive, 0,
            "OUTPUT, TAPOUT, HEXOUT and --raw cannot write bytes that depend on the linker; write "
            "the linked program with -o");
    }
    written_since_opening_ = assembler_.options.raw_output_path || stream_ != nullptr || tape_ != nullptr;
    assembler_.expander.charge_statements(bytes.size() / (hex_file_ != nullptr ? 1 : 16));
    if (assembler_.options.raw_output_path) append(raw_, bytes);
    if (tape_ != nullptr) append(tape_data_, bytes);
    if (hex_file_ != nullptr) hex_.add_bytes(bytes, address);
    if (stream_ == nullptr) return;
    Bytes& file = stream_->bytes;
    file.resize(std::max(file.size(), position_ + bytes.size()));
    std::ranges::copy(bytes, file.begin() + static_cast<i64>(position_));
    position_ += bytes.size();
    streamed_ += std::ssize(bytes);
    stream_->written = false;
}

void Outputs::open_stream(std::string_view name, Mode mode) {
    close_stream();
    const Bytes& bytes = mode == Mode::replace ? create_file(name) : reopen_file(name);
    position_ = mode == Mode::append ? bytes.size() : 0;
    streamed_ = 0;
    written_since_opening_ = false;
    stream_ = &open_for_writing(name);
}

void Outputs::seek_stream(i64 position, bool relative) {
    flush_pending_bytes_();
    if (relative) position += static_cast<i64>(position_);
    if (stream_ == nullptr) return;
    if (position < 0 || position > static_cast<i64>(limits::output_size))
        fail(diag::value_out_of_range, "the file position must be from 0 to {}, not {}", limits::output_size, position);
    position_ = static_cast<std::size_t>(position);
    assembler_.expander.charge_statements(std::max<i64>(position - std::ssize(stream_->bytes), 0) / 16);
}

void Outputs::close_stream() {
    flush_pending_bytes_();
    if (stream_ == nullptr) return;
    const i64 padding = std::exchange(padded_size_, std::nullopt).value_or(streamed_) - streamed_;
    if (padding > 0) {
        assembler_.expander.charge_statements(padding / 16);
        const Bytes zeros(static_cast<std::size_t>(padding));
        write_bytes(zeros, 0);
    }
    stream_ = nullptr;
    written_since_opening_ = false;
    if (padding < 0)
        fail(diag::output_directive, "the output is {} bytes long, but its SIZE is {}", streamed_, streamed_ + padding);
}

void Outputs::open_tape_block(std::string_view name, u8 flag) {
    close_tape_block();
    reopen_file(name);
    tape_ = &open_for_writing(name);
    tape_flag_ = flag;
    written_since_opening_ = false;
}

void Outputs::close_tape_block() {
    flush_pending_bytes_();
    File* file = std::exchange(tape_, nullptr);
    if (file == nullptr) return;
    file->written = written_since_opening_ = false;
    append(file->bytes,
           linker::formats::write_tap({{linker::formats::make_tape_block(tape_flag_, std::exchange(tape_data_, {}))}}));
}

void Outputs::open_hex(std::string_view name) {
    if (hex_file_ != nullptr) fail(diag::unclosed_block, "the previous HEXOUT is still open; close it with HEXEND");
    flush_pending_bytes_();
    hex_file_ = &open_for_writing(name);
}

void Outputs::close_hex(std::optional<i64> start) {
    if (hex_file_ == nullptr) fail(diag::unmatched_directive, "HEXEND has no matching HEXOUT");
    flush_pending_bytes_();
    hex_file_->written = false;
    std::exchange(hex_file_, nullptr)->bytes = hex_.finish_file(start);
}

void Outputs::add_export(std::string_view name, parser::Value value) {
    if (exports_.empty())
        exports_path_ = assembler_.expander.get_current_frame()->source->path.filename().replace_extension(".exp");
    assembler_.expander.charge_statements(8);
    exports_ += format_equate(name, value);
}

void Outputs::create_deferred_file(std::string_view name, std::function<std::string()> make_text) {
    assembler_.expander.charge_statements(32);
    deferred_files_.emplace_back(to_output_path(name).string(), std::move(make_text));
}

void Outputs::require_host_access(std::string_view command) const {
    if (!assembler_.options.allow_host) fail(diag::host_access, "running the command '{}' needs --allow-host", command);
}

void Outputs::run_command(const std::string& command) {
    require_host_access(command);
    prepare_host_access(std::nullopt);
    run_or_fail(command);
}

void Outputs::add_command(std::string command) {
    require_host_access(command);
    flush_pending_bytes_();
    commands_.push_back({std::move(command), take_unwritten_files(), get_current_line()});
}

}  // namespace wick::assembler::z80
