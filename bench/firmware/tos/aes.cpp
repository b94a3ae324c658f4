// Implements the AES calls that only set up a program. The start-up code of compilers such as GFA BASIC's makes them
// even if the program never opens a window.
#include <fmt/core.h>

#include "bench/firmware/tos/painter.hpp"
#include "bench/firmware/tos/tos.hpp"

namespace wick::bench::firmware::tos {

void execute_aes_call(Guest& guest, u32 parameter_block) {
    enum AesFunction : u16 { appl_init = 10, appl_exit = 19, graf_handle = 77, graf_mouse = 78, wind_update = 107 };
    constexpr Cycles call_cycles = 40'000;  // what EmuTOS takes at most, with its switches to the other GEM processes
    constexpr u32 aes_version = 0x0140, planes_offset = 20, physical_workstation = 1;
    const u32 function = guest.read_word(guest.read_long(parameter_block));
    const u32 global = guest.read_long(parameter_block + 4), output = guest.read_long(parameter_block + 12);
    const ScreenFormat screen(guest);
    guest.used_cycles += call_cycles;
    switch (function) {
    case appl_init:
        guest.write_words(global, {aes_version, 1, 0});
        guest.write_word(global + planes_offset, screen.plane_count);
        return guest.write_word(output, 0);
    case graf_handle: {
        const u32 box_height = screen.get_cell_height() + 3;
        const u32 box_width = screen.plane_count == 1 ? box_height : 12 * screen.width / 320;
        return guest.write_words(output, {physical_workstation, 8, screen.get_cell_height(), box_width, box_height});
    }
    case appl_exit:
    case graf_mouse:
    case wind_update: return guest.write_word(output, 1);
    default: guest.fail_unimplemented(fmt::format("the AES's function {} (TRAP #2)", function));
    }
}

}  // namespace wick::bench::firmware::tos
