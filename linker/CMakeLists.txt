if(TARGET Elfutils::Dw)
  wick_library(wick_linker EXCLUDE /no_elfutils.cpp$)
  target_link_libraries(wick_linker PRIVATE Elfutils::Dw)
  # libelf's macros have the names that elf_definitions.hpp declares.
  set_source_files_properties(formats/dwarf_lines.cpp formats/elf_executable.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  wick_library(wick_linker EXCLUDE "/(dwarf_lines|elf_executable).cpp$")
endif()
target_link_libraries(wick_linker PUBLIC wick_support PRIVATE Boost::headers ZLIB::ZLIB)
