option(WISP_FFTW "Give the CPU engine its Fourier transforms by FFTW, which is under the GPL" ON)

find_package(OpenMP REQUIRED COMPONENTS C)

find_path(WISP_OPENBLAS_INCLUDE openblas_config.h PATH_SUFFIXES openblas-openmp openblas REQUIRED)
add_library(wisp_cpu_libraries INTERFACE)
target_include_directories(wisp_cpu_libraries SYSTEM INTERFACE "${WISP_OPENBLAS_INCLUDE}")
target_link_libraries(wisp_cpu_libraries INTERFACE
  OpenMP::OpenMP_C "${WISP_OPENBLAS}" "${WISP_LAPACKE}")
target_compile_definitions(wisp_cpu_libraries INTERFACE WISP_FFTW=$<BOOL:${WISP_FFTW}>)
if(WISP_FFTW)
  pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET GLOBAL fftw3 fftw3f)
  target_link_libraries(wisp_cpu_libraries INTERFACE PkgConfig::FFTW)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set_source_files_properties(sample_avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
  set_source_files_properties(sample_avx512.c PROPERTIES
    COMPILE_OPTIONS "-mavx512f;-mavx512vl;-mavx512dq;-mavx512bw;-mfma")
endif()
wisp_add_engine(cpu
  STRUCT CPUEngine DIALECT engine/dialect_c.h FORMS engine/cpu/forms.h
  SOURCES ${sources} LIBRARIES wisp_cpu_libraries)
