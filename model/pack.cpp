#include "model/pack.hpp"

#include "model/bytes.hpp"

namespace locklab {
namespace {

// The layout is written once, in the `walk` functions. A Writer or a Reader says which way the data flows.
class Writer {
 public:
  template <class T>
  using Ref = const T&;

  explicit Writer(Packed& packed) : packed_(packed) {}

  template <class T>
  void number(const T& value) {
    put_number(packed_.bytes, static_cast<std::int64_t>(value));
  }
  void span(Millis value) { number(value.count()); }
  void text(const std::string& value) { put_text(packed_.bytes, value); }
  void moment(Moment value) { packed_.moments.push_back(value); }
  template <class T>
  void size(const std::vector<T>& list) {
    number(list.size());
  }
  template <class T>
  const T* present(const std::optional<T>& value) {
    number(value.has_value());
    return value ? &*value : nullptr;
  }

 private:
  Packed& packed_;
};

class Reader {
 public:
  template <class T>
  using Ref = T&;

  Reader(std::string_view bytes, std::span<const Moment> moments) : bytes_(bytes), moments_(moments) {}

  template <class T>
  void number(T& value) {
    value = static_cast<T>(take_number(bytes_));
  }
  void span(Millis& value) { value = Millis{take_number(bytes_)}; }
  void text(std::string& value) { value = take_text(bytes_); }
  void moment(Moment& value) { value = moments_[moments_read_++]; }
  template <class T>
  void size(std::vector<T>& list) {
    list.resize(static_cast<std::size_t>(take_number(bytes_)));
  }
  template <class T>
  T* present(std::optional<T>& value) {
    value.reset();
    return take_number(bytes_) != 0 ? &value.emplace() : nullptr;
  }

 private:
  std::string_view bytes_;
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
    way.number(request.client);
    way.number(request.serial);
  }

  void walk(Ref<Reply> reply) {
    way.number(reply.kind);
    way.number(reply.number);
    way.text(reply.bytes);
    walk_all(reply.items);
  }

  void walk(Ref<Thread> thread) {
    way.number(thread.wait);
    way.number(thread.rounds_left);
    way.number(thread.request);
    way.moment(thread.due);
    walk(thread.reply);
    for (auto& connection : thread.connections) {
      way.number(connection.wrote);
      way.number(connection.lost);
      way.number(connection.unreplicated);
    }
  }

  void walk(Ref<Hold> hold) {
    way.number(hold.request);
    way.text(hold.key);
  }

  void walk(Ref<Process> process) {
    way.number(process.program.node);
    walk_all(process.threads);
    walk_all(process.holds);
    way.number(process.paused);
    way.span(process.skew);
    if (auto* origin = way.present(process.monotonic_origin)) way.moment(*origin);
    way.number(process.requests_begun);
    way.number(process.tokens_made);
  }

  void walk(Ref<Entry> entry) {
    way.text(entry.key);
    way.text(entry.value);
    if (auto* expires = way.present(entry.expires)) way.moment(*expires);
    walk(entry.writer);
    way.number(entry.awaited);
  }

  void walk(Ref<LaggingReplica> behind) {
    way.number(behind.replica);
    walk_all(behind.keys.entries);
  }

  void walk(Ref<Node> node) {
    walk_all(node.keys.entries);
    walk_all(node.lagging);
    way.span(node.skew);
  }

  void walk(Ref<Shop> shop) {
    way.number(shop.stock);
    walk_all(shop.orders);
    if (auto* fence = way.present(shop.fence)) way.number(*fence);
    if (auto* writer = way.present(shop.last_writer)) walk(*writer);
    walk_all(shop.up_to_date);
  }

  void walk(Ref<State> state) {
    way.number(state.phase);
    way.number(state.faults_left);
    walk_all(state.processes);
    walk_all(state.nodes);
    walk(state.shop);
    if (auto* turn = way.present(state.next_turn)) way.moment(*turn);
    way.number(state.newcomer_refused);
  }

  Way way;
};

}  // namespace

void pack(const State& state, Packed& packed) {
  packed.bytes.clear();
  packed.moments.clear();
  Layout<Writer>{Writer(packed)}.walk(state);
}

void unpack(std::string_view bytes, std::span<const Moment> moments, State& state) {
  Layout<Reader>{Reader(bytes, moments)}.walk(state);
}

}  // namespace locklab
