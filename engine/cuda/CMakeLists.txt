file(GLOB sources CONFIGURE_DEPENDS *.c)
wisp_language_source(language
  DIALECT engine/cuda/dialect.h FORMS engine/cuda/forms.h DEVICE engine/cuda/device.cuh)
list(APPEND sources "${language}")
set(WISP_CUDA_SOURCES ${sources} PARENT_SCOPE)
if(WISP_SANITIZE) # they cannot see into a device, and cover these sources in the simulator
  return()
endif()

add_library(wisp_cuda_libraries INTERFACE)
target_compile_definitions(wisp_cuda_libraries INTERFACE WISP_CUDA_DEVICE="engine/cuda/device.cuh")
target_compile_features(wisp_cuda_libraries INTERFACE cuda_std_17)
target_link_libraries(wisp_cuda_libraries INTERFACE CUDA::cudart_static ${CMAKE_DL_LIBS})
# libraries.c loads the others, and looks here as well as where the system does.
target_link_options(wisp_cuda_libraries INTERFACE "LINKER:-rpath,${CUDAToolkit_LIBRARY_DIR}")

wisp_add_engine(cuda
  STRUCT GPUEngine DIALECT engine/cuda/dialect.h FORMS engine/cuda/forms.h KERNEL_SUFFIX .cu
  SOURCES ${sources} OWN_COMPILER PARTS no_chain LIBRARIES wisp_cuda_libraries)
