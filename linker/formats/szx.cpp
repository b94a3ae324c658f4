// Follows "ZX-State file format", version 1.4.

#include "linker/formats/szx.hpp"

#include <algorithm>

#include "linker/formats/deflate.hpp"
#include "linker/formats/snapshot.hpp"

namespace wick::linker::formats {
namespace {

using namespace std::string_view_literals;

constexpr std::array szx_register_pairs{&object::Snapshot::af,  &object::Snapshot::bc,  &object::Snapshot::de,
                                        &object::Snapshot::hl,  &object::Snapshot::af2, &object::Snapshot::bc2,
                                        &object::Snapshot::de2, &object::Snapshot::hl2, &object::Snapshot::ix,
                                        &object::Snapshot::iy,  &object::Snapshot::sp,  &object::Snapshot::pc};
/// The model for each machine ID: 16K, 48K, 128K, +2, +2A, +3, +3e, Pentagon 128.
constexpr std::array szx_models{Model::spectrum48, Model::spectrum48, Model::spectrum128, Model::spectrum128,
                                Model::plus3,      Model::plus3,      Model::plus3,       Model::pentagon};
constexpr u8 halted_flag = 2;
constexpr u16 compressed_flag = 1;

/// A device with its own ROM, and the flag in its block that is set while that ROM is paged in.
struct Interface {
    std::string_view id, name;
    u8 flags_offset, paged_flag;
};
constexpr auto interfaces = std::to_array<Interface>({
    {"B128", "TR-DOS", 0, 4},
    {"DIDE", "DivIDE", 0, 2},
    {"DMMC", "DivMMC", 0, 2},
    {"IF1\0"sv, "Interface 1", 0, 4},
    {"MFCE", "Multiface", 1, 1},
    {"OPUS", "Opus Discovery", 0, 1},
    {"PLSD", "+D", 0, 1},
    {"SNET", "Spectranet", 0, 1},
});

/// Returns a mask with one bit for each RAM bank of the machine ID `machine`.
unsigned get_bank_mask(u8 machine) { return machine == 0 ? 0b100000 : machine == 1 ? 0b100101 : 0xFF; }

void append_block(Bytes& file, std::string_view id, ByteView body) {
    append(file, as_bytes(id));
    append_le(file, static_cast<u32>(body.size()), 4);
    append(file, body);
}

void read_registers(ByteReader& block, object::Snapshot& snapshot) {
    for (const auto pair : szx_register_pairs) snapshot.*pair = block.read_le16();
    snapshot.i = block.read_u8();
    snapshot.r = block.read_u8();
    snapshot.iff1 = block.read_u8() != 0;
    snapshot.iff2 = block.read_u8() != 0;
    snapshot.interrupt_mode = read_interrupt_mode(block);
    snapshot.frame_cycle = block.read_le32();
    constexpr u32 frame_cycle_limit = 80'000;
    if (snapshot.frame_cycle >= frame_cycle_limit)
        fail_at_offset(diag::invalid_snapshot, block.get_offset() - 4,
                       "the cycle counter {} exceeds the length of a frame", snapshot.frame_cycle);
    block.skip_bytes(1);
    snapshot.halted = (block.read_u8() & halted_flag) != 0;
}

void read_ports(ByteReader& block, object::Snapshot& snapshot) {
    const ByteView ports = block.read_bytes(3, "the ports");
    snapshot.border = ports[0] & 7;
    if (snapshot.model != Model::spectrum48) snapshot.port_7ffd = ports[1];
    if (snapshot.model == Model::plus3) snapshot.port_1ffd = ports[2];
}

void read_page(ByteReader& block, object::Snapshot& snapshot, unsigned& banks_read) {
    const bool is_compressed = (block.read_le16() & compressed_flag) != 0;
    const u8 bank = block.read_u8();
    const std::size_t start = block.get_offset();
    if (bank > 7)
        fail_at_offset(diag::invalid_snapshot, start - 1, "the bank number {} is out of range (0 to 7)", bank);
    if ((banks_read >> bank & 1) != 0)
        fail_at_offset(diag::invalid_snapshot, start - 1, "bank {} is in the file twice", bank);
    banks_read |= 1U << bank;
    const ByteView stored = block.read_remaining();
    const Bytes bytes =
        is_compressed ? decompress_bytes(stored, DeflateContainer::zlib, start) : Bytes(stored.begin(), stored.end());
    if (bytes.size() != 0x4000)
        fail_at_offset(diag::invalid_snapshot, start, "bank {} holds {} bytes, not 16384", bank, bytes.size());
    std::ranges::copy(bytes, snapshot.get_bank(bank).begin());
}

}  // namespace

Bytes write_szx(const object::Snapshot& snapshot) {
    constexpr std::array<u8, 4> machine_ids{1, 2, 5, 7};
    const u8 machine = machine_ids.at(static_cast<std::size_t>(snapshot.model));
    Bytes file{'Z', 'X', 'S', 'T', 1, 4, machine, snapshot.has_late_timing};

    Bytes registers;
    for (const auto pair : szx_register_pairs) append_le(registers, snapshot.*pair, 2);
    registers.insert(registers.end(), {snapshot.i, snapshot.r, snapshot.iff1, snapshot.iff2, snapshot.interrupt_mode});
    append_le(registers, snapshot.frame_cycle, 4);
    registers.insert(registers.end(), {0, snapshot.halted ? halted_flag : u8{0}, 0, 0});
    append_block(file, "Z80R", registers);
    append_block(file, "SPCR",
                 Bytes{snapshot.border, snapshot.port_7ffd, snapshot.port_1ffd, snapshot.border, 0, 0, 0, 0});
    if (snapshot.is_issue_2) append_block(file, "KEYB", Bytes{1, 0, 0, 0, 8});  // the last byte means no joystick
    if (snapshot.model != Model::spectrum48) {
        Bytes ay_block{0, snapshot.ay_selected};
        append(ay_block, snapshot.ay);
        append_block(file, "AY\0\0"sv, ay_block);
    }
    for (u8 bank = 0; bank < 8; ++bank) {
        if ((get_bank_mask(machine) >> bank & 1) == 0) continue;
        Bytes page{compressed_flag, 0, bank};
        append(page, compress_bytes(snapshot.get_bank(bank), DeflateContainer::zlib));
        append_block(file, "RAMP", page);
    }
    return file;
}

object::Snapshot read_szx(ByteView file) {
    ByteReader reader(file);
    reader.expect_signature("ZXST", "a ZX-State snapshot");
    const ByteView header = reader.read_bytes(4, "the header");
    if (header[0] != 1)
        fail_at_offset(diag::unsupported_snapshot, 4, "ZX-State version {} is not supported (expected 1)", header[0]);
    if (header[2] >= szx_models.size())
        fail_at_offset(diag::unsupported_snapshot, 6, "machine ID {} is a model that wick does not emulate", header[2]);
    object::Snapshot snapshot{.model = szx_models[header[2]], .has_late_timing = (header[3] & 1) != 0};

    bool has_registers = false, has_ports = false;
    unsigned banks_read = 0;
    while (reader.get_remaining_size() != 0) {
        const std::string_view id = as_text(reader.read_bytes(4, "a block's name"));
        const std::string description = fmt::format("the block '{}'", strip_padding(as_bytes(id)));
        ByteReader block = reader.read_region(reader.read_le32(description), description);
        if (id == "Z80R") {
            read_registers(block, snapshot);
            has_registers = true;
        } else if (id == "SPCR") {
            read_ports(block, snapshot);
            has_ports = true;
        } else if (id == "AY\0\0"sv) {
            block.skip_bytes(1);
            snapshot.ay_selected = block.read_u8() & 15;
            for (u8& value : snapshot.ay) value = block.read_u8();
        } else if (id == "KEYB") {
            snapshot.is_issue_2 = (block.read_u8() & 1) != 0;
        } else if (id == "RAMP") {
            read_page(block, snapshot, banks_read);
        } else if (id == "IF2R") {
            fail_paged_rom(block.get_offset(), "Interface 2");
        } else if (const auto device = std::ranges::find(interfaces, id, &Interface::id); device != interfaces.end()) {
            block.skip_bytes(device->flags_offset);
            if ((block.read_u8() & device->paged_flag) != 0) fail_paged_rom(block.get_offset() - 1, device->name);
        }
    }
    if (!has_registers)
        fail_at_offset(diag::truncated_file, file.size(), "the file is truncated: it has no registers (Z80R block)");
    if (!has_ports)
        fail_at_offset(diag::truncated_file, file.size(), "the file is truncated: it has no ports (SPCR block)");
    for (unsigned bank = 0; bank < 8; ++bank) {
        if (((get_bank_mask(header[2]) & ~banks_read) >> bank & 1) == 0) continue;
        fail_at_offset(diag::truncated_file, file.size(), "the file is truncated: it has no bank {}", bank);
    }
    return snapshot;
}

}  // namespace wick::linker::formats
