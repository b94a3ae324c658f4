#include "bench/testing/memory_check.hpp"

#include <algorithm>

#include "bench/session/replay.hpp"
#include "bench/testing/value_check.hpp"
#include "bench/testing/value_forms.hpp"
#include "bench/testing/value_parsers.hpp"
#include "support/message_format.hpp"

namespace wick::bench::testing {
namespace {

class MemoryAssertion final : public Assertion {
public:
    using Assertion::Assertion;

    void evaluate(const session::RunResult& /*result*/, Verdict& verdict) override {
        for (const auto& [memory, source] : plan_.memory) compare_memory(memory, source, verdict);
    }

private:
    void compare_memory(const ExpectedMemory& memory, const TomlValue& source, Verdict& verdict) const {
        const Bytes& expected = memory.bytes;
        const auto read_byte = [&](u32 offset) {
            return machine_.peek_byte(memory.range.start.resolve_linear_address(machine_, offset));
        };
        u32 first_offset = 0;
        while (first_offset < expected.size() && read_byte(first_offset) == expected[first_offset]) ++first_offset;
        if (first_offset == expected.size()) return;
        verdict.add_failure([&] {
            i64 mismatch_count = 0;
            for (u32 offset = first_offset; offset < expected.size(); ++offset) {
                if (read_byte(offset) != expected[offset]) ++mismatch_count;
            }
            const LinearAddress address = memory.range.start.resolve_linear_address(machine_, first_offset);
            Diagnostic failure = source.make_error(
                diag::memory_mismatch, "memory differs in {} of {}, first at {}: ${:02X}, expected ${:02X}",
                format_number(mismatch_count), format_count(std::ssize(expected), "byte"),
                session_.get_symbols().format_address_with_symbol(address), read_byte(first_offset),
                expected[first_offset]);
            failure.notes.push_back(session::explain_write(session_, verdict.get_replay_request(), address));
            const std::string_view remainder = as_text(expected).substr(first_offset);
            if (memory.file &&
                (read_byte(first_offset) == '\n' ? remainder.starts_with("\r\n")
                                                 : read_byte(first_offset) == '\r' && remainder.starts_with('\n'))) {
                failure.notes.push_back(
                    {.severity = Severity::note,
                     .message = fmt::format("the difference is a line end; if git converted '{}', mark the file "
                                            "'-text' in .gitattributes, and restore it",
                                            memory.file->generic_string())});
            }
            return failure;
        });
    }
};

class MemoryFileUpdate final : public FileCheck {
public:
    void evaluate(const FinishedRun& run, Execution& execution) override {
        for (const auto& [memory, source] : run.plan.memory) {
            if (!memory.file) continue;
            if (!run.plan.sweep.axes.empty()) {
                source.fail_at_value(
                    diag::cannot_update_expected_file,
                    "cannot update '{}' from a test with 'for_each', which has one result for each input",
                    memory.file->string());
            }
            execution.updated_files.push_back(
                {{*memory.file, memory.range.read_bytes(run.session.get_machine())}, source});
        }
    }
};

/// Parses `key`, an address or a range, as the location of `size` expected bytes.
session::AddressRange parse_memory_range(const TomlValue& entry, std::string_view key, i64 size,
                                         const session::Session& session) {
    const session::AddressRange range = entry.locate_errors_at_key([&] {
        return is_range_key(key) ? session::parse_range(session, key)
                                 : session::make_checked_range(session, session::parse_address(session, key), size);
    });
    if (range.size != size) {
        entry.fail_at_value(diag::invalid_test_value, "the range '{}' has {}, but the expected data has {}", key,
                            format_count(range.size, "byte"), format_count(size, "byte"));
    }
    return range;
}

void add_memory_file(const TomlValue& entry, const Path& file, const session::Session& session, Plan& plan) {
    plan.expected_files.push_back(file);
    const std::string_view key = strip_file_suffix(entry.key);
    std::error_code ignored;
    if (plan.update_files && (is_range_key(key) || !fs::exists(file, ignored))) {
        if (!is_range_key(key) && !session.get_symbols().find_symbol(key)) {
            entry.fail_at_key(diag::cannot_update_expected_file,
                              "cannot create '{}' because its length is unknown; write the key as \"{}:LENGTH\"",
                              file.string(), key);
        }
        plan.memory.push_back(
            {{entry.locate_errors_at_key([&] { return session::parse_range(session, key); }), {}, file}, entry});
        return;
    }
    Bytes bytes = read_expected_file(file, entry);
    if (bytes.empty())
        entry.fail_at_value(diag::invalid_expected_file, "the expected file '{}' is empty", file.string());
    if (is_range_key(key)) {
        const u32 size = entry.locate_errors_at_key([&] { return session::parse_range(session, key); }).size;
        bytes = undo_crlf_conversion(std::move(bytes), size);
    }
    const session::AddressRange range = parse_memory_range(entry, key, std::ssize(bytes), session);
    plan.memory.push_back({{range, plan.update_files ? Bytes() : std::move(bytes), file}, entry});
}

/// Adds one expected value for each element of a list that contains `old.` or `new.` variables.
void add_byte_expressions(const TomlValue& entry, const session::Session& session, Plan& plan) {
    session::Cell cell{.address = parse_memory_range(entry, entry.key, std::ssize(entry.items), session).start};
    for (std::size_t offset = 0; offset < entry.items.size(); ++offset, ++cell.address.value) {
        cell.name = fmt::format("{}+{}", entry.key, offset);
        add_expected_value(cell, entry.items[offset], /*may_wrap=*/true, session, plan);
    }
}

}  // namespace

void parse_memory_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    for (const TomlValue& entry : normalize_entries(value)) {
        if (is_scalar_entry(entry)) {
            add_expected_entry(entry, session, plan);
        } else if (const std::optional<Path> file = get_entry_file(entry)) {
            add_memory_file(entry, *file, session, plan);
        } else if (std::ranges::any_of(entry.items, has_state_variable)) {
            add_byte_expressions(entry, session, plan);
        } else {
            Bytes bytes = parse_bytes_value(entry, session);
            const session::AddressRange range = parse_memory_range(entry, entry.key, std::ssize(bytes), session);
            plan.memory.push_back({{range, std::move(bytes)}, entry});
        }
    }
}

std::unique_ptr<Assertion> make_memory_assertion(const Plan& plan, const session::Session& session) {
    return plan.memory.empty() ? nullptr : std::make_unique<MemoryAssertion>(plan, session);
}

std::unique_ptr<FileCheck> make_memory_file_check(const Plan& plan) {
    return plan.update_files ? std::make_unique<MemoryFileUpdate>() : nullptr;
}

}  // namespace wick::bench::testing
