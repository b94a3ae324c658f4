// Steps through a BASIC program, and passes control to the ROM routines and machine code that its statements call.
#include "bench/firmware/basic/interpreter.hpp"

#include <utility>

#include "bench/firmware/basic/diagnostic_ids.hpp"
#include "bench/firmware/basic/program_memory.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::firmware::basic {
namespace {

/// The number of words that the real ROM has on the stack between the return address of USR and STMT_RET.
constexpr u32 usr_stack_depth = 8;

/// Raises the BASIC report for the error `id`, if the program has a handler for it. Protected loaders start their
/// machine code with a deliberate error.
bool try_to_enter_error_handler(bench::spectrum::HostContext& host, DiagnosticId id) {
    constexpr u8 report_out_of_range = 10, report_nonsense = 11;
    if (!has_error_handler(host) || (id != diag::basic_syntax && id != diag::basic_invalid_value)) return false;
    host.poke_byte(variable::err_nr, id == diag::basic_syntax ? report_nonsense : report_out_of_range);
    host.board.cpu.sp = host.peek_word(variable::err_sp);
    return true;
}

}  // namespace

void BasicInterpreter::start_loading(bench::spectrum::HostContext& host) {
    reset_stack(host);
    host.board.cpu.pc = rom::stmt_ret;
    state_.position.address = host.peek_word(variable::e_line);
    load_first_program(host);
    store_position(host);
}

void BasicInterpreter::reserve_program(bench::spectrum::HostContext& host, u32 size, u32 variables_offset,
                                       u32 extra_size) {
    const u32 start = host.peek_word(variable::prog);
    if (start + size + extra_size + 80 > host.peek_word(variable::ramtop)) {
        fail(diag::basic_limit, "the BASIC program has {} bytes, which do not fit below RAMTOP ({})", size,
             host.peek_word(variable::ramtop));
    }
    host.poke_word(variable::vars, start + variables_offset);
    set_program_end(host, start + size);
}

void BasicInterpreter::start_program(bench::spectrum::HostContext& host, u32 line) {
    *this = BasicInterpreter(*rom_);
    set_program_end(host, host.peek_word(variable::e_line) - 1);
    state_.position = {host.peek_word(variable::e_line), host.peek_word(variable::prog),
                       line > max_line_number ? 0 : line};
    state_.must_find_line = true;
    state_.calls.push_back({rom::cls});
    store_position(host);
    reset_stack(host);
    host.push_word(rom::stmt_ret);
}

void BasicInterpreter::store_position(bench::spectrum::HostContext& host) const {
    host.poke_word(variable::ch_add, state_.position.address);
    host.poke_word(variable::nxtlin, state_.position.next_line);
    host.poke_word(variable::ppc, state_.position.line);
}

void BasicInterpreter::execute_step(bench::spectrum::HostContext& host, bool skips_delays) {
    if (completed_call_count_ == state_.calls.size() && !state_.is_finished && !run_statement(host, skips_delays))
        return;
    if (state_.is_finished && completed_call_count_ == state_.calls.size()) return;
    host.push_word(rom::stmt_ret);
    if (usr_calls_.pending_address) return enter_usr(host, *usr_calls_.pending_address);
    if (completed_call_count_ == state_.calls.size()) return host.push_word(rom_->statement_delay_address);

    const RomCall& call = state_.calls[completed_call_count_++];
    cpu::z80::State& cpu = host.board.cpu;
    cpu.a = call.a;
    cpu.f = 1;  // the carry flag makes LD_BLOCK load instead of verify
    cpu.set_pair(cpu::z80::BC, call.bc);
    cpu.set_pair(cpu::z80::DE, call.de);
    cpu.set_pair(cpu::z80::HL, call.hl);
    if (call.address == rom::ld_block) cpu.set_pair(cpu::z80::IX, call.ix);
    host.push_word(call.address);
}

bool BasicInterpreter::run_statement(bench::spectrum::HostContext& host, bool skips_delays) {
    state_.calls.clear();
    completed_call_count_ = 0;
    // A resumed statement keeps its position, even if its machine code has changed the system variables.
    if (usr_calls_.results.empty()) {
        state_.position = {host.peek_word(variable::ch_add), host.peek_word(variable::nxtlin),
                           host.peek_word(variable::ppc)};
    }
    usr_calls_.used_result_count = 0;
    usr_calls_.pending_address.reset();

    const u32 seed = host.peek_word(variable::seed);
    State next = state_;
    bool is_final_usr = false;
    try {
        is_final_usr = execute_statement(next, host, skips_delays);
    } catch (const Error& error) {
        if (try_to_enter_error_handler(host, error.get_id())) return false;
        fail(error.get_id(), "BASIC line {}: {}", state_.position.line, error.get_diagnostics().front().message);
    }
    if (usr_calls_.pending_address) {
        host.poke_word(variable::seed, seed);  // RND is evaluated again when the statement resumes
        host.poke_word(variable::ch_add, usr_text_address_);
        is_final_usr_ = is_final_usr;
        return true;
    }
    state_ = std::move(next);
    has_read_keyboard_ |= usr_calls_.has_read_keyboard;
    usr_calls_ = {};
    store_position(host);
    return true;
}

void BasicInterpreter::enter_usr(bench::spectrum::HostContext& host, u32 address) {
    if (host.board.memory.is_rom(address) && !host.board.memory.is_trdos_entry(address)) {
        if (const auto message = rom_->check_entry_point(address)) throw Error(diag::basic_unsupported, *message);
    }
    cpu::z80::State& cpu = host.board.cpu;
    for (u32 word = 1; word < usr_stack_depth; ++word) host.push_word(0);
    host.push_word(rom::calculator_re_entry);
    usr_sp_ = cpu.sp;
    host.push_word(rom::stack_bc);
    host.push_word(address);
    cpu.a = address & 0xFF;
    cpu.f = 0x54;
    cpu.set_pair(cpu::z80::BC, address);
    cpu.set_pair(cpu::z80::DE, host.peek_word(variable::stkend));
    cpu.set_pair(cpu::z80::HL, rom::stack_bc);
    cpu.set_shadow_pair(cpu::z80::HL, rom::usr_continuation);
}

bool BasicInterpreter::resume_statement(bench::spectrum::HostContext& host) {
    cpu::z80::State& cpu = host.board.cpu;
    const std::optional<u32> usr_sp = std::exchange(usr_sp_, std::nullopt);
    if (!usr_sp) return false;
    const u32 text_address = host.peek_word(variable::ch_add);
    const u8 next_code = host.peek_byte(text_address);
    const bool has_jumped = text_address != usr_text_address_ && (next_code == ':' || next_code == token::enter);
    if (has_jumped && cpu.sp != usr_sp) {
        // The machine code has unpacked a memory image in which another BASIC program had called USR.
        *this = BasicInterpreter(*rom_);
        cpu.sp = host.peek_word(variable::err_sp);
    } else if (is_final_usr_ && !has_jumped) {
        return false;
    } else {
        usr_calls_.results.push_back(cpu.get_pair(cpu::z80::BC));
        // Loaders that serve both tape and disk move CH_ADD past the REM that hides a LOAD from BASIC.
        if (has_jumped) usr_calls_ = {};
        cpu.sp = (cpu.sp + 2 * usr_stack_depth + 2) & 0xFFFF;
    }
    cpu.set_pair(cpu::z80::IY, variable::err_nr);
    host.push_word(rom::stmt_ret);
    cpu.pc = rom::ret;
    return true;
}

}  // namespace wick::bench::firmware::basic
