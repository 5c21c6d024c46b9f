#include "validator/report/lli.h"

#include <stdlib.h>
#include <string.h>

#include "validator/work/record.h"

static bool is_numeric(const Type *type) {
  return !type->scalable && (type_scalar(type)->kind == TYPE_INT || type_scalar(type)->kind == TYPE_FLOAT);
}

static bool is_concrete(const char *value) {
  return *value && !strstr(value, "poison") && !strstr(value, "undef") && !strstr(value, "UB") &&
         !strstr(value, "never") && !strstr(value, "goes on");
}

typedef struct {
  FILE *out;
  Arena *arena;
  uint32_t values;
} Body;

/* Writes an instruction, and gives its name. */
__attribute__((format(printf, 2, 3))) static const char *emit(Body *body, const char *format, ...) {
  va_list args;
  va_start(args, format);
  const char *name = arena_printf(body->arena, "%%v%u", ++body->values);
  fprintf(body->out, "  %s = %s\n", name, arena_vprintf(body->arena, format, args));
  va_end(args);
  return name;
}

/* From "-1 (0xff)", "true", "0.1" or "nan(0x7fc00001)". A float's digits give it back when read as a double. */
static const char *build_lane(Body *body, const Type *type, const char *text) {
  if (!is_concrete(text)) return "poison";
  if (type->kind == TYPE_INT) return arena_strndup(body->arena, text, strcspn(text, " "));
  const char *bits = strstr(text, "0x");
  if (bits) return emit(body, "bitcast i%u u%.*s to %s", type->bits, (int)strcspn(bits, ")"), bits, type->text);
  union {
    double value;
    unsigned long long bits;
  } real = {strtod(text, NULL)};
  const char *constant = arena_printf(body->arena, "0x%016llX", real.bits);
  return type->bits == 64
             ? constant
             : emit(body, "%s double %s to %s", type->bits < 64 ? "fptrunc" : "fpext", constant, type->text);
}

static const char *build_input(Body *body, const Type *type, const char *text) {
  if (!is_numeric(type)) return "zeroinitializer"; /* nothing uses it */
  if (type->kind != TYPE_VECTOR) return build_lane(body, type, text);
  const char *vector = "poison";
  char *rest = arena_strdup(body->arena, text);
  for (uint32_t lane = 0; lane < type->lane_count && rest; lane++) {
    rest += strspn(rest, "< ");
    const char *element = build_lane(body, type->element, strsep(&rest, ",>"));
    vector = emit(body, "insertelement %s %s, %s %s, i32 %u", type->text, vector, type->element->text, element, lane);
  }
  return vector;
}

/* In hexadecimal, 64 bits at a time. */
static void print_lane(Body *body, const Type *type, const char *value) {
  uint32_t bits = type->bits;
  if (type->kind == TYPE_FLOAT) value = emit(body, "bitcast %s %s to i%u", type->text, value, bits);
  for (uint32_t low = (bits + 63) / 64 * 64; low;) {
    const char *form = low >= bits ? "first" : "next";
    low -= 64;
    const char *word = low ? emit(body, "lshr i%u %s, %u", bits, value, low) : value;
    if (bits != 64) word = emit(body, "%s i%u %s to i64", bits < 64 ? "zext" : "trunc", bits, word);
    emit(body, "call i32 (ptr, ...) @printf(ptr @text.%s, i64 %s)", form, word);
  }
}

/* Gives the result as one integer. */
static const char *print_result(Body *body, const char *side, const Type *type) {
  const char *value = arena_printf(body->arena, "%%%s", side);
  emit(body, "call i32 (ptr, ...) @printf(ptr @text.%s)", side);
  for (uint32_t lane = 0; lane < type->lane_count; lane++)
    print_lane(body, type_scalar(type),
               type->kind == TYPE_VECTOR ? emit(body, "extractelement %s %s, i32 %u", type->text, value, lane) : value);
  emit(body, "call i32 (ptr, ...) @printf(ptr @text.end)");
  if (type->kind == TYPE_INT) return value;
  return emit(body, "bitcast %s %s to i%u", type->text, value, type_scalar(type)->bits * type->lane_count);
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
  const Function *source = pair->functions[SIDE_SOURCE];
  const Type *result = source->result;
  Body body = {out, arena, 0};
  const char *arguments = "", *results[SIDE_COUNT];
  for (uint32_t i = 0; i < source->param_count; i++) {
    const Type *type = source->params[i].type;
    const char *value = build_input(&body, type, json_text(json_array_get(inputs, i), "value"));
    arguments = arena_printf(arena, "%s%s%s %s", arguments, i ? ", " : "", type->text, value);
  }
  for (Side side = 0; side < SIDE_COUNT; side++) {
    uint32_t convention = pair->functions[side]->convention;
    fprintf(out, "  %%%s = call %s%s @%s(%s)\n", sides[side],
            convention ? arena_printf(arena, "cc %u ", convention) : "", result->text, sides[side], arguments);
    results[side] = print_result(&body, sides[side], result);
  }
  const char *differ =
      emit(&body, "icmp ne i%u %s, %s", type_scalar(result)->bits * result->lane_count, results[0], results[1]);
  fprintf(out, "  ret i32 %s\n}\n", emit(&body, "zext i1 %s to i32", differ));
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
  JSON_EACH (block, json_object_get(counterexample, "memory"))
    if (json_array_size(json_object_get(block, "contents"))) return "the failure depends on memory";
  if (json_array_size(json_object_get(counterexample, "environment"))) return "the failure depends on other functions";
  JSON_EACH (input, json_object_get(counterexample, "inputs"))
    if (strstr(json_text(input, "value"), "undef") || strstr(json_text(input, "value"), "..."))
      return "an input is undef, or too long to be stored in full";
  return NULL;
}

static bool uses_only_numbers(const Function *function) {
  for (const Block *block = function->blocks; block < function->blocks + function->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      for (const Operand *const *op = inst->operands; op < inst->operands + inst->operand_count; op++)
        if ((*op)->kind == OPERAND_REGISTER && (*op)->reg < function->param_count && !is_numeric((*op)->type))
          return false;
  return is_numeric(function->result);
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
  else if (!uses_only_numbers(pair->functions[SIDE_SOURCE]) || !uses_only_numbers(pair->functions[SIDE_TARGET]))
    *obstacle = "the inputs and the result are not all numbers or vectors of numbers";
  else if (pair->big_endian)
    *obstacle = "the code is big-endian";
  else
    program = write_program(arena, joined, pair, json_object_get(counterexample, "inputs"));
  ir_module_free(module);
  return program;
}
