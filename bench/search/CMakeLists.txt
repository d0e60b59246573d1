# run.sh builds this when it needs it.
add_executable(relacy-workloads EXCLUDE_FROM_ALL relacy_workloads.cpp)
# The fortified longjmp aborts when Relacy jumps to another fiber's stack.
target_compile_options(relacy-workloads PRIVATE -U_FORTIFY_SOURCE)
