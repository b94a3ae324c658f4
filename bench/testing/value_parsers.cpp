#include "bench/testing/value_parsers.hpp"

#include "bench/session/run_limits.hpp"

namespace wick::bench::testing {

i64 parse_integer_value(const TomlValue& value, const session::Session& session, i64 min, i64 max,
                        session::Quantity quantity) {
    return value.locate_errors_at_value(
        [&] { return session::parse_number(session, value.get_expression(), min, max, quantity); });
}

Cycles parse_cycles_value(const TomlValue& value, const session::Session& session) {
    return parse_integer_value(value, session, 0, session::limits::max_run_cycles, session::Quantity::cycles);
}

session::Address parse_address_value(const TomlValue& value, const session::Session& session) {
    return value.locate_errors_at_value([&] { return session::parse_address(session, value.get_expression()); });
}

session::AddressRange parse_range_value(const TomlValue& value, const session::Session& session) {
    if (value.text == "screen" && !session.get_symbols().find_symbol("screen")) {
        const MemoryRange screen = session.get_machine().get_screen_range();
        return {{screen.start}, screen.size};
    }
    return value.locate_errors_at_value([&] { return session::parse_range(session, value.get_expression()); });
}

Bytes parse_bytes_value(const TomlValue& value, const session::Session& session) {
    if (value.kind != TomlValue::Kind::array && value.kind != TomlValue::Kind::integer)
        return value.locate_errors_at_value([&] { return session::parse_hex(value.get_string()); });
    Bytes bytes;
    for (const TomlValue& item : value.get_elements())
        bytes.push_back(static_cast<u8>(parse_integer_value(item, session, -128, 255)));
    return bytes;
}

session::Cell parse_entry_cell(const TomlValue& entry, const session::Session& session) {
    return entry.locate_errors_at_key([&] { return session::parse_cell(session, entry.key); });
}

Bytes read_expected_file(const Path& path, const TomlValue& source) {
    std::error_code ignored;
    if (!fs::exists(path, ignored)) {
        source.fail_at_value(diag::missing_expected_file,
                             "the expected file '{}' does not exist; run 'wick test --update' to create it",
                             path.string());
    }
    return source.locate_errors_at_value([&] { return read_file(path); });
}

Bytes undo_crlf_conversion(Bytes bytes, std::size_t original_size) {
    if (bytes.size() <= original_size) return bytes;
    // Git converts only a file that has no CR, so in its result every CR and every LF is part of a pair.
    Bytes original;
    for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
        if (as_text(bytes).substr(offset).starts_with("\r\n")) {
            ++offset;
        } else if (bytes[offset] == '\r' || bytes[offset] == '\n') {
            return bytes;
        }
        original.push_back(bytes[offset]);
    }
    return original.size() == original_size ? original : bytes;
}

}  // namespace wick::bench::testing
