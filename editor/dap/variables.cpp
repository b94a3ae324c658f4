#include "editor/dap/variables.hpp"

#include <algorithm>
#include <charconv>

#include "bench/debug/instruction.hpp"
#include "editor/dap/memory_reference.hpp"
#include "editor/dap/request_error.hpp"

namespace wick::editor::dap {
namespace {

enum ContainerReference : i64 {
    registers_reference = 1,
    flags_reference,
    time_reference,
    stack_reference,
    chips_reference,
    symbols_reference,
    first_chip_reference = 100,
    first_array_reference = 1000,  ///< plus the index of the symbol
};

std::string_view get_type_name(unsigned bit_count) {
    return bit_count == 8 ? "byte" : bit_count == 16 ? "word" : bit_count == 32 ? "long" : "bits";
}

std::vector<Variable> list_registers(const bench::session::Session& session, std::string_view names) {
    std::vector<Variable> variables;
    for (const std::string_view name : split(names, ' '))
        variables.push_back(make_cell_variable(session, *bench::session::find_register(session.get_machine(), name)));
    return variables;
}

Variable make_memory_variable(const bench::session::Session& session, std::string name, bench::session::Address address,
                              u32 size) {
    return make_cell_variable(session, {.name = std::move(name),
                                        .address = address,
                                        .bits = 8 * size,
                                        .is_big_endian = session.get_cpu() == Cpu::m68000});
}

bench::session::Address add_offset(bench::session::Address address, u32 offset) {
    return {address.value + offset, address.bank};
}

}  // namespace

Variable make_cell_variable(const bench::session::Session& session, bench::session::Cell cell) {
    Variable variable{.name = cell.name, .type = std::string(get_type_name(cell.bits)), .expression = cell.name};
    if (!cell.register_index) {
        variable.range = {cell.address, cell.bits / 8};
        // An expression has no syntax for a bank, other than a label.
        variable.expression = cell.address.bank != no_bank
                                  ? ""
                                  : fmt::format("[{}].{}", format_memory_reference(session.get_cpu(), cell.address),
                                                variable.type.front());
    }
    variable.cell = std::move(cell);
    return variable;
}

VariableTree::VariableTree(const Debugger& debugger)
    : debugger_(debugger),
      session_(debugger.get_session()),
      chips_(list_chip_registers(session_.get_machine())),
      source_files_(session_.get_symbols()) {}

std::span<const Scope> VariableTree::get_scopes() {
    static constexpr auto scopes = std::to_array<Scope>({{"Registers", registers_reference},
                                                         {"Flags", flags_reference},
                                                         {"Time", time_reference},
                                                         {"Symbols", symbols_reference},
                                                         {"Stack", stack_reference},
                                                         {"Chips", chips_reference}});
    return scopes;
}

const std::optional<VariableTree::DataLayout>& VariableTree::get_layout(std::size_t symbol_index) {
    const auto [entry, is_new] = layouts_.try_emplace(symbol_index);
    const bench::session::ProgramSymbols& symbols = session_.get_symbols();
    const linker::object::Symbol& symbol = symbols.get_symbols()[symbol_index];
    const auto value = static_cast<u32>(symbol.value);
    const u32 address_mask = bench::debug::get_address_mask(session_.get_cpu());
    if (!is_new || symbol.kind != linker::object::SymbolKind::label || value > address_mask) return entry->second;

    const LinearAddress address = to_linear_address(value, symbol.bank);
    const linker::object::LineSpan* span = symbols.find_label_layer(symbol.name, address).find_line_span(address);
    if (span && span->is_code) return entry->second;
    // A label within a routine covers only its own line.
    const u32 extent = symbol.local && span ? span->start + span->size - address : symbols.get_extent(address);
    const u32 element_size = symbols.get_element_size(symbol, &source_files_).value_or(1);
    const u32 size = std::min(extent, address_mask - value + 1);
    const Bank bank = session_.get_machine().get_model() == Model::spectrum48 || value < 0xC000 ? no_bank : symbol.bank;
    entry->second = {{value, bank}, element_size, std::max(size / element_size, 1U)};
    return entry->second;
}

std::optional<Variable> VariableTree::find_symbol_variable(const linker::object::Symbol& symbol) {
    constexpr u32 max_preview_count = 8;
    const auto index = static_cast<std::size_t>(&symbol - session_.get_symbols().get_symbols().data());
    const std::optional<DataLayout>& layout = get_layout(index);
    if (!layout) return std::nullopt;
    const auto [start, element_size, element_count] = *layout;
    Variable variable = make_memory_variable(session_, symbol.name, start, element_size);
    variable.expression = element_count == 1 ? fmt::format("[{}]", symbol.name) : symbol.name;
    if (element_count == 1) return variable;

    for (u32 i = 0; i < std::min(element_count, max_preview_count); ++i) {
        variable.cell->address = add_offset(start, i * element_size);
        variable.text += (i == 0 ? "" : ", ") +
                         format_value(variable.cell->read_value(session_.get_machine()), 8 * element_size, true);
    }
    variable.text = fmt::format("[{}{}]", variable.text, element_count > max_preview_count ? ", ..." : "");
    variable.cell.reset();
    variable.type += fmt::format("[{}]", element_count);
    variable.range->size *= element_count;
    variable.container_reference = first_array_reference + static_cast<i64>(index);
    variable.element_count = element_count;
    return variable;
}

std::vector<Variable> VariableTree::list_chips() const {
    std::vector<Variable> variables;
    std::vector<bench::Latch> latches;
    session_.get_machine().read_latches(latches);
    for (auto [name, value, is_paging] : latches) {
        if (name.starts_with("AY ")) continue;
        if (name.starts_with("the ")) name.remove_prefix(4);
        variables.push_back({.name = std::string(name), .text = format_value(value, 8), .type = "byte"});
    }
    for (i64 reference = first_chip_reference; const ChipRegisters& chip : chips_)
        variables.push_back({.name = std::string(chip.chip_name), .container_reference = reference++});
    return variables;
}

std::vector<Variable> VariableTree::list_times() const {
    std::vector<Variable> variables{
        {.name = "cycles since the last stop", .text = std::to_string(debugger_.get_elapsed_cycles())}};
    for (const auto& [name, read_value] : get_time_variables()) {
        variables.push_back({.name = std::string(name),
                             .text = std::to_string(read_value(session_.get_machine())),
                             .expression = std::string(name)});
    }
    const auto [frame, beam] = debugger_.get_previous_beam();
    variables.push_back({.name = "beam at the last stop",
                         .text = fmt::format("frame {}, line {}, cycle {}", frame, beam.line, beam.cycle)});
    return variables;
}

std::vector<Variable> VariableTree::list_stack() const {
    constexpr u32 entry_count = 16;
    const u32 size = bench::debug::get_return_address_size(session_.get_cpu());
    std::vector<Variable> variables;
    for (u32 offset = 0; offset < entry_count * size; offset += size) {
        const u32 address =
            (session_.get_machine().get_sp() + offset) & bench::debug::get_address_mask(session_.get_cpu());
        variables.push_back(make_memory_variable(session_, fmt::format("sp+{}", offset), {address}, size));
    }
    return variables;
}

std::vector<Variable> VariableTree::list_named_variables(i64 reference) {
    const bool is_z80 = session_.get_cpu() == Cpu::z80;
    std::vector<Variable> variables;
    switch (reference) {
    case registers_reference:
        return list_registers(session_, is_z80
                                            ? "pc sp af bc de hl ix iy a f b c d e h l af' bc' de' hl' i r im iff1 iff2"
                                            : "pc sr d0 d1 d2 d3 d4 d5 d6 d7 a0 a1 a2 a3 a4 a5 a6 a7 sp usp ssp");
    case flags_reference: return list_registers(session_, is_z80 ? "sf zf hf pf nf cf" : "xf nf zf vf cf");
    case time_reference: return list_times();
    case stack_reference: return list_stack();
    case chips_reference: return list_chips();
    case symbols_reference:
        for (const linker::object::Symbol& symbol : session_.get_symbols().get_symbols()) {
            if (std::optional<Variable> variable = find_symbol_variable(symbol))
                variables.push_back(std::move(*variable));
        }
        std::ranges::stable_sort(variables, {}, &Variable::name);
        return variables;
    default:
        const auto chip_index = static_cast<std::size_t>(reference - first_chip_reference);
        if (chip_index >= chips_.size()) fail_request("there is no variablesReference {}", reference);
        for (const bench::session::Cell& cell : chips_[chip_index].cells)
            variables.push_back(make_cell_variable(session_, cell));
        return variables;
    }
}

std::vector<Variable> VariableTree::list_variables(i64 reference, std::size_t start, std::size_t count) {
    const auto symbol_index = static_cast<std::size_t>(reference - first_array_reference);
    std::vector<Variable> variables;
    if (symbol_index < session_.get_symbols().get_symbols().size() && get_layout(symbol_index)) {
        const auto [address, element_size, element_count] = *get_layout(symbol_index);
        for (std::size_t i = start; i < element_count && i - start < count; ++i) {
            variables.push_back(make_memory_variable(session_, fmt::format("[{}]", i),
                                                     add_offset(address, static_cast<u32>(i) * element_size),
                                                     element_size));
        }
        return variables;
    }
    variables = list_named_variables(reference);
    variables.erase(variables.begin(),
                    variables.begin() + static_cast<std::ptrdiff_t>(std::min(start, variables.size())));
    variables.resize(std::min(count, variables.size()));
    return variables;
}

Variable VariableTree::find_variable(i64 reference, const std::string& name) {
    const bool is_element = reference >= first_array_reference && name.starts_with('[');
    std::size_t index = 0;
    if (is_element) std::from_chars(name.data() + 1, name.data() + name.size(), index);
    for (Variable& variable : is_element ? list_variables(reference, index, 1) : list_named_variables(reference)) {
        if (variable.name == name) return std::move(variable);
    }
    fail_request("the variablesReference {} has no variable '{}'", reference, name);
}

}  // namespace wick::editor::dap
