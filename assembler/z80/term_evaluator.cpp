#include "assembler/z80/term_evaluator.hpp"

namespace wick::assembler::z80 {

Value TermEvaluator::read_memory(Value address, u32 size, u16 column) {
    if (!address.is_known()) return address;
    if (memory_.get_device() == nullptr) {
        memory_.record_missing_device();
        assembler_.reporter.report_error(diag::device_required, column,
                                         "reading memory needs a DEVICE, such as ZXSPECTRUM48");
    } else if (!address.is_integer() || address.number < 0 || address.number + size > 0x10000) {
        assembler_.reporter.report_error(diag::value_out_of_range, column,
                                         "the address to read must be a fixed address from 0 to {}", 0x10000 - size);
    } else {
        return Value::make_integer(memory_.read_value(static_cast<u32>(address.number), size));
    }
    return Value::make_unknown();
}

Value TermEvaluator::combine_bytes(Value high, Value low, u16 column) {
    if (!high.is_known() || !low.is_known()) return Value::make_unknown();
    if (!high.is_integer() || !low.is_integer()) {
        assembler_.reporter.report_error(diag::z80_data, column, "both arguments of pair() must be integers");
        return Value::make_unknown();
    }
    return Value::make_integer(dialect_.truncate_to_size(high.number, 1, column) << 8 |
                               dialect_.truncate_to_size(low.number, 1, column));
}

Value TermEvaluator::evaluate(Term term, u32 name_id, std::span<const Value> operands, u16 column) {
    const parser::NameTable& names = assembler_.names;
    if ((term == Term::page || term == Term::page_of) && memory_.get_device() == nullptr) {
        memory_.record_missing_device();
        dialect_.reject_extension(column, "$$ without a DEVICE");
    }
    if ((term == Term::address || term == Term::physical_page) && !memory_.is_displaced())
        dialect_.reject_extension(column, "$$$ and $$$$ outside DISP");
    switch (term) {
    case Term::previous_temporary:
    case Term::next_temporary:
        return labels_.read_temporary_label(names[name_id], term == Term::next_temporary, column);
    case Term::page_of:
    case Term::address_of:
    case Term::physical_page_of:
    case Term::size_of: return labels_.read_attribute(names[name_id], term, column);
    case Term::page: return Value::make_integer(memory_.get_current_page());
    case Term::address: return memory_.get_storage_address();
    case Term::physical_page:
        return Value::make_integer(
            memory_.get_device() == nullptr ? -1 : memory_.get_page(memory_.get_storage_address().number));
    case Term::exists:
        return Value::make_integer(assembler_.evaluator.to_truth_value(labels_.symbol_exists(names[name_id])));
    case Term::defined: {
        Name& name = labels_.resolve_name(names[name_id]);
        name.used_pass = assembler_.symbols.get_pass_number();
        return Value::make_integer(assembler_.evaluator.to_truth_value(assembler_.symbols.is_defined(name)));
    }
    case Term::peek_byte:
    case Term::peek_word: return read_memory(operands[0], term == Term::peek_byte ? 1 : 2, column);
    case Term::pair: return combine_bytes(operands[0], operands[1], column);
    case Term::unsigned16:
        return operands[0].is_integer() ? Value::make_integer(operands[0].number & 0xFFFF) : operands[0];
    default: return operands[0];
    }
}

}  // namespace wick::assembler::z80
