// Chooses, by searching, which failure of each design of a ladder is worth showing.
//
// It takes the mildest fault whose violation the next design mends. Failing that, it takes one that no
// earlier rung showed. It knows the order of the designs, and never their names.
#pragma once
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "sim/result.hpp"

namespace locklab::cli {

class Climb {
 public:
  using Search = std::function<Result(const Design&, const Scenario&)>;

  // `designs` must outlive it.
  Climb(std::span<const Design> designs, Search search) : designs_(designs), search_(std::move(search)) {}

  [[nodiscard]] bool done() const { return next_ == designs_.size(); }

  // The searches to show for the next design: the last rung's failure, if this design survives it, and then
  // its own. For a design that nothing breaks, that is a search under all the faults.
  std::vector<Result> step();

 private:
  struct Failure {
    std::optional<Fault> fault;
    Property property{};
    bool operator==(const Failure&) const = default;
  };

  std::optional<Failure> choose(std::size_t place);
  std::optional<Failure> mildest(std::size_t place, const std::function<bool(const Failure&)>& wanted);
  const std::vector<Property>& violated(std::size_t place, std::optional<Fault> fault);
  bool survives(std::size_t place, const Failure& failure);
  [[nodiscard]] Result search(std::size_t place, Faults faults, Properties properties) const;

  std::span<const Design> designs_;
  Search search_;
  std::size_t next_ = 0;
  std::vector<Failure> shown_;
  std::map<std::pair<std::size_t, std::optional<Fault>>, std::vector<Property>> violated_;
};

}  // namespace locklab::cli
