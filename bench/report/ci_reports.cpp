// Test reports for CI services: JUnit XML, a Markdown job summary and GitHub's workflow commands.

#include <algorithm>

#include "bench/report/run_report.hpp"
#include "bench/report/test_report.hpp"

namespace wick::bench::report {
namespace {

using Escapes = std::initializer_list<std::pair<char, std::string_view>>;

std::string escape_text(std::string_view text, Escapes escapes) {
    std::string result;
    for (const char c : sanitize_text(text)) {
        const auto* match = std::ranges::find_if(escapes, [&](const auto& escape) { return escape.first == c; });
        result += match == escapes.end() ? std::string_view(&c, 1) : match->second;
    }
    return result;
}

std::string escape_xml_text(std::string_view text) {
    return escape_text(text, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}});
}

std::string escape_xml_attribute(std::string_view text) {
    return escape_text(escape_xml_text(text), {{'"', "&quot;"}, {'\n', "&#10;"}, {'\t', "&#9;"}});
}

std::string get_report_file_name(const testing::TestResult& test) {
    return test.file.empty() ? "wick" : test.file.string();
}

std::string format_junit_case(const testing::TestResult& test) {
    std::string xml = fmt::format(R"(    <testcase name="{0}" classname="{1}" file="{1}" line="{2}" time="{3:.3f}">)",
                                  escape_xml_attribute(test.name), escape_xml_attribute(get_report_file_name(test)),
                                  test.line, test.seconds);
    if (!test.has_passed()) {
        xml += fmt::format("\n      <failure type=\"wick\" message=\"{}\">{}</failure>",
                           escape_xml_attribute(test.failures.front().message),
                           escape_xml_text(render_diagnostics(test.failures)));
    }
    std::vector<std::string> remarks = test.remarks;
    if (includes_firmware(test)) remarks.emplace_back(firmware_note);
    if (const std::string output_text =
            make_measurement_table(test, nullptr).format_text("", false) + join(remarks, "\n");
        !output_text.empty()) {
        xml += fmt::format("\n      <system-out>{}</system-out>", escape_xml_text(output_text));
    }
    return xml + "\n    </testcase>\n";
}

std::string format_annotation(const Diagnostic& diagnostic, std::string_view level, std::string_view title,
                              std::string_view message, const Path& workspace) {
    const auto escape_data = [](std::string_view text) { return escape_text(text, {{'%', "%25"}, {'\n', "%0A"}}); };
    const auto escape_property = [&](std::string_view text) {
        return escape_text(escape_data(text), {{':', "%3A"}, {',', "%2C"}});
    };
    const Location& location = diagnostic.location;
    std::string properties;
    if (!location.file.empty()) {
        const Path file = fs::absolute(location.file).lexically_normal().lexically_proximate(workspace);
        properties += fmt::format("file={},", escape_property(file.string()));
    }
    if (location.line != 0) properties += fmt::format("line={},", location.line);
    if (location.column != 0) properties += fmt::format("col={},", location.column);
    return fmt::format("::{} {}title={}::{}\n", level, properties, escape_property(title), escape_data(message));
}

}  // namespace

std::string format_github_annotations(const std::vector<Diagnostic>& diagnostics, const Path& workspace) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.location.line == 0) continue;
        text += format_annotation(diagnostic, diagnostic.severity == Severity::error ? "error" : "warning", "wick",
                                  diagnostic.message, workspace);
    }
    return text;
}

std::string format_suite_junit(const testing::SuiteResult& suite) {
    std::string xml = fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<testsuites name=\"wick\" tests=\"{}\" failures=\"{}\" errors=\"0\" time=\"{:.3f}\">\n",
        suite.tests.size(), suite.count_failures(), suite.seconds);
    for (auto test = suite.tests.begin(); test != suite.tests.end();) {
        const auto first = test;
        std::string cases;
        int failures = 0;
        double seconds = 0;
        for (; test != suite.tests.end() && test->file == first->file; ++test) {
            cases += format_junit_case(*test);
            failures += test->has_passed() ? 0 : 1;
            seconds += test->seconds;
        }
        xml += fmt::format(
            "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"0\" time=\"{:.3f}\">\n"
            "{}  </testsuite>\n",
            escape_xml_attribute(get_report_file_name(*first)), test - first, failures, seconds, cases);
    }
    return xml + "</testsuites>\n";
}

std::string format_suite_markdown(const testing::SuiteResult& suite, const Baseline* baseline) {
    std::string text = fmt::format("## wick: {}\n", format_totals(suite));
    const Path* file = nullptr;
    for (const testing::TestResult& test : suite.tests) {
        if (!file || *file != test.file) text += fmt::format("\n### {}\n", escape_markdown(get_report_file_name(test)));
        file = &test.file;
        text += fmt::format("\n{} **{}**\n",
                            test.has_passed() ? ":white_check_mark:" : ":x:", escape_markdown(trim(test.name)));
        if (!test.failures.empty())
            text += '\n' + indent_lines(sanitize_text(render_diagnostics(test.failures)), "    ");
        if (!test.measurements.empty()) text += '\n' + make_measurement_table(test, baseline).format_markdown();
        for (const std::string& remark : test.remarks) text += fmt::format("\n{}\n", escape_markdown(remark));
    }
    if (includes_firmware(suite)) text += fmt::format("\n{}\n", escape_markdown(firmware_note));
    return text;
}

std::string format_github_annotations(const testing::SuiteResult& suite, const Path& workspace) {
    std::string text;
    for (const testing::TestResult& test : suite.tests) {
        for (const Diagnostic& warning : test.warnings) {
            text += format_annotation(warning, "warning", "wick", warning.message, workspace);
        }
        for (const Diagnostic& failure : test.failures) {
            text += format_annotation(failure, "error", test.name, failure.message, workspace);
            // The first note is also annotated, because the diff of a pull request usually shows its source line.
            if (failure.notes.empty() || failure.notes.front().location.line == 0) continue;
            const Diagnostic& note = failure.notes.front();
            text += format_annotation(note, "notice", test.name, failure.message + '\n' + note.message, workspace);
        }
    }
    return text;
}

}  // namespace wick::bench::report
