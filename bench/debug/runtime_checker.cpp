#include "bench/debug/runtime_checker.hpp"

#include <algorithm>
#include <utility>

#include "bench/debug/diagnostic_ids.hpp"
#include "bench/debug/instruction.hpp"
#include "support/message_format.hpp"

namespace wick::bench::debug {
namespace {

constexpr std::size_t max_finding_count = 100;

/// A TOS call that ends the program (Pterm0, Pterm or Ptermres), with the size of its arguments on the stack.
struct TosExit {
    u32 function;
    u32 argument_bytes;
};
constexpr std::array<TosExit, 3> tos_exits{{{0x00, 2}, {0x4C, 4}, {0x31, 8}}};

/// Returns whether programmers commonly write the first opcode byte or word of `instruction` with a data directive.
bool is_usually_written_as_data(const assembler::isa::Instruction& instruction) {
    if (instruction.cpu == Cpu::m68000)
        return instruction.operation == assembler::isa::m68k::OperationCode::nop ||
               assembler::isa::m68k::is_line_a_call(instruction);
    // Old assemblers lack the undocumented instructions, which all have a prefix.
    if (assembler::isa::z80::has_prefix(instruction)) return true;
    // An opcode whose operand is patched at run time, or whose operand skips the next instruction.
    using enum assembler::isa::z80::Mnemonic;
    const auto& [first, second, third] = instruction.operands;
    if (instruction.operation == ld) {
        return second.kind == assembler::isa::OperandKind::immediate &&
               (first.registers == assembler::isa::z80::Registers::a ||
                first.registers == assembler::isa::z80::Registers::hl ||
                first.registers == assembler::isa::z80::Registers::de);
    }
    if (instruction.operation.is_one_of(cp, or_)) return first.kind == assembler::isa::OperandKind::immediate;
    if (instruction.operation == jp && instruction.condition == assembler::isa::Condition::zero) return true;
    return instruction.operation.is_one_of(jp, call) && instruction.target && !instruction.is_conditional;
}

/// Returns whether `instruction` is CLR.L -(SP).
bool is_zero_longword_push(const assembler::isa::Instruction& instruction) {
    if (instruction.operation != assembler::isa::m68k::OperationCode::clr || !instruction.may_store()) return false;
    const assembler::isa::DataAccess& store = instruction.accesses.back();
    return store.size == 4 && store.address.base == assembler::isa::m68k::Registers::sp &&
           store.address.mode == assembler::isa::AddressingMode::predecrement;
}

bool is_binary_include(std::string_view line) {
    const std::string statement = to_lower(line.substr(0, line.find_first_of(";\"'")));
    return std::ranges::any_of(std::array{"incbin", "inchob", "inctrd", "insert", "binary"},
                               [&](const char* word) { return statement.contains(word); });
}

std::string format_byte_count(i64 count) { return format_count(count, "byte"); }

std::string format_imbalance(i64 excess_bytes) {
    return excess_bytes > 0 ? format_byte_count(excess_bytes) + " pushed but not popped"
                            : format_byte_count(-excess_bytes) + " popped but not pushed";
}

}  // namespace

RuntimeChecker::RuntimeChecker(const SourceMap& map, const Machine& machine)
    : map_(&map),
      source_files_(map),
      rom_(machine.get_rom_range()),
      ram_end_(machine.get_ram_end()),
      initialised_(machine.get_initialised_ranges()),
      registers_(machine),
      video_(machine) {}

RuntimeChecker::ByteState RuntimeChecker::compute_initial_state(LinearAddress linear_address) const {
    const bool is_ram = linear_address < ram_end_ && !rom_.contains(linear_address);
    if (is_ram &&
        std::ranges::none_of(initialised_, [&](MemoryRange range) { return range.contains(linear_address); })) {
        return ByteState::uninitialized;
    }
    const linker::object::LineSpan* span = map_->find_line_span(linear_address);
    if (!span) return ByteState::initialized;
    if (!span->is_code) return ByteState::data;
    return linear_address == span->start ? ByteState::opcode : ByteState::operand;
}

void RuntimeChecker::set_byte_state(LinearAddress linear_address, ByteState state) {
    ByteState& stored_state = byte_states_[linear_address];
    if (undo_log_ && stored_state != state) undo_log_->emplace_back(linear_address, stored_state);
    stored_state = state;
    cache_.remove_instructions(linear_address);
}

void RuntimeChecker::mark_initialized(MemoryRange range) {
    for (u32 i = 0; i < range.size; ++i) set_byte_state(range.start + i, ByteState::initialized);
}

void RuntimeChecker::save_checkpoint() {
    undo_log_.emplace();
    findings_.clear();
}

void RuntimeChecker::restore_checkpoint() {
    for (; undo_log_ && !undo_log_->empty(); undo_log_->pop_back()) {
        const auto [linear_address, state] = undo_log_->back();
        byte_states_[linear_address] = state;
        cache_.set_flags(linear_address, 0);
    }
    cache_.remove_all_instructions();
    findings_.clear();
}

void RuntimeChecker::begin_run(const Machine& machine) {
    const u32 return_address = get_return_address_size(map_->get_cpu());
    for (u32 i = 0; i < return_address; ++i)
        set_byte_state(machine.translate_address(machine.get_sp() + i), ByteState::initialized);
    final_sp_ = machine.get_sp() + return_address;
    registers_.begin_run();
    video_.begin_run(machine);
    stack_.begin_run(machine);
    calls_.calls.clear();
    last_step_ = {.pc = machine.translate_address(machine.get_pc())};
    executed_zeros_ = {};
    // The machine's memory may have been restored, and `last_step_` has changed.
    cache_.remove_all_instructions();
    region_ = CodeRegion::program;
    is_executing_data_ = false;
    is_sp_changed_by_system_ = false;
    unmatched_return_.reset();
}

DiagnosticId RuntimeChecker::get_diagnostic_id(const Finding& finding) {
    switch (finding.fault) {
    case FaultKind::uninitialized_read: return diag::uninitialized_read;
    case FaultKind::rom_write: return diag::rom_write;
    case FaultKind::executes_data: return diag::executes_data;
    case FaultKind::stack_overwrites_code: return diag::stack_overwrites_code;
    case FaultKind::invalid_return: return finding.amount == 0 ? diag::invalid_return : diag::unbalanced_stack;
    case FaultKind::unbalanced_exit: return diag::unbalanced_stack;
    case FaultKind::interrupt_deadlock: return diag::interrupt_deadlock;
    case FaultKind::stale_register: return diag::register_changed_by_firmware;
    case FaultKind::snow: return diag::snow;
    case FaultKind::missing_stabiliser: return diag::missing_stabiliser;
    }
    std::unreachable();
}

/// Returns whether the line of `finding`, or its macro call, has the comment `ID-ok`.
bool RuntimeChecker::is_suppressed(const Finding& finding) {
    const linker::object::LineSpan* span = map_->find_line_span(finding.pc);
    if (!span) return false;
    const std::string marker = fmt::format("{}-ok", get_diagnostic_id(finding).name);
    return source_files_.get_line_text(span->source).contains(marker) ||
           (span->is_in_macro() && source_files_.get_line_text(span->expansion).contains(marker));
}

void RuntimeChecker::record_finding(const Finding& finding) {
    if (is_suppressed(finding)) return;
    const linker::object::LineSpan* span = map_->find_line_span(finding.pc);
    for (Finding& existing : findings_) {
        if (existing.fault != finding.fault) continue;
        const linker::object::LineSpan* existing_span = map_->find_line_span(existing.pc);
        if (existing.pc != finding.pc && !(span && existing_span && span->source == existing_span->source)) continue;
        if (finding.fault == FaultKind::uninitialized_read || finding.fault == FaultKind::rom_write) {
            existing.amount += finding.amount;
            existing.first_address = std::min(existing.first_address, finding.first_address);
            existing.last_address = std::max(existing.last_address, finding.last_address);
        }
        return;
    }
    if (findings_.size() < max_finding_count) findings_.push_back(finding);
}

/// Returns whether the data at `pc`, which execution has just reached, is intended as machine code.
bool RuntimeChecker::is_intended_code(LinearAddress pc, const Machine& machine) {
    const linker::object::LineSpan* span = map_->find_line_span(pc);
    const assembler::isa::Instruction last = decode_instruction(machine, map_->get_cpu(), last_step_.pc);
    const bool is_fall_through = last_step_.pc + last.size == pc && !last.is_call();
    if (is_binary_include(source_files_.get_line_text(span->source)))
        return map_->find_line_span(last_step_.pc) == span || (!is_fall_through && !unmatched_return_);

    const linker::object::LineSpan* next_code_span = span;
    while (next_code_span && !next_code_span->is_code)
        next_code_span = map_->find_line_span(next_code_span->start + next_code_span->size);
    const SourceMap::Label* label = map_->find_preceding_label(pc);
    const bool has_label = label && label->linear_address == span->start;
    const assembler::isa::Instruction instruction = decode_instruction(machine, map_->get_cpu(), pc);
    if (!next_code_span) return !has_label && instruction.is_barrier();
    // Unlabelled data between instructions can only be intended for execution.
    const bool is_between_instructions = map_->find_preceding_label(next_code_span->start - 1) == label;
    const bool is_nop_sled = !is_fall_through && instruction.operation == assembler::isa::z80::Mnemonic::nop &&
                             next_code_span->start == span->start + span->size;
    return is_between_instructions && (!has_label || is_nop_sled || is_usually_written_as_data(instruction));
}

bool RuntimeChecker::is_zero_word(const Machine& machine, LinearAddress address) {
    return machine.peek_byte(address) == 0 && machine.peek_byte(address + 1) == 0;
}

/// Detects execution of a cleared BSS in a program without source lines. The 68000 decodes zeros as `ori.b #0,d0`.
void RuntimeChecker::check_for_zeros(const Step& step, const Machine& machine) {
    constexpr u32 ori_size = 4, min_instruction_count = 16;
    if (!is_zero_word(machine, step.pc) || !is_zero_word(machine, step.pc + 2)) return;
    if (step.pc != last_step_.pc + ori_size || step.pc != executed_zeros_.start + executed_zeros_.size)
        executed_zeros_ = {step.pc, 0};
    executed_zeros_.size += ori_size;
    if (executed_zeros_.size < min_instruction_count * ori_size || std::exchange(is_executing_data_, true)) return;
    const LinearAddress first = executed_zeros_.start;
    record_finding({FaultKind::executes_data, first, first, first, 1, frame_});
}

void RuntimeChecker::check_execution(const Step& step, const Machine& machine) {
    ByteState current_state = get_byte_state(step.pc);
    if (current_state == ByteState::initialized && map_->get_cpu() == Cpu::m68000) check_for_zeros(step, machine);
    // Included binary code may be called, but execution must not fall through into it.
    if (current_state == ByteState::executable_binary && get_byte_state(last_step_.pc) == ByteState::opcode)
        current_state = ByteState::data;
    if (current_state != ByteState::data && current_state != ByteState::uninitialized) {
        if (current_state == ByteState::opcode) is_executing_data_ = false;
        unmatched_return_.reset();
        return;
    }
    if (is_executing_data_) return;
    // Data that follows accepted code in a data directive is accepted too.
    const ByteState previous_state = get_byte_state(last_step_.pc);
    if (current_state == ByteState::data &&
        (previous_state == ByteState::executable_data || previous_state == ByteState::executable_binary)) {
        set_byte_state(step.pc, previous_state);
    } else if (current_state == ByteState::data && is_intended_code(step.pc, machine)) {
        set_byte_state(step.pc, is_binary_include(source_files_.get_line_text(map_->find_line_span(step.pc)->source))
                                    ? ByteState::executable_binary
                                    : ByteState::executable_data);
    } else {
        is_executing_data_ = true;
        record_finding(unmatched_return_.value_or(Finding{FaultKind::executes_data, last_step_.pc, step.pc, step.pc,
                                                          current_state == ByteState::data ? 1 : 0, frame_}));
    }
    unmatched_return_.reset();
}

void RuntimeChecker::check_read(const Step& step, const MemoryAccess& access) {
    for (LinearAddress linear_address = access.address; linear_address < access.address + access.size;
         ++linear_address) {
        if (get_byte_state(linear_address) != ByteState::uninitialized) continue;
        const Finding finding{FaultKind::uninitialized_read, step.pc, linear_address, linear_address, 1, frame_};
        // The byte stays uninitialized, so that a read by another line is still reported.
        if (is_suppressed(finding)) continue;
        record_finding(finding);
        set_byte_state(linear_address, ByteState::initialized);
    }
}

void RuntimeChecker::check_write(const Step& step, const MemoryAccess& access, u32 sp_before) {
    const i32 pushed_bytes = stack_.get_signed_distance(sp_before, step.sp);
    for (LinearAddress linear_address = access.address; linear_address < access.address + access.size;
         ++linear_address) {
        if (rom_.contains(linear_address) && !rom_.contains(step.pc))
            record_finding({FaultKind::rom_write, step.pc, linear_address, linear_address, 1, frame_});
        // A push that overwrites only operand bytes is intentional self-modification.
        const ByteState old_state = get_byte_state(linear_address);
        const bool overwrites_code =
            old_state == ByteState::opcode || (old_state == ByteState::operand && is_call_or_exception(step.kind));
        if (overwrites_code && stack_.is_in_stack_range(step.sp, std::min(pushed_bytes, 64), linear_address)) {
            record_finding({FaultKind::stack_overwrites_code, rom_.contains(step.pc) ? last_step_.pc : step.pc,
                            linear_address, linear_address, 1, frame_});
        }
        set_byte_state(linear_address, ByteState::initialized);
    }
}

/// Returns the number of bytes on the stack beyond the return address of the innermost active call.
i32 RuntimeChecker::get_excess_stack_bytes(u32 sp) const {
    const auto& calls = calls_.calls;
    if (stack_.get_depth(sp) == 0 || std::ranges::contains(calls, sp, &CallRecord::entry_sp)) return 0;
    const bool on_this_stack = !calls.empty() && stack_.get_depth(calls.back().entry_sp) > 0 &&
                               std::abs(stack_.get_signed_distance(calls.back().entry_sp, sp)) <= stack_.get_depth(sp);
    return on_this_stack ? stack_.get_signed_distance(calls.back().entry_sp, sp) : stack_.get_depth(sp);
}

void RuntimeChecker::update_call_stack(const Step& step, u32 sp_before, LinearAddress next_pc) {
    if (const std::optional<CallRecord> call = calls_.track_step(step, sp_before, next_pc)) {
        is_sp_changed_by_system_ |= rom_.contains(step.pc) && !rom_.contains(next_pc) && call->return_sp != step.sp;
    } else if (step.kind == StepKind::subroutine_return && !rom_.contains(step.pc) && !is_executing_data_ &&
               stack_.get_signed_distance(step.sp, final_sp_) != 0) {
        unmatched_return_ =
            Finding{FaultKind::invalid_return, step.pc, next_pc, next_pc, get_excess_stack_bytes(sp_before), frame_};
    }
}

void RuntimeChecker::set_last_step(const StepBatch& batch, std::size_t index) {
    last_step_ = batch.steps[index];
    last_frame_ = frame_;
    sp_before_last_ = batch.get_sp_before(index);
}

void RuntimeChecker::check_step(const StepBatch& batch, std::size_t index, std::span<const MemoryAccess> accesses,
                                const Machine& machine) {
    const Step& step = batch.steps[index];
    const u32 sp_before = batch.get_sp_before(index);
    const bool in_program = !rom_.contains(step.pc);
    if (in_program && step.is_instruction()) {
        check_execution(step, machine);
        set_last_step(batch, index);
        for (std::size_t i = 0; step.kind == StepKind::trap && i < tos_exits.size(); ++i) {
            excess_bytes_at_trap_[i] = get_excess_stack_bytes(sp_before + tos_exits[i].argument_bytes);
        }
    }
    if (is_cache_enabled_ && step.is_instruction()) cache_instruction(step.pc, machine);
    // While the CPU executes data, its accesses are consequences of that fault and are not reported.
    for (const MemoryAccess& access : accesses) {
        if (access.kind == AccessKind::read) {
            if (in_program && !is_executing_data_) check_read(step, access);
            continue;
        }
        if (access.address == VideoFaultDetector::sync_mode_register) video_.add_frequency_write(index);
        is_executing_data_ ? mark_initialized({access.address, access.size}) : check_write(step, access, sp_before);
    }
    update_call_stack(step, sp_before, batch.get_pc_after(index));
    stack_.track_step(step, sp_before, machine);
    if (const auto origin = registers_.track_step(batch, index, accesses, machine); origin && !is_executing_data_) {
        record_finding({FaultKind::stale_register, origin->first_use.value_or(step.pc), origin->call_pc,
                        origin->call_pc, origin->unit, frame_});
    }
}

void RuntimeChecker::process_batch(const StepBatch& batch, const Machine& machine) {
    frame_ = batch.frame;
    if (is_cache_enabled_) {
        check_uncached_steps(batch, machine);
    } else {
        batch.for_each_step([&](std::size_t index, std::span<const MemoryAccess> accesses) {
            check_step(batch, index, accesses, machine);
        });
    }
    if (const auto pc = video_.detect_snow(batch, machine))
        record_finding({FaultKind::snow, *pc, 0, 0, video_.get_interrupt_register(machine), frame_});
    if (const auto pc = video_.detect_missing_stabiliser(batch, machine))
        record_finding({FaultKind::missing_stabiliser, *pc, 0, 0, 0, frame_});
}

void RuntimeChecker::check_exit(const Machine& machine) {
    i32 remaining_bytes = 0;
    if (last_step_.kind == StepKind::subroutine_return)
        remaining_bytes = stack_.get_signed_distance(final_sp_, last_step_.sp);
    if (last_step_.kind == StepKind::trap && !is_sp_changed_by_system_) {
        const u32 function = machine.peek_byte(machine.translate_address(sp_before_last_ + 1));
        for (std::size_t i = 0; i < tos_exits.size(); ++i) {
            if (tos_exits[i].function == function) remaining_bytes = excess_bytes_at_trap_[i];
        }
        // Programs commonly push the function number of Pterm0 with CLR.L instead of CLR.W.
        if (function == 0 && remaining_bytes == 2 &&
            is_zero_longword_push(decode_instruction(machine, map_->get_cpu(), last_step_.pc - 2)))
            remaining_bytes = 0;
    }
    if (remaining_bytes != 0)
        record_finding({FaultKind::unbalanced_exit, last_step_.pc, 0, 0, remaining_bytes, frame_});
}

void RuntimeChecker::end_run(const Machine& machine, StopReason stop) {
    const bool is_balanced = stack_.get_signed_distance(machine.get_sp(), final_sp_) == 0;
    if (unmatched_return_ && !is_balanced && stop != StopReason::returned) {
        if (stop == StopReason::crashed || stop == StopReason::exited || frame_ > unmatched_return_->frame + 1)
            record_finding(*unmatched_return_);
    } else if (stop == StopReason::exited) {
        check_exit(machine);
    }
    if (machine.is_deadlocked() && !is_executing_data_)
        record_finding({FaultKind::interrupt_deadlock, last_step_.pc, 0, 0, 0, last_frame_});
}

Diagnostic RuntimeChecker::to_diagnostic(const Finding& finding) const {
    const std::string first_text = map_->format_address_with_symbol(finding.first_address);
    const std::string range = finding.first_address == finding.last_address
                                  ? first_text
                                  : first_text + " to " + map_->format_address_with_symbol(finding.last_address);
    std::string message;
    switch (finding.fault) {
    case FaultKind::uninitialized_read:
        message = fmt::format("the instruction reads {} of uninitialized memory, {}", format_byte_count(finding.amount),
                              range);
        break;
    case FaultKind::rom_write: message = "the instruction writes to ROM at " + range; break;
    case FaultKind::executes_data:
        message = fmt::format("execution continues into {} at {}; check for a missing return or a wrong jump target",
                              finding.amount != 0 ? "data" : "uninitialized memory", first_text);
        break;
    case FaultKind::stack_overwrites_code:
        message =
            fmt::format("the stack overwrites code at {}; reserve more stack space or move the stack", first_text);
        break;
    case FaultKind::invalid_return:
        message =
            finding.amount == 0
                ? fmt::format("the instruction returns to {}, which is not the return address of any call", first_text)
                : fmt::format("the stack is unbalanced, with {}, so the instruction returns to {}",
                              format_imbalance(finding.amount), first_text);
        break;
    case FaultKind::interrupt_deadlock:
        message = "the CPU waits for an interrupt while interrupts are disabled; enable them before this instruction";
        break;
    case FaultKind::unbalanced_exit:
        message = "the stack is unbalanced at exit, with " + format_imbalance(finding.amount);
        break;
    case FaultKind::stale_register:
        message =
            fmt::format("the instruction uses {}, which a firmware call may have changed; save it across the call",
                        registers_.get_register_name(static_cast<unsigned>(finding.amount)));
        break;
    case FaultKind::snow:
        message = fmt::format(
            "the I register is ${:02X}, which points to contended memory and causes snow on a real "
            "Spectrum; use a value from $80 to $BF",
            finding.amount);
        break;
    case FaultKind::missing_stabiliser:
        message =
            "the line has both side borders open and no stabiliser, so a real ST may shift its bit planes; switch "
            "to high resolution at cycle 444 and back at cycle 456";
        break;
    }
    Diagnostic diagnostic = map_->make_diagnostic(finding.pc, fmt::format("{} (frame {})", message, finding.frame));
    diagnostic.id = get_diagnostic_id(finding);
    const bool has_related_line =
        finding.fault == FaultKind::executes_data || finding.fault == FaultKind::stack_overwrites_code;
    if (has_related_line && map_->find_line_span(finding.first_address)) {
        const char* note = finding.fault == FaultKind::stack_overwrites_code ? "the overwritten code is on this line"
                                                                             : "the executed data is on this line";
        diagnostic.notes.push_back(map_->make_diagnostic(finding.first_address, note, Severity::note));
    }
    if (finding.fault == FaultKind::stale_register)
        diagnostic.notes.push_back(map_->make_diagnostic(finding.first_address, "the call is here", Severity::note));
    return diagnostic;
}

std::vector<Diagnostic> RuntimeChecker::get_diagnostics() const {
    std::vector<Diagnostic> diagnostics;
    diagnostics.reserve(findings_.size());
    for (const Finding& finding : findings_) diagnostics.push_back(to_diagnostic(finding));
    return diagnostics;
}

}  // namespace wick::bench::debug
