// embed_firmware NAMESPACE::NAME SOURCE OUTPUT.cpp: assembles SOURCE, and writes a C++ function NAME that returns its
// image.

#include <algorithm>
#include <cstdio>
#include <map>
#include <stdexcept>

#include "assembler/assemble.hpp"

namespace wick::bench::firmware::embedder {
namespace {

u32 get_section_address(const linker::object::Section& section) {
    if (!section.placement.address || !section.fixups.empty()) {
        throw std::logic_error("a firmware section has no fixed address or needs relocation; add an ORG");
    }
    return *section.placement.address;
}

std::string format_bytes(const linker::object::Object& object, u32& origin) {
    origin = ~u32{0};
    for (const linker::object::Section& section : object.sections) {
        if (!section.bytes.empty()) origin = std::min(origin, get_section_address(section));
    }
    Bytes image;
    for (const linker::object::Section& section : object.sections) {
        if (section.bytes.empty()) continue;
        const u32 offset = get_section_address(section) - origin;
        image.resize(std::max(image.size(), offset + section.bytes.size()), 0xFF);
        std::ranges::copy(section.bytes, image.begin() + offset);
    }
    std::string text;
    for (std::size_t i = 0; i < image.size(); ++i) text += fmt::format("{}{},", i % 32 == 0 ? "\n" : "", image[i]);
    return text;
}

std::string format_labels(const linker::object::Object& object) {
    std::map<std::string, u32> labels;
    for (const linker::object::ObjectSymbol& symbol : object.symbols) {
        if (symbol.kind != linker::object::SymbolKind::label || symbol.local) continue;
        const bool is_absolute = symbol.section == linker::object::ObjectSymbol::no_section;
        labels[symbol.name] = symbol.value + (is_absolute ? 0 : get_section_address(object.sections[symbol.section]));
    }
    std::string text;
    for (const auto& [name, address] : labels) text += fmt::format("\n{{\"{}\", {}}},", name, address);
    return text;
}

std::string format_spans(const linker::object::Object& object) {
    std::map<u32, linker::object::LineSpan> lines;
    for (const linker::object::Section& section : object.sections) {
        for (const linker::object::LineSpan& line : section.lines)
            lines[get_section_address(section) + line.start] = line;
    }
    std::string text;
    for (auto line = lines.begin(); line != lines.end();) {
        const u32 start = line->first;
        const bool is_code = line->second.is_code;
        u32 end = start;
        for (; line != lines.end() && line->first == end && line->second.is_code == is_code; ++line) {
            end += line->second.size;
        }
        text += fmt::format("\n{{{}, {}, {}}},", start, end - start, is_code);
    }
    return text;
}

void embed_firmware(std::string_view name, const Path& source, const Path& output) {
    const linker::object::Object object = assembler::assemble(source).object;
    u32 origin = 0;
    const std::string bytes = format_bytes(object, origin);
    const std::size_t separator = name.rfind("::");
    const std::string text =
        fmt::format(R"(// Generated from {}.
#include "bench/firmware/image.hpp"
namespace wick::bench::firmware::{} {{
const FirmwareImage& {}() {{
static constexpr u8 bytes[] = {{{}}};
static constexpr FirmwareLabel labels[] = {{{}}};
static constexpr FirmwareSpan spans[] = {{{}}};
static constexpr FirmwareImage image{{{}, bytes, labels, spans}};
return image;
}}
}}
)",
                    source.filename().string(), name.substr(0, separator), name.substr(separator + 2), bytes,
                    format_labels(object), format_spans(object), origin);
    write_file(output, as_bytes(text));
}

}  // namespace
}  // namespace wick::bench::firmware::embedder

int main(int argc, char** argv) {
    if (argc != 4) {
        std::fputs("usage: embed_firmware NAMESPACE::NAME SOURCE OUTPUT.cpp\n", stderr);
        return 2;
    }
    try {
        wick::bench::firmware::embedder::embed_firmware(argv[1], argv[2], argv[3]);
    } catch (const wick::Error& error) {
        std::fputs(render_diagnostics(error.get_diagnostics()).c_str(), stderr);
        return 1;
    } catch (const std::logic_error& error) {
        std::fprintf(stderr, "%s: error: %s\n", argv[2], error.what());
        return 1;
    }
}
