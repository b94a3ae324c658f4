// Compares the files of `wick pasmo` with pasmo's.
#include "tests/cli/commands.hpp"

using namespace wick;
using namespace wick::test;

TEST_CASE("wick pasmo writes pasmo's files in each format") {
    const std::string format = GENERATE("bin", "hex", "plus3dos", "tap", "tzx", "tapbas", "tzxbas");
    const std::string options = GENERATE("", "--alocal --nocase --name demo");
    const TemporaryDirectory scratch;
    scratch.write("a.asm", std::string(R"( org 30000
Start: ld a,LEVEL
 public Start
a_very_long_label_name: ds 20,7
_skip: proc
 local unused,loop
loop: jr loop
 endp
count defl 3
 org 30040
 db count
)") + (options.empty() ? " end Start\n" : ""));
    const std::string arguments =
        fmt::format("pasmo --{} {} --equ LEVEL=2 a.asm object symbols publics", format, options);
    run_successfully(scratch, fmt::format("mkdir peer && cp a.asm peer && (cd peer && {0}) && wick {0}", arguments));
    for (const std::string file : {"object", "symbols", "publics"}) {
        CAPTURE(format, options, file);
        CHECK(scratch.read_string(file) == scratch.read_string("peer/" + file));
    }
}
