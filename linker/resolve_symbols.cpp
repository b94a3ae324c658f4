// Resolves each symbol to its definition through one hash table of exports. A strong definition overrides a weak one,
// and of several common symbols the largest is kept.

#include <algorithm>

#include "linker/context.hpp"
#include "linker/diagnostic_ids.hpp"
#include "support/message_format.hpp"

namespace wick::linker {
namespace {

SymbolValue get_symbol_value(LinkContext& context, const object::Object& object, const object::ObjectSymbol& symbol) {
    if (symbol.section == object::ObjectSymbol::no_section) return {nullptr, symbol.value, symbol.bank};
    InputSection& input = context.get_input_section(object, symbol.section);
    return {&input, symbol.value, input.get_bank()};
}

/// Returns the size of a common symbol, or 0 for any other. The ELF reader makes each a weak symbol in its own bss
/// section.
u32 get_common_size(const SymbolDefinition& definition) {
    if (definition.symbol->section == object::ObjectSymbol::no_section) return 0;
    const object::Section& section = definition.object->sections[definition.symbol->section];
    return section.name == object::common_section ? section.size : 0;
}

bool is_same_constant(const object::ObjectSymbol& a, const object::ObjectSymbol& b) {
    const auto is_constant = [](const object::ObjectSymbol& symbol) {
        return symbol.kind == object::SymbolKind::constant && symbol.section == object::ObjectSymbol::no_section;
    };
    return is_constant(a) && is_constant(b) && a.value == b.value;
}

void define_global(LinkContext& context, SymbolDefinition candidate) {
    const auto [found, added] = context.globals.try_emplace(candidate.symbol->name, candidate);
    SymbolDefinition& existing = found->second;
    if (added || is_same_constant(*existing.symbol, *candidate.symbol)) return;
    if (!existing.symbol->weak && !candidate.symbol->weak) {
        context.add_error(diag::duplicate_symbol, *candidate.object, candidate.symbol->source,
                          fmt::format("'{}' is exported by two objects; rename one definition, or do not export it",
                                      candidate.symbol->name));
        context.add_note(*existing.object, existing.symbol->source,
                         fmt::format("first defined here, in {}", existing.object->name));
        return;
    }
    if (existing.symbol->weak && (!candidate.symbol->weak || get_common_size(candidate) > get_common_size(existing)))
        std::swap(existing, candidate);
    if (get_common_size(candidate) != 0)
        context.get_input_section(*candidate.object, candidate.symbol->section).is_live = false;
}

/// Returns the first definition of `name` in any object, whether or not it is exported.
SymbolDefinition find_any_definition(const LinkContext& context, std::string_view name) {
    for (const object::Object& object : context.objects) {
        for (const object::ObjectSymbol& symbol : object.symbols) {
            if (symbol.kind != object::SymbolKind::undefined && symbol.name == name) return {&object, &symbol};
        }
    }
    return {};
}

void report_undefined_symbol(LinkContext& context, const InputSection& input, const object::Fixup& fixup) {
    const std::string& name = input.object->symbols[fixup.target].name;
    std::string message = fmt::format("undefined symbol '{}'", name);
    // Each hint searches all symbols, so only the first errors get one.
    constexpr std::size_t max_hint_count = 5;
    if (context.errors.size() >= max_hint_count)
        return context.add_error(diag::undefined_symbol, input, fixup, std::move(message));
    const SymbolDefinition unexported = find_any_definition(context, name);
    if (unexported.symbol == nullptr) {
        std::vector<std::string_view> names;
        names.reserve(context.globals.size());
        for (const auto& global : context.globals) names.push_back(global.first);
        message += format_suggestion(name, names);
    }
    context.add_error(diag::undefined_symbol, input, fixup, std::move(message));
    if (unexported.symbol != nullptr)
        context.add_note(*unexported.object, unexported.symbol->source, "defined here, but not exported");
}

}  // namespace

SymbolValue resolve_option_symbol(LinkContext& context, const std::string& name) {
    const auto global = context.globals.find(name);
    const SymbolDefinition found =
        global != context.globals.end() ? global->second : find_any_definition(context, name);
    if (found.symbol == nullptr) fail(diag::undefined_symbol, "undefined symbol '{}' in --entry or --keep", name);
    return get_symbol_value(context, *found.object, *found.symbol);
}

SymbolValue find_default_entry(LinkContext& context) {
    for (const object::SectionKind kind : {object::SectionKind::code, object::SectionKind::data}) {
        for (InputSection& input : context.inputs) {
            if (input.section->kind == kind && input.size() != 0) return {&input, 0, input.get_bank()};
        }
    }
    return {};
}

void resolve_symbols(LinkContext& context) {
    for (const object::Object& object : context.objects) {
        for (const object::ObjectSymbol& symbol : object.symbols) {
            if (is_export(symbol)) define_global(context, {&object, &symbol});
        }
    }
    for (const object::Object& object : context.objects) {
        std::vector<SymbolValue>& values = context.symbol_values.emplace_back();
        values.reserve(object.symbols.size());
        for (const object::ObjectSymbol& symbol : object.symbols) {
            const bool is_import = symbol.kind == object::SymbolKind::undefined;
            if (!is_import && !(symbol.weak && symbol.global)) {
                values.push_back(get_symbol_value(context, object, symbol));
            } else if (const auto found = context.globals.find(symbol.name); found != context.globals.end()) {
                values.push_back(get_symbol_value(context, *found->second.object, *found->second.symbol));
            } else {
                values.push_back({.is_defined = symbol.weak});
            }
        }
    }
}

void resolve_entry_point(LinkContext& context) {
    if (const std::optional<EntryPoint>& entry = context.options.entry) {
        if (!entry->symbol.empty()) context.entry = resolve_option_symbol(context, entry->symbol);
        context.entry.offset =
            static_cast<i32>(static_cast<u32>(context.entry.offset) + static_cast<u32>(entry->offset));
        return;
    }
    for (const object::Object& object : context.objects) {
        if (!object.entry) continue;
        context.entry = get_symbol_value(context, object, *object.entry);
        return;
    }
    context.entry = find_default_entry(context);
    context.has_explicit_entry = false;
}

void report_undefined_symbols(LinkContext& context) {
    for (const InputSection& input : context.inputs) {
        if (!input.is_live) continue;
        for (const object::Fixup& fixup : input.section->fixups) {
            if (fixup.external && !context.get_fixup_target(*input.object, fixup).is_defined)
                report_undefined_symbol(context, input, fixup);
        }
    }
}

}  // namespace wick::linker
