# bench/arrays/f32 and f64, which the target `bench_arrays` builds.
if(WISP_SANITIZE)
  return()
endif()
add_custom_target(bench_arrays)
foreach(precision f32 f64)
  wisp_add_program(bench_arrays_${precision} ENGINE cpu PRECISION ${precision}
    SOURCES arrays.c loops.c KERNELS arrays_kernels.h)
  set_target_properties(bench_arrays_${precision} PROPERTIES OUTPUT_NAME ${precision})
  add_dependencies(bench_arrays bench_arrays_${precision})
endforeach()

wisp_add_program(bench_stencil ENGINE cpu PRECISION f32 SOURCES stencil.c KERNELS stencil_kernels.h)
set_target_properties(bench_stencil PROPERTIES OUTPUT_NAME stencil)
