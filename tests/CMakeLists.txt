if(LAB_FUZZERS)
    foreach(reader scenario lesson latency)
        add_executable(fuzz_${reader} fuzz/${reader}.cpp)
        target_link_libraries(fuzz_${reader} PRIVATE lab_core)
        target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
    endforeach()
endif()

# A student's build needs neither of these libraries.
find_package(rapidcheck QUIET)
find_package(benchmark QUIET)
if(NOT rapidcheck_FOUND)
    message(STATUS "RapidCheck is not installed, so the tests cannot be built")
    add_test(NAME RapidCheck_is_missing COMMAND ${CMAKE_COMMAND} -E echo
             "error: the tests need RapidCheck (librapidcheck-dev). Install it and configure again, or run ./lab test")
    set_tests_properties(RapidCheck_is_missing PROPERTIES FAIL_REGULAR_EXPRESSION error)
    return()
endif()
find_package(Qt6 REQUIRED COMPONENTS Test)

add_library(lab_test_support STATIC support/scenarios.cpp support/window_driver.cpp)
target_link_libraries(lab_test_support PUBLIC lab_ui Qt6::Test rapidcheck)
target_compile_definitions(lab_test_support PUBLIC LAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           LAB_PROGRAM="$<TARGET_FILE:timeout-lab>")
set_target_properties(lab_test_support PROPERTIES UNITY_BUILD ON)

file(GLOB_RECURSE suites CONFIGURE_DEPENDS *_test.cpp)
add_executable(lab_tests support/label_check.cpp support/main.cpp support/plain_clone.cpp support/random_scenario.cpp ${suites})
set_target_properties(lab_tests PROPERTIES AUTOMOC ON)
target_link_libraries(lab_tests PRIVATE lab_test_support lab_resources)
lab_compile_by_folder(lab_tests ${suites})
# Tests wait far more than they compute, so they are built for a short build.
target_compile_options(lab_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
add_dependencies(lab_tests timeout-lab)
foreach(suite ${suites})
    cmake_path(GET suite STEM name)
    add_test(NAME ${name} COMMAND lab_tests ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 1500 ENVIRONMENT
        "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp;TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/races.supp")
endforeach()

if(benchmark_FOUND)
    file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
    add_executable(lab_bench EXCLUDE_FROM_ALL ${benchmarks})
    target_link_libraries(lab_bench PRIVATE lab_test_support lab_resources benchmark::benchmark)
    lab_compile_by_folder(lab_bench ${benchmarks})
endif()
