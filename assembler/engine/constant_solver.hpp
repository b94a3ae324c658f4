#pragma once

#include <vector>

#include "assembler/engine/symbol_table.hpp"

namespace wick::assembler::engine {

/// Evaluates the EQU definitions of a pass again in dependency order (Kahn's algorithm), so that the next pass starts
/// with their final values. Without it, a chain of N forward references would take N passes. The values are only
/// predictions: the next pass verifies each of them.
class ConstantSolver {
public:
    ConstantSolver(const SymbolTable& symbols, const parser::NameTable& names, parser::Evaluator& evaluator)
        : symbols_(symbols), names_(names), evaluator_(evaluator) {}

    /// Returns whether this pass records definitions. Most sources are complete before the first pass that does.
    bool is_recording() const { return symbols_.get_pass_number() >= first_recording_pass; }
    /// Records that `name` is about to be defined as `expression`, which evaluated to `value` at `address`.
    void record_definition(parser::Name& name, const parser::Expression& expression, parser::Value value,
                           parser::Value address);
    /// Updates the values of the recorded symbols, and clears the records. Call it between passes.
    void propagate_values();

private:
    static constexpr u8 first_recording_pass = 4;

    struct Operand {
        const parser::Name* name;  ///< null for a variable, which has `value` only at this definition
        parser::Value value;
    };
    struct Definition {
        parser::Name* name;
        parser::Value address;
        std::vector<parser::Op> ops;  ///< the payload of a `name` op is an index into `operands`
        std::vector<Operand> operands;
    };
    struct ReplayContext;

    parser::Value evaluate_definition(const Definition& definition);

    const SymbolTable& symbols_;
    const parser::NameTable& names_;
    parser::Evaluator& evaluator_;
    std::vector<Definition> definitions_;
};

}  // namespace wick::assembler::engine
