#include "model/lua/source/bytecode.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <lua.hpp>
#include <map>
#include <memory>

#include "model/lua/source/syntax_hints.hpp"
#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab {
namespace {

// Lua's message is "NAME:LINE: cause".
[[noreturn]] void throw_syntax_error(std::string_view message, std::string_view name,
                                     std::string_view source) {
  int line = 0;
  if (message.starts_with(name)) {
    message.remove_prefix(name.size() + 1);
    std::from_chars(message.data(), message.data() + message.size(), line);
    message.remove_prefix(message.find(": ") + 2);
  }
  throw syntax_hint(source, line).value_or(DesignMistake(Diagnostic::verbatim(as_utf8(message)), line));
}

std::string compile(std::string_view source, const std::string& name, bool strip) {
  const std::unique_ptr<lua_State, decltype(&lua_close)> lua(luaL_newstate(), lua_close);
  if (luaL_loadbufferx(lua.get(), source.data(), source.size(), ("=" + name).c_str(), "t") != LUA_OK) {
    throw_syntax_error(lua_tostring(lua.get(), -1), name, source);
  }
  std::string chunk;
  const auto append = [](lua_State*, const void* bytes, std::size_t size, void* out) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), size);
    return 0;
  };
  lua_dump(lua.get(), append, &chunk, strip ? 1 : 0);
  return chunk;
}

// Copies a binary chunk, whose layout is that of Lua's ldump.c, and replaces its line tables.
class Renumberer {
 public:
  Renumberer(std::string_view chunk, Code& code) : in_(chunk), code_(code) {}

  std::string run() {
    constexpr std::size_t kHeaderSize = 32;
    copy(kHeaderSize);
    function();
    ensure(in_.empty(), "the binary chunk has the layout of Lua 5.4");
    return std::move(out_);
  }

 private:
  static constexpr int kAbsoluteLine = -128;  // a delta that says: look in the table of absolute lines
  static constexpr int kAbsoluteEvery = 32;

  std::string_view take(std::size_t size) {
    ensure(size <= in_.size(), "the binary chunk is whole");
    const std::string_view bytes = in_.substr(0, size);
    in_.remove_prefix(size);
    return bytes;
  }
  std::string_view copy(std::size_t size) {
    const std::string_view bytes = take(size);
    out_ += bytes;
    return bytes;
  }

  // Numbers have seven bits a byte, high ones first; the last byte is marked.
  int take_number() {
    unsigned number = 0;
    for (;;) {
      const auto byte = static_cast<std::uint8_t>(take(1)[0]);
      number = (number << 7U) | (byte & 0x7FU);
      if (byte >= 0x80) return static_cast<int>(number);
    }
  }
  void put_number(int number) {
    auto rest = static_cast<unsigned>(number);
    std::string bytes(1, static_cast<char>((rest & 0x7FU) | 0x80U));
    while ((rest >>= 7U) != 0) bytes.insert(bytes.begin(), static_cast<char>(rest & 0x7FU));
    out_ += bytes;
  }
  int copy_number() {
    const int number = take_number();
    put_number(number);
    return number;
  }
  std::string_view copy_string() { return copy(std::max(copy_number() - 1, 0)); }

  int function() {
    const int self = static_cast<int>(code_.prototypes.size());
    code_.prototypes.emplace_back();
    Prototype prototype{.address = static_cast<int>(code_.instructions.size())};
    copy_string();
    const int first_line = take_number();
    put_number(prototype.address);
    copy_number();
    copy(3);

    code_.instructions.push_back({.word = static_cast<std::uint32_t>(Op::extraarg), .line = first_line});
    prototype.size = copy_number();
    for (int pc = 0; pc < prototype.size; ++pc) {
      std::memcpy(&code_.instructions.emplace_back().word, copy(4).data(), 4);
    }
    const std::vector<std::string_view> texts = constants(prototype);
    for (int left = copy_number(); left > 0; --left) {
      const std::string_view upvalue = copy(3);
      if (upvalue[0] != 0) prototype.captures.push_back(static_cast<std::uint8_t>(upvalue[1]));
    }
    for (int left = copy_number(); left > 0; --left) prototype.children.push_back(function());
    take_lines(prototype, first_line);
    put_addresses(prototype);
    list_globals(prototype, texts, names());
    code_.prototypes[self] = std::move(prototype);
    return self;
  }

  template <class Number>
  double copy_raw() {
    Number number{};
    copy(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
    return static_cast<double>(number);
  }

  int number_of_field(std::string_view name) {
    const auto [known, is_new] = fields_.try_emplace(name, code_.fields.size());
    if (is_new) code_.fields.emplace_back(name);
    return known->second;
  }

  // Gives the strings among them, by number.
  std::vector<std::string_view> constants(const Prototype& prototype) {
    std::vector<std::optional<double>> numbers(copy_number());
    std::vector<std::string_view> texts;
    for (std::optional<double>& number : numbers) {
      // The low bits are the type. The high ones tell a float from an integer.
      const unsigned tag = static_cast<std::uint8_t>(copy(1)[0]);
      texts.push_back((tag & 0x0FU) == LUA_TSTRING ? copy_string() : "");
      if (!texts.back().empty()) code_.texts.emplace_back(texts.back());
      if ((tag & 0x0FU) == LUA_TNUMBER)
        number = tag == LUA_TNUMBER ? copy_raw<lua_Integer>() : copy_raw<lua_Number>();
    }
    for (int pc = 0; pc < prototype.size; ++pc) {
      Instruction& instruction = code_.instructions[prototype.address + 1 + pc];
      if (instruction.op() == Op::setfield || instruction.op() == Op::settabup)
        instruction.field = number_of_field(texts[instruction.b()]);
      if (instruction.op() != Op::eqk) continue;
      instruction.constant = numbers[instruction.b()];
      instruction.compares_text = !texts[instruction.b()].empty();
    }
    return texts;
  }

  void take_lines(const Prototype& prototype, int line) {
    const std::string_view deltas = take(take_number());
    take_number();
    for (int pc = 0; pc < prototype.size; ++pc) {
      if (const auto delta = static_cast<std::int8_t>(deltas[pc]); delta == kAbsoluteLine) {
        take_number();
        line = take_number();
      } else {
        line += delta;
      }
      code_.instructions[prototype.address + 1 + pc].line = line;
    }
  }

  void put_addresses(const Prototype& prototype) {
    put_number(prototype.size);
    for (int pc = 0; pc < prototype.size; ++pc) {
      out_ += static_cast<char>(pc > 0 && pc % kAbsoluteEvery == 0 ? kAbsoluteLine : 1);
    }
    put_number((prototype.size - 1) / kAbsoluteEvery);
    for (int pc = kAbsoluteEvery; pc < prototype.size; pc += kAbsoluteEvery) {
      put_number(pc);
      put_number(prototype.address + 1 + pc);
    }
  }

  // Gives those of the upvalues.
  std::vector<std::string_view> names() {
    for (int locals = copy_number(); locals > 0; --locals) {
      copy_string();
      copy_number();
      copy_number();
    }
    std::vector<std::string_view> upvalues(copy_number());
    for (std::string_view& name : upvalues) name = copy_string();
    return upvalues;
  }

  void list_globals(const Prototype& prototype, const std::vector<std::string_view>& texts,
                    const std::vector<std::string_view>& upvalues) {
    const auto env = std::ranges::find(upvalues, "_ENV") - upvalues.begin();
    for (int address = prototype.address + 1; address <= prototype.address + prototype.size; ++address) {
      const Instruction& it = code_.instructions[address];
      if (it.op() == Op::gettabup && it.b() == env)
        code_.globals.push_back({std::string(texts[it.c()]), address});
      if (it.op() == Op::settabup && it.a() == env)
        code_.globals.push_back({std::string(texts[it.b()]), address, true});
      if ((it.op() == Op::getupval || it.op() == Op::setupval) && it.b() == env)
        code_.last_use_of_env = address;
    }
  }

  std::string_view in_;
  std::string out_;
  Code& code_;
  std::map<std::string_view, int> fields_{{"", 0}};
};

}  // namespace

std::string Code::add(std::string_view source, const std::string& name) {
  const std::string chunk = compile(source, name, false);
  return Renumberer(chunk, *this).run();
}

std::string compile_stripped(std::string_view source, const std::string& name) {
  return compile(source, name, true);
}

}  // namespace locklab
