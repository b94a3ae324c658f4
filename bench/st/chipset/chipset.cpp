// Advances the chipset in time: the beam, event scheduling, interrupts, and bus arbitration with the blitter.
#include "bench/st/chipset/chipset.hpp"

#include <algorithm>
#include <utility>

namespace wick::bench::st::chipset {
namespace {

constexpr unsigned horizontal_blank_level = 2;
constexpr unsigned vertical_blank_level = 4;
constexpr unsigned mfp_level = 6;
constexpr u8 first_autovector = 24;

}  // namespace

Chipset::Chipset(const ChipsetOptions& options)
    : is_ste_(options.is_ste),
      glue_(options.is_ste, {static_cast<Resolution>(options.resolution), !options.sixty_hertz}),
      shifter_(options.is_ste, glue_.get_mode().resolution),
      dma_sound_(shifter_.is_monochrome()) {
    mfp_.set_pin(monitor_pin, !shifter_.is_monochrome(), 0);
    schedule_events();
}

void Chipset::reset(Cycles now, Board& board) {
    run_chips(now, board);
    glue_.set_mode({shifter_.is_monochrome() ? Resolution::high : Resolution::low, false}, now);
    shifter_.set_mode_register(static_cast<u8>(glue_.get_mode().resolution), false, 0);
    glue_.set_counted_edge(false, now);
    horizontal_blank_pending_ = vertical_blank_pending_ = false;
    mfp_.reset(now);
    serial_ports_.update_keyboard([&](Ikbd& ikbd) { ikbd.reset(now); });
    for (u8 index = 0; index < sound_register::psg_count; ++index) {
        if (sound_port_.chip.get_registers()[index] != 0) log_sound_write(index, 0, now, board);
    }
    sound_port_ = {};
    disk_port_.reset(now, mfp_, board);
    schedule_events();
}

[[gnu::flatten]] void Chipset::advance_beam(Cycles now, Board& board) {
    do {
        switch (glue_.get_next_event()) {
        case Glue::Event::vertical_blank:
            vertical_blank_pending_ = true;
            shifter_.reload_counter();
            if (is_capturing_) board.get_monitor().end_frame();
            break;
        case Glue::Event::display_edge: mfp_.signal_timer_b_edge(glue_.get_next_event_time()); break;
        case Glue::Event::counter_reload: shifter_.reload_counter(); break;
        case Glue::Event::line_end: end_line(board); break;
        }
        const bool new_line = glue_.get_next_event() == Glue::Event::line_end;
        glue_.process_event();
        const bool needs_each_line = is_capturing_ || dma_sound_.is_playing() ||
                                     (mfp_.is_timer_b_counting_events() && glue_.is_line_displayed());
        if (new_line && !needs_each_line) {
            if (const int lines = glue_.skip_lines(now); lines != 0) shifter_.advance_lines(glue_, lines);
        }
    } while (now >= glue_.get_next_event_time());
}

void Chipset::end_line(Board& board) {
    horizontal_blank_pending_ = true;
    if (is_capturing_) {
        Monitor& monitor = board.get_monitor();
        if (glue_.get_line() + 1 == Monitor::get_first_line(glue_.get_frame_rate())) {
            monitor.begin_frame(shifter_.is_monochrome(), Monitor::get_first_cycle(glue_.get_frame_rate()),
                                shifter_.get_palette());
        } else if (monitor.is_drawing()) {
            monitor.draw_line(shifter_.make_scanline(glue_), board.get_ram());
        }
    }
    shifter_.advance_lines(glue_, 1);
    if (is_capturing_) watch_displayed_ram(board);
    if (dma_sound_.is_playing()) dma_sound_.fill_buffer(glue_.get_line_end(), mfp_, board, glue_.get_frame());
}

// The range starts early, because MOVEM tests only its lowest address. It includes the start of the next line, which
// is fetched during an instruction that starts on this one.
void Chipset::watch_displayed_ram(Board& board) const {
    constexpr u32 max_write_size = 64, max_line_size = 240, next_line_size = 80;
    const u32 address = shifter_.get_line_address(), margin = std::min(address, max_write_size);
    const u32 size = margin + max_line_size + 2 * shifter_.get_line_offset() + next_line_size;
    board.watch_ram_writes(address - margin, is_capturing_ && board.get_monitor().is_drawing() ? size : 0);
}

void Chipset::prepare_ram_write(u32 address, u32 size, Cycles now, Board& board) {
    run_video(now, board);
    if (!board.get_monitor().is_drawing() || !shifter_.has_fetched(address, glue_, now)) return;
    for (u32 i = 0; i < size; ++i) board.get_monitor().keep_fetched_byte(address + i, board.get_ram()[address + i]);
}

Cycles Chipset::get_next_mfp_request_time() const {
    Cycles input = never;
    if (const int lines = mfp_.get_timer_b_edges_to_interrupt(); lines != 0)
        input = glue_.get_earliest_edge_time(lines);
    if (mfp_.can_pin_interrupt(acia_pin)) input = std::min(input, serial_ports_.get_next_event_time());
    if (dma_sound_.is_playing() && (mfp_.can_pin_interrupt(monitor_pin) || mfp_.can_timer_a_input_interrupt())) {
        input = std::min(input, std::max(dma_sound_.get_earliest_end_time(), glue_.get_line_end()));
    }
    return std::min(mfp_.get_next_request_time(), input + Mfp::request_delay);
}

[[gnu::flatten]] void Chipset::schedule_events() {
    Cycles next = std::min(glue_.get_next_vertical_blank(), disk_port_.get_next_event_time());
    if (reads_memory_each_line()) next = std::min(next, glue_.get_line_end());
    next_event_times_[mfp_level / 2] = next;
    next = std::min(next, get_next_mfp_request_time());
    next_event_times_[vertical_blank_level / 2] = next;
    if (vertical_blank_pending_) next = 0;
    next_event_times_[horizontal_blank_level / 2] = next;
    next_event_times_[0] = horizontal_blank_pending_ ? 0 : std::min(next, glue_.get_line_end());
}

unsigned Chipset::catch_up(Cycles now, unsigned mask, Board& board) {
    if (mask < horizontal_blank_level || has_video_side_effects(now)) run_video(now, board);
    run_peripherals(now, board);
    const unsigned level = now >= mfp_.get_request_time() ? mfp_level
                           : vertical_blank_pending_      ? vertical_blank_level
                           : horizontal_blank_pending_    ? horizontal_blank_level
                                                          : 0;
    // The event remains due until `acknowledge_interrupt` schedules the next one.
    if (level > mask) return level;
    schedule_events();
    return 0;
}

// A request that arrives before the acknowledge cycle starts is included in it: the MFP supplies the vector of the
// higher priority, and a second blank interrupt is lost. For a blank interrupt, that cycle first waits for the E clock.
InterruptAcknowledgement Chipset::acknowledge_interrupt(unsigned level, Cycles now, Board& board) {
    const Cycles start = level == mfp_level ? now : now + get_e_clock_wait(now);
    const Cycles cycles = start - now + (level == mfp_level ? 12 : 10);
    InterruptAcknowledgement result{static_cast<u8>(first_autovector + level),
                                    is_blitter_active() ? report_cpu_idle(now, cycles, board) : now + cycles};
    is_entering_handler_ = blitter_.is_waiting_for_bus();
    if (level != mfp_level || has_video_side_effects(start)) run_video(start, board);
    run_peripherals(start, board);
    if (level == mfp_level) {
        result.vector = mfp_.acknowledge_interrupt(start);
    } else {
        (level == vertical_blank_level ? vertical_blank_pending_ : horizontal_blank_pending_) = false;
    }
    schedule_events();
    return result;
}

Cycles Chipset::run_blitter(Board& board) {
    constexpr Cycles arbitration = 4;
    const Cycles start = blitter_.get_burst_start();
    Cycles now = start + arbitration;
    const bool is_first_burst = mfp_.set_pin(blitter_pin, true, now);
    blitter_.begin_burst();
    // Pause at each line end if necessary, so that video and sound get the memory contents of that time.
    while (!blitter_.transfer_burst(now, reads_memory_each_line() ? glue_.get_line_end() : never, board))
        run_video(now, board);
    blitter_.end_burst();
    now += arbitration;
    if (!blitter_.is_busy()) mfp_.set_pin(blitter_pin, false, now);
    overlapped_cycles_ = now - start;
    if (is_first_burst || !blitter_.is_busy() || reads_memory_each_line()) schedule_events();
    return now;
}

Cycles Chipset::run_blitter_after_access(Cycles now, Board& board) {
    const Cycles delay = now - blitter_.get_burst_start();
    now = run_blitter(board);
    overlapped_cycles_ -= delay;
    return now;
}

Cycles Chipset::report_cpu_idle(Cycles now, Cycles cycles, Board& board) {
    // Hatari also counts the wait before an interrupt handler's second prefetch as internal cycles.
    if (cycles == 2 && std::exchange(is_entering_handler_, false)) cycles = 4;
    if (now >= blitter_.get_burst_start()) {
        // The instruction that started the blitter then made a prefetch, which was not reported.
        const Cycles delay = now - blitter_.get_burst_start();
        blitter_.count_cpu_access(now);
        now = run_blitter(board);
        for (const Cycles end = now + delay; now < end;) now = report_cpu_access(std::min(now + 4, end), board);
    }
    if (now + cycles >= blitter_.get_burst_start()) {
        cycles -= blitter_.get_burst_start() - now;
        now = run_blitter(board);
    }
    const Cycles overlapped = std::min(cycles, overlapped_cycles_);
    overlapped_cycles_ -= overlapped;
    return now + cycles - overlapped;
}

Cycles Chipset::run_disk_dma(Cycles now, Board& board) {
    run_chips(now, board);
    const Cycles stolen_cycles = disk_port_.take_stolen_cycles();
    schedule_events();
    return stolen_cycles;
}

void Chipset::change_disk(std::shared_ptr<const chips::FloppyDisk> disk, Cycles now, Board& board) {
    disk_port_.change_disk(std::move(disk), now, mfp_, board);
    schedule_events();
}

BeamPosition Chipset::get_beam_position(Cycles now) const {
    Glue glue = glue_;
    while (now >= glue.get_next_event_time()) {
        const bool is_line_end = glue.get_next_event() == Glue::Event::line_end;
        glue.process_event();
        if (is_line_end) glue.skip_lines(now);
    }
    return {static_cast<i16>(glue.get_line()), static_cast<i16>(std::max<Cycles>(now - glue.get_line_start(), 0)),
            glue.get_shape().length, static_cast<i16>(get_cycles_per_line()),
            static_cast<i16>(get_lines_per_frame(glue.get_frame_rate()))};
}

Cycles Chipset::seek_in_frame(Cycles cycle, Cycles now, Board& board) {
    run_chips(now, board);
    if (is_capturing_) board.get_monitor().discard_frame();
    cycle = cycle % get_cycles_per_frame() & ~1;
    now += (cycle - now) & 3;
    glue_.restart_frame(now - cycle);
    shifter_.reload_counter();
    // Run a copy, so that the skipped lines advance the video counter and have no other effect.
    Chipset scratch_copy = *this;
    scratch_copy.is_capturing_ = false;
    scratch_copy.mfp_ = Mfp(get_idle_mfp_pin_levels(is_ste_));
    scratch_copy.dma_sound_ = DmaSound(false);
    scratch_copy.run_video(now, board);
    glue_ = scratch_copy.glue_;
    shifter_ = scratch_copy.shifter_;
    horizontal_blank_pending_ = vertical_blank_pending_ = false;
    schedule_events();
    return now;
}

void Chipset::set_key(std::size_t index, bool is_down, Cycles now) {
    serial_ports_.catch_up(now, mfp_);
    serial_ports_.update_keyboard([&](Ikbd& ikbd) { ikbd.set_key(get_key(index), is_down, now); });
    schedule_events();
}

void Chipset::move_mouse(int x_distance, int y_distance, Cycles now) {
    serial_ports_.catch_up(now, mfp_);
    serial_ports_.update_keyboard([&](Ikbd& ikbd) { ikbd.move_mouse({x_distance, y_distance}, now); });
    schedule_events();
}

Bytes Chipset::make_screen_file(ByteView ram) const {
    Bytes file;
    append_be(file, static_cast<u32>(glue_.get_mode().resolution), 2);
    for (const u16 colour : shifter_.get_palette()) append_be(file, colour, 2);
    const std::size_t size = file.size() + screen_size;
    const ByteView screen_bytes = ram.subspan(std::min<std::size_t>(get_screen_base(), ram.size()));
    append(file, screen_bytes.first(std::min<std::size_t>(screen_bytes.size(), screen_size)));
    file.resize(size);
    return file;
}

void Chipset::set_capture(bool is_enabled, Cycles now, Board& board) {
    if (is_enabled == is_capturing_) return;
    run_video(now, board);
    board.get_monitor().discard_frame();
    is_capturing_ = is_enabled;
    watch_displayed_ram(board);
    schedule_events();
}

Monitor Chipset::draw_still_frame(ByteView ram) const {
    Monitor monitor;
    shifter_.draw_static_frame(glue_.get_mode().resolution, ram, monitor);
    return monitor;
}

Picture Chipset::render_picture(ByteView ram, const Monitor& monitor) const {
    return monitor.has_picture() ? monitor.render_picture() : draw_still_frame(ram).render_picture();
}

u64 Chipset::hash_picture(ByteView ram, const Monitor& monitor) const {
    return monitor.has_picture() ? monitor.hash_picture() : draw_still_frame(ram).hash_picture();
}

std::optional<u32> Chipset::get_pixel_address(u32 x, u32 y, const Monitor& monitor) const {
    return monitor.has_picture() ? monitor.get_pixel_address(x, y) : draw_still_frame({}).get_pixel_address(x, y);
}

}  // namespace wick::bench::st::chipset
