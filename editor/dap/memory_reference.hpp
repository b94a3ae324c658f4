// A memory reference is a CPU address, such as "0x9000", which uses the present paging. On a Spectrum with banks,
// "0x1NC000" is address $C000 with bank N paged in.
#pragma once

#include "bench/session/operands.hpp"

namespace wick::editor::dap {

std::string format_memory_reference(Cpu cpu, const bench::session::Address& address);
/// Names the bank of `address` only if it is not paged in.
std::string format_memory_reference(const bench::Machine& machine, LinearAddress address);
/// Returns `address` with its bank, so that it does not depend on the paging.
bench::session::Address to_banked_address(const bench::Machine& machine, LinearAddress address);

/// Parses a memory reference, or any address of a test file. Throws Error if it is invalid.
bench::session::Address parse_memory_reference(const bench::session::Session& session, std::string_view text);
/// Parses `REFERENCE:LENGTH`, or any range of a test file. Throws Error if it is invalid.
bench::session::AddressRange parse_memory_range(const bench::session::Session& session, std::string_view text);

/// An address that a client has computed from a memory reference, so that it may be outside the address space.
struct MemoryCursor {
    Cpu cpu = Cpu::z80;
    Bank bank = no_bank;  ///< applies from $C000 on
    i64 address = 0;

    bool is_valid() const;
    /// The cursor must be valid.
    LinearAddress get_linear_address(const bench::Machine& machine) const;
    /// An address below 0 is in decimal.
    std::string format_reference() const;
};

/// Returns the linear addresses of `range` under the present paging.
std::vector<bench::MemoryRange> list_linear_ranges(const bench::Machine& machine,
                                                   const bench::session::AddressRange& range);

}  // namespace wick::editor::dap
