#include "bench/spectrum/board.hpp"

#include <algorithm>
#include <utility>

namespace wick::bench::spectrum {
namespace {

constexpr u32 min_instruction_cycles = 4;
constexpr u32 max_observed_slice_length = std::min(4096U, cpu::z80::Clock::max_slice_length);
/// An access takes three T-states, and the last instruction of a slice may add four accesses after the deadline.
constexpr u32 max_access_count = max_observed_slice_length / 3 + 4;

}  // namespace

Board::Board(Model machine_model, ByteView rom)
    : memory(machine_model, rom),
      model(machine_model),
      timing(get_timing(machine_model)),
      video(timing),
      contention_(timing) {}

void Board::set_variant(BoardVariant variant) {
    if (variant == variant_) return;
    variant_ = variant;
    timing = get_timing(model);
    if (variant.has_late_timing && timing.has_ferranti_ula) {
        ++timing.first_pixel;
        ++timing.first_contended;
    }
    video = Video(timing);
    contention_ = Contention(timing);
}

/// Prepares a slice of at most `cycles`, shortened to lie entirely inside or outside the frame's contended period.
cpu::z80::Clock Board::begin_slice(u32 cycles) {
    cycles = std::min(cycles, cpu::z80::Clock::max_slice_length);
    const bool has_contended_period = timing.contended_banks != 0 || video.is_capturing();
    const bool is_contended = has_contended_period && contention_.is_active_at(frame_cycle);
    if (is_contended) {
        cycles = std::min({cycles, contention_.get_end() - frame_cycle, Contention::max_slice_length});
        slice.contention = contention_.get_wait_entry(frame_cycle) + cycles;
    } else if (has_contended_period) {
        cycles = std::min(cycles, contention_.get_start() - frame_cycle);
    }
    memory.set_contention(is_contended);
    slice.watched_screen_offset = get_screen_offset();
    slice.watched_size = video.is_capturing() ? screen_size : 0;
    const cpu::z80::Clock start(cycles);
    slice.frame_cycle_offset = frame_cycle - start.get_time();
    return start;
}

void Board::run_slice(u32 cycles, Recording* recording) {
    if (recording != nullptr) return run_observed(SliceKind::run_slice, cycles, *recording);
    const u32 end = run_plain_core(*this, begin_slice(cycles));
    advance_to(end + slice.frame_cycle_offset);
}

void Board::take_interrupt(Recording* recording) {
    if (recording != nullptr) return run_observed(SliceKind::take_interrupt, 1, *recording);
    const u32 end = interrupt_plain_core(*this, begin_slice(1));
    advance_to(end + slice.frame_cycle_offset);
}

void Board::run_observed(SliceKind kind, u32 cycles, Recording& recording) {
    if (recording.records_accesses) accesses_.resize(max_access_count);

    // The slice is too short to overflow the step buffer, so the core needs no bounds check for each step.
    const auto max_cycles = std::min<std::size_t>(
        (recording.steps.size() - recording.step_count) * min_instruction_cycles, max_observed_slice_length);
    const cpu::z80::Clock start = begin_slice(std::min(cycles, static_cast<u32>(max_cycles)));
    slice.first_step = recording.steps.data();
    slice.step = &recording.steps[recording.step_count];
    slice.step_start = start.get_time();
    slice.access = recording.records_accesses ? accesses_.data() : nullptr;

    const u32 end =
        kind == SliceKind::run_slice ? run_observed_core(*this, start) : interrupt_observed_core(*this, start);

    recording.step_count = slice.step - slice.first_step;
    slice.step = nullptr;
    if (recording.records_accesses) recording.accesses.insert(recording.accesses.end(), accesses_.data(), slice.access);
    advance_to(end + slice.frame_cycle_offset);
}

/// Advances a halted CPU by at least `cycles`. It repeatedly fetches the byte after the HALT, which may be contended.
void Board::wait_in_halt(u32 cycles, Recording* recording) {
    const u32 end = frame_cycle + cycles;
    u32 cycle = frame_cycle;
    u32 fetches = 0;
    const auto fetch_until = [&](u32 target) {
        const u32 count = target > cycle ? (target - cycle + 3) / 4 : 0;
        cycle += count * 4;
        fetches += count;
    };
    if (memory.is_in_contended_bank(cpu.pc)) {
        fetch_until(std::min(end, contention_.get_start()));
        const u32 contended_end = std::min(end, contention_.get_end());
        // Once the fetches end at the same position in two consecutive lines, every later line repeats that pattern.
        while (cycle < contended_end) {
            const u32 line_end = cycle + timing.cycles_per_line;
            const u32 previous_fetches = fetches;
            for (; cycle < std::min(line_end, contended_end); ++fetches)
                cycle += contention_.get_wait_cycles(cycle) + 4;
            if (cycle != line_end || cycle >= contended_end) continue;
            const u32 lines = (contended_end - cycle) / timing.cycles_per_line;
            cycle += lines * timing.cycles_per_line;
            fetches += lines * (fetches - previous_fetches);
        }
    }
    fetch_until(end);
    cpu.r = cpu::z80::State::advance_refresh(cpu.r, fetches);
    if (recording != nullptr) {
        const u32 length = cycle - frame_cycle;
        recording->steps[recording->step_count++] = {memory.to_linear((cpu.pc - 1) & 0xFFFF), cpu.sp, length,
                                                     static_cast<u16>(length - fetches * 4), StepKind::idle};
    }
    advance_to(cycle);
}

void Board::advance_to(u32 cycle) {
    clock += cycle - frame_cycle;
    frame_cycle = cycle;
    capture_until(cycle);
    if (frame_cycle < timing.cycles_per_frame) return;
    if (video.is_capturing()) video.finish_frame();
    frame_cycle -= timing.cycles_per_frame;
    interrupt_end = timing.interrupt_length;
    ++frame;
}

DisplayState Board::get_display_state() const {
    return {memory.get_bank(paging.get_screen_bank()).first(screen_size), static_cast<u8>(port_fe & 7), frame};
}

void Board::capture_until(u32 cycle) {
    if (!video.is_capturing()) return;
    video.capture_until(cycle, get_display_state(),
                        std::span(screen_writes).first(std::exchange(slice.screen_write_count, 0)));
}

}  // namespace wick::bench::spectrum
