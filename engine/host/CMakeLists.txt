# What every engine may leave to the host: small eigenproblems, and sparse factorisations.
# OpenBLAS must be its OpenMP build: any other runs a second pool of threads that fights ours.
find_library(WISP_OPENBLAS NAMES openblaso openblas PATH_SUFFIXES openblas-openmp REQUIRED)
find_library(WISP_LAPACKE lapacke REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C GLOBAL)

find_library(WISP_METIS metis REQUIRED)
find_path(WISP_METIS_INCLUDE metis.h REQUIRED)
find_path(WISP_MUMPS_INCLUDE dmumps_c.h PATH_SUFFIXES MUMPS REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(wisp_host_lapack STATIC ${sources})
target_include_directories(wisp_host_lapack SYSTEM PRIVATE "${WISP_METIS_INCLUDE}" "${WISP_MUMPS_INCLUDE}")
target_link_libraries(wisp_host_lapack PUBLIC wisp_base "${WISP_OPENBLAS}" "${WISP_LAPACKE}"
  PRIVATE "${WISP_METIS}" OpenMP::OpenMP_C ${CMAKE_DL_LIBS})

# mumps.c loads sequential MUMPS by its soname, or by its path if the loader would not find that.
foreach(kind D Z)
  string(TOLOWER "${kind}mumps_seq" name)
  find_library(WISP_${kind}MUMPS ${name} REQUIRED)
  execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${WISP_${kind}MUMPS}"
    OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  get_filename_component(folder "${WISP_${kind}MUMPS}" DIRECTORY)
  set(name "${WISP_${kind}MUMPS}")
  if(folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES AND headers MATCHES "SONAME +([^\n]+)")
    set(name "${CMAKE_MATCH_1}")
  endif()
  target_compile_definitions(wisp_host_lapack PRIVATE WISP_${kind}MUMPS="${name}")
endforeach()
add_library(wisp::host_lapack ALIAS wisp_host_lapack)
set_target_properties(wisp_host_lapack PROPERTIES EXPORT_NAME host_lapack)

# For an engine that calls it on its own arrays, through engine/parts/openblas.h.
find_path(WISP_OPENBLAS_INCLUDE openblas_config.h PATH_SUFFIXES openblas-openmp openblas REQUIRED)
add_library(wisp_openblas INTERFACE)
target_include_directories(wisp_openblas SYSTEM INTERFACE "${WISP_OPENBLAS_INCLUDE}")
target_link_libraries(wisp_openblas INTERFACE OpenMP::OpenMP_C wisp_host_lapack)
add_library(wisp::openblas ALIAS wisp_openblas)
set_target_properties(wisp_openblas PROPERTIES EXPORT_NAME openblas)
