# Programs of one's own. Variants.cmake includes this file.

# Gives `target` the sources, kernels and libraries of the calling wisp_add_program.
function(wisp_program_variant target variant)
  target_sources(${target} PRIVATE ${arg_SOURCES})
  wisp_target_kernels(${target} ${variant} ${arg_KERNELS})
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} wisp::${variant})
endfunction()

# Each variant becomes a shared library, which takes the program's settings and is embedded in it.
function(wisp_embed_variants name)
  get_property(root GLOBAL PROPERTY WISP_ROOT)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/generated/${name}")
  set(text "#include \"app/program/variant.h\"\n")
  set(entries "")
  set(images "")
  foreach(variant IN LISTS ARGN)
    set(target ${name}_${variant})
    add_library(${target} MODULE "${root}/app/program/variant.c")
    wisp_program_variant(${target} ${variant})
    target_compile_definitions(${target} PRIVATE "$<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>")
    target_compile_options(${target} PRIVATE "$<TARGET_PROPERTY:${name},COMPILE_OPTIONS>")
    target_include_directories(${target} PRIVATE "$<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>")
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
    if(NOT WISP_SANITIZE)
      target_link_options(${target} PRIVATE LINKER:--no-undefined)
    endif()
    set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${variant}
      LIBRARY_OUTPUT_DIRECTORY "$<1:${folder}>" BUILD_RPATH_USE_ORIGIN OFF)
    add_dependencies(${name} ${target})
    string(REGEX MATCH "^(.*)_(f..)$" matched ${variant})
    string(APPEND text "extern const char ${variant}[], ${variant}_end[];\n"
      "__asm__(\".pushsection .rodata\\n${variant}: .incbin \\\"${variant}.so\\\"\\n"
      "${variant}_end:\\n.popsection\");\n")
    string(APPEND entries "{\"${CMAKE_MATCH_1}\", \"${CMAKE_MATCH_2}\", ${variant}, ${variant}_end}, ")
    list(APPEND images "${folder}/${variant}.so")
  endforeach()
  set(source "${folder}/variants.c")
  file(CONFIGURE OUTPUT "${source}" @ONLY
    CONTENT "@text@const EmbeddedVariant embedded_variants[] = {@entries@{0, 0, 0, 0}};\n")
  set_source_files_properties("${source}" PROPERTIES
    OBJECT_DEPENDS "${images}" COMPILE_OPTIONS "-fno-lto;-I${folder}")
  target_sources(${name} PRIVATE "${source}" "${root}/app/program/launcher.c")
  target_link_libraries(${name} PRIVATE wisp::geometry)
endfunction()

# Sets `result` to the engines that this project can link in a precision.
function(wisp_usable_engines result precision)
  get_property(engines GLOBAL PROPERTY WISP_VARIANTS)
  list(FILTER engines INCLUDE REGEX "_${precision}$")
  list(TRANSFORM engines REPLACE "_f..$" "")
  list(FILTER engines EXCLUDE REGEX "_narrow$")
  if(NOT CMAKE_CUDA_COMPILER_LOADED)
    list(REMOVE_ITEM engines cuda)
  endif()
  set(${result} ${engines} PARENT_SCOPE)
endfunction()

# wisp_add_program(NAME ENGINE engine ...|all PRECISION f32|f64 ... SOURCES ... [KERNELS header ...]
#                  [LIBRARIES ...])
# builds a program of one's own. With `all`, or more than one variant, it takes --engine and
# --precision at run time.
function(wisp_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ENGINE;PRECISION;SOURCES;KERNELS;LIBRARIES")
  if(arg_UNPARSED_ARGUMENTS OR NOT (arg_ENGINE AND arg_PRECISION AND arg_SOURCES))
    message(FATAL_ERROR "${name}: wisp_add_program needs ENGINE, PRECISION and SOURCES, and "
                        "also takes KERNELS and LIBRARIES")
  endif()
  set(engines ${arg_ENGINE})
  if(arg_ENGINE STREQUAL all)
    wisp_usable_engines(engines ${arg_PRECISION})
    if(NOT engines) # the check below gives the reason
      set(engines cpu)
    endif()
  endif()
  set(variants "")
  foreach(engine IN LISTS engines)
    foreach(precision IN LISTS arg_PRECISION)
      wisp_require_variant(${name} ${engine} ${precision})
      list(APPEND variants ${engine}_${precision})
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES variants)
  add_executable(${name})
  if(variants MATCHES ";" OR arg_ENGINE STREQUAL all)
    wisp_embed_variants(${name} ${variants})
  else()
    wisp_program_variant(${name} ${variants})
  endif()
endfunction()
