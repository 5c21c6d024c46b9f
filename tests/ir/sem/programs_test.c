/* Seeded straight-line programs over overlapping pointers, against lli and a big-endian qemu. Each fills two buffers,
 * makes random accesses through constant, computed, selected and reloaded pointers, and returns both buffers. */
#include "support/util.h"
#include "tests/oracle/oracle.h"

enum { BUFFER_SIZE = 32, PROGRAMS = 40, STEPS = 9 };

static const struct {
  const char *text;
  uint32_t size;
} types[] = {{"i8", 1},       {"i16", 2},       {"i24", 3},       {"i32", 4},  {"i64", 8},
             {"<4 x i8>", 4}, {"<2 x i16>", 4}, {"<2 x i32>", 8}, {"i128", 16}};

typedef struct {
  Arena *arena;
  Random random;
  const char *text;
  uint32_t names;
  uint32_t align; /* of the pointers that are made next */
} Program;

#define EMIT(p, format, ...) ((p)->text = arena_printf((p)->arena, "%s" format "\n", (p)->text, __VA_ARGS__))

/* Emits an instruction and gives its name. */
#define DEFINE(p, format, ...) (EMIT(p, "%%v%u = " format, (p)->names, __VA_ARGS__), fresh_name(p))
static const char *fresh_name(Program *p) { return arena_printf(p->arena, "%%v%u", p->names++); }

/* A number up to `limit` that depends on the input, or a constant. */
static const char *number(Program *p, uint32_t limit) {
  if (random_below(&p->random, 2)) return arena_printf(p->arena, "%u", random_below(&p->random, limit + 1));
  const char *shifted = DEFINE(p, "lshr i32 %%n, %u", random_below(&p->random, 24));
  return DEFINE(p, "urem i32 %s, %u", shifted, limit + 1);
}

/* A pointer with `size` bytes after it, by way of a step forward and a step back. */
static const char *pointer_into(Program *p, const char *buffer, uint32_t size) {
  const char *steps = number(p, (BUFFER_SIZE - size) / p->align),
             *offset = DEFINE(p, "mul i32 %s, %u", steps, p->align);
  const char *there = DEFINE(p, "getelementptr inbounds i8, ptr %s, i32 %s", buffer, offset);
  switch (random_below(&p->random, 4)) {
  case 0: {
    const char *beyond = DEFINE(p, "getelementptr {i8, [3 x i16]}, ptr %s, i32 1, i32 1, i32 2", there);
    return DEFINE(p, "getelementptr i16, ptr %s, i64 -7", beyond);
  }
  case 1: EMIT(p, "store ptr %s, ptr %%slot", there); return DEFINE(p, "load %s, ptr %%slot", "ptr");
  default: return there;
  }
}

static const char *pointer(Program *p, uint32_t size) {
  uint32_t kind = random_below(&p->random, 4);
  if (kind) return pointer_into(p, kind == 1 ? "%y" : "%x", size);
  const char *first = pointer_into(p, "%x", size), *second = pointer_into(p, "%y", size);
  return DEFINE(p, "select i1 %%c, ptr %s, ptr %s", first, second);
}

/* Alignment lets a read rule out that it straddles a write. */
static const char *address(Program *p, uint32_t size) {
  p->align = min_u32(size & -size, 1u << random_below(&p->random, 6));
  const char *text = pointer(p, size);
  text = arena_printf(p->arena, "ptr %s, align %u", text, p->align);
  p->align = 1;
  return text;
}

static void move_value(Program *p) {
  uint32_t k = random_below(&p->random, COUNT_OF(types));
  const char *type = types[k].text, *from = address(p, types[k].size), *to = address(p, types[k].size);
  const char *loaded = DEFINE(p, "load %s, %s", type, from);
  const char *old = DEFINE(p, "load %s, %s", type, to);
  if (random_below(&p->random, 2)) loaded = DEFINE(p, "sub %s %s, %s", type, loaded, old);
  EMIT(p, "store %s %s, %s", type, loaded, to);
}

static void step(Program *p) {
  uint32_t kind = random_below(&p->random, 7), size = random_below(&p->random, 13);
  if (kind > 2) {
    move_value(p);
    return;
  }
  const char *length = number(p, size), *to = kind == 0 ? pointer_into(p, "%y", size) : pointer(p, size);
  const char *from = kind == 0 ? pointer_into(p, "%x", size) : pointer(p, size + 1);
  if (kind < 2) {
    EMIT(p, "call void @llvm.%s(ptr %s, ptr %s, i32 %s, i1 false)", kind ? "memmove" : "memcpy", to, from, length);
    return;
  }
  const char *byte = DEFINE(p, "load i8, ptr %s", from);
  EMIT(p, "call void @llvm.memset(ptr %s, i8 %s, i32 %s, i1 false)", to, byte, length);
}

static OracleCase program(Arena *arena, uint64_t seed) {
  Program p = {.arena = arena, .random = {seed}, .text = "", .align = 1};
  EMIT(&p, "; seed %u", (uint32_t)seed);
  EMIT(&p, "%%x = alloca [%u x i8], align 32\n%%y = alloca [%u x i8], align 32", BUFFER_SIZE, BUFFER_SIZE);
  EMIT(&p, "%s", "%slot = alloca ptr\nstore <4 x i64> %a, ptr %x\nstore <8 x i32> %b, ptr %y");
  for (uint32_t i = 0; i < STEPS; i++)
    step(&p);
  EMIT(&p, "%s",
       "%low = load <16 x i16>, ptr %x\n%high = load <16 x i16>, ptr %y\n"
       "%r = call <32 x i16> @llvm.vector.interleave2(<16 x i16> %low, <16 x i16> %high)");
  return (OracleCase){.result = "<32 x i16>", .params = "<4 x i64> %a, <8 x i32> %b, i32 %n, i1 %c", .body = p.text};
}

/* Programs under qemu have no C library. */
#define BYTE_LOOP(name, second, before, byte)                                                                          \
  "define void @" name "(ptr %to, " second ", i64 %n) {\nentry:\n" before " br label %test\n"                          \
  "test:\n %i = phi i64 [0, %entry], [%next, %body]\n %more = icmp ult i64 %i, %n\n"                                   \
  " br i1 %more, label %body, label %done\n"                                                                           \
  "body:\n" byte " %q = getelementptr i8, ptr %to, i64 %i\n store i8 %byte, ptr %q\n"                                  \
  " %next = add i64 %i, 1\n br label %test\ndone:\n ret void\n}\n"
#define COPIED(from) " %p = getelementptr i8, ptr " from ", i64 %i\n %byte = load i8, ptr %p\n"
static const char library[] = BYTE_LOOP("memset", "i32 %value", "", " %byte = trunc i32 %value to i8\n")
    BYTE_LOOP("memcpy", "ptr %from", "", COPIED("%from"))
        BYTE_LOOP("memmove", "ptr %from",
                  " %copy = alloca [32 x i8]\n call void @memcpy(ptr %copy, ptr %from, i64 %n)\n", COPIED("%copy"));

static void check_programs(Oracle *o, uint64_t first_seed) {
  o->inputs = 16;
  for (uint32_t i = 0; i < PROGRAMS; i++)
    oracle_add(o, program(&o->box->arena, first_seed + i));
  oracle_check(o);
}

static void little_endian(void **state) { check_programs(&(Oracle){.box = *state}, 0); }

static void big_endian(void **state) {
  check_programs(&(Oracle){.box = *state, .target = ORACLE_AARCH64_BE, .declarations = library}, PROGRAMS);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(little_endian), SANDBOX_TEST(big_endian)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
