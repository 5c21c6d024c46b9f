#include "validator/work/unit.h"

#include <ctype.h>
#include <string.h>

#include "ir/llvm/extract.h"
#include "support/affix.h"
#include "support/text.h"
#include "validator/work/related.h"
#include "validator/work/symbols.h"

IrModule *batch_read(Batch *batch, const char *path, const char **error) {
  IrModule *module = ir_module_read(&batch->arena, path, error);
  if (module) VEC_PUSH(&batch->arena, &batch->modules, module);
  return module;
}

IrModule *batch_parse(Batch *batch, const IrInput *input, const char **error) {
  IrModule *module = ir_input_parse(&batch->arena, input, error);
  if (module) VEC_PUSH(&batch->arena, &batch->modules, module);
  return module;
}

void batch_free(Batch *batch) {
  /* A module may live in the context of an earlier one. */
  while (batch->modules.count)
    ir_module_free(VEC_POP(&batch->modules));
  arena_free(&batch->arena);
  *batch = (Batch){0};
}

bool func_names(const char *option, const char *function) {
  Arena arena = {0};
  const char *wanted = text_utf8(&arena, option), *name = text_utf8(&arena, function);
  bool named = strcmp(wanted, name) == 0 || (*wanted == '@' && strcmp(wanted + 1, name) == 0);
  if (!named && strpbrk(wanted, "(:")) {
    const char *demangled = ir_demangle(&arena, function);
    named = demangled && strcmp(wanted, demangled) == 0;
  }
  arena_free(&arena);
  return named;
}

bool batch_wants(const Batch *batch, const char *function) {
  VEC_EACH (name, &batch->options->func)
    if (func_names(*name, function)) return true;
  return !batch->options->func.count;
}

static void note_alone(Batch *batch, const char *function, const char *file) {
  VEC_PUSH(&batch->arena, &batch->notes, arena_printf(&batch->arena, "@%s is defined only in %s", function, file));
}

static void add_pair(Batch *batch, IrHandle source, IrHandle target) {
  VEC_PUSH(&batch->arena, &batch->items, (Item){.name = source.name, .source = source, .target = target});
}

void batch_match_by_name(Batch *batch, IrModule *source, IrModule *target) {
  const Unit *unit = batch->unit;
  uint32_t count = 0;
  const IrHandle *functions = ir_module_functions(source, &count);
  for (uint32_t i = 0; i < count; i++) {
    if (!batch_wants(batch, functions[i].name)) continue;
    const IrHandle *twin = ir_module_find(target, functions[i].name);
    if (twin)
      add_pair(batch, functions[i], *twin);
    else if (!ir_defines(target, functions[i].name))
      note_alone(batch, functions[i].name, unit->file);
  }
  functions = ir_module_functions(target, &count);
  for (uint32_t i = 0; i < count; i++)
    if (batch_wants(batch, functions[i].name) && !ir_defines(source, functions[i].name))
      note_alone(batch, functions[i].name, unit->target_file ? unit->target_file : "the optimised module");
}

/* What follows "src" or "tgt" in @src, @src_X, @src.X or @srcN; NULL for a name that starts otherwise. */
static const char *pair_suffix(const char *name, const char *side) {
  return text_starts_with(name, side) ? name + strlen(side) : NULL;
}

void batch_match_by_suffix(Batch *batch, IrModule *module) {
  const char *src = batch->options->src_fn, *tgt = batch->options->tgt_fn;
  uint32_t count = 0;
  const IrHandle *functions = ir_module_functions(module, &count);
  for (uint32_t i = 0; i < count; i++) {
    const char *name = functions[i].name;
    bool is_source = pair_suffix(name, src);
    const char *suffix = pair_suffix(name, is_source ? src : tgt);
    if (!suffix) continue;
    const char *twin_name = arena_printf(&batch->arena, "%s%s", is_source ? tgt : src, suffix);
    if (!batch_wants(batch, is_source ? name : twin_name)) continue;
    const IrHandle *twin = ir_module_find(module, twin_name);
    if (!twin && !isalpha((unsigned char)*suffix)) /* a lone @srcline was never meant as half of a pair */
      VEC_PUSH(&batch->arena, &batch->notes,
               arena_printf(&batch->arena, "%s defines @%s but not @%s", batch->unit->file, name, twin_name));
    if (!twin || !is_source) continue;
    add_pair(batch, functions[i], *twin);
    batch_add_pair_violation(batch, &VEC_LAST(&batch->items));
  }
}

const char *unit_open_pair(Batch *batch, Outlet *outlet) {
  (void)outlet;
  const char *error = NULL;
  IrModule *source = batch_read(batch, batch->unit->file, &error);
  if (!source) return error;
  if (!batch->unit->target_file) {
    batch_match_by_suffix(batch, source);
    return NULL;
  }
  IrModule *target = batch_read(batch, batch->unit->target_file, &error);
  if (!target) return error;
  uint32_t defined;
  ir_module_functions(source, &defined);
  batch_match_by_name(batch, source, target);
  /* Files that share no definition are two programs, not one before and after. */
  bool related = batch->items.count || !defined || batch->options->func.count || ir_share_a_definition(source, target);
  if (related) batch_add_symbol_violations(batch, source, target, false);
  return NULL;
}

void item_check_pair(Arena *arena, Batch *batch, const Item *item, Outlet *outlet) {
  const Options *options = batch->options;
  RelatedTime time = {.seconds = options->timeout};
  RelatedResult checked = related_check(arena, batch, options, item->source, item->target, KNOWS_ALL, time);
  IrMadePair shown = checked.outside.source.function ? checked.outside : (IrMadePair){item->source, item->target};
  if (checked.is_related)
    checked.result.decided_by = arena_printf(arena, "%s" UNDER_THE_RELATION, checked.result.decided_by);
  outlet_send(outlet, (Finding){.result = checked.result, .source = shown.source, .target = shown.target});
}
