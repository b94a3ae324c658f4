// The Zilog NMOS Z80, as a threaded interpreter that is a template over its bus.
//
// Emulated: every documented and undocumented opcode, the flags X and Y, MEMPTR, Q, R, the three interrupt modes, and
// the address on the bus in each machine cycle, which determines contention.
// Not emulated: NMI, BUSREQ, and an interrupt acknowledge in which the data bus holds any value other than $FF.
#pragma once

#include <concepts>

#include "bench/cpu/z80/ed_instructions.hpp"

namespace wick::bench::cpu::z80 {

/// The core's view of a `T::Board`. Each access receives the clock at the start of its machine cycle and adds its wait
/// states. The core adds the length of the cycle.
template <typename T>
concept Bus = requires(T bus, u32 address, u32 number, u8 value, CodeOrigin origin, Clock clock, StepKind kind) {
    /// If true, each iteration of a block instruction is a step of its own.
    { T::is_observed } -> std::convertible_to<bool>;
    { bus.get_cpu() } -> std::same_as<State&>;
    { bus.get_dispatch_tables() } -> std::same_as<DispatchTables<typename T::Board>&>;
    /// The bus must close the window if a port access changes the memory that is mapped there.
    { bus.get_code_window() } -> std::same_as<CodeWindow&>;
    /// Returns whether the instruction at an address can use FetchPath::fast, and if so stores its origin. Also moves
    /// the window to code of that origin which follows or contains the address, or closes it.
    { bus.open_code_window(address, origin) } -> std::same_as<bool>;
    { bus.must_stop(address) } -> std::same_as<bool>;
    /// Returns the memory offset that a write to `address` would change.
    { bus.get_write_offset(address) } -> std::same_as<std::size_t>;
    { bus.load_code_byte(origin) } -> std::same_as<u32>;
    { bus.fetch_opcode(address, clock) } -> std::same_as<u32>;
    { bus.read_code(address, clock) } -> std::same_as<u32>;
    { bus.read_memory(address, clock) } -> std::same_as<u32>;
    bus.write_memory(address, value, clock);
    bus.contend_internal_cycles(address, number, clock);
    bus.contend_refresh_cycles(value, number, clock);
    bus.contend_code_cycles(address, number, clock);
    { bus.read_port(address, clock) } -> std::same_as<u32>;
    bus.write_port(address, value, clock);
    /// Returns whether the slice must end after the current EI.
    { bus.is_interrupt_requested(clock) } -> std::same_as<bool>;
    /// Notify observers of the start and the end of an instruction.
    bus.begin_step(address);
    bus.end_step(kind, clock);
};

/// Each opcode has a handler that tail-calls the next handler, with PC, the clock, A and F as arguments.
template <Bus BusType>
class Core {
public:
    using Board = typename BusType::Board;

    /// Executes the instruction at PC without calling `must_stop`, then continues until the clock reaches its deadline,
    /// the bus requests a stop or the CPU halts. Returns the clock's time.
    static u32 run(Board& board, Clock clock) {
        const BusType bus(board);
        const State& cpu = bus.get_cpu();
        if (bus.get_dispatch_tables()[0][0] == nullptr) [[unlikely]] {
            bus.get_dispatch_tables() = {make_dispatch_table<false>(), make_dispatch_table<true>()};
        }
        if (!cpu.is_in_prefix_chain()) return start_instruction(board, cpu.pc, clock.get_packed(), cpu.a, cpu.f, 0);
        CodeOrigin origin = 0;
        begin_step(bus, cpu.pc, origin);
        return (cpu.boundary == Boundary::after_dd
                    ? continue_prefix_chain<OpcodeTable::dd>
                    : continue_prefix_chain<OpcodeTable::fd>)(board, cpu.pc, clock.get_packed(), cpu.a, cpu.f, 0);
    }

    static u32 take_interrupt(Board& board, Clock clock) {
        const BusType bus(board);
        State& cpu = bus.get_cpu();
        CodeOrigin origin = 0;
        begin_step(bus, cpu.pc, origin);
        auto instruction = make_instruction<FetchPath::general>(board, cpu.pc, clock.get_packed(), cpu.a, cpu.f, 0);
        instruction.take_interrupt();
        cpu.q = 0;
        bus.end_step(instruction.kind, instruction.clock);
        return end_slice<Boundary::normal>(board, instruction.pc, instruction.clock.get_packed(), instruction.alu.a,
                                           instruction.alu.f, 0);
    }

private:
    using Size = std::size_t;
    using PackedClock = Clock::Packed;
    using Handler = z80::Handler<Board>;

    static constexpr u32 scf_opcode = 0x37, ccf_opcode = 0x3F;

    /// The opcode tables, named after the prefixes that select them.
    enum class OpcodeTable : u8 { main, dd, fd, cb, ed, indexed_cb };

    template <FetchPath Path>
    WICK_Z80_INLINE static Instruction<BusType, Path> make_instruction(Board& board, Size pc, PackedClock packed_clock,
                                                                       u32 a, u32 f, CodeOrigin origin) {
        return {BusType(board), pc, Clock(packed_clock), {a, f}, origin};
    }

    /// Begins the fetch of an opcode, and calls its handler in `Table`.
    template <FetchPath Path, OpcodeTable Table>
    WICK_Z80_INLINE static u32 WICK_HANDLER_ABI fetch_and_dispatch(Board& board, Size pc, PackedClock packed_clock,
                                                                   u32 a, u32 f, CodeOrigin origin) {
        auto instruction = make_instruction<Path>(board, pc, packed_clock, a, f, origin);
        const u32 opcode = instruction.begin_fetch();
        WICK_MUSTTAIL return handlers<Path, Table>[opcode](board, instruction.pc, instruction.clock.get_packed(),
                                                           instruction.alu.a, instruction.alu.f, origin);
    }

    template <Boundary After>
    [[gnu::noinline]] static u32 WICK_HANDLER_ABI end_slice(Board& board, Size pc, PackedClock packed_clock, u32 a,
                                                            u32 f, CodeOrigin /*origin*/) {
        State& cpu = BusType(board).get_cpu();
        cpu.pc = pc & 0xFFFF;
        cpu.a = a;
        cpu.f = f;
        cpu.r = State::advance_refresh(cpu.r, Clock(packed_clock).get_fetch_count());
        cpu.boundary = After;
        return Clock(packed_clock).get_time();
    }

    /// Begins a step at a `pc` that may be outside the code window. Returns whether it can use FetchPath::fast.
    WICK_Z80_INLINE static bool begin_step(BusType bus, u32 pc, CodeOrigin& origin) {
        const bool is_fast = bus.open_code_window(pc, origin);
        bus.begin_step(pc);
        return is_fast;
    }

    WICK_Z80_INLINE static u32 WICK_HANDLER_ABI start_instruction(Board& board, Size pc, PackedClock packed_clock,
                                                                  u32 a, u32 f, CodeOrigin origin) {
        if (begin_step(BusType(board), static_cast<u32>(pc), origin)) {
            WICK_MUSTTAIL return fetch_and_dispatch<FetchPath::fast, OpcodeTable::main>(board, pc, packed_clock, a, f,
                                                                                        origin);
        }
        WICK_MUSTTAIL return fetch_and_dispatch<FetchPath::general, OpcodeTable::main>(board, pc, packed_clock, a, f,
                                                                                       origin);
    }

    /// Continues after an instruction that has reached the deadline or left the code window.
    template <Boundary After>
    [[gnu::noinline]] static u32 WICK_HANDLER_ABI dispatch_slow_path(Board& board, Size pc, PackedClock packed_clock,
                                                                     u32 a, u32 f, CodeOrigin origin) {
        pc &= 0xFFFF;
        if (Clock(packed_clock).is_expired() || BusType(board).must_stop(static_cast<u32>(pc))) [[unlikely]] {
            WICK_MUSTTAIL return end_slice<After>(board, pc, packed_clock, a, f, origin);
        }
        WICK_MUSTTAIL return start_instruction(board, pc, packed_clock, a, f, origin);
    }

    template <FetchPath Path, OpcodeTable Table, u32 Opcode>
    static u32 WICK_HANDLER_ABI execute_opcode(Board& board, Size pc, PackedClock packed_clock, u32 a, u32 f,
                                               CodeOrigin origin) {
        auto instruction = make_instruction<Path>(board, pc, packed_clock, a, f, origin);
        if constexpr (Table != OpcodeTable::indexed_cb) instruction.finish_fetch();
        if constexpr (Table == OpcodeTable::cb) {
            instruction.template execute_cb<Opcode>();
        } else if constexpr (Table == OpcodeTable::ed) {
            instruction.template execute_ed<Opcode>();
        } else if constexpr (Table == OpcodeTable::indexed_cb) {
            instruction.template execute_indexed_cb<Opcode>();
        } else {
            instruction.template execute_unprefixed<Opcode, get_index_register(Table)>();
        }
        const BusType bus(board);
        bus.end_step(instruction.kind, instruction.clock);
        WICK_VALUE_BARRIER(instruction.pc);

        // An instruction on the general path runs with the window closed.
        const CodeWindow& window = bus.get_code_window();
        if (Path == FetchPath::fast && __builtin_expect(!instruction.ends_slice, 1) &&
            __builtin_expect(!instruction.clock.is_expired(), 1) && __builtin_expect(instruction.pc < window.end, 1) &&
            __builtin_expect(!instruction.has_jumped || instruction.pc >= window.start, 1)) {
            bus.begin_step(instruction.get_pc());
            const u32 opcode = instruction.begin_fetch();
            WICK_MUSTTAIL return bus.get_dispatch_tables()[instruction.alu.has_set_flags][opcode](
                board, instruction.pc, instruction.clock.get_packed(), instruction.alu.a, instruction.alu.f, origin);
        }
        bus.get_cpu().q = instruction.alu.get_q();
        constexpr Boundary boundary = get_boundary(Table, Opcode);
        if (instruction.ends_slice) {
            WICK_MUSTTAIL return end_slice<boundary>(board, instruction.pc, instruction.clock.get_packed(),
                                                     instruction.alu.a, instruction.alu.f, origin);
        }
        WICK_MUSTTAIL return dispatch_slow_path<boundary>(board, instruction.pc, instruction.clock.get_packed(),
                                                          instruction.alu.a, instruction.alu.f, origin);
    }

    /// Stores Q for an opcode that reads it. The fast path leaves that to this handler, as few instructions need it.
    template <bool HasSetFlags, u32 Opcode>
    static u32 WICK_HANDLER_ABI store_q_and_execute(Board& board, Size pc, PackedClock packed_clock, u32 a, u32 f,
                                                    CodeOrigin origin) {
        BusType(board).get_cpu().q = Alu{a, f, HasSetFlags}.get_q();
        WICK_MUSTTAIL return execute_opcode<FetchPath::fast, OpcodeTable::main, Opcode>(board, pc, packed_clock, a, f,
                                                                                        origin);
    }

    template <FetchPath Path, OpcodeTable NextTable>
    static u32 WICK_HANDLER_ABI handle_prefix(Board& board, Size pc, PackedClock packed_clock, u32 a, u32 f,
                                              CodeOrigin origin) {
        auto instruction = make_instruction<Path>(board, pc, packed_clock, a, f, origin);
        instruction.finish_fetch();
        WICK_MUSTTAIL return fetch_and_dispatch<Path, NextTable>(board, instruction.pc, instruction.clock.get_packed(),
                                                                 instruction.alu.a, instruction.alu.f, origin);
    }

    template <FetchPath Path, ByteRegister Index>
    static u32 WICK_HANDLER_ABI handle_indexed_cb_prefix(Board& board, Size pc, PackedClock packed_clock, u32 a, u32 f,
                                                         CodeOrigin origin) {
        auto instruction = make_instruction<Path>(board, pc, packed_clock, a, f, origin);
        instruction.finish_fetch();
        const u32 opcode = instruction.template fetch_indexed_cb_opcode<Index>();
        WICK_MUSTTAIL return handlers<Path, OpcodeTable::indexed_cb>[opcode](
            board, instruction.pc, instruction.clock.get_packed(), instruction.alu.a, instruction.alu.f, origin);
    }

    /// Handles an index prefix that follows another; only the last has an effect. The slice may end here, because a
    /// chain of prefixes can be infinite.
    template <OpcodeTable NextTable>
    static u32 WICK_HANDLER_ABI handle_repeated_prefix(Board& board, Size pc, PackedClock packed_clock, u32 a, u32 f,
                                                       CodeOrigin origin) {
        auto instruction = make_instruction<FetchPath::general>(board, pc, packed_clock, a, f, origin);
        instruction.finish_fetch();
        if (!instruction.clock.is_expired()) {
            WICK_MUSTTAIL return continue_prefix_chain<NextTable>(board, instruction.pc, instruction.clock.get_packed(),
                                                                  instruction.alu.a, instruction.alu.f, origin);
        }
        constexpr Boundary boundary = NextTable == OpcodeTable::dd ? Boundary::after_dd : Boundary::after_fd;
        instruction.bus.get_cpu().q = 0;
        instruction.bus.end_step(StepKind::plain, instruction.clock);
        WICK_MUSTTAIL return end_slice<boundary>(board, instruction.pc, instruction.clock.get_packed(),
                                                 instruction.alu.a, instruction.alu.f, origin);
    }

    template <OpcodeTable Table>
    static u32 WICK_HANDLER_ABI continue_prefix_chain(Board& board, Size pc, PackedClock packed_clock, u32 a, u32 f,
                                                      CodeOrigin origin) {
        BusType(board).get_code_window().close();
        WICK_MUSTTAIL return fetch_and_dispatch<FetchPath::general, Table>(board, pc, packed_clock, a, f, origin);
    }

    static constexpr ByteRegister get_index_register(OpcodeTable table) {
        return table == OpcodeTable::dd ? IX : table == OpcodeTable::fd ? IY : HL;
    }

    static constexpr Boundary get_boundary(OpcodeTable table, u32 opcode) {
        if (table == OpcodeTable::ed && (opcode == 0x57 || opcode == 0x5F)) return Boundary::after_iff2_read;
        return table == OpcodeTable::main && opcode == 0xFB ? Boundary::after_ei : Boundary::normal;
    }

    /// Returns whether `opcode` uses H, L or HL, so that an index prefix changes its meaning.
    static constexpr bool uses_hl(u32 opcode) {
        const u32 y = opcode >> 3 & 7, z = opcode & 7;
        const bool to_hl = y >= 4 && y <= 6, from_hl = z >= 4 && z <= 6;
        switch (opcode >> 6) {
        case 0: return (to_hl && from_hl) || (z == 1 && y % 2 == 1) || (y / 2 == 2 && z >= 1 && z <= 3);
        case 1: return (to_hl || from_hl) && opcode != 0x76;
        case 2: return from_hl;
        default: return opcode == 0xE1 || opcode == 0xE3 || opcode == 0xE5 || opcode == 0xE9 || opcode == 0xF9;
        }
    }

    /// Returns whether `opcode` is SCF or CCF, whose undocumented flags depend on Q. Fetching an index prefix clears Q.
    static constexpr bool reads_q(u32 opcode) { return opcode == scf_opcode || opcode == ccf_opcode; }

    /// Returns whether operand bytes follow `opcode`.
    static constexpr bool has_operand(OpcodeTable table, u32 opcode) {
        const u32 x = opcode >> 6, y = opcode >> 3 & 7, z = opcode & 7;
        if (table == OpcodeTable::cb || table == OpcodeTable::indexed_cb) return false;
        if (table == OpcodeTable::ed) return x == 1 && z == 3;
        if (table != OpcodeTable::main && (z == 6 || (x < 2 && y == 6))) return true;
        if (x == 0) return z == 6 || (z == 0 && y >= 2) || (z == 1 && y % 2 == 0) || (z == 2 && y >= 4);
        return x == 3 && (z == 2 || z == 4 || z == 6 || (z == 3 && y < 4) || opcode == 0xCD);
    }

    /// Returns the handler of `Opcode`. Equivalent opcodes share one handler, and so do both paths if there is no
    /// operand to fetch.
    template <FetchPath Path, OpcodeTable Table, u32 Opcode>
    static constexpr Handler select_handler() {
        constexpr bool is_indexed = get_index_register(Table) != HL;
        constexpr bool may_be_prefix = Table == OpcodeTable::main || is_indexed;
        if constexpr (Table == OpcodeTable::ed && Opcode >> 6 != 1 && !is_block_opcode(Opcode)) {
            return execute_opcode<FetchPath::fast, OpcodeTable::main, 0>;
        } else if constexpr (Table == OpcodeTable::indexed_cb && Opcode >> 6 == 1) {
            return execute_opcode<FetchPath::fast, Table, Opcode & 0xF8>;
        } else if constexpr (is_indexed && Opcode == 0xCB) {
            return handle_indexed_cb_prefix<Path, get_index_register(Table)>;
        } else if constexpr (may_be_prefix && Opcode == 0xCB) {
            return handle_prefix<Path, OpcodeTable::cb>;
        } else if constexpr (may_be_prefix && Opcode == 0xED) {
            return handle_prefix<Path, OpcodeTable::ed>;
        } else if constexpr (may_be_prefix && (Opcode == 0xDD || Opcode == 0xFD)) {
            constexpr OpcodeTable next_table = Opcode == 0xDD ? OpcodeTable::dd : OpcodeTable::fd;
            return is_indexed ? handle_repeated_prefix<next_table> : handle_prefix<Path, next_table>;
        } else {
            constexpr OpcodeTable table =
                is_indexed && !uses_hl(Opcode) && !reads_q(Opcode) ? OpcodeTable::main : Table;
            constexpr FetchPath path = has_operand(table, Opcode) ? Path : FetchPath::fast;
            return execute_opcode<path, table, Opcode>;
        }
    }

    template <FetchPath Path, OpcodeTable Table, u32... Opcodes>
    static constexpr std::array<Handler, 256> make_handler_table(std::integer_sequence<u32, Opcodes...>) {
        return {select_handler<Path, Table, Opcodes>()...};
    }

    template <bool HasSetFlags>
    static std::array<Handler, 256> make_dispatch_table() {
        std::array<Handler, 256> table = handlers<FetchPath::fast, OpcodeTable::main>;
        table[scf_opcode] = store_q_and_execute<HasSetFlags, scf_opcode>;
        table[ccf_opcode] = store_q_and_execute<HasSetFlags, ccf_opcode>;
        return table;
    }

    template <FetchPath Path, OpcodeTable Table>
    static constexpr std::array<Handler, 256> handlers =
        make_handler_table<Path, Table>(std::make_integer_sequence<u32, 256>());
};

}  // namespace wick::bench::cpu::z80
