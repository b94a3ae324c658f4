#include "assembler/z80/device_files.hpp"

#include <numeric>

#include "linker/formats/sna.hpp"
#include "linker/loaders/loader.hpp"

namespace wick::assembler::z80 {
namespace {

constexpr char deleted_mark = 1;

/// Returns whether BASIC's stack, and the space for a return address below it, still have their initial contents.
bool has_basic_stack(Device& device, const linker::object::Snapshot& basic) {
    if (!device.ramtop) return false;
    constexpr std::array<u32, 4> banks{0, 5, 2, 0};
    for (u32 address = *device.ramtop - (device.model == Model::spectrum48 ? 5U : 3U); address <= *device.ramtop;
         ++address) {
        const u32 slot = address / bank_size, offset = address % bank_size;
        if (device.get_page(device.slots[slot].initial_page)[offset] != basic.ram[banks[slot] * bank_size + offset])
            return false;
    }
    return true;
}

}  // namespace

Device& get_device_to_save(Memory& memory, std::string_view directive) {
    if (memory.has_unplaced_bytes())
        fail(diag::save_directive, "{} cannot save sections, because the linker places them; write the program with -o",
             directive);
    return memory.require_device(directive);
}

Device& get_spectrum_to_save(Memory& memory, std::string_view directive) {
    Device& device = get_device_to_save(memory, directive);
    if (!device.model) fail(diag::device_required, "{} needs a ZXSPECTRUM device, not {}", directive, device.name);
    return device;
}

void save_snapshot(engine::Assembler& assembler, Memory& memory, Outputs& outputs, std::string_view file, u16 start) {
    Device& device = get_spectrum_to_save(memory, "SAVESNA");
    const bool is_48k = device.model == Model::spectrum48;
    assembler.expander.charge_statements(10'000);
    linker::object::Snapshot snapshot = linker::loaders::make_basic_snapshot(
        is_48k ? Model::spectrum48 : Model::spectrum128, device.ramtop.value_or(0x5D5B));
    const bool uses_basic_stack = has_basic_stack(device, snapshot);
    if (!uses_basic_stack) {
        snapshot.sp = is_48k ? 0x4002 : 0x6000;
        if (is_48k)
            assembler.reporter.report_warning(
                diag::sna48, 0,
                "the code overwrites BASIC's stack, so the snapshot stores the entry point in screen memory at $4000");
    }
    constexpr std::array<u32, 8> pages_of_48k{3, 0, 2, 0, 0, 1, 0, 0};
    for (u32 bank = 0; bank < 8; ++bank) {
        if (is_48k && pages_of_48k[bank] == 0) continue;
        std::ranges::copy(device.get_page(is_48k ? pages_of_48k[bank] : bank), &snapshot.ram[bank * bank_size]);
    }
    if (!is_48k && device.slots.back().page > 7)
        fail(diag::save_directive, "a snapshot has only pages 0 to 7, but page {} is paged in",
             device.slots.back().page);
    if (!is_48k) snapshot.port_7ffd = static_cast<u8>(0x10 | device.slots.back().page);
    // Set the registers as USR does, for code that returns to BASIC or depends on them.
    snapshot.pc = snapshot.bc = start;
    snapshot.af = 0x0054;
    snapshot.de = 0x5CDC;
    snapshot.hl = 0x2D2B;
    snapshot.ix = 0xFF3C;
    snapshot.af2 = 0x0044;
    snapshot.de2 = 0x369B;
    snapshot.iff1 = snapshot.iff2 = false;
    memory.set_entry(Value::make_integer(start));
    outputs.create_file(file) = linker::formats::write_sna(snapshot);
    // sjasmplus pushes the entry point in the device's memory, where later files find it.
    if (is_48k && uses_basic_stack && assembler.options.z80_peer.is_strict) {
        device.get_byte(snapshot.sp - 2U) = static_cast<u8>(start);
        device.get_byte(snapshot.sp - 1U) = static_cast<u8>(start >> 8);
    }
}

void save_to_disk(Memory& memory, Outputs& outputs, std::string_view file, const DiskEntry& entry) {
    get_device_to_save(memory, "SAVETRD");
    if (entry.start < 0 || entry.length < 1 || entry.length > 0xFF00 || entry.start + entry.length > 0x10000) {
        fail(diag::trdos_directive,
             "a TR-DOS file must have 1 to 65280 bytes and end by $10000, not {} bytes from address {}", entry.length,
             entry.start);
    }
    const TrdosName name(entry.name);
    const Bytes bytes = memory.read_bytes(static_cast<u32>(entry.start), static_cast<u32>(entry.length));
    linker::formats::TrdosFile new_file{name.name, name.type, name.extension.value_or(static_cast<u16>(entry.start)),
                                        static_cast<u16>(entry.length), bytes};
    if (name.type == 'B' && entry.mode != DiskEntry::Mode::extend) {
        const i64 line = entry.start_line.value_or(-1);
        new_file = linker::formats::make_trdos_program(name.name, bytes,
                                                       line < 0 ? std::nullopt : std::optional(static_cast<u16>(line)));
        new_file.length = static_cast<u16>(entry.length_without_variables.value_or(entry.length));
    }

    linker::formats::TrdosDisk& disk = outputs.reopen_disk(file);
    std::vector<linker::formats::TrdosFile>& files = disk.files;
    if (files.size() > 128) fail(diag::trdos_directive, "the disk '{}' is full: TR-DOS allows 128 files", file);
    const auto has_same_name = [&](const linker::formats::TrdosFile& existing) { return name.matches_file(existing); };
    const auto mark_deleted = [&](const auto& first) {
        for (linker::formats::TrdosFile& existing : std::ranges::subrange(first, files.rend())) {
            if (has_same_name(existing)) existing.name[0] = deleted_mark;
        }
    };
    const auto last = std::find_if(files.rbegin(), files.rend(), has_same_name);
    if (entry.mode == DiskEntry::Mode::extend) {
        if (last == files.rend()) fail(diag::trdos_directive, "the disk has no file '{}' to append to", entry.name);
        mark_deleted(std::next(last));
        last->bytes.resize((last->bytes.size() + trdos_sector_size - 1) / trdos_sector_size * trdos_sector_size);
        return append(last->bytes, bytes);
    }
    if (entry.mode == DiskEntry::Mode::replace) {
        if (last == files.rbegin() && !files.empty()) {
            outputs.keep_disk_sectors(disk);
            files.pop_back();
        }
        mark_deleted(files.rbegin());
    }
    files.push_back(std::move(new_file));
}

}  // namespace wick::assembler::z80
