#pragma once

#include <algorithm>
#include <random>

#include "linker/formats/fat.hpp"
#include "linker/formats/tap.hpp"
#include "linker/formats/trd.hpp"
#include "support/diagnostics.hpp"

namespace wick::test {

inline Bytes parse_hex_bytes(std::string_view text) { return from_hex(text).value_or(Bytes()); }

/// Generates seeded random contents for each file format.
class RandomInputGenerator {
public:
    explicit RandomInputGenerator(u32 seed) : engine_(seed) {}

    u32 next_below(std::size_t limit) { return static_cast<u32>(engine_() % limit); }

    /// Returns `size` bytes in runs of varied length, often of the run markers of the compressed formats.
    Bytes make_bytes(std::size_t size) {
        Bytes result;
        while (result.size() < size) {
            const auto value =
                static_cast<u8>(std::array{0xEDU, 0xE5U, 0U, next_below(256), next_below(256)}[next_below(5)]);
            result.insert(result.end(), next_below(40) == 0 ? next_below(600) : next_below(6), value);
        }
        result.resize(size);
        return result;
    }

    linker::object::Tape make_random_tape() {
        linker::object::Tape result;
        for (u32 remaining_file_count = 1 + next_below(4); remaining_file_count != 0; --remaining_file_count)
            linker::formats::add_tape_file(result, {.name = "file"}, make_bytes(next_below(900)));
        return result;
    }

    linker::formats::TrdosDisk make_random_trdos_disk() {
        linker::formats::TrdosDisk result{make_name(8)};
        for (u32 remaining_file_count = 1 + next_below(9); remaining_file_count != 0; --remaining_file_count) {
            result.files.push_back({make_name(8), "BCD#"[next_below(4)], static_cast<u16>(next_below(0x10000)),
                                    static_cast<u16>(next_below(0x10000)), make_bytes(256 * next_below(256))});
        }
        return result;
    }

    std::vector<linker::formats::DiskFile> make_archive_members() {
        std::vector<linker::formats::DiskFile> result(1 + next_below(12));
        for (linker::formats::DiskFile& member : result) member = {make_name(32), make_bytes(next_below(200))};
        return result;
    }

    linker::object::Snapshot make_random_snapshot(Model model) {
        linker::object::Snapshot result{.model = model};
        for (u16* pair : {&result.af, &result.bc, &result.de, &result.hl, &result.af2, &result.bc2, &result.de2,
                          &result.hl2, &result.ix, &result.iy, &result.pc}) {
            *pair = static_cast<u16>(next_below(0x10000));
        }
        result.sp = static_cast<u16>(0x4002 + next_below(0xBFFE));
        result.i = static_cast<u8>(next_below(256));
        result.r = static_cast<u8>(next_below(256));
        result.interrupt_mode = static_cast<u8>(next_below(3));
        result.iff1 = result.iff2 = next_below(2) != 0;
        result.border = static_cast<u8>(next_below(8));
        result.frame_cycle = next_below(69888);
        result.ram = make_bytes(result.ram.size());
        if (model == Model::spectrum48) {
            for (const std::size_t bank : {1, 3, 4, 6, 7}) std::ranges::fill(result.get_bank(bank), 0);
            return result;
        }
        result.port_7ffd = static_cast<u8>(next_below(32));
        result.ay_selected = static_cast<u8>(next_below(16));
        std::ranges::copy(make_bytes(16), result.ay.begin());
        if (model == Model::plus3) result.port_1ffd = 4;
        return result;
    }

    std::vector<linker::formats::DiskFile> make_disk_files() {
        std::vector<linker::formats::DiskFile> result{
            {.path = "DEEP", .attributes = linker::formats::DiskFile::directory_attribute}};
        for (u32 i = 0, count = next_below(70); i < count; ++i)
            result.push_back({fmt::format("DEEP/F{}.X", i), make_bytes(next_below(3000))});
        result.push_back({"LAST", make_bytes(next_below(3) * 1024)});
        return result;
    }

    linker::object::Object make_object(Cpu cpu) {
        linker::object::Object result{.cpu = cpu,
                                      .files = {"main.s", std::string(250, 'i')},
                                      .tos_flags = next_below(8),
                                      .tos_symbols = linker::object::TosSymbols::long_names};
        for (u32 i = 0; i < 3; ++i) {
            linker::object::Section section{fmt::format("s{}", i),
                                            static_cast<linker::object::SectionKind>(i),
                                            {.alignment = 2U << next_below(3)},
                                            1200,
                                            i < 2 ? make_bytes(1200) : Bytes()};
            for (u32 offset = 2; i < 2 && offset < 1190; offset += 4 + 2 * next_below(200)) {
                section.fixups.push_back({offset, next_below(3), static_cast<i32>(next_below(99)),
                                          linker::object::FixupKind::absolute32, next_below(2) != 0,
                                          make_source_line()});
            }
            result.macro_calls.push_back({make_source_line(), next_below(i + 1), next_below(3)});
            section.lines.push_back({.size = 1200,
                                     .source = make_source_line(),
                                     .expansion = make_source_line(),
                                     .is_code = i == 0,
                                     .macro_call = i + 1,
                                     .repetition = next_below(3)});
            result.sections.push_back(section);
            result.symbols.push_back({.name = std::string(1 + next_below(22), static_cast<char>('a' + i)),
                                      .section = i,
                                      .global = i == 0,
                                      .source = make_source_line()});
        }
        result.symbols.push_back({.name = "number",
                                  .kind = linker::object::SymbolKind::constant,
                                  .value = -5,
                                  .source = make_source_line()});
        return result;
    }

private:
    std::string make_name(u32 max_length) {
        std::string result(1 + next_below(max_length), ' ');
        for (char& c : result) c = static_cast<char>('a' + next_below(26));
        return result;
    }

    linker::object::SourceLine make_source_line() { return {next_below(2), 1 + next_below(100'000)}; }

    std::mt19937 engine_;
};

inline std::string format_debug_info(const linker::object::DebugInfo& debug) {
    std::string text = join(debug.files, " ");
    for (const linker::object::Symbol& s : debug.symbols) {
        text += fmt::format("\n{} {} {} {} {} {} {}:{}", s.name, static_cast<int>(s.kind), s.value, s.bank,
                            s.section ? static_cast<int>(*s.section) : -1, s.global, s.source.file, s.source.line);
    }
    for (const linker::object::LineSpan& l : debug.lines) {
        text += fmt::format("\n{} {} {}:{} {}:{} {} {} {}", l.start, l.size, l.source.file, l.source.line,
                            l.expansion.file, l.expansion.line, l.is_code, l.macro_call, l.repetition);
    }
    for (const linker::object::ExpandedLine& call : debug.macro_calls)
        text += fmt::format("\n{}:{} {} {}", call.source.file, call.source.line, call.macro_call, call.repetition);
    return text;
}

/// Returns the ar header for `name`, followed by `body` padded to an even length.
inline std::string make_archive_member(std::string_view name, std::string_view body) {
    return fmt::format("{:48}{:<10}`\n{}{}", name, body.size(), body, body.size() % 2 != 0 ? "\n" : "");
}

}  // namespace wick::test
