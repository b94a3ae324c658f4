#include "bench/testing/variation.hpp"

#include <algorithm>
#include <bit>

#include "bench/testing/register_parts.hpp"
#include "bench/testing/sweep.hpp"

namespace wick::bench::testing {
namespace {

bool is_part_flipped(const RegisterPart& part, const BitFlip& flip) {
    return flip.is_register && part.whole_register.register_index == flip.target && (part.mask & flip.mask) != 0;
}

RegisterPart find_flipped_part(const BitFlip& flip, const Machine& machine) {
    const std::vector<RegisterPart> parts = list_register_parts(machine);
    return *std::ranges::find_if(parts, [&](const RegisterPart& part) { return is_part_flipped(part, flip); });
}

}  // namespace

void randomize_variation(Variation& variation, u64& random_bits) {
    for (BitFlip& flip : variation) {
        random_bits = mix_bits(random_bits);
        flip.mask &= static_cast<u32>(random_bits);
    }
    std::erase_if(variation, [](const BitFlip& flip) { return flip.mask == 0; });
}

Variation minimize_variation(const Variation& variation, const Machine& machine,
                             const std::function<bool(const Variation&)>& causes_failure) {
    const std::vector<RegisterPart> parts = list_register_parts(machine);
    Variation remaining;
    for (const BitFlip& flip : variation) {
        if (!flip.is_register) remaining.push_back(flip);
        for (const RegisterPart& part : parts) {
            if (is_part_flipped(part, flip)) remaining.push_back({flip.target, flip.mask & part.mask, true});
        }
    }

    int attempts_left = 200;
    for (std::ptrdiff_t chunk_size = std::ssize(remaining); chunk_size > 1;) {
        chunk_size = (chunk_size + 1) / 2;
        // Chunks are removed from the end first, so that the first of several causes is the one that is reported.
        for (std::ptrdiff_t end = std::ssize(remaining); end > 0 && attempts_left > 0; end -= chunk_size) {
            Variation candidate = remaining;
            candidate.erase(candidate.begin() + std::max<std::ptrdiff_t>(end - chunk_size, 0), candidate.begin() + end);
            if (candidate.empty()) continue;
            --attempts_left;
            if (causes_failure(candidate)) remaining = std::move(candidate);
        }
    }
    return remaining;
}

std::string format_flip_location(const BitFlip& flip, const session::Session& session) {
    if (flip.is_register) return find_flipped_part(flip, session.get_machine()).format_name(session.get_cpu());
    return "the byte at " + session.get_symbols().format_address_with_symbol(flip.target);
}

std::string format_flip_value(const BitFlip& flip, const Machine& machine) {
    if (!flip.is_register) return fmt::format("${:02X}", machine.peek_byte(flip.target));
    const u32 mask = find_flipped_part(flip, machine).mask;
    const u32 value = (machine.get_register(flip.target) & mask) >> std::countr_zero(mask);
    return std::has_single_bit(mask) ? std::to_string(value) : fmt::format("${:02X}", value);
}

void append_assignments(session::RunRequest& request, const Variation& variation, session::Session& session) {
    Machine& machine = session.get_machine();
    for (const BitFlip& flip : variation) {
        session::Cell cell;
        if (flip.is_register) {
            cell = find_flipped_part(flip, machine).whole_register;
        } else {
            const u32 address = session.get_symbols().to_cpu_address(flip.target);
            const bool is_paged_in = machine.translate_address(address) == flip.target;
            cell.address = {address, is_paged_in ? no_bank : static_cast<Bank>(flip.target >> 16)};
        }
        const auto is_replaced = [&](const session::Assignment& other) {
            return other.cell.register_index && find_shared_bits(other.cell, cell, machine) == other.cell.get_mask();
        };
        std::erase_if(request.assignments, is_replaced);
        request.assignments.push_back({cell, cell.read_value(machine)});
    }
}

}  // namespace wick::bench::testing
