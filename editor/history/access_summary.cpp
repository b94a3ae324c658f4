#include "editor/history/access_summary.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace wick::editor::history {
namespace {

constexpr u32 linear_address_bits = 24;
constexpr u32 summary_word_count = (3U << linear_address_bits) / 64;
constexpr u32 summary_words_per_page = 64;

constexpr u32 get_bit_index(AccessType type, LinearAddress address) {
    return u32{std::to_underlying(type)} << linear_address_bits | (address & ((1U << linear_address_bits) - 1));
}

}  // namespace

bool AccessSummary::has_access(AccessType type, bench::MemoryRange range) const {
    const u32 first = get_bit_index(type, range.start), last = first + range.size - 1;
    for (auto run = std::ranges::upper_bound(runs_, first / 64, {}, &Run::end_index);
         run != runs_.end() && run->first_index <= last / 64; ++run) {
        for (u32 index = std::max(run->first_index, first / 64); index < run->end_index && index <= last / 64;
             ++index) {
            u64 bits = run->bits;
            if (index == first / 64) bits &= ~u64{0} << first % 64;
            if (index == last / 64) bits &= ~u64{0} >> (63 - last % 64);
            if (bits != 0) return true;
        }
    }
    return false;
}

void AccessSummary::append_run(Run run) {
    if (!runs_.empty() && runs_.back().end_index == run.first_index && runs_.back().bits == run.bits) {
        runs_.back().end_index = run.end_index;
    } else if (run.bits != 0) {
        runs_.push_back(run);
    }
}

void AccessSummary::merge(const AccessSummary& other) {
    const std::vector<Run> own_runs = std::exchange(runs_, {});
    std::array<std::span<const Run>, 2> inputs{own_runs, other.runs_};
    for (u32 index = 0; index < summary_word_count;) {
        // The merged run ends where a run of either input starts or ends.
        Run merged{index, summary_word_count};
        for (std::span<const Run>& runs : inputs) {
            if (!runs.empty() && runs.front().end_index == index) runs = runs.subspan(1);
            if (runs.empty()) continue;
            const bool has_started = runs.front().first_index <= index;
            merged.end_index =
                std::min(merged.end_index, has_started ? runs.front().end_index : runs.front().first_index);
            if (has_started) merged.bits |= runs.front().bits;
        }
        append_run(merged);
        index = merged.end_index;
    }
    runs_.shrink_to_fit();
}

AccessSummaryBuilder::AccessSummaryBuilder()
    : words_(summary_word_count), is_page_used_(summary_word_count / summary_words_per_page) {}

void AccessSummaryBuilder::add_batch(const bench::debug::StepBatch& batch) {
    static_assert(std::to_underlying(AccessType::write) == std::to_underlying(bench::AccessKind::write) &&
                  std::to_underlying(AccessType::read) == std::to_underlying(bench::AccessKind::read));
    const auto set_bits = [words = words_.data(), is_page_used = is_page_used_.data()](u32 bit_index, u64 bits) {
        words[bit_index / 64] |= bits << bit_index % 64;
        is_page_used[bit_index / 64 / summary_words_per_page] = 1;
    };
    for (const bench::Step& step : batch.steps) set_bits(get_bit_index(AccessType::execute, step.pc), 1);
    // An access of two bytes is aligned, so both bits are in one word.
    for (const bench::MemoryAccess& access : batch.accesses)
        set_bits(get_bit_index(static_cast<AccessType>(access.kind), access.address), (1U << access.size) - 1);
}

AccessSummary AccessSummaryBuilder::take_summary() {
    AccessSummary summary;
    for (u32 page = 0; page < is_page_used_.size(); ++page) {
        if (std::exchange(is_page_used_[page], 0) == 0) continue;
        for (u32 index = page * summary_words_per_page; index < (page + 1) * summary_words_per_page; ++index) {
            if (words_[index] != 0) summary.append_run({index, index + 1, std::exchange(words_[index], 0)});
        }
    }
    summary.runs_.shrink_to_fit();
    return summary;
}

}  // namespace wick::editor::history
