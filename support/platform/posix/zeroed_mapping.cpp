#include "support/platform/zeroed_mapping.hpp"

#include <sys/mman.h>

#include <new>

namespace wick {

ZeroedMapping::ZeroedMapping(std::size_t size)
    : data_(
          static_cast<std::uint8_t*>(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
      size_(size) {
    if (data_ == MAP_FAILED) throw std::bad_alloc();
#ifdef MADV_NOHUGEPAGE
    // The kernel takes longer to clear one huge page than a small test takes to run.
    madvise(data_, size_, MADV_NOHUGEPAGE);
#endif
}

ZeroedMapping::~ZeroedMapping() { munmap(data_, size_); }

}  // namespace wick
