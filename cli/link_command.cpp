#include <algorithm>

#include "cli/commands.hpp"
#include "cli/output_options.hpp"
#include "linker/diagnostic_ids.hpp"
#include "linker/inputs.hpp"
#include "linker/unused_options.hpp"

namespace wick::cli {
namespace {

class LinkCommand final : public Command {
public:
    std::string_view get_name() const override { return "link"; }
    std::string_view get_summary() const override { return "Link ELF objects and archives into an image"; }
    std::string_view get_example() const override { return "wick link main.o part.o -o DEMO.PRG --map demo.map"; }

    std::vector<Option> get_options() override {
        std::vector<Option> options{
            {"inputs", "FILE", "objects, and archives from which to extract the required members", &inputs_, {}, true}};
        output_options_.append_options(options);
        return options;
    }

    int run() override {
        const linker::OutputRequest request = output_options_.make_request();
        if (request.empty()) fail<UsageError>(diag::missing_option, "no output file is specified; pass -o FILE");
        const std::vector<Path> inputs(inputs_.begin(), inputs_.end());
        const std::vector<linker::object::Object> objects = linker::read_objects(inputs, request.link);
        std::vector<OutputFile> files = linker::link_outputs(objects, request);
        const auto is_object = [&](const Path& input) {
            return std::ranges::contains(objects, input.string(), &linker::object::Object::name);
        };
        print_diagnostics(linker::find_unused_options(objects, request, !std::ranges::all_of(inputs, is_object)));
        output_options_.write_output_files(std::move(files), inputs);
        return 0;
    }

private:
    std::vector<std::string> inputs_;
    OutputOptions output_options_;
};

}  // namespace

std::unique_ptr<Command> make_link_command() { return std::make_unique<LinkCommand>(); }

}  // namespace wick::cli
