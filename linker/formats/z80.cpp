// Follows "Z80 File Format" of the comp.sys.sinclair FAQ.

#include "linker/formats/z80.hpp"

#include <algorithm>

#include "linker/formats/snapshot.hpp"
#include "support/byte_order_mark.hpp"

namespace wick::linker::formats {
namespace {

/// In the header's byte for the interrupt mode.
constexpr u8 issue_2_flag = 0x04;

constexpr u8 z80_run_marker = 0xED;
/// Terminates the compressed memory of a version 1 file.
constexpr std::string_view z80_end_marker("\0\xED\xED\0", 4);
constexpr std::size_t z80_header_size = 30;
constexpr u16 uncompressed_page_size = 0xFFFF;
constexpr u16 version2_size = 23, version3_size = 54, plus3_size = 55;

/// Returns the cycle count of a quarter frame. The format's cycle counter counts down within each quarter.
u32 get_quarter_frame_cycles(Model model) {
    return (model == Model::spectrum48 ? 69888 : model == Model::pentagon ? 71680 : 70908) / 4;
}

/// Returns the (page number, bank) pairs that a file for `model` contains.
std::vector<std::pair<u8, u8>> get_page_banks(Model model) {
    if (model == Model::spectrum48) return {{4, 2}, {5, 0}, {8, 5}};
    return {{3, 0}, {4, 1}, {5, 2}, {6, 3}, {7, 4}, {8, 5}, {9, 6}, {10, 7}};
}

Bytes compress_page(ByteView bytes) {
    Bytes compressed;
    for (std::size_t offset = 0; offset < bytes.size();) {
        const u8 value = bytes[offset];
        std::size_t run_length = 1;
        while (offset + run_length < bytes.size() && run_length < 255 && bytes[offset + run_length] == value)
            ++run_length;
        if (run_length >= 5 || (run_length >= 2 && value == z80_run_marker)) {
            compressed.insert(compressed.end(), {z80_run_marker, z80_run_marker, static_cast<u8>(run_length), value});
            offset += run_length;
            continue;
        }
        compressed.push_back(bytes[offset++]);
        // A run must not start directly after a single $ED, which would be decoded as part of the run marker.
        if (value == z80_run_marker && offset < bytes.size()) compressed.push_back(bytes[offset++]);
    }
    return compressed;
}

void decompress_memory(ByteReader& reader, std::span<u8> memory) {
    constexpr std::string_view description = "the compressed memory";
    for (std::size_t offset = 0; offset < memory.size();) {
        memory[offset++] = reader.read_u8(description);
        if (memory[offset - 1] != z80_run_marker || offset == memory.size()) continue;
        memory[offset++] = reader.read_u8(description);
        if (memory[offset - 1] != z80_run_marker) continue;
        offset -= 2;
        const u8 run_length = reader.read_u8(description);
        if (run_length == 0)
            fail_at_offset(diag::invalid_snapshot, reader.get_offset() - 3,
                           "the compressed memory has its end marker before the last byte");
        if (run_length > memory.size() - offset)
            fail_at_offset(diag::invalid_snapshot, reader.get_offset() - 3,
                           "a run of {} bytes extends past the end of the memory", run_length);
        std::fill_n(&memory[offset], run_length, reader.read_u8(description));
        offset += run_length;
    }
}

/// Reads the first header into `snapshot`. Returns whether the memory of a version 1 file is compressed.
bool read_first_header(ByteReader header, object::Snapshot& snapshot) {
    snapshot.af = header.read_be16();
    for (u16* pair : {&snapshot.bc, &snapshot.hl, &snapshot.pc, &snapshot.sp}) *pair = header.read_le16();
    snapshot.i = header.read_u8();
    snapshot.r = header.read_u8() & 0x7F;
    u8 flags = header.read_u8();
    if (flags == 0xFF) flags = 1;
    snapshot.r |= static_cast<u8>(flags << 7);
    snapshot.border = flags >> 1 & 7;
    for (u16* pair : {&snapshot.de, &snapshot.bc2, &snapshot.de2, &snapshot.hl2}) *pair = header.read_le16();
    snapshot.af2 = header.read_be16();
    snapshot.iy = header.read_le16();
    snapshot.ix = header.read_le16();
    snapshot.iff1 = header.read_u8() != 0;
    snapshot.iff2 = header.read_u8() != 0;
    snapshot.is_issue_2 = (ByteReader(header).read_u8() & issue_2_flag) != 0;
    snapshot.interrupt_mode = read_interrupt_mode(header, 3);
    return (flags & 0x20) != 0;
}

struct HardwareMode {
    Model model;
    bool has_interface1 = false;
    bool has_mgt = false;
};

HardwareMode read_hardware_mode(ByteReader& header, bool is_version2) {
    switch (const u8 mode = header.read_u8()) {
    case 0: return {Model::spectrum48};
    case 1: return {.model = Model::spectrum48, .has_interface1 = true};
    case 3: return {.model = is_version2 ? Model::spectrum128 : Model::spectrum48, .has_mgt = !is_version2};
    case 4: return {.model = Model::spectrum128, .has_interface1 = is_version2};
    case 5: return {.model = Model::spectrum128, .has_interface1 = true};
    case 6: return {.model = Model::spectrum128, .has_mgt = true};
    case 7:
    case 8:
    case 13: return {Model::plus3};
    case 9: return {Model::pentagon};
    case 12: return {Model::spectrum128};
    default:
        fail_at_offset(diag::unsupported_snapshot, header.get_offset() - 1,
                       "hardware mode {} is a model that wick does not emulate", mode);
    }
}

/// Reads the header of versions 2 and 3 into `snapshot`. Returns whether the machine is a 16K.
bool read_second_header(ByteReader& reader, object::Snapshot& snapshot) {
    const u16 size = reader.read_le16("the second header");
    if (size != version2_size && size != version3_size && size != plus3_size) {
        fail_at_offset(diag::invalid_snapshot, reader.get_offset() - 2,
                       "the size of the second header is {} (expected 23, 54 or 55)", size);
    }
    ByteReader header = reader.read_region(size, "the second header");
    snapshot.pc = header.read_le16();
    const HardwareMode hardware = read_hardware_mode(header, size == version2_size);
    snapshot.model = hardware.model;
    const bool is_48k = snapshot.model == Model::spectrum48;
    const u8 port_7ffd = header.read_u8();
    if (!is_48k) snapshot.port_7ffd = port_7ffd;
    if (header.read_u8() == 0xFF && hardware.has_interface1) fail_paged_rom(header.get_offset() - 1, "Interface 1");
    const bool is_modified_hardware = (header.read_u8() & 0x80) != 0;
    snapshot.ay_selected = header.read_u8() & 15;
    for (u8& value : snapshot.ay) value = header.read_u8();
    if (size >= version3_size) {
        const u32 quarter = get_quarter_frame_cycles(snapshot.model);
        const u32 remaining_cycles = std::min<u32>(header.read_le16(), quarter - 1);
        snapshot.frame_cycle = (header.read_u8() + 1U) % 4 * quarter + quarter - 1 - remaining_cycles;
        header.skip_bytes(1);
        if (header.read_u8() == 0xFF && hardware.has_mgt) fail_paged_rom(header.get_offset() - 1, "MGT");
    }
    if (size == plus3_size && snapshot.model == Model::plus3) snapshot.port_1ffd = header.read_remaining().back();
    return is_48k && is_modified_hardware;
}

void read_pages(ByteReader& reader, object::Snapshot& snapshot, std::vector<std::pair<u8, u8>> missing_pages) {
    while (reader.get_remaining_size() != 0) {
        const u16 size = reader.read_le16("a page's length");
        const u8 page_number = reader.read_u8("a page's number");
        ByteReader page = reader.read_region(size == uncompressed_page_size ? 0x4000 : size, "a page");
        const auto found = std::ranges::find(missing_pages, page_number, &std::pair<u8, u8>::first);
        if (found == missing_pages.end()) continue;  // a ROM, or an interface's memory
        const std::span<u8> bank = snapshot.get_bank(found->second);
        if (size == uncompressed_page_size) {
            std::ranges::copy(page.read_bytes(bank.size(), "a page"), bank.begin());
        } else {
            decompress_memory(page, bank);
        }
        if (page.get_remaining_size() != 0)
            fail_at_offset(diag::invalid_snapshot, page.get_offset(), "page {} decompresses to more than 16 KiB",
                           page_number);
        missing_pages.erase(found);
        // A .slt appends level data after three zero bytes.
        if (missing_pages.empty()) return;
    }
    fail_at_offset(diag::truncated_file, reader.get_offset(), "the file is truncated: it has no bank {}",
                   missing_pages.front().second);
}

}  // namespace

Bytes write_z80(const object::Snapshot& snapshot) {
    Bytes file;
    append_be(file, snapshot.af, 2);
    for (const u16 pair : {snapshot.bc, snapshot.hl, u16{0}, snapshot.sp}) append_le(file, pair, 2);
    file.insert(file.end(), {snapshot.i, static_cast<u8>(snapshot.r & 0x7F),
                             static_cast<u8>(snapshot.r >> 7 | snapshot.border << 1)});
    for (const u16 pair : {snapshot.de, snapshot.bc2, snapshot.de2, snapshot.hl2}) append_le(file, pair, 2);
    append_be(file, snapshot.af2, 2);
    for (const u16 pair : {snapshot.iy, snapshot.ix}) append_le(file, pair, 2);
    file.insert(file.end(), {snapshot.iff1, snapshot.iff2,
                             static_cast<u8>(snapshot.interrupt_mode | (snapshot.is_issue_2 ? issue_2_flag : 0))});

    constexpr std::array<u8, 4> modes{0, 4, 7, 9};
    const u16 size = snapshot.model == Model::plus3 ? plus3_size : version3_size;
    append_le(file, size, 2);
    const std::size_t header_end = file.size() + size;
    append_le(file, snapshot.pc, 2);
    file.insert(file.end(),
                {modes.at(static_cast<std::size_t>(snapshot.model)), snapshot.port_7ffd, 0, 0, snapshot.ay_selected});
    append(file, snapshot.ay);
    const u32 quarter = get_quarter_frame_cycles(snapshot.model);
    append_le(file, quarter - 1 - snapshot.frame_cycle % quarter, 2);
    // The quarter; no Spectator flag, MGT or Multiface; ROM in both halves of the first 16 KiB.
    file.insert(file.end(), {static_cast<u8>((snapshot.frame_cycle / quarter + 3) % 4), 0, 0, 0, 0xFF, 0xFF});
    file.resize(header_end);
    if (size == plus3_size) file.back() = snapshot.port_1ffd;

    for (const auto& [page_number, bank] : get_page_banks(snapshot.model)) {
        const Bytes compressed = compress_page(snapshot.get_bank(bank));
        const bool is_smaller = compressed.size() < 0x4000;
        append_le(file, is_smaller ? static_cast<u32>(compressed.size()) : uncompressed_page_size, 2);
        file.push_back(page_number);
        append(file, is_smaller ? compressed : snapshot.get_bank(bank));
    }
    return file;
}

bool is_z80_snapshot(ByteView file) {
    const std::string_view text = as_text(file);
    if (text.ends_with(z80_end_marker)) return true;
    // Text has no byte below 9 (tab). A header of version 2 or 3 does (PC is 0), and nearly every version 1 header
    // does.
    return !is_utf16(text) &&
           std::ranges::any_of(text.substr(0, z80_header_size), [](char c) { return static_cast<u8>(c) < '\t'; });
}

object::Snapshot read_z80(ByteView file) {
    ByteReader reader(file);
    object::Snapshot snapshot;
    const bool is_compressed = read_first_header(reader.read_region(z80_header_size, "the header"), snapshot);
    if (snapshot.pc == 0) {
        const bool is_16k = read_second_header(reader, snapshot);
        read_pages(reader, snapshot,
                   is_16k ? std::vector{get_page_banks(snapshot.model).back()} : get_page_banks(snapshot.model));
        return snapshot;
    }
    Bytes memory(0xC000);
    if (is_compressed) {
        decompress_memory(reader, memory);
    } else {
        std::ranges::copy(reader.read_bytes(memory.size(), "the memory"), memory.begin());
    }
    if ((is_compressed || reader.get_remaining_size() != 0) &&
        as_text(reader.read_bytes(z80_end_marker.size(), "the end marker")) != z80_end_marker) {
        fail_at_offset(diag::invalid_snapshot, reader.get_offset() - z80_end_marker.size(),
                       "the memory is longer than 48 KiB");
    }
    for (std::size_t offset = 0; offset < memory.size(); ++offset) {
        snapshot.ram[snapshot.get_ram_index(static_cast<u16>(0x4000 + offset))] = memory[offset];
    }
    return snapshot;
}

}  // namespace wick::linker::formats
