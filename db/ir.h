/* The IR of failures, as the entities of db/entities.h. A failure names a "source_root" and a "target_root".
 * An entity is stored only together with all that it reaches. The functions that write belong inside a transaction. */
#pragma once

#include "db/store.h"

void db_add_entities(Store *store, const json_t *run, json_t *entities);
/* Stores a text that has the symbol `name`, and gives its root as a JSON string. */
json_t *db_add_ir(Store *store, const json_t *run, const char *text, const char *name);
/* The same in SQL, for migrations: add_ir(text, name). */
void db_define_add_ir(Store *store);
/* Copies the IR of a failure, as far as `store` lacks it. */
void db_copy_ir(Store *store, const json_t *run, Store *from, const json_t *failure);

bool db_has_ir(Store *store, const json_t *failure);
/* Sets the failure's "source_ir" and "target_ir". */
void db_load_ir(Store *store, json_t *failure);
/* The same, but it leaves out a side that is longer. */
void db_load_short_ir(Store *store, json_t *failure, size_t most_bytes);

/* Drops the entities that only pruned runs have brought, and that no failure needs any more. */
void db_prune_ir(Store *store);
