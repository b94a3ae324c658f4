// Finds the addresses of a tape's blocks for a cold call, by running its loader on a second machine.

#include "bench/firmware/spectrum/built_in_firmware.hpp"
#include "bench/firmware/spectrum/rom_image.hpp"
#include "bench/spectrum/spectrum.hpp"
#include "linker/formats/tap.hpp"
#include "linker/loaders/loader.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::firmware::spectrum {
namespace {

/// Returns whether `machine` holds every byte of `program`, and its PC is inside one of the segments.
bool is_running_program(const bench::spectrum::Spectrum& machine, const linker::object::Program& program) {
    bool contains_pc = false;
    for (const linker::object::Segment& segment : program.segments) {
        for (u32 offset = 0; offset < segment.size; ++offset) {
            if (machine.peek_byte(bench::spectrum::get_byte_address(segment, offset)) != segment.bytes[offset])
                return false;
        }
        contains_pc = contains_pc || machine.get_pc() - segment.address < segment.size;
    }
    return contains_pc;
}

}  // namespace

/// Uses the addresses in the tape's headers, unless the loader puts the blocks elsewhere.
linker::object::Program HostFirmware::extract_program(const linker::object::Tape& tape, Model model) const {
    linker::object::Program from_headers = linker::loaders::to_program(tape);
    const auto machine = std::make_unique<bench::spectrum::Spectrum>(model, get_built_in_rom(model),
                                                                     std::make_unique<BuiltInFirmware>());
    std::vector<MemoryRange> ranges;
    try {
        ranges = machine->boot_tape(tape, from_headers);
    } catch (const Error&) {
        if (from_headers.segments.empty()) throw;
        linker::formats::check_tape_files(tape);
        return from_headers;
    }
    if (is_running_program(*machine, from_headers)) return from_headers;

    linker::object::Program from_loader{.entry = machine->get_pc()};
    for (const MemoryRange range : ranges) {
        if (range.start < bench::spectrum::ram_start) continue;
        const Bank bank = range.start > 0xFFFF ? static_cast<Bank>(range.start >> 16) : no_bank;
        linker::object::Segment& segment = from_loader.segments.emplace_back(
            linker::object::Segment{range.start & 0xFFFF, bank, linker::object::SectionKind::code, range.size});
        for (u32 offset = 0; offset < range.size; ++offset)
            segment.bytes.push_back(machine->peek_byte(range.start + offset));
    }
    return from_loader;
}

}  // namespace wick::bench::firmware::spectrum
