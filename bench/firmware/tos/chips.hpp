#pragma once

#include "bench/firmware/tos/guest.hpp"

/// Programs the video address, the MFP and the YM2149 for TOS.
namespace wick::bench::firmware::tos {

void set_video_base(Guest& guest, u32 address);

/// Enables and unmasks MFP channel `number`, from 0 (the lowest priority) to 15.
void enable_mfp_interrupt(Guest& guest, u32 number);
void disable_mfp_interrupt(Guest& guest, u32 number);
void install_mfp_interrupt(Guest& guest, u32 number, u32 handler);
/// Sets the control and data registers of `timer`, which is 0 to 3 for Timers A to D.
void set_timer(Guest& guest, u32 timer, u32 control, u32 data);
u32 get_timer_channel(u32 timer);

u8 get_sound_register(Guest& guest, u32 number);
void set_sound_register(Guest& guest, u32 number, u32 value);

/// Plays a Dosound command list.
struct SoundListPlayer {
    u32 next_address = 0;  ///< the address of the next command; 0 if no list is playing
    u8 delay = 0;
    u8 counter = 0;

    /// Executes the commands of one 50 Hz system tick.
    void run_tick(Guest& guest);
};

}  // namespace wick::bench::firmware::tos
