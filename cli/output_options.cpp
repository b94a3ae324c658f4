#include "cli/output_options.hpp"

#include <algorithm>

#include "assembler/engine/picture_converter.hpp"
#include "assembler/formula.hpp"
#include "linker/diagnostic_ids.hpp"
#include "linker/formats/errors.hpp"
#include "linker/loaders/diagnostic_ids.hpp"

namespace wick::cli {
namespace {

/// Parses the value of --entry. No symbol has an address before the link, so the expression is reduced to one symbol
/// and an offset.
linker::EntryPoint parse_entry(const std::string& text) {
    linker::EntryPoint entry;
    try {
        const assembler::Formula formula(text, [&](std::string_view name) {
            if (!entry.symbol.empty() && entry.symbol != name)
                fail(diag::invalid_option_value, "the expression uses two symbols");
            entry.symbol = name;
            return assembler::Formula::Binding{0, true};
        });
        constexpr i64 probe = 0x1357;
        entry.offset = static_cast<i32>(formula.evaluate(std::array{i64{0}}));
        if (entry.symbol.empty() || formula.evaluate(std::array{probe}) == entry.offset + probe) return entry;
        fail(diag::invalid_option_value, "the expression is not of the form SYMBOL+NUMBER");
    } catch (const Error& error) {
        fail<UsageError>(diag::invalid_option_value,
                         "--entry must be an address, or a symbol with an optional offset, not '{}': {}", text,
                         error.what());
    }
}

Bytes read_screen(const Path& path) {
    Bytes file = read_file(path);
    return linker::formats::attribute_errors_to_file(path.string(), [&] {
        if (file.empty()) fail(diag::invalid_loading_screen, "the loading screen file is empty");
        return get_extension(path) == ".png" ? assembler::engine::convert_png(Cpu::z80, file, "screen") : file;
    });
}

}  // namespace

std::optional<u32> to_unsigned_value(std::optional<i64> value, std::string_view option) {
    if (!value) return std::nullopt;
    if (*value < 0 || *value > 0xFFFFFFFF)
        fail<UsageError>(diag::invalid_option_value, "{} {} is out of range (0 to 4294967295)", option, *value);
    return static_cast<u32>(*value);
}

void OutputOptions::append_options(std::vector<Option>& options) {
    options.insert(
        options.end(),
        {
            {"-o,--output", "FILE", "write an image in the format that the extension of FILE selects; may be repeated",
             &outputs_},
            {"--format", "FORMAT", "the format of an output whose extension selects none", &format_,
             linker::format_names},
            {"-m,--machine", "MACHINE", "the target machine", &machine_, model_names},
            {"--entry", "ADDR", "the entry point: an address, or a symbol with an optional offset", &entry_},
            {"--origin", "ADDR", "the start address for sections without a fixed address", &origin_},
            {"--drop-unused", "", "remove unreferenced sections that have no fixed address", &drop_unused_},
            {"--keep", "SYMBOL", "treat SYMBOL as referenced; may be repeated", &keep_},
            {"--screen", "FILE", "show this .scr or .png while a Spectrum program loads", &screen_},
            {"--title", "NAME", "the program's name on a tape or disk", &title_},
            {"--no-loader", "", "write a tape that contains only one CODE file, as pasmo's --tap does", &no_loader_},
            {"--symbols", "", "put a symbol table in a TOS program", &tos_symbols_},
            {"--tos-flags", "N", "a TOS program's header flags: 1 fast load, 2 load to TT-RAM, 4 allocate from TT-RAM",
             &tos_flags_},
            {"--sym", "FILE", "write symbols and source lines, for wick and Hatari", &symbols_},
            {"--sld", "FILE", "write debugging data for DeZog", &sld_},
            {"--map", "FILE", "write the address of each section and label, and the free memory", &map_},
            {"--depfile", "FILE", "write a make or ninja rule that lists every input file", &depfile_},
        });
}

linker::OutputRequest OutputOptions::make_request() const {
    linker::OutputRequest request{{outputs_.begin(), outputs_.end()}, symbols_, sld_, map_};
    request.link = {.model = parse_choice<Model>(model_names, machine_),
                    .origin = to_unsigned_value(origin_, "--origin"),
                    .drop_unused = drop_unused_,
                    .keep = keep_};
    if (entry_) request.link.entry = parse_entry(*entry_);
    request.image.title = title_;
    request.image.no_loader = no_loader_;
    request.image.format = parse_choice<linker::Format>(linker::format_names, format_);
    const auto has_other_format = [&](const Path& path) {
        return linker::find_format(path) && linker::find_format(path) != request.image.format;
    };
    if (format_ && !outputs_.empty() && std::ranges::all_of(request.images, has_other_format)) {
        fail<UsageError>(diag::conflicting_options,
                         "the extension of '{}' conflicts with --format {}; change the extension, or remove --format",
                         outputs_.front(), *format_);
    }
    if (screen_) request.image.screen = read_screen(*screen_);
    request.tos_symbols = tos_symbols_;
    request.tos_flags = to_unsigned_value(tos_flags_, "--tos-flags");
    return request;
}

void OutputOptions::write_output_files(std::vector<OutputFile> files, std::vector<Path> inputs) const {
    if (screen_) inputs.emplace_back(*screen_);
    linker::write_outputs(std::move(files), {outputs_.begin(), outputs_.end()}, inputs, depfile_);
}

}  // namespace wick::cli
