cmake_minimum_required(VERSION 3.25)
project(counting_engine C)

find_package(wisp REQUIRED)
wisp_extend_engine(counting BASE cpu SOURCES counting.c
  REPLACES engine_create engine_destroy blas_gemv blas_gemm)
