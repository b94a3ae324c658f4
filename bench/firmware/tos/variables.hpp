#pragma once

#include "support/bytes.hpp"

/// The RAM addresses that the built-in TOS uses.
namespace wick::bench::firmware::tos::sysvar {

// The documented system variables, with Atari's names.
constexpr u32 etv_timer = 0x400;
constexpr u32 etv_critic = 0x404;
constexpr u32 etv_term = 0x408;
constexpr u32 memvalid = 0x420;
constexpr u32 memcntlr = 0x424;
constexpr u32 phystop = 0x42E;
constexpr u32 membot = 0x432;
constexpr u32 memtop = 0x436;
constexpr u32 memval2 = 0x43A;
constexpr u32 seekrate = 0x440;
constexpr u32 timr_ms = 0x442;
constexpr u32 fverify = 0x444;
constexpr u32 bootdev = 0x446;
constexpr u32 palmode = 0x448;
constexpr u32 defshiftmd = 0x44A;
constexpr u32 sshiftmd = 0x44C;
constexpr u32 v_bas_ad = 0x44E;
constexpr u32 vblsem = 0x452;
constexpr u32 nvbls = 0x454;
constexpr u32 vblqueue = 0x456;
constexpr u32 colorptr = 0x45A;
constexpr u32 swv_vec = 0x46E;
constexpr u32 hdv_init = 0x46A;
constexpr u32 hdv_bpb = 0x472;
constexpr u32 hdv_rw = 0x476;
constexpr u32 hdv_boot = 0x47A;
constexpr u32 hdv_mediach = 0x47E;
constexpr u32 conterm = 0x484;
constexpr u32 savptr = 0x4A2;
constexpr u32 nflops = 0x4A6;
constexpr u32 hz_200 = 0x4BA;
constexpr u32 drvbits = 0x4C2;
constexpr u32 dskbufp = 0x4C6;
constexpr u32 vbl_list = 0x4CE;
constexpr u32 dumpflg = 0x4EE;
constexpr u32 sysbase = 0x4F2;
constexpr u32 end_os = 0x4FA;
constexpr u32 exec_os = 0x4FE;
constexpr u32 dump_vec = 0x502;  ///< followed by the four vectors of the screen dump's output
constexpr u32 memval3 = 0x51A;
/// Each of the next four is a table with a vector for each of 8 character devices.
constexpr u32 xconstat = 0x51E;
constexpr u32 xconin = 0x53E;
constexpr u32 xcostat = 0x55E;
constexpr u32 xconout = 0x57E;
constexpr u32 p_cookies = 0x5A0;
constexpr u32 bell_hook = 0x5AC;
constexpr u32 kcl_hook = 0x5B0;

// Structures whose addresses TOS calls return. They end below $1000, a common origin for programs with a fixed address.
constexpr u32 keyboard_vectors = 0x800;
constexpr u32 statvec = 0x80C;
constexpr u32 mousevec = 0x810;
constexpr u32 clockvec = 0x814;
constexpr u32 joyvec = 0x818;
constexpr u32 ikbdsys = 0x820;
constexpr u32 kbshift = 0x830;
constexpr u32 tick_divider = 0x832;
constexpr u32 running_process = 0x834;
constexpr u32 key_tables = 0x840;
constexpr u32 keyboard_iorec = 0x850;
constexpr u32 idle_iorec = 0x860;  ///< for the serial and MIDI ports
constexpr u32 keyboard_packet = 0x8A0;
constexpr u32 joystick_packet = 0x8A8;
constexpr u32 keyboard_commands = 0x8B0;
constexpr u32 disk_parameters = 0x8D0;
constexpr u32 environment = 0x8E8;
constexpr u32 key_buffer = 0x900;
constexpr u32 cookie_jar = 0xA00;
constexpr u32 line_a_variables = 0xDF0;  ///< 910 bytes of variables are at negative offsets
constexpr u32 save_area_end = 0xF00;     ///< three nested calls fit above the Line-A variables
constexpr u32 root_basepage = 0xF00;
constexpr u32 root_call_frame = 0xF90;  ///< what GEMDOS would have saved at the root process's Pexec call
constexpr u32 end_of_variables = 0x1000;

/// The five arrays of the desktop's last VDI call, which the Line-A variables still point to when a program starts.
constexpr u32 vdi_arrays = 0x2000;

constexpr u32 disk_buffer = 0x1000;
/// A boot sector may load anywhere above this stack, because a real TOS uses little memory before GEMDOS starts.
constexpr u32 boot_stack = 0x2000;
constexpr u32 supervisor_stack = 0x8000;
/// The first program's text section, when it is started from the desktop and from the AUTO directory. As under a real
/// TOS, neither is a multiple of 4, so a program cannot depend on its alignment.
constexpr u32 desktop_load_address = 0x12596;
constexpr u32 auto_load_address = 0xAA56;

}  // namespace wick::bench::firmware::tos::sysvar

/// The addresses of the Line-A variables, with Atari's names.
namespace wick::bench::firmware::tos::line_a {

constexpr u32 planes = sysvar::line_a_variables, width = planes + 2, contrl = planes + 4, colbit = planes + 24;
constexpr u32 lstlin = planes + 32, lnmask = planes + 34, wmode = planes + 36, x1 = planes + 38, patptr = planes + 46;
constexpr u32 patmsk = planes + 50, mfill = planes + 52, clip = planes + 54, xmincl = planes + 56;
constexpr u32 copytran = planes + 116, gcurx = planes - 602, mouse_bt = planes - 596;

}  // namespace wick::bench::firmware::tos::line_a

/// The addresses of the hardware registers that the built-in TOS uses.
namespace wick::bench::firmware::tos::port {

constexpr u32 memory_control = 0xFF8001;
constexpr u32 video_base_high = 0xFF8201;
constexpr u32 video_base_middle = 0xFF8203;
constexpr u32 sync_mode = 0xFF820A;
constexpr u32 video_base_low = 0xFF820D;
constexpr u32 palette = 0xFF8240;
constexpr u32 resolution = 0xFF8260;
constexpr u32 blitter_end_masks = 0xFF8A28;
constexpr u32 sound_select = 0xFF8800;
constexpr u32 sound_data = 0xFF8802;
/// The next four addresses are those of the A registers. Each B register is 2 bytes higher.
constexpr u32 mfp_enable = 0xFFFA07;
constexpr u32 mfp_pending = 0xFFFA0B;
constexpr u32 mfp_in_service = 0xFFFA0F;
constexpr u32 mfp_mask = 0xFFFA13;
constexpr u32 mfp_vector = 0xFFFA17;
constexpr u32 timer_control = 0xFFFA19;
constexpr u32 timer_data = 0xFFFA1F;
constexpr u32 keyboard_acia = 0xFFFC00;
constexpr u32 midi_acia = 0xFFFC04;

}  // namespace wick::bench::firmware::tos::port
