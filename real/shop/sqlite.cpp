#include "real/shop/sqlite.hpp"

#include <sqlite3.h>

#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kSqliteFailed{"SQLite failed: {0}", "SQLite 出错：{0}"};

}  // namespace locklab::err

namespace locklab::real {
namespace {

sqlite3* open_in_memory() {
  sqlite3* database = nullptr;
  ensure(sqlite3_open(":memory:", &database) == SQLITE_OK, "a database in memory opens");
  return database;
}

Sqlite::Value column_value(sqlite3_stmt* statement, int column) {
  if (sqlite3_column_type(statement, column) == SQLITE_NULL) return {};
  if (sqlite3_column_type(statement, column) == SQLITE_INTEGER)
    return sqlite3_column_int64(statement, column);
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
  return std::string(bytes, sqlite3_column_bytes(statement, column));
}

}  // namespace

Sqlite::Sqlite(const char* schema) : database_(open_in_memory(), sqlite3_close) {
  require(sqlite3_exec(database_.get(), schema, nullptr, nullptr, nullptr));
}

void Sqlite::require(int status) const {
  if (status != SQLITE_OK && status != SQLITE_DONE)
    throw InputError(err::kSqliteFailed(sqlite3_errmsg(database_.get())));
}

Sqlite::Rows Sqlite::run(std::string_view sql, std::initializer_list<Value> values) {
  if (!prepared_.contains(sql)) {
    sqlite3_stmt* fresh = nullptr;
    require(sqlite3_prepare_v2(database_.get(), sql.data(), static_cast<int>(sql.size()), &fresh, nullptr));
    prepared_.try_emplace(sql, fresh, sqlite3_finalize);
  }
  sqlite3_stmt* statement = prepared_.at(sql).get();
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);
  for (int place = 1; const Value& value : values) {
    if (const auto* number = std::get_if<std::int64_t>(&value))
      require(sqlite3_bind_int64(statement, place, *number));
    if (const auto* text = std::get_if<std::string>(&value))
      require(sqlite3_bind_text(statement, place, text->data(), static_cast<int>(text->size()), nullptr));
    ++place;
  }
  Rows rows;
  int status = SQLITE_OK;
  while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
    rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement); ++column)
      rows.back().push_back(column_value(statement, column));
  }
  require(status);
  return rows;
}

std::string Sqlite::file() const {
  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> bytes(
      sqlite3_serialize(database_.get(), "main", &size, 0), sqlite3_free);
  ensure(bytes != nullptr, "a database fits in memory twice");
  return {reinterpret_cast<const char*>(bytes.get()), static_cast<std::size_t>(size)};
}

}  // namespace locklab::real
