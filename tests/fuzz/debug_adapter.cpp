#include "tests/fuzz/debug_adapter.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "editor/dap/adapter.hpp"
#include "support/files.hpp"
#include "tests/editor/dap_programs.hpp"

namespace wick {

void fuzz_debug_adapter(ByteView input) {
    constexpr int max_slice_count = 4;
    const bool is_z80 = input.size() % 2 == 0;
    write_file("a.asm", as_bytes(test::z80_interrupt_program));
    write_file("a.s", as_bytes(test::m68000_counting_program));

    int response_count = 0;
    editor::dap::Adapter adapter([&](std::string_view text) {
        if (nlohmann::json::parse(text).at("type") == "response") ++response_count;
    });
    const auto send_line = [&](std::string_view line) {
        const std::size_t space = line.find(' ');
        const std::string message = line.starts_with('{') || space == std::string_view::npos
                                        ? std::string(line)
                                        : fmt::format(R"({{"seq":1,"type":"request","command":"{}","arguments":{}}})",
                                                      line.substr(0, space), line.substr(space));
        // A restart with arguments could read any file, and enable shell commands.
        if (const auto json = nlohmann::json::parse(message, nullptr, false);
            json.is_object() && json.contains("arguments") && json["arguments"].contains("arguments"))
            return;
        response_count = 0;
        adapter.handle_message(message);
        if (response_count != 1) std::abort();
        for (int i = 0; i < max_slice_count && adapter.is_running(); ++i) adapter.run_slice();
    };
    send_line("initialize {}");
    send_line(is_z80 ? R"(launch {"program":"a.asm","machine":"128k","stopOnEntry":true})"
                     : R"(launch {"program":"a.s","machine":"ste","stopOnEntry":true})");
    send_line("configurationDone {}");
    for (const std::string_view line : split(as_text(input), '\n')) send_line(line);
}

}  // namespace wick
