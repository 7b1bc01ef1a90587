// Lua 5.4 source, compiled so that every instruction has a line number of its own.
//
// Lua's debug API tells a frame's line but not its program counter. With the line table rewritten, the
// "line" is an address that names one instruction, and a line hook sees each instruction before it runs.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace locklab {

// Lua 5.4's opcodes, in the order of their numbers.
// clang-format off
enum class Op : std::uint8_t {
  move, loadi, loadf, loadk, loadkx, loadfalse, lfalseskip, loadtrue, loadnil, getupval, setupval,
  gettabup, gettable, geti, getfield, settabup, settable, seti, setfield, newtable, self,
  addi, addk, subk, mulk, modk, powk, divk, idivk, bandk, bork, bxork, shri, shli,
  add, sub, mul, mod, pow, div, idiv, band, bor, bxor, shl, shr, mmbin, mmbini, mmbink,
  unm, bnot, not_, len, concat, close, tbc, jmp, eq, lt, le, eqk, eqi, lti, lei, gti, gei, test, testset,
  call, tailcall, return_, return0, return1, forloop, forprep, tforprep, tforcall, tforloop,
  setlist, closure, vararg, varargprep, extraarg,
};
// clang-format on

// Whether an instruction counts something; see counters.hpp.
enum class Counts : std::uint8_t { no, yes, if_local };

struct Instruction {
  std::uint32_t word = 0;
  int line = 0;                    // in the source
  std::optional<double> constant;  // eqk: the number that it compares with
  bool compares_text = false;      // eqk: with a text that is not empty
  Counts counts{};
  int field = 0;  // setfield, settabup: its name, in Code::fields

  [[nodiscard]] Op op() const { return static_cast<Op>(word & 0x7FU); }
  [[nodiscard]] int a() const { return static_cast<int>((word >> 7U) & 0xFFU); }
  [[nodiscard]] bool k() const { return ((word >> 15U) & 1U) != 0; }
  [[nodiscard]] int b() const { return static_cast<int>((word >> 16U) & 0xFFU); }
  [[nodiscard]] int c() const { return static_cast<int>(word >> 24U); }
  [[nodiscard]] int bx() const { return static_cast<int>(word >> 15U); }
  [[nodiscard]] int jump() const { return static_cast<int>(word >> 7U) - 0xFFFFFF; }
};

struct Prototype {
  int address = 0;  // its "linedefined"; its instructions follow it
  int size = 0;
  std::vector<int> captures;  // the registers of the enclosing function that it closes over
  std::vector<int> children;  // indices into Code::prototypes
};

struct GlobalUse {
  std::string name;
  int address = 0;
  bool written = false;
};

// The instructions of several chunks, by address.
struct Code {
  std::vector<Instruction> instructions{Instruction{}};
  std::vector<Prototype> prototypes;
  std::vector<GlobalUse> globals;
  std::vector<std::string> fields{""};  // each once for each chunk
  std::vector<std::string> texts;       // the constants that are strings
  int last_use_of_env = 0;  // where the table of globals is reached in a way that `globals` cannot list

  // Compiles `source` at the next free addresses, and gives the binary chunk. Lua's messages will call it
  // `name`. A syntax error is a DesignMistake.
  std::string add(std::string_view source, const std::string& name);
};

// The binary chunk with no line table at all, which a line hook hardly slows.
std::string compile_stripped(std::string_view source, const std::string& name);

}  // namespace locklab
