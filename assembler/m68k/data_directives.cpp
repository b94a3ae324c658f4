// The directives that emit data: DC, DS, DCB, INCBIN and their variants.
#include "assembler/m68k/data_directives.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "assembler/m68k/directive_grammar.hpp"

namespace wick::assembler::m68k {

u32 get_item_size(const LineParser& line) {
    constexpr std::string_view letters = "bwlsqdxp";
    constexpr std::array<u32, letters.size()> sizes{1, 2, 4, 4, 8, 8, 12, 12};
    if (line.suffix.empty()) return 2;
    const std::size_t index = letters.find(to_lower(line.suffix.front()));
    if (index == std::string_view::npos || line.suffix.size() > 1) {
        line.fail_at(
            diag::m68k_invalid_size, line.suffix.data(),
            fmt::format("'.{}' is not a size; use .b, .w or .l, or .s, .d or .x for real numbers", line.suffix));
    }
    return sizes[index];
}

Expression convert_real_literal(MotorolaFrontEnd& front, const Expression& expr) {
    using parser::OpCode;
    bool has_real = false;
    for (u32 i = 0; expr.form == Expression::Form::ops && i < expr.op_count; ++i) {
        const OpCode code = expr.ops[i].code;
        if (code >= OpCode::name && code <= OpCode::function) return expr;
        has_real |= code == OpCode::real;
        if (code == OpCode::real || code == OpCode::wide_number) ++i;
    }
    const Value value = has_real ? front.evaluate_exactly(expr) : Value();
    if (!value.is_real()) return expr;
    front.report_warning(diag::float_, expr.column,
                         fmt::format("the real number {} is stored as a 32-bit float; use trunc() to store an integer",
                                     value.to_real()));
    return Expression::make_constant(std::bit_cast<i32>(static_cast<float>(value.to_real())), expr.column);
}

namespace {

using engine::ContentKind;
using engine::Field;

constexpr auto zero_fill_suffix = x3::no_skip[x3::lit(',') >> '0' >> x3::eoi];
constexpr auto ds_arguments =
    make_rule<Expression>("an item count", operand_field > make_expression_rule("an item count") > -zero_fill_suffix);
constexpr auto dcb_arguments = make_rule<std::tuple<Expression, Expression>>(
    "an item count",
    operand_field > make_expression_rule("an item count") > -(',' > make_expression_rule("a fill value")));
constexpr auto emulator_trap_argument = make_rule<Expression>(
    "a function number", operand_field > -x3::lit('#') > make_expression_rule("a function number"));
constexpr auto incbin_arguments = make_rule<std::tuple<std::string_view, Expression, Expression>>(
    "a file name", file_name_argument > -(',' > expression_field) > -(',' > make_expression_rule("a byte count")));
constexpr auto incpng_arguments = make_rule<std::tuple<std::string_view, std::optional<std::string_view>>>(
    "a file name", file_name_argument > -(',' > make_text_token("a picture format")));

const Field& get_data_field(u32 size) {
    return size == 1 ? engine::byte_field : size == 2 ? engine::word_field : engine::long_field;
}

/// Returns true if the dialect aligns items of `size` bytes, and then makes the label follow the padding.
bool request_alignment(LineParser& line, u32 size) {
    const bool is_aligned = size > 1 && line.front.traits.aligns_data;
    if (is_aligned) line.label_timing = LabelTiming::after_alignment;
    return is_aligned;
}

/// Stores `real` in IEEE single (`size` 4) or double (8) precision, or in the 68881's extended format (12).
void store_real(u8* destination, double real, u32 size) {
    const auto store_quad = [](u8* quad_destination, u64 bits) {
        store_be(quad_destination, static_cast<u32>(bits >> 32), 4);
        store_be(quad_destination + 4, static_cast<u32>(bits), 4);
    };
    if (size == 4) return store_be(destination, std::bit_cast<u32>(static_cast<float>(real)), 4);
    if (size == 8) return store_quad(destination, std::bit_cast<u64>(real));
    int exponent = 0;
    const double mantissa = std::frexp(std::fabs(real), &exponent);
    store_be(destination,
             (std::signbit(real) ? 1U << 31 : 0) | (real == 0 ? 0 : static_cast<u32>(exponent + 0x3FFE) << 16), 4);
    store_quad(destination + 4, static_cast<u64>(std::ldexp(mantissa, 64)));
}

/// An expression of a DC list that is evaluated in each pass, and its byte offset in the list.
struct DeferredItem {
    Expression expr;
    u32 offset = 0;
};

enum class ItemKind : u8 { number, distance, real };

/// A DC list: `bytes` holds its constant items, and `items` the others.
class DataStatement final : public Statement {
public:
    DataStatement(ByteView bytes, std::span<const DeferredItem> items, u32 size, ItemKind item_kind, bool is_aligned)
        : bytes_(bytes), items_(items), size_(static_cast<u8>(size)), item_kind_(item_kind), is_aligned_(is_aligned) {}

    void execute(engine::FrontEnd& base_front) const override {
        auto& front = static_cast<MotorolaFrontEnd&>(base_front);
        engine::SectionWriter& output = front.assembler.section_writer;
        if (is_aligned_) front.sections.align_to_word();
        if (bytes_.empty()) return;
        const u32 start = output.get_position();
        u8* destination = output.emit(static_cast<u32>(bytes_.size()), ContentKind::data);
        std::memcpy(destination, bytes_.data(), bytes_.size());
        front.assembler.expander.charge_statements(items_.size() + bytes_.size() / 32);
        bool has_nonzero_item = false;
        for (const DeferredItem& item : items_) {
            output.mark_statement_start(start + item.offset);
            has_nonzero_item |= store_item(front, destination + item.offset, item.expr);
        }
        if (output.get_current_section().has_contents()) return;
        if (has_nonzero_item || std::ranges::any_of(bytes_, [](u8 byte) { return byte != 0; }))
            front.sections.begin_data();
    }

private:
    /// Stores the value of `expr` at `destination`. Returns false if the value is the integer 0.
    bool store_item(MotorolaFrontEnd& front, u8* destination, const Expression& expr) const {
        if (item_kind_ == ItemKind::real) {
            const Value value = front.evaluate_exactly(expr);
            store_real(destination,
                       value.is_relocatable() ? static_cast<double>(front.evaluate_integer(expr)) : value.to_real(),
                       size_);
            return true;
        }
        const Value value = front.evaluate_expression(expr);
        Field field = get_data_field(size_);
        field.is_relative = item_kind_ == ItemKind::distance;
        front.store_output_value(destination, value, field, expr.column);
        return value.number != 0 || value.is_relocatable();
    }

    ByteView bytes_;
    std::span<const DeferredItem> items_;
    u8 size_;
    ItemKind item_kind_;
    bool is_aligned_;
};

/// Appends the string at the scanner's position to `bytes`. Returns false if there is none, or if it has one
/// character and so may start an expression such as `'a'+128`.
bool scan_byte_string(LineParser& line, std::string& bytes) {
    if (!line.is_at_quote()) return false;
    const char* string_end = line.position;
    const std::size_t previous_size = bytes.size();
    if (!scan_string(string_end, line.end, bytes, line.front.assembler.options.motorola.has_escape_sequences)) {
        line.front.report_quirk(diag::unclosed_string, line.get_column(), format_missing_quote(*line.position),
                                "add the quote");
        bytes += line.get_trailing_blanks();
    } else if (bytes.size() == previous_size + 1) {
        bytes.pop_back();
        return false;
    }
    line.position = string_end;
    line.extend_operand_field();  // Devpac and vasm allow a blank before a comma only after a string
    return true;
}

/// Parses a DC list. It is on the hot path, so it uses the scanner without X3.
const Statement* parse_data_list(LineParser& line, u32 size, ItemKind item_kind) {
    const Field& field = get_data_field(size);
    std::string& bytes = line.front.data_bytes;
    bytes.clear();
    std::vector<DeferredItem> items;
    line.begin_operand_field();
    do {
        if (size == 1 && scan_byte_string(line, bytes)) continue;
        Expression expr = line.parse_expression();
        if (size == 4 && item_kind == ItemKind::number) expr = convert_real_literal(line.front, expr);
        const bool is_known = expr.is_constant() && item_kind == ItemKind::number && expr.constant >= field.min &&
                              expr.constant <= field.max;
        if (!is_known) items.push_back({expr, static_cast<u32>(bytes.size())});
        const u64 number = is_known ? static_cast<u64>(expr.constant) : 0;
        for (u32 i = size; i-- > 0;) bytes += static_cast<char>(i < 4 ? number >> 8 * i : 0);
    } while (line.accept_delimiter(','));
    line.expect_operand_field_end();
    parser::Arena& arena = line.get_arena();
    return arena.make<DataStatement>(as_bytes(arena.copy(bytes)), arena.copy(items), size, item_kind,
                                     request_alignment(line, size));
}

/// Throws Error for .q and .p, which are valid only in DS and RS.
ItemKind get_item_kind(const LineParser& line) {
    const char letter = line.suffix.empty() ? 'w' : to_lower(line.suffix.front());
    if (letter == 'q' || letter == 'p') {
        line.fail_at(
            diag::m68k_unsupported_feature, line.suffix.data(),
            fmt::format("'.{}' constants are not supported; write each 64-bit or packed decimal value with DC.L",
                        line.suffix));
    }
    return parse_size_letter(letter) == isa::m68k::OperationSize::none ? ItemKind::real : ItemKind::number;
}

const Statement* parse_dc(LineParser& line) {
    const u32 size = get_item_size(line);
    return parse_data_list(line, size, get_item_kind(line));
}

template <u32 Size>
const Statement* parse_sized_dc(LineParser& line) {
    return parse_data_list(line, Size, ItemKind::number);
}

const Statement* parse_dr(LineParser& line) {
    const u32 size = get_item_size(line);
    if (get_item_kind(line) == ItemKind::real) {
        line.fail_at(diag::m68k_invalid_size, line.suffix.data(),
                     fmt::format("'.{}' is not a size of DR; use .b, .w or .l", line.suffix));
    }
    return parse_data_list(line, size, ItemKind::distance);
}

const Statement* parse_ds(LineParser& line) {
    const u32 size = get_item_size(line);
    const Expression count = parse_arguments(line, ds_arguments);
    return line.make_statement([count, size, is_aligned = request_alignment(line, size)](MotorolaFrontEnd& front) {
        static constexpr std::array<u8, 12> zeros{};
        if (is_aligned) front.sections.align_output(2);
        front.assembler.section_writer.emit_repeated(front.evaluate_integer(count), ByteView(zeros).first(size));
    });
}

void emit_repeated_value(MotorolaFrontEnd& front, i64 count, u32 size, const Expression& fill_value,
                         ItemKind item_kind) {
    std::array<u8, 12> pattern{};
    const Field& field = get_data_field(size);
    const Value value =
        item_kind == ItemKind::real ? front.evaluate_exactly(fill_value) : front.evaluate_expression(fill_value);
    if (value != Value::make_integer(0) && count != 0) front.sections.begin_data();
    if (value.is_relocatable() && count > 0 && size <= 4) {
        front.assembler.expander.charge_statements(count);
        for (i64 i = 0; i < count; ++i)
            front.store_output_value(front.assembler.section_writer.emit(size, ContentKind::data), value, field,
                                     fill_value.column);
        return;
    }
    if (item_kind == ItemKind::real) {
        store_real(pattern.data(), value.to_real(), size);
    } else {
        store_be(pattern.data(), static_cast<u32>(value.number), size);
        if (value.number < field.min || value.number > field.max) {
            front.report_quirk(diag::truncated, fill_value.column,
                               fmt::format("{} does not fit in {}, so it is truncated", value.number, field.name),
                               "mask the value with &");
        }
    }
    const bool is_padding = size == 2 && value == Value::make_integer(0x4E71);
    if (is_padding && count < 0)
        fail(diag::negative_padding, "the padding is negative: the count is {}, so the code is {} cycles too long",
             count, -4 * std::max<i64>(count, engine::long_field.min));
    front.assembler.section_writer.emit_repeated(count, ByteView(pattern).first(size),
                                                 is_padding ? ContentKind::code : ContentKind::data);
}

const Statement* parse_dcb(LineParser& line) {
    const u32 size = get_item_size(line);
    const ItemKind item_kind = get_item_kind(line);
    const auto [count, fill_value] = parse_arguments(line, dcb_arguments);
    return line.make_statement(
        [count, fill_value, size, item_kind, is_aligned = request_alignment(line, size)](MotorolaFrontEnd& front) {
            if (is_aligned) front.sections.align_to_word();
            const i64 item_count = front.evaluate_integer(count);
            if (item_count <= 0) front.assembler.check_negative_padding(count);
            emit_repeated_value(front, item_count, size, fill_value, item_kind);
        });
}

template <u16 Opcode>
const Statement* parse_emulator_trap(LineParser& line) {
    const Expression number = parse_arguments(line, emulator_trap_argument);
    line.label_timing = LabelTiming::after_alignment;
    return line.make_statement([number](MotorolaFrontEnd& front) {
        front.sections.begin_instruction();
        u8* destination = front.assembler.section_writer.emit(2, ContentKind::code);
        front.store_output_value(destination, Value::make_integer(front.evaluate_integer(number)),
                                 {2, 0, 0xFFF, "a line-A or line-F function number"}, number.column);
        destination[0] |= Opcode >> 8;
    });
}

ByteView read_binary_file(MotorolaFrontEnd& front, std::string_view name) {
    const parser::Source& includer = *front.assembler.expander.get_current_frame()->source;
    return front.assembler.files.load_binary(
        front.assembler.files.resolve_path(name, includer, engine::FileManager::SearchOrder::working_directory_first));
}

void emit_file(MotorolaFrontEnd& front, ByteView bytes) {
    front.assembler.expander.charge_statements(bytes.size() / 32);
    front.sections.begin_data();
    front.assembler.section_writer.emit(bytes, ContentKind::data);
}

const Statement* parse_incbin(LineParser& line) {
    const auto [name, offset, length] = parse_arguments(line, incbin_arguments);
    return line.make_statement([name, offset, length](MotorolaFrontEnd& front) {
        ByteView bytes = read_binary_file(front, name);
        const i64 start_offset = front.evaluate_integer(offset), max_length = front.evaluate_integer(length);
        if (start_offset < 0 || max_length < 0 || start_offset > std::ssize(bytes)) {
            engine::Reporter::fail_line(diag::invalid_file_range, offset.column,
                                        "offset {} and length {} are out of range for '{}', which has {} bytes",
                                        start_offset, max_length, name, bytes.size());
        }
        bytes = bytes.subspan(static_cast<std::size_t>(start_offset));
        emit_file(front, max_length > 0 && max_length < std::ssize(bytes)
                             ? bytes.first(static_cast<std::size_t>(max_length))
                             : bytes);
    });
}

const Statement* parse_incpng(LineParser& line) {
    const auto [name, explicit_format] = parse_arguments(line, incpng_arguments);
    const std::string_view picture_format = explicit_format.value_or("planes");
    line.label_timing = LabelTiming::after_alignment;
    return line.make_statement([name, picture_format](MotorolaFrontEnd& front) {
        front.sections.align_to_word();
        emit_file(front, front.assembler.convert_picture(read_binary_file(front, name), picture_format));
    });
}

// clang-format off
constexpr auto data_directives = std::to_array<Directive>({
    {"dc", parse_dc}, {"db", parse_sized_dc<1>}, {"dw", parse_sized_dc<2>}, {"dl", parse_sized_dc<4>},
    {"dr", parse_dr}, {"ds", parse_ds}, {"dx", parse_ds}, {"dcb", parse_dcb}, {"blk", parse_dcb},
    {"linea", parse_emulator_trap<0xA000>}, {"line_a", parse_emulator_trap<0xA000>},
    {"linef", parse_emulator_trap<0xF000>}, {"line_f", parse_emulator_trap<0xF000>},
    {"incbin", parse_incbin}, {"image", parse_incbin}, {"incpng", parse_incpng},
});
// clang-format on

}  // namespace

std::span<const Directive> get_data_directives() { return data_directives; }

}  // namespace wick::assembler::m68k
