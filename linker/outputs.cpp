#include "linker/outputs.hpp"

#include "linker/formats/deflate.hpp"
#include "linker/formats/depfile.hpp"
#include "linker/formats/map.hpp"
#include "linker/formats/sld.hpp"
#include "linker/formats/sym.hpp"
#include "support/diagnostics.hpp"

namespace wick::linker {
namespace {

std::string to_normalized_path(const Path& path) { return fs::absolute(path).lexically_normal().string(); }

/// Returns whether `wick run` would read the symbol file `symbols` for `image`.
bool is_symbol_file_of(const std::optional<Path>& symbols, const Path& image) {
    return symbols && equals_ignoring_case(image.stem().native(), symbols->stem().native()) && find_format(image);
}

/// Returns whether ninja 1.11 can read `path` in a depfile. It ends a path at these characters, and has no escape.
bool is_readable_by_ninja(const Path& path) { return path.native().find_first_of("&'\"`<>^") == std::string::npos; }

/// Returns `path`, or its relative form if ninja can read only that.
Path to_depfile_path(const Path& path) {
    if (is_readable_by_ninja(path)) return path;
    std::error_code error;
    const Path relative_path = fs::proximate(path, error);
    return !error && is_readable_by_ninja(relative_path) ? relative_path : path;
}

/// Returns a path for each of `inputs` that both make and ninja can read: if there is no other, a symbolic link in the
/// directory DEPFILE.links, which this function creates.
std::vector<Path> make_depfile_inputs(std::span<const Path> inputs, const Path& depfile) {
    const Path link_directory = to_depfile_path(depfile.string() + ".links");
    std::vector<Path> paths;
    for (const Path& input : inputs) {
        Path& path = paths.emplace_back(to_depfile_path(input));
        if (is_readable_by_ninja(path) || !is_readable_by_ninja(link_directory) || depfile == "-") continue;
        // The name depends only on the input, so the links of the old depfile stay valid if this build fails.
        const Path link =
            link_directory / fmt::format("{:08x}", formats::compute_crc32(as_bytes(to_normalized_path(input))));
        std::error_code error;
        fs::create_directory(link_directory, error);
        fs::create_symlink(fs::absolute(input), link, error);
        if (fs::equivalent(link, input, error)) path = link;
    }
    return paths;
}

}  // namespace

void OutputRequest::remove_saved_images(std::span<const OutputFile> saved) {
    for (const OutputFile& file : saved) {
        if (is_symbol_file_of(symbols, file.path))
            saved_image_checksums.push_back({get_extension(file.path), formats::compute_crc32(file.bytes), true});
    }
    if (link.entry || !image.screen.empty() || !image.title.empty() || image.no_loader) return;
    for (const OutputFile& file : saved) {
        std::erase_if(images,
                      [&](const Path& path) { return to_normalized_path(path) == to_normalized_path(file.path); });
    }
}

std::vector<OutputFile> link_outputs(std::span<const object::Object> objects, const OutputRequest& request) {
    std::array<std::optional<object::Program>, 3> programs;
    const auto get_linked_program = [&](Layout layout) -> const object::Program& {
        std::optional<object::Program>& program = programs.at(static_cast<std::size_t>(layout));
        if (program) return *program;
        LinkOptions options = request.link;
        options.layout = layout;
        program = link_objects(objects, options);
        if (request.tos_flags) program->tos_flags = *request.tos_flags;
        if (request.tos_symbols) program->tos_symbols = object::TosSymbols::long_names;
        return *program;
    };
    const auto get_output_layout = [&](const Path& path) {
        return get_layout(require_format(path, request.image.format));
    };

    std::vector<OutputFile> files;
    std::vector<formats::ImageChecksum> checksums = request.saved_image_checksums;
    for (const Path& path : request.images) {
        files.push_back({path, write_image(get_linked_program(get_output_layout(path)), path, request.image)});
        if (is_symbol_file_of(request.symbols, path) &&
            get_output_layout(path) == get_output_layout(request.images.front())) {
            checksums.push_back({get_extension(path), formats::compute_crc32(files.back().bytes)});
        }
    }
    const object::Program& program =
        get_linked_program(request.images.empty() ? Layout::automatic : get_output_layout(request.images.front()));
    if (request.symbols)
        files.push_back({*request.symbols, to_bytes(formats::write_sym(program, *request.symbols, checksums))});
    if (request.sld) files.push_back({*request.sld, to_bytes(formats::write_sld(program))});
    if (request.map) files.push_back({*request.map, to_bytes(formats::write_map(program))});
    return files;
}

void write_outputs(std::vector<OutputFile> files, std::vector<Path> targets, std::span<const Path> inputs,
                   const std::optional<Path>& depfile) {
    if (depfile) {
        if (targets.empty()) {
            for (const OutputFile& file : files) targets.push_back(file.path);
        }
        // The depfile is renamed first, so that a build interrupted between two renames never has a new image with an
        // old depfile.
        files.insert(files.begin(),
                     {*depfile, to_bytes(formats::write_depfile(targets, make_depfile_inputs(inputs, *depfile)))});
    }
    write_files(files, inputs);
}

}  // namespace wick::linker
