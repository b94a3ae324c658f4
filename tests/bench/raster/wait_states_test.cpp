// Compares `cycles()` with the emulated ST for accesses to each chip.
#include "tests/bench/raster/routine_runner.hpp"

using namespace wick;
using namespace wick::test;

TEST_CASE("static cycles include the wait states of a chip at a known address") {
    struct Chip {
        std::string_view address;
        std::vector<std::string_view> accesses;
        bool is_exact = true;
    };
    const std::vector<std::string_view> byte_accesses{"move.b d0,{0}", "move.b {0},d1",   "tst.b {0}",
                                                      "clr.b {0}",     "and.b d0,{0}",    "move.b {0},{0}",
                                                      "bclr #0,{0}",   "move.b {0},-(a1)"};
    const std::vector<std::string_view> long_accesses{"move.w d0,{0}", "move.l d0,{0}",     "move.l {0},d1",
                                                      "clr.l {0}",     "movem.l d0-d2,{0}", "movem.w {0},d1-d4"};
    const std::vector<Chip> chips{{"$ffff8800", byte_accesses},
                                  {"$ffff8800", long_accesses},
                                  {"$fffffa07", byte_accesses},
                                  {"$fffffa06", long_accesses},
                                  {"$ffff8240", long_accesses},
                                  {"$ffff8260", byte_accesses},
                                  {"$ffff820f", byte_accesses},
                                  {"$ffff8a00", long_accesses},
                                  {"$ffff8606", {"move.w d0,{0}", "move.w {0},d1"}},
                                  {"$ffff8604", {"move.w {0},d1"}, false},
                                  {"$fffffc00", {"move.b {0},d1", "cmp.b {0},d1"}, false},
                                  {"$ffff8800", {"movep.l d0,0(a0)", "movep.w 0(a0),d1"}}};
    for (const Chip& chip : chips) {
        // Each access is timed through three addressing modes, and after code that ends on and between bus slots.
        std::string source = "routine:\n";
        std::vector<std::string> cases;
        for (const std::string_view access : chip.accesses) {
            for (const std::string& operand :
                 {fmt::format("{}.w", chip.address), fmt::format("{}&$ffffff", chip.address), std::string("(a0)")}) {
                for (const std::string_view prefix : {"nop", "exg d5,d6"}) {
                    cases.push_back(fmt::format("{}\n {}", prefix, fmt::format(fmt::runtime(access), operand)));
                    source += fmt::format(
                        "start{0}: lea {1}.w,a0\n {2}\n nop\nmin{0} equ cycles_min(start{0},*)\n"
                        "max{0} equ cycles_max(start{0},*)\n",
                        cases.size() - 1, chip.address, cases.back());
                }
            }
        }
        const RoutineRun run(Model::ste, source + " rts\n", {{"a1", 0x60000}});
        const auto start_cycles = run.get_start_cycles();
        for (u32 i = 0; i < cases.size(); ++i) {
            constexpr u32 lines_per_case = 6;
            const Cycles cycles =
                start_cycles.at(2 + (i + 1) * lines_per_case).front() - start_cycles.at(2 + i * lines_per_case).front();
            const Cycles min = run.get_symbol(fmt::format("min{}", i)), max = run.get_symbol(fmt::format("max{}", i));
            CAPTURE(chip.address, cases[i], cycles, min, max);
            CHECK((min <= cycles && cycles <= max));
            CHECK((min == max) == chip.is_exact);
        }
    }
}
