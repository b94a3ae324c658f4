#include "bench/testing/screen_check.hpp"

#include "bench/session/replay.hpp"
#include "bench/testing/screen_comparison.hpp"
#include "bench/testing/value_parsers.hpp"

namespace wick::bench::testing {
namespace {

class ScreenFileCheck final : public FileCheck {
public:
    explicit ScreenFileCheck(const Located<ExpectedScreen>& screen)
        : path_(screen.expected.file),
          source_(screen.source),
          is_picture_(screen.expected.format == session::ScreenFormat::picture) {}

    void prepare_request(session::RunRequest& request) override {
        if (is_picture_) session::prepare_picture(request);
    }

    void evaluate(const FinishedRun& run, Execution& execution) override {
        const Machine& machine = run.session.get_machine();
        const Picture picture =
            is_picture_ ? session::get_final_picture(run.session, run.request, run.result) : Picture();
        const Bytes screen = is_picture_ ? Bytes() : machine.encode_screen_file();
        if (run.plan.update_files) {
            execution.updated_files.push_back({{path_, is_picture_ ? encode_png(picture) : screen}, source_});
            return;
        }
        const Bytes expected = read_expected_file(path_, source_);
        const std::optional<ScreenDifference> difference = source_.locate_errors_at_value([&] {
            return is_picture_ ? compare_pictures(machine, decode_png(expected), picture)
                               : compare_screen_memory(machine, undo_crlf_conversion(expected, screen.size()), screen);
        });
        if (!difference) return;
        Diagnostic failure = source_.make_error(diag::screen_mismatch, "the screen differs {}", difference->summary);
        if (difference->first_pixel)
            failure.notes = session::explain_raster(run.session, run.request, picture, *difference->first_pixel);
        failure.notes.append_range(session::explain_writes(run.session, run.request, difference->addresses));
        OutputFile image{Path(path_).replace_extension(".diff.png"), encode_png(difference->image)};
        execution.difference_images.push_back({std::move(image), execution.result.failures.size()});
        execution.result.failures.push_back(std::move(failure));
    }

private:
    const Path& path_;
    const TomlValue& source_;
    bool is_picture_;
};

}  // namespace

void parse_screen_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    if (!plan.sweep.axes.empty()) {
        value.fail_at_key(diag::conflicting_test_keys,
                          "'screen' cannot be combined with 'for_each'; write a separate test for each input");
    }
    plan.screen = {{value.get_path(), session::get_screen_format(value.get_path(), session.get_program().model)},
                   value};
    plan.expected_files.push_back(value.get_path());
}

std::unique_ptr<FileCheck> make_screen_file_check(const Plan& plan) {
    return plan.screen ? std::make_unique<ScreenFileCheck>(*plan.screen) : nullptr;
}

ScreenConsistencyCheck::ScreenConsistencyCheck(const Plan& plan, TestFixture& fixture) : plan_(plan) {
    fixture.prepare_call({});
    fixture.call_routine({});
    first_screen_ = fixture.session.get_machine().encode_screen_file();
}

void ScreenConsistencyCheck::evaluate(const session::Session& session, Verdict& verdict) const {
    const Bytes screen = session.get_machine().encode_screen_file();
    if (screen == first_screen_) return;
    verdict.add_failure([&] {
        const auto difference =
            compare_screen_memory(session.get_machine(), first_screen_, screen).value_or(ScreenDifference{});
        Diagnostic failure =
            plan_.screen->source.make_error(diag::screen_mismatch, "the screen differs from that of {} {}",
                                            plan_.sweep.format_input(0), difference.summary);
        failure.notes = session::explain_writes(session, verdict.get_replay_request(), difference.addresses);
        return failure;
    });
}

}  // namespace wick::bench::testing
