#include "linker/link.hpp"

#include "linker/formats/bin.hpp"
#include "linker/formats/map.hpp"
#include "linker/formats/prg.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"
#include "tests/linker/matching.hpp"

namespace wick::test {
namespace {

/// Builds an object. Each section, label and reference gets the next source line, starting at 1.
class ObjectBuilder {
public:
    explicit ObjectBuilder(const std::string& name, Cpu cpu = Cpu::z80)
        : object_{name + ".o", cpu, {}, {name + ".src"}} {}

    ObjectBuilder& add_section(const std::string& name, std::string_view hex, linker::object::Placement placement = {},
                               linker::object::SectionKind kind = linker::object::SectionKind::code) {
        const Bytes bytes = from_hex(hex).value_or(Bytes());
        object_.sections.push_back({name, kind, placement, static_cast<u32>(bytes.size()),
                                    kind == linker::object::SectionKind::bss ? Bytes() : bytes});
        linker::object::Section& added = object_.sections.back();
        added.source = allocate_line();
        added.lines = {{0, added.size, added.source, {}, true}};
        return *this;
    }
    ObjectBuilder& add_zero_section(const std::string& name, std::size_t size,
                                    linker::object::Placement placement = {}) {
        return add_section(name, std::string(size * 2, '0'), placement);
    }
    ObjectBuilder& add_label(const std::string& name, i32 offset = 0, bool global = true, bool weak = false) {
        object_.symbols.push_back({.name = name,
                                   .section = static_cast<u32>(object_.sections.size() - 1),
                                   .value = offset,
                                   .global = global,
                                   .source = allocate_line(),
                                   .weak = weak});
        return *this;
    }
    ObjectBuilder& add_reference(u32 offset, linker::object::FixupKind kind, const std::string& name, i32 addend = 0,
                                 bool weak = false) {
        object_.sections.back().fixups.push_back(
            {offset, static_cast<u32>(object_.symbols.size()), addend, kind, true, allocate_line()});
        object_.symbols.push_back(
            {.name = name, .kind = linker::object::SymbolKind::undefined, .global = true, .weak = weak});
        return *this;
    }
    operator linker::object::Object() const { return object_; }

private:
    linker::object::SourceLine allocate_line() { return {0, ++line_}; }

    linker::object::Object object_;
    u32 line_ = 0;
};

using Objects = std::vector<linker::object::Object>;
using enum linker::object::FixupKind;

std::string link_to_hex(const Objects& objects, const linker::LinkOptions& options = {}) {
    return to_hex(linker::formats::write_bin(linker::link_objects(objects, options)));
}
std::string get_error(const Objects& objects, const linker::LinkOptions& options = {}) {
    return get_error_text([&] { linker::link_objects(objects, options); });
}

u32 find_section_address(const linker::object::Program& program, std::string_view section) {
    for (const linker::object::MapEntry& entry : program.map) {
        if (entry.section == section) return entry.address;
    }
    throw std::logic_error(fmt::format("the link map has no section '{}'", section));
}

TEST_CASE("fixups are patched in the CPU's byte order") {
    CHECK(link_to_hex({ObjectBuilder("a")
                           .add_section("code", "cd0000 1800 3e00 2600")
                           .add_reference(1, absolute16, "far")
                           .add_reference(4, relative8, "far", -1)
                           .add_reference(6, low_byte, "far", 1)
                           .add_reference(8, high_byte, "far", 0x100),
                       ObjectBuilder("b").add_section("code", "c9").add_label("far")}) == "cd098018043e0a2681c9");
    CHECK(link_to_hex({ObjectBuilder("a", Cpu::m68000)
                           .add_section("code", "4eb900000000 61000000")
                           .add_reference(2, absolute32, "far")
                           .add_reference(8, relative16, "far"),
                       ObjectBuilder("b", Cpu::m68000).add_section("code", "4e75").add_label("far")},
                      {.origin = 0x12340}) == "4eb90001234a610000024e75");
}

TEST_CASE("sections are ordered by kind, then grouped by name") {
    CHECK(link_to_hex({ObjectBuilder("a")
                           .add_section("data", "0d", {}, linker::object::SectionKind::data)
                           .add_section("code", "01")
                           .add_section("more", "03"),
                       ObjectBuilder("b")
                           .add_section("bss", "00", {}, linker::object::SectionKind::bss)
                           .add_section("more", "04")
                           .add_section("code", "02")}) == "010203040d");
}

TEST_CASE("placement meets each constraint") {
    const linker::object::Program program =
        linker::link_objects(ObjectBuilder("a")
                                 .add_zero_section("fixed", 0x10, {.address = 0x80F0})
                                 .add_zero_section("first", 0xE0)
                                 .add_zero_section("around", 0x20)
                                 .add_zero_section("filler", 0xD0)
                                 .add_zero_section("page", 0x20, {.within_page = true})
                                 .add_zero_section("aligned", 1, {.alignment = 0x400})
                                 .add_zero_section("banked", 5, {.bank = 3})
                                 .add_zero_section("low", 5, {.bank = 5}));
    CHECK(find_section_address(program, "first") == 0x8000);
    CHECK(find_section_address(program, "around") == 0x8100);
    CHECK(find_section_address(program, "page") == 0x8200);
    CHECK(find_section_address(program, "aligned") == 0x8400);
    CHECK(find_section_address(program, "banked") == 0xC000);
    CHECK(find_section_address(program, "low") == 0x6000);
    CHECK(program.model == Model::spectrum128);
    CHECK(program.entry == 0x80F0);

    const linker::object::Program low = linker::link_objects(
        ObjectBuilder("a").add_zero_section("slow", 4).add_zero_section("fast", 4, {.uncontended = true}),
        {.origin = 0x6000});
    CHECK(find_section_address(low, "slow") == 0x6000);
    CHECK(find_section_address(low, "fast") == 0x8000);
}

TEST_CASE("sections that do not fit in layout order are placed largest first") {
    // In layout order, the small section would occupy the only gap that the large one fits.
    const linker::object::Program program =
        linker::link_objects(ObjectBuilder("a")
                                 .add_zero_section("wall", 0xFF00 - 0x8300, {.address = 0x8300})
                                 .add_zero_section("small", 0x100)
                                 .add_zero_section("large", 0x300),
                             {.origin = 0x8000});
    CHECK(find_section_address(program, "large") == 0x8000);
    CHECK(find_section_address(program, "small") == 0xFF00);
}

TEST_CASE("a section without a bank is not placed in paged memory") {
    const linker::object::Program program = linker::link_objects(ObjectBuilder("a")
                                                                     .add_zero_section("big", 0x3FFF)
                                                                     .add_zero_section("next", 0x100)
                                                                     .add_zero_section("banked", 1, {.bank = 1}));
    CHECK(find_section_address(program, "next") == 0x6000);
}

TEST_CASE("an unsatisfiable constraint is reported at its source line") {
    const auto get_link_error = [](std::size_t size, linker::object::Placement placement,
                                   std::optional<Model> model = {}) {
        return get_error({ObjectBuilder("a").add_zero_section("s", size, placement)}, {.model = model});
    };
    CHECK(has_error(get_link_error(0x4005, {.bank = 3}), "section-does-not-fit", "a.src:1:"));
    CHECK(has_error(get_link_error(0x4005, {.bank = 3}), "section-does-not-fit", " 5 bytes larger"));
    CHECK(has_error(get_link_error(257, {.within_page = true}), "section-constraint", " 1 byte "));
    CHECK(has_error(get_link_error(2, {.address = 0x80FF, .within_page = true}), "section-constraint", "$80FF-$8100"));
    CHECK(has_error(get_link_error(2, {.address = 0x8001, .alignment = 2}), "section-constraint", "$8001-$8002"));
    CHECK(has_error(get_link_error(4, {.address = 0xFFFE}), "section-does-not-fit", " 2 bytes"));
    CHECK(has_error(get_link_error(2, {.address = 0x7FFF, .uncontended = true}), "section-constraint", "$7FFF-$8000"));
    CHECK(has_error(get_link_error(1, {.bank = 1}, Model::spectrum48), "section-constraint", "48K"));
    CHECK(has_error(get_link_error(1, {.bank = 1, .uncontended = true}), "section-constraint", "bank 1"));
    CHECK(get_link_error(1, {.bank = 1, .uncontended = true}, Model::plus3).empty());
    CHECK(has_error(get_link_error(1, {.bank = 4, .uncontended = true}, Model::plus3), "section-constraint", "bank 4"));
    CHECK(get_link_error(1, {.bank = 5, .uncontended = true}, Model::pentagon).empty());
}

TEST_CASE("an error that involves two objects reports both source lines") {
    const std::string duplicate_error =
        get_error({ObjectBuilder("a").add_section("code", "00").add_label("twice"),
                   ObjectBuilder("b").add_section("code", "00").add_label("other").add_label("twice")});
    CHECK(has_error(duplicate_error, "duplicate-symbol", "b.src:3: error:"));
    CHECK(contains(duplicate_error, "a.src:2: note:"));
    const std::string overlap_error =
        get_error({ObjectBuilder("a").add_zero_section("one", 8, {.address = 0xC000}),
                   ObjectBuilder("b").add_zero_section("two", 8, {.address = 0xC005, .bank = 0})});
    CHECK(has_error(overlap_error, "section-overlap", "b.src:1: error:"));
    CHECK(contains(overlap_error, "by 3 bytes"));
    CHECK(contains(overlap_error, "a.src:1: note:"));
    const linker::object::Object caller =
        ObjectBuilder("a").add_section("code", "1800").add_reference(1, relative8, "target", -1);
    const std::string misspelling_error =
        get_error({caller, ObjectBuilder("b").add_section("code", "00").add_label("targte")});
    CHECK(has_error(misspelling_error, "undefined-symbol", "a.src:2: error:"));
    CHECK(contains(misspelling_error, "'targte'"));
    CHECK(has_error(get_error({caller, ObjectBuilder("b").add_section("code", "00").add_label("target", 0, false)}),
                    "undefined-symbol", "b.src:2: note:"));
    CHECK(get_error({caller, ObjectBuilder("b").add_zero_section("code", 200).add_label("target", 127)}).empty());
    const std::string range_error =
        get_error({caller, ObjectBuilder("b").add_zero_section("code", 200).add_label("target", 130)});
    CHECK(has_error(range_error, "relocation-out-of-range", "a.src:2: error:"));
    CHECK(contains(range_error, "by 3 bytes"));
    CHECK(has_error(get_error({caller, ObjectBuilder("b", Cpu::m68000)}), "cpu-mismatch", "b.o:"));
}

TEST_CASE("a sign-extended field accepts only signed values") {
    const auto get_link_error = [](linker::object::FixupKind kind) {
        return get_error(
            {ObjectBuilder("a").add_zero_section("code", 201).add_label("x", 200).add_reference(0, kind, "x")},
            {.origin = 0});
    };
    CHECK(get_link_error(absolute8).empty());
    CHECK(has_error(get_link_error(signed8), "relocation-out-of-range", "$C8"));
}

TEST_CASE("within one object a later section overwrites an earlier one") {
    CHECK(link_to_hex({ObjectBuilder("a")
                           .add_section("x", "0203", {.address = 0xA001})
                           .add_section("y", "0709", {.address = 0xA000})}) == "070903");
}

TEST_CASE("a weak symbol is overridden by a strong one, and may be undefined") {
    const linker::object::Object user = ObjectBuilder("a")
                                            .add_section("code", "0000ffff")
                                            .add_reference(0, absolute16, "x")
                                            .add_reference(2, absolute16, "absent", 0, true);
    const linker::object::Object weak = ObjectBuilder("b").add_section("code", "01").add_label("x", 0, true, true);
    CHECK(link_to_hex({user, weak}) == "0480000001");
    CHECK(link_to_hex({user, weak, ObjectBuilder("c").add_section("code", "02").add_label("x")}) == "058000000102");
}

TEST_CASE("unused sections are dropped on request") {
    const Objects objects{
        ObjectBuilder("a")
            .add_section("main", "0000")
            .add_reference(0, absolute16, "used")
            .add_section("dead", "0000")
            .add_reference(0, absolute16, "missing"),
        ObjectBuilder("b").add_section("spare", "07").add_label("spare").add_section("used", "05").add_label("used")};
    CHECK(has_error(get_error(objects), "undefined-symbol", "'missing'"));
    CHECK(link_to_hex(objects, {.drop_unused = true}) == "028005");
    CHECK(link_to_hex(objects, {.drop_unused = true, .keep = {"spare"}}) == "03800705");
    CHECK(contains(linker::formats::write_map(linker::link_objects(objects, {.drop_unused = true})), "dropped"));
}

TEST_CASE("only the required archive members are linked, in any order") {
    Objects objects{ObjectBuilder("main").add_section("code", "0000").add_reference(0, absolute16, "first")};
    linker::extract_archive_members(
        objects,
        {ObjectBuilder("second").add_section("code", "02").add_label("second"),
         ObjectBuilder("unused").add_section("code", "03").add_label("unused"),
         ObjectBuilder("first").add_section("code", "0000").add_label("first").add_reference(0, absolute16, "second")});
    CHECK(link_to_hex(objects) == "0280048002");
}

TEST_CASE("lines and symbols are relocated with their sections") {
    const linker::object::Program program =
        linker::link_objects(Objects{ObjectBuilder("a").add_zero_section("code", 3),
                                     ObjectBuilder("b").add_zero_section("far", 2, {.bank = 6}).add_label("there", 1)},
                             {.entry = linker::EntryPoint{"there", -1}});
    REQUIRE(program.debug.lines.size() == 2);
    CHECK(program.debug.lines[1].start == 0x6C000);
    CHECK(program.debug.files.at(program.debug.lines[1].source.file) == "b.src");
    CHECK(program.debug.symbols.at(0).value == 0xC001);
    CHECK(program.entry == 0xC000);
    CHECK(program.entry_bank == 6);
    CHECK(contains(linker::formats::write_map(program), "6    $C000        2    16382  16382 at $C002"));
}

TEST_CASE("a TOS program jumps to an entry point that is not its first byte") {
    const linker::object::Object object =
        ObjectBuilder("a", Cpu::m68000).add_section("code", "4e71 4e75").add_label("go", 2).add_label("top");
    CHECK(to_hex(linker::formats::write_prg(linker::link_objects(object, {.entry = linker::EntryPoint{"go"}})))
              .substr(56) == "4ef9000000084e714e750000000200");
    CHECK(to_hex(linker::formats::write_prg(linker::link_objects(object, {.entry = linker::EntryPoint{"top"}})))
              .substr(56) == "4e714e7500000000");
}

TEST_CASE("a fixup that TOS cannot relocate is rejected") {
    const auto get_link_error = [](u32 offset, linker::object::FixupKind kind) {
        return get_error({ObjectBuilder("a", Cpu::m68000)
                              .add_zero_section("code", 8)
                              .add_label("x")
                              .add_reference(offset, kind, "x")});
    };
    CHECK(get_link_error(2, absolute32).empty());
    CHECK(has_error(get_link_error(0, absolute32), "tos-relocation", "a.src:3:"));
    CHECK(has_error(get_link_error(3, absolute32), "tos-relocation"));
    CHECK(has_error(get_link_error(2, absolute16), "tos-relocation"));
    CHECK(has_error(get_error({ObjectBuilder("a", Cpu::m68000).add_zero_section("code", 2, {.address = 0x1000})},
                              {.layout = linker::Layout::tos}),
                    "tos-fixed-address"));
    CHECK(has_error(get_error({ObjectBuilder("a", Cpu::m68000)
                                   .add_section("code", "6000")
                                   .add_reference(1, relative8, "x", -1)
                                   .add_section("next", "4e75")
                                   .add_label("x")}),
                    "relocation-out-of-range"));
}

}  // namespace
}  // namespace wick::test
