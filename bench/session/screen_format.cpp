#include "bench/session/screen_format.hpp"

#include "bench/session/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::session {

ScreenFormat get_screen_format(const Path& path, Model model) {
    const std::string extension = get_extension(path);
    const bool is_spectrum = get_model_cpu(model) == Cpu::z80;
    if (extension == ".png") return ScreenFormat::picture;
    if (is_spectrum ? extension == ".scr" : extension == ".pi1" || extension == ".pi2" || extension == ".pi3") {
        return ScreenFormat::memory;
    }
    fail(diag::invalid_screen_format, "'{}' is not a screen file for the machine '{}'; use the extension {} or .png",
         path.string(), to_name(model), is_spectrum ? ".scr" : ".pi1");
}

}  // namespace wick::bench::session
