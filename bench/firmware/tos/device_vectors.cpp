// The vectors through which the BIOS calls its drivers. Programs call them directly, and replace them to capture the
// console's output or to add a RAM disk.
#include <algorithm>
#include <array>

#include "bench/firmware/tos/tos.hpp"
#include "bench/firmware/tos/variables.hpp"

namespace wick::bench::firmware::tos {
namespace {

struct VectorTable {
    u16 bios_function;
    u32 address;
    u32 device_count;  ///< 1 if every device has the same driver
};

/// In the order of `drivers` in rom/tos.s.
constexpr std::array<VectorTable, 7> vector_tables{{
    {1, sysvar::xconstat, 8},
    {2, sysvar::xconin, 8},
    {8, sysvar::xcostat, 8},
    {3, sysvar::xconout, 8},
    {7, sysvar::hdv_bpb, 1},
    {4, sysvar::hdv_rw, 1},
    {9, sysvar::hdv_mediach, 1},
}};
constexpr u32 driver_size = 8;

}  // namespace

void install_device_vectors(Guest& guest) {
    u32 driver = Rom::get_instance().drivers;
    for (const VectorTable& table : vector_tables) {
        for (u32 device = 0; device < table.device_count; ++device, driver += driver_size)
            guest.write_long(table.address + 4 * device, driver);
    }
    for (const u32 vector : {sysvar::hdv_init, sysvar::hdv_boot, sysvar::bell_hook, sysvar::kcl_hook})
        guest.write_long(vector, Rom::get_instance().return_from_routine);
}

bool try_to_call_installed_driver(SystemCall& call, u16 function) {
    const auto* table = std::ranges::find(vector_tables, function, &VectorTable::bios_function);
    if (table == vector_tables.end() || call.get_board().is_rom(call.get_caller_address())) return false;
    const u32 device = table->device_count == 1 ? 0 : call.read_word(call.get_argument_address());
    if (device >= table->device_count) return false;
    const u32 driver = call.read_long(table->address + 4 * device);
    if (call.get_board().is_rom(driver)) return false;
    call.get_cpu().get_address_register(3) = driver;
    call.get_cpu().get_address_register(4) = call.get_argument_address();
    call.continue_in_rom(Rom::get_instance().call_driver);
    return true;
}

}  // namespace wick::bench::firmware::tos
