#pragma once

#include <map>

#include "bench/debug_interface.hpp"
#include "linker/object/program.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::debug {

/// Maps the linear addresses of a running machine to labels and source lines. Threads may share one instance.
///
/// Parts of a program that run at the same addresses are in separate layers, each of which is a SourceMap. This object
/// is the first layer, which has the parts that were loaded at the start. Lookups search only one layer.
class SourceMap {
public:
    struct Label {
        LinearAddress linear_address = 0;
        std::string name;
        linker::object::SourceLine source;
    };

    /// `debug` is the linker's unrelocated debug information, and `load_address` is the address at which it was loaded.
    /// The memory of `machine`, if there is one, selects the overlays of the first layer.
    SourceMap(Cpu cpu, const linker::object::DebugInfo& debug, u32 load_address,
              const DebugInterface* machine = nullptr);

    Cpu get_cpu() const { return cpu_; }
    const std::vector<std::string>& get_files() const { return files_; }
    /// Returns the line spans, sorted by linear address.
    const std::vector<linker::object::LineSpan>& get_line_spans() const { return lines_; }

    /// Returns the calls to which the spans of all layers refer. Only the first layer has them.
    const std::vector<linker::object::ExpandedLine>& get_macro_calls() const { return macro_calls_; }

    /// Returns the span of the statement that emitted the byte at `linear_address`, or null.
    const linker::object::LineSpan* find_line_span(LinearAddress linear_address) const;
    /// Returns the last global label at or before `linear_address`, or null if the address is outside the program.
    const Label* find_preceding_label(LinearAddress linear_address) const;

    /// Returns the layers after the first.
    const std::vector<SourceMap>& get_overlays() const { return overlays_; }
    /// Returns the labels of this layer that are not local, in the order of their addresses.
    const std::vector<Label>& get_labels() const { return labels_; }
    /// Returns whether more than one layer has a line at `linear_address`.
    bool is_in_overlay(LinearAddress linear_address) const;
    /// Returns the layer that describes the code that is now at `linear_address`, or null if other code has replaced
    /// it. If no layer has code at that address, returns the first.
    const SourceMap* find_resident_layer(const DebugInterface& machine, LinearAddress linear_address) const;
    /// Returns the layer that has the global label `name` at `linear_address`, or else the first.
    const SourceMap& find_label_layer(std::string_view name, LinearAddress linear_address) const;
    /// Returns whether memory holds exactly the bytes that were assembled for the code line `span`.
    bool matches_checksum(const DebugInterface& machine, const linker::object::LineSpan& span) const;

    /// Converts `linear_address` to the address that the CPU uses for it.
    u32 to_cpu_address(LinearAddress linear_address) const {
        return cpu_ == Cpu::z80 ? linear_address & 0xFFFF : linear_address;
    }
    /// Formats `linear_address` as "$C401" or "$C401 in bank 7".
    std::string format_address(LinearAddress linear_address) const;
    /// Formats `linear_address` as "buffer+3", or as a number if it has no label.
    std::string format_symbolic_address(LinearAddress linear_address) const;
    /// Formats `linear_address` as "$C401 (buffer+3)", or as a number alone if it has no label.
    std::string format_address_with_symbol(LinearAddress linear_address) const;

    Location get_location(linker::object::SourceLine line) const;
    /// Returns the location of the statement at `linear_address`, or an empty location.
    Location get_location(LinearAddress linear_address) const;
    /// Formats the statement at `linear_address` as "file:line", or the address symbolically if it has no statement.
    std::string format_location(LinearAddress linear_address) const;
    /// Returns a diagnostic at the statement at `linear_address`, with its source line and a note for any enclosing
    /// macro call. The caller sets the ID of an error or warning.
    Diagnostic make_diagnostic(LinearAddress linear_address, std::string message,
                               Severity severity = Severity::error) const;

private:
    void add_lines_and_labels(const linker::object::DebugInfo& debug);
    std::optional<int> rate_residency(const DebugInterface& machine, const linker::object::LineSpan& span) const;

    Cpu cpu_;
    u32 load_address_;
    std::vector<SourceMap> overlays_;
    bool is_overlay_ = false;  ///< this object is a layer after the first
    std::vector<std::string> files_;
    std::vector<linker::object::ExpandedLine> macro_calls_;
    std::vector<linker::object::LineSpan> lines_;
    std::vector<Label> labels_;
};

/// A cache of the lines of a program's source files. Each file is read on first use; an unreadable file has no lines.
class SourceFileCache {
public:
    explicit SourceFileCache(const SourceMap& map) : map_(&map) {}

    const std::vector<std::string>& get_file_lines(u32 index);
    std::string_view get_line_text(linker::object::SourceLine line);

private:
    const SourceMap* map_;
    std::map<u32, std::vector<std::string>> files_;
};

}  // namespace wick::bench::debug
