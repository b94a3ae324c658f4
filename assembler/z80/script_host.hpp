#pragma once

#include "assembler/lua/host.hpp"
#include "assembler/z80/defines.hpp"
#include "assembler/z80/labels.hpp"
#include "assembler/z80/memory.hpp"
#include "assembler/z80/outputs.hpp"

namespace wick::assembler::z80 {

/// Gives Lua scripts access to the components of the Z80 front end.
class ScriptHost final : public lua::Host {
public:
    ScriptHost(DialectContext& dialect, Defines& defines, Outputs& outputs, Memory& memory, Labels& labels)
        : dialect_(dialect), defines_(defines), outputs_(outputs), memory_(memory), labels_(labels) {}

    void begin_script() override { defines_.enable_predefined_names(); }
    void set_persistent_definitions(bool is_persistent) override { labels_.set_persistent_definitions(is_persistent); }

    i64 evaluate_expression(std::string_view expression) override;
    void assemble_line(std::string_view line, bool has_no_label) override;
    int get_pass() override { return dialect_.get_sjasmplus_pass(); }
    u32 get_warning_count() const override { return dialect_.sjasmplus_warning_count; }
    void report_warning(const std::string& message) override {
        dialect_.report_sjasmplus_warning(diag::lua, 0, message);
    }

    std::optional<std::string> get_define(std::string_view name, bool includes_arguments) override;
    bool set_define(std::string_view name, std::string text) override {
        return defines_.set_define(name, {std::move(text)});
    }
    bool define_symbol(Name& name, i64 value, bool opens_scope) override;
    std::string_view get_module_name() const override { return labels_.get_module_name(); }

    void set_address(i64 address) override { memory_.set_address(address); }
    u16 read_memory(i64 address, u32 size) override;
    std::string_view get_device_name() const override;
    bool select_device(const std::string& name, std::optional<i64> ramtop) override;
    bool select_slot(i64 slot) override;
    bool select_page(i64 page) override;
    i64 get_page(i64 address) const override { return memory_.get_page(address); }

    bool prepare_host_access(std::optional<std::string_view> name) override {
        return outputs_.prepare_host_access(name);
    }
    void run_command(const std::string& command) override { outputs_.run_command(command); }
    void create_disk(std::string_view path, std::string label) override {
        outputs_.create_disk(path).label = std::move(label);
    }
    void add_disk_file(std::string_view path, const lua::DiskFileRequest& file) override;
    void save_snapshot(std::string_view path, u16 entry) override;

private:
    DialectContext& dialect_;
    Defines& defines_;
    Outputs& outputs_;
    Memory& memory_;
    Labels& labels_;
};

}  // namespace wick::assembler::z80
