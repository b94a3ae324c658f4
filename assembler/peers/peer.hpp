// The command lines of other assemblers and linkers, translated to wick's assembler and linker. Their option syntaxes
// (`-Ftos`, `-opt-clr`, `--inc` with and without a value) are outside what an option library parses.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "assembler/engine/assembly.hpp"

namespace wick::assembler::peers {

struct PeerOption {
    using Handler = std::function<void(std::string_view value)>;

    /// The spellings, separated by ", ". The value is written `-o <file>` if it is the next argument, `--sym=<file>` if
    /// it is attached, and `-I[ ]<dir>` if it may be either.
    std::string_view usage;
    /// What the option does or, if `handler` is empty, why wick refuses it.
    std::string_view help;
    Handler handler;
    std::string_view equivalent;  ///< the corresponding arguments of wick's own command, if it has any
};

/// What a run prints, and its exit status.
struct PeerResult {
    int exit_status = 0;
    std::string output_text;
    std::string message_text;  ///< for the standard error, before the diagnostics
    std::vector<Diagnostic> diagnostics;
    std::string summary_text;  ///< for the standard error, after the diagnostics
    bool prints_diagnostics_to_output = false;
    std::optional<bool> uses_colour;  ///< unset if it depends on the terminal
};

struct PeerDescription {
    std::string_view name;         ///< wick's command
    std::string_view link_name;    ///< the other tool's executable
    std::string_view own_command;  ///< wick's own command for the same job
    std::string_view summary;
    std::string_view operands;
    std::string_view example;
};

/// One run of another tool's command line.
class Peer {
public:
    explicit Peer(const PeerDescription& peer_description) : description(peer_description) {}
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;
    virtual ~Peer() = default;

    /// Parses `arguments`, does the work and writes the files. Every error has the exit status 1, as in those tools.
    PeerResult run_command_line(std::vector<std::string> arguments);
    /// If `argument` is an option of this tool, returns what to write for it on the command line of wick's own command.
    std::optional<std::string> find_equivalent(std::string_view argument);

    const PeerDescription description;

protected:
    /// Returns the option table. Each handler refers to this object.
    virtual std::vector<PeerOption> get_options() = 0;
    virtual void expand_arguments(std::vector<std::string>& /*arguments*/) {}
    virtual bool ends_options_at_operand() const { return false; }
    /// Does the work, after the handlers have run and `operands_` is complete. Throws Error.
    virtual void run() = 0;

    /// Returns a handler that assigns `value` to `target`.
    template <typename T, typename Value = bool>
    static PeerOption::Handler make_setter(T& target, Value value = true) {
        return [&target, value](std::string_view) { target = value; };
    }
    /// Returns a handler that assigns the option's value to `target`.
    template <typename T>
    static PeerOption::Handler make_storer(T& target) {
        return [&target](std::string_view value) { target = std::string(value); };
    }
    /// Returns a handler that appends the option's value to `list`.
    template <typename T>
    static PeerOption::Handler make_appender(std::vector<T>& list) {
        return [&list](std::string_view value) { list.emplace_back(value); };
    }
    /// The handler of an option that asks for what wick always does.
    static void accept_option(std::string_view /*value*/) {}
    /// Returns a handler that warns that the option, which changes only messages or debugging aids, has no effect.
    PeerOption::Handler make_reporter(std::string_view reason);
    PeerOption make_help_option(std::string_view usage);

    /// Parses the value of the current option as an integer from `min` to `max`.
    i64 parse_number(std::string_view value, i64 min, i64 max) const;
    [[noreturn]] void refuse_option(std::string_view reason) const;
    void add_warning(std::string message);
    std::string format_help();

    std::vector<std::string> operands_;
    PeerResult result_;
    bool is_finished_ = false;  ///< an option such as --help has done all the work

private:
    void parse_arguments(std::span<const std::string> arguments);

    std::string current_option_;
};

/// Reads the source named engine::standard_input_name from the standard input, and all others from disk.
class StandardInputProvider final : public engine::DiskSourceProvider {
public:
    Bytes read_contents(const Path& path) const override;
};

std::unique_ptr<Peer> make_sjasmplus();
std::unique_ptr<Peer> make_pasmo();
std::unique_ptr<Peer> make_vasm();
std::unique_ptr<Peer> make_vlink();

inline constexpr std::array peer_factories{make_sjasmplus, make_pasmo, make_vasm, make_vlink};

}  // namespace wick::assembler::peers
