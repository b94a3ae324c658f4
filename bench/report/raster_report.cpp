#include "bench/report/raster_report.hpp"

#include <algorithm>
#include <ranges>

#include "bench/debug/scan_lines.hpp"
#include "bench/report/table.hpp"
#include "bench/st/chipset/address_map.hpp"

namespace wick::bench::report {
namespace {

std::string get_video_register_name(u32 address) {
    if (st::chipset::is_palette(address)) return fmt::format("colour {}", address / 2 % 16);
    switch (address & 0xFE) {
    case 0x00:
    case 0x02:
    case 0x0C: return "screen base";
    case 0x0A: return "frequency";
    case 0x0E: return "line offset";
    case 0x60: return "resolution";
    case 0x64: return "fine scroll";
    default: return "video counter";
    }
}

/// Formats everything about `line` except its number.
std::string format_raster_line_contents(const RasterLine& line, const debug::SourceMap& map) {
    std::string text = line.byte_count ? fmt::format(" {} bytes\n", *line.byte_count) : "\n";
    for (const DeviceEvent& write : line.video_writes) {
        text += fmt::format("  {:>5}  {:<34} {}\n", write.beam.cycle, describe_device_write(write, map.get_cpu()),
                            map.format_location(write.pc.value_or(0)));
    }
    return text;
}

}  // namespace

std::string get_write_target_name(const DeviceEvent& write) {
    switch (write.device) {
    case Device::video: return get_video_register_name(write.address);
    case Device::ula: return "ULA";
    case Device::paging: return "paging";
    case Device::psg: return "sound chip";
    case Device::dma_sound: return "DMA sound";
    case Device::blitter: return "blitter";
    case Device::mfp: return "MFP";
    case Device::floppy: return "floppy";
    case Device::keyboard_acia:
    case Device::midi_acia: return "ACIA";
    default: return "other";
    }
}

std::string describe_device_write(const DeviceEvent& write, Cpu cpu) {
    return fmt::format("${:0{}X} to {}${:04X} ({})", write.value, 2 * write.size, cpu == Cpu::z80 ? "port " : "",
                       write.address, get_write_target_name(write));
}

RasterReport make_raster_report(const debug::RasterFrame& frame, const debug::SourceMap& map) {
    RasterReport report{.frame = frame.number, .missed_borders = debug::find_missed_borders(frame, map)};
    const std::vector<debug::ScanLine> scan_lines = debug::replay_scan_lines(frame);
    for (int number = frame.first_line; number <= frame.last_line; ++number) {
        RasterLine& line = report.lines.emplace_back(number);
        if (number < std::ssize(scan_lines))
            line.byte_count = scan_lines[number].byte_count + scan_lines[number].scroll_byte_count;
    }
    for (const DeviceEvent& write : frame.writes | std::views::filter(debug::is_video_write)) {
        const auto line = std::ranges::lower_bound(report.lines, write.beam.line, {}, &RasterLine::number);
        if (line != report.lines.end() && line->number == write.beam.line) line->video_writes.push_back(write);
    }
    // An ST frame ends with the first cycles of line 0.
    std::ranges::stable_sort(report.lines.front().video_writes, {},
                             [](const DeviceEvent& write) { return write.beam.cycle; });
    return report;
}

std::string format_raster_text(const RasterReport& report, const debug::SourceMap& map, bool use_colour) {
    std::string text = apply_style(fmt::format("raster of frame {}", report.frame), TextStyle::bold, use_colour) + '\n';
    const std::size_t heading_size = text.size();
    for (auto first = report.lines.begin(); first != report.lines.end();) {
        const std::string contents = format_raster_line_contents(*first, map);
        const auto end = std::find_if(first + 1, report.lines.end(), [&](const RasterLine& line) {
            return format_raster_line_contents(line, map) != contents;
        });
        if (first->byte_count || !first->video_writes.empty()) {
            text += end == first + 1 ? fmt::format("line {}:", first->number)
                                     : fmt::format("lines {} to {}:", first->number, (end - 1)->number);
            text += sanitize_text(contents);
        }
        first = end;
    }
    if (text.size() == heading_size) text += "no video writes\n";
    if (!report.missed_borders.empty()) text += '\n';
    for (const debug::MissedBorder& miss : report.missed_borders) {
        text += apply_style(sanitize_text(debug::describe_missed_border(miss, map)), TextStyle::failure, use_colour);
        text += '\n';
    }
    return text;
}

}  // namespace wick::bench::report
