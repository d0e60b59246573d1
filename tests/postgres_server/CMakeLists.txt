if(TARGET pinproof_server)
  pinproof_add_test(postgres_server_test SOURCES server_test.cpp LIBRARIES pinproof_server pinproof_test_command)
  add_dependencies(postgres_server_test pinproof-postgres-server)
endif()
