// Implements the ST's Firmware interface with the built-in TOS.
#include "bench/firmware/tos/firmware.hpp"

#include <utility>

#include "bench/firmware/tos/external_tos.hpp"
#include "bench/firmware/tos/tos.hpp"

namespace wick::bench::firmware::tos {
namespace {

class TosFirmware final : public st::Firmware {
public:
    explicit TosFirmware(const MachineOptions& options) : options_(options), tos_(options) {}

    std::unique_ptr<st::Firmware> clone() const override { return std::make_unique<TosFirmware>(*this); }
    void copy_from(const st::Firmware& other) override { tos_ = dynamic_cast<const TosFirmware&>(other).tos_; }

    st::FirmwareRom get_rom() const override {
        const Rom& rom = Rom::get_instance();
        return {.image = options_.model == Model::ste ? rom.ste_image : rom.st_image,
                .code_size = rom.end_of_code - st::rom_start,
                .host_routine_addresses = rom.host_routine_addresses,
                .call_return_address = rom.call_returned,
                .unhandled_exception_address = rom.unhandled_exception,
                .unhandled_interrupt_address = rom.unhandled_interrupt};
    }

    void start_medium(st::Motherboard& board, const linker::object::Medium& medium, st::StartMode mode) override {
        tos_ = Tos(options_);
        start_tos(tos_, board, options_, medium, mode);
    }

    /// Also returns true after the end of the ROM's code, where `dispatch_host_routine` reports an invalid jump.
    bool is_at_host_routine(const cpu::m68k::State& cpu) const override {
        return cpu.ir == Rom::host_routine_marker ||
               cpu.get_pc() % st::rom_size >= Rom::get_instance().end_of_code - st::rom_start;
    }

    bool run_host_routine(st::Motherboard& board) override {
        tos_.disk.follow_drive(board.disk_slot);
        dispatch_host_routine(tos_, board);
        board.run_idle_cycles(4);
        return std::exchange(tos_.has_exited, false);
    }

    bool has_files_outside_disk() const override { return tos_.files.volume.is_changed(); }
    u32 get_load_address() const override { return tos_.load_address; }
    const std::vector<MemoryRange>& get_initialised_memory() const override { return tos_.initialised_memory; }
    i32 get_exit_code() const override { return tos_.exit_code; }
    const std::string& get_console_text() const override { return tos_.console.transcript.get_text(); }

private:
    MachineOptions options_;
    Tos tos_;
};

}  // namespace

std::unique_ptr<st::Firmware> make_tos_firmware(const MachineOptions& options) {
    if (!options.rom.empty()) return make_external_tos(options);
    return std::make_unique<TosFirmware>(options);
}

}  // namespace wick::bench::firmware::tos
