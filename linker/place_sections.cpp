// Assigns an address to every section. A TOS program is laid out sequentially. Otherwise the fixed sections are
// reserved and the others are allocated next-fit in layout order, or, if that fails, in order of decreasing size.

#include <algorithm>

#include "linker/context.hpp"
#include "linker/diagnostic_ids.hpp"
#include "linker/formats/diagnostic_ids.hpp"
#include "linker/object/free_space.hpp"
#include "support/limits.hpp"
#include "support/message_format.hpp"

namespace wick::linker {
namespace {

constexpr u32 page_size = 256;
constexpr u32 first_uncontended = 0x8000;
/// The lowest address for automatic placement. Below it are the screen, the system variables and the loader.
constexpr u32 min_automatic_address = 0x6000;

object::Extent get_section_extent(const InputSection& input) {
    return object::make_extent(input.address, input.get_bank(), input.size());
}

std::string format_section_range(const InputSection& input) {
    const std::string range = fmt::format("${:04X}-${:04X}", input.address, u64{input.address} + input.size() - 1);
    return input.get_bank() == no_bank ? range : fmt::format("{} in bank {}", range, input.get_bank());
}

bool crosses_boundary(u64 start, u32 size, u32 boundary) { return start % boundary + size > boundary; }

u32 get_alignment(const InputSection& input) {
    return std::max(input.section->placement.alignment, input.object->cpu == Cpu::m68000 ? 2U : 1U);
}

/// Returns whether `input` is in contended memory: the odd banks on the 128K and +2, banks 4 to 7 on the +2A and +3,
/// and none on the Pentagon.
bool is_contended(const InputSection& input, std::optional<Model> model) {
    if (model == Model::pentagon) return false;
    if (input.get_bank() == no_bank) return get_section_extent(input).overlaps(object::get_bank_extent(5));
    return model == Model::plus3 ? input.get_bank() >= 4 : input.get_bank() % 2 == 1;
}

/// Returns the sections without a fixed address, sorted by kind (code, data, bss), then by first use of their name.
std::vector<InputSection*> sort_by_layout_order(LinkContext& context) {
    std::unordered_map<std::string_view, std::size_t> ranks;
    for (const InputSection& input : context.inputs) {
        if (input.size() != 0) ranks.try_emplace(input.section->name, ranks.size());
    }
    std::vector<std::tuple<object::SectionKind, std::size_t, InputSection*>> sort_keys;
    for (InputSection& input : context.inputs) {
        if (!input.is_live || input.section->placement.address) continue;
        sort_keys.emplace_back(input.section->kind, ranks[input.section->name], &input);
    }
    std::ranges::sort(sort_keys);
    std::vector<InputSection*> inputs;
    inputs.reserve(sort_keys.size());
    for (const auto& key : sort_keys) inputs.push_back(std::get<InputSection*>(key));
    return inputs;
}

bool is_entry_at_first_byte(const LinkContext& context, std::span<InputSection* const> order) {
    if (context.entry.offset != 0) return false;
    for (const InputSection* input : order) {
        if (input == context.entry.input) return true;
        if (input->size() != 0) break;
    }
    return context.entry.input == nullptr;
}

/// Derives the segments of a TOS program from the addresses of its sections, which are in the order code, data, bss.
void adopt_tos_addresses(LinkContext& context) {
    std::array<u64, 4> boundaries{};  // the start of each segment, and the end of the last
    for (InputSection& input : context.inputs) {
        input.address = input.section->placement.address.value_or(0);
        u64& end = boundaries.at(static_cast<std::size_t>(input.section->kind) + 1);
        if (input.size() != 0) end = std::max(end, object::align_up(u64{input.address} + input.size(), 2));
    }
    for (std::size_t kind = 0; kind < 3; ++kind) {
        boundaries[kind + 1] = std::max(boundaries[kind + 1], boundaries[kind]);
        context.program.segments.push_back({static_cast<u32>(boundaries[kind]), no_bank,
                                            static_cast<object::SectionKind>(kind),
                                            static_cast<u32>(boundaries[kind + 1] - boundaries[kind])});
    }
    if (boundaries.back() > limits::output_size)
        fail(diag::image_too_large, "the program exceeds the size limit of {} MiB", limits::output_size >> 20);
    for (const InputSection& input : context.inputs) {
        if (input.size() != 0 && input.address < boundaries.at(static_cast<std::size_t>(input.section->kind)))
            context.add_error(
                diag::section_constraint, input,
                "is before the end of the previous segment; a TOS program has its code, data and bss in that order");
    }
}

void place_tos_sections(LinkContext& context) {
    if (context.options.is_preplaced) return adopt_tos_addresses(context);
    for (InputSection& input : context.inputs) {
        const object::Placement& placement = input.section->placement;
        input.address = placement.address.value_or(0);
        if (!input.is_live || input.size() == 0) continue;
        if (placement.address) {
            context.add_error(diag::tos_fixed_address, input,
                              "has a fixed address, which a TOS program cannot have; remove the ORG, or write a .bin");
        } else if (placement.bank != no_bank || placement.within_page) {
            context.add_error(
                diag::tos_fixed_address, input,
                "has a bank or page constraint, which a TOS program cannot meet, because TOS chooses the load address");
        }
    }
    const std::vector<InputSection*> order = sort_by_layout_order(context);
    context.throw_if_errors();
    context.jumps_to_entry = !is_entry_at_first_byte(context, order);
    if (context.jumps_to_entry && context.entry.input == nullptr) {
        fail(diag::invalid_entry_point,
             "the entry point of a TOS program must be a label, because TOS chooses the load address");
    }
    constexpr u32 jump_size = 6;
    u64 size = context.jumps_to_entry ? jump_size : 0;
    u32 start = 0;
    auto next = order.begin();
    for (const object::SectionKind kind :
         {object::SectionKind::code, object::SectionKind::data, object::SectionKind::bss}) {
        for (; next != order.end() && (*next)->section->kind == kind; ++next) {
            // TOS guarantees only an even load address, so a larger alignment is relative to the segment's start.
            size = object::align_up(size, get_alignment(**next));
            (*next)->address = static_cast<u32>(start + size);
            size += (*next)->size();
            if (start + size <= limits::output_size) continue;
            context.add_error(
                diag::image_too_large, **next,
                fmt::format("makes the program exceed the size limit of {} MiB", limits::output_size >> 20));
            return;
        }
        context.program.segments.push_back({start, no_bank, kind, static_cast<u32>(object::align_up(size, 2))});
        start += context.program.segments.back().size;
        size = 0;
    }
}

void check_fixed_section(LinkContext& context, const InputSection& input) {
    const object::Placement& placement = input.section->placement;
    const u64 address_space_end = u64{1} << (context.program.cpu == Cpu::z80 ? 16 : 32);
    const u64 end = u64{input.address} + input.size();
    const auto report_violation = [&](DiagnosticId id, const std::string& reason) {
        context.add_error(id, input, fmt::format("at {} {}", format_section_range(input), reason));
    };
    if (end > address_space_end) {
        report_violation(diag::section_does_not_fit, fmt::format("extends {} past the end of the address space",
                                                                 format_count(end - address_space_end, "byte")));
    } else if (placement.bank != no_bank && crosses_boundary(input.address, input.size(), object::bank_size)) {
        report_violation(
            diag::section_does_not_fit,
            fmt::format("extends {} past the end of its bank",
                        format_count(input.address % object::bank_size + input.size() - object::bank_size, "byte")));
    } else if (placement.alignment > 1 && input.address % placement.alignment != 0) {
        report_violation(diag::section_constraint,
                         fmt::format("is not aligned to its required {} bytes", placement.alignment));
    } else if (placement.within_page && crosses_boundary(input.address, input.size(), page_size)) {
        report_violation(diag::section_constraint, "crosses a 256-byte boundary, but has the 'page' constraint");
    }
}

/// Sorts `fixed` by address, and reports overlaps between sections of different objects in one sweep.
void check_overlaps(LinkContext& context, std::vector<const InputSection*>& fixed) {
    std::ranges::stable_sort(fixed, {}, &InputSection::get_linear_address);
    const InputSection* furthest = nullptr;
    for (const InputSection* input : fixed) {
        if (furthest != nullptr && furthest->object != input->object &&
            get_section_extent(*furthest).end > input->get_linear_address()) {
            const u64 overlap_size = std::min(get_section_extent(*furthest).end, get_section_extent(*input).end) -
                                     input->get_linear_address();
            context.add_error(diag::section_overlap, *input,
                              fmt::format("at {} overlaps section '{}' by {}", format_section_range(*input),
                                          furthest->section->name, format_count(overlap_size, "byte")));
            context.add_note(
                *furthest->object, furthest->section->source,
                fmt::format("section '{}' is at {}", furthest->section->name, format_section_range(*furthest)));
        }
        if (furthest == nullptr || get_section_extent(*input).end > get_section_extent(*furthest).end) furthest = input;
    }
}

/// Allocates addresses for the sections without a fixed address.
class SectionAllocator {
public:
    SectionAllocator(const LinkContext& context, object::FreeSpace space, u32 origin, bool uses_paging)
        : context_(context), space_(std::move(space)), origin_(origin), uses_paging_(uses_paging) {}

    /// Places each section of `order` after the previous one, or else in the first gap that fits. Returns the first
    /// section that does not fit, or null.
    InputSection* allocate_sections(std::span<InputSection* const> order) {
        for (InputSection* input : order) {
            const object::Extent window = get_allowed_range(*input);
            u64& next = next_addresses_.try_emplace(input->get_bank(), input->get_bank() == no_bank ? origin_ : 0)
                            .first->second;
            std::optional<u64> found = find_first_fit(*input, {std::max(next, window.start), window.end});
            if (!found) found = find_first_fit(*input, window);
            if (!found && input->size() != 0) return input;
            const u64 start = found.value_or(window.start);
            input->address = static_cast<u32>(input->get_bank() == no_bank ? start : start & 0xFFFF);
            space_.reserve_extent(get_section_extent(*input));
            next = start + input->size();
        }
        return nullptr;
    }

    std::string describe_allocation_failure(const InputSection& input) const {
        const object::Extent window = get_allowed_range(input);
        const u64 largest_gap_size = space_.find_largest_gap(window).size();
        const std::string range_text = input.get_bank() != no_bank
                                           ? fmt::format("bank {}", input.get_bank())
                                           : fmt::format("${:04X}-${:04X}", window.start, window.end - 1);
        const std::string reason = largest_gap_size < input.size()
                                       ? fmt::format("it is {} larger than the largest gap",
                                                     format_count(input.size() - largest_gap_size, "byte"))
                                       : "no gap meets its alignment or 'page' constraint";
        return fmt::format("({} bytes) does not fit in {}: {}", input.size(), range_text, reason);
    }

private:
    object::Extent get_allowed_range(const InputSection& input) const {
        if (context_.program.cpu == Cpu::m68000) return {origin_, origin_ + u64{limits::output_size}};
        if (input.get_bank() == 5) return {min_automatic_address, first_uncontended};
        if (input.get_bank() != no_bank) return object::get_bank_extent(input.get_bank());
        u32 start = context_.options.origin.value_or(min_automatic_address);
        if (input.section->placement.uncontended) start = std::max(start, first_uncontended);
        // In a program that uses paging, a section without a bank must be in memory that is never paged out.
        return {start, uses_paging_ && start < object::paged_address ? object::paged_address : 0x10000};
    }

    std::optional<u64> find_first_fit(const InputSection& input, object::Extent window) const {
        std::optional<u64> found;
        space_.visit_gaps(window, [&](object::Extent gap) {
            u64 start = object::align_up(gap.start, get_alignment(input));
            if (input.section->placement.within_page && crosses_boundary(start, input.size(), page_size)) {
                start = object::align_up(object::align_up(start, page_size), get_alignment(input));
            }
            if (start + input.size() <= gap.end) found = start;
            return found.has_value();
        });
        return found;
    }

    const LinkContext& context_;
    object::FreeSpace space_;
    u32 origin_;
    bool uses_paging_;
    std::map<Bank, u64> next_addresses_;
};

/// Checks the bank and page constraints. Returns whether the program uses paging.
bool check_banks_and_pages(LinkContext& context) {
    bool uses_paging = false;
    for (const InputSection& input : context.inputs) {
        if (!input.is_live || input.size() == 0) continue;
        if (input.section->placement.within_page && input.size() > page_size) {
            context.add_error(diag::section_constraint, input,
                              fmt::format("has the 'page' constraint, but is {} larger than a 256-byte page",
                                          format_count(input.size() - page_size, "byte")));
        }
        if (input.get_bank() != no_bank && context.program.cpu != Cpu::z80)
            context.add_error(diag::section_constraint, input,
                              "has a bank constraint, but 68000 programs have no banks");
        if (!object::is_paged_bank(input.get_bank())) continue;
        uses_paging = true;
        if (context.program.model == Model::spectrum48) {
            context.add_error(
                diag::section_constraint, input,
                fmt::format("is in bank {}, which the 48K does not have; pass --machine 128k", input.get_bank()));
        }
    }
    if (uses_paging && !context.program.model) context.program.model = Model::spectrum128;
    return uses_paging;
}

void place_absolute_sections(LinkContext& context) {
    const bool uses_paging = check_banks_and_pages(context);
    object::FreeSpace space;
    std::vector<const InputSection*> fixed;
    for (InputSection& input : context.inputs) {
        const std::optional<u32>& address = input.section->placement.address;
        input.address = address.value_or(0);
        if (!address || input.size() == 0) continue;
        check_fixed_section(context, input);
        space.reserve_extent(get_section_extent(input));
        fixed.push_back(&input);
    }
    check_overlaps(context, fixed);
    context.throw_if_errors();

    std::vector<InputSection*> order = sort_by_layout_order(context);
    const u32 lowest_fixed = fixed.empty() ? 0 : fixed.front()->address;
    const u32 origin =
        context.options.origin.value_or(context.program.cpu == Cpu::z80 ? first_uncontended : lowest_fixed);
    if (SectionAllocator(context, space, origin, uses_paging).allocate_sections(order) != nullptr) {
        // Layout order did not fit, so retry with the most constrained and largest sections first.
        std::ranges::stable_sort(order, std::greater{}, [](const InputSection* input) {
            const object::Placement& placement = input->section->placement;
            return std::tuple(placement.bank != no_bank, placement.uncontended, input->size());
        });
        SectionAllocator allocator(context, space, context.options.origin.value_or(0), uses_paging);
        if (const InputSection* unplaced_section = allocator.allocate_sections(order))
            context.add_error(diag::section_does_not_fit, *unplaced_section,
                              allocator.describe_allocation_failure(*unplaced_section));
        context.throw_if_errors();
    }

    for (const InputSection& input : context.inputs) {
        if (input.is_live && input.section->placement.uncontended && context.program.cpu == Cpu::z80 &&
            input.size() != 0 && is_contended(input, context.program.model)) {
            context.add_error(
                diag::section_constraint, input,
                fmt::format("must be uncontended, but {} is contended memory", format_section_range(input)));
        }
    }
}

}  // namespace

void place_sections(LinkContext& context) {
    context.program.relocatable ? place_tos_sections(context) : place_absolute_sections(context);
}

}  // namespace wick::linker
