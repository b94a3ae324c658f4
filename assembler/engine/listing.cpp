#include "assembler/engine/listing.hpp"

#include <bit>
#include <ranges>

#include "assembler/engine/section_writer.hpp"
#include "assembler/isa/analysis/cycle_clock.hpp"

namespace wick::assembler::engine {
namespace {

/// Builds the text of a listing. It pads the columns directly, because fmt::format would take most of the time.
class ListingBuilder {
public:
    explicit ListingBuilder(Cpu cpu)
        : bytes_per_row(cpu == Cpu::z80 ? 4 : 10), address_digits_(cpu == Cpu::z80 ? 4 : 6) {}

    void add_row(std::string_view line, std::string_view address, std::string_view bytes, std::string_view cycles,
                 std::string_view source) {
        std::array<char, 128> columns;
        columns.fill(' ');
        std::size_t size = 0;
        const auto add_column = [&](std::string_view field, std::size_t width, bool is_right_aligned, std::size_t gap) {
            width = std::max(width, field.size());
            field.copy(&columns[size + (is_right_aligned ? width - field.size() : 0)], field.size());
            size += width + gap;
        };
        add_column(line, 7, true, 1);
        add_column(address, address_digits_, false, 2);
        add_column(bytes, bytes_per_row * 2, false, 1);
        add_column(cycles, 7, true, 2);
        text.append(columns.data(), size) += source;
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }

    /// Adds a row with an address. If `bytes` is empty, the bytes column shows `placeholder`.
    void add_row(std::string_view line, u32 address, ByteView bytes, std::string_view placeholder,
                 std::string_view cycles, std::string_view source) {
        std::array<char, 8 + 20> digits;
        char* end = write_hex(digits.data(), address,
                              std::max<std::size_t>(address_digits_, (std::bit_width(address) + 3) / 4));
        const std::string_view address_text(digits.data(), end);
        for (const u8 byte : bytes | std::views::take(bytes_per_row)) end = write_hex(end, byte, 2);
        add_row(line, address_text, bytes.empty() ? placeholder : std::string_view(address_text.end(), end), cycles,
                source);
    }

    const std::size_t bytes_per_row;
    std::string text;

private:
    static char* write_hex(char* destination, u32 value, std::size_t digits) {
        while (digits-- != 0) *destination++ = "0123456789ABCDEF"[value >> 4 * digits & 15];
        return destination;
    }

    std::size_t address_digits_;
};

/// Formats the cycles that `code` adds to `clock`.
std::string format_cycles(ByteView code, isa::analysis::CycleClock& clock) {
    // After code with a variable time, the bus phase is unknown, so no pairing is assumed.
    if (clock.get_aligned_time().min != clock.get_aligned_time().max) clock.time = {};
    const Cycles start = clock.get_aligned_time().min;
    clock.add_code(code);
    const isa::CycleRange cost{clock.get_aligned_time().min - start, clock.get_aligned_time().max - start};
    return cost.min == cost.max ? std::to_string(cost.min) : fmt::format("{}-{}", cost.min, cost.max);
}

}  // namespace

void Listing::add_line(const Frame& frame, u32 index) {
    const parser::Source& source = *frame.source;
    const parser::Line& line = source.lines[index];
    const u32 number = source.get_line_number(index);
    const bool is_last_segment = index + 1 == source.lines.size() || source.get_line_number(index + 1) != number;
    std::string_view text = source.get_segment_text(line);
    if (is_last_segment) {
        const std::string_view rest = source.get_text().substr(line.offset);
        text = rest.substr(0, rest.find('\n'));
    }
    budget_.charge(12 + text.size() / 8);
    entries_.push_back({&source, number, frame.kind != Frame::Kind::file, is_visible, false, text});
}

void Listing::set_text(std::string_view text) {
    budget_.charge(text.size() / 8);
    entries_.back().text = texts_.copy(text);
}

void Listing::add_bytes(u32 section, u32 offset, u32 size, bool is_code) {
    if (entries_.empty()) return;
    if (const Entry& last = entries_.back(); last.size != 0) {
        if (last.section == section && last.offset + last.size == offset && last.is_code == is_code) {
            entries_.back().size += size;
            return;
        }
        budget_.charge(12);
        entries_.push_back({last.source, last.line, last.is_expanded, last.is_visible});
    }
    Entry& entry = entries_.back();
    entry.section = section;
    entry.offset = offset;
    entry.size = size;
    entry.is_code = is_code;
}

void Listing::append_comment(std::string_view comment) {
    if (!entries_.empty()) entries_.back().text = texts_.copy(fmt::format("{}  ; {}", entries_.back().text, comment));
}

std::string Listing::render(Cpu cpu, std::span<const OutputSection> sections) const {
    constexpr std::size_t max_row_count = 8, typical_prefix_width = 46;
    ListingBuilder builder(cpu);
    const std::size_t row_size = builder.bytes_per_row;
    std::size_t expected_size = 0;
    for (const Entry& entry : entries_) expected_size += typical_prefix_width + entry.text.size();
    builder.text.reserve(expected_size);
    builder.add_row("line ", "addr", "bytes", "cycles", "source");
    const parser::Source* file = nullptr;
    const u8* code_end = nullptr;
    isa::analysis::CycleClock clock{cpu};
    for (const Entry& entry : entries_) {
        if (!entry.is_visible) continue;
        if (!entry.is_expanded && std::exchange(file, entry.source) != entry.source) {
            builder.text += fmt::format("# {}\n", format_file_name(*file));
        }
        const std::string line = std::to_string(entry.line) + (entry.is_expanded ? '+' : ' ');
        if (entry.size == 0) {
            builder.add_row(line, "", "", "", entry.text);
            continue;
        }
        const OutputSection& section = sections[entry.section];
        const ByteView bytes =
            section.has_contents() ? ByteView(section.bytes).subspan(entry.offset, entry.size) : ByteView();
        const u32 address = section.origin.value_or(0) + entry.offset;
        const bool is_code = entry.is_code && !bytes.empty();
        if (bytes.data() != code_end) clock = {cpu};
        code_end = is_code ? bytes.data() + bytes.size() : nullptr;
        builder.add_row(line, address, bytes, "", is_code ? format_cycles(bytes, clock) : "", entry.text);
        for (std::size_t offset = row_size; offset < bytes.size() && offset <= row_size * max_row_count;
             offset += row_size) {
            const ByteView rest = offset < row_size * max_row_count ? bytes.subspan(offset) : ByteView();
            builder.add_row("", address + static_cast<u32>(offset), rest, "...", "", "");
        }
    }
    return std::move(builder.text);
}

}  // namespace wick::assembler::engine
