#pragma once

#include <atomic>

#include "runtime/messages/message.h"

namespace sheave::cli {

/// From now on a crash prints a message in that style, and ends the process with the status of a fault in Sheave.
void catch_crashes(MessageStyle style);

/// From now on Ctrl-C and SIGTERM set the flag. A second one ends the process, as usual.
const std::atomic<bool>& catch_interrupts();

}  // namespace sheave::cli
