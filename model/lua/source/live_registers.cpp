#include "model/lua/source/live_registers.hpp"

#include <algorithm>
#include <span>

namespace locklab {
namespace {

Registers range(int first, int count) { return ~Registers{} >> (256 - count) << first; }
Registers from(int first) { return ~Registers{} << first; }
Registers one(int only) { return only < 256 ? Registers{}.set(only) : Registers{}; }

// A count in an instruction is one more than the number of values, and 0 for "up to the top of the stack".
Registers counted(int first, int count) { return count == 0 ? from(first) : range(first, count - 1); }

Registers captures(const Prototype& closure) {
  Registers registers;
  for (const int captured : closure.captures) registers.set(captured);
  return registers;
}

struct Effect {
  Registers reads;
  Registers writes;  // for certain
};

Effect effect(const Instruction& it, const Prototype& function, const Code& code) {
  const int a = it.a();
  const Registers operand = it.k() ? Registers{} : one(it.c());
  // clang-format off
  switch (it.op()) {
    case Op::loadi: case Op::loadf: case Op::loadk: case Op::loadkx: case Op::loadfalse: case Op::lfalseskip:
    case Op::loadtrue: case Op::getupval: case Op::gettabup: case Op::newtable:
      return {{}, one(a)};
    case Op::move: case Op::geti: case Op::getfield: case Op::addi: case Op::addk: case Op::subk: case Op::mulk:
    case Op::modk: case Op::powk: case Op::divk: case Op::idivk: case Op::bandk: case Op::bork: case Op::bxork:
    case Op::shri: case Op::shli: case Op::unm: case Op::bnot: case Op::not_: case Op::len:
      return {one(it.b()), one(a)};
    case Op::gettable: case Op::add: case Op::sub: case Op::mul: case Op::mod: case Op::pow: case Op::div:
    case Op::idiv: case Op::band: case Op::bor: case Op::bxor: case Op::shl: case Op::shr:
      return {one(it.b()) | one(it.c()), one(a)};
    case Op::setupval: case Op::mmbini: case Op::mmbink: case Op::tbc: case Op::eqk: case Op::eqi: case Op::lti:
    case Op::lei: case Op::gti: case Op::gei: case Op::test: case Op::return1:
      return {one(a)};
    case Op::mmbin: case Op::eq: case Op::lt: case Op::le: return {one(a) | one(it.b())};
    case Op::loadnil: return {{}, range(a, it.b() + 1)};
    case Op::settabup: return {operand};
    case Op::settable: return {one(a) | one(it.b()) | operand};
    case Op::seti: case Op::setfield: return {one(a) | operand};
    case Op::self: return {one(it.b()) | operand, range(a, 2)};
    case Op::concat: return {range(a, it.b()), one(a)};
    case Op::testset: return {one(it.b())};
    case Op::call: case Op::tailcall: return {one(a) | counted(a + 1, it.b()), from(a)};
    case Op::return_: return {counted(a, it.b())};
    case Op::forloop: case Op::forprep: return {range(a, 3), one(a + 3)};
    case Op::tforprep: return {range(a, 4)};
    case Op::tforcall: return {range(a, 4), from(a + 4)};
    case Op::tforloop: return {one(a + 4)};
    case Op::setlist: return {it.b() == 0 ? from(a) : range(a, it.b() + 1)};
    case Op::closure: return {captures(code.prototypes[function.children[it.bx()]]) & ~one(a), one(a)};
    case Op::vararg: return {{}, counted(a, it.c())};
    case Op::close: case Op::jmp: case Op::return0: case Op::varargprep: case Op::extraarg: break;
  }
  // clang-format on
  return {};
}

// The same, without the table that it only stores into or measures.
Effect inspection(const Instruction& it, const Effect& whole) {
  const auto stored = [&] { return it.k() ? Registers{} : one(it.c()); };
  if (it.op() == Op::len) return {{}, one(it.a())};
  if (it.op() == Op::seti || it.op() == Op::setfield) return {stored()};
  return it.op() == Op::settable ? Effect{one(it.b()) | stored()} : whole;
}

// Each as its distance from the instruction that follows.
void each_successor(const Instruction& it, const auto& visit) {
  const Op op = it.op();
  if (op >= Op::tailcall && op <= Op::return1) return;
  if (op == Op::jmp) return visit(it.jump());
  if (op == Op::lfalseskip) return visit(1);
  if (op == Op::tforprep) return visit(it.bx());
  visit(0);
  if (op >= Op::eq && op <= Op::testset) visit(1);
  if (op == Op::forloop || op == Op::tforloop) visit(-it.bx());
  if (op == Op::forprep) visit(it.bx() + 1);
}

// For a frame that waits in each instruction: the registers that a later one reads.
std::vector<Registers> read_later(std::span<const Instruction> body, std::span<const Effect> effects) {
  std::vector<Registers> before(body.size());
  std::vector<Registers> waiting(body.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (int pc = static_cast<int>(body.size()) - 1; pc >= 0; --pc) {
      Registers after;
      each_successor(body[pc], [&](int distance) { after |= before[pc + 1 + distance]; });
      const Effect& does = effects[pc];
      const Registers live = does.reads | (after & ~does.writes);
      changed = changed || live != before[pc];
      before[pc] = live;
      // A call has used up its arguments. Any other instruction waits in a metamethod, halfway done.
      const bool is_call = body[pc].op() == Op::call || body[pc].op() == Op::tailcall;
      waiting[pc] = is_call ? after & ~does.writes : live | after;
    }
  }
  return waiting;
}

void shape_function(const Prototype& function, const Code& code, std::span<FrameShape> shapes) {
  const auto body = std::span(code.instructions).subspan(function.address + 1, function.size);
  Registers captured;
  for (const int child : function.children) captured |= captures(code.prototypes[child]);
  // A to-be-closed variable is read by whatever ends its scope, an error included.
  Registers closing;
  for (const Instruction& it : body) {
    if (it.op() == Op::tbc) closing.set(it.a());
  }
  std::vector<Effect> effects(body.size());
  std::ranges::transform(body, effects.begin(),
                         [&](const Instruction& it) { return effect(it, function, code); });
  const std::vector<Registers> live = read_later(body, effects);
  std::ranges::transform(body, effects, effects.begin(), inspection);
  const std::vector<Registers> inspected = read_later(body, effects);
  for (std::size_t pc = 0; pc < body.size(); ++pc)
    shapes[pc] = {live[pc] | closing, inspected[pc] | closing, captured};
}

}  // namespace

std::vector<FrameShape> frame_shapes(const Code& code, int first) {
  std::vector<FrameShape> shapes(code.instructions.size() - first);
  for (const Prototype& function : code.prototypes) {
    if (function.address >= first)
      shape_function(function, code, std::span(shapes).subspan(function.address + 1 - first, function.size));
  }
  return shapes;
}

}  // namespace locklab
