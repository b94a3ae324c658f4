#pragma once

#include <memory>

#include "bench/debug/observer.hpp"
#include "bench/testing/plan.hpp"
#include "bench/testing/verdict.hpp"

namespace wick::bench::testing {

/// A check that is evaluated after each call of a test, or after the run if the test has no call. Each thread has its
/// own instances. Each kind has a factory `make_..._assertion`, which returns null if the plan does not use it.
class Assertion {
public:
    Assertion(const Plan& plan, const session::Session& session)
        : plan_(plan), session_(session), machine_(session.get_machine()) {}
    Assertion(const Assertion&) = delete;
    Assertion& operator=(const Assertion&) = delete;
    virtual ~Assertion() = default;

    /// Returns an observer that must be attached to the call or run, or null.
    virtual debug::Observer* get_observer() { return nullptr; }
    /// Saves the state that `evaluate` requires from before the call or run.
    virtual void save_initial_state() {}
    virtual void evaluate(const session::RunResult& result, Verdict& verdict) = 0;

protected:
    const Plan& plan_;
    const session::Session& session_;
    const Machine& machine_;
};

}  // namespace wick::bench::testing
