#include "bench/session/machine_settings.hpp"

#include "bench/session/diagnostic_ids.hpp"
#include "bench/session/operands.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::session {
namespace {

u32 parse_memory_kib(std::string_view value) {
    constexpr std::array<std::string_view, 12> size_names{"512",  "512k", "512kb", "1024", "1m", "1mb",
                                                          "2048", "2m",   "2mb",   "4096", "4m", "4mb"};
    const auto index = parse_name<u32>(size_names, value);
    if (!index)
        fail(diag::invalid_machine_setting, "invalid RAM size '{}'; the valid values are 512K, 1M, 2M, 4M", value);
    return 512U << (*index / 3);
}

}  // namespace

void apply_st_setting(MachineOptions& options, std::string_view name, std::string_view value) {
    if (get_model_cpu(options.model) != Cpu::m68000) {
        fail(diag::invalid_machine_setting, "the setting '{}' applies only to the ST, but the machine is '{}'", name,
             to_name(options.model));
    }
    if (name == "ram") {
        options.memory_kib = parse_memory_kib(value);
    } else if (name == "hz") {
        if (value != "50" && value != "60") {
            fail(diag::invalid_machine_setting, "invalid video frequency '{}'; the valid values are 50, 60", value);
        }
        options.is_60_hz = value == "60";
    } else if (name == "resolution") {
        constexpr std::array<std::string_view, 3> resolutions{"low", "medium", "high"};
        const auto resolution = parse_name<u8>(resolutions, value);
        if (!resolution) {
            fail(diag::invalid_machine_setting, "invalid resolution '{}'; the valid values are low, medium, high",
                 value);
        }
        options.resolution = *resolution;
    } else if (name == "args") {
        options.command_line = value;
    } else {
        options.load_address = parse_origin(value);
    }
}

Bytes read_rom(const Path& path) {
    Bytes rom = read_file(path);
    if (rom.empty()) fail(diag::invalid_machine_setting, "the ROM file '{}' is empty", path.string());
    return rom;
}

}  // namespace wick::bench::session
