// Makes the statement for an instruction form. Constant operands are encoded once, when the line is parsed.
#include "assembler/z80/encoder.hpp"

#include "assembler/z80/front_end.hpp"
#include "support/message_format.hpp"

namespace wick::assembler::z80 {
namespace {

using Code = std::array<u8, 4>;

u8* emit_code(Z80FrontEnd& front_end, const Code& code, u8 size) {
    u8* destination = front_end.assembler.section_writer.emit(size, engine::ContentKind::code);
    std::memcpy(destination, code.data(), code.size());
    return destination;
}

constexpr bool is_signed_byte(i64 number) { return number >= -128 && number <= 127; }
constexpr u8 get_field_size(isa::z80::FieldEncoding field) { return field == isa::z80::FieldEncoding::word ? 2 : 1; }

u8 encode_displacement(Z80FrontEnd& front_end, i64 displacement, u16 column) {
    if (front_end.dialect.is_pasmo()) displacement = static_cast<i16>(displacement);
    if (front_end.dialect.is_pasmo() && displacement >= 128 && displacement <= 255) {
        front_end.assembler.reporter.report_warning(diag::truncated, column,
                                                    "the displacement {} is a signed byte, so the Z80 reads it as {}",
                                                    displacement, displacement - 256);
    } else if (!is_signed_byte(displacement)) {
        front_end.assembler.reporter.report_error(diag::value_out_of_range, column,
                                                  "a displacement must be from -128 to 127, not {}", displacement);
    }
    return static_cast<u8>(displacement);
}

u8 encode_opcode_bits(Z80FrontEnd& front_end, isa::z80::FieldEncoding field, const Expression& expr) {
    const i64 number = front_end.dialect.evaluate_number(expr);
    front_end.relocation.check_fixed_field(expr);
    if (const std::optional<u8> bits = isa::z80::encode_embedded_value(field, number)) return *bits;
    const char* rule = field == isa::z80::FieldEncoding::bit ? "the bit number must be from 0 to 7"
                       : field == isa::z80::FieldEncoding::restart
                           ? "the RST address must be a multiple of 8 from 0 to 56"
                       : field == isa::z80::FieldEncoding::mode ? "the interrupt mode must be 0, 1 or 2"
                                                                : "the constant in OUT (C) must be 0";
    front_end.assembler.reporter.report_error(diag::value_out_of_range, expr.column, "{}, not {}", rule, number);
    return 0;
}

void emit_relative_jump(Z80FrontEnd& front_end, const isa::z80::InstructionForm& form, const Expression& expr) {
    const Value target = front_end.dialect.evaluate(expr);
    u8* field = emit_code(front_end, form.bytes, form.size) + form.field_offset;
    const Value next = front_end.assembler.section_writer.get_current_address();
    if (target.kind != next.kind || target.base != next.base || target.subtracted_base != 0) {
        front_end.assembler.section_writer.store_value(field, target, {1, -128, 127, "a relative jump", true, 1},
                                                       expr.column);
        return;
    }
    const i64 distance = target.number - next.number;
    *field = static_cast<u8>(distance);
    if (is_signed_byte(distance)) return;
    const i64 excess = distance < 0 ? -128 - distance : distance - 127;
    front_end.assembler.reporter.report_error(diag::branch_out_of_range, expr.column,
                                              "the target is {} too far {} for a relative jump; use JP",
                                              format_count(excess, "byte"), distance < 0 ? "back" : "ahead");
}

u8* emit_with_value(Z80FrontEnd& front_end, const isa::z80::InstructionForm& form, Code code, const Expression& expr) {
    if (form.field >= isa::z80::FieldEncoding::bit)
        code[form.field_offset] |= encode_opcode_bits(front_end, form.field, expr);
    if (form.field != isa::z80::FieldEncoding::byte && form.field != isa::z80::FieldEncoding::word)
        return emit_code(front_end, code, form.size);
    const Value value = front_end.dialect.evaluate(expr);
    if (front_end.relocation.is_active())
        front_end.relocation.record_location(front_end.relocation.compute_shift(expr), form.field_offset,
                                             get_field_size(form.field));
    u8* destination = emit_code(front_end, code, form.size);
    front_end.dialect.store_value(destination + form.field_offset, value, get_field_size(form.field), expr.column);
    return destination;
}

void emit_with_displacement(Z80FrontEnd& front_end, const isa::z80::InstructionForm& form, const Expression& operand,
                            const Expression& expr, i8 bias) {
    Value displacement = front_end.dialect.evaluate(expr);
    if (displacement.is_relocatable() && displacement.kind != Value::Kind::address)
        fail(diag::not_constant, "a displacement cannot be LOW or HIGH of an address that the linker assigns");
    front_end.relocation.check_fixed_field(expr);
    displacement.number += bias;
    Code code = form.bytes;
    if (!displacement.is_relocatable())
        code[isa::z80::displacement_offset] = encode_displacement(front_end, displacement.number, expr.column);
    u8* destination = emit_with_value(front_end, form, code, operand);
    if (displacement.is_relocatable())
        front_end.assembler.section_writer.store_value(destination + isa::z80::displacement_offset, displacement,
                                                       {1, -128, 127, "a displacement"}, expr.column);
}

/// Encodes `expr` into `code` and returns true if it is a valid constant. Other values are checked when the statement
/// runs.
bool fold_constant(const isa::z80::InstructionForm& form, const Expression& expr, Code& code) {
    if (!expr.is_constant() || form.field == isa::z80::FieldEncoding::relative) return false;
    if (form.field >= isa::z80::FieldEncoding::bit) {
        const std::optional<u8> bits = isa::z80::encode_embedded_value(form.field, expr.constant);
        code[form.field_offset] |= bits.value_or(0);
        return bits.has_value();
    }
    if (!fits_in_size(expr.constant, get_field_size(form.field))) return false;
    store_le(&code[form.field_offset], static_cast<u32>(expr.constant), get_field_size(form.field));
    return true;
}

}  // namespace

const Statement* encode_instruction(Z80FrontEnd& front_end, const ParsedInstruction& instruction) {
    const isa::z80::InstructionForm* form = isa::z80::find_form(instruction.mnemonic, instruction.get_operand_kinds());
    if (form == nullptr) return nullptr;
    Expression value;
    Expression displacement = Expression::make_constant(0);
    for (const ParsedOperand& argument : instruction.arguments) {
        if (argument.kind >= isa::z80::OperandForm::value) value = argument.expr;
        if (isa::z80::is_indexed(argument.kind) && argument.expr) displacement = argument.expr;
    }
    if (front_end.immediate_offset == 0 && value && form->field < isa::z80::FieldEncoding::bit)
        front_end.immediate_offset = form->field_offset;

    Code code = form->bytes;
    const i8 bias = instruction.displacement_bias;
    if (!displacement.is_constant() || !is_signed_byte(displacement.constant + bias)) {
        return front_end.make_statement([form, value, displacement, bias](Z80FrontEnd& front_end) {
            emit_with_displacement(front_end, *form, value, displacement, bias);
        });
    }
    if (form->has_displacement) code[isa::z80::displacement_offset] = static_cast<u8>(displacement.constant + bias);
    if (!value || fold_constant(*form, value, code)) {
        return front_end.make_statement(
            [code, size = form->size](Z80FrontEnd& front_end) { emit_code(front_end, code, size); });
    }
    if (form->field == isa::z80::FieldEncoding::relative) {
        return front_end.make_statement(
            [form, value](Z80FrontEnd& front_end) { emit_relative_jump(front_end, *form, value); });
    }
    return front_end.make_statement(
        [form, value, code](Z80FrontEnd& front_end) { emit_with_value(front_end, *form, code, value); });
}

}  // namespace wick::assembler::z80
