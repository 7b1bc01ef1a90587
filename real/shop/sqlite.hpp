// A SQLite database in memory, with its statements kept prepared.
#pragma once
#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace locklab::real {

class Sqlite {
 public:
  using Value = std::variant<std::monostate, std::int64_t, std::string>;
  using Rows = std::vector<std::vector<Value>>;

  explicit Sqlite(const char* schema);

  // One statement, whose ?1, ?2 and so on are `values`. Its text must outlive this object.
  Rows run(std::string_view sql, std::initializer_list<Value> values = {});

  // The bytes of a database file.
  [[nodiscard]] std::string file() const;

 private:
  void require(int status) const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
  std::map<std::string_view, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> prepared_;
};

}  // namespace locklab::real
