// A test with all symbols and expressions resolved. A plan is immutable while it runs, and threads share it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bench/session/screen_format.hpp"
#include "bench/testing/document.hpp"
#include "bench/testing/sweep.hpp"

namespace wick::bench::testing {

/// An expected result, with the value in the test file at which a failure is reported.
template <typename Expected>
struct Located {
    Expected expected;
    TomlValue source;
};

/// A maximum or exact cycle count.
struct CycleLimit {
    Cycles cycles = 0;
    bool is_exact = false;

    bool is_satisfied_by(Cycles actual) const { return is_exact ? actual == cycles : actual <= cycles; }
    /// Returns text such as "212 over the budget of 60,000" or "4 fewer than the expected 932".
    std::string format_violation(Cycles actual, bool includes_firmware) const;
    DiagnosticId get_failure_id() const { return is_exact ? diag::cycle_count_mismatch : diag::budget_exceeded; }
};

/// A cycle limit for each execution of a routine or section.
struct Budget {
    CycleLimit limit;
    Diagnostic failure_template;  ///< has the location of the key in the test file, or of the source comment
    /// An index into LoadedProgram::budgets if a comment defines the budget. Only one test has to reach its routine.
    std::optional<std::size_t> comment_index;
    bool is_shared = false;  ///< it applies to all steps of a test, and only one of them has to reach its routine

    bool must_be_reached() const { return !comment_index && !is_shared; }
};

/// The allowed values of a statistic of one of RunRequest::arrival_probes.
struct ArrivalRange {
    std::size_t probe_index = 0;
    i64 min = 0;
    i64 max = 0;

    bool contains(i64 value) const { return value >= min && value <= max; }
};

/// A reference such as `old.hl` or `new.hl` in an expression.
struct StateVariable {
    session::Cell cell;
    bool is_final_value = false;  ///< true for `new.`
};

struct ExpectedValue {
    session::Cell cell;
    assembler::Formula formula;
    bool may_wrap = false;  ///< the result of `formula` is truncated to the width of `cell`
};

struct ExpectedMemory {
    session::AddressRange range;
    Bytes bytes;  ///< empty if `file` is being updated
    std::optional<Path> file;
};

struct ExpectedScreen {
    Path file;
    session::ScreenFormat format = session::ScreenFormat::memory;
};

/// A range in `results`.
struct ResultRange {
    session::AddressRange range;
    session::Address reference_start;  ///< differs from `range.start` if the range has moved since the reference build
};

struct ReferenceBuild;

/// The routine that `same_as` names, and the results in which the tested routine must equal it.
struct ReferenceRoutine {
    std::string name;
    session::Address address;
    std::shared_ptr<const ReferenceBuild> build;  ///< null if the routine is in the tested program
    std::vector<session::Cell> registers;
    /// The ranges in `results`. Without that key, all written memory and all devices are compared.
    std::optional<std::vector<ResultRange>> memory;
};

struct Plan {
    TomlValue keys;             ///< the table of the test; the location of failures that belong to no single key
    bool update_files = false;  ///< expected files are written instead of compared, so they may be missing
    bool is_step = false;       ///< `keys` is a `[[test.step]]`

    session::RunRequest request;
    std::vector<TomlValue> key_press_sources;  ///< one for each key press that `keys` defines
    std::string call_name;
    Sweep sweep;

    std::vector<Budget> budgets;  ///< parallel to `request.timed_sections`
    std::vector<Located<CycleLimit>> cycle_limits;
    std::vector<Located<ArrivalRange>> call_counts;
    std::vector<Located<ArrivalRange>> arrival_cycles;
    std::vector<StateVariable> variables;
    std::vector<Located<ExpectedValue>> values;
    std::vector<Located<session::Cell>> preserved_cells;
    std::vector<Located<ExpectedMemory>> memory;
    std::optional<Located<std::string>> console;
    std::vector<Located<std::string>> console_substrings;
    std::optional<Located<session::RunEndReason>> stop;
    std::optional<Located<i32>> exit_code;
    std::optional<Located<ReferenceRoutine>> same_as;
    std::optional<Located<u32>> max_stack;
    std::optional<Located<std::vector<session::AddressRange>>> writes_only;
    std::optional<Located<ExpectedScreen>> screen;
    std::optional<Located<Path>> every_frame;
    std::optional<Located<session::Address>> frame_marker;
    std::optional<Located<std::optional<Path>>> sound;  ///< without a path, silence is expected
    std::optional<Cycles> sound_tolerance;
    std::optional<Located<Cycles>> sound_jitter;
    bool use_runtime_checker = false;

    std::vector<Path> expected_files;
    std::vector<Diagnostic> warnings;

    /// Returns whether the checks observe a run that starts wherever an earlier step stopped.
    bool continues_program() const { return !request.call && !request.earlier_steps.empty(); }
    /// Returns whether a key defines a budget, as opposed to a source comment.
    bool has_explicit_budget() const;
    /// Returns whether the test has a check that can fail, apart from budget comments.
    bool has_checks() const;
    /// Returns whether the test file contains expected text or values, which a premature exit would not produce.
    bool has_inline_results() const;
};

/// Resolves the `keys` of a test against `session`. Throws Error at an invalid key or value.
Plan make_plan(const TomlValue& keys, const session::Session& session, bool update_files);

}  // namespace wick::bench::testing
