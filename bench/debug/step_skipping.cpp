// The fast path of RuntimeChecker. After `check_step` has examined an instruction or an access, the CheckCache records
// whether it needs to do so again. Other steps at most change the call stack.
#include <algorithm>

#include "bench/debug/runtime_checker.hpp"

namespace wick::bench::debug {
namespace {

// An instruction's properties are the mask of the register units that it does not use, and then a bit for each
// CodeRegion.
constexpr unsigned region_shift = FirmwareRegisterTracker::mask_bits;
constexpr u64 all_units_mask = (u64{1} << region_shift) - 1;

/// Returns the first of the steps from `step` to `end` that is not a cached, plain instruction that keeps SP at `sp`,
/// or that is in `excluded_range`.
template <bool HasExcludedRange>
const Step* find_unskippable_step(const Step* step, const Step* end, u32 sp, CheckCache::InstructionFilter filter,
                                  MemoryRange excluded_range) {
#pragma GCC unroll 4
    for (; step != end; ++step) {
        if (step->sp != sp || step->kind != StepKind::plain || !filter.accepts(step->pc)) break;
        if (HasExcludedRange && excluded_range.contains(step->pc)) break;
    }
    return step;
}

}  // namespace

u64 RuntimeChecker::get_required_properties() const {
    return u64{1} << (region_shift + std::to_underlying(region_)) | registers_.compute_stale_mask();
}

void RuntimeChecker::cache_instruction(LinearAddress pc, const Machine& machine) {
    static_assert(region_shift + 3 == CheckCache::property_count);
    const ByteState state = get_byte_state(pc);
    region_ = rom_.contains(pc)                       ? CodeRegion::rom
              : state == ByteState::executable_binary ? CodeRegion::binary
                                                      : CodeRegion::program;
    const u64 required_properties = get_required_properties();
    if (cache_.make_filter(required_properties).accepts(pc)) return;
    if (region_ == CodeRegion::rom) return cache_.add_instruction(pc, 0, required_properties | all_units_mask);
    if (state == ByteState::data || state == ByteState::uninitialized) return;
    const bool may_be_zeros = state == ByteState::initialized && map_->get_cpu() == Cpu::m68000;
    if (may_be_zeros && is_zero_word(machine, pc)) return;
    // Decoding is slow, so it waits until a unit is stale.
    const bool is_decoded = (required_properties & all_units_mask) != 0;
    const u64 unused_units = is_decoded ? all_units_mask & ~registers_.compute_usage_mask(machine, pc) : 0;
    cache_.add_instruction(pc, is_decoded || may_be_zeros ? 2 : 1,
                           (required_properties & ~all_units_mask) | unused_units);
}

void RuntimeChecker::cache_accesses(std::span<const MemoryAccess> accesses) {
    for (const MemoryAccess& access : accesses) {
        for (LinearAddress address = access.address; address < access.address + access.size; ++address) {
            const ByteState state = get_byte_state(address);
            const bool is_write_clean = state == ByteState::initialized && !rom_.contains(address) &&
                                        address != VideoFaultDetector::sync_mode_register;
            const u8 flags = (state != ByteState::uninitialized ? CheckCache::clean_read : 0) |
                             (is_write_clean ? CheckCache::clean_write : 0);
            cache_.set_flags(address, registers_.is_saved_register_address(address) ? 0 : flags);
        }
    }
}

/// Processes the steps from `first` that need no check, and returns the index of the next. The accesses of the steps
/// before `end` must be clean.
[[gnu::flatten]] std::size_t RuntimeChecker::skip_cached_steps(const StepBatch& batch, std::size_t first,
                                                               std::size_t end, const Machine& machine) {
    if (is_executing_data_ || unmatched_return_) return first;
    CheckCache::InstructionFilter filter = cache_.make_filter(get_required_properties());
    const Step* const steps = batch.steps.data();
    std::size_t index = first;
    for (u32 sp = batch.get_sp_before(first); index < end && !unmatched_return_; sp = steps[index++].sp) {
        const MemoryRange return_range = calls_.get_jump_return_range(sp);
        const std::size_t run_start = index;
        index = (return_range.size == 0
                     ? find_unskippable_step<false>(steps + index, steps + end, sp, filter, return_range)
                     : find_unskippable_step<true>(steps + index, steps + end, sp, filter, return_range)) -
                steps;
        const bool is_cached = index < end && filter.accepts(steps[index].pc);
        // The last skipped step may have jumped to a return address or into the ROM.
        if (index != run_start && (!is_cached || return_range.size != 0)) {
            const LinearAddress pc = batch.get_pc_after(index - 1);
            if (return_range.contains(pc) || registers_.is_frame_boundary(steps[index - 1], pc)) {
                --index;
                break;
            }
        }
        if (!is_cached || steps[index].kind > StepKind::subroutine_return) break;

        const Step& step = steps[index];
        const LinearAddress next_pc = batch.get_pc_after(index);
        update_call_stack(step, sp, next_pc);
        stack_.track_step(step, sp, machine);
        if (registers_.is_frame_boundary(step, next_pc)) {
            registers_.track_control_flow(batch, index, machine);
            filter = cache_.make_filter(get_required_properties());
        }
    }
    if (index != first && region_ != CodeRegion::rom) set_last_step(batch, index - 1);
    return index;
}

void RuntimeChecker::check_uncached_steps(const StepBatch& batch, const Machine& machine) {
    // A revocation repeats the search for an unclean access, so the search is bounded.
    constexpr std::size_t max_search_length = 256;
    const std::span<const MemoryAccess> accesses = batch.accesses;
    // The accesses from `first_access` to `clean_end` are clean. Those before it belong to processed steps.
    std::size_t first_access = 0, clean_end = 0;
    std::size_t clean_step_end = 0;   // the step of the access at `clean_end`
    bool is_search_complete = false;  // the access at `clean_end` is unclean, or there is none
    for (std::size_t index = 0;;) {
        if (!is_search_complete && (clean_end == first_access || clean_step_end == index)) {
            const std::span searched =
                accesses.subspan(clean_end, std::min(accesses.size() - clean_end, max_search_length));
            const std::size_t clean_count = cache_.find_unclean_access(searched);
            clean_end += clean_count;
            is_search_complete = clean_count < max_search_length;
        }
        clean_step_end = clean_end < accesses.size() ? accesses[clean_end].step_index : ~std::size_t{0};
        index = skip_cached_steps(batch, index, std::min(clean_step_end, batch.steps.size()), machine);
        if (index == batch.steps.size()) return;
        if (index == clean_step_end && !is_search_complete) continue;

        const auto step_begin = std::ranges::lower_bound(accesses.begin() + first_access, accesses.begin() + clean_end,
                                                         index, {}, &MemoryAccess::step_index);
        const auto step_end = std::find_if(step_begin, accesses.end(),
                                           [&](const MemoryAccess& access) { return access.step_index > index; });
        check_step(batch, index++, {step_begin, step_end}, machine);
        cache_accesses({step_begin, step_end});
        first_access = step_end - accesses.begin();
        if (cache_.take_revocation() || clean_end < first_access) {
            clean_end = first_access;
            is_search_complete = false;
        }
    }
}

}  // namespace wick::bench::debug
