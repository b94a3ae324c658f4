// Directives that set the address, page or section of the following code.
#include "assembler/z80/directive_grammar.hpp"
#include "assembler/z80/front_end.hpp"

namespace wick::assembler::z80 {
namespace {

constexpr auto address_and_page = make_rule<std::tuple<Expression, Expression>>(
    "an address", make_expression("an address") > make_optional_expression("a page"));

const Statement* parse_origin(StatementCursor& cursor) {
    // A label on the line gets the new address in pasmo, and the old address in sjasmplus.
    if (cursor.label) cursor.dialect.record_ambiguity();
    const Label label = cursor.dialect.is_pasmo() ? std::exchange(cursor.label, {}) : Label{};
    const auto [address, page] = parse_arguments(cursor, address_and_page);
    if (page) cursor.dialect.require_sjasmplus_feature(page.column, "a page for ORG");
    return cursor.front_end.make_statement([label, address, page](Z80FrontEnd& front_end) {
        const i64 new_address = front_end.dialect.evaluate_number(address),
                  old_address = front_end.assembler.section_writer.get_current_address().number;
        front_end.memory.set_address(new_address);
        if (front_end.outputs.has_written_bytes() && new_address != old_address) {
            front_end.dialect.report_sjasmplus_warning(
                diag::fileorg, 0, "ORG does not pad a file that is written in emission order; use DS to leave a gap");
        }
        if (page)
            front_end.memory.set_page(front_end.memory.require_device("ORG with a page").selected_slot,
                                      front_end.dialect.evaluate_number(page));
        if (label) front_end.define_label(label);
    });
}

void align_address(Z80FrontEnd& front_end, const Expression& boundary, const Expression& fill) {
    const Alignment alignment = evaluate_alignment(front_end.dialect, boundary, fill);
    front_end.memory.align_address(alignment.boundary, alignment.fill);
}

void begin_displacement(Z80FrontEnd& front_end, const Expression& address, const Expression& page) {
    Memory& memory = front_end.memory;
    const i64 run_address = front_end.dialect.evaluate_number(address);
    if (memory.is_displaced())
        return front_end.dialect.report_quirk(diag::nested_disp, 0, "a DISP inside another DISP is ignored",
                                              "end the first with ENT");
    const i64 last_page = page ? memory.require_device("DISP with a page").page_count - 1 : 0;
    memory.begin_displacement(run_address, front_end.dialect.evaluate_if_present(page, "the page", 0, last_page));
}

void end_displacement(Z80FrontEnd& front_end) { front_end.memory.end_displacement(); }

constexpr auto device_name = make_identifier("a device name");
constexpr auto device_arguments =
    make_rule<std::tuple<Token, Expression>>("a device name", device_name > make_optional_expression("RAMTOP"));

void select_device(Z80FrontEnd& front_end, Token name, const Expression& ramtop) {
    front_end.memory.select_device(to_upper(name.text),
                                   ramtop ? std::optional(front_end.dialect.evaluate_number(ramtop)) : std::nullopt);
    front_end.sld.record_device();
}

constexpr auto defdevice_arguments = make_rule<std::tuple<Token, Expression, Expression, std::vector<Expression>>>(
    "a device name", device_name > ',' > make_expression("a slot size") > ',' > make_expression("a page count") >
                         *(',' > make_expression("a page")));

void define_device(Z80FrontEnd& front_end, Token name, const Expression& size, const Expression& count,
                   const std::vector<Expression>& initial_pages) {
    DialectContext& dialect = front_end.dialect;
    const i64 slot_size = dialect.evaluate_in_range(size, "the slot size", 256, 0x10000);
    const i64 page_count =
        dialect.evaluate_in_range(count, "the page count", 1, std::min<i64>(30'000, limits::file_size / slot_size));
    std::vector<i64> pages;
    pages.reserve(initial_pages.size());
    for (const Expression& page : initial_pages)
        pages.push_back(dialect.evaluate_in_range(page, "the initial page", 0, page_count - 1));
    front_end.memory.define_device(
        {to_upper(name.text), static_cast<u32>(slot_size), static_cast<u32>(page_count), pages});
}

/// Runs a paging directive. Without a device sjasmplus ignores the directive and its arguments, and sources rely on
/// that.
template <const auto& Rule, auto Handler>
void run_if_device_selected(Z80FrontEnd& front_end, Cursor& cursor) {
    if (front_end.memory.check_paging()) return run_with_arguments<Rule, Handler>(front_end, cursor);
    cursor.scan_rest();
}

constexpr auto slot_argument = make_rule<Expression>("a slot", make_expression("a slot"));
constexpr auto page_argument = make_rule<Expression>("a page", make_expression("a page"));

void select_slot(Z80FrontEnd& front_end, const Expression& slot) {
    Device& device = front_end.memory.require_device("SLOT");
    device.selected_slot = device.to_slot_index(front_end.dialect.evaluate_number(slot));
}

void select_page(Z80FrontEnd& front_end, const Expression& page) {
    front_end.memory.set_page(front_end.memory.get_device()->selected_slot, front_end.dialect.evaluate_number(page));
}

constexpr auto slot_guard = make_rule<Device::OverflowAction>(
    "e, w or n", (make_keyword("e") >> x3::attr(Device::OverflowAction::error)) |
                     (make_keyword("w") >> x3::attr(Device::OverflowAction::warning)) |
                     (make_keyword("n") >> x3::attr(Device::OverflowAction::next_page)) |
                     x3::attr(Device::OverflowAction::none));
constexpr auto mmu_arguments =
    make_rule<std::tuple<Expression, Device::OverflowAction, Expression, Expression, Expression>>(
        "a slot",
        slot_argument > slot_guard > -slot_argument > ',' > page_argument > make_optional_expression("an address"));

void map_pages(Z80FrontEnd& front_end, const Expression& first_slot, Device::OverflowAction guard,
               const Expression& last_slot, const Expression& page, const Expression& address) {
    Memory& memory = front_end.memory;
    const u32 first = memory.get_device()->to_slot_index(front_end.dialect.evaluate_number(first_slot));
    const u32 last =
        last_slot ? memory.get_device()->to_slot_index(front_end.dialect.evaluate_number(last_slot)) : first;
    if (last < first)
        fail(diag::invalid_paging, "the last slot, {}, must not be before the first slot, {}", last, first);
    const i64 first_page = front_end.dialect.evaluate_number(page);
    for (u32 slot = first; slot <= last; ++slot) memory.set_page(slot, first_page + (slot - first), guard);
    if (address) memory.set_address(front_end.dialect.evaluate_number(address));
}

enum class SectionKey : u8 { code, data, bss, page, uncontended, address, alignment, bank };
constexpr std::array<std::string_view, 5> section_flags{"code", "data", "bss", "page", "uncontended"};
constexpr auto section_setting =
    make_rule<SectionKey>("at, align or bank", (make_keyword("at") >> x3::attr(SectionKey::address)) |
                                                   (make_keyword("align") >> x3::attr(SectionKey::alignment)) |
                                                   (make_keyword("bank") >> x3::attr(SectionKey::bank)));

using SectionAttribute = std::tuple<SectionKey, Expression>;
constexpr auto section_attribute =
    make_rule<SectionAttribute>("code, data, bss, at=, align=, bank=, page or uncontended",
                                (make_keyword_choice<SectionKey>("a flag", section_flags) >> x3::attr(Expression{})) |
                                    (section_setting > '=' > make_expression("a value")));
constexpr auto section_arguments = make_rule<std::tuple<Token, std::vector<SectionAttribute>>>(
    "a section name", make_text("a section name") > *(',' > section_attribute));

void apply_section_attribute(DialectContext& dialect, linker::object::Section& section, SectionKey key,
                             const Expression& value) {
    linker::object::Placement& placement = section.placement;
    switch (key) {
    case SectionKey::code: section.kind = linker::object::SectionKind::code; break;
    case SectionKey::data: section.kind = linker::object::SectionKind::data; break;
    case SectionKey::bss: section.kind = linker::object::SectionKind::bss; break;
    case SectionKey::page: placement.within_page = true; break;
    case SectionKey::uncontended: placement.uncontended = true; break;
    case SectionKey::address:
        placement.address = static_cast<u32>(dialect.evaluate_in_range(value, "the address", 0, 0xFFFF));
        break;
    case SectionKey::alignment: placement.alignment = evaluate_alignment(dialect, value).boundary; break;
    case SectionKey::bank:
        placement.bank = static_cast<Bank>(dialect.evaluate_in_range(value, "the bank", 0, 7));
        break;
    }
}

void enter_section(Z80FrontEnd& front_end, Token name, const std::vector<SectionAttribute>& attributes) {
    linker::object::Section section;
    section.name = name.text;
    const std::string base_name = to_lower(name.text.substr(name.text.starts_with('.') ? 1 : 0));
    section.kind = base_name == "bss"    ? linker::object::SectionKind::bss
                   : base_name == "data" ? linker::object::SectionKind::data
                                         : linker::object::SectionKind::code;
    for (const auto& [key, value] : attributes) apply_section_attribute(front_end.dialect, section, key, value);
    front_end.memory.enter_section(std::move(section), !attributes.empty());
}

constexpr auto relocate_start_arguments = make_rule<bool>("HIGH", x3::matches[make_keyword("high")]);
constexpr auto relocate_table_arguments = make_rule<Expression>("an offset", -make_expression("an offset"));

void begin_relocation(Z80FrontEnd& front_end, bool high_bytes_only) {
    front_end.relocation.begin_block(high_bytes_only);
}
void end_relocation(Z80FrontEnd& front_end) { front_end.relocation.end_block(); }
void emit_relocation_table(Z80FrontEnd& front_end, const Expression& offset) {
    front_end.relocation.emit_table(offset ? front_end.dialect.evaluate_number(offset) : 0);
}

constexpr auto placement_table = std::to_array<Directive>({
    {"org", KeywordOrigin::both, parse_origin},
    {"align", KeywordOrigin::sjasmplus, run_with_arguments<alignment_arguments, align_address>},
    {"disp phase textarea", KeywordOrigin::sjasmplus, run_with_arguments<address_and_page, begin_displacement>},
    {"ent dephase unphase endt", KeywordOrigin::sjasmplus, run_with_arguments<no_arguments, end_displacement>},
    {"device", KeywordOrigin::sjasmplus, run_with_arguments<device_arguments, select_device>},
    {"defdevice", KeywordOrigin::sjasmplus, run_with_arguments<defdevice_arguments, define_device>},
    {"slot", KeywordOrigin::sjasmplus, run_if_device_selected<slot_argument, select_slot>},
    {"page", KeywordOrigin::sjasmplus, run_if_device_selected<page_argument, select_page>},
    {"mmu", KeywordOrigin::sjasmplus, run_if_device_selected<mmu_arguments, map_pages>},
    {"section", KeywordOrigin::wick, run_with_arguments<section_arguments, enter_section>},
    {"relocate_start", KeywordOrigin::sjasmplus, run_with_arguments<relocate_start_arguments, begin_relocation>},
    {"relocate_end", KeywordOrigin::sjasmplus, run_with_arguments<no_arguments, end_relocation>},
    {"relocate_table", KeywordOrigin::sjasmplus, run_with_arguments<relocate_table_arguments, emit_relocation_table>},
});

}  // namespace

std::span<const Directive> get_placement_directives() { return placement_table; }

}  // namespace wick::assembler::z80
