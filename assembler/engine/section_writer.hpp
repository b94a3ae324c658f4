// Emits bytes into sections, and turns relocatable values into fixups.
#pragma once

#include <cstring>

#include "assembler/engine/front_end.hpp"
#include "assembler/engine/listing.hpp"
#include "assembler/engine/reporter.hpp"

namespace wick::assembler::engine {

/// A section during assembly. `bytes` may be longer than `size`.
struct OutputSection : linker::object::Section {
    /// The base address of the labels, or none for a relocatable section. After DISP it differs from the placement.
    std::optional<u32> origin;
    /// The first emission beyond this placement address calls FrontEnd::handle_section_overflow.
    std::optional<u32> end_address;
    bool is_discarded = false;  ///< the section only assigns values to labels, as after OFFSET
    u32 tag = 0;                ///< reserved for the front end

    bool has_contents() const { return kind != linker::object::SectionKind::bss && !is_discarded; }
};

enum class ContentKind : u8 { code, data };

/// The size and range of a value in an instruction or in data.
struct Field {
    u8 size = 1;
    i64 min = 0;
    i64 max = 0;
    std::string_view name;     ///< completes the message "does not fit in ..."
    bool is_relative = false;  ///< holds the distance from the field's own address plus `origin_offset`
    i8 origin_offset = 0;
    bool truncates = false;  ///< a value out of range gives the warning "truncated", not an error
};

constexpr Field byte_field{1, -0x80, 0xFF, "a byte"};
constexpr Field word_field{2, -0x8000, 0xFFFF, "a word"};
constexpr Field long_field{4, -0x80000000LL, 0xFFFFFFFF, "a long"};

/// The sections of one pass, and the position at which statements emit bytes.
class SectionWriter {
public:
    SectionWriter(const AssemblyOptions& options, Cpu cpu, FrontEnd& front_end, Reporter& reporter, Listing* listing,
                  parser::ExpansionBudget& budget, Frame* const& top_frame)
        : options_(options),
          cpu_(cpu),
          front_end_(front_end),
          reporter_(reporter),
          listing_(listing),
          budget_(budget),
          top_frame_(top_frame) {}

    /// Removes all sections; the front end must then add one.
    void begin_pass();
    /// Adds and selects `section`, and returns its index. Its origin defaults to its fixed address, if it has one.
    u32 add_section(OutputSection section);
    void select_section(u32 index);
    u32 get_section_index() const { return section_index_; }
    const OutputSection& get_current_section() const { return sections_[section_index_]; }
    /// Returns all sections, with their sizes updated. After modifying the selected section, select it again.
    std::vector<OutputSection>& get_sections();

    u32 get_position() const { return position_; }
    /// Returns the address of the next byte.
    parser::Value get_current_address() const { return to_address(position_); }
    /// Returns the value of `$` or `*`: the address at the last `mark_statement_start`. Starting a line and selecting a
    /// section also set it.
    parser::Value get_statement_address() const { return to_address(statement_position_); }
    void mark_statement_start() { statement_position_ = position_; }
    void mark_statement_start(u32 position) { statement_position_ = position; }

    /// Makes the following line spans of the current frame a new repetition.
    void begin_repetition() { top_frame_->repetition = ++repetition_count_; }
    /// Removes and returns the macro calls to which the line spans refer.
    std::vector<linker::object::ExpandedLine> take_macro_calls() { return std::move(macro_calls_); }

    /// Appends `size` bytes and returns a pointer to them, which is valid until the next emission. The caller must
    /// write all of them, and may overwrite 16 more.
    u8* emit(u32 size, ContentKind content) {
        if (u64{position_} + size > fast_path_limit_) return emit_slow_path(size, content);
        position_ += size;
        return bytes_ + position_ - size;
    }
    void emit(ByteView bytes, ContentKind content);
    /// Emits `count` copies of `pattern`. Throws Error if `count` is negative or the output size limit is exceeded.
    void emit_repeated(i64 count, ByteView pattern, ContentKind content = ContentKind::data);

    /// Writes `value`, which is not real, to `destination` within the last emission, or adds a fixup for it. Returns
    /// false if the value is out of range.
    bool store_value(u8* destination, parser::Value value, const Field& field, u16 column) {
        if (!value.is_integer() || field.is_relative || value.number < field.min || value.number > field.max) {
            return store_slow_path(destination, value, field, column);
        }
        write_integer(destination, value.number, field.size);
        return true;
    }
    void emit(parser::Value value, const Field& field, u16 column) {
        store_value(emit(field.size, ContentKind::data), value, field, column);
    }

    /// Returns the bytes emitted between the addresses `from` and `to`, if one section or adjacent sections cover them.
    std::optional<Bytes> get_emitted_bytes(parser::Value from, parser::Value to);

private:
    parser::Value to_address(u32 offset) const {
        return {origin_ + offset, base_, 0, base_ == 0 ? parser::Value::Kind::integer : parser::Value::Kind::address};
    }
    void write_integer(u8* destination, i64 number, u8 size) const {
        const auto bits = static_cast<u32>(number);
        if (size == 1) {
            *destination = static_cast<u8>(bits);
        } else if (cpu_ == Cpu::z80) {
            size == 2 ? store_le(destination, bits, 2) : store_le(destination, bits, size);
        } else {
            size == 2 ? store_be(destination, bits, 2) : store_be(destination, bits, size);
        }
    }
    u8* emit_slow_path(u32 size, ContentKind content);
    void advance_position(u64 size, ContentKind content);
    void record_line_span(u32 size, ContentKind content);
    linker::object::ExpandedLine record_expanded_line(Frame& frame);
    void update_fast_path_limit();
    bool store_slow_path(u8* destination, parser::Value value, const Field& field, u16 column);
    void add_fixup(u32 offset, parser::Value value, bool is_relative, const Field& field, u16 column);

    const AssemblyOptions& options_;
    Cpu cpu_;
    FrontEnd& front_end_;
    Reporter& reporter_;
    Listing* listing_;
    parser::ExpansionBudget& budget_;
    Frame* const& top_frame_;
    std::vector<OutputSection> sections_;
    std::vector<OutputSection> previous_sections_;  ///< the sections of the previous pass, whose buffers are reused
    Bytes discard_buffer_;                          ///< receives the bytes emitted to a section that stores none
    u64 other_sections_size_ = 0;                   ///< the total size of the sections that are not selected

    u32 section_index_ = 0;
    u8* bytes_ = nullptr;
    u32 position_ = 0;
    u32 fast_path_limit_ = 0;  ///< up to this position, `emit` only has to advance `position_`
    u32 statement_position_ = 0;
    i64 origin_ = 0;
    i32 base_ = 0;

    std::vector<linker::object::ExpandedLine> macro_calls_;
    u32 repetition_count_ = 0;
};

}  // namespace wick::assembler::engine
