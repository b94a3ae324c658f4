// Symbol files: lines that other tools read, followed by wick's own records in comments.

#include "linker/formats/sym.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <iterator>

#include "linker/formats/bin.hpp"
#include "linker/formats/diagnostic_ids.hpp"
#include "linker/formats/symbol_line.hpp"
#include "support/byte_order_mark.hpp"
#include "support/diagnostics.hpp"

namespace wick::linker::formats {
namespace {

constexpr u32 sym_version = 3;
constexpr std::string_view record_prefix = "wick ", continuation = "\n#+";
constexpr std::array<std::string_view, 3> symbol_kind_names{"label", "constant", "variable"};
constexpr std::string_view section_letters = "TDB";

Path get_absolute_directory(const Path& file) { return fs::absolute(file).parent_path().lexically_normal(); }

class SymbolWriter {
public:
    explicit SymbolWriter(const object::Program& program) : program_(program) {}

    /// Appends a wick record, as a comment in the syntax of the CPU's tools.
    template <typename... Args>
    void write_record(fmt::format_string<Args...> format, Args&&... args) {
        write_record_text(fmt::format(format, std::forward<Args>(args)...));
    }

    /// Most records are line spans, so their formats are compiled.
    void write_line_span(const object::LineSpan& span) {
        std::array<char, 128> buffer;
        char* end = fmt::format_to(buffer.data(), FMT_COMPILE("{} {:x} {} {} {}"),
                                   std::string_view(span.is_code ? "code" : "data"), span.start, span.size,
                                   span.source.file, span.source.line);
        if (span.checksum != 0)
            end = fmt::format_to(end, FMT_COMPILE(" ={:06x}"), u32{span.first_byte} << 16 | span.checksum);
        if (span.repetition != 0) end = fmt::format_to(end, FMT_COMPILE(" *{}"), span.repetition);
        if (const object::SourceLine call = span.expansion; call.line != 0)
            end = fmt::format_to(end, FMT_COMPILE(" {} {} {}"), call.file, call.line, span.macro_call);
        write_record_text({buffer.data(), end});
    }

    void write_symbol(const object::Symbol& symbol) {
        const auto value = static_cast<u32>(symbol.value);
        if (program_.cpu == Cpu::z80) {
            fmt::format_to(std::back_inserter(text), "{}: EQU 0x{:08X}", symbol.name, value);
        } else {
            const bool is_address =
                symbol.section || (!program_.relocatable && symbol.kind == object::SymbolKind::label);
            const char letter =
                section_letters[static_cast<std::size_t>(symbol.section.value_or(object::SectionKind::code))];
            fmt::format_to(std::back_inserter(text), "{:08x} {} {}", value, is_address ? letter : 'A', symbol.name);
        }
        end_line();
    }

    std::string text;

private:
    void write_record_text(std::string_view record) {
        ((text += program_.cpu == Cpu::z80 ? ';' : '#') += record_prefix) += record;
        end_line();
    }

    /// Ends the line, and wraps a long one for the 68000: Hatari rejects a file with a line of more than 126
    /// characters.
    void end_line() {
        constexpr std::size_t max_line_length = 120;
        if (program_.cpu == Cpu::m68000 && text.size() - line_start_ > max_line_length) {
            const std::string rest = text.substr(line_start_ + max_line_length);
            text.resize(line_start_ + max_line_length);
            for (std::size_t offset = 0; offset < rest.size(); offset += max_line_length)
                (text += continuation) += rest.substr(offset, max_line_length);
        }
        text += '\n';
        line_start_ = text.size();
    }

    const object::Program& program_;
    std::size_t line_start_ = 0;
};

std::optional<u32> parse_number(std::string_view token, int base) {
    u32 value = 0;
    const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value, base);
    return error == std::errc() && end == token.data() + token.size() ? std::optional(value) : std::nullopt;
}

class SymbolReader {
public:
    explicit SymbolReader(const Path& path) : path_(path) {}

    SymbolFile read_symbol_file(std::string_view text) && {
        text = strip_byte_order_mark(text);
        for (std::string line; !text.empty();) {
            line = read_line(text);
            while (text.starts_with(continuation.substr(1))) line += read_line(text).substr(continuation.size() - 1);
            remaining_line_ = line;
            if (!remaining_line_.starts_with(';') && !remaining_line_.starts_with('#')) {
                if (std::optional<object::Symbol> symbol = parse_symbol_line(line))
                    file_.debug.symbols.push_back(std::move(*symbol));
            } else if (remaining_line_.substr(1).starts_with(record_prefix)) {
                remaining_line_.remove_prefix(1 + record_prefix.size());
                read_record();
            }
        }
        std::ranges::stable_sort(file_.debug.lines, {}, &object::LineSpan::start);
        return std::move(file_);
    }

private:
    [[noreturn]] void fail_at_line(const std::string& message) const {
        throw Error(diag::invalid_symbol_file, {path_.string(), line_number_}, message);
    }

    std::string_view read_line(std::string_view& text) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        ++line_number_;
        return line.ends_with('\r') ? line.substr(0, line.size() - 1) : line;
    }

    std::string_view read_token() {
        remaining_line_ = trim(remaining_line_);
        const std::string_view found(remaining_line_.begin(), std::ranges::find_if(remaining_line_, is_blank));
        remaining_line_.remove_prefix(found.size());
        return found;
    }

    u32 read_number(int base = 10) {
        const std::string_view token = read_token();
        const std::optional<u32> value = parse_number(token, base);
        if (!value) fail_at_line(fmt::format("expected a base-{} number, not '{}'", base, token));
        return *value;
    }

    object::SourceLine read_source_line() {
        const object::SourceLine source{read_number(), read_number()};
        if (source.line != 0 && source.file >= file_.debug.files.size()) {
            fail_at_line(fmt::format("file index {} is out of range (the file count is {})", source.file,
                                     file_.debug.files.size()));
        }
        return source;
    }

    /// Reads the number of an earlier `call` record, or 0.
    u32 read_macro_call() {
        const u32 number = read_number();
        if (number > file_.debug.macro_calls.size()) {
            fail_at_line(fmt::format("macro call {} is out of range (the count of earlier calls is {})", number,
                                     file_.debug.macro_calls.size()));
        }
        return number;
    }

    /// Skips `prefix` if the next token starts with it.
    bool read_prefix(char prefix) {
        remaining_line_ = trim(remaining_line_);
        if (!remaining_line_.starts_with(prefix)) return false;
        remaining_line_.remove_prefix(1);
        return true;
    }

    void read_record() {
        const std::string_view kind = read_token();
        if (kind == "code" || kind == "data") {
            object::LineSpan span{read_number(16), read_number(), read_source_line(), {}, kind == "code"};
            if (read_prefix('=')) read_line_checksum(span);
            if (read_prefix('*')) span.repetition = read_number();
            if (!trim(remaining_line_).empty()) span.expansion = read_source_line();
            if (!trim(remaining_line_).empty()) span.macro_call = read_macro_call();
            file_.debug.lines.push_back(span);
        } else if (kind == "call") {
            file_.debug.macro_calls.push_back({read_source_line(), read_macro_call(), read_number()});
        } else if (const std::optional<object::SymbolKind> symbol_kind =
                       parse_name<object::SymbolKind>(symbol_kind_names, kind)) {
            read_attributes(*symbol_kind);
        } else if (kind == "file") {
            const Path file = (get_absolute_directory(path_) / trim(remaining_line_)).lexically_normal();
            file_.debug.files.push_back(file.lexically_proximate(fs::current_path()).string());
        } else if (kind == "symbols") {
            if (const u32 version = read_number(); version == 0 || version > sym_version)
                fail_at_line("the symbol file was written by another version of wick; regenerate it with --sym");
        } else if (kind == "cpu") {
            file_.cpu = parse_name<Cpu>(cpu_names, read_token());
        } else if (kind == "machine") {
            file_.model = parse_name<Model>(model_names, read_token());
        } else if (kind == "origin") {
            file_.origin = read_number(16);
        } else if (kind == "entry") {
            file_.entry = read_number(16);
        } else if (kind == "image" || kind == "saved") {
            file_.images.push_back({std::string(read_token()), read_number(16), kind == "saved"});
        } else {
            fail_at_line(fmt::format("unknown record type '{}'", kind));
        }
    }

    /// Reads `BBCCCC`: the first byte of a code line and its checksum, in hexadecimal. Version 1 has none.
    void read_line_checksum(object::LineSpan& span) {
        const u32 value = read_number(16);
        span.first_byte = static_cast<u8>(value >> 16);
        span.checksum = static_cast<u16>(value);
    }

    /// Reads the attributes of the next symbol. These records are in the same order as the symbols.
    void read_attributes(object::SymbolKind kind) {
        if (attributed_symbol_count_ == file_.debug.symbols.size())
            fail_at_line("there are more attribute records than symbols; an earlier symbol line is missing or invalid");
        object::Symbol& symbol = file_.debug.symbols[attributed_symbol_count_++];
        symbol.kind = kind;
        symbol.source = read_source_line();
        for (std::string_view name = read_token(); !name.empty(); name = read_token()) {
            symbol.local |= name == "local";
            symbol.global |= name == "global";
            if (name == "bank") symbol.bank = static_cast<Bank>(read_number() & 0x7F);
        }
    }

    const Path& path_;
    SymbolFile file_;
    u32 line_number_ = 0;
    std::size_t attributed_symbol_count_ = 0;
    std::string_view remaining_line_;
};

}  // namespace

std::string write_sym(const object::Program& program, const Path& path, std::span<const ImageChecksum> images) {
    SymbolWriter writer(program);
    for (const object::Symbol& symbol : program.debug.symbols) writer.write_symbol(symbol);

    writer.write_record("symbols {}", sym_version);
    writer.write_record("cpu {}", to_name(program.cpu));
    if (program.model) writer.write_record("machine {}", to_name(*program.model));
    writer.write_record("origin {:x}", find_origin(program));
    writer.write_record("entry {:x}", program.entry);
    for (const ImageChecksum& image : images)
        writer.write_record("{} {} {:08x}", image.is_saved_by_source ? "saved" : "image", image.extension, image.crc);
    const Path directory = get_absolute_directory(path);
    for (const std::string& file : program.debug.files) {
        const Path absolute_path = fs::absolute(file.empty() ? "-" : file).lexically_normal();
        std::string name = absolute_path.lexically_proximate(directory).string();
        std::ranges::replace(name, '\n', '?');
        writer.write_record("file {}", name);
    }
    for (const object::Symbol& symbol : program.debug.symbols) {
        writer.write_record("{} {} {}{}{}{}", symbol_kind_names.at(static_cast<std::size_t>(symbol.kind)),
                            symbol.source.file, symbol.source.line, symbol.local ? " local" : "",
                            symbol.global ? " global" : "",
                            symbol.bank != no_bank ? fmt::format(" bank {}", symbol.bank) : "");
    }
    for (const object::ExpandedLine& call : program.debug.macro_calls)
        writer.write_record("call {} {} {} {}", call.source.file, call.source.line, call.macro_call, call.repetition);
    constexpr std::size_t typical_record_size = 40;
    writer.text.reserve(writer.text.size() + program.debug.lines.size() * typical_record_size);
    for (const object::LineSpan& span : program.debug.lines) writer.write_line_span(span);
    return std::move(writer.text);
}

SymbolFile read_sym(std::string_view text, const Path& path) { return SymbolReader(path).read_symbol_file(text); }

}  // namespace wick::linker::formats
