#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "assembler/parser/name_table.hpp"

namespace wick::assembler::lua {

/// A range of memory that a script saves as a file on a TR-DOS disk.
struct DiskFileRequest {
    std::string_view name;
    i64 start = 0;
    i64 length = 0;
    i64 start_line = -1;  ///< the line at which a BASIC program starts, or -1
    bool replaces_existing = false;
};

/// The operations that scripts need from a front end, beyond those of the engine. An Error that one throws becomes a
/// Lua error in the calling script.
class Host {
public:
    /// Prepares the host for a script, which may use predefined names that do not appear in the source text.
    virtual void begin_script() = 0;
    /// While `is_persistent`, symbols that are defined stay defined in later passes.
    virtual void set_persistent_definitions(bool is_persistent) = 0;

    /// Substitutes the defines in `expression` and evaluates it.
    virtual i64 evaluate_expression(std::string_view expression) = 0;
    /// Assembles one line. If `has_no_label`, a word in column 1 is an instruction.
    virtual void assemble_line(std::string_view line, bool has_no_label) = 0;
    virtual int get_pass() = 0;
    virtual u32 get_warning_count() const = 0;
    virtual void report_warning(const std::string& message) = 0;

    /// Returns the text of the define `name` or, if `includes_arguments`, of a macro argument with that name.
    virtual std::optional<std::string> get_define(std::string_view name, bool includes_arguments) = 0;
    /// Returns whether `name` was not yet a define.
    virtual bool set_define(std::string_view name, std::string text) = 0;
    /// Returns false, and changes nothing, if `name` is already a label or a constant.
    virtual bool define_symbol(parser::Name& name, i64 value, bool opens_scope) = 0;
    virtual std::string_view get_module_name() const = 0;

    virtual void set_address(i64 address) = 0;
    /// Returns the little-endian value of `size` bytes, 1 or 2, at `address`, or 0 if no device is selected.
    virtual u16 read_memory(i64 address, u32 size) = 0;
    virtual std::string_view get_device_name() const = 0;
    /// Returns false, and selects no device, if the arguments are invalid.
    virtual bool select_device(const std::string& name, std::optional<i64> ramtop) = 0;
    // These two return false if no device is selected.
    virtual bool select_slot(i64 slot) = 0;
    virtual bool select_page(i64 page) = 0;
    virtual i64 get_page(i64 address) const = 0;

    /// Makes the files that the source has saved visible to a command, or else to an access to the file `name`. Returns
    /// whether the source has created `name`.
    virtual bool prepare_host_access(std::optional<std::string_view> name) = 0;
    virtual void run_command(const std::string& command) = 0;
    virtual void create_disk(std::string_view path, std::string label) = 0;
    virtual void add_disk_file(std::string_view path, const DiskFileRequest& file) = 0;
    virtual void save_snapshot(std::string_view path, u16 entry) = 0;

protected:
    ~Host() = default;
};

}  // namespace wick::assembler::lua
