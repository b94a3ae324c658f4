#pragma once

#include <memory>

#include "bench/audio_interface.hpp"
#include "bench/debug_interface.hpp"
#include "bench/execution_interface.hpp"
#include "bench/input_interface.hpp"
#include "bench/machine_options.hpp"
#include "bench/media_interface.hpp"
#include "bench/video_interface.hpp"

namespace wick::bench {

/// A Spectrum or an ST with its firmware. Code that needs only one of the interfaces takes that interface.
class Machine : public ExecutionInterface,
                public DebugInterface,
                public VideoInterface,
                public AudioInterface,
                public InputInterface,
                public MediaInterface {
public:
    /// Returns an independent copy, which has the same breakpoints and accepts the same checkpoints.
    virtual std::unique_ptr<Machine> clone() const = 0;
    virtual Model get_model() const = 0;
};

}  // namespace wick::bench
