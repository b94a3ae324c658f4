# The object library exists in every build, so that clang-tidy checks it. Only a fuzzing build links it.
add_library(wick_fuzz_targets OBJECT EXCLUDE_FROM_ALL targets.cpp debug_adapter.cpp)
target_link_libraries(wick_fuzz_targets PUBLIC wick_editor nlohmann_json::nlohmann_json)

if(WICK_FUZZ)
  add_executable(wick_fuzz)
  target_link_libraries(wick_fuzz PRIVATE wick_fuzz_targets)
  target_link_options(wick_fuzz PRIVATE -fsanitize=fuzzer)
endif()
