#pragma once

#include <variant>

#include "tests/bench/st/st_fixture.hpp"

namespace wick::test {

struct Long {
    i64 value;
};

/// A word, a long, or a string that is passed by address.
using Argument = std::variant<int, Long, std::string>;

/// Returns `arguments` as they are on the stack, and stores their strings in `st` from the address `next_string`.
inline Bytes encode_arguments(StFixture& st, std::span<const Argument> arguments, u32 next_string) {
    Bytes stack_bytes;
    for (const Argument& argument : arguments) {
        if (const auto* text = std::get_if<std::string>(&argument)) {
            st.write_bytes(next_string, as_bytes(*text + '\0'));
            append_be(stack_bytes, next_string, 4);
            next_string += static_cast<u32>(text->size()) + 1;
        } else if (const auto* number = std::get_if<Long>(&argument)) {
            append_be(stack_bytes, static_cast<u32>(number->value), 4);
        } else {
            append_be(stack_bytes, std::get<int>(argument), 2);
        }
    }
    return stack_bytes;
}

/// Runs a program that has released its unused memory, and makes TOS calls from it.
class TosFixture : public StFixture {
public:
    static constexpr std::string_view source = R"(
        movea.l 4(sp),a0 | lea stack,sp | pea $4000 | pea (a0) | clr.w -(sp) | move.w #$4a,-(sp)
        gemdos: trap #1 | bra.s done
        bios: trap #13 | bra.s done
        xbios: trap #14
        done: bra.s done
        count_calls: addq.w #1,calls | move.l (a0),packet | rts
        count_interrupts: addq.w #1,calls | move.b #$df,$fffffa0f.w | rte
        calls: dc.w 0 | packet: dc.l 0
        bss | strings: ds.b 512 | buffer: ds.b 8192 | ds.b 256 | stack: ds.w 1)";

    explicit TosFixture(const bench::MachineOptions& options = {.model = Model::st})
        : StFixture(source, booted, options) {
        finish_call();
    }
    /// `floppy` must have `source`, assembled, in its AUTO directory.
    explicit TosFixture(const linker::object::Floppy& floppy) : StFixture(floppy, source) { finish_call(); }

    i32 call_gemdos(std::initializer_list<Argument> arguments) {
        return begin_call("gemdos", arguments), finish_call();
    }
    i32 call_bios(std::initializer_list<Argument> arguments) { return begin_call("bios", arguments), finish_call(); }
    i32 call_xbios(std::initializer_list<Argument> arguments) { return begin_call("xbios", arguments), finish_call(); }

    void begin_call(std::string_view layer, std::initializer_list<Argument> arguments) {
        const Bytes stack_bytes = encode_arguments(*this, arguments, get_address("strings"));
        set_register("sp", get_address("stack") - static_cast<u32>(stack_bytes.size()));
        write_bytes(get_register("sp"), stack_bytes);
        set_register("pc", get_address(layer));
    }

    /// Runs until the call has returned, and returns D0.
    i32 finish_call() {
        machine->set_breakpoint(get_address("done"), true);
        if (run_frames(200) != bench::StopReason::breakpoint)
            throw std::runtime_error(fmt::format("the call did not return: {}", machine->get_crash_reason()));
        machine->set_breakpoint(get_address("done"), false);
        return static_cast<i32>(get_register("d0"));
    }

    /// Runs for `count` frames, and then until the CPU is outside any interrupt handler.
    void wait_frames(i64 count) {
        run_frames(count);
        finish_call();
    }
    void type_key(std::string_view key) {
        set_key(key);
        run_frames(1);
        set_key(key, false);
        run_frames(1);
    }

    Long get_buffer_address(u32 offset = 0) const { return {get_address("buffer") + offset}; }
    std::string read_buffer_text(u32 offset, u32 size) const {
        return std::string(as_text(read_bytes(get_address("buffer") + offset, size)));
    }
};

}  // namespace wick::test
