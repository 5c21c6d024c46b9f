#include "tests/oracle/oracle.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

void oracle_add(Oracle *o, OracleCase c) { VEC_PUSH(&o->box->arena, &o->cases, c); }

static void print_type(FILE *out, Shape shape, uint32_t lanes, const char *element, uint32_t bits) {
  if (lanes) fprintf(out, "<%s%u x ", shape.scalable ? "vscale x " : "", lanes);
  if (element)
    fputs(element, out);
  else
    fprintf(out, "i%u", bits);
  if (lanes) fputc('>', out);
}

static void print_field(FILE *out, char field, Shape shape, int64_t k) {
  const char *real = shape.bits == 16 ? "half" : shape.bits == 32 ? "float" : "double";
  switch (field) {
  case 'T': print_type(out, shape, shape.lanes, NULL, shape.bits); break;
  case 'E': print_type(out, shape, 0, NULL, shape.bits); break;
  case 'M': print_type(out, shape, shape.lanes, NULL, 1); break;
  case 'W': print_type(out, shape, shape.lanes, NULL, 2 * shape.bits); break;
  case 'N': print_type(out, shape, shape.lanes, NULL, shape.bits / 2); break;
  case 'H': print_type(out, shape, shape.lanes / 2, NULL, 2 * shape.bits); break;
  case 'F': print_type(out, shape, shape.lanes, real, 0); break;
  case 'w': fprintf(out, "%u", shape.bits); break;
  case 'n': fprintf(out, "%u", shape.lanes); break;
  case 'k': fprintf(out, "%" PRId64, k); break;
  default: fail_msg("no field $%c", field);
  }
}

const char *oracle_expand(Oracle *o, const char *text, Shape shape, int64_t k) {
  if (!text) return NULL;
  char *buffer;
  size_t size;
  FILE *out = open_memstream(&buffer, &size);
  bool in_scalar = false;
  for (; *text; text++) {
    if (text[0] == '$' && text[1] == '(') {
      if (shape.lanes) fprintf(out, "splat (i%u ", shape.bits);
      in_scalar = !shape.lanes;
      text++;
    } else if (*text == '$') {
      print_field(out, *++text, shape, k);
    } else if (*text == ')' && in_scalar) {
      in_scalar = false;
    } else {
      fputc(*text, out);
    }
  }
  fclose(out);
  const char *expanded = arena_strdup(&o->box->arena, buffer);
  free(buffer);
  return expanded;
}

void oracle_add_shaped(Oracle *o, OracleCase c, Shape shape, int64_t k) {
  c.result = oracle_expand(o, c.result, shape, k);
  c.params = oracle_expand(o, c.params, shape, k);
  c.body = oracle_expand(o, c.body, shape, k);
  c.poison = oracle_expand(o, c.poison, shape, k);
  c.ub = oracle_expand(o, c.ub, shape, k);
  oracle_add(o, c);
}

OracleCase oracle_call(Oracle *o, const char *name, const char *signature) {
  Arena *arena = &o->box->arena;
  const char *open = strchr(signature, '('), *end = strrchr(signature, ')'), *params = "", *operands = "";
  char input = 'a';
  for (const char *start = open + 1; start < end;) {
    const char *comma = strchr(start, ',');
    char *operand = arena_strndup(arena, start, (size_t)((comma ? comma : end) - start));
    if (!strchr(operand[0] == '<' ? strchr(operand, '>') : operand, ' ')) {
      operand = arena_printf(arena, "%s %%%c", operand, input++);
      params = arena_printf(arena, "%s%s%s", params, *params ? ", " : "", operand);
    }
    operands = arena_printf(arena, "%s%s%s", operands, *operands ? ", " : "", operand);
    start = comma ? comma + 2 : end;
  }
  const char *result = arena_strndup(arena, signature, (size_t)(open - signature));
  return (OracleCase){
      .result = result, .params = params, .body = arena_printf(arena, "%%r = call %s @%s(%s)", result, name, operands)};
}

void oracle_add_calls(Oracle *o, const char *prefix, const char *names, const char *signature, Shape shape, int64_t k) {
  for (size_t length; (length = strcspn(names, " ")); names += length + (names[length] == ' ')) {
    const char *name = arena_printf(&o->box->arena, "%s%.*s", prefix, (int)length, names);
    oracle_add_shaped(o, oracle_call(o, name, signature), shape, k);
  }
}

void oracle_assert_covers(const Oracle *o, const Intrinsic *table, const char *prefix) {
  uint32_t missing = 0;
  for (; table->name; table++) {
    const char *call = arena_printf(&o->box->arena, "@%s(", table->name);
    bool covered = strncmp(table->name, prefix, strlen(prefix)) != 0 || (table->approximate && o->only_exact);
    covered |= o->uncompilable && strstr(o->uncompilable, arena_printf(&o->box->arena, "%s ", table->name));
    for (uint32_t i = 0; i < o->cases.count && !covered; i++)
      covered = strstr(o->cases.items[i].body, call);
    if (!covered) print_error("no case calls %s\n", table->name);
    missing += !covered;
  }
  assert_int_equal(missing, 0);
}
