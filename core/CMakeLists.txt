find_package(Boost REQUIRED CONFIG)
find_package(FastFloat REQUIRED)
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
    PRIVATE FastFloat::fast_float nlohmann_json::nlohmann_json ${CSV_LIBRARY})
lab_compile_by_folder(lab_core ${sources})
