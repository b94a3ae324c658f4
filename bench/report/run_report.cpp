#include "bench/report/run_report.hpp"

#include <algorithm>
#include <cmath>

#include "bench/session/message_format.hpp"
#include "support/message_format.hpp"

namespace wick::bench::report {
namespace {

std::string format_headline(const RunReport& report) {
    const Machine& machine = report.session.get_machine();
    const session::RunResult& result = report.result;
    const auto get_address_name = [&](const std::optional<session::Address>& address) {
        return address ? report.session.get_symbols().format_symbolic_address(address->resolve_linear_address(machine))
                       : std::string();
    };
    const std::string cycles =
        fmt::format("{}{} cycles", format_number(result.cycles), result.includes_firmware ? "*" : "");
    const std::string time_text = fmt::format("in frame {}, after {}", format_number(machine.get_frame()), cycles);
    switch (result.end_reason) {
    case session::RunEndReason::frames:
        return "ran " + format_count(machine.get_frame(), "frame") +
               (machine.is_deadlocked() ? fmt::format(", and {}", session::locked_up_description) : "");
    case session::RunEndReason::until:
        return fmt::format("reached {} {}", get_address_name(report.request.until), time_text);
    case session::RunEndReason::returned:
        return fmt::format("{} returned after {} ({} of a frame)", get_address_name(report.request.call), cycles,
                           format_percentage(result.cycles, machine.get_cycles_per_frame()));
    case session::RunEndReason::exited:
        return fmt::format("{}, after {}", session::format_exit_status(machine), cycles);
    case session::RunEndReason::limit: return "reached the cycle limit " + time_text;
    default:
        return (machine.has_used_unsupported_feature() ? "stopped at an unsupported feature " : "crashed ") + time_text;
    }
}

std::string format_registers(const Machine& machine, session::RunEndReason end_reason, bool use_colour) {
    constexpr std::string_view z80_layout = "af bc de hl ix iy sp pc / af' bc' de' hl' i r";
    constexpr std::string_view m68000_layout = "d0 d1 d2 d3 d4 d5 d6 d7 / a0 a1 a2 a3 a4 a5 a6 a7 / pc sr";
    std::string text;
    for (const std::string_view line :
         split(get_model_cpu(machine.get_model()) == Cpu::z80 ? z80_layout : m68000_layout, '/')) {
        for (const std::string_view name : split(trim(line), ' ')) {
            const std::optional<session::Cell> cell = session::find_register(machine, name);
            if (!cell || (name == "pc" && end_reason == session::RunEndReason::returned)) continue;
            text += fmt::format("  {} {:0{}X}", apply_style(name, TextStyle::faint, use_colour),
                                cell->read_value(machine), cell->bits / 4);
        }
        text += '\n';
    }
    return text;
}

std::string format_memory_dump(const RunReport& report, const session::AddressRange& range, bool use_colour) {
    constexpr u32 bytes_per_row = 16;
    const Bytes bytes = range.read_bytes(report.session.get_machine());
    std::string text;
    for (u32 offset = 0; offset < range.size; offset += bytes_per_row) {
        const LinearAddress address = range.start.resolve_linear_address(report.session.get_machine(), offset);
        text += fmt::format(
            "  {} ", apply_style(report.session.get_symbols().format_address(address), TextStyle::faint, use_colour));
        for (u32 i = offset; i < std::min(offset + bytes_per_row, range.size); ++i)
            text += fmt::format(" {:02x}", bytes[i]);
        text += '\n';
    }
    return text;
}

std::string format_timing_table(const RunReport& report, bool use_colour) {
    Table table({"cycles", "count", "min", "mean", "max", "worst frame", "of a frame"});
    std::string remarks;
    for (std::size_t i = 0; i < report.request.timed_sections.size(); ++i) {
        const std::string& name = report.request.timed_sections[i].name;
        const session::Timing& timing = report.result.timings[i];
        std::vector<Table::Entry> row = format_timing_entries(timing);
        row.insert(row.begin(), {name});
        row.push_back({timing.count == 0 ? "" : format_number(timing.worst_frame)});
        row.push_back({timing.count == 0
                           ? ""
                           : format_percentage(timing.max, report.session.get_machine().get_cycles_per_frame())});
        table.add_row(std::move(row));
        if (timing.abandoned_count != 0) {
            remarks += fmt::format("  {} did not return to its caller in {}\n", name,
                                   format_count(timing.abandoned_count, "call"));
        } else if (timing.count == 0) {
            remarks += fmt::format("  {} {}\n", name,
                                   timing.unfinished_cycles ? "began but never ended" : "was never reached");
        }
    }
    return table.format_text("  ", use_colour) + remarks;
}

}  // namespace

std::vector<Table::Entry> format_timing_entries(const session::Timing& timing) {
    if (timing.count == 0) return {{"0"}, {}, {}, {}};
    return {{format_number(timing.count)},
            {format_number(timing.min)},
            {format_number(std::llround(timing.get_mean()))},
            {format_number(timing.max) + (timing.includes_firmware ? "*" : ""), TextStyle::bold}};
}

std::string format_run_text(const RunReport& report, bool use_colour) {
    const Machine& machine = report.session.get_machine();
    std::string text = sanitize_text(session::normalize_console_text(machine.get_console_text()));
    if (!text.empty()) text += "\n\n";
    text +=
        apply_style(sanitize_text(format_headline(report)),
                    session::is_failure(report.result.end_reason) ? TextStyle::failure : TextStyle::bold, use_colour);
    text += '\n';
    if (report.result.end_reason == session::RunEndReason::until) {
        const BeamPosition beam = machine.get_beam_position();
        text += fmt::format("  the beam is at line {}, cycle {}: {} cycles after the frame interrupt\n", beam.line,
                            beam.cycle, format_number(machine.get_frame_cycle()));
    }
    if (const std::optional<std::string> load = machine.describe_pending_load()) text += "  " + *load + '\n';
    // A frame boundary is an arbitrary point in the program, so the cycles and registers are omitted.
    const bool is_frame_boundary = report.result.end_reason == session::RunEndReason::frames;
    if (!is_frame_boundary) text += format_registers(machine, report.result.end_reason, use_colour);
    if (!report.peek_ranges.empty()) text += '\n';
    for (const session::AddressRange& range : report.peek_ranges) text += format_memory_dump(report, range, use_colour);
    if (!report.request.timed_sections.empty()) text += '\n' + format_timing_table(report, use_colour);
    if ((report.result.includes_firmware && !is_frame_boundary) ||
        std::ranges::any_of(report.result.timings, &session::Timing::includes_firmware)) {
        text += apply_style(firmware_note, TextStyle::faint, use_colour) + '\n';
    }
    if (report.raster) text += '\n' + format_raster_text(*report.raster, report.session.get_symbols(), use_colour);
    return text;
}

}  // namespace wick::bench::report
