#include "ui/window/main_window.h"

#include "ui/controls/control_panel.h"
#include "ui/controls/transport.h"
#include "ui/dialogs/import_dialog.h"
#include "ui/document/qt_text.h"
#include "ui/lessons/lesson_panel.h"
#include "ui/style/theme.h"
#include "ui/window/status_line.h"
#include "ui/window/story_line.h"
#include "ui/window/summary_panel.h"
#include "ui/window/watch_picker.h"

#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QSplitter>

namespace lab {

void prepareApplication() {
    QApplication::setOrganizationName("timeout-lab");
    QApplication::setApplicationName("timeout-lab");
    QApplication::setDesktopFileName("timeout-lab");
    QApplication::setWindowIcon(QIcon(":/icons/timeout-lab.png"));
    applyAppearance(static_cast<Appearance>(std::clamp(QSettings().value("appearance").toInt(), 0, 2)));
}

MainWindow::MainWindow(Session& session)
    : session_(session), transport_(new Transport(session)), lesson_(new LessonPanel(session)),
      story_(new StoryLine(session)), views_(new ViewStack(session)), controls_(new ControlPanel(session)),
      summary_(new SummaryPanel(session)), columns_(new QSplitter), files_(session, *this), exports_(session, *views_) {
    setAcceptDrops(true);
    arrange();
    addFileMenu();
    addEditMenu();
    addViewMenu();
    addHelpMenu();
    qApp->installEventFilter(this);
    connect(lesson_, &LessonPanel::reportWanted, &exports_, &ExportActions::saveReport);
    connect(lesson_, &LessonPanel::codeWanted, &exports_, &ExportActions::saveCode);
    connect(lesson_, &LessonPanel::saveWanted, this, [this] { files_.saveAs(); });

    connect(&session.course, &Course::stepChanged, this, &MainWindow::showParts);
    connect(&session.course, &Course::stepChanged, this, [this] {
        if (lesson_->isVisible())
            lesson_->setFocus();
    });
    connect(&session.document, &Document::stateChanged, this, &MainWindow::showTitle);
    connect(&session.document, &Document::changed, this, &MainWindow::showTitle);
    connect(&session.course, &Course::overtaken, this, &MainWindow::showTitle);
    showParts();
    showTitle();
    resize(QSize(1366, 768).boundedTo(screen()->availableSize()));
    // The size leaves out the title bar, which a small screen has no room for.
    if (!restoreGeometry(QSettings().value("geometry").toByteArray()) && screen()->availableSize().height() < 800)
        setWindowState(Qt::WindowMaximized);
}

void MainWindow::arrange() {
    hiddenOnProjector_ = {
        button(tr("Scenarios…"), "scenarios", this, [this] { files_.showGallery(Gallery::Shelf::Scenarios); }),
        button(tr("Lessons…"), "lessons", this, [this] { files_.showGallery(Gallery::Shelf::Lessons); })};
    QHBoxLayout* top = rowOf({hiddenOnProjector_[0], hiddenOnProjector_[1], transport_});
    top->setContentsMargins(0, 2, 0, 0);
    top->setStretchFactor(transport_, 1);

    auto* side = new QVBoxLayout(sideColumn_);
    side->setContentsMargins({});
    side->addWidget(new Card(controls_), 1);
    side->addWidget(new Card(summary_));
    for (QWidget* column : std::initializer_list<QWidget*>{lesson_, new Card(views_), sideColumn_})
        columns_->addWidget(column);
    columns_->setStretchFactor(1, 1);
    columns_->setChildrenCollapsible(false);
    columns_->setHandleWidth(6);
    const int letter = fontMetrics().averageCharWidth();
    columns_->setSizes({46 * letter, 100 * letter, 53 * letter});

    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins(6, 0, 6, 2);
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(new StatusLine(session_));
    layout->addWidget(story_);
    layout->addWidget(columns_, 1);
    QHBoxLayout* foot = rowOf({&views_->bar(), nullptr, new WatchPicker(session_)});
    foot->setContentsMargins(4, 0, 0, 0);
    layout->addLayout(foot);
    (session_.course.lesson() ? lesson_ : transport_->findChild<QWidget*>("timeline"))->setFocus();
}

void MainWindow::showParts() {
    const bool projecting = projector_->isChecked();
    for (QWidget* part : hiddenOnProjector_)
        part->setVisible(!projecting);
    slidersProjected_->setEnabled(projecting);
    sideColumn_->setVisible(!projecting || slidersProjected_->isChecked());
    lessonShown_->setEnabled(session_.course.lesson() != nullptr);
    lesson_->setVisible(session_.course.lesson() && lessonShown_->isChecked());
    lesson_->setProjected(projecting);
    for (QWidget* part : std::initializer_list<QWidget*>{views_, transport_, story_, lesson_})
        part->setFont(scaledFont(font(), projecting ? 1.55 : part == story_ ? 1.08 : 1));
}

void MainWindow::showTitle() {
    const Document& document = session_.document;
    const QString name =
        document.path().isEmpty() ? toQt(document.file().title) : QFileInfo(document.path()).fileName();
    setWindowTitle(QString(name).replace("[*]", "[*][*]") + "[*] – Timeout Lab");
    setWindowModified(session_.hasUnsavedWork());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(files_.mayDiscard());
    if (event->isAccepted())
        QSettings().setValue("geometry", saveGeometry());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->urls().value(0).isLocalFile())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    // After the drop has ended, so that no question holds up the program that it came from.
    QTimer::singleShot(0, this, [this, path = event->mimeData()->urls().value(0).toLocalFile()] {
        if (path.endsWith(".toml", Qt::CaseInsensitive))
            files_.open(path);
        else
            ImportDialog::openFor(session_, session_.serviceInFocus(), this)->readFile(path);
    });
}

} // namespace lab
