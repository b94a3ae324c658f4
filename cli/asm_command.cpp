#include <algorithm>
#include <utility>

#include "assembler/assemble.hpp"
#include "assembler/option_warnings.hpp"
#include "cli/assembler_arguments.hpp"
#include "cli/commands.hpp"
#include "cli/output_options.hpp"
#include "linker/diagnostic_ids.hpp"
#include "linker/formats/elf.hpp"
#include "linker/formats/sld.hpp"
#include "linker/unused_options.hpp"

namespace wick::cli {
namespace {

class AsmCommand final : public Command {
public:
    std::string_view get_name() const override { return "asm"; }
    std::string_view get_summary() const override {
        return "Assemble a source to a tape, snapshot, program, disk or object";
    }
    std::string_view get_example() const override {
        return "wick asm flame.asm -o flame.tap\n"
               "wick asm sprite.s -o SPRITE.PRG -D TEXT=1 -I inc --listing sprite.lst --sym sprite.sym";
    }

    std::vector<Option> get_options() override {
        std::vector<Option> options{
            {.names = "source",
             .value_name = "SOURCE",
             .help = "the main source file",
             .target = &source_,
             .required = true},
            {"-c,--object", "", "write an ELF object for 'wick link' instead of an image", &object_},
            {"--listing", "FILE", "write a listing with addresses, bytes and cycles", &listing_},
            {"--raw", "FILE", "write every byte in the order emitted, as sjasmplus does", &raw_},
            {"--exports", "FILE", "the output file of sjasmplus's EXPORT directive", &exports_},
        };
        assembler_arguments_.append_options(options);
        output_options_.append_options(options);
        return options;
    }

    int run() override {
        linker::OutputRequest request = output_options_.make_request();
        complete_options(request);
        assembler::engine::Assembly assembly = assembler::assemble(source_, assembly_options_);
        print(assembly.printed_text);
        print_diagnostics(assembly.warnings);

        request.remove_saved_images(assembly.outputs);
        std::vector<OutputFile> files;
        if (object_) {
            if (request.link.model) assembly.object.model = request.link.model;
            if (request.tos_flags) assembly.object.tos_flags = request.tos_flags;
            if (request.tos_symbols) assembly.object.tos_symbols = linker::object::TosSymbols::long_names;
            for (const Path& path : request.images)
                files.push_back({path, linker::formats::write_elf(assembly.object)});
        } else {
            // The assembler's SLD data is more complete than the linker's, but has no addresses that the linker
            // assigns.
            const auto has_address = [](const linker::object::Section& section) {
                return section.placement.address || section.size == 0;
            };
            const bool has_assembler_sld =
                !assembly.sld.empty() && std::ranges::all_of(assembly.object.sections, has_address);
            const std::optional<Path> sld_path =
                has_assembler_sld ? std::exchange(request.sld, std::nullopt) : std::nullopt;
            if (!request.empty()) files = linker::link_outputs({&assembly.object, 1}, request);
            if (sld_path)
                files.push_back({*sld_path, to_bytes(std::string(linker::formats::sld_version_line) + assembly.sld)});
            print_diagnostics(assembler::filter_warnings(
                linker::find_unused_options({&assembly.object, 1}, request, false), assembly_options_));
        }
        for (OutputFile& file : assembly.outputs) files.push_back(std::move(file));
        if (listing_) files.push_back({*listing_, to_bytes(assembly.listing)});
        if (files.empty() && !assembly_options_.allow_host) {
            fail<UsageError>(diag::missing_option,
                             "'{}' assembles without errors, but no output file is specified; pass -o FILE", source_);
        }
        output_options_.write_output_files(std::move(files), std::move(assembly.inputs));
        return 0;
    }

private:
    /// Returns the CPU that the options and the output extensions imply. Throws UsageError if two of them conflict.
    std::optional<Cpu> select_cpu(const linker::OutputRequest& request) const {
        std::optional<Cpu> selected_cpu;
        std::string selected_by;
        const auto constrain_cpu = [&](std::optional<Cpu> cpu, const std::string& source_option) {
            if (!cpu) return;
            if (selected_cpu && selected_cpu != cpu) {
                fail<UsageError>(diag::conflicting_options,
                                 "{} is for the {}, but {} is for the {}; all options and outputs must be for one CPU",
                                 selected_by, to_name(*selected_cpu), source_option, to_name(*cpu));
            }
            selected_cpu = cpu;
            selected_by = source_option;
        };
        constrain_cpu(assembly_options_.cpu, "--cpu");
        if (assembly_options_.dialect)
            constrain_cpu(assembler::engine::get_dialect_cpu(*assembly_options_.dialect), "--dialect");
        if (request.link.model) constrain_cpu(get_model_cpu(*request.link.model), "--machine");
        for (const Path& path : request.images) {
            if (!object_)
                constrain_cpu(linker::get_cpu(linker::require_format(path, request.image.format)),
                              '\'' + path.string() + '\'');
        }
        return selected_cpu;
    }

    /// Derives the assembler options from the command line and `request`.
    void complete_options(const linker::OutputRequest& request) {
        for (const Path& path : request.images) object_ |= get_extension(path) == ".o";
        if (object_) check_object_request(request);
        assembly_options_ = assembler_arguments_.make_options();
        assembly_options_.reports_unused_options = true;
        assembly_options_.cpu = select_cpu(request);
        // Only object mode keeps sections separate and leaves code without an ORG for the linker to place.
        assembly_options_.is_object_output = object_ || request.link.drop_unused || request.link.origin;
        assembly_options_.is_flat_output =
            !assembly_options_.is_object_output && !request.images.empty() &&
            std::ranges::all_of(request.images, [&](const Path& path) {
                return linker::require_format(path, request.image.format) == linker::Format::bin;
            });
        assembly_options_.raw_output_path = raw_;
        assembly_options_.export_path = exports_;
        assembly_options_.generate_listing = listing_.has_value();
        assembly_options_.generate_sld = request.sld.has_value();
        assembly_options_.include_all_symbols = object_ || request.needs_symbols();
        assembly_options_.include_line_info = object_ || request.needs_lines();
    }

    /// Throws UsageError if `request` has no output, or has options that apply only to a linked image.
    static void check_object_request(const linker::OutputRequest& request) {
        if (request.images.empty())
            fail<UsageError>(diag::missing_option, "-c requires an output file for the object; pass -o FILE.o");
        for (const Path& path : request.images) {
            if (linker::find_format(path))
                fail<UsageError>(diag::conflicting_options,
                                 "'{}' has an image extension, but the command writes an object; use the extension .o",
                                 path.string());
        }
        const linker::LinkOptions& link = request.link;
        if (request.needs_lines() || request.map || link.entry || link.origin || link.drop_unused ||
            !link.keep.empty() || !request.image.screen.empty() || !request.image.title.empty() ||
            request.image.format || request.image.no_loader) {
            fail<UsageError>(
                diag::conflicting_options,
                "--format, --entry, --origin, --drop-unused, --keep, --screen, --title, --no-loader, --sym, --sld "
                "and --map do not apply to an object; pass them to 'wick link'");
        }
    }

    std::string source_;
    bool object_ = false;
    assembler::engine::AssemblyOptions assembly_options_;
    OutputOptions output_options_;
    AssemblerArguments assembler_arguments_;
    std::optional<std::string> listing_, raw_, exports_;
};

}  // namespace

std::unique_ptr<Command> make_asm_command() { return std::make_unique<AsmCommand>(); }

}  // namespace wick::cli
