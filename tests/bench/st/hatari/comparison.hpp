#pragma once

#include <memory>
#include <string>
#include <vector>

#include "linker/object/media.hpp"
#include "tests/harness/hatari.hpp"

namespace wick::test {

/// A program that includes tests/data/probes/hatari/prelude.i. Its symbol STE is 1 on an STE and 0 on an ST.
struct Probe {
    std::string source;
    Model model = Model::st;
    std::vector<std::string> defines;
    bool monochrome = false;
    u32 row_count = 0;  ///< the number of rows of the last frame to compare, at Hatari's picture size
    std::shared_ptr<const linker::object::Floppy> disk;  ///< for drive A, or null
};

struct ProbeResult {
    std::vector<Cycles> intervals;  ///< the cycles between consecutive calls of `mark`
    Bytes memory;                   ///< the probe's work area and its results
    Picture picture;
};

struct Comparison {
    ProbeResult wick;
    ProbeResult hatari;

    /// Returns a description of the first difference between the two results, or "" if there is none.
    std::string describe_difference() const;
};

/// Returns a source that includes the probe `name` from tests/data/probes/hatari.
std::string make_probe_source(const std::string& name);
/// Runs `probe` in wick only.
ProbeResult run_probe(const Probe& probe);
Comparison compare_with_hatari(const Probe& probe);

}  // namespace wick::test
