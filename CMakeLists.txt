cmake_minimum_required(VERSION 3.25)
project(wisp VERSION 0.1.0 DESCRIPTION "A simulation engine" LANGUAGES C)

option(WISP_TESTS "Build the tests" OFF)
option(WISP_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow;-Wdouble-promotion>")
if(WISP_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${sanitizers}>")
  add_link_options(${sanitizers})
endif()

include(cmake/Embed.cmake)
include(cmake/Variants.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(IO REQUIRED IMPORTED_TARGET yaml-0.1 hdf5)
pkg_check_modules(VIEW REQUIRED IMPORTED_TARGET glfw3 epoxy cglm)

file(GLOB sources CONFIGURE_DEPENDS base/*.c)
add_library(wisp_base STATIC ${sources})
target_include_directories(wisp_base PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(wisp_base PUBLIC _GNU_SOURCE)
target_link_libraries(wisp_base PUBLIC m)

add_custom_target(wisp_modules)
add_subdirectory(engine/cpu)

file(GLOB sources CONFIGURE_DEPENDS io/*.c)
add_library(wisp_io STATIC ${sources})
target_link_libraries(wisp_io PUBLIC wisp_base PkgConfig::IO)
wisp_embed(wisp_io builtin_scenes scenes/*.yaml)

file(GLOB sources CONFIGURE_DEPENDS api/*.c)
list(FILTER sources EXCLUDE REGEX "/module\\.c$")
add_library(libwisp SHARED ${sources})
target_include_directories(libwisp PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(libwisp PRIVATE WISP_VERSION="${PROJECT_VERSION}")
target_link_libraries(libwisp PRIVATE wisp_io ${CMAKE_DL_LIBS})
set_target_properties(libwisp PROPERTIES
  OUTPUT_NAME wisp SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

file(GLOB sources CONFIGURE_DEPENDS render/*.c)
add_library(wisp_render STATIC ${sources})
target_link_libraries(wisp_render PUBLIC wisp_base PkgConfig::VIEW)
wisp_embed(wisp_render shader_sources render/shaders/*.glsl)

file(GLOB sources CONFIGURE_DEPENDS cli/*.c)
add_executable(wisp ${sources})
target_link_libraries(wisp PRIVATE libwisp wisp_render Threads::Threads)
set_target_properties(wisp PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_dependencies(wisp wisp_modules)

if(WISP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
