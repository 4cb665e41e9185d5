cmake_minimum_required(VERSION 3.25)
project(mine C) # C CXX CUDA, for ENGINE cuda

include(FetchContent)
FetchContent_Declare(wisp GIT_REPOSITORY "${WISP_URL}" GIT_TAG main)
FetchContent_MakeAvailable(wisp)

wisp_add_program(mine ENGINE cpu PRECISION f32 SOURCES mine.c KERNELS mine_kernels.h)

add_executable(embedding embedding.c)
target_link_libraries(embedding PRIVATE wisp::wisp)
