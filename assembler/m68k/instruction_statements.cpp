// The statements that emit instructions. Each class leaves a different amount of work to the passes: copying constant
// bytes, storing operand values, or relaxing the instruction.
#include "assembler/m68k/instruction_statements.hpp"

#include <algorithm>
#include <cstring>

#include "assembler/m68k/fields.hpp"

namespace wick::assembler::m68k {
namespace {

/// The largest instruction size, in bytes, for which a ConstantInstruction occupies 16 bytes.
constexpr std::size_t max_short_instruction_size = 6;

/// Up to `Capacity` bytes of machine code. It is kept small because a source can have 100,000 instructions or more.
template <std::size_t Capacity>
class CodeBytes {
public:
    explicit CodeBytes(const isa::m68k::Encoding& encoding) : size_(encoding.size) {
        std::memcpy(bytes_.data(), encoding.bytes.data(), Capacity);
    }

    u8* emit_bytes(MotorolaFrontEnd& front) const {
        front.sections.begin_instruction();
        u8* code = front.assembler.section_writer.emit(size_, engine::ContentKind::code);
        std::memcpy(code, bytes_.data(), Capacity);
        return code;
    }

private:
    std::array<u8, Capacity> bytes_;
    u8 size_;
};

/// An instruction whose bytes are all known when it is parsed.
template <std::size_t Capacity>
class ConstantInstruction final : public Statement {
public:
    explicit ConstantInstruction(const isa::m68k::Encoding& encoding) : code_(encoding) {}
    void execute(engine::FrontEnd& front) const override { code_.emit_bytes(static_cast<MotorolaFrontEnd&>(front)); }

private:
    CodeBytes<Capacity> code_;
};

void patch_operand(MotorolaFrontEnd& front, u8* code, isa::m68k::ValueField field, const Expression& expr) {
    const Value value = front.evaluate_expression(expr);
    if (value.is_known())
        store_field(front, code, front.assembler.section_writer.get_statement_address(), field, value, expr.column);
}

/// A fixed-size instruction with `Count` unresolved operand values.
template <std::size_t Count>
class PatchedInstruction final : public Statement {
public:
    PatchedInstruction(const isa::m68k::Encoding& encoding, std::array<isa::m68k::ValueField, Count> fields,
                       std::array<Expression, Count> exprs)
        : code_(encoding), fields_(fields), exprs_(exprs) {}

    void execute(engine::FrontEnd& base_front) const override {
        auto& front = static_cast<MotorolaFrontEnd&>(base_front);
        u8* code = code_.emit_bytes(front);
        for (std::size_t i = 0; i < Count; ++i) patch_operand(front, code, fields_[i], exprs_[i]);
    }

private:
    CodeBytes<isa::m68k::max_instruction_size> code_;
    std::array<isa::m68k::ValueField, Count> fields_;
    std::array<Expression, Count> exprs_;
};

constexpr u8 get_symbol_field_offset(u8 size) { return size == 2 ? 1 : 2; }

/// The most common PatchedInstruction, stored in 16 bytes: an opcode word and one operand that is a single symbol.
template <u8 Size>
class SymbolInstruction final : public Statement {
public:
    SymbolInstruction(const isa::m68k::Encoding& encoding, isa::m68k::ValueKind kind, const Expression& expr)
        : opcode_{encoding.bytes[0], encoding.bytes[1]},
          kind_(kind),
          column_(static_cast<u8>(expr.column)),
          name_id_(expr.name->id) {}

    void execute(engine::FrontEnd& base_front) const override {
        auto& front = static_cast<MotorolaFrontEnd&>(base_front);
        front.sections.begin_instruction();
        u8* code = front.assembler.section_writer.emit(Size, engine::ContentKind::code);
        const std::array<u8, Size> bytes{opcode_[0], opcode_[1]};
        std::ranges::copy(bytes, code);
        Expression expr = Expression::make_constant(0, column_);
        expr.name = &front.assembler.names[name_id_];
        expr.form = Expression::Form::name;
        patch_operand(front, code, {kind_, get_symbol_field_offset(Size)}, expr);
    }

private:
    std::array<u8, 2> opcode_;
    isa::m68k::ValueKind kind_;
    u8 column_;
    u32 name_id_;
};

RelaxationCandidate make_candidate(const ParsedInstruction& parsed) {
    RelaxationCandidate candidate{parsed.form->operation, parsed.size, parsed.condition};
    for (u8 i = 0; i < 2; ++i) {
        const ParsedOperand& operand = parsed.operands[i];
        const auto value = static_cast<i32>(operand.expr.is_constant() ? operand.expr.constant : 0);
        candidate.operands[i] = {
            {operand.mode, operand.reg, operand.index, value}, ValueClass::number, operand.has_size_suffix, i};
    }
    return candidate;
}

const isa::m68k::InstructionForm& find_candidate_form(const RelaxationCandidate& candidate) {
    return *isa::m68k::find_form(isa::m68k::get_forms(candidate.op), candidate.size, candidate.operands[0].mode,
                                 candidate.operands[1].mode);
}

/// An instruction whose encoding depends on its operand values, so it is relaxed again in each pass.
class RelaxableInstruction : public Statement {
protected:
    /// Indexed by operand. The pointers are never null, but an Expr may be absent.
    using OperandExprs = std::array<const Expression*, 2>;

    RelaxableInstruction(const ParsedInstruction& parsed, const RelaxationCandidate& candidate)
        : candidate_(candidate),
          encoding_(isa::m68k::encode_layout(*parsed.form, candidate.to_instruction())),
          is_unsized_(parsed.is_unsized),
          has_raw_bits_(parsed.has_raw_bits) {}
    ~RelaxableInstruction() = default;

    void run_with_operands(MotorolaFrontEnd& front, OperandExprs exprs) const {
        front.assembler.expander.charge_statements(2);
        front.sections.begin_instruction();
        const Value current_address = front.assembler.section_writer.get_current_address();
        const u64 forward_read_count = front.assembler.symbols.get_forward_read_count();
        RelaxationCandidate candidate = candidate_;
        std::array<Value, 2> values;
        for (std::size_t i = 0; i < 2; ++i) {
            if (!*exprs[i]) continue;
            values[i] = evaluate_operand(front, candidate.operands[i], *exprs[i]);
            candidate.operands[i].value = static_cast<i32>(values[i].number);
            candidate.operands[i].value_class = classify_value(values[i], current_address);
        }

        const RelaxationContext context{front.get_parse_state().rules, static_cast<i32>(current_address.number),
                                        current_address.is_integer(), is_unsized_,
                                        front.assembler.symbols.get_forward_read_count() != forward_read_count};
        const RelaxationResult result = relax_with_history(front, candidate, context);
        if (!result.is_changed) return emit_instruction(front, candidate, encoding_, exprs, values);
        for (const RelaxationCandidate& part : result.get_instructions())
            emit_instruction(front, part, isa::m68k::encode_layout(find_candidate_form(part), part.to_instruction()),
                             exprs, values);
        if (!result.warning.empty()) front.report_warning(diag::rewritten, 0, std::string(result.warning));
        if (front.assembler.get_listing() != nullptr)
            front.assembler.get_listing()->append_comment(format_for_listing(result, exprs));
    }

private:
    /// Evaluates `expr`, and subtracts the BASEREG address if the operand's register has one.
    static Value evaluate_operand(MotorolaFrontEnd& front, const isa::m68k::OperandFields& operand,
                                  const Expression& expr) {
        const Value value = front.evaluate_expression(expr);
        const bool has_base =
            (operand.mode == isa::m68k::OperandMode::displacement || operand.mode == isa::m68k::OperandMode::indexed) &&
            (front.get_parse_state().base_register_mask >> operand.register_number & 1) != 0;
        if (!has_base || !value.is_relocatable()) return value;
        const Value base = front.state.base_addresses[operand.register_number];
        return base.base == value.base ? Value::make_integer(value.number - base.number)
               : base.is_known()       ? value
                                       : base;
    }

    static ValueClass classify_value(Value value, Value current_address) {
        if (value.is_integer()) return ValueClass::number;
        if (value.kind != Value::Kind::address || value.base <= 0 || value.subtracted_base != 0)
            return ValueClass::unknown;
        return value.base == current_address.base ? ValueClass::current_section : ValueClass::other_section;
    }

    static RelaxationResult relax_with_history(MotorolaFrontEnd& front, RelaxationCandidate& candidate,
                                               const RelaxationContext& context) {
        BranchHistory unused_history;
        const bool is_jump = is_branch_or_jump(candidate.op);
        if (is_jump && front.state.branch_count == front.branch_histories.size()) front.branch_histories.emplace_back();
        BranchHistory& history = is_jump ? front.branch_histories[front.state.branch_count++] : unused_history;
        const i16 previous_size = history.size;
        RelaxationResult result = relax_instruction(candidate, context, history);
        if (history.size != previous_size) front.assembler.request_pass("the size of the branch changes in every pass");
        return result;
    }

    void emit_instruction(MotorolaFrontEnd& front, const RelaxationCandidate& candidate,
                          const isa::m68k::Encoding& encoding, OperandExprs exprs,
                          const std::array<Value, 2>& values) const {
        const Value address = front.assembler.section_writer.get_current_address();
        u8* code = front.assembler.section_writer.emit(encoding.size, engine::ContentKind::code);
        std::memcpy(code, encoding.bytes.data(), encoding.bytes.size());
        for (std::size_t i = 0; i < 2; ++i) {
            const EvaluatedOperand& term = candidate.operands[i];
            isa::m68k::ValueField field = encoding.fields[i];
            const Expression& expr = *exprs[term.source_index];
            if (field.kind == isa::m68k::ValueKind::none || (isa::m68k::is_pc_relative(field.kind) && !expr)) continue;
            Value value = values[term.source_index];
            if (term.value_class == ValueClass::number) value = Value::make_integer(term.value);
            if (term.value_class == ValueClass::current_section) value = Value::make_address(address.base, term.value);
            if (has_raw_bits_ && value.is_integer()) {
                if (field.kind == isa::m68k::ValueKind::low_byte) field.kind = isa::m68k::ValueKind::byte;
                if (field.kind == isa::m68k::ValueKind::reversed_mask) field.kind = isa::m68k::ValueKind::mask;
            }
            store_field(front, code, address, field, value, expr.column);
        }
    }

    static std::string format_for_listing(const RelaxationResult& result, OperandExprs exprs) {
        if (result.instruction_count == 0) return "-> removed";
        std::vector<std::string> parts;
        for (const RelaxationCandidate& candidate : result.get_instructions()) {
            std::string text = isa::m68k::format_mnemonic(candidate.to_instruction());
            for (std::size_t i = 0; i < 2 && candidate.operands[i].mode != isa::m68k::OperandMode::none; ++i) {
                const bool skips_jump = candidate.op == isa::m68k::OperationCode::bcc && result.instruction_count == 2;
                text.append(i == 0 ? " " : ",")
                    .append(skips_jump ? "*+8"
                                       : format_for_listing(candidate.operands[i],
                                                            *exprs[candidate.operands[i].source_index]));
            }
            parts.push_back(text);
        }
        return "-> " + join(parts, " / ");
    }

    static std::string format_for_listing(const EvaluatedOperand& term, const Expression& expr) {
        if (term.value_class != ValueClass::number && expr.form == Expression::Form::name)
            return isa::m68k::format_operand(term, expr.name->text);
        const bool is_address =
            term.mode >= isa::m68k::OperandMode::absolute_word && term.mode < isa::m68k::OperandMode::immediate;
        return isa::m68k::format_operand(term, is_address ? fmt::format("${:x}", static_cast<u32>(term.value))
                                                          : isa::m68k::format_number(term.value));
    }

    RelaxationCandidate candidate_;
    isa::m68k::Encoding encoding_;  ///< the encoding without relaxation
    bool is_unsized_;
    bool has_raw_bits_;
};

/// Stores the expressions of `Count` operands, starting at index `First`. The other operands have no expression.
template <std::size_t First, std::size_t Count>
class RelaxableInstructionStorage final : public RelaxableInstruction {
public:
    RelaxableInstructionStorage(const ParsedInstruction& parsed, const RelaxationCandidate& candidate)
        : RelaxableInstruction(parsed, candidate) {
        for (std::size_t i = 0; i < Count; ++i) exprs_[i] = parsed.operands[First + i].expr;
    }

    void execute(engine::FrontEnd& front) const override {
        static constexpr Expression absent{};
        OperandExprs exprs{&absent, &absent};
        for (std::size_t i = 0; i < Count; ++i) exprs[First + i] = &exprs_[i];
        run_with_operands(static_cast<MotorolaFrontEnd&>(front), exprs);
    }

private:
    std::array<Expression, Count> exprs_;
};

const Statement* make_relaxable_statement(parser::Arena& arena, const ParsedInstruction& parsed,
                                          const RelaxationCandidate& candidate) {
    if (!parsed.operands[1].expr) return arena.make<RelaxableInstructionStorage<0, 1>>(parsed, candidate);
    if (!parsed.operands[0].expr) return arena.make<RelaxableInstructionStorage<1, 1>>(parsed, candidate);
    return arena.make<RelaxableInstructionStorage<0, 2>>(parsed, candidate);
}

const Statement* make_constant_statement(parser::Arena& arena, const isa::m68k::Encoding& encoding) {
    if (encoding.size <= max_short_instruction_size)
        return arena.make<ConstantInstruction<max_short_instruction_size>>(encoding);
    return arena.make<ConstantInstruction<isa::m68k::max_instruction_size>>(encoding);
}

/// Returns a statement without relaxation. Constant operands are encoded now, and the others in each pass.
const Statement* make_unrelaxed_statement(parser::Arena& arena, const ParsedInstruction& parsed,
                                          const RelaxationCandidate& candidate) {
    isa::m68k::Encoding encoding = isa::m68k::encode_layout(*parsed.form, candidate.to_instruction());
    std::array<isa::m68k::ValueField, 2> fields;
    std::array<Expression, 2> exprs;
    std::size_t unresolved_count = 0;
    for (std::size_t i = 0; i < 2; ++i) {
        const isa::m68k::ValueField field = encoding.fields[i];
        const Expression& expr = parsed.operands[i].expr;
        if (!expr) continue;
        if (expr.is_constant() && fits_at_any_address(field.kind, expr.constant)) {
            isa::m68k::store_value(&encoding.bytes[field.offset], field.kind, candidate.operands[i].value);
        } else {
            fields[unresolved_count] = field;
            exprs[unresolved_count++] = expr;
        }
    }
    if (unresolved_count == 0) return make_constant_statement(arena, encoding);
    const auto is_zero = [](u8 byte) { return byte == 0; };
    if (unresolved_count == 1 && exprs[0].form == Expression::Form::name && exprs[0].column <= 0xFF &&
        fields[0].offset == get_symbol_field_offset(encoding.size) &&
        std::ranges::all_of(encoding.get_bytes().subspan(2), is_zero)) {
        if (encoding.size == 2) return arena.make<SymbolInstruction<2>>(encoding, fields[0].kind, exprs[0]);
        if (encoding.size == 4) return arena.make<SymbolInstruction<4>>(encoding, fields[0].kind, exprs[0]);
        if (encoding.size == 6) return arena.make<SymbolInstruction<6>>(encoding, fields[0].kind, exprs[0]);
    }
    if (unresolved_count == 1)
        return arena.make<PatchedInstruction<1>>(encoding, std::array{fields[0]}, std::array{exprs[0]});
    return arena.make<PatchedInstruction<2>>(encoding, fields, exprs);
}

/// Returns true if the relaxation of `parsed` depends on neither the pass nor the instruction's address.
bool is_relaxation_invariant(const ParsedInstruction& parsed) {
    return !is_branch_or_jump(parsed.form->operation) &&
           std::ranges::all_of(parsed.operands, [](const ParsedOperand& operand) {
               const bool depends_on_address = operand.mode >= isa::m68k::OperandMode::absolute_long &&
                                               operand.mode <= isa::m68k::OperandMode::pc_indexed;
               return !depends_on_address && (!operand.expr || operand.expr.is_constant());
           });
}

/// Encodes the relaxation of an invariant instruction. Returns nullopt if it is empty, too long or needs a diagnostic.
std::optional<isa::m68k::Encoding> encode_invariant_relaxation(const RelaxationResult& result) {
    isa::m68k::Encoding combined;
    for (const RelaxationCandidate& candidate : result.get_instructions()) {
        const isa::m68k::Encoding part = isa::m68k::encode(find_candidate_form(candidate), candidate.to_instruction());
        for (std::size_t i = 0; i < 2; ++i) {
            const isa::m68k::ValueKind kind = part.fields[i].kind;
            if (kind != isa::m68k::ValueKind::none && !fits_at_any_address(kind, candidate.operands[i].value))
                return std::nullopt;
        }
        if (combined.size + part.size > combined.bytes.size()) return std::nullopt;
        std::ranges::copy(part.get_bytes(), combined.bytes.begin() + combined.size);
        combined.size += part.size;
    }
    return result.warning.empty() && combined.size != 0 ? std::optional(combined) : std::nullopt;
}

}  // namespace

const Statement* make_instruction_statement(LineParser& line, const ParsedInstruction& parsed) {
    const ParseState& parse_state = line.front.get_parse_state();
    parser::Arena& arena = line.get_arena();
    const RelaxationCandidate candidate = make_candidate(parsed);
    if (parse_state.base_register_mask != 0 || parsed.has_raw_bits)
        return make_relaxable_statement(arena, parsed, candidate);
    const RelaxationContext context{.rules = parse_state.rules, .is_unsized = parsed.is_unsized};
    if (parse_state.rules == 0 || !may_relax(candidate, context))
        return make_unrelaxed_statement(arena, parsed, candidate);

    if (is_relaxation_invariant(parsed)) {
        BranchHistory unused_history;
        RelaxationCandidate relaxed_candidate = candidate;
        const RelaxationResult result = relax_instruction(relaxed_candidate, context, unused_history);
        if (!result.is_changed) return make_unrelaxed_statement(arena, parsed, candidate);
        const std::optional<isa::m68k::Encoding> encoding = encode_invariant_relaxation(result);
        if (encoding && line.front.assembler.get_listing() == nullptr) return make_constant_statement(arena, *encoding);
    }
    return make_relaxable_statement(arena, parsed, candidate);
}

}  // namespace wick::assembler::m68k
