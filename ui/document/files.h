#pragma once

#include "core/engine/simulate.h"
#include "core/latency/measurement.h"
#include "core/scenario/input_error.h"

#include <QString>

/// Where bytes meet the disk. Every failure is an InputError that names the file.
namespace lab {

/// UTF-8, or whatever a byte order mark says, as UTF-8.
std::string readTextFile(const QString& path);
/// The old file stays whole until the new one is complete.
void writeFile(const QString& path, std::string_view bytes);

/// Throws if a table, report or picture written there would replace a scenario, a lesson or a hand-in.
void requireNoScenarioAt(const QString& path);

/// `progress` gets the share read so far.
Measurement readLatencyFile(const QString& path, const LatencyChoices& choices, Supervisor* supervisor = nullptr,
                            const std::function<void(double)>& progress = {});

/// Runs `work`, and puts the file's name on any error that has none.
template <class Work>
auto inFile(const QString& path, Work work) {
    try {
        return work();
    } catch (const InputError& error) {
        throw error.place().file.empty() ? error.inFile(path.toStdString()) : error;
    }
}

} // namespace lab
