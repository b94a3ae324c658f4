#include "bench/testing/every_frame_check.hpp"

#include "bench/session/replay.hpp"
#include "bench/testing/frame_hashes.hpp"
#include "bench/testing/value_parsers.hpp"
#include "support/message_format.hpp"

namespace wick::bench::testing {
namespace {

class EveryFrameCheck final : public FileCheck {
public:
    explicit EveryFrameCheck(const Plan& plan)
        : marker_(plan.frame_marker),
          path_(plan.every_frame->expected),
          source_(plan.every_frame->source),
          actual_(marker_ ? FrameKind::marker : FrameKind::video) {
        if (plan.update_files) return;
        // The file is read first so that the first differing picture can be kept, but the run's errors precede its own.
        try {
            expected_.emplace(actual_.get_kind(), path_, as_text(read_expected_file(path_, source_)));
            actual_ = FrameHashes(expected_->get_kind(), expected_->get_version());
        } catch (const Error& error) {
            file_errors_ = error.get_diagnostics();
        }
    }

    void prepare_request(session::RunRequest& request) override {
        add_frame_sampler(request, marker_ ? std::optional(marker_->expected) : std::nullopt,
                          [this](const Machine& machine) { add_frame(machine); });
    }

    void evaluate(const FinishedRun& run, Execution& execution) override {
        if (actual_.get_frames().empty()) {
            source_.fail_at_value(
                diag::ineffective_check, "'every_frame' has no frame to check, because {}",
                marker_ ? marker_->source.text + " was never reached" : "the run stopped before it completed a frame");
        }
        if (run.plan.update_files) {
            execution.updated_files.push_back({{path_, actual_.serialize()}, source_});
            return;
        }
        if (!expected_) throw Error(file_errors_);
        if (mismatch_) return report_mismatch(run.plan, execution);

        const i64 actual_count = std::ssize(actual_.get_frames()), expected_count = std::ssize(expected_->get_frames());
        if (actual_count == expected_count) return;
        const std::string message =
            fmt::format("the run has {}, but the expected file has {}",
                        format_count(actual_count, marker_ ? "arrival" : "frame"), format_number(expected_count));
        // A faster build reaches the marker more often in the same number of frames.
        if (marker_ && !run.request.until && run.result.end_reason == session::RunEndReason::frames &&
            actual_count > expected_count && expected_count != 0) {
            execution.result.remarks.push_back(message + "; the later ones were not compared");
            return;
        }
        execution.result.failures.push_back(source_.make_error(diag::frame_mismatch, "{}", message));
    }

private:
    struct Mismatch {
        std::size_t index = 0;
        i64 frame = 0;
        Picture picture;
    };

    void add_frame(const Machine& machine) {
        const std::size_t index = actual_.get_frames().size();
        actual_.add_frame(machine);
        if (mismatch_ || !expected_ || index >= expected_->get_frames().size()) return;
        const FrameHashes::Frame &actual = actual_.get_frames()[index], &expected = expected_->get_frames()[index];
        // In stored files, the picture of an ST's frame 0 may show the firmware's exception vectors instead of the
        // screen.
        const bool is_st_boot_frame = machine.get_frame() == 1 && get_model_cpu(machine.get_model()) == Cpu::m68000;
        if (actual.memory == expected.memory && (actual.picture == expected.picture || is_st_boot_frame)) return;
        if (!marker_) {
            mismatch_ = {index, machine.get_frame() - 1, machine.get_picture()};
            return;
        }
        mismatch_ = {index, machine.get_frame(), session::render_video_state(machine)};
    }

    std::string format_frame_mismatch(const Plan& plan) const {
        const FrameHashes::Frame& actual = actual_.get_frames()[mismatch_->index];
        const FrameHashes::Frame& expected = expected_->get_frames()[mismatch_->index];
        const std::string_view part =
            actual.memory == expected.memory
                ? "only in the video output: screen memory is the same, but the beam drew it differently"
            : actual.picture == expected.picture ? "in screen memory, but not yet in the video output"
                                                 : "in screen memory and in the video output";
        const std::string hint =
            plan.is_step ? "" : fmt::format("; 'wick run --frames {}' stops after that frame", mismatch_->frame + 1);
        return fmt::format("frame {} is the first that differs, {}{}", mismatch_->frame, part, hint);
    }

    void report_mismatch(const Plan& plan, Execution& execution) const {
        const std::string message = marker_
                                        ? fmt::format("screen memory first differs at arrival {} at {}, in frame {}",
                                                      format_number(static_cast<i64>(mismatch_->index) + 1),
                                                      marker_->source.text, mismatch_->frame)
                                        : format_frame_mismatch(plan);
        Diagnostic failure = source_.make_error(diag::frame_mismatch, "{}", message);
        if (!marker_) {
            failure.notes.push_back({.severity = Severity::note,
                                     .message = "if only the speed has changed, set 'frame_marker' to the main loop, "
                                                "and record the file again with the old build"});
        }
        execution.difference_images.push_back(
            {{Path(path_).replace_extension(".actual.png"), encode_png(mismatch_->picture)},
             execution.result.failures.size(),
             "this image shows the actual picture"});
        execution.result.locate_failure({mismatch_->frame});
        execution.result.failures.push_back(std::move(failure));
    }

    const std::optional<Located<session::Address>>& marker_;
    const Path& path_;
    const TomlValue& source_;
    FrameHashes actual_;
    std::optional<FrameHashes> expected_;
    std::vector<Diagnostic> file_errors_;
    std::optional<Mismatch> mismatch_;
};

}  // namespace

void parse_every_frame_key(const TomlValue& value, const session::Session& /*session*/, Plan& plan) {
    if (plan.request.call && !plan.request.frames && !plan.request.until) {
        value.fail_at_key(diag::missing_test_key, "'every_frame' with 'call' requires the key 'frames' or 'until'");
    }
    plan.every_frame = {value.get_path(), value};
    plan.expected_files.push_back(value.get_path());
}

void parse_frame_marker_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    plan.frame_marker = {parse_address_value(value, session), value};
}

std::unique_ptr<FileCheck> make_every_frame_file_check(const Plan& plan) {
    return plan.every_frame ? std::make_unique<EveryFrameCheck>(plan) : nullptr;
}

}  // namespace wick::bench::testing
