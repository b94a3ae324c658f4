#pragma once

#include <functional>

#include "linker/object/program.hpp"

namespace wick::bench::debug {

/// Returns whether any two spans of `lines`, which is sorted by address, describe the same byte.
bool has_overlapping_lines(std::span<const linker::object::LineSpan> lines);

/// Partitions the lines and labels of a program whose parts share addresses into layers without overlaps. The first
/// layer has everything that is not shared and, at shared addresses, prefers the lines that satisfy `is_loaded`.
std::vector<linker::object::DebugInfo> split_into_layers(
    const linker::object::DebugInfo& debug, const std::function<bool(const linker::object::LineSpan&)>& is_loaded);

}  // namespace wick::bench::debug
