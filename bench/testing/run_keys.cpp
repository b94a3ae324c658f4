#include "bench/testing/run_keys.hpp"

#include "bench/session/disks.hpp"
#include "bench/session/operand_grammar.hpp"
#include "bench/session/run_limits.hpp"
#include "bench/testing/value_forms.hpp"
#include "bench/testing/value_parsers.hpp"
#include "support/message_format.hpp"

namespace wick::bench::testing {
namespace {

session::Assignment parse_assignment_entry(const TomlValue& entry, const session::Session& session) {
    const session::Cell cell = parse_entry_cell(entry, session);
    return entry.locate_errors_at_value([&] {
        const i64 number = session::parse_number(session, entry.get_expression_or_boolean());
        session::check_value_fits(cell, number);
        return session::Assignment{cell, number};
    });
}

/// Returns a poke that fills the range `key` with copies of `pattern`.
session::Poke make_fill_poke(const session::Session& session, std::string_view key, ByteView pattern) {
    const u32 size = session::parse_range(session, key).size;
    if (pattern.empty() || size % pattern.size() != 0) {
        fail(diag::invalid_test_value, "cannot fill the range '{}': its length, {}, is not a multiple of {}", key,
             format_number(size), format_count(std::ssize(pattern), "byte"));
    }
    Bytes bytes;
    while (bytes.size() < size) append(bytes, pattern);
    return session::make_poke(session, session::parse_range_syntax(key).first, std::move(bytes));
}

}  // namespace

void parse_frames_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    plan.request.frames =
        session.get_machine().get_frame() + parse_integer_value(value, session, 0, session::limits::max_run_frames);
}

void parse_until_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    plan.request.until = parse_address_value(value, session);
}

void parse_count_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    plan.request.arrival_count = parse_integer_value(value, session, 1, session::limits::max_run_frames);
}

void parse_cycle_limit_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    plan.request.cycle_limit = parse_cycles_value(value, session);
}

void parse_call_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    plan.request.call = parse_address_value(value, session);
    plan.call_name = value.text;
}

void parse_keys_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    for (const TomlValue& press : normalize_key_presses(value)) {
        plan.request.key_presses.append_range(
            press.locate_errors_at_value([&] { return session::parse_key_presses(session, press.text); }));
        plan.key_press_sources.resize(plan.request.key_presses.size(), press);
    }
}

void parse_set_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    for (const TomlValue& entry : normalize_entries(value)) {
        plan.request.assignments.push_back(parse_assignment_entry(entry, session));
    }
}

void parse_poke_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    for (const TomlValue& entry : normalize_entries(value)) {
        if (is_scalar_entry(entry) && !is_range_key(entry.key)) {
            plan.request.assignments.push_back(parse_assignment_entry(entry, session));
            continue;
        }
        const std::optional<Path> file = get_entry_file(entry);
        Bytes bytes =
            file ? entry.locate_errors_at_value([&] { return read_file(*file); }) : parse_bytes_value(entry, session);
        const std::string_view key = file ? strip_file_suffix(entry.key) : entry.key;
        plan.request.pokes.push_back(entry.locate_errors_at_key([&] {
            return is_range_key(key) ? make_fill_poke(session, key, bytes)
                                     : session::make_poke(session, key, std::move(bytes));
        }));
    }
}

void parse_insert_disk_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    plan.request.inserted_disk = std::make_shared<const linker::object::Floppy>(
        value.locate_errors_at_value([&] { return session::open_disk(value.get_path(), session.get_cpu()); }));
}

void parse_check_key(const TomlValue& value, const session::Session& /*session*/, Plan& plan) {
    plan.use_runtime_checker = value.get_boolean();
}

}  // namespace wick::bench::testing
