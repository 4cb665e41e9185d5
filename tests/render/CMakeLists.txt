add_executable(write_movie write_movie.c)
target_link_libraries(write_movie PRIVATE wisp_render)

# The program as WISP_VIEW=OFF makes it.
add_executable(wisp_no_view "${PROJECT_SOURCE_DIR}/app/cli/no_view.c")
target_link_libraries(wisp_no_view PRIVATE wisp_commands)

# The program under ThreadSanitizer: all that the window's thread runs.
if(NOT WISP_SANITIZE)
  set(sources "")
  foreach(target wisp wisp_commands wisp_render wisp_base)
    list(APPEND sources "$<TARGET_PROPERTY:${target},SOURCES>")
  endforeach()
  add_executable(wisp_tsan ${sources})
  target_compile_definitions(wisp_tsan PRIVATE _GNU_SOURCE)
  target_compile_options(wisp_tsan PRIVATE -fsanitize=thread -O0 -g1)
  target_link_options(wisp_tsan PRIVATE -fsanitize=thread)
  target_link_libraries(wisp_tsan PRIVATE libwisp PkgConfig::VIEW Threads::Threads m)
  set_target_properties(wisp_tsan PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
