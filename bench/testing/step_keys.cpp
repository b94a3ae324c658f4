#include "bench/testing/step_keys.hpp"

#include <algorithm>
#include <array>

#include "bench/testing/test_keys.hpp"

namespace wick::bench::testing {
namespace {

/// The keys, other than settings, that may apply to all steps of a test.
constexpr std::array<std::string_view, 6> scenario_key_names{"name", "step", "keys", "budgets", "check", "cycle_limit"};

bool is_setting(const TomlValue& entry) { return find_test_key(entry.key)->scope == KeyScope::file_or_test; }

void check_step_keys(const TomlValue& step) {
    for (const TomlValue& entry : step.items) {
        if (!is_setting(entry) && entry.key != "step") continue;
        if (entry.key == "disk") {
            entry.fail_at_key(diag::conflicting_test_keys,
                              "the key 'disk' applies to the whole test; a step changes the disk with 'insert_disk'");
        }
        entry.fail_at_key(diag::conflicting_test_keys,
                          "the key '{}' applies to the whole test; move it above the first [[test.step]] line",
                          entry.key);
    }
    if (const TomlValue* call = step.find_entry("call"); call && !is_call_only(step)) {
        call->fail_at_key(diag::conflicting_test_keys,
                          "a step cannot have both '{}' and 'call'; make the call in a further [[test.step]]",
                          step.find_entry("until") ? "until" : "frames");
    }
}

}  // namespace

std::vector<TomlValue> list_step_keys(const TomlValue& test) {
    const TomlValue* tables = test.find_entry("step");
    if (tables == nullptr) return {test};
    for (const TomlValue& entry : test.items) {
        if (is_setting(entry) || std::ranges::contains(scenario_key_names, entry.key)) continue;
        entry.fail_at_key(diag::conflicting_test_keys, "the test has steps, so the key '{}' must be in a [[test.step]]",
                          entry.key);
    }
    std::vector<TomlValue> steps(std::from_range, tables->get_elements());
    if (steps.empty()) tables->fail_at_value(diag::invalid_test_value, "'step' is an empty list; add a [[test.step]]");
    // Checking a cold call and explaining a failure both replay all the earlier steps.
    constexpr std::size_t max_step_count = 1000;
    if (steps.size() > max_step_count) {
        steps[max_step_count].fail_at_value(diag::invalid_test_value,
                                            "the test exceeds the limit of {} steps; divide it into several tests",
                                            format_number(max_step_count));
    }
    for (TomlValue& step : steps) {
        check_step_keys(step);
        for (const TomlValue& entry : test.items) {
            if ((is_setting(entry) || entry.key == "cycle_limit") && !step.find_entry(entry.key))
                step.items.push_back(entry);
        }
    }
    return steps;
}

bool is_call_only(const TomlValue& keys) {
    return keys.find_entry("call") && !keys.find_entry("frames") && !keys.find_entry("until");
}

}  // namespace wick::bench::testing
