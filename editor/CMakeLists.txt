wick_library(wick_editor EXCLUDE "editor/(player/sdl|vscode)/")
target_link_libraries(wick_editor PUBLIC wick_bench PRIVATE nlohmann_json::nlohmann_json Threads::Threads)
