find_package(QCustomPlotQt6 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(lab_ui STATIC ${sources})
set_target_properties(lab_ui PROPERTIES AUTOMOC ON)
target_link_libraries(lab_ui PUBLIC lab_core Qt6::Widgets Qt6::PrintSupport Qt6::Charts QCustomPlotQt6::QCustomPlotQt6)
target_precompile_headers(lab_ui PRIVATE <QtWidgets> <qcustomplot.h> <deque> <fmt/format.h> <span> <variant>)
list(FILTER sources INCLUDE REGEX "cpp$")
lab_compile_by_folder(lab_ui ${sources})
