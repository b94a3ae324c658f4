// Writes profiles in the Callgrind and LCOV formats.
#include <algorithm>

#include "bench/profiler/reports.hpp"

// The formats are those of Valgrind's "Callgrind Format Specification" and of geninfo(1).
namespace wick::bench::profiler {
namespace {

/// Replaces the newlines in `text`, because a newline ends a name in both formats.
std::string replace_newlines(std::string_view text) {
    std::string result(text);
    std::ranges::replace(result, '\n', '?');
    return result;
}

std::string format_callgrind_file(const debug::SourceMap& map, linker::object::SourceLine line) {
    if (line.line == 0) return "???";
    // The format reads "(1) name" as the definition of an abbreviation, and skips leading blanks.
    const std::string name = replace_newlines(map.get_location(line).file);
    return name.starts_with('(') || name.starts_with(' ') || name.starts_with('\t') ? "./" + name : name;
}

std::string format_callgrind_costs(const Cost& cost) {
    return fmt::format("{} {} {} {}", cost.get_total_cycles(), cost.waits, cost.idle, cost.instructions);
}

i64 get_execution_count(const Profile& profile, const linker::object::LineSpan& span) {
    const auto instructions =
        std::ranges::equal_range(profile.instructions, span.start, {}, &Profile::Instruction::linear_address);
    const auto found = std::ranges::find(instructions, span.source, &Profile::Instruction::source);
    return found == instructions.end() ? 0 : found->cost.instructions;
}

std::string format_lcov_routines(const Profile& profile, const debug::SourceMap& map, u32 file) {
    std::string names;
    std::string counts;
    int found_count = 0;
    int hit_count = 0;
    for (const linker::object::LineSpan& span : map.get_line_spans()) {
        const debug::SourceMap::Label* label = map.find_preceding_label(span.start);
        if (!span.is_code || !label || label->linear_address != span.start) continue;
        if (label->source.file != file || label->source.line == 0) continue;
        const i64 execution_count = get_execution_count(profile, span);
        const linker::object::SourceLine first = span.get_outer_line();
        names += fmt::format("FN:{},{}\n", first.file == file ? first.line : label->source.line, label->name);
        counts += fmt::format("FNDA:{},{}\n", execution_count, label->name);
        ++found_count;
        hit_count += execution_count != 0 ? 1 : 0;
    }
    return fmt::format("{}{}FNF:{}\nFNH:{}\n", names, counts, found_count, hit_count);
}

}  // namespace

std::string format_callgrind_profile(const Profile& profile, const debug::SourceMap& map, std::string_view program) {
    std::vector<std::string> bodies(profile.routines.size());
    std::vector<std::string> files;
    files.reserve(profile.routines.size());
    for (const Profile::Routine& routine : profile.routines)
        files.push_back(format_callgrind_file(map, routine.source));
    const auto switch_file = [&](u32 routine, linker::object::SourceLine line) {
        const std::string file = format_callgrind_file(map, line);
        if (file != files[routine]) bodies[routine] += fmt::format("fi={}\n", file);
        files[routine] = file;
    };

    // Calls come first: callgrind_annotate would credit a call made from another file to a second routine.
    for (const Profile::CallEdge& edge : profile.edges) {
        const Profile::Routine& caller = profile.routines[edge.caller];
        const Profile::Routine& callee = profile.routines[edge.callee];
        linker::object::SourceLine site = caller.source;
        for (const linker::object::SourceLine line : {edge.expansion, edge.source}) {
            if (line.line != 0 && line.file == caller.source.file) site = line;
        }
        bodies[edge.caller] +=
            fmt::format("cfi={}\ncfn={}\ncalls={} {:#x} {}\n{:#x} {} {}\n", format_callgrind_file(map, callee.source),
                        callee.name, edge.calls, callee.linear_address, callee.source.line, edge.site, site.line,
                        format_callgrind_costs(edge.cost));
    }
    for (const Profile::Instruction& instruction : profile.instructions) {
        switch_file(instruction.routine, instruction.source);
        bodies[instruction.routine] += fmt::format("{:#x} {} {}\n", instruction.linear_address, instruction.source.line,
                                                   format_callgrind_costs(instruction.cost));
    }

    std::string text = fmt::format(
        "# callgrind format\nversion: 1\ncreator: wick\ncmd: {}\n{}positions: instr line\n"
        "event: Waits : Cycles lost to {}\nevents: Cycles Waits Idle Instructions\nsummary: {}\n",
        replace_newlines(program),
        profile.includes_firmware ? "desc: Note: (ROM) is built-in firmware, whose timing differs from the real ROM's\n"
                                  : "",
        get_wait_state_name(profile.model), format_callgrind_costs(profile.total));
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const Profile::Routine& routine = profile.routines[i];
        text += fmt::format("\nfl={}\nfn={}\n{}", format_callgrind_file(map, routine.source), routine.name, bodies[i]);
    }
    return text;
}

std::string format_lcov_coverage(const Profile& profile, const debug::SourceMap& map) {
    std::string text;
    for (auto line = profile.lines.begin(); line != profile.lines.end();) {
        const u32 file = line->source.file;
        const Path path = fs::absolute(map.get_location(line->source).file).lexically_normal();
        text +=
            fmt::format("TN:\nSF:{}\n{}", replace_newlines(path.string()), format_lcov_routines(profile, map, file));
        int found_count = 0;
        int hit_count = 0;
        for (; line != profile.lines.end() && line->source.file == file; ++line) {
            const i64 execution_count = line->own.instructions + line->expanded.instructions;
            text += fmt::format("DA:{},{}\n", line->source.line, execution_count);
            ++found_count;
            hit_count += execution_count != 0 ? 1 : 0;
        }
        text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", found_count, hit_count);
    }
    return text;
}

}  // namespace wick::bench::profiler
