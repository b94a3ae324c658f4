#include "bench/testing/console_check.hpp"

#include <algorithm>

#include "bench/session/message_format.hpp"

namespace wick::bench::testing {
namespace {

/// Returns a quoted excerpt of `text` that starts at `offset`, with newlines escaped.
std::string quote_excerpt(std::string_view text, std::size_t offset = 0) {
    constexpr std::size_t max_length = 60;
    std::string excerpt = offset == 0 ? "\"" : "...\"";
    for (const char c : text.substr(offset, max_length)) excerpt += c == '\n' ? std::string("\\n") : std::string(1, c);
    return excerpt + (text.size() > offset + max_length ? "\"..." : "\"");
}

Diagnostic make_console_failure(std::string_view actual, std::string_view expected, const TomlValue& source) {
    constexpr std::size_t context_length = 30;
    const auto mismatch_offset = static_cast<std::size_t>(std::ranges::mismatch(actual, expected).in1 - actual.begin());
    const std::size_t offset = mismatch_offset - std::min(mismatch_offset, context_length);
    return source.make_error(diag::console_mismatch,
                             "the console output differs at character {}: it is {}, expected {}", mismatch_offset + 1,
                             quote_excerpt(actual, offset), quote_excerpt(expected, offset));
}

class ConsoleAssertion final : public Assertion {
public:
    using Assertion::Assertion;

    void evaluate(const session::RunResult& /*result*/, Verdict& verdict) override {
        const std::string actual = session::normalize_console_text(machine_.get_console_text());
        if (const auto& console = plan_.console; console && actual != console->expected) {
            verdict.add_failure([&] { return make_console_failure(actual, console->expected, console->source); });
        }
        for (const auto& [substring, source] : plan_.console_substrings) {
            if (actual.contains(substring)) continue;
            verdict.add_failure([&] {
                return source.make_error(diag::console_mismatch, "the console output does not contain {}: it is {}",
                                         quote_excerpt(substring), quote_excerpt(actual));
            });
        }
    }
};

}  // namespace

void parse_console_key(const TomlValue& value, const session::Session& /*session*/, Plan& plan) {
    std::vector<std::string> lines;
    for (const TomlValue& line : value.get_elements()) lines.push_back(line.get_string());
    plan.console = {session::normalize_console_text(join(lines, "\n")), value};
}

void parse_console_contains_key(const TomlValue& value, const session::Session& /*session*/, Plan& plan) {
    for (const TomlValue& item : value.get_elements()) {
        std::string substring = session::normalize_console_text(item.get_string());
        if (substring.empty())
            item.fail_at_value(diag::ineffective_check, "console_contains: the search string is empty");
        plan.console_substrings.push_back({std::move(substring), item});
    }
}

std::unique_ptr<Assertion> make_console_assertion(const Plan& plan, const session::Session& session) {
    if (!plan.console && plan.console_substrings.empty()) return nullptr;
    return std::make_unique<ConsoleAssertion>(plan, session);
}

}  // namespace wick::bench::testing
