#pragma once

#include "assembler/formula.hpp"
#include "bench/session/diagnostic_ids.hpp"
#include "bench/session/session.hpp"

// Resolves the operands of options and test keys against a session. Each function throws Error for invalid input.
namespace wick::bench::session {

/// A CPU address, with the bank of the label that defined it.
struct Address {
    u32 value = 0;
    Bank bank = no_bank;
    /// For a label whose code is in memory only at times: the program's source map, and the layer that has the label.
    const debug::SourceMap* map = nullptr;
    const debug::SourceMap* layer = nullptr;

    /// Returns false if the address is that of a label whose code is not in memory now.
    bool is_resident(const DebugInterface& machine) const {
        return layer == nullptr || map->find_resident_layer(machine, resolve_linear_address(machine)) == layer;
    }
    /// Returns the linear address of the byte at `offset`. It uses `bank` if that is set, or else the current paging.
    LinearAddress resolve_linear_address(const DebugInterface& machine, u32 offset = 0) const;
    bool operator==(const Address&) const = default;
};

struct AddressRange {
    Address start;
    u32 size = 0;

    MemoryRange to_memory_range(const DebugInterface& machine) const {
        return {start.resolve_linear_address(machine), size};
    }
    Bytes read_bytes(const DebugInterface& machine) const;
};

/// A storage location for an integer: a register, a bit field of a register, or a byte, word or long of memory.
struct Cell {
    std::string name;
    std::optional<std::size_t> register_index;  ///< an index into DebugInterface::get_registers; empty for memory
    Address address;
    unsigned shift = 0;
    unsigned bits = 8;
    bool is_big_endian = false;
    bool may_be_wider = false;  ///< a label without a declared size that spans exactly 2 or 4 bytes

    u32 get_mask() const { return ~u32{0} >> (32 - bits); }
    /// Returns whether `value` is representable in the cell, as a signed or an unsigned integer.
    bool can_represent(i64 value) const { return value <= i64{get_mask()} && value >= -(i64{1} << (bits - 1)); }
    u32 read_value(const DebugInterface& machine) const;
    void write_value(DebugInterface& machine, i64 value) const;
};

/// Selects the meaning of `frame` and `line`. In a cycle count they are always the machine's constants; in other
/// expressions, a symbol with the same name takes precedence.
enum class Quantity : u8 { cycles, other };

/// Parses an expression over the symbols of the program. Names that `variables` resolves take precedence.
assembler::Formula parse_formula(const Session& session, std::string_view text, Quantity quantity = Quantity::other,
                                 const assembler::Formula::NameResolver& variables = {});
i64 parse_number(const Session& session, std::string_view text, Quantity quantity = Quantity::other);
/// Throws Error if the result is outside `min..max`.
i64 parse_number(const Session& session, std::string_view text, i64 min, i64 max, Quantity quantity = Quantity::other);

/// Parses an address without symbols, for use before the program is loaded.
u32 parse_origin(std::string_view text);
Address parse_address(const Session& session, std::string_view text);
/// Parses `ADDR:LENGTH`, `FIRST..LAST`, a label (up to the next label), or any other ADDR (one byte).
AddressRange parse_range(const Session& session, std::string_view text);
/// Returns the range of `size` bytes at `start`. Throws Error if it is empty or exceeds the address space.
AddressRange make_checked_range(const Session& session, Address start, i64 size);

/// Returns the register with a case-insensitive `name` such as `hl`, `d0.w` or `carry`.
std::optional<Cell> find_register(const Machine& machine, std::string_view name);
/// Parses a register, or an ADDR with an optional `.b`, `.w` or `.l`. Without a suffix, a label has the declared size
/// of its data, and any other ADDR is one byte.
Cell parse_cell(const Session& session, std::string_view text);
/// Returns the message of the `undeclared_size` warning, for a cell whose `may_be_wider` is set.
std::string format_size_warning(const Cell& cell);
/// Throws Error if `text` is `FIRST-LAST`, which looks like a range but is evaluated as a subtraction.
void reject_dashed_range(const Session& session, std::string_view text);

/// Throws Error if `value` is not representable in `cell`.
void check_value_fits(const Cell& cell, i64 value);

/// Parses one or more pairs of hexadecimal digits.
Bytes parse_hex(std::string_view text);

/// Returns the trimmed text before and after the first `separator`, if there is one.
std::optional<std::pair<std::string_view, std::string_view>> split_once(std::string_view text,
                                                                        std::string_view separator);

}  // namespace wick::bench::session
