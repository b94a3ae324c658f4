#include "bench/testing/test_keys.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "assembler/engine/option_table.hpp"
#include "bench/testing/arrival_check.hpp"
#include "bench/testing/budget_check.hpp"
#include "bench/testing/console_check.hpp"
#include "bench/testing/cycle_check.hpp"
#include "bench/testing/every_frame_check.hpp"
#include "bench/testing/memory_check.hpp"
#include "bench/testing/preserves_check.hpp"
#include "bench/testing/run_keys.hpp"
#include "bench/testing/same_as_keys.hpp"
#include "bench/testing/screen_check.hpp"
#include "bench/testing/setting_keys.hpp"
#include "bench/testing/sound_check.hpp"
#include "bench/testing/stack_check.hpp"
#include "bench/testing/stop_check.hpp"
#include "bench/testing/sweep_keys.hpp"
#include "bench/testing/value_check.hpp"
#include "bench/testing/write_check.hpp"

namespace wick::bench::testing {
namespace {

constexpr auto test_keys = std::to_array<TestKey>({
    {"name", KeyScope::test, ValueType::text, "The name in reports"},
    {"step", KeyScope::test, ValueType::steps,
     "The steps of a scenario, each of which continues on the machine that the previous one left"},

    {"program", KeyScope::file_or_test, ValueType::path, "The source or image to test"},
    {"machine", KeyScope::file_or_test, ValueType::machines,
     "The machine, or a list of machines on each of which the test runs"},
    {"entry", KeyScope::file_or_test, ValueType::text, "The symbol at which a source starts", parse_entry_key},
    {"origin", KeyScope::file_or_test, ValueType::expression,
     "The load address of a .bin, or of a source without an ORG", parse_origin_key},
    {"disk", KeyScope::file_or_test, ValueType::path, "The disk image in drive A, beside the program", parse_disk_key},

    {"rom", KeyScope::file_or_test, ValueType::path, "A real ROM or TOS to boot"},
    {"ram", KeyScope::file_or_test, ValueType::text, "ST: the RAM size, which is 512K, 1M, 2M or 4M",
     parse_st_setting_key},
    {"hz", KeyScope::file_or_test, ValueType::text, "ST: the initial video frequency, 50 or 60", parse_st_setting_key},
    {"resolution", KeyScope::file_or_test, ValueType::text, "ST: the initial resolution, which is low, medium or high",
     parse_st_setting_key},
    {"args", KeyScope::file_or_test, ValueType::text, "ST: the program's command line", parse_st_setting_key},
    {"load_address", KeyScope::file_or_test, ValueType::expression,
     "ST: the address of a relocatable program's text section", parse_st_setting_key},

    {"frames", KeyScope::test, ValueType::expression, "The number of video frames to run; with until, the timeout",
     parse_frames_key},
    {"until", KeyScope::test, ValueType::expression, "The address to run to", parse_until_key},
    {"count", KeyScope::test, ValueType::expression, "The number of arrivals at the address in until", parse_count_key,
     "until"},
    {"cycle_limit", KeyScope::test, ValueType::expression, "The timeout in cycles", parse_cycle_limit_key},
    {"call", KeyScope::test, ValueType::expression, "The routine to call; without frames or until, the call is cold",
     parse_call_key},
    {"keys", KeyScope::test, ValueType::key_presses, "Tapped and held keys, such as '50:space' and '60..90:q'",
     parse_keys_key},
    {"set", KeyScope::test, ValueType::number_table, "Values for registers or variables in memory", parse_set_key},
    {"poke", KeyScope::test, ValueType::list_table,
     "The bytes to write at each address: hexadecimal digits, a list of numbers or a file", parse_poke_key},
    {"insert_disk", KeyScope::test, ValueType::path, "The disk image that replaces the one in drive A",
     parse_insert_disk_key},

    {"at_cycle", KeyScope::test, ValueType::expression,
     "The cycle in the frame at which the call starts, or 'any' to test all of them", parse_at_cycle_key, "call"},
    {"for_each", KeyScope::test, ValueType::list_table,
     "Makes one call for each combination of the values of these registers or variables", parse_for_each_key, "call"},
    {"sample", KeyScope::test, ValueType::expression, "The number of combinations of for_each to test",
     parse_sample_key, "for_each"},
    {"seed", KeyScope::test, ValueType::expression, "The seed of the pseudo-random selection of sample", parse_seed_key,
     "sample"},

    {"stop", KeyScope::test, ValueType::stop_reason, "The reason for which the run must stop", parse_stop_key},
    {"exit_code", KeyScope::test, ValueType::expression, "The code with which an ST program must exit",
     parse_exit_code_key},
    {"budgets", KeyScope::test, ValueType::number_table, "The most cycles that each routine or section may take",
     parse_budgets_key},
    {"cycles", KeyScope::test, ValueType::cycles, "The exact cycles of the call, or of each call of these routines",
     parse_cycles_key},
    {"max_cycles", KeyScope::test, ValueType::cycles, "The most cycles that the call may take", parse_max_cycles_key},
    {"calls", KeyScope::test, ValueType::number_table, "The number of calls of each routine, or a range",
     parse_calls_key},
    {"arrival_cycle", KeyScope::test, ValueType::number_table,
     "The cycle after the frame interrupt, or the range, of each arrival at these addresses", parse_arrival_cycle_key},
    {"expect", KeyScope::test, ValueType::number_table,
     "The expected values of registers or variables; old.NAME is a value before the call", parse_expect_key},
    {"preserves", KeyScope::test, ValueType::text_list, "The registers or variables that the call must not change",
     parse_preserves_key, "call"},
    {"memory", KeyScope::test, ValueType::list_table,
     "The expected bytes at each address: hexadecimal digits, a list of numbers or a file", parse_memory_key},
    {"max_stack", KeyScope::test, ValueType::expression, "The most bytes by which the stack may grow",
     parse_max_stack_key},
    {"writes_only", KeyScope::test, ValueType::ranges, "The only ranges, apart from the stack, that may be written",
     parse_writes_only_key},
    {"check", KeyScope::test, ValueType::boolean, "Whether an error that 'wick run --check' reports fails the test",
     parse_check_key},
    {"same_as", KeyScope::test, ValueType::reference_routine,
     "The routine, which may be in another build, that must have the same effects", parse_same_as_key, "call"},
    {"results", KeyScope::test, ValueType::text_list, "The only registers and ranges that same_as compares",
     parse_results_key, "same_as"},
    {"console", KeyScope::test, ValueType::text_list, "The exact text, or the lines, that the program must print",
     parse_console_key},
    {"console_contains", KeyScope::test, ValueType::text_list, "Strings that the program must print",
     parse_console_contains_key},
    {"screen", KeyScope::test, ValueType::path, "The .scr, .pi1 or .png file of the expected screen", parse_screen_key},
    {"frame_marker", KeyScope::test, ValueType::expression,
     "The address at whose arrivals every_frame compares screen memory", parse_frame_marker_key, "every_frame"},
    {"every_frame", KeyScope::test, ValueType::path, "The file of the expected hash of each frame",
     parse_every_frame_key},
    {"sound", KeyScope::test, ValueType::path, "The .sound or .sound.gz file of the expected sound, or 'silence'",
     parse_sound_key},
    {"sound_tolerance", KeyScope::test, ValueType::expression,
     "The cycles by which each interval of a waveform may differ", parse_sound_tolerance_key},
    {"sound_jitter", KeyScope::test, ValueType::expression,
     "The most cycles by which the intervals of a beeper or sample engine may vary", parse_sound_jitter_key},
});

ValueType get_option_value_type(const assembler::engine::AssemblerOption& option) {
    using enum assembler::engine::AssemblerOption::Kind;
    if (option.kind == flag) return ValueType::boolean;
    if (option.kind == assignment_list) return ValueType::assignments;
    return option.kind == text ? ValueType::text : ValueType::text_list;
}

}  // namespace

std::span<const TestKey> get_test_keys() {
    static const std::vector<TestKey> all_keys = [] {
        std::vector<TestKey> keys(test_keys.begin(), test_keys.end());
        for (const assembler::engine::AssemblerOption& option : assembler::engine::get_assembler_options())
            keys.push_back({option.key, KeyScope::file_or_test, get_option_value_type(option), option.help,
                            parse_assembler_key, "", option.choices});
        return keys;
    }();
    return all_keys;
}

const TestKey* find_test_key(std::string_view name) {
    const std::span<const TestKey> keys = get_test_keys();
    const auto key = std::ranges::find(keys, name, &TestKey::name);
    return key == keys.end() ? nullptr : &*key;
}

}  // namespace wick::bench::testing
