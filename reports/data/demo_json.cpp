#include "reports/data/demo_json.hpp"

#include <nlohmann/json.hpp>

#include "reports/data/result_json.hpp"
#include "reports/matrix/json.hpp"

namespace locklab {

std::string demo_json(const std::vector<Rung>& rungs, const Matrix* matrix, const RealStats& real) {
  nlohmann::ordered_json object{{"format", 1}, {"searches", nlohmann::ordered_json::array()}};
  for (const Rung& rung : rungs) {
    nlohmann::ordered_json& search = object["searches"].emplace_back(result_object(rung.result));
    if (!rung.page.empty()) search["page"] = rung.page;
  }
  if (matrix != nullptr) object["matrix"] = matrix_object(*matrix, true);
  object["real"] = real_object(real);
  return json_text(object);
}

}  // namespace locklab
