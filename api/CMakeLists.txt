# Gives the build tree the installed spelling, <pinproof/impl/pin.hpp>.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/pinproof)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/impl ${PROJECT_BINARY_DIR}/include/pinproof/impl SYMBOLIC)

add_library(pinproof_impl INTERFACE)
add_library(pinproof::impl ALIAS pinproof_impl)
target_include_directories(pinproof_impl INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
target_compile_features(pinproof_impl INTERFACE cxx_std_20)

add_library(pinproof_check STATIC check.cpp plan_script.cpp plan_specification.cpp report.cpp shared_object.cpp
                                  variable_names.cpp)
add_library(pinproof::check ALIAS pinproof_check)
target_include_directories(pinproof_check INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                                                    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(pinproof_check PUBLIC pinproof_impl PRIVATE pinproof_checker)
# Nothing here is hot.
target_compile_options(pinproof_check PRIVATE $<$<CONFIG:Release>:-O1>)
