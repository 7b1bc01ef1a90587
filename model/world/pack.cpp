#include "model/world/pack.hpp"

#include <algorithm>
#include <numeric>

#include "model/support/bytes.hpp"

namespace locklab {
namespace {

// The layout is written once, in the `walk` functions. A Writer or a Reader says which way the data flows.
class Writer {
 public:
  template <class T>
  using Ref = const T&;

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

  template <class T>
  [[gnu::always_inline]] void number(const T& value) {
    make_room(kMostNumberBytes);
    next_ = write_number(next_, static_cast<std::int64_t>(value));
  }
  template <class... Small>
  [[gnu::always_inline]] void bytes(const Small&... values) {
    static_assert(((sizeof(Small) == 1) && ...));
    make_room(sizeof...(values));
    ((*next_++ = static_cast<char>(values)), ...);
  }
  void span(Millis value) { number(value.count()); }
  void text(const std::string& value) {
    number(value.size());
    make_room(value.size());
    const std::span<char> copy(next_, value.size());
    next_ = std::ranges::copy(value, next_).out;
    rename_symbols(copy, 0, renaming_.tokens, [this](Symbol name) { return renamed(name); });
  }
  void symbol(Symbol name) { number(renamed(name)); }
  void client(ClientId id) { number(index(id) < new_names_.size() ? new_names_[index(id)] : index(id)); }
  void moment(Moment value, Timing timing) {
    if (timing != Timing::none) packed_.moments.emplace_back() = {value, timing};
  }
  template <class T>
  void size(const std::vector<T>& list) {
    number(list.size());
  }
  template <class T>
  const T* present(const std::optional<T>& value) {
    bytes(value.has_value());
    return value ? &*value : nullptr;
  }
  // The value, unless it is the default one.
  template <class T>
  const T* unusual(const T& value) {
    static const T usual{};
    const bool differs = !(value == usual);
    bytes(differs);
    return differs ? &value : nullptr;
  }

  [[nodiscard]] std::size_t process_at(std::size_t place) const {
    return place < renaming_.order.size() ? index(renaming_.order[place]) : place;
  }
  void begin_servers() { packed_.servers_at = written(); }
  void finish_keys(const Keyspace& /*keys*/) {}

  void symbolic_times(const State& state) {
    number(met_.size());
    for (std::size_t name = 0; name < met_.size() && !state.symbolic_times.empty(); ++name) {
      const auto symbolic_time = std::ranges::find(state.symbolic_times, met_[name], &SymbolicTime::symbol);
      if (symbolic_time == state.symbolic_times.end()) continue;
      number(2 * name + (symbolic_time->spelt ? 1 : 0));
      moment(symbolic_time->moment, Timing::measured);
    }
    packed_.bytes.resize(written());
  }

 private:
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

  Symbol renamed(Symbol name) {
    const auto place = static_cast<Symbol>(std::ranges::find(met_, name) - met_.begin());
    if (place == met_.size()) met_.push_back(name);
    return place;
  }

  Packed& packed_;
  const Renaming& renaming_;
  std::vector<Symbol>& met_;
  char* next_;
  char* end_;
  std::array<std::uint8_t, kMaxClients> new_names_{};
};

class Reader {
 public:
  template <class T>
  using Ref = T&;

  Reader(std::string_view clients, std::string_view servers, std::span<const Moment> moments)
      : bytes_(clients), servers_(servers), moments_(moments) {}

  template <class T>
  void number(T& value) {
    value = static_cast<T>(take_number(bytes_));
  }
  template <class... Small>
  void bytes(Small&... values) {
    std::size_t read = 0;
    ((values = static_cast<Small>(bytes_[read++])), ...);
    bytes_.remove_prefix(read);
  }
  void span(Millis& value) { value = Millis{take_number(bytes_)}; }
  void text(std::string& value) { value = take_text(bytes_); }
  void symbol(Symbol& name) { number(name); }
  void client(ClientId& id) { number(id); }
  void moment(Moment& value, Timing timing) {
    value = timing == Timing::none ? Moment{} : moments_[moments_read_++];
  }
  template <class T>
  void size(std::vector<T>& list) {
    list.resize(static_cast<std::size_t>(take_number(bytes_)));
  }
  template <class T>
  T* present(std::optional<T>& value) {
    value.reset();
    return flag() ? &value.emplace() : nullptr;
  }
  template <class T>
  T* unusual(T& value) {
    value = {};
    return flag() ? &value : nullptr;
  }

  static std::size_t process_at(std::size_t place) { return place; }
  void begin_servers() { bytes_ = servers_; }
  // Renaming the symbols in keys can change their order.
  static void finish_keys(Keyspace& keys) { std::ranges::sort(keys.entries, {}, &Entry::key); }

  void symbolic_times(State& state) {
    number(state.symbols_made);
    state.symbolic_times.clear();
    while (!bytes_.empty()) {
      const std::int64_t code = take_number(bytes_);
      state.symbolic_times.push_back(
          {static_cast<Symbol>(code / 2), moments_[moments_read_++], code % 2 != 0});
    }
  }

 private:
  bool flag() {
    bool set = false;
    bytes(set);
    return set;
  }

  std::string_view bytes_;
  std::string_view servers_;
  std::span<const Moment> moments_;
  std::size_t moments_read_ = 0;
};

template <class Way>
struct Layout {
  template <class T>
  using Ref = typename Way::template Ref<T>;

  template <class List>
  void walk_all(List& list) {
    way.size(list);
    for (auto& item : list) walk(item);
  }

  void walk(Ref<RequestId> request) {
    way.client(request.client);
    way.bytes(request.released);
    way.number(request.serial);
  }

  void walk(Ref<ThreadId> thread) {
    way.client(thread.client);
    way.number(thread.slot);
  }

  void walk(Ref<std::string> text) { way.text(text); }
  void walk(Ref<Words> words) { walk_all(words); }

  void walk(Ref<Reply> reply) {
    way.number(reply.kind);
    way.number(reply.number);
    way.text(reply.bytes);
    walk_all(reply.items);
  }

  // ---- Clients ----

  void walk(Ref<Thread> thread, bool paused) {
    way.bytes(thread.wait, thread.want, thread.orphaned, thread.fate, thread.server);
    way.number(thread.deal);
    way.number(thread.rounds_left);
    way.number(thread.request);
    way.moment(thread.due, timing_of(thread, paused));
    if (auto* reply = way.unusual(thread.reply)) walk(*reply);
    if (auto* connections = way.unusual(thread.connections)) {
      for (auto& it : *connections) way.bytes(it.wrote, it.lost, it.severed, it.unreplicated);
    }
  }

  void walk(Ref<Hold> hold) {
    way.number(hold.request);
    way.bytes(hold.shared);
    way.text(hold.key);
    walk(hold.shown);
  }

  void walk(Ref<Process> process) {
    way.number(process.program.node);
    way.size(process.program.symbols);
    for (auto& symbol : process.program.symbols) way.symbol(symbol);
    way.bytes(process.paused);
    way.size(process.threads);
    for (auto& thread : process.threads) walk(thread, process.paused);
    walk_all(process.holds);
    way.number(process.cut_off);
    way.number(process.drift);
    way.span(process.skew);
    if (auto* origin = way.present(process.monotonic_origin)) way.moment(*origin, Timing::measured);
    way.number(process.requests_begun);
    way.number(process.tokens_made);
  }

  void walk(Ref<Newcomer> newcomer) {
    way.bytes(newcomer.answer, newcomer.wrote);
    way.number(newcomer.steps_left_over);
    way.number(newcomer.effort.setbacks);
    way.number(newcomer.effort.calls);
    if (auto* until = way.present(newcomer.rivals_until)) way.moment(*until, Timing::exact);
  }

  void walk(Ref<RequestInFlight> request_in_flight) {
    way.bytes(request_in_flight.message, request_in_flight.node, request_in_flight.releasing);
    walk(request_in_flight.thread);
    walk(request_in_flight.request);
    walk(request_in_flight.words);
    way.number(request_in_flight.line);
  }

  // ---- Redis ----

  void walk(Ref<Member> member) {
    way.text(member.name);
    way.text(member.value);
    walk(member.writer);
  }

  void walk(Ref<Entry> entry) {
    way.text(entry.key);
    way.text(entry.value);
    if (auto* expires = way.present(entry.expires)) way.moment(*expires, Timing::compared);
    walk(entry.writer);
    way.bytes(entry.awaited, entry.type, entry.is_lock);
    walk_all(entry.members);
  }

  void walk(Ref<Keyspace> keys) {
    walk_all(keys.entries);
    way.finish_keys(keys);
  }

  void walk(Ref<LaggingReplica> behind) {
    way.number(behind.replica);
    walk(behind.keys);
  }

  void walk(Ref<Session::Watch> watch) {
    way.text(watch.key);
    way.bytes(watch.existed);
  }

  void walk(Ref<Session> session) {
    walk(session.owner);
    way.bytes(session.queuing, session.aborted, session.dirty);
    walk_all(session.queue);
    walk_all(session.watches);
  }

  void walk(Ref<Subscription> subscription) {
    walk(subscription.owner);
    way.text(subscription.channel);
    walk(subscription.inbox);
  }

  void walk(Ref<Node> node) {
    walk(node.keys);
    walk_all(node.lagging);
    if (auto* disk = way.present(node.disk)) {
      walk(disk->keys);
      way.moment(disk->restart_by, Timing::deadline);
    }
    if (auto* back = way.present(node.back_at)) way.moment(*back, Timing::exact);
    if (auto* clock = way.unusual(node.clock)) {
      way.span(clock->skew);
      way.number(clock->drift);
    }
    if (auto* memory = way.unusual(node.memory)) {
      walk_all(memory->sessions);
      walk_all(memory->subscriptions);
      walk(memory->scripts);
    }
  }

  // ---- The shop ----

  void walk(Ref<Customer> customer) {
    walk(customer.request);
    way.bytes(customer.user, customer.product);
  }

  void walk(Ref<ProductRow> row) {
    way.number(row.stock);
    if (auto* fence = way.present(row.fence)) way.number(*fence);
    if (auto* writer = way.present(row.last_writer)) walk(*writer);
  }

  void walk(Ref<LockRow> row) {
    way.text(row.key);
    if (auto* owner = way.present(row.owner)) way.text(*owner);
    walk(row.writer);
  }

  void walk(Ref<Transaction> open) {
    walk(open.thread);
    walk(open.customer);
    if (auto* row = way.present(open.row)) walk(*row);
    way.bytes(open.changed_stock, open.knows_stock);
    way.number(open.orders);
    if (auto* victim = way.present(open.overwrote)) walk(*victim);
    walk_all(open.locks);
  }

  void walk(Ref<Shop> shop) {
    walk_all(shop.products);
    walk_all(shop.orders);
    walk_all(shop.up_to_date);
    walk_all(shop.locks);
    walk_all(shop.transactions);
  }

  // ---- ZooKeeper ----

  void walk(Ref<Znode> znode) {
    way.text(znode.path);
    way.text(znode.data);
    if (auto* owner = way.present(znode.owner)) way.client(*owner);
    walk(znode.writer);
    way.number(znode.children_made);
  }

  void walk(Ref<ZooKeeperSession> session) {
    way.client(session.client);
    way.bytes(session.expired);
    if (auto* expiry = way.present(session.expiry)) {
      way.moment(expiry->earliest, Timing::not_before);
      way.moment(expiry->latest, Timing::deadline);
    }
  }

  void walk(Ref<ZnodeWatch> watch) {
    walk(watch.owner);
    way.text(watch.path);
    way.bytes(watch.children, watch.fired);
  }

  void walk(Ref<State> state) {
    way.bytes(state.phase, state.users_seen);
    if (auto* recovered = way.present(state.recovered_at)) way.moment(*recovered, Timing::not_before);
    if (auto* newcomer = way.unusual(state.newcomer)) walk(*newcomer);
    way.number(state.faults_left);
    if (auto* turn = way.present(state.next_turn)) way.moment(*turn, Timing::deadline);
    walk(state.shop);
    way.size(state.processes);
    for (std::size_t place = 0; place < state.processes.size(); ++place)
      walk(state.processes[way.process_at(place)]);
    walk_all(state.blocked);
    way.begin_servers();
    walk_all(state.nodes);
    walk_all(state.in_flight);
    if (auto* keeper = way.unusual(state.zookeeper)) {
      walk_all(keeper->znodes);
      walk_all(keeper->sessions);
      walk_all(keeper->watches);
    }
    way.symbolic_times(state);
  }

  Way way;
};

}  // namespace

void pack(const State& state, Packed& packed, const Renaming& renaming) {
  thread_local std::vector<Symbol> met;  // kept for its memory
  met.clear();
  packed.moments.clear();
  Layout<Writer>{Writer(packed, renaming, met)}.walk(state);
}

void unpack(std::string_view clients, std::string_view servers, std::span<const Moment> moments,
            State& state) {
  Layout<Reader>{Reader(clients, servers, moments)}.walk(state);
}

}  // namespace locklab
