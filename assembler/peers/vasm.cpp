// The command line of vasmm68k_mot.
#include <algorithm>
#include <limits>

#include "assembler/assemble.hpp"
#include "assembler/engine/option_table.hpp"
#include "assembler/m68k/diagnostic_ids.hpp"
#include "assembler/peers/diagnostic_ids.hpp"
#include "assembler/peers/peer.hpp"
#include "linker/formats/bin.hpp"
#include "linker/formats/elf.hpp"
#include "linker/formats/prg.hpp"
#include "linker/link.hpp"

namespace wick::assembler::peers {
namespace {

/// The warnings of vasm that wick has too, by their numbers in -nowarn.
constexpr auto vasm_warnings = std::to_array<std::pair<i64, DiagnosticId>>({
    {7, diag::unclosed_string},
    {32, diag::data_in_bss},
    {40, diag::mnemonic_as_label},
    {51, diag::auto_align},
    {58, diag::auto_align},
    {2028, diag::moveq_sign},
    {2032, diag::unknown_option},
    {2034, diag::movea},
    {2058, diag::rewritten},
    {2069, diag::pc_displacement},
});

enum class VasmFormat : u8 { bin, tos, elf };
enum class DependencyFormat : u8 { list, make };

class Vasm final : public Peer {
public:
    Vasm()
        : Peer({"vasm", "vasmm68k_mot", "asm", "Assemble with the command line of vasmm68k_mot", "[SOURCE]",
                "wick vasm -Ftos -devpac -DLEVEL=2 -o GAME.PRG main.s"}) {}

private:
    PeerOption::Handler make_opt_adder(std::string_view option) {
        return [this, option](std::string_view) { options_.motorola.initial_options.emplace_back(option); };
    }

    void select_devpac() {
        options_.dialect = engine::Dialect::devpac;
        options_.motorola.relaxes_sized_branches = false;
        // The names of the optimisations, and of no other OPT option, start with 'o'.
        std::erase_if(options_.motorola.initial_options, [](std::string_view name) { return name.starts_with('o'); });
    }

    std::vector<PeerOption> get_options() override {
        std::vector<PeerOption> options = get_output_options();
        options.append_range(get_syntax_options());
        options.append_range(get_optimisation_options());
        options.append_range(get_message_options());
        return options;
    }

    std::vector<PeerOption> get_output_options() {
        const auto make_dependency_setter = [this](bool lists_absolute_paths) {
            return [this, lists_absolute_paths](std::string_view type) {
                dependency_format_ =
                    parse_name<DependencyFormat>(std::array<std::string_view, 2>{"list", "make"}, type);
                if (!dependency_format_)
                    fail(diag::invalid_peer_arguments, "the dependency format must be list or make, not '{}'", type);
                lists_absolute_paths_ = lists_absolute_paths;
            };
        };
        return {
            make_help_option("--help"),
            {"-v", "print the version",
             [this](std::string_view) {
                 result_.output_text += "wick, with the command line of vasm\n";
                 is_finished_ = true;
             }},
            {"-Fbin", "write a flat binary", make_setter(format_, VasmFormat::bin), "-o FILE.bin"},
            {"-Ftos", "write a TOS program", make_setter(format_, VasmFormat::tos), "-o FILE.prg"},
            {"-Felf, -Fvobj", "write an ELF object; vlink recognises it in place of a VOBJ",
             make_setter(format_, VasmFormat::elf), "-c -o FILE.o"},
            {"-F<format>", "wick writes only -Fbin, -Ftos and -Felf"},
            {"-o <file>", "the output file; by default a.out", make_storer(output_path_), "-o FILE"},
            {"-L <file>", "write a listing, in wick's format", make_storer(listing_path_), "--listing FILE"},
            {"-Lnf, -Lns", "omit form feeds and symbols from the listing, as always", accept_option},
            {"-Lall, -Lni, -Lo, -Lbpl<n>, -Ll<n>, -Lfmt=<name>", "no effect",
             make_reporter("wick's listing has one layout")},
            {"-depend=<type>", "print the relative paths of the inputs, as a list or for make",
             make_dependency_setter(false), "--depfile FILE"},
            {"-dependall=<type>", "print absolute paths too", make_dependency_setter(true), "--depfile FILE"},
            {"-depfile <file>", "write them to this file, and write the output too", make_storer(dependency_path_),
             "--depfile FILE"},
            {"-nosym", "omit the symbols", make_setter(omits_symbols_)},
            {"-monst", "make a TOS program's symbols relative to its text", make_setter(has_text_relative_symbols_)},
            {"--symbol-table=<version>", "wick's own: write a TOS program's symbols as vasm 1.9 or 2.0 (the default)",
             [this](std::string_view version) {
                 if (version != "1.9" && version != "2.0")
                     fail(diag::invalid_peer_arguments, "--symbol-table must be 1.9 or 2.0, not '{}'", version);
                 lists_only_addresses_ = version == "1.9";
             }},
            {"-stdsymbols", "truncate a TOS program's symbols to 8 characters", make_setter(has_short_symbols_)},
            {"-fastload", "set bit 0 of a TOS program's header flags", make_setter(is_fast_load_)},
            {"-tos-flags=<flags>", "a TOS program's header flags",
             [this](std::string_view flags) { tos_flags_ = static_cast<u32>(parse_number(flags, 0, 0xFFFFFFFF)); },
             "--tos-flags N"},
            {"-keepempty", "keep the empty sections of an object, as always", accept_option},
            {"-unnamed-sections", "merge the sections of each kind",
             make_setter(options_.motorola.ignores_section_names)},
            {"-dwarf, -dwarf=<version>", "no effect",
             make_reporter("an object has wick's own source lines instead of DWARF")},
            {"-pad=<byte>", "the byte between sections and before a misaligned instruction",
             [this](std::string_view byte) {
                 options_.motorola.padding_byte = static_cast<u8>(parse_number(byte, 0, 0xFF));
             }},
            {"-cnop=<word>", "the word with which CNOP pads code",
             [this](std::string_view word) {
                 options_.motorola.cnop_word = static_cast<u16>(parse_number(word, 0, 0xFFFF));
             }},
            {"-uspc=<byte>", "wick fills reserved space only with zeros"},
            {"-szbx, -zfile", "wick writes only TOS programs with DRI symbols"},
            {"-exec, -exec=<symbol>, -start=<address>, -join, -join=<address>, -coalesced",
             "a flat binary has only the bytes from its first address to its last"},
            {"-apple-bin, -atari-com, -cbm-prg, -coco-ml, -dragon-bin, -oric-mc, -oric-mcx",
             "wick does not write the formats of other computers"},
            {"-linedebug, -kick1hunks, -databss, -hunkpad=<code>", "wick does not write the Amiga's formats"},
        };
    }

    std::vector<PeerOption> get_syntax_options() {
        engine::MotorolaOptions& motorola = options_.motorola;
        return {
            {"-D[ ]<name>[=<value>]", "define a symbol; the default value is 1",
             [this](std::string_view define) { engine::set_define(options_, define); }, "-D NAME=VALUE"},
            {"-I[ ]<dir>", "add an include directory", make_appender(options_.include_directories), "-I DIR"},
            {"-nocompdir, -relpath", "wick has one search order for included files"},
            {"-ibe, -ile", "set the order of octets in a wider byte, which the 68000 does not have", accept_option},
            {"-devpac", "follow Devpac, and cancel the -opt options before it",
             [this](std::string_view) { select_devpac(); }, "--dialect devpac"},
            {"-m68000, -m68008", "assemble for the 68000", make_opt_adder("p=68000"), "--cpu 68000"},
            {"-m68010", "allow MOVEC too", make_opt_adder("p=68010"), "--opt p=68010"},
            {"-m68<cpu>, -mcf<cpu>, -m5<cpu>, -mcpu32", "wick assembles only for the Z80 and the 68000"},
            {"-no-fpu", "reject FPU instructions, as always", accept_option},
            {"-align", "align words and longs in data", make_setter(motorola.aligns_data), "--align"},
            {"-noialign", "do not align instructions", make_setter(motorola.aligns_instructions, false)},
            {"-nocase", "ignore the letter case of names", make_opt_adder("c-"), "--opt c-"},
            {"-spaces", "allow spaces in operands", make_setter(options_.allow_operand_spaces), "--spaces"},
            {"-ldots", "allow dots in names", make_setter(motorola.allows_dots_in_names)},
            {"-localu", "start local labels with _ instead of a dot", make_setter(motorola.has_underscore_locals)},
            {"-allmp", "name macro arguments 10 to 35 with letters", make_setter(motorola.has_letter_parameters)},
            {"-esc", "convert escape sequences in strings", make_setter(motorola.has_escape_sequences)},
            {"-noesc", "do not convert them (the default)", make_setter(motorola.has_escape_sequences, false)},
            {"-unsshift", "shift zeros in with >>", make_setter(motorola.has_unsigned_shift)},
            {"-ignore-mult-inc", "include each file only once", make_setter(motorola.ignores_repeated_includes)},
            {"-x", "require an XREF for each import", make_setter(motorola.requires_declared_imports)},
            {"-pic", "reject addresses that need relocation", make_opt_adder("p+"), "--opt p+"},
            {"-rangewarnings", "a value that does not fit is an error, or is accepted with -no-typechk"},
            {"-no-typechk", "accept values that do not fit", make_opt_adder("t-"), "--opt t-"},
            {"-guess-ext, -regsymredef", "accept a redundant size suffix, and a second EQUR, as always", accept_option},
            {"-phxass, -gas, -sgs, -elfregs, -conv-brackets, -nodpc, -nolocpfx, -underscore",
             "wick does not have this variant of the syntax"},
            {"-sc", "wick does not have the small code model; write BSR and BRA"},
            {"-sd, -sdreg=<n>, -extsd", "wick does not have the small data model; use BASEREG"},
        };
    }

    std::vector<PeerOption> get_optimisation_options() {
        return {
            {"-no-opt", "do not optimise", make_setter(options_.disable_optimisations), "--no-opt"},
            {"-opt-allbra", "as OPT O1+, also for branches that have a size",
             [this](std::string_view) {
                 options_.motorola.initial_options.emplace_back("o1+");
                 options_.motorola.relaxes_sized_branches = true;
             }},
            {"-opt-brajmp", "as OPT OJ+", make_opt_adder("oj+"), "--opt oj+"},
            {"-opt-clr", "as OPT OC+", make_opt_adder("oc+"), "--opt oc+"},
            {"-opt-lsl", "as OPT OL+", make_opt_adder("ol+"), "--opt ol+"},
            {"-opt-movem", "as OPT OM+", make_opt_adder("om+"), "--opt om+"},
            {"-opt-mul", "as OPT OX+", make_opt_adder("ox+"), "--opt ox+"},
            {"-opt-nmoveq", "as OPT OQ+", make_opt_adder("oq+"), "--opt oq+"},
            {"-opt-pea", "as OPT OP+", make_opt_adder("op+"), "--opt op+"},
            {"-opt-size", "as OPT OZ+", make_opt_adder("oz+"), "--opt oz+"},
            {"-opt-speed", "as OPT OS+", make_opt_adder("os+"), "--opt os+"},
            {"-opt-st", "as OPT OT+", make_opt_adder("ot+"), "--opt ot+"},
            {"-opt-div, -opt-fconst, -opt-jbra", "optimise instructions that only later CPUs have", accept_option},
        };
    }

    std::vector<PeerOption> get_message_options() {
        constexpr i64 max_number = std::numeric_limits<i32>::max();
        return {
            {"-quiet, -nomsg=<number>", "print no banner, statistics or informational messages, as always",
             accept_option},
            {"-w", "print no warnings", make_opt_adder("w-"), "--opt w-"},
            {"-nowarn=<number>", "disable a warning",
             [this](std::string_view text) {
                 const i64 number = parse_number(text, 0, max_number);
                 for (const auto& [warning_number, id] : vasm_warnings) {
                     if (warning_number == number) options_.silenced_warnings.emplace_back(id.name);
                 }
             },
             "--no-warning NAME"},
            {"-wfail", "fail after any warning that vasm has too", make_setter(fails_on_warnings_), "--werror"},
            {"-maxerrors=<n>", "print at most this many errors; 0 is no limit",
             [this](std::string_view count) {
                 max_error_count_ = static_cast<std::size_t>(parse_number(count, 0, max_number));
             }},
            {"-chklabels", "warn of a label with the name of an instruction or directive",
             make_setter(options_.motorola.checks_label_names)},
            {"-showopt, -showcrit", "no effect", make_reporter("the listing (-L) shows each optimisation"),
             "--listing FILE"},
            {"-warncomm", "no effect",
             make_reporter("wick always warns of a comment that could continue an expression")},
            {"-warnabs16, -warnabs32, -warnunaligned", "no effect", make_reporter("wick has no such warning")},
            {"-maxmacrecurs=<n>, -maxpasses=<n>", "no effect", make_reporter("the limit is fixed")},
            {"--limit <name>=<n>", "wick's own: change a limit, as in 'wick asm'",
             [this](std::string_view limit) { engine::set_limit(options_, limit); }},
        };
    }

    std::string format_dependencies(std::span<const Path> inputs) const {
        const bool is_rule = dependency_format_ == DependencyFormat::make;
        std::vector<std::string> words;
        if (is_rule && output_path_) words.push_back(output_path_->string() + ':');
        for (const Path& input : inputs) {
            if (lists_absolute_paths_ || input.is_relative()) words.push_back(input.string());
        }
        return join(words, is_rule ? " " : "\n") + '\n';
    }

    Bytes encode_output(const linker::object::Object& object) const {
        if (format_ == VasmFormat::elf) return linker::formats::write_elf(object);
        if (format_ == VasmFormat::bin)
            return linker::formats::write_bin(linker::link_objects(object, {.layout = linker::Layout::absolute}),
                                              options_.motorola.padding_byte);
        linker::object::Program program = linker::link_objects(object, {.layout = linker::Layout::tos});
        program.tos_flags = tos_flags_.value_or(program.tos_flags) | (is_fast_load_ ? 1U : 0U);
        if (!omits_symbols_ && options_.dialect == engine::Dialect::vasm &&
            program.tos_symbols == linker::object::TosSymbols::none)
            program.tos_symbols = linker::object::TosSymbols::long_names;
        if (has_short_symbols_)
            program.tos_symbols = std::min(program.tos_symbols, linker::object::TosSymbols::short_names);
        if (lists_only_addresses_) {
            std::erase_if(program.debug.symbols, [](const linker::object::Symbol& symbol) { return !symbol.section; });
            for (linker::object::Symbol& symbol : program.debug.symbols) symbol.global = true;
        }
        return linker::formats::write_prg(program, has_text_relative_symbols_);
    }

    /// Reports the diagnostics of `assembly`. Throws Error if it failed.
    void check_diagnostics(engine::Assembly& assembly) {
        result_.output_text += assembly.printed_text;
        for (Diagnostic& warning : assembly.warnings) {
            const bool is_vasm_warning =
                std::ranges::contains(vasm_warnings, warning.id, [](const auto& pair) { return pair.second; });
            const bool is_enabled = warning.id != diag::mnemonic_as_label || options_.motorola.checks_label_names;
            if (fails_on_warnings_ && is_vasm_warning && is_enabled) warning.severity = Severity::error;
            (warning.severity == Severity::error ? assembly.errors : result_.diagnostics).push_back(std::move(warning));
        }
        if (max_error_count_ != 0 && assembly.errors.size() > max_error_count_)
            assembly.errors.resize(max_error_count_);
        if (assembly.has_errors()) throw Error(std::move(assembly.errors));
    }

    void run() override {
        if (operands_.size() > 1)
            fail(diag::invalid_peer_arguments, "vasm takes one source, but '{}' is a second", operands_[1]);
        const bool prints_dependencies = dependency_format_ && !dependency_path_;
        if (!format_ && !prints_dependencies)
            fail(diag::unsupported_peer_option,
                 "vasm's default output format, -Ftest, is not supported; pass -Fbin, -Ftos or -Felf");
        options_.is_object_output = format_.value_or(VasmFormat::elf) == VasmFormat::elf;
        options_.is_flat_output = format_ == VasmFormat::bin;
        options_.include_all_symbols = !omits_symbols_ && format_ != VasmFormat::bin;
        options_.include_line_info = options_.is_object_output && !omits_symbols_;
        options_.generate_listing = listing_path_.has_value();
        engine::Assembly assembly =
            assemble(operands_.empty() ? engine::standard_input_name : operands_.front(), options_);
        check_diagnostics(assembly);
        if (prints_dependencies) {
            result_.output_text += format_dependencies(assembly.inputs);
            return;
        }
        std::vector<OutputFile> files;
        if (dependency_format_ && dependency_path_)
            files.push_back({*dependency_path_, to_bytes(format_dependencies(assembly.inputs))});
        files.push_back({output_path_.value_or("a.out"), encode_output(assembly.object)});
        if (listing_path_) files.push_back({*listing_path_, to_bytes(assembly.listing)});
        write_files(files, assembly.inputs);
    }

    StandardInputProvider source_provider_;
    engine::AssemblyOptions options_{
        .dialect = engine::Dialect::vasm, .source_provider = &source_provider_, .allow_errors = true};
    std::optional<VasmFormat> format_;
    std::optional<DependencyFormat> dependency_format_;
    std::optional<Path> output_path_, listing_path_, dependency_path_;
    std::optional<u32> tos_flags_;
    std::size_t max_error_count_ = 0;
    bool has_short_symbols_ = false, is_fast_load_ = false;
    bool lists_only_addresses_ = false;  ///< vasm 1.9 omits constants, and marks every symbol as global
    bool lists_absolute_paths_ = false, omits_symbols_ = false, has_text_relative_symbols_ = false,
         fails_on_warnings_ = false;
};

}  // namespace

std::unique_ptr<Peer> make_vasm() { return std::make_unique<Vasm>(); }

}  // namespace wick::assembler::peers
