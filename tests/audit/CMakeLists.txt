pinproof_add_test(
  audit_test
  SOURCES audit_test.cpp headers_test.cpp
  LIBRARIES pinproof_test_command pinproof_audit_core)
add_dependencies(audit_test pinproof pinproof-audit)
