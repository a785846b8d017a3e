find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(timeout-lab ${sources})
target_link_libraries(timeout-lab PRIVATE lab_ui lab_resources CLI11::CLI11)
set_source_files_properties(main.cpp window.cpp PROPERTIES COMPILE_DEFINITIONS LAB_VERSION="${PROJECT_VERSION}")
target_precompile_headers(timeout-lab REUSE_FROM lab_ui)
