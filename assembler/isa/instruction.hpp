// The CPU-independent description of one decoded instruction, with queries modelled on LLVM's MCInstrAnalysis.
// `analysis/decoder.hpp` produces it. Decoding allocates nothing and formats no text.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "assembler/isa/cycle_range.hpp"
#include "assembler/isa/fixed_vector.hpp"
#include "assembler/isa/register_set.hpp"

namespace wick::assembler::isa {

constexpr u32 get_max_instruction_size(Cpu cpu) { return cpu == Cpu::z80 ? 4 : 10; }

/// An enumerator of either CPU's operation enum, or none. It compares equal to that enumerator.
class Operation {
public:
    constexpr Operation() = default;
    /// An operation enum opts in by declaring `get_operation_cpu` in its own namespace.
    template <typename Enum>
        requires requires(Enum operation) { get_operation_cpu(operation); }
    // NOLINTNEXTLINE(google-explicit-constructor)
    constexpr Operation(Enum operation) : cpu_(get_operation_cpu(operation)), index_(std::to_underlying(operation)) {}

    template <typename... Enums>
    constexpr bool is_one_of(Enums... operations) const {
        return ((*this == Operation(operations)) || ...);
    }

    /// Returns the enumerator, or nothing if the operation is absent or belongs to the other CPU.
    template <typename Enum>
    constexpr std::optional<Enum> to_enum() const {
        if (index_ == no_index || cpu_ != get_operation_cpu(Enum{})) return std::nullopt;
        return static_cast<Enum>(index_);
    }

    friend constexpr bool operator==(Operation, Operation) = default;

private:
    static constexpr u8 no_index = 0xFF;

    Cpu cpu_{};
    u8 index_ = no_index;
};

enum class ControlFlow : u8 {
    sequential,  ///< includes the Z80's repeating block instructions
    jump,
    call,
    return_,
    trap,   ///< always raises an exception whose handler normally resumes after it: TRAP, Line-A, an unassigned opcode
    fault,  ///< always raises an exception and is not expected to resume: ILLEGAL
};

/// The condition in a mnemonic, numbered as on the 68000. The Z80's PO and PE are `no_overflow` and `overflow`.
// clang-format off
enum class Condition : u8 {
    always, never, higher, lower_or_same, no_carry, carry, not_zero, zero,
    no_overflow, overflow, plus, minus, greater_or_equal, less, greater, less_or_equal,
};
// clang-format on

enum class AddressingMode : u8 {
    absolute,
    pc_relative,  ///< `displacement` already includes the PC; there may be an index register
    indirect,
    displacement,
    indexed,
    postincrement,
    predecrement,
    high_byte,  ///< `base` supplies bits 15-8 of the address: the Z80's IN A,(n) and OUT (n),A
};

/// The address `base + sign_extend(index + index_adjustment) + displacement`, from the register values before the
/// instruction. The constants include any increment or decrement that precedes the access.
struct EffectiveAddress {
    AddressingMode mode = AddressingMode::absolute;
    Register base;
    Register index;
    i8 index_adjustment = 0;
    i32 displacement = 0;

    /// Returns the register units that reach the address bus. The 68000's bus has 24 bits.
    constexpr RegisterSet get_registers() const { return get_bus_part(base) | get_bus_part(index); }

private:
    static constexpr Register get_bus_part(Register full) { return full.unit_count > 3 ? full.get_part(0, 3) : full; }
};

enum class OperandKind : u8 {
    none,
    registers,  ///< one register, or the list of a MOVEM
    immediate,
    memory,  ///< also the address operand of LEA, PEA, JMP and JSR, which is not accessed
    port,
    branch_target,
};

/// Locates an operand's value within the instruction bytes, if the value may be an address.
struct AddressField {
    u32 value = 0;          ///< for a PC-relative field, the address that it refers to
    u32 field_address = 0;  ///< the address of the field's first byte
    bool is_pc_relative = false;
    u8 size = 0;  ///< in bytes
};

/// Returns the symbolic text for `field`, or "" to have its value printed as a number.
using AddressSymbolizer = std::function<std::string(const AddressField& field)>;

/// An explicit operand. A condition is not an operand: see `Instruction::condition`.
struct Operand {
    OperandKind kind = OperandKind::none;
    u32 value = 0;             ///< for `immediate` and `branch_target`
    EffectiveAddress address;  ///< for `memory` and `port`
    RegisterSet registers;     ///< for `registers`: only the units that the operation size selects
    std::optional<AddressField> address_field;
};

/// The run-time values from which a result is computed.
struct Inputs {
    RegisterSet registers;
    bool has_loaded_data = false;  ///< data that the instruction reads from memory or from a port

    constexpr Inputs() = default;
    // NOLINTBEGIN(google-explicit-constructor)
    constexpr Inputs(RegisterSet units, bool is_loaded = false) : registers(units), has_loaded_data(is_loaded) {}
    constexpr Inputs(Register range) : registers(range) {}
    // NOLINTEND(google-explicit-constructor)

    /// Returns the union of these inputs and `other`.
    constexpr Inputs merge(Inputs other) const {
        return {registers | other.registers, has_loaded_data || other.has_loaded_data};
    }
};

enum class AddressSpace : u8 { memory, port };

enum class AccessType : u8 {
    read,
    write,
    discarded_read,  ///< a 68000 bus read whose data is unused: by CLR, Scc, MOVE from SR, and after the end of MOVEM
};

/// A data access. Instruction fetches are not listed.
struct DataAccess {
    AccessType type = AccessType::read;
    AddressSpace space = AddressSpace::memory;
    u8 size = 1;                  ///< in bytes, upwards from `address`
    u8 stride = 1;                ///< the distance between those bytes: 2 for MOVEP
    bool is_conditional = false;  ///< made only if the call or return is taken
    EffectiveAddress address;
    Inputs stored_data;  ///< for a write
};

enum class DependencyKind : u8 {
    computed,  ///< each output unit may depend on each input unit
    bytewise,  ///< the nth output unit depends only on the nth input unit, as in a copy
    masking,   ///< `bytewise` from a register to itself by AND or OR, so that repeating it changes nothing more
};

/// States that the new values of `outputs` may depend on the old values of `inputs`. A unit may be an output of several
/// dependencies. Outputs with no inputs receive constants.
struct Dependency {
    RegisterSet outputs;
    Inputs inputs;
    DependencyKind kind = DependencyKind::computed;
};

/// One decoded instruction. For a repeating block instruction, the effects are those of one iteration.
///
/// The effects omit the program counter, the Z80's refresh count in R, and 68000 exception processing.
struct Instruction {
    Cpu cpu = Cpu::z80;
    u32 address = 0;
    u32 size = 0;  ///< in bytes; at least 1
    std::array<u8, get_max_instruction_size(Cpu::m68000)> bytes{};

    /// Absent for a truncated instruction, an unassigned opcode and a Z80 prefix that has no effect.
    Operation operation;
    /// An assembler generates this opcode. False without an operation, and for the Z80's duplicate opcodes.
    bool is_legal = false;
    /// Assembling the instruction's text gives the same bytes. Otherwise it is formatted as a data directive.
    bool is_canonical = false;
    /// A Z80 index prefix that has no effect. The CPU runs it and the following instruction as one step.
    bool is_redundant_prefix = false;
    std::array<Operand, 3> operands;  ///< in source order

    ControlFlow flow = ControlFlow::sequential;
    Condition condition = Condition::always;
    bool is_conditional = false;  ///< the jump, call or return may not be taken; includes DJNZ and DBcc
    std::optional<u32> target;    ///< of a jump or call, if the instruction bytes determine it
    bool is_privileged = false;
    bool may_trap = false;             ///< raises an exception for some operand values: CHK, TRAPV, DIVU, DIVS
    bool waits_for_interrupt = false;  ///< HALT, STOP
    bool repeats = false;              ///< a Z80 block instruction that runs again until its count ends
    bool resets_devices = false;       ///< RESET
    CycleRange cycles;

    /// The units whose old value can affect a result, an access, the next PC or the time. The sets account for
    /// idioms: `xor a` reads nothing, `or a` does not write A, and `andi.w #$ff,d0` does not read bits 15-8.
    RegisterSet reads;
    /// The units that may change.
    RegisterSet writes;
    /// The subset of `writes` that may keep its old value although it is not in `reads`.
    RegisterSet conditional_writes;
    /// What determines the next PC, the time, and whether an exception is raised.
    Inputs control_inputs;
    FixedVector<Dependency, 8> dependencies;  ///< the union of their outputs is `writes`
    FixedVector<DataAccess, 3> accesses;

    ByteView get_bytes() const { return {bytes.data(), size}; }
    u32 get_next_address() const { return address + size; }

    bool is_branch() const { return flow == ControlFlow::jump; }
    bool is_conditional_branch() const { return is_branch() && is_conditional; }
    bool is_unconditional_branch() const { return is_branch() && !is_conditional; }
    bool is_indirect_branch() const { return is_branch() && !target; }
    bool is_call() const { return flow == ControlFlow::call; }
    bool is_return() const { return flow == ControlFlow::return_; }
    /// Returns whether execution never continues at the next address, even after a call or a trap returns.
    bool is_barrier() const { return flow == ControlFlow::fault || ((is_branch() || is_return()) && !is_conditional); }
    bool may_affect_control_flow() const { return flow != ControlFlow::sequential || may_trap || repeats; }
    bool has_data_dependent_time() const { return cycles.min != cycles.max || waits_for_interrupt; }

    bool has_access(AccessType type, AddressSpace space) const;
    /// Returns whether the instruction uses data from memory or from a port.
    bool may_load() const;
    /// Returns whether the instruction writes to memory or to a port.
    bool may_store() const;

    /// Returns the units whose old value is always replaced.
    RegisterSet get_definite_writes() const { return writes - conditional_writes; }
    /// Returns the units that determine the addresses from which the instruction loads in `space`.
    RegisterSet get_load_address_registers(AddressSpace space) const;
    /// Returns the units in `writes` whose new value may depend on `changed`.
    RegisterSet get_dependent_writes(Inputs changed) const;
};

}  // namespace wick::assembler::isa
