/* Running SQL, for the files of db/. Parameters are named (":file") and come from the fields of `first`, or else of
 * `second`; either may be NULL. An absent field is NULL, and an array or an object is its JSON text.
 * `sql` is a constant, and each is prepared once. text(x) there is x made printable, or '' for NULL. */
#pragma once

#include <sqlite3.h>

#include "db/store.h"
#include "support/map.h"

struct Store {
  Arena arena;
  const char *path, *error;
  StoreMode mode;
  sqlite3 *sqlite;
  double patience, waiting_since; /* for a lock, in seconds */
  Map statements;                 /* by the address of their text */
};

void store_fail(Store *store, const char *format, ...) __attribute__((format(printf, 2, 3)));
void store_fail_from_sqlite(Store *store);
void store_add_functions(Store *store);

/* Several statements without parameters. */
void sql_script(Store *store, const char *sql);
/* Gives the number of rows that it changed. */
int64_t sql_run(Store *store, const char *sql, const json_t *first, const json_t *second);
/* The first column of the first row; 0 if there is none. */
int64_t sql_number(Store *store, const char *sql, const json_t *first, const json_t *second);

/* In a row, a NULL is absent, and a column named "NAME:json" is parsed into the field NAME. */
void sql_each(Store *store, const char *sql, const json_t *parameters, void (*visit)(void *context, json_t *row),
              void *context);
json_t *sql_rows(Store *store, const char *sql, const json_t *parameters);
json_t *sql_row(Store *store, const char *sql, const json_t *parameters); /* NULL if there is none */
