#include "bench/session/operands.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "bench/chips/psg_selection.hpp"
#include "bench/session/operand_grammar.hpp"
#include "support/message_format.hpp"

namespace wick::bench::session {
namespace {

/// A named bit field of a register.
struct RegisterField {
    std::string_view name;
    std::string_view register_name;
    unsigned shift;
    unsigned bits = 1;
};

constexpr std::array<RegisterField, 10> z80_fields{{{"carry", "af", 0},
                                                    {"cf", "af", 0},
                                                    {"nf", "af", 1},
                                                    {"pf", "af", 2},
                                                    {"overflow", "af", 2},
                                                    {"hf", "af", 4},
                                                    {"zero", "af", 6},
                                                    {"zf", "af", 6},
                                                    {"sign", "af", 7},
                                                    {"sf", "af", 7}}};
constexpr std::array<RegisterField, 10> m68000_fields{{{"carry", "sr", 0},
                                                       {"cf", "sr", 0},
                                                       {"overflow", "sr", 1},
                                                       {"vf", "sr", 1},
                                                       {"zero", "sr", 2},
                                                       {"zf", "sr", 2},
                                                       {"sign", "sr", 3},
                                                       {"nf", "sr", 3},
                                                       {"xf", "sr", 4},
                                                       {"ccr", "sr", 0, 5}}};

i64 get_address_space_size(Cpu cpu) { return cpu == Cpu::z80 ? 0x10000 : 0x1000000; }

std::optional<i64> find_machine_constant(const ExecutionInterface& machine, std::string_view name) {
    if (name == "frame") return machine.get_cycles_per_frame();
    if (name == "line") return machine.get_cycles_per_line();
    return std::nullopt;
}

[[noreturn]] void fail_undefined_symbol(const Session& session, std::string_view name) {
    std::vector<std::string_view> names{"frame", "line"};
    for (const linker::object::Symbol& symbol : session.get_symbols().get_symbols()) names.push_back(symbol.name);
    if (session.get_symbols().get_symbols().empty()) {
        fail(diag::undefined_symbol,
             "undefined symbol '{}': '{}' has no symbols; create a symbol file with 'wick asm --sym {}'", name,
             session.get_program().path.string(), Path(session.get_program().path).replace_extension(".sym").string());
    }
    fail(diag::undefined_symbol, "undefined symbol '{}'{}", name, format_suggestion(name, names));
}

/// Removes the suffix `.b`, `.w` or `.l` from `name`, and returns its width in bits.
std::optional<unsigned> strip_size_suffix(std::string_view& name) {
    if (name.size() < 3 || name[name.size() - 2] != '.') return std::nullopt;
    const std::size_t index = std::string_view("bwl").find(to_lower(name.back()));
    if (index == std::string_view::npos) return std::nullopt;
    name.remove_suffix(2);
    return 8U << index;
}

std::optional<Cell> find_full_register(const DebugInterface& machine, std::string_view name) {
    const std::span<const RegisterInfo> registers = machine.get_registers();
    for (std::size_t i = 0; i < registers.size(); ++i) {
        if (registers[i].name == name)
            return Cell{.name = std::string(name), .register_index = i, .bits = registers[i].bit_count};
    }
    return std::nullopt;
}

/// Returns the register of the sound chip that a name from "psg0" to "psg15", or "psg_select", selects.
std::optional<Cell> find_psg_register(const Machine& machine, std::string_view name) {
    if (!name.starts_with("psg") || machine.get_model() == Model::spectrum48) return std::nullopt;
    if (name == "psg_select")
        return Cell{.name = std::string(name),
                    .register_index = first_psg_register_index + chips::psg_selection_index,
                    .bits = 4};
    for (std::size_t index = 0; index < chips::Ay38912::register_count; ++index) {
        if (name.substr(3) != std::to_string(index)) continue;
        return Cell{.name = std::string(name),
                    .register_index = first_psg_register_index + index,
                    .bits = static_cast<unsigned>(std::popcount(chips::Ay38912::register_masks[index]))};
    }
    return std::nullopt;
}

/// Returns the bit position, within the value of `cell`, of the byte at offset `index` in memory.
unsigned get_byte_shift(const Cell& cell, unsigned index) {
    return cell.is_big_endian ? cell.bits - 8 - 8 * index : 8 * index;
}

}  // namespace

LinearAddress Address::resolve_linear_address(const DebugInterface& machine, u32 offset) const {
    const u32 address = value + offset;
    return bank != no_bank && address >> 14 == value >> 14 ? to_linear_address(address, bank)
                                                           : machine.translate_address(address);
}

Bytes AddressRange::read_bytes(const DebugInterface& machine) const {
    Bytes bytes(size);
    for (u32 i = 0; i < size; ++i) bytes[i] = machine.peek_byte(start.resolve_linear_address(machine, i));
    return bytes;
}

u32 Cell::read_value(const DebugInterface& machine) const {
    if (register_index) return machine.get_register(*register_index) >> shift & get_mask();
    u32 value = 0;
    for (unsigned i = 0; i < bits / 8; ++i) {
        value |= u32{machine.peek_byte(address.resolve_linear_address(machine, i))} << get_byte_shift(*this, i);
    }
    return value;
}

void Cell::write_value(DebugInterface& machine, i64 value) const {
    const u32 masked_value = static_cast<u32>(value) & get_mask();
    if (register_index) {
        machine.set_register(*register_index,
                             (machine.get_register(*register_index) & ~(get_mask() << shift)) | masked_value << shift);
        return;
    }
    for (unsigned i = 0; i < bits / 8; ++i) {
        machine.poke_byte(address.resolve_linear_address(machine, i),
                          static_cast<u8>(masked_value >> get_byte_shift(*this, i)));
    }
}

assembler::Formula parse_formula(const Session& session, std::string_view text, Quantity quantity,
                                 const assembler::Formula::NameResolver& variables) {
    return {text, [&](std::string_view name) -> std::optional<assembler::Formula::Binding> {
                if (const auto variable = variables ? variables(name) : std::nullopt) return variable;
                const std::optional<i64> constant = find_machine_constant(session.get_machine(), name);
                const linker::object::Symbol* symbol = session.get_symbols().find_symbol(name);
                if (constant && (quantity == Quantity::cycles || !symbol))
                    return assembler::Formula::Binding{*constant};
                if (!symbol) fail_undefined_symbol(session, name);
                return assembler::Formula::Binding{symbol->value};
            }};
}

i64 parse_number(const Session& session, std::string_view text, Quantity quantity) {
    return parse_formula(session, text, quantity).evaluate();
}

i64 parse_number(const Session& session, std::string_view text, i64 min, i64 max, Quantity quantity) {
    const i64 number = parse_number(session, text, quantity);
    if (number < min || number > max) {
        fail(diag::value_out_of_range, "the value {} is {} {}", format_number(number),
             number < min ? "less than the minimum of" : "greater than the limit of",
             format_number(number < min ? min : max));
    }
    return number;
}

u32 parse_origin(std::string_view text) {
    const i64 origin = assembler::Formula(text, [](std::string_view) {
                           return std::optional<assembler::Formula::Binding>();
                       }).evaluate();
    if (origin < 0 || origin >= get_address_space_size(Cpu::m68000)) {
        fail(diag::value_out_of_range, "the origin {} is outside the range 0..$FFFFFF", format_number(origin));
    }
    return static_cast<u32>(origin);
}

Address parse_address(const Session& session, std::string_view text) {
    // The whole text is looked up first, because a label may contain characters that are operators in an expression.
    const linker::object::Symbol* label = session.get_symbols().find_symbol(trim(text));
    const auto record_label = [&](std::string_view name) {
        if (label == nullptr || label->bank == no_bank) label = session.get_symbols().find_symbol(name);
        return std::optional<assembler::Formula::Binding>();
    };
    i64 value = label && !is_digit(label->name.front())
                    ? label->value
                    : parse_formula(session, text, Quantity::other, record_label).evaluate();
    // The 68000 has 24 address lines, but sources write hardware addresses sign-extended, as in $FFFF8240.
    const bool is_sign_extended = value >> 24 == -1 || value >> 24 == 0xFF;
    if (session.get_cpu() == Cpu::m68000 && is_sign_extended) value &= 0xFFFFFF;
    if (value < 0 || value >= get_address_space_size(session.get_cpu())) {
        fail(diag::value_out_of_range, "the address {} is outside the {} address space, 0..${:X}", format_number(value),
             to_name(session.get_cpu()), get_address_space_size(session.get_cpu()) - 1);
    }
    const bool is_banked = label && value >= 0xC000 && label->value >= 0xC000 && session.get_cpu() == Cpu::z80 &&
                           session.get_machine().get_model() != Model::spectrum48;
    const debug::SourceMap* layer =
        label && label->value == value ? session.get_symbols().find_transient_layer(*label) : nullptr;
    return {static_cast<u32>(value), is_banked ? label->bank : no_bank, layer ? &session.get_symbols() : nullptr,
            layer};
}

AddressRange make_checked_range(const Session& session, Address start, i64 size) {
    if (size <= 0) {
        fail(diag::invalid_address_range, "the range at {} has a length of {}; it must contain at least one byte",
             session.get_symbols().format_address(start.value), format_number(size));
    }
    if (size > get_address_space_size(session.get_cpu()) - start.value) {
        fail(diag::invalid_address_range, "the range of {} at {} exceeds the end of the address space",
             format_count(size, "byte"), session.get_symbols().format_address(start.value));
    }
    return {start, static_cast<u32>(size)};
}

AddressRange parse_range(const Session& session, std::string_view text) {
    const RangeSyntax syntax = parse_range_syntax(text);
    if (!syntax.last && !syntax.length) reject_dashed_range(session, text);
    const Address start = parse_address(session, syntax.first);
    if (syntax.last)
        return make_checked_range(session, start, i64{parse_address(session, *syntax.last).value} - start.value + 1);
    if (syntax.length) return make_checked_range(session, start, parse_number(session, *syntax.length));
    const linker::object::Symbol* symbol = session.get_symbols().find_symbol(trim(text));
    const bool is_label = symbol && symbol->kind == linker::object::SymbolKind::label;
    const u32 extent =
        is_label ? session.get_symbols().get_extent(start.resolve_linear_address(session.get_machine())) : 0;
    return make_checked_range(session, start, std::max(extent, 1U));
}

std::optional<Cell> find_register(const Machine& machine, std::string_view name) {
    const std::string lowercase_name = to_lower(trim(name));
    if (auto full_register = find_full_register(machine, lowercase_name)) return full_register;
    if (auto psg_register = find_psg_register(machine, lowercase_name)) return psg_register;

    const bool is_z80 = get_model_cpu(machine.get_model()) == Cpu::z80;
    const auto& fields = is_z80 ? z80_fields : m68000_fields;
    std::optional<Cell> cell;
    std::string_view base_name = lowercase_name;
    if (const auto field = std::ranges::find(fields, base_name, &RegisterField::name); field != fields.end()) {
        cell = find_full_register(machine, field->register_name);
        if (cell) std::tie(cell->shift, cell->bits) = std::pair(field->shift, field->bits);
    } else if (is_z80 && (base_name.ends_with('2') || base_name.ends_with('_'))) {
        // `hl2` and `hl_` are aliases of `hl'`, because a bare TOML key cannot contain an apostrophe.
        cell = find_full_register(machine, lowercase_name.substr(0, lowercase_name.size() - 1) + '\'');
    } else if (const auto bits = is_z80 ? std::nullopt : strip_size_suffix(base_name)) {
        cell = find_full_register(machine, base_name);
        if (cell) cell->bits = std::min(cell->bits, *bits);
    }
    if (cell) cell->name = lowercase_name;
    return cell;
}

Cell parse_cell(const Session& session, std::string_view text) {
    if (auto cell = find_register(session.get_machine(), text)) return *cell;
    std::string_view address = trim(text);
    const linker::object::Symbol* symbol = session.get_symbols().find_symbol(address);
    const bool is_label = symbol && symbol->kind == linker::object::SymbolKind::label;
    const std::optional<u32> declared_size = is_label ? session.get_symbols().get_element_size(*symbol) : std::nullopt;
    const unsigned bits = symbol ? 8 * declared_size.value_or(1) : strip_size_suffix(address).value_or(8);
    const auto is_name_character = [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '\''; };
    if (!address.empty() && is_letter(address.front()) && std::ranges::all_of(address, is_name_character) &&
        !session.get_symbols().find_symbol(address)) {
        std::vector<std::string_view> names;
        for (const RegisterInfo& descriptor : session.get_machine().get_registers()) names.push_back(descriptor.name);
        for (const linker::object::Symbol& symbol : session.get_symbols().get_symbols()) names.push_back(symbol.name);
        fail(diag::undefined_symbol, "'{}' is neither a {} register nor a symbol{}", address,
             to_name(session.get_cpu()), format_suggestion(address, names));
    }
    const AddressRange range = make_checked_range(session, parse_address(session, address), bits / 8);
    const u32 extent = is_label && !declared_size
                           ? session.get_symbols().get_extent(range.start.resolve_linear_address(session.get_machine()))
                           : 0;
    return {.name = std::string(trim(text)),
            .address = range.start,
            .bits = bits,
            .is_big_endian = session.get_cpu() == Cpu::m68000,
            .may_be_wider = extent == 2 || extent == 4};
}

std::string format_size_warning(const Cell& cell) {
    return fmt::format(
        "{0} has no declared size and is treated as one byte; specify the size with {0}.b, {0}.w or {0}.l", cell.name);
}

void reject_dashed_range(const Session& session, std::string_view text) {
    text = trim(text);
    const std::size_t dash_position = text.find('-', 1);
    if (dash_position == std::string_view::npos) return;
    const std::string_view first = trim(text.substr(0, dash_position)), last = trim(text.substr(dash_position + 1));
    try {
        if (parse_number(session, first) >= parse_number(session, last) || parse_number(session, text) >= 0) return;
    } catch (const Error&) {
        return;  // the minus sign is part of a longer expression
    }
    fail(diag::invalid_address_range, "'{}' is a subtraction; did you mean {}..{}? For a subtraction, add parentheses",
         text, first, last);
}

void check_value_fits(const Cell& cell, i64 value) {
    if (cell.can_represent(value)) return;
    fail(diag::value_out_of_range, "{} does not fit in {}, which has {}{}", format_number(value), cell.name,
         format_count(cell.bits, "bit"),
         cell.register_index ? "" : "; add .w or .l to the address for a word or a long");
}

Bytes parse_hex(std::string_view text) {
    std::string digits(text);
    std::ranges::replace_if(digits, [](char c) { return c == ',' || c == '\t' || c == '\r' || c == '\n'; }, ' ');
    std::string_view hex_text = trim(digits);
    if (hex_text.starts_with("0x")) hex_text.remove_prefix(2);
    if (hex_text.starts_with('$')) hex_text.remove_prefix(1);
    std::optional<Bytes> bytes = from_hex(hex_text);
    if (!bytes || bytes->empty()) {
        fail(diag::syntax_error, "expected pairs of hexadecimal digits, such as \"3e01\", found '{}'", text);
    }
    return std::move(*bytes);
}

std::optional<std::pair<std::string_view, std::string_view>> split_once(std::string_view text,
                                                                        std::string_view separator) {
    const std::size_t position = text.find(separator);
    if (position == std::string_view::npos) return std::nullopt;
    return std::pair(trim(text.substr(0, position)), trim(text.substr(position + separator.size())));
}

}  // namespace wick::bench::session
