// The values that the parts of a state take (model/world/parts.hpp), each kept once.
//
// A shape is a part without the names of its symbols and without its moments, so few serve for many states.
#pragma once
#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <mutex>

#include "model/lua/programs/merged_programs.hpp"
#include "model/world/world.hpp"
#include "sim/check/precision.hpp"

namespace locklab::checking {

inline constexpr std::size_t kMostLiveSymbols = 250;  // of one state

// All but its number follows from `key`. Nothing may depend on a number's value, since threads race for them.
struct Shape {
  static constexpr std::uint8_t kNamesNone = kMaxClients;
  static constexpr std::uint8_t kNamesSeveral = kMaxClients + 1;

  std::uint32_t number = 0;
  std::uint32_t code = 0;  // the number in `code_size` bytes, whose lowest two bits are that size less one
  std::uint8_t code_size = 0;
  std::uint8_t symbols = 0;
  std::uint8_t moments = 0;
  std::uint8_t named = kNamesNone;  // the one of the scenario's clients that it names
  Traits traits = 0;
  std::array<std::uint16_t, kMaxClients> mentions{};  // see ClientMentions
  std::vector<Timing> timings;                        // of its moments

  std::uint8_t clients = 0;  // of the head: how many processes there are

  // Of a process.
  std::uint64_t hash = 0;
  std::uint32_t program = 0;
  std::optional<NodeId> only_calls;    // it has one thread, which is sending to this server
  bool call_is_idle = false;           // that call; see idle_calls.hpp
  bool has_request_under_way = false;  // one that will move on without help

  std::string key;  // its kind of part, and then its bytes

  [[nodiscard]] bool has(Trait trait) const { return (traits & set_of(trait)) != 0; }
  [[nodiscard]] Part kind() const { return static_cast<Part>(key.front()); }
  [[nodiscard]] std::string_view bytes() const { return std::string_view(key).substr(1); }
};

// Those of one search, shared by its threads.
class Shapes {
 public:
  const Shape* find(std::string_view key);
  // Or the one with that key, if another thread was quicker.
  const Shape& add(Shape shape);
  const Shape& at(std::uint32_t number);
  // For when no thread is searching.
  [[nodiscard]] std::size_t size() const { return shapes_.size(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  std::mutex mutex_;
  std::deque<Shape> shapes_;
  boost::unordered_flat_map<std::string_view, const Shape*, std::hash<std::string_view>> by_key_;
  std::size_t bytes_ = 0;
};

// One thread's way to the shapes.
class ShapeCache {
 public:
  // A shape once the clients have other names. Its sets are sorted anew, which can move symbols and moments.
  struct Renamed {
    const Shape* shape = nullptr;
    std::vector<std::uint8_t> symbols;  // the old place of each; empty if none has moved
    std::vector<std::uint8_t> moments;  // likewise
  };

  ShapeCache(Shapes& shapes, ModelContext& context, MergedPrograms& programs, const Precision& precision)
      : shapes_(shapes),
        context_(context),
        precision_(precision),
        programs_(programs),
        world_(context),
        tokens_(context.approximation.renames_tokens),
        clients_(context.scenario.clients) {}

  const Shape& intern(Part part, const PackedPart& packed);
  const Shape& operator[](std::uint32_t number) {
    return number < by_number_.size() && by_number_[number] != nullptr ? *by_number_[number] : fetch(number);
  }
  // The shape that names one client, once that has moved to `place`. Null if rename() must be asked.
  [[nodiscard]] const Shape* moved(const Shape& shape, std::size_t place) const {
    const std::size_t at = shape.number * clients_ + place;
    return at < moved_.size() ? moved_[at] : nullptr;
  }
  // `order` lists the clients by their old names. The result lasts until the next call.
  const Renamed& rename(Part part, const Shape& shape, std::span<const ClientId> order);
  [[nodiscard]] std::size_t bytes() const;

 private:
  const Shape& fetch(std::uint32_t number);
  Renamed repack(Part part, const Shape& shape, std::span<const ClientId> order);
  void unpack(Part part, const Shape& shape);
  void describe(Part part, Shape& shape);

  struct Hash {
    std::size_t operator()(std::pair<std::uint32_t, std::uint64_t> key) const {
      return mix(mix(0, key.first), key.second);
    }
  };

  Shapes& shapes_;
  ModelContext& context_;
  const Precision& precision_;
  MergedPrograms& programs_;
  World world_;
  const bool tokens_;
  const std::size_t clients_;
  std::vector<const Shape*> by_number_;
  std::vector<const Shape*> moved_;
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint64_t>, Renamed, Hash> renamed_;
  std::string key_;
  PackedPart packed_;
};

}  // namespace locklab::checking
