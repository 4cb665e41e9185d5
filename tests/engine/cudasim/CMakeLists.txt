# The CUDA engine's own sources, linked to a simulator in place of NVIDIA's libraries. Its modules
# lie where wisp does not look unless WISP_ENGINE_PATH says so.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(wisp_simulator STATIC ${sources})
target_compile_features(wisp_simulator PUBLIC cxx_std_17)
target_compile_definitions(wisp_simulator PUBLIC WISP_CUDA_DEVICE="tests/engine/cudasim/device.h")
target_compile_definitions(wisp_simulator PUBLIC GPU_LIBRARIES_ARE_LINKED)
# Tests open thousands of engines, and small stages also make most transfers go in pieces.
target_compile_definitions(wisp_simulator PUBLIC GPU_STAGE_BYTES=65536)
target_include_directories(wisp_simulator PUBLIC "${PROJECT_SOURCE_DIR}")
target_include_directories(wisp_simulator SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(wisp_simulator PRIVATE SIM_NVRTC="${CUDA_nvrtc_LIBRARY}"
  SIM_COMPILER="${CMAKE_CXX_COMPILER}" SIM_DEVICE_ON_HOST="${CMAKE_CURRENT_SOURCE_DIR}/device_on_host.inc")
target_link_libraries(wisp_simulator PRIVATE wisp_base "${WISP_OPENBLAS}" "${WISP_LAPACKE}" ${CMAKE_DL_LIBS})

set(precisions f32 f64)
if(WISP_SANITIZE AND NOT DEFINED ENV{WISP_FULL}) # each takes minutes, and they share their source
  set(precisions f32)
endif()
wisp_add_engine(cudasim PRECISIONS ${precisions}
  STRUCT GPUEngine DIALECT engine/cuda/dialect.h FORMS engine/cuda/forms.h KERNEL_SUFFIX .cpp
  MODULE_FOLDER "${CMAKE_CURRENT_BINARY_DIR}/modules"
  SOURCES ${WISP_CUDA_SOURCES} OWN_COMPILER PARTS no_chain LIBRARIES wisp_simulator)
target_sources(module_cudasim_f32 PRIVATE counts.c)
