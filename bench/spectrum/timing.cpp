#include "bench/spectrum/timing.hpp"

#include <algorithm>

namespace wick::bench::spectrum {

Contention::Contention(const Timing& timing)
    : cycles_per_line_(timing.cycles_per_line),
      start_((timing.contended_banks == 0 ? timing.first_pixel : timing.first_contended) - max_overrun),
      end_(timing.first_pixel + (paper_lines - 1) * cycles_per_line_ + paper_cycles) {
    const auto compute_wait = [&](u32 cycle) {
        const u32 paper_cycle = cycle % cycles_per_line_ - max_overrun;
        return paper_cycle < paper_cycles ? timing.contention[paper_cycle % 8] : 0;
    };
    for (const u32 cycles : {1, 2, 5, 7}) {
        u8* const row = &waits_[get_row_offset(cycles)];
        for (u32 start = 0; start < cycles_per_line_; ++start) {
            for (u32 i = 0; i < cycles; ++i) row[start] += static_cast<u8>(compute_wait(start + row[start] + i));
        }
        for (u32 position = cycles_per_line_; position < row_size; position += cycles_per_line_)
            std::copy_n(row, std::min(cycles_per_line_, row_size - position), row + position);
    }
}

}  // namespace wick::bench::spectrum
