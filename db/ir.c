#include "db/ir.h"

#include "db/entities.h"
#include "db/query.h"
#include "support/util.h"

static const struct { const char *root, *text; } sides[] = {{"source_root", "source_ir"}, {"target_root", "target_ir"}};

void db_add_entities(Store *store, const json_t *run, json_t *entities) {
  JSON_EACH (entity, entities) {
    sql_run(store, "INSERT OR IGNORE INTO piece VALUES (:piece, :text)", entity, NULL);
    sql_run(store,
            "INSERT INTO entity VALUES (:digest, :piece, :refs, coalesce(:run, 0))"
            " ON CONFLICT (digest) DO UPDATE SET run = excluded.run WHERE run < excluded.run",
            entity, run);
  }
}

json_t *db_add_ir(Store *store, const json_t *run, const char *text, const char *name) {
  if (!*text) return json_string("");
  Arena arena = {0};
  json_t *entities = json_array();
  json_t *root = json_string(entities_of_text(entities_split(&arena, text), name, entities));
  db_add_entities(store, run, entities);
  json_decref(entities);
  arena_free(&arena);
  return root;
}

static void add_ir_in_sql(sqlite3_context *call, int count, sqlite3_value **args) {
  (void)count;
  const char *text = (const char *)sqlite3_value_text(args[0]), *name = (const char *)sqlite3_value_text(args[1]);
  json_t *root = db_add_ir(sqlite3_user_data(call), NULL, text ? text : "", name ? name : "");
  sqlite3_result_text(call, json_string_value(root), -1, SQLITE_TRANSIENT);
  json_decref(root);
}

void db_define_add_ir(Store *store) {
  sqlite3_create_function(store->sqlite, "add_ir", 2, SQLITE_UTF8 | SQLITE_DIRECTONLY, store, add_ir_in_sql, NULL,
                          NULL);
}

static bool has_entity(Store *store, const char *digest) {
  json_t *parameters = json_pack("{ss}", "digest", digest);
  bool found = sql_number(store, "SELECT 1 FROM entity WHERE digest = :digest", parameters, NULL);
  json_decref(parameters);
  return found;
}

/* What the root reaches, the nearest first. With `known`, the search stops at what that store has. NULL if
 * their texts have more than `most_bytes`. */
static json_t *read_entities(Store *store, const char *root, Store *known, size_t most_bytes) {
  json_t *entities = json_array(), *seen = json_object(), *wanted = *root ? json_pack("[s]", root) : NULL;
  size_t bytes = 0;
  JSON_EACH (item, wanted) {
    const char *digest = json_is_string(item) ? json_string_value(item) : "";
    if (json_object_get(seen, digest) || (known && has_entity(known, digest))) continue;
    json_object_set_new(seen, digest, json_true());
    json_t *parameters = json_pack("{ss}", "digest", digest);
    json_t *entity = sql_row(store,
                             "SELECT entity.digest, piece, refs AS \"refs:json\", text"
                             " FROM entity JOIN piece ON piece.digest = piece WHERE entity.digest = :digest",
                             parameters);
    json_decref(parameters);
    if (!entity) store_fail(store, "the store is damaged: part of a failure's IR is missing");
    json_array_extend(wanted, json_object_get(entity, "refs"));
    bytes += json_string_length(json_object_get(entity, "text"));
    json_array_append_new(entities, entity);
    if (bytes > most_bytes) break;
  }
  json_decref(wanted);
  json_decref(seen);
  if (bytes <= most_bytes) return entities;
  json_decref(entities);
  return NULL;
}

void db_copy_ir(Store *store, const json_t *run, Store *from, const json_t *failure) {
  for (size_t i = 0; i < COUNT_OF(sides); i++) {
    json_t *entities = read_entities(from, json_text(failure, sides[i].root), store, SIZE_MAX);
    db_add_entities(store, run, entities);
    json_decref(entities);
  }
}

bool db_has_ir(Store *store, const json_t *failure) {
  for (size_t i = 0; i < COUNT_OF(sides); i++) {
    const char *root = json_text(failure, sides[i].root);
    if (*root && !has_entity(store, root)) return false;
  }
  return true;
}

void db_load_ir(Store *store, json_t *failure) { db_load_short_ir(store, failure, SIZE_MAX); }

void db_load_short_ir(Store *store, json_t *failure, size_t most_bytes) {
  for (size_t i = 0; i < COUNT_OF(sides); i++) {
    json_t *entities = read_entities(store, json_text(failure, sides[i].root), NULL, most_bytes);
    if (entities) json_object_set_new(failure, sides[i].text, entities_join(entities));
    json_decref(entities);
  }
}

/* What a run that is kept has brought stays: it may still be running, and its workers send each entity once. */
void db_prune_ir(Store *store) {
  sql_script(store, "WITH RECURSIVE needed (digest) AS ("
                    "  SELECT source_root FROM failure UNION SELECT target_root FROM failure"
                    "  UNION SELECT digest FROM entity WHERE run IN (SELECT id FROM run WHERE NOT pruned)"
                    "  UNION SELECT value FROM needed JOIN entity USING (digest), json_each(refs))"
                    " DELETE FROM entity WHERE digest NOT IN needed;"
                    "DELETE FROM piece WHERE digest NOT IN (SELECT piece FROM entity)");
}
