#include "db/store.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "db/query.h"
#include "support/embed.h"
#include "support/util.h"

enum { APPLICATION_ID = 0x49527661 /* "IRva" */, FIRST_PATIENCE_SECONDS = 5 };

/* Script N takes a store from format N - 1 to format N. A script that has been released never changes. */
EMBED_TEXT(migration_1, "db/migrations/1.sql");
EMBED_TEXT(migration_2, "db/migrations/2.sql");
static const char *const migrations[] = {migration_1, migration_2};
enum { FORMAT = COUNT_OF(migrations) };

const char *store_error(const Store *store) { return store->error; }

void store_set_patience(Store *store, int seconds) {
  if (!store->error) sqlite3_busy_timeout(store->sqlite, seconds * 1000);
}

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
  const char *folder = dirname(arena_strdup(&store->arena, store->path));
  if (!exists && (store->mode != STORE_CREATE || access(folder, W_OK) != 0))
    store_fail(store, "cannot open the store: %s", strerror(errno));
  if (exists && !S_ISREG(file.st_mode)) store_fail(store, "not an irvalidate store: it is not a regular file");
  /* The mode counts even for root, who may write anything. */
  bool read_only = exists && (!(file.st_mode & 0222) || access(store->path, W_OK) != 0 || access(folder, W_OK) != 0);
  if (read_only && store->mode != STORE_READ) store_fail(store, "the store is read-only");
  if (store->error) return;

  /* SQLite would otherwise want to make its side files even to read. */
  bool at_rest = read_only && access(arena_printf(&store->arena, "%s-wal", store->path), F_OK) != 0;
  int flags = SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX | (read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE) |
              (store->mode == STORE_CREATE ? SQLITE_OPEN_CREATE : 0);
  if (sqlite3_open_v2(file_uri(store, at_rest ? "?immutable=1" : ""), &store->sqlite, flags, NULL) != SQLITE_OK)
    store_fail_from_sqlite(store);
  else
    store_add_functions(store);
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
  if (blank && store->mode != STORE_CREATE) store_fail(store, "not an irvalidate store: it is empty");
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
  sql_script(store, "BEGIN IMMEDIATE");
  for (int64_t format = read_format(store); format < FORMAT && !store->error;
       format++) /* another may have been first */
    sql_script(store, migrations[format]);
  sql_script(store, arena_printf(&store->arena, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                                 FORMAT));
  store_commit(store);
}

Store *store_open(const char *path, StoreMode mode) {
  Arena arena = {0};
  Store *store = ARENA_NEW(&arena, Store);
  store->path = arena_strdup(&arena, path);
  store->mode = mode;
  store->arena = arena;
  signal(SIGXFSZ, SIG_IGN); /* a limit on files' sizes is then an error like a full disk */
  connect(store);
  store_set_patience(store, FIRST_PATIENCE_SECONDS);
  migrate(store);
  /* With a write-ahead log, readers and the writer never wait for each other. Where the switch fails, because the
   * file is in use, the store works all the same, and the next writer tries again. */
  if (mode != STORE_READ && !store->error)
    sqlite3_exec(store->sqlite, "PRAGMA cache_size = -32000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL",
                 NULL, NULL, NULL);
  return store;
}

void store_close(Store *store) {
  if (!store) return;
  forget_statements(store);
  sqlite3_close(store->sqlite);
  Arena arena = store->arena;
  arena_free(&arena);
}
