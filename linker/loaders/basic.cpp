#include "linker/loaders/basic.hpp"

#include <fmt/core.h>

namespace wick::linker::loaders::basic {

std::string format_basic_number(u64 value) { return fmt::format("{}\"{}\"", char{val_token}, value); }

void append_basic_line(Bytes& program, u16 line, std::string_view text) {
    append_be(program, line, 2);
    append_le(program, static_cast<u32>(text.size() + 1), 2);
    append(program, as_bytes(text));
    program.push_back('\r');
}

}  // namespace wick::linker::loaders::basic
