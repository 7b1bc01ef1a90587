#include "sim/run/workers.hpp"

#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace locklab {

void run_workers(int jobs, std::atomic<bool>& stopped, const std::function<void(int)>& work) {
  std::mutex mutex;
  std::exception_ptr failure;
  const auto guarded = [&](int worker) {
    try {
      work(worker);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (!failure) failure = std::current_exception();
      stopped = true;
    }
  };
  {
    std::vector<std::jthread> others;
    for (int worker = 1; worker < jobs; ++worker) others.emplace_back(guarded, worker);
    if (jobs > 0) guarded(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace locklab
