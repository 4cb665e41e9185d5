# A variant is engine/, solvers/, physics/ and selftest/, compiled for one engine and one precision.

file(GLOB WISP_SHARED_SOURCES CONFIGURE_DEPENDS engine/*.c solvers/*.c physics/*.c selftest/*.c)
file(GLOB WISP_SHARED_KERNELS CONFIGURE_DEPENDS
  engine/*_kernels.h solvers/*_kernels.h physics/*_kernels.h selftest/*_kernels.h)

# wisp_target_kernels(TARGET VARIANT HEADER...) compiles kernel headers for the variant's device,
# if it has a compiler of its own. They become one source, so their names must differ.
function(wisp_target_kernels target variant)
  get_target_property(suffix wisp::${variant} WISP_KERNEL_SUFFIX)
  if(NOT suffix OR NOT ARGN)
    return()
  endif()
  set(includes "")
  foreach(header IN LISTS ARGN)
    get_filename_component(header "${header}" ABSOLUTE)
    string(APPEND includes "#include \"${header}\"\n")
  endforeach()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/generated/${target}_kernels${suffix}")
  file(CONFIGURE OUTPUT "${source}" CONTENT "@includes@" @ONLY)
  target_sources(${target} PRIVATE "${source}")
endfunction()

# wisp_add_engine(NAME STRUCT name DIALECT header FORMS header [KERNEL_SUFFIX .cu]
#                 [MODULE_FOLDER folder] SOURCES ... LIBRARIES ...)
# makes the static libraries wisp::NAME_f32 and wisp::NAME_f64, and their modules.
function(wisp_add_engine engine)
  cmake_parse_arguments(PARSE_ARGV 1 arg ""
    "STRUCT;DIALECT;FORMS;KERNEL_SUFFIX;MODULE_FOLDER" "SOURCES;LIBRARIES")
  if(NOT arg_MODULE_FOLDER)
    set(arg_MODULE_FOLDER "${wisp_BINARY_DIR}/lib/wisp")
  endif()
  foreach(bits 32 64)
    set(variant ${engine}_f${bits})
    add_library(wisp_${variant} STATIC ${WISP_SHARED_SOURCES} ${arg_SOURCES})
    add_library(wisp::${variant} ALIAS wisp_${variant})
    set_target_properties(wisp_${variant} PROPERTIES WISP_KERNEL_SUFFIX "${arg_KERNEL_SUFFIX}")
    wisp_target_kernels(wisp_${variant} ${variant} ${WISP_SHARED_KERNELS})
    target_compile_definitions(wisp_${variant} PUBLIC
      WISP_REAL_BITS=${bits} WISP_ENGINE_STRUCT=${arg_STRUCT}
      WISP_DIALECT="${arg_DIALECT}" WISP_KERNEL_FORMS="${arg_FORMS}")
    # Without these two, no loop with a comparison or a square root vectorises. Never add
    # -ffinite-math-only: it would hide a blow-up.
    target_compile_options(wisp_${variant} PUBLIC
      "$<$<COMPILE_LANGUAGE:C>:-fno-trapping-math;-fno-math-errno>")
    target_link_libraries(wisp_${variant} PUBLIC wisp_geometry wisp_host_lapack ${arg_LIBRARIES})
    set_property(GLOBAL APPEND PROPERTY WISP_VARIANTS ${variant})

    add_library(module_${variant} MODULE "${wisp_SOURCE_DIR}/api/module.c")
    target_link_libraries(module_${variant} PRIVATE wisp_${variant})
    target_link_options(module_${variant} PRIVATE LINKER:--exclude-libs,ALL)
    if(NOT WISP_SANITIZE)
      target_link_options(module_${variant} PRIVATE LINKER:--no-undefined)
    endif()
    set_target_properties(module_${variant} PROPERTIES
      PREFIX "" OUTPUT_NAME ${engine}-f${bits} LIBRARY_OUTPUT_DIRECTORY "${arg_MODULE_FOLDER}")
    add_dependencies(wisp_modules module_${variant})
  endforeach()
endfunction()

# wisp_add_program(NAME ENGINE cpu PRECISION f32|f64 SOURCES ... [KERNELS header ...]
#                  [LIBRARIES ...]) builds a program of one's own for one variant.
function(wisp_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ENGINE;PRECISION" "SOURCES;KERNELS;LIBRARIES")
  set(variant ${arg_ENGINE}_${arg_PRECISION})
  get_property(variants GLOBAL PROPERTY WISP_VARIANTS)
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "${name}: wisp_add_program needs ENGINE, PRECISION and SOURCES, and "
                        "also takes KERNELS and LIBRARIES")
  elseif(NOT arg_PRECISION MATCHES "^f(32|64)$")
    message(FATAL_ERROR "${name}: PRECISION is f32 or f64, not '${arg_PRECISION}'")
  elseif(NOT variant IN_LIST variants)
    list(TRANSFORM variants REPLACE "_f..$" "")
    list(REMOVE_DUPLICATES variants)
    list(JOIN variants ", " engines)
    message(FATAL_ERROR "${name}: the engine '${arg_ENGINE}' is not built; this build has ${engines}")
  endif()
  get_target_property(suffix wisp::${variant} WISP_KERNEL_SUFFIX)
  if(suffix STREQUAL ".cu" AND NOT CMAKE_CUDA_COMPILER_LOADED)
    message(FATAL_ERROR "${name}: this engine needs enable_language(CXX CUDA) in your own project")
  endif()
  add_executable(${name} ${arg_SOURCES})
  wisp_target_kernels(${name} ${variant} ${arg_KERNELS})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} wisp::${variant})
endfunction()
