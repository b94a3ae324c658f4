// The command line of sjasmplus 1.24.
#include <algorithm>
#include <iterator>
#include <sstream>

#include "assembler/assemble.hpp"
#include "assembler/engine/option_table.hpp"
#include "assembler/peers/diagnostic_ids.hpp"
#include "assembler/peers/peer.hpp"
#include "assembler/z80/warning_names.hpp"
#include "linker/formats/sld.hpp"
#include "support/platform/process.hpp"

namespace wick::assembler::peers {
namespace {

constexpr std::string_view sjasmplus_version = "1.24.1";

std::string format_logo() { return fmt::format("wick, with the command line of SjASMPlus v{}\n", sjasmplus_version); }

/// Returns the letters A to U of the font in the 48K ROM at `path`, from which BASIC makes the user-defined graphics.
Bytes read_default_udgs(const Path& path) {
    constexpr std::size_t rom_size = 0x4000, offset = 0x3C00 + 8 * 'A', size = 8 * ('U' - 'A' + 1);
    const Bytes rom = read_file(path);
    if (rom.size() != rom_size)
        fail(diag::invalid_peer_arguments, "--rom requires a 48K ROM of {} bytes, but '{}' has {}", rom_size,
             path.string(), rom.size());
    return {rom.begin() + offset, rom.begin() + offset + size};
}

enum class Verbosity : u8 { all, warnings, errors, none, listing, listing_with_symbols };
constexpr std::array<std::string_view, 6> verbosity_names{"all", "war", "err", "none", "lst", "lstlab"};

void make_paths_absolute(std::vector<Diagnostic>& diagnostics) {
    for (Diagnostic& diagnostic : diagnostics) {
        if (std::string& file = diagnostic.location.file; !file.empty() && file != engine::standard_input_name)
            file = fs::absolute(file).lexically_normal().string();
        make_paths_absolute(diagnostic.notes);
    }
}

class Sjasmplus final : public Peer {
public:
    Sjasmplus()
        : Peer({"sjasmplus", "sjasmplus", "asm", "Assemble with the command line of sjasmplus", "SOURCE...",
                "wick sjasmplus --raw=game.bin --sym=game.sym -DLEVEL=2 main.asm"}) {}

private:
    std::vector<PeerOption> get_options() override {
        engine::Z80PeerOptions& peer = options_.z80_peer;
        const auto make_letter_adder = [this](char letter) {
            return [this, letter](std::string_view) { options_.syntax_flags += letter; };
        };
        const auto add_define = [this](std::string_view define) { engine::set_define(options_, define); };
        return {
            {"-h, --help, --help=<topic>", "print this help",
             [this, print_help = make_help_option("").handler](std::string_view topic) {
                 result_.output_text += format_logo();
                 print_help(topic);
             }},
            {"--version", "print the version; with --nologo, only that of sjasmplus", make_setter(prints_version_)},
            {"--nologo", "do not print the version first", make_setter(prints_logo_, false)},
            {"--outprefix=<path>", "write the files that directives name in this directory",
             make_storer(peer.output_prefix)},
            {"-i[ ]<path>, -I[ ]<path>, --inc=[ ]<path>", "add an include directory; later ones are searched first",
             make_appender(options_.include_directories), "-I DIR"},
            {"--inc", "remove all include directories",
             [this](std::string_view) { options_.include_directories.clear(); }},
            {"-D<name>[=<value>], --define <name>[=<value>]", "define a name", add_define, "-D NAME=VALUE"},
            {"--lst", "write SOURCE.lst, in wick's format", make_setter(has_default_listing_), "--listing FILE"},
            {"--lst=<file>", "write a listing, in wick's format", make_storer(listing_path_), "--listing FILE"},
            {"--lstlab, --lstlab=<order>", "append the symbols to the listing, sorted by name",
             make_setter(peer.lists_symbols), "--map FILE"},
            {"--sym=<file>", "write the symbols as EQU lines", make_storer(peer.symbol_path), "--sym FILE"},
            {"--exp=<file>", "write the symbols that EXPORT names", make_storer(options_.export_path),
             "--exports FILE"},
            {"--raw=<file>", "write every byte in the order emitted; - is the standard output",
             make_storer(options_.raw_output_path), "--raw FILE"},
            {"--hex=<file>", "write the same bytes as Intel HEX", make_storer(peer.hex_path)},
            {"--sld", "write SOURCE.sld.txt", make_setter(has_default_sld_), "--sld FILE"},
            {"--sld=<file>", "write Source Level Debugging data", make_storer(sld_path_), "--sld FILE"},
            {"--cleanonerror", "write no binary file after an error, as always", accept_option},
            {"--msg=<level>", "print all, war, err or none of the messages, or lst or lstlab for a listing",
             [this](std::string_view level) { verbosity_ = parse_choice<Verbosity>("--msg", verbosity_names, level); }},
            {"--fullpath", "as --fullpath=rel", make_setter(peer.file_name_style, engine::FileNameStyle::relative)},
            {"--fullpath=<style>",
             "spell the file names of __FILE__, --lst and --sld: off, rel or on; on applies to messages too",
             [&peer](std::string_view style) {
                 peer.file_name_style = parse_choice<engine::FileNameStyle>(
                     "--fullpath", std::array<std::string_view, 3>{"off", "rel", "on"}, style);
             }},
            {"--color=<when>", "colour the messages: on, off or auto",
             [this](std::string_view when) {
                 const int index =
                     parse_choice<int>("--color", std::array<std::string_view, 3>{"off", "on", "auto"}, when);
                 result_.uses_colour = index == 2 ? std::nullopt : std::optional(index == 1);
             }},
            {"-Wno-<id>", "disable a warning, or all", [this](std::string_view id) { set_warning(id, false); },
             "--no-warning NAME"},
            {"-W<id>", "enable a warning, or all", [this](std::string_view id) { set_warning(id, true); }},
            {"--syntax=<letters>", "change the syntax: a b B f F i M s w",
             [this](std::string_view letters) { add_syntax_letters(letters); }, "--syntax LETTERS"},
            {"--syntax, --syntax=", "change nothing", accept_option},
            {"--dirbol", "allow directives in column 1", make_letter_adder('d'), "--syntax d"},
            {"--nofakes", "disable fake instructions", make_letter_adder('F'), "--syntax F"},
            {"--reversepop", "reverse the order of POP with several operands", make_letter_adder('r'), "--syntax r"},
            {"--longptr", "allow addresses above $FFFF without a device", make_letter_adder('p'), "--syntax p"},
            {"--dos866", "convert strings from code page 1251 to 866", make_letter_adder('c'), "--syntax c"},
            {"--utc", "use UTC for __DATE__ and __TIME__", make_setter(peer.uses_utc)},
            {"--no-allow-host", "wick's own: refuse shell commands, and file writes from Lua",
             make_setter(options_.allow_host, false)},
            {"--rom=<file>", "wick's own: take a device's user-defined graphics from the font of this 48K ROM",
             [&peer](std::string_view path) { peer.default_udgs = read_default_udgs(path); }},
            {"--limit <name>=<n>", "wick's own: change a limit, as in 'wick asm'",
             [this](std::string_view limit) { engine::set_limit(options_, limit); }},
            {"--zxnext, --zxnext=<variant>", "wick does not support the Spectrum Next"},
            {"--i8080, --lr35902", "wick assembles only for the Z80 and the 68000"},
        };
    }

    template <typename Enum>
    static Enum parse_choice(std::string_view option, std::span<const std::string_view> names, std::string_view value) {
        if (const std::optional<Enum> choice = parse_name<Enum>(names, value)) return *choice;
        fail(diag::invalid_peer_arguments, "{} must be one of {}, not '{}'", option,
             join(std::vector<std::string>(names.begin(), names.end()), ", "), value);
    }

    void expand_arguments(std::vector<std::string>& arguments) override {
        std::istringstream words(get_environment_variable("SJASMPLUSOPTS").value_or(""));
        arguments.insert(arguments.begin(), std::istream_iterator<std::string>(words), {});
        if (!arguments.empty()) return;
        arguments = {"--help"};
        result_.exit_status = 1;
    }

    void add_syntax_letters(std::string_view letters) {
        if (const std::size_t index = letters.find_first_not_of("abBfFiMsw"); index != std::string_view::npos)
            fail(diag::invalid_peer_arguments, "unknown --syntax letter '{}'; the letters are a b B f F i M s w",
                 letters[index]);
        options_.syntax_flags += letters;
    }

    void set_warning(std::string_view name, bool is_enabled) {
        bool is_known = false;
        for (const auto& [warning_name, id] : z80::sjasmplus_warning_names) {
            if (name != warning_name && name != "all") continue;
            is_known = true;
            std::erase(options_.silenced_warnings, id.name);
            if (!is_enabled) options_.silenced_warnings.emplace_back(id.name);
            if (id == diag::fake) warns_of_fakes_ = is_enabled;
            if (id == diag::rdlow) options_.z80_peer.warns_of_low_reads = is_enabled;
        }
        // The name may be the ID of a warning that only wick has.
        if (!is_enabled) options_.silenced_warnings.emplace_back(name);
        if (is_enabled && !is_known)
            add_warning(fmt::format("-W{} has no effect, because wick has no such warning", name));
    }

    /// Returns `path`, or if `is_default` the name of the first source file with `extension`.
    std::optional<Path> select_output_path(std::string_view option, const std::optional<Path>& path, bool is_default,
                                           std::string_view extension) const {
        if (!is_default) return path;
        if (path)
            fail(diag::invalid_peer_arguments, "{0} conflicts with {0}={1}; remove one of them", option,
                 path->string());
        const auto source = std::ranges::find_if(operands_, [](const std::string& operand) { return operand != "-"; });
        return Path(source == operands_.end() ? "asm" : *source).replace_extension(extension);
    }

    bool prints_listing() const { return verbosity_ >= Verbosity::listing; }

    void run() override {
        if (prints_logo_ && verbosity_ < Verbosity::none && (prints_version_ || verbosity_ == Verbosity::all)) {
            result_.message_text += format_logo();
        } else if (prints_version_) {
            result_.message_text += fmt::format("{}\n", sjasmplus_version);
        }
        if (prints_version_ && operands_.empty()) return;
        if (operands_.empty()) fail(diag::invalid_peer_arguments, "no source file is specified");
        for (const Path& directory : options_.include_directories) {
            std::error_code ignored;
            if (!directory.empty() && !fs::is_directory(directory, ignored))
                fail(diag::invalid_peer_arguments, "the include directory '{}' does not exist", directory.string());
        }
        if (options_.raw_output_path == "-" && options_.z80_peer.hex_path == "-")
            fail(diag::invalid_peer_arguments, "--raw and --hex cannot both write to the standard output");
        listing_path_ = select_output_path("--lst", listing_path_, has_default_listing_, "lst");
        sld_path_ = select_output_path("--sld", sld_path_, has_default_sld_, "sld.txt");
        if (listing_path_ && prints_listing())
            fail(diag::invalid_peer_arguments, "--lst conflicts with --msg=lst; remove one of them");

        engine::Assembly assembly = assemble_sources();
        report_messages(assembly);
        std::vector<OutputFile> files = std::move(assembly.outputs);
        if (listing_path_) files.push_back({*listing_path_, to_bytes(assembly.listing)});
        if (sld_path_ && !assembly.has_errors())
            files.push_back({*sld_path_, to_bytes(std::string(linker::formats::sld_version_line) + assembly.sld)});
        write_files(files, assembly.inputs);
        if (assembly.has_errors()) result_.exit_status = std::max(assembly.exit_status.value_or(1), 1);
    }

    engine::Assembly assemble_sources() {
        std::vector<Path> sources;
        sources.reserve(operands_.size());
        for (const std::string_view operand : operands_)
            sources.emplace_back(operand == "-" ? engine::standard_input_name : operand);
        options_.z80_peer.further_sources.assign(sources.begin() + 1, sources.end());
        if (prints_listing()) options_.z80_peer.lists_symbols |= verbosity_ == Verbosity::listing_with_symbols;
        options_.generate_listing = listing_path_ || prints_listing();
        options_.generate_sld = sld_path_.has_value();
        if (warns_of_fakes_) options_.syntax_flags.insert(0, "f");
        return assemble(sources.front(), options_);
    }

    void report_messages(const engine::Assembly& assembly) {
        result_.output_text += assembly.printed_text;
        if (prints_listing()) result_.message_text += assembly.listing;
        if (verbosity_ == Verbosity::all) result_.message_text += assembly.displayed_text;
        result_.diagnostics.append_range(assembly.warnings);
        if (verbosity_ == Verbosity::errors || verbosity_ == Verbosity::none) result_.diagnostics.clear();
        if (verbosity_ != Verbosity::none) result_.diagnostics.append_range(assembly.errors);
        if (options_.z80_peer.file_name_style == engine::FileNameStyle::absolute)
            make_paths_absolute(result_.diagnostics);
        if (verbosity_ != Verbosity::all) return;
        result_.summary_text = fmt::format(
            "Errors: {}, warnings: {}\n", std::ranges::count(assembly.errors, Severity::error, &Diagnostic::severity),
            std::ranges::count(result_.diagnostics, Severity::warning, &Diagnostic::severity));
    }

    StandardInputProvider source_provider_;
    // The working directory is the first include directory. As in sjasmplus, a source may run shell commands.
    engine::AssemblyOptions options_{
        .dialect = engine::Dialect::sjasmplus,
        .include_directories = {Path()},
        .include_all_symbols = false,
        .include_line_info = false,
        .allow_host = true,
        .z80_peer = {.file_name_style = engine::FileNameStyle::base_name, .separates_display = true, .is_strict = true},
        .source_provider = &source_provider_,
        .allow_errors = true};
    std::optional<Path> listing_path_, sld_path_;
    Verbosity verbosity_ = Verbosity::all;
    bool has_default_listing_ = false, has_default_sld_ = false;
    bool prints_logo_ = true, prints_version_ = false, warns_of_fakes_ = false;
};

}  // namespace

std::unique_ptr<Peer> make_sjasmplus() { return std::make_unique<Sjasmplus>(); }

}  // namespace wick::assembler::peers
