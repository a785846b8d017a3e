#pragma once

#include "core/advice/advice.h"
#include "core/advice/protect.h"
#include "core/analysis/breakage.h"
#include "core/export/sheet.h"

/// Advice, Break it and Protect on their way out of the program.
namespace lab {

/// As it can be pasted into a POSIX shell: `--set 'call.web."order db".read_timeout=10ms'`.
std::string commandLineOf(const Remedy& settings);
std::string shellWord(const std::string& word);

/// "2 problems, 1 note".
std::string countsOf(const Advice& advice);
std::string toText(const Advice& advice);
std::string toJson(const Advice& advice);
std::string toText(const Protection& protection);

/// One row for each figure, for a spreadsheet.
Sheet sheetOf(const Breakage& breakage);
/// Services down and faults across, for a reader.
Sheet gridOf(const Breakage& breakage);
inline constexpr std::string_view gridKey =
    "Each figure is the share served of the traffic that fares worst, from Before to After. Bystanders never call the "
    "broken service, so what they lose to the fault is contagion. "
    "! marks a lost job, a double charge, or a charge for a failed request. ~ marks lesser answers: a fallback, or a "
    "write left pending.";

} // namespace lab
