// Directives that list labels and breakpoints for emulators' debuggers.
#include "assembler/z80/directive_grammar.hpp"
#include "assembler/z80/front_end.hpp"
#include "assembler/z80/symbol_files.hpp"

namespace wick::assembler::z80 {
namespace {

constexpr auto labelslist_arguments =
    make_rule<std::tuple<Token, Expression>>("a file name", output_file_token > make_optional_expression("0 or 1"));

/// Creates a label file for Unreal Speccy, with lines of the form `page:offset name`.
void create_label_list(Z80FrontEnd& front_end, Token file, const Expression& address_flag) {
    const Device& device = front_end.memory.require_device("LABELSLIST");
    const bool as_addresses = address_flag && front_end.dialect.evaluate_number(address_flag) != 0;
    front_end.outputs.create_deferred_file(
        file.text, [&front_end, as_addresses, is_48k = device.model == Model::spectrum48, size = device.slot_size] {
            constexpr std::array<i64, 4> banks_of_48k{Memory::no_device_page, 5, 2, 0};
            std::string text;
            for (const Name* name : list_sorted_symbols(front_end)) {
                const i64 page = is_48k && name->page < 4 ? banks_of_48k[name->page] : name->page;
                if (!as_addresses && page < Memory::no_device_page) text += fmt::format("{:02}", page);
                text +=
                    fmt::format(":{:04X} {}\n", name->value.number & (as_addresses ? 0xFFFF : size - 1), name->text);
            }
            return text;
        });
}

constexpr auto cspectmap_arguments = make_rule<Token>("a file name", -output_file_token);

/// Returns CSpect's number for the kind of `name`. An address in a page is 0.
int get_cspect_kind(const Z80FrontEnd& front_end, const Name& name) {
    if (const auto role = front_end.structures.find_symbol_role(name))
        return *role == SldRecorder::SymbolRole::structure ? 4 : 0;
    if (name.kind == linker::object::SymbolKind::constant) return 1;
    if (name.kind == linker::object::SymbolKind::variable) return 2;
    return name.page >= Memory::no_device_page ? 3 : 0;
}

/// Creates a map file for CSpect. Each line has the address, the offset within all pages, the kind of symbol, and the
/// name with `@` before its local part.
void create_cspect_map(Z80FrontEnd& front_end, Token name_argument) {
    const u32 size = front_end.memory.require_device("CSPECTMAP").slot_size;
    const std::string file = name_argument ? std::string(name_argument.text)
                                           : front_end.dialect.get_current_source().path.filename().string() + ".map";
    front_end.outputs.create_deferred_file(file, [&front_end, size] {
        std::string text;
        for (const Name* name : list_sorted_symbols(front_end)) {
            const int kind = get_cspect_kind(front_end, *name);
            std::string spelling = to_upper(name->text);
            if (const std::size_t dot = spelling.rfind('.'); name->is_local && dot != std::string::npos)
                spelling[dot] = '@';
            const i64 offset = (name->value.number & (size - 1)) + (kind == 0 ? i64{name->page} * size : 0);
            text += fmt::format("{:08X} {:08X} {:02X} {}\n", name->value.number & 0xFFFF, offset, kind, spelling);
        }
        return text;
    });
}

enum class Debugger : u8 { unreal, zesarux, mame, fuse };
constexpr std::array<std::string_view, 4> debugger_names{"unreal", "zesarux", "mame", "fuse"};

std::string format_breakpoint(Debugger debugger, std::size_t number, u16 address, const std::string& condition) {
    const auto format_condition = [&](std::string_view separator) {
        return condition.empty() ? "" : std::string(separator) + condition;
    };
    if (debugger == Debugger::zesarux) {
        return fmt::format("{}--set-breakpoint {} \"PC={}{}\" ", number == 1 ? " --enable-breakpoints " : "", number,
                           address, format_condition(" AND "));
    }
    if (debugger == Debugger::mame) return fmt::format("bp 0x{:04X}{}\n", address, format_condition(","));
    if (debugger == Debugger::fuse) return fmt::format("br 0x{:04X}{}\n", address, format_condition(" if "));
    return fmt::format("x0=0x{:04X}\n", address);
}

constexpr auto bplist_arguments = make_rule<std::tuple<Token, Debugger>>(
    "a file name",
    output_file_token > -((!x3::eoi) > make_keyword_choice<Debugger>("unreal, zesarux, mame or fuse", debugger_names)));

void create_breakpoint_list(Z80FrontEnd& front_end, Token file, Debugger debugger) {
    Outputs& outputs = front_end.outputs;
    if (std::exchange(outputs.has_breakpoint_list, true)) front_end.dialect.reject_extension(0, "a second BPLIST");
    outputs.create_deferred_file(file.text, [&outputs, debugger] {
        std::string text = debugger == Debugger::fuse ? "del\n" : "";
        std::size_t number = 0;
        for (const auto& [address, condition] : outputs.breakpoints)
            text += format_breakpoint(debugger, ++number, address, condition);
        return debugger == Debugger::mame ? text + "g\n" : text;
    });
}

constexpr auto setbp_arguments = make_rule<std::tuple<Expression, Token>>(
    "an address", -(!quote_char >> make_expression("an address")) > -x3::lit(',') > -make_text("a condition"));

void add_breakpoint(Z80FrontEnd& front_end, const Expression& address, Token condition) {
    const i64 number = address ? front_end.dialect.evaluate_number(address)
                               : front_end.assembler.section_writer.get_current_address().number;
    front_end.outputs.breakpoints.emplace_back(static_cast<u16>(number), condition.text);
}

constexpr auto debugger_table = std::to_array<Directive>({
    {"labelslist", KeywordOrigin::sjasmplus, run_with_arguments<labelslist_arguments, create_label_list>},
    {"cspectmap", KeywordOrigin::sjasmplus, run_with_arguments<cspectmap_arguments, create_cspect_map>},
    {"bplist", KeywordOrigin::sjasmplus, run_with_arguments<bplist_arguments, create_breakpoint_list>},
    {"setbp setbreakpoint", KeywordOrigin::sjasmplus, run_with_arguments<setbp_arguments, add_breakpoint>},
});

}  // namespace

std::span<const Directive> get_debugger_directives() { return debugger_table; }

}  // namespace wick::assembler::z80
