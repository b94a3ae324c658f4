#include "bench/session/sound_notes.hpp"

#include <algorithm>

#include "bench/debug/instruction.hpp"
#include "bench/debug/write_observers.hpp"
#include "bench/session/replay.hpp"

namespace wick::bench::session {
namespace {

/// Returns a mask of the sound registers that `event` may write.
u32 get_written_sound_registers(const DeviceEvent& event) {
    constexpr u32 dma_mode_address = 0xFF8920, microwire_data_address = 0xFF8922;
    if (event.device == Device::ula) return 1U << sound_register::beeper;
    if (event.device == Device::psg && event.register_index.value_or(0xFF) < sound_register::psg_count)
        return 1U << *event.register_index;
    if (event.device != Device::dma_sound) return 0;
    if ((event.address & ~1U) == dma_mode_address) return 1U << sound_register::dma_mode;
    return (event.address & ~1U) == microwire_data_address ? 0x3FU << sound_register::mix : 0;
}

/// Observes the writes up to a SoundDifference.
class SoundWriteFinder : public debug::Observer {
public:
    struct RegisterWrite {
        LinearAddress pc = 0;
        i64 frame = 0;
        /// The last write to the byte that the CPU read just before, or to an operand, that held the value.
        std::optional<debug::MemoryWrite> source;
    };

    SoundWriteFinder(const sound::SoundDifference& difference, Cycles clock) : difference_(difference), clock_(clock) {}

    DetailLevel get_detail_level() const override { return DetailLevel::accesses; }
    bool needs_device_events() const override { return true; }

    void process_batch(const debug::StepBatch& batch, const Machine& machine) override {
        std::span<const DeviceEvent> events = batch.device_events;
        Cycles step_end = batch.clock;
        batch.for_each_step([&](std::size_t index, std::span<const MemoryAccess> accesses) {
            step_end += batch.steps[index].cycles;
            for (const MemoryAccess& access : accesses) {
                if (access.kind == AccessKind::read) last_read_ = access;
            }
            for (; !events.empty() && events.front().clock <= step_end; events = events.subspan(1)) {
                if (events.front().kind == AccessKind::write) process_write(events.front(), batch.frame, machine);
            }
            // A block lasts half a frame, and the program may write it until it is fetched.
            if (difference_.dma_block && !has_block_ended_ && step_end >= clock_ + machine.get_cycles_per_frame() / 2)
                find_sample_writes();
            debug::StepBatch step_batch = batch;
            step_batch.accesses = accesses;
            memory_writers_.process_batch(step_batch, machine);
        });
    }

    std::optional<RegisterWrite> register_write;
    std::vector<debug::MemoryWrite> sample_writes;
    /// The first write of each instruction, in the frame of the difference, that may have been meant for the PSG.
    std::vector<DeviceEvent> other_writes;

private:
    static constexpr std::size_t max_line_count = 3;

    void process_write(const DeviceEvent& event, i64 frame, const Machine& machine) {
        const bool is_in_frame = frame == difference_.frame;
        const u32 register_mask = get_written_sound_registers(event);
        if ((register_mask & difference_.register_mask) == 0) {
            const bool is_candidate = event.device == Device::unmapped || event.device == Device::paging ||
                                      (event.device == Device::psg && register_mask == 0) ||
                                      event.device == Device::ula;
            if (is_in_frame && is_candidate && !std::ranges::contains(other_writes, event.pc, &DeviceEvent::pc))
                other_writes.push_back(event);
            return;
        }
        // A write that should have changed the register may come later in the frame than the expected one did.
        const bool has_write_in_frame = register_write && register_write->frame == difference_.frame;
        if (event.clock > clock_ && !(difference_.is_missing && is_in_frame && !has_write_in_frame)) return;
        register_write = {event.pc.value_or(0), frame};
        if (last_read_ && last_read_->size == event.size && last_read_->value == event.value)
            register_write->source = memory_writers_.find_last_write(last_read_->address);
        if (!register_write->source) register_write->source = find_operand_write(event, machine);
    }

    /// Returns the last write to a byte of the instruction that holds the value. Timer handlers are patched that way.
    std::optional<debug::MemoryWrite> find_operand_write(const DeviceEvent& event, const Machine& machine) const {
        const LinearAddress pc = event.pc.value_or(0);
        const u32 size = debug::decode_instruction(machine, get_model_cpu(machine.get_model()), pc).size;
        std::optional<debug::MemoryWrite> latest;
        for (LinearAddress address = pc + 1; address < pc + size; ++address) {
            const std::optional write = memory_writers_.find_last_write(address);
            if (write && machine.peek_byte(address) == event.value >> 8 * (event.size - 1) &&
                (!latest || write->frame > latest->frame))
                latest = write;
        }
        return latest;
    }

    void find_sample_writes() {
        has_block_ended_ = true;
        for (const MemoryRange& range : difference_.dma_block->sources) {
            for (u32 i = 0; i < range.size && sample_writes.size() < max_line_count; ++i) {
                const std::optional write = memory_writers_.find_last_write(range.start + i);
                if (write && !std::ranges::contains(sample_writes, write->pc, &debug::MemoryWrite::pc))
                    sample_writes.push_back(*write);
            }
        }
    }

    const sound::SoundDifference& difference_;
    Cycles clock_;
    bool has_block_ended_ = false;
    debug::LastWriteTracker memory_writers_;
    std::optional<MemoryAccess> last_read_;
};

std::string describe_other_write(const DeviceEvent& event, Cpu cpu) {
    const std::string_view target = event.device == Device::unmapped ? "no device"
                                    : event.device == Device::paging ? "the paging register"
                                    : event.device == Device::ula    ? "the ULA"
                                    : event.register_index           ? "a register that makes no sound"
                                                                     : "the PSG's address latch";
    return fmt::format("in that frame, this line writes ${:02X} to {}${:04X}, which selects {}", event.value,
                       cpu == Cpu::z80 ? "port " : "", event.address, target);
}

}  // namespace

std::vector<Diagnostic> explain_sound_difference(const Session& session, const RunRequest& request,
                                                 const sound::SoundDifference& difference, Cycles clock) {
    if (difference.register_mask == 0 && !difference.dma_block) return {};
    SoundWriteFinder finder(difference, clock);
    RunRequest replay_request = remove_observers(request);
    replay_request.observers = {&finder};
    if (!request.call)
        replay_request.frames = std::min(request.frames.value_or(difference.frame + 2), difference.frame + 2);
    Session replay_session = session.make_restarted_session();
    run_program(replay_session, replay_request);

    const ProgramSymbols& symbols = session.get_symbols();
    std::vector<Diagnostic> notes;
    std::vector<std::string> locations;
    const auto add_note = [&](LinearAddress pc, std::string text) {
        // A repeat gives one line many addresses.
        std::string location = symbols.format_location(pc);
        if (std::ranges::contains(locations, location)) return;
        locations.push_back(std::move(location));
        notes.push_back(symbols.make_diagnostic(pc, std::move(text), Severity::note));
    };
    const auto add_memory_note = [&](std::string_view subject, const debug::MemoryWrite& write) {
        add_note(write.pc, fmt::format("{} from {}, which was last written here, in frame {}", subject,
                                       symbols.format_address_with_symbol(write.linear_address), write.frame));
    };
    if (difference.dma_block) {
        for (const debug::MemoryWrite& write : finder.sample_writes) add_memory_note("the DMA fetched a sample", write);
        if (notes.empty()) {
            const LinearAddress address = difference.dma_block->sources[0].start;
            const std::string text = "the DMA fetched the samples from " + symbols.format_address_with_symbol(address);
            if (symbols.find_line_span(address)) {
                add_note(address, text + ", which this line defines");
            } else {
                notes.push_back({.severity = Severity::note, .message = text + ", which the program never wrote"});
            }
        }
        return notes;
    }

    const auto& write = finder.register_write;
    const bool is_written_in_frame = write && write->frame == difference.frame;
    if (write) {
        add_note(write->pc, is_written_in_frame
                                ? "the register was written here"
                                : fmt::format("the register was last written here, in frame {}", write->frame));
        if (write->source) add_memory_note("the value came", *write->source);
    } else {
        notes.push_back({.severity = Severity::note, .message = "the program has not written the register"});
    }
    constexpr std::size_t max_note_count = 5;
    for (const DeviceEvent& event : finder.other_writes) {
        const bool is_suspect = !write || (!is_written_in_frame && event.device == Device::unmapped);
        if (is_suspect && notes.size() < max_note_count)
            add_note(event.pc.value_or(0), describe_other_write(event, session.get_cpu()));
    }
    if (difference.interval)
        notes.append_range(
            explain_cycles(session, replay_request, {clock - *difference.interval, *difference.interval}));
    return notes;
}

}  // namespace wick::bench::session
