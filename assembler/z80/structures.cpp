// sjasmplus's STRUCT. A list of initial values is scanned by hand, because the structure's layout drives its syntax.
#include "assembler/z80/structures.hpp"

#include "assembler/z80/directive_grammar.hpp"

namespace wick::assembler::z80 {
namespace {

using Member = StructureLayout::Member;
using Kind = Member::Kind;

constexpr i64 max_text_length = 8192;
constexpr std::size_t max_member_count = 1 << 16;

constexpr auto struct_arguments = make_rule<std::tuple<Token, Expression>>(
    "a structure name", make_identifier("a structure name") > make_optional_expression("the first offset"));
constexpr auto block_member_arguments = make_rule<std::tuple<Expression, Expression>>(
    "a size", make_expression("a size") > make_optional_expression("a fill byte"));

void add_member(StructureLayout& layout, Member member) {
    if (layout.size + member.size > limits::output_size ||
        layout.members.size() + layout.fields.size() > max_member_count) {
        fail(diag::limit_exceeded, "the structure exceeds the limit of {} MiB or {} members", limits::output_size >> 20,
             max_member_count);
    }
    layout.size += member.size;
    layout.members.push_back(std::move(member));
}

/// Returns the size in bytes of the numeric member type `type`, or 0 if it is not one.
u32 get_number_size(std::string_view type) {
    if (type == "byte" || type == "db" || type == "defb") return 1;
    if (type == "word" || type == "dw" || type == "defw") return 2;
    if (type == "d24") return 3;
    return type == "dword" || type == "dd" || type == "defd" ? 4 : 0;
}

Member parse_block_member(Cursor& cursor) {
    const auto [size, fill] = parse_arguments(cursor, block_member_arguments);
    Member block{Kind::block,
                 static_cast<u32>(cursor.dialect.evaluate_in_range(size, "the block size", 0, limits::output_size))};
    if (fill) block.value = Value::make_integer(evaluate_byte(cursor.dialect, fill));
    return block;
}

}  // namespace

/// Moves `in` to the next source line, with defines substituted. Returns false at the end of the file or block.
bool Structures::advance_line(Cursor& cursor) {
    engine::Frame& frame = *assembler_.expander.get_current_frame();
    const u32 closing_line_count = frame.kind == engine::Frame::Kind::file ? 0 : 1;
    if (frame.next_index + closing_line_count >= frame.end_index) return false;
    frame.line_index = frame.next_index++;
    frame.substituted_text = {};
    assembler_.expander.charge_statements(8 + frame.get_line_text().size() / 2);
    if (engine::Listing* listing = assembler_.get_listing()) listing->add_line(frame, frame.line_index);

    engine::ReusePolicy ignored{};
    const std::string_view raw = frame.get_line_text();
    std::string_view line = defines_.substitute(raw, ignored);
    if (line.data() != raw.data()) frame.substituted_text = line = substituted_line_.assign(line);
    cursor.set_line(line);
    return true;
}

/// Advances to the next token inside braces, where a list may continue over several lines.
void Structures::skip_empty_lines(Cursor& cursor) {
    while (cursor.is_exhausted()) {
        if (!advance_line(cursor)) fail(diag::unclosed_block, "'{{' has no matching '}}'");
    }
}

/// Parses `{ "text", 13 }` into the start of `text`, and returns the number of bytes in the list.
std::size_t Structures::parse_text_value(Cursor& cursor, Bytes& text) {
    if (!cursor.accept_char('{')) return 0;
    Bytes listed;
    for (skip_empty_lines(cursor); cursor.peek_char() != '}'; skip_empty_lines(cursor)) {
        append_byte_item(dialect_, listed, parse_byte_item(cursor));
        if (cursor.accept_char(',')) continue;
        skip_empty_lines(cursor);
        break;
    }
    cursor.expect_char('}');
    if (listed.size() > text.size())
        cursor.fail(diag::structure_value, "{} bytes do not fit in a TEXT field of length {}", listed.size(),
                    text.size());
    std::ranges::copy(listed, text.begin());
    return listed.size();
}

void Structures::parse_number_value(Cursor& cursor, Member& member) {
    if (cursor.is_exhausted() || cursor.peek_char() == ',' || cursor.peek_char() == '{' || cursor.peek_char() == '}')
        return;
    const Expression expr = cursor.parse_expression();
    member.value = cursor.dialect.evaluate(expr);
    const i64 shift = relocation_.compute_shift(expr);
    member.shift = relocation_.check_shift(shift, static_cast<u8>(member.size)) ? shift : 0;
    if (member.value.is_integer())
        member.value.number =
            cursor.dialect.truncate_to_size(member.value.number, static_cast<u8>(member.size), expr.column);
}

/// Calls `consume` for each member, with its value from the list at `in` or else its default. Braces are optional at
/// every level.
template <typename Consumer>
void Structures::parse_member_values(const StructureLayout& layout, Cursor& cursor, Consumer consume) {
    int braces = cursor.accept_char('{') ? 1 : 0;
    for (auto next = layout.members.begin(); next != layout.members.end();) {
        Member member = *next++;
        cursor.assembler.expander.charge_statements(4 + member.text.size() / 8);
        if (braces > 0) skip_empty_lines(cursor);
        if (member.kind == Kind::number) parse_number_value(cursor, member);
        if (member.kind == Kind::text) parse_text_value(cursor, member.text);
        if (member.kind == Kind::open && cursor.accept_char('{')) ++braces;
        if (member.kind == Kind::close && braces > 0 && cursor.accept_char('}')) --braces;
        const bool ends_item = member.kind != Kind::block && member.kind != Kind::open;
        if (ends_item && next != layout.members.end() && next->kind != Kind::close) cursor.accept_char(',');
        consume(std::move(member));
    }
    for (; braces > 0; --braces) {
        skip_empty_lines(cursor);
        cursor.expect_char('}');
    }
    if (!cursor.is_exhausted())
        cursor.fail(diag::structure_value, "the list has more values than the structure has fields");
}

void Structures::emit_member(const Member& member) {
    engine::SectionWriter& output = assembler_.section_writer;
    const auto size = static_cast<u8>(member.size);
    const auto fill = static_cast<u8>(member.value.number);
    if (member.kind == Kind::number) {
        if (relocation_.is_active() && member.shift != 0) relocation_.add_location(member.shift, 0);
        dialect_.store_value(output.emit(size, engine::ContentKind::data), member.value, size, 0);
    }
    if (member.kind == Kind::block && member.value.is_known()) output.emit_repeated(member.size, {&fill, 1});
    if (member.kind == Kind::block && !member.value.is_known()) memory_.skip_bytes(member.size);
    if (member.kind == Kind::text) output.emit(member.text, engine::ContentKind::data);
    output.mark_statement_start();
}

Member Structures::parse_text_member(Cursor& cursor) {
    Member member{Kind::text, static_cast<u32>(dialect_.evaluate_in_range(cursor.parse_expression(), "the text length",
                                                                          1, max_text_length))};
    cursor.assembler.expander.charge_statements(member.size / 8);
    member.text.resize(member.size);
    if (cursor.accept_char(',') && cursor.peek_char() != '{') cursor.expect_char('{');
    if (const std::size_t listed = parse_text_value(cursor, member.text)) {
        std::fill(member.text.begin() + static_cast<i64>(listed), member.text.end(), member.text[listed - 1]);
    }
    return member;
}

void Structures::parse_member(Cursor& cursor, StructureLayout& layout, std::string_view field) {
    const bool is_block = cursor.accept_char('#'), is_alignment = is_block && cursor.accept_char('#');
    const std::string_view word = is_block ? "" : cursor.scan_word();
    const std::string type = to_lower(word);
    if (const u32 size = get_number_size(type)) {
        Member number{Kind::number, size, Value::make_integer(0)};
        parse_number_value(cursor, number);
        add_member(layout, number);
    } else if (is_alignment || type == "align") {
        const auto [boundary, fill] = parse_arguments(cursor, alignment_arguments);
        const Alignment alignment = evaluate_alignment(dialect_, boundary, fill);
        layout.alignment = std::max(layout.alignment, alignment.boundary);
        add_member(layout, {Kind::block, alignment.get_padding(layout.size),
                            alignment.fill ? Value::make_integer(*alignment.fill) : Value::make_unknown()});
    } else if (is_block || type == "block" || type == "ds" || type == "defs") {
        add_member(layout, parse_block_member(cursor));
    } else if (type == "text") {
        add_member(layout, parse_text_member(cursor));
    } else if (const StructureLayout* inner = find_structure(word)) {
        for (const auto& [name, offset] : inner->fields) {
            cursor.assembler.expander.charge_statements(4 + (field.size() + name.size()) / 16);
            if (!field.empty()) layout.fields.emplace_back(fmt::format("{}.{}", field, name), layout.size + offset);
        }
        add_member(layout, {Kind::open});
        parse_member_values(*inner, cursor, [&](Member member) { add_member(layout, std::move(member)); });
        add_member(layout, {Kind::close});
    } else {
        cursor.fail_expected(cursor.position - word.size(),
                             "BYTE, WORD, D24, DWORD, BLOCK, TEXT, ALIGN or a structure name");
    }
    cursor.expect_end();
}

void Structures::parse_field(Cursor& cursor, StructureLayout& layout) {
    std::string_view field;
    const engine::Frame& frame = *cursor.assembler.expander.get_current_frame();
    if (cursor.position != cursor.end && !is_blank(*cursor.position) &&
        !frame.source->lines[frame.line_index].is_continuation) {
        cursor.accept_char('.');
        field = cursor.expect_identifier("a field name");
        cursor.accept_char(':');
        layout.fields.emplace_back(field, layout.size);
    }
    if (!cursor.is_exhausted()) parse_member(cursor, layout, field);
}

void Structures::define_fields(const Name& owner, std::string_view spelling, const StructureLayout& layout, Value start,
                               SldRecorder::SymbolRole sld_role) {
    if (sld_.is_enabled()) sld_.record_symbol(labels_.describe_symbol(owner, spelling, sld_role));
    assembler_.expander.charge_statements(layout.fields.size() * 8);
    symbol_roles_[&owner] = sld_role;
    for (const auto& [field, offset] : layout.fields) {
        Name& name = assembler_.names.intern(fmt::format("{}.{}", owner.text, field));
        symbol_roles_[&name] = sld_role;
        name.is_hidden = owner.is_hidden;
        name.is_local = true;
        name.role |= owner.role & role::relocated;
        labels_.define_symbol(
            name, assembler_.evaluator.apply_binary(parser::OpCode::add, start, Value::make_integer(offset)),
            linker::object::SymbolKind::constant);
        if (owner.kind == linker::object::SymbolKind::label && memory_.get_device() != nullptr &&
            name.value.is_integer())
            name.bank = memory_.to_bank(name.value.number, name.page);
        if (sld_.is_enabled())
            sld_.record_symbol(labels_.describe_symbol(name, fmt::format("{}.{}", spelling, field), sld_role));
    }
}

std::optional<SldRecorder::SymbolRole> Structures::find_symbol_role(const Name& name) const {
    const auto entry = symbol_roles_.find(&name);
    return entry == symbol_roles_.end() ? std::nullopt : std::optional(entry->second);
}

const StructureLayout* Structures::find_structure(std::string_view word) {
    if (layouts_.empty() || word.empty()) return nullptr;
    Name& spelling = assembler_.expression_parser.intern_name(word);
    auto found = layouts_.find(&labels_.qualify_name(spelling));
    if (found == layouts_.end()) found = layouts_.find(&spelling);
    return found == layouts_.end() ? nullptr : &found->second;
}

const Name* Structures::define_structure(Cursor& cursor) {
    const linker::object::SourceLine start_line = assembler_.expander.get_current_frame()->get_source_line();
    const auto [word, first_offset] = parse_arguments(cursor, struct_arguments);
    Name& spelling = assembler_.expression_parser.intern_name(word.text);
    StructureLayout layout;
    if (const auto offset = dialect_.evaluate_if_present(first_offset, "the first offset", 0, limits::output_size))
        add_member(layout, {Kind::block, static_cast<u32>(*offset)});
    cursor.expect_end();
    while (true) {
        if (!advance_line(cursor)) {
            Diagnostic error =
                assembler_.reporter.make_diagnostic(Severity::error, start_line, "STRUCT has no matching ENDS");
            error.id = diag::unclosed_block;
            throw engine::FatalAssemblyError{std::move(error)};
        }
        if (Cursor end = cursor; (end.accept_word("ends") || end.accept_word(".ends")) && end.is_exhausted()) break;
        try {
            parse_field(cursor, layout);
        } catch (const Error& error) {
            assembler_.reporter.add_diagnostic(error);
        }
    }
    cursor.scan_rest();

    Name& name = labels_.qualify_name(spelling);
    labels_.define_symbol(name, Value::make_integer(layout.size), linker::object::SymbolKind::constant);
    labels_.define_size(name, layout.size);
    if (layouts_.contains(&name)) return nullptr;
    define_fields(name, spelling.text, layout, Value::make_integer(0), SldRecorder::SymbolRole::structure);
    layouts_.emplace(&name, std::move(layout));
    return &spelling;
}

void Structures::instantiate_structure(const StructureLayout& layout, const Label& label, Cursor& cursor) {
    const bool has_explicit_address = cursor.accept_char('=');
    const Expression address = has_explicit_address ? cursor.parse_expression() : Expression{};
    const Value start =
        has_explicit_address ? dialect_.evaluate(address) : assembler_.section_writer.get_current_address();
    if (label && is_digit(label.name->text.front())) {
        relocation_.mark_label(labels_.define_at_current_address(label));
    } else if (label) {
        const linker::object::SymbolKind kind =
            has_explicit_address ? linker::object::SymbolKind::constant : linker::object::SymbolKind::label;
        const i64 shift = has_explicit_address ? relocation_.compute_shift(address) : 0;
        Name& name = labels_.define_label(label, start, kind);
        if (has_explicit_address && relocation_.is_active()) relocation_.mark_symbol(name, shift);
        name.role &= static_cast<u8>(~role::relocated_high);
        if (!has_explicit_address) relocation_.mark_label(name);
        labels_.define_size(name, layout.size);
        define_fields(name, label.name->text, layout, start, SldRecorder::SymbolRole::instance);
    }
    if (start.is_integer() && start.number % layout.alignment != 0) {
        dialect_.report_sjasmplus_warning(
            diag::misaligned, 0,
            fmt::format("address ${:04X} is not a multiple of the structure's alignment, {}", start.number,
                        layout.alignment));
    }
    if (has_explicit_address) return cursor.expect_end();
    parse_member_values(layout, cursor, [&](const Member& member) { emit_member(member); });
}

}  // namespace wick::assembler::z80
