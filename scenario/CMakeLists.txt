add_library(pinproof_scenario STATIC read_settings.cpp read_world_settings.cpp scenario.cpp)
target_link_libraries(pinproof_scenario PUBLIC pinproof_litmus pinproof_specs PRIVATE absl::strings fmt::fmt)
