#include "support/windows_path.hpp"

#include <filesystem>

#include "tests/harness/catch.hpp"

using namespace wick;

namespace {

/// Returns each path of up to `element_count` elements, but for those with repeated separators.
std::vector<std::string> list_sample_paths(int element_count) {
    if (element_count == 0) return {""};
    std::vector<std::string> paths{""};
    for (const std::string& rest : list_sample_paths(element_count - 1)) {
        for (const std::string element : {"a", "b", ".", "..", "/"}) {
            if (element != "/" || !rest.starts_with('/')) paths.push_back(element + rest);
        }
    }
    return paths;
}

template <typename PathType>
std::vector<std::string> describe_path(const PathType& path) {
    std::vector<std::string> results{path.parent_path(),
                                     path.filename(),
                                     path.stem(),
                                     path.extension(),
                                     path.relative_path(),
                                     path.lexically_normal(),
                                     PathType(path).replace_extension("x"),
                                     PathType(path).replace_filename("x"),
                                     path.is_absolute() ? "absolute" : "relative",
                                     path.has_parent_path() ? "parent" : "no parent"};
    for (const PathType& component : path) results.push_back(component);
    return results;
}

template <typename PathType>
std::vector<std::string> describe_pair(const PathType& left, const PathType& right) {
    return {left / right, left.lexically_relative(right), left < right ? "<" : left == right ? "=" : ">"};
}

}  // namespace

TEST_CASE("a Windows path without a root name behaves as a POSIX std::filesystem::path") {
    using Expected = std::filesystem::path;
    for (const std::string& text : list_sample_paths(5)) {
        INFO(text);
        REQUIRE(describe_path(WindowsPath(text)) == describe_path(Expected(text)));
    }
    const std::vector<std::string> paths = list_sample_paths(3);
    for (const std::string& left : paths) {
        for (const std::string& right : paths) {
            if (describe_pair<WindowsPath>(left, right) != describe_pair<Expected>(left, right))
                FAIL(left << " and " << right);
        }
    }
}

TEST_CASE("a Windows path may have a drive, a share and backslashes") {
    CHECK(WindowsPath(R"(C:\a\..\..\b)").lexically_normal().native() == "C:/b");
    CHECK(WindowsPath(R"(\\host\share\a\..\..\b)").lexically_normal().native() == "//host/share/b");
    CHECK(WindowsPath(R"(\\?\C:\a)").parent_path().native() == "//?/C:/");
    CHECK(WindowsPath("C:a.asm").filename().native() == "a.asm");
    CHECK(WindowsPath("C:a").is_relative());
    CHECK((WindowsPath("C:") / "a").native() == "C:a");
    CHECK((WindowsPath("C:/a") / "/b").native() == "C:/b");
    CHECK((WindowsPath("C:/a") / "D:/b").native() == "D:/b");
    CHECK((WindowsPath("//host/share") / "a").native() == "//host/share/a");
    CHECK(WindowsPath("c:/Game/src/a.asm").lexically_relative("C:/GAME/out").native() == "../src/a.asm");
    CHECK(WindowsPath("D:/a").lexically_proximate("C:/a").native() == "D:/a");
}
