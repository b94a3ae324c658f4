// The Spectrum's address space.
//
// Emulated: 48 or 128 KiB of RAM, one, two or four ROMs, the paging of the 128K and the +3 (including its all-RAM
// modes), the ROM of the Beta 128 interface, and which banks are contended.
// Not emulated: the RAM's contents at power-on, which are zero here.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "bench/cpu/z80/dispatch.hpp"
#include "bench/spectrum/timing.hpp"

namespace wick::bench::spectrum {

constexpr u32 bank_size = 0x4000;
constexpr u32 ram_start = 0x4000;

/// The two paging registers. The defaults select 48 BASIC and bank 0, which is the 48K's fixed layout.
struct Paging {
    u8 port_7ffd = 0x10;
    u8 port_1ffd = 0x04;

    bool is_locked() const { return (port_7ffd & 0x20) != 0; }
    u32 get_screen_bank() const { return (port_7ffd & 0x08) != 0 ? 7 : 5; }
    bool is_all_ram() const { return (port_1ffd & 0x01) != 0; }
    u32 get_rom_index() const { return (port_1ffd >> 1 & 2) | (port_7ffd >> 4 & 1); }
    bool operator==(const Paging&) const = default;
};

/// The region in which an opcode fetch stops the core. Guarding the region that PC is not in detects each jump between
/// ROM and RAM.
enum class GuardedRegion : u8 { none, rom, ram };

/// The reason why the core stops before the instruction at an address. While the TR-DOS ROM is paged in, its traps
/// replace those of the other ROMs.
enum class StopKind : u8 { breakpoint, trap, trdos_trap };

/// The state of the Beta 128's TR-DOS ROM. An opcode fetch from $3D00 to $3DFF of 48 BASIC pages it in, and one from
/// RAM pages it out. Those addresses are guarded, so that the machine can call `update_beta_state`.
enum class BetaState : u8 { absent, paged_out, paged_in };

/// Holds the RAM and ROM, and the tables that map CPU addresses to them. An address plus its table entry is an offset
/// in `bytes_`, whose high bit is a flag that selects the slow path. A typical access costs one addition and one test.
class Memory {
public:
    using Offset = u64;
    static constexpr Offset slow_flag = Offset{1} << 63;  ///< in the read and write tables, it means contended
    static constexpr Offset strip_flags(Offset offset) { return offset & ~slow_flag; }
    static constexpr u32 page_size = 256;

    /// `rom` holds one, two or four 16 KiB ROM images.
    Memory(Model model, ByteView rom);

    // For the CPU.

    Offset map_read(Offset address) const { return read_map_[address / bank_size] + address; }
    Offset map_write(Offset address) const { return write_map_[address / bank_size] + address; }
    bool has_internal_contention(u32 page) const { return has_internal_contention_[page]; }
    LinearAddress to_linear(u32 address) const { return linear_address_map_[address / bank_size] + address; }

    u8 load_byte(Offset offset) const { return bytes_[offset]; }
    void store_byte(Offset offset, u8 value) {
        dirty_[offset / page_size] = 1;
        bytes_[offset] = value;
    }

    bool is_guarded(u32 address) const { return test_page_bit(guarded_pages_, address); }
    bool must_stop(u32 address) const {
        return is_guarded(address) || (any_stops_[address / 64] >> address % 64 & 1) != 0;
    }

    /// Implements the function of this name in the z80::Bus concept. The window is within one bank, and has no stop.
    WICK_Z80_INLINE bool open_code_window(u32 address, cpu::z80::CodeOrigin& origin) {
        const u32 slot = address / bank_size;
        const u32 fast_end = (slot + 1) * bank_size - cpu::z80::max_instruction_length;
        code_linear_offset_ = linear_address_map_[slot];
        code_window.close();
        if ((map_read(address) & slow_flag) != 0 || address >= fast_end) return false;
        origin = std::bit_cast<cpu::z80::CodeOrigin>(bytes_.data()) + read_map_[slot];
        if (is_guarded(address)) return true;
        code_window = test_page_bit(stop_pages_, address)
                          ? find_clear_range<1>(any_stops_[address / 64], address)
                          : find_clear_range<page_size>(stop_pages_[slot] | guarded_pages_[slot], address);
        code_window.end = std::min<std::size_t>(code_window.end, fast_end);
        return true;
    }
    /// A faster `to_linear` for an `address` in the bank of the last call of `open_code_window`.
    LinearAddress to_linear_code(u32 address) const { return code_linear_offset_ + address; }

    cpu::z80::CodeWindow code_window;

    // For the machine.

    void apply_paging(Paging paging);
    GuardedRegion get_guarded_region() const { return guarded_region_; }
    void set_guarded_region(GuardedRegion region);
    /// Sets or clears the contention flags in the tables, so that all banks use the fast path during the top and bottom
    /// borders. While they are set, writes to the screen banks use the slow path on every model.
    void set_contention(bool is_enabled) {
        if (is_enabled != is_contention_enabled_) toggle_contention();
    }
    bool is_in_contended_bank(u32 address) const { return is_contended(banks_[address / bank_size]); }
    bool is_rom(u32 address) const { return banks_[address / bank_size % 4] >= first_rom; }
    /// Returns whether the selected ROM is 48 BASIC, which is the last ROM of a set.
    bool is_48_basic_selected() const { return rom_bank_ == first_rom + rom_count_ - 1; }
    void load_trdos_rom(ByteView rom);
    BetaState get_beta_state() const { return beta_state_; }
    void set_beta_state(BetaState state);
    /// Pages the TR-DOS ROM as an opcode fetch from `address` does.
    void update_beta_state(u32 address) {
        if (beta_state_ == BetaState::paged_out && is_trdos_entry(address)) set_beta_state(BetaState::paged_in);
        if (beta_state_ == BetaState::paged_in && address >= ram_start) set_beta_state(BetaState::paged_out);
    }
    bool is_trdos_paged_in() const { return beta_state_ == BetaState::paged_in; }
    bool is_trdos_entry(u32 address) const {
        return beta_state_ == BetaState::paged_out && address / page_size == trdos_entry_page && is_48_basic_selected();
    }
    /// Returns the kind of the traps that apply to the ROM that is paged in.
    StopKind get_trap_kind() const { return is_trdos_paged_in() ? StopKind::trdos_trap : StopKind::trap; }
    bool has_several_roms() const { return rom_count_ > 1; }

    bool has_stop(StopKind kind, u32 address) const {
        return (get_stop_set(kind)[address / 64] >> address % 64 & 1) != 0;
    }
    void set_stops(StopKind kind, u32 address, u32 count, bool is_enabled);

    Offset get_address_offset(u32 address) const { return strip_flags(map_read(address & 0xFFFF)); }
    /// Returns the offset of a linear address. An address in ROM refers to the ROM that was last paged in.
    Offset get_linear_offset(LinearAddress linear_address) const;
    /// Returns the offset of `bank`. Banks 5, 2 and 0 come first, so that a 48K never accesses the other host pages.
    static constexpr u32 get_bank_offset(u32 bank) {
        return bank_size * (bank < 8 ? std::array<u32, 8>{2, 3, 1, 4, 5, 0, 6, 7}[bank] : bank);
    }
    ByteView get_bank(u32 number) const { return ByteView(bytes_).subspan(get_bank_offset(number), bank_size); }
    /// Copies the RAM from `banks`, which holds banks 0 to 7 in order.
    void fill_ram(ByteView banks);
    void clear_ram();

    /// Returns a copy of the RAM, and marks every page as clean.
    Bytes save_ram();
    void mark_ram_dirty();
    /// Copies the dirty pages from `saved_ram`, a result of `save_ram`, and marks them as clean.
    void restore_dirty_pages(ByteView saved_ram);

private:
    using AddressSet = std::array<u64, 0x10000 / 64>;
    static constexpr u32 pages_per_bank = bank_size / page_size;
    /// The RAM banks are followed by four ROMs, the TR-DOS ROM, and a sink bank that receives the writes to ROM.
    static constexpr u32 first_rom = 8, trdos_bank = 12, sink_bank = 13, total_size = 14 * bank_size;
    static constexpr u32 trdos_entry_page = 0x3D;

    /// A bit for each page of each slot.
    using PageSet = std::array<u64, 4>;

    static bool test_page_bit(const PageSet& pages, u32 address) {
        return (pages[address / bank_size] >> address / page_size % 64 & 1) != 0;
    }
    /// `bits` has a bit for each of 64 aligned units of `UnitSize` bytes. Returns the addresses of the adjacent clear
    /// units around `address`, or of those after it if its own unit is set.
    template <u32 UnitSize>
    static cpu::z80::CodeWindow find_clear_range(u64 bits, u32 address) {
        const u32 index = address / UnitSize % 64, first_unit = address / UnitSize - index;
        const u64 later_units = ~u64{1} << index;
        return {std::size_t{first_unit + std::bit_width(bits & ~later_units)} * UnitSize,
                std::size_t{first_unit + std::countr_zero(bits & later_units)} * UnitSize};
    }

    const AddressSet& get_stop_set(StopKind kind) const { return stops_[static_cast<u8>(kind)]; }
    bool is_contended(u32 bank) const { return (timing_.contended_banks >> bank & 1) != 0; }
    static constexpr bool is_screen_bank(u32 bank) { return bank == 5 || bank == 7; }
    void toggle_contention();
    void update_page_stops(u32 page);
    void map_slot(u32 slot);
    void update_guards();

    std::array<Offset, 4> read_map_{}, write_map_{};
    std::array<u32, 4> linear_address_map_{};
    u32 code_linear_offset_ = 0;
    PageSet guarded_pages_{}, stop_pages_{};
    std::array<bool, 256> has_internal_contention_{};  ///< for each page
    std::array<u8, total_size / page_size> dirty_{};
    std::array<u8, total_size> bytes_;  ///< only the banks that the model has are initialised

    Timing timing_;
    u32 ram_size_;
    u32 rom_count_;
    std::array<u32, 4> banks_{sink_bank, sink_bank, sink_bank, sink_bank};
    u32 rom_bank_ = first_rom;
    bool is_contention_enabled_ = false;
    GuardedRegion guarded_region_ = GuardedRegion::none;
    Paging paging_;
    BetaState beta_state_ = BetaState::absent;
    std::array<AddressSet, 3> stops_{};
    AddressSet any_stops_{};
};

}  // namespace wick::bench::spectrum
