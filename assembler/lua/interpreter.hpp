#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "assembler/engine/assembler.hpp"
#include "assembler/lua/host.hpp"

namespace wick::assembler::lua {

/// Runs a source's Lua scripts with sjasmplus's API. One interpreter serves all passes; it is created on first use.
class Script {
public:
    Script(engine::Assembler& assembler, Host& host);
    ~Script();

    void begin_pass();
    /// Runs `text`, which starts at `source.lines[first_line]`. If `runs_once`, later passes will not run it again, so
    /// its symbols, printed text and errors are carried over to them.
    void run(std::string_view text, const parser::Source& source, u32 first_line, bool runs_once);
    /// Reports an error of the running script at `location`, or else at the current line.
    void report_error(const std::string& message, std::optional<linker::object::SourceLine> location = std::nullopt);

private:
    class Interpreter;

    engine::Assembler& assembler_;
    Host& host_;
    std::unique_ptr<Interpreter> interpreter_;
    std::vector<std::pair<linker::object::SourceLine, std::string>> carried_errors_;
    std::string carried_text_;
    bool runs_once_ = false;
};

}  // namespace wick::assembler::lua
