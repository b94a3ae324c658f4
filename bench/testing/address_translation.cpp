#include "bench/testing/address_translation.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace wick::bench::testing {
namespace {

/// The entry of a local label is null if several labels have its name.
using LabelsByName = std::map<std::string_view, const linker::object::Symbol*>;

LabelsByName collect_labels(const session::ProgramSymbols& symbols) {
    LabelsByName labels;
    for (const linker::object::Symbol& symbol : symbols.get_symbols()) {
        if (symbol.kind != linker::object::SymbolKind::label) continue;
        const auto [entry, is_new] = labels.emplace(symbol.name, &symbol);
        if (!is_new && symbol.local) entry->second = nullptr;
    }
    return labels;
}

LinearAddress get_label_address(const linker::object::Symbol& symbol) {
    return to_linear_address(static_cast<u32>(symbol.value), symbol.bank);
}

}  // namespace

AddressTranslation::AddressTranslation(const session::ProgramSymbols& source,
                                       const session::ProgramSymbols& destination)
    : source_(source), destination_(destination) {
    const LabelsByName destination_labels = collect_labels(destination);
    const LabelsByName source_labels = collect_labels(source);
    for (const linker::object::Symbol& symbol : source.get_symbols()) {
        if (symbol.kind != linker::object::SymbolKind::label || source_labels.at(symbol.name) == nullptr) continue;
        const auto match = destination_labels.find(symbol.name);
        if (match == destination_labels.end() || match->second == nullptr) continue;
        const LinearAddress address = get_label_address(symbol), counterpart = get_label_address(*match->second);
        if (symbol.local) {
            // The generated name of a macro's label may belong to another routine in the other build.
            const debug::SourceMap::Label* scope = source.find_preceding_label(address);
            const debug::SourceMap::Label* other_scope = destination.find_preceding_label(counterpart);
            if (scope == nullptr || other_scope == nullptr || scope->name != other_scope->name) continue;
        }
        labels_.push_back({address, counterpart, symbol.local, symbol.source.line});
        destinations_.push_back(counterpart);
    }
    // If several labels have one address, a local label or else the last in the source names the data there.
    std::ranges::stable_sort(labels_, {}, [](const LabelPair& label) {
        return std::tuple(label.source, label.is_local, label.source_line);
    });
    std::ranges::sort(destinations_);
}

std::optional<LinearAddress> AddressTranslation::translate_address(LinearAddress address) const {
    const debug::SourceMap::Label* nearest_label = source_.find_preceding_label(address);
    const auto after = std::ranges::upper_bound(labels_, address, {}, &LabelPair::source);
    const LabelPair* label = after == labels_.begin() ? nullptr : &*std::prev(after);
    if (nearest_label == nullptr) {
        // A label at the end of a program names the free memory after it.
        const bool follows_end_label = label && !source_.find_line_span(label->source) && label->source != 0 &&
                                       source_.find_line_span(label->source - 1) && address - label->source < 0x1000;
        if (follows_end_label) return label->destination + (address - label->source);
        return destination_.find_line_span(address) ? std::nullopt : std::optional(address);
    }
    if (label == nullptr || label->source < nearest_label->linear_address) return std::nullopt;
    const LinearAddress result = label->destination + (address - label->source);
    const auto next_destination = std::ranges::upper_bound(destinations_, label->destination);
    if (next_destination != destinations_.end() && result >= *next_destination) return std::nullopt;
    return result;
}

}  // namespace wick::bench::testing
