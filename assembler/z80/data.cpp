// Directives that emit data. The lists of DB, DW and their variants are scanned by hand, for speed.
#include "assembler/z80/directive_grammar.hpp"

#include "assembler/z80/front_end.hpp"
#include "linker/formats/trd.hpp"

namespace wick::assembler::z80 {
namespace {

using engine::ContentKind;

/// How a data directive marks the end or length of its strings.
enum class StringEnding : u8 { none, high_bit, zero, length_prefix };

/// Appends `quoted` with `addend` added to each byte. A single character in apostrophes is a number, so it gets no high
/// bit.
void append_string(Bytes& bytes, const QuotedString& quoted, StringEnding ending, u8 addend = 0) {
    for (const char c : quoted.bytes) bytes.push_back(static_cast<u8>(c + addend));
    if (ending == StringEnding::high_bit && quoted.bytes.size() > (quoted.has_apostrophes ? 1 : 0))
        bytes.back() |= 0x80;
}

/// The statement for a data list: its constant bytes, and the fields that are evaluated when it runs.
struct DataStatement {
    struct DeferredField {
        u32 offset;
        Expression expr;
    };
    ByteView bytes;
    std::span<const DeferredField> fields;
    u8 size;

    void operator()(Z80FrontEnd& front_end) const {
        // Evaluate all fields before emitting, because an expression may read the emitted memory.
        std::vector<Value>& values = front_end.data_values;
        values.clear();
        for (const DeferredField& field : fields) {
            values.push_back(front_end.dialect.evaluate(field.expr));
            if (front_end.relocation.is_active())
                front_end.relocation.record_location(front_end.relocation.compute_shift(field.expr), field.offset,
                                                     size);
        }
        front_end.assembler.expander.charge_statements(fields.size() + bytes.size() / 32);
        u8* destination = front_end.assembler.section_writer.emit(static_cast<u32>(bytes.size()), ContentKind::data);
        std::ranges::copy(bytes, destination);
        for (std::size_t i = 0; i < fields.size(); ++i)
            front_end.dialect.store_value(destination + fields[i].offset, values[i], size, fields[i].expr.column);
    }
};

template <u8 Size, StringEnding End = StringEnding::none>
const Statement* parse_data(StatementCursor& cursor) {
    Bytes& bytes = cursor.front_end.data_bytes;
    bytes.assign(End == StringEnding::length_prefix ? 1 : 0, 0);
    std::vector<DataStatement::DeferredField> fields;
    do {
        if (const std::optional<QuotedString> quoted = Size == 1 ? try_parse_string_item(cursor) : std::nullopt) {
            append_string(bytes, *quoted, End);
            continue;
        }
        const Expression expr = cursor.parse_expression();
        const bool is_constant = expr.is_constant() && fits_in_size(expr.constant, Size);
        if (!is_constant) fields.push_back({static_cast<u32>(bytes.size()), expr});
        for (unsigned byte = 0; byte < Size; ++byte)
            bytes.push_back(static_cast<u8>(is_constant ? expr.constant >> (8 * byte) : 0));
    } while (cursor.accept_char(','));
    if (bytes.empty()) cursor.dialect.reject_extension(0, "a list that has only empty strings");
    if (End == StringEnding::zero) bytes.push_back(0);
    if (End == StringEnding::length_prefix) {
        if (bytes.size() > 256)
            fail(diag::z80_data, "DP has {} bytes, but its length byte can count at most 255", bytes.size() - 1);
        bytes.front() = static_cast<u8>(bytes.size() - 1);
    }
    parser::Arena& arena = cursor.assembler.expander.get_arena();
    return cursor.front_end.make_statement(DataStatement{arena.copy(bytes), arena.copy(fields), Size});
}

constexpr auto abyte_arguments = make_rule<std::tuple<Expression, std::vector<ByteItem>>>(
    "a value to add", make_expression("a value to add") > -x3::lit(',') > byte_item_token % ',');

template <StringEnding End>
void emit_offset_bytes(Z80FrontEnd& front_end, const Expression& offset, const std::vector<ByteItem>& items) {
    const u8 addend = evaluate_byte(front_end.dialect, offset);
    Bytes bytes;
    for (const ByteItem& item : items) {
        if (item.string) {
            append_string(bytes, *item.string, End, addend);
        } else {
            bytes.push_back(static_cast<u8>(evaluate_byte(front_end.dialect, item.value) + addend));
        }
    }
    if (End == StringEnding::zero) bytes.push_back(0);
    front_end.assembler.section_writer.emit(bytes, ContentKind::data);
}

/// The characters of DG or DH: a quoted string, or else the rest of the line.
constexpr auto digit_group = make_rule<Token>("digits", (&quote_char >> make_text("a string")) | remaining_text_token);
constexpr auto hexadecimal_arguments = make_rule<std::vector<Token>>("hexadecimal digits", digit_group % ',');

void emit_graphics(Z80FrontEnd& front_end, Token pattern) {
    std::string pixels(pattern.text);
    std::erase_if(pixels, is_blank);
    if (pixels.empty() || pixels.size() % 8 != 0)
        fail(diag::z80_data, "DG needs 8 characters for each byte, but has {}", pixels.size());
    Bytes bytes(pixels.size() / 8);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const bool is_set = pixels[i] != '-' && pixels[i] != '.' && pixels[i] != '_';
        bytes[i / 8] = static_cast<u8>(bytes[i / 8] << 1 | (is_set ? 1 : 0));
    }
    front_end.assembler.section_writer.emit(bytes, ContentKind::data);
}

void emit_hexadecimal(Z80FrontEnd& front_end, const std::vector<Token>& groups) {
    std::string digits;
    for (const Token& group : groups) digits += group.text;
    std::erase_if(digits, [](char c) { return is_blank(c) || c == ',' || is_quote(c); });
    const std::optional<Bytes> bytes = from_hex(digits);
    if (!bytes || bytes->empty())
        fail(diag::z80_data, "DH needs pairs of hexadecimal digits, not '{}'", digits.substr(0, 40));
    front_end.assembler.section_writer.emit(*bytes, ContentKind::data);
}

constexpr auto space_arguments = make_rule<std::tuple<Expression, std::vector<ByteItem>>>(
    "a size", make_expression("a size") > *(',' > byte_item_token));

/// Runs `DS size, bytes...`. The last byte fills the rest of the space.
void reserve_space(Z80FrontEnd& front_end, const Expression& size_expr, const std::vector<ByteItem>& items) {
    DialectContext& dialect = front_end.dialect;
    const i64 size = dialect.evaluate_number(size_expr);
    if (size <= 0) front_end.assembler.check_negative_padding(size_expr);
    Bytes bytes;
    for (const ByteItem& item : items) append_byte_item(dialect, bytes, item);
    if (bytes.size() > 1) dialect.require_sjasmplus_feature(0, "more than one fill byte for DS");
    if (size < 0) {
        const std::string message = fmt::format("the negative size {} moves the address backwards", size);
        if (dialect.mode == DialectMode::unnamed) return dialect.report_quirk(diag::negative, 0, message, "use ORG");
        dialect.report_sjasmplus_warning(diag::negative, 0, message);
        return front_end.memory.decrease_address(static_cast<u32>(-size));
    }
    if (std::ssize(bytes) > std::max<i64>(size, 1)) {
        dialect.report_quirk(diag::truncated, 0, fmt::format("{} bytes do not fit in a size of {}", bytes.size(), size),
                             "increase the size");
    }
    const u8 fill = bytes.empty() ? 0 : bytes.back();
    bytes.resize(std::min(bytes.size(), static_cast<std::size_t>(size)));
    front_end.assembler.section_writer.emit(bytes, ContentKind::data);
    front_end.assembler.section_writer.emit_repeated(size - std::ssize(bytes), {&fill, 1});
}

/// Returns the contents of `file`. If the source has created that file, returns its current contents.
ByteView read_binary_file(Z80FrontEnd& front_end, const InputFile& file) {
    if (const Bytes* saved = front_end.outputs.find_contents(file.name.text)) return *saved;
    return front_end.assembler.files.load_binary(find_input_file(front_end.dialect, file));
}

/// The offset of an included file. It may be empty if a length follows.
constexpr auto file_offset = -(
    ',' > make_rule<Expression>("an offset", (&x3::lit(',') >> x3::attr(Expression{})) | make_expression("an offset")));
constexpr auto file_length = make_optional_expression("a length");

/// Emits the range of `bytes` that the optional offset and length select. A negative value counts from the end.
void emit_file_range(Z80FrontEnd& front_end, ByteView bytes, const Expression& offset_expr,
                     const Expression& length_expr) {
    if (offset_expr || length_expr) {
        front_end.dialect.require_sjasmplus_feature((offset_expr ? offset_expr : length_expr).column,
                                                    "an offset or length for INCBIN");
    }
    const i64 size = std::ssize(bytes);
    i64 offset = offset_expr ? front_end.dialect.evaluate_number(offset_expr) : 0;
    if (offset < 0) offset += size;
    i64 length = length_expr ? front_end.dialect.evaluate_number(length_expr) : size - offset;
    if (length < 0) length += size - offset;
    if (offset < 0 || offset > size || length < 0 || offset + length > size) {
        fail(diag::invalid_file_range, "offset {} and length {} are outside the file, whose size is {}", offset, length,
             size);
    }
    front_end.assembler.expander.charge_statements(length / 32);
    // Emit a copy, because `bytes` may be an output file that the emitted bytes are appended to.
    const Bytes range(bytes.begin() + offset, bytes.begin() + offset + length);
    front_end.assembler.section_writer.emit(range, ContentKind::data);
}

constexpr auto incbin_arguments = make_rule<std::tuple<InputFile, Expression, Expression>>(
    "a file name", input_file_token > file_offset > file_length);

void include_binary(Z80FrontEnd& front_end, const InputFile& file, const Expression& offset, const Expression& length) {
    emit_file_range(front_end, read_binary_file(front_end, file), offset, length);
}

void include_hobeta(Z80FrontEnd& front_end, const InputFile& file, const Expression& offset, const Expression& length) {
    constexpr std::size_t header_size = 17, length_offset = 11;
    const ByteView bytes = read_binary_file(front_end, file);
    if (bytes.size() < header_size || load_le16(&bytes[length_offset]) > bytes.size() - header_size)
        fail(diag::trdos_directive, "'{}' is truncated or is not a Hobeta file", file.name.text);
    emit_file_range(front_end, bytes.subspan(header_size, load_le16(&bytes[length_offset])), offset, length);
}

constexpr auto inctrd_arguments = make_rule<std::tuple<InputFile, Token, Expression, Expression>>(
    "a file name", input_file_token > ',' > make_text("a TR-DOS file name") > file_offset > file_length);

void include_disk_file(Z80FrontEnd& front_end, const InputFile& image, Token name, const Expression& offset,
                       const Expression& length) {
    const linker::formats::TrdosDisk disk = linker::formats::read_trd(read_binary_file(front_end, image));
    const auto file = std::ranges::find_if(
        disk.files, [&](const linker::formats::TrdosFile& entry) { return TrdosName(name.text).matches_file(entry); });
    if (file == disk.files.end())
        fail(diag::trdos_directive, "the disk '{}' has no file '{}'", image.name.text, name.text);
    emit_file_range(front_end, ByteView(file->bytes).first(std::min<std::size_t>(file->length, file->bytes.size())),
                    offset, length);
}

constexpr auto incpng_arguments = make_rule<std::tuple<InputFile, Token>>(
    "a file name", input_file_token > -(',' > make_identifier("a picture format")));

void include_picture(Z80FrontEnd& front_end, const InputFile& file, Token format) {
    const ByteView png = read_binary_file(front_end, file);
    front_end.assembler.section_writer.emit(
        front_end.assembler.convert_picture(png, format ? to_lower(format.text) : "screen"), ContentKind::data);
}

constexpr auto data_table = std::to_array<Directive>({
    {"db defb defm", KeywordOrigin::both, parse_data<1>},
    {"dm byte", KeywordOrigin::sjasmplus, parse_data<1>},
    {"dc", KeywordOrigin::sjasmplus, parse_data<1, StringEnding::high_bit>},
    {"dz", KeywordOrigin::sjasmplus, parse_data<1, StringEnding::zero>},
    {"dp defp", KeywordOrigin::sjasmplus, parse_data<1, StringEnding::length_prefix>},
    {"dw defw", KeywordOrigin::both, parse_data<2>},
    {"word", KeywordOrigin::sjasmplus, parse_data<2>},
    {"d24", KeywordOrigin::sjasmplus, parse_data<3>},
    {"dd defd dword", KeywordOrigin::sjasmplus, parse_data<4>},
    {"abyte", KeywordOrigin::sjasmplus, run_with_arguments<abyte_arguments, emit_offset_bytes<StringEnding::none>>},
    {"abytec", KeywordOrigin::sjasmplus,
     run_with_arguments<abyte_arguments, emit_offset_bytes<StringEnding::high_bit>>},
    {"abytez", KeywordOrigin::sjasmplus, run_with_arguments<abyte_arguments, emit_offset_bytes<StringEnding::zero>>},
    {"dg defg", KeywordOrigin::sjasmplus, run_with_arguments<digit_group, emit_graphics>},
    {"dh defh hex", KeywordOrigin::sjasmplus, run_with_arguments<hexadecimal_arguments, emit_hexadecimal>},
    {"ds defs", KeywordOrigin::both, run_with_arguments<space_arguments, reserve_space>},
    {"block", KeywordOrigin::sjasmplus, run_with_arguments<space_arguments, reserve_space>},
    {"incbin", KeywordOrigin::both, run_with_arguments<incbin_arguments, include_binary>},
    {"binary insert", KeywordOrigin::sjasmplus, run_with_arguments<incbin_arguments, include_binary>},
    {"inchob", KeywordOrigin::sjasmplus, run_with_arguments<incbin_arguments, include_hobeta>},
    {"inctrd", KeywordOrigin::sjasmplus, run_with_arguments<inctrd_arguments, include_disk_file>},
    {"incpng", KeywordOrigin::wick, run_with_arguments<incpng_arguments, include_picture>},
});

}  // namespace

std::span<const Directive> get_data_directives() { return data_table; }

}  // namespace wick::assembler::z80
