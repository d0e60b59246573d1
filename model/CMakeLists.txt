add_executable(
  pinproof-relacy
  engine/cells.cpp
  engine/machine.cpp
  engine/pruned_search.cpp
  engine/relacy_adapter.cpp
  pool/buffer_io.cpp
  pool/eviction.cpp
  pool/pool.cpp
  pool/recent_buffer.cpp
  pool/root_cache.cpp
  pool/victim.cpp
  tree/array_keys.cpp
  tree/checks.cpp
  tree/insert.cpp
  tree/scan.cpp
  tree/search.cpp
  tree/tree.cpp
  tree/vacuum.cpp
  bitmap_scan.cpp
  buffer.cpp
  check.cpp
  cleanup_lock.cpp
  condition_variable.cpp
  header_lock.cpp
  killitems.cpp
  lsn.cpp
  lw_lock.cpp
  main.cpp
  mark_restore.cpp
  page_lsn.cpp
  parallel_bitmap.cpp
  pin.cpp
  scan.cpp
  scan_variants.cpp
  script_runner.cpp
  table.cpp
  vacuum.cpp
  variants.cpp
  waiting.cpp)
target_link_libraries(pinproof-relacy PRIVATE pinproof_scenario absl::flat_hash_map absl::function_ref
                                              fmt::fmt nlohmann_json::nlohmann_json)
# The fortified longjmp aborts when Relacy jumps to another fiber's stack.
target_compile_options(pinproof-relacy PRIVATE -U_FORTIFY_SOURCE)
# With one thread, GCC warns about loops in Relacy that can never run.
set_source_files_properties(engine/relacy_adapter.cpp PROPERTIES COMPILE_OPTIONS -Wno-array-bounds)
# Nothing in it is hot, and optimising the JSON library takes long.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
