// Collects the device writes of each frame, for --raster, the profile page and the checks of raster code.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "bench/debug/observer.hpp"
#include "bench/st/chipset/shifter.hpp"

namespace wick::bench::debug {

/// The device writes from one frame interrupt to the next.
struct RasterFrame {
    Model model = Model::spectrum48;
    i64 number = 0;
    Cycles start_clock = 0;                               ///< the machine's clock at the frame interrupt
    st::chipset::VideoMode initial_mode;                  ///< ST only
    std::optional<st::chipset::Shifter> initial_shifter;  ///< STE only
    std::vector<DeviceEvent> writes;                      ///< each has a `pc`
    /// The scan lines that were observed: fewer than all if the run started or ended within the frame.
    int first_line = 0;
    int last_line = 0;

    Cycles get_cycles_per_line() const;
    int get_line_count() const;
};

/// Returns whether `write` can change the picture: a write to a video register, the ULA or a paging port.
constexpr bool is_video_write(const DeviceEvent& write) {
    return write.device == Device::video || write.device == Device::ula || write.device == Device::paging;
}

/// The part of a frame that a picture shows.
struct PictureArea {
    Cycles start = 0;  ///< `line * cycles per line + cycle` of the last write that affects the top left pixel
    Cycles cycle_count = 0;
    int line_count = 0;
};

PictureArea locate_picture(const RasterFrame& frame, const Picture& picture);

class RasterRecorder : public Observer {
public:
    using FrameCallback = std::function<void(const RasterFrame&)>;

    /// Calls `on_frame`, if it is set, with each frame that was observed up to its end.
    explicit RasterRecorder(FrameCallback on_frame = {}) : on_frame_(std::move(on_frame)) {}

    DetailLevel get_detail_level() const override { return DetailLevel::steps; }
    bool needs_device_events() const override { return true; }
    void begin_run(const Machine& machine) override;
    void process_batch(const StepBatch& batch, const Machine& machine) override;

    /// Returns the last frame that was observed up to its end, or else the frame in progress.
    const RasterFrame& get_last_frame() const { return finished_frame_ ? *finished_frame_ : current_frame_; }

private:
    void begin_frame(const Machine& machine);

    FrameCallback on_frame_;
    RasterFrame current_frame_;
    std::optional<RasterFrame> finished_frame_;
};

}  // namespace wick::bench::debug
