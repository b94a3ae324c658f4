// Stores operand values in the fields of encoded instructions, and checks their ranges.
#include "assembler/m68k/fields.hpp"

#include "support/message_format.hpp"

namespace wick::assembler::m68k {
namespace {

using engine::Field;

/// Indexed by ValueKind. A field of size 0 cannot have a fixup, so it requires a constant.
constexpr auto fields = std::to_array<Field>({
    {},
    engine::byte_field,
    engine::word_field,
    engine::long_field,
    {2, -0x8000, 0x7FFF, "a short address"},
    {1, -0x80, 0x7F, "an indexed displacement"},
    {2, -0x8000, 0x7FFF, "a displacement"},
    {1, -0x80, 0x7F, "an indexed displacement", true, -1},
    {2, -0x8000, 0x7FFF, "a displacement", true},
    {1, -0x80, 0x7F, "a short branch", true, 1},
    {2, -0x8000, 0x7FFF, "a branch", true},
    {0, 1, 8, "a quick value or a shift count"},
    {0, -0x80, 0x7F, "the operand of MOVEQ"},
    {0, 0, 15, "a trap number"},
    {0, 0, 0xFF, "a bit number"},
    {0, 0, 0xFFFF, "a register mask"},
    {0, 0, 0xFFFF, "a register mask"},
});

const Field& get_field(isa::m68k::ValueKind kind) { return fields[static_cast<std::size_t>(kind)]; }
bool is_branch(isa::m68k::ValueKind kind) {
    return kind == isa::m68k::ValueKind::short_branch || kind == isa::m68k::ValueKind::word_branch;
}

void store_displacement(MotorolaFrontEnd& front, u8* destination, isa::m68k::ValueKind kind, i64 displacement,
                        u16 column) {
    const Field& field = get_field(kind);
    engine::Reporter& report = front.assembler.reporter;
    isa::m68k::store_value(destination, kind, static_cast<i32>(displacement));
    if (displacement < field.min || displacement > field.max) {
        const i64 excess = displacement < 0 ? field.min - displacement : displacement - field.max;
        report.report_error(diag::branch_out_of_range, column, "the target is {} too far for {} ({} to {})",
                            format_count(excess, "byte"), field.name, field.min, field.max);
    } else if (kind == isa::m68k::ValueKind::short_branch && displacement == 0) {
        report.report_error(diag::branch_out_of_range, column,
                            "a short branch cannot target the next instruction; use .w, or remove the branch");
    } else if (is_branch(kind) && displacement % 2 != 0) {
        front.report_warning(
            diag::odd_address, column,
            fmt::format("the branch target is at an odd address (displacement {}); put EVEN before the target",
                        displacement));
    }
}

void store_relative_value(MotorolaFrontEnd& front, u8* code, Value address, isa::m68k::ValueField value_field,
                          Value target, u16 column) {
    u8* const destination = code + value_field.offset;
    if (target.kind == address.kind && target.base == address.base && target.subtracted_base == 0) {
        return store_displacement(front, destination, value_field.kind,
                                  target.number - address.number - value_field.get_origin_offset(), column);
    }
    if (!target.is_integer() || is_branch(value_field.kind))
        return front.store_output_value(destination, target, get_field(value_field.kind), column);

    if (front.traits.is_named_devpac()) {
        return front.assembler.reporter.report_error(
            diag::pc_displacement, column,
            "Devpac requires a label before (pc); for the displacement {0}, write *+2+{0}(pc)", target.number);
    }
    front.report_warning(
        diag::pc_displacement, column,
        fmt::format("the number {} before (pc) is used as the displacement, not as the target address", target.number));
    store_displacement(front, destination, value_field.kind, target.number, column);
}

void store_constant(MotorolaFrontEnd& front, u8* destination, isa::m68k::ValueKind kind, Value value, u16 column) {
    const Field& field = get_field(kind);
    const i64 number = value.number;
    if (value.is_relocatable()) {
        return front.assembler.reporter.report_error(diag::not_constant, column,
                                                     "{} must be a constant, not a relocatable address", field.name);
    }
    isa::m68k::store_value(destination, kind, static_cast<i32>(number));
    if (!value.is_known() || fits_at_any_address(kind, number) || !front.state.checks_ranges) return;
    if (kind == isa::m68k::ValueKind::low_byte && number >= 0x80 && number <= 0xFF) {
        return front.report_warning(
            diag::moveq_sign, column,
            fmt::format("MOVEQ sign-extends its operand, so #{} loads {}", number, number - 256));
    }
    front.assembler.reporter.report_error(diag::value_out_of_range, column, "{} does not fit in {} ({} to {})", number,
                                          field.name, field.min, field.max);
}

}  // namespace

bool fits_at_any_address(isa::m68k::ValueKind kind, i64 number) {
    const Field& field = get_field(kind);
    return !field.is_relative && number >= field.min && number <= field.max;
}

void store_field(MotorolaFrontEnd& front, u8* code, Value address, isa::m68k::ValueField value_field, Value value,
                 u16 column) {
    const Field& field = get_field(value_field.kind);
    u8* const destination = code + value_field.offset;
    if (field.is_relative) return store_relative_value(front, code, address, value_field, value, column);
    if (field.size == 0) return store_constant(front, destination, value_field.kind, value, column);

    const i64 number = value.number;
    const bool lacks_sign_extension =
        (number >= 0x8000 && number <= 0xFFFF) || (number >= 0xFF8000 && number <= 0xFFFFFF);
    if (value_field.kind == isa::m68k::ValueKind::short_address && value.is_integer() && lacks_sign_extension &&
        front.state.checks_ranges) {
        return front.assembler.reporter.report_error(diag::value_out_of_range, column,
                                                     "${:x} is not a short address; did you mean ${:x}.w?", number,
                                                     number | 0xFFFF0000);
    }
    front.store_output_value(destination, value, field, column);
}

}  // namespace wick::assembler::m68k
