#include "reports/pages/states.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "reports/web/markup.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/display_names.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/page_messages.hpp"

namespace locklab {
namespace {

constexpr int kStoredValueRoom = 70;

// run.js knows them by their numbers.
enum class Change : std::uint8_t { none, added, changed, gone };

Change change_of(const StoredKey& key, const StoredKey* old) {
  if (old == nullptr) return Change::added;
  const bool same = old->value == key.value && old->expires == key.expires && old->writers() == key.writers();
  return same ? Change::none : Change::changed;
}

std::set<NodeId> servers_of(const Trace& run) {
  std::set<NodeId> servers{run.design.program ? NodeId{} : kShop};  // a probe has no shop
  for (const Event& event : run.events) {
    if (const auto* split = std::get_if<event::Split>(&event.what))
      servers.insert(old_master_of(split->node));
    const auto* sent = std::get_if<event::Sent>(&event.what);
    if (sent == nullptr) continue;
    servers.insert(sent->call.server());
    for (int node = 0; is_redis(sent->call.server()) && node < run.scenario.nodes; ++node)
      servers.insert(static_cast<NodeId>(node));
  }
  return servers;
}

class StateWriter {
 public:
  explicit StateWriter(const Trace& run) : display_(run.scenario), servers_(servers_of(run)) {}

  void add_line(const RunView& before, const RunView& after, Instant now) {
    for (const NodeId server : servers_) {
      const std::size_t earlier = listed_.size();
      if (server == kShop) add_products(before, after);
      for (const StoredKey& key : before.keys()) {
        if (key.node == server && after.find(server, key.key) == nullptr) add_key(key, Change::gone, now);
      }
      for (const StoredKey& key : after.keys()) {
        if (key.node == server) add_key(key, change_of(key, before.find(server, key.key)), now);
      }
      if (listed_.size() == earlier) add_row(server, html(msg::kNothingStored()), Change::none);
    }
    states_.shown.push_back(fmt::format("{}", fmt::join(listed_, ",")));
    listed_.clear();
  }

  ServerStates finish() && { return std::move(states_); }

 private:
  void add_products(const RunView& before, const RunView& after) {
    for (const auto& [stock, orders, product] : after.products()) {
      const event::ShopChanged& old = before.products().at(product - 1);
      Phrase text = msg::kShopBar(plain(std::to_string(stock)), orders);
      if (after.products().size() > 1) text = msg::kColon(msg::kProduct(product), text);
      add_row(kShop, html(text), old.stock == stock && old.orders == orders ? Change::none : Change::changed);
    }
  }

  void add_key(const StoredKey& key, Change change, Instant now) {
    std::string text;
    for (const ClientId writer : key.writers()) text += chip(writer, DisplayNames::tag(writer));
    text += html(code(word_text(key.key)));
    if (!key.value.empty()) text += " = " + html(code(shortened(printable(key.value), kStoredValueRoom)));
    const bool may_expire = is_redis(key.node) && change != Change::gone;
    if (may_expire) text += key.expires ? R"( TTL <span class="ttl"></span>)" : " " + html(msg::kNoTtl());
    add_row(key.node, text, change);
    if (may_expire && key.expires)
      listed_.back() += ":" + duration_text(std::max(Millis{0}, *key.expires - now));
  }

  void add_row(NodeId server, const std::string& text, Change change) {
    const std::string row =
        fmt::format("<tr><th scope=\"row\">{}</th><td>{}</td></tr>\n", html(display_.heading(server)), text);
    const auto [known, is_new] = places_.try_emplace(row, places_.size());
    if (is_new) states_.rows += row;
    listed_.push_back(fmt::format("{}:{}", known->second, static_cast<int>(change)));
  }

  DisplayNames display_;
  std::set<NodeId> servers_;
  std::map<std::string, std::size_t> places_;
  std::vector<std::string> listed_;
  ServerStates states_;
};

}  // namespace

ServerStates server_states(const Trace& run, const Story& story) {
  StateWriter writer(run);
  const RunView start(run.scenario);
  const RunView* before = &start;
  for (const StoryLine& line : story) {
    writer.add_line(*before, line.after, run.events[line.last_event].at);
    before = &line.after;
  }
  return std::move(writer).finish();
}

}  // namespace locklab
