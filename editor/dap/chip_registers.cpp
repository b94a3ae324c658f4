#include "editor/dap/chip_registers.hpp"

namespace wick::editor::dap {
namespace {

/// Registers of one size at evenly spaced addresses.
struct RegisterRow {
    std::string_view chip_name;
    u32 first_address;
    u32 stride;
    unsigned bit_count;
    std::string_view names;  ///< separated by spaces
    bool is_ste_only = false;
};

constexpr auto st_register_rows = std::to_array<RegisterRow>({
    {"Video", 0xFF8201, 2, 8, "base_high base_middle counter_high counter_middle counter_low"},
    {"Video", 0xFF820A, 0x56, 8, "sync_mode resolution"},
    {"Video", 0xFF820D, 2, 8, "base_low line_offset", true},
    {"Video", 0xFF8265, 0, 8, "horizontal_scroll", true},
    {"Palette", 0xFF8240, 2, 16, "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15"},
    {"MFP 68901", 0xFFFA01, 2, 8,
     "gpip aer ddr iera ierb ipra iprb isra isrb imra imrb vr tacr tbcr tcdcr tadr tbdr tcdr tddr scr ucr rsr tsr udr"},
    {"ACIAs", 0xFFFC00, 2, 8, "keyboard_status keyboard_data midi_status midi_data"},
    {"Disk DMA", 0xFF8604, 2, 16, "controller_register status"},
    {"Disk DMA", 0xFF8609, 2, 8, "address_high address_middle address_low"},
    {"DMA sound", 0xFF8901, 2, 8,
     "control start_high start_middle start_low counter_high counter_middle counter_low end_high end_middle end_low",
     true},
    {"DMA sound", 0xFF8921, 0, 8, "mode", true},
    {"DMA sound", 0xFF8922, 2, 16, "microwire_data microwire_mask", true},
    {"Blitter", 0xFF8A20, 2, 16, "source_x_increment source_y_increment", true},
    {"Blitter", 0xFF8A24, 0xE, 32, "source_address destination_address", true},
    {"Blitter", 0xFF8A28, 2, 16, "end_mask_1 end_mask_2 end_mask_3 destination_x_increment destination_y_increment",
     true},
    {"Blitter", 0xFF8A36, 2, 16, "x_count y_count", true},
    {"Blitter", 0xFF8A3A, 1, 8, "halftone_operation logic_operation control skew", true},
});

}  // namespace

std::vector<ChipRegisters> list_chip_registers(const bench::Machine& machine) {
    constexpr int psg_register_count = 16;
    if (machine.get_model() == Model::spectrum48) return {};
    const bool is_st = get_model_cpu(machine.get_model()) == Cpu::m68000;
    std::vector<ChipRegisters> chips{{is_st ? "YM2149" : "AY-3-8912"}};
    for (int index = 0; index < psg_register_count; ++index)
        chips.back().cells.push_back(*bench::session::find_register(machine, fmt::format("psg{}", index)));
    chips.back().cells.push_back(*bench::session::find_register(machine, "psg_select"));

    for (const RegisterRow& row : st_register_rows) {
        if (!is_st || (row.is_ste_only && machine.get_model() != Model::ste)) continue;
        if (chips.back().chip_name != row.chip_name) chips.push_back({row.chip_name});
        for (u32 address = row.first_address; const std::string_view name : split(row.names, ' ')) {
            chips.back().cells.push_back(
                {.name = std::string(name), .address = {address}, .bits = row.bit_count, .is_big_endian = true});
            address += row.stride;
        }
    }
    return chips;
}

}  // namespace wick::editor::dap
