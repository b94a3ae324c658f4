#pragma once

#include <map>

#include "bench/firmware/tos/chips.hpp"
#include "bench/firmware/tos/console.hpp"
#include "bench/firmware/tos/disk.hpp"
#include "bench/firmware/tos/heap.hpp"
#include "bench/firmware/tos/keyboard.hpp"
#include "bench/firmware/tos/rom.hpp"
#include "bench/firmware/tos/workstation.hpp"
#include "bench/machine_options.hpp"
#include "bench/st/firmware.hpp"

namespace wick::bench::firmware::tos {

/// A running program, with the state to restore when it terminates.
struct Process {
    u32 basepage = 0;
    /// The parent's registers. The exception frame of its Pexec call is on the supervisor stack.
    std::optional<cpu::m68k::State> parent;
    /// The cycles of loading, which are charged at termination so that they do not delay the program's first call.
    Cycles loading_cycles = 0;
    bool is_terminating = false;  ///< the handler in `etv_term` has been called
    u32 save_area = 0;            ///< the initial `savptr`, because a program may terminate inside Supexec
};

/// The state of the built-in TOS that is kept on the host, where a program that overwrites system RAM cannot corrupt
/// it. A copy is an independent snapshot.
struct Tos {
    explicit Tos(const MachineOptions& options) : files(options.directory, options.write_directory) {}

    Console console;
    KeyboardDriver keyboard;
    SoundListPlayer sound;
    Heap heap;
    FileSystem files;
    Disk disk;
    std::map<u32, Workstation> workstations;  ///< by handle

    std::vector<Process> processes;
    std::vector<std::string> auto_programs;  ///< the paths that have not run yet, in reverse order
    bool has_exited = false;
    i32 exit_code = 0;  ///< of the last top-level program
    bool memory_is_used = false;
    /// A program with a fixed address starts in supervisor mode, and Super leaves it in that mode.
    bool started_as_supervisor = false;
    bool started_from_desktop = false;  ///< otherwise, the AES has not started yet

    u32 load_address = 0;
    std::vector<MemoryRange> initialised_memory;

    std::string input_line;  ///< the incomplete input line of Cconrs or Fread
    Cycles pending_cycles = 0;
    Cycles disk_ready_time = 0;
    u32 date_and_time = 0x00210000;  ///< in Gettime's format, at `clock_set_time`
    Cycles clock_set_time = 0;
    u32 random_seed = 0;
    u16 key_repeat = 0x0F02;
    u16 printer_configuration = 0;
    bool uses_blitter = true;

    u32 get_basepage() const { return processes.back().basepage; }
};

// startup.cpp

/// Initialises a machine that has just been powered on, and loads `medium`. Throws Error if it does not start a
/// program.
void start_tos(Tos& tos, st::Motherboard& board, const MachineOptions& options, const linker::object::Medium& medium,
               st::StartMode mode);
/// Throws Error unless `medium` is for an ST and `options` apply to it.
void validate_medium(const MachineOptions& options, const linker::object::Medium& medium);
/// Copies the segments of `program`, which has a fixed address, to RAM. Throws Error if one does not fit.
void copy_absolute_program(Tos& tos, Guest& guest, const linker::object::Program& program);
/// Throws the Error for a `program` that needs more than `free_size` bytes.
[[noreturn]] void fail_program_too_large(Guest& guest, const linker::object::Program& program, u32 free_size);
/// Sets the registers for a cold call.
void prepare_cold_call(cpu::m68k::State& cpu);

// tos.cpp

/// Runs the host routine at the PC. It sets the PC, or sets `tos.has_exited`, or throws Crash.
void dispatch_host_routine(Tos& tos, st::Motherboard& board);
/// Returns the date and time in Gettime's format. The clock starts at midnight on 1 January 1980, and advances with the
/// emulated time.
u32 get_date_and_time(const Tos& tos, Guest& guest);
void set_date_and_time(Tos& tos, Guest& guest, u32 value);

// device_vectors.cpp

/// Points the BIOS's character device and disk vectors at the built-in drivers.
void install_device_vectors(Guest& guest);
/// If the program has replaced the driver for BIOS call `function`, makes `call` continue in it and returns true.
bool try_to_call_installed_driver(SystemCall& call, u16 function);

// processes.cpp

constexpr u32 basepage_size = 0x100;
/// The offset in a basepage of the pointer to the disk transfer area.
constexpr u32 basepage_transfer_area = 0x20;
constexpr u32 basepage_current_drive = 0x37;

/// Returns the bytes of RAM that `program` needs, including its basepage and initial stack frame.
u32 get_required_memory(const linker::object::Program& program);
/// Allocates the largest free block and initialises a basepage in it. Returns its address, or nullopt if the block is
/// smaller than `min_size`.
std::optional<u32> create_process(Tos& tos, Guest& guest, u32 min_size, std::string_view command_line, u32 environment);
void write_command_line(Guest& guest, u32 basepage, std::string_view command_line);
/// Copies and relocates `program` after `basepage`, and describes its sections there. If `is_memory_dirty`, clears the
/// BSS and, unless the program has the fast load flag, the rest of its memory block.
void place_program(Guest& guest, const linker::object::Program& program, u32 basepage, bool is_memory_dirty);
/// Returns the memory that is initialised when the process at `basepage` starts.
std::array<MemoryRange, 2> get_process_ranges(Guest& guest, u32 basepage);
/// Stores the caller's registers on its stack and in its basepage, as GEMDOS does at the start of a call.
void save_caller_registers(const Tos& tos, SystemCall& call);
/// Gives the root process the state of a desktop that has called Pexec, which C start-up code inspects.
void create_root_process(Tos& tos, Guest& guest);
std::optional<u32> load_program(Tos& tos, Guest& guest, const linker::object::Program& program,
                                std::string_view command_line, u32 environment);
/// Sets the registers and the PC to start `process` in user mode.
void start_process(Tos& tos, Guest& guest, const Process& process);
/// Starts the next program in the AUTO directory, or sets `tos.has_exited` if there is none.
void start_next_program(Tos& tos, Guest& guest);
CallResult handle_pexec(Tos& tos, SystemCall& call);
/// Terminates the current process with exit status `code`. For Ptermres, `resident_size` bytes stay allocated.
CallResult terminate_process(Tos& tos, SystemCall& call, i32 code, std::optional<u32> resident_size = std::nullopt);

// line_a.cpp

/// Points the Line-A variables at the desktop's VDI arrays, and installs the VDI's mouse handler.
void install_desktop_variables(Guest& guest);
/// Applies the keyboard's mouse packet at address `packet` to the Line-A variables.
void process_mouse_packet(Guest& guest, u32 packet);
/// Executes the call `opcode`, from $A001 to $A00F. Returns its result, if it has one.
std::optional<u32> execute_line_a_call(Guest& guest, u32 opcode);

// aes.cpp and vdi.cpp

void execute_aes_call(Guest& guest, u32 parameter_block);
void execute_vdi_call(Tos& tos, Guest& guest, u32 parameter_block);

// gemdos.cpp, bios.cpp and xbios.cpp

CallResult handle_gemdos_call(Tos& tos, SystemCall& call);
CallResult handle_bios_call(Tos& tos, SystemCall& call);
CallResult handle_xbios_call(Tos& tos, SystemCall& call);
/// Returns 0 if `drive` has a disk, and otherwise an error code. Throws Crash if a file call has changed the disk.
i32 check_drive(Tos& tos, SystemCall& call, u32 drive);

}  // namespace wick::bench::firmware::tos
