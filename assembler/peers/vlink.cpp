// The command line of vlink, for TOS programs and flat binaries.
#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>

#include "assembler/engine/option_table.hpp"
#include "assembler/peers/diagnostic_ids.hpp"
#include "assembler/peers/linker_script.hpp"
#include "assembler/peers/peer.hpp"
#include "linker/formats/bin.hpp"
#include "linker/formats/map.hpp"
#include "linker/formats/prg.hpp"
#include "linker/inputs.hpp"
#include "linker/link.hpp"

namespace wick::assembler::peers {
namespace {

/// Returns the bytes of each output section of `layout` at its load address.
linker::object::Program move_to_load_addresses(const linker::object::Program& program, const ScriptLayout& layout) {
    linker::object::Program image{.cpu = program.cpu};
    for (const ScriptSection& section : layout.sections) {
        for (const linker::object::Segment& segment : program.segments) {
            const u64 start = std::max(segment.address, section.address);
            const u64 end = std::min(segment.address + segment.bytes.size(), u64{section.address} + section.size);
            if (!section.has_bytes || start >= end) continue;
            const ByteView bytes = ByteView(segment.bytes).subspan(start - segment.address, end - start);
            image.segments.push_back({.address = static_cast<u32>(section.load_address + start - section.address),
                                      .size = static_cast<u32>(bytes.size()),
                                      .bytes = {bytes.begin(), bytes.end()}});
        }
    }
    return image;
}

class Vlink final : public Peer {
public:
    Vlink()
        : Peer({"vlink", "vlink", "link", "Link with the command line of vlink", "OBJECT...",
                "wick vlink -b ataritos -tos-flags 7 -s -o GAME.PRG main.o part.o"}) {}

private:
    std::vector<PeerOption> get_options() override {
        const auto make_flag_setter = [this](u32 mask, u32 flags) {
            return [this, mask, flags](std::string_view) { tos_flags_ = (tos_flags_ & ~mask) | flags; };
        };
        const auto parse_word = [this](std::string_view text) {
            return static_cast<u32>(parse_number(text, 0, 0xFFFFFFFF));
        };
        constexpr u32 protection_mask = 0x30;
        return {
            make_help_option("-h, --help"),
            {"-b[ ]<target>", "the output format: ataritos, or rawbin1 or rawbin for a flat binary",
             [this](std::string_view target) { set_target(target); }, "-o FILE.prg"},
            {"-o[ ]<file>", "the output file; by default a.out", make_storer(output_path_), "-o FILE"},
            {"-T[ ]<script>", "place the sections as this linker script does", make_storer(script_path_)},
            {"-Ttext <address>", "the address of a flat binary",
             [this, parse_word](std::string_view text) { options_.origin = parse_word(text); }, "--origin ADDR"},
            {"-e[ ]<symbol>", "the entry point, which must be the first byte of a TOS program", make_storer(entry_),
             "--entry SYMBOL"},
            {"-u[ ]<symbol>", "treat a symbol as referenced", make_appender(options_.keep), "--keep SYMBOL"},
            {"-P[ ]<symbol>", "keep a symbol despite -s and -gc-all", make_appender(protected_symbols_),
             "--keep SYMBOL"},
            {"-D[ ]<symbol>[=<value>]", "define a symbol; the default value is 1",
             [this](std::string_view define) { add_define(define); }},
            {"-L[ ]<dir>", "add a library directory", make_appender(library_directories_)},
            {"-l[ ]<name>", "link the archive libNAME.a", make_appender(libraries_)},
            {"-F[ ]<file>", "read input file names from a file",
             [this](std::string_view file) { add_input_list(file); }},
            {"-N <old>", "rename an input section to the next argument",
             [this](std::string_view name) { renamings_.emplace_back(name, operands_.size()); }},
            {"-gc-all", "remove unreferenced sections", make_setter(options_.drop_unused), "--drop-unused"},
            {"-s", "omit all symbols", make_setter(omits_symbols_)},
            {"-x", "omit the symbols that are not exported", make_setter(omits_local_symbols_)},
            {"-M<file>", "write a link map, in wick's format", make_storer(map_path_), "--map FILE"},
            {"-M", "print it", make_setter(map_path_, "-"), "--map -"},
            {"-t", "print the name of each linked object", make_setter(lists_objects_)},
            {"-tos-flags <flags>", "a TOS program's header flags",
             [this, parse_word](std::string_view text) { tos_flags_ = parse_word(text); }, "--tos-flags N"},
            {"-tos-fastload", "set flag 1", make_flag_setter(1, 1), "--tos-flags 1"},
            {"-tos-fastram", "set flag 2", make_flag_setter(2, 2), "--tos-flags 2"},
            {"-tos-fastalloc", "set flag 4", make_flag_setter(4, 4), "--tos-flags 4"},
            {"-tos-private", "set the memory protection to private", make_flag_setter(protection_mask, 0)},
            {"-tos-global", "set it to global", make_flag_setter(protection_mask, 0x10)},
            {"-tos-super", "set it to supervisor", make_flag_setter(protection_mask, 0x20)},
            {"-tos-readable", "set it to readable", make_flag_setter(protection_mask, 0x30)},
            {"-tos-textbased", "make symbols relative to the text", make_setter(has_text_relative_symbols_)},
            {"-tos-stddri", "truncate symbols to 8 characters",
             make_setter(symbol_format_, linker::object::TosSymbols::short_names)},
            {"-q", "keep the relocations, as a TOS program always does", make_setter(keeps_relocations_)},
            {"-S, -X, -d, -dc, -dp, -EB, -Bstatic, -Rstd, -nostdlib, -gc-empty, -mtype, -sc, -w",
             "what wick always does: link statically and big-endian, merge sections by kind, allocate common symbols, "
             "and write no temporary or debugger symbols",
             accept_option},
            {"-Cvbcc, -Cvbccelf", "no effect on objects without constructors; a reference to their table is an error",
             accept_option},
            {"-r, -shared, -Bdynamic, -EL, -mall, -mrel, -sd, -tos-sozobonx",
             "wick links only static programs with separate text, data and bss"},
        };
    }

    void set_target(std::string_view target) {
        if (target != "ataritos" && target != "rawbin1" && target != "rawbin")
            refuse_option(fmt::format("the targets are ataritos, rawbin1 and rawbin, not '{}'", target));
        options_.layout = target == "ataritos" ? linker::Layout::tos : linker::Layout::absolute;
    }

    void add_define(std::string_view define) {
        const std::string_view name = engine::get_define_name(define);
        const i64 value =
            name == define ? 1 : parse_number(define.substr(name.size() + 1), -i64{0x80000000}, 0xFFFFFFFF);
        definitions_.symbols.push_back({.name = std::string(name),
                                        .kind = linker::object::SymbolKind::constant,
                                        .value = static_cast<i32>(value),
                                        .global = true});
    }

    void add_input_list(const Path& path) {
        std::istringstream names{std::string(as_text(read_file(path)))};
        operands_.insert(operands_.end(), std::istream_iterator<std::string>(names), {});
    }

    Path find_library(const std::string& name) const {
        const std::string file = fmt::format("lib{}.a", name);
        for (const Path& directory : library_directories_) {
            std::error_code ignored;
            if (fs::is_regular_file(directory / file, ignored)) return directory / file;
        }
        fail(diag::invalid_peer_arguments, "cannot find '{}' for -l{}; pass its directory with -L", file, name);
    }

    /// Removes the second values of -N from the operands, and returns the new name of each section.
    std::map<std::string, std::string> take_new_section_names() {
        std::map<std::string, std::string> new_names;
        for (; !renamings_.empty(); renamings_.pop_back()) {
            const auto& [name, index] = renamings_.back();
            if (index >= operands_.size()) fail(diag::invalid_peer_arguments, "-N {} requires a new name", name);
            new_names[name] = operands_[index];
            operands_.erase(operands_.begin() + static_cast<i64>(index));
        }
        return new_names;
    }

    std::vector<linker::object::Object> read_inputs() {
        const std::map<std::string, std::string> new_names = take_new_section_names();
        inputs_.assign(operands_.begin(), operands_.end());
        for (const std::string& library : libraries_) inputs_.push_back(find_library(library));
        linker::LinkOptions roots = options_;
        if (entry_) roots.keep.push_back(*entry_);
        std::vector<linker::object::Object> objects = linker::read_objects(inputs_, roots);
        for (linker::object::Object& object : objects) {
            if (object.cpu != Cpu::m68000)
                fail(diag::invalid_peer_arguments, "'{}' is not a 68000 object; link it with 'wick link'", object.name);
            if (lists_objects_) result_.output_text += object.name + '\n';
            object.entry.reset();
            for (linker::object::Section& section : object.sections) {
                if (const auto name = new_names.find(section.name); name != new_names.end())
                    section.name = name->second;
                // Without a script, the sections of each kind are in command-line order, whatever their names.
                if (!script_path_ && section.name != linker::object::common_section)
                    section.name = std::array{".text", ".data", ".bss"}.at(static_cast<std::size_t>(section.kind));
            }
        }
        if (!definitions_.symbols.empty()) objects.push_back(definitions_);
        return objects;
    }

    Bytes encode_tos_program(linker::object::Program program) {
        const auto entry = std::ranges::find(program.debug.symbols, entry_.value_or(""), &linker::object::Symbol::name);
        if (entry != program.debug.symbols.end() && entry->value != 0)
            add_warning(fmt::format(
                "the entry point '{}' has no effect, because TOS starts a program at its first byte", entry->name));
        std::erase_if(program.debug.symbols, [&](const linker::object::Symbol& symbol) {
            return (omits_symbols_ || (omits_local_symbols_ && !symbol.global)) &&
                   !std::ranges::contains(protected_symbols_, symbol.name);
        });
        program.tos_flags = tos_flags_;
        program.tos_symbols = symbol_format_;
        return linker::formats::write_prg(program, has_text_relative_symbols_);
    }

    void check_options() const {
        if (options_.layout == linker::Layout::automatic)
            fail(diag::invalid_peer_arguments, "no target is specified; pass -b ataritos or -b rawbin1");
        if (keeps_relocations_ && options_.layout != linker::Layout::tos)
            fail(diag::unsupported_peer_option, "vlink's option -q is not supported for a flat binary");
        if (script_path_ && (options_.drop_unused || options_.origin))
            fail(diag::unsupported_peer_option, "vlink's option {} is not supported with a linker script",
                 options_.origin ? "-Ttext" : "-gc-all");
    }

    void run() override {
        check_options();
        std::vector<linker::object::Object> objects = read_inputs();
        std::optional<ScriptLayout> layout;
        if (script_path_) {
            inputs_.push_back(*script_path_);
            layout = apply_linker_script(parse_linker_script(script_path_->string(), as_text(read_file(*script_path_))),
                                         objects);
            options_.is_preplaced = true;
            if (!entry_) entry_ = layout->entry;
        }
        if (options_.drop_unused && entry_) options_.keep.push_back(*entry_);
        if (options_.drop_unused) options_.keep.append_range(protected_symbols_);
        const linker::object::Program program = linker::link_objects(objects, options_);
        std::vector<OutputFile> files{
            {output_path_,
             options_.layout == linker::Layout::tos
                 ? encode_tos_program(program)
                 : linker::formats::write_bin(layout ? move_to_load_addresses(program, *layout) : program)}};
        if (map_path_) files.push_back({*map_path_, to_bytes(linker::formats::write_map(program))});
        write_files(files, inputs_);
    }

    linker::LinkOptions options_;
    linker::object::Object definitions_{.name = "the command line", .cpu = Cpu::m68000};
    std::vector<Path> inputs_, library_directories_;
    std::vector<std::string> libraries_, protected_symbols_;
    std::vector<std::pair<std::string, std::size_t>>
        renamings_;  ///< each old name, with the index of the new one in `operands_`
    Path output_path_ = "a.out";
    std::optional<Path> script_path_, map_path_;
    std::optional<std::string> entry_;
    u32 tos_flags_ = 0;
    linker::object::TosSymbols symbol_format_ = linker::object::TosSymbols::long_names;
    bool omits_symbols_ = false, omits_local_symbols_ = false, has_text_relative_symbols_ = false;
    bool lists_objects_ = false, keeps_relocations_ = false;
};

}  // namespace

std::unique_ptr<Peer> make_vlink() { return std::make_unique<Vlink>(); }

}  // namespace wick::assembler::peers
