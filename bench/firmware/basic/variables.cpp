#include "bench/firmware/basic/variables.hpp"

#include "bench/firmware/basic/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::firmware::basic {

const std::vector<u32>* BasicVariables::find_dimensions(const std::string& name) const {
    const auto found = dimensions_.find(name);
    return found != dimensions_.end() ? &found->second : nullptr;
}

const std::vector<u32>* BasicVariables::find_array(const BasicReference& reference) const {
    return reference.name.ends_with('$') || !reference.subscripts.empty() ? find_dimensions(reference.name) : nullptr;
}

void BasicVariables::create_array(const std::string& name, std::vector<u32> dimensions) {
    std::erase_if(values_, [&](const auto& entry) {
        return entry.first.first == name && (name.ends_with('$') || !entry.first.second.empty());
    });
    dimensions_.insert_or_assign(name, std::move(dimensions));
}

BasicValue BasicVariables::get_value(const BasicReference& reference) const {
    BasicValue value = 0.0;
    if (const auto found = values_.find({reference.name, reference.subscripts}); found != values_.end()) {
        value = found->second;
    } else if (const std::vector<u32>* const dimensions = find_array(reference); dimensions == nullptr) {
        fail(diag::basic_invalid_value, "the variable '{}' is used before it is assigned", reference.name);
    } else if (reference.name.ends_with('$')) {
        value = std::string(dimensions->back(), ' ');
    }
    if (!reference.slice) return value;
    return std::get<std::string>(value).substr(reference.slice->offset, reference.slice->size);
}

void BasicVariables::set_value(const BasicReference& reference, BasicValue value) {
    auto* const text = std::get_if<std::string>(&value);
    if (reference.name.ends_with('$') != (text != nullptr)) {
        fail(diag::basic_invalid_value, "type mismatch: cannot assign a {} to '{}'",
             text != nullptr ? "string" : "number", reference.name);
    }
    if (reference.slice) {
        text->resize(reference.slice->size, ' ');
        *text = std::get<std::string>(get_value({reference.name, reference.subscripts}))
                    .replace(reference.slice->offset, reference.slice->size, *text);
    } else if (const std::vector<u32>* const dimensions = find_array(reference);
               dimensions != nullptr && text != nullptr) {
        text->resize(dimensions->back(), ' ');
    }
    values_.insert_or_assign({reference.name, reference.subscripts}, std::move(value));
}

}  // namespace wick::bench::firmware::basic
