#include "bench/testing/sound_check.hpp"

#include <algorithm>
#include <map>

#include "bench/clock_rate.hpp"
#include "bench/session/replay.hpp"
#include "bench/session/sound_chip_check.hpp"
#include "bench/session/sound_notes.hpp"
#include "bench/sound/recorder.hpp"
#include "bench/sound/sound_file.hpp"
#include "bench/sound/synthesizer.hpp"
#include "bench/testing/value_parsers.hpp"
#include "linker/formats/deflate.hpp"
#include "support/message_format.hpp"

namespace wick::bench::testing {
namespace {

bool is_gzip_path(const Path& path) { return get_extension(path) == ".gz"; }

/// A sound file has only the checksums of DMA samples. Gives `expected` the samples of the `actual` blocks that match.
void copy_matching_samples(const sound::SoundTrack& actual, sound::SoundTrack& expected) {
    std::map<u32, const sound::DmaBlock*> blocks;
    for (const sound::DmaBlock& block : actual.dma_blocks) blocks[block.checksum] = &block;
    expected.dma_bytes = actual.dma_bytes;
    for (sound::DmaBlock& block : expected.dma_blocks) {
        const auto match = blocks.find(block.checksum);
        if (match == blocks.end()) continue;
        const Cycles clock = block.clock;
        block = *match->second;
        block.clock = clock;
    }
}

Bytes make_wav_excerpt(const sound::SoundTrack& track, Cycles clock) {
    constexpr Cycles margin_seconds = 2;
    const Cycles margin = margin_seconds * get_clock_rate(track.model);
    clock = std::clamp(clock, track.start_clock, track.end_clock);
    return sound::encode_wav(sound::synthesize_audio(track, std::max(clock - margin, track.start_clock),
                                                     std::min(clock + margin, track.end_clock)));
}

std::string format_engine_timing(const sound::EngineTiming& timing) {
    const std::string target =
        timing.register_index == sound_register::beeper
            ? "the beeper"
            : fmt::format("channel {:c} volume", 'A' + timing.register_index - sound_register::volume_a);
    return fmt::format("writes to {} are {} to {} apart; the longest interval ends in frame {}", target,
                       format_number(timing.intervals.shortest), format_count(timing.intervals.longest, "cycle"),
                       timing.intervals.longest_frame);
}

class SoundCheck final : public FileCheck {
public:
    explicit SoundCheck(const Plan& plan) : plan_(plan) {}

    void prepare_request(session::RunRequest& request) override {
        if (request.call || plan_.update_files || !plan_.sound || !plan_.sound->expected) return;
        try {
            load_expected_text();
        } catch (const Error&) {
            return;  // `evaluate` reports it, after the errors of the run
        }
        request.add_frame_callback([this](const Machine&) { discard_matching_events(); });
    }

    void begin_run(Machine& machine) override {
        if (!plan_.request.call) recorder_.start(machine);
    }

    void evaluate(const FinishedRun& run, Execution& execution) override {
        const sound::SoundTrack& track = plan_.request.call ? record_replay(run) : recorder_.finish();
        (plan_.sound ? plan_.sound->source : plan_.sound_jitter->source).locate_errors_at_value([&] {
            session::check_sound_chip_is_present(run.session, recorder_);
        });
        if (plan_.sound && plan_.sound->expected) {
            plan_.update_files ? update_file(track, execution) : compare_with_file(track, run, execution);
        } else if (plan_.sound && !track.is_silent()) {
            report_unexpected_sound(track, run, execution);
        }
        evaluate_jitter(track, run, execution.result);
    }

private:
    /// A call may be made on a clone of the machine, or be repeated, so its sound is recorded in a separate run.
    const sound::SoundTrack& record_replay(const FinishedRun& run) {
        session::RunRequest request = session::remove_observers(run.request);
        session::Session session = run.session.make_restarted_session();
        for (const session::RunRequest& step : request.earlier_steps) session::run_program(session, step);
        request.earlier_steps.clear();
        recorder_.start(session.get_machine());
        session::run_program(session, request);
        return recorder_.finish();
    }

    void reject_silence(const sound::SoundTrack& track, std::string_view subject) const {
        if (!track.is_silent()) return;
        plan_.sound->source.fail_at_value(
            diag::silent_sound_file,
            "{} only silence, so a broken player would pass; if silence is correct, use sound = \"silence\"{}", subject,
            track.model == Model::spectrum48 ? " (the 48k has no AY; for one, set machine = \"128k\")" : "");
    }

    void update_file(const sound::SoundTrack& track, Execution& execution) const {
        reject_silence(track, "the run produces");
        const Path& path = *plan_.sound->expected;
        Bytes bytes = sound::format_sound_file(track);
        if (is_gzip_path(path)) bytes = linker::formats::compress_bytes(bytes, linker::formats::DeflateContainer::gzip);
        execution.updated_files.push_back({{path, std::move(bytes)}, plan_.sound->source});
    }

    void load_expected_text() {
        const Path& path = *plan_.sound->expected;
        const TomlValue& source = plan_.sound->source;
        Bytes text = read_expected_file(path, source);
        if (is_gzip_path(path)) {
            text = source.locate_errors_at_value([&] {
                return linker::formats::decompress_bytes(text, linker::formats::DeflateContainer::gzip, 0,
                                                         limits::file_size);
            });
        }
        expected_text_ = std::move(text);
    }

    sound::SoundFileMatcher& get_matcher() {
        return matcher_ ? *matcher_ : matcher_.emplace(as_text(*expected_text_), recorder_.get_track_start());
    }

    /// Bounds the memory of a beeper or sample engine's recording, for as long as it is the same as the file.
    void discard_matching_events() {
        constexpr std::size_t batch_size = 4096;
        // The STE's DMA blocks are known only at the end.
        if (!may_discard_events_ || recorder_.count_events() < batch_size ||
            recorder_.get_track_start().model == Model::ste)
            return;
        const std::span events = recorder_.get_complete_frame_events();
        const auto is_level = [](const SoundEvent& event) { return sound_register::is_level(event.register_index); };
        may_discard_events_ = (discarded_event_count_ != 0 || std::ranges::any_of(events, is_level)) &&
                              get_matcher().match_events(events);
        if (!may_discard_events_) return;
        discarded_event_count_ += events.size();
        recorder_.discard_events(events.size());
    }

    void compare_with_file(const sound::SoundTrack& actual, const FinishedRun& run, Execution& execution) {
        const Path& path = *plan_.sound->expected;
        const TomlValue& source = plan_.sound->source;
        if (!expected_text_) load_expected_text();
        // Formatting is several times faster than parsing and matching, and an unchanged player gives the same text.
        constexpr std::string_view file_subject = "the expected file holds";
        if (get_matcher().match_end(actual)) {
            if (discarded_event_count_ == 0) reject_silence(actual, file_subject);
            return;
        }

        sound::SoundTrack expected = sound::parse_sound_file(path, as_text(*expected_text_));
        recorder_.restore_events(std::span(expected.events).first(discarded_event_count_));
        reject_silence(expected, file_subject);
        if (expected.model != actual.model) {
            source.fail_at_value(
                diag::invalid_expected_file,
                "'{}' was recorded on the {}, but the test runs on the {}; use a file for each machine", path.string(),
                to_name(expected.model), to_name(actual.model));
        }
        const std::optional difference = sound::find_sound_difference(
            expected, actual,
            {.tolerance = plan_.sound_tolerance, .is_cut_off = run.result.end_reason == session::RunEndReason::frames});
        if (!difference) return;
        copy_matching_samples(actual, expected);
        const auto add_excerpt = [&](const sound::SoundTrack& track, Cycles clock, std::string_view extension,
                                     std::string_view description) {
            Path wav_path = is_gzip_path(path) ? Path(path).replace_extension() : path;
            execution.difference_images.push_back(
                {{wav_path.replace_extension(extension), make_wav_excerpt(track, clock)},
                 execution.result.failures.size(),
                 description});
        };
        add_excerpt(expected, difference->expected_clock, ".expected.wav", "the expected sound around the difference");
        add_excerpt(actual, difference->clock, ".actual.wav", "the actual sound around the difference");
        add_failure(*difference, run, execution.result);
    }

    void report_unexpected_sound(const sound::SoundTrack& actual, const FinishedRun& run, Execution& execution) const {
        sound::SoundTrack silence = actual;
        silence.dma_blocks.clear();
        std::erase_if(silence.events,
                      [](const SoundEvent& event) { return sound_register::is_level(event.register_index); });
        std::fill_n(&silence.initial_registers[sound_register::volume_a], 3, u8{0});
        add_failure(sound::find_sound_difference(silence, actual, {})
                        .value_or(sound::SoundDifference{"expected silence", actual.last_frame}),
                    run, execution.result);
    }

    void add_failure(const sound::SoundDifference& difference, const FinishedRun& run, TestResult& result) const {
        Diagnostic failure = plan_.sound->source.make_error(diag::sound_mismatch, "the sound differs in frame {}: {}",
                                                            difference.frame, difference.message);
        failure.notes = session::explain_sound_difference(run.session, run.request, difference,
                                                          recorder_.to_machine_clock(difference.clock));
        result.locate_failure({.clock = recorder_.to_machine_clock(difference.clock)});
        result.failures.push_back(std::move(failure));
    }

    void evaluate_jitter(const sound::SoundTrack& track, const FinishedRun& run, TestResult& result) const {
        const std::optional<sound::EngineTiming> timing = recorder_.find_engine_timing();
        if (!plan_.sound_jitter) {
            // A player that is called a few times a frame is not an engine.
            constexpr i64 min_writes_per_frame = 8;
            if (timing && timing->intervals.count >= min_writes_per_frame * track.count_frames())
                result.remarks.push_back(format_engine_timing(*timing));
            return;
        }
        const auto& [budget, source] = *plan_.sound_jitter;
        if (!timing || timing->intervals.count < 2) {
            source.fail_at_value(diag::ineffective_check,
                                 "'sound_jitter' has no intervals to check, because the run plays nothing through the "
                                 "beeper or a PSG volume register");
        }
        const WriteIntervals& intervals = timing->intervals;
        std::vector<Diagnostic> lines =
            session::explain_cycles(run.session, run.request, {intervals.longest_start_clock, intervals.longest});
        if (const Cycles jitter = intervals.longest - intervals.shortest; jitter > budget) {
            result.failures.push_back(
                source.make_error(diag::budget_exceeded, "the jitter is {}, {}: {}", format_count(jitter, "cycle"),
                                  CycleLimit{budget}.format_violation(jitter, false), format_engine_timing(*timing)));
            result.failures.back().notes = std::move(lines);
            return;
        }
        result.remarks.push_back(format_engine_timing(*timing));
        for (const Diagnostic& line : lines)
            result.remarks.push_back(fmt::format("  {}:{}: {}", line.location.file, line.location.line, line.message));
    }

    const Plan& plan_;
    sound::SoundRecorder recorder_;
    std::optional<Bytes> expected_text_;
    std::optional<sound::SoundFileMatcher> matcher_;
    bool may_discard_events_ = true;
    std::size_t discarded_event_count_ =
        0;  ///< these are the first events of the file, and they include a level change
};

void reject_sweep(const TomlValue& value, const Plan& plan) {
    if (plan.sweep.axes.empty() && plan.sweep.count_calls() == 1) return;
    value.fail_at_key(diag::conflicting_test_keys,
                      "'{}' cannot be combined with 'for_each' or a range of 'at_cycle'; use 'same_as', or write a "
                      "separate test for each input",
                      value.key);
}

}  // namespace

void parse_sound_key(const TomlValue& value, const session::Session& /*session*/, Plan& plan) {
    reject_sweep(value, plan);
    if (value.get_string() == "silence") {
        plan.sound = {std::nullopt, value};
        return;
    }
    const Path path = value.get_path();
    if (get_extension(is_gzip_path(path) ? path.stem() : path) != ".sound") {
        value.fail_at_value(diag::invalid_test_value,
                            "'sound' must be a file name that ends in .sound or .sound.gz, or \"silence\", not '{}'",
                            value.get_string());
    }
    plan.sound = {path, value};
    plan.expected_files.push_back(path);
}

void parse_sound_tolerance_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    if (!plan.same_as && !(plan.sound && plan.sound->expected))
        value.fail_at_key(diag::missing_test_key, "'sound_tolerance' requires 'same_as', or 'sound' with a file");
    plan.sound_tolerance = parse_cycles_value(value, session);
}

void parse_sound_jitter_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    reject_sweep(value, plan);
    plan.sound_jitter = {parse_cycles_value(value, session), value};
}

std::unique_ptr<FileCheck> make_sound_file_check(const Plan& plan) {
    return plan.sound || plan.sound_jitter ? std::make_unique<SoundCheck>(plan) : nullptr;
}

}  // namespace wick::bench::testing
