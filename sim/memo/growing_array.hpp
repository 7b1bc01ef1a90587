// A list that one thread at a time adds to, while any may read it with no lock.
//
// When it grows, the old copy stays for those who are still in it. They miss only the later changes.
#pragma once
#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

namespace locklab {

// For a field that is written while others may read it. Who sees its value sees all that was written before.
// (Not every standard library has std::atomic_ref.)
inline void publish(std::uint32_t& field, std::uint32_t value) {
  __atomic_store_n(&field, value, __ATOMIC_RELEASE);
}
inline std::uint32_t published(const std::uint32_t& field) {
  return __atomic_load_n(&field, __ATOMIC_ACQUIRE);
}

template <class Item>
class GrowingArray {
 public:
  Item& operator[](std::size_t place) const { return items_.load(std::memory_order_acquire)[place]; }

  // These are for the writer.
  [[nodiscard]] std::size_t size() const { return size_; }
  std::uint32_t add(const Item& item) {
    if (size_ == capacity_) grow();
    (*this)[size_] = item;
    return static_cast<std::uint32_t>(size_++);
  }

  // And these for when nobody reads.
  void clear() { size_ = 0; }
  void drop_old_copies() {
    if (copies_.size() > 1) copies_.erase(copies_.begin(), copies_.end() - 1);
  }

 private:
  // It is raw, since a vector would touch every page.
  struct Free {
    void operator()(Item* items) const { ::operator delete[](items); }
  };

  void grow() {
    constexpr std::size_t kLeast = 64;
    const std::size_t capacity = std::max(kLeast, 2 * capacity_);
    std::unique_ptr<Item, Free> larger(static_cast<Item*>(::operator new[](capacity * sizeof(Item))));
    std::uninitialized_copy_n(items_.load(), size_, larger.get());
    items_.store(copies_.emplace_back(std::move(larger)).get(), std::memory_order_release);
    capacity_ = capacity;
  }

  std::atomic<Item*> items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  std::vector<std::unique_ptr<Item, Free>> copies_;
};

}  // namespace locklab
