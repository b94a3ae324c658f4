// Finds the names in source lines, and the field of each. It needs no assembly, so it also covers skipped branches,
// macro bodies and lines with errors.
#pragma once

#include <string_view>
#include <vector>

#include "support/target.hpp"

namespace wick::editor::lsp {

/// The mnemonics and directives, by their effect on the names around them.
enum class KeywordKind : u8 {
    none,
    other,
    jump,        ///< its operand may be a temporary label such as `1b`
    assignment,  ///< defines the label before it
    macro,
    repeat,
    procedure,
    structure,
    end_block,  ///< closes any of the four above
    local,
    module,
    end_module,
    define,
    register_alias,
    import,
    include,
    include_data,
    no_names,  ///< it has no operands, or they are not symbols
    begin_raw_text,
    end_raw_text,
};

KeywordKind classify_keyword(Cpu cpu, std::string_view word);

enum class NameRole : u8 { label, mnemonic, operand, file_name };

/// A possibly qualified name in a source line, such as `draw.loop`.
struct NameToken {
    std::string_view text;  ///< of a 68000 mnemonic, without its size suffix
    u32 offset = 0;
    NameRole role = NameRole::operand;
    KeywordKind keyword = KeywordKind::none;  ///< of a mnemonic, or of the mnemonic before an operand

    u32 get_end() const { return offset + static_cast<u32>(text.size()); }
};

class NameScanner {
public:
    /// Unless `allows_operand_spaces` is set, a blank ends the operands of a 68000 line.
    explicit NameScanner(Cpu cpu, bool allows_operand_spaces = false)
        : cpu_(cpu), allows_operand_spaces_(allows_operand_spaces) {}

    /// Appends the names of `line` that are outside strings and comments to `names`. Registers are names too.
    void scan_line(std::string_view line, std::vector<NameToken>& names);
    /// Returns whether the next line starts in a block comment or a script.
    bool is_in_raw_text() const { return comment_depth_ != 0 || is_in_script_; }

private:
    class LineScan;

    Cpu cpu_;
    bool allows_operand_spaces_;
    bool is_in_script_ = false;
    u32 comment_depth_ = 0;
};

/// Returns the names of `line`, which is not in a block comment.
std::vector<NameToken> scan_names(Cpu cpu, std::string_view line);

/// Returns the name in `line` that contains or ends at `offset`.
std::optional<NameToken> find_name_at(Cpu cpu, std::string_view line, u32 offset);

}  // namespace wick::editor::lsp
