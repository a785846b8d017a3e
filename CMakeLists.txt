cmake_minimum_required(VERSION 3.25)
project(TimeoutLab VERSION 1.5.0 DESCRIPTION "A desktop lab that teaches timeouts" LANGUAGES CXX)

option(LAB_FUZZERS "Build the libFuzzer targets; needs clang" OFF)
option(LAB_WARNINGS_AS_ERRORS "Fail on any warning" $ENV{LAB_WARNINGS_AS_ERRORS})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Without this, position-independent code may not inline one function into another.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_COMPILE_WARNING_AS_ERROR ${LAB_WARNINGS_AS_ERRORS})

if(MSVC)
    add_compile_options(/W4 /utf-8 /fp:precise)
else()
    # Fused multiply-adds would make a run's figures depend on the compiler and the processor.
    add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wold-style-cast
                        -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough)
    if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
        # Clang blames the caller for something deprecated that libstdc++ 12 uses inside stable_sort.
        add_compile_options(-Wno-deprecated-declarations)
    endif()
    # The engine is no faster at CMake's -O3, and the build is much slower.
    string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endif()

# Compiles each folder of a target as one unit. Most of a small file's cost is its headers, so this makes building and
# linting several times quicker, and it lets the engine's hot path be inlined across its files.
function(lab_compile_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    foreach(source ${ARGN})
        file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
        string(REGEX MATCH "^[a-z]+(/[a-z]+/)?" folder ${path})
        string(MAKE_C_IDENTIFIER ${folder} group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport Charts)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF) # moc reads no generated header, so it need not wait for other targets.

add_subdirectory(core)
add_subdirectory(resources)
add_subdirectory(ui)
add_subdirectory(app)

enable_testing()
add_subdirectory(tests)
include(resources/packaging/install.cmake)
