#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

#include "support/bytes.hpp"

namespace wick::bench::firmware {

struct FirmwareLabel {
    std::string_view name;
    u32 address;
};

struct FirmwareSpan {
    u32 start;
    u32 size;
    bool is_code;
};

/// A firmware image that was assembled during the build: see cmake/Firmware.cmake.
struct FirmwareImage {
    u32 origin;
    ByteView bytes;                         ///< from the lowest address to the highest, with $FF in the gaps
    std::span<const FirmwareLabel> labels;  ///< sorted by name; local labels and constants are omitted
    std::span<const FirmwareSpan> spans;    ///< the ranges that hold code or data, in address order

    u32 get_label_address(std::string_view name) const {
        const auto label = std::ranges::lower_bound(labels, name, {}, &FirmwareLabel::name);
        if (label == labels.end() || label->name != name)
            throw std::logic_error("the firmware image has no label " + std::string(name));
        return label->address;
    }
};

}  // namespace wick::bench::firmware
