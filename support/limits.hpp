#pragma once

#include <cstddef>
#include <cstdint>

/// Resource limits. Input that exceeds one gets an error that names it. docs/limits.md lists them for users.
namespace wick::limits {

// A fuzzer would otherwise spend its time on loops that run to their limits.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr std::int64_t million = 1000;
#else
constexpr std::int64_t million = 1'000'000;
#endif

constexpr std::size_t file_size = std::size_t{256} << 20;
constexpr std::size_t unpacked_size = std::size_t{16} << 20;
constexpr std::size_t output_size = std::size_t{16} << 20;
constexpr std::size_t picture_pixels = std::size_t{16} << 20;

constexpr int include_depth = 64;
constexpr int macro_depth = 1000;
/// Includes, macro calls and repeats together.
constexpr int nesting_depth = 2500;
constexpr int expression_depth = 256;
constexpr int passes = 100;
constexpr unsigned sections = 200'000;
constexpr unsigned errors = 50;
/// Statements executed in one pass, in addition to an amount proportional to the size of the sources. An expensive
/// statement counts as several.
constexpr std::int64_t expansion = 50 * million;
/// All passes together may execute this many times the statements of one pass.
constexpr std::int64_t total_expansion_factor = 4;
/// Bytes of macro and define expansions, and of their parsed statements, that are in memory at one time.
constexpr std::size_t expanded_text = std::size_t{256} << 20;

/// Changes of the sound registers in one recording, and bytes of DMA samples.
constexpr std::size_t sound_events = 32 * million;
constexpr std::size_t sound_sample_bytes = std::size_t{512} << 20;
constexpr std::int64_t audio_seconds = 3600;

constexpr std::int64_t lua_instructions = 5000 * million;
constexpr std::int64_t lua_memory = std::int64_t{512} << 20;

}  // namespace wick::limits
