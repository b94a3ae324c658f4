#include "assembler/engine/macro_expander.hpp"

#include "support/limits.hpp"
#include "support/text.hpp"

namespace wick::assembler::engine {
namespace {

/// The cost of parsing a line, in the units of ExpansionBudget.
constexpr i64 parse_cost = 8;
/// The limit for all passes is raised by the cost of parsing the sources this many times. Running a parsed line is much
/// cheaper.
constexpr i64 parse_allowance_factor = 3;

[[noreturn, gnu::noinline]] void fail_text_limit(const Reporter& reporter) {
    reporter.abort_assembly(diag::limit_exceeded,
                            fmt::format("the expanded text exceeds the limit of {} MiB", limits::expanded_text >> 20));
}

struct EmptyStatement final : Statement {
    void execute(FrontEnd&) const override {}
};
constexpr EmptyStatement empty_statement;

/// Returns whether `text`, the result of FrontEnd::substitute_text, is not `raw` itself.
bool is_substituted(std::string_view raw, std::string_view text) {
    return text.data() != raw.data() || text.size() != raw.size();
}

/// Assigns a value to a variable, and restores the previous value at the end of the scope.
template <typename T>
class ScopedValue {
public:
    ScopedValue(T& variable, T value) : variable_(variable), previous_value_(std::exchange(variable, value)) {}
    ScopedValue(const ScopedValue&) = delete;
    ScopedValue& operator=(const ScopedValue&) = delete;
    ~ScopedValue() { variable_ = previous_value_; }

private:
    T& variable_;
    T previous_value_;
};

}  // namespace

/// Wraps a statement with the substituted text from which it was parsed, for diagnostics and the listing.
class MacroExpander::SubstitutedStatement final : public Statement {
public:
    SubstitutedStatement(MacroExpander& expander, std::string_view text, const Statement* inner)
        : expander_(expander), text_(text), inner_(inner) {}

    void execute(FrontEnd& front_end) const override {
        expander_.set_substituted_text(text_);
        inner_->execute(front_end);
    }

private:
    MacroExpander& expander_;
    std::string_view text_;
    const Statement* inner_;
};

/// Keeps the scratch arena alive for a scope. The outermost scope clears the arena on entry.
class MacroExpander::ScratchScope {
public:
    explicit ScratchScope(MacroExpander& expander) : expander_(expander) {
        if (expander.scratch_scope_count_++ == 0) expander.scratch_arena_.clear();
    }
    ScratchScope(const ScratchScope&) = delete;
    ScratchScope& operator=(const ScratchScope&) = delete;
    ~ScratchScope() { --expander_.scratch_scope_count_; }

private:
    MacroExpander& expander_;
};

void MacroExpander::begin_pass() {
    for (const Macro& macro : macros_) macro.name->macro = nullptr;
    macros_.clear();
    conditionals_.clear();
    parse_state_ = call_count_ = 0;
    unique_line_count_ = 0;
    earlier_pass_cost_ += pass_limit_ - budget_.remaining;
    budget_.remaining = pass_limit_ = std::min(statement_limit_ + source_allowance_,
                                               limits::total_expansion_factor * statement_limit_ +
                                                   parse_allowance_factor * source_allowance_ - earlier_pass_cost_);
    arena_ = &persistent_arena_;
    parser_.begin_line({}, persistent_arena_);
}

void MacroExpander::fail_expansion_limit() const {
    const bool is_pass_limit = pass_limit_ == statement_limit_ + source_allowance_;
    reporter_.abort_assembly(
        diag::limit_exceeded,
        fmt::format("the source exceeds the expansion limit of {} statements {}; raise it with --limit statements=N",
                    format_number(statement_limit_ * (is_pass_limit ? 1 : limits::total_expansion_factor)),
                    is_pass_limit ? "in a pass" : "in all passes"));
}

void MacroExpander::set_substituted_text(std::string_view substituted) {
    top_frame_->substituted_text = substituted;
    if (listing_ != nullptr) listing_->set_text(substituted);
}

int MacroExpander::get_next_depth() const {
    if (depth_ >= limits::nesting_depth) {
        reporter_.abort_assembly(diag::limit_exceeded,
                                 fmt::format("nested includes, macro calls and repeats exceed the depth limit of {}",
                                             limits::nesting_depth));
    }
    return depth_ + 1;
}

void MacroExpander::run_frame(Frame& frame) {
    frame.parent = top_frame_;
    frame.outer_conditional_count = conditionals_.size();
    const ScopedValue depth_scope(depth_, get_next_depth());
    const ScopedValue frame_scope(top_frame_, &frame);
    while (frame.next_index < frame.end_index && !frame.has_exited) {
        try {
            run_lines(frame);
        } catch (const Error& error) {
            reporter_.add_diagnostic(error);
        }
    }
    if (conditionals_.size() > frame.outer_conditional_count && !frame.has_exited) {
        reporter_.add_diagnostic_at_line(Severity::error, diag::unclosed_block, conditionals_.back().source,
                                         "the conditional block is never closed; add ENDIF");
    }
    conditionals_.resize(frame.outer_conditional_count);
}

inline void MacroExpander::charge_parse(std::size_t text_size) {
    charge_statements(parse_cost + depth_ / 16 + static_cast<i64>(text_size / 4));
    if (persistent_arena_.size() + scratch_arena_.size() > limits::expanded_text) fail_text_limit(reporter_);
}

inline void MacroExpander::cache_statement(Frame& frame, const Statement* statement) {
    parser::Source& source = *frame.source;
    source.lines[frame.line_index].statement = statement;
    if (source.get_parse_state(frame.line_index) != parse_state_)
        source.set_parse_state(frame.line_index, parse_state_);
}

/// Charges for parsing `text`, the substitution of the line `raw`. Returns it with the lifetime of `arena`.
std::string_view MacroExpander::store_text(std::string_view raw, std::string_view text, parser::Arena& arena) {
    charge_parse(std::max(raw.size(), text.size()));
    if (is_substituted(raw, text)) set_substituted_text(text = arena.copy(text));
    return text;
}

/// Returns the shared statement for `key`, or else parses `text` into `arena`. The result is never null.
[[gnu::always_inline]] inline const Statement* MacroExpander::parse_statement(std::string_view text,
                                                                              const parser::StatementCache::Key& key,
                                                                              bool is_continuation,
                                                                              parser::Arena& arena) {
    arena_ = &arena;
    parser_.begin_line(text, arena);
    const Statement* statement = is_continuation ? nullptr : statement_cache_.find_statement(key, parse_state_);
    if (statement != nullptr) return statement;
    const u64 diagnostic_count = reporter_.get_reported_count();
    is_statement_shared_ = false;
    statement = front_end_.parse_line(text, is_continuation);
    if (statement == nullptr) return &empty_statement;
    if (is_statement_shared_ && !is_continuation && &arena == &persistent_arena_ &&
        reporter_.get_reported_count() == diagnostic_count)
        statement_cache_.store_statement(key, parse_state_, statement);
    return statement;
}

const Statement* MacroExpander::parse_statement(std::string_view text, bool is_continuation, parser::Arena& arena) {
    return parse_statement(text, statement_cache_.make_key(text), is_continuation, arena);
}

/// Handles the most common case itself: a line that substitution does not change.
[[gnu::always_inline]] inline void MacroExpander::parse_and_run_line(Frame& frame) {
    const parser::Source& source = *frame.source;
    const std::string_view raw = source.get_segment_text(frame.line_index);
    ReusePolicy reuse = ReusePolicy::always;
    const u64 diagnostic_count = reporter_.get_reported_count();
    const std::string_view text = front_end_.substitute_text(raw, reuse);
    if (reuse != ReusePolicy::always || is_substituted(raw, text)) [[unlikely]]
        return parse_and_run_substituted_line(frame, raw, text, reuse, diagnostic_count);
    charge_parse(raw.size());
    const Statement* statement = parse_statement(raw, lookahead_.get_key(source, frame.line_index),
                                                 source.lines[frame.line_index].is_continuation, persistent_arena_);
    if (reporter_.get_reported_count() == diagnostic_count) cache_statement(frame, statement);
    statement->execute(front_end_);
}

/// `diagnostic_count` is the number of diagnostics before `raw` was substituted.
[[gnu::noinline]] void MacroExpander::parse_and_run_substituted_line(Frame& frame, std::string_view raw,
                                                                     std::string_view text, ReusePolicy reuse,
                                                                     u64 diagnostic_count) {
    const bool is_continuation = frame.source->lines[frame.line_index].is_continuation;
    if (reuse == ReusePolicy::never) return run_unique_line(raw, text, is_continuation);
    Frame* call = reuse == ReusePolicy::same_arguments ? frame.call : nullptr;
    parser::Arena& arena = call == nullptr || call->is_persistent ? persistent_arena_ : scratch_arena_;
    text = store_text(raw, text, arena);
    const Statement* statement = parse_statement(text, is_continuation, arena);
    if (is_substituted(raw, text)) statement = arena.make<SubstitutedStatement>(*this, text, statement);
    if (reporter_.get_reported_count() == diagnostic_count && call != nullptr) {
        call->parsed_lines[frame.line_index - call->macro->body.first] = {statement, parse_state_};
    } else if (reporter_.get_reported_count() == diagnostic_count) {
        cache_statement(frame, statement);
    }
    statement->execute(front_end_);
}

/// Runs a line whose text differs each time that it runs in a pass. It is not parsed again if the line at the same
/// position in an earlier pass had the same text.
void MacroExpander::run_unique_line(std::string_view raw, std::string_view text, bool is_continuation) {
    const std::size_t index = unique_line_count_++;
    if (index < unique_lines_.size()) {
        const UniqueLine& line = unique_lines_[index];
        if (line.statement != nullptr && line.parse_state == parse_state_ && line.is_continuation == is_continuation &&
            std::string_view(line.text, line.text_size) == text) {
            charge_statements(2 + text.size() / 16);
            set_substituted_text({line.text, line.text_size});
            return line.statement->execute(front_end_);
        }
    } else if (index == unique_lines_.size() && text.data() != raw.data() &&
               persistent_arena_.size() < limits::expanded_text / 8) {
        UniqueLine& line = unique_lines_.emplace_back();
        const u64 diagnostic_count = reporter_.get_reported_count();
        text = store_text(raw, text, persistent_arena_);
        const Statement* statement = parse_statement(text, is_continuation, persistent_arena_);
        if (reporter_.get_reported_count() == diagnostic_count)
            line = {statement, text.data(), static_cast<u32>(text.size()) & 0x7FFFFFFF, is_continuation, parse_state_};
        return statement->execute(front_end_);
    }
    const ScratchScope scratch_scope(*this);
    parse_statement(store_text(raw, text, scratch_arena_), is_continuation, scratch_arena_)->execute(front_end_);
}

void MacroExpander::run_lines(Frame& frame) {
    // Lines and statements are prefetched this many lines ahead. A shared statement may be anywhere in the arena.
    constexpr u32 line_distance = 96, statement_distance = 24;
    const parser::Source& source = *frame.source;
    const parser::Line* const lines = source.lines.data();
    while (frame.next_index < frame.end_index && !frame.has_exited) {
        const u32 index = frame.line_index = frame.next_index++;
        if (index + line_distance < frame.end_index) {
            __builtin_prefetch(&lines[index] + line_distance);
            __builtin_prefetch((&lines[index] + statement_distance)->statement);
        }
        frame.substituted_text = {};
        charge_statements(1);
        if (line_callback) [[unlikely]]
            line_callback();
        section_writer_.mark_statement_start();
        if (listing_ != nullptr) listing_->add_line(frame, index);

        ParsedLine parsed{lines[index].statement, source.get_parse_state(index)};
        if (frame.call != nullptr && (parsed.statement == nullptr || parsed.parse_state != parse_state_)) {
            parsed = frame.call->parsed_lines[index - frame.call->macro->body.first];
        }
        if (parsed.statement != nullptr && parsed.parse_state == parse_state_) {
            parsed.statement->execute(front_end_);
        } else {
            parse_and_run_line(frame);
        }
    }
}

void MacroExpander::run_text(std::string_view text, bool is_continuation) {
    const ScratchScope scratch_scope(*this);
    const ScopedValue depth_scope(depth_, get_next_depth());
    const ScopedValue text_scope(top_frame_->substituted_text, top_frame_->substituted_text);
    ReusePolicy ignored = ReusePolicy::always;
    section_writer_.mark_statement_start();
    if (listing_ != nullptr) listing_->add_line(*top_frame_, top_frame_->line_index);
    try {
        text = store_text({}, front_end_.substitute_text(text, ignored), scratch_arena_);
        parse_statement(text, is_continuation, scratch_arena_)->execute(front_end_);
    } catch (const Error& error) {
        reporter_.add_diagnostic(error);
    }
}

void MacroExpander::split_source(parser::Source& source) {
    front_end_.split_lines(source);
    statement_cache_.reserve_lines(source.lines.size());
    // The increase is capped, because a macro can include one file under an unlimited number of path spellings.
    const i64 increase = std::min(2 * parse_cost * std::ssize(source.lines) + std::ssize(source.get_text()) / 2,
                                  5 * limits::expansion - source_allowance_);
    source_allowance_ += increase;
    pass_limit_ += increase;
    budget_.remaining += increase;
}

void MacroExpander::include_source(parser::Source& source) {
    if (include_depth_ >= limits::include_depth) {
        reporter_.abort_assembly(diag::limit_exceeded,
                                 fmt::format("nested includes exceed the depth limit of {}", limits::include_depth));
    }
    if (!std::exchange(source.is_split, true)) split_source(source);
    const ScopedValue depth_scope(include_depth_, include_depth_ + 1);
    Frame frame{.kind = Frame::Kind::file, .source = &source, .end_index = static_cast<u32>(source.lines.size())};
    run_frame(frame);
}

parser::BlockRole MacroExpander::get_block_role(u32 index) {
    parser::Line& line = top_frame_->source->lines[index];
    if (line.block_role == parser::BlockRole::unclassified) {
        line.block_role = front_end_.classify_line(top_frame_->source->get_segment_text(line), line.is_continuation);
    }
    return line.block_role;
}

void MacroExpander::skip_lines(u32 end) {
    charge_statements((end - top_frame_->next_index + 3) / 4);
    if (listing_ != nullptr && top_frame_->kind == Frame::Kind::file) {
        for (u32 index = top_frame_->next_index; index < end; ++index) listing_->add_line(*top_frame_, index);
    }
    top_frame_->next_index = end;
}

void MacroExpander::skip_branch() {
    u32 index = top_frame_->next_index;
    for (int depth = 0; index < top_frame_->end_index; ++index) {
        const parser::BlockRole role = get_block_role(index);
        if (role == parser::BlockRole::begin_if) ++depth;
        if (role == parser::BlockRole::next_branch && depth == 0) break;
        if (role == parser::BlockRole::end_if && depth-- == 0) break;
    }
    skip_lines(top_frame_->skip_end_index = index);
}

MacroExpander::OpenConditional& MacroExpander::get_open_conditional() {
    if (conditionals_.size() == top_frame_->outer_conditional_count)
        fail(diag::unmatched_directive, "the directive has no matching IF");
    return conditionals_.back();
}

void MacroExpander::begin_if(bool condition) {
    conditionals_.push_back({top_frame_->get_source_line(), false});
    enter_branch(condition);
}

bool MacroExpander::begin_next_branch() {
    if (!get_open_conditional().has_taken_branch) return true;
    skip_branch();
    return false;
}

void MacroExpander::enter_branch(bool condition) {
    conditionals_.back().has_taken_branch = condition;
    if (!condition) skip_branch();
}

void MacroExpander::end_if() {
    get_open_conditional();
    conditionals_.pop_back();
}

BlockBody MacroExpander::read_block_body(parser::BlockRole opening_role) {
    const bool is_macro = opening_role == parser::BlockRole::macro;
    const auto has_role = [&](parser::BlockRole role, parser::BlockRole macro_role, parser::BlockRole repeat_role) {
        return (role == macro_role && (is_macro || shares_block_terminators)) ||
               (role == repeat_role && (!is_macro || shares_block_terminators));
    };
    u32 last = top_frame_->next_index;
    for (int depth = 0; last < top_frame_->end_index; ++last) {
        const parser::BlockRole role = get_block_role(last);
        if (has_role(role, parser::BlockRole::macro, parser::BlockRole::repeat)) ++depth;
        if (has_role(role, parser::BlockRole::end_macro, parser::BlockRole::end_repeat) && depth-- == 0) break;
    }
    return read_block_through(last, is_macro ? "ENDM" : "ENDR");
}

BlockBody MacroExpander::read_block_through(u32 last, std::string_view closing_directive) {
    const BlockBody body{top_frame_->source, top_frame_->next_index, last + 1};
    if (last == top_frame_->end_index) {
        // The rest of the file is not assembled, so any further error would be a consequence of this error.
        reporter_.abort_assembly(diag::unclosed_block,
                                 fmt::format("the block is never closed; add {}", closing_directive));
    }
    skip_lines(body.end);
    return body;
}

void MacroExpander::check_repeat_count(i64 count) const {
    if (count > statement_limit_) {
        fail(diag::limit_exceeded,
             "{} iterations exceed the expansion limit of {} statements; raise it with --limit statements=N",
             format_number(count), format_number(statement_limit_));
    }
}

bool MacroExpander::run_body(const BlockBody& body, i64 counter, Frame* call) {
    charge_statements(2);
    Frame frame{.kind = Frame::Kind::repeat,
                .source = body.source,
                .next_index = body.first,
                .end_index = body.end,
                .call = call,
                .counter = counter};
    run_frame(frame);
    return !frame.has_exited;
}

const Macro& MacroExpander::define_macro(Macro macro) {
    budget_.charge(16 + 8 * macro.parameters.size());
    macro.source = top_frame_->get_source_line();
    const Macro& stored_macro = macros_.emplace_back(std::move(macro));
    stored_macro.name->macro = &stored_macro;
    return stored_macro;
}

CallSite MacroExpander::make_call_site(const std::vector<std::string_view>& arguments, std::string_view size_suffix) {
    return {arena_->copy(arguments), size_suffix, arena_ == &persistent_arena_};
}

void MacroExpander::call_macro(const Macro& macro, const CallSite& site) {
    if (macro_depth_ >= limits::macro_depth) {
        reporter_.abort_assembly(
            diag::limit_exceeded,
            fmt::format("nested macro calls exceed the depth limit of {}; check '{}' for infinite recursion",
                        limits::macro_depth, macro.name->text));
    }
    const BlockBody& body = macro.body;
    const u32 line_count = body.end - body.first;
    Frame frame{.kind = Frame::Kind::macro,
                .source = body.source,
                .next_index = body.first,
                .end_index = body.end,
                .macro = &macro,
                .call_site = &site,
                .is_persistent = site.is_persistent && macro.captured_arguments.empty(),
                .call_number = ++call_count_};
    frame.call = &frame;

    std::optional<ScratchScope> scratch_scope;
    if (!frame.is_persistent) {
        scratch_scope.emplace(*this);
        frame.parsed_lines = scratch_arena_.make_array<ParsedLine>(line_count).data();
    } else {
        const parser::Line* first = &body.source->lines[body.first];
        if (std::exchange(site.body, first) != first)
            site.parsed_lines = persistent_arena_.make_array<ParsedLine>(line_count).data();
        frame.parsed_lines = site.parsed_lines;
    }
    charge_statements(3 + line_count / 8 + depth_ / 16);
    const ScopedValue depth_scope(macro_depth_, macro_depth_ + 1);
    run_frame(frame);
}

Frame* MacroExpander::find_innermost_frame(Frame::Kind kind) const {
    budget_.charge(depth_ / 16);
    Frame* frame = top_frame_;
    while (frame != nullptr && frame->kind != kind) frame = frame->parent;
    return frame;
}

bool MacroExpander::exit_frame(Frame::Kind kind) {
    const Frame* last = find_innermost_frame(kind);
    if (last == nullptr) return false;
    for (Frame* frame = top_frame_; frame != last->parent; frame = frame->parent) frame->has_exited = true;
    return true;
}

void MacroExpander::exit_all_frames() {
    for (Frame* frame = top_frame_; frame != nullptr; frame = frame->parent) frame->has_exited = true;
}

}  // namespace wick::assembler::engine
