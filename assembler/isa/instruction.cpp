#include "assembler/isa/instruction.hpp"

#include <algorithm>

namespace wick::assembler::isa {

bool Instruction::has_access(AccessType type, AddressSpace space) const {
    return std::ranges::any_of(accesses,
                               [&](const DataAccess& access) { return access.type == type && access.space == space; });
}

bool Instruction::may_load() const { return std::ranges::contains(accesses, AccessType::read, &DataAccess::type); }

bool Instruction::may_store() const { return std::ranges::contains(accesses, AccessType::write, &DataAccess::type); }

RegisterSet Instruction::get_load_address_registers(AddressSpace space) const {
    RegisterSet registers;
    for (const DataAccess& access : accesses) {
        if (access.type == AccessType::read && access.space == space) registers |= access.address.get_registers();
    }
    return registers;
}

RegisterSet Instruction::get_dependent_writes(Inputs changed) const {
    RegisterSet result;
    for (const Dependency& dependency : dependencies) {
        if (dependency.inputs.has_loaded_data && changed.has_loaded_data) result |= dependency.outputs;
        if (!dependency.inputs.registers.intersects(changed.registers)) continue;
        if (dependency.kind == DependencyKind::computed) {
            result |= dependency.outputs;
            continue;
        }
        RegisterSet::Iterator output = dependency.outputs.begin();
        for (const unsigned input : dependency.inputs.registers) {
            if (changed.registers.contains(RegisterSet::from_unit(input))) result |= RegisterSet::from_unit(*output);
            ++output;
        }
    }
    return result;
}

}  // namespace wick::assembler::isa
