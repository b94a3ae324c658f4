#include "assembler/engine/constant_solver.hpp"

#include <unordered_map>
#include <utility>

namespace wick::assembler::engine {

/// The context with which `evaluate_ops` evaluates a recorded definition.
struct ConstantSolver::ReplayContext {
    const Definition& definition;

    parser::Value read_symbol(u32 index, u16 /*column*/) const {
        const Operand& operand = definition.operands[index];
        return operand.name != nullptr ? operand.name->value : operand.value;
    }
    parser::Value get_current_address() const { return definition.address; }
    // A definition that needs these two functions is not recorded.
    static parser::Value evaluate_custom(parser::Op, std::span<const parser::Value>) { return {}; }
    static parser::Value count_cycles(parser::Function, parser::Value, parser::Value, u16) { return {}; }
    static void report_error(const parser::EvaluationError&, u16) {}
};

parser::Value ConstantSolver::evaluate_definition(const Definition& definition) {
    ReplayContext context{definition};
    return parser::evaluate_ops(definition.ops, evaluator_, context);
}

void ConstantSolver::record_definition(parser::Name& name, const parser::Expression& expression, parser::Value value,
                                       parser::Value address) {
    using parser::OpCode;
    Definition definition{&name, address};
    if (expression.form == parser::Expression::Form::name) {
        definition.ops = {{.code = OpCode::name, .payload = expression.name->id}};
    } else if (expression.form == parser::Expression::Form::ops) {
        definition.ops.assign(expression.ops, expression.ops + expression.op_count);
    }
    for (std::size_t i = 0; i < definition.ops.size(); ++i) {
        parser::Op& op = definition.ops[i];
        if (op.code == OpCode::wide_number || op.code == OpCode::real) ++i;
        if (op.code == OpCode::custom ||
            (op.code == OpCode::function && static_cast<parser::Function>(op.detail) >= parser::Function::cycles))
            return;
        if (op.code != OpCode::name) continue;
        const parser::Name& symbol = symbols_.resolve_symbol(names_[op.payload]);
        const bool is_variable = symbol.kind == linker::object::SymbolKind::variable;
        op.payload = static_cast<u32>(definition.operands.size());
        definition.operands.push_back({is_variable ? nullptr : &symbol, symbol.value});
    }
    // The comparison rejects a definition whose operands the symbol table does not hold, such as built-in names.
    if (!definition.operands.empty() && evaluate_definition(definition) == value)
        definitions_.push_back(std::move(definition));
}

void ConstantSolver::propagate_values() {
    const std::vector<Definition> definitions = std::exchange(definitions_, {});
    std::unordered_map<const parser::Name*, std::vector<std::size_t>> dependents;
    for (const Definition& definition : definitions) dependents.try_emplace(definition.name);

    std::vector<std::size_t> pending_counts(definitions.size()), ready_indexes;
    for (std::size_t index = 0; index < definitions.size(); ++index) {
        for (const Operand& operand : definitions[index].operands) {
            const auto entry = dependents.find(operand.name);
            if (entry == dependents.end()) continue;
            entry->second.push_back(index);
            ++pending_counts[index];
        }
        if (pending_counts[index] == 0) ready_indexes.push_back(index);
    }
    while (!ready_indexes.empty()) {
        const Definition& definition = definitions[ready_indexes.back()];
        ready_indexes.pop_back();
        definition.name->value = evaluate_definition(definition);
        for (const std::size_t index : std::exchange(dependents[definition.name], {})) {
            if (--pending_counts[index] == 0) ready_indexes.push_back(index);
        }
    }
}

}  // namespace wick::assembler::engine
