#include "support/platform/zeroed_mapping.hpp"

#include <new>

#include "support/platform/windows/win32.hpp"

namespace wick {

ZeroedMapping::ZeroedMapping(std::size_t size)
    : data_(static_cast<std::uint8_t*>(::VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE))),
      size_(size) {
    if (data_ == nullptr) throw std::bad_alloc();
}

ZeroedMapping::~ZeroedMapping() { ::VirtualFree(data_, 0, MEM_RELEASE); }

}  // namespace wick
