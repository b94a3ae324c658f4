#include "tests/harness/vectors.hpp"

#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "support/text.hpp"
#include "tests/bench/cpu/z80/test_board.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

using nlohmann::json;

/// Counts mismatches, and keeps the text of the first five.
struct MismatchLog {
    void compare_text(std::string_view name, const std::string& actual, const std::string& expected) {
        if (actual != expected && ++count <= 5)
            text += fmt::format("{}\n actual   {}\n expected {}\n", name, actual, expected);
    }

    std::size_t count = 0;
    std::string text;
};

// SingleStepTests.

bench::cpu::z80::State parse_state(const json& fields) {
    bench::cpu::z80::State cpu{.a = fields["a"],
                               .f = fields["f"],
                               .shadow_af = fields["af_"],
                               .pc = fields["pc"],
                               .sp = fields["sp"],
                               .memptr = fields["wz"],
                               .i = fields["i"],
                               .r = fields["r"],
                               .q = fields["q"],
                               .interrupt_mode = fields["im"],
                               .iff1 = fields["iff1"] == 1,
                               .iff2 = fields["iff2"] == 1};
    cpu.byte_registers = {fields["b"], fields["c"], fields["d"], fields["e"], fields["h"], fields["l"]};
    cpu.set_pair(bench::cpu::z80::IX, fields["ix"]);
    cpu.set_pair(bench::cpu::z80::IY, fields["iy"]);
    cpu.set_shadow_pair(bench::cpu::z80::BC, fields["bc_"]);
    cpu.set_shadow_pair(bench::cpu::z80::DE, fields["de_"]);
    cpu.set_shadow_pair(bench::cpu::z80::HL, fields["hl_"]);
    if (fields["ei"] == 1) cpu.boundary = bench::cpu::z80::Boundary::after_ei;
    if (fields["p"] == 1) cpu.boundary = bench::cpu::z80::Boundary::after_iff2_read;
    return cpu;
}

/// Formats the registers in the order of Fuse's test files.
std::string format_registers(const bench::cpu::z80::State& cpu) {
    return fmt::format(
        "{:02x}{:02x} {:04x} {:04x} {:04x} {:04x} {:04x} {:04x} {:04x} {:04x} {:04x} {:04x} {:04x} {:02x} "
        "{:02x} {:d} {:d} {}",
        cpu.a, cpu.f, cpu.get_pair(bench::cpu::z80::BC), cpu.get_pair(bench::cpu::z80::DE),
        cpu.get_pair(bench::cpu::z80::HL), cpu.shadow_af, cpu.get_shadow_pair(bench::cpu::z80::BC),
        cpu.get_shadow_pair(bench::cpu::z80::DE), cpu.get_shadow_pair(bench::cpu::z80::HL),
        cpu.get_pair(bench::cpu::z80::IX), cpu.get_pair(bench::cpu::z80::IY), cpu.sp, cpu.pc, cpu.i, cpu.r, cpu.iff1,
        cpu.iff2, cpu.interrupt_mode);
}

std::string format_state(const bench::cpu::z80::State& cpu) {
    return fmt::format("{} wz={:04x} q={:02x} after={}", format_registers(cpu), cpu.memptr, cpu.q,
                       static_cast<int>(cpu.boundary));
}

/// Formats the pin states at each T-state. Internal cycles model only the address's high byte; refresh is omitted.
std::string format_pins(const std::vector<BusCycle>& trace) {
    std::string text;
    for (const BusCycle& cycle : trace) {
        const bool is_port = cycle.kind == BusCycle::in || cycle.kind == BusCycle::out;
        const bool writes = cycle.kind == BusCycle::write || cycle.kind == BusCycle::out;
        if (cycle.kind == BusCycle::idle) {
            text += fmt::format("{}:{:02x} ", cycle.time, cycle.address >> 8);
        } else {
            text += fmt::format("{}:{}{}:{:04x}={:02x} ", cycle.time + (is_port ? 2 : 1), writes ? "-w" : "r-",
                                is_port ? "-i" : "m-", cycle.address, cycle.data);
        }
    }
    return text;
}

std::string format_pins(const json& cycles, const std::vector<BusCycle>& trace) {
    std::string text;
    for (u32 time = 0; time < cycles.size(); ++time) {
        const u32 address = cycles[time][0];
        const std::string pins = cycles[time][2];
        const auto is_idle = [time](const BusCycle& cycle) {
            return cycle.time == time && cycle.kind == BusCycle::idle;
        };
        if (pins != "----") {
            const u32 data = cycles[pins[0] == 'r' ? time + 1 : time][1];
            text += fmt::format("{}:{}:{:04x}={:02x} ", time, pins, address, data);
        } else if (std::ranges::any_of(trace, is_idle)) {
            text += fmt::format("{}:{:02x} ", time, address >> 8);
        }
    }
    return text;
}

TEST_CASE("Every Z80 opcode matches SingleStepTests in state, time and bus activity") {
    const Path file = get_vectors_path("z80.jsonl.gz");
    if (!has_optional_file(file)) return;
    TestBoard board;
    MismatchLog failures;
    const std::size_t count = for_each_json_line(file, [&](const json& test) {
        const bench::cpu::z80::State initial = parse_state(test["initial"]);
        const std::string final = fmt::format("{} {}", format_state(parse_state(test["final"])), test["cycles"].size());
        const std::string name = test["name"];
        if (test.contains("ports")) board.port_value = test["ports"][0][1].get<u8>();
        for (const bool uses_fast_path : {true, false}) {
            board.cpu = initial;
            board.uses_fast_path = uses_fast_path;
            board.time = 0;
            board.trace.clear();
            for (const json& byte : test["initial"]["ram"]) board.memory[byte[0]] = byte[1];
            board.run(1);
            failures.compare_text(name, fmt::format("{} {}", format_state(board.cpu), board.time), final);
            for (const json& byte : test["final"]["ram"]) {
                if (board.memory[byte[0]] != byte[1]) failures.compare_text(name, "memory differs", byte.dump());
            }
        }
        failures.compare_text(name, format_pins(board.trace), format_pins(test["cycles"], board.trace));
    });
    CHECK(count >= 80'200);
    INFO(failures.text);
    CHECK(failures.count == 0);
}

// Fuse's core tests.

/// Reads the records of `file`, which blank lines separate, as lists of lines.
std::vector<std::vector<std::string>> read_records(const Path& file) {
    const Bytes bytes = read_file(file);
    std::vector<std::vector<std::string>> records(1);
    for (const std::string_view line : split(as_text(bytes), '\n')) {
        if (!trim(line).empty()) {
            records.back().emplace_back(trim(line));
        } else if (!records.back().empty()) {
            records.emplace_back();
        }
    }
    if (records.back().empty()) records.pop_back();
    return records;
}

/// Reads the two lines of registers and the lines of memory after them.
void read_fuse_state(std::span<const std::string> lines, TestBoard& board) {
    std::istringstream text(lines[0] + " " + lines[1]);
    const auto read_hex = [&text] {
        u32 value = 0;
        text >> std::hex >> value;
        return value;
    };
    bench::cpu::z80::State& cpu = board.cpu;
    const u32 af = read_hex();
    cpu = {.a = af >> 8, .f = af & 0xFF};
    for (const bench::cpu::z80::ByteRegister pair : {bench::cpu::z80::BC, bench::cpu::z80::DE, bench::cpu::z80::HL})
        cpu.set_pair(pair, read_hex());
    cpu.shadow_af = read_hex();
    for (const bench::cpu::z80::ByteRegister pair : {bench::cpu::z80::BC, bench::cpu::z80::DE, bench::cpu::z80::HL})
        cpu.set_shadow_pair(pair, read_hex());
    for (const bench::cpu::z80::ByteRegister pair : {bench::cpu::z80::IX, bench::cpu::z80::IY})
        cpu.set_pair(pair, read_hex());
    for (u32* const field : {&cpu.sp, &cpu.pc, &cpu.i, &cpu.r}) *field = read_hex();
    for (bool* const field : {&cpu.iff1, &cpu.iff2}) *field = read_hex() != 0;
    cpu.interrupt_mode = static_cast<u8>(read_hex());
    cpu.is_halted = read_hex() != 0;
    if (cpu.is_halted) ++cpu.pc;
    text >> std::dec >> board.time;

    for (const std::string& line : lines.subspan(2)) {
        text = std::istringstream(line);
        for (u32 address = read_hex(), byte = read_hex(); byte <= 0xFF && text; byte = read_hex()) {
            board.memory[address++ & 0xFFFF] = static_cast<u8>(byte);
        }
    }
}

/// Formats each contention point, with the high byte of its address, and each write and port access.
std::string format_fuse_events(const std::vector<BusCycle>& trace) {
    std::string text;
    for (const auto& [time, kind, address, data] : trace) {
        if (kind == BusCycle::in || kind == BusCycle::out) {
            text += fmt::format("{} {} {:04x} {:02x}; ", time + 1, kind == BusCycle::in ? "PR" : "PW", address, data);
            continue;
        }
        text += fmt::format("{} MC {:02x}; ", time, address >> 8);
        if (kind == BusCycle::write) text += fmt::format("{} MW {:04x} {:02x}; ", time + 3, address, data);
    }
    return text;
}

/// Formats the events in `lines`. It omits PC events (port contention), which belong to the ULA, and MR events (memory
/// reads), because Fuse does not read unused operands.
std::string format_expected_events(std::span<const std::string> lines) {
    std::string text;
    for (const std::string& line : lines) {
        if (contains(line, " MC ")) text += line.substr(0, line.size() - 2) + "; ";
        if (contains(line, " MW ") || contains(line, " PR ") || contains(line, " PW ")) text += line + "; ";
    }
    return text;
}

/// Returns whether test `name` is for SCF, CCF or BIT n,(HL). Its flags X and Y predate the research on Q and MEMPTR.
bool has_outdated_flags(const std::string& name) {
    return name.starts_with("37") || name.starts_with("3f") ||
           (name.starts_with("cb") && name[2] >= '4' && name[2] <= '7' && (name[3] == '6' || name[3] == 'e'));
}

TEST_CASE("Every Z80 opcode matches Fuse's core tests in state and contention points") {
    if (!has_optional_file(get_vectors_path("fuse-tests.in"))) return;
    const auto inputs = read_records(get_vectors_path("fuse-tests.in"));
    const auto results = read_records(get_vectors_path("fuse-tests.expected"));
    REQUIRE(inputs.size() >= 1335);
    REQUIRE(inputs.size() == results.size());
    MismatchLog failures;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const std::string& name = inputs[i][0];
        TestBoard actual;
        read_fuse_state(std::span(inputs[i]).subspan(1), actual);
        TestBoard expected = actual;
        const auto is_registers = [](const std::string& line) { return line.size() > 20; };
        const auto registers = std::ranges::find_if(results[i], is_registers);
        read_fuse_state({registers, results[i].end()}, expected);

        actual.run(std::exchange(actual.time, 0));
        if (has_outdated_flags(name)) actual.cpu.f = (actual.cpu.f & ~0x28) | (expected.cpu.f & 0x28);
        const auto describe_board = [](const TestBoard& board) {
            return fmt::format("{} {} {}", format_registers(board.cpu), board.cpu.is_halted, board.time);
        };
        failures.compare_text(name, describe_board(actual), describe_board(expected));
        failures.compare_text(name, format_fuse_events(actual.trace),
                              format_expected_events({results[i].begin() + 1, registers}));
        failures.compare_text(name, actual.memory == expected.memory ? "" : "memory differs", "");
    }
    INFO(failures.text);
    CHECK(failures.count == 0);
}

}  // namespace
}  // namespace wick::test
