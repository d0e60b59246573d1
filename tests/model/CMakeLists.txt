pinproof_add_test(model_test SOURCES protocol_test.cpp run_model.cpp search_test.cpp world_test.cpp
                  LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(model_test pinproof-relacy)
