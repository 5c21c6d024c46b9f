#include <assert.h>

#include "support/util.h"
#include "tests/differential/generator/program.h"

#define BINARY(name, flags, weight)                                                                                    \
  { "ttt", "$r = " name " $f#0 $0, $1", flags, 0, weight, ROLE_PLAIN }
#define RISKY(name, flags, weight)                                                                                     \
  { "ttt", "$r = " name " $f#0 $0, $1", flags, FEATURE_RISKY, weight, ROLE_PLAIN }
#define COMPARE(name)                                                                                                  \
  { "ctt", "$r = icmp $f" name " #0 $0, $1", "samesign ", 0, 4, ROLE_PLAIN }
#define CAST(sorts, name, flags, features)                                                                             \
  { sorts, "$r = " name " $f#0 $0 to #r", flags, features, 4, ROLE_PLAIN }
#define CALL(sorts, name, args, features)                                                                              \
  { sorts, "$r = call #r @llvm." name "(" args ")", "", FEATURE_INTRINSIC | (features), 3, ROLE_PLAIN }
#define UNARY_CALL(name, flag) CALL("tt", name, "#0 $0" flag, 0)
#define BINARY_CALL(name) CALL("ttt", name, "#0 $0, #1 $1", 0)
#define REDUCE(name) CALL("iI", "vector.reduce." name, "#0 $0", FEATURE_VECTOR)
#define OVERFLOW(sorts, name, field)                                                                                   \
  {                                                                                                                    \
    sorts, "$r.s = call {#0, i1} @llvm." name ".with.overflow(#0 $0, #1 $1)\n$r = extractvalue {#0, i1} $r.s, " field, \
        "", FEATURE_INTRINSIC, 2, ROLE_PLAIN                                                                           \
  }
#define SHUFFLE(mask)                                                                                                  \
  { "III", "$r = shufflevector #0 $0, #1 $1, <2 x i32> <" mask ">", "", FEATURE_VECTOR, 4, ROLE_PLAIN }
#define MEMORY(sorts, text, features, weight)                                                                          \
  { sorts, text, "", FEATURE_MEMORY | (features), weight, ROLE_PLAIN }
#define STEP(sorts, text, weight)                                                                                      \
  { sorts, "$r = getelementptr $f" text, "inbounds nuw ", FEATURE_MEMORY | FEATURE_RISKY, weight, ROLE_PLAIN }
#define UPDATE(name)                                                                                                   \
  MEMORY("iip", "$r.v = $> #0 $0 to #m\n$r.m = atomicrmw " name " ptr $p, #m $r.v^u, align $s\n$r = $< #m $r.m to #r", \
         FEATURE_ATOMIC, 8)
#define ROUND_TRIP(cast, weight)                                                                                       \
  MEMORY("pp", "$r.i = " cast " ptr $0 to i64\n$r.j = add i64 $r.i, $n\n$r = inttoptr i64 $r.j to ptr",                \
         FEATURE_ADDRESS | FEATURE_RISKY, weight)
#define DISTANCE(cast)                                                                                                 \
  MEMORY("ipp",                                                                                                        \
         "$r.a = " cast " ptr $0 to i64\n$r.b = " cast                                                                 \
         " ptr $1 to i64\n$r.c = sub i64 $r.a, $r.b\n$r = $t i64 $r.c to #r",                                          \
         FEATURE_ADDRESS | FEATURE_RISKY, 12)
#define SELECTOR(type)                                                                                                 \
  {                                                                                                                    \
    "b",                                                                                                               \
        "$r.s = extractvalue {ptr, i32} $e, 1\n$r.t = call i32 @llvm.eh.typeid.for(ptr " type                          \
        ")\n$r = icmp eq i32 $r.s, $r.t",                                                                              \
        "", FEATURE_UNWIND, 0, ROLE_PLAIN                                                                              \
  }
/* The second row is the same call without its landing pad. */
#define INVOKE(sorts, call, features)                                                                                  \
  {sorts, "invoke " call " to label $b unwind label $a", "", FEATURE_UNWIND | (features), 0, ROLE_INVOKE}, {           \
    sorts, "call " call "\nbr i1 false, label $a, label $b", "", FEATURE_UNWIND | (features), 0, ROLE_IF               \
  }

/* Floats and machine vectors pass through integer slots. */
#define AS(type, operation) "$r.a = bitcast #0 $0 to " type "\n$r.b = bitcast #1 $1 to " type "\n" operation
#define THROUGH(type, operation) AS(type, "$r.c = " operation "\n$r = bitcast " type " $r.c to #r")
#define FLOAT(operation)                                                                                               \
  { "iii", THROUGH("#f", operation), "nnan ninf nsz ", FEATURE_FLOAT, 12, ROLE_PLAIN }
#define FLOAT_COMPARE(name)                                                                                            \
  { "bii", AS("#f", "$r = fcmp $f" name " #f $r.a, $r.b"), "nnan ninf ", FEATURE_FLOAT, 6, ROLE_PLAIN }
#define MACHINE(type, name)                                                                                            \
  {                                                                                                                    \
    "www", THROUGH(type, "call " type " @llvm." name "(" type " $r.a, " type " $r.b)"), "", FEATURE_TARGET, 12,        \
        ROLE_PLAIN                                                                                                     \
  }

const Form forms[] = {
    BINARY("add", "nuw nsw ", 16),
    BINARY("sub", "nuw nsw ", 12),
    BINARY("xor", "", 10),
    BINARY("or", "disjoint ", 10),
    BINARY("and", "", 12),
    BINARY("mul", "nuw nsw ", 8),
    RISKY("shl", "nuw nsw ", 8),
    RISKY("lshr", "exact ", 7),
    RISKY("ashr", "exact ", 6),
    RISKY("sdiv", "exact ", 3),
    RISKY("udiv", "exact ", 3),
    RISKY("urem", "", 3),
    RISKY("srem", "", 3),
    COMPARE("eq"),
    COMPARE("ne"),
    COMPARE("ule"),
    COMPARE("ult"),
    COMPARE("slt"),
    COMPARE("sle"),
    COMPARE("sge"),
    COMPARE("sgt"),
    COMPARE("ugt"),
    COMPARE("uge"),
    {"tctt", "$r = select #0 $0, #1 $1, #2 $2", "", 0, 20, ROLE_PLAIN},
    {"tbtt", "$r = select #0 $0, #1 $1, #2 $2", "", FEATURE_VECTOR, 4, ROLE_PLAIN},
    {"tt", "$r = freeze #0 $0", "", FEATURE_UNDEF, 24, ROLE_PLAIN},
    {"tt", "$r = bitcast #0 $0 to #r", "", 0, 0, ROLE_PLAIN},
    CAST("wi", "zext", "nneg ", 0),
    CAST("wi", "sext", "", 0),
    CAST("ib", "zext", "nneg ", 0),
    CAST("ib", "sext", "", 0),
    CAST("IB", "zext", "nneg ", FEATURE_VECTOR),
    CAST("IB", "sext", "", FEATURE_VECTOR),
    CAST("iw", "trunc", "nuw nsw ", 0),
    CAST("bi", "trunc", "nuw nsw ", 0),
    CAST("Iw", "bitcast", "", FEATURE_VECTOR),
    CAST("wI", "bitcast", "", FEATURE_VECTOR),
    {"iIi", "$r = extractelement #0 $0, #1 $1", "", FEATURE_VECTOR, 8, ROLE_PLAIN},
    {"IIib", "$r = insertelement #0 $0, #1 $1, #2 $2", "", FEATURE_VECTOR, 12, ROLE_PLAIN},
    SHUFFLE("i32 1, i32 0"),
    SHUFFLE("i32 0, i32 0"),
    SHUFFLE("i32 0, i32 3"),
    SHUFFLE("i32 poison, i32 3"),
    SHUFFLE("i32 2, i32 1"),

    BINARY_CALL("umin"),
    BINARY_CALL("smin"),
    BINARY_CALL("smax"),
    BINARY_CALL("umax"),
    BINARY_CALL("uadd.sat"),
    BINARY_CALL("sadd.sat"),
    BINARY_CALL("ssub.sat"),
    BINARY_CALL("usub.sat"),
    BINARY_CALL("ushl.sat"),
    BINARY_CALL("sshl.sat"),
    UNARY_CALL("abs", ", i1 false"),
    UNARY_CALL("abs", ", i1 true"),
    UNARY_CALL("ctlz", ", i1 false"),
    UNARY_CALL("ctlz", ", i1 true"),
    UNARY_CALL("cttz", ", i1 false"),
    UNARY_CALL("cttz", ", i1 true"),
    UNARY_CALL("ctpop", ""),
    UNARY_CALL("bitreverse", ""),
    CALL("tttt", "fshl", "#0 $0, #1 $1, #2 $2", 0),
    CALL("tttt", "fshr", "#0 $0, #1 $1, #2 $2", 0),
    CALL("iii", "scmp", "#0 $0, #1 $1", 0),
    CALL("iii", "ucmp", "#0 $0, #1 $1", 0),
    OVERFLOW("bii", "uadd", "1"),
    OVERFLOW("bii", "sadd", "1"),
    OVERFLOW("bii", "ssub", "1"),
    OVERFLOW("bii", "usub", "1"),
    OVERFLOW("bii", "umul", "1"),
    OVERFLOW("bii", "smul", "1"),
    OVERFLOW("iii", "uadd", "0"),
    OVERFLOW("iii", "ssub", "0"),
    OVERFLOW("iii", "smul", "0"),
    REDUCE("add"),
    REDUCE("xor"),
    REDUCE("or"),
    REDUCE("and"),
    REDUCE("mul"),
    REDUCE("umax"),
    REDUCE("smin"),
    {"-b", "call void @llvm.assume(i1 $0)", "", FEATURE_INTRINSIC | FEATURE_RISKY, 8, ROLE_PLAIN},

    MEMORY("ip", "$r.m = load ^v#m, ptr $p^l, align $s^a^m\n$r = $< #m $r.m to #r", 0, 90),
    MEMORY("ip", "$r.m = load i8, ptr $p^a\n$r = $u i8 $r.m to #r", 0, 8),
    MEMORY("ip", "$r.m = load #d, ptr $0, align 1^a\n$r.h = lshr #d $r.m, 8\n$r = trunc #d $r.h to #r", 0, 8),
    MEMORY("ip",
           "$r.w = load <2 x #m>, ptr $p, align $s^a^m\n$r.m = extractelement <2 x #m> $r.w, i32 0\n"
           "$r = $< #m $r.m to #r",
           FEATURE_RISKY, 2),
    MEMORY("-ip", "$r.m = $> #0 $0 to #m\nstore ^v#m $r.m, ptr $p^s, align $s^a", 0, 90),
    MEMORY("-ip", "$r.m = $d #0 $0 to i8\nstore i8 $r.m, ptr $p^a", 0, 8),
    MEMORY("-ip", "$r.m = sext #0 $0 to #d\nstore #d $r.m, ptr $1, align 1^a", 0, 8),
    MEMORY("-ip", "$r.m = $d #0 $0 to i8\ncall void @llvm.memset(ptr ^p$1, i8 $r.m, i64 $n, i1 false)^a", 0, 10),
    MEMORY("-ip", "call void @llvm.memset(ptr $1, i8 $n, #0 $0, i1 false)", FEATURE_RISKY, 4),
    MEMORY("-pp", "call void @llvm.memcpy(ptr ^p$0, ptr $1, i64 $n, i1 false)^a", 0, 10),
    MEMORY("-pp", "call void @llvm.memmove(ptr $0, ptr ^p$1, i64 $n, i1 false)^a", 0, 8),
    MEMORY("-ipp", "call void @llvm.memmove(ptr $1, ptr $2, #0 $0, i1 false)", FEATURE_RISKY, 3),
    /* Stores that write back what they have loaded. */
    MEMORY("-ip",
           "$r.m = $> #0 $0 to #m\n$r.o = load <2 x #m>, ptr $p, align $s\n"
           "$r.w = insertelement <2 x #m> $r.o, #m $r.m, i32 0\nstore <2 x #m> $r.w, ptr $p, align $s^a",
           FEATURE_RISKY, 1),
    MEMORY("-bip",
           "$r.m = $> #1 $1 to #m\n$r.o = load ^v#m, ptr $p^l, align $s\n$r.s = select i1 $0, #m $r.m, #m $r.o\n"
           "store ^v#m $r.s, ptr $p^s, align $s^a",
           0, 2),
    MEMORY("-p", "$r.o = load ^v#m, ptr $p^l, align $s\nstore ^v#m $r.o, ptr $p^s, align $s^a", 0, 2),

    STEP("pip", "#m, ptr $1, #0 $0", 10),
    STEP("pp", "#m, ptr $0, i64 -1", 3),
    STEP("pp", "#m, ptr $0, i64 1", 12),
    STEP("pp", "i8, ptr $0, i64 $n", 6),
    ROUND_TRIP("ptrtoint", 60),
    ROUND_TRIP("ptrtoaddr", 4),
    MEMORY("pbpp", "$r = select i1 $0, ptr $1, ptr $2", 0, 15),
    MEMORY("bpp", "$r.a = ptrtoint ptr $0 to i64\n$r.b = ptrtoint ptr $1 to i64\n$r = icmp eq i64 $r.a, $r.b",
           FEATURE_ADDRESS, 15),
    MEMORY("bpp", "$r = icmp eq ptr $0, $1", 0, 6),
    MEMORY("bpp", "$r = icmp ule ptr $0, $1", FEATURE_RISKY, 2),
    MEMORY("bpp", "$r = icmp ult ptr $0, $1", FEATURE_RISKY, 3),
    MEMORY("bp", "$r = icmp eq ptr $0, null", FEATURE_POINTER, 15),
    MEMORY("ip", "$r = ptrtoint ptr $p to #r", FEATURE_ADDRESS, 30),
    MEMORY("ip", "$r.a = ptrtoaddr ptr $p to i64\n$r = $t i64 $r.a to #r", FEATURE_ADDRESS, 15),
    DISTANCE("ptrtoint"),
    DISTANCE("ptrtoaddr"),
    MEMORY("-p", "$r.i = ptrtoint ptr $p to i64\ncall void @take(i64 $r.i)^f", FEATURE_ADDRESS, 50),
    MEMORY("-p", "$r.i = ptrtoaddr ptr $p to i64\ncall void @take(i64 $r.i)^f", FEATURE_ADDRESS, 15),

    MEMORY("-p", "store ^vptr $0, ptr @link^s, align 8", FEATURE_POINTER, 30),
    MEMORY("p", "$r = load ^vptr, ptr @link^l, align 8^n", FEATURE_POINTER | FEATURE_RISKY, 30),
    MEMORY("-", "call void @llvm.experimental.noalias.scope.decl(metadata !30)", FEATURE_SCOPE, 8),
    MEMORY("-", "call void @llvm.experimental.noalias.scope.decl(metadata !31)", FEATURE_SCOPE, 4),
    MEMORY("-", "fence^e", FEATURE_ATOMIC, 70),
    UPDATE("add"),
    UPDATE("xchg"),
    UPDATE("or"),
    MEMORY(
        "biip",
        "$r.a = $> #0 $0 to #m\n$r.b = $> #1 $1 to #m\n$r.c = cmpxchg ptr $p, #m $r.a, #m $r.b^u monotonic, align $s\n"
        "$r = extractvalue {#m, i1} $r.c, 1",
        FEATURE_ATOMIC, 10),

    MEMORY("-p", "call void @touch(ptr ^p$0)^f^c", FEATURE_CALL, 60),
    MEMORY("-", "call void @meddle()^f^c", FEATURE_CALL, 40),
    MEMORY("-pp", "call void @both(ptr ^p$0, ptr $1)^f^c", FEATURE_CALL | FEATURE_ATTRIBUTE, 15),
    MEMORY("pp", "$r = call ^Pptr @fetch(ptr ^q$0)^f^c", FEATURE_CALL | FEATURE_POINTER | FEATURE_RISKY, 25),
    MEMORY("ip", "$r = call ^I#r @peek(ptr ^p$0)^f^c", FEATURE_CALL, 12),
    {"-i", "call void @put(#0 ^i$0)^f", "", FEATURE_CALL, 40, ROLE_PLAIN},
    {"i", "$r = call ^I#r @get()^f", "", FEATURE_CALL, 20, ROLE_PLAIN},
    {"ii", "$r = call ^I#r @pure(#0 ^j$0)", "", FEATURE_CALL | FEATURE_RISKY, 8, ROLE_PLAIN},
    {"ii", "$r = call ^I#r @throws(#0 ^j$0)^f", "", FEATURE_UNWIND, 30, ROLE_PLAIN},

    MEMORY("p", "$r = call ptr @malloc(i64 32)", FEATURE_HEAP, 40),
    MEMORY("p", "$r = call ptr @calloc(i64 1, i64 32)", FEATURE_HEAP, 40),
    MEMORY("p", "$r = alloca [4 x #m], align 8", FEATURE_HEAP | FEATURE_RISKY, 40),
    MEMORY("-p", "call void @free(ptr $0)", FEATURE_HEAP | FEATURE_RISKY, 40),

    FLOAT("fadd $f#f $r.a, $r.b"),
    FLOAT("fsub $f#f $r.a, $r.b"),
    FLOAT("fmul $f#f $r.a, $r.b"),
    FLOAT("fdiv $f#f $r.a, $r.b"),
    FLOAT("fneg $f#f $r.a"),
    FLOAT("call $f#f @llvm.fabs(#f $r.a)"),
    FLOAT("call $f#f @llvm.copysign(#f $r.a, #f $r.b)"),
    FLOAT("call $f#f @llvm.minimum(#f $r.a, #f $r.b)"),
    FLOAT("call $f#f @llvm.maximum(#f $r.a, #f $r.b)"),
    FLOAT("call $f#f @llvm.floor(#f $r.a)"),
    FLOAT("call $f#f @llvm.trunc(#f $r.a)"),
    FLOAT("call $f#f @llvm.sqrt(#f $r.a)"),
    {"iii", THROUGH("#f", "uitofp #0 $0 to #f"), "", FEATURE_FLOAT, 4, ROLE_PLAIN},
    {"iii", THROUGH("#f", "sitofp #0 $0 to #f"), "", FEATURE_FLOAT, 8, ROLE_PLAIN},
    {"iii", AS("#f", "$r = fptosi #f $r.a to #r"), "", FEATURE_FLOAT, 8, ROLE_PLAIN},
    FLOAT_COMPARE("oeq"),
    FLOAT_COMPARE("ole"),
    FLOAT_COMPARE("olt"),
    FLOAT_COMPARE("ult"),
    FLOAT_COMPARE("uno"),
    MACHINE("<8 x i16>", "aarch64.neon.sqshl"),
    MACHINE("<8 x i16>", "aarch64.neon.uqshl"),
    MACHINE("<8 x i16>", "aarch64.neon.uqrshl"),
    MACHINE("<8 x i16>", "aarch64.neon.sqadd"),
    MACHINE("<8 x i16>", "aarch64.neon.urhadd"),
    MACHINE("<8 x i16>", "x86.sse2.pavg.w"),
    MACHINE("<8 x i16>", "x86.sse2.psrl.w"),
    MACHINE("<8 x i16>", "x86.sse2.psra.w"),

    {"-b", "br i1 $0, label $a, label $b", "", FEATURE_BRANCH, 0, ROLE_IF},
    {"-b", "br i1 $0, label $b, label $a", "", FEATURE_BRANCH, 0, ROLE_IF},
    {"-i", "switch #0 $0, label $b [#0 $k, label $a]", "", FEATURE_BRANCH, 0, ROLE_IF},
    {"-b", "br i1 $0, label $b, label $a", "", FEATURE_LOOP, 0, ROLE_EXIT},
    {"-b", "br i1 $0, label $a, label $b", "", FEATURE_LOOP, 0, ROLE_EXIT},
    {"-i", "$r = icmp ult #0 $i, $0\nbr i1 $r, label $a, label $b", "", FEATURE_LOOP, 0, ROLE_EXIT},
    {"-i", "$r = icmp ule #0 $i, $0\nbr i1 $r, label $a, label $b", "", FEATURE_LOOP, 0, ROLE_EXIT},
    {"b", "$r = icmp eq #i $i, $k", "", FEATURE_LOOP, 0, ROLE_PLAIN},
    INVOKE("-i", "void @raise(#0 ^i$0)^f", 0),
    INVOKE("-p", "void @touch(ptr ^p$0)^f", FEATURE_MEMORY),
    SELECTOR("@A"),
    SELECTOR("@B"),
    {"-", "else", "", FEATURE_BRANCH, 0, ROLE_ELSE},
    {"-", "loop", "", FEATURE_LOOP, 0, ROLE_LOOP},
    {"-", "end", "", 0, 0, ROLE_END},
    {"-r", "ret #0 $0", "", 0, 0, ROLE_LEAVE},
    {"-r", "unreachable", "", 0, 0, ROLE_LEAVE},
    {"-r", "resume {ptr, i32} $e", "", FEATURE_UNWIND, 0, ROLE_LEAVE},
};
const uint32_t form_count = COUNT_OF(forms);

uint32_t form_arg_count(const Form *form) { return (uint32_t)strlen(form->sorts) - 1; }

Sort statement_sort(const Program *program, const Statement *statement, uint32_t position) {
  char letter = statement->form->sorts[position];
  if (letter == 't') return statement->sort;
  if (letter == 'c') return statement->sort == SORT_INTS || statement->sort == SORT_BOOLS ? SORT_BOOLS : SORT_BOOL;
  if (letter == 'r') return program->ports[PORT_RESULT].sort;
  const char *letters = SORT_LETTERS;
  return (Sort)(strchr(letters, letter) - letters);
}

bool form_mentions(const Form *form, const char *text) { return form && strstr(form->text, text); }

const Form *form_with_text(const char *part, const char *sorts) {
  const Form *form = forms;
  while (strcmp(form->sorts, sorts) != 0 || !form_mentions(form, part)) {
    form++;
    assert(form < forms + form_count);
  }
  return form;
}

uint32_t program_arm_end(const Program *program, uint32_t at) {
  for (uint32_t depth = 0; at < program->count; at++) {
    const Form *form = program->statements[at].form;
    if (!form) continue;
    if (depth == 0 && (form->role == ROLE_ELSE || form->role == ROLE_END)) break;
    depth += role_opens(form->role);
    depth -= form->role == ROLE_END;
  }
  return at;
}

uint32_t program_opener(const Program *program, uint32_t at) {
  for (uint32_t depth = 0; at-- > 0;) {
    const Form *form = program->statements[at].form;
    if (!form) continue;
    if (depth == 0 && role_opens(form->role)) return at;
    depth += form->role == ROLE_END;
    depth -= role_opens(form->role);
  }
  return program->count;
}
