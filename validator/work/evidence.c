#include "validator/work/evidence.h"

#include "ir/llvm/extract.h"
#include "support/text.h"
#include "validator/work/diff.h"
#include "validator/work/identity.h"
#include "validator/work/record.h"
#include "validator/work/signature.h"

/* One function's extract is usually far smaller than its module, so the first few failures get their own. */
enum { FAILURES_EXTRACTED_ALONE = 2 };

static const char *const text_fields[SIDE_COUNT] = {"source_ir", "target_ir"};
static const char *const root_fields[SIDE_COUNT] = {"source_root", "target_root"};

/* The symbol that fails, on each side. */
typedef struct {
  IrModule *modules[SIDE_COUNT];
  const char *names[SIDE_COUNT];
} FailingSymbol;

void evidence_cache_free(EvidenceCache *cache) {
  for (Side side = 0; side < SIDE_COUNT; side++)
    ir_module_free(cache->extracts[side]);
  arena_free(&cache->arena);
  *cache = (EvidenceCache){0};
}

bool evidence_is_printed(const Options *options, const json_t *record) {
  return *json_text(record, "pass") && (options->json || options->verbose);
}

static void add_text(Arena *arena, json_t *record, const FailingSymbol *symbol) {
  for (Side side = 0; side < SIDE_COUNT; side++)
    json_set_text(record, text_fields[side],
                  ir_extract_symbol(arena, symbol->modules[side], symbol->names[side], symbol->modules[!side]));
}

/* Whether the cache has all of both modules. */
static bool extract_all(Arena *arena, EvidenceCache *cache, IrModule *const modules[SIDE_COUNT]) {
  uint64_t source = ir_module_serial(modules[SIDE_SOURCE]), target = ir_module_serial(modules[SIDE_TARGET]);
  if (cache->serials[SIDE_SOURCE] != source || cache->serials[SIDE_TARGET] != target) {
    evidence_cache_free(cache);
    *cache = (EvidenceCache){.serials = {source, target}};
  }
  if (cache->failures++ == FAILURES_EXTRACTED_ALONE) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
      const char *text = ir_extract_all(arena, modules[side], modules[!side]);
      cache->extracts[side] = failure_parse_ir(text);
      cache->graphs[side] = entities_split(&cache->arena, text);
    }
  }
  return cache->extracts[SIDE_SOURCE] && cache->extracts[SIDE_TARGET];
}

static void add_entities(Arena *arena, json_t *record, const FailingSymbol *symbol, EvidenceCache *cache) {
  json_t *entities = json_array();
  for (Side side = 0; side < SIDE_COUNT; side++) {
    const char *root = entities_of_symbol(cache->graphs[side], text_utf8(arena, symbol->names[side]), entities);
    json_object_set_new(record, root_fields[side], json_string(root ? root : ""));
  }
  json_object_set_new(record, "entities", entities);
  failure_identify_in(record, cache->extracts);
}

static FailingSymbol describe_functions(Arena *arena, json_t *record, const Finding *finding) {
  const char *before = ir_function_text(arena, finding->source), *after = ir_function_text(arena, finding->target);
  json_set_text(record, "signature",
                failure_signature(arena, json_text(record, "reason"), json_text(record, "pass"), before, after));
  json_set_text(record, "source_function", finding->source.name);
  json_set_text(record, "target_function", finding->target.name);
  json_object_set_new(json_object_get(record, "counterexample"), "diff", diff_of_functions(before, after));
  return (FailingSymbol){{finding->source.module, finding->target.module},
                         {finding->source.name, finding->target.name}};
}

/* A file with @src and @tgt is both ends. */
static FailingSymbol describe_symbol(Arena *arena, json_t *record, const Batch *batch, const Finding *finding) {
  json_set_text(record, "signature",
                failure_signature(arena, json_text(record, "reason"), json_text(record, "pass"), "", ""));
  FailingSymbol symbol = {.names = {finding->function, finding->function}};
  for (Side side = 0; side < SIDE_COUNT && batch->modules.count; side++)
    symbol.modules[side] = batch->ends[side] ? batch->ends[side] : batch->modules.items[0];
  return symbol;
}

void evidence_add(json_t *record, const Batch *batch, const Finding *finding, EvidenceCache *cache) {
  Arena arena = {0};
  bool has_code = finding->source.function && finding->target.function;
  FailingSymbol symbol =
      has_code ? describe_functions(&arena, record, finding) : describe_symbol(&arena, record, batch, finding);
  bool printed = evidence_is_printed(batch->options, record), stored = !batch->options->no_db;
  if (symbol.modules[SIDE_SOURCE]) {
    bool shared = stored && cache && extract_all(&arena, cache, symbol.modules);
    if (shared) add_entities(&arena, record, &symbol, cache);
    if (printed || (stored && !shared) || (finding->pass && !cache)) add_text(&arena, record, &symbol);
  }
  arena_free(&arena);
}
