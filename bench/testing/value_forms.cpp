#include "bench/testing/value_forms.hpp"

#include <utility>

#include "bench/session/operands.hpp"

namespace wick::bench::testing {
namespace {

constexpr std::string_view file_suffix = ".file";

/// Returns a string value with the key and the position of `value`.
TomlValue make_string_value(TomlValue value, std::string text) {
    value.kind = TomlValue::Kind::string;
    value.text = std::move(text);
    value.items.clear();
    return value;
}

/// Converts `{ at = "a", bytes = "01" }` or `{ address = "a", file = "name" }` to one entry. Returns the entries of
/// any other table.
std::vector<TomlValue> normalize_record(const TomlValue& record) {
    const TomlValue* address = record.find_entry("at") ? record.find_entry("at") : record.find_entry("address");
    if (address == nullptr) return record.get_entries();
    for (TomlValue content : record.items) {
        const bool is_file = content.key == "file";
        if (record.items.size() != 2 || (!is_file && content.key != "bytes" && content.key != "hex")) continue;
        content.key = address->get_expression() + std::string(is_file ? file_suffix : "");
        content.key_position = address->position;
        return {content};
    }
    record.fail_at_value(diag::invalid_test_value,
                         "a table with the key '{}' must have exactly one other key: 'bytes' or 'file'", address->key);
}

}  // namespace

std::vector<TomlValue> normalize_entries(const TomlValue& value) {
    if (value.kind == TomlValue::Kind::table) return value.get_entries();
    std::vector<TomlValue> entries;
    for (const TomlValue& item : value.get_elements()) {
        if (item.kind == TomlValue::Kind::table) {
            entries.append_range(normalize_record(item));
        } else if (const auto operands = session::split_once(item.text, "=")) {
            entries.push_back(make_string_value(item, std::string(operands->second)));
            entries.back().key = operands->first;
            entries.back().key_position = item.position;
        } else {
            return item.get_entries();  // throws the error for a value that is not a table
        }
    }
    return entries;
}

std::vector<TomlValue> normalize_key_presses(const TomlValue& value) {
    std::vector<TomlValue> presses;
    for (const TomlValue& item : value.get_elements()) {
        const TomlValue* frame = item.find_entry("frame");
        const TomlValue* key = item.find_entry("key");
        if (frame && key && item.items.size() == 2) {
            presses.push_back(make_string_value(item, frame->get_expression() + ':' + key->get_string()));
        } else if (item.kind == TomlValue::Kind::table) {
            for (const TomlValue& entry : item.get_entries()) {
                for (const TomlValue& name : entry.get_elements()) {
                    presses.push_back(make_string_value(name, entry.key + ':' + name.get_string()));
                }
            }
        } else {
            presses.push_back(make_string_value(item, item.get_string()));
        }
    }
    return presses;
}

std::vector<TomlValue> normalize_ranges(const TomlValue& value) {
    std::vector<TomlValue> ranges;
    for (const TomlValue& item : value.get_elements()) {
        if (item.kind == TomlValue::Kind::table) {
            for (const TomlValue& entry : item.get_entries()) {
                ranges.push_back(make_string_value(entry, entry.key + ':' + entry.get_expression()));
            }
        } else if (item.items.size() == 2) {
            ranges.push_back(
                make_string_value(item, item.items[0].get_expression() + ".." + item.items[1].get_expression()));
        } else {
            ranges.push_back(make_string_value(item, item.get_expression()));
        }
    }
    return ranges;
}

bool has_size_suffix(std::string_view key) {
    const std::string lowercase_key = to_lower(key);
    return lowercase_key.ends_with(".b") || lowercase_key.ends_with(".w") || lowercase_key.ends_with(".l");
}

bool is_range_key(std::string_view key) { return key.contains(":") || key.contains(".."); }

bool is_scalar_entry(const TomlValue& entry) {
    return entry.kind == TomlValue::Kind::integer || has_size_suffix(entry.key) || has_state_variable(entry);
}

bool has_state_variable(const TomlValue& value) {
    // "old.bin" and "expected/new.scr" are file names, not variables.
    const std::string extension = get_extension(value.text);
    const bool is_file = extension == ".bin" || extension == ".dat" || extension == ".scr" || extension == ".raw";
    return !is_file && (value.text.contains("old.") || value.text.contains("new."));
}

std::optional<Path> get_entry_file(const TomlValue& entry) {
    const bool is_file = entry.key.ends_with(file_suffix) || entry.text.find_first_of("./\\") != std::string::npos;
    return is_file ? std::optional(entry.get_path()) : std::nullopt;
}

std::string_view strip_file_suffix(std::string_view key) {
    return key.ends_with(file_suffix) ? key.substr(0, key.size() - file_suffix.size()) : key;
}

}  // namespace wick::bench::testing
