# The samples' images, and the `demo` target that checks them. The images are written to this directory of the build tree.

add_custom_target(tapes)
add_custom_target(disks)
add_custom_target(samples)
add_dependencies(samples tapes disks)
set(demo_commands "")

# Tests the image `name`, both under CTest and in the demo, which also saves a screenshot of frame 100.
macro(add_sample_test name test_file)
  wick_add_test("samples: ${name} passes its test file" ${test_file} PROGRAM ${name})
  get_target_property(image ${name} WICK_IMAGE)
  cmake_path(RELATIVE_PATH image BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE relative_image)
  list(APPEND demo_commands
       COMMAND wick test samples/${test_file} --program ${relative_image} --diff-dir ${CMAKE_CURRENT_BINARY_DIR}
       COMMAND wick run ${relative_image} --frames 100 --screenshot ${CMAKE_CURRENT_BINARY_DIR}/${name}.png > /dev/null
       COMMAND ${CMAKE_COMMAND} -E echo)
endmacro()

function(add_tape name source)
  wick_add_tape(${name} ${source} DEFINES ${ARGN})
  add_dependencies(tapes ${name})
endfunction()

# Adds a program and a floppy that starts it. TOS limits `name` to 8 characters.
function(add_floppy name source)
  wick_add_program(${name} ${source})
  wick_add_disk(${name}_disk AUTO ${name} OUTPUT ${name}.st)
  add_dependencies(disks ${name}_disk)
endfunction()

foreach(flame flame flame_fast)
  add_tape(${flame} flame/${flame}.asm)
  add_tape(${flame}_2tap flame/${flame}.asm TAPS=2)
  add_tape(${flame}_right flame/${flame}.asm WIND=1)
  add_tape(${flame}_left flame/${flame}.asm WIND=-1)
  add_tape(${flame}_2tap_right flame/${flame}.asm TAPS=2 WIND=1)
  add_tape(${flame}_2tap_left flame/${flame}.asm TAPS=2 WIND=-1)
  add_sample_test(${flame} flame/${flame}.wick.toml)
endforeach()

add_floppy(sprite sprite/sprite.s)
add_sample_test(sprite sprite/sprite.wick.toml)
add_floppy(sprite_f sprite/sprite_fast.s)
add_sample_test(sprite_f sprite/sprite_fast.wick.toml)
add_floppy(sprite_o sprite/sprite_fullscreen.s)
add_sample_test(sprite_o sprite/sprite_fullscreen.wick.toml)

add_tape(walls_zx walls/walls.asm)
add_sample_test(walls_zx walls/walls_zx.wick.toml)
add_floppy(walls_st walls/walls.s)
add_sample_test(walls_st walls/walls_st.wick.toml)

wick_add_tape(tune_zx tune/tune.asm MACHINE 128k)
add_dependencies(tapes tune_zx)
add_sample_test(tune_zx tune/tune_zx.wick.toml)
wick_add_test("samples: the tune sounds the same with SKIP_UNCHANGED" tune/tune_skip.wick.toml)
add_floppy(tune_st tune/tune.s)
add_sample_test(tune_st tune/tune_st.wick.toml)

add_custom_target(demo ${demo_commands}
                  COMMAND ${CMAKE_COMMAND} -E echo "Tapes, floppies and screenshots are in ${CMAKE_CURRENT_BINARY_DIR}"
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} USES_TERMINAL VERBATIM)
add_dependencies(demo samples)
if(TARGET test_samples)
  add_dependencies(test_samples samples)
endif()
