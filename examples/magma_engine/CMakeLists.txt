if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.25)
  project(magma_engine C CXX CUDA)
  find_package(wisp REQUIRED COMPONENTS cuda)
  find_path(MAGMA_INCLUDE magma_v2.h REQUIRED)
  find_library(MAGMA_LIBRARY magma REQUIRED)
  set(base cuda)
endif()

wisp_extend_engine(magma BASE ${base} SOURCES magma.c LIBRARIES ${MAGMA_LIBRARY}
  REPLACES engine_create engine_destroy
           lapack_getrf lapack_getrs lapack_potrf lapack_potrs lapack_geqrf lapack_unmqr)
foreach(precision f32 f64)
  target_include_directories(wisp_magma_${precision} SYSTEM PRIVATE "${MAGMA_INCLUDE}")
endforeach()
