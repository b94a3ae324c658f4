#pragma once

#include <cstddef>
#include <cstdint>

namespace wick {

/// An anonymous memory mapping that reads as zeros. A page uses no physical memory until it is accessed.
class ZeroedMapping {
public:
    /// Maps `size` bytes. Throws std::bad_alloc on failure.
    explicit ZeroedMapping(std::size_t size);
    ZeroedMapping(const ZeroedMapping&) = delete;
    ZeroedMapping& operator=(const ZeroedMapping&) = delete;
    ~ZeroedMapping();

    std::uint8_t* data() { return data_; }
    const std::uint8_t* data() const { return data_; }

private:
    std::uint8_t* data_;
    std::size_t size_;
};

}  // namespace wick
