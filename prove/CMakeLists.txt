add_library(pinproof_claims STATIC claims.cpp)
target_link_libraries(pinproof_claims PRIVATE fmt::fmt)
target_compile_options(pinproof_claims PRIVATE $<$<CONFIG:Release>:-O0>)

# The proofs are read where they lie, so an edit to one needs no rebuild.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/specs/proofs DESTINATION share/pinproof)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/pinproof)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/specs/proofs ${PROJECT_BINARY_DIR}/share/pinproof/proofs SYMBOLIC)
