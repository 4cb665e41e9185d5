# An example is NAME.c, with NAME_kernels.h if it has kernels. The target `examples` builds each
# for every variant, as examples/VARIANT/NAME.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR) # a copy, on an installed wisp
  cmake_minimum_required(VERSION 3.25)
  project(examples C)
  find_package(wisp REQUIRED)
endif()

add_executable(example_embedding embedding/embedding.c) # it picks its engine at run time
target_link_libraries(example_embedding PRIVATE wisp::wisp)
set_target_properties(example_embedding PROPERTIES OUTPUT_NAME embedding)

file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB all_kernels CONFIGURE_DEPENDS *_kernels.h)
get_property(variants GLOBAL PROPERTY WISP_VARIANTS)
if(WISP_SANITIZE)
  list(FILTER variants INCLUDE REGEX "^(cpu|cudasim)_f32$")
elseif(NOT CMAKE_CUDA_COMPILER_LOADED)
  list(FILTER variants EXCLUDE REGEX "^cuda_")
endif()
list(FILTER variants EXCLUDE REGEX "_narrow_")

wisp_add_program(example_waves ENGINE all PRECISION f32
  SOURCES waves/waves.c KERNELS waves/waves_kernels.h LIBRARIES wisp::wisp)
target_include_directories(example_waves PRIVATE .)
set_target_properties(example_waves PROPERTIES OUTPUT_NAME waves)

add_custom_target(examples DEPENDS example_embedding example_waves)
foreach(variant IN LISTS variants)
  string(REGEX MATCH "^(.*)_(f..)$" matched ${variant})
  set(engine ${CMAKE_MATCH_1})
  set(precision ${CMAKE_MATCH_2})
  if(engine STREQUAL cuda) # nvcc takes seconds to start, so one run compiles all their kernels
    add_library(example_kernels_${variant} STATIC)
    wisp_target_kernels(example_kernels_${variant} ${variant} ${all_kernels})
    target_link_libraries(example_kernels_${variant} PRIVATE wisp::${variant})
  endif()
  foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME_WE)
    set(target example_${name}_${variant})
    set(kernels ${all_kernels})
    list(FILTER kernels INCLUDE REGEX "/${name}_kernels\\.h$")
    if(TARGET example_kernels_${variant})
      set(kernels LIBRARIES example_kernels_${variant})
    endif()
    wisp_add_program(${target} ENGINE ${engine} PRECISION ${precision}
      SOURCES "${source}" KERNELS ${kernels})
    set_target_properties(${target} PROPERTIES
      OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${variant}")
    add_dependencies(examples ${target})
  endforeach()
endforeach()
