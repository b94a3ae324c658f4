#include "cli/sound_recording.hpp"

#include "bench/session/sound_chip_check.hpp"
#include "bench/sound/register_dumps.hpp"
#include "bench/sound/synthesizer.hpp"
#include "cli/command.hpp"
#include "linker/diagnostic_ids.hpp"

namespace wick::cli {

void SoundRecording::add_output(const Path& path, Model model) {
    const std::string extension = get_extension(path);
    if (extension != ".wav" && extension != ".psg" && extension != ".ym")
        fail(diag::invalid_option_value, "the file extension must be .gif, .wav, .psg or .ym");
    if (extension != ".wav" && model == Model::spectrum48)
        fail(diag::invalid_option_value, "the 48k has no AY; use --machine 128k, or record the beeper in a .wav file");
    paths_.push_back(path);
}

void SoundRecording::prepare_request(bench::session::Session& session, bench::session::RunRequest& request,
                                     i64 first_frame) {
    if (paths_.empty()) return;
    const auto start_at_first_frame = [this, &machine = session.get_machine(), first_frame](const bench::Machine&) {
        if (is_started_ || machine.get_frame() < first_frame) return;
        recorder_.start(machine);
        is_started_ = true;
    };
    start_at_first_frame(session.get_machine());
    if (!is_started_) request.add_frame_callback(start_at_first_frame);
}

std::vector<OutputFile> SoundRecording::encode_files(bench::session::Session& session) {
    if (paths_.empty()) return {};
    if (!is_started_) recorder_.start(session.get_machine());
    const bench::sound::SoundTrack& track = recorder_.finish();
    bench::session::check_sound_chip_is_present(session, recorder_);
    std::vector<OutputFile> files;
    for (const Path& path : paths_) {
        const std::string extension = get_extension(path);
        if (extension == ".wav") {
            files.push_back({path, encode_wav(synthesize_audio(track, track.start_clock, track.end_clock))});
            continue;
        }
        files.push_back({path, extension == ".psg" ? encode_psg(track)
                                                   : encode_ym(track, session.get_program().path.stem().string())});
        if (const std::optional warning = check_register_dump(track, path.string())) print_diagnostics({*warning});
    }
    return files;
}

}  // namespace wick::cli
