// The command line and the output formats of pasmo 0.5.
#include <algorithm>

#include "assembler/assemble.hpp"
#include "assembler/engine/option_table.hpp"
#include "assembler/peers/diagnostic_ids.hpp"
#include "assembler/peers/peer.hpp"
#include "linker/formats/bin.hpp"
#include "linker/formats/intel_hex_writer.hpp"
#include "linker/formats/plus3dos.hpp"
#include "linker/formats/tap.hpp"
#include "linker/formats/tzx.hpp"
#include "linker/link.hpp"
#include "linker/loaders/basic.hpp"

namespace wick::assembler::peers {
namespace {

enum class PasmoFormat : u8 { bin, hex, plus3dos, tap, tzx, tap_with_loader, tzx_with_loader };

/// Returns `value` as a BASIC literal: its digits, and then its five-byte integer form.
std::string format_basic_literal(u16 value) {
    return std::to_string(value) +
           std::string{'\x0E', 0, 0, static_cast<char>(value), static_cast<char>(value >> 8), 0};
}

/// Appends the BASIC program of --tapbas, which loads code at `origin` and calls `entry`, to `tape`.
void add_pasmo_loader(linker::object::Tape& tape, u16 origin, std::optional<u16> entry) {
    using namespace linker::loaders::basic;
    constexpr u16 error_number_variable = 23610, first_line = 10;
    Bytes program;
    append_basic_line(program, first_line, char{clear_token} + format_basic_literal(static_cast<u16>(origin - 1)));
    append_basic_line(program, 20,
                      char{poke_token} + format_basic_literal(error_number_variable) + ',' + format_basic_literal(255));
    append_basic_line(program, 30, std::string{load_token, '"', '"', code_token});
    if (entry) append_basic_line(program, 40, std::string{randomize_token, usr_token} + format_basic_literal(*entry));
    linker::formats::add_tape_file(tape,
                                   {.type = linker::formats::TapeFileType::program,
                                    .name = "loader",
                                    .parameter1 = first_line,
                                    .parameter2 = static_cast<u16>(program.size())},
                                   program);
}

class Pasmo final : public Peer {
public:
    Pasmo()
        : Peer({"pasmo", "pasmo", "asm", "Assemble with the command line of pasmo", "SOURCE OBJECT [SYMBOLS [PUBLICS]]",
                "wick pasmo --tapbas --equ LEVEL=2 main.asm game.tap game.sym"}) {}

private:
    std::vector<PeerOption> get_options() override {
        using enum PasmoFormat;
        const auto make_letter_adder = [this](char letter) {
            return [this, letter](std::string_view) { options_.syntax_flags += letter; };
        };
        return {
            make_help_option("--help"),
            {"--bin", "write a flat binary (the default)", make_setter(format_, bin), "-o FILE.bin"},
            {"--hex", "write Intel HEX", make_setter(format_, hex)},
            {"--plus3dos", "write a +3DOS file", make_setter(format_, plus3dos)},
            {"--tap", "write a tape with one CODE file", make_setter(format_, tap), "--no-loader -o FILE.tap"},
            {"--tzx", "write the same as TZX", make_setter(format_, tzx), "--no-loader -o FILE.tzx"},
            {"--tapbas", "write a tape with a BASIC loader", make_setter(format_, tap_with_loader), "-o FILE.tap"},
            {"--tzxbas", "write the same as TZX", make_setter(format_, tzx_with_loader), "-o FILE.tzx"},
            {"--name <name>", "the name of the CODE file; by default OBJECT", make_storer(name_), "--title NAME"},
            {"--public", "write only the PUBLIC symbols to SYMBOLS", make_setter(writes_only_publics_)},
            {"-I <dir>", "add an include directory", make_appender(options_.include_directories), "-I DIR"},
            {"-E <name>[=<value>], --equ <name>[=<value>]", "define a symbol; the default value is $FFFF",
             make_appender(options_.defines), "-D NAME=VALUE"},
            {"--nocase", "ignore the letter case of names", make_letter_adder('i'), "--dialect pasmo --syntax i"},
            {"--alocal", "make names that start with _ local", make_letter_adder('u'), "--dialect pasmo --syntax u"},
            {"-B, --bracket", "access memory only with [ ]", make_letter_adder('B'), "--syntax B"},
            {"--err", "print errors to the standard output", make_setter(result_.prints_diagnostics_to_output)},
            {"-d, -1", "print a listing, in wick's format", make_setter(options_.generate_listing), "--listing -"},
            {"-v", "print the name of each file that is read", make_setter(is_verbose_)},
            {"--limit <name>=<n>", "wick's own: change a limit, as in 'wick asm'",
             [this](std::string_view limit) { engine::set_limit(options_, limit); }},
            {"-8, --w8080, --86", "wick assembles only for the Z80 and the 68000"},
            {"--prl, --cmd, --cdt, --cdtbas, --amsdos, --msx",
             "wick writes no formats of CP/M, the Amstrad CPC or the MSX"},
        };
    }

    bool ends_options_at_operand() const override { return true; }

    Bytes encode_object(const linker::object::Object& object) const {
        using enum PasmoFormat;
        const linker::object::Program program = linker::link_objects(object, {.layout = linker::Layout::absolute});
        Bytes code = linker::formats::write_bin(program);
        const auto origin = static_cast<u16>(linker::formats::find_origin(program));
        if (format_ == bin) return code;
        if (format_ == hex) {
            linker::formats::HexWriter writer("\r\n");
            writer.add_bytes(code, origin);
            return writer.finish_file(std::nullopt);
        }
        if (format_ == plus3dos) {
            constexpr std::size_t record_size = 128;
            Bytes file = linker::formats::write_plus3dos({.parameter1 = origin, .parameter2 = 0x8080}, code);
            file.resize((file.size() + record_size - 1) / record_size * record_size);
            return file;
        }
        linker::object::Tape tape;
        if (format_ == tap_with_loader || format_ == tzx_with_loader)
            add_pasmo_loader(tape, origin,
                             object.entry ? std::optional(static_cast<u16>(program.entry)) : std::nullopt);
        linker::formats::add_tape_file(tape, {.name = name_.value_or(operands_[1]), .parameter1 = origin}, code);
        constexpr u8 tzx_minor_version = 13;
        return format_ == tap || format_ == tap_with_loader ? linker::formats::write_tap(tape)
                                                            : linker::formats::write_tzx(tape, tzx_minor_version);
    }

    void run() override {
        if (operands_.size() < 2)
            fail(diag::invalid_peer_arguments, "pasmo requires a source and an object file; see 'wick pasmo --help'");
        const std::size_t max_operand_count = writes_only_publics_ ? 3 : 4;
        if (operands_.size() > max_operand_count)
            add_warning(fmt::format("the extra argument '{}' has no effect", operands_[max_operand_count]));
        operands_.resize(4);
        const std::string& symbol_file = operands_[2];
        const std::string& public_file = writes_only_publics_ ? symbol_file : operands_[3];
        if (!symbol_file.empty() && !writes_only_publics_) options_.z80_peer.symbol_path = symbol_file;
        if (!public_file.empty()) options_.z80_peer.public_symbol_path = public_file;

        engine::Assembly assembly = assemble(operands_[0], options_);
        result_.output_text += assembly.listing;
        result_.diagnostics.append_range(assembly.warnings);
        for (const Path& input : assembly.inputs) {
            if (is_verbose_) result_.message_text += fmt::format("Loading file: {}\n", input.string());
        }
        assembly.outputs.push_back({operands_[1], encode_object(assembly.object)});
        write_files(assembly.outputs, assembly.inputs);
    }

    engine::AssemblyOptions options_{
        .dialect = engine::Dialect::pasmo, .include_all_symbols = false, .include_line_info = false};
    PasmoFormat format_ = PasmoFormat::bin;
    std::optional<std::string> name_;
    bool writes_only_publics_ = false, is_verbose_ = false;
};

}  // namespace

std::unique_ptr<Peer> make_pasmo() { return std::make_unique<Pasmo>(); }

}  // namespace wick::assembler::peers
