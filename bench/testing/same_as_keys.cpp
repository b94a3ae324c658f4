#include "bench/testing/same_as_keys.hpp"

#include <algorithm>
#include <array>

#include "bench/session/replay.hpp"
#include "bench/session/runner.hpp"
#include "bench/testing/setting_keys.hpp"
#include "bench/testing/value_parsers.hpp"
#include "linker/image.hpp"
#include "support/message_format.hpp"

namespace wick::bench::testing {
namespace {

/// Returns the registers that are compared if the test names none. The flags other than carry and zero are omitted,
/// because almost every instruction changes them.
std::vector<session::Cell> get_default_result_registers(const session::Session& session) {
    constexpr std::string_view z80_names = "a carry zero bc de hl ix iy sp af' bc' de' hl'";
    constexpr std::string_view m68000_names = "d0 d1 d2 d3 d4 d5 d6 d7 a0 a1 a2 a3 a4 a5 a6 a7 usp carry zero";
    std::vector<session::Cell> registers;
    for (const std::string_view name : split(session.get_cpu() == Cpu::z80 ? z80_names : m68000_names, ' ')) {
        if (const auto cell = session::find_register(session.get_machine(), name)) registers.push_back(*cell);
    }
    return registers;
}

void check_reference_keys(const TomlValue& same_as) {
    constexpr auto names = std::to_array<std::string_view>({"program", "routine", "defines"});
    for (const TomlValue& entry : same_as.items) {
        if (std::ranges::contains(names, entry.key)) continue;
        entry.fail_at_key(diag::unknown_test_key, "unknown key '{}' in same_as{}", entry.key,
                          format_suggestion(entry.key, names));
    }
    if (!same_as.find_entry("program") && !same_as.find_entry("defines")) {
        same_as.fail_at_value(diag::missing_test_key,
                              "same_as names no other build; add program = \"FILE\", or write same_as = \"ROUTINE\"");
    }
}

session::LoadedProgram load_reference_program(const TomlValue& same_as, const session::Session& tested) {
    session::ProgramSource source = tested.get_program().source;
    if (const TomlValue* program = same_as.find_entry("program")) source.path = program->get_path();
    if (const TomlValue* defines = same_as.find_entry("defines")) {
        if (linker::is_image(source.path)) {
            defines->fail_at_key(diag::conflicting_test_keys,
                                 "'defines' has no effect, because '{}' is an image, not a source",
                                 source.path.string());
        }
        parse_assembler_key(*defines, source);
    }
    source.model = tested.get_program().model;
    source.budget_source_path.reset();
    source.symbol_files.clear();
    if (linker::is_image(source.path)) {
        source.entry.clear();
        source.assembly = {};
    }
    session::LoadedProgram program = session::load_program(source);
    program.budgets.clear();
    return program;
}

/// Returns the keys of a test that calls the reference routine with the same inputs.
TomlValue make_reference_keys(const TomlValue& same_as, TomlValue keys) {
    constexpr auto input_keys =
        std::to_array<std::string_view>({"frames", "until", "count", "cycle_limit", "call", "keys", "set", "poke",
                                         "at_cycle", "for_each", "sample", "seed"});
    std::erase_if(keys.items, [&](const TomlValue& entry) { return !std::ranges::contains(input_keys, entry.key); });
    if (const TomlValue* routine = same_as.find_entry("routine")) {
        TomlValue& call = *std::ranges::find(keys.items, "call", &TomlValue::key);
        call = *routine;
        call.key = "call";
    }
    return keys;
}

/// Returns `action()`, and adds a note to any error that says which program it concerns.
template <typename Action>
auto run_in_reference_program(const session::LoadedProgram& program, const TomlValue& value, Action action) {
    try {
        return value.locate_errors_at_value(action);
    } catch (const Error& error) {
        std::vector<Diagnostic> diagnostics = error.get_diagnostics();
        diagnostics.front().notes.push_back(
            {.severity = Severity::note,
             .message = fmt::format("this concerns '{}', the program in same_as", program.path.string())});
        throw Error(std::move(diagnostics));
    }
}

void use_reference_build(const TomlValue& value, const session::Session& session, Plan& plan,
                         ReferenceRoutine& reference) {
    check_reference_keys(value);
    if (!plan.request.earlier_steps.empty()) {
        value.fail_at_value(diag::conflicting_test_keys,
                            "same_as can name another build only in a test's first step, because the earlier steps "
                            "are not run on that build");
    }
    const ReferenceBuild& build = *(reference.build = std::make_shared<ReferenceBuild>(value, plan.keys, session));
    reference.name = fmt::format("{} of {}", build.plan.call_name, build.program.path.filename().string());
    reference.address = *build.plan.request.call;
    plan.expected_files.append_range(build.program.inputs);
    if (linker::is_image(build.program.path)) plan.warnings.append_range(build.program.warnings);

    const session::ProgramSource &source = session.get_program().source, &other_source = build.program.source;
    std::error_code ignored;
    if (fs::equivalent(source.path, other_source.path, ignored) &&
        (source.assembly == other_source.assembly || linker::is_image(source.path)) &&
        reference.address == plan.request.call) {
        fail(diag::ineffective_check,
             "same_as names the routine and the build that the test calls; name another build");
    }
    if (build.plan.sweep.count_combinations() != plan.sweep.count_combinations()) {
        fail(diag::invalid_sweep, "for_each has {} in the tested program, but {} in '{}'",
             format_count(plan.sweep.count_combinations(), "input"),
             format_number(build.plan.sweep.count_combinations()), build.program.path.string());
    }
}

}  // namespace

ReferenceBuild::ReferenceBuild(const TomlValue& same_as, const TomlValue& test_keys, const session::Session& tested)
    : program(load_reference_program(same_as, tested)),
      session(program, tested.get_options(), tested.get_start_mode()),
      plan(run_in_reference_program(
          program, same_as, [&] { return make_plan(make_reference_keys(same_as, test_keys), session, false); })),
      from_tested(tested.get_symbols(), session.get_symbols()),
      to_tested(session.get_symbols(), tested.get_symbols()) {
    run_in_reference_program(program, same_as, [&] {
        session::Runner runner(session, plan.request);
        const session::RunResult result = runner.run_initial_phase();
        if (!runner.should_make_call(result))
            throw Error({session::explain_run_failure(session, plan.request, result)});
    });
}

void parse_same_as_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    ReferenceRoutine reference;
    if (value.kind == TomlValue::Kind::table) {
        use_reference_build(value, session, plan, reference);
    } else {
        reference.name = value.get_string();
        reference.address = parse_address_value(value, session);
        if (reference.address == plan.request.call) {
            fail(diag::ineffective_check,
                 "same_as names '{}', which is also the routine in 'call'; name a different routine", reference.name);
        }
    }
    for (const auto& [expected, source] : plan.values) {
        if (expected.cell.register_index) reference.registers.push_back(expected.cell);
    }
    if (reference.registers.empty()) reference.registers = get_default_result_registers(session);
    plan.same_as = {std::move(reference), value};
}

void parse_results_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    if (value.get_elements().empty())
        fail(diag::ineffective_check, "'results' is empty; list the registers and ranges to compare");
    ReferenceRoutine& reference = plan.same_as->expected;
    reference.registers.clear();
    std::vector<ResultRange>& ranges = reference.memory.emplace();
    for (const TomlValue& item : value.get_elements()) {
        if (const auto cell = session::find_register(session.get_machine(), item.get_expression())) {
            reference.registers.push_back(*cell);
            continue;
        }
        const session::AddressRange range = parse_range_value(item, session);
        ranges.push_back({range, range.start});
        if (const auto& build = reference.build) {
            ranges.back().reference_start = run_in_reference_program(build->program, item, [&] {
                                                return parse_range_value(item, build->session);
                                            }).start;
        }
    }
}

}  // namespace wick::bench::testing
