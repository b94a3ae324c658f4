// The register conventions of the ROM's entry points. rom_differential_test.cpp checks them against Sinclair's ROM.

#include "bench/firmware/spectrum/changed_registers.hpp"

#include <algorithm>
#include <array>

#include "assembler/isa/z80/registers.hpp"

namespace wick::bench::firmware::spectrum {
namespace {

using assembler::isa::RegisterSet;

struct RegisterConvention {
    u16 entry;
    RegisterSet changed;
    bool requires_iy = false;
};

constexpr auto register_conventions = [] {
    using R = assembler::isa::z80::Registers;
    constexpr RegisterSet main_set = R::af | R::bc_de_hl;
    constexpr RegisterSet but_carry = R::f - R::carry_flag, but_carry_and_zero = but_carry - R::zero_flag;
    constexpr RegisterSet de_alternate = R::bc_de_hl_alternate.get_part(2, 2);
    constexpr RegisterSet output_alternates = R::af_alternate | R::bc_de_hl_alternate.get_part(0, 4);
    constexpr RegisterSet output = R::af | output_alternates;
    constexpr RegisterSet pop_integer = R::de | R::hl | de_alternate;
    constexpr RegisterSet load_bytes = R::a | but_carry | R::bc | R::hl | R::af_alternate;
    constexpr RegisterSet input = but_carry_and_zero | R::bc_de_hl;
    return std::to_array<RegisterConvention>({
        {0x0010, output, true},                                           // RST 16
        {0x028E, (R::af - R::zero_flag) | R::bc | R::hl},                 // KEY-SCAN
        {0x02BF, main_set, true},                                         // KEYBOARD
        {0x031E, but_carry | R::hl},                                      // K-TEST
        {0x0333, R::f | R::bc | R::d | R::hl, true},                      // K-DECODE
        {0x03B5, (main_set - R::h) | R::ix},                              // BEEPER
        {0x0556, load_bytes},                                             // LD-BYTES
        {0x0562, load_bytes},                                             // LD-BYTES, after its setup
        {0x05E3, R::a | but_carry_and_zero},                              // LD-EDGE-2
        {0x05E7, R::a | but_carry_and_zero},                              // LD-EDGE-1
        {0x0802, load_bytes},                                             // LD-BLOCK
        {0x09F4, main_set | R::af_alternate, true},                       // PRINT-OUT
        {0x0BDB, R::af | R::de, true},                                    // PO-ATTR
        {0x0C0A, (main_set - R::hl) | R::af_alternate, true},             // PO-MSG
        {0x0D4D, R::af | R::hl, true},                                    // TEMPS
        {0x0D6B, main_set, true},                                         // CLS
        {0x0D6E, main_set, true},                                         // CLS-LOWER
        {0x0DAF, main_set, true},                                         // CL-ALL
        {0x0DD9, R::af | R::de, true},                                    // CL-SET
        {0x0DFE, main_set, true},                                         // CL-SC-ALL
        {0x0E00, main_set, true},                                         // CL-SCROLL
        {0x0E44, main_set - R::bc, true},                                 // CL-LINE
        {0x0E9B, R::af},                                                  // CL-ADDR
        {0x0E9E, R::af},                                                  // CL-ADDR, for row A
        {0x10A8, input | R::af_alternate | R::bc_de_hl_alternate, true},  // KEY-INPUT
        {0x10AF, input, true},                                            // KEY-INPUT, without the edit line
        {0x15D4, input | output_alternates, true},                        // WAIT-KEY
        {0x15EF, output | R::e, true},                                    // OUT-CODE
        {0x15F2, output, true},                                           // PRINT-A-2
        {0x1601, main_set - R::b, true},                                  // CHAN-OPEN
        {0x1610, main_set - R::b, true},                                  // CHAN-OP-1
        {0x1611, main_set - R::b, true},                                  // CHAN-OP-1, for a zero-based offset
        {0x1615, main_set - R::b, true},                                  // CHAN-FLAG
        {0x1A1B, output | R::bc, true},                                   // OUT-NUM-1
        {0x1A28, output | R::bc, true},                                   // OUT-NUM-2
        {0x1CAD, R::af | R::hl},                                          // makes the colours permanent
        {0x1E94, R::f | pop_integer},                                     // FIND-INT1
        {0x1E99, R::f | pop_integer},                                     // FIND-INT2
        {0x1EAC, main_set | de_alternate, true},                          // CLEAR
        {0x1EAF, main_set, true},                                         // CLEAR-RUN
        {0x1EB7, main_set, true},                                         // CLEAR-1
        {0x1F1A, R::f | R::de | R::hl},                                   // FREE-MEM
        {0x1F3D, R::af | R::bc, true},                                    // PAUSE-1
        {0x1F54, R::a | but_carry},                                       // BREAK-KEY
        {0x203C, output, true},                                           // PR-STRING
        {0x2294, main_set | de_alternate},                                // BORDER
        {0x2297, R::af},                                                  // BORDER, for colour A
        {0x229B, R::af},                                                  // BORDER, without the range check
        {0x22AA, R::f},                                                   // PIXEL-ADD
        {0x22AC, R::f},                                                   // PIXEL-ADD, for top line A
        {0x22B0, R::f},                                                   // PIXEL-ADD, for line A
        {0x22B1, R::f},                                                   // PIXEL-ADD, for line A and B
        {0x22CE, R::af | R::bc | de_alternate},                           // POINT-SUB, at BC
        {0x22DF, main_set, true},                                         // PLOT, at BC
        {0x22E5, main_set, true},                                         // PLOT-SUB
        {0x24BA, (main_set - R::de) | R::bc_de_hl_alternate, true},       // DRAW-LINE
        {0x2AB6, R::f},                                                   // STK-STORE
        {0x2D28, R::af | R::bc | de_alternate},                           // STACK-A
        {0x2D2B, R::af | R::bc | de_alternate},                           // STACK-BC
        {0x2DA2, but_carry_and_zero | pop_integer},                       // FP-TO-BC
        {0x2DD5, but_carry_and_zero | pop_integer},                       // FP-TO-A
        {0x2DE3, main_set | output_alternates, true},                     // PRINT-FP
        {0x30A9, R::a | but_carry},                                       // HL=HL*DE
    });
}();

RegisterConvention find_convention(u16 entry) {
    const auto* const found = std::ranges::find(register_conventions, entry, &RegisterConvention::entry);
    return found != register_conventions.end() ? *found : RegisterConvention{};
}

}  // namespace

RegisterSet get_changed_registers(u16 entry) { return find_convention(entry).changed; }

bool requires_iy(u16 entry) { return find_convention(entry).requires_iy; }

}  // namespace wick::bench::firmware::spectrum
