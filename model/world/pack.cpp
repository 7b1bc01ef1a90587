#include "model/world/pack.hpp"

#include <algorithm>
#include <numeric>

#include "model/support/bytes.hpp"
#include "model/world/state.hpp"

namespace locklab {
namespace {

template <class T>
concept Integer = (std::is_integral_v<T> || std::is_enum_v<T>) && !std::is_same_v<T, ClientId>;
template <class T>
concept Byte = Integer<T> && sizeof(T) == 1;

class Writer {
 public:
  Writer(Packed& packed, const Renaming& renaming, std::vector<Symbol>& met)
      : packed_(packed),
        renaming_(renaming),
        met_(met),
        next_(packed.bytes.data()),
        end_(next_ + packed.bytes.size()) {
    std::iota(new_names_.begin(), new_names_.end(), 0);
    for (std::size_t place = 0; place < renaming.order.size(); ++place)
      new_names_[index(renaming.order[place])] = place;
  }

  template <class... Values>
  [[gnu::always_inline]] void operator()(const Values&... values) {
    if constexpr ((Byte<Values> && ...)) {
      make_room(sizeof...(values));
      ((*next_++ = static_cast<char>(values)), ...);
    } else {
      (put(values), ...);
    }
  }

  void moment(Moment value, Timing timing) {
    if (timing != Timing::none) packed_.moments.emplace_back() = {value, timing};
  }
  void moment(const std::optional<Moment>& value, Timing timing) {
    put(value.has_value());
    if (value) moment(*value, timing);
  }
  template <class T>
  void unless_default(const T& part) {
    static const T usual{};
    const bool differs = !(part == usual);
    put(differs);
    if (differs) put(part);
  }
  template <class T>
  void each(const std::vector<T>& list, const auto& lay_out) {
    put(list.size());
    for (const T& item : list) lay_out(item);
  }
  void sorted(const auto& list, auto /*key*/) { put(list); }
  void symbols(const std::vector<Symbol>& list) {
    each(list, [this](Symbol name) { put(renamed(name)); });
  }

  void clients(const State& state) { put(state.clients()); }

  // Gives the traits that it has come across.
  Traits finish(const SymbolTable& table) {
    put(met_.size());
    for (std::size_t name = 0; name < met_.size() && !table.times.empty(); ++name) {
      const auto known = std::ranges::find(table.times, met_[name], &SymbolicTime::symbol);
      if (known == table.times.end()) continue;
      put(name);
      put(known->style);
      if (known->style != 0) traits_ |= set_of(Trait::spells_time);
      moment(known->moment, Timing::measured);
    }
    packed_.bytes.resize(written());
    return traits_;
  }

 private:
  template <Integer T>
  [[gnu::always_inline]] void put(const T& value) {
    make_room(kMostNumberBytes);
    if constexpr (Byte<T>) {
      *next_++ = static_cast<char>(value);
    } else {
      next_ = write_number(next_, static_cast<std::int64_t>(value));
    }
  }
  [[gnu::always_inline]] void put(ClientId id) {
    const std::uint8_t name =
        index(id) < new_names_.size() ? new_names_[index(id)] : static_cast<std::uint8_t>(id);
    traits_ |= set_of(names(ClientId{name}));
    put(name);
  }
  void put(Millis value) { put(value.count()); }
  void put(const std::string& value) {
    put(value.size());
    make_room(value.size());
    const std::span<char> copy(next_, value.size());
    next_ = std::ranges::copy(value, next_).out;
    if (renaming_.any)
      rename_symbols(copy, 0, renaming_.tokens, [this](Symbol name) { return renamed(name); });
  }
  template <class T>
  [[gnu::always_inline]] void put(const std::vector<T>& list) {
    put(list.size());
    for (const T& item : list) put(item);
  }
  template <class T>
  [[gnu::always_inline]] void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class T>
  void put(const T& part) {
    T::layout(part, *this);
  }

  [[nodiscard]] std::size_t written() const { return next_ - packed_.bytes.data(); }

  // To append to a string byte by byte would take a tenth of a search's time.
  [[gnu::always_inline]] void make_room(std::size_t bytes) {
    if (std::cmp_less(end_ - next_, bytes)) [[unlikely]]
      grow(bytes);
  }
  [[gnu::noinline]] void grow(std::size_t bytes) {
    const std::size_t used = written();
    packed_.bytes.resize(2 * (used + bytes));
    next_ = packed_.bytes.data() + used;
    end_ = packed_.bytes.data() + packed_.bytes.size();
  }

  Symbol renamed(Symbol name) { return place_among(met_, name); }

  Packed& packed_;
  const Renaming& renaming_;
  std::vector<Symbol>& met_;
  char* next_;
  char* end_;
  std::array<std::uint8_t, kMaxClients> new_names_{};
  Traits traits_ = 0;
};

class Reader {
 public:
  explicit Reader(const StoredPart& stored) : stored_(stored), bytes_(stored.bytes) {}

  [[gnu::always_inline]] void operator()(auto&... values) { (take(values), ...); }

  void moment(Moment& value, Timing timing) {
    value = timing == Timing::none ? Moment{} : stored_.moments[moments_read_++];
  }
  void moment(std::optional<Moment>& value, Timing timing) {
    value.reset();
    if (flag()) moment(value.emplace(), timing);
  }
  void unless_default(auto& part) {
    part = {};
    if (flag()) take(part);
  }
  template <class T>
  void each(std::vector<T>& list, const auto& lay_out) {
    list.resize(static_cast<std::size_t>(take_number(bytes_)));
    for (T& item : list) lay_out(item);
  }
  void sorted(auto& list, auto key) {
    take(list);
    std::ranges::sort(list, {}, key);
  }
  void symbols(std::vector<Symbol>& list) {
    take(list);
    for (Symbol& symbol : list) symbol = renamed(symbol);
  }
  void clients(State& state) { state.set_clients(static_cast<std::size_t>(take_number(bytes_))); }

  // Gives how many symbols there were.
  Symbol finish(SymbolTable& table) {
    const auto count = static_cast<Symbol>(take_number(bytes_));
    while (!bytes_.empty()) {
      const Symbol symbol = renamed(static_cast<Symbol>(take_number(bytes_)));
      const SymbolicTime time{symbol, stored_.moments[moments_read_++],
                              static_cast<int>(take_number(bytes_))};
      if (std::ranges::count(table.times, time.symbol, &SymbolicTime::symbol) == 0)
        table.times.push_back(time);
    }
    return count;
  }

 private:
  template <class T>
  [[gnu::always_inline]] void take(T& value) {
    if constexpr (Byte<T> || std::is_same_v<T, ClientId>) {
      value = static_cast<T>(static_cast<std::uint8_t>(bytes_.front()));
      bytes_.remove_prefix(1);
    } else if constexpr (Integer<T>) {
      value = static_cast<T>(take_number(bytes_));
    } else {
      T::layout(value, *this);
    }
  }
  void take(Millis& value) { value = Millis{take_number(bytes_)}; }
  void take(std::string& value) {
    value = take_text(bytes_);
    if (!stored_.symbols.empty())
      rename_symbols(value, 0, stored_.renames_tokens, [this](Symbol name) { return renamed(name); });
  }
  template <class T>
  void take(std::vector<T>& list) {
    each(list, [this](T& item) { take(item); });
  }
  template <class T>
  void take(std::optional<T>& value) {
    value.reset();
    if (flag()) take(value.emplace());
  }

  bool flag() {
    bool set = false;
    take(set);
    return set;
  }

  [[nodiscard]] Symbol renamed(Symbol name) const {
    return stored_.symbols.empty() ? name : stored_.symbols[name];
  }

  const StoredPart& stored_;
  std::string_view bytes_;
  std::size_t moments_read_ = 0;
};

template <class Whole>
void lay_out_part(Whole& state, Part part, auto& way) {
  if (part == Part::head) {
    way.clients(state);
    Head::layout(state, way);
  } else if (part == Part::monitors) {
    way(state.monitors());
  } else if (is_process(part)) {
    way(state.process(client_in(part)));
  } else {
    state.servers.visit(server_in(part), [&](auto& server) { way(server); });
  }
}

void lay_out_state(auto& state, auto& way) {
  const auto lay_out = [&](Part part) { lay_out_part(state, part, way); };
  lay_out(Part::head);
  each_part(first_processes(state.clients()), lay_out);
  lay_out(Part::monitors);
  state.servers.each_id([&](NodeId id) { lay_out(part_of(id)); });
}

}  // namespace

void pack(const State& state, Packed& packed, const Renaming& renaming) {
  thread_local std::vector<Symbol> met;  // kept for its memory
  met.clear();
  packed.moments.clear();

  Writer writer(packed, renaming, met);
  lay_out_state(state, writer);
  writer.finish(state.symbols);
}

void unpack(std::string_view bytes, std::span<const Moment> moments, State& state) {
  const StoredPart stored{bytes, moments};
  Reader reader(stored);
  lay_out_state(state, reader);
  state.symbols.clear();
  state.symbols.made = reader.finish(state.symbols);
}

void pack(const State& state, Part part, PackedPart& packed, const Renaming& renaming) {
  packed.symbols.clear();
  packed.moments.clear();
  Writer writer(packed, renaming, packed.symbols);
  lay_out_part(state, part, writer);
  packed.traits = writer.finish(state.symbols);
}

void unpack(const StoredPart& stored, Part part, State& state) {
  Reader reader(stored);
  lay_out_part(state, part, reader);
  reader.finish(state.symbols);
}

}  // namespace locklab
