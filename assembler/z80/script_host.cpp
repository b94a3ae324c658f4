#include "assembler/z80/script_host.hpp"

#include "assembler/z80/device_files.hpp"
#include "assembler/z80/lines.hpp"

namespace wick::assembler::z80 {

i64 ScriptHost::evaluate_expression(std::string_view expression) {
    engine::ReusePolicy ignored{};
    const std::string text(defines_.substitute(strip_comment(expression, true), ignored));
    if (trim(text).empty()) return 0;
    return dialect_.evaluate(make_runtime_cursor(dialect_, text).parse_expression()).number;
}

void ScriptHost::assemble_line(std::string_view line, bool has_no_label) {
    dialect_.assembler.expander.run_text(strip_comment(line, true), has_no_label);
}

std::optional<std::string> ScriptHost::get_define(std::string_view name, bool includes_arguments) {
    if (std::string argument; includes_arguments && defines_.append_argument(argument, name) != nullptr)
        return argument;
    return defines_.get_text(name);
}

bool ScriptHost::define_symbol(Name& name, i64 value, bool opens_scope) {
    const Name& symbol = labels_.qualify_name(name);
    const bool is_defined = dialect_.assembler.symbols.is_defined(symbol);
    if (is_defined && symbol.kind != linker::object::SymbolKind::variable) return false;
    labels_.define_label({&name, 0, opens_scope}, Value::make_integer(value),
                         is_defined ? linker::object::SymbolKind::variable : linker::object::SymbolKind::constant);
    return true;
}

u16 ScriptHost::read_memory(i64 address, u32 size) {
    if (memory_.get_device() == nullptr) return 0;
    if (address < 0 || address + size > 0x10000)
        fail(diag::value_out_of_range, "the address must be from 0 to {}, not {}", 0x10000 - size, address);
    return memory_.read_value(static_cast<u32>(address), size);
}

std::string_view ScriptHost::get_device_name() const {
    return memory_.get_device() == nullptr ? "NONE" : std::string_view(memory_.get_device()->name);
}

bool ScriptHost::select_device(const std::string& name, std::optional<i64> ramtop) {
    try {
        memory_.select_device(name, ramtop);
        return true;
    } catch (const Error& error) {
        if (error.get_id() != diag::invalid_device || dialect_.mode != DialectMode::sjasmplus) throw;
        dialect_.assembler.reporter.report_warning(diag::no_device, 0, "{}", error.get_diagnostics().front().message);
    }
    memory_.select_device("NONE", std::nullopt);
    return false;
}

bool ScriptHost::select_slot(i64 slot) {
    if (!memory_.check_paging()) return false;
    Device& device = memory_.require_device("sj.set_slot");
    device.selected_slot = device.to_slot_index(slot);
    return true;
}

bool ScriptHost::select_page(i64 page) {
    if (!memory_.check_paging()) return false;
    memory_.set_page(memory_.get_device()->selected_slot, page);
    return true;
}

void ScriptHost::add_disk_file(std::string_view path, const lua::DiskFileRequest& file) {
    const DiskEntry::Mode mode = file.replaces_existing ? DiskEntry::Mode::replace : DiskEntry::Mode::add;
    save_to_disk(memory_, outputs_, path, {file.name, file.start, file.length, mode, file.start_line});
}

void ScriptHost::save_snapshot(std::string_view path, u16 entry) {
    z80::save_snapshot(dialect_.assembler, memory_, outputs_, path, entry);
}

}  // namespace wick::assembler::z80
