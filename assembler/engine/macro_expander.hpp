#pragma once

#include <deque>
#include <functional>

#include "assembler/engine/section_writer.hpp"
#include "assembler/parser/line_lookahead.hpp"

namespace wick::assembler::engine {

/// Expands includes, conditionals, repeats and macros, and runs the resulting lines. A line is parsed only if it has no
/// reusable statement.
class MacroExpander {
public:
    MacroExpander(FrontEnd& front_end, parser::ExpressionParser& parser, const parser::NameTable& names,
                  SectionWriter& section_writer, Reporter& reporter, Listing* listing, parser::ExpansionBudget& budget,
                  Frame*& top_frame, i64 statement_limit)
        : front_end_(front_end),
          parser_(parser),
          section_writer_(section_writer),
          reporter_(reporter),
          listing_(listing),
          budget_(budget),
          top_frame_(top_frame),
          statement_limit_(statement_limit),
          lookahead_(statement_cache_, names) {}

    void begin_pass();
    /// Runs the lines of `source`.
    void include_source(parser::Source& source);
    /// Runs `text`, one line that a script generated, as part of the current line.
    void run_text(std::string_view text, bool is_continuation);

    // Functions for FrontEnd::parse_line.

    /// Returns the arena for the statement being parsed and for all data that it points to. It differs between lines.
    parser::Arena& get_arena() { return *arena_; }
    /// Lets other lines with the same StatementCache::Key use the statement being parsed, unless its parse reports a
    /// diagnostic.
    void share_statement() { is_statement_shared_ = true; }
    CallSite make_call_site(const std::vector<std::string_view>& arguments, std::string_view size_suffix = {});
    /// Sets the parse state: a hash of all settings that affect parsing, such as defines and register aliases. A
    /// statement is reused only under the state in which it was parsed, so equal settings must give the same `state` in
    /// every pass. Each pass starts with state 0.
    void set_parse_state(u32 state) { parse_state_ = state; }
    u32 get_parse_state() const { return parse_state_; }

    // Conditionals. The line that ends a skipped branch runs normally.

    void begin_if(bool condition);
    /// Handles ELSE or ELSEIF. If no branch has been taken yet, returns true, and the caller must call `enter_branch`.
    /// Otherwise skips the branch.
    bool begin_next_branch();
    void enter_branch(bool condition);
    /// Counts an ELSE of the innermost conditional, and returns how many it has had.
    int count_else() { return ++get_open_conditional().else_count; }
    void end_if();
    /// Returns whether the current line ends a skipped branch.
    bool is_end_of_skipped_branch() const { return top_frame_->line_index == top_frame_->skip_end_index; }

    // Repeats and macros.

    /// Skips and returns the lines from the next line to the line that closes the `repeat` or `macro` on the current
    /// line.
    BlockBody read_block_body(parser::BlockRole opening_role);
    /// Skips and returns a block that does not nest and is not assembly, such as a script. The closing line is not run.
    template <typename Predicate>
    BlockBody read_block_until(Predicate is_closing_line, std::string_view closing_directive) {
        u32 last = top_frame_->next_index;
        for (; last < top_frame_->end_index; ++last) {
            const std::string_view text = top_frame_->source->get_segment_text(top_frame_->source->lines[last]);
            budget_.charge(1 + text.size() / 8);
            if (is_closing_line(text)) break;
        }
        return read_block_through(last, closing_directive);
    }
    /// Returns whether the current line is the last line of a body. An ENDM or ENDR elsewhere is unmatched.
    bool is_last_body_line() const {
        return top_frame_->kind != Frame::Kind::file && top_frame_->line_index + 1 == top_frame_->end_index;
    }

    /// Runs `body` while `should_continue(iteration)` is true, starting from iteration 0. The predicate is evaluated in
    /// the context of the opening line.
    template <typename Predicate>
    void repeat_block(const BlockBody& body, Predicate should_continue) {
        for (i64 iteration = 0;
             !top_frame_->has_exited && should_continue(iteration) && run_body(body, iteration, top_frame_->call);)
            ++iteration;
    }
    /// Runs `body` once, as iteration `counter` of a repeat, with the macro arguments of `call`. Returns false if it
    /// was exited early.
    bool run_body(const BlockBody& body, i64 counter, Frame* call);
    /// Throws Error if `count` iterations would exceed the expansion limit.
    void check_repeat_count(i64 count) const;
    /// Charges `statement_count` to the expansion budget, and aborts the assembly if the budget is exhausted.
    void charge_statements(std::integral auto statement_count) {
        if ((budget_.remaining -= static_cast<i64>(statement_count)) < 0) fail_expansion_limit();
    }

    /// Binds `macro` to its name until the end of the pass.
    const Macro& define_macro(Macro macro);
    /// Expands `macro`. It need not have been passed to `define_macro`: IRP uses a temporary macro.
    void call_macro(const Macro& macro, const CallSite& site);

    /// Exits the innermost frame of `kind`, and the frames inside it, after the current line. Returns false if there is
    /// no such frame.
    bool exit_frame(Frame::Kind kind);
    /// Exits all frames, for the END directive.
    void exit_all_frames();

    /// Returns the innermost frame, or nullptr if no line is running.
    Frame* get_current_frame() const { return top_frame_; }
    /// Returns the macro call whose arguments apply to the current line, or nullptr.
    Frame* get_macro_call() const { return top_frame_ == nullptr ? nullptr : top_frame_->call; }
    Frame* find_innermost_frame(Frame::Kind kind) const;

    /// Declares that the lines that the front end parses still have their `;` comments.
    void enable_line_comments() { statement_cache_.has_comments = true; }

    /// ENDM may close a repeat and ENDR a macro, so both kinds of block share one nesting count.
    bool shares_block_terminators = false;
    /// If set, it is called before each line runs. It may run other lines.
    std::function<void()> line_callback;

private:
    class SubstitutedStatement;
    class ScratchScope;
    struct OpenConditional {
        linker::object::SourceLine source;
        bool has_taken_branch;
        int else_count = 0;
    };

    /// A run of a line whose text differs each time.
    struct UniqueLine {
        const Statement* statement = nullptr;  ///< null if it cannot be reused
        const char* text = nullptr;
        u32 text_size : 31 = 0;
        bool is_continuation : 1 = false;
        u32 parse_state = 0;
    };

    void split_source(parser::Source& source);
    int get_next_depth() const;
    void run_frame(Frame& frame);
    void run_lines(Frame& frame);
    void parse_and_run_line(Frame& frame);
    void parse_and_run_substituted_line(Frame& frame, std::string_view raw, std::string_view text, ReusePolicy reuse,
                                        u64 diagnostic_count);
    void run_unique_line(std::string_view raw, std::string_view text, bool is_continuation);
    void charge_parse(std::size_t text_size);
    void cache_statement(Frame& frame, const Statement* statement);
    std::string_view store_text(std::string_view raw, std::string_view text, parser::Arena& arena);
    const Statement* parse_statement(std::string_view text, const parser::StatementCache::Key& key,
                                     bool is_continuation, parser::Arena& arena);
    const Statement* parse_statement(std::string_view text, bool is_continuation, parser::Arena& arena);
    parser::BlockRole get_block_role(u32 index);
    void skip_lines(u32 end);
    void skip_branch();
    BlockBody read_block_through(u32 last, std::string_view closing_directive);
    OpenConditional& get_open_conditional();
    void set_substituted_text(std::string_view substituted);
    [[noreturn]] void fail_expansion_limit() const;

    FrontEnd& front_end_;
    parser::ExpressionParser& parser_;
    SectionWriter& section_writer_;
    Reporter& reporter_;
    Listing* listing_;
    parser::ExpansionBudget& budget_;
    Frame*& top_frame_;
    const i64 statement_limit_;  ///< for one pass, before `source_allowance_` is added

    parser::Arena persistent_arena_;
    parser::Arena scratch_arena_;  ///< for statements that run once; cleared when no such statement is running
    parser::Arena* arena_ = &persistent_arena_;
    int scratch_scope_count_ = 0;
    u32 parse_state_ = 0;
    parser::StatementCache statement_cache_;
    parser::LineLookahead lookahead_;
    bool is_statement_shared_ = false;

    std::deque<UniqueLine> unique_lines_;  ///< in the order in which they ran, which later passes usually repeat
    std::size_t unique_line_count_ = 0;    ///< of this pass
    std::deque<Macro> macros_;
    std::vector<OpenConditional> conditionals_;
    int include_depth_ = 0;
    int macro_depth_ = 0;
    int depth_ = 0;
    u32 call_count_ = 0;
    i64 pass_limit_ = 0;         ///< the statement limit of this pass
    i64 earlier_pass_cost_ = 0;  ///< the statements charged in earlier passes
    i64 source_allowance_ = 0;   ///< the increase of the limits that covers reading each source once
};

}  // namespace wick::assembler::engine
