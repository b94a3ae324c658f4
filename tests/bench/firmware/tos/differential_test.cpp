// Makes each documented call under the built-in TOS and under EmuTOS, with the same random arguments and registers.
#include <cstdlib>

#include "tests/bench/firmware/tos/call_probe.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

/// The bits of D0 that are compared. An address in TOS's own memory differs between any two versions.
enum ResultMask : u32 { ignored = 0, drive_a = 1, word = 0xFFFF, whole = 0xFFFFFFFF };

class CallComparison {
public:
    CallComparison(Model model, const Bytes& rom, u8 resolution, u32 seed)
        : built_in_(model, {}, resolution), emutos_(model, rom, resolution), random_(seed) {}

    bool compares_cycles = true;
    /// The stack is compared only while every interrupt is masked, because the handlers use it too.
    u32 interrupt_mask = 7;

    void install_ram_disk() { emutos_.install_ram_disk(); }
    int get_random(int first, int last) { return first + static_cast<int>(random_() % u32(last - first + 1)); }
    std::string get_random_text(int size) {
        std::string text;
        while (std::ssize(text) < size) text += static_cast<char>(get_random(' ', '~'));
        return text;
    }
    void write_buffer(ByteView bytes) {
        for (CallProbe* probe : {&built_in_, &emutos_}) probe->get_fixture().write_bytes(CallProbe::buffer, bytes);
    }
    void type_key(std::string_view key) {
        for (CallProbe* probe : {&built_in_, &emutos_}) {
            StFixture& st = probe->get_fixture();
            st.set_register("sr", 0x0300);
            for (const bool is_down : {true, false}) {
                st.set_key(key, is_down);
                st->set_breakpoint(st.get_address("done"), false);
                st.run_frames(2);
                st->set_breakpoint(st.get_address("done"), true);
                st.run_frames(2);
            }
        }
    }

    /// Compares one call, and returns EmuTOS's result. `compared_bytes` is the part of the buffer that is compared.
    int compare_call(std::string_view layer, std::string_view name, ResultMask mask,
                     std::initializer_list<Argument> arguments, bench::MemoryRange compared_bytes = {}) {
        const auto seed = static_cast<u32>(random_());
        const bool is_supervisor = seed % 2 != 0;
        const CallObservation actual = built_in_.observe_call(layer, arguments, is_supervisor, interrupt_mask, seed);
        const CallObservation expected = emutos_.observe_call(layer, arguments, is_supervisor, interrupt_mask, seed);
        if (std::getenv("WICK_TOS_COSTS") != nullptr) {
            fmt::print("cost\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n", layer, std::get<int>(*arguments.begin()), name,
                       expected.cycles, actual.cycles, expected.stack_size, actual.stack_size);
        }
        INFO(name << (is_supervisor ? " in supervisor mode" : " in user mode"));
        CHECK((actual.result & mask) == (expected.result & mask));
        CHECK(actual.sr == expected.sr);
        constexpr u32 scratch_registers = 0x0707;
        CHECK((expected.changed_registers & ~actual.changed_registers) == 0);
        CHECK((actual.changed_registers & ~(layer == "gemdos" ? expected.changed_registers : scratch_registers)) == 0);
        if (interrupt_mask == 7) CHECK(actual.stack_size >= expected.stack_size);
        if (compares_cycles) CHECK(actual.cycles >= expected.cycles);
        const auto get_compared_hex = [&](const Bytes& bytes) {
            return to_hex(ByteView(bytes).subspan(compared_bytes.start, compared_bytes.size));
        };
        CHECK(get_compared_hex(actual.buffer) == get_compared_hex(expected.buffer));
        for (const auto& [address, value] : expected.variables) {
            if (actual.variables.at(address) != value)
                FAIL_CHECK(fmt::format("${:X} is ${:X}, expected ${:X}", address, actual.variables.at(address), value));
        }
        return static_cast<int>(expected.result);
    }

private:
    CallProbe built_in_;
    CallProbe emutos_;
    std::mt19937 random_;
};

const Long probe_buffer{CallProbe::buffer};
const Long no_change{-1};

void compare_console_calls(CallComparison& tos) {
    tos.compare_call("gemdos", "Cconis, no key", whole, {0x0B});
    tos.compare_call("gemdos", "Crawio, no key", whole, {6, 0xFF});
    tos.compare_call("bios", "Bconstat, no key", word, {1, 2});
    tos.compare_call("gemdos", "Cconos", word, {0x10});
    tos.compare_call("gemdos", "Cprnos", ignored, {0x11});
    tos.compare_call("gemdos", "Cauxis", word, {0x12});
    tos.compare_call("gemdos", "Cauxos", ignored, {0x13});
    for (const int device : {2, 3, 4}) tos.compare_call("bios", "Bcostat", word, {8, device});
    tos.compare_call("gemdos", "Cconout", ignored, {2, tos.get_random(' ', '~')});
    tos.compare_call("gemdos", "Crawio, output", ignored, {6, tos.get_random(' ', '~')});
    for (const int device : {2, 5}) tos.compare_call("bios", "Bconout", ignored, {3, device, tos.get_random(' ', '~')});
    for (const int size : {0, 1, tos.get_random(2, 30), 100}) {
        tos.compare_call("gemdos", fmt::format("Cconws, {} glyphs", size), ignored, {9, tos.get_random_text(size)});
        tos.compare_call("gemdos", fmt::format("Fwrite, {} glyphs", size), whole,
                         {0x40, 1, Long{size}, tos.get_random_text(size)});
    }
    for (const char* text : {"\r", "\n", "\b", "\t", "\a", "\033Y8 ", "\n", "\033H", "\033I", "\033b1", "\033c2"}) {
        for (const char character : std::string_view(text))
            tos.compare_call("bios", fmt::format("Bconout, {}", to_hex(as_bytes(text))), ignored, {3, 2, character});
    }
    tos.compare_call("gemdos", "Cconws, tabs", ignored, {9, "\r\t\t\t\r"});
    for (const char command : std::string_view("ABCDEHIJKLMdjklopqvwf")) {
        const std::string position{'\033', 'Y', char(tos.get_random(32, 56)), char(tos.get_random(32, 71))};
        tos.compare_call("gemdos", "Cconws, ESC Y", ignored, {9, position});
        tos.compare_call("bios", "Bconout, ESC", ignored, {3, 2, 27});
        tos.compare_call("bios", fmt::format("Bconout, ESC {}", command), ignored, {3, 2, command});
    }
}

void compare_keyboard_calls(CallComparison& tos) {
    const auto type_letter = [&] { tos.type_key(std::string(1, static_cast<char>(tos.get_random('a', 'z')))); };
    type_letter();
    tos.compare_call("bios", "Bconstat", word, {1, 2});
    tos.compare_call("bios", "Bconin", whole, {2, 2});
    for (const auto& [name, function] : {std::pair{"Cconin", 1}, {"Crawio", 6}, {"Crawcin", 7}, {"Cnecin", 8}}) {
        type_letter();
        tos.compare_call("gemdos", "Cconis", word, {0x0B});
        tos.compare_call("gemdos", name, whole, {function, 0xFF});
    }
    for (int i = 0; i < 3; ++i) type_letter();
    tos.type_key("return");
    tos.write_buffer(Bytes{20});
    tos.compare_call("gemdos", "Cconrs", ignored, {0x0A, probe_buffer}, {0, 5});
    for (const int state : {tos.get_random(1, 15), -1, 0}) tos.compare_call("bios", "Kbshift", word, {11, state});
    tos.compare_call("xbios", "Kbrate", ignored, {35, tos.get_random(10, 30), tos.get_random(1, 9)});
    tos.compare_call("xbios", "Kbrate", word, {35, -1, -1});
    tos.compare_call("xbios", "Keytbl", ignored, {16, probe_buffer, probe_buffer, probe_buffer});
    tos.compare_call("xbios", "Bioskeys", ignored, {24});
    tos.compare_call("xbios", "Kbdvbase", ignored, {34});
    for (const int device : {0, 1, 2}) tos.compare_call("xbios", "Iorec", ignored, {14, device});
    tos.compare_call("xbios", "Cursconf", ignored, {21, 0, 0});
    tos.compare_call("bios", "Bconout, keyboard", ignored, {3, 4, 0x11});
    tos.compare_call("bios", "Bconout, MIDI", ignored, {3, 3, 0xFE});
    for (const int last_index : {0, 9}) {
        tos.type_key("shift");  // lets the ACIAs finish sending
        tos.compare_call("xbios", "Ikbdws", ignored, {25, last_index, std::string(10, '\x11')});
        tos.compare_call("xbios", "Midiws", ignored, {12, last_index, std::string(10, '\xFE')});
    }
    tos.compare_call("xbios", "Initmous", ignored, {0, 0, Long{0}, Long{0}});
}

void compare_system_calls(CallComparison& tos) {
    tos.compare_call("gemdos", "Super", whole, {0x20, Long{1}});
    tos.compare_call("gemdos", "Sversion", ignored, {0x30});
    tos.compare_call("gemdos", "unknown", whole, {tos.get_random(0x58, 0xFE)});
    tos.compare_call("bios", "unknown", whole, {tos.get_random(12, 999)});
    tos.compare_call("xbios", "unknown", whole, {tos.get_random(200, 999)});
    const int date = tos.get_random(1, 40) << 9 | tos.get_random(1, 12) << 5 | tos.get_random(1, 28);
    const int time = tos.get_random(0, 23) << 11 | tos.get_random(0, 59) << 5;
    tos.compare_call("gemdos", "Tsetdate", word, {0x2B, date});
    tos.compare_call("gemdos", "Tsettime", word, {0x2D, time});
    tos.compare_call("gemdos", "Tgetdate", word, {0x2A});
    tos.compare_call("gemdos", "Tgettime", word, {0x2C});
    tos.compare_call("gemdos", "Tsetdate, month 15", word, {0x2B, date | 15 << 5});
    tos.compare_call("gemdos", "Tsettime, hour 31", word, {0x2D, time | 31 << 11});
    tos.compare_call("xbios", "Settime", ignored, {22, Long{date << 16 | time}});
    tos.interrupt_mask = 3;
    tos.compare_call("xbios", "Gettime", ignored, {23});
    tos.interrupt_mask = 7;
    tos.compare_call("bios", "Tickcal", whole, {6});
    tos.compare_call("bios", "Drvmap", drive_a, {10});
    tos.compare_call("bios", "Setexc", ignored, {5, 100, Long{tos.get_random(0, 0xFFFFFF)}});
    tos.compare_call("bios", "Setexc", whole, {5, 100, no_change});
    tos.compare_call("xbios", "Random", ignored, {17});
    tos.write_buffer(Bytes{0x70, 0x05, 0x4E, 0x75});  // moveq #5,d0; rts
    tos.compare_call("xbios", "Supexec", whole, {38, probe_buffer});
    tos.compare_call("line_a", "Line-A", ignored, {0xA000});

    tos.compare_call("gemdos", "Malloc, query", whole, {0x48, no_change});
    tos.compare_call("gemdos", "Malloc, too large", whole, {0x48, Long{1 << 22}});
    const Long block{tos.compare_call("gemdos", "Malloc", whole, {0x48, Long{4 * tos.get_random(50, 9999)}})};
    tos.compare_call("gemdos", "Mshrink", whole, {0x4A, 0, block, Long{100}});
    tos.compare_call("gemdos", "Mshrink, larger", whole, {0x4A, 0, block, Long{200}});
    for (int i = 0; i < 2; ++i) tos.compare_call("gemdos", "Mfree", whole, {0x49, block});
}

void compare_hardware_calls(CallComparison& tos, int resolution) {
    for (const auto& [name, function] : {std::pair{"Physbase", 2}, {"Logbase", 3}, {"Getrez", 4}})
        tos.compare_call("xbios", name, function == 4 ? word : whole, {function});
    tos.compare_call("xbios", "Setscreen", ignored, {5, Long{0xE0000}, Long{tos.get_random(0xC00, 0xDFF) << 8}, -1});
    tos.compare_call("xbios", "Setscreen", ignored, {5, Long{0xF8000}, Long{0xF8000}, -1});
    tos.compare_call("xbios", "Setcolor", word, {7, tos.get_random(0, 15), tos.get_random(0, 0xFFF)});
    tos.compare_call("xbios", "Setpalette", ignored, {6, probe_buffer});
    tos.compare_call("xbios", "Setpalette", ignored, {6, Long{0}});
    tos.compare_call("xbios", "Setprt", ignored, {33, tos.get_random(0, 63)});
    tos.compare_call("xbios", "Setprt", word, {33, -1});
    tos.compare_call("xbios", "Blitmode", ignored, {64, -1});
    const int sound_register = 2 * tos.get_random(0, 2);
    tos.compare_call("xbios", "Giaccess", word, {28, tos.get_random(0, 255), sound_register | 0x80});
    tos.compare_call("xbios", "Giaccess", word, {28, 0, sound_register});
    tos.compare_call("xbios", "Ongibit", ignored, {30, 0x40});
    tos.compare_call("xbios", "Offgibit", ignored, {29, 0xBF});
    tos.compare_call("xbios", "Dosound", ignored, {32, std::string("\xFF\0", 2)});
    for (const int timer : {0, 1}) {
        tos.compare_call("xbios", "Xbtimer", ignored,
                         {31, timer, tos.get_random(1, 7), tos.get_random(1, 255), probe_buffer});
        tos.compare_call("xbios", "Xbtimer", ignored, {31, timer, 0, 0, probe_buffer});
    }
    tos.compare_call("xbios", "Mfpint", ignored, {13, 3, probe_buffer});
    tos.compare_call("xbios", "Jenabint", ignored, {27, 0});
    for (const int channel : {0, 3, 8, 13}) tos.compare_call("xbios", "Jdisint", ignored, {26, channel});
    tos.compare_call("xbios", "Floprate", word, {41, 0, -1});
    tos.write_buffer(Bytes(512));
    tos.compare_call("xbios", "Protobt", ignored, {18, probe_buffer, Long{tos.get_random(0, 0xFFFFFF)}, 3, 1}, {8, 13});
    tos.interrupt_mask = 3;
    tos.compare_call("xbios", "Vsync", ignored, {37});
    tos.compare_call("xbios", "Vsync", ignored, {37});
    tos.compare_call("xbios", "Setscreen, resolution", ignored, {5, no_change, no_change, resolution});
    tos.interrupt_mask = 7;
}

/// The time of these calls depends on the angle of the disk, which the two machines do not share.
void compare_sector_calls(CallComparison& tos) {
    tos.compares_cycles = false;
    const int track = tos.get_random(1, 4), sector = tos.get_random(1, 8);
    tos.compare_call("xbios", "Floprd", word, {8, probe_buffer, Long{0}, 0, sector, track, 0, 2}, {0, 256});
    tos.compare_call("xbios", "Flopwr", word, {9, probe_buffer, Long{0}, 0, sector, 70, 0, 1});
    tos.compare_call("xbios", "Flopver", word, {19, probe_buffer, Long{0}, 0, sector, 70, 0, 1}, {0, 2});
    tos.compare_call("xbios", "Floprd, no sector", word, {8, probe_buffer, Long{0}, 0, 20, track, 0, 1});
    tos.compare_call("bios", "Mediach", ignored, {9, 0});
    tos.compare_call("bios", "Getbpb", ignored, {7, 0});
    tos.compare_call("bios", "Rwabs", word, {4, 2, probe_buffer, 1, tos.get_random(20, 40), 0}, {0, 256});
    tos.compares_cycles = true;
}

void compare_file_calls(CallComparison& tos) {
    tos.compare_call("gemdos", "Dgetdrv", word, {0x19});
    tos.compare_call("gemdos", "Dsetdrv", drive_a, {0x0E, 0});
    tos.compare_call("gemdos", "Fsetdta", ignored, {0x1A, probe_buffer});
    tos.compare_call("gemdos", "Fgetdta", whole, {0x2F});
    tos.compare_call("gemdos", "Fsfirst", whole, {0x4E, "*.*", 0}, {21, 18});
    for (int i = 0; i < 3; ++i) tos.compare_call("gemdos", "Fsnext", whole, {0x4F}, {21, 18});
    tos.compare_call("gemdos", "Fsfirst, no match", whole, {0x4E, "*.XYZ", 0});
    for (const char* path : {"ABSENT.BIN", "ABSENT\\A.BIN", "AUTO"})
        tos.compare_call("gemdos", "Fopen, invalid", whole, {0x3D, path, 0});

    int handle = tos.compare_call("gemdos", "Fopen", whole, {0x3D, "D*.B?N", 0});
    for (const int size : {1, tos.get_random(2, 511), tos.get_random(512, 4000), 30'000, 1})
        tos.compare_call("gemdos", fmt::format("Fread, {}", size), whole, {0x3F, handle, Long{size}, probe_buffer},
                         {0, static_cast<u32>(std::min(size, 256))});
    for (const int offset : {0, tos.get_random(1, 20'000), 20'001, -1})
        tos.compare_call("gemdos", "Fseek", whole, {0x42, Long{offset}, handle, 0});
    tos.compare_call("gemdos", "Fdatime", ignored, {0x57, probe_buffer, handle, 0}, {0, 4});
    for (int i = 0; i < 2; ++i) tos.compare_call("gemdos", "Fclose", whole, {0x3E, handle});

    tos.compare_call("gemdos", "Dcreate", whole, {0x39, "NEW"});
    tos.compare_call("gemdos", "Dcreate, exists", whole, {0x39, "NEW"});
    tos.compare_call("gemdos", "Dsetpath", whole, {0x3B, "NEW"});
    tos.compare_call("gemdos", "Dgetpath", whole, {0x47, probe_buffer, 0}, {0, 5});
    handle = tos.compare_call("gemdos", "Fcreate", whole, {0x3C, "A.DAT", 0});
    for (const int size : {1, tos.get_random(2, 511), tos.get_random(512, 4000), 20'000})
        tos.compare_call("gemdos", fmt::format("Fwrite, {}", size), whole, {0x40, handle, Long{size}, probe_buffer});
    tos.compare_call("gemdos", "Fclose, written", whole, {0x3E, handle});
    tos.compare_call("gemdos", "Frename", whole, {0x56, 0, "A.DAT", "B.DAT"});
    tos.compare_call("gemdos", "Fattrib", whole, {0x43, "B.DAT", 1, 1});
    tos.compare_call("gemdos", "Fdelete, read-only", whole, {0x41, "B.DAT"});
    tos.compare_call("gemdos", "Fattrib", whole, {0x43, "B.*", 1, 0});
    tos.compare_call("gemdos", "Dsetpath", whole, {0x3B, "\\"});
    tos.compare_call("gemdos", "Ddelete, not empty", whole, {0x3A, "NEW"});
    tos.compare_call("gemdos", "Fdelete", whole, {0x41, "NEW\\*.DAT"});
    tos.compare_call("gemdos", "Ddelete", whole, {0x3A, "NEW"});
    tos.compare_call("gemdos", "Dfree", whole, {0x36, probe_buffer, 0}, {8, 8});
    handle = tos.compare_call("gemdos", "Fdup", whole, {0x45, 1});
    tos.compare_call("gemdos", "Fforce", whole, {0x46, 1, handle});
    tos.compare_call("gemdos", "Fclose", whole, {0x3E, handle});
    tos.compare_call("gemdos", "Pexec, absent", whole, {0x4B, 0, "ABSENT.PRG", "", Long{0}});
    for (const char* name : {"CHILD.PRG", "FASTLOAD.PRG"})
        tos.compare_call("gemdos", "Pexec and Pterm", whole, {0x4B, 0, name, "", Long{0}});
    tos.compare_call("gemdos", "Pexec, basepage", ignored, {0x4B, 5, Long{0}, "", Long{0}});
}

}  // namespace

TEST_CASE("no call is more forgiving than EmuTOS's in its result, registers, stack, variables or cycles") {
    const std::optional<Path> rom = get_optional_path("WICK_TOS");
    if (!rom) return;
    const auto [model, resolution, seed] = GENERATE(table<Model, u8, u32>({{Model::st, 0, 1}, {Model::ste, 2, 2}}));
    INFO(to_name(model) << ", seed " << seed);
    CallComparison tos(model, read_file(*rom), resolution, seed);
    compare_system_calls(tos);
    compare_console_calls(tos);
    compare_keyboard_calls(tos);
    compare_hardware_calls(tos, resolution);
    compare_sector_calls(tos);
    tos.install_ram_disk();
    compare_file_calls(tos);
}

}  // namespace wick::test
