#include "assembler/isa/m68k/wait_states.hpp"

#include <algorithm>

#include "assembler/isa/m68k/registers.hpp"

namespace wick::assembler::isa::m68k {
namespace {

constexpr u32 bus_address_mask = 0xFFFFFF;

/// ROM and most chips are not on the bus that the RAM shares with the video.
constexpr bool is_device_address(u32 address) { return (address & bus_address_mask) >= 0xE00000; }

/// Returns `address` if it is a device's, and otherwise 0.
u32 resolve_device_address(const EffectiveAddress& address, const DeviceAddresses& addresses) {
    if (!address.index.empty() || address.mode == AddressingMode::pc_relative) return 0;
    const u32 base = address.base.empty() ? 0 : addresses[address.base.first_unit / 4 - 8];
    const u32 sum = base + static_cast<u32>(address.displacement);
    return (address.base.empty() || base != 0) && is_device_address(sum) ? sum & bus_address_mask : 0;
}

/// `ym2149_access_count` counts the accesses of one instruction to that chip.
BusWait get_bus_wait(u32 address, bool is_write, int& ym2149_access_count) {
    const auto is_in_range = [address](u32 first, u32 last) { return address >= first && address <= last; };
    const bool is_shifter = is_in_range(0xFF8240, 0xFF8260) || is_in_range(0xFF8264, 0xFF8265);
    if (!is_device_address(address) || is_shifter) return {};
    if (is_in_range(0xFF8800, 0xFF88FF))
        return {false, ym2149_access_count++ % 4 == 0 ? CycleRange{4, 4} : CycleRange{}};
    if (is_in_range(0xFFFA00, 0xFFFA2F) || (is_write && is_in_range(0xFF8604, 0xFF8607))) return {false, {4, 4}};
    // The wait depends on the register that the DMA chip selects, and for an ACIA on the phase of the E clock.
    if (is_in_range(0xFF8604, 0xFF8605)) return {false, {0, 4}};
    if (is_in_range(0xFFFC00, 0xFFFC07) && address % 2 == 0) return {false, {6, 14}};
    return {false, {}};
}

}  // namespace

bool may_involve_device(const FormMatch& match, const DeviceAddresses& addresses) {
    const InstructionFields& fields = match.instruction;
    if (fields.operation == OperationCode::movea && fields.operands[0].mode == OperandMode::immediate) return true;
    return addresses != DeviceAddresses{} || std::ranges::any_of(fields.operands, [](const OperandFields& operand) {
               return (operand.mode == OperandMode::absolute_word || operand.mode == OperandMode::absolute_long) &&
                      is_device_address(static_cast<u32>(operand.value));
           });
}

std::vector<BusWait> compute_bus_waits(const Instruction& instruction, const DeviceAddresses& addresses) {
    std::vector<BusWait> waits;
    int ym2149_access_count = 0;
    for (const DataAccess& access : instruction.accesses) {
        const u32 address = resolve_device_address(access.address, addresses);
        const u32 bus_cycle_count = access.stride == 2 ? access.size : (access.size + 1U) / 2;
        for (u32 i = 0; i < bus_cycle_count; ++i)
            waits.push_back(get_bus_wait(address + 2 * i, access.type == AccessType::write, ym2149_access_count));
    }
    return waits;
}

void update_device_addresses(const Instruction& instruction, DeviceAddresses& addresses) {
    if (instruction.flow != ControlFlow::sequential && !instruction.is_conditional_branch()) {
        addresses = {};
        return;
    }
    const Operand& source = instruction.operands[0];
    u32 loaded_address = 0;
    if (instruction.operation == OperationCode::lea) {
        loaded_address = resolve_device_address(source.address, addresses);
    } else if (instruction.operation == OperationCode::movea && source.kind == OperandKind::immediate) {
        const bool is_word = instruction.size == 4;
        const u32 value = is_word ? static_cast<u32>(static_cast<i16>(source.value)) : source.value;
        loaded_address = is_device_address(value) ? value : 0;
    }
    for (unsigned number = 0; number < addresses.size(); ++number) {
        if (instruction.writes.intersects(Registers::get_register(8 + number))) addresses[number] = loaded_address;
    }
}

}  // namespace wick::assembler::isa::m68k
