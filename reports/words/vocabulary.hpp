// Faults, properties, verdicts and the model's errors, for a reader of either language.
#pragma once
#include "reports/words/phrase.hpp"

namespace locklab {

// In English it is the name that flags and JSON have.
Phrase label(Fault fault);
Phrase label(Property property);
Phrase label(Verdict verdict);

// The label, with that name after its Chinese.
template <class Named>
Phrase term(Named named) {
  Phrase both = label(named);
  both.zh += "（" + both.en + "）";
  return both;
}

Phrase effect(Fault fault);
// When it is violated, in a sentence.
Phrase definition(Property property);
Phrase help(const SettingInfo& setting);

// With Chinese for any error of the model's own that it quotes. A server's errors stay as the server has
// them.
Phrase with_errors_translated(Phrase text);

}  // namespace locklab
