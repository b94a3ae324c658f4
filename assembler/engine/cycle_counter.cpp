#include "assembler/engine/cycle_counter.hpp"

namespace wick::assembler::engine {

CycleCounter::Checkpoints& CycleCounter::get_checkpoints(parser::Value from) {
    const std::pair sections{section_writer_.get_section_index(), section_writer_.get_sections().size()};
    if (std::exchange(checkpoint_sections_, sections) != sections) checkpoints_.clear();
    Checkpoints& checkpoints = checkpoints_[{from.base, from.number}];
    checkpoints.try_emplace(from.number, isa::analysis::CycleClock{cpu_});
    return checkpoints;
}

std::optional<CycleCounter::CycleCount> CycleCounter::measure_range(parser::Value from, parser::Value to) {
    constexpr std::size_t checkpoint_spacing = 64;
    expander_.charge_statements(16);
    Checkpoints& checkpoints = get_checkpoints(from);
    auto [start, clock] = *std::prev(checkpoints.upper_bound(to.number));
    from.number = start;
    const std::optional<Bytes> emitted_bytes = section_writer_.get_emitted_bytes(from, to);
    if (!emitted_bytes) return std::nullopt;

    // The operands of the running statement may not be stored yet.
    const parser::Value statement = section_writer_.get_statement_address();
    const bool includes_running_statement = statement.base == from.base && statement.number < to.number &&
                                            start < section_writer_.get_current_address().number;
    const ByteView code = *emitted_bytes;
    std::size_t counted_size = 0;
    for (std::size_t offset = 0; offset < code.size();) {
        const auto instruction_address = static_cast<u32>(start + static_cast<i64>(offset));
        const isa::Instruction instruction = isa::analysis::decode(cpu_, code.subspan(offset), instruction_address);
        expander_.charge_statements(32);
        offset += instruction.size;
        const bool falls_through = !instruction.is_barrier() || instruction.target == instruction.get_next_address();
        if (!instruction.is_legal) {
            return CycleCount{
                .error_message = fmt::format("'{}' is not an instruction", isa::analysis::to_source_text(instruction))};
        }
        if (!falls_through && offset < code.size()) {
            return CycleCount{.error_message =
                                  fmt::format("execution does not continue at the next instruction after '{}'",
                                              isa::analysis::to_source_text(instruction))};
        }
        // The count after a jump depends on what follows it.
        if (instruction.flow != isa::ControlFlow::sequential || includes_running_statement) continue;
        if (offset < code.size() && offset - counted_size < checkpoint_spacing) continue;
        clock.add_code(code.subspan(counted_size, offset - counted_size));
        counted_size = offset;
        checkpoints.try_emplace(start + static_cast<i64>(offset), clock);
    }
    clock.add_code(code.subspan(counted_size));
    return CycleCount{clock.get_aligned_time().min, clock.get_aligned_time().max};
}

parser::Value CycleCounter::count_cycles(parser::Function function, parser::Value from, parser::Value to, u16 column) {
    last_count_.reset();
    if (!from.is_known() || !to.is_known()) return parser::Value::make_unknown();
    std::optional<CycleCount> cost;
    if (from.base != to.base || from.is_real() || to.is_real() || from.number > to.number) {
        cost = {.error_message = "the arguments must be two addresses in one section, with the lower address first"};
    } else if (cost = measure_range(from, to); !cost) {
        if (query_count_ == forward_queries_.size()) forward_queries_.emplace_back();
        ForwardQuery& query = forward_queries_[query_count_++];
        query.from = from;
        query.to = to;
        cost = query.cost;
    }

    if (!cost) return parser::Value::make_unknown();
    if (!cost->error_message.empty()) {
        reporter_.report_error(diag::cannot_count_cycles, column, "cannot count the cycles: {}", cost->error_message);
    } else if (function == parser::Function::cycles && cost->min != cost->max) {
        reporter_.report_error(
            diag::cannot_count_cycles, column,
            "the code takes {} to {} cycles, depending on a branch or on data; use cycles_min or cycles_max", cost->min,
            cost->max);
    } else {
        last_count_ = function == parser::Function::cycles_min ? cost->min : cost->max;
        return parser::Value::make_integer(*last_count_);
    }
    return parser::Value::make_unknown();
}

bool CycleCounter::end_pass() {
    bool has_converged = true;
    forward_queries_.resize(query_count_);
    for (ForwardQuery& query : forward_queries_) {
        const CycleCount cost =
            measure_range(query.from, query.to)
                .value_or(
                    CycleCount{.error_message = "the address range contains bytes that the source does not emit"});
        has_converged &= query.cost == cost;
        query.cost = cost;
    }
    return has_converged;
}

}  // namespace wick::assembler::engine
