#include "sim/check/edge_label.hpp"

#include "model/support/bytes.hpp"

namespace locklab::checking {

void EdgeLabel::pack(std::string& bytes) const {
  put_number(bytes, waits ? 1 : 0);
  put_number(bytes, counts_started);
  put_number(bytes, counts_advanced);
  put_number(bytes, static_cast<std::int64_t>(bounding));
  put_number(bytes, std::ssize(kept_as));
  for (const std::uint64_t moments : kept_as) put_number(bytes, static_cast<std::int64_t>(moments));
  for (const Draw& draw : draws) {
    put_text(bytes, draw.point);
    put_number(bytes, draw.outcome);
    put_number(bytes, draw.outcomes);
  }
}

EdgeLabel EdgeLabel::unpack(std::string_view bytes) {
  EdgeLabel label{take_number(bytes) != 0, static_cast<std::uint32_t>(take_number(bytes)),
                  static_cast<std::uint32_t>(take_number(bytes)),
                  static_cast<std::uint64_t>(take_number(bytes))};
  label.kept_as.resize(static_cast<std::size_t>(take_number(bytes)));
  for (std::uint64_t& moments : label.kept_as) moments = static_cast<std::uint64_t>(take_number(bytes));
  while (!bytes.empty())
    label.draws.push_back({std::string(take_text(bytes)), take_number(bytes), take_number(bytes)});
  return label;
}

}  // namespace locklab::checking
