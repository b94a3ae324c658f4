// The cycles and stack sizes are measurements of EmuTOS 1.3, rounded up. differential_test.cpp checks them, and prints
// the measurements if WICK_TOS_COSTS is set.
#include "bench/firmware/tos/call_costs.hpp"

#include <algorithm>
#include <utility>

#include "bench/firmware/tos/gemdos_calls.hpp"
#include "linker/object/media.hpp"

namespace wick::bench::firmware::tos {
namespace {

using enum CallCost::Effect;

constexpr std::pair<GemdosCall, u32> gemdos_cycles[] = {
    {GemdosCall::pterm0, 40000},   {GemdosCall::cconin, 4200},    {GemdosCall::cconout, 1500},
    {GemdosCall::crawio, 3900},    {GemdosCall::crawcin, 2800},   {GemdosCall::cnecin, 4300},
    {GemdosCall::cconws, 1600},    {GemdosCall::cconrs, 8000},    {GemdosCall::cconis, 2500},
    {GemdosCall::dsetdrv, 2000},   {GemdosCall::cconos, 2400},    {GemdosCall::cprnos, 2400},
    {GemdosCall::cauxis, 2600},    {GemdosCall::cauxos, 2500},    {GemdosCall::dgetdrv, 1300},
    {GemdosCall::fsetdta, 1300},   {GemdosCall::super, 160},      {GemdosCall::tgetdate, 1300},
    {GemdosCall::tsetdate, 57000}, {GemdosCall::tgettime, 1300},  {GemdosCall::tsettime, 72000},
    {GemdosCall::fgetdta, 1300},   {GemdosCall::sversion, 1300},  {GemdosCall::ptermres, 40000},
    {GemdosCall::dfree, 799000},   {GemdosCall::dcreate, 205000}, {GemdosCall::ddelete, 52000},
    {GemdosCall::dsetpath, 11000}, {GemdosCall::fcreate, 49000},  {GemdosCall::fopen, 29000},
    {GemdosCall::fclose, 52000},   {GemdosCall::fread, 5400},     {GemdosCall::fwrite, 5000},
    {GemdosCall::fdelete, 192000}, {GemdosCall::fseek, 2700},     {GemdosCall::fattrib, 29000},
    {GemdosCall::fdup, 1700},      {GemdosCall::fforce, 1900},    {GemdosCall::dgetpath, 4200},
    {GemdosCall::malloc, 2800},    {GemdosCall::mfree, 2700},     {GemdosCall::mshrink, 4800},
    {GemdosCall::pexec, 29000},    {GemdosCall::pterm, 40000},    {GemdosCall::fsfirst, 26000},
    {GemdosCall::fsnext, 7000},    {GemdosCall::frename, 53000},  {GemdosCall::fdatime, 1700},
};

constexpr std::pair<u16, CallCost> bios_costs[] = {
    {1, {440, 22}},                 // Bconstat
    {2, {660, 30, device_work}},    // Bconin
    {3, {840, 134, device_work}},   // Bconout
    {4, {3000, 340, device_work}},  // Rwabs
    {5, {200, 6}},                  // Setexc
    {6, {120, 2}},                  // Tickcal
    {7, {3000, 360, device_work}},  // Getbpb
    {8, {460, 22}},                 // Bcostat
    {9, {1500, 80, device_work}},   // Mediach
    {10, {160, 6}},                 // Drvmap
    {11, {180, 6}},                 // Kbshift
};

constexpr std::pair<u16, CallCost> xbios_costs[] = {
    {0, {1500, 24, device_work}},             // Initmous
    {2, {340, 6}},                            // Physbase
    {3, {140, 6}},                            // Logbase
    {4, {200, 2}},                            // Getrez
    {5, {540, 26, no_result}},                // Setscreen
    {6, {140, 6, no_result}},                 // Setpalette
    {7, {320, 6}},                            // Setcolor
    {8, {3000, 140, device_work}},            // Floprd
    {9, {3000, 140, device_work}},            // Flopwr
    {10, {3000, 140, device_work}},           // Flopfmt
    {12, {400, 6, no_result | device_work}},  // Midiws
    {13, {540, 16, no_result}},               // Mfpint
    {14, {220, 6}},                           // Iorec
    {16, {240, 6}},                           // Keytbl
    {17, {580, 14}},                          // Random
    {18, {9600, 38, no_result}},              // Protobt
    {19, {3000, 140, device_work}},           // Flopver
    {21, {300, 6}},                           // Cursconf
    {22, {64000, 96, no_result}},             // Settime
    {23, {115000, 96}},                       // Gettime
    {24, {600, 14, no_result}},               // Bioskeys
    {25, {600, 6, no_result | device_work}},  // Ikbdws
    {26, {260, 6, no_result}},                // Jdisint
    {27, {240, 6, no_result}},                // Jenabint
    {28, {280, 6}},                           // Giaccess
    {29, {240, 6, no_result}},                // Offgibit
    {30, {240, 6, no_result}},                // Ongibit
    {31, {960, 28, no_result}},               // Xbtimer
    {32, {200, 2}},                           // Dosound
    {33, {200, 6}},                           // Setprt
    {34, {140, 6}},                           // Kbdvbase
    {35, {320, 10}},                          // Kbrate
    {37, {200, 20, no_result}},               // Vsync
    {38, {100, 0}},                           // Supexec
    {41, {420, 6}},                           // Floprate
    {64, {200, 6}},                           // Blitmode
};

template <typename Key, typename Value, std::size_t Size>
Value find_cost(const std::pair<Key, Value> (&table)[Size], Key key, Value unknown_call_cost) {
    const auto* entry = std::ranges::find(table, key, &std::pair<Key, Value>::first);
    return entry == std::end(table) ? unknown_call_cost : entry->second;
}

}  // namespace

CallCost get_call_cost(Layer layer, u16 function) {
    if (layer == Layer::gemdos) return {find_cost(gemdos_cycles, static_cast<GemdosCall>(function), 1300U)};
    return layer == Layer::bios ? find_cost(bios_costs, function, {60, 6}) : find_cost(xbios_costs, function, {200, 6});
}

Cycles get_transfer_cycles(u32 position, u32 size, bool is_write) {
    constexpr Cycles sector_size = linker::object::sector_size;
    const auto count_sectors = [](Cycles end) { return (end + sector_size - 1) / sector_size; };
    const Cycles new_sector_count = count_sectors(Cycles{position} + size) - count_sectors(position);
    // The first and the last sector are copied through a buffer. A write also searches the FAT for free clusters.
    const Cycles buffer_cycles = 20 * std::min<Cycles>(size, 2 * sector_size);
    if (is_write) return buffer_cycles + (new_sector_count == 0 ? 0 : 56'000 + 15'000 * new_sector_count);
    return buffer_cycles + 9500 * new_sector_count;
}

Cycles get_seek_cycles(u32 old_position, u32 new_position) {
    constexpr u32 cluster_size = 2 * linker::object::sector_size;
    // GEMDOS follows the cluster chain from the current cluster, or backwards from the start of the file.
    const u32 first_cluster = new_position < old_position ? 0 : old_position / cluster_size;
    const Cycles cluster_count = new_position / cluster_size - first_cluster;
    return cluster_count == 0 ? 0 : 12'000 + 2500 * cluster_count;
}

}  // namespace wick::bench::firmware::tos
