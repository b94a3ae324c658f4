#include "support/platform/process.hpp"

#include <sched.h>

#include <algorithm>
#include <thread>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace wick {

void initialize_process() {
#ifdef __GLIBC__
    // With a fixed threshold, the buffers that a growing vector frees are returned to the operating system.
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
#endif
}

int count_available_cores() {
#ifdef __linux__
    cpu_set_t affinity_mask;
    if (::sched_getaffinity(0, sizeof affinity_mask, &affinity_mask) == 0) return CPU_COUNT(&affinity_mask);
#endif
    return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

}  // namespace wick
