#include "bench/session/raster_notes.hpp"

#include "bench/debug/missed_borders.hpp"
#include "bench/session/replay.hpp"

namespace wick::bench::session {
namespace {

bool is_border_colour_write(const DeviceEvent& write) {
    constexpr u32 colour_0_address = 0xFF8240;
    return write.device == Device::ula || (write.device == Device::video && write.address - colour_0_address < 2);
}

/// `pixel_time` is `line * cycles per line + cycle` of the pixel.
std::vector<Diagnostic> explain_border_colour(const debug::RasterFrame& frame, const debug::SourceMap& map,
                                              Cycles pixel_time) {
    const Cycles line_length = frame.get_cycles_per_line();
    std::vector<Diagnostic> notes;
    const auto add_note = [&](const DeviceEvent* write, std::string_view order) {
        if (write == nullptr) return;
        notes.push_back(map.make_diagnostic(
            write->pc.value_or(0),
            fmt::format("the beam reaches the pixel at line {}, cycle {}; the {} write of the border colour is here, "
                        "at line {}, cycle {}",
                        pixel_time / line_length, pixel_time % line_length, order, write->beam.line, write->beam.cycle),
            Severity::note));
    };
    const DeviceEvent* previous_write = nullptr;
    const DeviceEvent* next_write = nullptr;
    for (const DeviceEvent& write : frame.writes) {
        if (!is_border_colour_write(write)) continue;
        if (write.beam.line * line_length + write.beam.cycle > pixel_time) {
            next_write = &write;
            break;
        }
        previous_write = &write;
    }
    add_note(previous_write, "previous");
    add_note(next_write, "next");
    return notes;
}

}  // namespace

std::vector<Diagnostic> explain_raster(const Session& session, const RunRequest& request, const Picture& picture,
                                       const WrongPixel& pixel) {
    constexpr std::size_t max_note_count = 4;
    // The picture after a call is rendered from memory, so the beam has no part in it.
    if (request.call) return {};
    const debug::RasterFrame frame = record_last_frame(session, request);
    const debug::SourceMap& map = session.get_symbols();
    const debug::PictureArea area = debug::locate_picture(frame, picture);
    const Cycles line_length = frame.get_cycles_per_line();
    const Cycles pixel_time = area.start + Cycles{pixel.y} * area.line_count / picture.height * line_length +
                              pixel.x * area.cycle_count / picture.width;

    std::vector<Diagnostic> notes;
    for (const debug::MissedBorder& miss : debug::find_missed_borders(frame, map)) {
        if (miss.line > pixel_time / line_length || notes.size() == max_note_count) break;
        notes.push_back(map.make_diagnostic(miss.pc, debug::describe_missed_border(miss, map), Severity::note));
    }
    return notes.empty() && pixel.is_in_border ? explain_border_colour(frame, map, pixel_time) : notes;
}

}  // namespace wick::bench::session
