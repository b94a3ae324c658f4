// The libFuzzer entry point for each parser and reader. WICK_FUZZ_TARGET selects one, which writes its input files to
// the current directory. An Error is the expected result of invalid input; any other exception is a bug.
#include <cstdlib>
#include <fstream>
#include <map>
#include <ranges>

#include "assembler/disassembler/disassemble.hpp"
#include "assembler/engine/picture_converter.hpp"
#include "assembler/formula.hpp"
#include "assembler/peers/linker_script.hpp"
#include "assembler/peers/peer.hpp"
#include "bench/report/test_report.hpp"
#include "bench/sound/comparison.hpp"
#include "bench/sound/sound_file.hpp"
#include "bench/sound/synthesizer.hpp"
#include "bench/testing/frame_hashes.hpp"
#include "bench/testing/plan.hpp"
#include "bench/testing/scenario.hpp"
#include "bench/testing/test_file.hpp"
#include "editor/lsp/session.hpp"
#include "editor/message_framing.hpp"
#include "linker/disk.hpp"
#include "linker/formats/elf.hpp"
#include "linker/formats/sym.hpp"
#include "linker/formats/tap.hpp"
#include "linker/inputs.hpp"
#include "linker/outputs.hpp"
#include "tests/fuzz/debug_adapter.hpp"

namespace wick {
namespace {

template <typename Action>
void run_ignoring_errors(Action action) {
    try {
        action();
    } catch (const Error& error) {
        render_diagnostics(error.get_diagnostics());
    }
}

Path save_input(const Path& name, ByteView input) {
    std::ofstream(name, std::ios::binary) << as_text(input);
    return name;
}

void link_all_outputs(std::span<const linker::object::Object> objects) {
    const bool is_z80 = !objects.empty() && objects.front().cpu == Cpu::z80;
    run_ignoring_errors([&] {
        linker::link_outputs(objects, {.images = {is_z80 ? "out.tap" : "out.prg"}, .link = {.drop_unused = true}});
    });
    linker::link_outputs(objects, {.images = {"out.bin"}, .symbols = "out.sym", .sld = "out.sld", .map = "out.map"});
}

/// Assembles and links `input`. Its size selects the dialect (`First`, `Second` or none) and the options.
template <assembler::engine::Dialect First, assembler::engine::Dialect Second>
void fuzz_source(ByteView input) {
    const std::array<std::optional<assembler::engine::Dialect>, 3> dialects{std::nullopt, First, Second};
    const assembler::engine::Assembly assembly = assembler::assemble("source", as_text(input),
                                                                     {.cpu = assembler::engine::get_dialect_cpu(First),
                                                                      .dialect = dialects[input.size() % 3],
                                                                      .is_object_output = input.size() % 5 == 0,
                                                                      .generate_listing = input.size() % 2 == 0,
                                                                      .allow_operand_spaces = input.size() % 7 == 0});
    link_all_outputs({&assembly.object, 1});
}

void run_one_frame(const bench::session::LoadedProgram& program) {
    bench::session::Session session(program, {.model = program.model, .memory_kib = 512},
                                    bench::session::StartMode::booted);
    bench::session::run_program(session, {.frames = 1});
}

void fuzz_image(const Path& path) {
    constexpr std::uintmax_t max_disassembly_size = 4096;
    if (std::filesystem::file_size(path) <= max_disassembly_size)
        run_ignoring_errors([&] { assembler::disassembler::disassemble(path); });
    run_ignoring_errors([&] { linker::list_image(path); });
    run_one_frame(bench::session::load_program({.path = path}));
}

/// Wraps `input` in a tape as a BASIC program, because the checksums would reject most mutations of a whole tape.
void fuzz_basic(ByteView input) {
    linker::object::Tape tape;
    linker::formats::add_tape_file(
        tape, {.type = linker::formats::TapeFileType::program, .parameter2 = static_cast<u16>(input.size())}, input);
    linker::formats::add_tape_file(tape, {.parameter1 = 0x8000}, Bytes{0xC9});
    run_one_frame({.medium = tape});
}

/// Pads an odd-sized `input` to a full side, so that most mutations affect the file system structures.
void fuzz_floppy(ByteView input) {
    constexpr std::size_t side_size = std::size_t{80} * 9 * linker::object::sector_size;
    Bytes bytes(std::from_range, input);
    if (bytes.size() % 2 != 0) bytes.resize(side_size);
    fuzz_image(save_input("input.st", bytes));
}

void fuzz_objects(ByteView input) {
    const Path path = save_input("input.o", input);
    link_all_outputs(linker::read_objects({&path, 1}, {.keep = {"start"}}));
}

void fuzz_symbol_file(ByteView input) {
    save_input("symbols.sym", input);
    const Path path = save_input("symbols.bin", Bytes(64, 0x3E));
    run_ignoring_errors([&] { assembler::disassembler::disassemble(path, {.default_origin = 0}); });
    run_one_frame(bench::session::load_program({.path = path}));
}

constexpr std::string_view z80_source = " org $8000\nstart: call draw\n jr start\ndraw: ret\ndata: ds 9";
constexpr std::string_view m68k_source = "start: bsr.w draw\n bra.s start\ndraw: rts\ndata: ds.w 9";

const std::array<bench::session::LoadedProgram, 2>& get_sample_programs() {
    static const std::array programs{bench::session::load_program({save_input("zx.asm", as_bytes(z80_source))}),
                                     bench::session::load_program({save_input("st.s", as_bytes(m68k_source))})};
    return programs;
}

void fuzz_test_file(ByteView input) {
    static const std::array sessions{
        bench::session::Session(get_sample_programs()[0], {}, bench::session::StartMode::cold),
        bench::session::Session(get_sample_programs()[1], {}, bench::session::StartMode::cold)};
    for (const bench::testing::Test& test : bench::testing::read_test_file(save_input("input.wick.toml", input), {})) {
        for (const bench::session::Session& session : sessions)
            run_ignoring_errors([&] { bench::testing::make_plan(test.keys, session, input.size() % 2 == 0); });
    }
}

/// Runs the first test of the test file `input`, and cancels it after a few frames or batches of calls.
void fuzz_steps(ByteView input) {
    struct Cancellation {};
    int remaining_report_count = 8;
    const bench::testing::ExecutionOptions options{.update_files = input.size() % 3 != 0, .on_progress = [&](double) {
                                                       if (--remaining_report_count < 0) throw Cancellation{};
                                                   }};
    bench::testing::WorkerPool workers(1);
    bench::testing::Execution execution;
    try {
        bench::testing::execute_test(bench::testing::read_test_file(save_input("input.wick.toml", input), {}).front(),
                                     get_sample_programs()[input.size() % 2], options, workers, execution);
    } catch (const Cancellation&) {
        return;
    }
    render_diagnostics(execution.result.failures);
}

/// The first byte of `input` selects a peer, and each line after it is an argument. The run may write only to a new
/// directory, so '/' is removed from the arguments, and sjasmplus is denied shell commands.
void fuzz_command_line(ByteView input) {
    if (input.empty()) return;
    const auto& factories = assembler::peers::peer_factories;
    const std::unique_ptr<assembler::peers::Peer> peer = factories[input[0] % factories.size()]();
    std::string text(as_text(input.subspan(1)));
    std::erase_if(text, [](char character) { return character == '/' || character == '\\' || character == '\0'; });
    if (text.contains("..")) return;
    std::vector<std::string> arguments(
        std::from_range, split(text, '\n') | std::views::transform([](auto line) { return std::string(line); }));
    if (peer->description.name == "sjasmplus") arguments.insert(arguments.begin(), "--no-allow-host");

    static const Path directory = fs::absolute("command-line");
    static const Bytes object =
        linker::formats::write_elf(assembler::assemble("st.s", m68k_source, {.is_object_output = true}).object);
    fs::current_path(directory.parent_path());
    fs::remove_all(directory);
    fs::create_directory(directory);
    fs::current_path(directory);
    save_input("zx.asm", as_bytes(z80_source));
    save_input("st.s", as_bytes(m68k_source));
    save_input("st.o", object);
    for (const std::string& argument : arguments) peer->find_equivalent(argument);
    render_diagnostics(peer->run_command_line(arguments).diagnostics);
}

void fuzz_formula(ByteView input) {
    const assembler::Formula parsed(
        as_text(input), [](std::string_view name) { return assembler::Formula::Binding{0, name.size() == 1}; });
    for (const i64 value : {i64{-1}, INT64_MIN, INT64_MAX}) run_ignoring_errors([&] { parsed.evaluate({&value, 1}); });
}

void fuzz_picture(ByteView input) {
    for (const char* form : {"screen", "sprite", "mask", "attributes"}) {
        run_ignoring_errors([&] { assembler::engine::convert_png(Cpu::z80, input, form); });
    }
    for (const char* form : {"planes", "planes1", "mask", "palette", "stepalette"}) {
        run_ignoring_errors([&] { assembler::engine::convert_png(Cpu::m68000, input, form); });
    }
}

/// `input` holds two sound files, which are compared.
void fuzz_sound_file(ByteView input) {
    const std::string_view text = as_text(input);
    const std::size_t second_start = text.rfind("wick-sound");
    const auto actual = bench::sound::parse_sound_file("input", text.substr(std::min(second_start, text.size())));
    bench::sound::format_sound_file(actual);
    bench::sound::synthesize_audio(actual, actual.start_clock, actual.start_clock + actual.cycles_per_frame);
    const auto expected = bench::sound::parse_sound_file("input", text.substr(0, second_start));
    bench::sound::find_sound_difference(expected, actual,
                                        {.is_cut_off = input.size() % 2 == 0, .is_call = input.size() % 3 == 0});
}

void fuzz_linker_script(ByteView input) {
    static const linker::object::Object object =
        assembler::assemble("a.s", "start: jmp start\n data\n dc.l start\n bss\n ds.w 1", {.is_object_output = true})
            .object;
    std::vector objects{object};
    assembler::peers::apply_linker_script(assembler::peers::parse_linker_script("input.ld", as_text(input)), objects);
    linker::link_objects(objects, {.layout = linker::Layout::tos, .is_preplaced = true});
}

/// Reads `input` as a stream of messages, in which "file:/." stands for the working directory. A body that is not a
/// JSON object is also opened as a source, in which every kind of query is made.
void fuzz_language_server(ByteView input) {
    using editor::lsp::Json;
    const std::string uri = input.size() % 2 == 0 ? "file:/./input.asm" : "file:/./input.s";
    const std::string root_uri = editor::format_file_uri(editor::normalize_path("."));
    editor::lsp::Session session([](const std::string&) {}, "0");
    const auto send_body = [&](std::string body) {
        constexpr std::string_view placeholder = "file:/.";
        for (std::size_t offset = 0; (offset = body.find(placeholder, offset)) != std::string::npos; ++offset)
            body.replace(offset, placeholder.size(), root_uri);
        session.handle_message(body);
        session.process_changes();
    };
    const auto send_json = [&](const Json& json) {
        send_body(json.dump(-1, ' ', false, Json::error_handler_t::replace));
    };
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(
        std::fopen(save_input("messages", input).c_str(), "rb"), std::fclose);
    while (const std::optional<editor::FramedMessage> body = editor::read_framed_message(stream.get())) {
        if (!*body) {
            session.handle_message(*body);
            continue;
        }
        send_body(**body);
        if ((*body)->starts_with('{')) continue;
        send_json({{"id", 1}, {"method", "initialize"}, {"params", Json::object()}});
        send_json(
            {{"method", "textDocument/didOpen"}, {"params", {{"textDocument", {{"uri", uri}, {"text", **body}}}}}});
        const Json position{{"line", input.size() % 23}, {"character", input.size() % 17}},
            range{{"start", position}, {"end", position}},
            diagnostic{{"source", "wick"}, {"code", "undefined-symbol"}, {"range", range}};
        const Json params{{"textDocument", {{"uri", uri}}},
                          {"position", position},
                          {"range", range},
                          {"context", {{"diagnostics", Json::array({diagnostic})}}},
                          {"newName", "renamed"}};
        for (const std::string method : {"codeAction", "codeLens", "completion", "definition", "documentSymbol",
                                         "hover", "inlayHint", "references", "rename"})
            send_json({{"id", 1}, {"method", "textDocument/" + method}, {"params", params}});
    }
}

using FuzzTarget = std::function<void(ByteView)>;

FuzzTarget select_fuzz_target() {
    std::map<std::string, FuzzTarget> targets{
        {"z80-source", fuzz_source<assembler::engine::Dialect::sjasmplus, assembler::engine::Dialect::pasmo>},
        {"68000-source", fuzz_source<assembler::engine::Dialect::devpac, assembler::engine::Dialect::vasm>},
        {"basic", fuzz_basic},
        {"lsp", fuzz_language_server},
        {"dap", fuzz_debug_adapter},
        {"hex", [](ByteView input) { fuzz_image(save_input("input.hex", input)); }},
        {"linked-elf", [](ByteView input) { fuzz_image(save_input("input.elf", input)); }},
        {"st", fuzz_floppy},
        {"elf", fuzz_objects},
        {"ar", fuzz_objects},
        {"sym", fuzz_symbol_file},
        {"test-file", fuzz_test_file},
        {"steps", fuzz_steps},
        {"command-line", fuzz_command_line},
        {"formula", fuzz_formula},
        {"linker-script", fuzz_linker_script},
        {"png", fuzz_picture},
        {"frame-hashes",
         [](ByteView input) {
             const bool has_marker = as_text(input).contains("marker");
             using enum bench::testing::FrameKind;
             bench::testing::FrameHashes(has_marker ? marker : video, "input", as_text(input)).serialize();
         }},
        {"sound", fuzz_sound_file},
        {"baseline", [](ByteView input) { bench::report::read_baseline(save_input("input.json", input)); }},
    };
    for (const std::string format : {"tap", "tzx", "sna", "z80", "szx", "trd", "scl", "prg", "msa", "dim"}) {
        targets[format] = [name = "input." + format](ByteView input) { fuzz_image(save_input(name, input)); };
    }
    const char* const name = std::getenv("WICK_FUZZ_TARGET");
    if (name == nullptr || !targets.contains(name))
        throw std::invalid_argument("WICK_FUZZ_TARGET must name a fuzz target");
    return targets.at(name);
}

}  // namespace
}  // namespace wick

extern "C" int LLVMFuzzerTestOneInput(const wick::u8* data, std::size_t size) {
    static const wick::FuzzTarget target = wick::select_fuzz_target();
    wick::run_ignoring_errors([&] { target({data, size}); });
    return 0;
}
