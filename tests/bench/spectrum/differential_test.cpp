// Runs random routines in wick and in Fuse. WICK_SEEDS=N runs N programs on each model instead of one.

#include <cstdlib>
#include <random>
#include <utility>

#include "assembler/isa/analysis/decoder.hpp"
#include "bench/session/machine_factory.hpp"
#include "linker/formats/szx.hpp"
#include "linker/loaders/loader.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/fuse.hpp"

namespace wick::test {
namespace {

// Half the routines are in contended RAM and half are not. Each half has its own IM 2 table and handler.
constexpr std::array<u16, 2> code_areas{0x6000, 0x8000};
constexpr u32 code_size = 0x1C00;
constexpr std::array<u8, 2> vector_pages{0x7E, 0xBE};
constexpr u16 sync_address = 0xBD00;

class ProgramGenerator {
public:
    ProgramGenerator(Model model, u32 seed) : random_(seed), snapshot_(linker::loaders::make_basic_snapshot(model)) {
        for (u8& byte : snapshot_.ram) byte = static_cast<u8>(random_());
        for (const u8 page : vector_pages) {
            const u8 vector = page - 1;
            emit_address_ = static_cast<u16>(page << 8);
            for (u32 i = 0; i <= 256; ++i) emit_bytes({vector});
            emit_address_ = static_cast<u16>(vector * 257);
            emit_bytes({0xF5, 0xF1, 0xFB, 0xED, 0x4D});  // push af : pop af : ei : reti
        }
        emit_address_ = sync_address;
        emit_bytes({0xC9});

        std::array<u16, 2> next_addresses = code_areas;
        emit_address_ = snapshot_.pc = next_addresses[0];
        for (u32 area = 0;
             next_addresses[0] < code_areas[0] + code_size && next_addresses[1] < code_areas[1] + code_size;
             area ^= 1) {
            emit_routine();
            emit_word({0xC3}, next_addresses[area ^ 1]);
            next_addresses[area] = std::exchange(emit_address_, next_addresses[area ^ 1]);
            ++routine_count_;
        }
        emit_bytes({0x18, 0xFE});
        snapshot_.interrupt_mode = 2;
        snapshot_.i = vector_pages[1];
        snapshot_.sp = 0xB000;
        snapshot_.frame_cycle = 100 + pick_below(60'000);
    }

    const linker::object::Snapshot& get_snapshot() const { return snapshot_; }
    u32 get_routine_count() const { return routine_count_; }

private:
    u32 pick_below(u32 bound) { return static_cast<u32>(random_() % bound); }
    u8 pick_byte() { return static_cast<u8>(random_()); }

    /// Returns an address in the screen, uncontended RAM or the paged bank, with a margin for an index or a block copy.
    u16 pick_data_address() {
        return static_cast<u16>(std::array{0x4200, 0xA200, 0xC200}[pick_below(3)] + pick_below(0x1600));
    }

    /// Returns the low byte of the ULA's port or of an unmapped port. Fuse's Pentagon has a device at $FF.
    u8 pick_port() { return pick_below(2) == 0 ? 0xFE : snapshot_.model == Model::pentagon ? 0xEF : 0xFF; }

    void emit_bytes(std::initializer_list<u8> bytes) {
        for (const u8 byte : bytes) snapshot_.ram[snapshot_.get_ram_index(emit_address_++)] = byte;
    }

    void emit_word(std::initializer_list<u8> opcode, u32 word) {
        emit_bytes(opcode);
        emit_bytes({static_cast<u8>(word), static_cast<u8>(word >> 8)});
    }

    void emit_routine() {
        emit_word({0x31}, 0xB000);
        if (snapshot_.model != Model::spectrum48) {
            // Banks 2 and 5 hold the code, so they are not mapped at $C000.
            const u8 paging = std::array<u8, 6>{0, 1, 3, 4, 6, 7}[pick_below(6)] | (pick_byte() & 0x08) | 0x10;
            emit_bytes({0x01, 0xFD, 0x7F, 0x3E, paging, 0xED, 0x79});  // ld bc,$7FFD : ld a,n : out (c),a
        }
        emit_word({0x31}, pick_data_address());
        emit_bytes({0x3E, vector_pages[pick_below(2)], 0xED, 0x47, 0xFB});  // ld a,n : ld i,a : ei
        if (pick_below(8) == 0) emit_bytes({0x76});
        emit_bytes({0x06, pick_byte(), 0x10, 0xFE});  // a random delay varies the position in the frame
        for (u32 count = 0; count < 24; ++count) {
            while (!emit_instruction()) continue;
        }
        emit_bytes(
            {0xF5, 0xC5, 0xD5, 0xE5, 0xDD, 0xE5, 0xFD, 0xE5});  // pushes the registers, so that they are compared too
        emit_word({0xCD}, sync_address);
    }

    /// Emits a random instruction, after code that makes its operands safe. Returns false if that is impossible.
    bool emit_instruction() {
        const u8 index = pick_below(2) == 0 ? 0xDD : 0xFD;
        Bytes bytes = std::array<Bytes, 8>{{{}, {}, {}, {0xCB}, {index}, {index, 0xCB}, {0xED}, {0xED}}}[pick_below(8)];
        while (bytes.size() < 4) bytes.push_back(pick_byte());
        if (bytes[0] == 0xED) bytes[1] = pick_below(3) == 0 ? (bytes[1] & 0x1B) | 0xA0 : (bytes[1] & 0x3F) | 0x40;
        const assembler::isa::Instruction decoded = assembler::isa::analysis::decode(Cpu::z80, bytes, 0);
        const std::string text = assembler::isa::analysis::to_source_text(decoded) + " ";
        const auto starts_with_any = [&](std::initializer_list<std::string_view> prefixes) {
            return std::ranges::any_of(prefixes, [&](std::string_view start) { return text.starts_with(start); });
        };
        if (!decoded.is_legal || starts_with_any({"halt", "rst", "im ", "ld i,", "ld sp", "jp ("})) return false;
        bytes.resize(decoded.size);

        const auto set_word = [&](u32 word) { store_le(&bytes[bytes.size() - 2], word, 2); };
        const bool is_block = bytes[0] == 0xED && bytes[1] >= 0xA0;
        if (starts_with_any({"jr", "djnz"})) bytes.back() = 0;
        if (starts_with_any({"jp", "call"})) set_word(emit_address_ + 3);
        if (starts_with_any({"ld"}) && contains(text, "($")) set_word(pick_data_address());
        if (starts_with_any({"in ", "out "}) && bytes[0] != 0xED) bytes.back() = pick_port();
        if (starts_with_any({"ret"})) {
            emit_word({0x21}, emit_address_ + 4 + decoded.size);
            emit_bytes({0xE5});
        }
        if (contains(text, "(hl)") || starts_with_any({"rld", "rrd"}) || is_block)
            emit_word({0x21}, pick_data_address());
        if (contains(text, "(de)") || is_block) emit_word({0x11}, pick_data_address());
        if (contains(text, "(bc)")) emit_word({0x01}, pick_data_address());
        if (contains(text, "(i")) emit_word({bytes[0], 0x21}, pick_data_address());
        if (contains(text, "(c)")) emit_bytes({0x0E, pick_port()});
        if (is_block) emit_word({0x01}, (bytes[1] & 2) != 0 ? pick_byte() << 8 | pick_port() : 1 + pick_below(100));
        for (const u8 byte : bytes) emit_bytes({byte});
        return true;
    }

    std::mt19937 random_;
    linker::object::Snapshot snapshot_;
    u16 emit_address_ = 0;
    u32 routine_count_ = 0;
};

TEST_CASE("Random routines take the same cycles and leave the same memory as in Fuse") {
    if (!has_fuse()) return;
    const Model model = GENERATE(Model::spectrum48, Model::spectrum128, Model::plus3, Model::pentagon);
    const char* const seeds = std::getenv("WICK_SEEDS");
    for (u32 seed = 0; seed < (seeds != nullptr ? std::stoul(seeds) : 1); ++seed) {
        INFO(to_name(model) << ", seed " << seed);
        const ProgramGenerator program(model, seed * 4 + static_cast<u32>(model));
        const TemporaryDirectory scratch;
        const FuseResult fuse =
            run_in_fuse({.model = model,
                         .file = scratch.write("random.szx", linker::formats::write_szx(program.get_snapshot())),
                         .until = sync_address,
                         .count = program.get_routine_count(),
                         .peek_size = 0xC000});

        const auto machine = bench::session::make_machine({.model = model});
        machine->boot(program.get_snapshot());
        machine->set_breakpoint(sync_address, true);
        REQUIRE(fuse.arrivals.size() >= 100);
        for (std::size_t routine = 0; routine < fuse.arrivals.size(); ++routine) {
            INFO("routine " << routine);
            REQUIRE(machine->run({.frame = 1000}) == bench::StopReason::breakpoint);
            REQUIRE(program.get_snapshot().frame_cycle + machine->get_clock() == fuse.arrivals[routine]);
        }
        u32 address = 0x4000;
        while (address <= 0xFFFF &&
               machine->peek_byte(machine->translate_address(address)) == fuse.memory[address - 0x4000])
            ++address;
        CHECK(address == 0x10000);
    }
}

}  // namespace
}  // namespace wick::test
