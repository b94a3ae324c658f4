#pragma once

#include <map>
#include <optional>
#include <utility>

#include "assembler/engine/macro_expander.hpp"
#include "assembler/isa/analysis/cycle_clock.hpp"

namespace wick::assembler::engine {

/// Evaluates `cycles`, `cycles_min` and `cycles_max`. Code that is already emitted is counted immediately. Later code
/// takes its count from the previous pass, like a forward reference.
class CycleCounter {
public:
    CycleCounter(Cpu cpu, SectionWriter& section_writer, Reporter& reporter, MacroExpander& expander)
        : cpu_(cpu), section_writer_(section_writer), reporter_(reporter), expander_(expander) {}

    void begin_pass() {
        query_count_ = 0;
        checkpoints_.clear();
    }
    parser::Value count_cycles(parser::Function function, parser::Value from, parser::Value to, u16 column);
    /// Returns whether every count that was taken from the previous pass is still correct.
    bool end_pass();
    /// Returns the most recent result of `count_cycles`, unless it was unknown or has been taken.
    std::optional<Cycles> take_last_count() { return std::exchange(last_count_, std::nullopt); }

private:
    /// A range of cycles, or the reason why the code cannot be counted.
    struct CycleCount {
        Cycles min = 0;
        Cycles max = 0;
        std::string error_message;
        bool operator==(const CycleCount&) const = default;
    };
    struct ForwardQuery {
        parser::Value from, to;
        std::optional<CycleCount> cost;
    };

    /// The clock at some addresses after one start address.
    using Checkpoints = std::map<i64, isa::analysis::CycleClock>;

    /// Returns nothing if the range has bytes that are not emitted yet.
    std::optional<CycleCount> measure_range(parser::Value from, parser::Value to);
    Checkpoints& get_checkpoints(parser::Value from);

    Cpu cpu_;
    SectionWriter& section_writer_;
    Reporter& reporter_;
    MacroExpander& expander_;
    std::vector<ForwardQuery> forward_queries_;  ///< in the order of evaluation
    std::size_t query_count_ = 0;
    std::optional<Cycles> last_count_;
    /// By the base and the number of the start address. A count resumes from the nearest checkpoint.
    std::map<std::pair<i32, i64>, Checkpoints> checkpoints_;
    /// The selected section and the section count for which `checkpoints_` is valid: sections may share addresses.
    std::pair<u32, std::size_t> checkpoint_sections_;
};

}  // namespace wick::assembler::engine
