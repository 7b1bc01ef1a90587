#include "sim/run/workers.hpp"

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace locklab {
namespace {

class Pipeline {
 public:
  Pipeline(std::size_t count, std::size_t window, const std::function<void(int, std::size_t)>& produce)
      : count_(count), window_(window), produce_(produce), ready_(count) {}

  void help(int worker) {
    std::unique_lock lock(mutex_);
    while (begun_ < count_) may_begin() ? produce_next(worker, lock) : changed_.wait(lock);
  }

  void lead(const std::function<void(std::size_t)>& consume) {
    std::unique_lock lock(mutex_);
    while (consumed_ < count_) {
      if (!ready_[consumed_]) {
        may_begin() ? produce_next(0, lock) : changed_.wait(lock);
        continue;
      }
      lock.unlock();
      consume(consumed_);
      lock.lock();
      ++consumed_;
      changed_.notify_all();
    }
  }

  void stop() {
    const std::scoped_lock lock(mutex_);
    begun_ = count_;
    changed_.notify_all();
  }

 private:
  [[nodiscard]] bool may_begin() const { return begun_ < std::min(count_, consumed_ + window_); }

  void produce_next(int worker, std::unique_lock<std::mutex>& lock) {
    const std::size_t item = begun_++;
    lock.unlock();
    produce_(worker, item);
    lock.lock();
    ready_[item] = true;
    changed_.notify_all();
  }

  const std::size_t count_;
  const std::size_t window_;
  const std::function<void(int, std::size_t)>& produce_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t begun_ = 0;
  std::size_t consumed_ = 0;
  std::vector<bool> ready_;
};

}  // namespace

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

void run_pipeline(int jobs, std::size_t count, std::size_t window,
                  const std::function<void(int, std::size_t)>& produce,
                  const std::function<void(std::size_t)>& consume) {
  Pipeline pipeline(count, window, produce);
  std::atomic<bool> stopped = false;
  run_workers(jobs, stopped, [&](int worker) {
    if (worker > 0) return pipeline.help(worker);
    try {
      pipeline.lead(consume);
    } catch (...) {
      pipeline.stop();
      throw;
    }
  });
}

}  // namespace locklab
