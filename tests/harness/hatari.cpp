#include "tests/harness/hatari.hpp"

#include <algorithm>

#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

constexpr u32 text_without_tos = 0x1100;

/// Returns the results of the debugger's `e` commands, each printed as `= %101 (bin), #5 (dec), $5 (hex)`.
std::vector<i64> parse_debugger_values(const std::string& log) {
    constexpr std::string_view prefix = "(bin), #";
    std::vector<i64> values;
    for (std::size_t position = log.find(prefix); position != std::string::npos;
         position = log.find(prefix, position + 1)) {
        values.push_back(std::strtoll(&log.at(position + prefix.size()), nullptr, 10));
    }
    return values;
}

std::string format_breakpoint(const std::string& condition, const std::string& script, int count = 1) {
    return fmt::format("b {} {}:trace :quiet :file {}\n", condition, count > 1 ? fmt::format(":{} ", count) : "",
                       script);
}

}  // namespace

bool is_hatari_2_4() {
    static const bool is_version_2_4 = contains(TemporaryDirectory().run("hatari --version").out, "Hatari v2.4");
    return is_version_2_4;
}

HatariResult run_in_hatari(ByteView prg, const HatariRun& run) {
    const TemporaryDirectory directory;
    // Hatari makes the program's directory drive C.
    directory.write(run.floppy ? "a.st" : "c/TEST.PRG", prg);
    if (!run.disk.empty()) directory.write("a.st", run.disk);
    if (run.tos) {
        constexpr std::size_t pal_flag_byte = 0x1D;
        Bytes tos = read_file(*run.tos);
        tos.at(pal_flag_byte) |= 1;
        directory.write("tos.img", tos);
    }
    const std::string text = run.tos ? "TEXT" : std::to_string(text_without_tos);
    const auto format_pc_condition = [&](u32 offset) { return fmt::format("pc='{}+{}'", text, offset); };

    std::string start = "e " + text + "\n";
    if (run.mark) start += format_breakpoint(format_pc_condition(*run.mark), "mark.ini");
    if (run.second_mark) start += format_breakpoint(format_pc_condition(*run.second_mark), "mark.ini");
    start += run.until ? format_breakpoint(format_pc_condition(*run.until), "end.ini", run.count)
                       : format_breakpoint(fmt::format("VBL='VBL+{}'", run.count), "end.ini");
    directory.write("start.ini", start);
    directory.write("boot.ini", "b pc=TEXT && pc<$e00000 && pc>$1000 :once :trace :quiet :file start.ini\n");
    directory.write("mark.ini", "e CycleCounter\n");
    directory.write("end.ini",
                    fmt::format("{}savebin ram.bin 0 $100000\nquit 0\n", run.picture ? "screenshot screen.png\n" : ""));

    const ProcessResult finished = directory.run(fmt::format(
        "HOME=$PWD timeout 300 hatari --machine {} --monitor {} --memsize 1 --cpu-exact on --compatible on --sound off "
        "--fast-forward on --frameskips 0 --statusbar off --drive-led off --confirm-quit off --alert-level fatal "
        "--disable-video {} --tos {} --parse {} --run-vbls {} {} 2>&1",
        to_name(run.model), run.monochrome ? "mono" : "rgb", run.picture ? "off" : "on", run.tos ? "tos.img" : "none",
        run.tos ? "boot.ini" : "start.ini", 5000 + run.count,
        run.floppy         ? "--disk-a a.st"
        : run.disk.empty() ? "c/TEST.PRG"
                           : "--fastfdc off --disk-a a.st c/TEST.PRG"));
    if (!directory.has_file("ram.bin")) {
        const std::string& log = finished.out;
        throw std::runtime_error(fmt::format("Hatari did not reach the end of the run:\n{}",
                                             log.substr(log.size() - std::min<std::size_t>(log.size(), 2000))));
    }
    const std::vector<i64> values = parse_debugger_values(finished.out);
    return {.text = static_cast<u32>(values.at(0)),
            .marks = {values.begin() + 1, values.end()},
            .ram = directory.read("ram.bin"),
            .picture = run.picture ? decode_png(directory.read("screen.png")) : Picture()};
}

Picture crop_to_rows(Picture picture, u32 row_count) {
    picture.height = std::min(picture.height, row_count);
    picture.pixels.resize(std::size_t{picture.width} * picture.height);
    return picture;
}

Picture scale_to_hatari_size(const Picture& picture) {
    if (picture.width != 416) return picture;
    Picture doubled(2 * picture.width, 2 * picture.height);
    for (u32 y = 0; y < doubled.height; ++y) {
        for (u32 x = 0; x < doubled.width; ++x) doubled.get_pixel(x, y) = picture.get_pixel(x / 2, y / 2);
    }
    return doubled;
}

}  // namespace wick::test
