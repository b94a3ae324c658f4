#pragma once

#include <string>

#include "bench/spectrum/board.hpp"
#include "linker/formats/tap.hpp"

namespace wick::bench::firmware::basic {

/// Advances the tape past the next header that has `type` and `name`; an empty `name` matches any. Throws Error if the
/// rest of the tape has none.
linker::formats::TapeHeader find_tape_header(bench::spectrum::Board& board, linker::formats::TapeFileType type,
                                             std::string name);

}  // namespace wick::bench::firmware::basic
