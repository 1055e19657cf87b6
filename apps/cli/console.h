// Results go to standard output, and everything else here, to standard error.
// Nothing here throws: a closed pipe must not cost a run its report.
#pragma once

#include <exception>
#include <string>

namespace meniscus::cli {

bool consoleIsTerminal();

/// A line that the next message overwrites. For a terminal only.
void showStatus(const std::string& text);
void clearStatus();

/// Also warnings, errors and the status, for a rank that leaves those to the first.
void muteNotes(bool mutes);
void printNote(const std::string& text);
void printWarning(const std::string& text);
void printError(const std::string& text);

/// As it is shown to the user.
std::string messageOf(const std::exception& error);

}  // namespace meniscus::cli
