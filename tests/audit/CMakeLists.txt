pinproof_add_test(
  audit_test
  SOURCES ${PROJECT_SOURCE_DIR}/tests/cli/command.cpp audit_test.cpp headers_test.cpp
  LIBRARIES pinproof_audit_core)
add_dependencies(audit_test pinproof pinproof-audit)
