// Judges a design's own invariant. It runs in a process of its own, on a picture of the world.
#include <algorithm>

#include "model/servers/redis/contents.hpp"
#include "model/world/answers.hpp"
#include "model/world/transition.hpp"

namespace locklab {
namespace {

// The layout of these is read by model/lua/runtime/invariant.lua.

Reply texts(const Words& words) {
  std::vector<Reply> items;
  std::ranges::transform(words, std::back_inserter(items), Reply::text);
  return Reply::array(std::move(items));
}

Reply picture_of(const Shop& shop) {
  std::vector<Reply> products;
  for (const ProductRow& row : shop.products) {
    const int orders = shop.orders_for(static_cast<std::uint8_t>(products.size()));
    products.push_back(Reply::array({Reply::integer(row.stock), Reply::integer(orders)}));
  }
  return Reply::array(std::move(products));
}

Reply picture_of(const std::vector<Process>& processes) {
  std::vector<Reply> inside;
  for (const Process& process : processes) {
    for (const Hold& hold : process.holds)
      inside.push_back(
          Reply::array({Reply::text(hold.key), Reply::integer(hold.shared ? 1 : 0), texts(hold.shown)}));
  }
  return Reply::array(std::move(inside));
}

Reply picture_of(const std::vector<Node>& nodes, Timeline& time) {
  std::vector<Reply> pictures;
  for (const Node& node : nodes) {
    std::vector<Reply> keys;
    for (const Entry& entry : node.keys.entries) {
      if (entry.expires && time.passed(*entry.expires)) continue;
      keys.push_back(
          Reply::array({Reply::text(entry.key), Reply::text(std::string(type_name(entry.type))),
                        entry.type == KeyType::string ? Reply::text(entry.value) : texts(items_of(entry))}));
    }
    pictures.push_back(Reply::array(std::move(keys)));
  }
  return Reply::array(std::move(pictures));
}

}  // namespace

void Transition::judge_invariant() {
  if (std::ssize(state_.processes) > scenario_.clients) return;  // the newcomer has come
  const Reply picture =
      Reply::array({picture_of(state_.shop), picture_of(state_.processes), picture_of(state_.nodes, time_)});
  Process judge_process;
  Answers answers(state_, scenario_, judge_process, kSetupClient, time_);
  for (const Action& action : context_.programs.resume(judge_process.program, 0, picture, answers)) {
    if (action.kind == Action::Kind::breach)
      violate(Property::invariant, {kNobody.client}, std::nullopt, action.text);
  }
}

}  // namespace locklab
