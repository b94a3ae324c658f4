#include "assembler/engine/scheduler.hpp"

#include <algorithm>
#include <limits>

#include "assembler/engine/assembler.hpp"
#include "assembler/engine/schedule_planner.hpp"
#include "support/message_format.hpp"
#include "support/text.hpp"

namespace wick::assembler::engine {

/// The parts of a block. Each part but the prologue starts with its directive.
struct ScheduleLayout {
    BlockBody prologue;
    std::vector<BlockBody> slots;
    BlockBody work;
    BlockBody end;
};

namespace {

constexpr std::string_view slot_directive = "SCHEDULE_AT", work_directive = "SCHEDULE_WORK",
                           end_directive = "SCHEDULE_END", assume_directive = "SCHEDULE_ASSUME";

/// Returns whether the line `text`, which may start with a label, has the operation `directive`.
bool has_directive(std::string_view text, std::string_view directive) {
    const bool may_have_label = !text.empty() && !is_blank(text.front()) && text.front() != '*';
    for (int word_index = 0; word_index < (may_have_label ? 2 : 1); ++word_index) {
        text.remove_prefix(std::min(text.find_first_not_of(" \t:."), text.size()));
        const std::string_view word = text.substr(0, text.find_first_of(" \t:;("));
        if (equals_ignoring_case(word, directive)) return true;
        text.remove_prefix(word.size());
    }
    return false;
}

ScheduleLayout split_schedule_block(const BlockBody& body) {
    parser::Source& source = *body.source;
    const u32 end_index = body.end - 1;
    ScheduleLayout layout{.prologue = {&source, body.first, end_index},
                          .work = {&source, end_index, end_index},
                          .end = {&source, end_index, body.end}};
    for (u32 index = body.first; index < layout.work.first; ++index) {
        const std::string_view text = source.get_segment_text(source.lines[index]);
        const bool is_slot = has_directive(text, slot_directive);
        if (!is_slot && !has_directive(text, work_directive)) continue;
        (layout.slots.empty() ? layout.prologue : layout.slots.back()).end = index;
        (is_slot ? layout.slots.emplace_back() : layout.work) = {&source, index, end_index};
    }
    return layout;
}

void check_block_options(const Scheduler::BlockOptions& options, Cpu cpu, std::size_t slots_per_line) {
    if (slots_per_line == 0) fail(diag::invalid_schedule, "the block has no template; add {} CYCLE", slot_directive);
    if (options.line_length < 1 || options.line_length > max_schedule_cycles) {
        fail(diag::invalid_schedule, "the line length must be from 1 to {} cycles, not {}",
             format_number(max_schedule_cycles), options.line_length);
    }
    if (cpu == Cpu::m68000 && options.line_length % 4 != 0)
        fail(diag::invalid_schedule, "the line length must be a multiple of 4 cycles, not {}", options.line_length);
    const i64 max_line_count =
        std::min(max_schedule_cycles / options.line_length, max_schedule_slot_count / static_cast<i64>(slots_per_line));
    if (options.line_count < 0 || options.line_count > max_line_count) {
        fail(diag::invalid_schedule, "the line count must be from 0 to {}, not {}", format_number(max_line_count),
             options.line_count);
    }
}

void emit_padding(Assembler& assembler, const Padding& padding) {
    SectionWriter& output = assembler.section_writer;
    const auto emit_code = [&](i64 count, std::initializer_list<u8> code) {
        output.emit_repeated(count, {code.begin(), code.size()}, ContentKind::code);
    };
    if (assembler.cpu == Cpu::m68000) {
        emit_code(padding.nop_count, {0x4E, 0x71});
        return emit_code(padding.has_final_instruction ? 1 : 0, {0xC1, 0x40});
    }
    emit_code(padding.nop_count, {0x00});
    emit_code(padding.branch_pair_count, {0x28, 0x00, 0x20, 0x00});
    if (!padding.has_final_instruction) return;
    u8* jump = output.emit(3, ContentKind::code);
    jump[0] = 0xC3;
    output.store_value(jump + 1, output.get_current_address(), word_field, 0);
}

}  // namespace

/// Assembles one block according to a plan, and records its code for the next plan.
class Scheduler::Block {
public:
    Block(Scheduler& scheduler, const BlockOptions& options, ScheduleLayout layout, SchedulePlan plan)
        : scheduler_(scheduler),
          assembler_(scheduler.assembler_),
          options_(options),
          layout_(std::move(layout)),
          plan_(std::move(plan)),
          frame_(*assembler_.expander.get_current_frame()),
          input_{.source = frame_.get_source_line(),
                 .line_length = options.line_length,
                 .line_count = options.line_count,
                 .allows_absolute_jumps = options.allows_absolute_jumps,
                 .initial_clock = {assembler_.cpu},
                 .slots_per_line = layout_.slots.size()},
          section_index_(assembler_.section_writer.get_section_index()) {
        if (plan_.size() < 2 || (plan_.size() - 1) % input_.slots_per_line != 0) {
            // Without a plan, the template is assembled only to measure it. Its first line is often atypical.
            const auto line_count = static_cast<std::size_t>(options.line_count != 0 ? options.line_count : 2);
            plan_.assign(line_count * input_.slots_per_line + 1, {});
        }
        skip_emitted_code();
        scheduler_.block_ = this;
        assembler_.expander.line_callback = [this] { handle_line(); };
    }
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block() {
        assembler_.expander.line_callback = nullptr;
        scheduler_.block_ = nullptr;
    }

    /// Assembles the block, and returns the plan for the code that it emitted. Throws ScheduleError.
    SchedulePlan assemble_and_plan() {
        const Frame* repeat = assembler_.expander.find_innermost_frame(Frame::Kind::repeat);
        const i64 outer_counter = repeat == nullptr ? -1 : repeat->counter;
        std::vector<ScheduledStatement> prologue;
        run_part(layout_.prologue, assume_directive, outer_counter, prologue);
        run_due_slots(0);
        run_part(layout_.work, work_directive, outer_counter, input_.work);
        run_due_slots(std::numeric_limits<std::size_t>::max());
        run_part(layout_.end, end_directive, outer_counter, prologue);

        if (!prologue.empty()) {
            throw ScheduleError{diag::invalid_schedule, prologue.front().source,
                                fmt::format("the code must follow {} or {}", slot_directive, work_directive)};
        }
        if (assembler_.section_writer.get_section_index() != section_index_)
            throw ScheduleError{diag::invalid_schedule, input_.source,
                                "the block must end in the section and at the origin where it starts"};
        // A SCHEDULE_AT that failed has reported its error.
        if (std::ranges::contains(input_.slots, -1, &TemplateSlot::cycle)) return plan_;
        return plan_schedule(input_);
    }

    const SchedulePlan& get_applied_plan() const { return plan_; }

    void assume_address(unsigned number, u32 address) {
        if (expected_directive_ != assume_directive)
            fail(diag::unmatched_directive, "{} must precede the first {}", assume_directive, slot_directive);
        input_.initial_clock.device_addresses[number] = address;
    }

    /// Throws Error unless `directive` starts the part that is running.
    void accept_directive(std::string_view directive) {
        if (expected_directive_ != directive) {
            fail(diag::unmatched_directive,
                 "{} is out of order or in a macro; write each {}, then one {}, then {}, directly in the block",
                 directive, slot_directive, work_directive, end_directive);
        }
        expected_directive_ = {};
    }

    void begin_slot(Cycles cycle) {
        accept_directive(slot_directive);
        if (cycle < 0 || cycle >= input_.line_length)
            fail(diag::invalid_schedule, "the cycle must be from 0 to {}, not {}", input_.line_length - 1, cycle);
        if (assembler_.cpu == Cpu::m68000 && cycle % 2 != 0)
            fail(diag::invalid_schedule, "the cycle must be even on the 68000, not {}", cycle);
        input_.slots.back().cycle = cycle;
        input_.slots.back().source = statement_source_;
        const std::size_t index = input_.slots.size() - 1;
        pad_gap(plan_[index].padding, fmt::format("line {}: {} cycles of padding", index / input_.slots_per_line,
                                                  plan_[index].padding.cycles));
    }

    void end_block() {
        accept_directive(end_directive);
        const auto line_count = static_cast<i64>((plan_.size() - 1) / input_.slots_per_line);
        Cycles padding_cycles = 0;
        for (const ScheduleGap& gap : plan_) padding_cycles += gap.padding.cycles;
        pad_gap(plan_.back().padding,
                fmt::format("{} cycles of padding; in {}, {} of {} cycles are padding", plan_.back().padding.cycles,
                            format_count(line_count, "line"), format_number(padding_cycles),
                            format_number(line_count * input_.line_length)));
    }

private:
    void pad_gap(const Padding& padding, std::string_view listing_comment) {
        if (Listing* listing = assembler_.get_listing()) listing->append_comment(listing_comment);
        emit_padding(assembler_, padding);
        skip_emitted_code();
    }

    /// Runs `body`, and appends the statements that it emits to `statements`.
    void run_part(const BlockBody& body, std::string_view directive, i64 counter,
                  std::vector<ScheduledStatement>& statements) {
        std::vector<ScheduledStatement>* const outer_statements = std::exchange(statements_, &statements);
        expected_directive_ = directive;
        assembler_.expander.run_body(body, counter, frame_.call);
        record_statement();
        statements_ = outer_statements;
    }

    /// Runs the template slots that the plan puts after the first `work_count` statements of the work.
    void run_due_slots(std::size_t work_count) {
        for (std::size_t index = input_.slots.size(); index + 1 < plan_.size() && plan_[index].work_end <= work_count;
             ++index) {
            const auto line_index = static_cast<i64>(index / input_.slots_per_line);
            if (options_.set_line_index) options_.set_line_index(line_index);
            run_part(layout_.slots[index % input_.slots_per_line], slot_directive, line_index,
                     input_.slots.emplace_back().statements);
        }
    }

    /// Runs before each line of the block. Slots follow a statement at once, so a label stays with the next statement.
    void handle_line() {
        // The slots after the last statement wait for the end of the work, whose last lines may use `$`.
        if (record_statement() && statements_ == &input_.work && input_.work.size() < plan_.back().work_end)
            run_due_slots(input_.work.size());
        statement_source_ = assembler_.expander.get_current_frame()->get_source_line();
    }

    /// Records the code that the previous line emitted. Returns false if there is none.
    bool record_statement() {
        const SectionWriter& output = assembler_.section_writer;
        if (output.get_section_index() != section_index_) return false;
        const bool has_read_address = assembler_.get_address_read_count() != address_read_count_;
        const ByteView code =
            ByteView(output.get_current_section().bytes).first(output.get_position()).subspan(position_);
        skip_emitted_code();
        if (code.empty()) {
            if (has_read_address && !statements_->empty()) statements_->back().is_joined_to_next = true;
            return false;
        }
        assembler_.expander.charge_statements(32 + 16 * code.size());
        statements_->push_back({Bytes(code.begin(), code.end()), statement_source_, has_read_address});
        return true;
    }

    void skip_emitted_code() {
        position_ = assembler_.section_writer.get_position();
        address_read_count_ = assembler_.get_address_read_count();
    }

    Scheduler& scheduler_;
    Assembler& assembler_;
    const BlockOptions& options_;
    ScheduleLayout layout_;
    SchedulePlan plan_;
    const Frame& frame_;  ///< the frame of SCHEDULE_START
    ScheduleInput input_;
    u32 section_index_;

    std::vector<ScheduledStatement>* statements_ = nullptr;  ///< of the part that is running
    std::string_view expected_directive_;
    linker::object::SourceLine statement_source_;
    u32 position_ = 0;  ///< the section offset after the last recorded statement
    u64 address_read_count_ = 0;
};

void Scheduler::run_block(const BlockOptions& options) {
    if (block_ != nullptr) fail(diag::unmatched_directive, "SCHEDULE_START blocks cannot be nested");
    ScheduleLayout layout = split_schedule_block(assembler_.expander.read_block_until(
        [](std::string_view text) { return has_directive(text, end_directive); }, end_directive));
    check_block_options(options, assembler_.cpu, layout.slots.size());
    if (!assembler_.section_writer.get_current_section().has_contents())
        fail(diag::invalid_schedule, "the block must be in a section that holds code");

    if (block_count_ == plans_.size()) plans_.emplace_back();
    SchedulePlan& stored_plan = plans_[block_count_++];
    Block block(*this, options, std::move(layout), stored_plan);
    try {
        stored_plan = block.assemble_and_plan();
        if (stored_plan != block.get_applied_plan()) assembler_.request_pass("the schedule changes in every pass");
    } catch (const ScheduleError& error) {
        assembler_.reporter.add_diagnostic_at_line(Severity::error, error.id, error.source, error.message);
        assembler_.reporter.add_note(error.note_source, error.note);
    }
}

Scheduler::Block& Scheduler::get_block(std::string_view directive) const {
    if (block_ == nullptr) fail(diag::unmatched_directive, "{} has no matching SCHEDULE_START", directive);
    return *block_;
}

void Scheduler::assume_address(unsigned number, u32 address) {
    get_block(assume_directive).assume_address(number, address);
}
void Scheduler::begin_slot(Cycles cycle) { get_block(slot_directive).begin_slot(cycle); }
void Scheduler::begin_work() { get_block(work_directive).accept_directive(work_directive); }
void Scheduler::end_block() { get_block(end_directive).end_block(); }

}  // namespace wick::assembler::engine
