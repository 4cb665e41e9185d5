# One program for each of these variants, which the Python tests here start under mpirun.
foreach(variant cpu_f32 cpu_f64 cudasim_f32)
  if(TARGET wisp::${variant} AND NOT (WISP_SANITIZE AND variant MATCHES f64))
    add_executable(ranks_${variant} check_ranks.c halo_checks.c failure_checks.c traffic.c)
    target_link_libraries(ranks_${variant} PRIVATE wisp::${variant} wisp::mpi wisp_io)
  endif()
endforeach()
if(TARGET ranks_cudasim_f32)
  target_sources(ranks_cudasim_f32 PRIVATE cuda_aware.c)
  target_compile_definitions(ranks_cudasim_f32 PRIVATE HAS_SIMULATOR)
endif()

add_executable(own_communicator own_communicator.c)
target_link_libraries(own_communicator PRIVATE libwisp wisp::mpi)
