#pragma once

#include "bench/session/run.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {

Path get_sample_path(const Path& name);

/// A machine with a sample loaded. `name` is a source relative to samples/, or the absolute path of an image.
class Sample {
public:
    explicit Sample(const Path& name, std::vector<std::string> defines = {}, std::optional<Model> model = {},
                    const bench::MachineOptions& options = {});
    Sample(const Sample&) = delete;
    Sample& operator=(const Sample&) = delete;

    bench::Machine& get_machine() { return session_.get_machine(); }
    u32 get_address(std::string_view expression) const {
        return bench::session::parse_address(session_, expression).value;
    }
    Bytes read_memory(std::string_view start, std::size_t size) const;
    Bytes read_screen() const;
    u32 get_value(std::string_view cell) const {
        return bench::session::parse_cell(session_, cell).read_value(session_.get_machine());
    }
    void set_value(std::string_view cell, i64 value) {
        bench::session::parse_cell(session_, cell).write_value(get_machine(), value);
    }
    void set_key(std::string_view name, bool is_pressed);

    /// `run_to_label` and `call_routine` return the elapsed cycles.
    Cycles run_to_label(std::string_view label);
    Cycles call_routine(std::string_view label);
    bench::StopReason run_frames(i64 frames);

private:
    bench::session::LoadedProgram program_;
    bench::session::Session session_;
};

/// Describes the first difference between `actual` and `expected`, or returns "none".
std::string describe_difference(ByteView actual, ByteView expected);

/// Returns the pixels of an expected screen, without a .pi1's resolution and palette.
Bytes read_expected_screen(const Path& name);

}  // namespace wick::test
