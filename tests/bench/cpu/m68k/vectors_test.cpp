#include <map>
#include <nlohmann/json.hpp>

#include "bench/cpu/m68k/core.hpp"
#include "tests/bench/cpu/m68k/logging_bus.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"
#include "tests/harness/vectors.hpp"

namespace wick::test {
namespace {

using nlohmann::json;

constexpr std::array<const char*, 15> register_names{"d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7",
                                                     "a0", "a1", "a2", "a3", "a4", "a5", "a6"};

bench::cpu::m68k::State parse_state(const json& fields) {
    bench::cpu::m68k::State state;
    state.set_sr(fields["sr"]);
    for (std::size_t i = 0; i < register_names.size(); ++i) state.registers[i] = fields[register_names[i]];
    state.get_usp() = fields["usp"];
    state.get_ssp() = fields["ssp"];
    state.irc_address = fields["pc"].get<u32>() - 2;
    state.ir = fields["prefetch"][0];
    state.irc = fields["prefetch"][1];
    return state;
}

std::string describe_state(const bench::cpu::m68k::State& state) {
    std::string text = fmt::format("sr={:04x} pc={:x} queue={:04x},{:04x} other sp={:x}", state.get_sr(),
                                   state.get_pc(), state.ir, state.irc, state.inactive_sp);
    for (const u32 value : state.registers) text += fmt::format(" {:x}", value);
    return text;
}

/// Formats the expected bus cycles. An access that causes an address error never reaches the bus, so it counts as idle;
/// the comparison of the exception frame covers its details.
std::string format_bus_activity(const json& transactions) {
    std::string text;
    Cycles time = 0;
    for (const json& cycle : transactions) {
        const std::string kind = cycle[0];
        if (kind == "r" || kind == "w") {
            const bool is_byte = cycle[4] == ".b";
            const bool upper = is_byte && cycle[6] == 1;
            const u32 address = cycle[3].get<u32>() + (is_byte && !upper ? 1 : 0);
            text += describe_cycle(time, kind[0], cycle[2], address,
                                   is_byte ? bench::cpu::m68k::Size::byte : bench::cpu::m68k::Size::word,
                                   cycle[5].get<u32>() >> (upper ? 8 : 0));
        }
        time += cycle[1].get<Cycles>();
    }
    return text;
}

/// Runs `test`, and returns a description of the first mismatch, or an empty string if it passes.
std::string find_mismatch(const json& test) {
    bench::cpu::m68k::State state = parse_state(test["initial"]);
    LoggingBus bus(state);
    for (const json& byte : test["initial"]["ram"]) bus.memory[byte[0]] = byte[1];
    bench::cpu::m68k::step_instruction(state, bus);

    const auto format_outcome = [](const bench::cpu::m68k::State& after, Cycles cycles, const std::string& activity) {
        return fmt::format("{}\n    {} cycles: {}", describe_state(after), cycles, activity);
    };
    const std::string expected =
        format_outcome(parse_state(test["final"]), test["length"], format_bus_activity(test["transactions"]));
    const std::string actual = format_outcome(state, state.clock.get_time(), bus.log);
    if (actual != expected) return fmt::format("  expected {}\n  actual   {}", expected, actual);
    for (const json& byte : test["final"]["ram"]) {
        if (bus.memory[byte[0]] != byte[1]) return fmt::format("  memory differs at {:x}", byte[0].get<u32>());
    }
    return "";
}

}  // namespace

TEST_CASE("the SingleStepTests vectors pass on state, cycles and bus activity") {
    const Path file = test::get_vectors_path("m68000.jsonl.gz");
    if (!test::has_optional_file(file)) return;
    std::map<std::string, int> failures;
    const std::size_t count = test::for_each_json_line(file, [&](const json& test) {
        const std::string mismatch = find_mismatch(test);
        if (!mismatch.empty() && failures[test["group"]]++ == 0)
            FAIL_CHECK(test["name"].get<std::string>() << "\n" << mismatch);
    });
    for (const auto& [group, failed] : failures) FAIL_CHECK(group << ": " << failed << " cases fail");
    CHECK(count > 0);
}

}  // namespace wick::test
