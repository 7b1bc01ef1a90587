// foreign-release: release() deletes nothing that another request wrote and still counts on.
//
// It keeps no state. Who wrote a value is stored with the value, since it must follow it to replicas and
// disks.
#pragma once
#include "model/properties/observations.hpp"

namespace locklab {

struct ForeignRelease {
  static std::optional<Violation> see(const observed::Deleted& deleted) {
    const RequestId writer = deleted.writer;
    if (!deleted.releasing || writer.client == kSetupClient || writer.is(deleted.by) || writer.released)
      return std::nullopt;
    return Violation{Property::foreign_release, writer.client};
  }
};

}  // namespace locklab
