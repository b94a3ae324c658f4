#pragma once

#include "bench/st/chipset/chipset.hpp"
#include "bench/st/fast_bus.hpp"
#include "bench/st/memory_controller.hpp"

namespace wick::bench::st {

constexpr u32 rom_size = 0x40000;
/// The address range of the ST's original 192 KB ROM. It mirrors the ROM at `rom_start`, because programs read the TOS
/// version there.
constexpr u32 old_rom_start = 0xFC0000;
constexpr u32 old_rom_end = 0xFF0000;
constexpr u32 cartridge_start = 0xFA0000;
constexpr u32 hardware_start = 0xFF8000;

/// The CPU, the memory and the chipset, with the address decoding that connects them.
class Motherboard final : public cpu::m68k::Bus, public chipset::Board {
public:
    using Size = cpu::m68k::Size;

    /// `rom` must outlive the board. Its first `rom_code_size` bytes are code.
    Motherboard(const chipset::ChipsetOptions& options, u32 ram_size, ByteView rom, u32 rom_code_size);
    Motherboard(const Motherboard&) = delete;
    Motherboard& operator=(const Motherboard&) = delete;
    ~Motherboard() = default;

    /// Replaces the built-in ROM with a TOS `image` at `start`, and `cartridge`. Both must outlive the board.
    void map_external_rom(u32 start, ByteView image, ByteView cartridge);

    /// All the hardware's state except the RAM.
    struct State {
        cpu::m68k::State cpu;
        chipset::Chipset chipset;
        chipset::Monitor display;
        cpu::m68k::Vector last_acknowledged_vector{};
        chips::DiskSlot disk_slot;
        std::optional<u8> remapping_configuration;
    };
    State save_state() const {
        return {get_cpu(), chipset, display, last_acknowledged_vector, disk_slot, remapping_configuration_};
    }
    void restore_state(const State& state);

    Memory memory;
    const MemoryController memory_controller;
    chipset::Chipset chipset;
    FastBus core;
    chipset::Monitor display;
    /// Names the unsupported hardware that the program has started, or is null.
    const char* unsupported_feature = nullptr;
    cpu::m68k::Vector last_acknowledged_vector{};

    cpu::m68k::State& get_cpu() { return core.state; }
    const cpu::m68k::State& get_cpu() const { return core.state; }
    Cycles get_time() const { return get_cpu().clock.get_time(); }
    bool is_ste() const { return is_ste_; }
    bool is_rom(u32 address) const { return rom_.contains(address) || second_rom_.contains(address); }
    /// Returns whether `address` is in wick's own firmware: the built-in TOS, or the cartridge beside an external one.
    bool is_built_in_rom(u32 address) const {
        return second_rom_.contains(address) || (rom_.contains(address) && !has_external_rom_);
    }

    /// Returns whether the blitter shares the bus, in which case the CPU must report each of its cycles to the chipset.
    bool is_blitting() const { return is_blitting_; }
    /// Executes at least one instruction while the blitter shares the bus, and returns at `deadline` or earlier. It
    /// also returns at a mark, and when the PC leaves RAM. The run must not be recorded or traced.
    void run_during_blit(Cycles deadline);
    /// Lets a newly started blitter take the bus. Call it after each instruction or each run of the fast path.
    void update_blitting() {
        if (!is_blitting_ && chipset.is_blitter_active()) [[unlikely]] {
            start_blit();
        }
        is_blitting_ = chipset.is_blitter_active();
    }
    /// Lets the disk DMA take the bus. Call it at the same points as `update_blitting`.
    void update_disk_dma() {
        if (get_time() >= chipset.get_disk_event_time()) [[unlikely]] {
            run_disk_dma();
        }
    }

    void take_interrupt(unsigned level);

    // Host routines use these supervisor-mode accesses, which take no cycles. A word address must be even.
    u32 read_untimed(u32 address, Size size);
    bool write_untimed(u32 address, Size size, u16 value);
    /// Sets the PC to `address` and refills the prefetch queue. Takes no cycles.
    void set_pc(u32 address);
    /// Reads the byte at `address` with no side effect on any device.
    u8 peek_byte(u32 address) const;

    u32 read(u32 address, Size size, cpu::m68k::AddressSpace space) override;
    bool write(u32 address, Size size, u16 value) override;
    void run_idle_cycles(Cycles cycles) override;
    cpu::m68k::Vector acknowledge_interrupt(unsigned level) override;
    void reset_devices() override;

    ByteView get_ram() const override { return memory.get_bytes(); }
    chipset::Monitor& get_monitor() override { return display; }
    void watch_ram_writes(u32 address, u32 size) override { memory.watch_writes(address, size); }
    u16 read_dma_word(u32 address, Cycles& time) override;
    void write_dma_word(u32 address, u16 value, Cycles& time) override;
    std::span<u8> get_dma_ram(chipset::AddressSpan read, chipset::AddressSpan written) override;
    void record_blitter_batch(const chipset::BlitterBatch& batch) override;

private:
    struct RomWindow {
        u32 start = 0;
        u32 size = 0;
        ByteView bytes;

        bool contains(u32 address) const { return address - start < size; }
    };

    u32 load_from_rom(u32 address, Size size) const;
    /// Returns the offset in RAM of an `address` that is not below `core.get_direct_ram_size()`, if it has one.
    std::optional<u32> find_remapped_offset(u32 address) const;
    void set_remapping_configuration(std::optional<u8> configuration);
    /// Performs the access of the instruction at `pc`. `time` is the start of the bus cycle, and is advanced by the
    /// wait states.
    u32 load(u32 address, Size size, Cycles& time, u32 pc);
    bool store(u32 address, Size size, u16 value, Cycles& time, u32 pc);
    [[gnu::noinline]] void log_device_access(AccessKind kind, u32 address, Size size, u16 value, Cycles start, u32 pc);
    /// Returns whether an access can skip address decoding. This speeds up exception processing and code
    /// that runs during a blit, which do not use FastBus.
    bool can_access_ram_directly(u32 address) const {
        return address < core.get_direct_ram_size() && address >= core.get_lowest_address() &&
               !core.recorder.is_recording_values();
    }
    /// Returns whether an access can go directly to a palette register. Raster effects write the palette continuously.
    bool can_access_palette_directly(u32 address, Size size) const {
        return chipset::is_palette(address & address_mask) && size == Size::word && get_cpu().supervisor &&
               !is_blitting_ && !core.recorder.is_observing_devices();
    }
    [[gnu::noinline]] u32 read_slow_path(u32 address, Size size, cpu::m68k::AddressSpace space);
    [[gnu::noinline]] bool write_slow_path(u32 address, Size size, u16 value);
    void apply_reply(const chipset::BusReply& reply, Cycles& time);
    bool is_access_permitted(u32 address) const;
    Cycles begin_cycle(u32 address, bool waits_for_bus_slot);
    void end_cycle(Cycles start);
    void arbitrate_with_blitter();
    void start_blit();
    void run_disk_dma();
    Cycles get_blit_deadline() const;

    RomWindow rom_;
    RomWindow second_rom_;  ///< the mirror of the built-in ROM on an ST, or the cartridge beside an external ROM
    bool has_external_rom_ = false;
    std::optional<u8> remapping_configuration_;  ///< the value of $FF8001, if it does not describe the fitted RAM
    bool is_ste_;
    bool is_blitting_ = false;
    Cycles blit_deadline_ = 0;  ///< of `run_during_blit`
};

}  // namespace wick::bench::st
