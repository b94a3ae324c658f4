#pragma once

#include <map>
#include <memory>
#include <string>

#include "assembler/assemble.hpp"
#include "bench/debug/source_map.hpp"
#include "bench/session/machine_factory.hpp"
#include "linker/link.hpp"
#include "tests/harness/catch.hpp"

namespace wick::test {

/// Assembles a source, and calls its label `routine` at the start of a frame.
class RoutineRun {
public:
    RoutineRun(Model model, const std::string& source, const std::map<std::string_view, u32>& registers)
        : cpu_(get_model_cpu(model)),
          program_(linker::link_objects(assembler::assemble(cpu_ == Cpu::z80 ? "t.asm" : "t.s", source).object)),
          machine_(bench::session::make_machine({.model = model})) {
        machine_->load_cold(program_);
        for (const auto& [name, value] : registers) machine_->set_register(find_register(name), value);
        machine_->seek_in_frame(0);
        machine_->begin_call(get_symbol("routine"));
        REQUIRE(machine_->run({}, &recording_) == bench::StopReason::returned);
    }

    u32 get_symbol(std::string_view name) const {
        const auto symbol = std::ranges::find(program_.debug.symbols, name, &linker::object::Symbol::name);
        REQUIRE(symbol != program_.debug.symbols.end());
        const bool is_label = symbol->kind == linker::object::SymbolKind::label;
        return static_cast<u32>(symbol->value) + (is_label ? machine_->get_load_address() : 0);
    }

    u32 get_register(std::string_view name) const { return machine_->get_register(find_register(name)); }

    Bytes read_memory(u32 address, u32 size) const {
        Bytes bytes;
        for (u32 i = 0; i < size; ++i) bytes.push_back(machine_->peek_byte(machine_->translate_address(address + i)));
        return bytes;
    }

    /// Returns the cycles after the start of the call at which each source line began to execute, by line number.
    std::map<u32, std::vector<Cycles>> get_start_cycles() const {
        const bench::debug::SourceMap map(cpu_, program_.debug, machine_->get_load_address());
        std::map<u32, std::vector<Cycles>> start_cycles;
        Cycles cycle = 0;
        for (const bench::Step& step : std::span(recording_.steps).first(recording_.step_count)) {
            if (const linker::object::LineSpan* span = map.find_line_span(step.pc))
                start_cycles[span->source.line].push_back(cycle);
            cycle += step.cycles;
        }
        return start_cycles;
    }

private:
    std::size_t find_register(std::string_view name) const {
        const auto registers = machine_->get_registers();
        return static_cast<std::size_t>(std::ranges::find(registers, name, &bench::RegisterInfo::name) -
                                        registers.begin());
    }

    Cpu cpu_;
    linker::object::Program program_;
    std::unique_ptr<bench::Machine> machine_;
    bench::Recording recording_{20'000, false};
};

}  // namespace wick::test
