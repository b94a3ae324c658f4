#include "tests/samples/sample.hpp"

#include <algorithm>
#include <stdexcept>

namespace wick::test {
namespace {

constexpr Cycles timeout_cycles = 50'000'000;

}  // namespace

Path get_sample_path(const Path& name) { return get_source_directory() / "samples" / name; }

Sample::Sample(const Path& name, std::vector<std::string> defines, std::optional<Model> model,
               const bench::MachineOptions& options)
    : program_(bench::session::load_program(
          {.path = get_sample_path(name), .model = model, .assembly = {.defines = std::move(defines)}})),
      session_(program_, options, bench::session::StartMode::booted) {}

Bytes Sample::read_memory(std::string_view start, std::size_t size) const {
    return bench::session::AddressRange{bench::session::parse_address(session_, start), static_cast<u32>(size)}
        .read_bytes(session_.get_machine());
}

Bytes Sample::read_screen() const {
    const bench::MemoryRange range = session_.get_machine().get_screen_range();
    return bench::session::AddressRange{{range.start}, range.size}.read_bytes(session_.get_machine());
}

void Sample::set_key(std::string_view name, bool is_pressed) {
    get_machine().set_key(bench::session::parse_key_presses(session_, fmt::format("0:{}", name)).front().key_index,
                          is_pressed);
}

Cycles Sample::run_to_label(std::string_view label) {
    const Cycles start = get_machine().get_clock();
    get_machine().set_breakpoint(get_address(label), true);
    if (get_machine().run({.clock = start + timeout_cycles}) != bench::StopReason::breakpoint) {
        throw std::runtime_error(fmt::format("'{}' was not reached within {} cycles", label, timeout_cycles));
    }
    get_machine().set_breakpoint(get_address(label), false);
    return get_machine().get_clock() - start;
}

Cycles Sample::call_routine(std::string_view label) {
    const Cycles start = get_machine().get_clock();
    get_machine().begin_call(get_address(label));
    if (get_machine().run({.clock = start + timeout_cycles}) != bench::StopReason::returned) {
        throw std::runtime_error(fmt::format("'{}' did not return within {} cycles", label, timeout_cycles));
    }
    return get_machine().get_clock() - start;
}

bench::StopReason Sample::run_frames(i64 frames) {
    return get_machine().run({.frame = get_machine().get_frame() + frames});
}

std::string describe_difference(ByteView actual, ByteView expected) {
    if (actual.size() != expected.size()) return fmt::format("{} bytes, not {}", actual.size(), expected.size());
    const auto [actual_byte, expected_byte] = std::mismatch(actual.begin(), actual.end(), expected.begin());
    if (actual_byte == actual.end()) return "none";
    return fmt::format("byte {} is {:02X}, not {:02X}", actual_byte - actual.begin(), *actual_byte, *expected_byte);
}

Bytes read_expected_screen(const Path& name) {
    const Bytes file = read_file(get_sample_path(name));
    return get_extension(name) == ".pi1" ? Bytes(file.begin() + 34, file.begin() + 32034) : file;
}

}  // namespace wick::test
