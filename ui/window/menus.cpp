#include "core/scenario/edits.h"
#include "ui/controls/control_panel.h"
#include "ui/controls/transport.h"
#include "ui/dialogs/import_dialog.h"
#include "ui/dialogs/save_dialog.h"
#include "ui/style/theme.h"
#include "ui/views/table_view.h"
#include "ui/window/main_window.h"
#include "ui/window/summary_panel.h"

#include <QActionGroup>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>

namespace lab {
namespace {

template <class Action>
QAction* add(QMenu* menu, const char* name, const QString& text, const QKeySequence& key, Action action) {
    QAction* item = menu->addAction(text, key);
    item->setObjectName(name);
    QObject::connect(item, &QAction::triggered, menu, std::move(action));
    return item;
}

QAction* checkable(QAction* action, bool checked) {
    action->setCheckable(true);
    action->setChecked(checked);
    return action;
}

} // namespace

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    add(menu, "new", tr("&New system"), QKeySequence::New, [this] { files_.startNew(); });
    add(menu, "open", tr("&Open…"), QKeySequence::Open, [this] { files_.chooseFile(); });
    QMenu* recent = menu->addMenu(tr("Open &recent"));
    recent->setObjectName("recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { files_.listRecent(*recent); });
    add(menu, "gallery", tr("Scenario &gallery…"), Qt::CTRL | Qt::Key_G,
        [this] { files_.showGallery(Gallery::Shelf::Scenarios); });
    add(menu, "lesson gallery", tr("&Lessons…"), Qt::CTRL | Qt::Key_L,
        [this] { files_.showGallery(Gallery::Shelf::Lessons); });
    menu->addSeparator();
    add(menu, "save", tr("&Save"), QKeySequence::Save, [this] { files_.save(); });
    add(menu, "save as", tr("Save &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { files_.saveAs(); });
    menu->addSeparator();
    add(menu, "import latencies", tr("&Import real latencies…"), Qt::CTRL | Qt::Key_I,
        [this] { ImportDialog::openFor(session_, session_.serviceInFocus(), this); });
    add(menu, "export summary", tr("&Export the summary as CSV…"), Qt::CTRL | Qt::Key_E,
        [this] { summary_->exportCsv(); });
    add(menu, "export table", tr("Export the &full table as CSV…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E,
        [this] { views_->tableView().exportCsv(); });

    add(menu, "save view", tr("Save the open &view as PNG…"), {}, [this] { exports_.saveView(); });
    add(menu, "report", tr("Write a re&port…"), Qt::CTRL | Qt::Key_R, [this] { exports_.saveReport(); });
    add(menu, "code", tr("Write P&ython code…"), {}, [this] { exports_.saveCode(); });
    menu->addSeparator();
    add(menu, "quit", tr("&Quit"), Qt::CTRL | Qt::Key_Q, [this] { close(); });
}

void MainWindow::addEditMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    QAction* undo = session_.document.history().createUndoAction(this, tr("&Undo"));
    QAction* redo = session_.document.history().createRedoAction(this, tr("&Redo"));
    undo->setShortcut(QKeySequence::Undo);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    menu->addActions({undo, redo});
    menu->addSeparator();
    add(menu, "copy summary", tr("&Copy the summary"), Qt::CTRL | Qt::SHIFT | Qt::Key_C, [this] { summary_->copy(); });
    add(menu, "copy table", tr("Copy the &full table"), {}, [this] { views_->tableView().copy(); });
    add(menu, "paste latencies", tr("&Paste latencies…"), QKeySequence::Paste,
        [this] { ImportDialog::openFor(session_, session_.serviceInFocus(), this)->paste(); });
    menu->addSeparator();
    add(menu, "reset", tr("Reset &After to Before"), Qt::CTRL | Qt::Key_0,
        [this] { session_.edit(tr("reset After"), withAfterReset); });
    add(menu, "pin", tr("Pin After as the new &Before"), Qt::CTRL | Qt::Key_B,
        [this] { session_.edit(tr("pin After"), withAfterPinned); });
    add(menu, "edit mode", tr("Edit the &system"), Qt::CTRL | Qt::Key_M, [this] {
        session_.setEditing(!session_.isEditing());
        if (session_.isEditing())
            focusView();
    });
}

void MainWindow::addViewMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    menu->addActions(transport_->actions());
    menu->addSeparator();
    for (int index = 0; index < views_->count(); ++index)
        add(menu, "tab", ViewStack::titleAt(index), ViewStack::shortcutAt(index), [this, index] {
            if (!views_->bar().isTabEnabled(index))
                return;
            views_->bar().setCurrentIndex(index);
            focusView();
        });
    add(menu, "next pane", tr("&Next pane"), Qt::Key_F6, [this] { focusNextPane(1); });
    add(menu, "previous pane", tr("Pre&vious pane"), Qt::SHIFT | Qt::Key_F6, [this] { focusNextPane(-1); });
    menu->addSeparator();
    const bool strips = QSettings().value("strips", true).toBool();
    controls_->strips().setShown(strips);
    checkable(add(menu, "strips", tr("Outcome &strips under the sliders"), {},
                  [this](bool on) {
                      QSettings().setValue("strips", on);
                      controls_->strips().setShown(on);
                  }),
              strips);
    lessonShown_ = checkable(add(menu, "lesson panel", tr("&Lesson panel"), Qt::Key_F9, [this] { showParts(); }), true);
    projector_ =
        checkable(add(menu, "projector", tr("&Projector mode"), Qt::Key_F5,
                      [this](bool on) {
                          showParts();
                          if (on)
                              emit session_.notice(
                                  tr("F7 shows or hides the sliders and the summary. Esc leaves projector mode."));
                      }),
                  false);
    slidersProjected_ = checkable(
        add(menu, "projected sliders", tr("Sliders on the pro&jector"), Qt::Key_F7, [this] { showParts(); }), false);
    menu->addSeparator();
    auto* appearances = new QActionGroup(this);
    for (const auto& [appearance, text] : {std::pair(Appearance::System, tr("Colours of the desktop")),
                                           {Appearance::Light, tr("L&ight")},
                                           {Appearance::Dark, tr("&Dark")}}) {
        const auto number = static_cast<int>(appearance);
        QAction* item = add(menu, "appearance", text, {}, [number] {
            QSettings().setValue("appearance", number);
            applyAppearance(static_cast<Appearance>(number));
        });
        appearances->addAction(checkable(item, QSettings().value("appearance").toInt() == number));
    }
}

void MainWindow::addHelpMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Help"));
    add(menu, "help", tr("&How to read the lab"), QKeySequence::HelpContents, [this] {
        QMessageBox::information(
            this, tr("How to read the lab"),
            tr("<p><b>Before</b> is the fragile system. <b>After</b> is the same requests, with "
               "the same luck, under your defences.</p>"
               "<p><b>Each bar in the picture is a thread</b>, and grows while the thread waits. The purple wall is "
               "the timeout that ends the wait.</p>"
               "<p><b>Drag the wall or a slider</b>, and both worlds run again. The strip under a slider is tall and "
               "green where a healthy day holds and the incident is contained. Right-click a "
               "control to keep it among the main ones.</p>"
               "<p><b>Click a bar or a dot</b> to see what happened to that request. Esc comes back to the picture.</p>"
               "<p><b>On the timeline</b>, a diamond is a change that you made: drag it, or "
               "right-click to delete it. Shift-drag "
               "marks the range that the summary covers. Space plays and pauses.</p>"));
    });
    add(menu, "about", tr("&About"), {}, [this] {
        QMessageBox::about(
            this, tr("About"),
            tr("Timeout Lab %1, a lab that teaches timeouts.\n\nIts charts use Qt Charts and QCustomPlot, "
               "under the GNU General Public License, version 3.")
                .arg(QApplication::applicationVersion()));
    });
}

} // namespace lab
