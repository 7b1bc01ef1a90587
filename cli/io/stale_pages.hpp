// What an earlier grading left in a folder of marks.
#pragma once
#include <set>
#include <string>

namespace locklab::cli {

// Removes each counterexample of locklab's own, page and trace, unless its page is among `fresh`.
void remove_stale_pages(const std::string& folder, const std::set<std::string>& fresh);

}  // namespace locklab::cli
