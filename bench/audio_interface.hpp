#pragma once

#include "bench/sound_log.hpp"

namespace wick::bench {

/// Gives access to what a machine's sound hardware is given. bench/sound synthesizes audio from that afterwards, so a
/// run without a log does no work for sound.
class AudioInterface {
public:
    virtual ~AudioInterface() = default;

    /// Makes later runs append to `log`; null detaches it. A clone starts with no log, and checkpoints exclude it.
    virtual void set_sound_log(SoundLog* log) = 0;
    /// Returns the current values. The registers of hardware that the machine lacks are 0.
    virtual SoundRegisters get_sound_registers() const = 0;
};

}  // namespace wick::bench
