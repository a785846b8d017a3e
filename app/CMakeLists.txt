find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(timeout-lab ${sources})
target_link_libraries(timeout-lab PRIVATE lab_ui lab_resources CLI11::CLI11)
target_compile_definitions(timeout-lab PRIVATE LAB_VERSION="${PROJECT_VERSION}")
lab_compile_by_folder(timeout-lab ${sources})
