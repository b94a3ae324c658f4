#pragma once

#include "assembler/z80/term_evaluator.hpp"

namespace wick::assembler::z80 {

/// Implements sjasmplus's RELOCATE blocks, which list the locations of absolute addresses for the user's own loader.
/// Each expression is evaluated twice, the second time with the block's labels moved; it is an address if it moves
/// equally.
class Relocation {
public:
    Relocation(engine::Assembler& assembler, DialectContext& dialect, const Memory& memory, Labels& labels,
               TermEvaluator& terms)
        : assembler_(assembler), dialect_(dialect), memory_(memory), labels_(labels), terms_(terms) {}

    void begin_pass();
    void end_pass();

    void begin_block(bool high_bytes_only);
    void end_block();
    void emit_table(i64 offset);

    bool is_active() const { return active_; }
    /// Returns whether a label defined now moves with the block. Labels in a DISP inside the block do not.
    bool are_labels_relocatable() const { return active_ && is_displaced() == began_displaced_; }

    /// Returns the change in the value of `expr` when the block is moved, or 0 outside a block.
    i64 compute_shift(const Expression& expr);
    /// Adds a table entry if `shift` requires one, for a value of `size` bytes to be emitted `offset` bytes from the
    /// current address.
    void record_location(i64 shift, u32 offset, u8 size) {
        if (check_shift(shift, size)) add_location(shift, offset);
    }
    /// Returns whether a value of `size` bytes that moves by `shift` needs a table entry. Warns if it moves, but no
    /// entry can correct it.
    bool check_shift(i64 shift, u8 size);
    /// Adds the table entry for a `shift` that `check_shift` has accepted.
    void add_location(i64 shift, u32 offset);
    /// Warns, once for each instruction, if `expr` moves with the block. It is in a field that is never relocated.
    void check_fixed_field(const Expression& expr);
    /// Marks `name` as relocatable according to `shift`. Compute `shift` before defining `name`, which may open a new
    /// local scope.
    void mark_symbol(Name& name, i64 shift) const;
    /// Marks `label`, which was just defined at the current address, as relocatable if it moves with the block.
    void mark_label(Name& label) const {
        if (are_labels_relocatable()) label.role |= role::relocated;
    }

private:
    struct ShiftedEvaluator;

    bool is_displaced() const;
    i64 get_test_distance() const;
    void report_unstable_value();

    engine::Assembler& assembler_;
    DialectContext& dialect_;
    const Memory& memory_;
    Labels& labels_;
    TermEvaluator& terms_;
    bool active_ = false;
    bool used_ = false;
    bool high_bytes_only_ = false;
    bool began_displaced_ = false;
    linker::object::SourceLine start_line_;
    std::optional<i64> last_unstable_address_;  ///< of the last instruction that `check_fixed_field` reported
    std::vector<u16> locations_;
    std::vector<u16> previous_locations_;  ///< the table of the previous pass
};

}  // namespace wick::assembler::z80
