// Compares the states that a Timeline restores with those of a second machine that only runs forwards.
#include "editor/history/timeline.hpp"

#include <map>
#include <random>

#include "editor/history/request_inputs.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::editor::history {
namespace {

using bench::session::Session;

/// Returns everything that the interfaces of `machine` show of its state.
Bytes serialize_state(const bench::Machine& machine) {
    Bytes state = to_bytes(machine.get_console_text());
    for (std::size_t i = 0; i < machine.get_registers().size(); ++i) append_le(state, machine.get_register(i), 4);
    for (const i64 time : {machine.get_clock(), machine.get_frame(), machine.get_frame_cycle()})
        append_le(state, static_cast<u32>(time), 4);
    append(state, machine.get_sound_registers());
    std::vector<bench::Latch> latches;
    machine.read_latches(latches);
    for (const bench::Latch& latch : latches) state.push_back(latch.value);
    const auto append_memory = [&](LinearAddress start, u32 size) {
        for (u32 offset = 0; offset < size; ++offset) state.push_back(machine.peek_byte(start + offset));
    };
    if (get_model_cpu(machine.get_model()) == Cpu::z80) {
        for (Bank bank = 0; bank < 8; ++bank) append_memory(to_linear_address(0, bank), 0x4000);
    } else {
        append_memory(0, machine.get_ram_end());
        for (const LinearAddress chip : {0xFF8200U, 0xFF8240U, 0xFF8900U, 0xFF8A00U, 0xFFFA00U, 0xFFFC00U})
            append_memory(chip, 0x40);
    }
    return state;
}

bench::session::LoadedProgram load_sample(const Path& path, Model model) {
    return bench::session::load_program({.path = test::get_source_directory() / "samples" / path, .model = model});
}

Session start_sample(const bench::session::LoadedProgram& program) {
    return {program, {.memory_kib = 512}, bench::session::StartMode::booted};
}

}  // namespace

TEST_CASE("a timeline restores the whole machine at any position, in any order, on every machine") {
    const auto [path, model, key] = GENERATE(table<std::string, Model, std::string>({
        {"walls/walls.asm", Model::spectrum48, "9:p"},
        {"tune/tune.asm", Model::spectrum128, "9:a"},
        {"flame/flame.asm", Model::plus3, "9:a"},
        {"walls/walls.asm", Model::pentagon, "9:m"},
        {"sprite/sprite_fullscreen.s", Model::st, "9:a"},
        {"walls/walls.s", Model::ste, "9:right"},
        {"tune/tune.s", Model::ste, "9..20:mouse(3,-2)"},
    }));
    CAPTURE(path, to_name(model));
    const bench::session::LoadedProgram program = load_sample(path, model);
    Session session = start_sample(program);
    bench::session::RunRequest request{.frames = 0, .key_presses = bench::session::parse_key_presses(session, key)};

    std::mt19937 random(1);
    std::map<Cycles, Bytes> expected_states;
    std::vector<Cycles> clocks;
    for (int i = 0; i < 10; ++i) {
        Session reference(session);
        bench::session::run_program(
            reference, {.key_presses = request.key_presses, .cycle_limit = static_cast<Cycles>(random() % 7'000'000)});
        clocks.push_back(reference.get_machine().get_clock());
        expected_states[clocks.back()] = serialize_state(reference.get_machine());
    }

    InputLog inputs = record_request_inputs(session, request).inputs;
    Timeline timeline(session.get_machine(), std::move(inputs),
                      {.checkpoints{.max_count = 3, .recent_count = 1}, .markers{.max_count = 7, .recent_count = 1}});
    timeline.record_until(9'000'000);
    for (const Cycles clock : clocks) {
        REQUIRE(timeline.seek(clock) == clock);
        CHECK((serialize_state(timeline.get_machine()) == expected_states.at(clock)));
    }
}

TEST_CASE("the summary of an interval has exactly the bytes that its steps write") {
    const bench::session::LoadedProgram program = load_sample("walls/walls.s", Model::st);
    Session session = start_sample(program);
    Timeline timeline(session.get_machine(), {}, {.markers{.max_count = 3, .recent_count = 1}});
    timeline.record_until(5'000'000);
    const Timeline::Interval interval = timeline.get_interval(0);
    REQUIRE(interval.end > 2'000'000);  // it has been merged from several

    std::vector<bool> is_written(timeline.get_machine().get_ram_end());
    const auto mark_writes = [&](const ReplayedStep& step) {
        for (const bench::MemoryAccess& access : step.accesses) {
            if (access.kind == bench::AccessKind::write && access.address < is_written.size())
                is_written[access.address] = is_written[access.address + access.size - 1] = true;
        }
    };
    timeline.replay_steps(interval.start, interval.end, mark_writes, /*needs_accesses=*/true);
    CHECK(std::ranges::count(is_written, true) > 32'000);
    int mismatch_count = 0;
    for (LinearAddress address = 0; address < is_written.size(); ++address)
        mismatch_count += interval.accesses.has_access(AccessType::write, {address, 1}) != is_written[address] ? 1 : 0;
    CHECK(mismatch_count == 0);
}

}  // namespace wick::editor::history
