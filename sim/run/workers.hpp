// Runs one function on several threads.
#pragma once
#include <atomic>
#include <functional>

namespace locklab {

// Calls work(0) on this thread and work(1) to work(jobs - 1) on others, and waits for all. If one throws,
// `stopped` is set for the others to see, and the first exception is thrown here.
void run_workers(int jobs, std::atomic<bool>& stopped, const std::function<void(int)>& work);

// Calls produce(worker, item) for the items from 0 to `count` on so many threads, and meanwhile consume(item)
// on this one, in order. No item is begun until the one `window` before it has been consumed. `produce` must
// not throw.
void run_pipeline(int jobs, std::size_t count, std::size_t window,
                  const std::function<void(int, std::size_t)>& produce,
                  const std::function<void(std::size_t)>& consume);

}  // namespace locklab
