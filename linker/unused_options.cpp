#include "linker/unused_options.hpp"

#include <algorithm>
#include <initializer_list>

#include "linker/diagnostic_ids.hpp"

namespace wick::linker {
namespace {

Diagnostic make_unused_warning(std::string_view option, std::string_view reason) {
    return {.severity = Severity::warning,
            .message = fmt::format("{} has no effect, because {}", option, reason),
            .id = diag::unused_option};
}

template <typename Predicate>
bool has_matching_section(std::span<const object::Object> objects, Predicate is_match) {
    return std::ranges::any_of(
        objects, [&](const object::Object& object) { return std::ranges::any_of(object.sections, is_match); });
}

}  // namespace

std::vector<Diagnostic> find_unused_options(std::span<const object::Object> objects, const LinkOptions& options) {
    std::vector<Diagnostic> warnings;
    const auto is_placed_by_linker = [](const object::Section& section) {
        return section.size != 0 && !section.placement.address;
    };
    if (has_matching_section(objects, is_placed_by_linker)) return warnings;
    constexpr std::string_view reason = "all sections have a fixed address";
    if (options.origin) warnings.push_back(make_unused_warning("--origin", reason));
    if (options.drop_unused) warnings.push_back(make_unused_warning("--drop-unused", reason));
    return warnings;
}

std::vector<Diagnostic> find_unused_options(std::span<const object::Object> objects, const OutputRequest& request,
                                            bool has_archives) {
    using enum Format;
    std::vector<Diagnostic> warnings = find_unused_options(objects, request.link);
    const auto check_option = [&](bool is_set, std::string_view option, std::initializer_list<Format> formats,
                                  std::string_view description) {
        const auto is_affected = [&](const Path& path) {
            return std::ranges::contains(formats, require_format(path, request.image.format));
        };
        if (is_set && std::ranges::none_of(request.images, is_affected))
            warnings.push_back(make_unused_warning(option, fmt::format("no output of the link is {}", description)));
    };
    const ImageOptions& image = request.image;
    check_option(!image.screen.empty(), "--screen", {tap, tzx, sna, z80, szx, trd},
                 "a Spectrum tape, snapshot or disk");
    check_option(!image.title.empty(), "--title", {tap, tzx, trd, st, msa}, "a tape or disk");
    check_option(image.no_loader, "--no-loader", {tap, tzx}, "a tape");
    check_option(request.tos_symbols, "--symbols", {prg, st, msa}, "a TOS program");
    check_option(request.tos_flags.has_value(), "--tos-flags", {prg, st, msa}, "a TOS program");
    // The entry point is also recorded in the symbol file and the map, and is a root for --drop-unused and archives.
    check_option(request.link.entry && !request.symbols && !request.map && !request.link.drop_unused && !has_archives,
                 "--entry", {tap, tzx, sna, z80, szx, trd, prg, st, msa},
                 "an image with an entry point, or a symbol file");
    if (image.format && request.images.empty())
        warnings.push_back(make_unused_warning("--format", "the link writes no image"));
    if (!request.link.keep.empty() && !request.link.drop_unused && !has_archives)
        warnings.push_back(make_unused_warning("--keep", "there is no archive and no --drop-unused"));

    const auto has_bytes = [](const object::Section& section) { return !section.bytes.empty(); };
    if (!request.images.empty() && !has_matching_section(objects, has_bytes)) {
        warnings.push_back({.severity = Severity::warning,
                            .location = {request.images.front().string()},
                            .message = "the program contains no code or data",
                            .id = diag::empty_program});
    }
    return warnings;
}

}  // namespace wick::linker
