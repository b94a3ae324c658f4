#pragma once

#include <map>
#include <utility>

#include "bench/debug/call_stack.hpp"
#include "bench/debug/observer.hpp"
#include "bench/debug/sparse_address_map.hpp"
#include "bench/profiler/profile.hpp"
#include "bench/profiler/routine_map.hpp"

namespace wick::bench::profiler {

/// Counts every cycle of a run by instruction, routine, call and frame. An ordinary step costs three additions to the
/// counters of its address; the other totals are updated only when control passes to another routine.
class Profiler : public debug::Observer {
public:
    /// Calls are tracked from the start of the run, but all counts are reset when `first_frame` begins.
    explicit Profiler(const debug::SourceMap& map, i64 first_frame = 0,
                      FrameRetention retention = FrameRetention::all_with_timelines)
        : map_(&map), first_frame_(first_frame), retention_(retention) {}

    DetailLevel get_detail_level() const override { return DetailLevel::steps; }
    void begin_run(const Machine& machine) override;
    void process_batch(const debug::StepBatch& batch, const Machine& machine) override;

    /// Returns and discards the timeline of the frame in progress, or of the frame that has just ended.
    std::vector<Profile::RoutineCycles> take_timeline() { return std::exchange(timeline_, {}); }
    std::string_view get_routine_name(u32 routine) const { return profile_.routines[routine].name; }

    /// Ends the profile, closing the calls that are still in progress.
    Profile finish_profile() &&;

private:
    /// A routine's index plus one, with `polling_bit` set in a polling loop. It is 0 until the instruction is first
    /// executed.
    using Tag = u32;
    static constexpr Tag polling_bit = 1U << 31;
    static constexpr u32 no_edge = ~u32{0};

    struct Counters {
        Cycles cycles = 0;
        Cycles waits = 0;
        i64 execution_count = 0;
        Tag tag = 0;
        u32 last_edge = no_edge;
    };

    /// A routine that has been entered and has not returned. A jump to another routine pushes a further activation.
    struct Activation {
        u32 routine;
        u32 edge;
        u32 previous_interrupt_level;  ///< the routine's `interrupt_level` before this activation
        Cost start;
    };

    struct ActiveCall : debug::CallRecord {
        u32 first_activation = 0;
    };

    struct RoutineState {
        u32 interrupt_level = 0;  ///< the interrupt level at which it is active, or 0
        u32 frame_cycles = 0;
        bool has_label = false;
        const debug::SourceMap* layer = nullptr;  ///< the layer that describes its code, or null if none does
        u64 verified_batch_number = 0;            ///< the last batch in which its code was found in memory
        std::vector<u32> instruction_indices;     ///< of its instructions that have counters
    };

    static u32 get_routine_index(Tag tag) { return (tag & ~polling_bit) - 1; }

    Tag resolve_tag(LinearAddress pc, bool is_called, const Machine& machine);
    u32 find_or_add_routine(LinearAddress pc, bool is_called, const Machine& machine);
    void add_instruction(LinearAddress pc, u32 routine, const Machine& machine);
    void release_if_replaced(LinearAddress pc, const Machine& machine);
    void release_counters(u32 routine);
    u32 record_edge(u32 callee, LinearAddress site, bool is_jump);
    void push_activation(u32 routine, u32 edge);
    void pop_activation();
    void unwind_calls(std::size_t depth);
    void handle_jump(Tag tag, LinearAddress from);
    void handle_call(const Step& step, u32 sp_before, Tag tag);
    void commit_cost(Cost cost, bool is_idle);
    void process_control_step(const debug::StepBatch& batch, std::size_t index, Cost& pending_cost,
                              const Machine& machine);
    void open_frame(const debug::StepBatch& batch);
    void close_frame();
    void store_frame_detail(bool is_busiest);
    void reset_counts();

    const debug::SourceMap* map_;
    i64 first_frame_;
    FrameRetention retention_;
    std::map<const debug::SourceMap*, RoutineMap> routine_maps_;  ///< by layer
    LinearAddress entry_ = 0;
    u64 batch_number_ = 0;
    MemoryRange rom_;
    Profile profile_;

    debug::SparseAddressMap<Counters> counters_;
    std::map<LinearAddress, Cycles> halt_cycles_;
    std::map<std::pair<LinearAddress, const debug::SourceMap*>, u32> routine_indices_;
    std::map<std::pair<LinearAddress, u32>, u32> released_instruction_indices_;  ///< by address and routine
    std::map<std::pair<LinearAddress, u32>, u32> edge_indices_;
    std::vector<RoutineState> states_;

    debug::CallStack<ActiveCall> stack_;
    std::vector<Activation> activations_;
    Tag tag_ = 0;
    LinearAddress last_pc_ = 0;
    u32 interrupt_level_ = 1;
    Cost clock_;  ///< restored after each interrupt, so that inclusive costs exclude interrupts

    std::vector<Profile::RoutineCycles> timeline_;
    std::size_t timeline_entry_count_ = 0;  ///< the total number of timeline entries
    bool is_busiest_over_limit_ = false;    ///< the busiest frame's timeline is retained beyond the limit
};

}  // namespace wick::bench::profiler
