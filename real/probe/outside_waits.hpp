// Whether a sleeping program waits for something that is not under locklab's control, such as a database.
#pragma once
#include <cstdint>
#include <span>

#include "real/probe/preload/page.h"
#include "real/probe/threads.hpp"

namespace locklab::probe {

enum class OutsideWait : std::uint8_t {
  none,
  possible,  // an event loop watches such a connection, and has had some answer to what it last sent
  certain,
};

OutsideWait outside_wait_of(std::span<const SleepingThread> sleepers, const LocklabPage& page);

}  // namespace locklab::probe
