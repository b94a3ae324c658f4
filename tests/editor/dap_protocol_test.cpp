// The session's life cycle, malformed messages, and the requests that inspect a stopped program.
#include "editor/dap/protocol.hpp"
#include "support/picture.hpp"
#include "tests/editor/dap_client.hpp"
#include "tests/editor/dap_programs.hpp"
#include "tests/editor/framed_messages.hpp"
#include "tests/harness/catch.hpp"

namespace wick::test {

TEST_CASE("wick dap answers malformed messages with errors, and continues") {
    const TemporaryDirectory directory;
    directory.write("a.asm", " org $8000\n jr $\n");
    std::string input = "Content-Length: many\r\n\r\n";
    for (const std::string& body : std::vector<std::string>{
             "{", "[1]", "\"\xFF\"", std::string(100'000, '['), R"({"seq":"1","type":"request","command":"threads"})",
             R"({"seq":1,"type":"event","event":"x"})", R"({"seq":2,"type":"request","command":"threads"})",
             R"({"seq":3,"type":"request","command":"initialize","arguments":7})",
             R"({"seq":4,"type":"request","command":"initialize"})",
             R"({"seq":5,"type":"request","command":"stackTrace"})",
             R"({"seq":6,"type":"request","command":"unknown"})",
             R"({"seq":7,"type":"request","command":"launch","arguments":{"program":1}})",
             R"({"seq":8,"type":"request","command":"launch","arguments":{"program":"a.asm"}})",
             R"({"seq":9,"type":"request","command":"configurationDone"})",
             R"({"seq":10,"type":"request","command":"next"})",
             R"({"seq":11,"type":"request","command":"readMemory","arguments":{"memoryReference":"0","count":-1}})",
             R"({"seq":12,"type":"request","command":"pause"})",
             R"({"seq":13,"type":"request","command":"disconnect"})"})
        input += fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
    directory.write("../input", input);
    const ProcessResult result = directory.run("timeout 60 wick dap <../input");
    CHECK(result.status == 0);

    std::string summary;
    int sequence_number = 0;
    for (const nlohmann::json& message : parse_framed_messages(result.out)) {
        CHECK(message["seq"] == ++sequence_number);
        if (message["type"] == "event") {
            summary += message["event"].get<std::string>() + ' ';
        } else {
            summary += fmt::format("{}{} ", message["request_seq"].get<int>(), message["success"] == true ? "" : "!");
            CHECK(message["body"].contains("error") == (message["success"] == false));
        }
    }
    CHECK(summary == "0! 0! 0! 0! 0! 0! 1! 2! 3! 4 initialized 5! 6! 7! 8 9 10! 11! 12 stopped 13 ");
}

TEST_CASE("breakpoints set before the launch are verified by events, with the client's line numbering") {
    DapClient client({{"linesStartAt1", false}, {"columnsStartAt1", false}});
    const std::string path =
        client.directory.write("a.asm", "\xEF\xBB\xBF org $8000\r\n nop\r\n; comment\r\n ret\r\n").string();
    const DapClient::Json pending =
        client.request("setBreakpoints",
                       {{"source", {{"path", path}}}, {"breakpoints", {{{"line", 1}}, {{"line", 2}}, {{"line", 9}}}}});
    CHECK(pending["breakpoints"][0]["reason"] == "pending");
    client.request("configurationDone");

    CHECK(client.run_until_stop("launch", {{"program", path}})["reason"] == "breakpoint");
    CHECK(client.events[1]["body"]["breakpoint"]["line"] == 3);
    CHECK(client.events[2]["body"]["breakpoint"]["reason"] == "failed");
    const DapClient::Json frame = client.request("stackTrace")["stackFrames"][0];
    CHECK(frame["line"] == 1);
    CHECK(frame["column"] == 0);
    CHECK(frame["source"]["path"] == path);
    CHECK(
        client
            .request("breakpointLocations", {{"source", {{"path", path}}}, {"line", 0}, {"endLine", 5}})["breakpoints"]
            .dump() == R"([{"line":1},{"line":3}])");
}

TEST_CASE("a restart assembles the source again, and a failed one keeps the program") {
    DapClient client;
    client.launch("a.asm", " org $8000\n ld a,VALUE\n ret\n", {{"defines", {"VALUE=1"}}});
    client.set_line_breakpoint("ret");
    client.directory.write("a.asm", " org $8000\n ld a,\n ret\n");
    CHECK(contains(client.get_error("restart"), "a.asm:2: "));
    client.run_until_stop("continue");
    CHECK(client.evaluate("a") == 1);

    client.directory.write("a.asm", " org $9000\n ld a,VALUE+1\n ret\n");
    CHECK(client.run_until_stop("restart")["reason"] == "entry");
    client.run_until_stop("continue");
    CHECK(client.evaluate("pc + a") == 0x9004);
    CHECK(contains(
        client.get_error("restart", {{"arguments", {{"program", "a.asm"}, {"options", {{"dialet", "pasmo"}}}}}}),
        "did you mean 'dialect'"));
}

TEST_CASE("symbols have their declared sizes, and expressions read registers and memory") {
    DapClient client(DapClient::Json{{"supportsVariableType", true}});
    client.launch("a.asm", z80_counting_program, {{"machine", "128k"}});
    DapClient::Json symbols = client.list_variables(client.find_scope("Symbols"));
    CHECK(symbols.size() == 4);
    CHECK(symbols["score"]["value"] == "0x04D2 (1234)");
    CHECK(symbols["score"]["type"] == "word");
    CHECK(symbols["score"]["memoryReference"] == "0x9004");
    CHECK(symbols["source"]["value"] == "[0x01, 0x02, 0x03, 0x04]");
    const DapClient::Json array = symbols["source"]["variablesReference"];
    client.request("setVariable", {{"variablesReference", array}, {"name", "[2]"}, {"value", "0x63 (3)"}});
    CHECK(client.list_variables(array)["[2]"]["value"] == "0x63 (99)");
    CHECK(contains(client.get_error("setVariable", {{"variablesReference", array}, {"name", "[2]"}, {"value", "256"}}),
                   "does not fit"));

    CHECK(client.request("evaluate", {{"expression", "score"}})["result"] == "0x9004 -> 0x04D2 (1234)");
    CHECK(client.evaluate("[score + 1] + score.b * 2") == 0x04 + 0xD2 * 2);
    CHECK(client.evaluate("[[cursor] + 4].w") == 1234);
    CHECK(client.evaluate(".next - pc + ']'") == 3 + ']');
    client.request("setExpression", {{"expression", "psg8"}, {"value", "15"}});
    const DapClient::Json chips = client.list_variables(client.find_scope("Chips"));
    CHECK(client.list_variables(chips["AY-3-8912"]["variablesReference"])["psg8"]["value"] == "0x0F (15)");
    CHECK(chips["border"]["value"] == "0x07 (7)");
    CHECK(contains(client.get_error("evaluate", {{"expression", "[scoer]"}}), "did you mean 'score'"));
    CHECK(client.get_error("evaluate", {{"expression", "1 / ([hl] * 0)"}}).ends_with("in '1 / ([hl] * 0)'"));
    CHECK(contains(client.get_error("evaluate", {{"expression", "[hl"}}), "no matching"));
}

TEST_CASE("memory is read and written up to the limits of the address space") {
    DapClient client;
    client.launch("a.asm", z80_counting_program);
    const auto read_memory = [&](const std::string& reference, int offset, int count) {
        return client.request("readMemory", {{"memoryReference", reference}, {"offset", offset}, {"count", count}})
            .dump();
    };
    CHECK(read_memory("0x9000", 8, 4) == R"({"address":"0x9008","data":"AQIDBA=="})");
    CHECK(client.request("writeMemory",
                         {{"memoryReference", "0xFFFE"}, {"data", "BQYH"}, {"allowPartial", true}})["bytesWritten"] ==
          2);
    CHECK(read_memory("65534", 0, 5) == R"({"address":"0xFFFE","data":"BQY=","unreadableBytes":3})");
    CHECK(read_memory("0x0", -2, 5) == R"({"address":"-2","data":"","unreadableBytes":2})");
    CHECK(contains(client.get_error("writeMemory", {{"memoryReference", "0x3FFF"}, {"data", "BQYH"}}), "not in RAM"));
    CHECK(contains(client.get_error("writeMemory", {{"memoryReference", "0x4000"}, {"data", "B!"}}), "not base64"));
    CHECK(client.evaluate("[$4000]") == 0);
}

TEST_CASE("the disassembly has the requested number of instructions on both sides of an address") {
    DapClient client;
    client.launch("a.s", m68000_counting_program);
    const auto disassemble = [&](const DapClient::Json& reference, int offset, int count) {
        return client.request("disassemble", {{"memoryReference", reference},
                                              {"instructionOffset", offset},
                                              {"instructionCount", count},
                                              {"resolveSymbols", true}})["instructions"];
    };
    const DapClient::Json reference = client.request("evaluate", {{"expression", "update"}})["memoryReference"];
    DapClient::Json instructions = disassemble(reference, -6, 8);
    REQUIRE(instructions.size() == 8);
    CHECK(contains(instructions[0]["instruction"].get<std::string>(), "update"));
    CHECK(instructions[0]["line"] == client.find_line("bsr.w"));
    CHECK(instructions[5]["instructionBytes"] == "4e41");
    CHECK(instructions[6]["address"] == reference);
    CHECK(instructions[6]["symbol"] == "update");
    instructions = disassemble("0x0", -2, 3);
    CHECK(instructions[1]["presentationHint"] == "invalid");
    CHECK(instructions[2]["address"] == "0x000000");
}

TEST_CASE("the screen is that of memory, or the last frame as the beam drew it") {
    DapClient client;
    client.launch("a.asm",
                  " org $8000\nmain: ei\n halt\n ld a,2\n out ($fe),a\n ld b,0\n djnz $\n djnz $\n djnz $\n djnz $\n "
                  "djnz $\n dec a\n out ($fe),a\n jr main\n");
    client.set_line_breakpoint("jr main", {{"hitCondition", "5"}});
    client.run_until_stop("continue");
    const auto get_first_pixel = [&](const std::string& source) {
        const std::string png = client.request("wick/screen", {{"source", source}})["png"];
        return decode_png(editor::dap::decode_base64(png)).pixels.front();
    };
    constexpr Colour red_mask = 0xFF0000, blue_mask = 0x0000FF;
    CHECK((get_first_pixel("memory") & blue_mask) != 0);
    CHECK((get_first_pixel("video") & blue_mask) == 0);
    CHECK((get_first_pixel("video") & red_mask) != 0);
}

TEST_CASE("a client may name sources by URI, and gets types only if it shows them") {
    DapClient client(DapClient::Json{{"pathFormat", "uri"}});
    client.launch("a b.asm", " org $8000\n nop\n ret\n");
    const std::string uri = "file://" + (client.directory / "a%20b.asm").string();
    client.request("setBreakpoints", {{"source", {{"path", uri}}}, {"breakpoints", {{{"line", 3}}}}});
    CHECK(client.run_until_stop("continue")["reason"] == "breakpoint");
    const DapClient::Json frame = client.request("stackTrace", {{"format", {{"line", true}}}})["stackFrames"][0];
    CHECK(frame["source"]["path"] == uri);
    CHECK(frame["name"].get<std::string>().ends_with("line 3"));
    CHECK_FALSE(client.request("evaluate", {{"expression", "hl"}}).contains("type"));
}

TEST_CASE("a local label is that of the stack frame or the source line that the request names") {
    DapClient client;
    client.launch("a.asm", " org $8000\nouter: call inner\n.end: ret\ninner: nop\n.end: ret\nother: nop\n.end: ret\n");
    client.run_until_stop("stepIn");
    const DapClient::Json frames = client.request("stackTrace")["stackFrames"];
    const auto evaluate_label = [&](DapClient::Json arguments) {
        arguments["expression"] = ".end";
        return client.request("evaluate", std::move(arguments))["memoryReference"];
    };
    CHECK(evaluate_label({{"frameId", frames[0]["id"]}}) == "0x8005");
    CHECK(evaluate_label({{"frameId", frames[1]["id"]}}) == "0x8003");
    CHECK(evaluate_label({{"frameId", frames[0]["id"]}, {"source", frames[0]["source"]}, {"line", 7}}) == "0x8007");
}

TEST_CASE("errors and offsets have the forms that the protocol defines") {
    DapClient client;
    client.launch("a.asm", " org $8000\n jr $\n");
    const DapClient::Json error = client.send_request("{name}")["body"]["error"];
    CHECK(error["format"] == "{text}");
    CHECK(contains(error["variables"]["text"].get<std::string>(), "'{name}'"));
    CHECK(client.request("setExceptionBreakpoints", {{"filters", {"all"}}})["breakpoints"][0].contains("message"));
    CHECK(client.request("readMemory", {{"memoryReference", "0"}, {"offset", i64{1} << 32}, {"count", 2}}).dump() ==
          R"({"address":"0x100000000","data":"","unreadableBytes":2})");
    CHECK(client
              .request("writeMemory",
                       {{"memoryReference", "0xFFF0"}, {"offset", 15}, {"data", "BQYH"}, {"allowPartial", true}})
              .dump() == R"({"bytesWritten":1,"offset":15})");
    client.request("continue");
    CHECK(client.get_error("next") == "notStopped");
}

}  // namespace wick::test
