// Executes the TR-DOS commands that loaders use, such as: RANDOMIZE USR 15619: REM: LOAD "part1" CODE 32768
#include "bench/firmware/basic/rom_addresses.hpp"
#include "bench/firmware/trdos/trdos.hpp"
#include "bench/firmware/trdos/variables.hpp"

namespace wick::bench::firmware::trdos {
namespace {

constexpr u32 load_function = 0x0E, idle_function = 0x0D;
/// The values of A with which `load_function` takes the address and the length from the file or from HL and DE.
enum LoadMode : u8 { load_as_saved = 0, load_to_address = 1, load_to_range = 3 };

void prepare_load(bench::spectrum::HostContext& host, std::string name, char type) {
    if (name.size() > 2 && name[1] == ':' && to_upper(name[0]) == 'A') name.erase(0, 2);
    name.resize(variable::file_name_size, ' ');
    name += type;
    for (u32 i = 0; i < name.size(); ++i) host.poke_byte(variable::descriptor + i, static_cast<u8>(name[i]));
    host.poke_byte(variable::name_length, variable::file_name_size + 1);
    host.poke_byte(variable::result, 0);
    host.poke_byte(variable::peek_flag, 0);
    host.board.cpu.a = load_as_saved;
    host.board.cpu.set_pair(cpu::z80::BC, load_function);
}

/// Reads a keyword, which TR-DOS also accepts spelled out in letters.
u8 read_keyword(basic::BasicParser& parser) {
    constexpr std::pair<std::string_view, u8> spellings[] = {
        {"load", basic::token::load}, {"run", basic::token::run}, {"code", basic::token::code}};
    const u8 first_code = parser.peek_token();
    std::string word;
    while (is_letter(static_cast<char>(parser.peek_token()))) {
        word += to_lower(static_cast<char>(parser.read_token()));
        for (const auto& [spelling, code] : spellings) {
            if (word == spelling) return code;
        }
    }
    return word.empty() ? parser.read_token() : first_code;
}

}  // namespace

void prepare_run(bench::spectrum::HostContext& host, const std::string& name) {
    prepare_load(host, name, 'B');
    host.push_word(get_trdos_rom_image().get_label_address("start_program"));
}

void prepare_command(bench::spectrum::HostContext& host, basic::BasicInterpreter& interpreter) {
    namespace token = basic::token;
    cpu::z80::State& cpu = host.board.cpu;
    // The caller may be in BASIC's ROM, which a fetch from RAM pages in again.
    host.push_word(variable::ram_hook);
    basic::UsrCalls usr_calls;
    basic::BasicParser parser = interpreter.make_parser(host, host.peek_word(basic::variable::ch_add), usr_calls);
    while (parser.peek_token() != token::enter && !parser.accept_token(token::rem)) {
        parser.skip_statement();
        parser.accept_token(':');
    }
    if (!parser.accept_token(':') || parser.peek_token() == token::enter)
        return cpu.set_pair(cpu::z80::BC, idle_function);

    const u8 command = read_keyword(parser);
    if (command != token::load && command != token::run) parser.reject_token(command);
    const std::string name = parser.is_at_statement_end() ? "boot" : parser.evaluate_string();
    if (parser.is_at_statement_end()) return prepare_run(host, name);
    if (const u8 file_type = read_keyword(parser); file_type != token::code) parser.reject_token(file_type);
    prepare_load(host, name, 'C');
    if (!parser.is_at_statement_end()) {
        cpu.a = load_to_address;
        cpu.set_pair(cpu::z80::HL, parser.evaluate_integer());
    }
    if (parser.accept_token(',')) {
        cpu.a = load_to_range;
        cpu.set_pair(cpu::z80::DE, parser.evaluate_integer());
    }
    if (parser.is_suspended()) parser.reject_token(token::usr);
    host.push_word(get_trdos_rom_image().get_label_address(command == token::run ? "run_code" : "finish_code"));
}

}  // namespace wick::bench::firmware::trdos
