#include "validator/report/lli.h"

#include <stdlib.h>
#include <string.h>

#include "validator/work/record.h"

static bool is_numeric(const Type *type) {
  return !type->scalable && (type_scalar(type)->kind == TYPE_INT || type_scalar(type)->kind == TYPE_FLOAT);
}

static bool is_concrete(const char *value) {
  return *value && !strstr(value, "poison") && !strstr(value, "undef") && !strstr(value, "UB") &&
         !strstr(value, "never");
}

/* From "-1 (0xff)" or "true"; a float's bits are in its brackets. */
static const char *scalar_constant(Arena *arena, const Type *type, const char *value) {
  if (type->kind == TYPE_INT) return arena_printf(arena, "%s %.*s", type->text, (int)strcspn(value, " ,>"), value);
  const char *bits = strstr(value, "0x");
  return arena_printf(arena, "%s bitcast (i%u u%.*s to %s)", type->text, type->bits,
                      bits ? (int)strspn(bits, "x0123456789abcdefABCDEF") : 0, bits ? bits : "", type->text);
}

static void print_constant(FILE *out, Arena *arena, const Type *type, const char *value) {
  if (!is_numeric(type) || !is_concrete(value)) { /* the results do not depend on it */
    fprintf(out, "%s %s", type->text, is_concrete(value) ? "zeroinitializer" : "poison");
    return;
  }
  if (type->kind == TYPE_VECTOR) fprintf(out, "%s <", type->text);
  for (uint32_t lane = 0; lane < type->lane_count; lane++) {
    value += strspn(value, "<, ");
    fprintf(out, "%s%s", lane ? ", " : "", scalar_constant(arena, type_scalar(type), value));
    value += strcspn(value, ",");
  }
  if (type->kind == TYPE_VECTOR) fputc('>', out);
}

/* Prints each lane in hexadecimal, 64 bits at a time. */
static void print_result(FILE *out, const char *side, const Type *type) {
  uint32_t bits = type_scalar(type)->bits, words = (bits + 63) / 64;
  fprintf(out, "  %%%s.lanes = bitcast %s %%%s to <%u x i%u>\n", side, type->text, side, type->lane_count, bits);
  fprintf(out, "  call i32 (ptr, ...) @printf(ptr @text.%s)\n", side);
  for (uint32_t lane = 0; lane < type->lane_count; lane++) {
    fprintf(out, "  %%%s.%u = extractelement <%u x i%u> %%%s.lanes, i32 %u\n", side, lane, type->lane_count, bits, side,
            lane);
    for (uint32_t word = words; word-- > 0;) {
      const char *cast = bits < 64 ? "zext" : bits > 64 ? "trunc" : "bitcast";
      fprintf(out, "  %%%s.%u.%u = lshr i%u %%%s.%u, %u\n", side, lane, word, bits, side, lane, 64 * word);
      fprintf(out, "  %%%s.%u.%u.word = %s i%u %%%s.%u.%u to i64\n", side, lane, word, cast, bits, side, lane, word);
      fprintf(out, "  call i32 (ptr, ...) @printf(ptr @text.%s, i64 %%%s.%u.%u.word)\n",
              word + 1 == words ? "first" : "next", side, lane, word);
    }
  }
  fprintf(out, "  call i32 (ptr, ...) @printf(ptr @text.end)\n  %%%s.bits = bitcast %s %%%s to i%u\n", side, type->text,
          side, bits * type->lane_count);
}

static void print_main(FILE *out, Arena *arena, const Pair *pair, const json_t *inputs) {
  static const char *const sides[] = {"src", "tgt"};
  fputs("\n@text.src = private constant [8 x i8] c\"source:\\00\"\n"
        "@text.tgt = private constant [8 x i8] c\"target:\\00\"\n"
        "@text.first = private constant [8 x i8] c\" 0x%llx\\00\"\n"
        "@text.next = private constant [8 x i8] c\"%016llx\\00\"\n"
        "@text.end = private constant [2 x i8] c\"\\0A\\00\"\n\n"
        "define i32 @main() {\n",
        out);
  const Type *result = pair->functions[SIDE_SOURCE]->result;
  for (Side side = 0; side < SIDE_COUNT; side++) {
    const Function *function = pair->functions[side];
    fprintf(out, "  %%%s = call cc %u %s @%s(", sides[side], function->convention, result->text, sides[side]);
    for (uint32_t i = 0; i < function->param_count; i++) {
      if (i) fputs(", ", out);
      print_constant(out, arena, function->params[i].type, json_text(json_array_get(inputs, i), "value"));
    }
    fputs(")\n", out);
    print_result(out, sides[side], result);
  }
  fprintf(
      out,
      "  %%differ = icmp ne i%u %%src.bits, %%tgt.bits\n  %%status = zext i1 %%differ to i32\n  ret i32 %%status\n}\n",
      type_scalar(result)->bits * result->lane_count);
}

/* lli compiles for the machine that it runs on, unless the module names another. */
static const char *write_program(Arena *arena, const char *joined, const Pair *pair, const json_t *inputs) {
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  if (!out) _Exit(EXIT_OUT_OF_MEMORY);
  fputs("; Run this with lli. It prints both results, and exits with 1 if they differ.\n", out);
  for (char *rest = arena_strdup(arena, joined); rest;) {
    const char *line = strsep(&rest, "\n");
    if (strncmp(line, "target ", strlen("target ")) != 0) fprintf(out, "%s\n", line);
  }
  if (!strstr(joined, " @printf(")) fputs("declare i32 @printf(ptr, ...)\n", out);
  print_main(out, arena, pair, inputs);
  fclose(out);
  const char *program = arena_strdup(arena, text);
  free(text);
  return program;
}

static const char *obstacle_in_run(const json_t *counterexample) {
  const char *source = json_text(json_object_get(counterexample, "source"), "result");
  const char *target = json_text(json_object_get(counterexample, "target"), "result");
  if (!is_concrete(source) || !is_concrete(target) || strcmp(source, target) == 0)
    return "the failure is not a plain wrong value";
  if (json_array_size(json_object_get(counterexample, "memory")) ||
      json_array_size(json_object_get(counterexample, "environment")))
    return "the failure depends on memory or on other functions";
  JSON_EACH (input, json_object_get(counterexample, "inputs"))
    if (strstr(json_text(input, "value"), "undef")) return "the failure needs an undef input";
  return NULL;
}

const char *lli_program(Arena *arena, const json_t *failure, const char **obstacle) {
  const json_t *counterexample = json_object_get(failure, "counterexample");
  *obstacle = obstacle_in_run(counterexample);
  if (*obstacle) return NULL;
  const char *error, *program = NULL;
  const char *joined = ir_join(arena, record_ir(failure, SIDE_SOURCE), record_ir(failure, SIDE_TARGET));
  IrModule *module = joined ? ir_module_parse(arena, "", joined, strlen(joined), &error) : NULL;
  Unsupported why;
  const Pair *pair = module ? ir_import_pair(arena, *ir_module_find(module, "src"), *ir_module_find(module, "tgt"),
                                             (ImportOptions){.vscale = 1}, &why)
                            : NULL;
  if (!pair || strstr(joined, "@main"))
    *obstacle = "the two sides do not fit in one program";
  else if (!is_numeric(pair->functions[SIDE_SOURCE]->result) || pair->big_endian)
    *obstacle = "the result is not a number or a vector of numbers, in little-endian order";
  else
    program = write_program(arena, joined, pair, json_object_get(counterexample, "inputs"));
  ir_module_free(module);
  return program;
}
