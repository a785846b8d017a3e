file(GLOB_RECURSE built_in CONFIGURE_DEPENDS *.toml *.png)
add_library(lab_resources OBJECT)
target_link_libraries(lab_resources PRIVATE Qt6::Core)
qt_add_resources(lab_resources built_in PREFIX / BASE ${CMAKE_CURRENT_SOURCE_DIR} FILES ${built_in})
