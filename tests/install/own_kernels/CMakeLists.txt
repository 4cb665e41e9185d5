cmake_minimum_required(VERSION 3.25)
project(own_kernels C)
find_package(wisp REQUIRED)

wisp_add_program(mine ENGINE cpu opencl PRECISION f32 f64 SOURCES mine.c KERNELS mine_kernels.h)
