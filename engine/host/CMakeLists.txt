# What every engine leaves to the host's LAPACK.
# OpenBLAS must be its OpenMP build: any other runs a second pool of threads that fights ours.
find_library(WISP_OPENBLAS NAMES openblaso openblas PATH_SUFFIXES openblas-openmp REQUIRED)
find_library(WISP_LAPACKE lapacke REQUIRED)

add_library(wisp_host_lapack STATIC small_eigen.c)
target_link_libraries(wisp_host_lapack PUBLIC wisp_base "${WISP_OPENBLAS}" "${WISP_LAPACKE}")
