// Tests each component of the Z80 front end with only the collaborators that its constructor takes.
#include "assembler/lua/interpreter.hpp"
#include "assembler/z80/script_host.hpp"
#include "assembler/z80/structures.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

using namespace wick;
using namespace wick::test;

namespace {

/// An engine with a front end that parses nothing. It runs a callback as the first line of a source.
class EngineFixture : public assembler::engine::FrontEnd {
public:
    /// Runs `action` in each pass, and returns the assembly. Throws Error if `action` reports one.
    assembler::engine::Assembly run_passes(std::function<void()> action, std::string_view following_lines = "") {
        action_ = std::move(action);
        return assembler.assemble("test.asm", to_bytes(fmt::format("first\n{}", following_lines)));
    }

    assembler::parser::Name& intern_name(std::string_view text) {
        return assembler.expression_parser.intern_name(text);
    }
    void emit_bytes(const Bytes& bytes) { assembler.section_writer.emit(bytes, assembler::engine::ContentKind::data); }
    assembler::z80::Cursor make_cursor(std::string_view text) {
        return assembler::z80::make_runtime_cursor(dialect, text);
    }

    bool is_command_line_define_read(std::string_view) override { return true; }
    void begin_pass() override { dialect.begin_pass(); }
    assembler::parser::BlockRole classify_line(std::string_view, bool) override {
        return assembler::parser::BlockRole::none;
    }
    std::string_view substitute_text(std::string_view text, assembler::engine::ReusePolicy& reuse) override {
        reuse = assembler::engine::ReusePolicy::never;
        if (text == "first") action_();
        return text;
    }
    const assembler::engine::Statement* parse_line(std::string_view, bool) override { return nullptr; }
    bool parse_term(const char*&, const char*, assembler::parser::ExpressionParser&) override { return false; }
    assembler::parser::Value evaluate_custom(u8, u32, std::span<const assembler::parser::Value>, u16) override {
        return {};
    }

    assembler::engine::AssemblyOptions options;
    assembler::engine::Assembler assembler{options, Cpu::z80, *this};
    assembler::z80::DialectContext dialect{assembler, assembler::z80::DialectMode::sjasmplus};

protected:
    ~EngineFixture() = default;

private:
    std::function<void()> action_;
};

/// For components that emit nothing. The engine needs one section.
struct SectionFixture : EngineFixture {
    void begin_pass() override {
        EngineFixture::begin_pass();
        assembler::engine::OutputSection section;
        section.placement.address = 0;
        assembler.section_writer.add_section(std::move(section));
    }
};

struct MemoryFixture : EngineFixture {
    void begin_pass() override {
        EngineFixture::begin_pass();
        outputs.begin_pass();
        memory.begin_pass();
    }
    void handle_section_overflow(u32 size) override { memory.handle_limit_overflow(size); }

    int range_end_count = 0;
    assembler::z80::Outputs outputs{assembler, dialect, [this] { memory.flush_bytes(); }};
    assembler::z80::Memory memory{assembler, dialect, outputs, [this] { ++range_end_count; }};
};

struct LabelFixture : MemoryFixture {
    void begin_pass() override {
        MemoryFixture::begin_pass();
        labels.begin_pass();
    }

    assembler::z80::Labels labels{assembler, dialect, memory};
};

}  // namespace

TEST_CASE_METHOD(SectionFixture, "Defines substitutes text and restores the parse state when a define is removed") {
    assembler::z80::Defines defines(assembler, dialect);
    run_passes([&] {
        assembler::engine::ReusePolicy reuse{};
        defines.set_define("ROWS", {"24"});
        CHECK(defines.substitute(" db ROWS,last_ROWS,\"ROWS\"", reuse) == " db 24,last_24,\"ROWS\"");
        CHECK(reuse == assembler::engine::ReusePolicy::always);
        CHECK(assembler.expander.get_parse_state() != 0);
        defines.remove_define("ROWS");
        CHECK(assembler.expander.get_parse_state() == 0);

        defines.set_define("sizes", {"", {"8", "16"}});
        CHECK(defines.substitute(" db sizes[2-1],sizes[#]", reuse) == " db 16,2");
        CHECK(reuse == assembler::engine::ReusePolicy::never);
    });
}

TEST_CASE_METHOD(SectionFixture, "Outputs requests the pending bytes before it seeks or closes a file") {
    Bytes pending;
    assembler::z80::Outputs outputs(assembler, dialect, [&] { outputs.write_bytes(std::exchange(pending, {}), 0); });
    run_passes([&] {
        outputs.open_stream("a.bin", assembler::z80::Outputs::Mode::replace);
        pending = {1, 2, 3};
        outputs.seek_stream(1, false);
        pending = {9};
        outputs.close_stream();
        CHECK(*outputs.find_contents("./a.bin") == Bytes{1, 9, 3});
        CHECK(get_error_id([&] { outputs.add_command("true"); }) == "host-access");
    });
}

TEST_CASE_METHOD(MemoryFixture, "Memory stores bytes in the mapped page and warns when they are overwritten") {
    const assembler::engine::Assembly assembly = run_passes([&] {
        range_end_count = 0;
        memory.select_device("ZXSPECTRUM128", -1);
        memory.set_page(3, 4);
        memory.set_address(0xC000);
        emit_bytes({7});
        memory.set_page(3, 6);
        CHECK(memory.read_bytes(0xC000, 1) == Bytes{0});
        memory.set_page(3, 4);
        CHECK(memory.read_bytes(0xC000, 1) == Bytes{7});
        memory.set_address(0xC000);
        emit_bytes({8});
        CHECK(range_end_count == 2);
    });
    REQUIRE(assembly.warnings.size() == 1);
    CHECK(assembly.warnings.front().id == diag::overlap);
}

TEST_CASE_METHOD(LabelFixture, "Labels qualifies names by module and by the enclosing label") {
    run_passes([&] {
        memory.set_address(0x8000);
        labels.begin_module("sprites");
        CHECK(labels.define_at_current_address({&intern_name("draw")}).text == "sprites.draw");
        emit_bytes({0});
        const assembler::parser::Name& loop = labels.define_at_current_address({&intern_name(".loop")});
        CHECK(loop.text == "sprites.draw.loop");
        CHECK(loop.value.number == 0x8001);
        CHECK(labels.qualify_name(intern_name("@draw")).text == "draw");
        labels.end_module();
        CHECK(get_error_id([&] { labels.end_module(); }) == "unmatched-directive");
    });
}

TEST_CASE_METHOD(LabelFixture, "Relocation distinguishes addresses from differences of addresses") {
    assembler::z80::TermEvaluator terms(assembler, dialect, memory, labels);
    assembler::z80::Relocation relocation(assembler, dialect, memory, labels, terms);
    const auto compute_shift = [&](std::string_view text) {
        return relocation.compute_shift(make_cursor(text).parse_expression());
    };
    run_passes([&] {
        relocation.begin_block(false);
        relocation.mark_label(labels.define_at_current_address({&intern_name("start")}));
        CHECK(compute_shift("start") != 0);
        CHECK(compute_shift("start+5") == compute_shift("start"));
        CHECK(compute_shift("$-start") == 0);
        relocation.end_block();
        CHECK(compute_shift("start") == 0);
    });
}

TEST_CASE_METHOD(LabelFixture, "Structures defines field offsets and emits default values") {
    assembler::z80::Defines defines(assembler, dialect);
    assembler::z80::TermEvaluator terms(assembler, dialect, memory, labels);
    assembler::z80::Relocation relocation(assembler, dialect, memory, labels, terms);
    assembler::z80::SldRecorder sld(assembler, memory);
    assembler::z80::Structures structures(assembler, dialect, defines, memory, labels, relocation, sld);
    const auto define_and_emit = [&] {
        assembler::z80::Cursor header = make_cursor("point");
        structures.define_structure(header);
        assembler::z80::Cursor values = make_cursor("5");
        structures.instantiate_structure(*structures.find_structure("point"), {}, values);
    };
    const assembler::engine::Assembly assembly = run_passes(define_and_emit, "x byte 1\ny word $302\n ends\n");
    CHECK(intern_name("point.y").value.number == 1);
    CHECK(assembly.object.sections.at(0).bytes == Bytes{5, 2, 3});
}

TEST_CASE_METHOD(LabelFixture, "Script reaches defines, symbols and memory through its host") {
    assembler::z80::Defines defines(assembler, dialect);
    assembler::z80::ScriptHost host(dialect, defines, outputs, memory, labels);
    assembler::lua::Script script(assembler, host);
    const assembler::engine::Assembly assembly = run_passes([&] {
        script.run(
            "sj.insert_define('N', '20') sj.insert_label('k', _c('N+1')) sj.current_address = 9 print(_c('k*2'))",
            dialect.get_current_source(), 0, false);
        CHECK(memory.get_storage_address().number == 9);
    });
    CHECK(assembly.printed_text == "42\n");
}
