#include "bench/debug/raster_recorder.hpp"

#include <algorithm>

#include "bench/spectrum/timing.hpp"
#include "bench/st/chipset/address_map.hpp"
#include "bench/st/chipset/glue.hpp"
#include "bench/st/chipset/monitor.hpp"
#include "bench/st/machine.hpp"

namespace wick::bench::debug {

Cycles RasterFrame::get_cycles_per_line() const {
    if (get_model_cpu(model) == Cpu::z80) return spectrum::get_timing(model).cycles_per_line;
    return st::chipset::get_line_length(initial_mode.get_rate());
}

int RasterFrame::get_line_count() const {
    if (get_model_cpu(model) == Cpu::m68000) return st::chipset::get_lines_per_frame(initial_mode.get_rate());
    return static_cast<int>(spectrum::get_timing(model).cycles_per_frame / get_cycles_per_line());
}

PictureArea locate_picture(const RasterFrame& frame, const Picture& picture) {
    const Cycles line_length = frame.get_cycles_per_line();
    if (get_model_cpu(frame.model) == Cpu::z80) {
        const Cycles cycle_count = picture.width / 2;
        const Cycles border_lines = (picture.height - spectrum::paper_lines) / 2;
        const Cycles border_cycles = (cycle_count - spectrum::paper_cycles) / 2;
        return {spectrum::get_timing(frame.model).first_pixel - border_lines * line_length - border_cycles, cycle_count,
                static_cast<int>(picture.height)};
    }
    using st::chipset::Monitor;
    const st::chipset::RefreshRate rate = frame.initial_mode.get_rate();
    const bool is_monochrome = rate == st::chipset::RefreshRate::mono;
    return {Monitor::get_first_line(rate) * line_length + Monitor::get_first_cycle(rate), is_monochrome ? 160 : 416,
            Monitor::get_row_count(is_monochrome)};
}

void RasterRecorder::begin_frame(const Machine& machine) {
    const int line = machine.get_beam_position().line;
    current_frame_ = {.model = machine.get_model(),
                      .number = machine.get_frame(),
                      .start_clock = machine.get_clock() - machine.get_frame_cycle(),
                      .first_line = line,
                      .last_line = line};
    if (get_model_cpu(machine.get_model()) == Cpu::z80) return;
    current_frame_.initial_mode = {st::chipset::to_resolution(machine.peek_byte(st::chipset::resolution_address)),
                                   st::chipset::is_fifty_hertz(machine.peek_byte(st::chipset::sync_mode_address))};
    if (machine.get_model() == Model::ste)
        current_frame_.initial_shifter = dynamic_cast<const st::StMachine&>(machine).get_shifter();
}

void RasterRecorder::begin_run(const Machine& machine) {
    finished_frame_.reset();
    begin_frame(machine);
}

void RasterRecorder::process_batch(const StepBatch& batch, const Machine& machine) {
    // The frames differ if observation starts later than the run.
    if (batch.frame != current_frame_.number) {
        current_frame_.number = batch.frame;
        current_frame_.start_clock = batch.clock - batch.frame_cycle;
        current_frame_.first_line = current_frame_.last_line = batch.beam.line;
        current_frame_.writes.clear();
    }
    for (const DeviceEvent& event : batch.device_events) {
        if (event.kind == AccessKind::write) current_frame_.writes.push_back(event);
    }
    if (machine.get_frame() == batch.frame) {
        const int line = machine.get_beam_position().line;
        current_frame_.last_line = line < current_frame_.last_line ? current_frame_.get_line_count() - 1 : line;
        return;
    }

    RasterFrame& finished = finished_frame_.emplace(std::move(current_frame_));
    finished.last_line = finished.get_line_count() - 1;
    begin_frame(machine);
    current_frame_.first_line = 0;
    // The last instruction of a frame may write after the next frame has begun.
    const auto next_frame_writes =
        std::ranges::lower_bound(finished.writes, current_frame_.start_clock, {}, &DeviceEvent::clock);
    current_frame_.writes.assign(next_frame_writes, finished.writes.end());
    finished.writes.erase(next_frame_writes, finished.writes.end());
    for (DeviceEvent& write : current_frame_.writes)
        write.beam.line = static_cast<i16>(write.beam.line % finished.get_line_count());
    if (on_frame_) on_frame_(finished);
}

}  // namespace wick::bench::debug
