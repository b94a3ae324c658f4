#include "cli/run_options.hpp"

#include <algorithm>

#include "bench/session/keyboard.hpp"
#include "bench/session/machine_settings.hpp"
#include "bench/session/replay.hpp"
#include "bench/session/run_limits.hpp"
#include "bench/testing/input_validation.hpp"
#include "linker/diagnostic_ids.hpp"

namespace wick::cli {
namespace {

/// Splits `text` at its first '='. `syntax` is the expected form, for the error message.
std::pair<std::string_view, std::string_view> split_assignment(std::string_view text, std::string_view syntax) {
    const auto operands = bench::session::split_once(text, "=");
    if (!operands) fail(diag::invalid_option_value, "expected {}", syntax);
    return *operands;
}

}  // namespace

void parse_option(std::string_view option, std::string_view value, const std::function<void()>& parse) {
    try {
        parse();
    } catch (const Error& error) {
        fail<UsageError>(error.get_id(), "{} {}: {}", option, value, error.what());
    }
}

Diagnostic explain_failed_run(const bench::session::Session& session, const bench::session::RunRequest& request,
                              const bench::session::RunResult& result) {
    Diagnostic diagnostic = bench::session::explain_run_failure(session, request, result);
    if (result.end_reason == bench::session::RunEndReason::limit && !request.frames && !request.until &&
        !request.call) {
        diagnostic.notes.push_back(
            {.severity = Severity::note, .message = "to run a program that never exits, pass '--frames N'"});
    }
    return diagnostic;
}

void print_unmet_options(const bench::session::Session& session, const bench::session::RunRequest& request,
                         const bench::session::RunResult& result) {
    if (bench::session::has_failed(request, result)) return;
    std::vector<Diagnostic> warnings;
    if (request.until && !request.call && result.end_reason != bench::session::RunEndReason::until) {
        warnings.push_back(bench::session::explain_run_failure(session, request, result));
        warnings.back().severity = Severity::warning;
    }
    for (const bench::session::KeyPress& press : request.key_presses) {
        const std::optional<std::string> message =
            bench::session::explain_unpressed_key(press, session.get_machine().get_frame(), result.end_reason);
        if (!message || std::ranges::contains(warnings, *message, &Diagnostic::message)) continue;
        warnings.push_back({.severity = Severity::warning, .message = *message, .id = diag::ineffective_input});
    }
    print_diagnostics(warnings);
}

std::vector<Option> RunOptions::get_options() {
    std::vector<Option> options{
        {"program", "PROGRAM", "a source or an image", &program_, {}, true},
        {"-m,--machine", "MACHINE", "the machine to run on", &machine_, model_names},
        {"--entry", "SYMBOL", "the entry point of a source", &entry_},
        {"--origin", "ADDR", "the load address of a .bin, or of a source without an ORG", &origin_},
        {"--sym", "FILE", "read more symbols, such as those of a packed part", &symbol_files_},
        {"--rom", "FILE", "boot this ROM or TOS instead of the built-in firmware", &rom_},
        {"--disk", "FILE", "put this disk image in drive A beside the program", &disk_},
        {"--ram", "SIZE", "ST: 512K, 1M (the default), 2M or 4M", &ram_},
        {"--hz", "50|60", "ST: the initial video frequency", &hertz_},
        {"--resolution", "NAME", "ST: the initial resolution (low, medium or high)", &resolution_},
        {"--args", "TEXT", "ST: the program's command line", &arguments_},
        {"--load-address", "ADDR", "ST: the address of a relocatable program's text section", &load_address_},
        {"--write-folder", "DIR", "ST: store the files that the program writes in DIR", &write_directory_},
        {"--frames", "N", "run N video frames", &frames_},
        {"--until", "ADDR", "run until execution reaches ADDR", &until_},
        {"--count", "N", "with --until, stop when execution reaches ADDR for the Nth time", &count_},
        {"--key", "FRAME:KEY", "press and release a key; FIRST..LAST:KEY holds it; KEY may be mouse(X,Y)", &keys_},
        {"--set", "REG=VALUE", "set a register or variable before --call, or else before the run", &set_},
        {"--poke", "ADDR=HEX", "write bytes to memory, at the same time as --set", &pokes_},
        {"--call", "ADDR", "call a routine and stop when it returns", &call_},
        {"--at-cycle", "N", "make the call N cycles after the frame interrupt", &at_cycle_},
        {"--cycle-limit", "N", "fail if the run exceeds N cycles", &cycle_limit_},
    };
    assembler_arguments_.append_options(options);
    return options;
}

bench::session::ProgramSource RunOptions::make_program_source() const {
    bench::session::ProgramSource source{.path = program_,
                                         .model = parse_choice<Model>(model_names, machine_),
                                         .assembly = assembler_arguments_.make_options(),
                                         .entry = entry_.value_or("")};
    if (disk_) source.disk_path = *disk_;
    if (origin_) parse_option("--origin", *origin_, [&] { source.origin = bench::session::parse_origin(*origin_); });
    source.symbol_files = {symbol_files_.begin(), symbol_files_.end()};
    return source;
}

bench::session::LoadedProgram RunOptions::load_target_program() const {
    bench::session::LoadedProgram program = bench::session::load_program(make_program_source());
    print_diagnostics(program.warnings);
    return program;
}

bench::session::Session RunOptions::start_session(const bench::session::LoadedProgram& program) const {
    bench::MachineOptions options{.model = program.model};
    if (rom_) options.rom = bench::session::read_rom(*rom_);
    const std::array settings{&ram_, &hertz_, &resolution_, &arguments_, &load_address_};
    for (std::size_t i = 0; i < settings.size(); ++i) {
        const OptionalText& value = *settings[i];
        if (!value) continue;
        parse_option(fmt::format("--{}", bench::session::st_setting_names[i]), *value,
                     [&] { bench::session::apply_st_setting(options, bench::session::st_setting_names[i], *value); });
    }
    if (write_directory_) {
        if (get_model_cpu(program.model) != Cpu::m68000) {
            fail<UsageError>(diag::invalid_machine_setting,
                             "--write-folder applies only to the ST, but the machine is '{}'", to_name(program.model));
        }
        std::error_code ignored_error;
        if (!fs::is_directory(*write_directory_, ignored_error)) {
            fail<UsageError>(diag::invalid_option_value, "--write-folder {}: no such directory", *write_directory_);
        }
        options.write_directory = *write_directory_;
    }
    return {program, std::move(options),
            call_ && !frames_ && !until_ ? bench::session::StartMode::cold : bench::session::StartMode::booted};
}

bench::session::RunRequest RunOptions::make_request(const bench::session::Session& session) const {
    if (count_ && !until_) fail<UsageError>(diag::missing_option, "--count requires --until");
    if (at_cycle_ && !call_) fail<UsageError>(diag::missing_option, "--at-cycle requires --call");

    const auto parse_number_option = [&](std::string_view option, const OptionalText& text, i64 min_value,
                                         i64 max_value, bench::session::Quantity quantity) {
        std::optional<i64> value;
        if (text)
            parse_option(option, *text,
                         [&] { value = bench::session::parse_number(session, *text, min_value, max_value, quantity); });
        return value;
    };
    const auto parse_address_option = [&](std::string_view option, const OptionalText& text) {
        std::optional<bench::session::Address> value;
        if (text) parse_option(option, *text, [&] { value = bench::session::parse_address(session, *text); });
        return value;
    };
    bench::session::RunRequest request;
    request.frames = parse_number_option("--frames", frames_, 0, bench::session::limits::max_run_frames,
                                         bench::session::Quantity::other);
    request.until = parse_address_option("--until", until_);
    request.arrival_count = parse_number_option("--count", count_, 1, bench::session::limits::max_run_frames,
                                                bench::session::Quantity::other)
                                .value_or(1);
    request.call = parse_address_option("--call", call_);
    request.at_cycle = parse_number_option("--at-cycle", at_cycle_, 0, session.get_machine().get_cycles_per_frame() - 1,
                                           bench::session::Quantity::cycles);
    request.cycle_limit = parse_number_option("--cycle-limit", cycle_limit_, 1, bench::session::limits::max_run_cycles,
                                              bench::session::Quantity::cycles);
    for (const std::string& text : keys_) {
        parse_option("--key", text, [&] {
            for (const bench::session::KeyPress& press : bench::session::parse_key_presses(session, text))
                request.key_presses.push_back(press);
        });
    }
    for (const std::string& text : set_) {
        parse_option("--set", text, [&] {
            const auto [cell, value] = split_assignment(text, "REG=VALUE");
            request.assignments.push_back(bench::session::parse_assignment(session, cell, value));
        });
        if (const bench::session::Cell& cell = request.assignments.back().cell; cell.may_be_wider) {
            print_diagnostics({Diagnostic{.severity = Severity::warning,
                                          .message = bench::session::format_size_warning(cell),
                                          .id = diag::undeclared_size}});
        }
    }
    if (!set_.empty()) {
        const std::unique_ptr<bench::Machine> scratch_machine = session.get_machine().clone();
        if (const auto message = bench::testing::find_overwritten_assignment(request, {}, *scratch_machine))
            fail<UsageError>(diag::ineffective_input, "--set: {}", *message);
    }
    for (const std::string& text : pokes_) {
        parse_option("--poke", text, [&] {
            const auto [address_text, hex] = split_assignment(text, "ADDR=HEX");
            request.pokes.push_back(bench::session::make_poke(session, address_text, bench::session::parse_hex(hex)));
        });
    }
    return request;
}

std::vector<Path> RunOptions::get_input_paths(const bench::session::Session& session) const {
    std::vector<Path> inputs = session.get_program().inputs;
    for (const std::string& source : session.get_symbols().get_files()) inputs.emplace_back(source);
    if (rom_) inputs.emplace_back(*rom_);
    return inputs;
}

}  // namespace wick::cli
