// The parts that several JSON reports share.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/diagnostics.hpp"

namespace wick::bench::report {

using Json = nlohmann::ordered_json;

Json make_diagnostics_json(const std::vector<Diagnostic>& diagnostics);
/// Returns `json` as indented text, with a final newline.
std::string dump_json(const Json& json);

}  // namespace wick::bench::report
