#pragma once

#include "ui/document/session.h"

class QWidget;

namespace lab {

/// Radio buttons, a box for a number, or room to write, kept in step with the answer in the document.
QWidget* questionEditor(Session& session, const Question& question);

} // namespace lab
