// A .sna is 27 bytes of registers and the 48 KiB of mapped RAM. A 128K file adds PC, the paging port and the other
// banks.

#include "linker/formats/sna.hpp"

#include <algorithm>

#include "linker/formats/snapshot.hpp"

namespace wick::linker::formats {
namespace {

constexpr std::array sna_register_pairs{&object::Snapshot::hl2, &object::Snapshot::de2, &object::Snapshot::bc2,
                                        &object::Snapshot::af2, &object::Snapshot::hl,  &object::Snapshot::de,
                                        &object::Snapshot::bc,  &object::Snapshot::iy,  &object::Snapshot::ix};
constexpr std::size_t sna_header_size = 27;
constexpr std::size_t sp_offset = 23;
constexpr u8 iff2_bit = 4;
constexpr u16 ram_start = 0x4000;

bool is_in_ram(u16 stack_word) { return stack_word >= ram_start && stack_word != 0xFFFF; }
bool is_bank_mapped(unsigned bank, u8 port_7ffd) { return bank == 5 || bank == 2 || bank == (port_7ffd & 7U); }

}  // namespace

Bytes write_sna(const object::Snapshot& snapshot) {
    const bool is_48k = snapshot.model == Model::spectrum48;
    const auto sp = static_cast<u16>(is_48k ? snapshot.sp - 2 : snapshot.sp);
    Bytes file{snapshot.i};
    for (const auto pair : sna_register_pairs) append_le(file, snapshot.*pair, 2);
    file.push_back(snapshot.iff2 ? iff2_bit : 0);
    file.push_back(snapshot.r);
    append_le(file, snapshot.af, 2);
    append_le(file, sp, 2);
    file.insert(file.end(), {snapshot.interrupt_mode, snapshot.border});
    for (const unsigned bank : {5U, 2U, is_48k ? 0U : snapshot.port_7ffd & 7U}) append(file, snapshot.get_bank(bank));
    if (is_48k) {
        if (!is_in_ram(sp))
            fail(diag::snapshot_stack,
                 "a 48K .sna stores PC on the stack, but SP=${:04X} would put it in ROM; write a .z80 or .szx",
                 snapshot.sp);
        store_le(&file[sna_header_size + sp - ram_start], snapshot.pc, 2);
        return file;
    }
    append_le(file, snapshot.pc, 2);
    file.insert(file.end(), {snapshot.port_7ffd, 0});
    for (unsigned bank = 0; bank < 8; ++bank) {
        if (!is_bank_mapped(bank, snapshot.port_7ffd)) append(file, snapshot.get_bank(bank));
    }
    return file;
}

object::Snapshot read_sna(ByteView file) {
    ByteReader reader(file);
    ByteReader header = reader.read_region(sna_header_size, "the header");
    object::Snapshot snapshot;
    snapshot.i = header.read_u8();
    for (const auto pair : sna_register_pairs) snapshot.*pair = header.read_le16();
    snapshot.iff1 = snapshot.iff2 = (header.read_u8() & iff2_bit) != 0;
    snapshot.r = header.read_u8();
    snapshot.af = header.read_le16();
    snapshot.sp = header.read_le16();
    snapshot.interrupt_mode = read_interrupt_mode(header);
    snapshot.border = header.read_u8() & 7;

    const ByteView mapped_ram = reader.read_bytes(0xC000, "the memory");
    if (reader.get_remaining_size() == 0) {
        if (!is_in_ram(snapshot.sp))
            fail_at_offset(diag::invalid_snapshot, sp_offset,
                           "SP=${:04X} points into ROM, so the file does not contain PC", snapshot.sp);
        snapshot.pc = load_le16(&mapped_ram[snapshot.sp - ram_start]);
        snapshot.sp += 2;
    } else {
        snapshot.model = Model::spectrum128;
        ByteReader paging = reader.read_region(4, "the 128K header");
        snapshot.pc = paging.read_le16();
        snapshot.port_7ffd = paging.read_u8();
        if (paging.read_u8() == 1) fail_paged_rom(paging.get_offset() - 1, "TR-DOS");
        for (unsigned bank = 0; bank < 8; ++bank) {
            if (is_bank_mapped(bank, snapshot.port_7ffd)) continue;
            std::ranges::copy(reader.read_bytes(0x4000, fmt::format("bank {}", bank)), snapshot.get_bank(bank).begin());
        }
        if (reader.get_remaining_size() != 0)
            fail_at_offset(diag::invalid_snapshot, reader.get_offset(),
                           "the file has {} extra bytes after the last bank", reader.get_remaining_size());
    }
    for (const unsigned slot : {2U, 1U, 0U}) {
        const std::size_t index = snapshot.get_ram_index(static_cast<u16>(ram_start + slot * 0x4000));
        std::ranges::copy(mapped_ram.subspan(slot * 0x4000, 0x4000), &snapshot.ram[index]);
    }
    return snapshot;
}

}  // namespace wick::linker::formats
