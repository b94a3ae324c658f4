#include "bench/firmware/spectrum/calculator.hpp"

#include <fmt/core.h>

#include <utility>

#include "bench/firmware/basic/rom_addresses.hpp"
#include "bench/firmware/spectrum/number.hpp"
#include "bench/firmware/spectrum/rom_image.hpp"

namespace wick::bench::firmware::spectrum {
namespace {

// clang-format off
enum class CalculatorOperation : u8 {
    jump_true, exchange, remove, subtract, multiply, divide,
    logical_or = 0x07, logical_and, less_equal, greater_equal, not_equal, greater, less, equal, add,
    negate = 0x1B, floor = 0x27, sign = 0x29, abs, logical_not = 0x30, duplicate,
    jump = 0x33, literal, decrement_and_jump, is_negative, is_positive, end, truncate = 0x3A, to_floating = 0x3D,
};
// clang-format on

/// The first codes of the operations whose low five bits are an index.
constexpr u8 first_constant_code = 0xA0, first_store_code = 0xC0, first_load_code = 0xE0;
constexpr std::array<Number, 5> calculator_constants{
    {{}, {{0, 0, 1, 0, 0}}, {{0x80, 0, 0, 0, 0}}, {{0x81, 0x49, 0x0F, 0xDA, 0xA2}}, {{0, 0, 10, 0, 0}}}};
constexpr u32 breg_address = 0x5C67, mem_address = 0x5C68;

// Upper bounds of the cycles that the operations take in Sinclair's ROM.
constexpr u32 move_cycles = 900, addition_cycles = 6200, multiplication_cycles = 8200, division_cycles = 9000;

class Calculator {
public:
    explicit Calculator(bench::spectrum::HostContext& host)
        : host_(host), position_(host.peek_word(host.board.cpu.sp)) {}

    std::optional<bench::spectrum::Termination> execute_operation() {
        const u8 code = read_code();
        const std::optional<u32> cycles = code >= first_constant_code ? execute_indexed(code) : execute_plain(code);
        if (!cycles) {
            return bench::spectrum::Termination::make_unsupported(fmt::format(
                "the built-in ROM's calculator does not have operation ${:02X}; use --rom FILE to run a real ROM",
                code));
        }
        constexpr u32 delay_loop_cycles = 26;
        cpu::z80::State& cpu = host_.board.cpu;
        host_.poke_word(cpu.sp, position_);
        cpu.set_pair(cpu::z80::BC, *cycles / delay_loop_cycles + 1);
        cpu.f = code == std::to_underlying(CalculatorOperation::end) ? 1 : 0;
        if (!error_label_.empty()) cpu.pc = get_spectrum_rom_image().get_label_address(error_label_);
        return std::nullopt;
    }

private:
    u8 read_code() { return host_.peek_byte(position_++); }

    Number load_number(u32 address) const {
        Number number;
        for (u8& byte : number.bytes) byte = host_.peek_byte(address++);
        return number;
    }

    void store_number(u32 address, Number number) {
        for (const u8 byte : number.bytes) host_.poke_byte(address++, byte);
    }

    u32 get_stack_end() const { return host_.peek_word(basic::variable::stkend); }
    u32 get_memory_address(u32 index) const { return host_.peek_word(mem_address) + 5 * index; }
    Number peek_top() const { return load_number(get_stack_end() - 5); }

    Number pop_number() {
        host_.poke_word(basic::variable::stkend, get_stack_end() - 5);
        return load_number(get_stack_end());
    }

    /// Pushes `number`, or raises the report for an overflow if it is nullopt.
    void push_number(std::optional<Number> number) {
        constexpr u32 min_free_size = 80;
        if (!number) error_label_ = "raise_number_too_big";
        if (get_stack_end() + min_free_size >= host_.board.cpu.sp) error_label_ = "raise_out_of_memory";
        if (!error_label_.empty()) return;
        store_number(get_stack_end(), number.value_or(Number()));
        host_.poke_word(basic::variable::stkend, get_stack_end() + 5);
    }

    void push_boolean(bool is_true) { push_number(Number::from_integer(is_true ? 1 : 0)); }

    void jump_if(bool is_taken) { position_ += is_taken ? static_cast<i8>(host_.peek_byte(position_)) : 1; }

    /// Reads a number whose first byte holds its mantissa's size and, unless a second byte does, its exponent.
    Number read_literal() {
        constexpr u32 exponent_offset = 0x50;
        const u8 first = read_code();
        Number number{{static_cast<u8>(((first & 0x3F) != 0 ? first & 0x3F : read_code()) + exponent_offset)}};
        for (int i = 0; i <= first >> 6; ++i) number.bytes[1 + i] = read_code();
        return number;
    }

    std::optional<u32> execute_indexed(u8 code) {
        const u32 index = code & 0x1FU;
        if (code >= first_load_code) {
            push_number(load_number(get_memory_address(index)));
        } else if (code >= first_store_code) {
            store_number(get_memory_address(index), peek_top());
        } else if (index < calculator_constants.size()) {
            push_number(calculator_constants[index]);
            return move_cycles * (index + 2);
        } else {
            return std::nullopt;
        }
        return move_cycles;
    }

    /// Returns the operation's cycles, or nullopt if it is not implemented.
    std::optional<u32> execute_plain(u8 code) {
        using enum CalculatorOperation;
        const auto operation = static_cast<CalculatorOperation>(code);
        if (operation != jump_true && operation != remove && operation <= add) return execute_binary(operation);
        switch (operation) {
        case jump_true: jump_if(pop_number().bytes[2] != 0); break;
        case jump: jump_if(true); break;
        case decrement_and_jump:
            host_.poke_byte(breg_address, host_.peek_byte(breg_address) - 1U);
            jump_if(host_.peek_byte(breg_address) != 0);
            break;
        case remove: pop_number(); break;
        case duplicate: push_number(peek_top()); break;
        case literal: push_number(read_literal()); return 2 * move_cycles;
        case negate: push_number(negate_number(pop_number())); break;
        case abs:
            if (peek_top().is_negative()) push_number(negate_number(pop_number()));
            break;
        case sign:
            if (!peek_top().is_zero()) push_number(Number::from_integer(pop_number().is_negative() ? -1 : 1));
            break;
        case logical_not: push_boolean(pop_number().is_zero()); break;
        case is_negative: push_boolean(pop_number().is_negative()); break;
        case is_positive: {
            const Number number = pop_number();
            push_boolean(!number.is_zero() && !number.is_negative());
            break;
        }
        case to_floating: push_number(to_floating_form(pop_number())); return 2 * move_cycles;
        case truncate: push_number(truncate_number(pop_number())); return 2 * move_cycles;
        case floor: return round_down();
        case end: return move_cycles / 4;
        default: return std::nullopt;
        }
        return move_cycles;
    }

    u32 round_down() {
        const Number number = pop_number(), truncated = truncate_number(number);
        if (!number.is_negative()) {
            push_number(truncated);
            return 4 * move_cycles;
        }
        store_number(get_memory_address(0), truncated);
        const bool is_exact = add_numbers(number, negate_number(truncated)).value_or(number).is_zero();
        push_number(is_exact ? truncated : add_numbers(truncated, Number::from_integer(-1)));
        return 8 * move_cycles + 2 * addition_cycles;
    }

    std::optional<u32> execute_binary(CalculatorOperation operation) {
        using enum CalculatorOperation;
        const Number right = pop_number(), left = pop_number();
        const auto get_cycles = [&](std::optional<Number> result, u32 floating_cycles) {
            const bool is_integer_path =
                left.is_integer_form() && right.is_integer_form() && result && result->is_integer_form();
            return is_integer_path ? 2 * move_cycles : floating_cycles;
        };
        switch (operation) {
        case exchange:
            push_number(right);
            push_number(left);
            return move_cycles;
        case logical_or: push_number(right.is_zero() ? left : Number::from_integer(1)); return move_cycles;
        case logical_and: push_number(right.is_zero() ? Number() : left); return move_cycles;
        case divide: push_number(divide_numbers(left, right)); return division_cycles;
        case multiply: {
            const std::optional<Number> product = multiply_numbers(left, right);
            push_number(product);
            return get_cycles(product, multiplication_cycles);
        }
        case add:
        case subtract: {
            const std::optional<Number> sum = add_numbers(left, operation == add ? right : negate_number(right));
            push_number(sum);
            return get_cycles(sum, addition_cycles);
        }
        default: break;
        }
        if (operation < less_equal) return std::nullopt;
        // A comparison tests the rounded difference of its operands.
        const bool is_swapped = operation == less || operation == greater_equal;
        const std::optional<Number> difference =
            is_swapped ? add_numbers(right, negate_number(left)) : add_numbers(left, negate_number(right));
        if (!difference) {
            push_number(difference);
        } else if (operation == equal || operation == not_equal) {
            push_boolean(difference->is_zero() == (operation == equal));
        } else {
            push_boolean((!difference->is_zero() && !difference->is_negative()) ==
                         (operation == less || operation == greater));
        }
        return move_cycles + get_cycles(difference, addition_cycles);
    }

    bench::spectrum::HostContext& host_;
    u32 position_;
    std::string_view error_label_;  ///< the ROM routine that raises the operation's report, if it fails
};

}  // namespace

std::optional<bench::spectrum::Termination> execute_calculator_operation(bench::spectrum::HostContext& host) {
    return Calculator(host).execute_operation();
}

}  // namespace wick::bench::firmware::spectrum
