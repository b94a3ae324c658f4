#include "bench/debug/wait_site_finder.hpp"

#include <algorithm>

#include "bench/debug/instruction.hpp"

namespace wick::bench::debug {

void WaitSiteFinder::begin_run(const Machine& /*machine*/) {
    main_.sites.clear();
    handlers_.sites.clear();
    interrupts_ = {};
}

void WaitSiteFinder::process_batch(const StepBatch& batch, const Machine& machine) {
    const MemoryRange rom = machine.get_rom_range();
    for (std::size_t i = 0; i < batch.steps.size(); ++i) {
        const Step& step = batch.steps[i];
        Context& context = interrupts_.is_in_handler(batch, i) ? handlers_ : main_;
        if (step.kind == StepKind::interrupt) {
            handlers_.last_pc.reset();
            continue;
        }
        if (!rom.contains(step.pc)) context.last_pc = step.pc;
        if (batch.frame < first_frame_ || !context.last_pc) continue;
        SiteCost& cost = context.sites[*context.last_pc];
        cost.cycles += step.cycles;
        if (rom.contains(step.pc)) cost.firmware_cycles += step.cycles;
        cost.is_idle |= step.kind == StepKind::idle;
    }
}

std::optional<WaitSite> WaitSiteFinder::find_site(const Machine& machine, bool includes_handlers) const {
    const auto& sites = main_.sites.empty() && includes_handlers ? handlers_.sites : main_.sites;
    if (sites.empty()) return std::nullopt;
    const auto& [pc, cost] = *std::ranges::max_element(sites, {}, [](const auto& site) { return site.second.cycles; });
    if (cost.firmware_cycles != 0) return WaitSite{pc, WaitSite::Kind::in_firmware};
    if (cost.is_idle) return WaitSite{pc, WaitSite::Kind::waiting};
    for (const auto& site : sites) {
        const std::optional<MemoryRange> loop =
            find_polling_loop_range(machine, get_model_cpu(machine.get_model()), site.first);
        if (loop && loop->contains(pc)) return WaitSite{site.first, WaitSite::Kind::waiting};
    }
    return WaitSite{pc, WaitSite::Kind::running};
}

}  // namespace wick::bench::debug
