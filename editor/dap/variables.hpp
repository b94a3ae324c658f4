// The tree of variables: scopes, chips and arrays are its containers. Their references never change.
#pragma once

#include "editor/dap/chip_registers.hpp"
#include "editor/dap/debugger.hpp"

namespace wick::editor::dap {

struct Variable {
    std::string name;
    std::optional<bench::session::Cell> cell;  ///< if it is set, it has the value, and can be written
    std::string text;                          ///< the value of a variable without a cell
    std::string type;
    std::optional<bench::session::AddressRange> range;  ///< the memory that it occupies
    std::string expression;                             ///< evaluates to it, if it is not empty
    i64 container_reference = 0;
    u32 element_count = 0;  ///< for an array
};

struct Scope {
    std::string_view name;
    i64 reference = 0;
};

class VariableTree {
public:
    /// `debugger` must outlive the tree.
    explicit VariableTree(const Debugger& debugger);

    static std::span<const Scope> get_scopes();
    /// Returns up to `count` variables of a container, from the index `start`. Throws RequestError if there is no such
    /// container.
    std::vector<Variable> list_variables(i64 reference, std::size_t start, std::size_t count);
    /// Throws RequestError if there is no such variable.
    Variable find_variable(i64 reference, const std::string& name);
    /// Returns the variable of `symbol`, if it is a label of data.
    std::optional<Variable> find_symbol_variable(const linker::object::Symbol& symbol);

private:
    /// The data from a label to the next one.
    struct DataLayout {
        bench::session::Address start;
        u32 element_size = 1;
        u32 element_count = 1;
    };

    const std::optional<DataLayout>& get_layout(std::size_t symbol_index);
    std::vector<Variable> list_named_variables(i64 reference);
    std::vector<Variable> list_chips() const;
    std::vector<Variable> list_times() const;
    std::vector<Variable> list_stack() const;

    const Debugger& debugger_;
    const bench::session::Session& session_;
    std::vector<ChipRegisters> chips_;
    bench::debug::SourceFileCache source_files_;
    std::map<std::size_t, std::optional<DataLayout>> layouts_;  ///< by symbol index
};

/// Returns the variable for a register or for memory.
Variable make_cell_variable(const bench::session::Session& session, bench::session::Cell cell);

}  // namespace wick::editor::dap
