#include "support/platform/heap.hpp"

#include <atomic>
#include <cstdint>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace wick {

void use_huge_pages() {
#ifdef __GLIBC__
    static std::atomic_flag has_run;
    if (has_run.test_and_set()) return;
    constexpr int huge_page_size = 2 << 20, block_size = 30 << 20, mmap_threshold = 128 << 10;
    // Grow the heap by allocating and freeing two blocks. malloc uses free space at the top of the heap before it
    // considers mmap, whatever the size, and the trim threshold keeps that space.
    mallopt(M_MMAP_THRESHOLD, block_size + huge_page_size);
    mallopt(M_TRIM_THRESHOLD, 3 * block_size);
    char* const first = static_cast<char*>(std::malloc(block_size));
    void* const second = std::malloc(block_size);
    mallopt(M_MMAP_THRESHOLD, mmap_threshold);
    // The part of `first` before the first huge page stays allocated and untouched, so that no allocation lands there.
    const std::size_t padding_size = huge_page_size - reinterpret_cast<std::uintptr_t>(first) % huge_page_size;
    const bool is_contiguous =
        first != nullptr &&
        reinterpret_cast<std::uintptr_t>(second) - reinterpret_cast<std::uintptr_t>(first) < block_size + 64;
    if (is_contiguous) madvise(first + padding_size, 2 * block_size - padding_size, MADV_HUGEPAGE);
    std::free(second);
    [[maybe_unused]] static void* volatile padding = nullptr;
    padding = std::realloc(first, is_contiguous ? padding_size : 1);
#endif
}

}  // namespace wick
