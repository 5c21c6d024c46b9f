/* The ways to make a program simpler. The same step is taken on both sides of a pair, whose statements keep their
 * places. The steps that remove most come first. */
#include "tests/differential/generator/program.h"

typedef enum { STEP_REMOVE_REGION, STEP_REMOVE, STEP_PLAIN, STEP_KINDS } StepKind;

static uint32_t region_end(const Program *program, uint32_t opener) {
  uint32_t end = program_arm_end(program, opener + 1);
  return program->statements[end].form->role == ROLE_ELSE ? program_arm_end(program, end + 1) : end;
}

static bool remove_region(Program *program, uint32_t at) {
  const Form *form = program->statements[at].form;
  if (!form || !role_opens(form->role)) return false;
  for (uint32_t end = region_end(program, at); at <= end; at++)
    program->statements[at].form = NULL;
  return true;
}

/* Takes away the branch or loop and leaves its statements. */
static void unwrap(Program *program, uint32_t opener) {
  for (uint32_t at = region_end(program, opener), depth = 0; at > opener; at--) {
    Statement *s = &program->statements[at];
    if (!s->form || s->form->role == ROLE_PLAIN || s->form->role == ROLE_LEAVE) continue;
    Role role = s->form->role;
    depth += role == ROLE_END;
    if (depth == 1) s->form = NULL;
    depth -= role_opens(role);
  }
}

static bool remove_statement(Program *program, uint32_t at) {
  const Form *form = program->statements[at].form;
  if (!form || at == program->count - 1) return false;
  if (role_opens(form->role))
    unwrap(program, at);
  else if (form->role != ROLE_PLAIN && form->role != ROLE_LEAVE)
    return false;
  program->statements[at].form = NULL;
  return true;
}

static bool make_plain(Statement *s) {
  bool changes = s->form && (s->flags || s->cell);
  s->flags = s->cell = 0;
  return changes;
}

/* `holder` counts the ports, and then the statements. */
static bool drop_attribute(Program *program, uint32_t holder, uint32_t row) {
  bool is_port = holder < PORT_COUNT;
  if (!is_port && !program->statements[holder - PORT_COUNT].form) return false;
  AttributeSet *set =
      is_port ? &program->ports[holder].attributes : &program->statements[holder - PORT_COUNT].attributes;
  bool changes = *set >> row & 1;
  *set &= ~((AttributeSet)1 << row);
  return changes;
}

uint32_t program_simplification_count(const Program *program) {
  return STEP_KINDS * program->count + (PORT_COUNT + program->count) * attribute_count + 1;
}

bool program_simplify(Program *program, uint32_t step) {
  uint32_t at = step % program->count;
  switch (step / program->count) {
  case STEP_REMOVE_REGION: return remove_region(program, at);
  case STEP_REMOVE: return remove_statement(program, at);
  case STEP_PLAIN: return make_plain(&program->statements[at]);
  default: break;
  }
  if (step + 1 < program_simplification_count(program)) {
    step -= STEP_KINDS * program->count;
    return drop_attribute(program, step / attribute_count, step % attribute_count);
  }
  bool was_big_endian = program->big_endian;
  program->big_endian = false;
  return was_big_endian;
}
