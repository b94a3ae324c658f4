#include "assembler/z80/relocation.hpp"

namespace wick::assembler::z80 {

/// The evaluation context for an expression with the block moved by `distance`.
struct Relocation::ShiftedEvaluator {
    const Relocation& owner;
    i64 distance = 0;
    std::vector<Value> term_values;  ///< the values of NOREL, `{address}` and other terms at distance 0
    std::size_t next_term_index = 0;

    Value get_shifted_value(const Name& symbol) const {
        Value value = symbol.value;
        if ((symbol.role & role::relocated) != 0) value.number += distance;
        if ((symbol.role & role::relocated_high) != 0) value.number += distance >> 8;
        return value;
    }
    Value read_symbol(u32 id, u16) const {
        return get_shifted_value(owner.labels_.resolve_name(owner.assembler_.names[id]));
    }
    Value get_current_address() const {
        return Value::make_integer(owner.assembler_.section_writer.get_statement_address().number +
                                   (owner.are_labels_relocatable() ? distance : 0));
    }
    Value evaluate_custom(parser::Op op, std::span<const Value> operands) {
        const auto term = static_cast<Term>(op.detail / 4);
        if (term <= Term::next_temporary)
            return get_shifted_value(
                owner.labels_.get_temporary_label(owner.assembler_.names[op.payload], term == Term::next_temporary));
        if (distance == 0) term_values.push_back(owner.terms_.evaluate(term, op.payload, operands, op.column));
        return distance == 0 ? term_values.back() : term_values.at(next_term_index++);
    }
    static Value count_cycles(parser::Function, Value, Value, u16) { return Value::make_integer(0); }
    static void report_error(const parser::EvaluationError&, u16) {}

    i64 evaluate_expression(const Expression& expr) {
        if (expr.form == Expression::Form::name) return read_symbol(expr.name->id, 0).number;
        return expr.is_constant()
                   ? 0
                   : parser::evaluate_ops({expr.ops, expr.op_count}, owner.assembler_.evaluator, *this).number;
    }
};

void Relocation::begin_pass() {
    previous_locations_ = std::exchange(locations_, {});
    active_ = used_ = false;
    last_unstable_address_.reset();
}

void Relocation::end_pass() {
    if (active_)
        assembler_.reporter.add_diagnostic_at_line(Severity::error, diag::unclosed_block, start_line_,
                                                   "RELOCATE_START has no matching RELOCATE_END");
    if (!used_) return;
    if (locations_ != previous_locations_) assembler_.request_pass("the relocation table keeps changing");
    assembler_.symbols.define_symbol(assembler_.names.intern("relocate_count"),
                                     Value::make_integer(std::ssize(locations_)), linker::object::SymbolKind::constant);
    assembler_.symbols.define_symbol(assembler_.names.intern("relocate_size"),
                                     Value::make_integer(std::ssize(locations_) * 2),
                                     linker::object::SymbolKind::constant);
}

bool Relocation::is_displaced() const { return memory_.is_displaced(); }

/// Returns the test distance. It is arbitrary, but changes every relocated byte and is altered by any common bit mask.
i64 Relocation::get_test_distance() const { return high_bytes_only_ ? 0x0500 : 0x0357; }

void Relocation::begin_block(bool high_bytes_only) {
    if (active_)
        fail(diag::relocation_block, "relocation blocks cannot be nested; add RELOCATE_END before RELOCATE_START");
    if (used_ && high_bytes_only != high_bytes_only_)
        fail(diag::relocation_block, "either every RELOCATE_START must have HIGH, or none");
    active_ = used_ = true;
    high_bytes_only_ = high_bytes_only;
    began_displaced_ = is_displaced();
    start_line_ = assembler_.expander.get_current_frame()->get_source_line();
}

void Relocation::end_block() {
    if (!std::exchange(active_, false)) fail(diag::unmatched_directive, "RELOCATE_END has no matching RELOCATE_START");
}

void Relocation::emit_table(i64 offset) {
    assembler_.expander.charge_statements(previous_locations_.size() / 2);
    for (const u16 location : previous_locations_) {
        store_le(assembler_.section_writer.emit(2, engine::ContentKind::data), static_cast<u32>(location - offset), 2);
    }
}

i64 Relocation::compute_shift(const Expression& expr) {
    if (!active_) return 0;
    assembler_.expander.charge_statements(2 + expr.op_count);
    ShiftedEvaluator evaluator{*this};
    const i64 unshifted_value = evaluator.evaluate_expression(expr);
    evaluator.distance = get_test_distance();
    return evaluator.evaluate_expression(expr) - unshifted_value;
}

void Relocation::report_unstable_value() {
    dialect_.report_sjasmplus_warning(diag::relunstable, 0,
                                      "the value depends on a relocatable address, but adding the load offset "
                                      "cannot correct it; use an address plus a constant, or NOREL");
}

bool Relocation::check_shift(i64 shift, u8 size) {
    if (shift == 0) return false;
    if (size == 2 && shift == get_test_distance()) return true;
    if (size <= 2 && high_bytes_only_ && shift == get_test_distance() >> 8) return true;
    if (size == 2 || !high_bytes_only_ || shift % 256 != 0) report_unstable_value();
    return false;
}

void Relocation::add_location(i64 shift, u32 offset) {
    const Value start =
        are_labels_relocatable() ? assembler_.section_writer.get_current_address() : memory_.get_storage_address();
    const bool is_second_byte = high_bytes_only_ && shift == get_test_distance();
    locations_.push_back(static_cast<u16>(start.number + offset + (is_second_byte ? 1 : 0)));
}

void Relocation::check_fixed_field(const Expression& expr) {
    if (!active_ || compute_shift(expr) == 0) return;
    const i64 address = assembler_.section_writer.get_statement_address().number;
    if (std::exchange(last_unstable_address_, address) != address) report_unstable_value();
}

void Relocation::mark_symbol(Name& name, i64 shift) const {
    name.role &= static_cast<u8>(~(role::relocated | role::relocated_high));
    if (shift == get_test_distance()) name.role |= role::relocated;
    if (high_bytes_only_ && shift == get_test_distance() >> 8) name.role |= role::relocated_high;
}

}  // namespace wick::assembler::z80
