// The requests that read or change the state at the debugger's position.
#pragma once

#include "editor/dap/memory_reference.hpp"
#include "editor/dap/protocol.hpp"
#include "editor/dap/variables.hpp"

namespace wick::editor::dap {

/// What those requests work on. The machine is at the debugger's position.
struct InspectionContext {
    Debugger& debugger;
    VariableTree& variables;
    ClientConventions conventions;

    const bench::session::Session& get_session() const { return debugger.get_session(); }
    const bench::Machine& get_machine() const { return get_session().get_machine(); }
    LinearAddress get_linear_pc() const { return get_machine().translate_address(get_machine().get_pc()); }
};

/// Returns the address that the arguments `memoryReference` and `offset` denote.
MemoryCursor get_memory_cursor(const InspectionContext& context, const Json& arguments);

/// Returns the address whose local labels an expression can name: that of the arguments `source` and `line`, or else of
/// `frameId`, or else the PC.
LinearAddress find_evaluation_scope(const InspectionContext& context, const Json& arguments);

// Each function takes the arguments of a request, and returns the body of its response. It throws Error or
// RequestError if the request fails.

// variable_requests.cpp
Json answer_scopes(const InspectionContext& context, const Json& arguments);
Json answer_variables(const InspectionContext& context, const Json& arguments);
Json answer_evaluate(const InspectionContext& context, const Json& arguments);
Json answer_set_variable(const InspectionContext& context, const Json& arguments);
Json answer_set_expression(const InspectionContext& context, const Json& arguments);
Json answer_data_breakpoint_info(const InspectionContext& context, const Json& arguments);

// memory_requests.cpp
Json answer_read_memory(const InspectionContext& context, const Json& arguments);
Json answer_write_memory(const InspectionContext& context, const Json& arguments);
Json answer_screen(const InspectionContext& context, const Json& arguments);

// code_requests.cpp
Json answer_stack_trace(const InspectionContext& context, const Json& arguments);
Json answer_disassemble(const InspectionContext& context, const Json& arguments);
Json answer_breakpoint_locations(const InspectionContext& context, const Json& arguments);

}  // namespace wick::editor::dap
