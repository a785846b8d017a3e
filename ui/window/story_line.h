#pragma once

#include "ui/document/session.h"

#include <QWidget>

namespace lab {

/// Says what is happening at the playhead, in Before and then in After. Its height never depends on its words.
class StoryLine : public QWidget {
    Q_OBJECT

public:
    explicit StoryLine(Session& session);

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Sentence {
        QString lead;
        QString text;
        bool callsForAction = false;

        bool operator==(const Sentence&) const = default;
    };

    void refresh();
    std::array<Sentence, 2> sentencesAt(const Moment& moment) const;

    Session& session_;
    std::array<Sentence, 2> sentences_;
};

} // namespace lab
