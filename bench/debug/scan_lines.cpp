#include "bench/debug/scan_lines.hpp"

#include "bench/st/chipset/address_map.hpp"

namespace wick::bench::debug {
namespace {

std::vector<ModeSwitch> find_mode_switches(const RasterFrame& frame) {
    std::vector<ModeSwitch> switches;
    st::chipset::VideoMode mode = frame.initial_mode;
    for (const DeviceEvent& write : frame.writes) {
        const st::chipset::VideoMode previous_mode = mode;
        const auto value = static_cast<u8>(write.size == 2 ? write.value >> 8 : write.value);
        const bool is_resolution = write.address == st::chipset::resolution_address;
        if (is_resolution) mode.resolution = st::chipset::to_resolution(value);
        if (write.address == st::chipset::sync_mode_address) mode.fifty_hertz = st::chipset::is_fifty_hertz(value);
        if (mode != previous_mode) switches.push_back({write.clock - frame.start_clock, is_resolution, mode, &write});
    }
    return switches;
}

void apply_mode_switch(st::chipset::Glue& glue, const ModeSwitch& mode_switch) {
    st::chipset::VideoMode mode = glue.get_mode();
    if (mode_switch.is_resolution) {
        mode.resolution = mode_switch.mode.resolution;
    } else {
        mode.fifty_hertz = mode_switch.mode.fifty_hertz;
    }
    glue.set_mode(mode, mode_switch.time);
}

/// Sets each line's `scroll_byte_count`, by replaying the writes to the scroll registers on `shifter`.
void count_scroll_bytes(const RasterFrame& frame, st::chipset::Shifter shifter, std::span<ScanLine> lines) {
    constexpr u32 scroll_registers = 0xFF8264;
    auto write = frame.writes.begin();
    for (ScanLine& line : lines) {
        const st::chipset::Glue& glue = line.initial_state;
        const Cycles end_clock = frame.start_clock + glue.get_line_start() + line.shape.length;
        for (; write != frame.writes.end() && write->clock < end_clock; ++write) {
            if (write->address / 2 != scroll_registers / 2) continue;
            const bool is_prefetch_register = write->size == 2 || write->address != scroll_registers;
            shifter.set_scroll(static_cast<u8>(write->value), is_prefetch_register, glue,
                               write->clock - frame.start_clock);
        }
        if (line.byte_count != 0) line.scroll_byte_count = shifter.get_extra_byte_count(line.shape);
        shifter.advance_lines(glue, 1);
    }
}

}  // namespace

std::vector<ScanLine> replay_scan_lines(st::chipset::Glue glue, std::span<const ModeSwitch> switches,
                                        std::size_t line_count) {
    std::vector<ScanLine> lines;
    auto next_switch = switches.begin();
    while (lines.size() < line_count) {
        ScanLine line{.number = glue.get_line(), .initial_state = glue};
        for (;;) {
            if (next_switch != switches.end() && next_switch->time < glue.get_next_event_time()) {
                apply_mode_switch(glue, *next_switch);
                line.switches.push_back(*next_switch++);
            } else if (glue.get_next_event() != st::chipset::Glue::Event::line_end) {
                glue.process_event();
            } else {
                break;
            }
        }
        line.shape = glue.get_shape();
        line.is_displayed = glue.is_line_displayed();
        line.byte_count = glue.is_fetching() ? line.shape.get_byte_count() : 0;
        lines.push_back(std::move(line));
        glue.process_event();
    }
    return lines;
}

std::vector<ScanLine> replay_scan_lines(const RasterFrame& frame) {
    if (get_model_cpu(frame.model) == Cpu::z80) return {};
    std::vector<ScanLine> lines = replay_scan_lines(st::chipset::Glue(frame.model == Model::ste, frame.initial_mode),
                                                    find_mode_switches(frame), frame.get_line_count());
    if (frame.initial_shifter) count_scroll_bytes(frame, *frame.initial_shifter, lines);
    return lines;
}

}  // namespace wick::bench::debug
