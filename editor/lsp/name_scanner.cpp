#include "editor/lsp/name_scanner.hpp"

#include <algorithm>
#include <unordered_map>

#include "assembler/keyword_list.hpp"

namespace wick::editor::lsp {
namespace {

using KeywordKinds = std::unordered_map<std::string, KeywordKind>;

KeywordKinds make_keyword_kinds(Cpu cpu) {
    struct Row {
        KeywordKind kind;
        std::string_view z80_names, m68k_names;
    };
    using enum KeywordKind;
    constexpr auto rows = std::to_array<Row>({
        {jump, "jp jr djnz call", ""},
        {assignment, "equ defl", "equ set"},
        {macro, "macro", "macro"},
        {repeat, "rept dup while irp", "rept"},
        {procedure, "proc", ""},
        {structure, "struct", ""},
        {end_block, "endm endr edup endw endp ends", "endm endr"},
        {local, "local", ""},
        {module, "module", ""},
        {end_module, "endmodule endmod", ""},
        {define, "define defarray", ""},
        {register_alias, "", "equr"},
        {import, "extern extrn", "xref nref import extrn"},
        {include, "include", "include"},
        {include_data, "incbin binary insert inchob inctrd incpng includelua", "incbin image incpng"},
        {no_names, "device opt encoding sldopt section",
         "nop reset rte rtr rts trapv illegal even odd else endc endif mexit rsreset section text code data bss opt "
         "incdir output ttl subttl fail comment list nolist"},
        {begin_raw_text, "lua", "rem"},
        {end_raw_text, "endlua", "erem"},
    });
    KeywordKinds kinds;
    for (const std::string_view name : assembler::list_keywords(cpu)) kinds.emplace(name, other);
    for (const Row& row : rows) {
        for (const std::string_view name : split(cpu == Cpu::z80 ? row.z80_names : row.m68k_names, ' '))
            kinds[std::string(name)] = row.kind;
    }
    kinds.erase("");
    return kinds;
}

constexpr bool is_name_character(char character) {
    return is_letter(character) || is_digit(character) || character == '_' || character == '.' || character == '@' ||
           character == '?' || static_cast<u8>(character) >= 0x80;
}

constexpr bool is_hex_digit(char character) {
    return is_digit(character) || (to_lower(character) >= 'a' && to_lower(character) <= 'f');
}

}  // namespace

KeywordKind classify_keyword(Cpu cpu, std::string_view word) {
    static const KeywordKinds z80_kinds = make_keyword_kinds(Cpu::z80), m68k_kinds = make_keyword_kinds(Cpu::m68000);
    const KeywordKinds& kinds = cpu == Cpu::z80 ? z80_kinds : m68k_kinds;
    const auto entry = kinds.find(to_lower(word));
    return entry == kinds.end() ? KeywordKind::none : entry->second;
}

/// The state of the scan of one line.
class NameScanner::LineScan {
public:
    LineScan(NameScanner& scanner, std::string_view line, std::vector<NameToken>& names)
        : scanner_(scanner), line_(line), names_(names), first_index_(names.size()) {}

    void scan_all() {
        if (!is_z80_ && trim(line_).starts_with('*')) return;
        while (position_ < line_.size()) scan_item();
    }

private:
    char peek(std::size_t offset) const { return offset < line_.size() ? line_[offset] : '\0'; }
    bool is_at(std::string_view text) const { return line_[position_] == text[0] && peek(position_ + 1) == text[1]; }
    std::size_t skip_blanks(std::size_t offset) const {
        while (is_blank(peek(offset))) ++offset;
        return offset;
    }

    void scan_item() {
        const char character = line_[position_];
        if (is_z80_ && (is_at("/*") || (scanner_.comment_depth_ != 0 && is_at("*/")))) {
            scanner_.comment_depth_ = character == '/' ? scanner_.comment_depth_ + 1 : scanner_.comment_depth_ - 1;
            position_ += 2;
        } else if (scanner_.comment_depth_ != 0) {
            ++position_;
        } else if (character == ';' || (is_z80_ && is_at("//")) || (is_blank(character) && is_end_of_operands())) {
            position_ = line_.size();
        } else if (is_blank(character)) {
            position_ = skip_blanks(position_);
        } else if (character == ':' && (is_z80_ || expects_mnemonic_)) {
            expects_mnemonic_ = true;
            has_operands_ = false;
            ++position_;
        } else if (!expects_mnemonic_ && !has_operands_ &&
                   (keyword_ == KeywordKind::include || keyword_ == KeywordKind::include_data)) {
            scan_file_name();
        } else if (is_name_character(character) || (!is_z80_ && character == '\\' && peek(position_ + 1) != '.')) {
            scan_name();
        } else {
            scan_punctuation();
        }
    }

    bool is_end_of_operands() const {
        return !is_z80_ && has_operands_ && !scanner_.allows_operand_spaces_ && bracket_depth_ <= 0 &&
               line_[position_ - 1] != ',';
    }

    void scan_punctuation() {
        const char character = line_[position_++];
        if (position_ == 1 && is_z80_ && character == '>') return;  // a label may follow after blanks
        has_operands_ = !expects_mnemonic_;
        expects_mnemonic_ = false;
        if (character == '<' && keyword_ == KeywordKind::none) ++bracket_depth_;  // a macro argument with blanks
        if (character == '>') --bracket_depth_;
        if (character != '"' && character != '\'') return;
        while (position_ < line_.size() && line_[position_] != character)
            position_ += is_z80_ && character == '"' && line_[position_] == '\\' ? 2 : 1;
        ++position_;
    }

    void scan_file_name() {
        const char quote = line_[position_];
        const bool is_quoted = quote == '"' || quote == '\'' || quote == '<';
        const std::size_t start = position_ + (is_quoted ? 1 : 0);
        const std::size_t end = std::min(line_.size(), is_quoted ? line_.find(quote == '<' ? '>' : quote, start)
                                                                 : line_.find_first_of(" \t,;", start));
        add_name(start, line_.substr(start, end - start), NameRole::file_name);
        position_ = end + (is_quoted ? 1 : 0);
        has_operands_ = true;
    }

    std::size_t find_name_end(std::size_t end) const {
        // On the 68000, a macro parameter such as `\1` or `\@` is part of the name, and `\.` precedes a local label.
        while (is_name_character(peek(end)) || (!is_z80_ && peek(end) == '\\' && peek(end + 1) != '.')) ++end;
        return end + (!is_z80_ && peek(end) == '$' ? 1 : 0);
    }

    bool is_label(std::size_t start, std::string_view text) const {
        if (names_.size() != first_index_) return false;
        const bool is_in_first_column = start == 0 || line_[0] == '>', has_colon = peek(position_) == ':';
        if (is_in_first_column && (has_colon || !is_z80_ || text[0] == '.')) return true;
        if (!is_z80_ && has_colon) return true;
        if (!is_z80_) return false;
        const KeywordKind kind = classify_keyword(Cpu::z80, text);
        if (kind == KeywordKind::none && (is_in_first_column || has_colon)) return true;
        // A label may have a keyword's name, and pasmo allows an indented label without a colon.
        const std::size_t next = skip_blanks(position_);
        const std::string_view next_word = line_.substr(next, find_name_end(next) - next);
        if (!is_in_first_column && kind != KeywordKind::none) return false;
        const KeywordKind next_kind = classify_keyword(Cpu::z80, next_word);
        return is_in_first_column ? next_kind != KeywordKind::none || peek(next) == '='
                                  : next_kind == KeywordKind::assignment || next_kind == KeywordKind::macro;
    }

    bool is_number(std::size_t start, std::string_view text) const {
        if (!is_digit(text[0])) {
            const char prefix = start == 0 ? '\0' : line_[start - 1];
            return (prefix == '$' || (is_z80_ && prefix == '#')) &&
                   std::ranges::all_of(text.substr(0, text.find('.')), is_hex_digit);
        }
        if (!is_z80_) return !text.ends_with('$');
        const std::string suffix = to_lower(text.substr(std::min(text.size(), text.find_first_not_of("0123456789"))));
        return suffix != "_b" && suffix != "_f" && (keyword_ != KeywordKind::jump || (suffix != "b" && suffix != "f"));
    }

    void scan_name() {
        const std::size_t start = position_;
        position_ = find_name_end(start);
        const std::string_view text = line_.substr(start, position_ - start);
        if (!expects_mnemonic_) {
            has_operands_ = true;
            if (is_z80_ && peek(position_) == '\'' && equals_ignoring_case(text, "af")) ++position_;
            if (keyword_ != KeywordKind::no_names && !is_number(start, text)) add_name(start, text, NameRole::operand);
        } else if (is_label(start, text)) {
            add_name(start, text, NameRole::label);
        } else {
            const std::string_view mnemonic = is_z80_ ? text : text.substr(0, text.find('.', 1));
            keyword_ = classify_keyword(scanner_.cpu_, mnemonic.substr(mnemonic[0] == '.' ? 1 : 0));
            expects_mnemonic_ = false;
            add_name(start, mnemonic, NameRole::mnemonic);
            scanner_.is_in_script_ = keyword_ == KeywordKind::begin_raw_text;
            if (scanner_.is_in_script_ || (!is_z80_ && keyword_ == KeywordKind::end_block)) position_ = line_.size();
        }
    }

    void add_name(std::size_t start, std::string_view text, NameRole role) {
        if (!text.empty()) names_.push_back({text, static_cast<u32>(start), role, keyword_});
    }

    NameScanner& scanner_;
    std::string_view line_;
    std::vector<NameToken>& names_;
    std::size_t first_index_;
    std::size_t position_ = 0;
    int bracket_depth_ = 0;
    KeywordKind keyword_ = KeywordKind::none;
    bool is_z80_ = scanner_.cpu_ == Cpu::z80, expects_mnemonic_ = true, has_operands_ = false;
};

void NameScanner::scan_line(std::string_view line, std::vector<NameToken>& names) {
    if (!is_in_script_) return LineScan(*this, line, names).scan_all();
    is_in_script_ = !std::ranges::contains(scan_names(cpu_, line), KeywordKind::end_raw_text, &NameToken::keyword);
}

std::vector<NameToken> scan_names(Cpu cpu, std::string_view line) {
    std::vector<NameToken> names;
    NameScanner(cpu, true).scan_line(line, names);
    return names;
}

std::optional<NameToken> find_name_at(Cpu cpu, std::string_view line, u32 offset) {
    for (const NameToken& name : scan_names(cpu, line)) {
        if (name.offset <= offset && offset <= name.get_end()) return name;
    }
    return std::nullopt;
}

}  // namespace wick::editor::lsp
