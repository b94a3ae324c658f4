#include "bench/session/partial_trace.hpp"

#include <deque>
#include <string>

#include "bench/session/replay.hpp"

namespace wick::bench::session {
namespace {

/// Starts a Tracer when a frame begins. It must observe the last step before that frame.
class DelayedTracer final : public debug::Observer {
public:
    DelayedTracer(debug::Tracer& tracer, i64 first_frame) : tracer_(tracer), first_frame_(first_frame) {}

    DetailLevel get_detail_level() const override { return tracer_.get_detail_level(); }
    void begin_run(const Machine& machine) override {
        is_started_ = machine.get_frame() >= first_frame_;
        if (is_started_) tracer_.begin_run(machine);
    }
    void process_batch(const debug::StepBatch& batch, const Machine& machine) override {
        if (!is_started_) return begin_run(machine);
        tracer_.process_batch(batch, machine);
        has_traced_ = true;
    }

    bool has_traced() const { return has_traced_; }

private:
    debug::Tracer& tracer_;
    i64 first_frame_;
    bool is_started_ = false;
    bool has_traced_ = false;
};

/// Traces a replay from `first_frame` or `start_clock`, whichever is later. Returns whether any step was traced.
bool trace_replay(const Session& session, const RunRequest& request, i64 first_frame, Cycles start_clock,
                  const debug::LineSink& sink) {
    debug::Tracer tracer(session.get_symbols(), sink);
    DelayedTracer observer(tracer, first_frame);
    RunRequest replay_request = remove_observers(request);
    (request.call ? replay_request.call_observers : replay_request.observers).push_back(&observer);
    replay_request.observation_start_frame = first_frame - 1;
    replay_request.observation_start_clock = start_clock;
    Session replay_session = session.make_restarted_session();
    run_program(replay_session, replay_request);
    return observer.has_traced();
}

}  // namespace

bool print_partial_trace(const Session& session, const RunRequest& request, const TraceRange& range,
                         const debug::LineSink& sink) {
    if (!range.last_line_count) return trace_replay(session, request, range.first_frame, 0, sink);

    // The window grows until it has a line to spare. Its first line is not usable, because that compares the registers
    // with those at the start of the run.
    constexpr Cycles cycles_per_line_estimate = 32, growth_factor = 8;
    for (Cycles window = (*range.last_line_count + 2) * cycles_per_line_estimate;; window *= growth_factor) {
        std::string heading;
        std::deque<std::string> lines;
        bool has_spare_line = false;
        const Cycles start_clock = session.get_machine().get_clock() - window;
        trace_replay(session, request, range.first_frame, start_clock, [&](std::string_view line) {
            (heading.empty() ? heading : lines.emplace_back()) = line;
            if (std::ssize(lines) <= *range.last_line_count) return;
            lines.pop_front();
            has_spare_line = true;
        });
        if (!has_spare_line && start_clock > 0) continue;
        sink(heading);
        for (const std::string& line : lines) sink(line);
        return !lines.empty();
    }
}

}  // namespace wick::bench::session
