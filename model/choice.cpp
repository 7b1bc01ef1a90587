#include "model/choice.hpp"

namespace locklab {

std::optional<MoveForm> form_of(Move move) {
  switch (move) {
    case Move::arrive:
      return MoveForm{.name = "arrive", .client = true, .thread = true};
    case Move::execute:
      return MoveForm{.name = "execute", .client = true, .thread = true};
    case Move::receive:
      return MoveForm{.name = "receive", .client = true, .thread = true};
    case Move::wake:
      return MoveForm{.name = "wake", .client = true, .thread = true};
    case Move::finish_work:
      return MoveForm{.name = "finish-work", .client = true, .thread = true};
    case Move::slow_work:
      return MoveForm{.name = "slow-work", .client = true, .thread = true};
    case Move::crash:
      return MoveForm{.name = "crash", .client = true};
    case Move::pause:
      return MoveForm{.name = "pause", .client = true};
    case Move::resume:
      return MoveForm{.name = "resume", .client = true};
    case Move::lag:
      return MoveForm{.name = "lag", .node = true, .replica = true};
    case Move::promote:
      return MoveForm{.name = "promote", .node = true, .replica = true};
    case Move::restart:
      return MoveForm{.name = "restart", .node = true};
    case Move::client_clock:
      return MoveForm{.name = "client-clock", .client = true, .amount = true};
    case Move::server_clock:
      return MoveForm{.name = "server-clock", .node = true, .amount = true};
    case Move::take_turns:
      return MoveForm{.name = "take-turns"};
    case Move::newcomer:
      return MoveForm{.name = "newcomer"};
  }
  return std::nullopt;
}

}  // namespace locklab
