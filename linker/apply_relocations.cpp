// Copies the sections into segments and applies their fixups. In a TOS program, each absolute address of a label is
// also added to the relocation table.

#include <algorithm>

#include "linker/context.hpp"
#include "linker/diagnostic_ids.hpp"
#include "linker/object/extent.hpp"
#include "support/message_format.hpp"

namespace wick::linker {
namespace {

/// Returns the bank of the segment for `input`: `no_bank` if it is in bank 5, 2 or 0 at that bank's default address.
Bank get_segment_bank(const InputSection& input) {
    return input.get_linear_address() == input.address ? no_bank : input.get_bank();
}

/// Merges adjacent and overlapping sections into segments. Returns the segment index of each input section.
std::vector<std::size_t> make_segments(LinkContext& context) {
    std::vector<std::tuple<bool, Bank, u32, std::size_t>> order;
    for (std::size_t i = 0; i < context.inputs.size(); ++i) {
        const InputSection& input = context.inputs[i];
        if (!input.is_live || input.size() == 0) continue;
        order.emplace_back(input.section->kind == object::SectionKind::bss, get_segment_bank(input), input.address, i);
    }
    std::ranges::sort(order);

    std::vector<object::Segment>& segments = context.program.segments;
    std::vector<std::size_t> segment_indices(context.inputs.size());
    for (const auto& [is_bss, bank, address, index] : order) {
        const InputSection& input = context.inputs[index];
        const bool is_contiguous =
            !segments.empty() && (segments.back().kind == object::SectionKind::bss) == is_bss &&
            segments.back().bank == bank && address - segments.back().address <= segments.back().size &&
            (bank == no_bank || address / object::bank_size == segments.back().address / object::bank_size);
        if (!is_contiguous) segments.push_back({address, bank, input.section->kind});
        object::Segment& segment = segments.back();
        segment.size = std::max(segment.size, address - segment.address + input.size());
        segment.kind = std::min(segment.kind, input.section->kind);
        segment_indices[index] = segments.size() - 1;
    }
    return segment_indices;
}

/// Applies the fixups of one input section to `bytes`, its copy in the segment.
class RelocationWriter {
public:
    RelocationWriter(LinkContext& context, const InputSection& input, u8* bytes)
        : context_(context), input_(input), bytes_(bytes) {}

    void apply_fixup(const object::Fixup& fixup) {
        const SymbolValue target = context_.get_fixup_target(*input_.object, fixup);
        const u32 field_address = input_.address + fixup.offset;
        u32 value = target.get_address() + static_cast<u32>(fixup.addend);
        if (context_.program.relocatable && !record_tos_relocation(fixup, target.input != nullptr, field_address))
            return;
        if (object::is_relative(fixup.kind)) value -= field_address;
        if (fixup.kind == object::FixupKind::high_byte) value >>= 8;
        if (context_.program.cpu == Cpu::z80 && object::is_relative(fixup.kind) &&
            fixup.kind != object::FixupKind::relative32) {
            value = static_cast<u32>(static_cast<i16>(value));  // the program counter wraps
        }
        check_range(fixup, static_cast<i32>(value));
        (context_.program.cpu == Cpu::z80 ? store_le : store_be)(bytes_ + fixup.offset, value,
                                                                 object::get_field_size(fixup.kind));
    }

private:
    std::string describe_target(const object::Fixup& fixup) const {
        const object::Object& object = *input_.object;
        return fixup.external ? fmt::format("'{}'", object.symbols[fixup.target].name)
                              : fmt::format("the label in section '{}'", object.sections[fixup.target].name);
    }

    /// Reports an error at the source line of `fixup`, and returns false.
    bool reject_fixup(DiagnosticId id, const object::Fixup& fixup, std::string message) {
        context_.add_error(id, input_, fixup, std::move(message));
        return false;
    }

    /// Adds `field_address` to the TOS relocation table if the fixup requires it. Returns false after an error.
    bool record_tos_relocation(const object::Fixup& fixup, bool is_target_relocatable, u32 field_address) {
        if (object::is_relative(fixup.kind)) {
            return is_target_relocatable ||
                   reject_fixup(diag::tos_relocation, fixup,
                                fmt::format("{} is a fixed address, which a TOS program cannot reach "
                                            "PC-relative; use absolute addressing",
                                            describe_target(fixup)));
        }
        if (!is_target_relocatable) return true;
        if (fixup.kind != object::FixupKind::absolute32) {
            return reject_fixup(diag::tos_relocation, fixup,
                                fmt::format("the address of {} needs a 32-bit field, because TOS relocates only longs",
                                            describe_target(fixup)));
        }
        if (field_address % 2 != 0)
            return reject_fixup(diag::tos_relocation, fixup,
                                "TOS cannot relocate an address at an odd offset; put EVEN before it");
        if (field_address == 0)
            return reject_fixup(
                diag::tos_relocation, fixup,
                "TOS cannot relocate an address at offset 0 of the program; put an instruction before it");
        context_.program.relocations.push_back(field_address);
        return true;
    }

    void check_range(const object::Fixup& fixup, i64 value) {
        const unsigned bits = object::get_field_size(fixup.kind) * 8;
        if (bits == 32 || fixup.kind == object::FixupKind::low_byte || fixup.kind == object::FixupKind::high_byte)
            return;
        const i64 min_value = -(i64{1} << (bits - 1));
        const i64 max_value = (i64{1} << (object::is_signed(fixup.kind) ? bits - 1 : bits)) - 1;
        if (value >= min_value && value <= max_value) {
            if (is_short_branch(fixup) && value == 0) {
                reject_fixup(diag::relocation_out_of_range, fixup,
                             "a short branch cannot target the next instruction (displacement 0); use the size .w, or "
                             "remove the branch");
            }
        } else if (object::is_relative(fixup.kind)) {
            reject_fixup(
                diag::relocation_out_of_range, fixup,
                fmt::format("{} is out of range by {}: the displacement is {}, and the range of {} bits is {} to {}",
                            describe_target(fixup),
                            format_count(value < 0 ? min_value - value : value - max_value, "byte"), value, bits,
                            min_value, max_value));
        } else {
            reject_fixup(diag::relocation_out_of_range, fixup,
                         fmt::format("{} is out of range: ${:X} does not fit in {} {}bits", describe_target(fixup),
                                     static_cast<u32>(value), bits, object::is_signed(fixup.kind) ? "signed " : ""));
        }
    }

    bool is_short_branch(const object::Fixup& fixup) const {
        return context_.program.cpu == Cpu::m68000 && fixup.kind == object::FixupKind::relative8 &&
               fixup.offset % 2 == 1 && bytes_[fixup.offset - 1] >> 4 == 6;
    }

    LinkContext& context_;
    const InputSection& input_;
    u8* bytes_;
};

/// Validates the entry point and stores it in the program, or in the initial JMP of a TOS program.
void set_entry_point(LinkContext& context) {
    object::Program& program = context.program;
    const u32 entry = context.entry.get_address();
    if (context.has_explicit_entry && program.cpu == Cpu::m68000 && entry % 2 != 0)
        fail(diag::invalid_entry_point,
             "the entry point ${:X} is odd, but 68000 instructions must be at even addresses", entry);
    if (program.cpu == Cpu::z80 && entry > 0xFFFF)
        fail(diag::invalid_entry_point, "the entry point ${:X} is above the highest Z80 address, $FFFF", entry);
    if (!program.relocatable) {
        program.entry = entry;
        if (entry >= object::paged_address && context.entry.bank != 0) program.entry_bank = context.entry.bank;
    } else if (context.jumps_to_entry) {
        constexpr u32 jmp_absolute = 0x4EF9;
        store_be(program.segments.front().bytes.data(), jmp_absolute, 2);
        store_be(program.segments.front().bytes.data() + 2, entry, 4);
        program.relocations.push_back(2);
    }
}

}  // namespace

void apply_relocations(LinkContext& context) {
    object::Program& program = context.program;
    const std::vector<std::size_t> segment_indices =
        program.relocatable ? std::vector<std::size_t>() : make_segments(context);
    for (object::Segment& segment : program.segments) {
        if (segment.kind != object::SectionKind::bss) segment.bytes.resize(segment.size);
    }
    for (std::size_t i = 0; i < context.inputs.size(); ++i) {
        InputSection& input = context.inputs[i];
        if (!input.is_live || input.section->bytes.empty()) continue;
        object::Segment& segment =
            program.segments[program.relocatable ? static_cast<std::size_t>(input.section->kind) : segment_indices[i]];
        u8* bytes = segment.bytes.data() + (input.address - segment.address);
        std::ranges::copy(input.section->bytes, bytes);
        RelocationWriter writer(context, input, bytes);
        for (const object::Fixup& fixup : input.section->fixups) writer.apply_fixup(fixup);
        if (!input.section->lines.empty()) input.relocated_bytes.assign(bytes, bytes + input.section->bytes.size());
    }
    set_entry_point(context);
    if (!std::ranges::is_sorted(program.relocations)) std::ranges::sort(program.relocations);
    const auto overlap = std::ranges::adjacent_find(program.relocations, [](u32 a, u32 b) { return b - a < 4; });
    if (overlap != program.relocations.end())
        fail(diag::tos_relocation, "two relocated longs overlap at ${:X}, which TOS cannot apply", *overlap);
}

}  // namespace wick::linker
