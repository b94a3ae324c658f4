// The functions of sjasmplus's Lua API. Each converts its arguments and calls the engine or the host.
#include "assembler/lua/bindings.hpp"

#include <lua.hpp>

#include "assembler/lua/diagnostic_ids.hpp"
#include "support/text.hpp"

namespace wick::assembler::lua {
namespace {

void emit_value(const Call& call, u8 size) {
    store_le(call.assembler.section_writer.emit(size, engine::ContentKind::data), static_cast<u32>(call.get_integer(1)),
             size);
}

/// Returns the name in the first argument after `prefix_size` characters, or null if that is not a valid name.
parser::Name* get_name_argument(const Call& call, std::size_t prefix_size = 0) {
    const std::string text(trim(call.get_string(1).substr(prefix_size)));
    parser::ExpressionParser& parser = call.assembler.expression_parser;
    const char* end = text.data() + text.size();
    const bool is_name = text.find_first_not_of("@.") != std::string::npos && parser.is_name_start(text.front()) &&
                         parser.find_name_end(text.data(), end) == end;
    return is_name ? &parser.intern_name(text) : nullptr;
}

std::string format_message(const Call& call) {
    const std::string message = call.has_argument(1) ? call.get_string(1) : "no message";
    return call.has_argument(2) ? message + ": " + call.get_string(2) : message;
}

void get_property(const Call& call) {
    const std::string name = call.get_string(1);
    if (name == "current_address") call.push_integer(call.assembler.section_writer.get_current_address().number);
    if (name == "warning_count") call.push_integer(call.host.get_warning_count());
    if (name == "error_count") call.push_integer(call.assembler.reporter.get_error_count());
    if (name == "pass") call.push_integer(call.host.get_pass());
}

/// Returns to Lua whether the path is a pipe or a device, from which a read could block indefinitely.
void is_special_file(const Call& call) {
    std::error_code ignored;
    call.push_boolean(fs::is_other(call.get_string(1), ignored));
}

void prepare_host_access(const Call& call) {
    const std::string name = call.get_string(1);
    call.push_boolean(
        call.host.prepare_host_access(call.has_argument(1) ? std::optional<std::string_view>(name) : std::nullopt));
}

/// A command that fails is an error of the assembly, but the script continues.
void run_command(const Call& call) {
    try {
        call.host.run_command(call.get_string(1));
    } catch (const Error& error) {
        call.script.report_error("Lua: " + error.get_diagnostics().front().message);
    }
}

void is_regular_file(const Call& call) {
    call.host.prepare_host_access(call.get_string(1));
    call.push_boolean(
        engine::select_source_provider(call.assembler.options.source_provider).is_file(call.get_string(1)));
}

void exit_assembly(const Call& call) {
    call.assembler.result.exit_status = static_cast<int>(call.get_integer(1, 1));
    call.assembler.reporter.abort_assembly(
        diag::lua_error, fmt::format("the script stopped the assembly with exit code {}", call.get_integer(1, 1)));
}

void get_define(const Call& call) {
    if (const auto text = call.host.get_define(call.get_string(1), call.get_boolean(2))) call.push_string(*text);
}

void insert_define(const Call& call) {
    const parser::Name* name = get_name_argument(call);
    call.push_boolean(name != nullptr && call.host.set_define(name->text, call.get_string(2)));
}

void get_label(const Call& call) {
    parser::Name* name = get_name_argument(call);
    call.push_integer(name == nullptr ? -1 : call.assembler.symbols.read_symbol(*name, 0).number);
}

void insert_label(const Call& call) {
    const bool opens_scope = !call.get_string(1).starts_with('!');
    parser::Name* name = get_name_argument(call, opens_scope ? 0 : 1);
    call.push_boolean(name != nullptr && call.host.define_symbol(*name, call.get_integer(2), opens_scope));
}

void set_device(const Call& call) {
    const i64 ramtop = call.get_integer(2, 0);
    call.push_boolean(call.host.select_device(call.has_argument(1) ? to_upper(call.get_string(1)) : "NONE",
                                              ramtop == 0 ? std::nullopt : std::optional(ramtop)));
}

void get_page(const Call& call) {
    call.push_integer(
        call.host.get_page(call.get_integer(1, call.assembler.section_writer.get_current_address().number)));
}

void create_disk(const Call& call) {
    call.host.create_disk(call.get_output_path(1), call.get_string(2));
    call.push_boolean(true);
}

void add_disk_file(const Call& call) {
    const std::string path = call.get_output_path(1), name = call.get_string(2);
    call.host.add_disk_file(
        path, {name, call.get_integer(3), call.get_integer(4), call.get_integer(5, -1), call.get_boolean(6)});
    call.push_boolean(true);
}

void save_snapshot(const Call& call) {
    call.host.save_snapshot(call.get_output_path(1), static_cast<u16>(call.get_integer(2)));
    call.push_boolean(true);
}

constexpr auto bindings = std::to_array<Binding>({
    {"host", "print", [](const Call& call) { call.assembler.print_text(call.get_string(1)); }},
    {"host", "add_input", [](const Call& call) { call.assembler.files.add_input(call.get_string(1)); }},
    {"host", "is_special_file", is_special_file},
    {"host", "prepare_access", prepare_host_access},
    {"host", "get_property", get_property},
    {"host", "set_address", [](const Call& call) { call.host.set_address(call.get_integer(1)); }},
    {"sj", "calc", [](const Call& call) { call.push_integer(call.host.evaluate_expression(call.get_string(1))); }},
    {"sj", "parse_code", [](const Call& call) { call.host.assemble_line(call.get_string(1), true); }},
    {"sj", "parse_line", [](const Call& call) { call.host.assemble_line(call.get_string(1), false); }},
    {"sj", "add_byte", [](const Call& call) { emit_value(call, 1); }},
    {"sj", "add_word", [](const Call& call) { emit_value(call, 2); }},
    {"sj", "get_byte", [](const Call& call) { call.push_integer(call.host.read_memory(call.get_integer(1), 1)); }},
    {"sj", "get_word", [](const Call& call) { call.push_integer(call.host.read_memory(call.get_integer(1), 2)); }},
    {"sj", "error", [](const Call& call) { call.script.report_error(format_message(call)); }},
    {"sj", "warning", [](const Call& call) { call.host.report_warning(format_message(call)); }},
    {"sj", "exit", exit_assembly},
    {"sj", "shellexec", run_command},
    {"sj", "file_exists", is_regular_file},
    {"sj", "get_define", get_define},
    {"sj", "insert_define", insert_define},
    {"sj", "get_label", get_label},
    {"sj", "insert_label", insert_label},
    {"sj", "get_modules", [](const Call& call) { call.push_string(call.host.get_module_name()); }},
    {"sj", "get_device", [](const Call& call) { call.push_string(call.host.get_device_name()); }},
    {"sj", "set_device", set_device},
    {"sj", "set_page", [](const Call& call) { call.push_boolean(call.host.select_page(call.get_integer(1))); }},
    {"sj", "set_slot", [](const Call& call) { call.push_boolean(call.host.select_slot(call.get_integer(1))); }},
    {"sj", "get_page_at", get_page},
    {"zx", "trdimage_create", create_disk},
    {"zx", "trdimage_add_file", add_disk_file},
    {"zx", "save_snapshot_sna", save_snapshot},
});

}  // namespace

bool Call::has_argument(int index) const { return !lua_isnoneornil(state, index); }

bool Call::get_boolean(int index) const { return lua_toboolean(state, index) != 0; }

std::string Call::get_string(int index) const {
    std::size_t size = 0;
    const char* characters = luaL_optlstring(state, index, "", &size);
    return {characters, size};
}

std::string Call::get_output_path(int index) const {
    if (!assembler.options.allow_host) fail(diag::host_access, "writing a file needs --allow-host");
    return get_string(index);
}

i64 Call::get_integer(int index) const {
    if (lua_isinteger(state, index) != 0) return static_cast<i32>(lua_tointeger(state, index));
    const double real = luaL_checknumber(state, index);
    if (!(real > -0x1p32 && real < 0x1p32))
        fail(diag::lua_error, "argument {} is {}, which does not fit in 32 bits", index, real);
    return static_cast<i32>(static_cast<i64>(real));
}

void Call::push_integer(i64 result) const { lua_pushinteger(state, result); }

void Call::push_string(std::string_view result) const { lua_pushlstring(state, result.data(), result.size()); }

void Call::push_boolean(bool result) const { lua_pushboolean(state, result ? 1 : 0); }

std::span<const Binding> get_bindings() { return bindings; }

}  // namespace wick::assembler::lua
