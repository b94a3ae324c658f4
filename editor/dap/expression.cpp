// A memory operand is compiled on its own, and replaced by a name in the formula that contains it.
#include "editor/dap/expression.hpp"

#include <algorithm>

#include "bench/debug/instruction.hpp"
#include "editor/dap/grammar.hpp"
#include "editor/dap/request_error.hpp"

namespace wick::editor::dap {

using assembler::Formula;
using bench::session::Cell;
using bench::session::Session;

std::span<const TimeVariable> get_time_variables() {
    using bench::Machine;
    static constexpr auto variables = std::to_array<TimeVariable>({
        {"frame_number", [](const Machine& machine) -> i64 { return machine.get_frame(); }},
        {"frame_cycle", [](const Machine& machine) -> i64 { return machine.get_frame_cycle(); }},
        {"beam_line", [](const Machine& machine) -> i64 { return machine.get_beam_position().line; }},
        {"beam_cycle", [](const Machine& machine) -> i64 { return machine.get_beam_position().cycle; }},
        {"clock", [](const Machine& machine) -> i64 { return machine.get_clock(); }},
    });
    return variables;
}

const linker::object::Symbol* find_scoped_symbol(const Session& session, std::string_view name, LinearAddress scope) {
    const bench::session::ProgramSymbols& symbols = session.get_symbols();
    if (const auto* routine = name.starts_with('.') ? symbols.find_preceding_label(scope) : nullptr) {
        if (const auto* local_label = symbols.find_symbol(routine->name + std::string(name))) return local_label;
    }
    const linker::object::Symbol* symbol = symbols.find_symbol(name);
    // A label that differs from a register only in letter case does not hide the register.
    return symbol && symbol->name != name && bench::session::find_register(session.get_machine(), name) ? nullptr
                                                                                                        : symbol;
}

Expression::Expression(const Session& session, std::string_view text, LinearAddress scope)
    : text_(trim(text)), scope_(scope), address_mask_(bench::debug::get_address_mask(session.get_cpu())) {
    constexpr std::size_t max_text_size = 4096;
    if (text_.size() > max_text_size)
        fail_request("the expression has {} characters; the limit is {}", text_.size(), max_text_size);
    try {
        std::vector<std::string> open_texts(1);
        for (const auto& [kind, token_text] : split_memory_operands(text_)) {
            if (kind == ExpressionToken::Kind::text) {
                open_texts.back() += token_text;
            } else if (kind == ExpressionToken::Kind::open_bracket) {
                open_texts.emplace_back();
            } else {
                if (open_texts.size() == 1) fail_request("']' has no matching '[' in '{}'", text_);
                const std::string name = add_memory_operand(session, open_texts.back(), token_text);
                open_texts.pop_back();
                open_texts.back() += ' ' + name + ' ';
            }
        }
        if (open_texts.size() != 1) fail_request("'[' has no matching ']' in '{}'", text_);
        formula_ = compile_formula(session, open_texts.front());
    } catch (const Error& error) {
        fail_with_original_text(error);
    }
}

void Expression::fail_with_original_text(const Error& error) const {
    std::string message = error.what();
    for (const std::string& formula_text : formula_texts_) {
        if (const std::string quotation = fmt::format("'{}'", formula_text); message.ends_with(" in " + quotation))
            message = fmt::format("{}'{}'", message.substr(0, message.size() - quotation.size()), text_);
    }
    throw RequestError(message);
}

Formula Expression::compile_formula(const Session& session, const std::string& text) {
    formula_texts_.push_back(text);
    return bench::session::parse_formula(session, text, bench::session::Quantity::other,
                                         [&](std::string_view name) { return resolve_name(session, name); });
}

std::optional<Formula::Binding> Expression::resolve_name(const Session& session, std::string_view name) {
    const auto index = std::ranges::find(operands_, name, &Operand::name) - operands_.begin();
    if (index == std::ssize(operands_)) {
        if (const auto* symbol = find_scoped_symbol(session, name, scope_)) return Formula::Binding{symbol->value};
        const std::span<const TimeVariable> time_variables = get_time_variables();
        const auto time_variable = std::ranges::find(time_variables, name, &TimeVariable::name);
        Operand operand{std::string(name)};
        if (time_variable != time_variables.end()) {
            operand.time_variable = &*time_variable;
        } else if (std::optional<Cell> cell = bench::session::find_register(session.get_machine(), name)) {
            operand.cell = std::move(*cell);
        } else if (name.size() > 2 && name[name.size() - 2] == '.' &&
                   session.get_symbols().find_symbol(name.substr(0, name.size() - 2))) {
            operand.cell = bench::session::parse_cell(session, name);
        } else {
            return std::nullopt;
        }
        operands_.push_back(std::move(operand));
    }
    ++variable_use_count_;
    return Formula::Binding{index, true};
}

std::string Expression::add_memory_operand(const Session& session, const std::string& address,
                                           std::string_view suffix) {
    const std::size_t previous_use_count = variable_use_count_;
    Operand operand{.address = compile_formula(session, address)};
    // A constant address keeps the bank and the declared size of its label.
    if (variable_use_count_ == previous_use_count) {
        const linker::object::Symbol* label = find_scoped_symbol(session, trim(address), scope_);
        operand.cell = bench::session::parse_cell(session, label ? label->name : '(' + address + ')');
        operand.address.reset();
    }
    if (!suffix.empty()) operand.cell.bits = 8U << std::string_view("bwl").find(to_lower(suffix.back()));
    operand.cell.name = fmt::format("[{}]{}", address, suffix);
    operand.cell.is_big_endian = session.get_cpu() == Cpu::m68000;
    operand.name = fmt::format("@memory{}", operands_.size());
    return operands_.emplace_back(std::move(operand)).name;
}

i64 Expression::evaluate_formula(const Formula& formula, std::span<const i64> values) const {
    try {
        return formula.evaluate(values);
    } catch (const Error& error) {
        fail_with_original_text(error);
    }
}

Cell Expression::resolve_cell(const Operand& operand, std::span<const i64> values) const {
    Cell cell = operand.cell;
    if (operand.address) cell.address = {static_cast<u32>(evaluate_formula(*operand.address, values)) & address_mask_};
    return cell;
}

std::vector<i64> Expression::read_operands(const bench::Machine& machine) const {
    std::vector<i64> values;
    values.reserve(operands_.size());
    for (const Operand& operand : operands_) {
        values.push_back(operand.time_variable ? operand.time_variable->read_value(machine)
                                               : resolve_cell(operand, values).read_value(machine));
    }
    return values;
}

i64 Expression::evaluate(const bench::Machine& machine) const {
    return evaluate_formula(*formula_, read_operands(machine));
}

std::optional<Cell> Expression::find_cell(const bench::Machine& machine) const {
    const auto operand = std::ranges::find(operands_, trim(formula_texts_.back()), &Operand::name);
    if (operand == operands_.end() || operand->time_variable != nullptr) return std::nullopt;
    return resolve_cell(*operand, read_operands(machine));
}

std::string format_value(i64 value, unsigned bit_count, bool is_hex_only) {
    if (value < 0 || (bit_count != 0 && bit_count < 4)) return std::to_string(value);
    const std::string hex_text = fmt::format("0x{:0{}X}", value, std::max((bit_count + 3) / 4, 1U));
    return is_hex_only ? hex_text : fmt::format("{} ({})", hex_text, value);
}

}  // namespace wick::editor::dap
