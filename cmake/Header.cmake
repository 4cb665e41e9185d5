# Generates the two forms of the public header that are installed.

# include/wisp.h is app/api/wisp.h with the project's headers that it includes pasted in.
file(READ "${PROJECT_SOURCE_DIR}/app/api/wisp.h" header)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS app/api/wisp.h)
foreach(part base/arrays.h base/types.h base/view.h base/chart.h base/series.h)
  file(READ "${PROJECT_SOURCE_DIR}/${part}" text)
  string(REGEX REPLACE "#include \"[^\"]*\"\n" "" text "${text}")
  string(REPLACE "#include \"${part}\"\n" "${text}\n" header "${header}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${part})
endforeach()
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/include/wisp.h" CONTENT "@header@" @ONLY)

# lib/wisp/wisp.cdef is the same header as cffi reads it, for the Python package: without includes,
# include guards, pragmas and the lines for C++. cffi takes integer macros, and refuses any other
# directive.
string(REGEX REPLACE "#ifdef __cplusplus[^#]*#endif" "" declarations "${header}")
string(REGEX REPLACE "#(include|ifndef|endif|pragma)[^\n]*\n|#define [A-Z_]+_H\n" ""
  declarations "${declarations}")
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/lib/wisp/wisp.cdef" CONTENT "@declarations@" @ONLY)
