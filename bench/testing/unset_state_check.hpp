// Checks that the verdict of a cold call does not depend on unset state.
//
// The call is first made with zeros, under an observer that finds the unset memory that it reads. It is then repeated
// with other values in that memory, in the unset memory that the checks read, and in all unset registers:
//
// 1. every call, with every bit inverted;
// 2. the first calls of a sweep and a sample of the others, with pseudo-random values;
// 3. a few calls, with every value of each byte that an instruction reads, up to a limit on the work.
//
// A failing variation is minimized, which identifies the state that the result depends on.
#pragma once

#include "bench/testing/call_evaluator.hpp"
#include "bench/testing/unset_read_tracker.hpp"

namespace wick::bench::testing {

class UnsetStateCheck {
public:
    /// Attaches observers to `original`, which makes the unvaried calls. `repeated` makes the varied calls.
    UnsetStateCheck(const Plan& plan, CallEvaluator& original, CallEvaluator& repeated);

    /// Prepares the observers for the unvaried call `call_index`.
    void begin_call(i64 call_index, const Verdict& verdict);
    /// Repeats the call, which has passed. Adds one failure to `verdict` if any repetition fails.
    void evaluate(i64 call_index, Verdict& verdict);

private:
    bool is_searched_call(i64 call_index) const;
    /// Sets `reads_` to the unset state that the last call read, as locations in the tested program.
    void collect_reads();
    void collect_unset_locations();
    bool has_failing_random_values();
    bool has_failing_byte_value();
    bool is_failing_with_firmware_register();
    /// Repeats the call with `variation`, and returns whether it fails.
    bool is_failing(const Variation& variation);
    void evaluate_repetition(const Variation& variation, Verdict& verdict);
    void compare_screens(Verdict& verdict) const;
    bool add_budget_failures(const session::RunResult& result, Verdict& verdict) const;
    Diagnostic explain_failure(Verdict& reported_verdict);
    std::optional<Diagnostic> explain_read(const BitFlip& flip) const;

    /// An unset read by either routine.
    struct LocatedRead {
        UnsetRead read;
        const session::ProgramSymbols* symbols;
    };

    const Plan& plan_;
    i64 call_count_;
    CallEvaluator& original_;
    CallEvaluator& repeated_;
    UnsetReadTracker tracker_;
    std::optional<UnsetReadTracker> reference_tracker_;
    Variation cpu_registers_;    ///< the unset bits of each CPU register
    Variation sound_registers_;  ///< varied only if a routine uses their values, or a check names one
    bool has_sound_register_check_ = false;
    std::optional<BitFlip> firmware_register_;  ///< IY, which the Spectrum's ROM needs to run
    Variation checked_variables_;               ///< the unset bytes that `expect` and `preserves` read
    Variation checked_memory_;                  ///< the unset bytes that `memory` compares

    // The state of the current call. The vectors are reused to avoid allocations.
    i64 call_index_ = 0;
    Bytes screen_;
    std::vector<LocatedRead> reads_;
    Variation locations_;
    Variation variation_;  ///< the last one that was tried
    Verdict silent_verdict_;
};

}  // namespace wick::bench::testing
