#pragma once

#include <string>
#include <utility>
#include <vector>

#include "bench/testing/failure_point.hpp"

namespace wick::bench::testing {

/// Records whether a call or run passed. Creating a diagnostic costs more than a short call, so failures are passed as
/// callbacks, which a default-constructed Verdict does not invoke.
class Verdict {
public:
    Verdict() = default;
    /// Appends diagnostics to `failures`, with the prefix "with INPUT: " if `input` is not empty. `replay_request`
    /// reproduces the run.
    Verdict(std::vector<Diagnostic>& failures, session::RunRequest replay_request, std::string input)
        : failures_(&failures), replay_request_(std::move(replay_request)), input_(std::move(input)) {}

    bool has_passed() const { return has_passed_; }
    /// Returns whether failures are described, as opposed to only counted.
    bool is_reporting() const { return failures_ != nullptr; }
    void reset() { has_passed_ = true; }
    const session::RunRequest& get_replay_request() const { return replay_request_; }

    /// Records a failure that `make_failure()` describes with a Diagnostic.
    template <typename MakeFailure>
    void add_failure(MakeFailure make_failure) {
        has_passed_ = false;
        if (failures_) append_failure(make_failure());
    }
    /// Records the failures that `make_failures()` describes with a range of Diagnostics.
    template <typename MakeFailures>
    void add_failures(MakeFailures make_failures) {
        has_passed_ = false;
        if (failures_ == nullptr) return;
        for (Diagnostic& failure : make_failures()) append_failure(std::move(failure));
    }
    /// Locates the failure that is being described, if it is the first of the test.
    void locate_failure(FailurePoint point) {
        if (failures_ && failures_->empty()) failure_point_ = std::move(point);
    }
    const std::optional<FailurePoint>& get_failure_point() const { return failure_point_; }
    /// Adds a note to the most recent failure.
    void add_note(std::string_view text) {
        if (failures_) failures_->back().notes.push_back({.severity = Severity::note, .message = std::string(text)});
    }

private:
    void append_failure(Diagnostic failure) {
        if (!input_.empty()) failure.message.insert(0, fmt::format("with {}: ", input_));
        failures_->push_back(std::move(failure));
    }

    bool has_passed_ = true;
    std::vector<Diagnostic>* failures_ = nullptr;
    session::RunRequest replay_request_;
    std::string input_;
    std::optional<FailurePoint> failure_point_;
};

}  // namespace wick::bench::testing
