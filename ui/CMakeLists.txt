find_package(QCustomPlotQt6 REQUIRED)
# igraph's own CMake package asks for the development files of every library that igraph links.
find_path(IGRAPH_INCLUDE_DIR igraph.h PATH_SUFFIXES igraph REQUIRED)
find_path(IGRAPH_VERSION_DIR igraph_version.h PATH_SUFFIXES igraph REQUIRED) # Debian 13 keeps it apart.
find_library(IGRAPH_LIBRARY igraph REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(lab_ui STATIC ${sources})
set_target_properties(lab_ui PROPERTIES AUTOMOC ON)
target_link_libraries(lab_ui PUBLIC lab_core Qt6::Widgets Qt6::PrintSupport Qt6::Charts QCustomPlotQt6::QCustomPlotQt6
                      PRIVATE ${IGRAPH_LIBRARY})
target_include_directories(lab_ui SYSTEM PRIVATE ${IGRAPH_INCLUDE_DIR} ${IGRAPH_VERSION_DIR})
target_precompile_headers(lab_ui PRIVATE <QtWidgets> <qcustomplot.h> <deque> <fmt/format.h> <span> <variant>)
list(FILTER sources INCLUDE REGEX "cpp$")
lab_compile_by_folder(lab_ui ${sources})
