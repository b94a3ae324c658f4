#include "tests/bench/spectrum/programs.hpp"

#include <algorithm>
#include <stdexcept>

#include "assembler/assemble.hpp"
#include "linker/link.hpp"
#include "tests/harness/fuse.hpp"

namespace wick::test {
namespace {

template <typename Range, typename Projection>
std::size_t find_index(const Range& range, std::string_view name, Projection projection) {
    const auto found = std::ranges::find(range, name, projection);
    if (found == range.end()) throw std::logic_error(fmt::format("'{}' was not found", name));
    return found - range.begin();
}

}  // namespace

linker::object::Program assemble_program(std::string_view source) {
    std::string text;
    for (const std::string_view line : split(source, '|')) {
        const std::string_view statement = trim(line);
        const bool has_label = statement.substr(0, statement.find(' ')).ends_with(':');
        text += fmt::format("{}{}\n", has_label ? "" : " ", statement);
    }
    return linker::link_objects(
        assembler::assemble("test.asm", text, {.dialect = assembler::engine::Dialect::sjasmplus}).object);
}

SpectrumFixture::SpectrumFixture(std::string_view source, StartMode start, const bench::MachineOptions& options)
    : program(assemble_program("org $8000|start:|" + std::string(source))),
      machine(bench::session::make_machine(options)) {
    program.entry = 0x8000;
    if (start == booted) {
        machine->boot(program);
    } else {
        machine->load_cold(program);
    }
}

u32 SpectrumFixture::get_address(std::string_view label) const {
    return program.debug.symbols[find_index(program.debug.symbols, label, &linker::object::Symbol::name)].value;
}

u32 SpectrumFixture::get_register(std::string_view name) const {
    return machine->get_register(find_index(machine->get_registers(), name, &bench::RegisterInfo::name));
}

std::string SpectrumFixture::dump_memory(LinearAddress start, u32 size) const {
    Bytes bytes;
    for (u32 i = 0; i < size; ++i) bytes.push_back(machine->peek_byte(start + i));
    return to_hex(bytes);
}

void SpectrumFixture::set_key(std::string_view key, bool is_down) const {
    machine->set_key(find_index(machine->get_key_names(), key, std::identity()), is_down);
}

bench::StopReason SpectrumFixture::run_frames(i64 frames) const {
    return machine->run({.frame = machine->get_frame() + frames});
}

Cycles SpectrumFixture::call_routine(std::string_view label) const {
    const Cycles start_clock = machine->get_clock();
    machine->begin_call(get_address(label));
    if (run_frames() != bench::StopReason::returned) {
        throw std::logic_error(fmt::format("'{}' did not return: {}", label, machine->get_crash_reason()));
    }
    return machine->get_clock() - start_clock;
}

bench::MachineOptions make_opense_options(Model model) {
    return {.model = model, .rom = read_file(get_opense_rom_path())};
}

}  // namespace wick::test
