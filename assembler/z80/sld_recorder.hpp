#pragma once

#include <string>
#include <vector>

#include "assembler/z80/memory.hpp"

namespace wick::assembler::z80 {

/// Records the Source Level Debugging data of a pass, in the order and the format of sjasmplus's `--sld`. Lines are
/// recorded only while a device is selected, unless the source has no DEVICE but has SLDOPT COMMENT; it is then
/// described as a 48K.
class SldRecorder {
public:
    enum class SymbolRole : u8 { label, constant, structure, instance };

    struct Symbol {
        const Name* name = nullptr;
        SymbolRole role = SymbolRole::label;
        i64 page = -1;
        std::string module, main_label, local_label;
        bool is_in_macro = false;  ///< `main_label` is the number of the macro call
        bool has_offset = false;   ///< the label names a byte inside its instruction
    };

    SldRecorder(engine::Assembler& assembler, const Memory& memory) : assembler_(assembler), memory_(memory) {}

    bool is_enabled() const { return assembler_.options.generate_sld; }
    void begin_pass();

    /// Selects the comments that contain `keyword`, in the whole source.
    void add_keyword(std::string_view keyword);
    /// While the sum of `change` is positive, a record names the line in the macro first, and the call second.
    void swap_positions(int change) { swap_count_ += change; }

    void record_device();
    /// Records the comment of the current line, if this is the line's last statement.
    void record_comment();
    void record_instruction();
    void record_symbol(Symbol symbol);
    void record_module(std::string_view name, bool is_end);

    /// Returns the lines of the file after its version line.
    std::string format_records() const;

private:
    struct Record {
        std::string position;  ///< the first four fields
        i64 page = -1;
        i64 value = 0;
        char type = 'T';
        std::string data;
        Symbol symbol;
        bool has_device = false;
    };

    Record& add_record(char type, i64 value);
    std::string format_position() const;
    std::string format_record(const Record& record) const;

    engine::Assembler& assembler_;
    const Memory& memory_;
    std::vector<Record> records_;
    std::vector<std::string> keywords_;
    int swap_count_ = 0;
};

}  // namespace wick::assembler::z80
