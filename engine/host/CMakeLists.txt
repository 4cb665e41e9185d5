# What every engine leaves to the host's LAPACK.
# OpenBLAS must be its OpenMP build: any other runs a second pool of threads that fights ours.
find_library(WISP_OPENBLAS NAMES openblaso openblas PATH_SUFFIXES openblas-openmp REQUIRED)
find_library(WISP_LAPACKE lapacke REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C GLOBAL)

add_library(wisp_host_lapack STATIC small_eigen.c)
target_link_libraries(wisp_host_lapack PUBLIC wisp_base "${WISP_OPENBLAS}" "${WISP_LAPACKE}"
  PRIVATE OpenMP::OpenMP_C)
add_library(wisp::host_lapack ALIAS wisp_host_lapack)
set_target_properties(wisp_host_lapack PROPERTIES EXPORT_NAME host_lapack)

# For an engine that calls it on its own arrays, through engine/parts/openblas.h.
find_path(WISP_OPENBLAS_INCLUDE openblas_config.h PATH_SUFFIXES openblas-openmp openblas REQUIRED)
add_library(wisp_openblas INTERFACE)
target_include_directories(wisp_openblas SYSTEM INTERFACE "${WISP_OPENBLAS_INCLUDE}")
target_link_libraries(wisp_openblas INTERFACE OpenMP::OpenMP_C wisp_host_lapack)
add_library(wisp::openblas ALIAS wisp_openblas)
set_target_properties(wisp_openblas PROPERTIES EXPORT_NAME openblas)
