find_package(OpenMP REQUIRED COMPONENTS C)

file(GLOB sources CONFIGURE_DEPENDS *.c)
wisp_add_engine(cpu
  STRUCT CPUEngine DIALECT engine/dialect_c.h FORMS engine/cpu/forms.h
  SOURCES ${sources} LIBRARIES OpenMP::OpenMP_C)
