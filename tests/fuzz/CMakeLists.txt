# libFuzzer comes with clang, whichever compiler builds the rest.
find_program(WISP_CLANG clang REQUIRED)
set(fuzz_flags -std=gnu11 -O1 -gline-tables-only -fno-sanitize-recover=all
               -fsanitize=fuzzer,address,undefined,float-cast-overflow)

# Compiles a source of the project once for all the fuzzers, and names its object in `object`.
function(fuzz_object object source)
  string(MAKE_C_IDENTIFIER "fuzz/${source}" target)
  set(file "${CMAKE_CURRENT_BINARY_DIR}/${target}.o")
  if(NOT TARGET ${target})
    add_custom_command(OUTPUT "${file}" DEPFILE "${file}.d" VERBATIM
      COMMAND "${WISP_CLANG}" ${fuzz_flags} ${IO_CFLAGS} -D_GNU_SOURCE "-I${PROJECT_SOURCE_DIR}"
              -MD -MF "${file}.d" -c "${PROJECT_SOURCE_DIR}/${source}" -o "${file}")
    add_custom_target(${target} DEPENDS "${file}")
  endif()
  set(${object} ${target} "${file}" PARENT_SCOPE)
endfunction()

# wisp_fuzzer(NAME SOURCE...) builds fuzz_NAME.c with those sources of the project, and as the test
# fuzz.NAME runs it briefly from the files in seeds/NAME/.
function(wisp_fuzzer name)
  set(objects "")
  set(depends "")
  foreach(source tests/fuzz/fuzz_${name}.c base/error.c base/system.c base/platform.c base/text.c ${ARGN})
    fuzz_object(object ${source})
    list(APPEND depends ${object})
    list(GET object 1 file)
    list(APPEND objects "${file}")
  endforeach()
  set(program "${CMAKE_CURRENT_BINARY_DIR}/fuzz_${name}")
  add_custom_command(OUTPUT "${program}" DEPENDS ${depends} VERBATIM
    COMMAND "${WISP_CLANG}" ${fuzz_flags} ${objects} -Wl,--as-needed ${IO_LDFLAGS} -o "${program}")
  add_custom_target(fuzzer_${name} ALL DEPENDS "${program}")

  # Never built: it tells clang-tidy how to compile the source.
  add_library(tidy_fuzz_${name} OBJECT EXCLUDE_FROM_ALL fuzz_${name}.c)
  target_link_libraries(tidy_fuzz_${name} PRIVATE wisp_io)

  # Seeds given one by one, because libFuzzer adds its finds to a folder that it is given.
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  list(JOIN seeds "," seeds)
  add_test(NAME fuzz.${name} COMMAND "${program}" -seed=1 "-seed_inputs=${seeds}" -max_total_time=2
                                     -malloc_limit_mb=100 -timeout=60 -verbosity=0)
endfunction()

set(matrices base/host_matrix.c io/decimal.c io/reader.c io/matrix/layout.c
             io/matrix/market.c)
wisp_fuzzer(decimal io/decimal.c)
wisp_fuzzer(market ${matrices})
file(GLOB meshes CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
  "${PROJECT_SOURCE_DIR}/physics/mesh/*.c" "${PROJECT_SOURCE_DIR}/io/mesh/*.c")
list(REMOVE_ITEM meshes io/mesh/series_files.c)
wisp_fuzzer(mesh ${meshes} io/decimal.c io/file_kind.c io/reader.c)
wisp_fuzzer(soup ${meshes} io/decimal.c io/file_kind.c io/reader.c)
wisp_fuzzer(npy ${matrices} io/matrix/npy.c)
wisp_fuzzer(table ${matrices} io/matrix/table_labels.c io/matrix/table.c io/matrix/table_builder.c
                  io/matrix/table_cells.c)

set(formulas io/decimal.c io/formula/formula.c io/formula/functions.c io/formula/scan.c)
wisp_fuzzer(formula ${formulas})
wisp_fuzzer(scene ${formulas} base/fields.c base/view_names.c physics/mesh/mesh.c
                  io/yaml/document.c io/yaml/cursor.c io/yaml/json.c io/yaml/merge_keys.c
                  io/yaml/syntax_errors.c io/yaml/errors.c io/yaml/node.c
                  io/scene/bind.c io/scene/check.c io/scene/keys.c io/scene/memory.c
                  io/scene/particles.c io/scene/shape_checks.c io/scene/schroedinger.c io/scene/shapes.c
                  io/scene/boundary.c io/scene/unknown_keys.c io/scene/values.c io/scene/view.c
                  io/scene/write.c io/yaml/typos.c io/scene/warnings.c
                  io/scene/names.c io/scene/output.c io/scene/scalars.c io/scene/surfaces.c
                  io/scene/effects.c io/scene/effect_keys.c io/scene/shape_keys.c
                  io/formula/keyframes.c io/formula/postfix.c io/scene/presence.c)
