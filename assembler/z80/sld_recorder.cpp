// A record is `file|line|definition file|definition line|page|value|type|data`, as sjasmplus's manual defines it.
#include "assembler/z80/sld_recorder.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "assembler/z80/labels.hpp"
#include "assembler/z80/lines.hpp"
#include "assembler/z80/source_position.hpp"

namespace wick::assembler::z80 {
namespace {

/// The cost of a record, in statements of the expansion budget.
constexpr int record_cost = 24;

bool has_next_segment(const parser::Source& source, u32 index) {
    return index + 1 < source.lines.size() && source.lines[index + 1].is_continuation;
}

/// Returns `LINE`, or `LINE:BEGIN[:END]` for a line that has several statements.
std::string format_line_field(const parser::Source& source, u32 index) {
    const parser::Line& line = source.lines[index];
    const auto line_offset = static_cast<u32>(source.get_whole_line(line).data() - source.get_text().data());
    std::string text = std::to_string(source.get_reported_position(source.get_line_number(index)).line);
    if (line.is_continuation || has_next_segment(source, index))
        text += fmt::format(":{}", line.is_continuation ? line.offset - line_offset + 1 : 1);
    if (!has_next_segment(source, index)) return text;
    // The end is after the colon. That is the start of the next statement, unless this is a `::` of SIZEOF.
    const parser::Line& next = source.lines[index + 1];
    text += fmt::format(":{}", next.offset - line_offset + (source.get_segment_text(next).starts_with(':') ? 2 : 1));
    return text;
}

std::string format_memory_model(const Device& device) {
    std::vector<std::string> addresses;
    addresses.reserve(device.slots.size());
    for (std::size_t slot = 0; slot < device.slots.size(); ++slot)
        addresses.push_back(std::to_string(slot * device.slot_size));
    return fmt::format("pages.size:{},pages.count:{},slots.count:{},slots.adr:{}", device.slot_size, device.page_count,
                       device.slots.size(), join(addresses, ","));
}

std::string format_symbol_data(const SldRecorder::Symbol& symbol) {
    using enum SldRecorder::SymbolRole;
    const u8 roles = symbol.name->role;
    std::string text = fmt::format("{},{},{}", symbol.module, symbol.main_label, symbol.local_label);
    for (const auto& [has_trait, trait] : std::to_array<std::pair<bool, std::string_view>>({
             {!symbol.local_label.empty(), "local"},
             {symbol.role == constant, "equ"},
             {symbol.is_in_macro, "macro"},
             {symbol.has_offset, "smc"},
             {(roles & role::relocated) != 0, "reloc"},
             {(roles & role::relocated_high) != 0, "reloc_high"},
             {symbol.name->used_pass != 0, "used"},
             {symbol.role == structure, "struct_def"},
             {symbol.role == instance, "struct_data"},
             {(roles & role::measured) != 0, "sizeof"},
         })) {
        if (has_trait) text.append(",+").append(trait);
    }
    return text;
}

}  // namespace

void SldRecorder::begin_pass() {
    records_.clear();
    swap_count_ = 0;
}

void SldRecorder::add_keyword(std::string_view keyword) {
    assembler_.expander.charge_statements(keywords_.size());
    if (!std::ranges::contains(keywords_, keyword)) keywords_.emplace_back(keyword);
}

std::string SldRecorder::format_position() const {
    const engine::Frame* inner = assembler_.expander.get_current_frame();
    // The outer position is the outermost macro call in the current file, or else the current line.
    const engine::Frame* outer = inner;
    for (const engine::Frame* frame = inner; frame->kind != engine::Frame::Kind::file; frame = frame->parent) {
        if (frame->kind == engine::Frame::Kind::macro) outer = frame->parent;
    }
    u32 outer_index = outer->line_index;
    u32 inner_index = inner->line_index;
    if (swap_count_ > 0) {
        std::swap(outer, inner);
        std::swap(outer_index, inner_index);
    }
    const auto get_file_name = [&](const engine::Frame& frame, u32 index) {
        return format_file_name(*frame.source, frame.source->get_line_number(index),
                                assembler_.options.z80_peer.file_name_style.value_or(engine::FileNameStyle::relative));
    };
    const std::string file = get_file_name(*outer, outer_index);
    const std::string inner_file = inner == outer ? file : get_file_name(*inner, inner_index);
    return fmt::format("{}|{}|{}|{}", file, format_line_field(*outer->source, outer_index),
                       inner_file == file ? "" : inner_file,
                       inner == outer ? "0" : format_line_field(*inner->source, inner_index));
}

SldRecorder::Record& SldRecorder::add_record(char type, i64 value) {
    assembler_.expander.charge_statements(record_cost);
    return records_.emplace_back(Record{.position = format_position(),
                                        .page = memory_.get_label_page(value),
                                        .value = value,
                                        .type = type,
                                        .has_device = memory_.get_device() != nullptr});
}

void SldRecorder::record_device() {
    if (!is_enabled() || memory_.get_device() == nullptr) return;
    Record& record = add_record('Z', -1);
    record.page = -1;
    record.data = format_memory_model(*memory_.get_device());
}

void SldRecorder::record_comment() {
    const engine::Frame& frame = *assembler_.expander.get_current_frame();
    if (has_next_segment(*frame.source, frame.line_index)) return;
    const std::string_view line = frame.source->get_whole_line(frame.source->lines[frame.line_index]);
    const std::string_view rest = line.substr(strip_comment(line, true).size());
    const std::string_view comment = rest.substr(std::min(rest.find_first_of(";/"), rest.size()));
    assembler_.expander.charge_statements(line.size() / 8);
    if (!comment.empty()) add_record('K', assembler_.section_writer.get_current_address().number).data = comment;
}

void SldRecorder::record_instruction() { add_record('T', assembler_.section_writer.get_current_address().number); }

void SldRecorder::record_symbol(Symbol symbol) {
    if (!symbol.name->value.is_integer()) return;
    Record& record = add_record('L', symbol.name->value.number);
    record.page = symbol.page;
    record.symbol = std::move(symbol);
}

void SldRecorder::record_module(std::string_view name, bool is_end) {
    if (!is_enabled()) return;
    Record& record = add_record('L', assembler_.section_writer.get_current_address().number);
    record.page = -1;
    record.data = fmt::format("{},,,{}", name, is_end ? "+endmod" : "+module");
}

std::string SldRecorder::format_record(const Record& record) const {
    const auto contains_keyword = [&](const std::string& keyword) { return record.data.contains(keyword); };
    if (record.type == 'K' && std::ranges::none_of(keywords_, contains_keyword)) return "";
    const i64 page = record.page == Memory::no_device_page ? record.value / bank_size : record.page;
    const auto format_fields = [&](char type, std::string_view data) {
        return fmt::format("{}|{}|{}|{}|{}\n", record.position, page, record.value, type, data);
    };
    const Symbol& symbol = record.symbol;
    if (symbol.name == nullptr) return format_fields(record.type, record.data);
    std::string label_record = format_fields('L', format_symbol_data(symbol));
    if (symbol.role != SymbolRole::label && symbol.role != SymbolRole::constant) return label_record;
    // Version 0 of the format has the whole name, in an F or D record.
    return format_fields(
               symbol.role == SymbolRole::label ? 'F' : 'D',
               symbol.is_in_macro ? symbol.main_label + '>' + symbol.local_label : std::string(symbol.name->text)) +
           label_record;
}

std::string SldRecorder::format_records() const {
    const bool has_device = std::ranges::any_of(records_, &Record::has_device);
    if (records_.empty() || (!has_device && keywords_.empty())) return "";
    std::string text = keywords_.empty() ? "" : fmt::format("||K|KEYWORDS|{}\n", join(keywords_, ","));
    if (!has_device) {
        text += format_record({.position = records_.front().position,
                               .value = -1,
                               .type = 'Z',
                               .data = format_memory_model(Device("", bank_size, 4, {}))});
    }
    // A source's only DEVICE also applies to the lines above it.
    const auto first_device = std::ranges::find(records_, 'Z', &Record::type);
    if (first_device != records_.end()) text += format_record(*first_device);
    for (const Record& record : records_) {
        if (record.has_device == has_device && &record != std::to_address(first_device)) text += format_record(record);
    }
    return text;
}

}  // namespace wick::assembler::z80
