#include "assembler/m68k/sections.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "assembler/m68k/front_end.hpp"
#include "linker/diagnostic_ids.hpp"

namespace wick::assembler::m68k {
namespace {

bool is_relocatable(const engine::OutputSection& section) {
    return !section.placement.address && !section.is_discarded;
}

}  // namespace

Sections::Sections(MotorolaFrontEnd& front)
    : front_(front),
      options_(front.assembler.options.motorola),
      output_(front.assembler.section_writer),
      starts_at_zero_(front.assembler.options.is_flat_output && front.traits.is_named) {}

void Sections::begin_pass() {
    section_indexes_.clear();
    section_stack_.clear();
    offset_section_.reset();
    enter_section(linker::object::SectionKind::code);
    has_explicit_section_ = false;
    if (starts_at_zero_) set_origin(0);
}

void Sections::end_pass() {
    const bool has_code_at_zero = starts_at_zero_ && output_.get_sections()[1].size != 0;
    for (engine::OutputSection& section : output_.get_sections()) {
        if (!is_relocatable(section)) continue;
        section.origin.reset();
        // vasm would place both sections at address 0 and report an overlap.
        if (has_code_at_zero && section.size != 0) keep_relocatable();
    }
    check_overlaps();
}

void Sections::keep_relocatable() {
    if (std::exchange(starts_at_zero_, false))
        front_.assembler.request_pass("the address of the first section changed");
}

void Sections::add_section(engine::OutputSection section) {
    holds_bytes_ = section.has_contents();
    output_.add_section(std::move(section));
}

void Sections::enter_section(linker::object::SectionKind kind, std::string_view name) {
    constexpr std::array<std::string_view, 3> default_names{".text", ".data", ".bss"};
    if (name.empty() || options_.ignores_section_names || !front_.assembler.options.is_object_output)
        name = default_names[static_cast<std::size_t>(kind)];
    front_.assembler.expander.charge_statements(2 + name.size() / 16);
    const auto [entry, is_new] = section_indexes_.try_emplace({kind, std::string(name)}, output_.get_sections().size());
    if (!is_new) return enter_section(entry->second);
    end_relocated_origin();
    has_explicit_section_ = true;
    add_section({{.name = std::string(name), .kind = kind, .placement = {.alignment = 2}}});
}

void Sections::enter_section(u32 index) {
    end_relocated_origin();
    has_explicit_section_ = true;
    output_.select_section(index);
    holds_bytes_ = output_.get_current_section().has_contents();
}

void Sections::pop_section() {
    if (section_stack_.empty()) fail(diag::unmatched_directive, "POPSECTION has no matching PUSHSECTION");
    enter_section(section_stack_.back());
    section_stack_.pop_back();
}

/// Ends an ORG inside the current section when the source leaves the section. In Devpac that ORG is permanent.
void Sections::end_relocated_origin() {
    if (front_.traits.has_devpac_rules || output_.get_sections().empty()) return;
    engine::OutputSection& section = output_.get_sections()[output_.get_section_index()];
    if (is_relocatable(section)) section.origin.reset();
}

void Sections::set_origin(u32 address) {
    const bool is_in_section = output_.get_position() != 0 || (has_explicit_section_ && front_.traits.is_named);
    engine::OutputSection& section = output_.get_sections()[output_.get_section_index()];
    if (!is_relocatable(section) || !is_in_section) {
        return add_section({{.name = fmt::format("org_{:x}", address), .placement = {.address = address}}});
    }
    // Only the label values change. The bytes stay in the section, and the program copies them to `address`.
    section.origin = address - output_.get_position();
    output_.select_section(output_.get_section_index());
}

void Sections::enter_offset_section(std::optional<u32> start) {
    if (!start && offset_section_) return enter_section(*offset_section_);
    end_relocated_origin();
    add_section({.origin = start.value_or(0), .is_discarded = true});
    offset_section_ = output_.get_section_index();
}

void Sections::align_output(i64 alignment, bool pads_with_nops) {
    if (alignment <= 1) return;
    i64 padding_size = (alignment - static_cast<u32>(output_.get_current_address().number) % alignment) % alignment;
    if (pads_with_nops) {
        output_.emit_repeated(padding_size % 2, zero_padding);
        emit_nops(padding_size / 2);
    } else {
        output_.emit_repeated(padding_size, zero_padding);
    }
    // TOS aligns sections only to a word, but a linker script can apply a larger alignment.
    if (front_.assembler.options.is_object_output && std::has_single_bit(static_cast<u64>(alignment))) {
        u32& section_alignment = output_.get_sections()[output_.get_section_index()].placement.alignment;
        section_alignment = std::max(section_alignment, static_cast<u32>(alignment));
    }
}

void Sections::emit_nops(i64 count) {
    std::array<u8, 2> word{};
    store_be(word.data(), options_.cnop_word, 2);
    output_.emit_repeated(count, word, engine::ContentKind::code);
}

void Sections::pad_odd_address() {
    if (holds_bytes_) {
        front_.report_warning(diag::auto_align, 0,
                              "a zero byte was inserted to align the statement to an even address; put EVEN before it");
    }
    output_.emit_repeated(1, {&options_.padding_byte, 1});
    output_.mark_statement_start();
}

void Sections::report_data_in_bss() {
    if (output_.get_current_section().is_discarded) return;
    front_.report_quirk(diag::data_in_bss, 0, "code and nonzero data in the BSS section are discarded",
                        "move the statement to TEXT or DATA");
}

void Sections::check_overlaps() {
    std::vector<const engine::OutputSection*> absolute_sections;
    for (const engine::OutputSection& section : output_.get_sections()) {
        if (section.placement.address && section.size != 0) absolute_sections.push_back(&section);
    }
    const auto get_start_address = [](const engine::OutputSection* section) {
        return section->placement.address.value_or(0);
    };
    std::ranges::stable_sort(absolute_sections, {}, get_start_address);
    for (std::size_t i = 1; i < absolute_sections.size(); ++i) {
        if (u64{get_start_address(absolute_sections[i - 1])} + absolute_sections[i - 1]->size <=
            get_start_address(absolute_sections[i]))
            continue;
        const auto [earlier, later] = std::minmax(absolute_sections[i - 1], absolute_sections[i]);
        front_.assembler.reporter.add_diagnostic_at_line(
            Severity::error, diag::section_overlap, later->source,
            fmt::format("the bytes after the ORG overwrite earlier bytes at ${:x}; change one of the ORG addresses",
                        get_start_address(absolute_sections[i])));
        front_.assembler.reporter.add_note(earlier->source, "the earlier bytes start here");
    }
}

}  // namespace wick::assembler::m68k
