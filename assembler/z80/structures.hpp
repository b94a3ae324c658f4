#pragma once

#include <map>
#include <optional>

#include "assembler/z80/defines.hpp"
#include "assembler/z80/relocation.hpp"

namespace wick::assembler::z80 {

/// The layout and default values that STRUCT defines.
struct StructureLayout {
    struct Member {
        /// `open` and `close` delimit the members of a nested structure.
        enum class Kind : u8 { number, block, text, open, close };

        Kind kind = Kind::number;
        u32 size = 0;
        Value value = Value::make_unknown();  ///< a block with an unknown value leaves device memory unchanged
        i64 shift = 0;                        ///< see Relocation::add_location; 0 if it needs no entry
        Bytes text;
    };

    std::vector<Member> members;
    std::vector<std::pair<std::string, u32>> fields;  ///< names and offsets
    u32 size = 0;
    u32 alignment = 1;
};

/// Parses structure definitions and emits their instances.
class Structures {
public:
    Structures(engine::Assembler& assembler, DialectContext& dialect, Defines& defines, Memory& memory, Labels& labels,
               Relocation& relocation, SldRecorder& sld)
        : assembler_(assembler),
          dialect_(dialect),
          defines_(defines),
          memory_(memory),
          labels_(labels),
          relocation_(relocation),
          sld_(sld) {}

    void begin_pass() {
        layouts_.clear();
        symbol_roles_.clear();
    }
    /// Returns the structure that `word` names in the current scope, or null.
    const StructureLayout* find_structure(std::string_view word);
    /// Returns whether `name` is a structure, an instance, or a field of either.
    std::optional<SldRecorder::SymbolRole> find_symbol_role(const Name& name) const;
    /// Parses from the name after STRUCT through the ENDS line. Returns that name, or null if it was already a
    /// structure.
    const Name* define_structure(Cursor& cursor);
    /// Emits an instance with the values at `in`. After `= address` it only defines the labels of the fields.
    void instantiate_structure(const StructureLayout& layout, const Label& label, Cursor& cursor);

private:
    bool advance_line(Cursor& cursor);
    void skip_empty_lines(Cursor& cursor);
    std::size_t parse_text_value(Cursor& cursor, Bytes& text);
    void parse_number_value(Cursor& cursor, StructureLayout::Member& member);
    template <typename Consumer>
    void parse_member_values(const StructureLayout& layout, Cursor& cursor, Consumer consume);
    void emit_member(const StructureLayout::Member& member);
    StructureLayout::Member parse_text_member(Cursor& cursor);
    void parse_member(Cursor& cursor, StructureLayout& layout, std::string_view field);
    void parse_field(Cursor& cursor, StructureLayout& layout);
    /// Defines the fields of `owner`, which has just been defined as `spelling`.
    void define_fields(const Name& owner, std::string_view spelling, const StructureLayout& layout, Value start,
                       SldRecorder::SymbolRole sld_role);

    engine::Assembler& assembler_;
    DialectContext& dialect_;
    Defines& defines_;
    Memory& memory_;
    Labels& labels_;
    Relocation& relocation_;
    SldRecorder& sld_;
    std::string substituted_line_;  ///< the last line that `advance_line` changed by substitution
    std::map<const Name*, StructureLayout> layouts_;
    std::map<const Name*, SldRecorder::SymbolRole> symbol_roles_;
};

}  // namespace wick::assembler::z80
