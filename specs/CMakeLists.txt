file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(pinproof_specs STATIC ${sources})
