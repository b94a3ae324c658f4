// Removes unreferenced sections by mark and sweep. The roots are the fixed sections, the entry point and the --keep
// symbols, and the edges are the fixups.

#include "linker/context.hpp"

namespace wick::linker {

void gc_sections(LinkContext& context) {
    std::vector<InputSection*> worklist;
    const auto mark_live = [&](InputSection* input) {
        if (input == nullptr || input->is_live) return;
        input->is_live = true;
        worklist.push_back(input);
    };
    for (InputSection& input : context.inputs) {
        input.is_live = false;
        if (input.section->placement.address) mark_live(&input);
    }
    // A numeric entry point has no section, so the section of the default entry point is the root instead.
    mark_live(context.entry.input != nullptr ? context.entry.input : find_default_entry(context).input);
    for (const std::string& name : context.options.keep) mark_live(resolve_option_symbol(context, name).input);
    while (!worklist.empty()) {
        const InputSection& input = *worklist.back();
        worklist.pop_back();
        for (const object::Fixup& fixup : input.section->fixups)
            mark_live(context.get_fixup_target(*input.object, fixup).input);
    }
}

}  // namespace wick::linker
