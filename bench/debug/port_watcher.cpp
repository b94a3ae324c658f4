#include "bench/debug/port_watcher.hpp"

#include <algorithm>

namespace wick::bench::debug {

void PortWatcher::process_batch(const StepBatch& batch, const Machine& /*machine*/) {
    const std::span<const DeviceEvent> events = batch.device_events;
    for (std::size_t i = 0; i < events.size(); ++i) {
        const DeviceEvent& event = events[i];
        const auto is_match = [&](u16 port) { return port == (port <= 0xFF ? event.address & 0xFF : event.address); };
        // An access that selects several devices has one event for each.
        const bool is_same_access = i + 1 < events.size() && events[i + 1].clock == event.clock &&
                                    events[i + 1].address == event.address && events[i + 1].device != event.device;
        if (is_same_access || std::ranges::none_of(ports_, is_match)) continue;
        const bool is_write = event.kind == AccessKind::write;
        const std::string target = event.device == Device::unmapped ? " (no device)"
                                   : event.device == Device::psg && event.register_index
                                       ? fmt::format(" (AY register {})", *event.register_index)
                                       : "";
        sink_(fmt::format("{}  {} {} ${:02X} {} port ${:04X}{}\n", format_beam_position(batch.frame, event.beam),
                          map_->format_location(event.pc.value_or(0)), is_write ? "writes" : "reads", event.value,
                          is_write ? "to" : "from", event.address, target));
    }
}

}  // namespace wick::bench::debug
