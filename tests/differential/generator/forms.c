#include <assert.h>

#include "support/util.h"
#include "tests/differential/generator/program.h"

#define BINARY(name, flags, weight)                                                                                    \
  { "ttt", "$r = " name " $f#0 $0, $1", flags, 0, weight, ROLE_PLAIN }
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
#define MEMORY(sorts, text, flags, weight)                                                                             \
  { sorts, text, flags, FEATURE_MEMORY, weight, ROLE_PLAIN }
#define HEAP(sorts, text, weight)                                                                                      \
  { sorts, text, "", FEATURE_MEMORY | FEATURE_CALL | FEATURE_HEAP, weight, ROLE_PLAIN }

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
    BINARY("shl", "nuw nsw ", 8),
    BINARY("lshr", "exact ", 7),
    BINARY("ashr", "exact ", 6),
    BINARY("sdiv", "exact ", 3),
    BINARY("udiv", "exact ", 3),
    BINARY("urem", "", 3),
    BINARY("srem", "", 3),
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
    {"-b", "call void @llvm.assume(i1 $0)", "", FEATURE_INTRINSIC, 8, ROLE_PLAIN},

    MEMORY("ip", "$r.m = load #m, ptr $0, !noundef !{}\n$r = $< #m $r.m to #r", "", 4),
    MEMORY("ip", "$r.m = load #m, ptr $0\n$r = $< #m $r.m to #r", "", 70),
    MEMORY("ip", "$r.m = load i8, ptr $0\n$r = $u i8 $r.m to #r", "", 12),
    MEMORY("ip", "$r.m = load #d, ptr $0, align 1\n$r.h = lshr #d $r.m, 8\n$r = trunc #d $r.h to #r", "", 12),
    MEMORY("-ip", "$r.m = $> #0 $0 to #m\nstore #m $r.m, ptr $1", "", 90),
    MEMORY("-ip", "$r.m = $d #0 $0 to i8\nstore i8 $r.m, ptr $1", "", 12),
    MEMORY("-ip", "$r.m = sext #0 $0 to #d\nstore #d $r.m, ptr $1, align 1", "", 12),
    MEMORY("-ip", "$r.m = $d #0 $0 to i8\ncall void @llvm.memset(ptr $1, i8 $r.m, i64 $n, i1 false)", "", 10),
    MEMORY("-ip", "call void @llvm.memset(ptr $1, i8 $n, #0 $0, i1 false)", "", 4),
    MEMORY("-pp", "call void @llvm.memcpy(ptr $0, ptr $1, i64 $n, i1 false)", "", 10),
    MEMORY("-pp", "call void @llvm.memmove(ptr $0, ptr $1, i64 $n, i1 false)", "", 8),
    MEMORY("-ipp", "call void @llvm.memmove(ptr $1, ptr $2, #0 $0, i1 false)", "", 3),
    MEMORY("pip", "$r = getelementptr $f#m, ptr $1, #0 $0", "inbounds nuw ", 20),
    MEMORY("pp", "$r = getelementptr $f#m, ptr $0, i64 1", "inbounds nuw ", 25),
    MEMORY("pp", "$r = getelementptr $fi8, ptr $0, i64 $n", "inbounds nuw ", 8),
    MEMORY("pp", "$r = getelementptr $f#m, ptr $0, i64 -1", "inbounds nuw ", 4),
    MEMORY("pbpp", "$r = select i1 $0, ptr $1, ptr $2", "", 15),
    MEMORY("bpp", "$r = icmp eq ptr $0, $1", "", 6),
    MEMORY("bpp", "$r = icmp ule ptr $0, $1", "", 2),
    MEMORY("bpp", "$r = icmp ult ptr $0, $1", "", 3),
    {"-p", "call void @touch(ptr $0)", "", FEATURE_MEMORY | FEATURE_CALL, 60, ROLE_PLAIN},
    {"-", "call void @meddle()", "", FEATURE_MEMORY | FEATURE_CALL, 60, ROLE_PLAIN},
    {"-i", "call void @put(#0 $f$0)", "noundef ", FEATURE_CALL, 50, ROLE_PLAIN},
    {"i", "$r = call #r @get()", "", FEATURE_CALL, 20, ROLE_PLAIN},

    HEAP("ip", "$r.m = load volatile #m, ptr $0\n$r = $< #m $r.m to #r", 8),
    HEAP("ip", "$r = call #r @peek(ptr $0)", 40),
    HEAP("ii", "$r = call #r @pure(#0 $0)", 40),
    HEAP("ii", "$r = call #r @throws(#0 $0)", 40),
    HEAP("ip", "$r = ptrtoint ptr $0 to #r", 8),
    HEAP("p", "$r = call ptr @malloc(i64 32)", 40),
    HEAP("p", "$r = call ptr @calloc(i64 1, i64 32)", 40),
    HEAP("p", "$r = alloca [4 x #m], align 8", 40),
    HEAP("-p", "call void @free(ptr $0)", 40),
    HEAP("-pp", "store ptr $0, ptr @link\ncall void @touch(ptr $1)", 40),
    HEAP("-p", "store ptr $0, ptr @link", 40),
    HEAP("p", "$r = load ptr, ptr @link", 40),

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
    {"-", "else", "", FEATURE_BRANCH, 0, ROLE_ELSE},
    {"-", "loop", "", FEATURE_LOOP, 0, ROLE_LOOP},
    {"-", "end", "", 0, 0, ROLE_END},
    {"-r", "ret #0 $0", "", 0, 0, ROLE_LEAVE},
    {"-r", "unreachable", "", 0, 0, ROLE_LEAVE},
};
const uint32_t form_count = COUNT_OF(forms);

uint32_t form_arg_count(const Form *form) { return (uint32_t)strlen(form->sorts) - 1; }

Sort statement_sort(const Program *program, const Statement *statement, uint32_t position) {
  char letter = statement->form->sorts[position];
  if (letter == 't') return statement->sort;
  if (letter == 'c') return statement->sort == SORT_INTS || statement->sort == SORT_BOOLS ? SORT_BOOLS : SORT_BOOL;
  if (letter == 'r') return program->result.sort;
  const char *letters = SORT_LETTERS;
  return (Sort)(strchr(letters, letter) - letters);
}

const Form *form_with_text(const char *start, const char *sorts) {
  const Form *form = forms;
  while (strcmp(form->sorts, sorts) != 0 || strncmp(form->text, start, strlen(start)) != 0) {
    form++;
    assert(form < forms + form_count);
  }
  return form;
}
