// Files in memory, which other processes open by their path(). They need no folder from which code may be
// loaded, and vanish with their users.
#pragma once
#include <memory>
#include <string_view>

#include "real/system/descriptor.hpp"

namespace locklab::real {

Descriptor memory_file(const char* name, std::string_view bytes);
std::shared_ptr<void> map_file(const Descriptor& file, std::size_t size);

// One value, which starts as zeros.
template <class Value>
class SharedValue {
 public:
  [[nodiscard]] std::string path() const { return file_.path(); }
  Value& operator*() const { return *operator->(); }
  Value* operator->() const { return static_cast<Value*>(bytes_.get()); }

 private:
  Descriptor file_ = memory_file("locklab-value", std::string(sizeof(Value), '\0'));
  std::shared_ptr<void> bytes_ = map_file(file_, sizeof(Value));
};

}  // namespace locklab::real
