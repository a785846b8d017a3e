#include "app/verbs.h"

namespace lab::app {

Exit list(const Arguments& arguments) {
    Sheet sheet{{"name", "kind", "what to try"}};
    for (const CatalogEntry& entry : catalog())
        sheet.rows.push_back({entry.name, entry.isLesson ? "lesson" : "scenario", entry.about});
    deliver(arguments, formatted(sheet, arguments, "table"));
    return Exit::Done;
}

} // namespace lab::app
