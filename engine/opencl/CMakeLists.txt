set(WISP_OPENCL AUTO CACHE STRING "Build the OpenCL engine: AUTO (if it has its libraries), ON or OFF")

set(obstacle "")
if(NOT WISP_OPENCL)
  set(obstacle "WISP_OPENCL is OFF")
elseif(WISP_SANITIZE)
  set(obstacle "the sanitizers cannot see into a driver")
else()
  pkg_check_modules(OPENCL QUIET OpenCL clblast clFFT)
  if(NOT OPENCL_FOUND)
    set(obstacle "OpenCL, CLBlast or clFFT was not found")
  endif()
endif()
if(obstacle AND WISP_OPENCL AND NOT WISP_OPENCL STREQUAL AUTO)
  message(FATAL_ERROR "WISP_OPENCL is ON, but ${obstacle}")
elseif(obstacle)
  message(STATUS "Skipping the OpenCL engine: ${obstacle}")
  return()
endif()

add_library(wisp_opencl_libraries STATIC cache.c)
wisp_embed(wisp_opencl_libraries opencl_sources *.cl)
target_include_directories(wisp_opencl_libraries SYSTEM PUBLIC ${OPENCL_INCLUDE_DIRS})
target_link_libraries(wisp_opencl_libraries PUBLIC wisp_base ${OPENCL_LINK_LIBRARIES})

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/cache\\.c$")
set(engine STRUCT CLEngine DIALECT engine/opencl/dialect.h FORMS engine/opencl/forms.h
  SOURCES ${sources} PARTS lapack sparse no_chain no_gl no_recording
  KERNELS fourier_kernels.h KERNEL_SUFFIX .cl LIBRARIES wisp_opencl_libraries)
wisp_add_engine(opencl ${engine})
wisp_add_engine(opencl_narrow ${engine} PRECISIONS f32 DEFINITIONS WISP_NO_DOUBLE)
# Its host code reads each float Wide into a double, which clang counts as a promotion.
target_compile_options(wisp_opencl_narrow_f32 PRIVATE $<$<C_COMPILER_ID:Clang>:-Wno-double-promotion>)
