option(WISP_FFTW "Give the CPU engine its Fourier transforms by FFTW, which is under the GPL" ON)
option(WISP_NATIVE "Compile the CPU engine only for this machine's instruction set" OFF)

add_library(wisp_cpu_libraries INTERFACE)
target_compile_definitions(wisp_cpu_libraries INTERFACE WISP_FFTW=$<BOOL:${WISP_FFTW}>)
if(WISP_FFTW)
  pkg_check_modules(FFTW REQUIRED fftw3 fftw3f)
  target_include_directories(wisp_cpu_libraries SYSTEM INTERFACE ${FFTW_INCLUDE_DIRS})
  target_link_libraries(wisp_cpu_libraries INTERFACE ${FFTW_LINK_LIBRARIES})
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set_source_files_properties(sample_avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
  set_source_files_properties(sample_avx512.c PROPERTIES
    COMPILE_OPTIONS "-mavx512f;-mavx512vl;-mavx512dq;-mavx512bw;-mfma")
  if(WISP_NATIVE)
    file(READ /proc/cpuinfo processor LIMIT 16384)
    string(REGEX MATCH "flags[^\n]*" flags "${processor}")
    string(REGEX REPLACE "[ \t]+" ";" flags "${flags}")
    set(vectors 0) # a CpuVectors, chosen as widest_vectors in engine.c does
    if(avx2 IN_LIST flags AND fma IN_LIST flags)
      set(vectors 1)
      if(avx512f IN_LIST flags AND avx512vl IN_LIST flags AND avx512dq IN_LIST flags
         AND avx512bw IN_LIST flags)
        set(vectors 2)
      endif()
    endif()
    target_compile_definitions(wisp_cpu_libraries INTERFACE CPU_ONLY_VECTORS=${vectors})
  endif()
endif()
wisp_language_source(language DIALECT engine/dialect_c.h FORMS engine/cpu/forms.h)
wisp_add_engine(cpu
  STRUCT CPUEngine DIALECT engine/dialect_c.h FORMS engine/cpu/forms.h
  SOURCES ${sources} "${language}" OWN_COMPILER
  PARTS lapack sparse no_gl no_recording LIBRARIES wisp_cpu_libraries)
