#include "bench/sound/recorder.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <utility>

#include "bench/clock_rate.hpp"
#include "bench/sound/diagnostic_ids.hpp"
#include "linker/formats/deflate.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::sound {
namespace {

/// Transfers whose samples play without a pause, in one mode.
struct DmaPlayback {
    std::span<const DmaTransfer> transfers;
    u32 end_offset = 0;
    bool is_unfinished = false;  ///< it was still playing at the end of the recording
};

/// Returns the time at which the byte at `offset` plays, if playback has been continuous since `first`.
Cycles get_playback_clock(const DmaTransfer& first, u32 offset) {
    return first.clock + (offset - first.offset) * get_clock_rate(Model::ste) /
                             (get_dma_sample_rate(first.mode) * get_dma_channel_count(first.mode));
}

/// Returns the memory from which `transfer` fetched the bytes from `start_offset` to `end_offset`, if it fetched any.
MemoryRange get_source_range(const DmaPlayback& playback, std::span<const DmaTransfer>::iterator transfer,
                             u32 start_offset, u32 end_offset) {
    if (transfer == playback.transfers.end() || transfer->offset >= end_offset) return {};
    start_offset = std::max(start_offset, transfer->offset);
    if (transfer + 1 != playback.transfers.end()) end_offset = std::min(end_offset, transfer[1].offset);
    return {transfer->address + start_offset - transfer->offset, end_offset - start_offset};
}

/// Divides `playback` into blocks. The boundaries depend on the samples and not on when they play: they are counted
/// from the start of playback, and from the first sample after a silent block.
void add_dma_blocks(const DmaPlayback& playback, bool was_playing_at_start, SoundTrack& track) {
    constexpr i64 blocks_per_second = 100;
    const DmaTransfer& first = playback.transfers.front();
    const auto channel_count = static_cast<u32>(get_dma_channel_count(first.mode));
    const u32 block_size = static_cast<u32>(get_dma_sample_rate(first.mode) / blocks_per_second) * channel_count;
    const auto is_nonzero = [](u8 sample) { return sample != 0; };
    const ByteView bytes = ByteView(track.dma_bytes).first(playback.end_offset);

    auto transfer = playback.transfers.begin();
    u32 size = block_size - (was_playing_at_start ? first.playback_position % block_size : 0);
    for (u32 offset = first.offset; offset < bytes.size(); size = block_size) {
        ByteView samples = bytes.subspan(offset, std::min<std::size_t>(size, bytes.size() - offset));
        const bool is_partial = size < block_size || (playback.is_unfinished && samples.size() < block_size);
        if (!is_partial && std::ranges::none_of(samples, is_nonzero)) {
            const auto next = std::find_if(bytes.begin() + offset, bytes.end(), is_nonzero);
            offset = static_cast<u32>(next - bytes.begin()) / channel_count * channel_count;
            continue;
        }
        while (transfer + 1 != playback.transfers.end() && transfer[1].offset <= offset) ++transfer;
        const Cycles clock = get_playback_clock(first, offset);
        const i64 frame = transfer->frame + clock / track.cycles_per_frame - transfer->clock / track.cycles_per_frame;
        const u32 block_offset = std::exchange(offset, offset + static_cast<u32>(samples.size()));
        while (!samples.empty() && samples.back() == 0) samples = samples.first(samples.size() - 1);
        if (samples.empty()) continue;
        const DmaBlock previous = track.dma_blocks.empty() ? DmaBlock{} : track.dma_blocks.back();
        track.dma_blocks.push_back(
            {.clock = std::max(clock, previous.clock),
             .frame =
                 std::max(static_cast<u32>(std::clamp(frame, track.first_frame, track.last_frame)), previous.frame),
             .checksum = linker::formats::compute_crc32(samples),
             .offset = block_offset,
             .size = offset - block_offset,
             .sources = {get_source_range(playback, transfer, block_offset, offset),
                         get_source_range(playback, transfer + 1, block_offset, offset)},
             .mode = first.mode,
             .is_partial = is_partial});
    }
}

void divide_dma_samples(const SoundLog& log, SoundTrack& track) {
    const std::span transfers(log.dma_transfers);
    for (std::size_t first = 0, end = 0; first < transfers.size(); first = end) {
        const auto is_continuation = [&](const DmaTransfer& transfer) {
            return transfer.mode == transfers[first].mode &&
                   std::abs(transfer.clock - get_playback_clock(transfers[first], transfer.offset)) <=
                       SoundLog::max_dma_fetch_interval * 2;
        };
        for (end = first + 1; end < transfers.size() && is_continuation(transfers[end]);) ++end;
        const bool is_last = end == transfers.size();
        add_dma_blocks({transfers.subspan(first, end - first),
                        is_last ? static_cast<u32>(track.dma_bytes.size()) : transfers[end].offset,
                        is_last && track.end_clock - log.last_fetch_clock <= SoundLog::max_dma_fetch_interval},
                       first == 0, track);
    }
}

}  // namespace

void SoundRecorder::start(Machine& machine) {
    track_.model = machine.get_model();
    track_.cycles_per_frame = machine.get_cycles_per_frame();
    track_.first_frame = machine.get_frame();
    track_.start_clock = track_.first_frame * track_.cycles_per_frame + machine.get_frame_cycle();
    track_.initial_registers = machine.get_sound_registers();
    track_.events.clear();
    track_.dma_blocks.clear();
    track_.dma_bytes.clear();
    log_ = {.clock_offset = track_.start_clock - machine.get_clock(),
            .pause_cycles = track_.cycles_per_frame * 3 / 4,
            .last_event_clock = track_.start_clock,
            .registers = track_.initial_registers,
            .events = std::move(track_.events),
            .dma_bytes = std::move(track_.dma_bytes)};
    has_lost_psg_writes_ = false;
    discarded_register_mask_ = 0;
    machine_ = &machine;
    machine.set_sound_log(&log_);
}

bool SoundRecorder::has_exceeded_limits() const {
    return std::max(log_.events.size(), log_.dma_transfers.size()) >= limits::sound_events ||
           log_.dma_bytes.size() >= limits::sound_sample_bytes;
}

void SoundRecorder::remove_lost_psg_writes() {
    const auto is_psg_event = [](const SoundEvent& event) { return event.register_index < sound_register::psg_count; };
    has_lost_psg_writes_ |= track_.model == Model::spectrum48 && std::erase_if(log_.events, is_psg_event) != 0;
}

std::span<const SoundEvent> SoundRecorder::get_complete_frame_events() {
    remove_lost_psg_writes();
    std::span events(log_.events);
    while (!events.empty() && events.back().frame == log_.events.back().frame) events = events.first(events.size() - 1);
    return events;
}

void SoundRecorder::discard_events(std::size_t count) {
    u32 register_mask = 0;
    for (const SoundEvent& event : std::span(log_.events).first(count)) register_mask |= 1U << event.register_index;
    discarded_register_mask_ |= register_mask;
    log_.events.erase(log_.events.begin(), log_.events.begin() + static_cast<std::ptrdiff_t>(count));
}

const SoundTrack& SoundRecorder::finish() {
    machine_->set_sound_log(nullptr);
    if (has_exceeded_limits()) {
        fail(diag::sound_limit, "the sound exceeds the limit of {} changes or {} MiB of DMA samples; run fewer frames",
             format_number(limits::sound_events), limits::sound_sample_bytes >> 20);
    }
    track_.last_frame = machine_->get_frame();
    track_.end_clock = machine_->get_clock() + log_.clock_offset;
    remove_lost_psg_writes();
    track_.events = std::exchange(log_.events, {});
    track_.dma_bytes = std::exchange(log_.dma_bytes, {});
    divide_dma_samples(log_, track_);
    return track_;
}

std::optional<EngineTiming> SoundRecorder::find_engine_timing() const {
    // Port $FE also sets the border, so a register that never changes belongs to no engine.
    u32 changed_mask = discarded_register_mask_;
    for (const SoundEvent& event : track_.events) changed_mask |= 1U << event.register_index;
    std::optional<EngineTiming> timing;
    for (std::size_t index = 0; index < log_.intervals.size(); ++index) {
        if ((changed_mask >> index & 1) != 0 && log_.intervals[index].count > (timing ? timing->intervals.count : 0))
            timing = {static_cast<u8>(index), log_.intervals[index]};
    }
    if (timing) timing->intervals.longest_start_clock = to_machine_clock(timing->intervals.longest_start_clock);
    return timing;
}

}  // namespace wick::bench::sound
