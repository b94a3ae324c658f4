#pragma once

#include <array>

#include "support/bytes.hpp"

namespace wick::assembler::isa {

/// A vector with inline storage: the subset of C++26's `std::inplace_vector` that Instruction needs.
template <typename T, std::size_t Capacity>
class FixedVector {
public:
    /// Throws `std::out_of_range` if the vector is full.
    constexpr T& push_back(const T& element) { return elements_.at(size_++) = element; }

    constexpr std::size_t size() const { return size_; }
    constexpr bool empty() const { return size_ == 0; }
    constexpr const T* begin() const { return elements_.data(); }
    constexpr const T* end() const { return elements_.data() + size_; }
    constexpr const T& back() const { return elements_[size_ - 1]; }
    constexpr const T& operator[](std::size_t index) const { return elements_[index]; }

private:
    std::array<T, Capacity> elements_{};
    u8 size_ = 0;
};

}  // namespace wick::assembler::isa
