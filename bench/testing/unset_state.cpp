#include "bench/testing/unset_state.hpp"

#include <algorithm>
#include <ranges>

#include "bench/st/chipset/address_map.hpp"
#include "bench/testing/earlier_calls.hpp"

namespace wick::bench::testing {
namespace {

std::vector<session::Cell> list_input_cells(const Plan& plan) {
    std::vector<session::Cell> cells;
    for (const session::RunRequest* step : list_steps(plan.request)) {
        for (const session::Assignment& assignment : step->assignments) cells.push_back(assignment.cell);
    }
    for (const SweepAxis& axis : plan.sweep.axes) cells.push_back(axis.cell);
    return cells;
}

/// Returns the storage bits of the blitter's register at `offset`. The line count and the busy bit are 0 after any
/// blit.
u8 get_blitter_storage_bits(u32 offset) {
    switch (offset) {
    case 0x24:  // bits 31-24 of the source and destination addresses
    case 0x32:
    case 0x38:  // the line count
    case 0x39: return 0;
    case 0x21:  // the increments and addresses are even
    case 0x23:
    case 0x27:
    case 0x2F:
    case 0x31:
    case 0x35: return 0xFE;
    case 0x3A: return 0x03;  // the halftone operation
    case 0x3B: return 0x0F;  // the logic operation
    case 0x3C: return 0x6F;  // hog mode, smudge and the halftone line
    case 0x3D: return 0xCF;  // FXSR, NFSR and the skew
    default: return offset < 0x3A ? 0xFF : 0;
    }
}

/// Returns the bits of the ST's device register at `address` that only store a value. A change to any other bit would
/// start an operation or alter the machine's timing.
u8 get_storage_bits(LinearAddress address, Model model) {
    using st::chipset::Region;
    const bool is_ste = model == Model::ste;
    const u32 offset = address & 0xFF;
    switch (address >> 16 == 0xFF ? st::chipset::decode_address(address, is_ste) : Region::unmapped) {
    case Region::palette: return st::chipset::get_palette_bits(address, is_ste);
    case Region::video: return offset == 0x01 ? 0x3F : offset == 0x03 ? 0xFF : 0;  // the video base address
    case Region::mfp:  // the edge, direction, interrupt enable and interrupt mask registers, and the data of timers A
                       // and B
        return (offset >= 0x03 && offset <= 0x09) || offset == 0x13 || offset == 0x15 || offset == 0x1F ||
                       offset == 0x21
                   ? 0xFF
                   : 0;
    case Region::blitter: return get_blitter_storage_bits(offset);
    default: return 0;
    }
}

}  // namespace

std::vector<const session::RunRequest*> list_steps(const session::RunRequest& request) {
    std::vector<const session::RunRequest*> steps;
    steps.reserve(request.earlier_steps.size() + 1);
    for (const session::RunRequest& step : request.earlier_steps) steps.push_back(&step);
    steps.push_back(&request);
    return steps;
}

bool has_unset_state(const session::Session& session) { return session.get_start_mode() == session::StartMode::cold; }

std::vector<MemoryRange> list_input_ranges(const Plan& plan, const Machine& machine) {
    std::vector<MemoryRange> ranges;
    const auto add_range = [&](const session::Address& start, u32 size) {
        // Consecutive CPU addresses may be in different banks.
        for (u32 offset = 0; offset < size; ++offset) {
            const LinearAddress address = start.resolve_linear_address(machine, offset);
            if (ranges.empty() || ranges.back().start + ranges.back().size != address) ranges.push_back({address, 0});
            ++ranges.back().size;
        }
    };
    for (const session::RunRequest* step : list_steps(plan.request)) {
        for (const session::Poke& poke : step->pokes) add_range(poke.address, static_cast<u32>(poke.bytes.size()));
    }
    for (const session::Cell& cell : list_input_cells(plan)) {
        if (!cell.register_index) add_range(cell.address, cell.bits / 8);
    }
    return ranges;
}

UnsetState::UnsetState(const Plan& plan, session::Session& session)
    : register_parts_(list_register_parts(session.get_machine())),
      set_ranges_(session.get_machine().get_initialised_ranges()),
      ram_end_(session.get_machine().get_ram_end()),
      model_(session.get_machine().get_model()) {
    Machine& machine = session.get_machine();
    for (const session::Cell& input : list_input_cells(plan)) {
        std::erase_if(register_parts_, [&](const RegisterPart& part) {
            return (find_shared_bits(part.whole_register, input, machine) & part.mask) != 0;
        });
    }

    // The firmware lists the screen as initialised, and on a Spectrum also the system variables that follow it. A
    // snapshot sets all of them.
    const MemoryRange screen = machine.get_screen_range();
    const auto firmware_range = std::ranges::find_last(set_ranges_, screen.start, &MemoryRange::start).begin();
    if (firmware_range != set_ranges_.end() && firmware_range->size >= screen.size &&
        !std::holds_alternative<linker::object::Snapshot>(session.get_program().medium)) {
        firmware_variables_ = {screen.start + screen.size, firmware_range->size - screen.size};
        set_ranges_.erase(firmware_range);
    }
    if (plan.screen) set_ranges_.push_back(screen);
    set_ranges_.push_back(machine.get_rom_range());
    set_ranges_.append_range(list_input_ranges(plan, machine));
    if (has_earlier_calls(plan.request))
        set_ranges_.append_range(apply_earlier_calls(session, plan.request, register_parts_));
}

u8 UnsetState::get_unset_bits(LinearAddress address) const {
    if (std::ranges::any_of(set_ranges_, [&](MemoryRange range) { return range.contains(address); })) return 0;
    if (address < ram_end_) return 0xFF;
    return get_model_cpu(model_) == Cpu::m68000 ? get_storage_bits(address, model_) : 0;
}

void UnsetState::append_unset_bytes(Variation& bytes, const session::AddressRange& range,
                                    const Machine& machine) const {
    for (u32 offset = 0; offset < range.size; ++offset) {
        const LinearAddress address = range.start.resolve_linear_address(machine, offset);
        if (const u8 bits = get_unset_bits(address); bits != 0) bytes.push_back({address, bits});
    }
}

void UnsetState::append_device_inputs(Variation& bytes, const DeviceLog& log) const {
    const auto append_if_written = [&](Device device, MemoryRange registers) {
        const auto is_write = [&](const DeviceEvent& event) {
            return event.device == device && event.kind == AccessKind::write;
        };
        if (std::ranges::none_of(log, is_write)) return;
        for (LinearAddress address = registers.start; registers.contains(address); ++address) {
            if (const u8 bits = get_unset_bits(address); bits != 0) bytes.push_back({address, bits});
        }
    };
    append_if_written(Device::blitter, {0xFF8A00, 0x3E});
    append_if_written(Device::mfp, {0xFFFA1F, 3});  // the data of timers A and B
}

}  // namespace wick::bench::testing
