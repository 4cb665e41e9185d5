# A variant is engine/, solvers/, physics/ and app/selftest/, compiled for one engine and one
# precision. This file is installed beside those folders, so that its functions serve other projects too.

get_filename_component(wisp_root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set_property(GLOBAL PROPERTY WISP_ROOT "${wisp_root}")

# Preprocesses `source` as TARGET would, but for the device, and gives TARGET the text.
function(wisp_embed_kernels target source)
  get_property(root GLOBAL PROPERTY WISP_ROOT)
  set(script "${root}/engine/opencl/embed.cmake")
  add_custom_command(OUTPUT "${source}.c"
    COMMAND "${CMAKE_C_COMPILER}" -E -P -undef -nostdinc -x c -DWISP_FOR_DEVICE
            "-D$<JOIN:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,;-D>"
            "-I$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,;-I>"
            -MD -MF "${source}.d" -MQ "${source}.c" "${source}" -o "${source}.i"
    COMMAND "${CMAKE_COMMAND}" "-DTEXT=${source}.i" "-DOUTPUT=${source}.c" -P "${script}"
    DEPENDS "${source}" "${script}" DEPFILE "${source}.d" COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE "${source}.c")
endfunction()

# An OpenCL driver compiles a kernel only when it runs, so clang checks it now, as OpenCL C.
function(wisp_check_kernels target source)
  find_program(WISP_CLANG NAMES clang clang-21 clang-20 clang-19 clang-18 clang-17 clang-16 clang-15 clang-14)
  if(NOT WISP_CLANG)
    message(WARNING "${target}: there is no clang, so a kernel that OpenCL rejects will fail only "
                    "when it runs; install clang, or set WISP_CLANG")
    return()
  endif()
  set(definitions "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,EXCLUDE,^WISP_KERNEL_FORMS=>")
  add_custom_command(OUTPUT "${source}.checked"
    COMMAND "${WISP_CLANG}" -x cl -cl-std=CL1.2 -fsyntax-only -DWISP_FOR_DEVICE
            "-DWISP_KERNEL_FORMS=\"engine/opencl/check_forms.h\"" "-D$<JOIN:${definitions},;-D>"
            "-I$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,;-I>" "${source}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${source}.checked"
    DEPENDS "${source}.c" COMMENT "Checking the kernels of ${target} as OpenCL C"
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE "${source}.checked")
endfunction()

# wisp_target_kernels(TARGET VARIANT HEADER...) compiles kernel headers for the variant's device,
# if it has a compiler of its own. They become one source, so their names must differ.
function(wisp_target_kernels target variant)
  wisp_kernel_source(${target} ${variant} kernels ${ARGN})
  get_target_property(suffix wisp::${variant} WISP_KERNEL_SUFFIX)
  if(suffix STREQUAL ".cl" AND ARGN)
    wisp_check_kernels(${target} "${CMAKE_CURRENT_BINARY_DIR}/generated/${target}_kernels.cl")
  endif()
endfunction()

function(wisp_kernel_source target variant name)
  get_target_property(suffix wisp::${variant} WISP_KERNEL_SUFFIX)
  if(NOT suffix OR NOT ARGN)
    return()
  endif()
  set(includes "")
  foreach(header IN LISTS ARGN)
    get_filename_component(header "${header}" ABSOLUTE)
    string(APPEND includes "#include \"${header}\"\n")
  endforeach()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/generated/${target}_${name}${suffix}")
  file(CONFIGURE OUTPUT "${source}" CONTENT "@includes@" @ONLY)
  if(suffix STREQUAL ".cl")
    wisp_embed_kernels(${target} "${source}")
  else()
    target_sources(${target} PRIVATE "${source}")
  endif()
endfunction()

# Makes the library wisp_ENGINE_PRECISION known as a variant, and gives it a module in `folder`.
function(wisp_add_variant engine precision kernel_suffix folder)
  get_property(root GLOBAL PROPERTY WISP_ROOT)
  set(variant ${engine}_${precision})
  if(NOT folder AND wisp_BINARY_DIR)
    set(folder "${wisp_BINARY_DIR}/lib/wisp")
  elseif(NOT folder)
    set(folder "${PROJECT_BINARY_DIR}/engines")
  endif()
  add_library(wisp::${variant} ALIAS wisp_${variant})
  set_property(GLOBAL APPEND PROPERTY WISP_VARIANTS ${variant})
  set_target_properties(wisp_${variant} PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden EXPORT_NAME ${variant}
    WISP_KERNEL_SUFFIX "${kernel_suffix}" EXPORT_PROPERTIES WISP_KERNEL_SUFFIX)

  add_library(module_${variant} MODULE "${root}/app/api/module.c")
  target_link_libraries(module_${variant} PRIVATE wisp_${variant})
  target_link_options(module_${variant} PRIVATE LINKER:--exclude-libs,ALL)
  if(NOT WISP_SANITIZE)
    target_link_options(module_${variant} PRIVATE LINKER:--no-undefined)
  endif()
  set_target_properties(module_${variant} PROPERTIES
    PREFIX "" OUTPUT_NAME ${engine}-${precision} LIBRARY_OUTPUT_DIRECTORY "${folder}")
  if(TARGET wisp_modules)
    add_dependencies(wisp_modules module_${variant})
  endif()
endfunction()

# wisp_add_engine(NAME STRUCT name DIALECT header FORMS header SOURCES ... [PARTS ...]
#                 [KERNELS header ...] [KERNEL_SUFFIX .cu] [LIBRARIES ...] [DEFINITIONS ...]
#                 [PRECISIONS f32 f64] [MODULE_FOLDER folder] [OWN_SPARSE_FACTORS] [OWN_COMPILER])
# makes the static libraries wisp::NAME_f32 and wisp::NAME_f64, and their modules.
function(wisp_add_engine engine)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OWN_SPARSE_FACTORS;OWN_COMPILER"
    "STRUCT;DIALECT;FORMS;KERNEL_SUFFIX;MODULE_FOLDER"
    "SOURCES;PARTS;KERNELS;LIBRARIES;DEFINITIONS;PRECISIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT (arg_STRUCT AND arg_DIALECT AND arg_FORMS AND arg_SOURCES))
    message(FATAL_ERROR "${engine}: wisp_add_engine needs STRUCT, DIALECT, FORMS and SOURCES")
  endif()
  get_property(root GLOBAL PROPERTY WISP_ROOT)
  file(GLOB shared CONFIGURE_DEPENDS "${root}/engine/*.[ch]" "${root}/engine/runtime/*.[ch]")
  file(GLOB_RECURSE algorithms CONFIGURE_DEPENDS
    "${root}/solvers/*.[ch]" "${root}/physics/*.[ch]" "${root}/app/selftest/*.[ch]")
  list(FILTER algorithms EXCLUDE REGEX "/physics/mesh/[^/]*$") # host code, in wisp::geometry
  foreach(file IN LISTS shared algorithms)
    if(file MATCHES "\\.c$")
      list(APPEND arg_SOURCES "${file}")
    elseif(file MATCHES "_kernels\\.h$")
      list(APPEND arg_KERNELS "${file}")
    endif()
  endforeach()
  if(NOT arg_OWN_SPARSE_FACTORS)
    list(APPEND arg_PARTS host_factors)
  endif()
  if(NOT arg_OWN_COMPILER)
    list(APPEND arg_PARTS no_compiler)
  endif()
  foreach(part IN LISTS arg_PARTS)
    file(GLOB kernels "${root}/engine/parts/${part}_kernels.h")
    list(APPEND arg_SOURCES "${root}/engine/parts/${part}.c")
    list(APPEND arg_KERNELS ${kernels})
  endforeach()
  if("lapack" IN_LIST arg_PARTS)
    list(APPEND arg_LIBRARIES wisp::openblas)
  endif()
  if(NOT arg_PRECISIONS)
    set(arg_PRECISIONS f32 f64)
  endif()
  if(WISP_PRECISION)
    list(FILTER arg_PRECISIONS INCLUDE REGEX "^${WISP_PRECISION}$")
  endif()
  foreach(precision IN LISTS arg_PRECISIONS)
    set(variant ${engine}_${precision})
    string(SUBSTRING ${precision} 1 2 bits)
    add_library(wisp_${variant} STATIC ${arg_SOURCES})
    target_compile_definitions(wisp_${variant} PUBLIC
      WISP_REAL_BITS=${bits} WISP_ENGINE_STRUCT=${arg_STRUCT}
      WISP_DIALECT="${arg_DIALECT}" WISP_KERNEL_FORMS="${arg_FORMS}" ${arg_DEFINITIONS})
    target_compile_definitions(wisp_${variant} PRIVATE WISP_OWN_KERNELS)
    # Without these two, no loop with a comparison or a square root vectorises. Never add
    # -ffinite-math-only: it would hide a blow-up.
    target_compile_options(wisp_${variant} PUBLIC
      "$<$<COMPILE_LANGUAGE:C>:-fno-trapping-math;-fno-math-errno>")
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64 AND CMAKE_C_COMPILER_ID STREQUAL GNU
       AND CMAKE_C_COMPILER_VERSION VERSION_LESS 13) # it crashes as it vectorises a loop of these
      target_compile_options(wisp_${variant} PRIVATE
        "$<$<COMPILE_LANGUAGE:C>:-fno-builtin-fmax;-fno-builtin-fmin>")
    endif()
    target_link_libraries(wisp_${variant} PUBLIC wisp::geometry wisp::host_lapack ${arg_LIBRARIES})
    wisp_add_variant(${engine} ${precision} "${arg_KERNEL_SUFFIX}" "${arg_MODULE_FOLDER}")
    if(arg_KERNEL_SUFFIX STREQUAL ".cl") # a driver parses the whole source again for each kernel
      foreach(header IN LISTS arg_KERNELS)
        string(REGEX REPLACE ".*/([^/]*/[^/]*)\\.h$" "\\1" name "${header}")
        string(MAKE_C_IDENTIFIER "${name}" name)
        wisp_kernel_source(wisp_${variant} ${variant} ${name} "${header}")
      endforeach()
    else()
      wisp_target_kernels(wisp_${variant} ${variant} ${arg_KERNELS})
    endif()
  endforeach()
endfunction()

# Stops unless `user` can link the variant.
function(wisp_require_variant user engine precision)
  get_property(variants GLOBAL PROPERTY WISP_VARIANTS)
  if(NOT precision MATCHES "^f(32|64)$")
    message(FATAL_ERROR "${user}: PRECISION is f32 or f64, not '${precision}'")
  elseif(NOT ${engine}_${precision} IN_LIST variants)
    list(TRANSFORM variants REPLACE "_f..$" "")
    list(REMOVE_DUPLICATES variants)
    list(JOIN variants ", " engines)
    message(FATAL_ERROR "${user}: the engine '${engine}' is not built; this build has ${engines}")
  endif()
  get_target_property(suffix wisp::${engine}_${precision} WISP_KERNEL_SUFFIX)
  if(suffix STREQUAL ".cu" AND NOT CMAKE_CUDA_COMPILER_LOADED)
    message(FATAL_ERROR "${user}: this engine needs enable_language(CXX CUDA) in your own project")
  endif()
endfunction()

# wisp_extend_engine(NAME BASE engine REPLACES function ... SOURCES ... [KERNELS header ...]
#                    [LIBRARIES ...] [MODULE_FOLDER folder])
# makes an engine that is BASE, but for those functions; see engine/extension.h.
function(wisp_extend_engine engine)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "BASE;MODULE_FOLDER"
    "REPLACES;SOURCES;KERNELS;LIBRARIES")
  if(arg_UNPARSED_ARGUMENTS OR NOT (arg_BASE AND arg_REPLACES AND arg_SOURCES))
    message(FATAL_ERROR "${engine}: wisp_extend_engine needs BASE, REPLACES and SOURCES")
  endif()
  foreach(precision f32 f64)
    set(variant ${engine}_${precision})
    wisp_require_variant(${engine} ${arg_BASE} ${precision})
    add_library(wisp_${variant} STATIC ${arg_SOURCES})
    target_link_libraries(wisp_${variant} PUBLIC wisp::${arg_BASE}_${precision} ${arg_LIBRARIES})
    foreach(name IN LISTS arg_REPLACES)
      target_link_options(wisp_${variant} INTERFACE
        LINKER:--wrap=${name} LINKER:--require-defined=__wrap_${name})
    endforeach()
    get_target_property(suffix wisp::${arg_BASE}_${precision} WISP_KERNEL_SUFFIX)
    if(NOT suffix)
      set(suffix "")
    endif()
    wisp_add_variant(${engine} ${precision} "${suffix}" "${arg_MODULE_FOLDER}")
    wisp_target_kernels(wisp_${variant} ${variant} ${arg_KERNELS})
  endforeach()
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/Programs.cmake")
