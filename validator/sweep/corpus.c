#include "validator/sweep/corpus.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/affix.h"
#include "support/hash.h"
#include "support/map.h"
#include "support/text.h"
#include "support/util.h"

typedef struct {
  char *path;
  size_t root_length;
} LinkedFolder;

typedef struct {
  const Options *options;
  Shard shard;
  const char *(*open_single)(Batch *, Outlet *);
  Corpus *corpus;
  Arena scratch;
  Map seen;                /* the paths' hashes, since the operands may overlap */
  Map folders;             /* those that have been walked, by device and inode */
  VEC(LinkedFolder) links; /* they wait, so that a folder is filed under its own name where it has one */
  size_t root_length;      /* of the part of a path that the operand gave */
} CorpusWalk;

static const struct {
  const char *source, *target;
} halves[] = {{".src.ll", ".tgt.ll"}, {".before.ll", ".after.ll"}, {".src.bc", ".tgt.bc"}, {".before.bc", ".after.bc"}};

static const char *replace_end(Arena *arena, const char *text, const char *old, const char *new) {
  return arena_printf(arena, "%.*s%s", (int)(strlen(text) - strlen(old)), text, new);
}

/* "./a" and "a" are one file to the store. */
static const char *without_dots(const char *path) {
  while (strncmp(path, "./", 2) == 0 && path[strspn(path + 1, "/") + 1])
    path += strspn(path + 1, "/") + 1;
  return path;
}

/* A glob may match the whole path, or its end from any folder on. */
static bool matches(const Texts *globs, const char *path) {
  VEC_EACH (glob, globs)
    for (const char *end = path; end; end = strchr(end, '/') ? strchr(end, '/') + 1 : NULL)
      if (fnmatch(without_dots(*glob), end, FNM_LEADING_DIR) == 0) return true;
  return false;
}

static uint64_t hash_file(uint64_t hash, const char *path) {
  FILE *file = path ? fopen(path, "re") : NULL;
  if (!file) return hash;
  char buffer[BUFSIZ];
  for (size_t size = 0; (size = fread(buffer, 1, sizeof buffer, file));)
    hash = hash_bytes(hash, buffer, size);
  fclose(file);
  return hash;
}

static void add(CorpusWalk *walk, Unit unit) {
  uint64_t name = hash_text(unit.file + walk->root_length);
  unit.file = without_dots(unit.file);
  if (unit.target_file) unit.target_file = without_dots(unit.target_file);
  if (map_get(&walk->seen, hash_text(unit.file))) return;
  map_put(&walk->scratch, &walk->seen, hash_text(unit.file), 1);
  Corpus *corpus = walk->corpus;
  corpus->total++;
  if (walk->shard.count) corpus->digest += hash_file(hash_file(name, unit.file), unit.target_file);
  if (!walk->shard.count || name % walk->shard.count == walk->shard.index)
    VEC_PUSH(walk->options->arena, &corpus->units, unit);
}

/* Either half stands for the pair, so a half whose twin is missing is reported. */
static void add_file(CorpusWalk *walk, const char *path) {
  if (!text_ends_with(path, ".ll") && !text_ends_with(path, ".bc")) return;
  const Options *options = walk->options;
  Unit unit = {.file = arena_strdup(options->arena, path), .open = walk->open_single};
  for (size_t i = 0; i < COUNT_OF(halves) && !unit.target_file; i++) {
    if (text_ends_with(path, halves[i].source)) {
      unit.target_file = replace_end(options->arena, path, halves[i].source, halves[i].target);
    } else if (text_ends_with(path, halves[i].target)) {
      unit.target_file = unit.file;
      unit.file = replace_end(options->arena, path, halves[i].target, halves[i].source);
    }
  }
  if (unit.target_file) unit.open = unit_open_pair;
  if (matches(&options->exclude, unit.file) || matches(&options->exclude, unit.target_file)) return;
  if (!options->include.count || matches(&options->include, unit.file) || matches(&options->include, unit.target_file))
    add(walk, unit);
}

static const char *open_unreadable(Batch *batch, Outlet *outlet) {
  (void)outlet;
  return batch->unit->data;
}

static int by_name(const FTSENT **a, const FTSENT **b) { return strcmp((*a)->fts_name, (*b)->fts_name); }

static bool should_enter(CorpusWalk *walk, const FTSENT *folder) {
  if (matches(&walk->options->exclude, folder->fts_path)) return false;
  struct stat link;
  if (folder->fts_level > FTS_ROOTLEVEL && lstat(folder->fts_path, &link) == 0 && S_ISLNK(link.st_mode)) {
    LinkedFolder waiting = {arena_strdup(&walk->scratch, folder->fts_path), walk->root_length};
    VEC_PUSH(&walk->scratch, &walk->links, waiting);
    return false;
  }
  uint64_t key = hash_add(hash_mix(folder->fts_statp->st_dev), folder->fts_statp->st_ino);
  bool is_new = !map_get(&walk->folders, key);
  map_put(&walk->scratch, &walk->folders, key, 1);
  return is_new;
}

static bool walk_tree(CorpusWalk *walk, char *root) {
  Arena *arena = walk->options->arena;
  FTS *tree = fts_open((char *[]){root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
  if (!tree) return false;
  for (FTSENT *entry = NULL; (entry = fts_read(tree));) {
    if (entry->fts_info == FTS_D && !should_enter(walk, entry)) fts_set(tree, entry, FTS_SKIP);
    if (entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE || entry->fts_info == FTS_NS)
      add_file(walk, entry->fts_path);
    if (entry->fts_info == FTS_DNR)
      add(walk, (Unit){.file = arena_strdup(arena, entry->fts_path),
                       .open = open_unreadable,
                       .data = arena_printf(arena, "%s: %s", entry->fts_path, strerror(entry->fts_errno))});
  }
  fts_close(tree);
  return true;
}

static bool walk_operand(CorpusWalk *walk, const char *operand) {
  struct stat status;
  char *root = arena_strdup(&walk->scratch, operand);
  for (size_t length = strlen(root); length > 1 && root[length - 1] == '/'; length--)
    root[length - 1] = '\0';
  bool exists = stat(root, &status) == 0;
  if (exists) walk->root_length = S_ISDIR(status.st_mode) ? strlen(root) : (size_t)(basename(root) - root);
  if (exists && walk_tree(walk, root)) return true;
  complain("%s: %s", operand, strerror(errno));
  return false;
}

bool corpus_find(const Options *options, Shard shard, const char *(*open_single)(Batch *, Outlet *), Corpus *corpus) {
  *corpus = (Corpus){0};
  CorpusWalk walk = {.options = options, .shard = shard, .open_single = open_single, .corpus = corpus};
  bool found = true;
  VEC_EACH (operand, &options->operands)
    found &= walk_operand(&walk, *operand);
  for (uint32_t i = 0; i < walk.links.count; i++) {
    walk.root_length = walk.links.items[i].root_length;
    found &= walk_tree(&walk, walk.links.items[i].path);
  }
  arena_free(&walk.scratch);
  return found;
}
