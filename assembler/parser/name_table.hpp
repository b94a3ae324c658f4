// The string interner, whose entries also hold each name's symbol and macro.
#pragma once

#include <array>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "assembler/parser/arena.hpp"
#include "assembler/parser/expansion_budget.hpp"
#include "assembler/parser/value.hpp"
#include "linker/object/object.hpp"
#include "support/hash_table.hpp"

namespace wick::assembler::engine {
struct Macro;  // opaque in this directory
}

namespace wick::assembler::parser {

/// An interned name, with the symbol and the macro of that name. The members that most lookups read are last, so that
/// they share few cache lines.
struct Name {
    static constexpr u32 no_id = ~u32{0};

    linker::object::SourceLine source;
    const engine::Macro* macro = nullptr;
    u32 cached_prefix_id = no_id;     ///< the prefix of the last `concatenate` call with this name as its suffix
    u32 cached_concatenation_id = 0;  ///< the cached result of that call
    u32 tag = 0;                      ///< reserved for the front end
    u16 page = 0;                     ///< reserved for the front end
    Bank bank = no_bank;
    bool is_exported = false;
    bool is_local = false;
    bool is_hidden = false;    ///< omitted from the object's symbol table
    bool is_indirect = false;  ///< a reference must be resolved by FrontEnd::resolve_name, as for `.loop`
    u8 role = 0;               ///< the front end's classification, such as register alias, define or structure
    u8 defined_pass = 0;       ///< the last pass that defined it; passes count from 1
    u8 used_pass = 0;          ///< the last pass that read it
    u8 forward_read_pass = 0;  ///< the last pass that read it before defining it
    linker::object::SymbolKind kind = linker::object::SymbolKind::undefined;
    Value value;
    std::string_view text;
    u32 id = 0;
    std::array<char, 20> short_text{};  ///< holds `text` if it fits
};

class NameTable {
public:
    explicit NameTable(ExpansionBudget& budget) : budget_(budget) {}

    /// Returns the name for `text`, and adds it if it is new. Throws Error if `text` contains a no-break space.
    Name& intern(std::string_view text);
    Name* find(std::string_view text) const;

    /// Interns the concatenation of `prefix` and `suffix`.
    Name& concatenate(const Name& prefix, Name& suffix) {
        return suffix.cached_prefix_id == prefix.id ? (*this)[suffix.cached_concatenation_id]
                                                    : intern_concatenation(prefix, suffix);
    }

    /// Sets whether `intern` and `find` match an existing name in any letter case.
    void set_ignore_case(bool is_enabled) { ignore_case_ = is_enabled; }

    Name& operator[](u32 id) const { return chunks_[id / chunk_size][id % chunk_size]; }
    /// Returns pointers to all names, in the order in which they were interned.
    auto get_all_names() const {
        return std::views::iota(u32{0}, name_count_) | std::views::transform([this](u32 id) { return &(*this)[id]; });
    }

    /// Starts to load the hash table's slot for `text` into the processor's cache, and returns the hash of `text`.
    u32 prefetch_slot(std::string_view text) const;
    /// Starts to load the name that has `hash`, if there is one.
    void prefetch_name(u32 hash) const;

private:
    static constexpr u32 chunk_size = 32;

    bool is_match(u32 id, std::string_view text) const;
    u32 add_name(std::string_view text);
    Name& intern_concatenation(const Name& prefix, Name& suffix);

    ExpansionBudget& budget_;
    Arena arena_;
    std::vector<Name*> chunks_;  ///< arrays of `chunk_size` names
    u32 name_count_ = 0;
    HashTable<> ids_;
    std::string concatenation_buffer_;
    bool ignore_case_ = false;
};

}  // namespace wick::assembler::parser
