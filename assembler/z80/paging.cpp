// The members of Memory that select devices and map their pages.
#include "assembler/z80/memory.hpp"

namespace wick::assembler::z80 {
namespace {

constexpr i64 last_bank = 127;

}  // namespace

void Memory::define_device(Device device) {
    assembler_.expander.charge_statements(user_devices_.size() + device.slots.size());
    std::erase_if(user_devices_, [&](const Device& known) { return known.name == device.name; });
    if (device_ == nullptr) record_missing_device();
    user_devices_.push_back(std::move(device));
}

void Memory::enter_device(const DeviceSelection& selection) {
    device_ = nullptr;
    if (selection.name == "NONE") return;
    assembler_.expander.charge_statements(devices_.size() + user_devices_.size());
    auto found = std::ranges::find(devices_, selection.name, &Device::name);
    if (found == devices_.end()) {
        std::optional<Device> device =
            Device::make_built_in(selection.name, selection.ramtop, assembler_.options.z80_peer.default_udgs);
        const auto user_device = std::ranges::find(user_devices_, selection.name, &Device::name);
        if (!device && user_device != user_devices_.end()) device = *user_device;
        if (!device && (selection.name == "ZXSPECTRUMNEXT" || selection.name.starts_with("AMSTRAD"))) {
            fail(diag::unsupported_machine, "wick does not support the {}",
                 selection.name.front() == 'Z' ? "Spectrum Next" : "Amstrad CPC");
        }
        if (!device)
            fail(diag::invalid_device, "unknown device '{}'; use ZXSPECTRUM48 to ZXSPECTRUM8192, NOSLOT64K or NONE",
                 selection.name);
        assembler_.expander.charge_statements(u64{device->page_count} * device->slot_size / 64);
        found = devices_.insert(devices_.end(), std::move(*device));
    }
    device_ = &*found;
    device_key_ = static_cast<u64>(found - devices_.begin() + 1) << 40;
}

void Memory::select_device(const std::string& name, std::optional<i64> ramtop) {
    if (ramtop && *ramtop != -1 && (*ramtop < 0x5D00 || *ramtop > 0xFFFF))
        fail(diag::invalid_device, "RAMTOP must be from $5D00 to $FFFF, or -1 for zeroed memory, not {}", *ramtop);
    flush_bytes();
    selections_.push_back({name, ramtop});
    enter_device(selections_.back());
    restart_section();
    update_parse_state();
}

Device& Memory::require_device(std::string_view directive) {
    if (device_ == nullptr) {
        record_missing_device();
        fail(diag::device_required, "{} needs a DEVICE, such as ZXSPECTRUM48", directive);
    }
    flush_bytes();
    return *device_;
}

bool Memory::check_paging() {
    if (device_ != nullptr) return true;
    record_missing_device();
    dialect_.report_quirk(diag::no_device, 0, "paging has no effect without a DEVICE", "add a DEVICE directive");
    return false;
}

void Memory::set_page(u32 slot, i64 page, std::optional<Device::OverflowAction> overflow_action) {
    if (page < 0 || page >= device_->page_count)
        fail(diag::invalid_paging, "the page must be from 0 to {} for the selected device, not {}",
             device_->page_count - 1, page);
    flush_bytes();
    device_->slots[slot].page = static_cast<u32>(page);
    if (overflow_action) {
        device_->slots[slot].overflow_action = *overflow_action;
        address_ &= 0xFFFF;
    }
    restart_section();
    update_parse_state();
}

i64 Memory::get_page(i64 address) const {
    if (device_ == nullptr) return no_device_page;
    return address < 0 || address > 0xFFFF ? outside_page : device_->get_slot(static_cast<u32>(address)).page;
}

Bank Memory::to_bank(i64 address, i64 page) const {
    if (address < 0 || address > 0xFFFF || page == device_->get_slot(static_cast<u32>(address)).initial_page)
        return no_bank;
    // Only a Spectrum 128's pages are real banks. Other devices get a bank that the linker rejects.
    return static_cast<Bank>(device_->model == Model::spectrum128 ? std::min(page, last_bank) : last_bank);
}

Bytes Memory::read_bytes(u32 address, u32 size) {
    flush_bytes();
    assembler_.expander.charge_statements(2 + size / 16);
    Bytes bytes;
    while (bytes.size() < size) {
        const ByteView rest = device_->get_page(device_->get_slot(address).page).subspan(address % device_->slot_size);
        const ByteView chunk = rest.first(std::min(rest.size(), size - bytes.size()));
        append(bytes, chunk);
        address += static_cast<u32>(chunk.size());
    }
    return bytes;
}

u16 Memory::read_value(u32 address, u32 size) {
    const Bytes bytes = read_bytes(address, size);
    return size == 1 ? bytes[0] : load_le16(bytes.data());
}

std::vector<linker::object::Segment> Memory::get_written_segments() {
    flush_bytes();
    const bool is_48k = device_->model == Model::spectrum48;
    std::vector<linker::object::Segment> segments;
    for (const auto& [first, end] : written_) {
        for (u64 key = first; key < end && key >> 40 == device_key_ >> 40;) {
            const auto page = static_cast<u32>((key - device_key_) / bank_size),
                       offset = static_cast<u32>(key % bank_size);
            const auto size = static_cast<u32>(std::min<u64>(end - key, bank_size - offset));
            key += size;
            if (is_48k && page == 0) continue;  // the ROM
            const u32 slot = is_48k ? page : page == 5 ? 1 : page == 2 ? 2 : 3;
            const ByteView bytes = device_->get_page(page).subspan(offset, size);
            const u32 address = slot * bank_size + offset;
            segments.push_back({address,
                                to_bank(address, page),
                                linker::object::SectionKind::code,
                                size,
                                {bytes.begin(), bytes.end()}});
        }
    }
    return segments;
}

}  // namespace wick::assembler::z80
