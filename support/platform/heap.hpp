#pragma once

namespace wick {

/// Makes the next 60 MiB of the heap use huge pages, where the system offers them. The page faults of a large assembly
/// otherwise take a fifth of its time. Memory is then committed 2 MiB at a time, so call it only when the process is
/// about to use that much. Only the first call has an effect.
void use_huge_pages();

}  // namespace wick
