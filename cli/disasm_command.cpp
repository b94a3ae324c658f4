#include "assembler/disassembler/disassemble.hpp"
#include "cli/commands.hpp"
#include "cli/output_options.hpp"
#include "linker/diagnostic_ids.hpp"

namespace wick::cli {
namespace {

class DisasmCommand final : public Command {
public:
    std::string_view get_name() const override { return "disasm"; }
    std::string_view get_summary() const override {
        return "Disassemble an image to source, with symbols and cycles, that reassembles to the same bytes";
    }
    std::string_view get_example() const override {
        return "wick disasm DEMO.PRG\nwick disasm code.bin --cpu z80 --origin 0x8000 -o code.asm";
    }

    std::vector<Option> get_options() override {
        return {
            {"image", "IMAGE", "a program, tape, snapshot, floppy or .bin", &image_, {}, true},
            {"-o,--output", "FILE", "write the source to FILE instead of the standard output", &output_},
            {"--cpu", "CPU", "the CPU of a .bin that has no .sym file", &cpu_, cpu_names},
            {"-m,--machine", "MACHINE", "use this machine's CPU, as an alternative to --cpu", &machine_, model_names},
            {"--origin", "ADDR", "the load address of a .bin (default: from its .sym file, otherwise 0)", &origin_},
        };
    }

    int run() override {
        linker::BinaryOptions binary{.origin = to_unsigned_value(origin_, "--origin"), .default_origin = 0};
        binary.cpu = parse_choice<Cpu>(cpu_names, cpu_);
        if (const std::optional<Model> model = parse_choice<Model>(model_names, machine_)) {
            if (binary.cpu && binary.cpu != get_model_cpu(*model)) {
                fail<UsageError>(diag::conflicting_options, "--machine {} conflicts with --cpu {}; remove one of them",
                                 to_name(*model), to_name(*binary.cpu));
            }
            binary.cpu = get_model_cpu(*model);
        }
        const Path image = image_;
        const auto [source, warnings] = assembler::disassembler::disassemble(image, binary);
        print_diagnostics(warnings);
        if (output_) {
            const OutputFile file{*output_, to_bytes(source)};
            write_files({&file, 1}, std::array{image, linker::find_symbol_file(image).value_or(image)});
        } else {
            print_verbatim(source, stdout);
        }
        return 0;
    }

private:
    std::string image_;
    std::optional<std::string> output_, cpu_, machine_;
    std::optional<i64> origin_;
};

}  // namespace

std::unique_ptr<Command> make_disasm_command() { return std::make_unique<DisasmCommand>(); }

}  // namespace wick::cli
