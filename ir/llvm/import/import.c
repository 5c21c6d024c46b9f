#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "ir/llvm/compare/comparison.h"
#include "ir/llvm/import/importer.h"
#include "ir/llvm/version.h"
#include "ir/llvm/whole.h"
#include "support/util.h"

_Noreturn void import_fail(Importer *im, const char *format, ...) {
  va_list args;
  va_start(args, format);
  *im->why = (Unsupported){arena_vprintf(im->arena, format, args), im->side, ""};
  va_end(args);
  const Inst *inst = im->inst;
  if (inst) {
    const Block *block = inst->parent;
    const char *name = *block->name ? arena_printf(im->arena, "%%%s", block->name)
                                    : arena_printf(im->arena, "number %u", block->index + 1);
    im->why->where = arena_printf(im->arena, "block %s, instruction %td", name, inst - block->insts + 1);
  }
  longjmp(*im->escape, 1);
}

void import_forget(Importer *im, const char *promise) {
  if (im->side == SIDE_TARGET) import_fail(im, "%s", promise);
  im->pair->forgotten = promise;
}

void import_descend(Importer *im) {
  if (++im->depth > LIMIT_NESTING) import_fail(im, "nesting past the limit of %d", LIMIT_NESTING);
}

void import_turn_to(Importer *im, Side side) {
  im->side = side;
  im->here = &im->sides[side];
}

/* A body that is run in place is compared with code that stands in the other side's function. So it has to be compiled
 * as that is: for the same machine, with the same instrumentation, and so on. */
static bool may_run_in_place(const Importer *im, LLVMValueRef callee) {
  const ImportSide *other = &im->sides[!im->side];
  if (other->module->runs_structors) return true;
  IrHandle body = {im->here->module, callee, NULL}, root = {other->module, other->root, NULL};
  return symbols_let_code_move(body, root) && (im->side == SIDE_SOURCE || symbols_let_code_move(root, body));
}

/* A callee that we cannot import stays a declaration. */
static void try_body(Importer *im, PendingBody body) {
  if (!may_run_in_place(im, body.llvm)) return;
  jmp_buf escape, *outer = im->escape;
  im->escape = &escape;
  if (setjmp(escape) == 0) import_body(im, body.llvm, body.function);
  im->escape = outer;
  im->depth = 0;
  im->inst = NULL;
}

/* Globals lead to more globals and bodies, and so do bodies. The nearest come first. */
static void import_reached(Importer *im) {
  uint32_t described = 0, tried[SIDE_COUNT] = {0}, size[SIDE_COUNT] = {0};
  for (bool more = true; more;) {
    while (described < im->globals.count)
      import_describe(im, described++);
    more = false;
    for (Side side = 0; side < SIDE_COUNT && im->options.bodies; side++) {
      import_turn_to(im, side);
      for (uint32_t end = im->here->bodies.count; tried[side] < end; tried[side]++) {
        PendingBody body = im->here->bodies.items[tried[side]];
        if (body.function->blocks || tried[side] > LIMIT_CALLEES || size[side] > LIMIT_CALLEE_INSTRUCTIONS) continue;
        try_body(im, body);
        size[side] += body.function->reg_count;
        more = true;
      }
    }
  }
}

static bool same_parameters(const Function *a, const Function *b) {
  if (a->param_count != b->param_count || a->variadic != b->variadic) return false;
  for (uint32_t i = 0; i < a->param_count; i++)
    if (a->params[i].type != b->params[i].type) return false;
  return true;
}

static void import_pair(Importer *im) {
  Pair *pair = im->pair;
  const char *triple = LLVMGetTarget(im->sides[SIDE_TARGET].module->llvm);
  import_turn_to(im, SIDE_TARGET);
  if (*triple && strcmp(triple, pair->triple) != 0) import_fail(im, "target triples that differ");
  uint32_t langref = im->options.langref;
  for (Side side = 0; side < SIDE_COUNT && !im->options.langref; side++)
    langref = max_u32(langref, ir_langref_of(im->sides[side].module));
  pair->follows_llvm_23 = langref >= LLVM_23;
  im->in_root = true;
  for (Side side = 0; side < SIDE_COUNT; side++) {
    import_turn_to(im, side);
    Function *function = import_declaration(im, im->here->root);
    pair->functions[side] = function;
    if (function->result != pair->functions[SIDE_SOURCE]->result) import_fail(im, CONSTRUCT_OTHER_RETURN_TYPE);
    if (!same_parameters(function, pair->functions[SIDE_SOURCE])) import_fail(im, CONSTRUCT_OTHER_PARAMETERS);
    import_body(im, im->here->root, function);
  }
  im->in_root = false;
  import_reached(im);
  const Global **globals = ARENA_ARRAY(im->arena, const Global *, im->globals.count);
  for (uint32_t i = 0; i < im->globals.count; i++) {
    const PendingGlobal *pending = &im->globals.items[i];
    GlobalSide *source = &pending->global->sides[SIDE_SOURCE];
    if (source->align < pending->merged_align) source->align = pending->merged_align;
    globals[i] = pending->global;
  }
  pair->globals = globals;
  pair->global_count = im->globals.count;
  if (!pair->pointer_bits) pair->pointer_bits = 8 * LLVMPointerSize(im->sides[SIDE_SOURCE].layout);
}

static bool attempt(Importer *im, void (*work)(Importer *im)) {
  jmp_buf escape;
  im->escape = &escape;
  if (setjmp(escape) != 0) return false;
  work(im);
  return true;
}

static uint32_t wchar_bytes(LLVMModuleRef module) {
  LLVMMetadataRef flag = LLVMGetModuleFlag(module, "wchar_size", strlen("wchar_size"));
  if (!flag || LLVMGetMetadataKind(flag) != LLVMConstantAsMetadataMetadataKind) return 0;
  LLVMValueRef size = LLVMGetOperand(LLVMMetadataAsValue(LLVMGetModuleContext(module), flag), 0);
  return LLVMIsAConstantInt(size) && LLVMGetIntTypeWidth(LLVMTypeOf(size)) == 32
             ? (uint32_t)LLVMConstIntGetZExtValue(size)
             : 0;
}

static const Pair *import(Importer *im, IrHandle source, IrHandle target, void (*work)(Importer *im)) {
  const IrHandle roots[SIDE_COUNT] = {source, target};
  for (Side side = 0; side < SIDE_COUNT; side++) {
    LLVMModuleRef llvm = roots[side].module->llvm;
    const char *other = LLVMGetDataLayoutStr(roots[!side].module->llvm);
    im->sides[side] = (ImportSide){
        .module = roots[side].module,
        .root = roots[side].function,
        .layout = LLVMGetModuleDataLayout(llvm),
        /* A copy, as a layout remembers the types that it was asked about, and these are of another context. */
        .other_layout = strcmp(other, LLVMGetDataLayoutStr(llvm)) != 0 ? LLVMCreateTargetData(other) : NULL};
  }
  im->pair = ARENA_NEW(im->arena, Pair);
  im->pair->big_endian = LLVMByteOrder(im->sides[SIDE_SOURCE].layout) == LLVMBigEndian;
  im->pair->triple = LLVMGetTarget(source.module->llvm);
  if (!*im->pair->triple) im->pair->triple = LLVMGetTarget(target.module->llvm);
  if (wchar_bytes(source.module->llvm) == wchar_bytes(target.module->llvm))
    im->pair->wchar_bytes = wchar_bytes(source.module->llvm);
  im->pair->vscale = im->options.vscale;
  bool imported = attempt(im, work);
  for (Side side = 0; side < SIDE_COUNT; side++)
    if (im->sides[side].other_layout) LLVMDisposeTargetData(im->sides[side].other_layout);
  return imported ? im->pair : NULL;
}

/* Whether it calls itself, and mentions neither function in any other way. */
static bool only_calls_itself(IrHandle function, IrHandle other) {
  return record_body(function.module, module_symbol(function.module, function.function))->calls_itself &&
         !ir_mentions(function, function.name) && !ir_mentions(function, other.name);
}

static bool is_used(IrHandle function) { return LLVMGetFirstUse(function.function) != NULL; }

const Pair *ir_import_pair(Arena *arena, IrHandle source, IrHandle target, ImportOptions options, Unsupported *why) {
  Importer im = {.arena = arena, .options = options, .why = why};
  im.roots_alias = is_used(source) && is_used(target) && strcmp(source.name, target.name) != 0 &&
                   only_calls_itself(source, target) && only_calls_itself(target, source);
  return import(&im, source, target, import_pair);
}

static void import_root_variables(Importer *im) {
  for (Side side = 0; side < SIDE_COUNT; side++) {
    import_turn_to(im, side);
    LLVMValueRef initializer = LLVMGetInitializer(im->here->root);
    im->variables[side].size = import_memory_type(im, LLVMTypeOf(initializer))->alloc_size;
    im->variables[side].initializer = import_initializer(im, initializer);
  }
  import_reached(im);
}

bool import_variables(Arena *arena, IrHandle source, IrHandle target, GlobalSide sides[SIDE_COUNT]) {
  Unsupported why;
  Importer im = {.arena = arena, .options = {.vscale = 1}, .why = &why, .variables = sides};
  return import(&im, source, target, import_root_variables);
}
