// Decides where template code may be inserted in the work without changing the results of either.
#pragma once

#include <optional>
#include <vector>

#include "assembler/engine/schedule.hpp"

namespace wick::assembler::engine {

class ScheduleDependencies {
public:
    /// Throws ScheduleError if an instruction is not straight-line code, if the work changes a register that the
    /// template reads, or if the work reads the initial value of a register that the template changes.
    explicit ScheduleDependencies(const ScheduleInput& input);

    /// Returns whether template code may precede the work statement `index`, which may be the statement count.
    bool can_insert_before(std::size_t index) const;
    /// Returns the error for a register or flag that prevents an insertion before the work statement `index`, if one
    /// does. `detail` is appended to the message.
    std::optional<ScheduleError> find_conflict(std::size_t index, std::string_view detail) const;

private:
    /// A register unit that the template changes, and that the work statement at `reader` needs.
    struct Conflict {
        unsigned unit = 0;
        linker::object::SourceLine reader;
    };

    void analyze_slot(const TemplateSlot& slot);
    void analyze_work();

    const ScheduleInput& input_;
    Cpu cpu_;
    isa::RegisterSet template_reads_;
    isa::RegisterSet template_writes_;
    std::vector<linker::object::SourceLine> template_readers_;  ///< for each register unit
    std::vector<linker::object::SourceLine> template_writers_;
    std::vector<std::optional<Conflict>> conflicts_;  ///< before each work statement, and after the last
};

}  // namespace wick::assembler::engine
