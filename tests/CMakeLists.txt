find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_compile_definitions(LOCKLAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LOCKLAB_BINARY_DIR="${PROJECT_BINARY_DIR}"
                        LOCKLAB_PROGRAM="${PROJECT_BINARY_DIR}/locklab")

# What several test programs share.
add_library(test_support STATIC)
locklab_sources(test_support support)
target_link_libraries(test_support PUBLIC locklab_sim GTest::gtest)

add_compile_options(-Og)  # quicker to compile, and the time goes in the libraries
locklab_precompile(test <gmock/gmock.h>)
target_link_libraries(test_headers PRIVATE GTest::gmock)

# One program a folder: tests/sim/ makes sim_tests, which links locklab_sim.
foreach(folder IN ITEMS model sim real reports cli)
  if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
    continue()
  endif()
  add_executable(${folder}_tests)
  locklab_sources(${folder}_tests ${folder})
  target_link_libraries(${folder}_tests PRIVATE test_support locklab_${folder} rapidcheck GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 
                       PROPERTIES TIMEOUT 900 LABELS ${folder})
endforeach()
if(TARGET cli_tests)
  add_dependencies(cli_tests locklab)
  target_sources(cli_tests PRIVATE real/fixtures.cpp)
endif()

if(LOCKLAB_SANITIZE)
  return()
endif()

# One program a file: tests/benchmarks/search.cpp makes search_benchmark. They are run by hand, so only
# the target `benchmarks` builds them.
add_custom_target(benchmarks)
add_compile_options(-O1)
set(locklab_precompiled outer_headers)
file(GLOB benchmarks CONFIGURE_DEPENDS benchmarks/*.cpp)
foreach(source IN LISTS benchmarks)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name}_benchmark EXCLUDE_FROM_ALL ${source})
  add_dependencies(benchmarks ${name}_benchmark)
  target_link_libraries(${name}_benchmark PRIVATE test_support locklab_real benchmark::benchmark)
endforeach()
locklab_sources(differential_benchmark real/differential EXCLUDE _test)
target_link_libraries(differential_benchmark PRIVATE locklab_real rapidcheck)
locklab_sources(shop_benchmark real/shop EXCLUDE _test)
