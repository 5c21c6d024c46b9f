#include "db/store.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "db/ir.h"
#include "db/query.h"
#include "support/clock.h"
#include "support/embed.h"
#include "support/signals.h"
#include "support/util.h"

enum { APPLICATION_ID = 0x49527661 /* "IRva" */, MILLISECONDS_BETWEEN_TRIES = 10 };

/* Script N takes a store from format N - 1 to format N. A script that has been released never changes. */
EMBED_TEXT(migration_1, "db/migrations/1.sql");
EMBED_TEXT(migration_2, "db/migrations/2.sql");
static const char *const migrations[] = {migration_1, migration_2};
enum { FORMAT = COUNT_OF(migrations) };

const char *store_error(const Store *store) { return store->error; }

void store_set_patience(Store *store, double seconds) { store->patience = seconds; }

static int wait_for_lock(void *context, int tries) {
  Store *store = context;
  if (!tries) store->waiting_since = clock_wall();
  if (signals_pending() || clock_wall() - store->waiting_since > store->patience) return 0;
  sqlite3_sleep(MILLISECONDS_BETWEEN_TRIES);
  return 1;
}

static bool may_create(const Store *store) { return store->mode == STORE_CREATE || store->mode == STORE_SHARED; }

void store_begin(Store *store) { sql_script(store, store->mode == STORE_READ ? "BEGIN" : "BEGIN IMMEDIATE"); }

bool store_commit(Store *store) {
  sql_script(store, "COMMIT");
  if (store->error && store->sqlite) sqlite3_exec(store->sqlite, "ROLLBACK", NULL, NULL, NULL);
  return !store->error;
}

/* A URI, so that no file's name has a meaning of its own, as ":memory:" would. */
static const char *file_uri(Store *store, const char *query) {
  sqlite3_str *uri = sqlite3_str_new(NULL);
  sqlite3_str_appendall(uri, *store->path == '/' ? "file:" : "file:./");
  for (const char *c = store->path; *c; c++)
    sqlite3_str_appendf(uri, "%%%02X", (unsigned char)*c);
  const char *text = arena_printf(&store->arena, "%s%s", sqlite3_str_value(uri), query);
  sqlite3_free(sqlite3_str_finish(uri));
  return text;
}

static void connect(Store *store) {
  struct stat file;
  bool exists = stat(store->path, &file) == 0;
  /* SQLite keeps its side files beside the file itself, wherever a link to it lies. */
  char resolved[PATH_MAX];
  const char *path = realpath(store->path, resolved) ? resolved : store->path;
  const char *folder = dirname(arena_strdup(&store->arena, path));
  if (!exists && (!may_create(store) || access(folder, W_OK) != 0))
    store_fail(store, "cannot open the store: %s", strerror(errno));
  if (exists && !S_ISREG(file.st_mode)) store_fail(store, "not an irvalidate store: it is not a regular file");
  /* The mode counts even for root, who may write anything. */
  bool read_only = exists && (!(file.st_mode & 0222) || access(store->path, W_OK) != 0 || access(folder, W_OK) != 0);
  if (read_only && store->mode != STORE_READ) store_fail(store, "the store is read-only");
  if (store->error) return;

  /* SQLite would otherwise want to make its side files even to read. */
  bool at_rest = read_only && access(arena_printf(&store->arena, "%s-wal", path), F_OK) != 0;
  int flags = SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX | (read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE) |
              (may_create(store) ? SQLITE_OPEN_CREATE : 0);
  if (sqlite3_open_v2(file_uri(store, at_rest ? "?immutable=1" : ""), &store->sqlite, flags, NULL) != SQLITE_OK) {
    store_fail_from_sqlite(store);
    return;
  }
  store_add_functions(store);
  sqlite3_busy_handler(store->sqlite, wait_for_lock, store);
}

/* 0 for a file that is to become a store. */
static int64_t read_format(Store *store) {
  json_t *header = sql_row(store,
                           "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) AS objects"
                           " FROM pragma_application_id, pragma_user_version",
                           NULL);
  int64_t application = json_int(header, "application_id"), format = json_int(header, "user_version");
  bool blank = !application && !format && !json_int(header, "objects");
  json_decref(header);
  if (blank && !may_create(store)) store_fail(store, "not an irvalidate store: it is empty");
  if (!blank && (application != APPLICATION_ID || format < 1))
    store_fail(store, "not an irvalidate store: it is another program's database");
  if (format > FORMAT)
    store_fail(store, "the store is of a newer format (%" PRId64 "; this irvalidate knows up to %d)", format, FORMAT);
  return format;
}

static void forget_statements(Store *store) {
  for (sqlite3_stmt *statement = NULL; store->sqlite && (statement = sqlite3_next_stmt(store->sqlite, NULL));)
    sqlite3_finalize(statement);
  store->statements = (Map){0};
}

/* From here on the store is a temporary copy, which SQLite deletes when it is closed. */
static void switch_to_copy(Store *store) {
  sqlite3 *original = store->sqlite;
  forget_statements(store);
  bool opened = sqlite3_open_v2("", &store->sqlite, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) == SQLITE_OK;
  sqlite3_backup *backup = opened ? sqlite3_backup_init(store->sqlite, "main", original, "main") : NULL;
  int copied = backup ? sqlite3_backup_step(backup, -1) : SQLITE_ERROR;
  sqlite3_backup_finish(backup);
  if (copied == SQLITE_DONE)
    store_add_functions(store);
  else
    store_fail(store, "cannot copy the store in order to read its older format: %s", sqlite3_errstr(copied));
  sqlite3_close(original);
}

static void migrate(Store *store) {
  if (read_format(store) == FORMAT || store->error) return;
  /* A reader changes nothing: the file may be read-only, or a shard that an older release goes on writing. */
  if (store->mode == STORE_READ) switch_to_copy(store);
  db_define_add_ir(store);
  sql_script(store, "BEGIN IMMEDIATE");
  for (int64_t format = read_format(store); format < FORMAT && !store->error;
       format++) /* another may have been first */
    sql_script(store, migrations[format]);
  sql_script(store, arena_printf(&store->arena, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                                 FORMAT));
  store_commit(store);
}

/* With a write-ahead log, readers and the writer never wait for each other. It needs shared memory, so it does not suit
 * shards and their merge, which lie on a network file system. Where the switch fails, because the file is in use, the
 * store works all the same, and the next writer tries again. */
static void choose_journal(Store *store) {
  bool shared =
      store->mode == STORE_SHARED ||
      sql_number(store, "SELECT 1 FROM run WHERE shard IS NOT NULL UNION ALL SELECT 1 FROM merged LIMIT 1", NULL, NULL);
  if (store->error) return;
  sqlite3_exec(store->sqlite, "PRAGMA cache_size = -32000", NULL, NULL, NULL);
  const char *journal =
      shared ? "PRAGMA journal_mode = DELETE" : "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL";
  sqlite3_exec(store->sqlite, journal, NULL, NULL, NULL);
}

Store *store_open(const char *path, StoreMode mode) { return store_open_within(path, mode, STORE_PATIENCE_SECONDS); }

Store *store_open_within(const char *path, StoreMode mode, double seconds) {
  Arena arena = {0};
  Store *store = ARENA_NEW(&arena, Store);
  store->path = arena_strdup(&arena, path);
  store->mode = mode;
  store->patience = seconds;
  store->arena = arena;
  signal(SIGXFSZ, SIG_IGN); /* a limit on files' sizes is then an error like a full disk */
  connect(store);
  migrate(store);
  if (mode != STORE_READ) choose_journal(store);
  return store;
}

void store_close(Store *store) {
  if (!store) return;
  forget_statements(store);
  sqlite3_close(store->sqlite);
  Arena arena = store->arena;
  arena_free(&arena);
}
