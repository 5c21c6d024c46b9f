/* The store: an SQLite file with the schema of db/migrations/. Only db/ includes SQLite's header or holds SQL.
 * Rows go in and out as JSON objects; the caller releases those that it is given.
 * The first error sticks: later calls do nothing, and the open transaction is rolled back. */
#pragma once

#include "support/json.h"

typedef struct Store Store;

enum { STORE_PATIENCE_SECONDS = 5 };

typedef enum {
  STORE_READ,
  STORE_UPDATE,
  STORE_CREATE, /* as STORE_UPDATE, but a missing or empty file becomes a store */
  STORE_SHARED, /* as STORE_CREATE, for a file that several hosts use in turn: it gets no write-ahead log */
} StoreMode;

/* Never NULL. A file that is not ours, or is of a newer format, is left untouched. An older format is migrated:
 * in place, or for STORE_READ in a temporary copy. */
Store *store_open(const char *path, StoreMode mode);
/* The same, with another patience than the usual few seconds. */
Store *store_open_within(const char *path, StoreMode mode, double seconds);
void store_close(Store *store);
/* "FILE: what is wrong", or NULL. */
const char *store_error(const Store *store);
/* How long to wait for another writer. A signal that is being held back (support/signals.h) ends the wait. */
void store_set_patience(Store *store, double seconds);

/* A transaction: one that writes, or in STORE_READ one that sees a single moment. */
void store_begin(Store *store);
bool store_commit(Store *store);
