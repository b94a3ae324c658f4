// Decodes the ST's address space, and times each bus cycle that does not take the fast path.
#include "bench/st/motherboard.hpp"

#include "bench/cpu/m68k/exception_entry.hpp"

namespace wick::bench::st {
namespace {

using cpu::m68k::AddressSpace;
using cpu::m68k::bus_error_result;
using cpu::m68k::Size;

constexpr u32 memory_control_address = 0xFF8001;

constexpr chipset::Width to_width(Size size) {
    return size == Size::byte ? chipset::Width::byte : chipset::Width::word;
}

u32 load_or_open_bus(ByteView bytes, u32 offset, Size size) {
    if (offset >= bytes.size()) return cpu::m68k::get_mask(size);
    return size == Size::byte ? bytes[offset] : load_be16(&bytes[offset]);
}

/// The bus for entering an interrupt handler while no blit runs and no access is recorded. It reaches RAM directly.
class InterruptBus final : public cpu::m68k::Bus {
public:
    explicit InterruptBus(Motherboard& board) : board_(board) {}

    u32 read(u32 address, Size size, AddressSpace space) override {
        return is_ram(address) ? board_.core.memory.load(board_.get_cpu().clock, size, address)
                               : read_from_board(address, size, space);
    }
    bool write(u32 address, Size size, u16 value) override {
        if (!is_ram(address) || !board_.core.memory.is_page_dirty(address)) return write_to_board(address, size, value);
        board_.core.memory.store(board_.get_cpu().clock, size, address, value);
        return true;
    }
    void run_idle_cycles(Cycles cycles) override { board_.get_cpu().clock.advance(cycles); }
    cpu::m68k::Vector acknowledge_interrupt(unsigned level) override { return board_.acknowledge_interrupt(level); }
    void reset_devices() override { board_.reset_devices(); }

private:
    bool is_ram(u32 address) const {
        return address >= lowest_writable_address && address < board_.core.get_direct_ram_size();
    }
    [[gnu::noinline]] u32 read_from_board(u32 address, Size size, AddressSpace space) {
        return board_.read(address, size, space);
    }
    [[gnu::noinline]] bool write_to_board(u32 address, Size size, u16 value) {
        return board_.write(address, size, value);
    }

    Motherboard& board_;
};

[[gnu::noinline, gnu::flatten]] void take_interrupt_on_bus(Motherboard& board, unsigned level) {
    cpu::m68k::take_interrupt(board.get_cpu(), board, level);
}

}  // namespace

Motherboard::Motherboard(const chipset::ChipsetOptions& options, u32 ram_size, ByteView rom, u32 rom_code_size)
    : memory(ram_size),
      memory_controller(ram_size, options.is_ste),
      chipset(options),
      core(memory, *this, chipset, rom.first(rom_code_size)),
      rom_{rom_start, rom_size, rom},
      second_rom_{old_rom_start, options.is_ste ? 0 : old_rom_end - old_rom_start, rom},
      is_ste_(options.is_ste) {}

void Motherboard::map_external_rom(u32 start, ByteView image, ByteView cartridge) {
    rom_ = {start, static_cast<u32>(image.size()), image};
    second_rom_ = {cartridge_start, old_rom_start - cartridge_start, cartridge};
    has_external_rom_ = true;
}

u32 Motherboard::load_from_rom(u32 address, Size size) const {
    const RomWindow& window = rom_.contains(address) ? rom_ : second_rom_;
    return load_or_open_bus(window.bytes, address - window.start, size);
}

[[gnu::noinline]] std::optional<u32> Motherboard::find_remapped_offset(u32 address) const {
    return remapping_configuration_ ? memory_controller.translate_address(address, *remapping_configuration_)
                                    : std::nullopt;
}

[[gnu::noinline]] void Motherboard::set_remapping_configuration(std::optional<u8> configuration) {
    if (configuration && memory_controller.is_identity_mapping(*configuration)) configuration.reset();
    remapping_configuration_ = configuration;
    core.set_direct_ram_size(configuration ? 0 : memory.size());
}

void Motherboard::restore_state(const State& state) {
    // The display holds frames only while capture is enabled.
    const bool has_frames = chipset.is_capturing() || state.chipset.is_capturing();
    get_cpu() = state.cpu;
    chipset = state.chipset;
    if (has_frames) {
        display = state.display;
        chipset.watch_displayed_ram(*this);
    }
    disk_slot = state.disk_slot;
    last_acknowledged_vector = state.last_acknowledged_vector;
    is_blitting_ = chipset.is_blitter_active();
    if (state.remapping_configuration != remapping_configuration_)
        set_remapping_configuration(state.remapping_configuration);
}

void Motherboard::log_device_access(AccessKind kind, u32 address, Size size, u16 value, Cycles start, u32 pc) {
    DeviceEvent event{.clock = start + 4,
                      .address = address,
                      .pc = pc & address_mask,
                      .value = static_cast<u16>(value & cpu::m68k::get_mask(size)),
                      .size = static_cast<u8>(size),
                      .kind = kind};
    event.beam = chipset.get_beam_position(event.clock);
    chipset.identify_device(event);
    core.recorder.log_device_event(event);
}

inline void Motherboard::apply_reply(const chipset::BusReply& reply, Cycles& time) {
    time += reply.wait_states;
    if (reply.unsupported_feature != nullptr) unsupported_feature = reply.unsupported_feature;
    const bool must_end_run = unsupported_feature != nullptr || chipset.is_blitter_active();
    must_end_run ? core.end_run() : core.end_run_by_next_event();
}

inline u32 Motherboard::load(u32 address, Size size, Cycles& time, u32 pc) {
    if (address < core.get_direct_ram_size()) return load_or_open_bus(memory.get_bytes(), address, size);
    if (address >= hardware_start) {
        const chipset::BusReply reply = chipset.read(address, to_width(size), time, *this);
        apply_reply(reply, time);
        if (core.recorder.has_device_log()) [[unlikely]] {
            log_device_access(AccessKind::read, address, size, reply.value, time, pc);
        }
        return reply.bus_error ? bus_error_result : reply.value;
    }
    if (is_rom(address)) return load_from_rom(address, size);
    if (const auto offset = find_remapped_offset(address)) return load_or_open_bus(memory.get_bytes(), *offset, size);
    // A read from an unpopulated RAM bank returns the last prefetched word, which is still on the data bus.
    if (address < Memory::max_size) return get_cpu().irc & cpu::m68k::get_mask(size);
    if (address >= cartridge_start && address < old_rom_start) return cpu::m68k::get_mask(size);
    return bus_error_result;
}

inline bool Motherboard::store(u32 address, Size size, u16 value, Cycles& time, u32 pc) {
    core.recorder.record_access(AccessKind::write, address, size, value);
    if (address >= hardware_start) {
        const chipset::BusReply reply = chipset.write(address, to_width(size), value, time, *this);
        apply_reply(reply, time);
        if (core.recorder.has_device_log()) [[unlikely]] {
            // The GLUE latches the resolution without the shifter's wait states.
            const Cycles start = address == chipset::resolution_address ? time - reply.wait_states : time;
            log_device_access(AccessKind::write, address, size, value, start, pc);
        }
        if (address + cpu::m68k::get_byte_count(size) - 1 == memory_control_address) [[unlikely]] {
            set_remapping_configuration(static_cast<u8>(value));
        }
        return !reply.bus_error;
    }
    if (address < lowest_writable_address) return false;
    if (const auto offset = address < core.get_direct_ram_size() ? address : find_remapped_offset(address)) {
        const u32 byte_count = cpu::m68k::get_byte_count(size);
        if (memory.is_watched(*offset)) chipset.prepare_ram_write(*offset, byte_count, time, *this);
        store_be(memory.get_writable_bytes(*offset, byte_count).data(), value, byte_count);
    }
    return address < Memory::max_size;
}

bool Motherboard::is_access_permitted(u32 address) const {
    return get_cpu().supervisor || (address >= lowest_user_address && address < hardware_start);
}

inline Cycles Motherboard::begin_cycle(u32 address, bool waits_for_bus_slot) {
    if (address >= hardware_start) chipset.begin_instruction(get_cpu().start_clock.get_time());
    return waits_for_bus_slot ? (get_time() + 3) & ~3 : get_time();
}

inline void Motherboard::end_cycle(Cycles start) {
    get_cpu().clock.advance(4);
    get_cpu().clock.wait_until(start + 4);
    arbitrate_with_blitter();
}

inline void Motherboard::arbitrate_with_blitter() {
    if (is_blitting_) get_cpu().clock.wait_until(chipset.report_cpu_access(get_time(), *this));
}

u32 Motherboard::read(u32 address, Size size, AddressSpace space) {
    if (space == AddressSpace::instruction && !core.can_jump(address)) core.end_run();
    if (can_access_ram_directly(address)) {
        const u32 value = core.memory.load(get_cpu().clock, size, address);
        if (is_used_data(space)) core.recorder.record_access(AccessKind::read, address, size, 0);
        arbitrate_with_blitter();
        return value;
    }
    if (!can_access_palette_directly(address, size)) return read_slow_path(address, size, space);
    get_cpu().clock.advance_aligned(4);
    if (is_used_data(space)) core.recorder.record_access(AccessKind::read, address & address_mask, size, 0);
    return chipset.get_colour(address);
}

bool Motherboard::write(u32 address, Size size, u16 value) {
    if (core.polling_detector.has_candidate()) [[unlikely]] {
        core.polling_detector.discard_candidate();
        core.update_data_path();
    }
    if (can_access_palette_directly(address, size)) {
        get_cpu().clock.advance_aligned(4);
        chipset.set_colour(address, value, get_time(), *this);
        core.recorder.record_access(AccessKind::write, address & address_mask, size, 0);
        return true;
    }
    if (!can_access_ram_directly(address) || !core.memory.is_page_dirty(address))
        return write_slow_path(address, size, value);
    core.memory.store(get_cpu().clock, size, address, value);
    core.recorder.record_access(AccessKind::write, address, size, 0);
    arbitrate_with_blitter();
    return true;
}

[[gnu::flatten]] u32 Motherboard::read_slow_path(u32 address, Size size, AddressSpace space) {
    const bool is_fetch = space == AddressSpace::instruction;
    address &= address_mask;
    // ROM accesses do not wait for a bus slot. Instruction fetches from the built-in ROM do wait, so that a routine
    // takes the same time whether it returns to the ROM or to a program in RAM.
    Cycles time = begin_cycle(address, address < rom_start || (is_fetch && !has_external_rom_));
    const u32 value =
        is_access_permitted(address) ? load(address, size, time, get_cpu().instruction_address) : bus_error_result;
    if (value != bus_error_result && is_used_data(space))
        core.recorder.record_access(AccessKind::read, address, size, static_cast<u16>(value));
    end_cycle(time);
    if (address >= hardware_start && core.polling_detector.is_detecting()) {
        const Cycles deadline = is_blitting_ ? get_blit_deadline() : core.get_deadline();
        size == Size::byte ? core.polling_detector.process_read(get_cpu(), address, chipset, deadline)
                           : core.polling_detector.discard_candidate();
        core.update_data_path();
    }
    return value;
}

[[gnu::flatten]] bool Motherboard::write_slow_path(u32 address, Size size, u16 value) {
    address &= address_mask;
    Cycles time = begin_cycle(address, address < rom_start);
    const bool is_accepted =
        is_access_permitted(address) && store(address, size, value, time, get_cpu().instruction_address);
    end_cycle(time);
    return is_accepted;
}

void Motherboard::run_idle_cycles(Cycles cycles) {
    const Cycles start = get_time();
    get_cpu().clock.advance(cycles);
    if (is_blitting_) get_cpu().clock.wait_until(chipset.report_cpu_idle(start, cycles, *this));
}

[[gnu::flatten]] void Motherboard::take_interrupt(unsigned level) {
    if (is_blitting_ || core.recorder.is_recording_accesses()) return take_interrupt_on_bus(*this, level);
    InterruptBus bus(*this);
    cpu::m68k::take_interrupt(get_cpu(), bus, level);
}

cpu::m68k::Vector Motherboard::acknowledge_interrupt(unsigned level) {
    const chipset::InterruptAcknowledgement reply = chipset.acknowledge_interrupt(level, get_time(), *this);
    get_cpu().clock.advance(4);
    get_cpu().clock.wait_until(reply.end);
    return last_acknowledged_vector = static_cast<cpu::m68k::Vector>(reply.vector);
}

void Motherboard::reset_devices() {
    chipset.reset(get_time(), *this);
    core.end_run();
}

inline Cycles Motherboard::get_blit_deadline() const {
    return std::min(blit_deadline_, chipset.get_next_event_time(get_cpu().interrupt_mask));
}

void Motherboard::run_during_blit(Cycles deadline) {
    cpu::m68k::State& cpu = get_cpu();
    blit_deadline_ = deadline;
    if (!core.recorder.has_device_log()) core.polling_detector.begin_run();
    const auto can_continue = [&](u32 pc) {
        return get_time() < get_blit_deadline() && chipset.is_blitter_active() && unsupported_feature == nullptr &&
               cpu.activity == cpu::m68k::Activity::running && !cpu.tracing && pc % 2 == 0 &&
               can_access_ram_directly(pc) && !memory.has_mark(pc, Mark::breakpoint);
    };
    do {
        cpu.clock = cpu::m68k::Clock(get_time());
        cpu::m68k::step_instruction(cpu, *this);
    } while (can_continue(cpu.get_pc()));
    core.polling_detector.stop_detection();
}

void Motherboard::start_blit() {
    core.recorder.extend_step([&] {
        const Cycles start = get_time();
        get_cpu().clock.wait_until(chipset.report_cpu_idle(start, 0, *this));
        return get_time() - start;
    });
}

void Motherboard::run_disk_dma() {
    core.recorder.set_dma_master(BusMaster::disk_dma);
    core.recorder.extend_step([&] {
        const Cycles start = get_time();
        while (get_time() >= chipset.get_disk_event_time()) {
            const Cycles stolen_cycles = chipset.run_disk_dma(get_time(), *this);
            if (get_cpu().activity == cpu::m68k::Activity::running)
                get_cpu().clock.wait_until(get_time() + stolen_cycles);
        }
        return get_time() - start;
    });
    core.recorder.set_dma_master(BusMaster::blitter);
}

[[gnu::flatten]] u16 Motherboard::read_dma_word(u32 address, Cycles& time) {
    address &= address_mask;
    const u32 bus_value = load(address, Size::word, time, get_cpu().instruction_address);
    const auto value = static_cast<u16>(bus_value == bus_error_result ? 0 : bus_value);
    core.recorder.record_access(AccessKind::read, address, Size::word, value);
    core.recorder.mark_dma_access();
    return value;
}

[[gnu::flatten]] void Motherboard::write_dma_word(u32 address, u16 value, Cycles& time) {
    store(address & address_mask, Size::word, value, time, get_cpu().instruction_address);
    core.recorder.mark_dma_access();
}

std::span<u8> Motherboard::get_dma_ram(chipset::AddressSpan read, chipset::AddressSpan written) {
    const auto is_ram = [&](chipset::AddressSpan span) {
        return span.lowest >= lowest_writable_address && span.highest < core.get_direct_ram_size();
    };
    if (!is_ram(read) || !is_ram(written) || core.recorder.is_recording_values()) return {};
    if (memory.overlaps_watched_pages(static_cast<u32>(written.lowest), static_cast<u32>(written.highest))) return {};
    memory.get_writable_bytes(static_cast<u32>(written.lowest), static_cast<u32>(written.highest + 2 - written.lowest));
    return {memory.data(), memory.size()};
}

/// A batch occurs only if the Recording merges accesses, so `value` and `master` are left unset.
[[gnu::flatten]] void Motherboard::record_blitter_batch(const chipset::BlitterBatch& batch) {
    if (!core.recorder.is_recording_accesses()) return;
    for (u32 index = 0; index < batch.word_count; ++index) {
        const u32 destination = batch.destination + index * batch.destination_step;
        if (batch.reads_source)
            core.recorder.add_access(AccessKind::read, batch.source + index * batch.source_step, Size::word, 0);
        if (batch.reads_destination) core.recorder.add_access(AccessKind::read, destination, Size::word, 0);
        core.recorder.add_access(AccessKind::write, destination, Size::word, 0);
    }
}

u32 Motherboard::read_untimed(u32 address, Size size) {
    Cycles time = get_time();
    return load(address & address_mask, size, time, get_cpu().get_pc());
}

bool Motherboard::write_untimed(u32 address, Size size, u16 value) {
    Cycles time = get_time();
    return store(address & address_mask, size, value, time, get_cpu().get_pc());
}

void Motherboard::set_pc(u32 address) {
    const auto peek_word = [&](u32 word_address) {
        return u32{peek_byte(word_address)} << 8 | peek_byte(word_address + 1);
    };
    get_cpu().irc_address = address + 2;
    get_cpu().ir = peek_word(address);
    get_cpu().irc = peek_word(address + 2);
    get_cpu().activity = cpu::m68k::Activity::running;
}

u8 Motherboard::peek_byte(u32 address) const {
    address &= address_mask;
    if (address < core.get_direct_ram_size()) return memory.get_bytes()[address];
    if (is_rom(address)) return static_cast<u8>(load_from_rom(address, Size::byte));
    if (const auto offset = find_remapped_offset(address)) return memory.get_bytes()[*offset];
    if (address < hardware_start) return 0xFF;

    /// Discards the side effects of the chipset's catch-up during a peek.
    struct PeekBoard final : chipset::Board {
        explicit PeekBoard(ByteView ram_bytes) : bytes(ram_bytes) {}
        ByteView get_ram() const override { return bytes; }
        chipset::Monitor& get_monitor() override { return unused_monitor; }
        u16 read_dma_word(u32 /*address*/, Cycles& /*time*/) override { return 0; }
        void write_dma_word(u32 /*address*/, u16 /*value*/, Cycles& /*time*/) override {}

        ByteView bytes;
        chipset::Monitor unused_monitor;
    } peek_board(memory.get_bytes());
    peek_board.disk_slot = disk_slot;
    return chipset.peek_byte(address, get_time(), peek_board);
}

}  // namespace wick::bench::st
