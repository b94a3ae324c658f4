#include "editor/dap/breakpoint.hpp"

#include "bench/debug/instruction.hpp"
#include "bench/session/operand_grammar.hpp"
#include "editor/dap/grammar.hpp"
#include "editor/dap/memory_reference.hpp"
#include "editor/dap/request_error.hpp"

namespace wick::editor::dap {
namespace {

void resolve_source_line(const LineTable& lines, const BreakpointRequest& request, ResolvedBreakpoint& resolved) {
    const LineTable::FileLines& file_lines = lines.list_file_lines(request.location);
    if (file_lines.empty()) fail_request("the program has no code from '{}'", request.location);
    const auto line = file_lines.lower_bound(request.line);
    if (line == file_lines.end()) fail_request("there is no code at or after line {}", request.line);
    resolved.line = line->first;
    for (const auto& [address, layer, call_level] : line->second)
        resolved.triggers.push_back({.range = {address, 1}, .layer = layer, .call_level = call_level});
}

void resolve_code_address(const bench::session::Session& session, const BreakpointRequest& request,
                          ResolvedBreakpoint& resolved) {
    bench::session::Address address = parse_memory_reference(session, request.location);
    const i64 value = address.value + request.offset;
    if (value < 0 || value > bench::debug::get_address_mask(session.get_cpu()))
        fail_request("the offset {} from {} is outside the address space", request.offset, request.location);
    if (session.get_cpu() == Cpu::m68000 && value % 2 != 0) fail_request("the code address ${:X} is odd", value);
    if (value >> 14 != address.value >> 14) address.bank = no_bank;
    address.value = static_cast<u32>(value);

    const auto add_trigger = [&](LinearAddress linear_address) {
        resolved.triggers.push_back({.range = {linear_address, 1}, .layer = address.layer, .pc = address.value});
    };
    add_trigger(to_linear_address(address.value, address.bank));
    // Without a bank, the address applies under any paging. Only the +3 can page other addresses than those from $C000.
    const Model model = session.get_machine().get_model();
    const bool is_paged = model == Model::plus3 ||
                          (session.get_cpu() == Cpu::z80 && model != Model::spectrum48 && address.value >= 0xC000);
    for (Bank bank = 0; is_paged && address.bank == no_bank && bank < 8; ++bank) {
        if (const LinearAddress linear_address = to_linear_address(address.value, bank);
            linear_address != address.value)
            add_trigger(linear_address);
    }
}

bench::BeamPosition parse_beam_position(const bench::session::Session& session, std::string_view text) {
    const bench::Machine& machine = session.get_machine();
    const bench::session::RangeSyntax syntax = bench::session::parse_range_syntax(text);
    if (syntax.last) fail_request("expected 'beam LINE' or 'beam LINE:CYCLE', found 'beam {}'", text);
    // An ST program can select a mode with more lines, or longer lines, than the present one has.
    constexpr i64 max_st_line_count = 501, max_st_line_length = 512;
    const bool is_st = session.get_cpu() == Cpu::m68000;
    const i64 line_length = is_st ? max_st_line_length : machine.get_cycles_per_line();
    const i64 line_count = is_st ? max_st_line_count : machine.get_cycles_per_frame() / line_length;
    return {static_cast<i16>(bench::session::parse_number(session, syntax.first, 0, line_count - 1)),
            static_cast<i16>(bench::session::parse_number(session, syntax.length.value_or("0"), 0, line_length - 1))};
}

void resolve_data_range(const bench::session::Session& session, const BreakpointRequest& request,
                        ResolvedBreakpoint& resolved) {
    for (const bench::MemoryRange range :
         list_linear_ranges(session.get_machine(), parse_memory_range(session, request.location))) {
        if (request.stops_on_read) resolved.triggers.push_back({history::AccessType::read, range});
        if (request.stops_on_write) resolved.triggers.push_back({history::AccessType::write, range});
    }
}

assembler::Formula parse_hit_condition(const bench::session::Session& session, std::string_view text) {
    const auto [comparison, count_text] = parse_hit_condition_syntax(text);
    const bool is_period = comparison == "%";
    const i64 count = bench::session::parse_number(session, count_text, is_period || comparison == "==" ? 1 : 0,
                                                   std::numeric_limits<i64>::max());
    return {fmt::format("hit_count {} {}{}", comparison, count, is_period ? " == 0" : ""),
            [](std::string_view) { return assembler::Formula::Binding{0, true}; }};
}

}  // namespace

ResolvedBreakpoint resolve_breakpoint(const bench::session::Session& session, const LineTable& lines,
                                      const BreakpointRequest& request) {
    constexpr std::string_view beam_prefix = "beam ";
    ResolvedBreakpoint resolved;
    if (request.kind == BreakpointKind::source) {
        resolve_source_line(lines, request, resolved);
    } else if (request.kind == BreakpointKind::data) {
        resolve_data_range(session, request, resolved);
    } else if (request.kind == BreakpointKind::function && request.location.starts_with(beam_prefix)) {
        resolved.beam = parse_beam_position(session, std::string_view(request.location).substr(beam_prefix.size()));
    } else {
        resolve_code_address(session, request, resolved);
    }

    const LinearAddress scope = resolved.triggers.empty() ? 0 : resolved.triggers.front().range.start;
    if (!trim(request.condition).empty() &&
        resolved.condition.emplace(session, request.condition, scope).is_constant()) {
        fail_request("the condition '{}' is constant; a label is an address, and [LABEL] is the value there",
                     request.condition);
    }
    if (!trim(request.hit_condition).empty())
        resolved.hit_condition = parse_hit_condition(session, request.hit_condition);
    for (const auto& [text, is_expression] : split_log_message(request.log_message)) {
        resolved.log_parts.push_back({std::string(text)});
        if (is_expression) resolved.log_parts.back().expression.emplace(session, text, scope);
    }
    return resolved;
}

bool ResolvedBreakpoint::is_satisfied(const bench::session::Session& session, const Trigger* trigger) const {
    const bench::Machine& machine = session.get_machine();
    if (trigger && trigger->pc && trigger->pc != machine.get_pc()) return false;
    if (trigger && trigger->layer &&
        session.get_symbols().find_resident_layer(machine, trigger->range.start) != trigger->layer)
        return false;
    return !condition || condition->evaluate(machine) != 0;
}

std::string ResolvedBreakpoint::format_log_message(const bench::Machine& machine) const {
    std::string message;
    for (const auto& [text, expression] : log_parts)
        message += expression ? std::to_string(expression->evaluate(machine)) : text;
    return message;
}

}  // namespace wick::editor::dap
