#include "bench/debug/instruction.hpp"
#include "editor/dap/inspection.hpp"
#include "editor/dap/memory_reference.hpp"
#include "support/message_format.hpp"

namespace wick::editor::dap {
namespace {

i64 get_variables_reference(const Json& arguments) {
    return get_integer(arguments, "variablesReference", 0, max_protocol_integer);
}

bool is_hex_format(const Json& arguments) { return get_boolean(get_object(arguments, "format"), "hex", false); }

/// Returns the members that describe the value of `variable`. `text_name` is that of its text.
Json describe_variable(const InspectionContext& context, const Variable& variable, const Json& arguments,
                       const char* text_name = "value") {
    const Cpu cpu = context.get_session().get_cpu();
    Json json{{text_name, variable.text}, {"variablesReference", variable.container_reference}};
    if (context.conventions.shows_types && !variable.type.empty()) json["type"] = variable.type;
    if (variable.element_count != 0) json["indexedVariables"] = variable.element_count;
    if (variable.range) json["memoryReference"] = format_memory_reference(cpu, variable.range->start);
    if (!variable.cell) return json;

    const u32 value = variable.cell->read_value(context.get_machine());
    json[text_name] = format_value(value, variable.cell->bits, is_hex_format(arguments));
    // A register of the size of an address may be a pointer.
    if (variable.cell->register_index && variable.cell->bits == 8 * bench::debug::get_return_address_size(cpu))
        json["memoryReference"] = format_memory_reference(cpu, {value & bench::debug::get_address_mask(cpu)});
    return json;
}

Json assign_variable(const InspectionContext& context, const Variable& variable, const Json& arguments) {
    if (!variable.cell) fail_request("'{}' cannot be changed", variable.name);
    std::string text = get_string(arguments, "value");
    // An editor offers the displayed text, such as "0x1F (31)", for editing.
    if (const auto parts = bench::session::split_once(text, " (");
        parts && text.starts_with("0x") &&
        parts->first.find_first_not_of("0123456789abcdefABCDEF", 2) == std::string_view::npos)
        text.resize(parts->first.size());
    const i64 value = Expression(context.get_session(), text, find_evaluation_scope(context, arguments))
                          .evaluate(context.get_machine());
    bench::session::check_value_fits(*variable.cell, value);
    context.debugger.apply_edit(
        [cell = *variable.cell, value](bench::Machine& machine) { cell.write_value(machine, value); },
        variable.range ? list_linear_ranges(context.get_machine(), *variable.range)
                       : std::vector<bench::MemoryRange>());
    return describe_variable(context, variable, arguments);
}

/// Returns a data breakpoint's range for `name`, which is a label, a memory operand or an expression for an address.
bench::session::AddressRange find_watched_range(const InspectionContext& context, const std::string& name,
                                                LinearAddress scope) {
    const bench::session::Session& session = context.get_session();
    if (const auto* symbol = find_scoped_symbol(session, trim(name), scope)) {
        if (const auto variable = context.variables.find_symbol_variable(*symbol)) return *variable->range;
    }
    if (trim(name).starts_with('[')) {
        if (const auto cell = Expression(session, name, scope).find_cell(context.get_machine()))
            return {cell->address, cell->bits / 8};
    }
    if (bench::session::find_register(context.get_machine(), name) && !session.get_symbols().find_symbol(name))
        fail_request("'{0}' is a register; only memory can be watched, such as [{0}]", name);
    return parse_memory_range(session, name);
}

Json describe_data_breakpoint(const InspectionContext& context, const Json& arguments, const std::string& name) {
    const bench::session::Session& session = context.get_session();
    std::optional<bench::session::AddressRange> range;
    if (const i64 reference = get_integer(arguments, "variablesReference", 0, max_protocol_integer, 0);
        reference != 0) {
        range = context.variables.find_variable(reference, name).range;
        if (!range) fail_request("'{}' is not in memory, and only memory can be watched", name);
    } else {
        range = find_watched_range(context, name, find_evaluation_scope(context, arguments));
    }
    const i64 size = get_integer(arguments, "bytes", 1, max_protocol_integer, range->size);
    const LinearAddress address = bench::session::make_checked_range(session, range->start, size)
                                      .start.resolve_linear_address(context.get_machine());

    // A label's name remains valid when the program is rebuilt.
    const bench::debug::SourceMap& map = session.get_symbols();
    const bench::debug::SourceMap::Label* label = map.find_preceding_label(address);
    const std::string start =
        label && label->linear_address == address && session.get_symbols().find_symbol(label->name)
            ? label->name
            : format_memory_reference(session.get_cpu(), to_banked_address(context.get_machine(), address));
    return {
        {"dataId", fmt::format("{}:{}", start, size)},
        {"description", fmt::format("{} at {}", format_count(size, "byte"), map.format_address_with_symbol(address))},
        {"accessTypes", {"write", "read", "readWrite"}},
        {"canPersist", true}};
}

}  // namespace

Json answer_scopes(const InspectionContext& /*context*/, const Json& arguments) {
    get_integer(arguments, "frameId", 0, max_protocol_integer);
    Json scopes = Json::array();
    for (const auto& [name, reference] : VariableTree::get_scopes())
        scopes.push_back({{"name", name}, {"variablesReference", reference}, {"expensive", false}});
    scopes.front()["presentationHint"] = "registers";
    return {{"scopes", std::move(scopes)}};
}

Json answer_variables(const InspectionContext& context, const Json& arguments) {
    constexpr i64 max_count = 65'536;
    const i64 reference = get_variables_reference(arguments);
    const i64 start = get_integer(arguments, "start", 0, max_protocol_integer, 0);
    const i64 count = get_integer(arguments, "count", 0, max_protocol_integer, 0);
    const std::string filter = get_string(arguments, "filter", "");
    Json variables = Json::array();
    for (const Variable& variable : context.variables.list_variables(
             reference, start, count == 0 ? max_count + 1 : std::min(count, max_count + 1))) {
        if (filter == (variable.name.starts_with('[') ? "named" : "indexed")) continue;
        // A client takes a short list to be complete.
        if (std::ssize(variables) == max_count) {
            variables.push_back({{"name", "..."},
                                 {"value", fmt::format("the list is limited to {} variables", max_count)},
                                 {"variablesReference", 0}});
            break;
        }
        Json& json = variables.emplace_back(describe_variable(context, variable, arguments));
        json["name"] = variable.name;
        if (!variable.expression.empty()) json["evaluateName"] = variable.expression;
        if (!variable.cell) json["presentationHint"]["attributes"] = Json::array({"readOnly"});
    }
    return {{"variables", std::move(variables)}};
}

Json answer_evaluate(const InspectionContext& context, const Json& arguments) {
    const bench::session::Session& session = context.get_session();
    const std::string text = get_string(arguments, "expression");
    const LinearAddress scope = find_evaluation_scope(context, arguments);
    const linker::object::Symbol* symbol = find_scoped_symbol(session, trim(text), scope);
    const bool is_hex_only = is_hex_format(arguments);
    if (const auto variable = symbol ? context.variables.find_symbol_variable(*symbol) : std::nullopt) {
        Json json = describe_variable(context, *variable, arguments, "result");
        json["result"] =
            fmt::format("{} -> {}", format_value(symbol->value, 0, true), json["result"].get<std::string>());
        return json;
    }

    i64 value = symbol ? symbol->value : 0;
    if (symbol == nullptr) {
        const Expression expression(session, text, scope);
        if (auto cell = expression.find_cell(context.get_machine()))
            return describe_variable(context, make_cell_variable(session, std::move(*cell)), arguments, "result");
        value = expression.evaluate(context.get_machine());
    }
    Json json{{"result", format_value(value, 0, is_hex_only)}, {"variablesReference", 0}};
    if (value >= 0 && value <= bench::debug::get_address_mask(session.get_cpu())) {
        const bool is_banked = symbol && context.get_machine().get_model() != Model::spectrum48;
        json["memoryReference"] =
            format_memory_reference(session.get_cpu(), {static_cast<u32>(value), is_banked ? symbol->bank : no_bank});
    }
    return json;
}

Json answer_set_variable(const InspectionContext& context, const Json& arguments) {
    const i64 reference = get_variables_reference(arguments);
    return assign_variable(context, context.variables.find_variable(reference, get_string(arguments, "name")),
                           arguments);
}

Json answer_set_expression(const InspectionContext& context, const Json& arguments) {
    const bench::session::Session& session = context.get_session();
    const std::string text = get_string(arguments, "expression");
    const LinearAddress scope = find_evaluation_scope(context, arguments);
    if (const auto* symbol = find_scoped_symbol(session, trim(text), scope)) {
        if (const auto variable = context.variables.find_symbol_variable(*symbol))
            return assign_variable(context, *variable, arguments);
    }
    std::optional<bench::session::Cell> cell = Expression(session, text, scope).find_cell(context.get_machine());
    if (!cell) fail_request("'{}' is neither a register nor a memory operand such as [hl]", text);
    return assign_variable(context, make_cell_variable(session, std::move(*cell)), arguments);
}

Json answer_data_breakpoint_info(const InspectionContext& context, const Json& arguments) {
    const std::string name = get_string(arguments, "name");
    try {
        return describe_data_breakpoint(context, arguments, name);
    } catch (const std::runtime_error& error) {
        return {{"dataId", nullptr}, {"description", error.what()}};
    }
}

}  // namespace wick::editor::dap
