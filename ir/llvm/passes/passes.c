#include "ir/llvm/passes/passes.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

#include "ir/llvm/compare/record.h"
#include "ir/llvm/passes/runner.h"
#include "ir/llvm/relation/copy.h"
#include "ir/llvm/relation/native_edit.h"
#include "support/hash.h"
#include "support/util.h"

/* Callees are inlined from the bottom up, so one step seldom goes deeper. With all that each function reaches, the
 * trace of a module would be quadratic. */
enum { CALLEE_DEPTH = 2 };

/* A function as it was last seen. */
typedef struct {
  const char *name;
  IrFingerprint code;
  uint64_t glance;
  IrSnapshot *snapshot;
  bool bodies;
  uint64_t epoch;
} Seen;

typedef struct {
  const char *pass;
  PassScope scope;
  bool on_several; /* functions, such as those of a cycle of calls */
  VEC(Seen *) functions;
} Running;

typedef struct {
  Arena *arena, scratch;
  const IrPassRun *run;
  LLVMModuleRef llvm;
  bool interprocedural;

  bool verifying, tracing;
  const char *breaker;
  const char *only;
  VEC(Running) running;
  Map seen;
  uint64_t epoch; /* it grows with every change; a snapshot of this epoch is up to date */
  IrSnapshot *whole;
  uint64_t whole_epoch;
  IrSteps steps;
} Session;

bool ir_has_passes(void) { return runner_run != NULL; }

static Seen *find_seen(Session *s, const char *name) {
  uint64_t hash = hash_text(name);
  Seen *seen;
  while ((seen = map_get_pointer(&s->seen, hash)) && strcmp(seen->name, name) != 0)
    hash++;
  if (seen) return seen;
  seen = ARENA_NEW(&s->scratch, Seen);
  seen->name = arena_strdup(s->arena, name);
  map_put_pointer(&s->scratch, &s->seen, hash, seen);
  return seen;
}

static IrSnapshot *new_snapshot(Session *s, LLVMModuleRef llvm, bool shared) {
  return arena_copy(s->arena, &(IrSnapshot){.llvm = llvm, .shared = shared}, sizeof(IrSnapshot));
}

static void drop_unless_listed(IrSnapshot *snapshot) {
  if (!snapshot || snapshot->is_listed || !snapshot->llvm) return;
  LLVMDisposeModule(snapshot->llvm);
  snapshot->llvm = NULL;
}

IrModule *ir_snapshot_open(Arena *arena, IrSnapshot *snapshot) {
  if (!snapshot->llvm) {
    IrInput input = ir_input_text("", snapshot->text);
    return ir_input_parse(arena, &input, &(const char *){NULL});
  }
  char *complaint = snapshot->is_verified ? NULL : native_verify(snapshot->llvm);
  snapshot->is_verified = !complaint;
  IrModule *module = complaint ? NULL : module_adopt(snapshot->llvm);
  if (module) module->owns = OWNS_NOTHING;
  free(complaint);
  return module;
}

/* Bodies are costly to copy, and these passes, which -O2 runs on each cycle, do not look into them. But functions
 * that call each other gain their attributes in one step, and a declaration could not answer for those. */
static bool needs_bodies(const Running *pass) {
  if (pass->on_several) return true;
  static const char *const without[] = {"function-attrs", "openmp-opt-cgscc", "coro-split", "coro-annotation-elide"};
  for (size_t i = 0; i < COUNT_OF(without); i++)
    if (strcmp(pass->pass, without[i]) == 0) return false;
  return pass->scope != PASS_ON_FUNCTION;
}

static void take_snapshot(Session *s, const Running *pass, Seen *seen, IrHandle function) {
  if (pass->scope == PASS_ON_MODULE && s->whole_epoch != s->epoch) {
    drop_unless_listed(s->whole);
    s->whole = new_snapshot(s, LLVMCloneModule(s->llvm), true);
    s->whole_epoch = s->epoch;
  }
  if (seen->snapshot && !seen->snapshot->shared) drop_unless_listed(seen->snapshot);
  seen->bodies = needs_bodies(pass);
  seen->epoch = s->epoch;
  uint32_t depth = !seen->bodies ? 0 : s->only ? UINT32_MAX : CALLEE_DEPTH;
  seen->snapshot = pass->scope == PASS_ON_MODULE
                       ? s->whole
                       : new_snapshot(s, module_extract(function, depth, s->only != NULL), false);
}

/* Whether the function differs from what was last seen. */
static bool look_again(IrModule *view, Symbol *symbol, Seen *seen) {
  const Record *code = record_code(view, symbol);
  bool changed = memcmp(&code->hash, &seen->code, sizeof code->hash) != 0;
  seen->code = code->hash;
  seen->glance = runner_glance(symbol->value);
  return changed;
}

static void watch(Session *s, IrModule *view, Running *pass, LLVMValueRef function) {
  if (LLVMIsDeclaration(function)) return;
  Symbol *symbol = module_symbol(view, function);
  if (s->only && strcmp(s->only, symbol->name) != 0) return;
  Seen *seen = find_seen(s, symbol->name);
  VEC_PUSH(&s->scratch, &pass->functions, seen);
  bool is_new = !seen->snapshot;
  if (is_new || (seen->epoch != s->epoch && runner_glance(function) != seen->glance)) look_again(view, symbol, seen);
  if (seen->epoch != s->epoch || seen->bodies != needs_bodies(pass) ||
      seen->snapshot->shared != (pass->scope == PASS_ON_MODULE))
    take_snapshot(s, pass, seen, symbol->handle);
  seen->snapshot->is_listed |= is_new;
  if (is_new)
    VEC_PUSH(s->arena, &s->steps, (IrStep){.function = seen->name, .pass = pass->pass, .after = seen->snapshot});
}

/* It may also be handed to a call of the function itself. */
static bool is_only_loaded_from(LLVMValueRef parameter) {
  for (LLVMUseRef use = LLVMGetFirstUse(parameter); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    bool is_handed_on = LLVMIsACallInst(user) && LLVMGetCalledValue(user) == LLVMGetParamParent(parameter);
    if (!is_handed_on && !LLVMIsALoadInst(user) && !(is_offset_from(use) && native_is_only_loaded(user))) return false;
  }
  return LLVMGetTypeKind(LLVMTypeOf(parameter)) == LLVMPointerTypeKind;
}

/* argpromotion changes a function together with all its callers, so it is traced as a pass on the module. That costs a
 * copy of the module, which is made only where the pass may do something. */
static bool may_promote_arguments(const char *pass, const LLVMValueRef *functions, size_t count) {
  for (size_t i = 0; i < count && strcmp(pass, "argpromotion") == 0; i++) {
    if (!symbol_is_internal(&(Symbol){.value = functions[i]})) continue;
    for (unsigned k = 0; k < LLVMCountParams(functions[i]); k++)
      if (is_only_loaded_from(LLVMGetParam(functions[i], k)) || attribute_named(functions[i], k + 1, "byval"))
        return true;
  }
  return false;
}

static void before(void *context, const char *name, PassScope scope, const LLVMValueRef *functions, size_t count) {
  Session *s = context;
  s->interprocedural |= scope != PASS_ON_FUNCTION;
  if (s->run->starting) s->run->starting(s->run->context, name);
  if (!s->tracing && !s->verifying) return;
  if (may_promote_arguments(name, functions, count)) {
    scope = PASS_ON_MODULE;
    count = 0;
  }
  Running pass = {.pass = arena_strdup(s->arena, name), .scope = scope, .on_several = count > 1};
  if (s->tracing) {
    IrModule *view = module_view(s->llvm);
    for (size_t i = 0; i < count; i++)
      watch(s, view, &pass, functions[i]);
    for (LLVMValueRef f = LLVMGetFirstFunction(s->llvm); f && scope == PASS_ON_MODULE; f = LLVMGetNextFunction(f))
      watch(s, view, &pass, f);
    module_close_view(view);
  }
  VEC_PUSH(&s->scratch, &s->running, pass);
}

static void note_changes(Session *s, const Running *pass, bool claims_change) {
  IrModule *view = module_view(s->llvm);
  uint64_t epoch = s->epoch;
  s->epoch += claims_change;
  VEC_EACH (entry, &pass->functions) {
    Seen *seen = *entry;
    LLVMValueRef function = LLVMGetNamedFunction(s->llvm, seen->name);
    if (!function || LLVMIsDeclaration(function)) continue;
    /* Some passes, such as infer-alignment, never claim a change. */
    if (!claims_change && runner_glance(function) == seen->glance) continue;
    Symbol *symbol = module_symbol(view, function);
    if (!look_again(view, symbol, seen)) {
      if (pass->scope == PASS_ON_FUNCTION) seen->epoch = s->epoch;
      continue;
    }
    s->epoch = epoch + 1;
    IrStep step = {seen->name, pass->pass, pass->scope != PASS_ON_FUNCTION, seen->snapshot, NULL};
    step.before->is_listed = true;
    take_snapshot(s, pass, seen, symbol->handle);
    step.after = seen->snapshot;
    step.after->is_listed = true;
    VEC_PUSH(s->arena, &s->steps, step);
  }
  module_close_view(view);
}

static void after(void *context, bool claims_change) {
  Session *s = context;
  if (!s->tracing && !s->verifying) return;
  Running pass = VEC_POP(&s->running);
  if (s->tracing) note_changes(s, &pass, claims_change);
  if (!s->verifying || s->breaker) return;
  char *complaint = native_verify(s->llvm);
  if (complaint) s->breaker = pass.pass;
  free(complaint);
}

IrPipeline ir_pipeline_without_fixpoint_check(Arena *arena, IrPipeline pipeline) {
  static const char name[] = "instcombine";
  if (pipeline.expansion) pipeline.passes = pipeline.expansion;
  const char *rest = pipeline.passes, *done = "";
  for (const char *found; (found = strstr(rest, name)); rest = found + strlen(name)) {
    bool alone = (found == pipeline.passes || strchr("(,", found[-1])) && strchr("),", found[strlen(name)]);
    done =
        arena_printf(arena, "%s%.*s%s%s", done, (int)(found - rest), rest, name, alone ? "<no-verify-fixpoint>" : "");
  }
  pipeline.passes = arena_printf(arena, "%s%s", done, rest);
  return pipeline;
}

/* Leaves the module and its context in `s->llvm`. Unnamed globals are named after their numbers, which may shift. */
static const char *run_passes(Session *s) {
  const char *error = NULL;
  IrModule *copy = ir_input_parse(s->arena, &s->run->input, &error);
  if (!copy) return error;
  for (Symbol *symbol = copy->symbols; symbol < copy->symbols + copy->symbol_count; symbol++) {
    size_t length;
    LLVMGetValueName2(symbol->value, &length);
    if (!length) LLVMSetValueName2(symbol->value, symbol->name, strlen(symbol->name));
  }
  s->llvm = copy->llvm;
  module_close_view(copy);
  if (s->tracing && !s->only) LLVMStripModuleDebugInfo(s->llvm);
  IrPipeline pipeline = ir_pipeline_without_fixpoint_check(&s->scratch, s->run->pipeline);
  char *problem = runner_run(s->llvm, &pipeline, &(PassHooks){s, before, after});
  arena_free(&s->scratch);
  return problem ? take_text(s->arena, problem) : NULL;
}

static const char *run_session(Session *s) {
  const IrPipeline *pipeline = &s->run->pipeline;
  char *problem = runner_set_flags(pipeline->flags, pipeline->flag_count);
  const char *error = problem ? take_text(s->arena, problem) : run_passes(s);
  if (pipeline->flag_count) runner_set_flags(NULL, 0);
  return error;
}

static void discard(const Session *s) {
  if (s->llvm) LLVMContextDispose(LLVMGetModuleContext(s->llvm));
}

IrPassResult ir_run_passes(Arena *arena, const IrPassRun *run) {
  Session s = {.arena = arena, .run = run};
  IrPassResult result = {.error = run_session(&s)};
  result.interprocedural = s.interprocedural;
  char *complaint = result.error ? NULL : native_verify(s.llvm);
  if (!result.error && !complaint) {
    result.module = module_adopt(s.llvm);
    return result;
  }
  discard(&s);
  if (!complaint) return result;
  complaint[strcspn(complaint, "\n")] = 0;
  result.error = take_text(arena, complaint);
  s = (Session){.arena = arena, .run = run, .verifying = true};
  run_session(&s);
  discard(&s);
  result.breaker = s.breaker ? s.breaker : run->pipeline.passes;
  return result;
}

IrTrace ir_trace_passes(Arena *arena, const IrPassRun *run, const char *only) {
  Session s = {.arena = arena, .run = run, .tracing = true, .only = only, .epoch = 1};
  run_session(&s);
  return (IrTrace){s.steps, s.llvm ? module_view(s.llvm) : NULL};
}
