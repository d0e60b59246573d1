# Gives the build tree the installed spelling, <pinproof/impl/pin.hpp>.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/pinproof)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/impl ${PROJECT_BINARY_DIR}/include/pinproof/impl SYMBOLIC)

add_library(pinproof_impl INTERFACE)
add_library(pinproof::impl ALIAS pinproof_impl)
target_include_directories(pinproof_impl INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
target_compile_features(pinproof_impl INTERFACE cxx_std_20)
