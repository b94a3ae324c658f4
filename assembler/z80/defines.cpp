// The table of defines, and the values of sjasmplus's predefined names.
#include "assembler/z80/defines.hpp"

#include <ctime>

#include "assembler/z80/cursor.hpp"
#include "assembler/z80/source_position.hpp"
#include "support/platform/process.hpp"

namespace wick::assembler::z80 {
namespace {

using Define = Defines::Define;

/// The sjasmplus version that wick is compatible with.
constexpr u32 sjasmplus_version = 0x011801;

// clang-format off
constexpr auto constant_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"_SJASMPLUS", "1"}, {"_RELEASE", "0"}, {"_VERSION", "\"1.24.1\""}, {"__VERSION__", "\"1.24.1\""},
});
constexpr auto variable_names = std::to_array<std::string_view>({
    "__SJASMPLUS__", "_ERRORS", "__ERRORS__", "_WARNINGS", "__WARNINGS__", "__PASS__", "__INCLUDE_LEVEL__",
    "__BASE_FILE__", "__FILE__", "__LINE__", "__COUNTER__", "__DATE__", "__TIME__",
});
// clang-format on

bool is_predefined(std::string_view name) {
    return std::ranges::contains(variable_names, name) ||
           std::ranges::any_of(constant_names, [&](const auto& fixed) { return fixed.first == name; });
}

/// Hashes a define for the parse state. Array items are excluded, because lines that use them are never cached.
u32 hash_define(std::string_view name, const Define& define) {
    return hash_text(define.text, hash_text(name)) + (define.items.empty() ? 0 : 1);
}

/// Formats the current time with strftime's `format`. SOURCE_DATE_EPOCH overrides it, for reproducible builds.
std::string format_current_time(const char* format, bool is_utc) {
    const std::optional<std::string> fixed = get_environment_variable("SOURCE_DATE_EPOCH");
    const std::time_t now = fixed ? std::strtoll(fixed->c_str(), nullptr, 10) : std::time(nullptr);
    std::tm parts{};
    (fixed || is_utc ? ::gmtime_r : ::localtime_r)(&now, &parts);
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

/// Defines a `-D` name as a symbol, as pasmo does.
void define_for_pasmo(DialectContext& dialect, std::string_view name, std::optional<std::string_view> text) {
    Value value = Value::make_integer(0xFFFF);
    try {
        if (text) {
            Cursor cursor = make_runtime_cursor(dialect, *text);
            value = dialect.evaluate(cursor.parse_expression());
            cursor.expect_end();
        }
    } catch (const Error& error) {
        fail<UsageError>(error.get_id(), "-D {}: {}", name, error.get_diagnostics().front().message);
    }
    dialect.assembler.symbols.define_initial_value(dialect.assembler.names.intern(name), value,
                                                   linker::object::SymbolKind::constant);
}

}  // namespace

void Defines::begin_pass() {
    clear();
    counter_ = 0;
    for (const std::string_view option : assembler_.options.defines) {
        const std::string_view name = option.substr(0, option.find('='));
        const auto text = name.size() < option.size() ? std::optional(option.substr(name.size() + 1)) : std::nullopt;
        if (name.empty())
            fail<UsageError>(diag::invalid_define_option, "-D {} has no name; write -D NAME or -D NAME=VALUE", option);
        if (dialect_.is_pasmo()) {
            define_for_pasmo(dialect_, name, text);
        } else {
            set_define(name, {std::string(text.value_or(dialect_.mode == DialectMode::sjasmplus ? "" : "1"))});
        }
    }
}

void Defines::detect_predefined_name(std::string_view text) {
    are_predefined_names_enabled_ =
        are_predefined_names_enabled_ || text.starts_with("__") ||
        is_predefined({text.begin(), assembler_.expression_parser.find_name_end(text.begin(), text.end())});
}

bool Defines::set_define(std::string_view name, Define define) {
    const bool is_new = !remove_define(name);
    add_to_parse_state(hash_define(name, define));
    name_length_masks_[static_cast<u8>(name.front())] |= 1U << std::min<std::size_t>(name.size(), 31);
    if (const engine::Frame* frame = assembler_.expander.get_current_frame()) define.source = frame->get_source_line();
    defines_.emplace(name, std::move(define));
    return is_new;
}

bool Defines::remove_define(std::string_view name) {
    const auto found = defines_.find(name);
    if (found == defines_.end()) return false;
    add_to_parse_state(-hash_define(name, found->second));
    defines_.erase(found);
    return true;
}

void Defines::clear() {
    defines_.clear();
    name_length_masks_ = {};
    dialect_.parse_state.set_hash(ParseState::Component::defines, 0);
}

Define* Defines::find_define(std::string_view name) {
    if (name.empty() || !may_be_defined(name)) return nullptr;
    const auto found = defines_.find(name);
    if (found == defines_.end()) return nullptr;
    if (found->second.source.line == 0 && !is_option_read(name)) read_option_names_.emplace(name);
    return &found->second;
}

bool Defines::is_defined(std::string_view name) { return find_define(name) != nullptr || is_predefined(name); }

std::optional<std::string> Defines::get_text(std::string_view name) {
    if (const Define* define = find_define(name)) return define->text;
    return get_predefined_text(name);
}

std::optional<std::string> Defines::get_predefined_text(std::string_view name) {
    if (!is_predefined(name)) return std::nullopt;
    dialect_.ambiguity.is_resolved = true;
    for (const auto& [fixed, text] : constant_names) {
        if (fixed == name) return std::string(text);
    }
    int level = -1;
    const engine::Z80PeerOptions& options = assembler_.options.z80_peer;
    const engine::Frame* file = nullptr;
    for (const engine::Frame* frame = assembler_.expander.get_current_frame(); frame != nullptr;
         frame = frame->parent) {
        if (frame->kind == engine::Frame::Kind::file && (++level == 0 || name == "__BASE_FILE__")) file = frame;
    }
    if (name == "__SJASMPLUS__") return std::to_string(sjasmplus_version);
    if (name.contains("ERRORS")) return std::to_string(assembler_.reporter.get_error_count());
    if (name.contains("WARNINGS")) return std::to_string(dialect_.sjasmplus_warning_count);
    if (name == "__PASS__") return std::to_string(dialect_.get_sjasmplus_pass());
    if (name == "__INCLUDE_LEVEL__") return std::to_string(level);
    // __LINE__ is the last line read, which inside a Lua block is the ENDLUA line.
    if (name == "__LINE__") {
        const parser::Source& source = dialect_.get_current_source();
        return std::to_string(
            source
                .get_reported_position(source.get_line_number(assembler_.expander.get_current_frame()->next_index - 1))
                .line);
    }
    if (name == "__COUNTER__") return std::to_string(counter_++);
    if (name == "__DATE__") return format_current_time("\"%Y-%m-%d\"", options.uses_utc);
    if (name == "__TIME__") return format_current_time("\"%H:%M:%S\"", options.uses_utc);
    if (file == nullptr) return std::nullopt;
    return format_file_name(*file->source, name == "__BASE_FILE__" ? 0 : file->get_source_line().line,
                            options.file_name_style.value_or(engine::FileNameStyle::base_name));
}

void Defines::add_to_parse_state(u32 hash) {
    constexpr auto component = ParseState::Component::defines;
    dialect_.parse_state.set_hash(component, dialect_.parse_state.get_hash(component) + hash);
}

}  // namespace wick::assembler::z80
