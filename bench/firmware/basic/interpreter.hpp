#pragma once

#include <map>

#include "bench/firmware/basic/parser.hpp"

namespace wick::bench::firmware::basic {

/// Interprets the subset of Sinclair BASIC that tape loaders use. It executes one statement each time the CPU reaches
/// STMT_RET, and pushes the address of the ROM routine or machine code that the CPU must run next. As in the real ROM,
/// the program position is held in the system variables, so a block that is loaded over them can redirect execution.
class BasicInterpreter {
public:
    /// `rom` must outlive the interpreter.
    explicit BasicInterpreter(const BasicRom& rom) : rom_(&rom) {}

    /// Executes LOAD "".
    void start_loading(bench::spectrum::HostContext& host);
    /// Handles one arrival at STMT_RET. If `skips_delays` is true, PAUSE and BEEP take no time. Throws Error.
    void execute_step(bench::spectrum::HostContext& host, bool skips_delays);

    /// Returns whether the program has evaluated INKEY$.
    bool has_read_keyboard() const { return has_read_keyboard_; }

    // For TR-DOS.

    /// Returns a parser for the text at `address`, with the program's variables.
    BasicParser make_parser(bench::spectrum::HostContext& host, u32 address, UsrCalls& usr_calls) const {
        return {BasicParser::read_to_line_end(host, address), host, *rom_, state_.variables, usr_calls};
    }
    /// Sets the system variables for a program and its variables of `size` bytes. Throws Error unless `extra_size`
    /// more bytes fit below RAMTOP.
    static void reserve_program(bench::spectrum::HostContext& host, u32 size, u32 variables_offset, u32 extra_size);
    /// Clears the screen and the variables, and leaves a new stack that returns to `line` of the program in memory.
    void start_program(bench::spectrum::HostContext& host, u32 line);

    /// Returns whether `sp` is the stack pointer after the return from the pending USR call.
    bool is_usr_return(u32 sp) const { return usr_sp_ == sp; }
    /// Takes the result of USR from BC, and resumes the statement. Returns false if the program has ended.
    bool resume_statement(bench::spectrum::HostContext& host);

private:
    /// A position in the program: CH_ADD, NXTLIN and PPC.
    struct Position {
        u32 address = 0;
        u32 next_line = 0;
        u32 line = 0;
    };

    struct Loop {
        double limit;
        double step;
        Position body;
    };

    struct RomCall {
        u32 address;
        u32 a = 0, bc = 0, de = 0, hl = 0, ix = 0;
    };

    /// The state that a statement may change. Each statement works on a copy, which is discarded if a USR suspends it.
    struct State {
        Position position;
        BasicVariables variables;
        std::map<std::string, Loop> loops;
        std::vector<Position> return_stack;
        std::optional<Position> data_position;
        std::vector<RomCall> calls;   ///< the ROM routines that implement the statement, in order
        bool must_find_line = false;  ///< a program has been loaded, and starts at `position.line`
        bool is_finished = false;
    };

    class Statement;

    /// Executes the statement at `state.position`. Returns whether it is suspended in the USR that ends the program.
    bool execute_statement(State& state, bench::spectrum::HostContext& host, bool skips_delays);
    void load_first_program(bench::spectrum::HostContext& host);
    void store_position(bench::spectrum::HostContext& host) const;
    /// Returns false if the statement has failed, and the stack now returns to the program's error handler.
    bool run_statement(bench::spectrum::HostContext& host, bool skips_delays);
    void enter_usr(bench::spectrum::HostContext& host, u32 address);

    const BasicRom* rom_;
    State state_;
    std::size_t completed_call_count_ = 0;
    UsrCalls usr_calls_;
    std::optional<u32> usr_sp_;
    u32 usr_text_address_ = 0;  ///< CH_ADD during the pending USR call: the end of its statement
    bool is_final_usr_ = false;
    bool has_read_keyboard_ = false;
};

}  // namespace wick::bench::firmware::basic
