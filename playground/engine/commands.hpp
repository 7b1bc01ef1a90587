// What a page may ask of the engine (docs/playground.md). A request names its inputs as the command line
// does, as files in the current folder. Words come in both languages, and a page is a whole HTML file.
#pragma once
#include <nlohmann/json.hpp>

#include "model/trace/trace.hpp"
#include "reports/words/phrase.hpp"

namespace locklab::playground {

using Json = nlohmann::ordered_json;

// Sends the page a message while a request is at work.
void tell(const Json& message);

inline Json words(const Phrase& phrase) { return {{"en", phrase.en}, {"zh", phrase.zh}}; }
inline Language language_of(const Json& request) {
  return request.value("language", "") == "zh" ? Language::zh : Language::en;
}

// The name under which the page saves a run.
inline constexpr const char* kTraceName = "run.json";

// A mistake in a design begins with FILE:LINE. Any other gives 0.
int line_named_by(const Diagnostic& mistake, const std::string& file);
// The story of a run that ends in a mistake.
Json steps_json(const Trace& run);

// Each may throw an InputError.
Json answer_catalogue(const Json& request);
Json answer_read(const Json& request);
Json answer_inspect(const Json& request);

Json answer_check(const Json& request);
Json answer_test(const Json& request);
Json answer_report(const Json& request);
Json answer_review(const Json& request);
Json answer_explore(const Json& request);

Json answer_lab(const Json& request);
Json answer_class(const Json& request);
Json answer_grade(const Json& request);
Json answer_gradebook(const Json& request);

}  // namespace locklab::playground
