// Shared by the two decoders, which describe each operation as dependencies and accesses. The read and write sets are
// derived here, so that they cannot disagree with those descriptions.
#pragma once

#include <algorithm>

#include "assembler/isa/instruction.hpp"

namespace wick::assembler::isa {

/// Returns an Instruction that has only its location and the first `size` of `bytes`.
inline Instruction make_instruction(Cpu cpu, ByteView bytes, u32 address, std::size_t size) {
    Instruction instruction;
    instruction.cpu = cpu;
    instruction.address = address;
    instruction.size = static_cast<u32>(std::min(size, bytes.size()));
    std::ranges::copy(bytes.first(instruction.size), instruction.bytes.begin());
    return instruction;
}

/// Data that was read from memory or from a port.
constexpr Inputs loaded_data{RegisterSet(), true};

class EffectBuilder {
public:
    explicit EffectBuilder(Instruction& instruction) : instruction_(instruction) {}

    void add_result(RegisterSet outputs, Inputs inputs, DependencyKind kind = DependencyKind::computed) {
        if (outputs.empty()) return;
        instruction_.dependencies.push_back({outputs, inputs, kind});
        instruction_.reads |= inputs.registers;
        instruction_.writes |= outputs;
    }

    void add_constant(RegisterSet outputs) { add_result(outputs, {}); }

    /// Adds a result that, depending on `inputs`, may leave `outputs` unchanged.
    void add_conditional_result(RegisterSet outputs, Inputs inputs) {
        add_result(outputs, inputs);
        instruction_.conditional_writes |= outputs;
    }

    /// Adds a copy of a constant, of loaded data, or of as many units as `outputs` has. A copy to itself has no effect.
    void add_copy(RegisterSet outputs, Inputs inputs) {
        if (inputs.registers != outputs) add_result(outputs, inputs, DependencyKind::bytewise);
    }

    void add_exchange(RegisterSet first, RegisterSet second) {
        add_copy(first, second);
        add_copy(second, first);
    }

    /// Adds an AND or OR of `outputs` with `mask`, which is a constant, loaded data or a register of the same size.
    void add_masking(RegisterSet outputs, Inputs mask = {}) {
        add_result(outputs, outputs, DependencyKind::masking);
        if (mask.has_loaded_data || !mask.registers.empty()) add_copy(outputs, mask);
    }

    void add_control_inputs(Inputs inputs) {
        instruction_.control_inputs = instruction_.control_inputs.merge(inputs);
        instruction_.reads |= inputs.registers;
    }

    void add_access(const DataAccess& access) {
        if (access.size == 0) return;
        instruction_.accesses.push_back(access);
        instruction_.reads |= access.address.get_registers() | access.stored_data.registers;
    }

    /// Adds a read access and returns `loaded_data`.
    Inputs add_load(const EffectiveAddress& address, u32 size, AddressSpace space = AddressSpace::memory) {
        add_access({AccessType::read, space, static_cast<u8>(size), 1, instruction_.is_conditional, address, {}});
        return loaded_data;
    }

    void add_store(const EffectiveAddress& address, u32 size, Inputs data, AddressSpace space = AddressSpace::memory) {
        add_access({AccessType::write, space, static_cast<u8>(size), 1, instruction_.is_conditional, address, data});
    }

    /// Sets the kind of control transfer. `condition_inputs` is empty if it is always taken.
    void set_control_flow(ControlFlow flow, RegisterSet condition_inputs = {}) {
        instruction_.flow = flow;
        instruction_.is_conditional = !condition_inputs.empty();
        add_control_inputs(condition_inputs);
    }

protected:
    Instruction& instruction_;
};

}  // namespace wick::assembler::isa
