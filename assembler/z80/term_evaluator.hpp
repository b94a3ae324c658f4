#pragma once

#include "assembler/z80/labels.hpp"
#include "assembler/z80/memory.hpp"
#include "assembler/z80/terms.hpp"

namespace wick::assembler::z80 {

/// Evaluates the expression operands that are specific to the Z80 dialects.
class TermEvaluator {
public:
    TermEvaluator(engine::Assembler& assembler, DialectContext& dialect, Memory& memory, Labels& labels)
        : assembler_(assembler), dialect_(dialect), memory_(memory), labels_(labels) {}

    /// `name_id` identifies the name that `term` refers to, if it has one.
    Value evaluate(Term term, u32 name_id, std::span<const Value> operands, u16 column);

private:
    Value read_memory(Value address, u32 size, u16 column);
    Value combine_bytes(Value high, Value low, u16 column);

    engine::Assembler& assembler_;
    DialectContext& dialect_;
    Memory& memory_;
    Labels& labels_;
};

}  // namespace wick::assembler::z80
