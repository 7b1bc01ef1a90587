// Joins lambdas into one visitor of a std::variant.
#pragma once

namespace locklab {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace locklab
