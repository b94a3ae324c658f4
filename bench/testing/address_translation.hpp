#pragma once

#include <optional>
#include <vector>

#include "bench/session/symbols.hpp"

namespace wick::bench::testing {

/// Maps the addresses of one build of a program to those of another, by the labels that both have.
class AddressTranslation {
public:
    /// Both arguments must outlive the translation.
    AddressTranslation(const session::ProgramSymbols& source, const session::ProgramSymbols& destination);

    /// Returns the address that has the same offset from the nearest common label. An address outside both programs,
    /// such as the screen's, maps to itself. Returns nothing if the destination has no such byte.
    std::optional<LinearAddress> translate_address(LinearAddress address) const;

private:
    struct LabelPair {
        LinearAddress source = 0;
        LinearAddress destination = 0;
        bool is_local = false;
        u32 source_line = 0;
    };

    const session::ProgramSymbols& source_;
    const session::ProgramSymbols& destination_;
    std::vector<LabelPair> labels_;            ///< sorted by source address
    std::vector<LinearAddress> destinations_;  ///< the destination addresses of `labels_`, sorted
};

}  // namespace wick::bench::testing
