#include "bench/session/snapshot_export.hpp"

#include "bench/session/diagnostic_ids.hpp"
#include "bench/session/scenario_state.hpp"
#include "bench/spectrum/spectrum.hpp"
#include "linker/diagnostic_ids.hpp"
#include "linker/formats/szx.hpp"

namespace wick::bench::session {

void check_snapshot_path(const Session& session, const Path& path) {
    if (session.get_cpu() != Cpu::z80) {
        fail(diag::invalid_machine_setting, "only a Spectrum can be saved, but the machine is '{}'",
             to_name(session.get_program().model));
    }
    if (get_extension(path) != ".szx") fail(diag::invalid_option_value, "the file extension must be .szx");
}

ExportedSnapshot export_snapshot(const Session& session) {
    const std::unique_ptr<Machine> machine = session.get_machine().clone();
    if (const auto& program = session.get_scenario_state().suspended_program) program->resume(*machine);
    auto& spectrum = dynamic_cast<spectrum::Spectrum&>(*machine);
    const bool can_continue = spectrum.run_to_portable_state();
    ExportedSnapshot snapshot{linker::formats::write_szx(spectrum.capture_snapshot())};
    if (!can_continue) {
        snapshot.warning = {.severity = Severity::warning,
                            .message =
                                "the program cannot continue from the snapshot, because it has ended or is "
                                "waiting in the built-in ROM; stop it with --until, or use --rom",
                            .id = diag::snapshot_not_resumable};
    }
    return snapshot;
}

}  // namespace wick::bench::session
