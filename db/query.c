#include "db/query.h"

#include <stdlib.h>
#include <string.h>

#include "support/text.h"

void store_fail(Store *store, const char *format, ...) {
  if (store->error) return;
  va_list args;
  va_start(args, format);
  store->error = arena_printf(&store->arena, "%s: %s", store->path, arena_vprintf(&store->arena, format, args));
  va_end(args);
}

void store_fail_from_sqlite(Store *store) {
  int cause = sqlite3_system_errno(store->sqlite);
  switch (sqlite3_errcode(store->sqlite)) {
  case SQLITE_BUSY: store_fail(store, "the store is locked by another program"); break;
  case SQLITE_READONLY: store_fail(store, "the store is read-only"); break;
  case SQLITE_NOTADB: store_fail(store, "not an irvalidate store: it is not an SQLite database"); break;
  case SQLITE_CORRUPT: store_fail(store, "the store is damaged"); break;
  case SQLITE_FULL: store_fail(store, "the disk is full"); break;
  case SQLITE_CANTOPEN:
  case SQLITE_IOERR:
    store_fail(store, "cannot use the store: %s", cause ? strerror(cause) : sqlite3_errmsg(store->sqlite));
    break;
  default: store_fail(store, "%s", sqlite3_errmsg(store->sqlite));
  }
}

static void printable(sqlite3_context *call, int count, sqlite3_value **args) {
  (void)count;
  Arena arena = {0};
  const char *text = (const char *)sqlite3_value_text(args[0]);
  sqlite3_result_text(call, text_printable(&arena, text ? text : ""), -1, SQLITE_TRANSIENT);
  arena_free(&arena);
}

void store_add_functions(Store *store) {
  sqlite3_create_function(store->sqlite, "text", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, printable, NULL, NULL);
}

void sql_script(Store *store, const char *sql) {
  if (!store->error && sqlite3_exec(store->sqlite, sql, NULL, NULL, NULL) != SQLITE_OK) store_fail_from_sqlite(store);
}

static int bind(sqlite3_stmt *statement, int index, const json_t *value) {
  switch (value ? json_typeof(value) : JSON_NULL) {
  case JSON_NULL: return sqlite3_bind_null(statement, index);
  case JSON_TRUE:
  case JSON_FALSE: return sqlite3_bind_int(statement, index, json_is_true(value));
  case JSON_INTEGER: return sqlite3_bind_int64(statement, index, json_integer_value(value));
  case JSON_REAL: return sqlite3_bind_double(statement, index, json_real_value(value));
  case JSON_STRING: return sqlite3_bind_text(statement, index, json_string_value(value), -1, SQLITE_TRANSIENT);
  default:
    return sqlite3_bind_text(statement, index, json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(12)), -1, free);
  }
}

static sqlite3_stmt *prepare(Store *store, const char *sql, const json_t *first, const json_t *second) {
  if (store->error) return NULL;
  sqlite3_stmt *statement = map_get_pointer(&store->statements, (uintptr_t)sql);
  int code = statement ? SQLITE_OK : sqlite3_prepare_v2(store->sqlite, sql, -1, &statement, NULL);
  if (code == SQLITE_OK) map_put_pointer(&store->arena, &store->statements, (uintptr_t)sql, statement);
  for (int i = 1; code == SQLITE_OK && i <= sqlite3_bind_parameter_count(statement); i++) {
    const char *name = sqlite3_bind_parameter_name(statement, i) + 1;
    const json_t *value = json_object_get(first, name);
    code = bind(statement, i, value ? value : json_object_get(second, name));
  }
  if (code != SQLITE_OK) store_fail_from_sqlite(store);
  return store->error ? NULL : statement;
}

/* Whether there is a row. If not, the statement is ready for its next use. */
static bool step(Store *store, sqlite3_stmt *statement) {
  if (!statement) return false;
  int code = sqlite3_step(statement);
  if (code == SQLITE_ROW) return true;
  if (code != SQLITE_DONE) store_fail_from_sqlite(store);
  sqlite3_reset(statement);
  return false;
}

int64_t sql_number(Store *store, const char *sql, const json_t *first, const json_t *second) {
  sqlite3_stmt *statement = prepare(store, sql, first, second);
  if (!step(store, statement)) return 0;
  int64_t number = sqlite3_column_int64(statement, 0);
  while (step(store, statement)) {
  }
  return number;
}

int64_t sql_run(Store *store, const char *sql, const json_t *first, const json_t *second) {
  sql_number(store, sql, first, second);
  return store->error ? 0 : sqlite3_changes64(store->sqlite);
}

static json_t *read_row(sqlite3_stmt *statement) {
  json_t *row = json_object();
  for (int i = 0; i < sqlite3_column_count(statement); i++) {
    const char *name = sqlite3_column_name(statement, i);
    size_t length = strcspn(name, ":");
    int type = sqlite3_column_type(statement, i);
    if (type == SQLITE_NULL) continue;
    json_t *value = NULL;
    if (type == SQLITE_INTEGER)
      value = json_integer(sqlite3_column_int64(statement, i));
    else if (type == SQLITE_FLOAT)
      value = json_real(sqlite3_column_double(statement, i));
    else if (name[length])
      value = json_loads((const char *)sqlite3_column_text(statement, i), JSON_DECODE_ANY, NULL);
    else
      value = json_from_bytes((const char *)sqlite3_column_text(statement, i));
    json_object_setn_new(row, name, length, value);
  }
  return row;
}

void sql_each(Store *store, const char *sql, const json_t *parameters, void (*visit)(void *context, json_t *row),
              void *context) {
  sqlite3_stmt *statement = prepare(store, sql, parameters, NULL);
  while (step(store, statement)) {
    json_t *row = read_row(statement);
    visit(context, row);
    json_decref(row);
  }
}

static void append(void *rows, json_t *row) { json_array_append(rows, row); }

json_t *sql_rows(Store *store, const char *sql, const json_t *parameters) {
  json_t *rows = json_array();
  sql_each(store, sql, parameters, append, rows);
  return rows;
}

json_t *sql_row(Store *store, const char *sql, const json_t *parameters) {
  json_t *rows = sql_rows(store, sql, parameters), *row = json_incref(json_array_get(rows, 0));
  json_decref(rows);
  return row;
}
