#pragma once

namespace meniscus::cli {

/// From now on Ctrl-C and SIGTERM only ask to stop. Another, a second or more later, ends the program.
void catchInterrupts();
bool interrupted();

}  // namespace meniscus::cli
