#include "model/lua/source/counters.hpp"

#include <algorithm>
#include <set>
#include <span>

namespace locklab {
namespace {

bool loads_what_is_stored(const Instruction& load, const Instruction& store) {
  switch (store.op()) {
    case Op::setupval:
      return load.op() == Op::getupval && load.b() == store.b();
    case Op::setfield:
      return load.op() == Op::getfield && load.c() == store.b();
    case Op::settabup:
      return load.op() == Op::gettabup && load.b() == store.a() && load.c() == store.b();
    default:
      return false;
  }
}

bool adds_in_place(const Instruction& it) {
  const Op op = it.op();
  return (op == Op::addi || op == Op::addk || op == Op::subk || op == Op::add || op == Op::sub) &&
         it.a() == it.b();
}

// A sum is followed by the call of a metamethod, and only then by its store.
bool is_stored_back(std::span<const Instruction> body, std::size_t at) {
  constexpr std::size_t kLookBack = 8;
  const std::size_t start = at - std::min(at, kLookBack);
  return std::ranges::any_of(body.subspan(start, at - start), [&](const Instruction& it) {
    return it.line == body[at].line && it.a() == body[at].a() && loads_what_is_stored(it, body[at + 2]);
  });
}

}  // namespace

void mark_counters(Code& code, int first) {
  std::set<int> fields;
  for (const Prototype& function : code.prototypes) {
    if (function.address < first) continue;
    const auto body = std::span(code.instructions).subspan(function.address + 1, function.size);
    for (std::size_t at = 0; at < body.size(); ++at) {
      if (adds_in_place(body[at]))
        body[at].counts = is_stored_back(body, at) ? Counts::yes : Counts::if_local;
      if (body[at].counts == Counts::yes && adds_in_place(body[at])) fields.insert(body[at + 2].field);
      if (body[at].op() != Op::forprep) continue;
      const auto loop = body.subspan(at, body[at].bx() + 2);
      if (std::ranges::count(loop, Op::call, &Instruction::op) > 0)
        loop.front().counts = loop.back().counts = Counts::yes;
    }
  }
  for (Instruction& store : std::span(code.instructions).subspan(first)) {
    if (store.field != 0 && fields.contains(store.field)) store.counts = Counts::yes;
  }
}

}  // namespace locklab
