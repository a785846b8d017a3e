#include "ui/report/report_writer.h"

#include "core/engine/limits/workload.h"
#include "core/export/report.h"
#include "core/scenario/input_error.h"
#include "ui/charts/legend.h"
#include "ui/charts/tails_chart.h"
#include "ui/charts/world_charts.h"
#include "ui/document/qt_text.h"
#include "ui/figures/budget_figure.h"
#include "ui/style/widgets.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QTextDocument>

namespace lab {
namespace {

QString endingOf(const QString& path) {
    return QFileInfo(path).suffix().toLower();
}

void addChart(QVBoxLayout& layout, Report::Chart chart, const std::shared_ptr<const Results>& results,
              HealthyDays& days) {
    if (chart == Report::Chart::OverTime) {
        auto* legend = new Legend;
        auto* charts = new WorldCharts(WorldCharts::Detail::Full);
        layout.addLayout(rowOf({headingLabel(QObject::tr("Before")), headingLabel(QObject::tr("After"))}));
        layout.addWidget(charts, 1);
        layout.addWidget(legend);
        legend->setResults(*results);
        charts->setResults(results);
    } else if (chart == Report::Chart::Tails) {
        auto* tails = new TailsChart;
        layout.addWidget(tails);
        tails->setResults(*results);
    } else {
        const System after = results->of(Side::After).world().at(never);
        // The traffic that most needs a budget: with a deadline, and the longest chain. The table above has them all.
        const std::string traffic = std::ranges::max(results->graph.traffics, {}, [&](const std::string& name) {
            return std::pair(after.traffics.at(name).deadline != never, attemptsPerRequest(after, name));
        });
        auto* figure = new BudgetFigure;
        layout.addWidget(figure);
        figure->present(after, traffic, days.unlimited(after).get());
    }
}

/// On white whatever the window's colours, and at twice the size so that it prints well.
QImage pictureOf(Report::Chart chart, const std::shared_ptr<const Results>& results, HealthyDays& days) {
    constexpr int sharpness = 2;
    QWidget page;
    QPalette light = paletteFor(false);
    light.setColor(QPalette::Window, Qt::white);
    page.setPalette(light);
    page.setAttribute(Qt::WA_DontShowOnScreen);
    auto* layout = new QVBoxLayout(&page);
    layout->setContentsMargins(4, 0, 4, 0);
    addChart(*layout, chart, results, days);
    page.resize(820, chart == Report::Chart::OverTime ? 500 : std::max(240, layout->minimumSize().height()));
    page.show();
    // Qt Charts lays itself out only when its posted events arrive.
    QCoreApplication::sendPostedEvents(nullptr, QEvent::MetaCall);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    for (QCustomPlot* plot : page.findChildren<QCustomPlot*>()) {
        plot->setBufferDevicePixelRatio(sharpness);
        plot->replot();
    }
    QImage picture(page.size() * sharpness, QImage::Format_RGB32);
    picture.setDevicePixelRatio(sharpness);
    picture.fill(Qt::white);
    page.render(&picture);
    picture.setDevicePixelRatio(1);
    return picture;
}

std::string dataAddressOf(const QImage& picture) {
    QBuffer buffer;
    picture.save(&buffer, "PNG");
    return "data:image/png;base64," + buffer.data().toBase64().toStdString();
}

std::string pdfOf(const Report& report, const std::function<QImage(Report::Chart)>& draw) {
    constexpr int screenDpi = 96;
    QTextDocument document;
    QFont font = document.defaultFont();
    font.setPointSizeF(8.5);
    document.setDefaultFont(font);
    document.setHtml(toQt(toHtml(report, [&](Report::Chart chart) {
        const std::string name = "chart-" + std::to_string(static_cast<int>(chart));
        document.addResource(QTextDocument::ImageResource, QUrl(toQt(name)), draw(chart));
        return name;
    })));
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    {
        QPdfWriter pdf(&buffer);
        pdf.setTitle(toQt(report.title));
        pdf.setCreator("Timeout Lab");
        pdf.setResolution(screenDpi);
        pdf.setPageLayout(
            QPageLayout(QPageSize(QPageSize::A4), QPageLayout::Portrait, {13, 15, 13, 15}, QPageLayout::Millimeter));
        document.documentLayout()->setPaintDevice(&pdf);
        document.setPageSize(QSizeF(pdf.width(), pdf.height()));
        document.print(&pdf);
    }
    return buffer.data().toStdString();
}

} // namespace

void requireReportFormat(const QString& path) {
    if (!QStringList{"pdf", "html", "htm", "md"}.contains(endingOf(path)))
        throw InputError({.file = path.toStdString()}, "a report's name ends in .pdf, .html or .md");
}

std::string reportBytes(const QString& path, const Report& report, const std::shared_ptr<const Results>& results,
                        HealthyDays& days) {
    requireReportFormat(path);

    const auto draw = [&](Report::Chart chart) { return pictureOf(chart, results, days); };
    const auto embed = [&](Report::Chart chart) { return dataAddressOf(draw(chart)); };
    return endingOf(path) == "pdf"  ? pdfOf(report, draw)
           : endingOf(path) == "md" ? toMarkdown(report, embed)
                                    : toHtml(report, embed);
}

} // namespace lab
