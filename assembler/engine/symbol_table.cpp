#include "assembler/engine/symbol_table.hpp"

#include <algorithm>
#include <numbers>

#include "support/limits.hpp"
#include "support/text.hpp"

namespace wick::assembler::engine {
namespace {

/// Returns whether an object's symbol table can represent `value`.
bool is_object_value(parser::Value value) {
    return value.is_integer() ||
           (value.kind == parser::Value::Kind::address && value.base > 0 && value.subtracted_base == 0);
}

}  // namespace

void SymbolTable::begin_pass() {
    ++pass_;
    fast_path_pass_ = options_.record_references ? u8{limits::passes + 1} : pass_;
    references_.clear();
    resolves_all_names = has_read_undefined_ = false;
    first_unknown_symbol_ = nullptr;
    forward_references_.clear();
    replaced_unread_.clear();
    imports_.clear();
    budgets_.clear();
}

const parser::Name* SymbolTable::end_pass() {
    for (const ForwardReference& forward_reference : forward_references_) {
        const parser::Name& name = *forward_reference.name;
        if (is_defined(name) != forward_reference.was_defined ||
            (forward_reference.was_defined && name.value != forward_reference.value))
            return &name;
    }
    // The first pass does not report undefined symbols, so a second pass is required to report them.
    if (pass_ == 1 && has_read_undefined_) return forward_references_.front().name;
    if (first_unknown_symbol_ != nullptr && reporter_.get_error_count() == 0) {
        reporter_.add_diagnostic_at_line(
            Severity::error, diag::circular_definition, first_unknown_symbol_->source,
            fmt::format("the value of '{}' depends on itself", first_unknown_symbol_->text));
    }
    return nullptr;
}

void SymbolTable::define_symbol(parser::Name& name, parser::Value value, linker::object::SymbolKind kind, Bank bank) {
    if (is_defined(name) &&
        (kind != linker::object::SymbolKind::variable || name.kind != linker::object::SymbolKind::variable)) {
        reporter_.report_error(diag::duplicate_symbol, 1, "'{}' is already defined", name.text);
        return reporter_.add_note(name.source, "the previous definition is here");
    }
    const bool is_new = !is_defined(name);
    name.value = value;
    name.kind = kind;
    name.bank = bank;
    name.defined_pass = pass_;
    if (top_frame_ == nullptr) return;
    if (name.source.line == 0 && !is_new && name.used_pass != pass_) replaced_unread_.insert(&name);
    name.source = top_frame_->get_source_line();
    if (!top_frame_->source->pragmas.empty() && is_new) record_budget(name);
}

void SymbolTable::record_budget(const parser::Name& label) {
    std::vector<parser::Pragma>& pragmas = top_frame_->source->pragmas;
    const auto first = std::ranges::lower_bound(pragmas, label.source.line, {}, &parser::Pragma::line);
    for (parser::Pragma& pragma :
         std::span(first, std::ranges::upper_bound(pragmas, label.source.line, {}, &parser::Pragma::line))) {
        if (pragma.key != "budget") continue;
        pragma.is_used = true;
        budgets_.push_back({std::string(label.text), pragma.value, {top_frame_->source->path.string(), pragma.line}});
    }
}

void SymbolTable::define_initial_value(parser::Name& name, parser::Value value, linker::object::SymbolKind kind) {
    define_symbol(name, value, kind);
    name.source = {};
}

bool SymbolTable::is_initial_value_read(std::string_view text) const {
    const parser::Name* name = names_.find(text);
    return name != nullptr && (name->used_pass == pass_ || name->is_exported) && !replaced_unread_.contains(name);
}

bool SymbolTable::record_forward_reference(parser::Name& name) {
    ++forward_read_count_;
    const bool defined = pass_ > 1 && name.defined_pass == pass_ - 1;
    if (std::exchange(name.forward_read_pass, pass_) != pass_)
        forward_references_.push_back({&name, defined, name.value});
    return defined;
}

bool SymbolTable::is_defined_anywhere(parser::Name& name) { return is_defined(name) || record_forward_reference(name); }

void SymbolTable::record_reference(const parser::Name& name, u16 column) {
    if (top_frame_ == nullptr) return;
    const linker::object::SourceLine source = top_frame_->get_source_line();
    const bool is_column_known = column != 0 && top_frame_->substituted_text.empty();
    references_.insert(
        {source.file, source.line, is_column_known ? column + top_frame_->get_segment_offset() : 0, name.id});
}

std::vector<SymbolReference> SymbolTable::get_references() const {
    std::vector<SymbolReference> references;
    references.reserve(references_.size());
    for (const RecordedReference& reference : references_) {
        references.push_back(
            {std::string(names_[reference.name_id].text), {reference.file, reference.line}, reference.column});
    }
    return references;
}

std::vector<NameDefinition> SymbolTable::list_other_definitions() const {
    std::vector<NameDefinition> definitions;
    for (const parser::Name* name : names_.get_all_names()) {
        if (name->macro != nullptr) definitions.push_back({std::string(name->text), name->macro->source, true});
        // A hidden name with a '>' is a label of one block, such as one that pasmo's LOCAL declares.
        if (is_defined(*name) && name->is_hidden && name->text.contains('>') && name->value.is_integer()) {
            definitions.push_back({std::string(name->text), name->source, false,
                                   fmt::format("${:X} ({})", name->value.number, name->value.number)});
        }
        if (!is_defined(*name) || name->is_hidden || is_object_value(name->value)) continue;
        definitions.push_back({std::string(name->text), name->source, false,
                               name->value.is_real() ? fmt::format("{}", name->value.to_real()) : ""});
    }
    return definitions;
}

parser::Value SymbolTable::read_slow_path(parser::Name& name, u16 column) {
    if (options_.record_references) record_reference(name, column);
    if (!is_defined(name)) {
        if (const std::optional<parser::Value> value = front_end_.find_builtin_value(name)) return *value;
        if (!record_forward_reference(name)) return read_undefined_symbol(name, column);
    }
    if (!name.value.is_known() && first_unknown_symbol_ == nullptr) first_unknown_symbol_ = &name;
    return name.value;
}

parser::Value SymbolTable::read_undefined_symbol(parser::Name& name, u16 column) {
    has_read_undefined_ = true;
    if (pass_ == 1) return parser::Value::make_unknown();
    if (equals_ignoring_case(name.text, "pi")) return parser::Value::make_real(std::numbers::pi);
    if (options_.is_object_output) {
        const u32 index = imports_.try_emplace(&name, static_cast<u32>(imports_.size())).first->second;
        if (top_frame_ != nullptr && name.source.line == 0) name.source = top_frame_->get_source_line();
        return parser::Value::make_address(-static_cast<i32>(index + 1), 0);
    }
    const auto is_other_symbol = [&](const parser::Name& other) {
        return other.defined_pass != 0 && !other.is_hidden && &other != &name;
    };
    reporter_.report_error(diag::undefined_symbol, column, "'{}' is not defined{}", name.text,
                           name.text.size() > 2 ? reporter_.suggest_name(name.text, {}, names_, is_other_symbol) : "");
    return parser::Value::make_unknown();
}

linker::object::ObjectSymbol to_object_symbol(parser::Value value, Bank bank) {
    return {.section = value.base > 0 ? static_cast<u32>(value.base - 1) : linker::object::ObjectSymbol::no_section,
            .value = static_cast<i32>(value.number),
            .bank = bank};
}

std::vector<linker::object::ObjectSymbol> SymbolTable::build_object_symbols(bool include_all) const {
    std::vector<linker::object::ObjectSymbol> symbols(imports_.size());
    for (const auto& [name, index] : imports_) {
        symbols[index] = {.name = std::string(name->text),
                          .kind = linker::object::SymbolKind::undefined,
                          .global = true,
                          .source = name->source};
    }
    for (const parser::Name* name : names_.get_all_names()) {
        if (!is_defined(*name) || name->is_hidden || !(include_all || name->is_exported)) continue;
        const parser::Value value = name->value;
        if (!is_object_value(value)) continue;
        linker::object::ObjectSymbol& symbol = symbols.emplace_back(to_object_symbol(value, name->bank));
        symbol.name = name->text;
        symbol.kind = name->kind;
        symbol.global = name->is_exported;
        symbol.local = name->is_local;
        symbol.source = name->source;
    }
    return symbols;
}

}  // namespace wick::assembler::engine
