#pragma once

#include <algorithm>

#include "assembler/assemble.hpp"
#include "bench/session/machine_factory.hpp"
#include "linker/link.hpp"

namespace wick::test {

/// Assembles and links `source`. Statements are separated by '|' or a newline, and are indented unless they start with
/// a label and a colon.
inline linker::object::Program build_st_program(std::string_view source) {
    std::string text;
    for (const std::string_view line : split(source, '\n')) {
        for (const std::string_view statement_text : split(line, '|')) {
            const std::string_view statement = trim(statement_text);
            const bool has_label = statement.substr(0, statement.find(' ')).ends_with(':');
            text += fmt::format("{}{}\n", has_label ? "" : "\t", statement);
        }
    }
    return linker::link_objects(assembler::assemble("test.s", text).object);
}

/// An ST with a loaded program, whose labels and registers are accessed by name.
class StFixture {
public:
    enum Start : u8 { booted, cold };

    explicit StFixture(std::string_view source, Start start = booted,
                       const bench::MachineOptions& options = {.model = Model::st})
        : program(build_st_program(source)), machine(bench::session::make_machine(options)) {
        start == booted ? machine->boot(program) : machine->load_cold(program);
    }
    StFixture(const linker::object::Medium& medium, std::string_view symbol_source,
              const bench::MachineOptions& options = {.model = Model::st})
        : program(build_st_program(symbol_source)), machine(bench::session::make_machine(options)) {
        machine->boot(medium);
    }

    bench::Machine* operator->() const { return machine.get(); }

    u32 get_address(std::string_view label) const {
        const auto symbol = std::ranges::find(program.debug.symbols, label, &linker::object::Symbol::name);
        if (symbol == program.debug.symbols.end()) throw std::runtime_error(fmt::format("no label {}", label));
        return symbol->value + (program.relocatable ? machine->get_load_address() : 0);
    }

    u32 get_register(std::string_view name) const { return machine->get_register(find_register_index(name)); }
    void set_register(std::string_view name, u32 value) { machine->set_register(find_register_index(name), value); }

    Bytes read_bytes(u32 address, u32 size) const {
        Bytes result;
        while (result.size() < size) result.push_back(machine->peek_byte(address++));
        return result;
    }
    u32 read_word(u32 address) const { return load_be16(read_bytes(address, 2).data()); }
    u32 read_long(u32 address) const { return load_be32(read_bytes(address, 4).data()); }
    void write_bytes(u32 address, ByteView values) {
        for (const u8 value : values) machine->poke_byte(address++, value);
    }

    bench::StopReason run_frames(i64 count) { return machine->run({.frame = machine->get_frame() + count}); }
    bench::StopReason call_routine(std::string_view label) {
        machine->begin_call(get_address(label));
        return run_frames(100);
    }
    void set_key(std::string_view key, bool is_down = true) {
        machine->set_key(std::ranges::find(machine->get_key_names(), key) - machine->get_key_names().begin(), is_down);
    }

    linker::object::Program program;
    std::unique_ptr<bench::Machine> machine;

private:
    std::size_t find_register_index(std::string_view name) const {
        return std::ranges::find(machine->get_registers(), name, &bench::RegisterInfo::name) -
               machine->get_registers().begin();
    }
};

}  // namespace wick::test
