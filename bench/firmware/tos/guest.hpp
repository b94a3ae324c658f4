#pragma once

#include "bench/st/crash.hpp"
#include "bench/st/motherboard.hpp"

namespace wick::bench::firmware::tos {

/// A host routine's access to the emulated machine. An access that causes a bus error or an address error throws Crash.
class Guest {
public:
    /// `caller_address` is the address of the instruction to report in a Crash.
    Guest(st::Motherboard& board, u32 caller_address) : board_(board), caller_address_(caller_address) {}

    u32 get_caller_address() const { return caller_address_; }
    st::Motherboard& get_board() { return board_; }
    cpu::m68k::State& get_cpu() { return board_.get_cpu(); }
    [[noreturn]] void throw_crash(std::string reason) const { throw st::Crash{std::move(reason), caller_address_}; }
    [[noreturn]] void throw_unsupported(std::string reason) const {
        throw st::Crash{std::move(reason), caller_address_, true};
    }
    /// Stops the run because the program needs `feature`, a noun phrase for something that only a real TOS has.
    [[noreturn]] void fail_unimplemented(std::string_view feature) const;

    u8 read_byte(u32 address) { return static_cast<u8>(read_bus(address, cpu::m68k::Size::byte)); }
    u16 read_word(u32 address) { return read_bus(address, cpu::m68k::Size::word); }
    i16 read_signed_word(u32 address) { return static_cast<i16>(read_word(address)); }
    u32 read_long(u32 address);
    void write_byte(u32 address, u32 value) { write_bus(address, cpu::m68k::Size::byte, value & 0xFF); }
    void write_word(u32 address, u32 value) { write_bus(address, cpu::m68k::Size::word, value); }
    void write_long(u32 address, u32 value);
    void write_words(u32 address, std::initializer_list<u32> words);

    /// Reads the NUL-terminated string at `address`.
    std::string read_string(u32 address);
    void write_string(u32 address, std::string_view text);
    Bytes read_block(u32 address, u32 size);
    void write_block(u32 address, ByteView bytes);
    void clear_block(u32 address, u32 size);
    /// Pushes a word or a long on the current stack.
    void push_word(u32 value) { write_word(get_cpu().get_sp() -= 2, value); }
    void push_long(u32 value) { write_long(get_cpu().get_sp() -= 4, value); }

    /// The emulated cycles that the host routine has used: the cost of its accesses, plus any that it adds.
    Cycles used_cycles = 0;
    /// The time until which the call waits for the disk. Unlike its cycles, that time passes during interrupts too.
    Cycles disk_ready_time = 0;

protected:
    void set_caller_address(u32 caller_address) { caller_address_ = caller_address; }

private:
    u16 read_bus(u32 address, cpu::m68k::Size size);
    void write_bus(u32 address, cpu::m68k::Size size, u32 value);
    [[noreturn]] void throw_access_fault(u32 address, cpu::m68k::Size size, bool is_write) const;
    bool can_access_ram_directly(u32 address, std::size_t size) const;

    st::Motherboard& board_;
    u32 caller_address_;
};

/// A call's return value for D0, or nullopt if the call has set the PC itself.
using CallResult = std::optional<u32>;
/// The value that a TOS call returns for true.
constexpr u32 tos_true = ~u32{0};

enum class Layer : u8 { gemdos, bios, xbios };

/// A TOS call in progress. The exception frame of a GEMDOS call is on the supervisor stack. That of a BIOS or XBIOS
/// call is in the save area, and the stack pointer is the caller's.
class SystemCall : public Guest {
public:
    SystemCall(st::Motherboard& board, Layer layer);

    bool is_from_supervisor_mode() const { return (sr_ & 0x2000) != 0; }
    /// Reads the next argument from the caller's stack. The first word is the function number.
    u16 read_word_argument() { return read_word((argument_address_ += 2) - 2); }
    i16 read_signed_argument() { return static_cast<i16>(read_word_argument()); }
    u32 read_long_argument() { return read_long((argument_address_ += 4) - 4); }
    u32 get_argument_address() const { return argument_address_; }

    /// Makes a BIOS or XBIOS call continue at `address` in the ROM, after its cycles have been charged. Returns 0.
    CallResult continue_in_rom(u32 address);
    u32 get_continuation() const { return continuation_; }
    /// Blocks the call: it is executed again after the next interrupt.
    CallResult wait_for_interrupt();
    /// Continues in the ROM routine that sends `count` bytes at `address` to the ACIA at address `acia`.
    CallResult send_to_acia(u32 acia, u32 address, u32 count);
    /// Stops the run at call `number`, which a real TOS implements and the built-in TOS does not.
    [[noreturn]] void fail_unimplemented_call(u32 number, std::string_view name) const;

private:
    Layer layer_;
    u32 continuation_;
    u32 sr_ = 0;
    u32 argument_address_ = 0;
};

/// The BIOS and GEMDOS error codes, with Atari's names.
namespace error {
constexpr i32 edrvnr = -2;   ///< drive not ready
constexpr i32 esecnf = -8;   ///< sector not found
constexpr i32 eundev = -15;  ///< unknown device
constexpr i32 einvfn = -32;  ///< invalid function
constexpr i32 efilnf = -33;  ///< file not found
constexpr i32 epthnf = -34;  ///< path not found
constexpr i32 enhndl = -35;  ///< no more handles
constexpr i32 eaccdn = -36;  ///< access denied
constexpr i32 eihndl = -37;  ///< invalid handle
constexpr i32 ensmem = -39;  ///< not enough memory
constexpr i32 eimba = -40;   ///< invalid memory block
constexpr i32 edrive = -46;  ///< invalid drive
constexpr i32 enmfil = -49;  ///< no more files
constexpr i32 erange = -64;  ///< seek out of range
constexpr i32 eplfmt = -66;  ///< invalid program format
constexpr i32 egsbf = -67;   ///< a memory block cannot be enlarged
}  // namespace error

}  // namespace wick::bench::firmware::tos
