// Name resolution for sjasmplus's modules, local and temporary labels, and for pasmo's PROC and LOCAL.
#include "assembler/z80/labels.hpp"

namespace wick::assembler::z80 {

Labels::ScopeGuard::ScopeGuard(Labels& labels, Kind kind)
    : labels_(labels), kind_(kind), aliases_(labels.aliases_.size()), outer_block_(labels.block_) {
    if (kind != Kind::file) labels.block_ = aliases_;
    if (kind == Kind::macro) labels.calls_.push_back({++labels.serial_});
    if (kind != Kind::repeat) labels.depth_ += 2;
}

Labels::ScopeGuard::~ScopeGuard() {
    if (kind_ != Kind::repeat) {
        labels_.end_size_ranges(false);
        labels_.depth_ -= 2;
    }
    if (kind_ == Kind::macro) labels_.calls_.pop_back();
    if (kind_ == Kind::file) return;
    labels_.restore_aliases(aliases_);
    labels_.block_ = outer_block_;
}

void Labels::begin_pass() {
    restore_aliases(0);
    last_ = nullptr;
    modules_.clear();
    serial_ = 0;
    block_ = 0;
    procedures_.clear();
    temporaries_.clear();
    depth_ = 0;
    assumed_unused_.clear();
    reset_module_scope();
}

void Labels::end_pass() {
    end_all_size_ranges();
    if (!procedures_.empty())
        assembler_.reporter.add_diagnostic_at_line(Severity::error, diag::unclosed_block, procedures_.back().source,
                                                   "PROC has no matching ENDP");
    if (std::ranges::any_of(assumed_unused_, &Name::used_pass))
        assembler_.request_pass("the result of IFUSED keeps changing");
    for (Name* name : persistent_symbols_) {
        if (!assembler_.symbols.is_defined(*name))
            assembler_.symbols.define_symbol(*name, name->value, name->kind, name->bank);
    }
}

Name& Labels::intern_hidden_name(std::string_view text) {
    Name& name = assembler_.names.intern(text);
    name.is_hidden = true;
    return name;
}

Name& Labels::qualify_in_macro_call(MacroCallScope& call, Name& spelling) {
    if (call.prefix == nullptr) call.prefix = &intern_hidden_name(std::to_string(call.serial) + '>');
    Name& name = assembler_.names.concatenate(*call.prefix, spelling);
    name.is_hidden = true;
    return name;
}

Name& Labels::qualify_for_pasmo(Name& spelling) {
    parser::NameTable& names = assembler_.names;
    if (spelling.text.contains('$')) {
        std::string text(spelling.text);
        std::erase(text, '$');
        return qualify_name(names.intern(text));
    }
    if (!dialect_.syntax.auto_local || spelling.text.front() != '_') return spelling;
    return calls_.empty() ? names.concatenate(*scope_, spelling) : qualify_in_macro_call(calls_.back(), spelling);
}

Name& Labels::qualify_name(Name& spelling) {
    parser::NameTable& names = assembler_.names;
    if (spelling.tag != 0) return names[spelling.tag - 1];
    if (dialect_.is_pasmo()) return qualify_for_pasmo(spelling);
    if (spelling.text.front() == '.')
        return calls_.empty() ? names.concatenate(*scope_, spelling) : qualify_in_macro_call(calls_.back(), spelling);
    if (spelling.text.front() != '@')
        return modules_.empty() ? spelling : names.concatenate(*modules_.back(), spelling);
    if (spelling.text.size() == 1) return spelling;
    // `@name` ignores the current module, and `@.name` ignores the current macro call.
    Name& unprefixed = names.intern(spelling.text.substr(1));
    return unprefixed.text.front() == '.' ? names.concatenate(*scope_, unprefixed) : unprefixed;
}

Name& Labels::resolve_name(Name& spelling) {
    Name& innermost = qualify_name(spelling);
    if (&innermost == &spelling || dialect_.is_pasmo() || spelling.tag != 0 || spelling.text.front() == '@')
        return innermost;
    if (spelling.text.front() == '.' && calls_.empty()) return innermost;
    if (assembler_.symbols.is_defined_anywhere(innermost)) return innermost;

    if (spelling.text.front() == '.') {
        assembler_.expander.charge_statements(static_cast<i64>(calls_.size()) * 4);
        for (auto call = calls_.rbegin() + 1; call != calls_.rend(); ++call) {
            if (Name& outer = qualify_in_macro_call(*call, spelling); assembler_.symbols.is_defined_anywhere(outer))
                return outer;
        }
        return assembler_.names.concatenate(*scope_, spelling);
    }
    // A name that is not defined in the module may be a global symbol, an import or `pi`.
    const bool is_global = assembler_.symbols.is_defined_anywhere(spelling) || spelling.text == "pi" ||
                           (assembler_.options.is_object_output && assembler_.symbols.get_pass_number() > 1);
    return is_global ? spelling : innermost;
}

void Labels::define_symbol(Name& name, Value value, linker::object::SymbolKind kind) {
    const bool is_paged = memory_.get_device() != nullptr && value.is_integer();
    const i64 page = is_paged ? memory_.get_label_page(value.number) : Memory::no_device_page;
    assembler_.symbols.define_symbol(
        name, value, kind,
        is_paged && kind == linker::object::SymbolKind::label ? memory_.to_bank(value.number, page) : no_bank);
    set_page(name, page);
    if (are_definitions_persistent_) make_persistent(name);
    if ((name.role & role::needs_attributes) != 0) record_attributes(name);
}

void Labels::set_page(Name& name, i64 page) {
    name.page = static_cast<u16>(page);
    if ((name.role & role::needs_attributes) == 0) return;
    assembler_.symbols.define_symbol(get_attribute_symbol(name, Term::page_of), Value::make_integer(page),
                                     linker::object::SymbolKind::variable);
}

Name& Labels::define_label(const Label& label, Value value, linker::object::SymbolKind kind) {
    Name& name = qualify_name(*label.name);
    const std::string_view text = label.name->text;
    name.is_local = dialect_.is_pasmo() ? text.front() == '_' && &name != label.name
                                        : text.front() == '.' || text.starts_with("@.");
    if (label.name->tag != 0) name.is_local = true;
    if (label.opens_scope && !name.is_local) scope_ = &name;
    if (kind != linker::object::SymbolKind::variable) last_ = &name;
    end_size_ranges(name.is_local);
    define_symbol(name, value, kind);
    return name;
}

Name& Labels::define_at_current_address(const Label& label) {
    Value address = assembler_.section_writer.get_current_address();
    address.number = assembler_.evaluator.wrap_to_word_size(address.number + label.offset);
    Name* name = nullptr;
    if (is_digit(label.name->text.front())) {
        name = &get_temporary_label(*label.name, true);
        ++temporaries_[label.name];
        assembler_.symbols.define_symbol(*name, address, linker::object::SymbolKind::label);
    } else {
        name = &define_label(label, address, linker::object::SymbolKind::label);
    }
    return *name;
}

SldRecorder::Symbol Labels::describe_symbol(const Name& name, std::string_view spelling,
                                            SldRecorder::SymbolRole role) const {
    const bool has_page = role == SldRecorder::SymbolRole::label || role == SldRecorder::SymbolRole::instance;
    SldRecorder::Symbol symbol{.name = &name, .role = role, .page = has_page ? name.page : -1};
    const bool has_at_sign = spelling.starts_with('@');
    if (has_at_sign) spelling.remove_prefix(1);
    const bool is_local = spelling.starts_with('.');
    (is_local ? symbol.local_label : symbol.main_label) = spelling.substr(is_local ? 1 : 0);
    symbol.is_in_macro = is_local && !has_at_sign && !calls_.empty();
    if (symbol.is_in_macro) {
        for (const MacroCallScope& call : calls_)
            symbol.main_label =
                std::to_string(call.serial - 1) + (symbol.main_label.empty() ? "" : ".") + symbol.main_label;
        return symbol;
    }
    if (is_local || !has_at_sign) symbol.module = get_module_name();
    if (!is_local) return symbol;
    const bool is_scope_in_module = !modules_.empty() && scope_->text.starts_with(modules_.back()->text);
    symbol.main_label = scope_->text.substr(is_scope_in_module ? modules_.back()->text.size() : 0);
    return symbol;
}

Name& Labels::get_temporary_label(const Name& number, bool is_forward) {
    return intern_hidden_name(fmt::format("{}>{}", number.text, temporaries_[&number] + (is_forward ? 1 : 0)));
}

Value Labels::read_temporary_label(Name& number, bool is_forward, u16 column) {
    Name& name = get_temporary_label(number, is_forward);
    if (assembler_.symbols.is_defined_anywhere(name)) return name.value;
    assembler_.reporter.report_error(diag::label_reference, column,
                                     "there is no temporary label {} {} the current line", number.text,
                                     is_forward ? "after" : "before");
    return Value::make_unknown();
}

// An attribute is stored as a hidden symbol, so a forward reference to it is resolved by another pass.
Name& Labels::get_attribute_symbol(const Name& name, Term attribute) {
    return intern_hidden_name(fmt::format("{}>>{}", name.text, static_cast<int>(attribute)));
}

void Labels::record_attributes(Name& name) {
    const auto define_attribute = [&](Term attribute, Value value) {
        assembler_.symbols.define_symbol(get_attribute_symbol(name, attribute), value,
                                         linker::object::SymbolKind::variable);
    };
    const Value stored = memory_.get_storage_address();
    define_attribute(Term::address_of, stored);
    define_attribute(Term::physical_page_of, Value::make_integer(memory_.get_page(stored.number)));
    if (name.kind == linker::object::SymbolKind::label)
        open_size_ranges_.push_back({&name, depth_ + (name.is_local ? 1 : 0), stored});
}

Value Labels::read_attribute(Name& spelling, Term attribute, u16 column) {
    Name& name = resolve_name(spelling);
    if (attribute == Term::size_of) name.role |= role::measured;
    const bool is_new = (std::exchange(name.role, name.role | role::needs_attributes) & role::needs_attributes) == 0;
    if (is_new) assembler_.request_pass("an expression needs the page or size of a label");
    if (!assembler_.symbols.read_resolved_symbol(name, column).is_known()) return Value::make_unknown();
    Name& attribute_symbol = get_attribute_symbol(name, attribute);
    if (assembler_.symbols.is_defined_anywhere(attribute_symbol)) return attribute_symbol.value;
    assembler_.reporter.report_error(diag::label_reference, column,
                                     "SIZEOF needs a label or a structure, but '{}' is neither", name.text);
    return Value::make_unknown();
}

void Labels::define_size(Name& name, i64 size) {
    if ((name.role & role::needs_attributes) == 0) return;
    if (!open_size_ranges_.empty() && open_size_ranges_.back().name == &name) open_size_ranges_.pop_back();
    assembler_.symbols.define_symbol(get_attribute_symbol(name, Term::size_of), Value::make_integer(size),
                                     linker::object::SymbolKind::variable);
}

void Labels::end_size_ranges_from(int depth) {
    for (; !open_size_ranges_.empty() && open_size_ranges_.back().depth >= depth; open_size_ranges_.pop_back()) {
        const SizeRange& range = open_size_ranges_.back();
        const Value size = Value::make_integer(memory_.get_storage_address().number - range.start.number);
        assembler_.symbols.define_symbol(get_attribute_symbol(*range.name, Term::size_of), size,
                                         linker::object::SymbolKind::variable);
    }
}

void Labels::end_size_ranges(bool local) { end_size_ranges_from(depth_ + (local ? 1 : 0)); }
void Labels::end_all_size_ranges() { end_size_ranges_from(0); }

bool Labels::symbol_exists(Name& spelling) {
    Name& name = resolve_name(spelling);
    if (!assembler_.symbols.is_defined_anywhere(name)) return false;
    if (!assembler_.symbols.is_defined(name)) make_persistent(name);
    return true;
}

bool Labels::is_used(Name& name) {
    if (name.used_pass == 0) assumed_unused_.push_back(&name);
    return name.used_pass != 0;
}

void Labels::make_persistent(Name& name) {
    if ((std::exchange(name.role, name.role | role::persistent) & role::persistent) == 0)
        persistent_symbols_.push_back(&name);
}

void Labels::reset_module_scope() {
    assembler_.symbols.resolves_all_names = !modules_.empty() || !aliases_.empty() || dialect_.is_pasmo();
    scope_ = &assembler_.names.intern(fmt::format("{}_", modules_.empty() ? "" : modules_.back()->text));
}

void Labels::begin_module(std::string_view name) {
    if (modules_.size() == limits::include_depth)
        fail(diag::limit_exceeded, "modules are nested deeper than the limit of {}", limits::include_depth);
    end_all_size_ranges();
    depth_ += 2;
    modules_.push_back(&intern_hidden_name(fmt::format("{}{}.", modules_.empty() ? "" : modules_.back()->text, name)));
    reset_module_scope();
}

void Labels::end_module() {
    if (modules_.empty()) fail(diag::unmatched_directive, "ENDMODULE has no matching MODULE");
    end_size_ranges(false);
    depth_ -= 2;
    modules_.pop_back();
    reset_module_scope();
}

std::string_view Labels::get_module_name() const {
    return modules_.empty() ? "" : modules_.back()->text.substr(0, modules_.back()->text.size() - 1);
}

void Labels::begin_procedure() {
    procedures_.push_back({assembler_.expander.get_current_frame()->get_source_line(), aliases_.size(), block_});
    block_ = aliases_.size();
    if (dialect_.is_pasmo()) scope_ = &intern_hidden_name(fmt::format("{}>", ++serial_));
}

void Labels::end_procedure() {
    if (procedures_.empty()) fail(diag::unmatched_directive, "ENDP has no matching PROC");
    restore_aliases(procedures_.back().aliases);
    block_ = procedures_.back().outer_block;
    procedures_.pop_back();
    if (dialect_.is_pasmo()) scope_ = &intern_hidden_name(fmt::format("{}>", ++serial_));
}

void Labels::make_local(Name& name) {
    const auto in_block = std::span(aliases_).subspan(std::min(block_, aliases_.size()));
    assembler_.expander.charge_statements(in_block.size() / 16);
    if (std::ranges::contains(in_block, &name, &Alias::name)) return;
    aliases_.push_back({&name, name.tag});
    name.tag = intern_hidden_name(fmt::format("{}>{}", ++serial_, name.text)).id + 1;
    assembler_.symbols.resolves_all_names = true;
}

void Labels::restore_aliases(std::size_t count) {
    for (; aliases_.size() > count; aliases_.pop_back()) aliases_.back().name->tag = aliases_.back().previous_tag;
}

bool Labels::try_use_as_register(std::string_view word) {
    Name& name = assembler_.names.intern(word);
    if ((name.role & role::defined_as_label) != 0) return false;
    name.role |= role::parsed_as_register;
    return true;
}

void Labels::mark_register_label(std::string_view word) {
    dialect_.record_ambiguity();
    Name& name = assembler_.names.intern(word);
    const bool was_parsed_as_register = (name.role & role::parsed_as_register) != 0;
    name.role = static_cast<u8>((name.role & ~role::parsed_as_register) | role::defined_as_label);
    if (!was_parsed_as_register) return;
    dialect_.parse_state.set_hash(ParseState::Component::register_labels, ++register_label_count_ * 0x9E3779B1);
    assembler_.request_pass("a label has a register's name");
}

}  // namespace wick::assembler::z80
