// The 68000's opcode decoder: matches bit patterns in order.
#pragma once

#include <atomic>

#include "bench/cpu/m68k/arithmetic.hpp"
#include "bench/cpu/m68k/control.hpp"
#include "bench/cpu/m68k/moves.hpp"

namespace wick::bench::cpu::m68k {

/// A set of addressing modes, with one bit for each. The category names are those of Motorola's manual.
using ModeSet = u32;

namespace modes {
constexpr ModeSet to_set(Mode mode) { return 1U << static_cast<u32>(mode); }
constexpr ModeSet all = 2 * to_set(Mode::immediate) - 1;
constexpr ModeSet data = all & ~to_set(Mode::address_register);
constexpr ModeSet alterable = to_set(Mode::pc_displacement) - 1;
constexpr ModeSet data_alterable = data & alterable;
constexpr ModeSet memory_alterable = data_alterable & ~to_set(Mode::data_register);
constexpr ModeSet control = data & ~(to_set(Mode::data_register) | to_set(Mode::postincrement) |
                                     to_set(Mode::predecrement) | to_set(Mode::immediate));
}  // namespace modes

/// Caches the handler of each opcode, because decoding them all in advance would take longer than most tests run.
/// Threads may race to fill an entry, but they store the same value.
template <typename Handler>
using HandlerCache = std::array<std::atomic<Handler>, 0x10000>;

/// A 16-bit opcode pattern. A letter matches either bit value, and spaces are ignored.
class Pattern {
public:
    consteval Pattern(const char* text) {
        for (; *text != 0; ++text) {
            if (*text == ' ') continue;
            mask_ = mask_ << 1 | u32{*text == '0' || *text == '1'};
            bits_ = bits_ << 1 | u32{*text == '1'};
        }
    }
    constexpr bool matches(u32 opcode) const { return (opcode & mask_) == bits_; }

private:
    u32 mask_ = 0;
    u32 bits_ = 0;
};

/// Finds the handler for an opcode. `Handlers` makes one of type Handlers::Handler from an instruction, a size and a
/// mode, for its Sequencer type Handlers::Cpu.
template <typename Handlers>
class Decoder {
public:
    using Handler = typename Handlers::Handler;

    [[gnu::noinline, gnu::cold]] static Handler decode(u32 opcode) {
        Decoder decoder(opcode);
        decoder.match_moves();
        decoder.match_arithmetic();
        decoder.match_control();
        return decoder.handler_;
    }

private:
    using Cpu = typename Handlers::Cpu;
    using UnsizedInstruction = void (*)(Cpu&);
    using Instruction = void (*)(Cpu&, Size, Mode);
    using Op = Operation;

    explicit Decoder(u32 opcode) : opcode_(opcode) {}

    // In the patterns, s is a size, e an addressing mode, x and y registers, and n a number.

    void match_moves() {
        for_each_index<9>([&]<u32 DestinationMode>() { match_move<static_cast<Mode>(DestinationMode)>(); });
        match_unsized<execute_moveq>("0111 xxx0 nnnnnnnn");
        match_word_or_long<execute_movem_to_memory, (modes::control & modes::alterable) |
                                                        modes::to_set(Mode::predecrement)>("0100 1000 1s eeeeee", 6);
        match_word_or_long<execute_movem_to_registers, modes::control | modes::to_set(Mode::postincrement)>(
            "0100 1100 1s eeeeee", 6);
        match_fixed_form<execute_movep<false>, Size::word, Mode::displacement>("0000 xxx1 00 001yyy");
        match_fixed_form<execute_movep<false>, Size::longword, Mode::displacement>("0000 xxx1 01 001yyy");
        match_fixed_form<execute_movep<true>, Size::word, Mode::displacement>("0000 xxx1 10 001yyy");
        match_fixed_form<execute_movep<true>, Size::longword, Mode::displacement>("0000 xxx1 11 001yyy");
        match_any_mode<execute_lea, Size::longword, modes::control>("0100 xxx1 11 eeeeee");
        match_any_mode<execute_pea, Size::longword, modes::control>("0100 1000 01 eeeeee");
        match_unsized<execute_exg<0, 0>>("1100 xxx1 01 000yyy");
        match_unsized<execute_exg<8, 8>>("1100 xxx1 01 001yyy");
        match_unsized<execute_exg<0, 8>>("1100 xxx1 10 001yyy");
        match_unsized<execute_swap>("0100 1000 01 000yyy");
        match_unsized<execute_link>("0100 1110 01 010yyy");
        match_unsized<execute_unlk>("0100 1110 01 011yyy");
    }

    template <Mode DestinationMode>
    void match_move() {
        if (decode_mode(opcode_ >> 6 & 7, opcode_ >> 9 & 7) != DestinationMode) return;
        if constexpr (DestinationMode != Mode::address_register)
            match_any_mode<execute_move<DestinationMode>, Size::byte, modes::data>("0001 eeeeee eeeeee");
        match_any_mode<execute_move<DestinationMode>, Size::word, modes::all>("0011 eeeeee eeeeee");
        match_any_mode<execute_move<DestinationMode>, Size::longword, modes::all>("0010 eeeeee eeeeee");
    }

    void match_arithmetic() {
        match_any_size_and_mode<apply_immediate_to_operand<Op::bit_or>, modes::data_alterable>("0000 0000 ss eeeeee");
        match_any_size_and_mode<apply_immediate_to_operand<Op::bit_and>, modes::data_alterable>("0000 0010 ss eeeeee");
        match_any_size_and_mode<apply_immediate_to_operand<Op::sub>, modes::data_alterable>("0000 0100 ss eeeeee");
        match_any_size_and_mode<apply_immediate_to_operand<Op::add>, modes::data_alterable>("0000 0110 ss eeeeee");
        match_any_size_and_mode<apply_immediate_to_operand<Op::eor>, modes::data_alterable>("0000 1010 ss eeeeee");
        match_any_size_and_mode<apply_immediate_to_operand<Op::cmp>, modes::data_alterable>("0000 1100 ss eeeeee");
        match_any_size_and_mode<execute_addq_or_subq<Op::add>, modes::alterable>("0101 nnn0 ss eeeeee");
        match_any_size_and_mode<execute_addq_or_subq<Op::sub>, modes::alterable>("0101 nnn1 ss eeeeee");

        match_any_size_and_mode<apply_to_data_register<Op::bit_or>, modes::data>("1000 xxx0 ss eeeeee");
        match_any_size_and_mode<apply_to_data_register<Op::sub>, modes::all>("1001 xxx0 ss eeeeee");
        match_any_size_and_mode<apply_to_data_register<Op::cmp>, modes::all>("1011 xxx0 ss eeeeee");
        match_any_size_and_mode<apply_to_data_register<Op::bit_and>, modes::data>("1100 xxx0 ss eeeeee");
        match_any_size_and_mode<apply_to_data_register<Op::add>, modes::all>("1101 xxx0 ss eeeeee");
        match_any_size_and_mode<apply_register_to_operand<Op::bit_or>, modes::memory_alterable>("1000 xxx1 ss eeeeee");
        match_any_size_and_mode<apply_register_to_operand<Op::sub>, modes::memory_alterable>("1001 xxx1 ss eeeeee");
        match_any_size_and_mode<apply_register_to_operand<Op::eor>, modes::data_alterable>("1011 xxx1 ss eeeeee");
        match_any_size_and_mode<apply_register_to_operand<Op::bit_and>, modes::memory_alterable>("1100 xxx1 ss eeeeee");
        match_any_size_and_mode<apply_register_to_operand<Op::add>, modes::memory_alterable>("1101 xxx1 ss eeeeee");
        match_word_or_long<apply_to_address_register<Op::sub>, modes::all>("1001 xxxs 11 eeeeee", 8);
        match_word_or_long<apply_to_address_register<Op::cmp>, modes::all>("1011 xxxs 11 eeeeee", 8);
        match_word_or_long<apply_to_address_register<Op::add>, modes::all>("1101 xxxs 11 eeeeee", 8);

        match_any_size<execute_extended<Op::subx>, Mode::data_register>("1001 xxx1 ss 000yyy");
        match_any_size<execute_extended<Op::subx>, Mode::predecrement>("1001 xxx1 ss 001yyy");
        match_any_size<execute_extended<Op::addx>, Mode::data_register>("1101 xxx1 ss 000yyy");
        match_any_size<execute_extended<Op::addx>, Mode::predecrement>("1101 xxx1 ss 001yyy");
        match_fixed_form<execute_extended<Op::sbcd>, Size::byte, Mode::data_register>("1000 xxx1 00 000yyy");
        match_fixed_form<execute_extended<Op::sbcd>, Size::byte, Mode::predecrement>("1000 xxx1 00 001yyy");
        match_fixed_form<execute_extended<Op::abcd>, Size::byte, Mode::data_register>("1100 xxx1 00 000yyy");
        match_fixed_form<execute_extended<Op::abcd>, Size::byte, Mode::predecrement>("1100 xxx1 00 001yyy");
        match_any_size<execute_cmpm, Mode::postincrement>("1011 xxx1 ss 001yyy");

        match_any_size_and_mode<execute_unary<Unary::negx>, modes::data_alterable>("0100 0000 ss eeeeee");
        match_any_size_and_mode<execute_unary<Unary::clr>, modes::data_alterable>("0100 0010 ss eeeeee");
        match_any_size_and_mode<execute_unary<Unary::neg>, modes::data_alterable>("0100 0100 ss eeeeee");
        match_any_size_and_mode<execute_unary<Unary::bit_not>, modes::data_alterable>("0100 0110 ss eeeeee");
        match_any_mode<execute_unary<Unary::nbcd>, Size::byte, modes::data_alterable>("0100 1000 00 eeeeee");
        match_any_size_and_mode<execute_tst, modes::data_alterable>("0100 1010 ss eeeeee");
        match_any_mode<execute_tas, Size::byte, modes::data_alterable>("0100 1010 11 eeeeee");
        match_word_or_long<execute_ext, modes::to_set(Mode::data_register)>("0100 1000 1s 000yyy", 6);
        match_any_mode<execute_scc, Size::byte, modes::data_alterable>("0101 nnnn 11 eeeeee");

        match_any_mode<execute_divide<false>, Size::word, modes::data>("1000 xxx0 11 eeeeee");
        match_any_mode<execute_divide<true>, Size::word, modes::data>("1000 xxx1 11 eeeeee");
        match_any_mode<execute_multiply<false>, Size::word, modes::data>("1100 xxx0 11 eeeeee");
        match_any_mode<execute_multiply<true>, Size::word, modes::data>("1100 xxx1 11 eeeeee");

        for_each_index<8>([&]<u32 Kind>() { match_shift<static_cast<Shift>(Kind)>(); });
        for_each_index<4>([&]<u32 Kind>() { match_bit_operation<static_cast<BitOperation>(Kind)>(); });
    }

    template <Shift Kind>
    void match_shift() {
        if (static_cast<Shift>(opcode_ >> 8 & 7) == Kind) {
            match_any_mode<shift_memory<Kind>, Size::word, modes::memory_alterable>("1110 0nnn 11 eeeeee");
        }
        if (static_cast<Shift>((opcode_ >> 2 & 6) | (opcode_ >> 8 & 1)) == Kind) {
            match_any_size<shift_by_register<Kind>, Mode::data_register>("1110 xxxn ss 1nnyyy");
            for_each_index<8>([&]<u32 Field>() {
                if ((opcode_ >> 9 & 7) != Field) return;
                match_any_size<shift_by_constant<Kind, decode_quick_value(Field)>, Mode::data_register>(
                    "1110 nnnn ss 0nnyyy");
            });
        }
    }

    template <BitOperation Kind>
    void match_bit_operation() {
        if (static_cast<BitOperation>(opcode_ >> 6 & 3) != Kind) return;
        constexpr ModeSet allowed = Kind == BitOperation::btst ? modes::data : modes::data_alterable;
        match_any_mode<execute_bit_operation<Kind, Mode::data_register>, Size::byte, allowed>("0000 xxx1 nn eeeeee");
        match_any_mode<execute_bit_operation<Kind, Mode::immediate>, Size::byte,
                       allowed & ~modes::to_set(Mode::immediate)>("0000 1000 nn eeeeee");
    }

    void match_control() {
        match_fixed_form<execute_bsr, Size::word>("0110 0001 00000000");
        match_fixed_form<execute_bsr, Size::byte>("0110 0001 nnnnnnnn");
        for_each_index<16>([&]<u32 TestedCondition>() { match_branch<static_cast<Condition>(TestedCondition)>(); });
        match_any_mode<execute_jsr, Size::longword, modes::control>("0100 1110 10 eeeeee");
        match_any_mode<execute_jmp, Size::longword, modes::control>("0100 1110 11 eeeeee");
        match_unsized<execute_rts>("0100 1110 0111 0101");
        match_fixed_form<return_with_status, Size::byte>("0100 1110 0111 0111");
        match_fixed_form<return_with_status, Size::word>("0100 1110 0111 0011");

        match_fixed_form<apply_immediate_to_status<Op::bit_or>, Size::byte>("0000 0000 00 111100");
        match_fixed_form<apply_immediate_to_status<Op::bit_or>, Size::word>("0000 0000 01 111100");
        match_fixed_form<apply_immediate_to_status<Op::bit_and>, Size::byte>("0000 0010 00 111100");
        match_fixed_form<apply_immediate_to_status<Op::bit_and>, Size::word>("0000 0010 01 111100");
        match_fixed_form<apply_immediate_to_status<Op::eor>, Size::byte>("0000 1010 00 111100");
        match_fixed_form<apply_immediate_to_status<Op::eor>, Size::word>("0000 1010 01 111100");
        match_any_mode<move_from_sr, Size::word, modes::data_alterable>("0100 0000 11 eeeeee");
        match_any_mode<move_to_status, Size::byte, modes::data>("0100 0100 11 eeeeee");
        match_any_mode<move_to_status, Size::word, modes::data>("0100 0110 11 eeeeee");
        match_unsized<move_usp<true>>("0100 1110 0110 0yyy");
        match_unsized<move_usp<false>>("0100 1110 0110 1yyy");

        match_unsized<execute_reset>("0100 1110 0111 0000");
        match_unsized<execute_nop>("0100 1110 0111 0001");
        match_unsized<execute_stop>("0100 1110 0111 0010");
        match_unsized<execute_trapv>("0100 1110 0111 0110");
        match_unsized<execute_trap>("0100 1110 0100 nnnn");
        match_any_mode<execute_chk, Size::word, modes::data>("0100 xxx1 10 eeeeee");
        match_unsized<execute_illegal<Vector::line_a>>("1010 nnnn nnnnnnnn");
        match_unsized<execute_illegal<Vector::line_f>>("1111 nnnn nnnnnnnn");
        match_unsized<execute_illegal<Vector::illegal_instruction>>("nnnn nnnn nnnnnnnn");
    }

    template <Condition TestedCondition>
    void match_branch() {
        if (static_cast<Condition>(opcode_ >> 8 & 15) != TestedCondition) return;
        match_unsized<execute_dbcc<TestedCondition>>("0101 nnnn 11 001yyy");
        if constexpr (TestedCondition != Condition::f) {
            match_fixed_form<execute_bcc<TestedCondition>, Size::word>("0110 nnnn 00000000");
            match_fixed_form<execute_bcc<TestedCondition>, Size::byte>("0110 nnnn nnnnnnnn");
        }
    }

    // Each of these selects the handler for `Run` if `pattern` matches the opcode and no handler has been selected yet.

    template <UnsizedInstruction Execute>
    void match_unsized(Pattern pattern) {
        if (can_match(pattern)) handler_ = Handlers::template handle_instruction<Execute>;
    }

    template <Instruction Execute, Size S, Mode M = Mode::immediate>
    void match_fixed_form(Pattern pattern) {
        if (can_match(pattern)) handler_ = Handlers::template handle_instruction<Execute, S, M>;
    }

    template <Instruction Execute, Mode M>
    void match_any_size(Pattern pattern) {
        if (get_size_field() == 0) match_fixed_form<Execute, Size::byte, M>(pattern);
        if (get_size_field() == 1) match_fixed_form<Execute, Size::word, M>(pattern);
        if (get_size_field() == 2) match_fixed_form<Execute, Size::longword, M>(pattern);
    }

    template <Instruction Execute, Size S, ModeSet Allowed>
    void match_any_mode(Pattern pattern) {
        if (can_match(pattern))
            handler_ = select_mode_handler<Execute, S, Allowed>(decode_mode(opcode_ >> 3 & 7, opcode_ & 7));
    }

    template <Instruction Execute, ModeSet Allowed>
    void match_any_size_and_mode(Pattern pattern) {
        if (get_size_field() == 0) match_any_mode<Execute, Size::byte, Allowed & modes::data>(pattern);
        if (get_size_field() == 1) match_any_mode<Execute, Size::word, Allowed>(pattern);
        if (get_size_field() == 2) match_any_mode<Execute, Size::longword, Allowed>(pattern);
    }

    template <Instruction Execute, ModeSet Allowed>
    void match_word_or_long(Pattern pattern, u32 size_bit) {
        if ((opcode_ >> size_bit & 1) == 0) return match_any_mode<Execute, Size::word, Allowed>(pattern);
        match_any_mode<Execute, Size::longword, Allowed>(pattern);
    }

    template <Instruction Execute, Size S, ModeSet Allowed>
    static Handler select_mode_handler(Mode mode) {
        if constexpr (Allowed == 0) {
            return nullptr;
        } else {
            constexpr auto first = static_cast<Mode>(std::countr_zero(Allowed));
            if (mode == first) return Handlers::template handle_instruction<Execute, S, first>;
            return select_mode_handler<Execute, S, Allowed & ~modes::to_set(first)>(mode);
        }
    }

    template <u32 Count, typename Visit>
    static void for_each_index(Visit visit) {
        if constexpr (Count != 0) {
            visit.template operator()<Count - 1>();
            for_each_index<Count - 1>(visit);
        }
    }

    /// Decodes an addressing mode field. The three invalid encodings give values above Mode::immediate.
    static constexpr Mode decode_mode(u32 mode, u32 number) { return static_cast<Mode>(mode < 7 ? mode : 7 + number); }
    u32 get_size_field() const { return opcode_ >> 6 & 3; }
    bool can_match(Pattern pattern) const { return handler_ == nullptr && pattern.matches(opcode_); }

    u32 opcode_;
    Handler handler_ = nullptr;
};

}  // namespace wick::bench::cpu::m68k
