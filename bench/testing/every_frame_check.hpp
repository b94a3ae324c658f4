// The keys `every_frame` and `frame_marker`.
#pragma once

#include "bench/testing/file_check.hpp"

namespace wick::bench::testing {

void parse_every_frame_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_frame_marker_key(const TomlValue& value, const session::Session& session, Plan& plan);
std::unique_ptr<FileCheck> make_every_frame_file_check(const Plan& plan);

}  // namespace wick::bench::testing
