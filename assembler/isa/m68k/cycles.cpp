// Counts 68000 cycles on the ST by interpreting the bus activity strings of the instruction table.
#include "assembler/isa/m68k/cycles.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <ranges>
#include <span>

#include "assembler/isa/m68k/decoder.hpp"

namespace wick::assembler::isa::m68k {
namespace {

/// Rounds `clock` up to a bus slot: the ST grants the CPU the bus every fourth cycle. Two idle cycles at the end of one
/// instruction and two at the start of the next share one slot, which is called pairing.
constexpr Cycles round_to_bus_slot(Cycles clock) { return (clock + 3) / 4 * 4; }

/// Returns the data-dependent idle cycles of the `*` step of a Timing.
CycleRange get_data_dependent_cycles(const InstructionFields& instruction) {
    const bool is_constant = instruction.operands[0].mode == OperandMode::immediate;
    const auto value = static_cast<u16>(instruction.operands[0].value);
    const auto make_range = [is_constant](int step_count, int max_step_count, Cycles base = 0) {
        return is_constant ? CycleRange{base + 2 * step_count, base + 2 * step_count}
                           : CycleRange{base, base + 2 * max_step_count};
    };
    switch (instruction.operation) {
    case OperationCode::mulu: return make_range(std::popcount(value), 16, 34);
    case OperationCode::muls: return make_range(std::popcount(static_cast<u16>(value ^ value << 1)), 16, 34);
    // The shortest divisions are those that overflow.
    case OperationCode::divu: return {6, 132};
    case OperationCode::divs: return {12, 152};
    case OperationCode::bchg:
    case OperationCode::bclr:
    case OperationCode::bset: return make_range(value % 32 >= 16 ? 1 : 0, 1);
    case OperationCode::reset: return {128, 128};
    default: return make_range(value, 63);  // the shifts
    }
}

/// Returns the steps that compute an address in `mode`, for the Timing letter E, A, D or J.
std::string_view get_address_steps(char letter, OperandMode mode) {
    switch (mode) {
    case OperandMode::predecrement: return letter == 'E' ? "n" : "";
    case OperandMode::displacement:
    case OperandMode::pc_displacement:
    case OperandMode::absolute_word: return letter == 'J' ? "n" : "p";
    case OperandMode::indexed:
    case OperandMode::pc_indexed: return letter == 'J' ? "nnn" : letter == 'A' ? "npn" : "np";
    case OperandMode::absolute_long: return letter == 'J' ? "p" : "pp";
    default: return "";
    }
}

/// Tracks the earliest and the latest cycle at which an instruction can reach each of its steps.
class TimingInterpreter {
public:
    /// `waits` has the timing of the data bus cycles. If it is too short, the others have the timing of RAM.
    TimingInterpreter(const FormMatch& match, CycleRange start, std::span<const BusWait> waits)
        : instruction_(match.instruction), clock_(start), waits_(waits) {
        const InstructionForm& form = *match.form;
        for (std::size_t i = 0; i < 2; ++i) {
            if (form.slots[i].encoding == OperandEncoding::address) address_ = instruction_.operands[i].mode;
        }
        destination_ =
            form.slots[1].encoding == OperandEncoding::destination ? instruction_.operands[1].mode : address_;
        const bool uses_memory_timing = is_memory_mode(address_) && !form.timing.in_memory.empty();
        paths_ = uses_memory_timing ? form.timing.in_memory : form.timing.direct;
    }

    CycleRange compute_end_cycles() {
        const CycleRange start = clock_;
        CycleRange end{std::numeric_limits<Cycles>::max(), 0};
        for (const auto path : std::views::split(get_possible_paths(), '|')) {
            clock_ = start;
            data_access_count_ = 0;
            run_steps(std::string_view(path));
            end = {std::min(end.min, clock_.min), std::max(end.max, clock_.max)};
        }
        return end;
    }

private:
    static bool is_memory_mode(OperandMode mode) {
        return mode >= OperandMode::indirect && mode < OperandMode::immediate;
    }

    /// Returns the paths that can occur. The first path applies if the condition is true, so the conditions T and F
    /// exclude some paths.
    std::string_view get_possible_paths() const {
        const std::size_t separator_position = paths_.find('|');
        if (separator_position == std::string_view::npos || instruction_.condition > 1) return paths_;
        return instruction_.condition == 0 ? paths_.substr(0, separator_position)
                                           : paths_.substr(separator_position + 1);
    }

    void add_idle_cycles(CycleRange cycles) { clock_ = {clock_.min + cycles.min, clock_.max + cycles.max}; }

    void add_bus_accesses(int word_count) {
        if (word_count > 0)
            clock_ = {round_to_bus_slot(clock_.min) + 4 * word_count, round_to_bus_slot(clock_.max) + 4 * word_count};
    }

    void add_data_accesses(int word_count) {
        for (; word_count > 0 && data_access_count_ < waits_.size(); --word_count) {
            const BusWait& wait = waits_[data_access_count_++];
            wait.waits_for_bus_slot ? add_bus_accesses(1) : add_idle_cycles({4, 4});
            add_idle_cycles(wait.wait_states);
        }
        add_bus_accesses(word_count);
    }

    void run_steps(std::string_view steps) {
        const bool is_long = instruction_.size == OperationSize::longword;
        const int word_count = is_long ? 2 : 1;
        for (const char step : steps) {
            switch (step) {
            case 'n':
            case 'l':
            case 's':
                if (step == 'n' || (step == 'l') == is_long) add_idle_cycles({2, 2});
                break;
            case '*': add_idle_cycles(get_data_dependent_cycles(instruction_)); break;
            case 'I': add_bus_accesses(word_count); break;
            case 'r':
            case 'w': add_data_accesses(1); break;
            case 'R': add_data_accesses(word_count); break;
            case 'W': add_data_accesses(destination_ == OperandMode::data_register ? 0 : word_count); break;
            case 'E':
                run_steps(get_address_steps(step, address_));
                add_data_accesses(is_memory_mode(address_) ? word_count : 0);
                add_bus_accesses(address_ >= OperandMode::immediate ? word_count : 0);
                break;
            case 'A':
            case 'D':
            case 'J': run_steps(get_address_steps(step, destination_)); break;
            case 'M': add_data_accesses(word_count * count_moved_registers()); break;
            default: add_bus_accesses(1);
            }
        }
    }

    int count_moved_registers() const {
        const OperandFields& list =
            instruction_.operands[instruction_.operands[0].mode == OperandMode::register_list ? 0 : 1];
        return std::popcount(static_cast<u16>(list.value));
    }

    const InstructionFields& instruction_;
    CycleRange clock_;
    std::span<const BusWait> waits_;
    std::size_t data_access_count_ = 0;
    OperandMode address_ = OperandMode::none;
    OperandMode destination_ = OperandMode::none;
    std::string_view paths_;
};

}  // namespace

CycleRange align_to_bus_slot(CycleRange clock) { return {round_to_bus_slot(clock.min), round_to_bus_slot(clock.max)}; }

CycleRange count_instruction_cycles(const FormMatch& match) {
    return align_to_bus_slot(TimingInterpreter(match, {}, {}).compute_end_cycles());
}

CycleRange count_static_cycles(ByteView code) {
    CycleRange clock;
    DeviceAddresses addresses{};
    advance_clock(code, clock, addresses);
    return align_to_bus_slot(clock);
}

void advance_clock(ByteView code, CycleRange& clock, DeviceAddresses& addresses) {
    static constexpr std::array<u8, 2> illegal{0x4A, 0xFC};
    while (code.size() >= 2) {
        // An unassigned opcode, such as a Line-A call, takes the time of the exception that it raises.
        std::optional<FormMatch> match = match_form(code);
        if (!match) match = match_form(illegal);
        if (!match) break;
        std::vector<BusWait> waits;
        if (may_involve_device(*match, addresses)) {
            const Instruction instruction = decode(code, 0);
            waits = compute_bus_waits(instruction, addresses);
            update_device_addresses(instruction, addresses);
        }
        clock = TimingInterpreter(*match, clock, waits).compute_end_cycles();
        code = code.subspan(match->encoding.size);
    }
}

}  // namespace wick::assembler::isa::m68k
