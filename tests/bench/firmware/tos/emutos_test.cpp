#include "linker/formats/prg.hpp"
#include "tests/bench/st/st_fixture.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"
#include "tests/harness/hatari.hpp"

namespace wick::test {

TEST_CASE("TOS calls return the same results as EmuTOS in Hatari") {
    // The number of longs that call_results.s stores. Both emulators must store exactly this many.
    constexpr u32 result_count = 70;

    const std::optional<Path> tos = get_optional_path("WICK_TOS");
    if (!tos || !has_program("hatari")) return;
    const Model model = GENERATE(Model::st, Model::ste);
    StFixture st("nop", StFixture::booted, {.model = model});
    st.program = linker::link_objects(
        assembler::assemble(get_source_directory() / "tests/bench/firmware/tos/call_results.s").object);
    st->boot(st.program);
    st->set_breakpoint(st.get_address("done"), true);
    REQUIRE(st.run_frames(10) == bench::StopReason::breakpoint);

    const u32 text = st->get_load_address();
    const HatariResult hatari = run_in_hatari(linker::formats::write_prg(st.program),
                                              {.model = model, .tos = tos, .until = st.get_address("done") - text});
    const auto read_expected = [&](u32 address) { return load_be32(&hatari.ram.at(address - text + hatari.text)); };
    REQUIRE(read_expected(st.get_address("results_size")) == 4 * result_count);
    REQUIRE(st.read_long(st.get_address("results_size")) == 4 * result_count);
    for (u32 index = 0; index < result_count; ++index) {
        INFO("result " << index);
        const u32 address = st.get_address("results") + 4 * index;
        CHECK(st.read_long(address) == read_expected(address));
    }
}

}  // namespace wick::test
