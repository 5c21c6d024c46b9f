#include "tests/oracle/native.h"

#include <stdio.h>

#define AARCH64_LAYOUT "-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128\"\n"
#define ARM_LAYOUT "-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64\"\n"
#define AARCH64_FEATURES "+v8.6a,+aes,+sha3,+fullfp16,+sve,+sve2,+sve2-aes,+bf16"
#define ARM_FEATURES "+v8.6a,+neon,+aes,+crc,+dotprod,+i8mm,+fullfp16,+dsp,+hwdiv-arm"

/* The programs have no C library: each writes its output and exits by system calls. */
static const char aarch64_start[] =
    "define void @_start() {\n call void @all()\n"
    " call i64 asm sideeffect \"svc 0\", \"={x0},{x8},{x0},{x1},{x2},~{memory}\"(i64 64, i64 1, ptr @out, i64 %zu)\n"
    " call void asm sideeffect \"svc 0\", \"{x8},{x0}\"(i64 93, i64 0)\n unreachable\n}\n";
static const char arm_start[] =
    "define void @_start() {\n call void @all()\n"
    " call i32 asm sideeffect \"svc 0\", \"={r0},{r7},{r0},{r1},{r2},~{memory}\"(i32 4, i32 1, ptr @out, i32 %zu)\n"
    " call void asm sideeffect \"svc 0\", \"{r7},{r0}\"(i32 1, i32 0)\n unreachable\n}\n";
static const char host_start[] = "declare i64 @write(i32, ptr, i64)\n"
                                 "define i32 @main() {\n call void @all()\n"
                                 " call i64 @write(i32 1, ptr @out, i64 %zu)\n ret i32 0\n}\n";

static const struct {
  const char *header, *start, *features, *link, *emulator;
} targets[] = {
    [ORACLE_HOST] =
        {"target triple = \"x86_64-unknown-linux-gnu\"\ntarget datalayout = \"e-i64:64-i128:128-f80:128\"\n",
         host_start, NULL, NULL, NULL},
    [ORACLE_AARCH64] = {"target triple = \"aarch64-linux-gnu\"\ntarget datalayout = \"e" AARCH64_LAYOUT, aarch64_start,
                        AARCH64_FEATURES, "", "qemu-aarch64 -cpu max,sve-default-vector-length=64"},
    [ORACLE_AARCH64_BE] = {"target triple = \"aarch64_be-linux-gnu\"\ntarget datalayout = \"E" AARCH64_LAYOUT,
                           aarch64_start, "+v8.6a,+aes,+sha3,+fullfp16", "", "qemu-aarch64_be -cpu max"},
    [ORACLE_ARM] = {"target triple = \"armv8a-linux-gnueabihf\"\ntarget datalayout = \"e" ARM_LAYOUT, arm_start,
                    ARM_FEATURES, "", "qemu-arm -cpu max"},
    [ORACLE_ARM_BE] = {"target triple = \"armebv8a-linux-gnueabihf\"\ntarget datalayout = \"E" ARM_LAYOUT, arm_start,
                       ARM_FEATURES, "--be8", "qemu-armeb -cpu max"},
};

const char *native_header(OracleTarget target) { return targets[target].header; }

size_t native_slot(const Type *lane) {
  size_t bytes = 1;
  while (8 * bytes < lane->bits)
    bytes *= 2;
  return bytes;
}

size_t native_size(const Type *type) {
  size_t size = 0;
  for (uint32_t i = 0; i < type->lane_count; i++)
    size += native_slot(type->lanes[i].type);
  return size;
}

/* The type with integers of `bits` for its lanes. */
static const char *with_lanes(Arena *arena, const Type *type, size_t bits) {
  if (type->kind != TYPE_VECTOR) return arena_printf(arena, "i%zu", bits);
  size_t count = type->scalable ? type->count / ORACLE_VSCALE : type->count;
  return arena_printf(arena, "<%s%zu x i%zu>", type->scalable ? "vscale x " : "", count, bits);
}

static void print_load(FILE *out, Arena *arena, const char *name, const Type *type, size_t offset) {
  size_t bits = type_scalar(type)->bits, slot = 8 * native_slot(type_scalar(type));
  const char *stored = with_lanes(arena, type, slot), *exact = with_lanes(arena, type, bits);
  fprintf(out, " %s.at = getelementptr i8, ptr %%.in, i32 %zu\n", name, offset);
  fprintf(out, " %s.slot = load %s, ptr %s.at, align 1\n", name, stored, name);
  fprintf(out, " %s.bits = %s %s %s.slot to %s\n", name, slot > bits ? "trunc" : "bitcast", stored, name, exact);
  fprintf(out, " %s = bitcast %s %s.bits to %s\n", name, exact, name, type->text);
}

/* `value` is written with its type, and has `bits` in each of the lanes of `type`. */
static void print_store(FILE *out, Arena *arena, const char *value, const Type *type, uint32_t bits, size_t offset) {
  size_t slot = 8 * native_slot(&(Type){.bits = bits});
  const char *stored = with_lanes(arena, type, slot), *exact = with_lanes(arena, type, bits);
  const char *name = arena_printf(arena, "%%.out%zu", offset);
  fprintf(out, " %s.bits = bitcast %s to %s\n", name, value, exact);
  fprintf(out, " %s.slot = %s %s %s.bits to %s\n", name, slot > bits ? "zext" : "bitcast", exact, name, stored);
  fprintf(out, " %s.at = getelementptr i8, ptr %%.out, i32 %zu\n", name, offset);
  fprintf(out, " store %s %s.slot, ptr %s.at, align 1\n", stored, name, name);
}

static void print_results(FILE *out, Arena *arena, const OracleCase *c, const Type *type) {
  size_t offset = 1 + type->lane_count;
  if (c->poison) {
    fprintf(out, "%s\n", c->poison);
    print_store(out, arena, arena_printf(arena, "%s %%p", with_lanes(arena, type, 1)), type, 1, 1);
  }
  /* A poison lane must not take its neighbours with it. */
  fprintf(out, " %%.r = freeze %s %%r\n", c->result);
  if (type->kind != TYPE_STRUCT) {
    print_store(out, arena, arena_printf(arena, "%s %%.r", c->result), type, type_scalar(type)->bits, offset);
    return;
  }
  for (uint32_t k = 0; k < type->count; k++) {
    const Type *field = type->fields[k];
    fprintf(out, " %%.r%u = extractvalue %s %%.r, %u\n", k, c->result, k);
    print_store(out, arena, arena_printf(arena, "%s %%.r%u", field->text, k), field, type_scalar(field)->bits, offset);
    offset += native_slot(type_scalar(field)) * (field->kind == TYPE_VECTOR ? field->count : 1);
  }
}

static void print_case(FILE *out, Arena *arena, const Placed *placed, uint32_t number) {
  const Function *function = placed->pair->functions[SIDE_SOURCE];
  const char *name = placed->text->params;
  fprintf(out, "define void @case%u(ptr %%.in, ptr %%.out) nounwind {\n", number);
  for (size_t k = 0, offset = 0; k < function->param_count; offset += native_size(function->params[k++].type)) {
    name = strchr(name + 1, '%');
    print_load(out, arena, arena_strndup(arena, name, strcspn(name, ",")), function->params[k].type, offset);
  }
  if (placed->text->ub)
    fprintf(out, "%s\n br i1 %%u, label %%.ub, label %%.run\n.ub:\n store i8 1, ptr %%.out\n ret void\n.run:\n",
            placed->text->ub);
  fprintf(out, "%s\n", placed->text->body);
  print_results(out, arena, placed->text, function->result);
  fputs(" ret void\n}\n", out);
}

static void print_driver(FILE *out, const Oracle *o, const Placed *placed) {
  fprintf(out,
          "define void @each(ptr %%case, i32 %%in, i32 %%in_size, i32 %%out, i32 %%out_size) noinline nounwind {\n"
          "entry:\n br label %%loop\n"
          "loop:\n %%n = phi i32 [0, %%entry], [%%n1, %%loop]\n"
          " %%i = phi i32 [%%in, %%entry], [%%i1, %%loop]\n %%o = phi i32 [%%out, %%entry], [%%o1, %%loop]\n"
          " %%from = getelementptr i8, ptr @in, i32 %%i\n %%to = getelementptr i8, ptr @out, i32 %%o\n"
          " call void %%case(ptr %%from, ptr %%to)\n"
          " %%n1 = add i32 %%n, 1\n %%i1 = add i32 %%i, %%in_size\n %%o1 = add i32 %%o, %%out_size\n"
          " %%more = icmp ult i32 %%n1, %u\n br i1 %%more, label %%loop, label %%done\n"
          "done:\n ret void\n}\n"
          "define void @all() noinline nounwind optnone {\n",
          o->inputs);
  for (uint32_t i = 0; i < o->cases.count; i++)
    fprintf(out, " call void @each(ptr @case%u, i32 %zu, i32 %zu, i32 %zu, i32 %zu)\n", i, placed[i].in,
            placed[i].in_size, placed[i].out, placed[i].out_size);
  fputs(" ret void\n}\n", out);
}

static const char *command(const Oracle *o) {
  if (o->target == ORACLE_HOST) return "lli -O0 -fast-isel=false real.ll";
  return arena_printf(&o->box->arena,
                      "llc -O0 -fast-isel=false -global-isel=false -mattr=%s -filetype=obj real.ll -o real.o && "
                      "ld.lld %s real.o -o real && %s real",
                      targets[o->target].features, targets[o->target].link, targets[o->target].emulator);
}

const uint8_t *native_run(const Oracle *o, const Placed *placed, const uint8_t *in, size_t in_size, size_t out_size) {
  Arena *arena = &o->box->arena;
  FILE *out = fopen(sandbox_path(o->box, "real.ll"), "w");
  assert_non_null(out);
  /* lli fills in the host's own layout. */
  fprintf(out, "%s%s\n", o->target == ORACLE_HOST ? "" : native_header(o->target), o->declarations);
  fprintf(out, "@out = global [%zu x i8] zeroinitializer\n@in = constant [%zu x i8] c\"", out_size, in_size);
  for (size_t i = 0; i < in_size; i++)
    fputs_unlocked((char[]){'\\', "0123456789abcdef"[in[i] >> 4], "0123456789abcdef"[in[i] & 15], 0}, out);
  fputs("\"\n", out);
  for (uint32_t i = 0; i < o->cases.count; i++)
    print_case(out, arena, &placed[i], i);
  print_driver(out, o, placed);
  fprintf(out, targets[o->target].start, out_size);
  fclose(out);

  const char *tools = "PATH=$(${LLVM_CONFIG:-llvm-config-22} --bindir):$PATH";
  assert_status(SHELL(o->box, arena_printf(arena, "%s; %s > real.out", tools, command(o))), 0);
  uint8_t *results = arena_alloc(arena, out_size);
  FILE *file = fopen(sandbox_path(o->box, "real.out"), "rb");
  assert_non_null(file);
  assert_int_equal(fread(results, 1, out_size, file), out_size);
  fclose(file);
  return results;
}
