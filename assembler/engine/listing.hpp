#pragma once

#include <deque>
#include <functional>

#include "assembler/engine/frame.hpp"

namespace wick::assembler::engine {

struct OutputSection;

/// Records the lines of one pass and the bytes that each emitted, and formats them as a listing.
class Listing {
public:
    explicit Listing(parser::ExpansionBudget& budget) : budget_(budget) {}

    void begin_pass() {
        entries_.clear();
        texts_.clear();
        is_visible = true;
    }

    /// Adds line `index` of `frame`, which is about to run or is skipped.
    void add_line(const Frame& frame, u32 index);
    void set_text(std::string_view text);
    void add_bytes(u32 section, u32 offset, u32 size, bool is_code);
    /// Appends `comment` to the last line, for example the instruction to which it was rewritten.
    void append_comment(std::string_view comment);

    std::string render(Cpu cpu, std::span<const OutputSection> sections) const;

    bool is_visible = true;  ///< set by LIST and cleared by NOLIST
    std::function<std::string(const parser::Source&)> format_file_name = [](const parser::Source& source) {
        return source.path.string();
    };

private:
    struct Entry {
        const parser::Source* source = nullptr;
        u32 line = 0;
        bool is_expanded = false;
        bool is_visible = true;
        bool is_code = false;
        std::string_view text;  ///< in the source or in `texts_`
        u32 section = 0, offset = 0, size = 0;
    };

    parser::ExpansionBudget& budget_;
    std::deque<Entry> entries_;
    parser::Arena texts_;  ///< the texts that differ from the source
};

}  // namespace wick::assembler::engine
