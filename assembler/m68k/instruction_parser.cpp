// Parses the suffix and operands of an instruction, and selects the matching form of the instruction table.
#include "assembler/m68k/instruction_parser.hpp"

#include "assembler/m68k/data_directives.hpp"
#include "assembler/m68k/instruction_statements.hpp"

namespace wick::assembler::m68k {
namespace {

constexpr bool is_shift(isa::m68k::OperationCode op) {
    return op >= isa::m68k::OperationCode::asl && op <= isa::m68k::OperationCode::roxr;
}
constexpr bool is_branch(isa::m68k::OperationCode op) {
    return op >= isa::m68k::OperationCode::bra && op <= isa::m68k::OperationCode::dbcc;
}

std::string_view format_mode(isa::m68k::OperandMode mode) {
    constexpr std::array<std::string_view, 16> names{"Dn",       "An",        "(An)",    "(An)+", "-(An)",    "d(An)",
                                                     "d(An,Xn)", "address.w", "address", "d(PC)", "d(PC,Xn)", "#n",
                                                     "list",     "CCR",       "SR",      "USP"};
    return names[static_cast<std::size_t>(mode)];
}

class InstructionParser {
public:
    InstructionParser(LineParser& line, const isa::m68k::Mnemonic& mnemonic)
        : line_(line),
          forms_(mnemonic.forms),
          op_(forms_.front().operation),
          first_(parsed_.operands[0]),
          second_(parsed_.operands[1]) {
        parsed_.condition = mnemonic.condition;
    }

    const Statement* parse() {
        parse_suffix();
        if (!forms_.front().slots[0].accepts_mode(isa::m68k::OperandMode::none)) parse_operands();

        if (op_ == isa::m68k::OperationCode::movem) return make_movem_statement();
        normalize_operands();
        return build_statement();
    }

private:
    bool is_branch_size_ignored() const {
        return line_.front.assembler.options.motorola.relaxes_sized_branches && is_branch(op_) &&
               op_ != isa::m68k::OperationCode::dbcc &&
               (line_.front.get_parse_state().rules & isa::m68k::make_bit_mask(RelaxationRule::branch_size)) != 0;
    }

    void parse_suffix() {
        parsed_.is_unsized = line_.suffix.empty() || is_branch_size_ignored();
        if (parsed_.is_unsized) return;
        const char letter = to_lower(line_.suffix.front());
        parsed_.size = letter == 's' && (is_branch(op_) || forms_.front().size_encoding.accepts_any_suffix)
                           ? isa::m68k::OperationSize::byte
                           : parse_size_letter(letter);
        if (parsed_.size == isa::m68k::OperationSize::none || line_.suffix.size() > 1) {
            line_.fail_at(diag::m68k_invalid_size, line_.suffix.data(),
                          fmt::format("'.{}' is not a size of {}", line_.suffix, get_mnemonic_name()));
        }
    }

    void parse_operands() {
        if (line_.position == line_.end)
            line_.fail(diag::invalid_operand, "{} requires an operand", get_mnemonic_name());
        operands_start_ = line_.position;
        parse_operand(line_, first_);
        if (line_.position == line_.end && !may_have_one_operand()) line_.extend_operand_field();
        if (line_.accept_delimiter(',') && !(line_.is_at_end() && may_have_one_operand())) {
            parse_operand(line_, second_);
            // Devpac and vasm accept a comma after the last operand.
            if (line_.position != line_.end && trim(line_.get_rest()) == ",") line_.position = line_.end;
        }
        line_.expect_operand_field_end();
        if (first_.mode == isa::m68k::OperandMode::immediate && parsed_.size == isa::m68k::OperationSize::longword)
            first_.expr = convert_real_literal(line_.front, first_.expr);
    }

    bool may_have_one_operand() const {
        return forms_.back().slots[1].accepts_mode(isa::m68k::OperandMode::none) &&
               first_.mode != isa::m68k::OperandMode::immediate;
    }

    /// Converts alternative spellings, such as `asl d0` and `asl #1,(a0)`, to the operands that the table expects.
    void normalize_operands() {
        if (is_shift(op_) && first_.mode == isa::m68k::OperandMode::data_register &&
            second_.mode == isa::m68k::OperandMode::none) {
            second_ = std::exchange(first_, {Expression::make_constant(1), isa::m68k::OperandMode::immediate});
        } else if (is_shift(op_) && first_.mode == isa::m68k::OperandMode::immediate && first_.expr.is_constant() &&
                   first_.expr.constant == 1 && second_.mode > isa::m68k::OperandMode::address_register) {
            first_ = std::exchange(second_, {});
        } else if (op_ == isa::m68k::OperationCode::movep) {
            ParsedOperand& memory = first_.mode == isa::m68k::OperandMode::data_register ? second_ : first_;
            if (memory.mode == isa::m68k::OperandMode::indirect) memory.mode = isa::m68k::OperandMode::displacement;
        } else if (is_branch(op_)) {
            ParsedOperand& target = op_ == isa::m68k::OperationCode::dbcc ? second_ : first_;
            if (target.mode == isa::m68k::OperandMode::pc_displacement && target.expr)
                target.mode = isa::m68k::OperandMode::absolute_long;
        } else if (op_ == isa::m68k::OperationCode::movea && second_.mode != isa::m68k::OperandMode::address_register &&
                   line_.front.traits.is_named) {
            line_.front.report_warning(
                diag::movea, 0,
                "the destination of MOVEA is not an address register, so the instruction is assembled as MOVE");
            forms_ = isa::m68k::get_forms(isa::m68k::OperationCode::move);
        }
    }

    static void convert_to_register_list(ParsedOperand& operand) {
        if (operand.mode <= isa::m68k::OperandMode::address_register) {
            operand.expr = Expression::make_constant(
                1 << (operand.reg + (operand.mode == isa::m68k::OperandMode::address_register ? 8 : 0)));
        }
        operand.mode = isa::m68k::OperandMode::register_list;
    }

    /// Decides which operand of MOVEM is the register list: a list, one register, a mask, or a name that REG defines.
    const Statement* make_movem_statement() {
        const auto is_list = [](isa::m68k::OperandMode mode) {
            return mode <= isa::m68k::OperandMode::address_register || mode == isa::m68k::OperandMode::immediate ||
                   mode == isa::m68k::OperandMode::register_list;
        };
        if (first_.mode == isa::m68k::OperandMode::absolute_long &&
            second_.mode == isa::m68k::OperandMode::absolute_long && second_.expr.form == Expression::Form::name) {
            return make_deferred_movem_statement();
        }
        if (first_.mode == isa::m68k::OperandMode::immediate && second_.mode == isa::m68k::OperandMode::predecrement)
            parsed_.has_raw_bits = first_.has_size_suffix = true;
        if (is_list(first_.mode) || (first_.mode == isa::m68k::OperandMode::absolute_long && !is_list(second_.mode))) {
            convert_to_register_list(first_);
        } else if (is_list(second_.mode) || second_.mode == isa::m68k::OperandMode::absolute_long) {
            convert_to_register_list(second_);
        }
        return build_statement();
    }

    /// Builds both directions of `movem name,name` and selects one in each pass, because REG may be on a later line.
    const Statement* make_deferred_movem_statement() {
        first_.mode = isa::m68k::OperandMode::register_list;
        const Statement* store_statement = build_statement();
        std::swap(first_.mode, second_.mode);
        const Statement* load_statement = build_statement();
        return line_.make_statement(
            [store_statement, load_statement, second_name = second_.expr.name](MotorolaFrontEnd& front) {
                (front.resolve_symbol(*second_name).role == static_cast<u8>(NameRole::register_list) ? load_statement
                                                                                                     : store_statement)
                    ->execute(front);
            });
    }

    const isa::m68k::InstructionForm* find_matching_form(std::span<const isa::m68k::InstructionForm> forms,
                                                         isa::m68k::OperationSize size) const {
        return isa::m68k::find_form(forms, size, first_.mode, second_.mode);
    }

    const Statement* build_statement() {
        const isa::m68k::InstructionForm* form = find_matching_form(forms_, parsed_.size);
        if (form == nullptr) form = &find_form_ignoring_suffix();
        if (line_.front.assembler.options.prefer_immediate_forms && first_.mode == isa::m68k::OperandMode::immediate &&
            form->slots[0].encoding == isa::m68k::OperandEncoding::address) {
            const isa::m68k::InstructionForm* immediate =
                find_matching_form(forms_.subspan(form - forms_.data() + 1), parsed_.size);
            if (immediate != nullptr && second_.mode == isa::m68k::OperandMode::data_register) form = immediate;
        }
        parsed_.form = form;
        parsed_.has_raw_bits |=
            op_ == isa::m68k::OperationCode::moveq && parsed_.size == isa::m68k::OperationSize::longword;
        if (!form->size_encoding.accepts_size(parsed_.size)) parsed_.size = form->size_encoding.get_default_size();
        return make_instruction_statement(line_, parsed_);
    }

    /// Returns the form for operands whose size suffix can be ignored. Throws Error if there is none.
    const isa::m68k::InstructionForm& find_form_ignoring_suffix() const {
        const isa::m68k::InstructionForm* form = find_matching_form(forms_, isa::m68k::OperationSize::none);
        if (form == nullptr) fail_invalid_operands();
        // A bit operation on memory accesses one byte, so a .w or .l suffix would name a bit in a different byte.
        const bool is_bit_in_memory = op_ >= isa::m68k::OperationCode::btst && op_ <= isa::m68k::OperationCode::bset &&
                                      second_.mode != isa::m68k::OperandMode::data_register;
        if (form->size_encoding.accepts_any_suffix && !is_bit_in_memory) return *form;
        const bool has_address_register = first_.mode == isa::m68k::OperandMode::address_register ||
                                          second_.mode == isa::m68k::OperandMode::address_register;
        if (parsed_.size == isa::m68k::OperationSize::byte && has_address_register) {
            line_.fail_at(diag::m68k_invalid_size, line_.suffix.data(),
                          "an address register cannot be a byte operand; use .w or .l");
        }
        line_.fail_at(
            diag::m68k_invalid_size, line_.suffix.data(),
            fmt::format("the 68000 has no {}.{} for these operands", get_mnemonic_name(), to_upper(line_.suffix)));
    }

    [[noreturn]] void fail_invalid_operands() const {
        if (second_.mode == isa::m68k::OperandMode::none &&
            !forms_.back().slots[1].accepts_mode(isa::m68k::OperandMode::none)) {
            line_.fail(diag::invalid_operand, "{} requires two operands", get_mnemonic_name());
        }
        std::string modes(format_mode(first_.mode));
        if (second_.mode != isa::m68k::OperandMode::none) modes.append(",").append(format_mode(second_.mode));
        line_.fail_at(diag::invalid_operand, operands_start_,
                      fmt::format("the 68000 has no {} with the addressing modes {}", get_mnemonic_name(), modes));
    }

    std::string get_mnemonic_name() const { return to_upper(line_.operation); }

    LineParser& line_;
    std::span<const isa::m68k::InstructionForm> forms_;
    isa::m68k::OperationCode op_;
    ParsedInstruction parsed_;
    ParsedOperand& first_;
    ParsedOperand& second_;
    const char* operands_start_ = nullptr;
};

}  // namespace

const Statement* parse_instruction(LineParser& line, const isa::m68k::Mnemonic& mnemonic) {
    return InstructionParser(line, mnemonic).parse();
}

}  // namespace wick::assembler::m68k
