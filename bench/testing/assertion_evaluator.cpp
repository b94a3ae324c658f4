#include "bench/testing/assertion_evaluator.hpp"

#include <array>

#include "bench/testing/arrival_check.hpp"
#include "bench/testing/console_check.hpp"
#include "bench/testing/cycle_check.hpp"
#include "bench/testing/memory_check.hpp"
#include "bench/testing/preserves_check.hpp"
#include "bench/testing/stack_check.hpp"
#include "bench/testing/stop_check.hpp"
#include "bench/testing/value_check.hpp"
#include "bench/testing/write_check.hpp"

namespace wick::bench::testing {
namespace {

/// Failures are reported in this order.
constexpr std::array assertion_factories{
    make_stop_assertion,           //
    make_arrival_assertion,        //
    make_value_assertion,          //
    make_preserves_assertion,      //
    make_memory_assertion,         //
    make_console_assertion,        //
    make_stack_assertion,          //
    make_stack_balance_assertion,  //
    make_write_assertion,          //
    make_cycle_assertion,
};

}  // namespace

AssertionEvaluator::AssertionEvaluator(const Plan& plan, const session::Session& session) {
    for (const auto make_assertion : assertion_factories) {
        if (auto assertion = make_assertion(plan, session)) assertions_.push_back(std::move(assertion));
    }
}

std::vector<debug::Observer*> AssertionEvaluator::get_observers() {
    std::vector<debug::Observer*> observers;
    for (const auto& assertion : assertions_) {
        if (debug::Observer* observer = assertion->get_observer()) observers.push_back(observer);
    }
    return observers;
}

void AssertionEvaluator::save_initial_state() {
    for (const auto& assertion : assertions_) assertion->save_initial_state();
}

void AssertionEvaluator::evaluate(const session::RunResult& result, Verdict& verdict) {
    for (const auto& assertion : assertions_) assertion->evaluate(result, verdict);
}

}  // namespace wick::bench::testing
