// Mutates each line of small routines, and checks that `wick test` fails exactly the mutants that a brute-force
// comparison finds to differ.

#include <array>
#include <regex>

#include "bench/testing/document.hpp"
#include "tests/bench/mutation/brute_force.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

using namespace wick;
using namespace wick::test;

namespace {

using bench::testing::TomlValue;
using Lines = std::vector<std::string>;

Lines get_strings(const TomlValue* list) {
    Lines strings;
    if (list == nullptr) return strings;
    for (const TomlValue& item : list->items) strings.push_back(item.text);
    return strings;
}

/// Returns the variants of an instruction: deleted, with a decimal constant incremented, or with a similar operation.
Lines mutate_instruction(const std::string& line) {
    constexpr auto replacements = std::to_array<std::pair<std::string_view, std::string_view>>(
        {{"add ", "adc "},   {"adc ", "add "},    {"sub ", "sbc a,"}, {"or ", "xor "},    {"xor ", "or "},
         {"inc ", "dec "},   {"rr ", "srl "},     {"jr nc", "jr c"},  {"ldir", "ldi"},    {"add.w", "add.b"},
         {"and.l", "and.w"}, {"and.w", "or.w"},   {"or.w", "eor.w"},  {"clr.l", "clr.w"}, {"tst.w", "tst.b"},
         {"bcc", "bcs"},     {"moveq", "move.w"}, {"lsl.w", "rol.w"}, {"sub.w", "cmp.w"}, {"neg.", "not."}});
    Lines variants{""};
    for (const auto& [original, replacement] : replacements) {
        if (line.starts_with(original)) variants.push_back(std::string(replacement) + line.substr(original.size()));
    }
    static const std::regex decimal_constant("^(.*[ ,#])([0-9]+)(,.*)?$");
    if (std::smatch match; std::regex_match(line, match, decimal_constant))
        variants.push_back(match.str(1) + std::to_string(std::stoi(match.str(2)) + 1) + match.str(3));
    return variants;
}

/// Returns the unchanged code, the rewrite, and then the mutants.
std::vector<Lines> list_variants(const TomlValue& routine) {
    const Lines code = get_strings(routine.find_entry("code"));
    std::vector<Lines> variants{code, get_strings(routine.find_entry("rewrite"))};
    for (std::size_t i = 0; i < code.size(); ++i) {
        if (code[i].ends_with(':')) continue;
        for (const std::string& line : mutate_instruction(code[i])) variants.emplace_back(code)[i] = line;
    }
    return variants;
}

std::string make_source(const std::vector<Lines>& variants, bool is_z80) {
    std::string source = is_z80 ? " org $8000\nsource: db 1,4,7,10,13,16,19,22,25\n"
                                  "select_psg: ld bc,$fffd\n out (c),a\n ret\n"
                                : " org $20000\nsource: dc.b 1,4,7,10,13,16,19,22,25,28\n"
                                  "select_psg: move.b d0,$ffff8800.w\n rts\n";
    const auto add_routine = [&](const std::string& label, const Lines& lines) {
        source += label + ":\n";
        for (const std::string& line : lines) source += (line.ends_with(':') ? "" : " ") + line + '\n';
        source += is_z80 ? " ret\n" : " rts\n";
    };
    source += "code_start:\n";
    add_routine("reference", variants.front());
    for (std::size_t i = 0; i < variants.size(); ++i) add_routine(fmt::format("variant{}", i), variants[i]);
    return source + "code_end:\n";
}

struct ExpectedVerdict {
    std::string test_name;
    bool must_fail = false;
};

/// Checks the verdict of each variant of `routine` under each set of keys, and returns the verdicts.
std::vector<ExpectedVerdict> check_routine(const TomlValue& routine) {
    const Model model = parse_name<Model>(model_names, routine.find_entry("machine")->text).value();
    const bool is_z80 = get_model_cpu(model) == Cpu::z80;
    const std::vector<Lines> variants = list_variants(routine);
    const TemporaryDirectory directory;
    const Path source = directory.write(is_z80 ? "a.asm" : "a.s", make_source(variants, is_z80));

    std::vector<RoutineInput> inputs;
    Lines axes, expected_registers, expectations;
    for (const TomlValue& entry : routine.find_entry("inputs")->items) {
        RoutineInput& input = inputs.emplace_back(entry.key);
        for (const TomlValue& value : entry.items) input.values.push_back(std::stoll(value.text));
        axes.push_back(fmt::format("'{}' = [{}]", entry.key, join(get_strings(&entry), ", ")));
    }
    if (const TomlValue* expect = routine.find_entry("expect")) {
        for (const TomlValue& entry : expect->items) {
            expected_registers.push_back(entry.key);
            expectations.push_back(fmt::format("'{}' = '{}'", entry.key, entry.text));
        }
    }
    const Lines results = get_strings(routine.find_entry("results"));
    const bench::session::LoadedProgram program = bench::session::load_program({.path = source, .model = model});
    BruteForceComparison comparison(program, inputs, results, expected_registers);

    std::string test_file = fmt::format("program = '{}'\nmachine = '{}'\n", source.filename().string(), to_name(model));
    std::vector<ExpectedVerdict> verdicts;
    for (std::size_t i = 0; i < variants.size(); ++i) {
        const auto add_test = [&](std::string_view kind, std::string_view keys, bool must_fail) {
            verdicts.push_back({fmt::format("{} {}: {};", i, kind, join(variants[i], " / ")), must_fail});
            test_file +=
                fmt::format("[[test]]\nname = '{}'\ncall = 'variant{}'\ncycle_limit = {}\nfor_each = {{ {} }}\n{}\n",
                            verdicts.back().test_name, i, BruteForceComparison::cycle_limit, join(axes, ", "), keys);
            INFO(verdicts.back().test_name);
            if (i < 2) CHECK_FALSE(must_fail);
        };
        const RoutineDifferences differences = comparison.compare_routine(fmt::format("variant{}", i));
        const std::string same_as = "same_as = 'reference'\n", expect = "expect = { " + join(expectations, ", ") + " }";
        add_test("same_as", same_as, differences.in_registers || differences.in_memory_or_devices);
        if (!results.empty())
            add_test("results", same_as + "results = [\"" + join(results, "\", \"") + "\"]", differences.in_results);
        if (expectations.empty()) continue;
        add_test("expect", expect, differences.in_expected_registers);
        add_test("same_as and expect", same_as + expect,
                 differences.in_expected_registers || differences.in_memory_or_devices);
    }
    directory.write("a.wick.toml", test_file);
    const std::string output = directory.run("wick test --jobs 1").out;
    for (const auto& [name, must_fail] : verdicts) {
        const std::string expected_line = (must_fail ? "FAIL  " : "pass  ") + name;
        INFO(expected_line);
        const bool has_expected_verdict = contains(output, expected_line);
        CHECK(has_expected_verdict);
    }
    return verdicts;
}

}  // namespace

TEST_CASE("every mutant that differs fails, and every equivalent one passes") {
    const TomlValue document = bench::testing::read_document(get_data_directory() / "mutation/routines.toml");
    const std::vector<TomlValue>& routines = document.find_entry("routine")->items;
    i64 failing_count = 0, passing_count = 0;
    for (const TomlValue& routine : routines) {
        INFO(routine.find_entry("name")->text);
        for (const ExpectedVerdict& verdict : check_routine(routine))
            ++(verdict.must_fail ? failing_count : passing_count);
    }
    CAPTURE(failing_count, passing_count);
    CHECK(routines.size() >= 30);
    CHECK(failing_count >= 300);
    CHECK(passing_count >= 200);
}
