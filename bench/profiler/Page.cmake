# Embeds the profile page's HTML, style sheet and script in the executable.
function(read_page_file name variable)
  set(path ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/page/${name})
  file(READ ${path} text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

read_page_file(page.html page_html)
read_page_file(page.css page_css)

# The page is one file, so the modules are joined into one script. Each is listed after the modules that it imports.
set(page_js "")
foreach(module
        dom
        profile
        source
        summary
        raster
        device_writes
        frames
        sound
        routines
        call_graph
        main)
  read_page_file(${module}.js module_text)
  string(REGEX REPLACE "\nimport [^;]*;" "" module_text "${module_text}")
  string(REPLACE "\nexport " "\n" module_text "${module_text}")
  string(APPEND page_js "${module_text}")
endforeach()

configure_file(${CMAKE_CURRENT_LIST_DIR}/page_text.hpp.in page/page_text.hpp @ONLY)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/page.cpp PROPERTIES
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/page)
