// Runs the link passes in order. Each pass reports all of its errors before the link stops.

#include "linker/link.hpp"

#include <algorithm>

#include "linker/context.hpp"
#include "linker/diagnostic_ids.hpp"
#include "linker/formats/diagnostic_ids.hpp"

namespace wick::linker {
namespace {

/// Lists the input sections, and merges the objects' CPU, machine and TOS settings into the program.
void collect_input_sections(LinkContext& context) {
    object::Program& program = context.program;
    program.cpu = context.objects.front().cpu;
    program.model = context.options.model;
    bool has_address = context.options.origin.has_value();
    for (const object::Object& object : context.objects) {
        if (object.cpu != program.cpu) {
            context.add_error(diag::cpu_mismatch, object, {},
                              fmt::format("the object is {} code, but '{}' is {} code", to_name(object.cpu),
                                          context.objects.front().name, to_name(program.cpu)));
        }
        if (!context.options.model) program.model = std::max(program.model, object.model);
        program.tos_flags |= object.tos_flags.value_or(0);
        program.tos_symbols = std::max(program.tos_symbols, object.tos_symbols);
        context.first_input_indices.push_back(context.inputs.size());
        for (const object::Section& section : object.sections) {
            context.inputs.push_back({&object, &section});
            has_address |= section.placement.address.has_value() && section.size != 0;
        }
    }
    if (program.model && get_model_cpu(*program.model) != program.cpu) {
        fail<UsageError>(diag::cpu_mismatch, "the machine '{}' does not run {} code", to_name(*program.model),
                         to_name(program.cpu));
    }
    if (context.options.layout == Layout::tos && program.cpu != Cpu::m68000)
        fail(diag::cpu_mismatch, "a TOS program cannot contain Z80 code; use another output extension");
    if (context.options.layout == Layout::tos && context.options.origin) {
        fail<UsageError>(diag::conflicting_options,
                         "--origin does not apply to a TOS program, because TOS chooses the load address");
    }
    program.relocatable = context.options.layout == Layout::tos ||
                          (context.options.layout == Layout::automatic && program.cpu == Cpu::m68000 && !has_address);
}

void record_link_map(LinkContext& context) {
    for (const InputSection& input : context.inputs) {
        if (input.size() == 0) continue;
        context.program.map.push_back({input.section->name, input.object->name, input.section->kind, input.address,
                                       input.get_bank(), input.size(), !input.is_live});
    }
}

}  // namespace

object::Program link_objects(std::span<const object::Object> objects, const LinkOptions& options) {
    if (objects.empty())
        fail(diag::no_input_objects,
             "there are no objects to link; archive members are linked only when an object, --entry or --keep refers "
             "to them");
    LinkContext context{objects, options};
    collect_input_sections(context);
    context.throw_if_errors();

    resolve_symbols(context);
    resolve_entry_point(context);
    if (options.drop_unused) gc_sections(context);
    report_undefined_symbols(context);
    context.throw_if_errors();

    place_sections(context);
    context.throw_if_errors();

    apply_relocations(context);
    context.throw_if_errors();

    collect_debug_info(context);
    record_link_map(context);
    return std::move(context.program);
}

}  // namespace wick::linker
