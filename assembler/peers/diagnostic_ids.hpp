#pragma once

#include "linker/diagnostic_ids.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(invalid_linker_script);
/// The arguments are not a valid command line of the other tool.
WICK_DIAGNOSTIC(invalid_peer_arguments);
/// The other tool has the option, but wick cannot honour it.
WICK_DIAGNOSTIC(unsupported_peer_option);

}  // namespace wick::diag
