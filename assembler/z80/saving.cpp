// Directives that create output files.
#include "assembler/z80/device_files.hpp"
#include "assembler/z80/directive_grammar.hpp"
#include "assembler/z80/front_end.hpp"
#include "linker/formats/plus3dos.hpp"
#include "linker/formats/tap.hpp"
#include "linker/loaders/loader.hpp"

namespace wick::assembler::z80 {
namespace {

constexpr auto start_argument = ',' > make_expression("a start address");
constexpr auto length_argument = make_optional_expression("a length");
constexpr auto entry_argument = make_optional_expression("an entry point");
constexpr auto flag_argument = make_optional_expression("a flag byte");
constexpr auto header_parameter = make_optional_expression("a header parameter");

struct MemoryRange {
    u16 start;
    Bytes bytes;
};

/// Reads device memory. If `length_expr` is absent, 0 or too large, the range extends to the end of the address space.
/// A negative start or length counts from that end.
MemoryRange read_memory_range(Z80FrontEnd& front_end, std::string_view directive, const Expression& start_expr,
                              const Expression& length_expr) {
    get_device_to_save(front_end.memory, directive);
    const u32 start =
        static_cast<u16>(front_end.dialect.evaluate_in_range(start_expr, "the start address", -0x10000, 0xFFFF));
    const u32 max_length = 0x10000 - start;
    i64 length =
        front_end.dialect.evaluate_if_present(length_expr, "the length", 1 - i64{max_length}, 0x7FFFFFFF).value_or(0);
    if (length < 0) length += max_length;
    if (length > max_length)
        front_end.assembler.reporter.report_warning(
            diag::past_top, 0, "the range extends past $FFFF, so its length is reduced from {} to {}", length,
            max_length);
    return {
        static_cast<u16>(start),
        front_end.memory.read_bytes(start, length == 0 || length > max_length ? max_length : static_cast<u32>(length))};
}

/// Evaluates `entry` or, if it is absent, returns the entry point that is already set.
u16 evaluate_entry(Z80FrontEnd& front_end, const Expression& entry) {
    if (entry) return static_cast<u16>(front_end.dialect.evaluate_in_range(entry, "the entry point", 0, 0xFFFF));
    const std::optional<u16> known_entry = front_end.memory.get_entry();
    if (!known_entry) fail(diag::save_directive, "no entry point is set; give one after the file name");
    return *known_entry;
}

u8 evaluate_tape_flag(Z80FrontEnd& front_end, const Expression& flag) {
    return static_cast<u8>(
        front_end.dialect.evaluate_if_present(flag, "the flag byte", 0, 255).value_or(linker::formats::tape_data_flag));
}

std::optional<i64> evaluate_header_parameter(Z80FrontEnd& front_end, const Expression& parameter) {
    return front_end.dialect.evaluate_if_present(parameter, "the header parameter", 0, 0xFFFF);
}

constexpr auto savebin_arguments = make_rule<std::tuple<Token, Expression, Expression>>(
    "a file name", output_file_token > start_argument > length_argument);

void save_binary(Z80FrontEnd& front_end, Token file, const Expression& start, const Expression& length) {
    MemoryRange range = read_memory_range(front_end, "SAVEBIN", start, length);
    front_end.outputs.create_file(file.text) = std::move(range.bytes);
}

constexpr auto savedev_arguments = make_rule<std::tuple<Token, Expression, Expression, Expression>>(
    "a file name", output_file_token > ',' > make_expression("a page") > ',' > make_expression("an offset") > ',' >
                       make_expression("a length"));

void save_pages(Z80FrontEnd& front_end, Token file, const Expression& page, const Expression& offset,
                const Expression& length) {
    DialectContext& dialect = front_end.dialect;
    Device& device = get_device_to_save(front_end.memory, "SAVEDEV");
    const i64 total_size = i64{device.page_count} * device.slot_size;
    i64 position = dialect.evaluate_in_range(page, "the page", 0, device.page_count - 1) * device.slot_size;
    position += dialect.evaluate_in_range(offset, "the offset", -position, total_size - position - 1);
    const i64 end = position + dialect.evaluate_in_range(length, "the length", 0,
                                                         std::min<i64>(total_size - position, limits::output_size));
    if (end == position)
        return front_end.assembler.reporter.report_warning(diag::ignored, 0, "the length is 0, so no file is written");
    front_end.assembler.expander.charge_statements((end - position) / 16);
    Bytes bytes;
    for (; position < end; position += device.slot_size - position % device.slot_size) {
        const ByteView rest = device.get_page(static_cast<u32>(position / device.slot_size))
                                  .subspan(static_cast<std::size_t>(position % device.slot_size));
        append(bytes, rest.first(std::min(rest.size(), static_cast<std::size_t>(end - position))));
    }
    front_end.outputs.create_file(file.text) = std::move(bytes);
}

constexpr auto program_arguments =
    make_rule<std::tuple<Token, Expression>>("a file name", output_file_token > entry_argument);

void save_sna(Z80FrontEnd& front_end, Token file, const Expression& entry) {
    save_snapshot(front_end.assembler, front_end.memory, front_end.outputs, file.text,
                  evaluate_entry(front_end, entry));
}

void save_program_tape(Z80FrontEnd& front_end, Token file, const Expression& entry) {
    const Device& device = get_spectrum_to_save(front_end.memory, "SAVETAP");
    linker::object::Program program{.model = device.model,
                                    .segments = front_end.memory.get_written_segments(),
                                    .entry = evaluate_entry(front_end, entry)};
    program.entry_bank = front_end.memory.to_bank(0xC000, device.slots.back().page);
    front_end.memory.set_entry(Value::make_integer(program.entry));
    front_end.assembler.expander.charge_statements(20'000);
    Bytes tape = linker::formats::write_tap(linker::loaders::make_tape(program, Path(file.text).stem().string()));
    front_end.outputs.create_file(file.text) = std::move(tape);
}

void append_to_tape(Z80FrontEnd& front_end, std::string_view file, const linker::object::Tape& tape) {
    const bool is_created_by_source = front_end.outputs.find_contents(file) != nullptr;
    Bytes& bytes = front_end.outputs.reopen_file(file);
    if (!is_created_by_source && !bytes.empty()) {
        front_end.assembler.reporter.report_warning(
            diag::appends, 0, "'{}' already exists and grows with each build; clear it first with EMPTYTAP", file);
    }
    append(bytes, linker::formats::write_tap(tape));
}

constexpr auto headless_arguments = make_rule<std::tuple<Token, Expression, Expression, Expression>>(
    "a file name",
    output_file_token > ',' > make_keyword("headless") > start_argument > length_argument > flag_argument);

void save_headless_block(Z80FrontEnd& front_end, Token file, const Expression& start, const Expression& length,
                         const Expression& flag) {
    const MemoryRange range = read_memory_range(front_end, "SAVETAP", start, length);
    linker::object::Tape tape;
    tape.blocks.push_back(linker::formats::make_tape_block(evaluate_tape_flag(front_end, flag), range.bytes));
    append_to_tape(front_end, file.text, tape);
}

/// Sets the two parameters of `header` from SAVETAP's optional arguments, whose meaning depends on the file type.
void set_tape_parameters(linker::formats::TapeHeader& header, const MemoryRange& range, std::optional<i64> first,
                         std::optional<i64> second) {
    constexpr i64 unused = 0x8000;
    const bool is_program = header.type == linker::formats::TapeFileType::program;
    header.parameter1 = static_cast<u16>(first.value_or(is_program ? unused : range.start));
    header.parameter2 = static_cast<u16>(second.value_or(is_program ? std::ssize(range.bytes) : unused));
    if (is_program && header.parameter1 >= 0x4000 && header.parameter1 != unused)
        fail(diag::save_directive, "the BASIC start line must be from 0 to 16383, not {}", header.parameter1);
    if (is_program || header.type == linker::formats::TapeFileType::code) return;

    const i64 letter = std::max<i64>(first.value_or(1), 1) & 0x1F;
    if (letter < 1 || letter > 26)
        fail(diag::save_directive, "the array name must be a letter or 1 to 26, not {}", first.value_or(1));
    header.parameter1 =
        static_cast<u16>((letter | (header.type == linker::formats::TapeFileType::number_array ? 0x80 : 0xC0)) << 8);
    header.parameter2 = unused;
}

constexpr std::array<std::string_view, 4> tape_file_types{"basic", "numbers", "chars", "code"};
constexpr auto tape_file_type = make_keyword_choice<linker::formats::TapeFileType>("a file type", tape_file_types);
constexpr auto tape_file_arguments =
    make_rule<std::tuple<Token, linker::formats::TapeFileType, Token, Expression, Expression, Expression, Expression>>(
        "a file name", output_file_token > ',' > tape_file_type > ',' > make_text("a tape file name") > start_argument >
                           length_argument > header_parameter > header_parameter);

void save_tape_file(Z80FrontEnd& front_end, Token file, linker::formats::TapeFileType type, Token name,
                    const Expression& start, const Expression& length, const Expression& first,
                    const Expression& second) {
    const MemoryRange range = read_memory_range(front_end, "SAVETAP", start, length);
    linker::formats::TapeHeader header{type, std::string(name.text)};
    set_tape_parameters(header, range, evaluate_header_parameter(front_end, first),
                        evaluate_header_parameter(front_end, second));
    linker::object::Tape tape;
    linker::formats::add_tape_file(tape, header, range.bytes);
    append_to_tape(front_end, file.text, tape);
}

/// Dispatches the three forms of SAVETAP. The second argument is a keyword only if a comma follows it.
void save_tap(Z80FrontEnd& front_end, Cursor& cursor) {
    const auto has_keyword = [&](const auto& keyword) {
        x3::unused_type ignored;
        return parser::try_parse_arguments(cursor, &(output_file_token >> ',' >> keyword >> ','), ignored);
    };
    if (has_keyword(make_keyword("headless")))
        return run_with_arguments<headless_arguments, save_headless_block>(front_end, cursor);
    if (has_keyword(tape_file_type)) return run_with_arguments<tape_file_arguments, save_tape_file>(front_end, cursor);
    run_with_arguments<program_arguments, save_program_tape>(front_end, cursor);
}

constexpr auto file_argument = make_rule<Token>("a file name", output_file_token);

void create_empty_tape(Z80FrontEnd& front_end, Token file) { front_end.outputs.create_file(file.text); }

constexpr auto emptytrd_arguments =
    make_rule<std::tuple<Token, Token>>("a file name", output_file_token > -(',' > make_text("a disk label")));

void create_empty_disk(Z80FrontEnd& front_end, Token file, Token label) {
    linker::formats::TrdosDisk& disk = front_end.outputs.create_disk(file.text);
    if (label) disk.label = label.text;
}

constexpr auto trdos_name = make_text("a TR-DOS file name");
constexpr auto disk_entry_mode = make_rule<DiskEntry::Mode>(
    "'|' or '&'", ('|' >> x3::attr(DiskEntry::Mode::replace)) | ('&' >> x3::attr(DiskEntry::Mode::extend)) |
                      x3::attr(DiskEntry::Mode::add));
constexpr auto savetrd_arguments =
    make_rule<std::tuple<Token, DiskEntry::Mode, Token, Expression, Expression, Expression, Expression>>(
        "a file name", output_file_token > ',' > disk_entry_mode > trdos_name > start_argument > ',' >
                           make_expression("a length") > make_optional_expression("a start line") > length_argument);

void save_trd(Z80FrontEnd& front_end, Token file, DiskEntry::Mode mode, Token name, const Expression& start,
              const Expression& length, const Expression& start_line, const Expression& program_length) {
    DialectContext& dialect = front_end.dialect;
    DiskEntry entry{name.text, dialect.evaluate_number(start), dialect.evaluate_number(length), mode};
    entry.start_line = dialect.evaluate_if_present(start_line, "the start line", -1, 0xFFFF);
    if (constexpr i64 last_line = 9999; entry.start_line > last_line) {
        dialect.report_quirk(diag::ignored, start_line.column,
                             fmt::format("the start line is above {}, so the program does not start itself", last_line),
                             "write -1");
        entry.start_line.reset();
    }
    entry.length_without_variables =
        dialect.evaluate_if_present(program_length, "the length without variables", 0, entry.length);
    save_to_disk(front_end.memory, front_end.outputs, file.text, entry);
}

constexpr auto savehob_arguments = make_rule<std::tuple<Token, Token, Expression, Expression>>(
    "a file name", output_file_token > ',' > trdos_name > start_argument > length_argument);

void save_hobeta(Z80FrontEnd& front_end, Token file, Token entry_name, const Expression& start,
                 const Expression& length) {
    const TrdosName name(entry_name.text);
    const MemoryRange range = read_memory_range(front_end, "SAVEHOB", start, length);
    const auto size = static_cast<u16>(range.bytes.size());
    // The last sector is padded with the bytes that follow the range in memory.
    const u32 padded_size =
        std::min((size + trdos_sector_size - 1) / trdos_sector_size * trdos_sector_size, 0x10000U - range.start);
    Bytes bytes = linker::formats::write_hobeta({name.name, name.type, name.type == 'B' ? size : range.start, size,
                                                 front_end.memory.read_bytes(range.start, padded_size)});
    front_end.outputs.create_file(file.text) = std::move(bytes);
}

constexpr auto save3dos_arguments =
    make_rule<std::tuple<Token, Expression, Expression, Expression, Expression, Expression>>(
        "a file name", output_file_token > start_argument > length_argument > make_optional_expression("a file type") >
                           header_parameter > header_parameter);

void save_plus3dos(Z80FrontEnd& front_end, Token file, const Expression& start, const Expression& length,
                   const Expression& type_expr, const Expression& first, const Expression& second) {
    const MemoryRange range = read_memory_range(front_end, "SAVE3DOS", start, length);
    const auto size = static_cast<u32>(range.bytes.size());
    const i64 type = front_end.dialect.evaluate_if_present(type_expr, "the file type", 0, 3).value_or(3);
    const i64 default_first = type == 0 ? 0x8000 : type == 3 ? range.start : 0xFFFF;
    const linker::formats::TapeHeader header{
        .type = static_cast<linker::formats::TapeFileType>(type),
        .parameter1 = static_cast<u16>(evaluate_header_parameter(front_end, first).value_or(default_first)),
        .parameter2 = static_cast<u16>(evaluate_header_parameter(front_end, second).value_or(size))};
    front_end.outputs.create_file(file.text) = linker::formats::write_plus3dos(header, range.bytes);
}

constexpr auto savehex_arguments = make_rule<std::tuple<Token, Expression, Expression, Expression>>(
    "a file name", output_file_token > start_argument > length_argument > entry_argument);

void save_hex(Z80FrontEnd& front_end, Token file, const Expression& start, const Expression& length,
              const Expression& entry) {
    const MemoryRange range = read_memory_range(front_end, "SAVEHEX", start, length);
    front_end.assembler.expander.charge_statements(range.bytes.size());
    linker::formats::HexWriter writer;
    // As in sjasmplus, no record spans two slots.
    const u32 slot_size = front_end.memory.get_device()->slot_size;
    for (u32 offset = 0; offset < range.bytes.size(); writer.flush_record()) {
        const u32 address = range.start + offset;
        const u32 size = std::min(static_cast<u32>(range.bytes.size()) - offset, slot_size - address % slot_size);
        writer.add_bytes(ByteView(range.bytes).subspan(offset, size), address);
        offset += size;
    }
    front_end.outputs.create_file(file.text) =
        writer.finish_file(front_end.dialect.evaluate_if_present(entry, "the entry point", -1, 0xFFFF));
}

/// In the order of Outputs::Mode.
constexpr std::array<std::string_view, 3> stream_modes{"t", "r", "a"};
constexpr auto output_arguments = make_rule<std::tuple<Token, Outputs::Mode>>(
    "a file name",
    (!x3::lit(',') >> -output_file_token) >
        -(',' > make_keyword_choice<Outputs::Mode>("t (truncate), r (rewind) or a (append)", stream_modes)));

void open_stream(Z80FrontEnd& front_end, Token file, Outputs::Mode mode) {
    if (!file.text.empty()) return front_end.outputs.open_stream(file.text, mode);
    const Path& source = front_end.assembler.files.get_sources().front().path;
    front_end.outputs.open_stream(
        source == engine::standard_input_name ? "asm.out" : source.filename().replace_extension(".out").string(), mode);
}

void close_stream(Z80FrontEnd& front_end) { front_end.outputs.close_stream(); }

constexpr auto size_argument = make_rule<Expression>("a size", make_expression("a size"));

void set_stream_size(Z80FrontEnd& front_end, const Expression& size) {
    const i64 number = front_end.dialect.evaluate_in_range(size, "the size", -1, limits::output_size);
    front_end.outputs.set_stream_size(number < 0 ? std::nullopt : std::optional(number));
}

/// A position that starts with a sign is relative.
constexpr auto fpos_arguments = make_rule<std::tuple<bool, Expression>>(
    "a file position", x3::matches[&(x3::lit('+') | '-')] > make_expression("a file position"));

void seek_stream(Z80FrontEnd& front_end, bool is_relative, const Expression& position) {
    front_end.outputs.seek_stream(front_end.dialect.evaluate_number(position), is_relative);
}

constexpr auto tapout_arguments =
    make_rule<std::tuple<Token, Expression>>("a file name", output_file_token > flag_argument);

void open_tape_block(Z80FrontEnd& front_end, Token file, const Expression& flag) {
    if (std::error_code ignored; front_end.dialect.is_strict() &&
                                 front_end.outputs.find_contents(file.text) == nullptr &&
                                 !fs::exists(to_output_path(file.text), ignored))
        front_end.dialect.reject_extension(file.column,
                                           "TAPOUT to a tape that does not exist; create it with EMPTYTAP");
    front_end.outputs.open_tape_block(file.text, evaluate_tape_flag(front_end, flag));
}

void close_tape_block(Z80FrontEnd& front_end) { front_end.outputs.close_tape_block(); }

void open_hex_file(Z80FrontEnd& front_end, Token file) { front_end.outputs.open_hex(file.text); }

constexpr auto hexend_arguments = make_rule<Expression>("an entry point", -make_expression("an entry point"));

void close_hex_file(Z80FrontEnd& front_end, const Expression& entry) {
    front_end.outputs.close_hex(entry ? front_end.dialect.evaluate_in_range(entry, "the entry point", -1, 0xFFFF)
                                      : std::optional<i64>(front_end.memory.get_entry()));
}

constexpr auto shellexec_arguments = make_rule<std::tuple<Token, Token>>(
    "a command", make_text("a command") > -(',' > make_text("the command's arguments")));

void queue_command(Z80FrontEnd& front_end, Token command, Token arguments) {
    front_end.outputs.add_command(arguments ? fmt::format("{} {}", command.text, arguments.text)
                                            : std::string(command.text));
}

constexpr auto saving_table = std::to_array<Directive>({
    {"savebin", KeywordOrigin::sjasmplus, run_with_arguments<savebin_arguments, save_binary>},
    {"savedev", KeywordOrigin::sjasmplus, run_with_arguments<savedev_arguments, save_pages>},
    {"savesna", KeywordOrigin::sjasmplus, run_with_arguments<program_arguments, save_sna>},
    {"savetap", KeywordOrigin::sjasmplus, save_tap},
    {"emptytap", KeywordOrigin::sjasmplus, run_with_arguments<file_argument, create_empty_tape>},
    {"savetrd", KeywordOrigin::sjasmplus, run_with_arguments<savetrd_arguments, save_trd>},
    {"emptytrd", KeywordOrigin::sjasmplus, run_with_arguments<emptytrd_arguments, create_empty_disk>},
    {"savehob", KeywordOrigin::sjasmplus, run_with_arguments<savehob_arguments, save_hobeta>},
    {"save3dos", KeywordOrigin::sjasmplus, run_with_arguments<save3dos_arguments, save_plus3dos>},
    {"savehex", KeywordOrigin::sjasmplus, run_with_arguments<savehex_arguments, save_hex>},
    {"output", KeywordOrigin::sjasmplus, run_with_arguments<output_arguments, open_stream>},
    {"outend", KeywordOrigin::sjasmplus, run_with_arguments<no_arguments, close_stream>},
    {"size", KeywordOrigin::sjasmplus, run_with_arguments<size_argument, set_stream_size>},
    {"fpos", KeywordOrigin::sjasmplus, run_with_arguments<fpos_arguments, seek_stream>},
    {"tapout", KeywordOrigin::sjasmplus, run_with_arguments<tapout_arguments, open_tape_block>},
    {"tapend", KeywordOrigin::sjasmplus, run_with_arguments<no_arguments, close_tape_block>},
    {"hexout", KeywordOrigin::sjasmplus, run_with_arguments<file_argument, open_hex_file>},
    {"hexend", KeywordOrigin::sjasmplus, run_with_arguments<hexend_arguments, close_hex_file>},
    {"shellexec", KeywordOrigin::sjasmplus, run_with_arguments<shellexec_arguments, queue_command>},
});

}  // namespace

std::span<const Directive> get_saving_directives() { return saving_table; }

}  // namespace wick::assembler::z80
