// The keys `sound`, `sound_tolerance` and `sound_jitter`.
#pragma once

#include "bench/testing/file_check.hpp"

namespace wick::bench::testing {

void parse_sound_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_sound_tolerance_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_sound_jitter_key(const TomlValue& value, const session::Session& session, Plan& plan);
std::unique_ptr<FileCheck> make_sound_file_check(const Plan& plan);

}  // namespace wick::bench::testing
