// The entry point of the Z80 assembler. With no dialect named, a source that pasmo might read differently is assembled
// a second time as pasmo, and rejected if the bytes differ.
#include "assembler/z80/assemble.hpp"

#include "assembler/z80/front_end.hpp"

namespace wick::assembler::z80 {
namespace {

/// Returns the assembly of `text` in the pasmo dialect, or none if that dialect rejects it.
std::optional<engine::Assembly> try_assemble_as_pasmo(const Path& name, ByteView text,
                                                      engine::AssemblyOptions options) {
    options.include_all_symbols = options.include_line_info = true;
    options.reports_unused_options = false;
    options.generate_listing = options.warnings_are_errors = options.allow_errors = options.record_references = false;
    options.silenced_warnings.clear();
    try {
        return Z80FrontEnd(options, DialectMode::pasmo).assembler.assemble(name, {text.begin(), text.end()});
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// Returns the bytes of `object` indexed by address, with -1 in gaps. Relocatable sections follow the address space.
std::vector<i16> make_memory_image(const linker::object::Object& object) {
    std::vector<i16> image(0x10000, -1);
    for (const linker::object::Section& section : object.sections) {
        const std::size_t address = section.placement.address.value_or(image.size());
        image.resize(std::max(image.size(), address + section.bytes.size()), -1);
        std::ranges::copy(section.bytes, image.begin() + static_cast<i64>(address));
    }
    return image;
}

/// Returns the lines that may cause the objects to differ at `address`, the most likely first.
std::vector<linker::object::SourceLine> find_candidate_lines(const linker::object::Object& object,
                                                             const linker::object::Object& pasmo_object, u32 address) {
    std::vector<linker::object::SourceLine> lines;
    for (const linker::object::Section& section : pasmo_object.sections) {
        for (const linker::object::LineSpan& span : section.lines) {
            if (address - section.placement.address.value_or(0x10000) - span.start < span.size)
                lines.push_back(span.source);
        }
    }
    std::map<std::string_view, i32> values;
    for (const linker::object::ObjectSymbol& symbol : object.symbols) values[symbol.name] = symbol.value;
    for (const linker::object::ObjectSymbol& symbol : pasmo_object.symbols) {
        const auto value = values.find(symbol.name);
        if (value != values.end() && static_cast<u16>(value->second) != static_cast<u16>(symbol.value))
            lines.push_back(symbol.source);
    }
    return lines;
}

/// Returns an error at the responsible line if the bytes of `object` and `pasmo_object` differ.
std::optional<Diagnostic> compare_dialects(const DialectContext& dialect, const linker::object::Object& object,
                                           const linker::object::Object& pasmo_object) {
    const std::vector<i16> image = make_memory_image(object), pasmo_image = make_memory_image(pasmo_object);
    const auto [byte, pasmo_byte] = std::ranges::mismatch(image, pasmo_image);
    if (byte == image.end() && pasmo_byte == pasmo_image.end()) return std::nullopt;

    const std::vector<linker::object::SourceLine>& ambiguous_lines = dialect.ambiguity.lines;
    const std::vector<linker::object::SourceLine> candidates =
        find_candidate_lines(object, pasmo_object, static_cast<u32>(byte - image.begin()));
    const auto line = std::ranges::find_first_of(candidates, ambiguous_lines);
    Diagnostic error = dialect.assembler.reporter.make_diagnostic(
        Severity::error, line != candidates.end() ? *line : ambiguous_lines.front(),
        "sjasmplus and pasmo both accept the source but assemble this line differently; name the dialect with "
        "--dialect or with a comment such as '; wick: dialect=pasmo'");
    error.id = diag::ambiguous_dialect;
    error.location.column = static_cast<u32>(error.source_line.find_first_not_of(" \t") + 1);
    return error;
}

/// Returns whether an assembly that ended with the diagnostic `id` is worth retrying as pasmo. A retry could exceed the
/// same resource limit, and the error for a quirk already has a remedy.
bool is_pasmo_retry_useful(DiagnosticId id) { return id != diag::limit_exceeded && !is_quirk(id); }

/// Returns whether pasmo accepts the source without reading a possibly misspelt instruction as a label.
bool is_valid_pasmo_source(const std::optional<engine::Assembly>& pasmo_assembly) {
    return pasmo_assembly && !std::ranges::contains(pasmo_assembly->warnings, diag::label, &Diagnostic::id);
}

engine::Assembly assemble_as_sjasmplus(const Path& name, Bytes text, engine::AssemblyOptions options) {
    Z80FrontEnd front_end(options, DialectMode::sjasmplus);
    if (!options.z80_peer.is_strict) return front_end.assembler.assemble(name, std::move(text));
    engine::Assembly assembly = front_end.assembler.assemble(name, text);
    if (!assembly.has_errors() || !front_end.dialect.is_pass_dependent ||
        front_end.assembler.symbols.get_pass_number() != limits::passes)
        return assembly;
    // A source that counts passes may have no fixed point. It was written for sjasmplus's number of passes.
    options.z80_peer.last_pass = sjasmplus_pass_count;
    return Z80FrontEnd(options, DialectMode::sjasmplus).assembler.assemble(name, std::move(text));
}

engine::Assembly assemble_unnamed_dialect(const Path& name, Bytes text, const engine::AssemblyOptions& options) {
    Z80FrontEnd front_end(options, DialectMode::unnamed);
    const DialectAmbiguity& ambiguity = front_end.dialect.ambiguity;
    // The engine's copy of the text lacks only what pasmo rejects or ignores: CRs, a byte order mark and block
    // comments.
    const auto assemble_as_pasmo = [&] {
        return try_assemble_as_pasmo(name, as_bytes(front_end.assembler.files.get_sources().front().get_text()),
                                     options);
    };
    engine::Assembly assembly;
    try {
        assembly = front_end.assembler.assemble(name, std::move(text));
    } catch (const Error& error) {
        std::vector<Diagnostic> diagnostics = error.get_diagnostics();
        const Diagnostic& last = diagnostics.back();
        if (ambiguity.is_resolved || front_end.assembler.symbols.get_pass_number() == 0) throw;
        if (last.severity == Severity::error && !is_pasmo_retry_useful(last.id)) throw;
        if (!is_valid_pasmo_source(assemble_as_pasmo())) throw;
        diagnostics.push_back({Severity::note, {}, "if the source was written for pasmo, pass --dialect pasmo"});
        throw Error(std::move(diagnostics));
    }
    if (assembly.has_errors() || ambiguity.is_resolved || ambiguity.lines.empty()) return assembly;

    const std::optional<engine::Assembly> pasmo_assembly = assemble_as_pasmo();
    if (!pasmo_assembly) return assembly;
    if (const auto error = compare_dialects(front_end.dialect, assembly.object, pasmo_assembly->object)) {
        if (!options.allow_errors) throw Error({*error});
        assembly.errors.push_back(*error);
        assembly.outputs.clear();
    }
    return assembly;
}

}  // namespace

engine::Assembly assemble_text(const Path& name, Bytes text, const engine::AssemblyOptions& options) {
    if (!options.dialect) return assemble_unnamed_dialect(name, std::move(text), options);
    if (options.dialect == engine::Dialect::pasmo)
        return Z80FrontEnd(options, DialectMode::pasmo).assembler.assemble(name, std::move(text));

    // sjasmplus searches the include directories from last to first.
    engine::AssemblyOptions reversed = options;
    std::ranges::reverse(reversed.include_directories);
    return assemble_as_sjasmplus(name, std::move(text), std::move(reversed));
}

}  // namespace wick::assembler::z80
