# wisp_embed(TARGET SYMBOL PATTERN) compiles the text files that match PATTERN into TARGET, as the
# list `const EmbeddedFile SYMBOL[]`. CMake runs again when one of them changes.
function(wisp_embed target symbol pattern)
  file(GLOB files CONFIGURE_DEPENDS "${pattern}")
  set(entries "")
  foreach(file IN LISTS files)
    get_filename_component(name "${file}" NAME_WE)
    file(READ "${file}" hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND entries "    {\"${name}\", \"${escaped}\"},\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(source "${CMAKE_CURRENT_BINARY_DIR}/generated/${symbol}.c")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT
       "#include \"base/embedded.h\"\nconst EmbeddedFile @symbol@[] = {\n@entries@    {0, 0}};\n")
  target_sources(${target} PRIVATE "${source}")
endfunction()
