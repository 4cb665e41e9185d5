# The MAGMA example, on the simulator. scripts/common.sh fetches the headers.
find_path(MAGMA_INCLUDE magma_v2.h HINTS "${PROJECT_SOURCE_DIR}/build/magma/include")
if(NOT MAGMA_INCLUDE)
  message(STATUS "Skipping the MAGMA example, which needs MAGMA's headers")
  return()
endif()

add_library(simulated_magma STATIC simulated.cpp)
target_include_directories(simulated_magma SYSTEM PRIVATE "${MAGMA_INCLUDE}")
target_link_libraries(simulated_magma PRIVATE wisp_simulator "${WISP_LAPACKE}")

get_property(variants GLOBAL PROPERTY WISP_VARIANTS)
set(base cudasim)
set(MAGMA_LIBRARY simulated_magma)
add_subdirectory("${PROJECT_SOURCE_DIR}/examples/magma_engine" example)
set_target_properties(module_magma_f32 module_magma_f64 PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/modules")
set_property(GLOBAL PROPERTY WISP_VARIANTS ${variants}) # the other tests need no copy for it
