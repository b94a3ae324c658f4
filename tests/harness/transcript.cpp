#include "tests/harness/transcript.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

constexpr std::string_view file_marker = "-- ";
constexpr std::string_view command_marker = "$ ";

std::string format_command_result(const ProcessResult& result) {
    std::string text = result.out + result.err;
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    return result.status == 0 ? text : fmt::format("{}[exit {}]\n", text, result.status);
}

}  // namespace

std::string replay_transcript(std::string_view transcript, std::span<const std::string> skipped_patterns) {
    if (transcript.ends_with('\n')) transcript.remove_suffix(1);
    const std::vector<std::string_view> lines = split(transcript, '\n');
    const auto is_marker = [](std::string_view line) {
        return line.starts_with(file_marker) || line.starts_with(command_marker);
    };
    const TemporaryDirectory directory;
    std::string actual;
    for (auto line = lines.begin(); line != lines.end();) {
        const std::string_view heading = *line++;
        std::string body;
        while (line != lines.end() && !is_marker(*line)) body += fmt::format("{}\n", *line++);
        const bool is_skipped = std::ranges::any_of(
            skipped_patterns, [&](const std::string& pattern) { return heading.contains(pattern); });
        if (heading.starts_with(file_marker)) {
            directory.write(heading.substr(file_marker.size()), body);
        } else if (heading.starts_with(command_marker) && !is_skipped) {
            body = format_command_result(directory.run(std::string(heading.substr(command_marker.size()))));
        }
        actual += fmt::format("{}\n{}", heading, body);
    }
    return actual;
}

}  // namespace wick::test
