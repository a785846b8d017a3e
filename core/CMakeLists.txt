find_package(Boost REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(lab_core STATIC ${sources})
target_include_directories(lab_core PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(lab_core SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR} ${CSV_INCLUDE_DIR})
target_link_libraries(lab_core
    PUBLIC Boost::headers fmt::fmt tomlplusplus::tomlplusplus Threads::Threads
    PRIVATE nlohmann_json::nlohmann_json ${CSV_LIBRARY})
target_precompile_headers(lab_core PRIVATE <algorithm> <deque> <fmt/format.h> <functional> <map> <optional> <span>
                          <string> <variant> <vector>)

# The engine is many small files, compiled as one so that its hot path can be inlined across them.
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS engine/*.cpp)
set_target_properties(lab_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${engine_sources} PROPERTIES UNITY_GROUP engine)
