#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "assembler/engine/section_writer.hpp"

namespace wick::assembler::m68k {

class MotorolaFrontEnd;

inline constexpr std::array<u8, 1> zero_padding{};

/// Selects the output section and address for SECTION, ORG and OFFSET, and inserts alignment padding.
class Sections {
public:
    explicit Sections(MotorolaFrontEnd& front);

    void begin_pass();
    void end_pass();

    /// Selects a section. `name` is used only in an object file; a program has one section of each kind.
    void enter_section(linker::object::SectionKind kind, std::string_view name = {});
    void enter_section(u32 index);
    void set_origin(u32 address);
    /// Selects an OFFSET section, which defines labels and emits nothing. Without `start`, it resumes the previous one.
    void enter_offset_section(std::optional<u32> start);
    void push_section() { section_stack_.push_back(output_.get_section_index()); }
    void pop_section();
    /// Cancels the implicit ORG 0 that a .bin has for code before the first section directive.
    void keep_relocatable();
    /// Returns true if the source has selected a section or emitted a byte.
    bool has_section_or_output() const { return has_explicit_section_ || output_.get_position() != 0; }

    /// Pads to a multiple of `alignment` with zeros or, if `pads_with_nops`, with NOPs from the first even address.
    void align_output(i64 alignment, bool pads_with_nops = false);
    void align_to_word() {
        if (output_.get_current_address().number % 2 != 0) pad_odd_address();
    }
    /// Emits `count` copies of the word with which CNOP pads code.
    void emit_nops(i64 count);
    void align_instruction() {
        if (output_.get_current_address().number % 2 != 0 && options_.aligns_instructions) pad_odd_address();
    }
    void begin_instruction() {
        align_instruction();
        if (!holds_bytes_) report_data_in_bss();
    }
    /// Checks that the current section can hold nonzero bytes.
    void begin_data() {
        if (!holds_bytes_) report_data_in_bss();
    }

private:
    void pad_odd_address();
    void report_data_in_bss();
    void add_section(engine::OutputSection section);
    void end_relocated_origin();
    void check_overlaps();

    MotorolaFrontEnd& front_;
    const engine::MotorolaOptions& options_;
    engine::SectionWriter& output_;
    std::map<std::pair<linker::object::SectionKind, std::string>, u32> section_indexes_;
    std::vector<u32> section_stack_;
    std::optional<u32> offset_section_;
    bool has_explicit_section_ = false;  ///< the source has selected a section
    bool holds_bytes_ = true;
    bool starts_at_zero_;
};

}  // namespace wick::assembler::m68k
