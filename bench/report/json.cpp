// The JSON reports of runs and tests. They are in one file because nlohmann-json is slow to compile.

#include <cmath>

#include "bench/report/diagnostic_ids.hpp"
#include "bench/report/json_values.hpp"
#include "bench/report/run_report.hpp"
#include "bench/report/test_report.hpp"
#include "support/limits.hpp"
#include "support/utf8.hpp"

namespace wick::bench::report {
namespace {

constexpr int suite_report_version = 1;

Json to_json_value(const session::Timing& timing) {
    Json json;
    json["count"] = timing.count;
    json["min"] = timing.min;
    json["mean"] = std::round(timing.get_mean() * 1000) / 1000;
    json["max"] = timing.max;
    json["worst_frame"] = timing.worst_frame;
    if (timing.includes_firmware) json["includes_firmware"] = true;
    if (timing.abandoned_count != 0) json["never_returned"] = timing.abandoned_count;
    return json;
}

Json to_json_value(const std::vector<Diagnostic>& diagnostics) {
    Json list = Json::array();
    for (const Diagnostic& diagnostic : diagnostics) {
        Json json;
        json["message"] = sanitize_text(diagnostic.message);
        if (!diagnostic.location.file.empty()) json["file"] = sanitize_text(diagnostic.location.file);
        if (diagnostic.location.line != 0) json["line"] = diagnostic.location.line;
        if (!diagnostic.notes.empty()) json["notes"] = to_json_value(diagnostic.notes);
        list.push_back(std::move(json));
    }
    return list;
}

Json to_json_value(const testing::TestResult& test, const testing::Measurement& measurement, const Baseline* baseline) {
    Json json;
    json["name"] = sanitize_text(measurement.name);
    json.update(to_json_value(measurement.timing));
    if (!measurement.is_budget) json.erase("worst_frame");
    if (measurement.limit) json[measurement.limit->is_exact ? "exact" : "budget"] = measurement.limit->cycles;
    if (const std::optional<Cycles> headroom = measurement.get_headroom()) json["headroom"] = *headroom;
    if (measurement.byte_count) json["bytes"] = *measurement.byte_count;
    if (const Baseline::Entry* previous =
            baseline && measurement.timing.count != 0 ? baseline->find_entry(test, measurement) : nullptr) {
        json["cycles_change"] = measurement.timing.max - previous->max_cycles;
        if (measurement.byte_count && previous->byte_count)
            json["bytes_change"] = *measurement.byte_count - *previous->byte_count;
    }
    return json;
}

Json to_json_value(const testing::TestResult& test, const Baseline* baseline) {
    Json json;
    json["file"] = sanitize_text(test.file.string());
    json["line"] = test.line;
    json["name"] = sanitize_text(test.name);
    if (test.model) json["machine"] = to_name(*test.model);
    json["passed"] = test.has_passed();
    json["times"] = Json::array();
    for (const testing::Measurement& measurement : test.measurements)
        json["times"].push_back(to_json_value(test, measurement, baseline));
    if (test.sweep) {
        json["sweep"]["calls"] = test.sweep->call_count;
        json["sweep"]["failed"] = test.sweep->failure_count;
        if (test.sweep->failure_count != 0) json["sweep"]["first_failing"] = test.sweep->first_failing_input;
        json["sweep"]["slowest"] = test.sweep->slowest_input;
    }
    if (test.speed_up) json["speed_up"] = std::round(*test.speed_up * 1000) / 1000;
    if (test.exit_code) json["exit_code"] = *test.exit_code;
    json["failures"] = to_json_value(test.failures);
    return json;
}

Json to_json_value(const RasterReport& raster, const debug::SourceMap& map) {
    const auto format_source = [&](LinearAddress pc) { return sanitize_text(map.format_location(pc)); };
    Json json{{"frame", raster.frame}, {"lines", Json::array()}, {"missed_borders", Json::array()}};
    for (const RasterLine& line : raster.lines) {
        Json& item = json["lines"].emplace_back();
        item["line"] = line.number;
        if (line.byte_count) item["bytes"] = *line.byte_count;
        item["writes"] = Json::array();
        for (const DeviceEvent& write : line.video_writes) {
            item["writes"].push_back({{"cycle", write.beam.cycle},
                                      {"address", write.address},
                                      {"value", write.value},
                                      {"source", format_source(write.pc.value_or(0))}});
        }
    }
    for (const debug::MissedBorder& miss : raster.missed_borders) {
        json["missed_borders"].push_back({{"line", miss.line},
                                          {"line_count", miss.line_count},
                                          {"bytes", miss.byte_count},
                                          {"expected_bytes", miss.expected_byte_count},
                                          {"cycles_late", miss.late_cycles},
                                          {"source", format_source(miss.pc)}});
    }
    return json;
}

}  // namespace

// "##[" can only occur in a string. It is escaped because GitHub's runner would execute it as a workflow command.
std::string dump_json(const Json& json) {
    std::string text = json.dump(2) + '\n';
    for (std::size_t position = 0; (position = text.find("##[", position)) != std::string::npos;)
        text.replace(position + 2, 1, "\\u005b");
    return text;
}

Json make_diagnostics_json(const std::vector<Diagnostic>& diagnostics) { return to_json_value(diagnostics); }

std::string format_suite_json(const testing::SuiteResult& suite, const Baseline* baseline) {
    Json json;
    json["version"] = suite_report_version;
    json["passed"] = std::ssize(suite.tests) - suite.count_failures();
    json["failed"] = suite.count_failures();
    json["tests"] = Json::array();
    for (const testing::TestResult& test : suite.tests) json["tests"].push_back(to_json_value(test, baseline));
    return dump_json(json);
}

Baseline read_baseline(const Path& path) {
    const Bytes bytes = read_file(path);
    const auto make_error = [&](std::string_view reason) {
        return Error(diag::invalid_baseline, {path.string()},
                     fmt::format("the file is not a valid report from 'wick test --json': {}", reason));
    };
    Baseline baseline;
    try {
        // nlohmann-json copies nested values recursively, so the depth is limited during parsing.
        const auto check_depth = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
            if (depth > limits::expression_depth) {
                throw make_error(fmt::format("it is nested more than {} levels deep", limits::expression_depth));
            }
            return true;
        };
        // nlohmann-json would convert a negative, fractional or oversized number without an error.
        const auto get_count = [&](const Json& object, const char* key) {
            const Json& value = object.at(key);
            if (value.is_number_unsigned() && std::in_range<i64>(value.get<u64>())) return value.get<i64>();
            throw make_error(fmt::format("the value of '{}' is not a non-negative 64-bit integer", key));
        };
        const Json json = Json::parse(as_text(bytes), check_depth);
        if (const i64 version = get_count(json, "version"); version != suite_report_version) {
            throw make_error(
                fmt::format("its version is {}, expected {}; generate it again", version, suite_report_version));
        }
        for (const Json& test : json.at("tests")) {
            for (const Json& measurement : test.at("times")) {
                if (measurement.at("count") == 0) continue;
                Baseline::Entry entry{test.at("file").get<std::string>(), test.at("name").get<std::string>(),
                                      measurement.at("name").get<std::string>(), get_count(measurement, "max")};
                if (measurement.contains("bytes")) entry.byte_count = get_count(measurement, "bytes");
                baseline.entries.push_back(std::move(entry));
            }
        }
    } catch (const Json::exception& error) {
        const std::string_view cause = error.what();
        throw make_error(trim(cause.substr(cause.find(']') + 1)));
    }
    return baseline;
}

std::string format_run_json(const RunReport& report) {
    const Machine& machine = report.session.get_machine();
    Json json;
    json["stop"] = session::get_name(report.result.end_reason);
    if (report.result.end_reason == session::RunEndReason::exited && report.session.get_cpu() == Cpu::m68000)
        json["exit_code"] = machine.get_exit_code();
    json["cycles"] = report.result.cycles;
    if (report.result.includes_firmware) json["includes_firmware"] = true;
    json["frames"] = machine.get_frame();
    if (report.result.end_reason == session::RunEndReason::until) {
        const BeamPosition beam = machine.get_beam_position();
        json["beam"] = {{"line", beam.line}, {"cycle", beam.cycle}, {"frame_cycle", machine.get_frame_cycle()}};
    }
    for (std::size_t i = 0; i < machine.get_registers().size(); ++i) {
        json["registers"][std::string(machine.get_registers()[i].name)] = machine.get_register(i);
    }
    json["peek"] = Json::array();
    for (const session::AddressRange& range : report.peek_ranges)
        json["peek"].push_back(to_hex(range.read_bytes(machine)));
    json["times"] = Json::object();
    for (std::size_t i = 0; i < report.request.timed_sections.size(); ++i) {
        json["times"][sanitize_text(report.request.timed_sections[i].name)] = to_json_value(report.result.timings[i]);
    }
    if (report.raster) json["raster"] = to_json_value(*report.raster, report.session.get_symbols());
    json["console"] = convert_to_valid_utf8(machine.get_console_text());
    if (!report.errors.empty()) json["errors"] = to_json_value(report.errors);
    return dump_json(json);
}

}  // namespace wick::bench::report
