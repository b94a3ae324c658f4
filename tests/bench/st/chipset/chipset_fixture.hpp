#pragma once

#include <algorithm>

#include "bench/st/chipset/chipset.hpp"

namespace wick::test {

/// A chipset with its RAM. The test makes the CPU's accesses.
class ChipsetFixture final : public bench::st::chipset::Board {
public:
    explicit ChipsetFixture(const bench::st::chipset::ChipsetOptions& options = {}) : chipset(options) {}

    ByteView get_ram() const override { return memory; }
    bench::st::chipset::Monitor& get_monitor() override { return monitor_; }
    u16 read_dma_word(u32 address, Cycles& /*now*/) override { return load_be16(&memory.at(address)); }
    void write_dma_word(u32 address, u16 value, Cycles& /*now*/) override { store_be(&memory.at(address), value, 2); }

    bench::st::chipset::BusReply write_bus(u32 address, u16 value,
                                           bench::st::chipset::Width width = bench::st::chipset::Width::byte) {
        chipset.begin_instruction(now);
        return finish_access(chipset.write(address, width, value, now, *this));
    }
    bench::st::chipset::BusReply write_word(u32 address, u16 value) {
        return write_bus(address, value, bench::st::chipset::Width::word);
    }
    bench::st::chipset::BusReply read_bus(u32 address,
                                          bench::st::chipset::Width width = bench::st::chipset::Width::byte) {
        chipset.begin_instruction(now);
        return finish_access(chipset.read(address, width, now, *this));
    }
    u16 read_byte(u32 address) { return read_bus(address).value; }

    /// Waits for an interrupt above `mask`, as STOP does. Returns its level, or 0 at time `limit`.
    unsigned wait_for_interrupt(unsigned mask, Cycles limit) {
        for (;; ++idle_event_count) {
            now = std::max(now, std::min(chipset.get_next_event_time(mask), limit));
            const unsigned level = chipset.catch_up(now, mask, *this);
            if (level != 0 || now >= limit) return level;
        }
    }
    u8 acknowledge_interrupt(unsigned level) {
        const bench::st::chipset::InterruptAcknowledgement result = chipset.acknowledge_interrupt(level, now, *this);
        now = result.end;
        return result.vector;
    }
    void run_until(Cycles time) { wait_for_interrupt(7, time); }

    bench::st::chipset::Chipset chipset;
    Bytes memory = Bytes(0x20000);
    Cycles now = 0;
    int idle_event_count = 0;  ///< the number of events that caused no interrupt

private:
    bench::st::chipset::BusReply finish_access(const bench::st::chipset::BusReply& reply) {
        now += 4 + reply.wait_states;
        return reply;
    }

    bench::st::chipset::Monitor monitor_;
};

}  // namespace wick::test
