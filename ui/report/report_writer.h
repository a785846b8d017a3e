#pragma once

#include "core/analysis/healthy_day.h"
#include "core/analysis/results.h"
#include "core/export/report.h"

#include <QString>

namespace lab {

/// Throws unless the file's ending is one that reportBytes() knows.
void requireReportFormat(const QString& path);

/// The whole report, in the format that the file's ending names. It draws charts, so it needs a QApplication.
std::string reportBytes(const QString& path, const Report& report, const std::shared_ptr<const Results>& results,
                        HealthyDays& days);

} // namespace lab
