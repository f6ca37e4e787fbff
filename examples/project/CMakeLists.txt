cmake_minimum_required(VERSION 3.20)
set(BOXWOOD_HOME "${CMAKE_CURRENT_SOURCE_DIR}/../.." CACHE PATH "The folder that holds Boxwood's cmake/")
list(APPEND CMAKE_MODULE_PATH "${BOXWOOD_HOME}/cmake")
project(statistics CFA)

add_library(statistics SHARED statistics.cfa)
add_executable(report report.cfa)
target_link_libraries(report statistics)
