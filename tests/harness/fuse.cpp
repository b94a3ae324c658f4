#include "tests/harness/fuse.hpp"

namespace wick::test {
namespace {

constexpr u32 bytes_per_dump = 16;
/// Markers that the script prints before each kind of result.
constexpr u32 arrival_mark = 0xA0000001, dump_mark = 0xA0000002;

struct FuseModel {
    std::string_view name;
    u32 roms;
    Cycles frame;
};
constexpr std::array<FuseModel, 4> fuse_models{
    {{"48", 1, 69888}, {"128", 2, 70908}, {"plus3", 4, 70908}, {"pentagon", 3, 71680}}};

/// A script for Fuse's debugger, which numbers its breakpoints from 1.
class Script {
public:
    void add_line(const std::string& line) { text_ += (text_.empty() ? "" : "\n") + line; }
    void add_breakpoint(const std::string& breakpoint, const std::string& commands) {
        add_line(fmt::format("break {}\ncommands {}\n{}\nend", breakpoint, ++breakpoints_, commands));
    }
    const std::string& get_text() const { return text_; }

private:
    std::string text_;
    u32 breakpoints_ = 0;
};

/// Fuse's auto-load needs Sinclair's ROM, so the script writes the key codes to LAST_K.
void type_load(Script& script, Model model) {
    if (model != Model::spectrum48) script.add_line("out 0x1ffd 4\nout 0x7ffd 16");
    i64 frame = 150;
    for (const u32 key : {239, 34, 34, 13}) {
        script.add_breakpoint(fmt::format("time 1000 if spectrum:frames == {}", frame),
                              fmt::format("set 23560 {}\nset 23611 ([23611] | 32)\ncontinue", key));
        frame += 10;
    }
}

std::string make_fuse_script(const FuseRun& run, bool is_tape) {
    Script script;
    script.add_line(fmt::format("set $count 0\nset $done 0\nset $at {}", run.peek_address));
    if (is_tape) type_load(script, run.model);

    // The debugger has no loops, so memory is printed by a breakpoint that sends the CPU back to the DI at address 0.
    const std::string finish = "set $done 1\nset z80:iff1 0\nset z80:pc 0\ncontinue";
    if (run.until) {
        script.add_breakpoint(
            fmt::format("{} if $done == 0", *run.until),
            fmt::format("print {}\nprint spectrum:frames\nprint ula:tstates\nset $count ($count + 1)\ncontinue",
                        arrival_mark));
        script.add_breakpoint(fmt::format("{} if $done == 0 && $count == {}", *run.until, run.count), finish);
    }
    script.add_breakpoint(fmt::format("time 0 if $done == 0 && spectrum:frames >= {}", run.frames),
                          run.until ? "exit 3" : finish);
    // A movie lacks its last frame, so the run continues for one more frame.
    script.add_breakpoint(fmt::format("time 0 if $done && $at >= {} && spectrum:frames > {}",
                                      run.peek_address + run.peek_size, run.picture ? run.frames + 1 : 0),
                          "exit 0");
    std::string dump = fmt::format("print {}\n", dump_mark);
    for (u32 i = 0; i < bytes_per_dump; ++i) dump += fmt::format("print [$at + {}]\n", i);
    script.add_breakpoint(fmt::format("1 if $done && $at < {}", run.peek_address + run.peek_size),
                          dump + fmt::format("set $at ($at + {})\nset z80:pc 0\ncontinue", bytes_per_dump));
    return script.get_text();
}

/// Extracts the last frame from the movie, which starts with the picture from before frame 0.
Picture extract_last_frame(const TemporaryDirectory& directory, i64 frames) {
    const ProcessResult process = directory.run(fmt::format(
        "fmfconv --frate raw -C 0-{} movie.fmf frame.png && mv $(ls frame*.png | head -1) last.png", frames - 1));
    if (process.status != 0) throw std::runtime_error(fmt::format("fmfconv failed: {}", process.err));
    Picture picture = decode_png(directory.read("last.png"));
    for (Colour& colour : picture.pixels) {
        const auto normalise_level = [colour](u32 shift) {
            const u32 value = colour >> shift & 0xFF;
            return value == 0 || value == 0xFF ? value : 0xD7;
        };
        colour = make_rgb(normalise_level(16), normalise_level(8), normalise_level(0));
    }
    return picture;
}

}  // namespace

Path get_opense_rom_path() { return "/usr/share/spectrum-roms/opense.rom"; }
bool has_fuse() { return has_program("fuse") && has_file(get_opense_rom_path()); }

FuseResult run_in_fuse(const FuseRun& run) {
    const FuseModel& model = fuse_models.at(static_cast<std::size_t>(run.model));
    const bool is_tape = get_extension(run.file) == ".tap" || get_extension(run.file) == ".tzx";
    const TemporaryDirectory directory;
    directory.write("script", make_fuse_script(run, is_tape));

    std::string options = fmt::format("--no-sound --speed 1000000 --kempston --machine {}", model.name);
    for (const FuseModel& other : fuse_models) {
        for (u32 rom = 0; rom < other.roms; ++rom) {
            const std::string number = other.roms > 1 ? fmt::format("-{}", rom) : "";
            options += fmt::format(" --rom-{}{} {}", other.name, number, quote_for_shell(get_opense_rom_path()));
        }
    }
    if (!run.disk.empty()) {
        options += fmt::format(" --rom-pentagon-2 {} --no-auto-load --betadisk {}", quote_for_shell(run.trdos_rom),
                               quote_for_shell(run.disk));
    }
    if (run.picture) options += " --movie-start movie.fmf --movie-compr none";
    const ProcessResult process = directory.run(fmt::format(
        "HOME=. timeout -k 1 60 fuse {} --debugger-command \"$(cat script)\" {} {}", options,
        is_tape ? "--no-auto-load --tape" : "--snapshot", quote_for_shell(std::filesystem::absolute(run.file))));
    if (process.status == 3)
        throw std::runtime_error(fmt::format("in Fuse, {} frames passed before the last arrival", run.frames));
    if (process.status != 0)
        throw std::runtime_error(fmt::format("Fuse ended with status {}: {}", process.status, process.err));

    std::vector<u32> numbers;
    for (const std::string_view line : split(process.out, '\n')) {
        if (line.starts_with("0x")) numbers.push_back(static_cast<u32>(std::stoul(std::string(line), nullptr, 16)));
    }
    FuseResult result;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (numbers[i] == arrival_mark) result.arrivals.push_back(numbers.at(i + 1) * model.frame + numbers.at(i + 2));
        if (numbers[i] != dump_mark) continue;
        for (u32 byte = 1; byte <= bytes_per_dump; ++byte)
            result.memory.push_back(static_cast<u8>(numbers.at(i + byte)));
    }
    if (result.memory.size() < run.peek_size)
        throw std::runtime_error(fmt::format("Fuse printed fewer bytes than peek_size: {}", process.err));
    result.memory.resize(run.peek_size);
    if (run.picture) result.picture = extract_last_frame(directory, run.frames);
    return result;
}

}  // namespace wick::test
