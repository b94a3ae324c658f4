wick_library(wick_bench EXCLUDE firmware/embedder/)
target_link_libraries(wick_bench PUBLIC wick_assembler
                      PRIVATE Boost::headers GIF::GIF nlohmann_json::nlohmann_json Speex::Dsp
                              Threads::Threads Toml::Toml ZLIB::ZLIB)

# Each machine adds its firmware and the compiler options of its CPU core.
include(spectrum/Spectrum.cmake)
include(st/St.cmake)
include(profiler/Page.cmake)
