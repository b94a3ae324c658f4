// Selects archive members with a worklist of undefined symbols: each member that defines one is added, and its own
// undefined symbols join the list.

#include "linker/context.hpp"

namespace wick::linker {

void extract_archive_members(std::vector<object::Object>& objects, std::vector<object::Object> library,
                             const LinkOptions& options) {
    std::unordered_map<std::string_view, std::size_t> defining_members;
    for (std::size_t member = 0; member < library.size(); ++member) {
        for (const object::ObjectSymbol& symbol : library[member].symbols) {
            if (is_export(symbol)) defining_members.try_emplace(symbol.name, member);
        }
    }

    std::vector<std::string_view> undefined_names(options.keep.begin(), options.keep.end());
    if (options.entry) undefined_names.emplace_back(options.entry->symbol);
    const auto add_object_symbols = [&](const object::Object& object) {
        for (const object::ObjectSymbol& symbol : object.symbols) {
            if (is_export(symbol)) defining_members.erase(symbol.name);
            if (symbol.kind == object::SymbolKind::undefined && !symbol.weak) undefined_names.emplace_back(symbol.name);
        }
    };
    for (const object::Object& object : objects) add_object_symbols(object);

    std::vector<std::size_t> members;
    for (std::size_t name_index = 0; name_index < undefined_names.size(); ++name_index) {
        const auto found = defining_members.find(undefined_names[name_index]);
        if (found == defining_members.end()) continue;
        members.push_back(found->second);
        add_object_symbols(library[members.back()]);
    }
    for (const std::size_t member : members) objects.push_back(std::move(library[member]));
}

}  // namespace wick::linker
