#include "editor/lsp/routine_lenses.hpp"

#include <algorithm>
#include <set>

#include "assembler/isa/analysis/decoder.hpp"
#include "assembler/isa/analysis/routine_boundary.hpp"
#include "bench/testing/suite.hpp"
#include "support/message_format.hpp"

namespace wick::editor::lsp {
namespace {

std::string format_measurement(const bench::testing::Measurement& measurement) {
    const std::string cycles = format_number(measurement.timing.max);
    if (!measurement.limit) return cycles + " cycles";
    const std::string excess =
        *measurement.get_headroom() < 0 ? fmt::format(", {} over", format_number(-*measurement.get_headroom())) : "";
    return fmt::format("{} of {} cycles{}", cycles, format_number(measurement.limit->cycles), excess);
}

/// Orders measurements by their distance from a limit, and those without a limit by their cycles.
std::pair<bool, Cycles> get_severity(const bench::testing::Measurement& measurement) {
    return {measurement.limit.has_value(), -measurement.get_headroom().value_or(-measurement.timing.max)};
}

using linker::object::LineSpan;
using linker::object::ObjectSymbol;
using linker::object::Section;

/// Measures routines in an object. A program with errors or imports cannot be linked and loaded.
class RoutineMeter {
public:
    explicit RoutineMeter(const linker::object::Object& object) : object_(object) {
        for (const ObjectSymbol& symbol : object.symbols) {
            if (symbol.kind == linker::object::SymbolKind::label)
                label_addresses_.emplace(symbol.section, symbol.value);
        }
    }

    /// Returns the section of `label` and the index of its first line there, or nullopt if no code is at `label`.
    std::optional<std::pair<const Section*, std::size_t>> find_first_line(const ObjectSymbol& label) const {
        std::optional<std::pair<const Section*, std::size_t>> nearest;
        u32 nearest_distance = 0;
        const std::span<const Section> sections = object_.sections;
        const bool is_absolute = label.section == ObjectSymbol::no_section;
        for (const Section& section : is_absolute ? sections : sections.subspan(label.section, 1)) {
            u32 offset = static_cast<u32>(label.value);
            if (is_absolute) {
                const std::optional<u32> address =
                    section.run_address ? section.run_address : section.placement.address;
                if (!address) continue;
                offset -= *address;
                // Each bank of a Spectrum is 16 KiB, and a run address includes its bank.
                if (section.run_address && object_.cpu == Cpu::z80) offset %= 0x4000;
            }
            const auto line = std::ranges::lower_bound(section.lines, offset, {}, &LineSpan::start);
            if (line == section.lines.end() || line->start != offset) continue;
            // Banks and overlays share addresses, so the code that follows the label most closely in the text is its
            // own.
            const SourceLine source = line->get_outer_line();
            const u32 distance = source.file == label.source.file ? source.line - label.source.line : 1U << 31;
            if (nearest && distance >= nearest_distance) continue;
            nearest = {&section, static_cast<std::size_t>(line - section.lines.begin())};
            nearest_distance = distance;
        }
        return nearest && nearest->first->lines[nearest->second].is_code ? nearest : std::nullopt;
    }

    /// Returns the size of the routine at `label`, which starts with `lines` of `section`.
    u32 measure_size(const ObjectSymbol& label, const Section& section, std::span<const LineSpan> lines) const {
        const u32 base = static_cast<u32>(label.value) - lines.front().start;
        assembler::isa::analysis::RoutineBoundary boundary;
        u32 end = lines.front().start;
        for (const LineSpan& line : lines) {
            const u32 address = base + line.start;
            if (u64{line.start} + line.size > section.bytes.size() ||
                (boundary.is_end_label(address) &&
                 label_addresses_.contains({label.section, static_cast<i32>(address)})))
                break;
            end = line.start + line.size;
            if (!line.is_code) boundary.add_data();
            for (u32 offset = line.start; line.is_code && offset < end;) {
                const assembler::isa::Instruction instruction = assembler::isa::analysis::decode(
                    object_.cpu, ByteView(section.bytes).subspan(offset), base + offset);
                boundary.add_instruction(instruction);
                offset += instruction.size;
            }
        }
        return end - lines.front().start;
    }

private:
    const linker::object::Object& object_;
    std::set<std::pair<u32, i32>> label_addresses_;  ///< the section and the value of each label
};

}  // namespace

MeasuredCycles measure_routine_cycles(std::span<const SourceTest> tests) {
    if (tests.empty()) return {};
    bench::testing::SuiteOptions options{.writes_difference_images = false};
    for (const SourceTest& test : tests) {
        options.paths.push_back(test.file);
        options.filters.push_back(fmt::format("{}: {}", test.file.string(), test.name));
    }
    std::map<std::string, bench::testing::Measurement> worst_measurements;
    try {
        for (const bench::testing::TestResult& test : bench::testing::run_suite(options).tests) {
            // A filter also selects the tests whose names continue it, which may have another program.
            const auto is_same_test = [&](const SourceTest& other) {
                return other.file == test.file && other.name == test.name;
            };
            if (std::ranges::none_of(tests, is_same_test)) continue;
            for (const bench::testing::Measurement& measurement : test.measurements) {
                if (measurement.timing.count == 0) continue;
                // The name of a call's measurement is its key and then the routine.
                const auto [entry, is_new] = worst_measurements.try_emplace(
                    measurement.name.substr(measurement.name.rfind(' ') + 1), measurement);
                if (get_severity(measurement) > get_severity(entry->second)) entry->second = measurement;
            }
        }
    } catch (const Error&) {
        return {};  // a test file was deleted
    }
    MeasuredCycles summaries;
    for (const auto& [routine, measurement] : worst_measurements) summaries[routine] = format_measurement(measurement);
    return summaries;
}

std::vector<RoutineLens> list_routine_lenses(const Project& project, u32 file, const MeasuredCycles& measured_cycles,
                                             bool has_unsaved_changes) {
    const RoutineMeter meter(project.analysis.assembly.object);
    std::vector<RoutineLens> lenses;
    const Section* outer_section = nullptr;
    u32 outer_start = 0, outer_end = 0;
    for (const IndexedSymbol* label : project.get_index().list_file_symbols(file)) {
        if (label->kind != IndexedSymbol::Kind::label || label->is_local || label->object_symbol == nullptr) continue;
        const auto first_line = meter.find_first_line(*label->object_symbol);
        if (!first_line) continue;
        const auto [section, index] = *first_line;
        const u32 start = section->lines[index].start;
        const bool is_nested = section == outer_section && outer_start <= start && start < outer_end;
        const auto measurement = measured_cycles.find(label->name);
        if (is_nested && measurement == measured_cycles.end()) continue;
        const u32 size = meter.measure_size(*label->object_symbol, *section, std::span(section->lines).subspan(index));
        if (!is_nested) std::tie(outer_section, outer_start, outer_end) = std::tuple(section, start, start + size);
        std::string title = format_count(size, "byte");
        if (measurement != measured_cycles.end())
            title += fmt::format(", {}{}", measurement->second, has_unsaved_changes ? " when last saved" : "");
        lenses.push_back({project.get_index().get_definition_range(*label), std::move(title)});
    }
    return lenses;
}

}  // namespace wick::editor::lsp
