file(GLOB sources CONFIGURE_DEPENDS *.cpp cxx/*.cpp history/*.cpp memory/*.cpp reductions/*.cpp search/*.cpp
     trace/*.cpp)
add_library(pinproof_checker STATIC ${sources})
target_link_libraries(pinproof_checker PUBLIC absl::flat_hash_map absl::hash absl::strings fmt::fmt)
