// Runs one function on several threads.
#pragma once
#include <atomic>
#include <functional>

namespace locklab {

// Calls work(0) on this thread and work(1) to work(jobs - 1) on others, and waits for all. If one throws,
// `stopped` is set for the others to see, and the first exception is thrown here.
void run_workers(int jobs, std::atomic<bool>& stopped, const std::function<void(int)>& work);

}  // namespace locklab
