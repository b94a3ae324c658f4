// Embeds Lua: the sandbox, the limits on instructions and memory, and the mapping of errors to source lines.
#include "assembler/lua/interpreter.hpp"

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <limits>
#include <lua.hpp>

#include "assembler/lua/bindings.hpp"
#include "assembler/lua/diagnostic_ids.hpp"
#include "assembler/lua/library_costs.hpp"
#include "support/text.hpp"

namespace wick::assembler::lua {
namespace {

/// Runs before any script. It redirects printed text to the assembler and records the files that are read. Without
/// `--allow-host` it also disables commands, file writes, native code and precompiled chunks.
constexpr std::string_view prelude = R"lua(
local host, allows_host = ...
local open, load, select, tostring, concat = io.open, load, select, tostring, table.concat
local function join_values(separator, ...)
    local parts = {}
    for i = 1, select('#', ...) do parts[i] = tostring((select(i, ...))) end
    return concat(parts, separator)
end
local console = {write = function(self, ...) host.print(join_values('', ...)) return self end, flush = function() end}
local function make_disabled_function(name) return function() error(name .. ' needs --allow-host', 2) end end

function print(...) host.print(join_values('\t', ...) .. '\n') end
function io.open(name, mode)
    local writes = mode and mode:find('[wa+]')
    if writes and not allows_host then error('writing a file needs --allow-host', 2) end
    if not allows_host and host.is_special_file(name) then return nil, name .. ': not a regular file' end
    local is_output = host.prepare_access(name)
    local file, message, code = open(name, mode)
    if file and not writes and not is_output then host.add_input(name) end
    if file then return file end
    return nil, message, code
end
local input, output = nil, console
local function open_if_path(file, mode) return type(file) == 'string' and assert(io.open(file, mode)) or file end
function io.input(file) input = open_if_path(file, 'r') or input return input end
function io.output(file) output = open_if_path(file, 'w') or output return output end
function io.read(...) return assert(input, 'a script has no standard input'):read(...) end
function io.write(...) return output:write(...) end
function io.lines(name, ...) return assert(open_if_path(name, 'r') or input, 'a script has no standard input'):lines(...) end
io.stdin, io.stdout, io.stderr = nil, console, console
function _G.load(chunk, name, _, ...) return load(chunk, name, 't', ...) end
function loadfile(name, _, ...)
    local file, message = io.open(name)
    if not file then return nil, message end
    local text = file:read('a')
    file:close()
    return load(text, '@' .. name, 't', ...)
end
function dofile(name) return assert(loadfile(name))() end
package.searchers = {package.searchers[1], function(module)
    local name, message = package.searchpath(module, package.path)
    return name and assert(loadfile(name)) or message, name
end}
-- The limit hook does not run in an xpcall handler for a limit error, or in a sort without a Lua comparator.
local original_xpcall, sort, type = xpcall, table.sort, type
function xpcall(action, handler, ...)
    return original_xpcall(action, function(e) return type(e) == 'userdata' and e or handler(e) end, ...)
end
function table.sort(list, less) return sort(list, less or function(a, b) return a < b end) end
os.exit = sj.exit
os.setlocale = nil
if allows_host then
    local function with_saved_files(action) return function(...) host.prepare_access() return action(...) end end
    os.execute, io.popen = with_saved_files(os.execute), with_saved_files(io.popen)
    os.remove, os.rename = with_saved_files(os.remove), with_saved_files(os.rename)
else
    for _, name in ipairs{'execute', 'remove', 'rename', 'tmpname'} do os[name] = make_disabled_function('os.' .. name) end
    io.popen, io.tmpfile, package.loadlib = make_disabled_function('io.popen'), make_disabled_function('io.tmpfile'), make_disabled_function('package.loadlib')
    debug = {traceback = debug.traceback}
    package.loaded.debug = debug
    -- Limits are not checked while a finaliser runs.
    local original_setmetatable = setmetatable
    function setmetatable(object, meta)
        if type(meta) == 'table' and rawget(meta, '__gc') ~= nil then error('__gc needs --allow-host', 2) end
        return original_setmetatable(object, meta)
    end
end
math.randomseed(0)

_c, _pc, _pl = sj.calc, sj.parse_code, sj.parse_line
setmetatable(sj, {
    __index = function(_, name) return host.get_property(name) end,
    __newindex = function(_, name, value)
        if name ~= 'current_address' then error('sj.' .. tostring(name) .. ' cannot be set', 2) end
        host.set_address(value)
    end})
)lua";

constexpr int hook_interval = 1000;
/// Allocating this many bytes counts as one instruction.
constexpr std::size_t bytes_per_instruction = 16;

}  // namespace

class Script::Interpreter {
public:
    explicit Interpreter(Script& script)
        : script_(script), assembler_(script.assembler_), lua_(lua_newstate(allocate_memory, this), lua_close) {
        lua_State* lua = lua_.get();
        luaL_openlibs(lua);
        for (const Binding& binding : get_bindings()) {
            if (lua_getglobal(lua, binding.table) == LUA_TNIL) {
                lua_newtable(lua);
                lua_pushvalue(lua, -1);
                lua_setglobal(lua, binding.table);
            }
            lua_pushinteger(lua, &binding - get_bindings().data());
            lua_pushcclosure(lua, dispatch_binding, 1);
            lua_setfield(lua, -2, binding.name);
            lua_settop(lua, 0);
        }
        for (const UnboundedFunction& function : get_unbounded_functions()) {
            lua_getglobal(lua, function.table);
            lua_pushinteger(lua, &function - get_unbounded_functions().data());
            lua_getfield(lua, 1, function.name);
            lua_pushcclosure(lua, call_within_limit, 2);
            lua_setfield(lua, 1, function.name);
            lua_settop(lua, 0);
        }
        luaL_loadbuffer(lua, prelude.data(), prelude.size(), "=wick");
        lua_getglobal(lua, "host");
        lua_pushboolean(lua, assembler_.options.allow_host ? 1 : 0);
        lua_call(lua, 2, 0);
        lua_pushnil(lua);
        lua_setglobal(lua, "host");
        lua_sethook(lua, handle_hook, LUA_MASKCOUNT, hook_interval);
        memory_limit_ = static_cast<std::size_t>(limits_.lua_memory);
    }

    /// Runs `text` and returns its error message, if any. The chunk name holds the file index and the number of the
    /// line before `first`, so that errors can be located.
    std::optional<std::string> run(std::string_view text, linker::object::SourceLine first,
                                   std::optional<u32> first_index) {
        lua_State* lua = lua_.get();
        const std::string name = fmt::format("=<{} {}>", first.file, first.line - 1);
        const Block outer = std::exchange(block_, {name, first_index});
        const int top = lua_gettop(lua);
        assembler_.expander.charge_statements(200 + text.size());
        int status = luaL_loadbufferx(lua, text.data(), text.size(), name.c_str(), "t");
        if (status == LUA_OK) status = lua_pcall(lua, 0, 0, 0);
        block_ = outer;
        if (fatal_error_) std::rethrow_exception(fatal_error_);
        if (status == LUA_ERRMEM)
            assembler_.reporter.abort_assembly(
                diag::limit_exceeded,
                fmt::format("the Lua script exceeds the memory limit of {} bytes; raise it with --limit lua_memory=N",
                            format_number(limits_.lua_memory)));
        if (status == LUA_OK) return std::nullopt;
        const char* message = lua_tostring(lua, -1);
        std::string copy = message != nullptr ? message : "the script raised an error";
        lua_settop(lua, top);
        return copy;
    }

private:
    struct Block {
        std::string name;
        std::optional<u32>
            first_index;  ///< the index of the block's first line in the current frame; none for INCLUDELUA
    };

    static Interpreter& get_interpreter(lua_State* lua) {
        void* self = nullptr;
        lua_getallocf(lua, &self);
        return *static_cast<Interpreter*>(self);
    }

    static void* allocate_memory(void* self, void* block, std::size_t old_size, std::size_t size) {
        Interpreter& interpreter = *static_cast<Interpreter*>(self);
        std::size_t& used = interpreter.allocated_size_;
        // For a new block, `old_size` is the type of the object.
        interpreter.has_long_string_ |= block == nullptr && old_size == LUA_TSTRING && size >= long_string_size;
        if (block == nullptr) old_size = 0;
        if (size > old_size && used + size - old_size > interpreter.memory_limit_) return nullptr;
        interpreter.instructions_ += static_cast<i64>(size / bytes_per_instruction);
        used += size - old_size;
        if (size != 0) return std::realloc(block, size);
        std::free(block);
        return nullptr;
    }

    /// Raises a Lua error for the current exception. A script can catch errors, so every later instruction raises
    /// another.
    static int raise_fatal_error(lua_State* lua) {
        get_interpreter(lua).fatal_error_ =
            get_interpreter(lua).fatal_error_ ? get_interpreter(lua).fatal_error_ : std::current_exception();
        lua_sethook(lua, handle_hook, LUA_MASKCOUNT, 1);
        lua_pushlightuserdata(lua, nullptr);
        return lua_error(lua);
    }

    static void handle_hook(lua_State* lua, lua_Debug* event) {
        const bool may_compare = get_interpreter(lua).has_long_string_;
        charge_instructions(lua, hook_interval * (1 + (may_compare ? estimate_comparison_cost(lua, *event) : 0)));
    }

    static int call_within_limit(lua_State* lua) {
        const UnboundedFunction& function =
            get_unbounded_functions()[static_cast<std::size_t>(lua_tointeger(lua, lua_upvalueindex(1)))];
        const Interpreter& self = get_interpreter(lua);
        charge_instructions(
            lua, function.count_steps(lua, std::max<i64>(self.limits_.lua_instructions - self.instructions_, 0)));
        return lua_tocfunction(lua, lua_upvalueindex(2))(lua);
    }

    static void charge_instructions(lua_State* lua, i64 instructions) {
        Interpreter& self = get_interpreter(lua);
        if ((self.instructions_ += instructions) <= self.limits_.lua_instructions && !self.fatal_error_) return;
        try {
            self.assembler_.reporter.abort_assembly(
                diag::limit_exceeded,
                fmt::format(
                    "the Lua script exceeds the limit of {} instructions; raise it with --limit lua_instructions=N",
                    format_number(self.limits_.lua_instructions)));
        } catch (const engine::FatalAssemblyError&) {
            raise_fatal_error(lua);
        }
    }

    /// Sets the current source line to the calling line of the Lua block, for diagnostics and line information.
    void set_line_to_caller(lua_State* lua) const {
        engine::Frame& frame = *assembler_.expander.get_current_frame();
        lua_Debug caller;
        for (int level = 1; level < 8 && lua_getstack(lua, level, &caller) != 0; ++level) {
            lua_getinfo(lua, "Sl", &caller);
            if (!block_.first_index || caller.source != block_.name) continue;
            frame.line_index =
                std::min(*block_.first_index + static_cast<u32>(caller.currentline) - 1, frame.next_index - 1);
            return;
        }
    }

    static int dispatch_binding(lua_State* lua) {
        Interpreter& self = get_interpreter(lua);
        const int arguments = lua_gettop(lua);
        try {
            self.assembler_.expander.charge_statements(8);
            self.set_line_to_caller(lua);
            self.assembler_.section_writer.mark_statement_start();
            const Binding& binding = get_bindings()[static_cast<std::size_t>(lua_tointeger(lua, lua_upvalueindex(1)))];
            binding.function({lua, self.assembler_, self.script_.host_, self.script_});
        } catch (const Error& error) {
            return luaL_error(lua, "%s", error.get_diagnostics().front().message.c_str());
        } catch (const engine::FatalAssemblyError&) {
            return raise_fatal_error(lua);
        }
        if (lua_gettop(lua) == arguments) lua_pushnil(lua);
        return 1;
    }

    Script& script_;
    engine::Assembler& assembler_;
    const engine::AssemblyLimits& limits_ = assembler_.options.limits;
    std::size_t memory_limit_ =
        std::numeric_limits<std::size_t>::max();  ///< not applied while the libraries are opened
    Block block_;
    std::size_t allocated_size_ = 0;
    i64 instructions_ = 0;
    bool has_long_string_ = false;  ///< a string of `long_string_size` bytes has been allocated
    std::exception_ptr fatal_error_;
    std::unique_ptr<lua_State, void (*)(lua_State*)> lua_;
};

Script::Script(engine::Assembler& assembler, Host& host) : assembler_(assembler), host_(host) {}
Script::~Script() = default;

void Script::begin_pass() {
    assembler_.result.printed_text = carried_text_;
    for (const auto& [location, message] : carried_errors_)
        assembler_.reporter.add_diagnostic_at_line(Severity::error, diag::lua_error, location, message);
}

void Script::report_error(const std::string& message, std::optional<linker::object::SourceLine> location) {
    const linker::object::SourceLine line =
        location.value_or(assembler_.expander.get_current_frame()->get_source_line());
    assembler_.reporter.add_diagnostic_at_line(Severity::error, diag::lua_error, line, message);
    if (runs_once_ && carried_errors_.size() < limits::errors) carried_errors_.emplace_back(line, message);
}

void Script::run(std::string_view text, const parser::Source& source, u32 first_line, bool runs_once) {
    const bool is_block = &source == assembler_.expander.get_current_frame()->source;
    if (!interpreter_) interpreter_ = std::make_unique<Interpreter>(*this);
    host_.begin_script();
    const std::size_t printed_size = assembler_.result.printed_text.size();
    const bool outer_runs_once = std::exchange(runs_once_, runs_once);
    host_.set_persistent_definitions(runs_once);
    if (const std::optional<std::string> error =
            interpreter_->run(text, {source.file, source.get_line_number(first_line)},
                              is_block ? std::optional(first_line) : std::nullopt)) {
        // Lua prefixes an error with the chunk name and the line number within the chunk.
        linker::object::SourceLine location;
        u32 line = 0;
        int prefix_size = 0;
        const bool is_located =
            // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): wick wrote these numbers
            std::sscanf(error->c_str(), "<%u %u>:%u: %n", &location.file, &location.line, &line, &prefix_size) == 3 &&
            location.file < assembler_.files.get_sources().size();
        location.line += line;
        report_error("Lua: " + error->substr(is_located ? static_cast<std::size_t>(prefix_size) : 0),
                     is_located ? std::optional(location) : std::nullopt);
    }
    runs_once_ = outer_runs_once;
    host_.set_persistent_definitions(outer_runs_once);
    if (runs_once) carried_text_ += assembler_.result.printed_text.substr(printed_size);
}

}  // namespace wick::assembler::lua
