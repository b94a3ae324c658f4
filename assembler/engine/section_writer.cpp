#include "assembler/engine/section_writer.hpp"

#include "support/limits.hpp"
#include "support/text.hpp"

namespace wick::assembler::engine {
namespace {

constexpr u32 buffer_padding = 16;

std::optional<linker::object::FixupKind> select_fixup_kind(parser::Value value, bool is_relative, const Field& field) {
    using enum linker::object::FixupKind;
    if (value.kind != parser::Value::Kind::address) {
        if (is_relative) return std::nullopt;
        return value.kind == parser::Value::Kind::low_byte ? low_byte : high_byte;
    }
    switch (field.size) {
    case 1: return is_relative ? relative8 : field.max == 0x7F ? signed8 : absolute8;
    case 2: return is_relative ? relative16 : field.max == 0x7FFF ? signed16 : absolute16;
    case 4: return is_relative ? relative32 : absolute32;
    default: return std::nullopt;
    }
}

/// Over-allocates a large vector. Doubling would briefly hold two copies, whereas untouched pages use no memory.
template <typename T>
void reserve_capacity(std::vector<T>& items, std::size_t required_size) {
    const std::size_t bytes = required_size * sizeof(T);
    if (required_size > items.capacity() && bytes >= 64 << 10 && bytes < 2 << 20) items.reserve(required_size * 12);
}

}  // namespace

void SectionWriter::begin_pass() {
    previous_sections_ = std::move(sections_);
    sections_.clear();
    other_sections_size_ = position_ = 0;
    macro_calls_.clear();
    repetition_count_ = 0;
}

u32 SectionWriter::add_section(OutputSection section) {
    if (get_sections().size() >= limits::sections) {
        reporter_.abort_assembly(
            diag::limit_exceeded,
            fmt::format("the source exceeds the limit of {} sections and origins", format_number(limits::sections)));
    }
    budget_.charge(32);
    const auto index = static_cast<u32>(sections_.size());
    if (!section.origin) section.origin = section.placement.address;
    if (top_frame_ != nullptr) section.source = top_frame_->get_source_line();
    if (index < previous_sections_.size()) {
        section.bytes.swap(previous_sections_[index].bytes);
        section.fixups.swap(previous_sections_[index].fixups);
        section.lines.swap(previous_sections_[index].lines);
        section.fixups.clear();
        section.lines.clear();
    }
    sections_.push_back(std::move(section));
    select_section(index);
    return index;
}

std::vector<OutputSection>& SectionWriter::get_sections() {
    if (section_index_ < sections_.size()) sections_[section_index_].size = position_;
    return sections_;
}

void SectionWriter::select_section(u32 index) {
    other_sections_size_ += position_;
    const OutputSection& next = get_sections()[index];
    section_index_ = index;
    statement_position_ = position_ = next.size;
    other_sections_size_ -= position_;
    // Addresses wrap like the dialects' 32-bit arithmetic, so that OFFSET -8 counts up from -8.
    origin_ = static_cast<i32>(next.origin.value_or(0));
    base_ = next.origin ? 0 : static_cast<i32>(index + 1);
    update_fast_path_limit();
}

void SectionWriter::update_fast_path_limit() {
    OutputSection& current = sections_[section_index_];
    bytes_ = current.bytes.data();
    fast_path_limit_ = 0;
    if (options_.include_line_info || listing_ != nullptr || !current.has_contents() ||
        current.bytes.size() < buffer_padding)
        return;
    fast_path_limit_ = static_cast<u32>(current.bytes.size() - buffer_padding);
    if (current.end_address) {
        const u32 start = current.placement.address.value_or(0);
        fast_path_limit_ = std::min(fast_path_limit_, std::max(*current.end_address, start) - start);
    }
}

void SectionWriter::advance_position(u64 size, ContentKind content) {
    if (other_sections_size_ + position_ + size > limits::output_size) {
        fail(diag::limit_exceeded, "the program exceeds the output size limit of {} MiB", limits::output_size >> 20);
    }
    if (OutputSection& current = sections_[section_index_];
        current.end_address && u64{current.placement.address.value_or(0)} + position_ + size > *current.end_address) {
        current.end_address.reset();
        update_fast_path_limit();
        front_end_.handle_section_overflow(static_cast<u32>(size));
    }
    OutputSection& current = sections_[section_index_];
    if (current.has_contents()) budget_.charge(size / 32);
    const std::size_t required_size = position_ + size + buffer_padding;
    if (current.has_contents() && current.bytes.size() < required_size) {
        const std::size_t allocated_size = required_size + std::min<std::size_t>(required_size, 32 << 10);
        reserve_capacity(current.bytes, allocated_size);
        current.bytes.resize(allocated_size);
        update_fast_path_limit();
    }
    if (size != 0 && top_frame_ != nullptr) record_line_span(static_cast<u32>(size), content);
    position_ += static_cast<u32>(size);
}

void SectionWriter::record_line_span(u32 size, ContentKind content) {
    const bool is_code = content == ContentKind::code;
    if (listing_ != nullptr) listing_->add_bytes(section_index_, position_, size, is_code);
    if (!options_.include_line_info) return;
    linker::object::LineSpan span{position_, size, top_frame_->get_source_line(), {}, is_code};
    for (const Frame* call = top_frame_->call; call != nullptr; call = call->parent->call) {
        span.expansion = call->parent->get_source_line();
        budget_.charge(1);
    }
    std::vector<linker::object::LineSpan>& lines = sections_[section_index_].lines;
    if (!is_code && !lines.empty() && !lines.back().is_code && lines.back().source == span.source &&
        lines.back().expansion == span.expansion) {
        lines.back().size += size;
    } else {
        budget_.charge(3);
        const linker::object::ExpandedLine line = record_expanded_line(*top_frame_);
        span.macro_call = line.macro_call;
        span.repetition = line.repetition;
        reserve_capacity(lines, lines.size() + 1);
        lines.push_back(span);
    }
}

/// Returns the current line of `frame`. Numbers the frame and the macro calls around it, if that has not been done.
linker::object::ExpandedLine SectionWriter::record_expanded_line(Frame& frame) {
    if (frame.repetition == 0 && frame.kind != Frame::Kind::macro && frame.parent != nullptr)
        frame.repetition = ++repetition_count_;
    Frame* const call = frame.call;
    if (call != nullptr && call->recorded_call == 0) {
        macro_calls_.push_back(record_expanded_line(*call->parent));
        call->recorded_call = static_cast<u32>(macro_calls_.size());
    }
    return {frame.get_source_line(), call != nullptr ? call->recorded_call : 0, frame.repetition};
}

u8* SectionWriter::emit_slow_path(u32 size, ContentKind content) {
    advance_position(size, content);
    if (get_current_section().has_contents()) return bytes_ + position_ - size;
    budget_.charge(size / 16);
    discard_buffer_.resize(size + buffer_padding);
    return discard_buffer_.data();
}

void SectionWriter::emit(ByteView bytes, ContentKind content) {
    if (!bytes.empty()) std::memcpy(emit(static_cast<u32>(bytes.size()), content), bytes.data(), bytes.size());
}

void SectionWriter::emit_repeated(i64 count, ByteView pattern, ContentKind content) {
    if (count < 0) fail(diag::value_out_of_range, "cannot reserve {} items: the count is negative", count);
    const u64 size = std::min<u64>(static_cast<u64>(count), limits::output_size + 1) * pattern.size();
    advance_position(size, content);
    if (size == 0 || !get_current_section().has_contents()) return;
    u8* start = bytes_ + position_ - size;
    std::memcpy(start, pattern.data(), pattern.size());
    for (u64 copied_size = pattern.size(); copied_size < size; copied_size *= 2)
        std::memcpy(start + copied_size, start, std::min(copied_size, size - copied_size));
}

bool SectionWriter::store_slow_path(u8* destination, parser::Value value, const Field& field, u16 column) {
    write_integer(destination, 0, field.size);
    if (!value.is_known() || !get_current_section().has_contents()) return true;
    const auto offset = static_cast<u32>(destination - bytes_);
    if (value.subtracted_base != 0) {
        if (field.is_relative || value.subtracted_base != base_ || value.base == 0) {
            reporter_.report_error(
                diag::unsupported_relocation, column,
                "a subtracted address must be in the same section as the other address, or in the current section");
            return true;
        }
        value.number += offset;
        add_fixup(offset, value, true, field, column);
        return true;
    }
    if (field.is_relative) value.number -= field.origin_offset;
    if (field.is_relative && value.base == base_ && value.kind <= parser::Value::Kind::address) {
        value = parser::Value::make_integer(value.number - origin_ - offset);
    } else if (field.is_relative && value.is_integer()) {
        reporter_.report_error(
            diag::unsupported_relocation, column,
            "relocatable code cannot use a relative reference to a fixed address; use an absolute reference, "
            "or add an ORG");
        return true;
    } else if (value.is_relocatable()) {
        add_fixup(offset, value, field.is_relative, field, column);
        return true;
    }

    write_integer(destination, value.number, field.size);
    if (value.number >= field.min && value.number <= field.max) return true;
    const std::string message =
        fmt::format("{}{} does not fit in {} ({} to {})", field.is_relative ? "a distance of " : "", value.number,
                    field.name, field.min, field.max);
    reporter_.add_diagnostic(field.truncates ? Severity::warning : Severity::error,
                             field.truncates     ? diag::truncated
                             : field.is_relative ? diag::branch_out_of_range
                                                 : diag::value_out_of_range,
                             column, message);
    return false;
}

void SectionWriter::add_fixup(u32 offset, parser::Value value, bool is_relative, const Field& field, u16 column) {
    const std::optional<linker::object::FixupKind> kind = select_fixup_kind(value, is_relative, field);
    const bool is_address_byte = value.kind != parser::Value::Kind::address;
    if (!kind || (is_address_byte && cpu_ != Cpu::z80)) {
        return reporter_.report_error(diag::unsupported_relocation, column,
                                      "no relocation type can store the address expression in {}", field.name);
    }
    const bool external = value.base < 0;
    std::vector<linker::object::Fixup>& fixups = sections_[section_index_].fixups;
    reserve_capacity(fixups, fixups.size() + 1);
    fixups.push_back({offset, static_cast<u32>(external ? -value.base : value.base) - 1, static_cast<i32>(value.number),
                      *kind, external,
                      top_frame_ == nullptr ? linker::object::SourceLine{} : top_frame_->get_source_line()});
}

std::optional<Bytes> SectionWriter::get_emitted_bytes(parser::Value from, parser::Value to) {
    if (from.base != to.base || from.base < 0 || from.number > to.number) return std::nullopt;
    Bytes bytes;
    const std::vector<OutputSection>& all_sections = get_sections();
    for (i64 address = from.number; address < to.number;) {
        // Search the newest section first: banks share addresses, and the requested code is nearly always recent.
        const auto containing_section =
            std::find_if(all_sections.rbegin(), all_sections.rend(), [&](const OutputSection& section) {
                const bool has_same_base =
                    from.base == 0 ? section.origin.has_value() : &section == &all_sections[from.base - 1];
                return has_same_base && section.has_contents() &&
                       static_cast<u64>(address - section.origin.value_or(0)) < section.size;
            });
        budget_.charge(static_cast<std::size_t>(containing_section - all_sections.rbegin()) / 4);
        if (containing_section == all_sections.rend()) return std::nullopt;
        const i64 offset = address - containing_section->origin.value_or(0),
                  size = std::min(to.number - address, containing_section->size - offset);
        budget_.charge(static_cast<std::size_t>(size) / 32);
        append(bytes, ByteView(containing_section->bytes)
                          .subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(size)));
        address += size;
    }
    return bytes;
}

}  // namespace wick::assembler::engine
