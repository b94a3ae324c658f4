// Parsers for the keys that define how long a test runs and what input the program receives.
#pragma once

#include "bench/testing/plan.hpp"

namespace wick::bench::testing {

void parse_frames_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_until_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_count_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_cycle_limit_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_call_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_keys_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_set_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_poke_key(const TomlValue& value, const session::Session& session, Plan& plan);
/// Parses `check`, which attaches the runtime checker to the run.
void parse_insert_disk_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_check_key(const TomlValue& value, const session::Session& session, Plan& plan);

}  // namespace wick::bench::testing
