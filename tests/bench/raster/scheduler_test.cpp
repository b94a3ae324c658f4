// Schedules random templates and work, and runs the result in the emulator.
#include <algorithm>
#include <random>

#include "support/text.hpp"
#include "tests/bench/raster/routine_runner.hpp"

using namespace wick;
using namespace wick::test;

namespace {

using Fragments = std::vector<std::string_view>;

/// The material of random programs for one CPU. In a fragment, `|` separates statements, `{0}` is a number from 1 to 8,
/// and `{1}` is unique. The template and the work share the flags and one scratch register.
struct ProgramGenerator {
    Model model;
    std::string_view prologue;
    std::string_view block_prologue;
    Fragments template_fragments;
    Fragments work_fragments;
    Cycles min_slot_spacing;
    Cycles slot_cycle_step;
    Cycles line_length_step;
    std::map<std::string_view, u32> registers;
    Fragments template_registers;
    Fragments work_registers;
    u32 template_memory;
    u32 work_memory;
};

const ProgramGenerator m68k_generator{
    .model = Model::st,
    .prologue = "table: dc.l $12345678\nroutine:\n",
    .block_prologue = " schedule_assume a1,$ffff8800\n",
    .template_fragments = {"move.b d0,1(a0)", "addq.w #{0},d0|move.w d0,(a0)+", "exg d0,d1", "move.b d0,(a1)",
                           "moveq #{0},d2|eor.w d2,d1", "move.b d1,$fffffa21.w", "lsr.w #{0},d1", "cmp.l d0,d1",
                           "move.w -(a0),d2|addq.l #2,a0", "move.w table(pc),(a0)+"},
    .work_fragments = {"move.l d3,(a2)+", "add.l d3,d4|addx.l d5,d6|addx.w d4,d3", "exg d3,d5", "rol.w #{0},d4",
                       "cmp.w d3,d4|shi (a2)+|smi (a2)+", "move.w d4,d2|not.w d2|add.w d2,d5", "mulu #{0}*999,d6",
                       "move.w -(a2),d7|addq.l #4,a2", "add.l table,d3", "add.w table+2(pc),d7", "movem.w d3-d7,(a2)",
                       "move.b d7,$ffff8802.w", "move.w 2(a2,a3.w),(a2)+", "clr.l d7",
                       "move.w d3,patch{1}+2|nop|nop|patch{1}:|addi.w #0,d5"},
    .min_slot_spacing = 100,
    .slot_cycle_step = 2,
    .line_length_step = 4,
    .registers = {{"d0", 0x1234},
                  {"d1", 0x9876},
                  {"d3", 0x9E3779B9},
                  {"d4", 0x7F4A7C15},
                  {"d5", 0xF39CC060},
                  {"d6", 0x5CEDC834},
                  {"a0", 0x50010},
                  {"a1", 0xFFFF8800},
                  {"a2", 0x60010}},
    .template_registers = {"d0", "d1", "a0"},
    .work_registers = {"d3", "d4", "d5", "d6", "d7", "a2"},
    .template_memory = 0x50000,
    .work_memory = 0x60000};

// The Pentagon has no contention.
const ProgramGenerator z80_generator{
    .model = Model::pentagon,
    .prologue = " org $8000\nroutine:\n",
    .template_fragments = {"ld a,{0}|out ($fe),a", "exx|out (c),d|inc d|exx",
                           "ld a,{0}|add a,(ix+0)|ld (ix+1),a|inc ix", "exx|ld (hl),d|inc hl|exx", "inc (ix+0)", "scf",
                           "ex af,af'|add a,{0}|ex af,af'"},
    .work_fragments = {"ld (hl),b|inc hl", "ld a,b|add a,c|ld c,a", "inc b", "rlc c", "ld a,d|cp e|sbc a,a|ld (hl),a",
                       "ld e,(hl)", "inc de", "sla e|rl d", "ld (iy+{0}),c|inc iy", "set {0}-1,b",
                       "add iy,bc|ld iy,$b800", "ld a,c|ld (patch{1}),a|ld d,0|patch{1} equ $-1",
                       "ld a,e|ld (patch{1}+1),a|patch{1}:|ld b,0"},
    .min_slot_spacing = 110,
    .slot_cycle_step = 1,
    .line_length_step = 1,
    .registers = {{"bc", 0x1357},
                  {"de", 0x9BDF},
                  {"hl", 0xB000},
                  {"ix", 0xA000},
                  {"iy", 0xB800},
                  {"bc'", 0x00FE},
                  {"hl'", 0xA800},
                  {"sp", 0xBFF0}},
    .template_registers = {"ix", "de'", "hl'"},
    .work_registers = {"bc", "de", "hl", "iy"},
    .template_memory = 0xA000,
    .work_memory = 0xB000};

class RandomSource {
public:
    explicit RandomSource(u32 seed) : random_(seed) {}

    int pick_number(int first, int last) {
        return first + static_cast<int>(random_() % static_cast<u32>(last - first + 1));
    }

    std::string generate_code(const Fragments& fragments, int fragment_count) {
        std::string code;
        for (int i = 0; i < fragment_count; ++i) {
            const std::string_view fragment = fragments[random_() % fragments.size()];
            const std::string text = fmt::format(fmt::runtime(fragment), pick_number(1, 8), ++label_count_);
            for (const std::string_view line : split(text, '|'))
                code += fmt::format("{}{}\n", line.starts_with("patch") ? "" : " ", line);
        }
        return code;
    }

private:
    std::mt19937 random_;
    int label_count_ = 0;
};

void compare_results(const RoutineRun& actual, const RoutineRun& expected, const Fragments& registers, u32 memory) {
    constexpr u32 memory_size = 0xF00;
    for (const std::string_view name : registers) {
        CAPTURE(name);
        REQUIRE(actual.get_register(name) == expected.get_register(name));
    }
    REQUIRE(actual.read_memory(memory, memory_size) == expected.read_memory(memory, memory_size));
}

void check_random_schedule(const ProgramGenerator& generator, u32 seed) {
    RandomSource random(seed);
    const std::string prologue(generator.prologue);
    const std::string epilogue = generator.model == Model::pentagon ? " ret\n" : " rts\n";
    const auto count_lines = [](std::string_view text) { return static_cast<u32>(std::ranges::count(text, '\n')); };

    std::string block(generator.block_prologue), template_code;
    std::map<u32, Cycles> slot_cycles;  // by the source line of the slot's first instruction
    Cycles cycle = random.pick_number(0, 1) * 48;
    for (int slot_count = random.pick_number(1, 4); slot_count > 0; --slot_count) {
        block += fmt::format(" schedule_at {}\n", cycle);
        slot_cycles[count_lines(prologue) + count_lines(block) + 2] = cycle;
        const std::string code = random.generate_code(generator.template_fragments, 1);
        block += code;
        template_code += code;
        cycle += generator.min_slot_spacing + generator.slot_cycle_step * random.pick_number(0, 40);
    }
    const Cycles line_length = (cycle + 100) / generator.line_length_step * generator.line_length_step;
    const std::string work = random.generate_code(generator.work_fragments, random.pick_number(0, 60));
    const std::string source = fmt::format("{} schedule_start {}\n{} schedule_work\n{} schedule_end\n{}", prologue,
                                           line_length, block, work, epilogue);
    CAPTURE(seed, source);
    const RoutineRun scheduled(generator.model, source, generator.registers);

    const auto start_cycles = scheduled.get_start_cycles();
    const Cycles total_cycles = start_cycles.at(count_lines(source)).front();
    REQUIRE(total_cycles % line_length == 0);
    std::string repeated_template;
    for (Cycles start = 0; start < total_cycles; start += line_length) repeated_template += template_code;
    for (const auto& [source_line, slot_cycle] : slot_cycles) {
        std::vector<Cycles> expected_cycles;
        for (Cycles start = 0; start < total_cycles; start += line_length)
            expected_cycles.push_back(start + slot_cycle);
        REQUIRE(start_cycles.at(source_line) == expected_cycles);
    }

    compare_results(scheduled, RoutineRun(generator.model, prologue + work + epilogue, generator.registers),
                    generator.work_registers, generator.work_memory);
    compare_results(scheduled,
                    RoutineRun(generator.model, prologue + repeated_template + epilogue, generator.registers),
                    generator.template_registers, generator.template_memory);
}

}  // namespace

TEST_CASE("scheduled 68000 code is cycle-exact, and has the results of the work and of the template alone") {
    for (u32 seed = 0; seed < 150; ++seed) check_random_schedule(m68k_generator, seed);
}

TEST_CASE("scheduled Z80 code is cycle-exact, and has the results of the work and of the template alone") {
    for (u32 seed = 0; seed < 150; ++seed) check_random_schedule(z80_generator, seed);
}
