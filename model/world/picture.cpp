#include "model/world/picture.hpp"

#include "model/open/number.hpp"
#include "model/servers/redis/commands/journals.hpp"
#include "model/servers/redis/contents.hpp"

namespace locklab {
namespace {

// A request is shown as its number in the history.
class Painter {
 public:
  Painter(State& state, const ModelContext& context, Timeline& time)
      : state_(state), context_(context), time_(time) {}

  Reply whole() {
    Words sights;
    for (std::size_t place = 0; place < kSightNames.size(); ++place) {
      if (context_.sights.has(static_cast<Sight>(place))) sights.emplace_back(kSightNames[place]);
    }
    return Reply::array_of(state_.servers.shop().picture(), each(state_.monitors().double_hold.holds),
                           each(state_.servers.nodes()), each(state_.history.requests), background_threads(),
                           Reply::texts(sights));
  }

 private:
  Reply each(const auto& things) {
    Reply list = Reply::array({});
    list.items.reserve(things.size());
    for (const auto& thing : things) list.items.push_back(of(thing));
    return list;
  }

  static Reply flag(bool set) { return Reply::integer(set ? 1 : 0); }
  Reply of(RequestId request) { return Reply::integer(state_.history.number_of(request)); }
  Reply of(const Member& member) { return of(member.writer); }
  Reply of(const Hold& hold) {
    return Reply::array_of(Reply::text(hold.key), flag(hold.shared), Reply::texts(hold.shown),
                           of(hold.holder));
  }

  Reply of(const RequestRecord& record) {
    const Scenario& scenario = context_.scenario;
    return Reply::array_of(
        Reply::text(std::string(1, letter(record.id.client))), Reply::integer(scenario.user_of(record.deal)),
        Reply::integer(scenario.product_of(record.deal) + 1), Reply::integer(static_cast<int>(record.stage)),
        flag(record.entered), Reply::text(record.error));
  }

  Reply of(const Node& node) {
    Reply live = Reply::array({});
    for (const Entry& entry : node.keys.entries) {
      if (entry.expires && time_.passed(*entry.expires)) continue;
      redis::require_no_journal(entry);
      const bool is_string = entry.type == KeyType::string;
      Reply& key = live.items.emplace_back(
          Reply::array_of(Reply::text(entry.key), Reply::text(std::string(type_name(entry.type))),
                          is_string ? Reply::text(entry.value) : Reply::texts(items_of(entry))));
      if (context_.sights.empty()) continue;
      key.items.reserve(2 * key.items.size());
      key.items.push_back(
          entry.expires && context_.sights.has(Sight::ttls) ? span(time_.now(), *entry.expires) : Reply{});
      key.items.push_back(is_string ? Reply::array_of(of(entry.writer)) : each(entry.members));
      key.items.push_back(of(entry.toucher));
    }
    return live;
  }

  Reply background_threads() {
    Reply all = Reply::array({});
    for (std::size_t client = 0; context_.sights.has(Sight::threads) && client < state_.clients(); ++client) {
      const std::vector<Thread>& threads = state_.processes()[client].threads;
      for (auto slot = static_cast<std::size_t>(context_.scenario.threads); slot < threads.size(); ++slot) {
        const RequestRecord* record =
            state_.history.find({static_cast<ClientId>(client), threads[slot].request});
        if (!threads[slot].alive() || record == nullptr) continue;
        all.items.push_back(Reply::array_of(
            of(record->id), record->ended_at ? span(*record->ended_at, time_.now()) : Reply::integer(0)));
      }
    }
    return all;
  }

  Reply span(Moment from, Moment to) {
    if (!context_.approximation.open_times) return Reply::integer(time_.between(from, to).count());
    const Symbol later = state_.symbols.add_time(to);
    return Reply::open(seal(Number::span(later, state_.symbols.add_time(from))));
  }

  State& state_;
  const ModelContext& context_;
  Timeline& time_;
};

}  // namespace

Reply picture_of(State& state, const ModelContext& context, Timeline& time) {
  return Painter(state, context, time).whole();
}

}  // namespace locklab
