cmake_minimum_required(VERSION 3.25)
project(on_ranks C)

find_package(wisp REQUIRED COMPONENTS cpu mpi)
wisp_add_program(count_ranks ENGINE cpu PRECISION f64 SOURCES count_ranks.c LIBRARIES wisp::mpi)
