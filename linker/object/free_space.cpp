#include "linker/object/free_space.hpp"

namespace wick::linker::object {

void FreeSpace::reserve_extent(Extent extent) {
    if (extent.size() == 0) return;
    auto gap = gaps_.upper_bound(extent.start);
    while (gap != gaps_.end() && gap->second < extent.end) {
        if (gap->second < extent.start) gaps_.emplace_hint(gap, extent.start, gap->second);
        if (gap->first > extent.end) {
            gap->second = extent.end;
            return;
        }
        gap = gaps_.erase(gap);
    }
}

Extent FreeSpace::find_largest_gap(Extent window) const {
    Extent largest_gap;
    visit_gaps(window, [&](Extent gap) {
        if (gap.size() > largest_gap.size()) largest_gap = gap;
        return false;
    });
    return largest_gap;
}

u64 FreeSpace::count_free_bytes(Extent window) const {
    u64 sum = 0;
    visit_gaps(window, [&](Extent gap) {
        sum += gap.size();
        return false;
    });
    return sum;
}

}  // namespace wick::linker::object
