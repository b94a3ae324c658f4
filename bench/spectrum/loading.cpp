// Loads a program, a tape or a snapshot into a Spectrum. The firmware runs a tape's loader.

#include <algorithm>

#include "bench/spectrum/diagnostic_ids.hpp"
#include "bench/spectrum/spectrum.hpp"
#include "linker/formats/tap.hpp"
#include "linker/loaders/loader.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::spectrum {
namespace {

constexpr u8 halt_opcode = 0x76;
constexpr u32 default_stack_top = 0xFF00;
constexpr u32 min_stack_size = 64;

std::vector<MemoryRange> get_segment_ranges(const linker::object::Program& program, bool includes_bss) {
    std::vector<MemoryRange> ranges;
    for (const linker::object::Segment& segment : program.segments) {
        if (includes_bss || !segment.bytes.empty()) {
            ranges.push_back({to_linear_address(segment.address, segment.bank), segment.size});
        }
    }
    return ranges;
}

/// Returns the initial SP for a cold call: `default_stack_top` if the bytes below it are outside `used_ranges`, and
/// otherwise the end of the largest gap between them, in uncontended RAM if that has a large enough gap.
u32 choose_cold_stack_top(std::vector<MemoryRange> used_ranges) {
    const auto overlaps_default_stack = [](MemoryRange range) {
        return range.start < default_stack_top && range.start + range.size > default_stack_top - min_stack_size;
    };
    if (std::ranges::none_of(used_ranges, overlaps_default_stack)) return default_stack_top;
    used_ranges.push_back({0x10000, 1});
    std::ranges::sort(used_ranges, {}, &MemoryRange::start);
    MemoryRange largest_gap{default_stack_top, 0};
    for (const u32 lowest_address : {0x8000U, ram_start + screen_size, ram_start}) {
        u32 gap_start = lowest_address;
        for (const MemoryRange range : used_ranges) {
            if (range.start > gap_start + largest_gap.size && range.start <= 0x10000) {
                largest_gap = {gap_start, range.start - gap_start};
            }
            gap_start = std::max(gap_start, range.start + range.size);
        }
        if (largest_gap.size >= min_stack_size) break;
    }
    return (largest_gap.start + largest_gap.size) & 0xFFFF;
}

}  // namespace

std::optional<Bytes> find_rom_program(const linker::object::Medium& medium) {
    const auto* const program = std::get_if<linker::object::Program>(&medium);
    if (program == nullptr || program->cpu != Cpu::z80) return std::nullopt;
    u32 start = ram_start, end = 0;
    for (const linker::object::Segment& segment : program->segments) {
        if (segment.bytes.empty()) continue;
        start = std::min(start, segment.address);
        end = std::max(end, segment.address + segment.size);
    }
    if (start != 0 || end != ram_start) return std::nullopt;
    Bytes image(ram_start);
    for (const linker::object::Segment& segment : program->segments) {
        if (!segment.bytes.empty()) std::ranges::copy(segment.bytes, image.begin() + segment.address);
    }
    return image;
}

void Spectrum::reset(bool is_cold) {
    static_cast<HardwareState&>(board_) = {};
    board_.cpu.i = 0x3F;
    board_.cpu.interrupt_mode = 1;
    board_.interrupt_end = board_.timing.interrupt_length;
    board_.tape = nullptr;
    board_.set_variant({});
    board_.device_log = nullptr;
    board_.video.stop_capture();
    board_.memory.apply_paging(board_.paging);
    board_.memory.set_guarded_region(has_built_in_rom_ ? GuardedRegion::rom : GuardedRegion::none);
    board_.memory.clear_ram();
    reset_disk_interface();
    tape_.reset();
    run_state_ = {};
    crash_reason_.clear();
    firmware_->reset(is_cold);
    base_checkpoint_.reset();
}

void Spectrum::check_compatibility(const linker::object::Program& program) const {
    if (program.cpu != Cpu::z80) {
        fail(diag::spectrum_incompatible_medium, "a 68000 program cannot run on the {}; use --machine st or ste",
             to_name(get_model()));
    }
    for (const linker::object::Segment& segment : program.segments) {
        if (segment.size == 0) continue;
        if (segment.bank == no_bank && segment.address < ram_start && !segment.bytes.empty()) {
            fail(diag::spectrum_rom_address, "the program has bytes at ${:04X}, in ROM; use an ORG of $4000 or higher",
                 segment.address);
        }
        if (to_linear_address(segment.address, segment.bank) > 0xFFFF && !has_banks()) {
            fail(diag::spectrum_incompatible_medium,
                 "the program uses bank {}, which the 48k does not have; use --machine 128k", segment.bank);
        }
    }
}

void Spectrum::apply_snapshot(const linker::object::Snapshot& snapshot) {
    if (snapshot.model != Model::spectrum48 && !has_banks()) {
        fail(diag::spectrum_incompatible_medium, "a {0} snapshot cannot run on the 48k; use --machine {0}",
             to_name(snapshot.model));
    }
    board_.memory.fill_ram(snapshot.ram);
    Paging paging;
    if (snapshot.model != Model::spectrum48) paging.port_7ffd = snapshot.port_7ffd;
    if (snapshot.model == Model::plus3 && get_model() == Model::plus3) paging.port_1ffd = snapshot.port_1ffd;
    if (snapshot.model != Model::plus3 && paging.get_rom_index() == 2) paging.port_1ffd = 0;
    board_.set_paging(paging, 0);
    board_.set_variant({snapshot.is_issue_2, snapshot.has_late_timing});
    board_.port_fe = snapshot.border & 7;
    board_.ay = chips::Ay38912(chips::Ay38912::Variant::ay_3_8912, snapshot.ay);
    board_.ay.select_register(snapshot.ay_selected & 15);
    board_.frame_cycle = snapshot.frame_cycle % board_.timing.cycles_per_frame;
    // With interrupts enabled, the CPU has already taken this frame's interrupt, unless it is waiting for it.
    if (snapshot.iff1 && !snapshot.halted) board_.interrupt_end = 0;

    cpu::z80::State& cpu = board_.cpu;
    cpu = {.a = u32{snapshot.af} >> 8,
           .f = snapshot.af & 0xFFU,
           .shadow_af = snapshot.af2,
           .pc = snapshot.pc,
           .sp = snapshot.sp,
           .i = snapshot.i,
           .r = snapshot.r,
           .interrupt_mode = snapshot.interrupt_mode,
           .iff1 = snapshot.iff1,
           .iff2 = snapshot.iff2};
    cpu.set_pair(cpu::z80::BC, snapshot.bc);
    cpu.set_pair(cpu::z80::DE, snapshot.de);
    cpu.set_pair(cpu::z80::HL, snapshot.hl);
    cpu.set_pair(cpu::z80::IX, snapshot.ix);
    cpu.set_pair(cpu::z80::IY, snapshot.iy);
    cpu.set_shadow_pair(cpu::z80::BC, snapshot.bc2);
    cpu.set_shadow_pair(cpu::z80::DE, snapshot.de2);
    cpu.set_shadow_pair(cpu::z80::HL, snapshot.hl2);
    // Emulators disagree on whether a halted CPU's PC is at the HALT or after it.
    cpu.is_halted = snapshot.halted;
    if (snapshot.halted && HostContext(board_).peek_byte(cpu.pc) == halt_opcode) cpu.pc = (cpu.pc + 1) & 0xFFFF;
}

void Spectrum::boot(const linker::object::Medium& medium) {
    if (find_rom_program(medium)) return start_rom_program();
    if (const auto* program = std::get_if<linker::object::Program>(&medium)) {
        boot_program(*program);
    } else if (const auto* tape = std::get_if<linker::object::Tape>(&medium)) {
        boot_tape(*tape, linker::loaders::to_program(*tape));
    } else if (const auto* snapshot = std::get_if<linker::object::Snapshot>(&medium)) {
        reset(false);
        apply_snapshot(*snapshot);
        firmware_->adopt_snapshot(HostContext(board_));
        initialised_ranges_ = get_segment_ranges(linker::loaders::to_program(*snapshot), false);
    } else {
        boot_disk(std::get<linker::object::Floppy>(medium));
    }
}

/// Boots the tape that the linker would write for `program`, so that both start with the same machine state.
void Spectrum::boot_program(const linker::object::Program& program) {
    check_compatibility(program);
    if (beta_setup_.disk && boot_program_from_disk(program))
        return set_initialised_ranges(get_segment_ranges(program, false));
    std::optional<linker::object::Tape> tape;
    try {
        tape = linker::loaders::make_tape(program, "program");
    } catch (const Error&) {
        // The program leaves no memory for a loader, but it can still start from a snapshot.
        boot(linker::loaders::make_snapshot(program));
        reset_clock();
    }
    if (tape) boot_tape(*tape, program);
    set_initialised_ranges(get_segment_ranges(program, false));
}

std::vector<MemoryRange> Spectrum::boot_tape(const linker::object::Tape& tape,
                                             const linker::object::Program& contents) {
    if (contents.model) check_compatibility(contents);
    reset(false);
    const auto playable_tape = std::make_shared<linker::object::Tape>(tape);
    linker::formats::add_standard_signal(*playable_tape);
    tape_ = playable_tape;
    board_.tape = tape_.get();
    run_state_.is_booting = true;
    std::vector<MemoryRange> loaded_ranges = firmware_->boot_tape(*this, contents.entry);
    finish_boot();
    set_initialised_ranges(loaded_ranges);
    return loaded_ranges;
}

void Spectrum::finish_boot() {
    base_checkpoint_.reset();  // releases any checkpoint that the firmware saved
    if (!has_built_in_rom_) board_.memory.set_guarded_region(GuardedRegion::none);
    reset_clock();
}

/// Sets the time to the start of frame 0, with that frame's interrupt already taken, and clears the run state.
void Spectrum::reset_clock() {
    board_.tape_deck.reset_clock(board_.clock);
    board_.beta_disk.restart_clock(board_.clock);
    board_.clock = board_.frame = 0;
    board_.frame_cycle = board_.interrupt_end = 0;
    run_state_ = {};
}

void Spectrum::set_initialised_ranges(std::vector<MemoryRange> program_ranges) {
    initialised_ranges_ = std::move(program_ranges);
    firmware_->append_initialised_ranges(HostContext(board_), initialised_ranges_);
}

/// Resets a machine whose ROM is the program.
void Spectrum::start_rom_program() {
    reset(true);
    board_.cpu = {.a = 0xFF, .f = 0xFF, .sp = 0xFFFF};
    if (has_banks()) board_.set_paging({0, 0}, 0);
    initialised_ranges_.clear();
}

std::optional<std::string> Spectrum::describe_pending_load() const {
    if (!tape_ || run_state_.termination_reason) return std::nullopt;
    return board_.tape_deck.describe_wait(*tape_, board_.clock);
}

void Spectrum::load_cold(const linker::object::Medium& medium) {
    if (find_rom_program(medium)) {
        start_rom_program();
        board_.cpu = {.sp = default_stack_top};
        return;
    }
    if (const auto* program = std::get_if<linker::object::Program>(&medium)) return load_cold_program(*program);
    if (const auto* tape = std::get_if<linker::object::Tape>(&medium)) {
        return load_cold_program(firmware_->extract_program(*tape, get_model()));
    }
    boot(medium);
    const u32 snapshot_sp = get_sp();
    const Paging paging = board_.paging;
    static_cast<HardwareState&>(board_) = {.cpu = {.i = 0x3F, .interrupt_mode = 1}, .paging = paging};
    seek_in_frame(0);
    // A snapshot does not record which bytes belong to the program, so only zero bytes count as unused.
    const HostContext host(board_);
    bool is_unused = true;
    for (u32 address = default_stack_top - min_stack_size; address < default_stack_top; ++address) {
        is_unused = is_unused && host.peek_byte(address) == 0;
    }
    board_.cpu.sp = is_unused ? default_stack_top : snapshot_sp;
}

void Spectrum::load_cold_program(const linker::object::Program& program) {
    check_compatibility(program);
    reset(true);
    Memory& memory = board_.memory;
    for (const linker::object::Segment& segment : program.segments) {
        if (segment.bytes.empty()) continue;
        for (u32 offset = 0; offset < segment.size; ++offset) {
            const LinearAddress address = get_byte_address(segment, offset);
            if (address >= ram_start) memory.store_byte(memory.get_linear_offset(address), segment.bytes[offset]);
        }
    }
    if (HostContext host(board_); beta_setup_.disk) firmware_->prepare_cold_disk_access(host);
    board_.cpu.pc = program.entry & 0xFFFF;
    board_.cpu.sp = choose_cold_stack_top(get_segment_ranges(program, true));
    set_initialised_ranges(get_segment_ranges(program, false));
}

}  // namespace wick::bench::spectrum
