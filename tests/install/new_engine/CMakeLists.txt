cmake_minimum_required(VERSION 3.25)
project(mine C)

find_package(wisp REQUIRED)
wisp_add_engine(mine STRUCT MyEngine
  DIALECT engine/dialect_c.h FORMS "${PROJECT_SOURCE_DIR}/forms.h"
  SOURCES engine.c storage.c blas.c fourier.c
  PARTS lapack sparse no_chain no_gl no_recording)
