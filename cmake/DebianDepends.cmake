# CPack reads this as it packs. Its own search would make the libraries of the GPU engines and
# of MPI a must.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()

# The packages that these files of the build link, as a list.
function(linked_packages result)
  set(folder "${CPACK_WISP_BUILD}/generated/shlibdeps")
  file(WRITE "${folder}/debian/control" "")
  list(TRANSFORM ARGN PREPEND "${CPACK_WISP_BUILD}/")
  execute_process(COMMAND dpkg-shlibdeps -O --ignore-missing-info --warnings=0
    "-l${CPACK_WISP_BUILD}/lib" ${ARGN}
    WORKING_DIRECTORY "${folder}" OUTPUT_VARIABLE said OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "shlibs:Depends=" "" said "${said}")
  string(REPLACE ", " ";" packages "${said}")
  set(${result} "${packages}" PARENT_SCOPE)
endfunction()

linked_packages(depends bin/wisp lib/libwisp.so.0 lib/wisp/cpu-f32.so lib/wisp/cpu-f64.so)
list(APPEND depends libopenblas0-openmp) # the build that it runs on, of the three with that soname
execute_process(COMMAND dpkg-query --search ${CPACK_WISP_MUMPS} OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "^[^:]+" owner "${owner}")
list(APPEND depends ${owner}) # MUMPS, which it opens at run time
set(recommends "gcc | c-compiler") # for kernels at run time
set(suggests build-essential cmake libopenblas-openmp-dev liblapacke-dev libfftw3-dev libmetis-dev)

if(CPACK_WISP_VIEW) # what it opens at run time
  list(APPEND depends libcairo2 libegl1 libgl1 libgl1-mesa-dri fonts-dejavu-core)
  list(APPEND recommends ffmpeg)
endif()
if(EXISTS "${CPACK_WISP_BUILD}/lib/wisp/opencl-f32.so")
  linked_packages(opencl lib/wisp/opencl-f32.so)
  list(FILTER opencl INCLUDE REGEX "opencl|clblast")
  list(APPEND recommends ${opencl})
  list(APPEND suggests opencl-icd)
endif()
if(EXISTS "${CPACK_WISP_BUILD}/lib/wisp/cuda-f32.so")
  list(APPEND suggests cuda-libraries-${CPACK_WISP_CUDA} "libcuda1 | libcuda.so.1")
endif()
if(EXISTS "${CPACK_WISP_BUILD}/lib/wisp/mpi.so")
  linked_packages(mpi lib/wisp/mpi.so)
  list(FILTER mpi INCLUDE REGEX "mpi")
  list(APPEND suggests ${mpi} mpi-default-bin)
endif()

list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
list(JOIN recommends ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
list(JOIN suggests ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
