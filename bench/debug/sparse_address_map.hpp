#pragma once

#include <array>
#include <memory>
#include <vector>

#include "support/target.hpp"

namespace wick::bench::debug {

/// A sparse array with a value for each linear address. Pages are allocated when they are first modified.
template <typename Value>
class SparseAddressMap {
public:
    static constexpr u32 page_size = 0x1000;
    using Page = std::array<Value, page_size>;

    SparseAddressMap() = default;
    SparseAddressMap(const SparseAddressMap& other) {
        for (u32 page = 0; page < page_count; ++page) {
            if (other.pages_[page]) pages_[page] = std::make_unique<Page>(*other.pages_[page]);
        }
    }
    SparseAddressMap& operator=(const SparseAddressMap&) = delete;

    Value& operator[](LinearAddress linear_address) { return get_page(linear_address)[linear_address % page_size]; }

    Page& get_page(LinearAddress linear_address) {
        std::unique_ptr<Page>& page = pages_[get_page_index(linear_address)];
        if (!page) [[unlikely]] {
            page = std::make_unique<Page>();
        }
        return *page;
    }

    Value get_value(LinearAddress linear_address) const {
        const std::unique_ptr<Page>& page = pages_[get_page_index(linear_address)];
        return page ? (*page)[linear_address % page_size] : Value{};
    }

private:
    static constexpr u32 page_count = 0x1000;  // the 68000 has 24 address lines

    static constexpr u32 get_page_index(LinearAddress linear_address) {
        return linear_address / page_size % page_count;
    }

    std::vector<std::unique_ptr<Page>> pages_{page_count};
};

}  // namespace wick::bench::debug
