// Checks that failed writes leave existing files unchanged, and that unusual file names work.

#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "support/platform/process.hpp"
#include "tests/cli/commands.hpp"

namespace wick::test {
namespace {

/// A project whose snapshot and expected screen are older than its source.
class StaleProject : public TemporaryDirectory {
public:
    StaleProject() {
        write("a.asm", " org $8000\ngo: ld a,7\n ld ($4000),a\n jr $\n");
        write("a.wick.toml", "program = 'a.asm'\n[[test]]\nframes = 1\nscreen = 'a.scr'\n");
        write("Makefile", "a.sna: a.asm\n\t$(UNDER) wick asm a.asm -o a.sna --sym a.sym --depfile a.d\n-include a.d\n");
        run_successfully(*this, "make && wick test --update && touch -d '1 hour ago' a.sna && sed -i s/a,7/a,8/ a.asm");
        initial_checksums_ = checksum_files();
    }

    void check_unchanged() const {
        CHECK(checksum_files() == initial_checksums_);
        CHECK(run("make -q").status == 1);
    }

private:
    std::string checksum_files() const { return run_successfully(*this, "find . -type f | sort | xargs cksum"); }

    std::string initial_checksums_;
};

TEST_CASE("a full disk leaves earlier outputs unchanged and out of date") {
    if (!has_program("make")) return;
    const StaleProject project;
    check_command_error(project, "ulimit -f 4 && make", 2, "[cannot-write-file]", "'a.sna': File too large");
    check_command_error(project, "ulimit -f 4 && wick test --update", 1, "'a.scr': File too large");
    check_command_error(project, "wick asm a.asm -o a.sna --map /dev/full", 1, "No space left on device");
    project.check_unchanged();
}

TEST_CASE("a read-only directory leaves earlier outputs unchanged and out of date") {
    if (!has_program("make") || !has_program("setpriv")) return;
    const StaleProject project;
    const std::string command_prefix = ::geteuid() == 0 ? "setpriv --bounding-set -dac_override" : "";
    check_command_error(project, "chmod a-w . && make UNDER='" + command_prefix + "'", 2, "Permission denied");
    check_command_error(project, command_prefix + " wick test --update", 1, "'a.scr': Permission denied");
    run_successfully(project, "chmod u+w .");
    project.check_unchanged();
}

TEST_CASE("a signal while files are written leaves earlier outputs unchanged and out of date") {
    if (!has_program("make") || !has_program("strace")) return;
    const int signal_number = GENERATE(SIGINT, SIGTERM, SIGHUP);
    const StaleProject project;
    // wick calls fchmod on each temporary file just before it writes the contents, so the signal is injected there.
    const std::string command_prefix =
        fmt::format("env --default-signal strace -f -o /dev/null -e inject=fchmod:signal={}", signal_number);
    for (const char* command : {"wick asm a.asm -o a.sna --sym a.sym", "wick test --update --jobs 2"}) {
        CHECK(project.run(fmt::format("{} {}; exit $?", command_prefix, command)).status == 128 + signal_number);
        project.check_unchanged();
    }
}

TEST_CASE("no command overwrites its input, or writes two outputs to one file") {
    if (!has_program("make")) return;
    const StaleProject project;
    run_successfully(project, "ln -s . here && ln a.asm ../hard.bin");
    for (const std::string command :
         {"asm a.asm -o ../hard.bin", "asm a.asm -o b.bin --depfile here/a.asm", "disasm a.sna -o a.sym",
          "disk -o b.st a.sna --depfile ./a.sna", "profile a.sna --frames 1 --html a.asm",
          "profile a.sna --frames 1 --lcov a.sym"}) {
        check_command_error(project, "wick " + command, 2, "[output-conflict]");
    }
    check_command_error(project, "wick test --junit here/a.scr --diff-dir ..", 2, "[output-conflict]");
    for (const std::string command :
         {"asm a.asm -o b.bin --map here/b.bin", "profile a.asm --frames 1 --html b --lcov b",
          "test --junit b --markdown b --diff-dir .."}) {
        check_command_error(project, "wick " + command, 2, "[output-conflict]");
    }
    project.check_unchanged();
}

TEST_CASE("an output to stdout is written at the stream's current position") {
    const std::string name = GENERATE("-", "/dev/stdout");
    const TemporaryDirectory scratch;
    scratch.write("a.asm", " db \"two \"\n");
    run_successfully(scratch, "{ printf 'one '; wick asm a.asm --format bin -o " + name + "; printf three; } > log");
    CHECK(run_successfully(scratch, "ls; cat log") == "a.asm\nlog\none two three");
}

TEST_CASE("every command accepts file names with spaces, symbols and non-Latin characters") {
    const TemporaryDirectory scratch;
    const bool is_windows = get_environment_variable("WICK_WINE_DIRECTORY").has_value();  // it forbids < and >
    const std::string name = fmt::format("my $dir #1/огонь 火 {} $x #2", is_windows ? "&" : "<&>");
    scratch.write(name + ".asm", "\uFEFF org $8000\r\ngo: call\u00A0draw\r\n jr go\r\ndraw: ret\r\n");
    scratch.write(name + ".wick.toml",
                  fmt::format("\uFEFFprogram = '.\\{0}.asm'\r\n[[test]]\r\nframes = 1\r\nscreen = '{0}.png'\r\n",
                              Path(name).filename().string()));
    const std::string word = quote_for_shell(name);
    run_successfully(scratch, fmt::format("wick asm {0}.asm -o {0}.o && wick link {0}.o -o {0}.tap --sym {0}.sym && "
                                          "wick disasm {0}.tap -o {0}.z80.asm && wick test --update --junit {0}.xml && "
                                          "wick test {0}.wick.toml --program {0}.tap --json {0}.json",
                                          word));
    CHECK(contains(run_successfully(scratch, "wick profile --frames 1 " + word + ".tap"), "$x #2.asm:4  draw: ret"));
    CHECK(contains(nlohmann::json::parse(scratch.read_string(name + ".json")).dump(), name + ".wick.toml"));
    CHECK(contains(scratch.read_string(name + ".xml"), is_windows ? "火 &amp; $x" : "火 &lt;&amp;&gt; $x"));
}

}  // namespace
}  // namespace wick::test
