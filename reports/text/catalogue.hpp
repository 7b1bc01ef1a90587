// Designs as `list` and `show` print them.
#pragma once
#include <span>
#include <string>

#include "model/spec/catalogue.hpp"
#include "model/spec/design.hpp"
#include "model/support/language.hpp"
#include "reports/words/phrase.hpp"

namespace locklab {

struct ListedDesign {
  Design design;
  const BuiltIn* entry = nullptr;  // null for a user's file
};

Phrase group_heading(Group group);

// Of built-in designs, group by group.
std::string catalogue_text(std::span<const ListedDesign> designs, Language language);
std::string catalogue_json(std::span<const ListedDesign> designs);

// With its claims and its code. A claim that cannot be judged is an InputError.
std::string design_text(const ListedDesign& listed, Language language);
std::string design_json(const ListedDesign& listed);

}  // namespace locklab
