include(CMakePackageConfigHelpers)


# The command finds its helper and its suite by these paths from its own, so they are not configurable.
install(TARGETS pinproof DESTINATION bin)
install(TARGETS pinproof-relacy DESTINATION libexec/pinproof)
install(DIRECTORY litmus/ DESTINATION share/pinproof/litmus FILES_MATCHING PATTERN *.litmus
        PATTERN binding EXCLUDE PATTERN variants EXCLUDE)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/pinproof)
install(DIRECTORY api/pinproof/ impl DESTINATION ${headers} FILES_MATCHING PATTERN *.hpp)
# What check.hpp needs to define pinproof::Platform.
install(FILES checker/program.hpp DESTINATION ${headers}/checker)
install(FILES checker/cxx/checked_platform.hpp checker/cxx/run.hpp checker/cxx/shared_memory.hpp
        DESTINATION ${headers}/checker/cxx)

set_target_properties(pinproof_check PROPERTIES EXPORT_NAME check)
set_target_properties(pinproof_impl PROPERTIES EXPORT_NAME impl)
set_target_properties(pinproof_checker PROPERTIES EXPORT_NAME detail_checker)
install(TARGETS pinproof_impl EXPORT pinproof-impl INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS pinproof_check pinproof_checker EXPORT pinproof-check)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/pinproof)
install(EXPORT pinproof-impl NAMESPACE pinproof:: DESTINATION ${package})
install(EXPORT pinproof-check NAMESPACE pinproof:: DESTINATION ${package})
configure_package_config_file(cmake/pinproof-config.cmake.in package/pinproof-config.cmake
                              INSTALL_DESTINATION ${package})
write_basic_package_version_file(package/pinproof-config-version.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package})
