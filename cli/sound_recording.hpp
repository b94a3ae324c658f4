#pragma once

#include "bench/session/run.hpp"
#include "bench/sound/recorder.hpp"

namespace wick::cli {

/// The .wav, .psg and .ym outputs of `--record`.
class SoundRecording {
public:
    /// Adds the output `path`. Throws Error if its extension is not one of a sound format that `model` can fill.
    void add_output(const Path& path, Model model);
    /// Makes `request` record from `first_frame` on, if there is an output. `session` must not have run.
    void prepare_request(bench::session::Session& session, bench::session::RunRequest& request, i64 first_frame);
    /// Returns the files after the run, and prints a warning for each that lacks some of the sound.
    std::vector<OutputFile> encode_files(bench::session::Session& session);

private:
    std::vector<Path> paths_;
    bench::sound::SoundRecorder recorder_;
    bool is_started_ = false;
};

}  // namespace wick::cli
