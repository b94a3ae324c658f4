#pragma once

#include "linker/formats/sym.hpp"
#include "linker/image.hpp"

namespace wick::linker {

/// The output files of one link, and their options.
struct OutputRequest {
    std::vector<Path> images;
    std::optional<Path> symbols;
    std::optional<Path> sld;
    std::optional<Path> map;
    LinkOptions link;  ///< `layout` is ignored: each image's format selects it
    ImageOptions image;
    bool tos_symbols = false;      ///< write a TOS symbol table even if the source does not request one
    std::optional<u32> tos_flags;  ///< overrides the source's flags
    std::vector<formats::ImageChecksum> saved_image_checksums;

    /// Removes from `images` the paths in `saved`, which the source writes itself, unless an option changes their
    /// contents. Records their checksums for the symbol file.
    void remove_saved_images(std::span<const OutputFile> saved);

    bool empty() const { return images.empty() && !symbols && !sld && !map; }
    bool needs_lines() const { return symbols || sld; }
    bool needs_symbols() const { return needs_lines() || map || tos_symbols || link.entry || !link.keep.empty(); }
};

/// Links once for each layout that the images need, and returns the outputs without writing them. The symbol, SLD and
/// map files describe the first image.
std::vector<OutputFile> link_outputs(std::span<const object::Object> objects, const OutputRequest& request);

/// Writes all of `files` or none, and a depfile in which `targets` (by default the files) depend on `inputs`.
void write_outputs(std::vector<OutputFile> files, std::vector<Path> targets, std::span<const Path> inputs,
                   const std::optional<Path>& depfile);

}  // namespace wick::linker
