// A recursive-descent parser for the addressing modes. It is on the hot path, so it uses the scanner without X3.
//
//     operand   = '#' expression | '(' base tail ['+'] | '(' address ',' base tail | registers | '-(' base ')'
//               | ccr | sr | usp | address ['(' base tail]
//     tail      = [',' (index | address [',' index])] ')'
//     address   = expression [size]
//     registers = register {'-' (register | digit) | '/' register}
#include "assembler/m68k/operands.hpp"

#include <algorithm>
#include <array>

namespace wick::assembler::m68k {
namespace {

class OperandParser {
public:
    OperandParser(LineScanner& line, ParsedOperand& operand) : line_(line), start_(line.position), operand_(operand) {}

    void parse() {
        if (accept_adjacent('#')) {
            operand_.expr = line_.parse_expression();
            operand_.mode = isa::m68k::OperandMode::immediate;
            return;
        }
        const bool is_parsed = accept_adjacent('(')   ? parse_parenthesized()
                               : accept_adjacent('-') ? parse_predecrement()
                                                      : parse_registers() || parse_special_register();
        if (!is_parsed) {
            line_.position = start_;
            parse_address();
            operand_.mode = isa::m68k::OperandMode::absolute_long;
            if (line_.accept_delimiter('(')) expect_base_and_tail();
        }
        if (operand_.mode == isa::m68k::OperandMode::indirect && operand_.expr)
            operand_.mode = isa::m68k::OperandMode::displacement;
        if (address_size_ != isa::m68k::OperationSize::none) apply_address_size();
    }

    /// Parses one register or a register list. Returns false, and consumes nothing, if no register is next.
    bool parse_registers() {
        if (!parse_general_register()) return false;
        while (!line_.is_at_end() && *line_.position != ',') {
            const bool is_range = line_.accept_delimiter('-');
            if (!is_range && !line_.accept_delimiter('/')) break;
            if (!(is_range ? parse_range_end() : parse_general_register())) {
                line_.fail_expected(line_.position, "a register in the register list");
            }
            operand_ = {Expression::make_constant(register_mask_), isa::m68k::OperandMode::register_list};
        }
        return true;
    }

    u16 get_register_mask() const { return register_mask_; }

private:
    /// Consumes `expected` if it is the next character, without skipping blanks.
    bool accept_adjacent(char expected) {
        if (line_.is_at_end() || *line_.position != expected) return false;
        ++line_.position;
        return true;
    }

    bool is_plain_indirect() const { return operand_.mode == isa::m68k::OperandMode::indirect && !operand_.expr; }

    /// Returns true if a comma is directly inside the open parenthesis: for `(4,a0)`, but not `(4+1)*2` or `(4)(a0)`.
    bool has_comma_inside() const {
        for (int depth = 0; const char c : line_.get_rest()) {
            if (c == '\'' || c == '"' || (c == ')' && depth == 0)) return false;
            if (c == ',' && depth == 0) return true;
            depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        }
        return false;
    }

    /// Parses the text after a leading `(`. Returns false if the parenthesis is part of an expression.
    bool parse_parenthesized() {
        line_.skip_blanks();
        if (parse_base()) {
            parse_tail();
            if (is_plain_indirect() && accept_adjacent('+')) operand_.mode = isa::m68k::OperandMode::postincrement;
            return true;
        }
        if (!has_comma_inside()) return false;
        parse_address();
        if (!line_.accept_delimiter(',')) return false;
        expect_base_and_tail();
        return true;
    }

    /// Parses the text after a leading `-`. Returns false if the sign is part of an expression.
    bool parse_predecrement() {
        if (!accept_adjacent('(')) return false;
        line_.skip_blanks();
        if (!parse_base() || !is_plain_indirect()) return false;
        line_.expect_char(')');
        operand_.mode = isa::m68k::OperandMode::predecrement;
        return true;
    }

    isa::m68k::OperationSize scan_size_suffix() {
        const std::string_view rest = line_.get_rest();
        const isa::m68k::OperationSize size =
            rest.size() >= 2 && rest[0] == '.' ? parse_size_letter(rest[1]) : isa::m68k::OperationSize::none;
        if (size != isa::m68k::OperationSize::none) line_.position += 2;
        return size;
    }

    void parse_address() {
        operand_.expr = line_.parse_expression();
        address_size_ = scan_size_suffix();
    }

    void apply_address_size() {
        operand_.has_size_suffix = true;
        const bool is_absolute = operand_.mode == isa::m68k::OperandMode::absolute_long;
        if (is_absolute && address_size_ == isa::m68k::OperationSize::byte) {
            line_.fail_at(diag::m68k_invalid_size, start_, "an absolute address cannot have the size .b; use .w or .l");
        }
        if (!is_absolute && address_size_ == isa::m68k::OperationSize::longword) {
            line_.fail_at(diag::m68k_invalid_size, start_, "the 68000 has no 32-bit displacements; remove the .l");
        }
        if (is_absolute && address_size_ == isa::m68k::OperationSize::word)
            operand_.mode = isa::m68k::OperandMode::absolute_word;
    }

    bool parse_general_register() {
        const char* name_end = line_.position;
        const std::optional<u8> reg = scan_register(line_.front, name_end, line_.end);
        if (!reg || *reg == program_counter || (name_end != line_.end && *name_end == '.')) return false;
        operand_.mode = *reg < 8 ? isa::m68k::OperandMode::data_register : isa::m68k::OperandMode::address_register;
        operand_.reg = *reg % 8;
        last_register_ = *reg;
        register_mask_ |= static_cast<u16>(1 << *reg);
        line_.position = name_end;
        return true;
    }

    /// Parses the text after the `-` of `d0-d7` or `d0-7`.
    bool parse_range_end() {
        const unsigned first = last_register_;
        if (!parse_general_register()) {
            if (line_.is_at_end() || *line_.position < '0' || *line_.position > '7') return false;
            last_register_ = static_cast<u8>(first / 8 * 8 + static_cast<unsigned>(*line_.position++ - '0'));
        }
        const unsigned last = last_register_;
        register_mask_ |= static_cast<u16>((2U << std::max(first, last)) - (1U << std::min(first, last)));
        return true;
    }

    bool parse_special_register() {
        if (line_.is_at_end() || !std::string_view("scuSCU").contains(*line_.position)) return false;
        constexpr std::array<std::string_view, 3> names{"ccr", "sr", "usp"};
        const std::optional<int> name_index = parse_name<int>(names, line_.scan_word());
        if (name_index)
            operand_.mode =
                static_cast<isa::m68k::OperandMode>(static_cast<int>(isa::m68k::OperandMode::ccr) + *name_index);
        return name_index.has_value();
    }

    bool parse_base() {
        const char* const start = line_.position;
        const std::optional<u8> reg = scan_register(line_.front, line_.position, line_.end);
        if (!reg) return false;
        if (*reg < 8) {
            line_.fail_at(
                diag::invalid_operand, start,
                fmt::format("d{} cannot be a base register on the 68000; use an address register or pc", *reg));
        }
        operand_.mode =
            *reg == program_counter ? isa::m68k::OperandMode::pc_displacement : isa::m68k::OperandMode::indirect;
        operand_.reg = *reg % 8;
        return true;
    }

    bool parse_index() {
        const char* const start = line_.position;
        const std::optional<u8> reg = scan_register(line_.front, line_.position, line_.end);
        if (!reg) return false;
        const isa::m68k::OperationSize size = scan_size_suffix();
        if (*reg == program_counter || size == isa::m68k::OperationSize::byte) {
            line_.fail_at(diag::invalid_operand, start,
                          fmt::format("'{}' is not a valid index; use a data or address register with .w or .l",
                                      std::string_view(start, line_.position)));
        }
        if (line_.accept_delimiter('*') && line_.parse_expression().constant != 1) {
            line_.fail_at(diag::invalid_operand, start, "the 68000 cannot scale an index register; remove the factor");
        }
        operand_.mode = operand_.mode == isa::m68k::OperandMode::indirect ? isa::m68k::OperandMode::indexed
                                                                          : isa::m68k::OperandMode::pc_indexed;
        operand_.index = isa::m68k::make_index_byte(*reg, size == isa::m68k::OperationSize::longword);
        return true;
    }

    /// Parses from the end of the base register to the closing parenthesis.
    void parse_tail() {
        if (line_.accept_delimiter(',') && !parse_index()) {
            if (operand_.expr) line_.fail_expected(line_.position, "an index register");
            // vasm also accepts the displacement after the base, as in `(a0,4)`.
            parse_address();
            if (line_.accept_delimiter(',') && !parse_index()) line_.fail_expected(line_.position, "an index register");
        }
        line_.expect_char(')');
    }

    void expect_base_and_tail() {
        if (!parse_base()) line_.fail_expected(line_.position, "an address register or pc");
        parse_tail();
    }

    LineScanner& line_;
    const char* start_;
    ParsedOperand& operand_;
    isa::m68k::OperationSize address_size_ =
        isa::m68k::OperationSize::none;  ///< the suffix of the address or displacement
    u8 last_register_ = 0;
    u16 register_mask_ = 0;
};

std::optional<u8> parse_register_name(char first, char second, bool allows_fp) {
    first = static_cast<char>(first | 0x20);
    if (second >= '0' && second <= '7') {
        if (first == 'd' || first == 'a') return static_cast<u8>((first == 'a' ? 8 : 0) + second - '0');
        return std::nullopt;
    }
    second = to_lower(second);
    if (first == 's' && second == 'p') return 15;
    if (first == 'p' && second == 'c') return program_counter;
    if (first == 'f' && second == 'p' && allows_fp) return 14;
    return std::nullopt;
}

std::optional<u8> scan_alias(MotorolaFrontEnd& front, const char*& position, const char* end) {
    const char* name_end = front.find_name_end(position, end);
    Name* source_name = name_end == position ? nullptr : front.assembler.names.find({position, name_end});
    if (source_name == nullptr) return std::nullopt;
    const Name& name = front.resolve_symbol(*source_name);
    if (name.role != static_cast<u8>(NameRole::register_alias)) return std::nullopt;
    position = name_end;
    return static_cast<u8>(name.tag);
}

}  // namespace

std::optional<u8> scan_register(MotorolaFrontEnd& front, const char*& position, const char* end) {
    if (front.get_parse_state().alias_hash != 0) {
        if (const std::optional<u8> reg = scan_alias(front, position, end)) return reg;
    }
    if (end - position < 2) return std::nullopt;
    if (end - position > 2 && position[2] != '.' && front.assembler.expression_parser.is_name_part(position[2])) {
        return std::nullopt;
    }
    const std::optional<u8> reg = parse_register_name(position[0], position[1], front.traits.is_named);
    if (reg) position += 2;
    return reg;
}

void parse_operand(LineScanner& line, ParsedOperand& operand) { OperandParser(line, operand).parse(); }

std::optional<u16> parse_register_list(LineScanner& line) {
    ParsedOperand operand;
    OperandParser parser(line, operand);
    return parser.parse_registers() ? std::optional(parser.get_register_mask()) : std::nullopt;
}

}  // namespace wick::assembler::m68k
