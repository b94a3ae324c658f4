// Tracks the storage address, splits code into sections, and detects overlaps and slot overflows.
#include "assembler/z80/memory.hpp"

#include "support/message_format.hpp"

namespace wick::assembler::z80 {
namespace {

using engine::OutputSection;
using OverflowAction = Device::OverflowAction;

constexpr u32 address_space_size = 0x10000;
constexpr u32 banked_slot = 0xC000;
/// Tags a section that SECTION created. The linker places it and checks it for overlaps.
constexpr u32 named_tag = 1;
/// Tags a named bss section. It holds bytes until `finalize_sections`, so that non-zero bytes can be reported.
constexpr u32 bss_tag = 2;

/// Removes the contents of `section` from `offset` onwards, and returns them as a new section.
OutputSection split_section(OutputSection& section, u32 offset) {
    OutputSection tail;
    tail.name = section.name;
    tail.source = section.source;
    tail.origin = section.origin;
    if (section.run_address) tail.run_address = *section.run_address + offset;
    tail.size = std::exchange(section.size, offset) - offset;
    tail.bytes.assign(section.bytes.begin() + offset, section.bytes.begin() + offset + tail.size);
    const auto is_in_tail = [&](const linker::object::Fixup& fixup) { return fixup.offset >= offset; };
    std::ranges::copy_if(section.fixups, std::back_inserter(tail.fixups), is_in_tail);
    std::erase_if(section.fixups, is_in_tail);
    for (linker::object::Fixup& fixup : tail.fixups) fixup.offset -= offset;
    while (!section.lines.empty() && section.lines.back().start + section.lines.back().size > offset) {
        linker::object::LineSpan& span = section.lines.back();
        const u32 start = std::max(span.start, offset);
        linker::object::LineSpan& tail_span = tail.lines.emplace_back(span);
        tail_span.start = start - offset;
        tail_span.size = span.start + span.size - start;
        span.size = start - span.start;
        if (span.size == 0) section.lines.pop_back();
    }
    std::ranges::reverse(tail.lines);
    return tail;
}

}  // namespace

void Memory::begin_pass() {
    flushed_ = address_ = 0;
    displaced_ = in_bss_ = wrapped_ = was_device_missing_ = false;
    bank_ranges_.clear();
    written_.clear();
    named_sections_.clear();
    entry_.reset();
    devices_.clear();
    device_ = nullptr;
    selections_.clear();
    if (only_selection_) enter_device(*only_selection_);

    OutputSection first;
    first.name = ".text";
    if (!assembler_.options.is_object_output) first.placement.address = 0;
    assembler_.section_writer.add_section(std::move(first));
    if (!has_fixed_address()) named_sections_[".text"] = 0;
    update_end_address(false);
    update_parse_state();
}

void Memory::end_pass() {
    start_section(0, 0);
    const bool was_preselected = only_selection_.has_value();
    const bool has_single_device =
        selections_.size() == 1 &&
        (!devices_.empty() || std::ranges::contains(user_devices_, selections_.front().name, &Device::name));
    only_selection_ = has_single_device ? std::optional(selections_.front()) : std::nullopt;
    if (was_preselected ? !only_selection_ : only_selection_ && was_device_missing_)
        assembler_.request_pass("the DEVICE keeps changing");
}

void Memory::finalize_sections() {
    std::vector<OutputSection>& sections = assembler_.section_writer.get_sections();
    // Split in reverse order, so that the offsets of a section's earlier runs stay valid.
    for (auto run = bank_ranges_.rbegin(); run != bank_ranges_.rend(); ++run) {
        if (run->offset != 0) sections.push_back(split_section(sections[run->section], run->offset));
        linker::object::Placement& placement = (run->offset != 0 ? sections.back() : sections[run->section]).placement;
        placement.address = run->address;
        placement.bank = run->bank;
    }
    check_fixed_sections();
    for (OutputSection& section : sections) {
        if (section.tag == bss_tag) section.kind = linker::object::SectionKind::bss;
    }
    for (const Device& device : devices_) {
        std::optional<Model>& model = assembler_.result.object.model;
        if (device.model && model != Model::spectrum128) model = device.model;
    }
}

/// Reports named sections with fixed addresses that overlap other code. The linker allows overlaps within one object,
/// because a named dialect's ORG may overwrite bytes.
void Memory::check_fixed_sections() {
    const std::vector<OutputSection>& sections = assembler_.section_writer.get_sections();
    const auto get_start_address = [](const linker::object::Section& section) {
        return to_linear_address(section.placement.address.value_or(0), section.placement.bank);
    };
    for (const auto& [name, index] : named_sections_) {
        const OutputSection& section = sections[index];
        if (!section.placement.address) continue;
        assembler_.expander.charge_statements(sections.size() / 4);
        for (const OutputSection& other : sections) {
            const LinearAddress start = std::max(get_start_address(section), get_start_address(other));
            const bool can_overlap = other.placement.address && (other.tag < named_tag || &other < &section);
            if (!can_overlap ||
                start >= std::min(get_start_address(section) + section.size, get_start_address(other) + other.size))
                continue;
            assembler_.reporter.add_diagnostic_at_line(
                Severity::error, diag::z80_section, section.source,
                fmt::format("section '{}' overlaps other code at ${:04X}; change its at= address", name,
                            start & 0xFFFF));
        }
    }
}

bool Memory::has_fixed_address() const {
    return assembler_.section_writer.get_current_section().tag < named_tag &&
           assembler_.section_writer.get_current_section().origin;
}

Value Memory::get_storage_address() const {
    const engine::SectionWriter& output = assembler_.section_writer;
    return has_fixed_address() ? Value::make_integer(address_ + output.get_position() - flushed_)
                               : output.get_current_address();
}

void Memory::start_section(i64 storage_address, i64 run_address) {
    flush_bytes();
    OutputSection section;
    section.name = ".text";
    section.placement.address = address_ = static_cast<u32>(storage_address);
    section.origin = static_cast<u32>(run_address);
    if (displaced_) {
        const Bank bank = device_ != nullptr ? to_bank(run_address, get_label_page(run_address)) : no_bank;
        section.run_address = to_linear_address(static_cast<u32>(run_address), bank);
    }
    assembler_.section_writer.add_section(std::move(section));
    synchronize_selected_section();
    wrapped_ = false;
    update_end_address(false);
}

void Memory::restart_section() {
    flush_bytes();
    if (has_fixed_address())
        start_section(address_, displaced_ ? assembler_.section_writer.get_current_address().number : address_);
}

void Memory::set_address(i64 address) {
    if (!displaced_) end_contiguous_range_();
    const bool is_long = dialect_.syntax.long_addresses && device_ == nullptr;
    if (address < 0 || (address >= address_space_size && !is_long)) {
        dialect_.report_quirk(diag::truncated, 0, fmt::format("address {} is outside the range 0 to 65535", address),
                              "mask it with &");
        address &= address_space_size - 1;
    }
    flush_bytes();
    start_section(displaced_ ? address_ : address, address);
}

void Memory::decrease_address(u32 size) {
    if (!has_fixed_address())
        fail(diag::z80_section, "DS cannot have a negative size in a section that the linker places");
    flush_bytes();
    start_section((address_ - size) & (address_space_size - 1),
                  (assembler_.section_writer.get_current_address().number - size) & (address_space_size - 1));
}

void Memory::skip_bytes(u32 size) {
    constexpr u8 zero = 0;
    flush_bytes();
    update_end_address(true);
    assembler_.section_writer.emit_repeated(size, {&zero, 1});
    flush_bytes(true);
    if (assembler_.section_writer.get_current_section().end_address) update_end_address(false);
}

void Memory::align_address(u32 boundary, std::optional<u8> fill) {
    engine::SectionWriter& output = assembler_.section_writer;
    if (!output.get_current_section().origin) {
        u32& alignment = output.get_sections()[output.get_section_index()].placement.alignment;
        alignment = std::max(alignment, boundary);
    }
    const u32 size = static_cast<u32>(-output.get_current_address().number) & (boundary - 1);
    fill ? output.emit_repeated(size, {&*fill, 1}) : skip_bytes(size);
}

void Memory::begin_displacement(i64 address, std::optional<i64> page) {
    if (!has_fixed_address()) fail(diag::z80_section, "DISP needs a fixed address; put an ORG before it");
    displaced_ = true;
    displaced_page_ = page;
    set_address(address);
}

void Memory::end_displacement() {
    if (!std::exchange(displaced_, false)) fail(diag::unmatched_directive, "ENT has no matching DISP");
    restart_section();
}

void Memory::enter_section(linker::object::Section requested, bool has_attributes) {
    engine::SectionWriter& output = assembler_.section_writer;
    if (displaced_) fail(diag::z80_section, "SECTION is not allowed inside DISP; end the DISP with ENT first");
    end_contiguous_range_();
    flush_bytes();
    const bool is_bss = requested.kind == linker::object::SectionKind::bss;
    if (is_bss) requested.kind = linker::object::SectionKind::data;
    if (const auto known = named_sections_.find(requested.name); known != named_sections_.end()) {
        const OutputSection& section = output.get_sections()[known->second];
        const linker::object::Placement &previous = section.placement, &current = requested.placement;
        if (has_attributes && (section.kind != requested.kind || (section.tag == bss_tag) != is_bss ||
                               previous.address != current.address || previous.alignment < current.alignment ||
                               previous.bank != current.bank || previous.within_page != current.within_page ||
                               previous.uncontended != current.uncontended)) {
            assembler_.reporter.report_error(
                diag::z80_section, 0, "the attributes of section '{}' differ from those of its first SECTION directive",
                requested.name);
            assembler_.reporter.add_note(section.source, "the first SECTION directive is here");
        }
        output.select_section(known->second);
    } else {
        OutputSection section;
        static_cast<linker::object::Section&>(section) = std::move(requested);
        section.tag = is_bss ? bss_tag : named_tag;
        const std::string name = section.name;
        named_sections_[name] = output.add_section(std::move(section));
    }
    synchronize_selected_section();
}

void Memory::synchronize_selected_section() {
    flushed_ = assembler_.section_writer.get_position();
    const bool is_bss = assembler_.section_writer.get_current_section().tag == bss_tag;
    if (std::exchange(in_bss_, is_bss) != is_bss) update_parse_state();
}

void Memory::update_parse_state() {
    dialect_.parse_state.set_hash(ParseState::Component::memory_checks,
                                  needs_statement_checks() ? hash_text("checked") : 0);
}

bool Memory::has_unplaced_bytes() {
    assembler_.expander.charge_statements(named_sections_.size());
    const std::vector<OutputSection>& sections = assembler_.section_writer.get_sections();
    return std::ranges::any_of(named_sections_, [&](const auto& named) {
        return sections[named.second].tag != bss_tag && sections[named.second].size != 0;
    });
}

void Memory::set_entry(Value address) {
    const bool is_paged = device_ != nullptr && address.is_integer();
    assembler_.set_entry(address, is_paged ? to_bank(address.number, get_page(address.number)) : no_bank);
    if (address.is_integer()) entry_ = static_cast<u16>(address.number);
}

void Memory::flush_bytes() { flush_bytes(false); }

void Memory::flush_bytes(bool preserves_memory) {
    engine::SectionWriter& output = assembler_.section_writer;
    if (flushed_ == output.get_position()) return;
    const ByteView bytes =
        ByteView(output.get_current_section().bytes).subspan(flushed_, output.get_position() - flushed_);
    if (!in_bss_) {
        outputs_.write_bytes(bytes, output.get_current_section().origin.value_or(0) + flushed_);
    } else if (std::ranges::count(bytes, 0) != std::ssize(bytes) || !output.get_current_section().fixups.empty()) {
        output.get_sections()[output.get_section_index()].fixups.clear();
        assembler_.reporter.report_error(
            diag::z80_section, 0, "a bss section can contain only zeros; move the bytes to a code or data section");
    }
    if (!has_fixed_address()) flushed_ = output.get_position();
    was_device_missing_ |= device_ == nullptr;
    while (flushed_ < output.get_position())
        flushed_ += flush_slot_bytes(output.get_position() - flushed_, preserves_memory);
}

/// Flushes up to `size` bytes, stopping at the end of the slot, and returns their number.
u32 Memory::flush_slot_bytes(u32 size, bool preserves_memory) {
    engine::SectionWriter& output = assembler_.section_writer;
    if (dialect_.is_pasmo()) address_ %= address_space_size;
    BankRange run{output.get_section_index(), flushed_, size, address_, no_bank};
    const bool in_device = device_ != nullptr && address_ < address_space_size;
    if (dialect_.is_pasmo()) run.size = std::min(size, address_space_size - address_);
    if (in_device) {
        const u32 offset = address_ % device_->slot_size, page = device_->get_slot(address_).page;
        run.size = std::min({size, device_->slot_size - offset, address_space_size - address_});
        run.bank = to_bank(address_, page);
        if (run.bank != no_bank) run.address = banked_slot + address_ % bank_size;
        u8* emitted = &output.get_sections()[run.section].bytes[flushed_];
        u8* storage_address = &device_->get_page(page)[offset];
        std::memcpy(preserves_memory ? emitted : storage_address, preserves_memory ? storage_address : emitted,
                    run.size);
    }
    if (!preserves_memory) mark_written(to_byte_key(address_), to_byte_key(address_) + run.size);

    BankRange* last = bank_ranges_.empty() ? nullptr : &bank_ranges_.back();
    if (last != nullptr && last->section == run.section && last->bank == run.bank &&
        last->address + last->size == run.address) {
        last->size += run.size;
    } else {
        bank_ranges_.push_back(run);
    }

    Device::Slot* slot = in_device ? &device_->get_slot(address_) : nullptr;
    address_ += run.size;
    if (in_device && slot->overflow_action == OverflowAction::next_page && address_ % device_->slot_size == 0) {
        if (slot->page + 1 == device_->page_count) {
            slot->overflow_action = OverflowAction::error;
            update_parse_state();
            if (run.size < size)
                assembler_.reporter.report_error(diag::slot, 0,
                                                 "the code overflows page {}, the last page of the device", slot->page);
        } else {
            ++slot->page;
            address_ -= device_->slot_size;
            wrapped_ = true;
        }
    }
    return run.size;
}

void Memory::check_statement() {
    flush_bytes();
    if (wrapped_) restart_section();
}

/// Returns a number that identifies the byte at `address` among all pages of all devices, or the address itself without
/// a device.
u64 Memory::to_byte_key(u32 address) const {
    return device_ != nullptr && address < address_space_size ? device_key_ + device_->to_page_offset(address)
                                                              : address;
}

void Memory::mark_written(u64 start, u64 end) {
    auto next = written_.upper_bound(start);
    if (next != written_.begin() && std::prev(next)->second >= start) --next;
    for (; next != written_.end() && next->first <= end; next = written_.erase(next)) {
        start = std::min(start, next->first);
        end = std::max(end, next->second);
    }
    written_.emplace_hint(next, start, end);
}

/// Returns the first address at or after `address` that has already been written.
std::optional<u32> Memory::find_next_written(u32 address) const {
    while (address < address_space_size) {
        const u32 size =
            device_ == nullptr ? address_space_size - address : device_->slot_size - address % device_->slot_size;
        const u64 key = to_byte_key(address);
        const auto next = written_.upper_bound(key);
        if (next != written_.begin() && std::prev(next)->second > key) return address;
        if (next != written_.end() && next->first < key + size) return address + static_cast<u32>(next->first - key);
        if (device_ != nullptr && device_->get_slot(address).overflow_action == OverflowAction::next_page) break;
        address += size;
    }
    return std::nullopt;
}

void Memory::update_end_address(bool ignores_slots_and_overlaps) {
    engine::SectionWriter& output = assembler_.section_writer;
    if (!has_fixed_address()) return;
    if (device_ != nullptr) assembler_.expander.charge_statements(device_->slots.size() / 2);
    const auto current_address = static_cast<u32>(get_storage_address().number);
    const OverflowAction overflow_action = device_ != nullptr && current_address < address_space_size
                                               ? device_->get_slot(current_address).overflow_action
                                               : OverflowAction::none;
    std::optional<u32> limit;
    limit_ = Limit::address_space_size;
    if (overflow_action != OverflowAction::next_page && !(dialect_.syntax.long_addresses && device_ == nullptr))
        limit = address_space_size;
    if (!ignores_slots_and_overlaps &&
        (overflow_action == OverflowAction::error || overflow_action == OverflowAction::warning)) {
        limit = (current_address / device_->slot_size + 1) * device_->slot_size;
        limit_ = overflow_action == OverflowAction::error ? Limit::slot_error : Limit::slot_warning;
    }
    if (const std::optional<u32> written =
            ignores_slots_and_overlaps ? std::nullopt : find_next_written(current_address);
        written && written < limit.value_or(address_space_size)) {
        limit = written;
        limit_ = Limit::overlap;
    }
    output.get_sections()[output.get_section_index()].end_address = limit;
    output.select_section(output.get_section_index());
}

void Memory::handle_limit_overflow(u32 size) {
    engine::SectionWriter& output = assembler_.section_writer;
    engine::Reporter& report = assembler_.reporter;
    const auto current_address = static_cast<u32>(get_storage_address().number);
    if (limit_ == Limit::overlap) {
        const u32 first = find_next_written(current_address).value_or(current_address);
        dialect_.report_quirk(diag::overlap, 0, fmt::format("the statement overwrites earlier bytes at ${:04X}", first),
                              "change an ORG");
    }
    if (limit_ == Limit::slot_error || limit_ == Limit::slot_warning) {
        const std::string overflow =
            fmt::format("the statement at ${:04X} extends past the end of its MMU slot", current_address);
        if (limit_ == Limit::slot_error) report.add_diagnostic(Severity::error, diag::slot, 0, overflow);
        if (limit_ == Limit::slot_warning) dialect_.report_sjasmplus_warning(diag::slot, 0, overflow);
    }
    if (limit_ != Limit::address_space_size) {
        update_end_address(true);
        if (u64{current_address} + size <= output.get_current_section().end_address.value_or(~0U)) return;
        output.get_sections()[output.get_section_index()].end_address.reset();
        output.select_section(output.get_section_index());
    }
    const i64 excess = i64{current_address} + size - address_space_size;
    const std::string message = fmt::format("the statement extends {} past $FFFF", format_count(excess, "byte"));
    if (device_ != nullptr) return report.add_diagnostic(Severity::error, diag::past_top, 0, message);
    dialect_.report_quirk(diag::past_top, 0, message, "use a lower ORG");
}

}  // namespace wick::assembler::z80
