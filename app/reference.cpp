#include "core/export/reference.h"
#include "app/verbs.h"

namespace lab::app {

Exit reference(const Arguments& arguments) {
    deliver(arguments, referencePage());
    return Exit::Done;
}

} // namespace lab::app
