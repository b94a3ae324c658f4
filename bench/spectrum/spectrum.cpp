// The Spectrum's run loop, which divides a run into slices for the Z80 core, and its checkpoints.

#include "bench/spectrum/spectrum.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "bench/spectrum/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::spectrum {
namespace {

/// Returns `rom_image` if its size is valid for `model`, and throws Error otherwise.
ByteView validate_rom_image(ByteView rom_image, Model model) {
    const u32 rom_count = model == Model::spectrum48 ? 1 : model == Model::plus3 ? 4 : 2;
    if (rom_image.size() != bank_size && rom_image.size() != rom_count * bank_size) {
        fail(diag::spectrum_rom_size, "the ROM image has {} bytes, but the {} needs an image of {}{} bytes",
             format_number(std::ssize(rom_image)), to_name(model),
             rom_count > 1 ? format_number(rom_count * bank_size) + " or " : "", format_number(bank_size));
    }
    return rom_image;
}

}  // namespace

struct Spectrum::SavedState final : CheckpointState {
    Bytes ram;
    HardwareState hardware;
    BoardVariant variant;
    RunState run_state;
    GuardedRegion guarded_region = GuardedRegion::none;
    BetaState beta_state = BetaState::absent;
    chips::DiskSlot disk_slot;
    std::string crash_reason;
    std::unique_ptr<const FirmwareInterface> firmware;
    std::optional<Video> video;  ///< set only during frame capture
    std::shared_ptr<const linker::object::Tape> tape;
    std::vector<MemoryRange> initialised_ranges;
};

Spectrum::Spectrum(Model machine_model, ByteView rom_image, std::unique_ptr<FirmwareInterface> firmware,
                   BetaSetup beta_setup)
    : firmware_(std::move(firmware)),
      beta_setup_(std::move(beta_setup)),
      has_built_in_rom_(firmware_->is_built_in()),
      board_(machine_model, validate_rom_image(rom_image, machine_model)) {
    firmware_->install_traps(board_.memory);
    board_.memory.set_stops(StopKind::trap, call_return_address, 1, true);
    reset(false);
}

Spectrum::Spectrum(const Spectrum& other)
    : Machine(other),
      firmware_(other.firmware_->clone()),
      beta_setup_(other.beta_setup_),
      has_built_in_rom_(other.has_built_in_rom_),
      run_state_(other.run_state_),
      crash_reason_(other.crash_reason_),
      base_checkpoint_(other.base_checkpoint_),
      is_firmware_dirty_(other.is_firmware_dirty_),
      tape_(other.tape_),
      initialised_ranges_(other.initialised_ranges_),
      board_(other.board_) {
    board_.sound_log = nullptr;
}

StopReason Spectrum::run(const RunLimit& limit, Recording* recording) {
    const cpu::z80::State& cpu = board_.cpu;
    board_.device_log = run_state_.is_booting ? nullptr : device_log_;
    while (!run_state_.termination_reason) {
        if (run_state_.is_in_call && cpu.pc == call_return_address) return StopReason::returned;
        if (board_.frame >= limit.frame) return StopReason::frame;
        if (board_.clock >= limit.clock) return StopReason::clock;
        // A slice must not overflow the recording, so filling its last eighth would take many short slices.
        if (recording != nullptr && recording->step_count >= recording->steps.size() - recording->steps.size() / 8)
            return StopReason::recording_full;

        if (board_.is_interrupt_requested() && cpu.can_accept_interrupt()) {
            if (const auto stop = handle_region_change()) return *stop;
            take_interrupt(recording);
            if (limit.stop_on_interrupt) return StopReason::interrupt;
            continue;
        }
        if (!cpu.is_halted && board_.memory.must_stop(cpu.pc)) {
            if (const auto stop = handle_stop_address(recording)) return *stop;
        }
        // While INT is asserted, the CPU may accept it after any instruction, so each slice is one instruction.
        const bool may_interrupt = board_.is_interrupt_requested() && (cpu.iff1 || cpu.iff2);
        const Cycles cycles_left =
            std::min<Cycles>(limit.clock - board_.clock, board_.timing.cycles_per_frame - board_.frame_cycle);
        run_slice(may_interrupt ? 1 : static_cast<u32>(cycles_left), recording);
    }
    return *run_state_.termination_reason;
}

void Spectrum::terminate_program(Termination termination) {
    run_state_.termination_reason = termination.reason;
    run_state_.has_used_unsupported_feature = termination.is_unsupported_feature;
    crash_reason_ = std::move(termination.crash_reason);
}

/// Handles the breakpoint, guarded region or trap that stopped the core before the instruction at PC.
std::optional<StopReason> Spectrum::handle_stop_address(Recording* recording) {
    const u32 address = board_.cpu.pc;
    const Memory& memory = board_.memory;
    if (board_.cpu.is_in_prefix_chain()) return std::nullopt;
    if (memory.has_stop(StopKind::breakpoint, address) && !std::exchange(run_state_.is_breakpoint_reported, true)) {
        return StopReason::breakpoint;
    }
    if (const auto stop = handle_region_change()) return stop;
    if (memory.has_stop(memory.get_trap_kind(), address)) {
        HostContext host(board_, recording);
        is_firmware_dirty_ = true;
        if (auto termination =
                memory.is_trdos_paged_in() ? firmware_->handle_trdos_trap(host) : firmware_->handle_trap(host))
            terminate_program(std::move(*termination));
    }
    return run_state_.termination_reason;
}

/// If PC has moved from ROM to RAM or back, guards the region that it has left, and validates an entry into the ROM.
std::optional<StopReason> Spectrum::handle_region_change() {
    const u32 address = board_.cpu.pc;
    Memory& memory = board_.memory;
    memory.update_beta_state(address);
    if (!memory.is_guarded(address)) return std::nullopt;
    if (memory.get_guarded_region() == GuardedRegion::ram) {
        memory.set_guarded_region(GuardedRegion::rom);
        return run_state_.is_booting ? std::optional(StopReason::returned) : std::nullopt;
    }
    memory.set_guarded_region(GuardedRegion::ram);
    if (memory.is_trdos_paged_in()) return std::nullopt;
    if (!has_built_in_rom_ || std::ranges::contains(run_state_.rom_resume_addresses, address)) return std::nullopt;
    HostContext host(board_);
    if (auto termination = firmware_->handle_rom_entry(host, run_state_.initial_iy))
        terminate_program(std::move(*termination));
    return run_state_.termination_reason;
}

void Spectrum::take_interrupt(Recording* recording) {
    run_state_.last_interrupt = {board_.clock, board_.cpu.pc, board_.cpu.sp};
    run_state_.is_breakpoint_reported = false;
    // A handler in RAM pages the TR-DOS ROM out, so it cannot return there.
    if (is_in_built_in_rom() && !board_.memory.is_trdos_paged_in()) {
        auto& addresses = run_state_.rom_resume_addresses;
        std::shift_right(addresses.begin(), addresses.end(), 1);
        addresses.front() = board_.cpu.pc;
    }
    board_.take_interrupt(recording);
}

void Spectrum::run_slice(u32 cycles, Recording* recording) {
    const Cycles start_clock = board_.clock;
    run_state_.is_breakpoint_reported = false;
    if (board_.cpu.is_halted) {
        board_.wait_in_halt(cycles, recording);
    } else {
        board_.run_slice(cycles, recording);
    }
    if (is_in_built_in_rom()) run_state_.firmware_cycles += board_.clock - start_clock;
}

void Spectrum::set_breakpoint(u32 address, bool is_enabled) {
    board_.memory.set_stops(StopKind::breakpoint, address & 0xFFFF, 1, is_enabled);
}

void Spectrum::set_pc(u32 address) {
    board_.cpu.pc = address & 0xFFFF;
    board_.cpu.is_halted = false;
    board_.cpu.boundary = cpu::z80::Boundary::normal;
    run_state_.is_breakpoint_reported = false;
}

void Spectrum::begin_call(u32 address) {
    HostContext(board_).push_word(call_return_address);
    set_pc(address);
    run_state_.is_in_call = true;
    run_state_.initial_iy = board_.cpu.get_pair(cpu::z80::IY);
    run_state_.termination_reason.reset();
    if (has_built_in_rom_) board_.memory.set_guarded_region(GuardedRegion::rom);
}

void Spectrum::seek_in_frame(Cycles cycle) {
    const Cycles frame_length = board_.timing.cycles_per_frame;
    board_.frame_cycle = static_cast<u32>((cycle % frame_length + frame_length) % frame_length);
    board_.interrupt_end = board_.timing.interrupt_length;
    if (board_.video.is_capturing()) board_.video.start_capture(board_.frame_cycle);
}

Checkpoint Spectrum::save_checkpoint() {
    const auto saved = std::make_shared<SavedState>();
    saved->ram = board_.memory.save_ram();
    saved->hardware = static_cast<const HardwareState&>(board_);
    saved->variant = board_.get_variant();
    saved->run_state = run_state_;
    saved->guarded_region = board_.memory.get_guarded_region();
    saved->beta_state = board_.memory.get_beta_state();
    saved->disk_slot = board_.disk_slot;
    saved->crash_reason = crash_reason_;
    saved->firmware = firmware_->clone();
    if (board_.video.is_capturing()) saved->video = board_.video;
    saved->tape = tape_;
    saved->initialised_ranges = initialised_ranges_;
    is_firmware_dirty_ = false;
    base_checkpoint_ = saved;
    return base_checkpoint_;
}

void Spectrum::restore_checkpoint(const Checkpoint& checkpoint) {
    if (!checkpoint) throw std::logic_error("restore_checkpoint: the checkpoint is null");
    if (checkpoint != base_checkpoint_) {
        // The dirty flags say nothing about this checkpoint, which may even be from another boot.
        const auto& new_base = dynamic_cast<const SavedState&>(*checkpoint);
        tape_ = new_base.tape;
        board_.tape = tape_.get();
        board_.set_variant(new_base.variant);
        initialised_ranges_ = new_base.initialised_ranges;
        new_base.firmware->install_traps(board_.memory);
        if (new_base.beta_state != BetaState::absent) connect_beta_disk();
        board_.memory.mark_ram_dirty();
        is_firmware_dirty_ = true;
        base_checkpoint_ = checkpoint;
    }
    const auto& saved = static_cast<const SavedState&>(*checkpoint);
    if (board_.paging != saved.hardware.paging) board_.memory.apply_paging(saved.hardware.paging);
    static_cast<HardwareState&>(board_) = saved.hardware;
    run_state_ = saved.run_state;
    board_.memory.set_guarded_region(saved.guarded_region);
    if (saved.beta_state != BetaState::absent || board_.disk_slot.disk) {
        board_.memory.set_beta_state(saved.beta_state);
        board_.disk_slot = saved.disk_slot;
    }
    board_.memory.restore_dirty_pages(saved.ram);
    if (crash_reason_ != saved.crash_reason) crash_reason_ = saved.crash_reason;
    if (std::exchange(is_firmware_dirty_, false)) firmware_->copy_state(*saved.firmware);
    if (saved.video) {
        board_.video = *saved.video;
    } else {
        board_.video.stop_capture();
    }
}

/// Returns PC, or the address of the HALT while the CPU is halted.
u32 Spectrum::get_pc() const { return (board_.cpu.pc - (board_.cpu.is_halted ? 1 : 0)) & 0xFFFF; }

void Spectrum::map_bank(Bank bank) {
    if (!has_banks() || bank == no_bank) return;
    const Paging current = board_.paging;
    board_.set_paging({static_cast<u8>((current.port_7ffd & ~7) | (bank & 7)), current.port_1ffd}, board_.frame_cycle);
}

void Spectrum::poke_byte(LinearAddress linear_address, u8 value) {
    if ((linear_address & 0xFFFF) < ram_start) {
        fail(diag::spectrum_rom_address, "cannot write to ${:04X}, which is in ROM; RAM starts at $4000",
             linear_address);
    }
    board_.memory.store_byte(board_.memory.get_linear_offset(linear_address), value);
}

void Spectrum::read_latches(std::vector<Latch>& latches) const {
    static constexpr std::array<std::string_view, 14> sound_registers{
        "AY register 0",  "AY register 1",  "AY register 2",  "AY register 3", "AY register 4",
        "AY register 5",  "AY register 6",  "AY register 7",  "AY register 8", "AY register 9",
        "AY register 10", "AY register 11", "AY register 12", "AY register 13"};
    latches = {{"the border", static_cast<u8>(board_.port_fe & 7)}, {"the interrupt mode", board_.cpu.interrupt_mode}};
    if (!has_banks()) return;
    latches.push_back({"port $7FFD", board_.paging.port_7ffd, true});
    latches.push_back({"port $1FFD", board_.paging.port_1ffd});
    for (std::size_t i = 0; i < sound_registers.size(); ++i)
        latches.push_back({sound_registers[i], board_.ay.get_registers()[i]});
}

MemoryRange Spectrum::get_screen_range() const {
    return {to_linear_address(0, static_cast<Bank>(board_.paging.get_screen_bank())), screen_size};
}

Bytes Spectrum::encode_screen_file() const {
    const ByteView screen = board_.get_display_state().screen;
    return {screen.begin(), screen.end()};
}

void Spectrum::set_frame_capture(bool is_enabled) {
    if (!is_enabled) board_.video.stop_capture();
    if (is_enabled && !board_.video.is_capturing()) board_.video.start_capture(board_.frame_cycle);
}

std::optional<LinearAddress> Spectrum::find_pixel_address(u32 x, u32 y) const {
    const std::optional<u32> offset = Video::find_pixel_offset(x, y);
    return offset ? std::optional(get_screen_range().start + *offset) : std::nullopt;
}

}  // namespace wick::bench::spectrum
