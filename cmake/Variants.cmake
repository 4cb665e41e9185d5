# A variant is engine/, solvers/, physics/ and selftest/, compiled for one engine and one precision.

file(GLOB WISP_SHARED_SOURCES CONFIGURE_DEPENDS engine/*.c solvers/*.c physics/*.c selftest/*.c)

# wisp_add_engine(NAME STRUCT name DIALECT header FORMS header SOURCES ... LIBRARIES ...)
# makes the static libraries wisp::NAME_f32 and wisp::NAME_f64, and their modules.
function(wisp_add_engine engine)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "STRUCT;DIALECT;FORMS" "SOURCES;LIBRARIES")
  foreach(bits 32 64)
    set(variant ${engine}_f${bits})
    add_library(wisp_${variant} STATIC ${WISP_SHARED_SOURCES} ${arg_SOURCES})
    add_library(wisp::${variant} ALIAS wisp_${variant})
    target_compile_definitions(wisp_${variant} PUBLIC
      WISP_REAL_BITS=${bits} WISP_ENGINE_STRUCT=${arg_STRUCT}
      WISP_DIALECT="${arg_DIALECT}" WISP_KERNEL_FORMS="${arg_FORMS}")
    # Without these two, no loop with a comparison or a square root vectorises. Never add
    # -ffinite-math-only: it would hide a blow-up.
    target_compile_options(wisp_${variant} PUBLIC
      "$<$<COMPILE_LANGUAGE:C>:-fno-trapping-math;-fno-math-errno>")
    target_link_libraries(wisp_${variant} PUBLIC wisp_base ${arg_LIBRARIES})
    set_property(GLOBAL APPEND PROPERTY WISP_VARIANTS ${variant})

    add_library(module_${variant} MODULE "${wisp_SOURCE_DIR}/api/module.c")
    target_link_libraries(module_${variant} PRIVATE wisp_${variant})
    target_link_options(module_${variant} PRIVATE LINKER:--exclude-libs,ALL)
    set_target_properties(module_${variant} PROPERTIES
      PREFIX "" OUTPUT_NAME ${engine}-f${bits} LIBRARY_OUTPUT_DIRECTORY "${wisp_BINARY_DIR}/lib/wisp")
    add_dependencies(wisp_modules module_${variant})
  endforeach()
endfunction()
