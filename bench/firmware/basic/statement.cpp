// Executes the BASIC statements that loaders use.
#include <cmath>
#include <utility>

#include "bench/firmware/basic/diagnostic_ids.hpp"
#include "bench/firmware/basic/graphics.hpp"
#include "bench/firmware/basic/interpreter.hpp"
#include "bench/firmware/basic/program_memory.hpp"
#include "bench/firmware/basic/tape_search.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::firmware::basic {
namespace {

constexpr u32 upper_screen_stream = 2, printer_stream = 3;
constexpr std::size_t max_go_sub_depth = 1000;

bool is_line_start(const bench::spectrum::HostContext& host, u32 address) {
    return address < 0xFFFC && host.peek_byte(address) <= max_line_number >> 8;
}

}  // namespace

/// Executes one statement. It changes memory only after it has evaluated all its operands.
class BasicInterpreter::Statement {
public:
    Statement(State& state, bench::spectrum::HostContext& host, const BasicRom& rom, UsrCalls& usr_calls,
              bool skips_delays)
        : state_(state),
          host_(host),
          rom_(rom),
          usr_calls_(usr_calls),
          start_(state.position),
          parser_(make_parser(start_)),
          skips_delays_(skips_delays) {}

    void run() {
        if (usr_calls_.results.empty() && host_.peek_byte(variable::nsppc) < 0x80) return take_requested_jump();
        if (parser_.accept_token(':')) return advance_position();
        if (parser_.peek_token() == token::enter) return go_to_next_line();
        command_ = parser_.read_token();
        execute_command();
        if (parser_.is_suspended() || has_jumped_) return;
        if (command_ != token::if_keyword && !parser_.is_at_statement_end()) parser_.reject_token(parser_.peek_token());
        advance_position();
    }

    /// Returns whether the statement is a RANDOMIZE at the end of the program.
    bool is_last_randomize() {
        return command_ == token::randomize && parser_.peek_token() == token::enter &&
               !is_line_start(host_, start_.next_line);
    }

    Position get_position() const { return {start_.address + parser_.get_position(), start_.next_line, start_.line}; }

    void load_program(const std::string& name) {
        const linker::formats::TapeHeader header =
            find_tape_header(host_.board, linker::formats::TapeFileType::program, name);
        const u32 start = host_.peek_word(variable::prog);
        reserve_program(host_, header.length, header.parameter2, 0);
        load_block(start, header.length);
        clear_variables();
        // The lines are not in memory yet, so `go_to_next_line` makes the jump. The edit line is empty.
        state_.position = {host_.peek_word(variable::e_line), start, header.parameter1};
        state_.must_find_line = has_jumped_ = true;
        if (header.parameter1 > max_line_number) state_.position.line = 0;
    }

private:
    BasicParser make_parser(const Position& position) const {
        return {BasicParser::read_to_line_end(host_, position.address), host_, rom_, state_.variables, usr_calls_};
    }

    void advance_position() { state_.position = get_position(); }

    void jump_to(const Position& target) {
        state_.position = target;
        has_jumped_ = true;
    }

    std::optional<Position> read_line_header(u32 address) const {
        if (!is_line_start(host_, address)) return std::nullopt;
        const u32 number = host_.peek_byte(address) << 8 | host_.peek_byte(address + 1);
        return Position{address + 4, std::min(address + 4 + host_.peek_word(address + 2), 0xFFFFU), number};
    }

    std::optional<Position> find_line(u32 number) const {
        std::optional<Position> line = read_line_header(host_.peek_word(variable::prog));
        while (line && line->line < number) line = read_line_header(line->next_line);
        return line;
    }

    void enter_line(const std::optional<Position>& line) {
        state_.is_finished = !line;
        jump_to(line.value_or(start_));
    }

    void go_to_next_line() {
        enter_line(std::exchange(state_.must_find_line, false) ? find_line(start_.line)
                                                               : read_line_header(start_.next_line));
    }

    /// Continues at statement NSPPC of line NEWPPC. Machine code that has loaded a BASIC program starts it that way.
    void take_requested_jump() {
        std::optional<Position> target = find_line(host_.peek_word(variable::newppc));
        if (target) {
            BasicParser parser = make_parser(*target);
            for (u32 number = host_.peek_byte(variable::nsppc); number > 1; --number) {
                parser.skip_statement();
                parser.accept_token(':');
            }
            target->address += parser.get_position();
        }
        host_.poke_byte(variable::nsppc, 0xFF);
        state_.must_find_line = false;
        enter_line(target);
    }

    /// Returns the position after the keyword of the next statement that starts with `command`.
    std::optional<Position> find_statement(std::optional<Position> from, u8 command) const {
        // The bound allows one pass over a valid program. Each line without a terminator would scan the rest of memory.
        for (std::size_t scanned_size = 0; from && scanned_size <= 0x10000; from = read_line_header(from->next_line)) {
            BasicParser parser = make_parser(*from);
            scanned_size += parser.size();
            do {
                if (parser.accept_token(command))
                    return Position{from->address + parser.get_position(), from->next_line, from->line};
                parser.skip_statement();
            } while (parser.accept_token(':'));
        }
        return std::nullopt;
    }

    void queue_rom_call(u32 address, u32 a = 0) { state_.calls.push_back({address, a}); }
    void print_code(u32 code) { queue_rom_call(rom::print_a, code); }

    void execute_command() {
        switch (command_) {
        case token::rem: return parser_.skip_line();
        case token::data:
        case token::def_fn: return parser_.skip_statement();
        case token::stop: return enter_line(std::nullopt);
        case token::go_to: return enter_line(find_line(parser_.evaluate_integer()));
        case token::go_sub: return execute_go_sub();
        case token::return_keyword: return execute_return();
        case token::run: return execute_run(evaluate_optional_integer());
        case token::if_keyword: return execute_if();
        case token::for_keyword: return execute_for();
        case token::next: return execute_next();
        case token::let: return execute_let();
        case token::read: return execute_read();
        case token::restore: return execute_restore(evaluate_optional_integer());
        case token::randomize: return execute_randomize(evaluate_optional_integer());
        case token::clear: return execute_clear(evaluate_optional_integer());
        case token::poke:
        case token::out: return execute_poke_or_out();
        case token::load: return execute_load();
        case token::cls: return queue_rom_call(rom::cls);
        case token::border: return queue_rom_call(rom::border, parser_.evaluate_integer(7));
        case token::print: return execute_print(upper_screen_stream);
        case token::lprint: return execute_print(printer_stream);
        case token::plot:
        case token::draw:
        case token::circle: return execute_graphics();
        case token::list: return execute_list(evaluate_optional_integer());
        case token::dim: return execute_dim();
        case token::input: return execute_input();
        case token::pause: return execute_pause(parser_.evaluate_integer());
        case token::beep: return execute_beep();
        default:
            if (!is_colour(command_)) return reject_command();
            queue_rom_call(rom::chan_open, upper_screen_stream);
            print_colour(command_);
            queue_rom_call(rom::set_permanent);
        }
    }

    /// Rejects an unsupported command, unless its first operand calls USR. Loaders start machine code that never
    /// returns with statements such as CLOSE # USR 23872.
    void reject_command() {
        try {
            if (command_ > token::def_fn) parser_.evaluate_value();
        } catch (const Error&) {
            parser_.skip_line();  // the command is the error to report
        }
        if (!parser_.is_suspended()) parser_.reject_token(command_);
    }

    u32 evaluate_optional_integer() { return parser_.is_at_statement_end() ? 0 : parser_.evaluate_integer(); }

    void execute_go_sub() {
        const u32 line = parser_.evaluate_integer();
        if (state_.return_stack.size() == max_go_sub_depth) {
            fail(diag::basic_limit, "GO SUB is nested more than {} levels deep", max_go_sub_depth);
        }
        state_.return_stack.push_back(get_position());
        enter_line(find_line(line));
    }

    void execute_return() {
        if (state_.return_stack.empty()) fail(diag::basic_control_flow, "RETURN has no matching GO SUB");
        jump_to(state_.return_stack.back());
        state_.return_stack.pop_back();
    }

    void execute_run(u32 line) {
        execute_clear(0);
        enter_line(find_line(line));
    }

    void execute_if() {
        const bool is_true = parser_.evaluate_number() != 0;
        parser_.expect_token(token::then);
        if (!is_true) parser_.skip_line();
    }

    static bool is_past_limit(double value, const Loop& loop) {
        return loop.step < 0 ? value < loop.limit : value > loop.limit;
    }

    void execute_for() {
        const std::string name = parser_.parse_name();
        parser_.expect_token('=');
        const double first = parser_.evaluate_number();
        parser_.expect_token(token::to);
        const double limit = parser_.evaluate_number();
        const double step = parser_.accept_token(token::step) ? parser_.evaluate_number() : 1;
        state_.variables.set_value({name}, first);
        if (!is_past_limit(first, state_.loops[name] = {limit, step, get_position()})) return;
        for (auto next = find_statement(get_position(), token::next); next; next = find_statement(next, token::next)) {
            BasicParser parser = make_parser(*next);
            if (parser.parse_name() == name)
                return jump_to({next->address + parser.get_position(), next->next_line, next->line});
        }
        fail(diag::basic_control_flow, "FOR {0} has no matching NEXT {0}", name);
    }

    void execute_next() {
        const std::string name = parser_.parse_name();
        const auto loop = state_.loops.find(name);
        if (loop == state_.loops.end()) {
            fail(diag::basic_control_flow, "NEXT {0} has no matching FOR {0}", name);
        }
        const double value = std::get<double>(state_.variables.get_value({name})) + loop->second.step;
        state_.variables.set_value({name}, value);
        if (!is_past_limit(value, loop->second)) jump_to(loop->second.body);
    }

    void execute_let() {
        const BasicReference target = parser_.parse_reference();
        parser_.expect_token('=');
        state_.variables.set_value(target, parser_.evaluate_value());
    }

    void execute_dim() {
        const std::string name = parser_.parse_name();
        std::vector<u32> dimensions;
        double size = name.ends_with('$') ? 1 : 5;
        parser_.expect_token('(');
        do size *= dimensions.emplace_back(parser_.evaluate_integer());
        while (parser_.accept_token(','));
        parser_.expect_token(')');
        if (parser_.is_suspended()) return;
        const double free_size = static_cast<double>(host_.board.cpu.sp) - host_.peek_word(variable::stkend) - 80;
        if (size == 0 || size > free_size)
            fail(diag::basic_limit, "DIM {} needs {} bytes; the size must be from 1 to {}", name, size, free_size);
        state_.variables.create_array(name, std::move(dimensions));
    }

    void execute_restore(u32 line) { state_.data_position = find_line(line).value_or(Position{0xFFFF, 0xFFFF}); }

    void execute_read() {
        do {
            const BasicReference target = parser_.parse_reference();
            std::optional<Position> item = state_.data_position ? state_.data_position : find_line(0);
            if (item && host_.peek_byte(item->address) == ',') {
                ++item->address;
            } else {
                item = find_statement(item, token::data);
            }
            if (!item) fail(diag::basic_control_flow, "READ {} finds no more DATA items", target.name);
            BasicParser parser = make_parser(*item);
            state_.variables.set_value(target, parser.evaluate_value());
            item->address += parser.get_position();
            state_.data_position = item;
        } while (parser_.accept_token(','));
    }

    void execute_randomize(u32 seed) {
        if (!parser_.is_suspended())
            host_.poke_word(variable::seed, seed != 0 ? seed : host_.peek_word(variable::frames));
    }

    void clear_variables() {
        state_.variables = {};
        state_.loops.clear();
        state_.return_stack.clear();
        state_.data_position.reset();
    }

    void execute_clear(u32 top) {
        if (parser_.is_suspended()) return;
        set_program_end(host_, host_.peek_word(variable::vars));
        const u32 min_ramtop = host_.peek_word(variable::stkend) + 51;
        if (top != 0 && top < min_ramtop) {
            fail(diag::basic_limit, "CLEAR {} leaves too little memory for BASIC; the address must be at least {}", top,
                 min_ramtop);
        }
        if (top != 0) host_.poke_word(variable::ramtop, top);
        reset_stack(host_);
        clear_variables();
        queue_rom_call(rom::cls);
    }

    void execute_poke_or_out() {
        const u32 address = parser_.evaluate_integer();
        parser_.expect_token(',');
        const double number = std::floor(parser_.evaluate_number() + 0.5);
        if (parser_.is_suspended()) return;
        if (!(std::abs(number) < 256)) fail(diag::basic_invalid_value, "{} is out of range (-255 to 255)", number);
        const auto value = static_cast<u8>(static_cast<int>(number));
        if (command_ == token::out) host_.write_port(address, value);
        if (command_ == token::poke) host_.poke_byte(address, value);
        // 128 BASIC copies BANKM to port $7FFD whenever it switches ROMs, and loaders rely on that.
        if (command_ == token::poke && address == variable::bankm) host_.write_port(0x7FFD, value | 0x10);
    }

    void load_block(u32 address, u32 length) {
        queue_rom_call(rom::chan_open, upper_screen_stream);
        state_.calls.push_back(
            {.address = rom::ld_block, .a = linker::formats::tape_data_flag, .de = length, .ix = address});
    }

    void execute_load() {
        const std::string name = parser_.evaluate_string();
        if (parser_.is_at_statement_end()) return load_program(name);
        std::optional<u32> address;
        u32 max_length = 0;
        if (parser_.accept_token(token::screen)) {
            address = bench::spectrum::ram_start;
            max_length = bench::spectrum::screen_size;
        } else {
            parser_.expect_token(token::code);
            if (!parser_.is_at_statement_end()) address = parser_.evaluate_integer();
            if (parser_.accept_token(',')) max_length = parser_.evaluate_integer();
        }
        if (parser_.is_suspended()) return;
        const linker::formats::TapeHeader header =
            find_tape_header(host_.board, linker::formats::TapeFileType::code, name);
        if (max_length != 0 && header.length > max_length) {
            fail(diag::basic_load_failed, "the CODE file has {} bytes, but LOAD allows at most {}", header.length,
                 max_length);
        }
        load_block(address.value_or(0) != 0 ? address.value_or(0) : header.parameter1, header.length);
    }

    static bool is_colour(u8 code) { return code >= token::ink && code <= token::over; }

    void print_colour(u8 code) {
        print_code(code - token::ink + 16);
        print_code(parser_.evaluate_integer(0xFF));
    }

    void print_item() {
        if (parser_.accept_token('#')) {
            queue_rom_call(rom::chan_open, parser_.evaluate_integer(15));
        } else if (parser_.accept_token(token::at)) {
            print_code(22);
            print_code(parser_.evaluate_integer(0xFF));
            parser_.expect_token(',');
            print_code(parser_.evaluate_integer(0xFF));
        } else if (parser_.accept_token(token::tab)) {
            print_code(23);
            print_code(parser_.evaluate_integer() & 0xFF);
            print_code(0);
        } else if (is_colour(parser_.peek_token())) {
            print_colour(parser_.read_token());
        } else {
            const BasicValue value = parser_.evaluate_value();
            const auto* const number = std::get_if<double>(&value);
            for (const u8 code : number != nullptr ? format_basic_number(*number) : std::get<std::string>(value)) {
                print_code(code);
            }
        }
    }

    void execute_print(u32 stream) {
        queue_rom_call(rom::chan_open, stream);
        bool ends_line = true;
        while (!parser_.is_at_statement_end()) {
            const u8 next = parser_.peek_token();
            ends_line = next != ';' && next != ',' && next != '\'';
            if (ends_line) {
                print_item();
            } else if (parser_.read_token() != ';') {
                print_code(next == ',' ? 6 : token::enter);
            }
        }
        if (ends_line) print_code(token::enter);
    }

    void execute_list(u32 first_line) {
        constexpr u32 hidden_number_size = 5;
        queue_rom_call(rom::chan_open, upper_screen_stream);
        for (auto line = find_line(first_line); line && state_.calls.size() <= 0xFFFF;
             line = read_line_header(line->next_line)) {
            const std::string text =
                fmt::format("{:4}{}\r", line->line, BasicParser::read_to_line_end(host_, line->address));
            for (std::size_t i = 0; i < text.size(); ++i) {
                if (text[i] == token::number)
                    i += hidden_number_size;
                else
                    print_code(static_cast<u8>(text[i]));
            }
        }
    }

    /// Executes PLOT, DRAW or CIRCLE.
    void execute_graphics() {
        queue_rom_call(rom::chan_open, upper_screen_stream);
        queue_rom_call(rom::plot_colours);
        while (is_colour(parser_.peek_token())) {
            print_colour(parser_.read_token());
            if (!parser_.accept_token(',')) parser_.expect_token(';');
        }
        const double x = parser_.evaluate_number();
        parser_.expect_token(',');
        const PlotPoint point(x, parser_.evaluate_number());
        if (command_ == token::circle) parser_.expect_token(',');
        const bool has_third = command_ == token::circle || (command_ == token::draw && parser_.accept_token(','));
        const double radius_or_angle = has_third ? parser_.evaluate_number() : 0;
        if (parser_.is_suspended()) return;

        const PlotPoint last_point(host_.peek_byte(variable::coords), host_.peek_byte(variable::coords + 1));
        if (command_ == token::draw) {
            queue_lines(last_point, divide_arc(last_point, point, radius_or_angle));
        } else if (const std::vector<PlotPoint> circle = divide_circle(point, radius_or_angle); circle.empty()) {
            state_.calls.push_back({.address = rom::plot_sub, .bc = pack_magnitudes(round_point(point))});
        } else {
            host_.poke_word(variable::coords, pack_magnitudes(round_point(circle.back())));
            queue_lines(round_point(circle.back()), circle);
        }
        queue_rom_call(rom::temps);
    }

    void queue_lines(PlotPoint position, const std::vector<PlotPoint>& end_points) {
        for (const PlotPoint end : end_points) {
            const PlotPoint offset = round_point(end - position);
            const u32 directions = (offset.imag() < 0 ? 0xFF00 : 0x0100) | (offset.real() < 0 ? 0xFF : 0x01);
            state_.calls.push_back({.address = rom::draw_line, .bc = pack_magnitudes(offset), .de = directions});
            position += offset;
        }
    }

    /// Executes an INPUT that has no variables, which loaders use to clear the lower screen to the border colour.
    void execute_input() {
        while (parser_.accept_token(';') || parser_.accept_token('"')) continue;
        if (!parser_.is_at_statement_end()) parser_.reject_token(token::input);
        queue_rom_call(rom::cls_lower);
    }

    void execute_pause(u32 frames) {
        if (!skips_delays_) state_.calls.push_back({.address = rom::pause, .bc = frames});
    }

    void execute_beep() {
        constexpr double middle_c = 261.63;
        const double seconds = parser_.evaluate_number();
        parser_.expect_token(',');
        const double hertz = middle_c * std::exp2(parser_.evaluate_number() / 12);
        if (parser_.is_suspended()) return;
        if (!(seconds >= 0 && seconds < 11 && hertz > 8 && hertz < 14'500)) {
            fail(diag::basic_invalid_value,
                 "BEEP for {} seconds at {:.0f} Hz is out of range (0 to 11 seconds, 8 to 14500 Hz)", seconds, hertz);
        }
        if (skips_delays_ || seconds * hertz < 1) return;
        state_.calls.push_back({.address = rom::beeper,
                                .de = static_cast<u32>(seconds * hertz - 1),
                                .hl = static_cast<u32>(437'500 / hertz - 30.125)});
    }

    State& state_;
    bench::spectrum::HostContext& host_;
    const BasicRom& rom_;
    UsrCalls& usr_calls_;
    Position start_;
    BasicParser parser_;
    bool skips_delays_;
    u8 command_ = 0;
    bool has_jumped_ = false;
};

bool BasicInterpreter::execute_statement(State& state, bench::spectrum::HostContext& host, bool skips_delays) {
    Statement statement(state, host, *rom_, usr_calls_, skips_delays);
    try {
        statement.run();
    } catch (const Error&) {
        // The real ROM calls USR before it reads on, so the machine code may directly follow its operand.
        if (!usr_calls_.pending_address) throw;
    }
    usr_text_address_ = statement.get_position().address;
    return usr_calls_.pending_address && statement.is_last_randomize();
}

void BasicInterpreter::load_first_program(bench::spectrum::HostContext& host) {
    Statement(state_, host, *rom_, usr_calls_, true).load_program("");
}

}  // namespace wick::bench::firmware::basic
