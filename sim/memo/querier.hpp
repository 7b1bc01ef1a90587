// What the rules have for a timeline, and load their parts with, while a memo learns a case. It turns all
// that they want to know into queries. So an outcome cannot depend on anything that was not asked for.
#pragma once
#include <vector>

#include "model/support/timeline.hpp"
#include "model/world/parts.hpp"
#include "sim/memo/query.hpp"

namespace locklab {

class Querier : public Timeline, protected PartLoader {
 public:
  bool in_order(Moment first, Moment second) final;
  Millis between(Moment from, Moment to) final;
  bool surely_passed(Moment moment) final;
  std::int64_t draw(std::int64_t low, std::int64_t high) final;
  std::int64_t pick(std::int64_t count, std::int64_t usual) override;
  Moment somewhere(Moment earliest, Moment latest) final;
  Moment later_by(Moment base, Moment from, Moment to) final;
  bool in_order_or_apart(Moment first, Moment second, Millis gap) final;
  Millis longest(Moment from, Moment to) final;
  Moment anywhere(Moment earliest, Moment latest, Millis grid) final;
  bool guess() final;

 protected:
  // Of a run in which these are yet to be loaded.
  void start(PartSet parts);
  virtual std::int64_t put(const Query& query) = 0;
  std::int64_t put_about(Query::Kind kind, std::initializer_list<Moment> moments);
  // For the moment that the last query has given.
  virtual Moment new_anchor() = 0;

 private:
  struct Answered {
    Trait trait{};
    PartSet among = 0;
    bool any = false;
  };

  bool any_has(Trait trait, PartSet parts) final;
  PartSet which_have(Trait trait, PartSet parts) final;

  std::vector<Answered> answered_;
};

// The other way round: puts a query about time to a timeline. actual(Moment) gives the timeline's own, and
// keep(Moment) is given one that is to be a new anchor.
[[gnu::always_inline]] inline std::int64_t answer_about_time(const Query& query, auto& time,
                                                             const auto& actual, const auto& keep) {
  const auto moment = [&](std::size_t place) {
    return actual(Moment{query.anchors[place], Millis{query.values[place]}});
  };
  switch (query.kind) {
    case Query::Kind::in_order:
      return time.in_order_or_apart(moment(0), moment(1), Millis{query.values[2]}) ? 1 : 0;
    case Query::Kind::longest:
      return time.longest(moment(0), moment(1)).count();
    case Query::Kind::guess:
      return time.guess() ? 1 : 0;
    case Query::Kind::between:
      return time.between(moment(0), moment(1)).count();
    case Query::Kind::surely_passed:
      return time.surely_passed(moment(0)) ? 1 : 0;
    case Query::Kind::draw:
      return time.draw(query.values[0], query.values[1]);
    case Query::Kind::pick:
      return time.pick(query.values[0], query.values[1]);
    case Query::Kind::anywhere:
      keep(time.anywhere(moment(0), moment(1), Millis{query.values[2]}));
      return 0;
    case Query::Kind::somewhere:
      keep(time.somewhere(moment(0), moment(1)));
      return 0;
    default:
      keep(time.later_by(moment(0), moment(1), moment(2)));
      return 0;
  }
}

}  // namespace locklab
