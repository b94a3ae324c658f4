#pragma once

#include "bench/session/run.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {

constexpr Model spectrum_model = Model::spectrum48;
constexpr Model st_model = Model::st;

/// A small program loaded in a machine, to be run under observers. In `text`, "|" starts an indented line and "/"
/// starts a line in column 1. Line 1 is `org $8000` or `text`, so the first statement is on line 2 for both CPUs.
class ObservedProgram {
public:
    ObservedProgram(Model model, std::string_view text,
                    bench::session::StartMode start = bench::session::StartMode::booted)
        : program_(bench::session::load_program({.path = write_source(model, text), .model = model})),
          session(program_, {}, start) {}

    const bench::debug::SourceMap& get_source_map() const { return session.get_symbols(); }
    LinearAddress resolve_label(std::string_view label) const {
        return bench::session::parse_address(session, label).resolve_linear_address(session.get_machine());
    }
    u32 get_line_number(LinearAddress pc) const { return get_source_map().get_location(pc).line; }

    bench::session::RunResult run_frames(bench::debug::Observer& observer, i64 frames) {
        return bench::session::run_program(session, {.frames = frames, .observers{&observer}});
    }
    bench::session::RunResult call_routine(bench::debug::Observer& observer, std::string_view label) {
        return bench::session::run_program(
            session, {.call = bench::session::parse_address(session, label), .call_observers{&observer}});
    }

private:
    Path write_source(Model model, std::string_view text) const {
        const bool is_z80 = get_model_cpu(model) == Cpu::z80;
        std::string source = is_z80 ? "\torg $8000" : "\ttext";
        for (const char c : text) source += c == '|' ? "\n\t" : c == '/' ? "\n" : std::string(1, c);
        return scratch_.write(is_z80 ? "test.asm" : "test.s", source + '\n');
    }

    TemporaryDirectory scratch_;
    bench::session::LoadedProgram program_;

public:
    bench::session::Session session;
};

}  // namespace wick::test
