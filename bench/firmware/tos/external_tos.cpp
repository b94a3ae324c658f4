// Boots a TOS image, unchanged, and starts a program under it.
//
// TOS calls the cartridge in rom/cartridge.s during its boot. The cartridge hooks GEMDOS to add drive C. Until the
// program starts, that drive holds only a desktop configuration that names the program as the one to run at start-up,
// so the AES itself starts it. Drive C then becomes the program's host directory. A floppy boots with no drive C.
#include "bench/firmware/tos/external_tos.hpp"

#include <fmt/core.h>

#include <utility>

#include "bench/firmware/tos/diagnostic_ids.hpp"
#include "bench/firmware/tos/gemdos_calls.hpp"
#include "bench/firmware/tos/host_drive.hpp"
#include "bench/firmware/tos/variables.hpp"
#include "linker/formats/prg.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::firmware::tos {
namespace {

/// The offsets of the fields of a TOS image's header.
namespace header {
constexpr u32 version = 2;
constexpr u32 reset_address = 4;
constexpr u32 base_address = 8;
constexpr u32 running_process = 0x28;
constexpr u32 size = 0x30;
}  // namespace header

constexpr u32 gemdos_vector = 0x84;
constexpr u32 console_output_vector = sysvar::xconout + 4 * 2;
constexpr u32 raw_console_output_vector = sysvar::xconout + 4 * 5;

/// The addresses of the labels in rom/cartridge.s.
struct Cartridge {
    static u32 find_label(std::string_view name) { return get_cartridge().get_label_address(name); }
    static const Cartridge& get_instance() {
        static const Cartridge cartridge;
        return cartridge;
    }

    u32 initialise = find_label("initialise");
    u32 return_from_routine = find_label("return_from_routine");
    u32 call_returned = find_label("call_returned");
    u32 unhandled_exception = find_label("unhandled_exception");
    u32 unhandled_interrupt = find_label("unhandled_interrupt");
    u32 console_output = find_label("console_output");
    u32 raw_console_output = find_label("raw_console_output");
    u32 gemdos = find_label("gemdos");
    u32 return_from_exception = find_label("return_from_exception");
    u32 create_basepage = find_label("create_basepage");
    u32 load_program = find_label("load_program");
    u32 free_basepage = find_label("free_basepage");
};

void validate_image(ByteView image) {
    constexpr u32 max_size = 1 << 20;
    constexpr u32 min_version = 0x104;
    const u32 base = image.size() < header::size ? 0 : load_be32(&image[header::base_address]);
    const u32 size_limit = base == st::old_rom_start ? st::old_rom_end - base : base == st::rom_start ? max_size : 0;
    if (size_limit == 0 || image.size() > size_limit || image.size() % 2 != 0 ||
        load_be32(&image[header::reset_address]) - base >= image.size()) {
        fail<UsageError>(diag::tos_invalid_image,
                         "the ROM file ({} bytes) is not a TOS image for ${:X} or ${:X}; use an ST image of EmuTOS",
                         format_number(std::ssize(image)), st::rom_start, st::old_rom_start);
    }
    if (const u32 version = load_be16(&image[header::version]); version < min_version) {
        fail<UsageError>(diag::tos_invalid_image,
                         "TOS {:X}.{:02X} cannot start a program automatically; use EmuTOS, or TOS 1.04 or later",
                         version >> 8, version & 0xFF);
    }
}

/// The arguments of a Pexec call.
struct PexecArguments {
    enum Mode : u16 { load_and_go = 0, load = 3, basepage_only = 5, go_and_free = 6 };

    explicit PexecArguments(SystemCall& call)
        : address(call.get_argument_address() + 2),
          mode(call.read_word(address)),
          name(call.read_long(address + 2)),
          command_line(call.read_long(address + 6)),
          environment(call.read_long(address + 10)) {}

    u32 address;
    u16 mode;
    u32 name;
    u32 command_line;
    u32 environment;
};

class ExternalTos final : public st::Firmware {
public:
    explicit ExternalTos(const MachineOptions& options)
        : options_(std::make_shared<const MachineOptions>(options)), state_{Tos({})} {}

    std::unique_ptr<st::Firmware> clone() const override { return std::make_unique<ExternalTos>(*this); }
    void copy_from(const st::Firmware& other) override { state_ = dynamic_cast<const ExternalTos&>(other).state_; }

    st::FirmwareRom get_rom() const override {
        const Cartridge& cartridge = Cartridge::get_instance();
        return {.image = options_->rom,
                .start = read_header_field(header::base_address),
                .cartridge = get_cartridge().bytes,
                .call_return_address = cartridge.call_returned,
                .unhandled_exception_address = cartridge.unhandled_exception,
                .unhandled_interrupt_address = cartridge.unhandled_interrupt};
    }

    void start_medium(st::Motherboard& board, const linker::object::Medium& medium, st::StartMode mode) override;
    bool try_to_finish_boot(st::Motherboard& board) override;

    bool is_at_host_routine(const cpu::m68k::State& cpu) const override { return cpu.ir == Rom::host_routine_marker; }
    bool run_host_routine(st::Motherboard& board) override;

    u32 get_load_address() const override { return state_.tos.load_address; }
    const std::vector<MemoryRange>& get_initialised_memory() const override { return state_.tos.initialised_memory; }
    i32 get_exit_code() const override { return state_.tos.exit_code; }
    const std::string& get_console_text() const override { return state_.tos.console.transcript.get_text(); }

private:
    struct State {
        Tos tos;  ///< only the files, the transcript and the results are used
        HostDrive drive;
        st::StartMode mode = st::StartMode::booted;
        std::shared_ptr<const linker::object::Program> program;          ///< null for a floppy
        std::shared_ptr<const linker::object::Program> loading_program;  ///< that of the Pexec call in progress
        std::optional<u32> entry;                                        ///< set when `program` is in memory
        u32 basepage = 0;
        bool has_started = false;
        // TOS's own handlers.
        u32 gemdos = 0;
        u32 console_output = 0;
        u32 raw_console_output = 0;
    };

    u32 read_header_field(u32 offset) const { return load_be32(&options_->rom[offset]); }
    u32 get_running_process(Guest& guest) const { return guest.read_long(read_header_field(header::running_process)); }

    void mount_desktop_configuration();
    void mount_host_directory();
    void install_hooks(Guest& guest);
    void replace_default_handlers(Guest& guest) const;
    void intercept_gemdos_call(SystemCall& call);
    void begin_pexec(SystemCall& call, const PexecArguments& arguments);
    void finish_pexec(SystemCall& call);

    std::shared_ptr<const MachineOptions> options_;
    State state_;
};

void return_from_gemdos(Guest& guest, u32 result) {
    guest.get_cpu().get_data_register(0) = result;
    guest.get_board().set_pc(Cartridge::get_instance().return_from_exception);
}

void ExternalTos::start_medium(st::Motherboard& board, const linker::object::Medium& medium, st::StartMode mode) {
    validate_medium(*options_, medium);
    state_ = {.tos = Tos({}), .mode = mode};
    if (const auto* program = std::get_if<linker::object::Program>(&medium)) {
        state_.program = std::make_shared<const linker::object::Program>(*program);
        mount_desktop_configuration();
    }
    std::copy_n(options_->rom.begin(), st::lowest_writable_address,
                board.memory.get_writable_bytes(0, st::lowest_writable_address).begin());
    board.get_cpu().get_sp() = read_header_field(0);
    board.set_pc(read_header_field(header::reset_address));
}

void ExternalTos::mount_desktop_configuration() {
    // Atari's desktop takes the resolution from the second field of #E, and EmuTOS from the fourth.
    const std::string text = fmt::format("#E 18 0{} FF 0{}\r\n#Z 0{:d} C:\\PROGRAM.PRG@\r\n", options_->resolution + 1,
                                         options_->resolution, options_->is_gem_program);
    std::vector<linker::formats::DiskFile> files{{"PROGRAM.PRG"}};
    for (const char* name : {"EMUDESK.INF", "NEWDESK.INF", "DESKTOP.INF"}) files.push_back({name, to_bytes(text)});
    state_.tos.files.volume.mount_files(files, 0);
    state_.tos.files.first_file_handle = HostDrive::first_handle;
}

void ExternalTos::mount_host_directory() {
    state_.tos.files = FileSystem(options_->directory, options_->write_directory);
    state_.tos.files.first_file_handle = HostDrive::first_handle;
}

void ExternalTos::install_hooks(Guest& guest) {
    const Cartridge& cartridge = Cartridge::get_instance();
    const auto replace_vector = [&](u32 vector, u32 handler) {
        const u32 old_handler = guest.read_long(vector);
        guest.write_long(vector, handler);
        return old_handler;
    };
    state_.console_output = replace_vector(console_output_vector, cartridge.console_output);
    state_.raw_console_output = replace_vector(raw_console_output_vector, cartridge.raw_console_output);
    // TOS takes the video frequency from its own country code.
    guest.write_byte(port::sync_mode, options_->is_60_hz ? 0 : 2);
    guest.write_word(sysvar::palmode, options_->is_60_hz ? 0 : 1);
    guest.get_board().set_pc(cartridge.return_from_routine);
    if (!state_.program) return;

    state_.gemdos = replace_vector(gemdos_vector, cartridge.gemdos);
    guest.write_long(sysvar::drvbits, guest.read_long(sysvar::drvbits) | 1 << HostDrive::drive_number);
    guest.write_word(sysvar::bootdev, HostDrive::drive_number);
}

/// Makes the exceptions for which TOS would display bombs end the run, with the same report as under the built-in TOS.
void ExternalTos::replace_default_handlers(Guest& guest) const {
    using cpu::m68k::Vector;
    constexpr u32 first_mfp_vector = 64;
    const auto get_handler = [&](u32 vector) { return guest.read_long(4 * vector) & st::address_mask; };
    const u32 default_handler = get_handler(std::to_underlying(Vector::trapv));
    for (u32 vector = std::to_underlying(Vector::bus_error); vector < first_mfp_vector + 16; ++vector) {
        if (vector > std::to_underlying(Vector::illegal_instruction) && get_handler(vector) != default_handler)
            continue;
        guest.write_long(4 * vector, vector < first_mfp_vector ? Cartridge::get_instance().unhandled_exception
                                                               : Cartridge::get_instance().unhandled_interrupt);
    }
}

bool ExternalTos::try_to_finish_boot(st::Motherboard& board) {
    const u32 pc = board.get_cpu().get_pc();
    Guest guest(board, pc);
    Tos& tos = state_.tos;
    if (state_.program) {
        if (pc != state_.entry) return false;
        mount_host_directory();
        if (options_->disk) guest.write_byte(state_.basepage + basepage_current_drive, 0);
        if (state_.program->relocatable) {
            tos.load_address = pc;
            tos.initialised_memory.append_range(get_process_ranges(guest, state_.basepage));
            board.set_pc(pc + state_.program->entry);
        }
    } else {
        // A floppy starts at its boot sector or its first AUTO program, or else at the desktop.
        const bool is_in_ram = pc < board.memory.size();
        if (state_.console_output == 0 || (!is_in_ram && pc != guest.read_long(sysvar::exec_os))) return false;
        tos.load_address = is_in_ram ? pc : 0;
        tos.initialised_memory.push_back({0, board.memory.size()});
    }
    const u32 memory_top = std::min(guest.read_long(sysvar::memtop), board.memory.size());
    tos.initialised_memory.push_back({0, std::max(state_.basepage, guest.read_long(sysvar::membot))});
    tos.initialised_memory.push_back({memory_top, board.memory.size() - memory_top});
    tos.console.transcript = {};
    replace_default_handlers(guest);
    if (state_.mode == st::StartMode::cold) prepare_cold_call(board.get_cpu());
    board.run_idle_cycles(-board.get_time() & 3);  // the program starts on a bus slot, as under the built-in TOS
    return state_.has_started = true;
}

bool ExternalTos::run_host_routine(st::Motherboard& board) {
    const Cartridge& cartridge = Cartridge::get_instance();
    const u32 pc = board.get_cpu().get_pc() & st::address_mask;
    Guest guest(board, pc);
    Transcript& transcript = state_.tos.console.transcript;
    if (pc == cartridge.initialise) {
        // TOS initialises the cartridge again after a program has exited through the reset vector.
        if (state_.has_started) return true;
        install_hooks(guest);
    } else if (pc == cartridge.console_output) {
        transcript.add_terminal_character(guest.read_byte(board.get_cpu().get_sp() + 7));
        board.set_pc(state_.console_output);
    } else if (pc == cartridge.raw_console_output) {
        transcript.add_glyph(guest.read_byte(board.get_cpu().get_sp() + 7));
        board.set_pc(state_.raw_console_output);
    } else if (pc == cartridge.gemdos || pc == cartridge.load_program) {
        SystemCall call(board, Layer::gemdos);
        pc == cartridge.gemdos ? intercept_gemdos_call(call) : finish_pexec(call);
    } else {
        guest.throw_crash(fmt::format("jump to ${:06X}, where the cartridge has no routine", pc));
    }
    return std::exchange(state_.tos.has_exited, false);
}

void ExternalTos::intercept_gemdos_call(SystemCall& call) {
    Tos& tos = state_.tos;
    const u32 basepage = get_running_process(call);
    tos.processes = {{basepage}};
    if (state_.drive.claim_call(call, basepage))
        return return_from_gemdos(call, handle_gemdos_call(tos, call).value_or(0));

    const u32 arguments = call.get_argument_address();
    const auto function = static_cast<GemdosCall>(call.read_word(arguments));
    if (function == GemdosCall::pexec) {
        const PexecArguments pexec(call);
        if ((pexec.mode == PexecArguments::load_and_go || pexec.mode == PexecArguments::load) &&
            HostDrive::contains_path(call, basepage, pexec.name))
            return begin_pexec(call, pexec);
    } else if (function == GemdosCall::pterm0 || function == GemdosCall::pterm || function == GemdosCall::ptermres) {
        tos.files.close_process_handles(basepage);
        tos.has_exited = state_.has_started && basepage == state_.basepage;
        if (tos.has_exited && function != GemdosCall::pterm0)
            tos.exit_code = static_cast<i16>(call.read_word(arguments + (function == GemdosCall::pterm ? 2 : 6)));
    }
    call.get_board().set_pc(state_.gemdos);
}

/// Reads the program, and lets TOS create its basepage.
void ExternalTos::begin_pexec(SystemCall& call, const PexecArguments& arguments) {
    const auto file = state_.tos.files.load_file(call.read_string(arguments.name));
    if (const i32* code = std::get_if<i32>(&file)) return return_from_gemdos(call, *code);
    if (!state_.has_started && !state_.program->relocatable) {
        // A program with a fixed address runs as part of the AES's process, in supervisor mode.
        copy_absolute_program(state_.tos, call, *state_.program);
        state_.basepage = get_running_process(call);
        state_.entry = state_.program->entry;
        return call.get_board().set_pc(*state_.entry);
    }
    try {
        state_.loading_program =
            state_.has_started
                ? std::make_shared<const linker::object::Program>(linker::formats::read_prg(std::get<ByteView>(file)))
                : state_.program;
    } catch (const Error&) {
        return return_from_gemdos(call, error::eplfmt);
    }
    for (const u32 argument : {arguments.environment, arguments.command_line, 0U}) call.push_long(argument);
    call.push_word(PexecArguments::basepage_only);
    call.push_word(std::to_underlying(GemdosCall::pexec));
    call.get_board().set_pc(Cartridge::get_instance().create_basepage);
}

/// Loads the program after the basepage in D0. To run it, changes the caller's arguments and continues in TOS's Pexec.
void ExternalTos::finish_pexec(SystemCall& call) {
    const auto program = std::exchange(state_.loading_program, nullptr);
    const u32 basepage = call.get_cpu().get_data_register(0);
    if (!program || static_cast<i32>(basepage) < 0) return return_from_gemdos(call, basepage);
    if (const u32 free_size = call.read_long(basepage + 4) - basepage; free_size < get_required_memory(*program)) {
        if (!state_.has_started) fail_program_too_large(call, *program, free_size);
        return call.get_board().set_pc(Cartridge::get_instance().free_basepage);
    }
    place_program(call, *program, basepage, true);
    if (!state_.has_started) {
        write_command_line(call, basepage, options_->command_line);
        state_.basepage = basepage;
        state_.entry = basepage + basepage_size;
    }
    const PexecArguments arguments(call);
    if (arguments.mode == PexecArguments::load) return return_from_gemdos(call, basepage);
    call.write_word(arguments.address, PexecArguments::go_and_free);
    call.write_long(arguments.address + 6, basepage);
    call.get_board().set_pc(state_.gemdos);
}

}  // namespace

std::unique_ptr<st::Firmware> make_external_tos(const MachineOptions& options) {
    validate_image(options.rom);
    return std::make_unique<ExternalTos>(options);
}

}  // namespace wick::bench::firmware::tos
