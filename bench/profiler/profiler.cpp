#include "bench/profiler/profiler.hpp"

#include <algorithm>
#include <utility>

#include "bench/debug/instruction.hpp"

namespace wick::bench::profiler {
namespace {

/// Limits the HTML page to about one megabyte.
constexpr std::size_t max_timeline_entry_count = 100'000;

std::vector<Profile::Line> compute_line_costs(const Profile& profile, const debug::SourceMap& map) {
    std::map<std::pair<u32, u32>, Profile::Line> lines;
    const auto get_line = [&](linker::object::SourceLine source) -> Profile::Line& {
        return lines.try_emplace({source.file, source.line}, Profile::Line{source}).first->second;
    };
    const auto is_expanded = [](const auto& item) { return item.expansion.line != 0 && item.expansion != item.source; };
    const auto add_code_lines = [&](const debug::SourceMap& layer) {
        for (const linker::object::LineSpan& span : layer.get_line_spans()) {
            if (span.is_code) get_line(span.source);
            if (span.is_code && is_expanded(span)) get_line(span.expansion);
        }
    };
    add_code_lines(map);
    std::ranges::for_each(map.get_overlays(), add_code_lines);
    for (const Profile::Instruction& instruction : profile.instructions) {
        get_line(instruction.source).own += instruction.cost;
        if (is_expanded(instruction)) get_line(instruction.expansion).expanded += instruction.cost;
    }
    for (const Profile::CallEdge& edge : profile.edges) {
        if (!edge.is_jump) get_line(edge.source).called += edge.cost.busy;
    }
    std::vector<Profile::Line> sorted;
    for (const auto& [key, line] : lines) {
        if (line.source.line != 0) sorted.push_back(line);
    }
    return sorted;
}

/// Returns the line of `layer` at `address`, or an empty one.
linker::object::LineSpan get_line_span(const debug::SourceMap* layer, LinearAddress address) {
    const linker::object::LineSpan* span = layer != nullptr ? layer->find_line_span(address) : nullptr;
    return span != nullptr ? *span : linker::object::LineSpan{};
}

}  // namespace

/// Returns the index of the routine that contains `pc`, and adds the routine if it is new. Code without a label, and
/// code that the program generated in a data area, belongs to a routine named after the address at which it was
/// entered.
u32 Profiler::find_or_add_routine(LinearAddress pc, bool is_called, const Machine& machine) {
    const bool in_rom = rom_.contains(pc);
    const debug::SourceMap* layer = map_->find_resident_layer(machine, pc);
    const linker::object::LineSpan line = get_line_span(layer, pc);
    const debug::SourceMap::Label* label = nullptr;
    if (!in_rom && layer != nullptr) {
        label = routine_maps_.try_emplace(layer, *layer, machine, entry_).first->second.find_routine_label(pc);
        if (label && line.size != 0 && !line.is_code && !get_line_span(layer, label->linear_address).is_code)
            label = nullptr;
    }
    if (!label && !in_rom && !is_called && tag_ != 0) {
        const RoutineState& current = states_[get_routine_index(tag_)];
        if (!current.has_label && current.layer == layer) return get_routine_index(tag_);
    }

    const LinearAddress start = in_rom ? rom_.start : label ? label->linear_address : pc;
    const auto [entry, is_new] = routine_indices_.try_emplace({start, layer}, static_cast<u32>(states_.size()));
    if (is_new) {
        Profile::Routine routine{in_rom  ? "(ROM)"
                                 : layer ? layer->format_symbolic_address(start)
                                         : map_->format_address(start),
                                 start, get_line_span(layer, start).source};
        if (label && label->source.line != 0) routine.source = label->source;
        routine.has_label = label != nullptr;
        routine.is_rom = in_rom;
        routine.first_frame = profile_.frames.empty() ? 0 : profile_.frames.back().number;
        profile_.routines.push_back(std::move(routine));
        states_.push_back({.has_label = label || in_rom, .layer = layer, .verified_batch_number = batch_number_});
    }
    return entry->second;
}

void Profiler::add_instruction(LinearAddress pc, u32 routine, const Machine& machine) {
    RoutineState& state = states_[routine];
    if (const auto released = released_instruction_indices_.find({pc, routine});
        released != released_instruction_indices_.end()) {
        state.instruction_indices.push_back(released->second);
        return;
    }
    state.instruction_indices.push_back(static_cast<u32>(profile_.instructions.size()));
    const linker::object::LineSpan line = get_line_span(state.layer, pc);
    profile_.instructions.push_back({pc, routine, line.source, line.expansion});
    if (line.size == 0)
        profile_.instructions.back().text = debug::disassemble_instruction(machine, map_->get_cpu(), pc);
}

/// Moves the counts of the instructions of `routine` to the profile, and frees their addresses for other code.
void Profiler::release_counters(u32 routine) {
    for (const u32 index : std::exchange(states_[routine].instruction_indices, {})) {
        Profile::Instruction& instruction = profile_.instructions[index];
        const Counters counters = std::exchange(counters_[instruction.linear_address], {});
        instruction.cost += (counters.tag & polling_bit) != 0
                                ? Cost{0, 0, counters.cycles, counters.execution_count}
                                : Cost{counters.cycles, counters.waits, 0, counters.execution_count};
        if (const auto halt = halt_cycles_.extract(instruction.linear_address)) instruction.cost.idle += halt.mapped();
    }
}

/// Releases the routine that last ran at `pc` if other code is there now. Memory is known only at the end of a batch,
/// so each routine is examined once for each batch in which it runs.
void Profiler::release_if_replaced(LinearAddress pc, const Machine& machine) {
    const Tag tag = counters_[pc].tag;
    if ((tag & ~polling_bit) == 0) return;
    const u32 routine = get_routine_index(tag);
    RoutineState& state = states_[routine];
    if (std::exchange(state.verified_batch_number, batch_number_) == batch_number_ ||
        map_->find_resident_layer(machine, pc) == state.layer) {
        return;
    }
    for (const u32 index : state.instruction_indices)
        released_instruction_indices_[{profile_.instructions[index].linear_address, routine}] = index;
    release_counters(routine);
}

Profiler::Tag Profiler::resolve_tag(LinearAddress pc, bool is_called, const Machine& machine) {
    release_if_replaced(pc, machine);
    Counters& counters = counters_[pc];
    if ((counters.tag & ~polling_bit) != 0) return counters.tag;

    const u32 routine = find_or_add_routine(pc, is_called, machine);
    counters.tag |= routine + 1;
    if (const std::optional<MemoryRange> loop = debug::find_polling_loop_range(machine, map_->get_cpu(), pc)) {
        // An instruction that has already been counted as busy keeps that classification.
        for (u32 i = 0; i < loop->size; ++i) {
            if (counters_[pc + i].cycles == 0) counters_[pc + i].tag |= polling_bit;
        }
    }
    add_instruction(pc, routine, machine);
    return counters.tag;
}

u32 Profiler::record_edge(u32 callee, LinearAddress site, bool is_jump) {
    u32& edge = counters_[site].last_edge;
    if (edge == no_edge || profile_.edges[edge].callee != callee) {
        const auto [entry, is_new] = edge_indices_.try_emplace({site, callee}, static_cast<u32>(profile_.edges.size()));
        if (is_new) {
            const u32 caller = activations_.back().routine;
            const linker::object::LineSpan line = get_line_span(states_[caller].layer, site);
            profile_.edges.push_back({site, caller, callee, is_jump, line.source, line.expansion});
        }
        edge = entry->second;
    }
    ++profile_.edges[edge].calls;
    return edge;
}

void Profiler::push_activation(u32 routine, u32 edge) {
    activations_.push_back({routine, edge, std::exchange(states_[routine].interrupt_level, interrupt_level_), clock_});
    ++profile_.routines[routine].calls;
}

void Profiler::pop_activation() {
    const Activation& activation = activations_.back();
    if (activation.previous_interrupt_level != interrupt_level_) {
        const Cost cost = clock_ - activation.start;
        profile_.routines[activation.routine].inclusive += cost;
        if (activation.edge != no_edge) profile_.edges[activation.edge].cost += cost;
    }
    states_[activation.routine].interrupt_level = activation.previous_interrupt_level;
    activations_.pop_back();
}

void Profiler::unwind_calls(std::size_t depth) {
    for (; stack_.calls.size() > depth; stack_.calls.pop_back()) {
        const ActiveCall& call = stack_.calls.back();
        const Cost start = activations_[call.first_activation].start;
        while (activations_.size() > call.first_activation) pop_activation();
        if (call.is_interrupt) {
            clock_ = start;
            --interrupt_level_;
        }
        tag_ = activations_.back().routine + 1;
    }
}

/// Handles a jump between routines. A jump back to a routine that is active in the current call closes a loop; any
/// other jump is a tail call.
void Profiler::handle_jump(Tag tag, LinearAddress from) {
    const u32 routine = get_routine_index(tag);
    const std::size_t first = stack_.calls.empty() ? 0 : stack_.calls.back().first_activation;
    std::size_t activation_count = states_[routine].interrupt_level == interrupt_level_ ? activations_.size() : first;
    while (activation_count > first && activations_[activation_count - 1].routine != routine) --activation_count;
    if (activation_count == first) {
        push_activation(routine, record_edge(routine, from, true));
    } else {
        while (activations_.size() > activation_count) pop_activation();
    }
    tag_ = tag;
}

void Profiler::handle_call(const Step& step, u32 sp_before, Tag tag) {
    const u32 routine = get_routine_index(tag);
    const debug::CallRecord call{step.pc, sp_before, step.sp, step.kind == StepKind::interrupt};
    const Tag caller = tag_;
    unwind_calls(stack_.get_depth_before_call(call));
    if (!call.is_interrupt && get_routine_index(caller) != activations_.back().routine) handle_jump(caller, step.pc);

    stack_.calls.push_back({call, static_cast<u32>(activations_.size())});
    if (call.is_interrupt) {
        ++interrupt_level_;
        profile_.routines[routine].handles_interrupts = true;
    }
    push_activation(routine, call.is_interrupt ? no_edge : record_edge(routine, step.pc, false));
    tag_ = tag;
}

void Profiler::commit_cost(Cost cost, bool is_idle) {
    if (cost.busy == 0 && cost.instructions == 0) return;
    const Profile::RoutineCycles share{is_idle ? Profile::idle_routine : get_routine_index(tag_),
                                       static_cast<u32>(cost.busy)};
    if (is_idle) {
        cost = {.idle = cost.busy, .instructions = cost.instructions};
    } else {
        states_[share.routine].frame_cycles += share.cycles;
    }
    clock_ += cost;
    profile_.frames.back().cost += cost;
    if (!timeline_.empty() && timeline_.back().routine == share.routine) {
        timeline_.back().cycles += share.cycles;
    } else {
        timeline_.push_back(share);
    }
}

/// Counts a step that may change the routine. `pending_cost` is the cost of the preceding steps, not yet committed.
void Profiler::process_control_step(const debug::StepBatch& batch, std::size_t index, Cost& pending_cost,
                                    const Machine& machine) {
    const Step& step = batch.steps[index];
    const LinearAddress next_pc = batch.get_pc_after(index);
    const auto commit_pending_cost = [&] { commit_cost(std::exchange(pending_cost, {}), (tag_ & polling_bit) != 0); };
    const auto count_step = [&](LinearAddress linear_address, i64 execution_count) {
        Counters& counters = counters_[linear_address];
        counters.cycles += step.cycles;
        counters.waits += step.wait_cycles;
        counters.execution_count += execution_count;
        pending_cost += {step.cycles, step.wait_cycles, 0, execution_count};
    };

    if (step.kind == StepKind::interrupt) {
        // The cycles of the interrupt entry are attributed to the handler.
        commit_pending_cost();
        handle_call(step, batch.get_sp_before(index), resolve_tag(next_pc, true, machine));
        count_step(next_pc, 0);
        return;
    }
    if (counters_[step.pc].tag != tag_) {
        commit_pending_cost();
        const Step previous_step{index == 0 ? last_pc_ : batch.steps[index - 1].pc, batch.get_sp_before(index)};
        unwind_calls(stack_.get_depth_after_jump(previous_step, step.pc));
        handle_jump(resolve_tag(step.pc, false, machine), previous_step.pc);
    }
    if (step.kind == StepKind::idle) {
        commit_pending_cost();
        commit_cost({step.cycles}, true);
        halt_cycles_[step.pc] += step.cycles;
        return;
    }
    count_step(step.pc, 1);
    if (debug::is_call_or_exception(step.kind)) {
        commit_pending_cost();
        handle_call(step, batch.get_sp_before(index), resolve_tag(next_pc, true, machine));
        return;
    }
    if (step.kind != StepKind::subroutine_return) return;
    if (const std::size_t calls = stack_.get_depth_after_return(step.sp, next_pc); calls < stack_.calls.size()) {
        commit_pending_cost();
        unwind_calls(calls);
    }
}

void Profiler::begin_run(const Machine& machine) {
    entry_ = machine.translate_address(machine.get_pc());
    ++batch_number_;
    rom_ = machine.get_rom_range();
    profile_.model = machine.get_model();
    profile_.cycles_per_frame = machine.get_cycles_per_frame();
    profile_.cycles_per_line = machine.get_cycles_per_line();
    unwind_calls(0);
    while (!activations_.empty()) pop_activation();
    last_pc_ = entry_;
    tag_ = resolve_tag(last_pc_, true, machine);
    push_activation(get_routine_index(tag_), no_edge);
}

void Profiler::process_batch(const debug::StepBatch& batch, const Machine& machine) {
    if (profile_.frames.empty() || profile_.frames.back().number != batch.frame) open_frame(batch);
    ++batch_number_;
    release_if_replaced(batch.steps.front().pc, machine);

    const Step* const first = batch.steps.data();
    const Step* const end = first + batch.steps.size();
    Cost pending_cost;
    for (const Step* step = first; step != end; ++step) {
        const Tag tag = tag_;
        const Step* const start = step;
        auto& page = counters_.get_page(step->pc);
        Cycles cycles = 0;
        Cycles waits = 0;
        const LinearAddress page_start = step->pc - static_cast<u32>(step->pc % page.size());
        for (; step != end && step->pc - page_start < page.size(); ++step) {
            Counters& counters = page[step->pc - page_start];
            if (counters.tag != tag || step->kind != StepKind::plain) break;
            counters.cycles += step->cycles;
            counters.waits += step->wait_cycles;
            ++counters.execution_count;
            cycles += step->cycles;
            waits += step->wait_cycles;
        }
        pending_cost += {cycles, waits, 0, step - start};
        if (step == end) break;
        process_control_step(batch, step - first, pending_cost, machine);
    }
    commit_cost(pending_cost, (tag_ & polling_bit) != 0);
    last_pc_ = batch.steps.back().pc;
}

void Profiler::open_frame(const debug::StepBatch& batch) {
    close_frame();
    if (batch.frame == first_frame_) reset_counts();
    profile_.frames.push_back({batch.frame, batch.frame_cycle});
}

void Profiler::reset_counts() {
    for (Profile::Instruction& instruction : profile_.instructions) {
        instruction.cost = {};
        Counters& counters = counters_[instruction.linear_address];
        counters = {.tag = counters.tag};
    }
    for (Profile::Routine& routine : profile_.routines) {
        routine.inclusive = {};
        routine.calls = 0;
    }
    for (Profile::CallEdge& edge : profile_.edges) {
        edge.calls = 0;
        edge.cost = {};
    }
    for (Activation& activation : activations_) {
        activation.start = clock_;
        ++profile_.routines[activation.routine].calls;
        if (activation.edge != no_edge) ++profile_.edges[activation.edge].calls;
    }
    halt_cycles_.clear();
    profile_.total = {};
    profile_.frame_count = 0;
    profile_.frames.clear();
    profile_.busiest_frame_index = 0;
    timeline_entry_count_ = 0;
    is_busiest_over_limit_ = false;
}

void Profiler::close_frame() {
    std::deque<Profile::Frame>& frames = profile_.frames;
    if (frames.empty()) return;
    const Cost cost = frames.back().cost;
    profile_.total += cost;
    ++profile_.frame_count;
    const bool is_busiest =
        std::min(cost.busy, profile_.cycles_per_frame) > frames[profile_.busiest_frame_index].cost.busy;
    if (retention_ == FrameRetention::all_with_timelines) store_frame_detail(is_busiest);
    timeline_.clear();
    if (retention_ != FrameRetention::busiest) {
        if (is_busiest) profile_.busiest_frame_index = frames.size() - 1;
    } else if (frames.size() > 1) {
        frames.erase(is_busiest ? frames.begin() : frames.end() - 1);
    }
}

void Profiler::store_frame_detail(bool is_busiest) {
    Profile::Frame& frame = profile_.frames.back();
    for (const Profile::RoutineCycles& share : timeline_) {
        if (share.routine == Profile::idle_routine || states_[share.routine].frame_cycles == 0) continue;
        frame.shares.push_back({share.routine, std::exchange(states_[share.routine].frame_cycles, 0)});
    }
    const bool has_capacity = timeline_entry_count_ < max_timeline_entry_count;
    if (is_busiest) {
        if (is_busiest_over_limit_)
            profile_.frames[profile_.busiest_frame_index].timeline = std::vector<Profile::RoutineCycles>();
        is_busiest_over_limit_ = !has_capacity;
    }
    if (has_capacity || is_busiest) frame.timeline = timeline_;
    timeline_entry_count_ += frame.timeline.size();
}

Profile Profiler::finish_profile() && {
    unwind_calls(0);
    while (!activations_.empty()) pop_activation();
    close_frame();
    for (u32 routine = 0; routine < states_.size(); ++routine) release_counters(routine);
    for (const Profile::Instruction& instruction : profile_.instructions)
        profile_.routines[instruction.routine].own += instruction.cost;
    std::erase_if(profile_.edges, [](const Profile::CallEdge& edge) { return edge.calls == 0; });
    std::ranges::stable_sort(profile_.instructions, {}, &Profile::Instruction::linear_address);
    profile_.lines = compute_line_costs(profile_, *map_);
    return std::move(profile_);
}

}  // namespace wick::bench::profiler
