// Writes a profile as JSON, and as an HTML page that embeds the JSON for the scripts in page/ to render.
#include <map>
#include <nlohmann/json.hpp>

#include "bench/profiler/reports.hpp"
#include "bench/report/raster_report.hpp"
#include "bench/report/table.hpp"
#include "bench/spectrum/timing.hpp"
#include "bench/st/chipset/address_map.hpp"
#include "bench/st/chipset/glue.hpp"
#include "page_text.hpp"

namespace wick::bench::profiler {
namespace {

using Json = nlohmann::json;

Json make_cost_json(const Cost& cost) {
    Json result;
    result["busy"] = cost.busy;
    result["waits"] = cost.waits;
    result["idle"] = cost.idle;
    result["instructions"] = cost.instructions;
    return result;
}

void add_source(Json& item, const debug::SourceMap& map, linker::object::SourceLine source) {
    if (source.line == 0) return;
    item["file"] = map.get_location(source).file;
    item["line"] = source.line;
}

Json make_routines_json(const Profile& profile, const debug::SourceMap& map) {
    Json routines = Json::array();
    for (const Profile::Routine& routine : profile.routines) {
        Json& item = routines.emplace_back();
        item["name"] = routine.name;
        if (!routine.writers.empty()) item["written_by"] = routine.writers;
        item["address"] = map.to_cpu_address(routine.linear_address);
        item["own"] = make_cost_json(routine.own);
        item["inclusive"] = make_cost_json(routine.inclusive);
        item["calls"] = routine.calls;
        item["handles_interrupts"] = routine.handles_interrupts;
        add_source(item, map, routine.source);
    }
    return routines;
}

Json make_calls_json(const Profile& profile) {
    Json calls = Json::array();
    for (const Profile::CallEdge& edge : profile.edges) {
        Json& item = calls.emplace_back(make_cost_json(edge.cost));
        item["caller"] = edge.caller;
        item["callee"] = edge.callee;
        item["jump"] = edge.is_jump;
        item["calls"] = edge.calls;
    }
    return calls;
}

Json make_lines_json(const Profile& profile, const debug::SourceMap& map) {
    Json lines = Json::array();
    for (const Profile::Line& line : profile.lines) {
        Json& item = lines.emplace_back(make_cost_json(line.own));
        add_source(item, map, line.source);
        if (line.expanded.instructions != 0) item["expanded"] = make_cost_json(line.expanded);
        if (line.called != 0) item["called"] = line.called;
    }
    return lines;
}

Json to_summary_json(const Profile& profile, const debug::SourceMap& map) {
    Json result;
    result["version"] = 1;
    result["machine"] = to_name(profile.model);
    result["cycles"] = profile.total.get_total_cycles();
    if (profile.includes_firmware) result["includes_firmware"] = true;
    result["total"] = make_cost_json(profile.total);
    result["cycles_per_frame"] = profile.cycles_per_frame;
    result["routines"] = make_routines_json(profile, map);
    result["calls"] = make_calls_json(profile);
    result["lines"] = make_lines_json(profile, map);
    return result;
}

/// Returns an array of alternating routine indices and cycle counts. The index -1 means idle.
Json flatten_routine_cycles(const std::vector<Profile::RoutineCycles>& shares) {
    Json flat = Json::array();
    for (const Profile::RoutineCycles& share : shares) {
        flat.push_back(static_cast<i32>(share.routine));
        flat.push_back(share.cycles);
    }
    return flat;
}

/// Returns the cycle of line 0 at which the frame interrupt occurs.
Cycles get_interrupt_cycle(Model model) {
    return get_model_cpu(model) == Cpu::z80 ? 0 : st::chipset::get_vertical_blank_cycle(model == Model::ste);
}

/// Returns the cycle of the first pixel after the frame interrupt, the screen width in cycles and its height in lines.
std::array<Cycles, 3> get_screen_area(const Profile& profile) {
    if (get_model_cpu(profile.model) == Cpu::z80) {
        return {spectrum::get_timing(profile.model).first_pixel, spectrum::paper_cycles, spectrum::paper_lines};
    }
    const Cycles cycles_per_line = profile.cycles_per_line;
    if (cycles_per_line == 224) return {34 * cycles_per_line - 64, 160, 400};
    return {(cycles_per_line == 512 ? 63 : 34) * cycles_per_line - 8, 320, 200};
}

void add_listings(Json& data, const Profile& profile, const debug::SourceMap& map) {
    debug::SourceFileCache text(map);
    Json& sources = data["sources"] = Json::object();
    for (const Profile::Line& line : profile.lines) {
        Json& source = sources[map.get_location(line.source).file];
        if (!source.is_null()) continue;
        source = Json::array();
        for (const std::string& line_text : text.get_file_lines(line.source.file))
            source.push_back(report::sanitize_text(line_text));
    }
    Json& disassembly = data["disassembly"] = Json::array();
    for (const Profile::Instruction& instruction : profile.instructions) {
        if (instruction.source.line != 0) continue;
        Json& item = disassembly.emplace_back(make_cost_json(instruction.cost));
        item["routine"] = instruction.routine;
        item["text"] = map.format_address(instruction.linear_address) + "  " + instruction.text;
    }
}

Json make_raster_json(const debug::RasterFrame& frame, const Picture& picture, const debug::SourceMap& map) {
    const auto make_source_json = [&](LinearAddress pc) {
        Json item{{"location", map.format_location(pc)}};
        if (const linker::object::LineSpan* span = map.find_line_span(pc)) add_source(item, map, span->source);
        return item;
    };
    const debug::PictureArea area = debug::locate_picture(frame, picture);
    Json sites = Json::array(), writes = Json::array(), notes = Json::array();
    std::map<std::pair<std::string, std::string>, std::size_t> site_indexes;
    for (const DeviceEvent& write : frame.writes) {
        const LinearAddress pc = write.pc.value_or(0);
        const std::string target =
            st::chipset::is_palette(write.address) ? "palette" : report::get_write_target_name(write);
        const auto [site, is_new] = site_indexes.try_emplace({map.format_location(pc), target}, sites.size());
        if (is_new) sites.emplace_back(make_source_json(pc))["target"] = target;
        writes.push_back(
            {write.beam.line, write.beam.cycle, site->second, report::describe_device_write(write, map.get_cpu())});
    }
    for (const debug::MissedBorder& miss : debug::find_missed_borders(frame, map))
        notes.emplace_back(make_source_json(miss.pc))["text"] = debug::describe_missed_border(miss, map);
    return {{"frame", frame.number},
            {"line_count", frame.get_line_count()},
            {"cycles_per_line", frame.get_cycles_per_line()},
            {"area", {area.start, area.cycle_count, area.line_count}},
            {"sites", std::move(sites)},
            {"writes", std::move(writes)},
            {"notes", std::move(notes)}};
}

/// Serializes `json`, replacing invalid UTF-8, which symbol and file names may contain.
std::string serialize_json(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json to_summary_json(const Profile::Frame& frame) {
    Json result = make_cost_json(frame.cost);
    result["frame"] = frame.number;
    return result;
}

Json to_detailed_json(const Profile::Frame& frame) {
    Json result = to_summary_json(frame);
    result["start"] = frame.start;
    result["shares"] = flatten_routine_cycles(frame.shares);
    result["timeline"] = flatten_routine_cycles(frame.timeline);
    return result;
}

/// Appends the key "frames" to the serialized object in `text`, and then `suffix`. The frames are serialized one at a
/// time, because a JSON tree of all of them would need ten times the memory of the text.
void append_frames(std::string& text, const Profile& profile, Json (*convert_frame)(const Profile::Frame&),
                   std::string_view suffix) {
    text.erase(text.find_last_not_of('\n', text.size() - 2) + 1);
    text += ",\n  \"frames\": [";
    for (const Profile::Frame& frame : profile.frames)
        text += "\n    " + serialize_json(convert_frame(frame), -1) + ',';
    if (text.ends_with(',')) text.pop_back();
    text += "\n  ]\n}";
    text += suffix;
}

}  // namespace

std::string format_profile_json(const Profile& profile, const debug::SourceMap& map) {
    std::string text = serialize_json(to_summary_json(profile, map), 2);
    append_frames(text, profile, to_summary_json, "\n");
    return text;
}

std::string format_profile_html(const Profile& profile, const debug::SourceMap& map, std::string_view program,
                                const Picture& picture, const debug::RasterFrame& last_frame, const SoundPanel& sound) {
    Json data = to_summary_json(profile, map);
    data["program"] = program;
    data["waits_name"] = get_wait_state_name(profile.model);
    data["cycles_per_line"] = profile.cycles_per_line;
    data["screen_area"] = get_screen_area(profile);
    data["worst_frame"] = profile.busiest_frame_index;
    data["picture"] = to_hex(encode_png(picture));
    data["raster"] = make_raster_json(last_frame, picture, map);
    data["interrupt_cycle"] = get_interrupt_cycle(profile.model);
    data["sound"] = {{"first_frame", sound.first_frame}, {"peaks", sound.peaks}, {"notes", sound.notes}};
    add_listings(data, profile, map);

    const auto expand_template = [](std::string_view part) {
        return fmt::format(fmt::runtime(part), fmt::arg("style", page::style), fmt::arg("script", page::script));
    };
    constexpr std::string_view data_placeholder = "{data}";
    const std::size_t placeholder_position = page::html.find(data_placeholder);
    std::string text = expand_template(page::html.substr(0, placeholder_position));
    // Escaping "<" prevents the data from closing its script element.
    for (const char c : serialize_json(data, -1))
        text += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
    append_frames(text, profile, to_detailed_json,
                  expand_template(page::html.substr(placeholder_position + data_placeholder.size())));
    return text;
}

}  // namespace wick::bench::profiler
