pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

if(WISP_HAS_CUDA)
  add_subdirectory(engine/cudasim cudasim)
  if(TARGET wisp::cudasim_f64) # the example has both precisions
    add_subdirectory(engine/magma magma)
  endif()
elseif(DEFINED ENV{CI})
  message(FATAL_ERROR "CI must test the CUDA engine, and this build has none")
else()
  message(STATUS "Skipping the CUDA simulator, which needs the toolkit's headers")
endif()

if(TARGET wisp::opencl_f32)
  add_library(disguise MODULE engine/opencl/disguise.c)
  target_link_libraries(disguise PRIVATE wisp_opencl_libraries)
  target_link_options(disguise PRIVATE LINKER:--no-as-needed)
  set_target_properties(disguise PROPERTIES C_VISIBILITY_PRESET default)
elseif(DEFINED ENV{CI} AND NOT WISP_SANITIZE)
  message(FATAL_ERROR "CI must test the OpenCL engine, and this build has none")
endif()

# A test builds this outside the tree. Here it meets the warnings and the linter.
add_library(counting_engine OBJECT ../examples/counting_engine/counting.c)
target_link_libraries(counting_engine PRIVATE wisp::cpu_f32)

add_library(snippets OBJECT docs/snippets.c install/own_kernels/mine.c)
target_link_libraries(snippets PRIVATE wisp::cpu_f32)

# One program for each variant holds every C test of engine/, solvers/ and physics/.
file(GLOB engine_tests CONFIGURE_DEPENDS engine/test_*.c)
file(GLOB_RECURSE algorithm_tests CONFIGURE_DEPENDS solvers/test_*.c physics/test_*.c)
file(GLOB test_kernels CONFIGURE_DEPENDS */*_kernels.h)
file(GLOB simulator_tests CONFIGURE_DEPENDS engine/cudasim/test_*.c)
pkg_check_modules(EPOXY QUIET IMPORTED_TARGET epoxy)
if(NOT EPOXY_FOUND)
  list(FILTER simulator_tests EXCLUDE REGEX "/test_gl\\.c$")
endif()
get_property(variants GLOBAL PROPERTY WISP_VARIANTS)
list(FILTER variants EXCLUDE REGEX "_narrow_") # tests/engine/opencl reaches it through the program
if(WISP_SANITIZE) # the two precisions share their source
  list(FILTER variants INCLUDE REGEX "_f32$")
endif()
foreach(variant IN LISTS variants)
  set(sources ${engine_tests} ${algorithm_tests})
  if(variant MATCHES "^cudasim")
    list(APPEND sources ${simulator_tests})
  endif()
  add_executable(test_${variant} support/testing.c ${sources})
  wisp_target_kernels(test_${variant} ${variant} ${test_kernels})
  target_link_libraries(test_${variant} PRIVATE wisp::${variant} wisp_io PkgConfig::CMOCKA)
  foreach(source IN LISTS sources)
    string(REGEX REPLACE ".*/test_(.*)\\.c" "\\1" group "${source}")
    if(variant STREQUAL opencl_f64 AND NOT source MATCHES "/engine/test_" AND NOT DEFINED ENV{WISP_FULL})
      continue() # PoCL takes half a second to compile each kernel
    endif()
    add_test(NAME ${variant}.${group} COMMAND test_${variant} ${group})
    if(variant MATCHES "^cuda_") # skipped where there is no card
      set_tests_properties(${variant}.${group} PROPERTIES SKIP_RETURN_CODE 3)
    elseif(variant MATCHES "^opencl")
      set_tests_properties(${variant}.${group} PROPERTIES
        ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache;POCL_WORK_GROUP_SPECIALIZATION=0")
    endif()
  endforeach()
  if(variant MATCHES "^cudasim" AND EPOXY_FOUND) # Mesa keeps memory to the end
    target_link_libraries(test_${variant} PRIVATE PkgConfig::EPOXY)
    set_tests_properties(${variant}.gl PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
  endif()
endforeach()

# The narrower instruction sets, which this machine would not pick.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT WISP_SANITIZE)
  foreach(vectors sse2 avx2)
    add_test(NAME cpu_f32.${vectors} COMMAND test_cpu_f32)
    set_tests_properties(cpu_f32.${vectors} PROPERTIES ENVIRONMENT WISP_CPU_VECTORS=${vectors})
  endforeach()
endif()

add_executable(test_api app/api/test_api.c)
target_link_libraries(test_api PRIVATE libwisp PkgConfig::CMOCKA Threads::Threads)
add_test(NAME api COMMAND test_api)

add_executable(test_kernels app/api/test_kernels.c)
target_link_libraries(test_kernels PRIVATE libwisp PkgConfig::CMOCKA)
add_test(NAME api.kernels COMMAND test_kernels)
set_tests_properties(api.kernels PROPERTIES ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")

# Small programs through which the Python tests reach the C code.
function(add_drivers library)
  foreach(source IN LISTS ARGN)
    get_filename_component(driver ${source} NAME_WE)
    add_executable(${driver} ${source})
    target_link_libraries(${driver} PRIVATE ${library})
  endforeach()
endfunction()
add_drivers(wisp_io io/scene/print_keys.c io/scene/print_schema.c io/scene/sample_scene.c
  io/frames/write_diagnostics.c io/frames/write_records.c physics/mesh/sample_mesh.c)
add_drivers(libwisp io/checkpoint/break_run.c io/frames/read_frames.c io/matrix/convert_matrix.c)

add_library(watch_writes MODULE io/frames/watch_writes.c)
target_compile_definitions(watch_writes PRIVATE _GNU_SOURCE)
target_compile_options(watch_writes PRIVATE -fno-sanitize=all)

add_library(watch_hdf5 MODULE io/frames/watch_hdf5.c)
target_compile_definitions(watch_hdf5 PRIVATE _GNU_SOURCE)

if(TARGET wisp::cuda_f32)
  add_drivers(wisp::cuda_f32 engine/cuda/find_functions.c)
endif()

if(WISP_VIEW)
  add_subdirectory(render)
endif()

if(TARGET wisp::mpi)
  add_subdirectory(ranks)
endif()

add_subdirectory(fuzz)

# The Python tests use the program as a user would, with h5py as an outside reader.
function(has_test_modules found python)
  execute_process(COMMAND "${python}" -c "import cffi, h5py, jsonschema, PIL, pytest, scipy, yaml"
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${found} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(WISP_PYTHON python3 VALIDATOR has_test_modules REQUIRED)

file(GLOB_RECURSE python_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" test_*.py)
if(NOT WISP_VIEW)
  list(FILTER python_tests EXCLUDE REGEX "^render/")
endif()
if(WISP_SANITIZE) # Python cannot load such a library, and the others add no code of their own
  list(FILTER python_tests EXCLUDE REGEX "^(docs|install|app/python)/")
endif()
if(NOT DEFINED ENV{WISP_FULL})
  list(REMOVE_ITEM python_tests install/test_from_git.py) # it builds the whole project twice
endif()
if(WISP_SANITIZE AND NOT DEFINED ENV{WISP_FULL}) # long runs, of code that shorter ones reach too
  list(FILTER python_tests EXCLUDE REGEX
       "^(physics/(obstacles|boundary|bodies|smoke)|engine/(cuda|magma))/|test_(particle_walls|checkpoints|engines|pictures|frames|smoke|algebra|sparse_methods|distance|tables)\\.py$")
endif()
foreach(script IN LISTS python_tests)
  string(REGEX REPLACE "/test_(.*)\\.py" "/\\1" name "${script}")
  string(REPLACE "/" "." name "${name}")
  add_test(NAME ${name} COMMAND "${WISP_PYTHON}" -B -m pytest -q -rs -p no:cacheprovider ${script}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "WISP_BUILD=${PROJECT_BINARY_DIR};WISP_SANITIZE=${WISP_SANITIZE};WISP_CUDA=${CUDAToolkit_BIN_DIR}")
  if(name MATCHES "^ranks") # a rank that waits yields its core, and beside another test loses it for long
    set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)
  endif()
endforeach()

# The longest tests start first, so that no core is left to finish one alone.
foreach(name install.from_git examples.python_examples app.python.array_functions
             physics.obstacles.obstacles engine.cuda.toolchain
             opencl_f32.conformance opencl_f64.conformance render.window)
  if(TEST ${name})
    set_tests_properties(${name} PROPERTIES COST 100)
  endif()
endforeach()
