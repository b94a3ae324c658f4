#pragma once

#include <algorithm>
#include <map>

#include "linker/object/extent.hpp"

namespace wick::linker::object {

/// The set of unreserved addresses, stored as sorted, disjoint gaps.
class FreeSpace {
public:
    void reserve_extent(Extent extent);
    /// Calls `visitor` for each gap within `window`, in ascending order, until it returns true.
    template <typename Visitor>
    void visit_gaps(Extent window, Visitor visitor) const {
        if (window.start >= window.end) return;
        for (auto gap = gaps_.upper_bound(window.start); gap != gaps_.end() && gap->second < window.end; ++gap) {
            if (visitor(Extent{std::max(gap->second, window.start), std::min(gap->first, window.end)})) return;
        }
    }
    Extent find_largest_gap(Extent window) const;
    u64 count_free_bytes(Extent window) const;
    bool is_free(Extent extent) const { return count_free_bytes(extent) == extent.size(); }

private:
    std::map<u64, u64> gaps_{{u64{1} << 32, 0}};  ///< maps each gap's end to its start
};

}  // namespace wick::linker::object
