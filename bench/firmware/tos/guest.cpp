#include "bench/firmware/tos/guest.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "bench/firmware/tos/rom.hpp"
#include "bench/firmware/tos/variables.hpp"

namespace wick::bench::firmware::tos {

using cpu::m68k::Size;

namespace {
/// The approximate time in which a 68000 copies one byte with MOVEM.
constexpr Cycles cycles_per_byte = 4;
}  // namespace

void Guest::throw_access_fault(u32 address, Size size, bool is_write) const {
    throw_crash(fmt::format("{} error {} ${:06X} in a TOS call",
                            size == Size::word && address % 2 != 0 ? "address" : "bus",
                            is_write ? "writing" : "reading", address & st::address_mask));
}

void Guest::fail_unimplemented(std::string_view feature) const {
    throw_unsupported(fmt::format("the built-in TOS does not implement {}", feature));
}

u16 Guest::read_bus(u32 address, Size size) {
    const u32 bus_value = address % cpu::m68k::get_byte_count(size) == 0 ? board_.read_untimed(address, size)
                                                                         : cpu::m68k::bus_error_result;
    if (bus_value == cpu::m68k::bus_error_result) throw_access_fault(address, size, false);
    const auto value = static_cast<u16>(bus_value);
    board_.core.recorder.record_access(AccessKind::read, address & st::address_mask, size, value);
    used_cycles += cycles_per_byte * cpu::m68k::get_byte_count(size);
    return value;
}

void Guest::write_bus(u32 address, Size size, u32 value) {
    if (address % cpu::m68k::get_byte_count(size) != 0 ||
        !board_.write_untimed(address, size, static_cast<u16>(value))) {
        throw_access_fault(address, size, true);
    }
    used_cycles += cycles_per_byte * cpu::m68k::get_byte_count(size);
}

u32 Guest::read_long(u32 address) {
    const u32 high = read_word(address);
    return high << 16 | read_word(address + 2);
}

void Guest::write_long(u32 address, u32 value) {
    write_word(address, value >> 16);
    write_word(address + 2, value);
}

void Guest::write_words(u32 address, std::initializer_list<u32> words) {
    for (const u32 word : words) write_word((address += 2) - 2, word);
}

std::string Guest::read_string(u32 address) {
    std::string text;
    while (const u8 character = read_byte(address++)) text += static_cast<char>(character);
    return text;
}

void Guest::write_string(u32 address, std::string_view text) {
    write_block(address, as_bytes(text));
    write_byte(address + static_cast<u32>(text.size()), 0);
}

bool Guest::can_access_ram_directly(u32 address, std::size_t size) const {
    return address >= st::lowest_writable_address && address + size <= board_.memory.size() &&
           !board_.core.recorder.is_recording_accesses();
}

Bytes Guest::read_block(u32 address, u32 size) {
    Bytes bytes;
    if (can_access_ram_directly(address, size)) {
        append(bytes, board_.get_ram().subspan(address, size));
        used_cycles += cycles_per_byte * size;
    } else {
        while (bytes.size() < size) bytes.push_back(read_byte(address++));
    }
    return bytes;
}

void Guest::write_block(u32 address, ByteView bytes) {
    if (can_access_ram_directly(address, bytes.size())) {
        std::ranges::copy(bytes, board_.memory.get_writable_bytes(address, static_cast<u32>(bytes.size())).begin());
        used_cycles += cycles_per_byte * std::ssize(bytes);
    } else {
        for (const u8 value : bytes) write_byte(address++, value);
    }
}

void Guest::clear_block(u32 address, u32 size) { write_block(address, Bytes(size)); }

SystemCall::SystemCall(st::Motherboard& board, Layer layer)
    : Guest(board, board.get_cpu().get_pc()), layer_(layer), continuation_(Rom::get_instance().leave_bios) {
    constexpr u32 saved_registers_size = 40;
    const u32 sp = get_cpu().get_sp();
    if (layer == Layer::gemdos) {
        sr_ = read_word(sp);
        set_caller_address(read_long(sp + 2) - 2);
        argument_address_ = is_from_supervisor_mode() ? sp + 6 : get_cpu().get_usp();
    } else {
        const u32 frame = read_long(sysvar::savptr) + saved_registers_size;
        set_caller_address(read_long(frame) - 2);
        sr_ = read_word(frame + 4);
        argument_address_ = sp;
    }
}

CallResult SystemCall::continue_in_rom(u32 address) {
    continuation_ = address;
    return 0;
}

CallResult SystemCall::wait_for_interrupt() {
    // If the caller's mask is above 3, poll instead, because the STOP instruction would lower the mask.
    constexpr u32 stop_size = 4;
    if (get_cpu().interrupt_mask <= 3) get_board().set_pc(get_cpu().get_pc() - stop_size);
    return std::nullopt;
}

CallResult SystemCall::send_to_acia(u32 acia, u32 address, u32 count) {
    get_cpu().get_address_register(3) = address;
    get_cpu().get_address_register(4) = acia;
    get_cpu().get_data_register(3) = count - 1;
    return continue_in_rom(Rom::get_instance().send_bytes);
}

void SystemCall::fail_unimplemented_call(u32 number, std::string_view name) const {
    constexpr std::array layer_names{"GEMDOS", "BIOS", "XBIOS"};
    fail_unimplemented(
        fmt::format("{}, {} call {} (${:02X})", name, layer_names[std::to_underlying(layer_)], number, number));
}

}  // namespace wick::bench::firmware::tos
