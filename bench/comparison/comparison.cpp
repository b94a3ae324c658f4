// Each build runs once, keeping only a hash of each picture. The first differing picture is recreated by a replay.
#include "bench/comparison/comparison.hpp"

#include <algorithm>

#include "bench/comparison/diagnostic_ids.hpp"
#include "bench/comparison/routine_changes.hpp"
#include "bench/comparison/sound_difference.hpp"
#include "bench/profiler/profiler.hpp"
#include "bench/session/keyboard.hpp"
#include "bench/session/raster_notes.hpp"
#include "bench/session/replay.hpp"
#include "bench/testing/diagnostic_ids.hpp"
#include "bench/testing/frame_hashes.hpp"
#include "bench/testing/screen_comparison.hpp"
#include "support/message_format.hpp"

namespace wick::bench::comparison {
namespace {

using session::RunEndReason;

/// A session that has executed `request`.
struct Replay {
    Replay(const Build& build, session::RunRequest replay_request)
        : session(build.session), request(std::move(replay_request)), result(session::run_program(session, request)) {}

    session::Session session;
    session::RunRequest request;
    session::RunResult result;
};

/// The complete run of a build, and what it produced.
struct BuildRun {
    explicit BuildRun(const Build& source)
        : build(source),
          path(source.session.get_program().path.string()),
          session(source.session),
          hashes(source.request.until ? testing::FrameKind::marker : testing::FrameKind::video) {
        session::RunRequest request = build.request;
        testing::add_frame_sampler(request, request.until, [&](const Machine& machine) { hashes.add_frame(machine); });
        profiler::Profiler profiler(session.get_symbols(), 0, profiler::FrameRetention::busiest);
        request.observers.push_back(&profiler);
        result = session::run_program(session, request);
        profile = std::move(profiler).finish_profile();
    }

    i64 count_frames() const { return std::ssize(hashes.get_frames()); }
    bool has_exited() const { return result.end_reason == RunEndReason::exited; }
    bool has_failed() const {
        if (!build.request.until) return session::is_failure(result.end_reason);
        return result.end_reason != RunEndReason::until && (!has_exited() || count_frames() == 0);
    }
    BuildSummary summarize() const { return {path, profile.total.busy, result.includes_firmware}; }

    /// Runs the build again, up to the end of the frame, or the arrival at the marker, that has `index`.
    Replay replay_to_frame(i64 index) const {
        session::RunRequest request = build.request;
        if (request.until) {
            request.arrival_count = index + 1;
        } else {
            request.frames = index + 1;
            request.first_captured_frame = index;
        }
        return {build, std::move(request)};
    }

    const Build& build;
    std::string path;
    session::Session session;
    testing::FrameHashes hashes;
    session::RunResult result;
    profiler::Profile profile;
};

std::optional<testing::ScreenDifference> compare_screens(const Machine& actual, const Machine& expected,
                                                         bool compares_video) {
    return compares_video
               ? testing::compare_pictures(actual, expected.get_picture(), actual.get_picture())
               : testing::compare_screen_memory(actual, expected.encode_screen_file(), actual.encode_screen_file());
}

class BuildComparer {
public:
    BuildComparer(const Build& old_build, const Build& new_build) : old_(old_build), new_(new_build) {}

    Comparison compare(const SoundOptions& sound_options) && {
        comparison_ = {
            .old_build = old_.summarize(),
            .new_build = new_.summarize(),
            .has_marker = old_.build.request.until.has_value(),
            .compared_count = std::min(old_.count_frames(), new_.count_frames()),
            .routines = list_routine_changes(old_.profile, old_.build.session, new_.profile, new_.build.session)};
        compare_frames();
        for (const BuildRun* run : {&old_, &new_}) {
            if (!run->has_failed()) continue;
            comparison_.differences.push_back(
                session::explain_run_failure(run->session, run->build.request, run->result));
            comparison_.differences.back().message.insert(0, run->path + ": ");
        }
        if (!old_.has_failed() && !new_.has_failed()) {
            compare_endings();
            if (sound_options.is_compared) compare_sound(sound_options.tolerance);
        }
        for (const session::KeyPress& press : new_.build.request.key_presses) {
            const std::optional<std::string> message =
                session::explain_unpressed_key(press, new_.session.get_machine().get_frame(), new_.result.end_reason);
            if (!message) continue;
            comparison_.warnings.push_back(
                {.severity = Severity::warning, .message = *message, .id = diag::ineffective_input});
            break;
        }
        return std::move(comparison_);
    }

private:
    Diagnostic& add_difference(std::string message) {
        return comparison_.differences.emplace_back(
            Diagnostic{.location = {new_.path}, .message = std::move(message), .id = diag::builds_differ});
    }

    void compare_frames() {
        const bool compares_video = !comparison_.has_marker;
        const auto hash = compares_video ? &testing::FrameHashes::Frame::picture : &testing::FrameHashes::Frame::memory;
        const auto [old_frame, new_frame] =
            std::ranges::mismatch(old_.hashes.get_frames(), new_.hashes.get_frames(), {}, hash, hash);
        const i64 index = old_frame - old_.hashes.get_frames().begin();
        if (index == comparison_.compared_count) return;

        const Replay old_replay = old_.replay_to_frame(index), new_replay = new_.replay_to_frame(index);
        const std::string subject = compares_video
                                        ? fmt::format("frame {} is the first that differs,", index)
                                        : fmt::format("lap {} is the first that differs,", format_number(index + 1));
        report_screen_difference(old_replay, new_replay, compares_video, subject);
        if (!compares_video) return;
        comparison_.differences.back().notes.push_back(
            {.severity = Severity::note,
             .message = fmt::format("{}if only the speed has changed, pass --frame-marker with the main loop",
                                    old_frame->memory == new_frame->memory
                                        ? "screen memory is the same at the end of the frame, but the beam drew it "
                                          "differently; "
                                        : "")});
    }

    void report_screen_difference(const Replay& old_replay, const Replay& new_replay, bool compares_video,
                                  std::string_view subject) {
        const Machine &old_machine = old_replay.session.get_machine(), &new_machine = new_replay.session.get_machine();
        testing::ScreenDifference difference =
            compare_screens(new_machine, old_machine, compares_video).value_or(testing::ScreenDifference{});
        // The builds may have their screens at different addresses.
        const testing::ScreenDifference reverse_difference =
            compare_screens(old_machine, new_machine, compares_video).value_or(testing::ScreenDifference{});
        Diagnostic& diagnostic = add_difference(fmt::format("{} {}", subject, difference.summary));
        const auto add_notes = [&](const Replay& replay, std::span<const LinearAddress> addresses,
                                   std::string_view build_name) {
            for (Diagnostic& note : session::explain_writes(replay.session, replay.request, addresses)) {
                note.message.insert(0, fmt::format("in the {} build, ", build_name));
                diagnostic.notes.push_back(std::move(note));
            }
        };
        if (compares_video && difference.first_pixel) {
            diagnostic.notes = session::explain_raster(new_replay.session, new_replay.request,
                                                       new_machine.get_picture(), *difference.first_pixel);
        }
        add_notes(new_replay, difference.addresses, "new");
        if (!difference.addresses.empty()) add_notes(old_replay, reverse_difference.addresses, "old");
        comparison_.difference_image = std::move(difference.image);
    }

    void compare_sound(std::optional<Cycles> tolerance) {
        if (std::optional<Diagnostic> difference = compare_build_sounds(old_.build, new_.build, tolerance))
            comparison_.differences.push_back(std::move(*difference));
    }

    std::string format_ending(const BuildRun& run) const {
        const std::string length = format_count(run.count_frames(), comparison_.has_marker ? "lap" : "frame");
        if (!run.has_exited()) return "was still running after " + length;
        const i32 exit_code = run.session.get_machine().get_exit_code();
        return fmt::format("exited{} after {}", exit_code == 0 ? "" : fmt::format(" with code {}", exit_code), length);
    }

    void compare_endings() {
        if (format_ending(old_) != format_ending(new_)) {
            add_difference(
                fmt::format("the new build {}, but the old build {}", format_ending(new_), format_ending(old_)));
        }
        if (!old_.has_exited() || !new_.has_exited() || !comparison_.differences.empty()) return;
        // What a program draws or prints just before it exits is in no complete frame.
        const Machine &old_machine = old_.session.get_machine(), &new_machine = new_.session.get_machine();
        if (old_machine.encode_screen_file() != new_machine.encode_screen_file()) {
            report_screen_difference({old_.build, old_.build.request}, {new_.build, new_.build.request},
                                     /*compares_video=*/false, "the screen at the exit differs");
        } else if (old_machine.get_console_text() != new_machine.get_console_text()) {
            add_difference("the console output differs");
        }
    }

    const BuildRun old_, new_;
    Comparison comparison_;
};

}  // namespace

Comparison compare_builds(const Build& old_build, const Build& new_build, const SoundOptions& sound_options) {
    return BuildComparer(old_build, new_build).compare(sound_options);
}

}  // namespace wick::bench::comparison
