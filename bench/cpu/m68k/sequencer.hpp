#pragma once

#include <bit>
#include <type_traits>

#include "bench/cpu/m68k/exceptions.hpp"

namespace wick::bench::cpu::m68k {

/// The addressing modes, in the order of their encodings.
enum class Mode : u8 {
    data_register,
    address_register,
    indirect,
    postincrement,
    predecrement,
    displacement,
    indexed,
    absolute_short,
    absolute_long,
    pc_displacement,
    pc_indexed,
    immediate,
};

constexpr bool is_register(Mode mode) { return mode <= Mode::address_register; }
constexpr bool is_memory(Mode mode) { return !is_register(mode) && mode != Mode::immediate; }
constexpr bool is_indexed(Mode mode) { return mode == Mode::indexed || mode == Mode::pc_indexed; }
constexpr bool is_absolute(Mode mode) { return mode == Mode::absolute_short || mode == Mode::absolute_long; }
constexpr bool is_pc_relative(Mode mode) { return mode == Mode::pc_displacement || mode == Mode::pc_indexed; }

enum class ReadUsage : u8 { used, unused };

constexpr AddressSpace get_address_space(Mode mode, ReadUsage use = ReadUsage::used) {
    if (use == ReadUsage::unused)
        return is_pc_relative(mode) ? AddressSpace::unused_program : AddressSpace::unused_data;
    return is_pc_relative(mode) ? AddressSpace::program : AddressSpace::data;
}

/// Returns the step of (An)+ and -(An) for address register `number`. A byte access changes A7 by two.
constexpr u32 get_stride(Size size, u32 number) { return size == Size::byte && number == 7 ? 2 : get_byte_count(size); }

/// A 32-bit value that indexes host memory, stored at pointer width so that it needs no zero extension.
using HostWord = std::size_t;
constexpr u32 to_u32(HostWord value) { return static_cast<u32>(value); }

/// A value that has been read, and its address if it is in memory.
struct Operand {
    u32 value;
    u32 address = 0;
};

/// One instruction's view of the CPU: the prefetch queue, bus cycles and addressing modes.
///
/// If the FastBus is enabled, the clock and the queue are copied from the State into host registers, and are written
/// back only for a call to the Bus. Otherwise every cycle is such a call, so they stay in the State. A cached
/// *queue word* keeps the byte order of the memory, so a prefetch is one load.
///
/// The PC that a bus or address error stacks depends on the progress of the microcode. Each `pc_offset` parameter gives
/// it relative to the address of the word in IRC.
template <typename FastBus>
class Sequencer {
    using CachedClock = std::conditional_t<FastBus::is_enabled, Clock, Clock&>;
    using CachedWord = std::conditional_t<FastBus::is_enabled, HostWord, u32&>;

public:
    using DirectMemory = std::remove_const_t<decltype(FastBus::memory)>;

    Sequencer(FastBus& fast_bus, CachedClock clock, CachedWord irc_address, CachedWord ir, CachedWord irc,
              DirectMemory memory)
        : fast_bus_(fast_bus),
          memory_(memory),
          clock_(clock),
          irc_address_(irc_address),
          ir_(ir),
          irc_(irc),
          opcode_(to_u32(ir)) {
        get_state().start_clock = clock;
    }

    /// Converts a value to a queue word, or back.
    static u32 convert_queue_word(HostWord word) {
        return FastBus::is_enabled ? std::byteswap(static_cast<u16>(word)) : to_u32(word);
    }

    State& get_state() { return fast_bus_.state; }
    Flags& get_flags() { return get_state().flags; }
    u32& get_data_register(u32 number) { return get_state().get_data_register(number); }
    u32& get_address_register(u32 number) { return get_state().get_address_register(number); }
    u32& get_sp() { return get_state().get_sp(); }

    /// Stores the current values of the constructor's arguments.
    void store_arguments(Clock& clock, HostWord& irc_address, HostWord& ir, HostWord& irc, DirectMemory& memory) const {
        memory = memory_;
        clock = clock_;
        irc_address = irc_address_;
        ir = ir_;
        irc = irc_;
    }
    bool has_jumped() const { return has_jumped_; }

    u32 get_irc_address() const { return to_u32(irc_address_); }
    u32 get_irc() const { return convert_queue_word(irc_); }
    u32 get_opcode() const { return convert_queue_word(opcode_); }
    u32 get_opcode_low_byte() const { return get_low_byte(opcode_); }
    /// Return the opcode's register fields: x is bits 9 to 11, and y is bits 0 to 2.
    u32 get_x_field() const { return get_high_byte(opcode_) >> 1 & 7; }
    u32 get_y_field() const { return get_low_byte(opcode_) & 7; }

    void run_idle_cycles(u32 cycles) {
        if constexpr (FastBus::is_enabled) {
            clock_.advance(cycles);
        } else {
            call_bus<idle_bus>(cycles);
        }
    }

    /// Returns the word in IRC, and fetches the next word into IRC.
    u32 fetch_word() {
        const u32 word = get_irc();
        irc_address_ += 2;
        length_ += 2;
        if constexpr (FastBus::is_enabled) {
            irc_ = memory_.load_raw_word(clock_, irc_address_);
        } else {
            irc_ = read_from_bus({Size::word, AddressSpace::instruction}, get_irc_address(), get_irc_address());
        }
        return word;
    }

    u32 fetch_value(Size size) {
        const u32 first = fetch_word();
        return size == Size::longword ? first << 16 | fetch_word() : first;
    }

    /// Moves the next opcode into IR and refills IRC, as every instruction does.
    void prefetch_opcode() {
        ir_ = irc_;
        fetch_word();
    }
    /// Makes a later fault report the next opcode, as it does for a write directly after the prefetch.
    void retire_opcode() { opcode_ = to_u32(ir_); }

    /// Fetches a queue word from the jump target `target`.
    u32 fetch_target(u32 target, u32 stacked_pc) {
        if constexpr (FastBus::is_enabled) {
            if (fast_bus_.can_jump(target)) [[likely]] {
                return memory_.load_raw_word(clock_, target);
            }
        }
        return convert_queue_word(read_from_bus({Size::word, AddressSpace::instruction}, target, stacked_pc));
    }

    void fill_queue(u32 target, u32 first, u32 second) {
        ir_ = first;
        irc_ = second;
        irc_address_ = target;
        irc_address_ += 2;
        has_jumped_ = true;
    }

    void jump_to(u32 target, u32 stacked_pc) {
        if constexpr (FastBus::is_enabled) {
            if (fast_bus_.can_jump(target)) [[likely]] {
                const auto [first, second] = memory_.load_raw_words(clock_, target);
                return fill_queue(target, first, second);
            }
        }
        const u32 words = read_from_bus({Size::longword, AddressSpace::instruction}, target, stacked_pc);
        fill_queue(target, convert_queue_word(words >> 16), convert_queue_word(words & 0xFFFF));
    }

    u32 read_memory(Transfer transfer, u32 address, i32 pc_offset = 0) {
        if constexpr (FastBus::is_enabled) {
            if (fast_bus_.can_load(transfer.size, address)) [[likely]] {
                return memory_.load(clock_, transfer.size, address);
            }
            call_bus<&FastBus::read_data>(transfer, address, get_irc_address() + pc_offset);
            return get_state().read_data;
        } else {
            return read_from_bus(transfer, address, get_irc_address() + pc_offset);
        }
    }

    void write_memory(Size size, u32 address, u32 value, i32 pc_offset = 0,
                      WordOrder order = WordOrder::high_word_first) {
        const Transfer transfer{size, AddressSpace::data, order};
        if constexpr (FastBus::is_enabled) {
            if (can_store(size, address)) [[likely]] {
                return memory_.store(clock_, size, address, value);
            }
            call_bus<&FastBus::write_data>(transfer, address, get_irc_address() + pc_offset, value);
        } else {
            call_bus<write_checked>(transfer, address, get_irc_address() + pc_offset, value);
        }
    }

    /// Calls `transfer_block(read)`, where `read` acts as `read_memory` within the `max_block_size` bytes from
    /// `lowest_address`.
    template <typename TransferBlock>
    void read_block(u32 lowest_address, TransferBlock transfer_block) {
        if constexpr (FastBus::is_enabled) {
            if (fast_bus_.can_load(Size::word, lowest_address)) [[likely]] {
                return transfer_block([this](Transfer transfer, u32 address, i32 /*pc_offset*/) {
                    return memory_.load(clock_, transfer.size, address);
                });
            }
        }
        transfer_block([this](auto... arguments) { return read_memory(arguments...); });
    }

    /// Is to `write_memory` as `read_block` is to `read_memory`.
    template <typename TransferBlock>
    void write_block(u32 lowest_address, TransferBlock transfer_block) {
        if constexpr (FastBus::is_enabled) {
            if (can_store(Size::word, lowest_address) && memory_.is_page_dirty(lowest_address + max_block_size - 1))
                [[likely]] {
                return transfer_block([this](Size size, u32 address, u32 value, i32 /*pc_offset*/,
                                             WordOrder /*order*/) { memory_.store(clock_, size, address, value); });
            }
        }
        transfer_block([this](auto... arguments) { write_memory(arguments...); });
    }

    void push_long(u32 value) { write_memory(Size::longword, get_sp() -= 4, value, 2); }

    u32 pop_value(Size size) {
        const u32 address = get_sp();
        const u32 value = read_memory({size}, address);
        get_sp() = address + get_byte_count(size);
        return value;
    }

    /// Sets the low `size` bytes of a data register. It stores all 32 bits, because the host cannot forward a narrow
    /// store to a wide load.
    void set_data_register(u32 number, Size size, u32 value) {
        get_data_register(number) = (get_data_register(number) & ~get_mask(size)) | (value & get_mask(size));
    }

    /// Computes the address for a `mode` with one extension word, while that word is still in IRC.
    u32 compute_extended_address(Mode mode, u32 number) {
        const u32 base = mode == Mode::absolute_short ? 0
                         : is_pc_relative(mode)       ? get_irc_address()
                                                      : get_address_register(number);
        if (!is_indexed(mode)) return base + sign_extend(Size::word, get_irc());
        const u32 index = get_state().registers[get_high_byte(irc_) >> 4];
        return base + sign_extend(Size::byte, get_low_byte(irc_)) +
               ((get_high_byte(irc_) & 8) != 0 ? index : sign_extend(Size::word, index));
    }

    /// Consumes the extension words and returns the address. The caller increments or decrements the register.
    u32 compute_effective_address(Mode mode, u32 number) {
        if (mode <= Mode::predecrement) return get_address_register(number);
        if (mode == Mode::absolute_long) return fetch_value(Size::longword);
        if (is_indexed(mode)) run_idle_cycles(2);
        const u32 address = compute_extended_address(mode, number);
        fetch_word();
        return address;
    }

    /// Reads the operand that the low six bits of the opcode specify. Bits above `size` may be set in the result.
    Operand read_operand(Size size, Mode mode, ReadUsage use = ReadUsage::used) {
        if (mode == Mode::data_register) return {get_data_register(get_y_field())};
        if (mode == Mode::address_register) return {get_address_register(get_y_field())};
        if (mode == Mode::immediate) return {fetch_value(size)};
        const bool is_long = size == Size::longword;
        u32 address = compute_effective_address(mode, get_y_field());
        i32 pc_offset = mode <= Mode::predecrement || is_absolute(mode) ? 0 : -2;
        if (mode == Mode::predecrement) {
            run_idle_cycles(2);
            get_address_register(get_y_field()) = address -= get_stride(size, get_y_field());
            if (!is_long) pc_offset = 2;
        }
        if (mode == Mode::postincrement && !is_long)
            get_address_register(get_y_field()) = address + get_stride(size, get_y_field());
        const u32 value = read_memory({size, get_address_space(mode, use)}, address, pc_offset);
        if (mode == Mode::postincrement && is_long) get_address_register(get_y_field()) = address + 4;
        return {value, address};
    }

    /// Ends a read-modify-write instruction. `long_idle` is the extra cycle count for a long in a data register.
    void write_back(Size size, Mode mode, Operand operand, u32 value, u32 long_idle) {
        prefetch_opcode();
        if (mode != Mode::data_register)
            return write_memory(size, operand.address, value, 0, WordOrder::low_word_first);
        set_data_register(get_y_field(), size, value);
        if (size == Size::longword) run_idle_cycles(long_idle);
    }

    /// Sets SR; requires supervisor mode. Ends the run if `value` selects user mode or enables tracing.
    void set_sr(u32 value) {
        get_state().set_sr(value);
        if constexpr (FastBus::is_enabled) {
            get_state().supervisor && !get_state().tracing ? fast_bus_.end_run_by_next_event() : fast_bus_.end_run();
        }
    }

    void stop_cpu() {
        get_state().activity = Activity::stopped;
        if constexpr (FastBus::is_enabled) fast_bus_.end_run();
    }

    void raise_exception(Vector vector, u32 stacked_pc) {
        call_bus<take_exception>(vector, stacked_pc);
        irc_address_ = get_state().irc_address;
        ir_ = convert_queue_word(get_state().ir);
        irc_ = convert_queue_word(get_state().irc);
    }
    void reset_devices() { call_bus<reset_bus>(); }

    /// Takes exception `vector` instead of executing the instruction, which is therefore not traced.
    void reject_instruction(Vector vector) {
        get_state().is_trace_pending = false;
        run_idle_cycles(4);
        raise_exception(vector, get_instruction_address());
    }

    /// Returns true in supervisor mode. Otherwise takes a privilege violation and returns false.
    bool check_privilege() {
        if (get_state().supervisor) return true;
        reject_instruction(Vector::privilege_violation);
        return false;
    }

    /// Calls `Action(state, bus, arguments...)`, or a member function of the FastBus, with the State up to date.
    /// The cached queue is not reloaded afterwards.
    template <auto Action, typename... Arguments>
    void call_bus(Arguments... arguments) {
        if constexpr (FastBus::is_enabled) {
            save_state_and_call<Action>(fast_bus_, clock_, irc_address_, ir_, irc_, opcode_, length_, arguments...);
            clock_ = get_state().clock;
            memory_ = fast_bus_.memory;  // so that the host need not preserve it across the call
        } else {
            save_instruction(get_state(), get_instruction_address(), opcode_);
            Action(get_state(), fast_bus_.get_bus(), arguments...);
        }
    }

    static void save_state(FastBus& fast_bus, Clock clock, HostWord irc_address, HostWord ir, HostWord irc) {
        State& state = fast_bus.state;
        state.clock = clock;
        state.irc_address = to_u32(irc_address);
        state.ir = convert_queue_word(ir);
        state.irc = convert_queue_word(irc);
    }

private:
    static void save_instruction(State& state, u32 address, u32 opcode) {
        state.instruction_address = address;
        state.opcode = convert_queue_word(opcode);
    }

    /// Saves the cached state and calls `Action`.
    template <auto Action, typename... Arguments>
    [[gnu::noinline, gnu::cold]] static void save_state_and_call(FastBus& fast_bus, Clock clock, HostWord irc_address,
                                                                 HostWord ir, HostWord irc, u32 opcode, u32 length,
                                                                 Arguments... arguments) {
        save_instruction(fast_bus.state, to_u32(irc_address) - length, opcode);
        save_state(fast_bus, clock, irc_address, ir, irc);
        if constexpr (std::is_member_function_pointer_v<decltype(Action)>) {
            (fast_bus.*Action)(arguments...);
        } else {
            Action(fast_bus.state, fast_bus.get_bus(), arguments...);
        }
    }

    static u32 get_high_byte(HostWord queue_word) {
        return to_u32(FastBus::is_enabled ? queue_word & 0xFF : queue_word >> 8);
    }
    static u32 get_low_byte(HostWord queue_word) {
        return to_u32(FastBus::is_enabled ? queue_word >> 8 : queue_word & 0xFF);
    }

    bool can_store(Size size, u32 address) const {
        return fast_bus_.can_load(size, address) && memory_.is_page_dirty(address);
    }

    static void idle_bus(State& /*state*/, Bus& bus, u32 cycles) { bus.run_idle_cycles(cycles); }
    static void reset_bus(State& /*state*/, Bus& bus) { bus.reset_devices(); }

    u32 read_from_bus(Transfer transfer, u32 address, u32 stacked_pc) {
        call_bus<read_checked>(transfer, address, stacked_pc);
        return get_state().read_data;
    }

    u32 get_instruction_address() const { return get_irc_address() - length_; }

    FastBus& fast_bus_;
    DirectMemory memory_;
    CachedClock clock_;
    CachedWord irc_address_;
    CachedWord ir_;
    CachedWord irc_;
    u32 opcode_;      ///< a queue word
    u32 length_ = 2;  ///< the distance in bytes from the opcode to the word in IRC
    bool has_jumped_ = false;
};

}  // namespace wick::bench::cpu::m68k
