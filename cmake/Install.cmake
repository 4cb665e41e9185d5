# What `cmake --install` lays out. Each part finds the others by relative paths, so it may be moved.
# The components are: program, library (with the CPU engine), cuda, opencl, mpi and development.
include(CMakePackageConfigHelpers)

set(engine_folder "${CMAKE_INSTALL_LIBDIR}/wisp")
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/wisp")
set(data_folder "${CMAKE_INSTALL_DATADIR}/wisp")
set(generated "${PROJECT_BINARY_DIR}/generated")

file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set(search_path "$ORIGIN/${bin_to_lib}" "$ORIGIN/../lib")
list(REMOVE_DUPLICATES search_path)
set_target_properties(wisp PROPERTIES INSTALL_RPATH "${search_path}")
# Otherwise CMake pads the built files' search path with empty entries, which mean the working folder.
set_target_properties(wisp libwisp PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS wisp RUNTIME COMPONENT program)
install(TARGETS libwisp EXPORT wisp-library LIBRARY COMPONENT library NAMELINK_COMPONENT development)
install(FILES "${PROJECT_BINARY_DIR}/lib/wisp/wisp.cdef"
  DESTINATION "${engine_folder}" COMPONENT library)
install(DIRECTORY scenes DESTINATION "${data_folder}" COMPONENT program)
install(FILES docs/scene.schema.json DESTINATION "${data_folder}" COMPONENT program)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC COMPONENT program)
install(DIRECTORY docs TYPE DOC COMPONENT program)

if(NOT CMAKE_CROSSCOMPILING) # the page is made from the program's own help
  add_custom_command(TARGET wisp POST_BUILD VERBATIM BYPRODUCTS "${generated}/wisp.1"
    COMMAND "${PROJECT_SOURCE_DIR}/cmake/packaging/man-page" "$<TARGET_FILE:wisp>" "${generated}/wisp.1")
  install(FILES "${generated}/wisp.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" COMPONENT program)
endif()
install(FILES cmake/packaging/completion.bash RENAME wisp
  DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" COMPONENT program)

install(FILES "${PROJECT_BINARY_DIR}/include/wisp.h" TYPE INCLUDE COMPONENT development)
install(DIRECTORY base engine solvers physics
  DESTINATION "${data_folder}/source" COMPONENT development PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY app/program app/selftest DESTINATION "${data_folder}/source/app" COMPONENT development)
install(FILES app/api/module.c app/api/module.h
  DESTINATION "${data_folder}/source/app/api" COMPONENT development)
install(FILES cmake/Programs.cmake cmake/Variants.cmake
  DESTINATION "${data_folder}/source/cmake" COMPONENT development)
install(DIRECTORY examples DESTINATION "${data_folder}" COMPONENT development)

# A set of targets that the package loads only if what they link is there.
function(install_set name)
  install(TARGETS ${ARGN} EXPORT wisp-${name} DESTINATION "${engine_folder}" COMPONENT development)
  install(EXPORT wisp-${name} NAMESPACE wisp:: DESTINATION "${package_folder}" COMPONENT development)
endfunction()

install(EXPORT wisp-library NAMESPACE wisp:: DESTINATION "${package_folder}" COMPONENT development)
install_set(shared wisp_base wisp_geometry wisp_host_lapack wisp_openblas)
get_property(variants GLOBAL PROPERTY WISP_VARIANTS)
set(installed_engines "")
foreach(engine cpu cuda opencl)
  set(own ${variants})
  list(FILTER own INCLUDE REGEX "^${engine}_")
  if(own)
    list(APPEND installed_engines ${engine})
    list(TRANSFORM own PREPEND wisp_ OUTPUT_VARIABLE libraries)
    list(TRANSFORM own PREPEND module_ OUTPUT_VARIABLE modules)
    string(REPLACE cpu library component ${engine})
    install_set(${engine} ${libraries} wisp_${engine}_libraries)
    set_target_properties(${modules} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
    install(TARGETS ${modules} DESTINATION "${engine_folder}" COMPONENT ${component})
  endif()
endforeach()

foreach(module module_picture module_chart)
  if(TARGET ${module})
    set_target_properties(${module} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
    install(TARGETS ${module} DESTINATION "${engine_folder}" COMPONENT library)
  endif()
endforeach()

set(has_mpi FALSE)
if(TARGET wisp_mpi)
  set(has_mpi TRUE)
  install_set(mpi wisp_mpi)
  set_target_properties(module_mpi PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS module_mpi DESTINATION "${engine_folder}" COMPONENT mpi)
endif()

set(source_folder "${data_folder}/source")
configure_package_config_file(cmake/wisp-config.cmake.in "${generated}/wisp-config.cmake"
  INSTALL_DESTINATION "${package_folder}" PATH_VARS source_folder)
write_basic_package_version_file("${generated}/wisp-config-version.cmake"
  COMPATIBILITY AnyNewerVersion)
install(FILES "${generated}/wisp-config.cmake" "${generated}/wisp-config-version.cmake"
  DESTINATION "${package_folder}" COMPONENT development)

file(RELATIVE_PATH pc_to_include
  "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/wisp.pc.in "${generated}/wisp.pc" @ONLY)
install(FILES "${generated}/wisp.pc"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" COMPONENT development)
