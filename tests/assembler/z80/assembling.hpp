#pragma once

#include <algorithm>

#include "tests/assembler/engine/sources.hpp"

namespace wick::test {

inline const assembler::engine::AssemblyOptions unnamed{};
inline const assembler::engine::AssemblyOptions sjasmplus{.dialect = assembler::engine::Dialect::sjasmplus};
inline const assembler::engine::AssemblyOptions pasmo{.dialect = assembler::engine::Dialect::pasmo};

/// A source and its expected result.
struct Example {
    std::string_view source;
    std::string_view expected;
};

inline assembler::engine::Assembly assemble_test_source(std::string_view source,
                                                        const assembler::engine::AssemblyOptions& options = unnamed) {
    return assembler::assemble("test.asm", source, options);
}

/// Returns the bytes of `source` in emission order, as sjasmplus's --raw writes them, or else the rendered errors.
inline std::string assemble_raw_hex(std::string_view source, assembler::engine::AssemblyOptions options) {
    options.raw_output_path = "test.raw";
    std::string hex;
    const std::string errors = get_error_text([&] {
        for (const OutputFile& file : assemble_test_source(source, options).outputs) {
            if (file.path == options.raw_output_path) hex = to_hex(file.bytes);
        }
    });
    return errors.empty() ? hex : errors;
}

/// Returns memory from the lowest to the highest address written, as pasmo writes it, or else the rendered errors.
inline std::string assemble_image_hex(std::string_view source,
                                      const assembler::engine::AssemblyOptions& options = unnamed) {
    Bytes memory(0x10000);
    u32 low = 0x10000, high = 0;
    const std::string errors = get_error_text([&] {
        for (const linker::object::Segment& segment :
             linker::link_objects(assemble_test_source(source, options).object).segments) {
            std::ranges::copy(segment.bytes, memory.begin() + segment.address);
            low = std::min(low, segment.address);
            high = std::max(high, segment.address + segment.size);
        }
    });
    return !errors.empty() ? errors : low < high ? to_hex(ByteView(memory).subspan(low, high - low)) : "";
}

}  // namespace wick::test
