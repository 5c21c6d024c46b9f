#include <inttypes.h>

#include "support/util.h"
#include "support/vec.h"
#include "tests/differential/generator/program.h"

typedef struct {
  const char *names[SORT_NONE][SLOTS];
} Slots;

/* An open branch or loop. */
typedef struct {
  uint32_t id;
  bool is_loop, has_counter;
  bool is_in_pad;       /* in the first arm of an invoke */
  Slots before, middle; /* on entry; at the end of the first arm, or at the exit */
  const char *from;     /* the block before the loop, or the last of the first arm */
  uint32_t phi_line;    /* where a loop's phis go once the values on its back edge are known */
  bool written[SORT_NONE][SLOTS];
} Region;

typedef struct {
  Arena *arena;
  const Program *program;
  VEC(const char *) lines;
  VEC(Region) open;
  const char *types[SORT_NONE], *cell, *block;
  Slots slots;
} Printer;

#define TEXT(...) arena_printf(p->arena, __VA_ARGS__)

static void line(Printer *p, const char *text) { VEC_PUSH(p->arena, &p->lines, text); }

static void begin_block(Printer *p, const char *kind, uint32_t id) {
  p->block = TEXT("%s%u", kind, id);
  line(p, TEXT("%s:", p->block));
}

static uint32_t lane_width(const Printer *p, Sort sort) {
  return sort == SORT_BOOL || sort == SORT_BOOLS ? 1 : p->program->width * (sort == SORT_WIDE ? 2 : 1);
}

static uint32_t cell_size(const Printer *p) { return max_u32(p->program->width / 8, 1); }

static const char *number(Printer *p, Sort sort, int64_t value) {
  uint32_t spare = 64 - min_u32(lane_width(p, sort), 64);
  if (spare == 63) return value & 1 ? "true" : "false";
  return TEXT("%" PRId64, (int64_t)((uint64_t)value << spare) >> spare);
}

static const char *lane_text(Printer *p, Sort sort, const Arg *arg, uint32_t lane) {
  if (arg->kinds[lane] == ARG_UNDEF) return "undef";
  return arg->kinds[lane] == ARG_POISON ? "poison" : number(p, sort, arg->values[lane]);
}

static const char *arg_text(Printer *p, Sort sort, const Arg *arg) {
  if (arg->kinds[0] == ARG_SLOT) return p->slots.names[sort][arg->slot];
  if (sort != SORT_BOOLS && sort != SORT_INTS) return lane_text(p, sort, arg, 0);
  const char *type = p->types[sort == SORT_BOOLS ? SORT_BOOL : SORT_INT];
  return TEXT("<%s %s, %s %s>", type, lane_text(p, sort, arg, 0), type, lane_text(p, sort, arg, 1));
}

static const char *flags_text(Printer *p, const Statement *s) {
  const char *text = "";
  uint32_t bit = 1;
  for (const char *word = s->form->flags; *word; word = strchr(word, ' ') + 1, bit <<= 1)
    if (s->flags & bit) text = TEXT("%s%.*s", text, (int)(strchr(word, ' ') + 1 - word), word);
  return text;
}

static const char *counter_text(Printer *p) {
  for (uint32_t i = p->open.count; i-- > 0;)
    if (p->open.items[i].is_loop) return TEXT("%%count%u", p->open.items[i].id);
  return "0";
}

/* NULL outside any landing pad. */
static const char *landed_text(Printer *p) {
  for (uint32_t i = p->open.count; i-- > 0;)
    if (p->open.items[i].is_in_pad) return TEXT("%%landed%u", p->open.items[i].id);
  return NULL;
}

/* It differs from the statement's constant, at the program's width. */
static int64_t second_constant(const Printer *p, const Statement *s) {
  uint64_t distance = 1 + hash_mix((uint64_t)s->constant) % low_mask(p->program->width);
  return (int64_t)((uint64_t)s->constant + distance);
}

static const char *last_operand(Printer *p, const Statement *s) {
  return arg_text(p, SORT_POINTER, &s->args[form_arg_count(s->form) - 1]);
}

static const char *placeholder(Printer *p, const Statement *s, const char *at, const char *result) {
  uint32_t position = at[1] >= '0' && at[1] <= '2' ? (uint32_t)(at[1] - '0') + 1 : 0;
  Sort sort = s->form ? statement_sort(p->program, s, position) : SORT_INT;
  if (at[0] == '#' && at[1] == 'i') return p->types[SORT_INT];
  if (at[0] == '#' && at[1] == 'f') return p->program->width == 16 ? "half" : "float";
  if (at[0] == '#' && at[1] == 'd') return TEXT("i%u", 2 * max_u32(p->program->width, 8));
  if (at[0] == '#') return at[1] == 'm' ? p->cell : p->types[sort];
  switch (at[1]) {
  case 'r': return result;
  case 'f': return flags_text(p, s);
  case 'k': return number(p, SORT_INT, s->constant);
  case 'K': return number(p, SORT_INT, second_constant(p, s));
  case 's': return TEXT("%u", cell_size(p));
  case 'S': return TEXT("%u", 2 * cell_size(p));
  case 'p': return s->cell ? TEXT("%s.p", result) : last_operand(p, s);
  case 'i': return counter_text(p);
  case 'e': return landed_text(p) ? landed_text(p) : "zeroinitializer";
  case 't': return p->program->width < 64 ? "trunc" : "bitcast";
  case 'n': return TEXT("%u", (uint32_t)((uint64_t)s->constant % 4) * (s->constant & 4 ? 1 : cell_size(p)));
  case 'd': return p->program->width < 8 ? "zext" : p->program->width > 8 ? "trunc" : "bitcast";
  case 'u': return p->program->width < 8 ? "trunc" : p->program->width > 8 ? "zext" : "bitcast";
  case '>': return p->program->width < 8 ? "zext" : "bitcast";
  case '<': return p->program->width < 8 ? "trunc" : "bitcast";
  case 'a': return TEXT("%%first%u", VEC_LAST(&p->open).id);
  case 'b': return TEXT("%%second%u", VEC_LAST(&p->open).id);
  default: return arg_text(p, sort, &s->args[position - 1]);
  }
}

static const char *expand(Printer *p, const Statement *s, const char *pattern, const char *result);

/* The rows of `set` that may stand at the site, and of each group the first. */
static const char *site_text(Printer *p, const Statement *s, char site) {
  const char *text = "", *groups = "";
  for (uint32_t i = 0; i < attribute_count && s->attributes >> i; i++) {
    const Attribute *a = &attribute_table[i];
    if (!(s->attributes >> i & 1) || !strchr(a->sites, site) || (a->group && strchr(groups, a->group))) continue;
    if (a->group) groups = TEXT("%s%c", groups, a->group);
    text = TEXT("%s%s", text, expand(p, s, a->text, NULL));
  }
  return text;
}

/* An update, a fence and a landing pad cannot be without theirs. A load and a store that share a statement are both
 * atomic or both plain. */
static const char *attributes_text(Printer *p, const Statement *s, char site) {
  const char *text = site_text(p, s, site);
  bool is_atomic = strchr("vls", site) && (*site_text(p, s, 'l') || *site_text(p, s, 's'));
  if (site == 'v') return TEXT("%s%s", is_atomic ? "atomic " : "", text);
  if (*text) return text;
  if (site == 'u' || is_atomic) return " monotonic";
  return site == 'e' ? " seq_cst" : site == 'k' ? " cleanup" : "";
}

static const char *expand(Printer *p, const Statement *s, const char *pattern, const char *result) {
  char text[2048] = "", *end = text;
  for (const char *c = pattern; *c; c++) {
    if (*c == '$' || *c == '#')
      end = stpcpy(end, placeholder(p, s, c++, result));
    else if (*c == '^')
      end = stpcpy(end, attributes_text(p, s, *++c));
    else
      end = stpcpy(end, *c == '\n' ? "\n  " : (char[]){*c, 0});
  }
  return arena_strdup(p->arena, text);
}

static void print_form(Printer *p, const Statement *s, uint32_t id) {
  const char *result = TEXT("%%v%u", id), *pattern = s->form->text;
  if (form_mentions(s->form, "resume") && !landed_text(p)) pattern = "unreachable";
  if (s->cell && form_mentions(s->form, "$p"))
    line(p, TEXT("  %s.p = getelementptr %s, ptr %s, i64 %u", result, p->cell, last_operand(p, s), s->cell));
  line(p, TEXT("  %s", expand(p, s, pattern, result)));
  Sort sort = statement_sort(p->program, s, 0);
  if (sort != SORT_NONE) p->slots.names[sort][s->slot] = result;
}

static const char *phi_name(Printer *p, uint32_t id, uint32_t sort, uint32_t slot) {
  return TEXT("%%%c%u.%u", SORT_LETTERS[sort], slot, id);
}

/* The phis that join the values in `other`, from the region's block, with the present ones. */
static const char *join_slots(Printer *p, const Region *region, const Slots *other) {
  const char *text = "";
  for (uint32_t sort = 0; sort < SORT_NONE; sort++)
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
      if (!region->written[sort][slot]) continue;
      const char *name = phi_name(p, region->id, sort, slot);
      text = TEXT("%s\n  %s = phi %s [%s, %%%s], [%s, %%%s]", text, name, p->types[sort], other->names[sort][slot],
                  region->from, p->slots.names[sort][slot], p->block);
      p->slots.names[sort][slot] = name;
    }
  return text;
}

static Region *open_region(Printer *p, uint32_t id) {
  Region region = {.id = id, .before = p->slots, .from = p->block};
  uint32_t depth = 0;
  for (const Statement *s = &p->program->statements[id]; depth || s == &p->program->statements[id]; s++) {
    if (!s->form) continue;
    depth += role_opens(s->form->role);
    region.has_counter |= form_mentions(s->form, "$i");
    depth -= s->form->role == ROLE_END;
    Sort sort = statement_sort(p->program, s, 0);
    if (sort != SORT_NONE) region.written[sort][s->slot] = true;
  }
  VEC_PUSH(p->arena, &p->open, region);
  return &VEC_LAST(&p->open);
}

static void open_loop(Printer *p, uint32_t id) {
  Region *region = open_region(p, id);
  region->is_loop = true;
  line(p, TEXT("  br label %%head%u", id));
  region->phi_line = p->lines.count;
  begin_block(p, "head", id);
  join_slots(p, region, &region->before);
}

static void close_region(Printer *p) {
  Region region = VEC_POP(&p->open);
  const char *phis = join_slots(p, &region, region.is_loop ? &region.before : &region.middle);
  if (region.is_loop && region.has_counter) {
    const char *type = p->types[SORT_INT];
    line(p, TEXT("  %%next%u = add %s %%count%u, 1", region.id, type, region.id));
    phis = TEXT("%s\n  %%count%u = phi %s [0, %%%s], [%%next%u, %%%s]", phis, region.id, type, region.from, region.id,
                p->block);
  }
  line(p, TEXT("  br label %%%s%u", region.is_loop ? "head" : "join", region.id));
  uint32_t at = region.is_loop ? region.phi_line : p->lines.count;
  begin_block(p, region.is_loop ? "second" : "join", region.id);
  p->lines.items[at] = TEXT("%s%s", p->lines.items[at], phis);
  if (region.is_loop) p->slots = region.middle;
}

static void print_branch(Printer *p, const Statement *s, uint32_t id) {
  Region *region = s->form->role == ROLE_EXIT ? &VEC_LAST(&p->open) : open_region(p, id);
  print_form(p, s, id);
  region->middle = p->slots;
  begin_block(p, "first", region->id);
  region->is_in_pad = s->form->role == ROLE_INVOKE;
  if (region->is_in_pad) line(p, expand(p, s, "  $e = landingpad {ptr, i32}^k", NULL));
}

static void begin_second_arm(Printer *p) {
  Region *region = &VEC_LAST(&p->open);
  line(p, TEXT("  br label %%join%u", region->id));
  region->middle = p->slots;
  region->from = p->block;
  region->is_in_pad = false;
  p->slots = region->before;
  begin_block(p, "second", region->id);
}

static void print_statement(Printer *p, uint32_t id) {
  const Statement *s = &p->program->statements[id];
  switch (s->form->role) {
  case ROLE_LOOP: open_loop(p, id); break;
  case ROLE_END: close_region(p); break;
  case ROLE_IF:
  case ROLE_INVOKE:
  case ROLE_EXIT: print_branch(p, s, id); break;
  case ROLE_ELSE: begin_second_arm(p); break;
  default:
    print_form(p, s, id);
    if (s->form->role == ROLE_LEAVE && id + 1 < p->program->count) begin_block(p, "dead", id);
  }
}

/* ---- Around the body ---- */

static const char *port_text(Printer *p, const Port *port, char site) {
  return site_text(p, &(Statement){.constant = port->constant, .attributes = port->attributes}, site);
}

/* Each line is printed if the function has one of its features. */
static const struct {
  uint32_t features;
  const char *text;
} declarations[] = {
    {FEATURE_MEMORY, "@g = global [3 x #m] zeroinitializer, align 8"},
    {FEATURE_POINTER, "@link = global ptr null"},
    {FEATURE_CALL, "declare void @put(#i) nounwind memory(inaccessiblemem: readwrite)"},
    {FEATURE_CALL, "declare noundef #i @get() nounwind memory(inaccessiblemem: readwrite)"},
    {FEATURE_CALL, "declare #i @pure(#i) nounwind willreturn memory(none)"},
    {FEATURE_CALL, "declare #i @peek(ptr captures(none)) nounwind willreturn memory(argmem: read)"},
    {FEATURE_CALL, "declare void @meddle() nounwind"},
    {FEATURE_ATTRIBUTE, "declare void @both(ptr, ptr) nounwind"},
    {FEATURE_POINTER, "declare ptr @fetch(ptr) nounwind"},
    {FEATURE_ADDRESS, "declare void @take(i64) nounwind"},
    {FEATURE_UNWIND, "@A = external constant ptr\n@B = external constant ptr\ndeclare i32 @__gxx_personality_v0(...)"},
    {FEATURE_UNWIND, "declare #i @throws(#i)\ndeclare void @raise(#i) memory(inaccessiblemem: readwrite)"},
    {FEATURE_HEAP, "declare noalias ptr @malloc(i64 noundef) allockind(\"alloc,uninitialized\") allocsize(0) nounwind "
                   "willreturn memory(inaccessiblemem: readwrite) \"alloc-family\"=\"malloc\""},
    {FEATURE_HEAP, "declare noalias ptr @calloc(i64 noundef, i64 noundef) allockind(\"alloc,zeroed\") allocsize(0, 1) "
                   "nounwind willreturn memory(inaccessiblemem: readwrite) \"alloc-family\"=\"malloc\""},
    {FEATURE_HEAP, "declare void @free(ptr allocptr captures(none) noundef) allockind(\"free\") nounwind willreturn "
                   "memory(argmem: readwrite, inaccessiblemem: readwrite) \"alloc-family\"=\"malloc\""},
    {FEATURE_TBAA, "!0 = !{!\"root\"}\n!1 = !{!\"char\", !0, i64 0}\n!2 = !{!\"int\", !1, i64 0}\n"
                   "!3 = !{!\"float\", !1, i64 0}\n!4 = !{!\"S\", !2, i64 0, !2, i64 $s}\n"
                   "!5 = !{!\"T\", !2, i64 0, !3, i64 $s}"},
    {FEATURE_TBAA, "!10 = !{!1, !1, i64 0}\n!11 = !{!2, !2, i64 0}\n!12 = !{!3, !3, i64 0}\n"
                   "!13 = !{!4, !2, i64 0}\n!14 = !{!4, !2, i64 $s}\n!15 = !{!5, !2, i64 0}"},
    {FEATURE_SCOPE, "!20 = distinct !{!20}\n!21 = distinct !{!21, !20}\n!22 = distinct !{!22, !20}\n"
                    "!30 = !{!21}\n!31 = !{!22}\n!32 = !{!21, !22}"},
};

static void print_declarations(Printer *p) {
  uint32_t features = p->program->features;
  const Port *callee = &p->program->ports[PORT_CALLEE];
  if (p->program->big_endian) line(p, "target datalayout = \"E\"");
  for (uint32_t i = 0; i < COUNT_OF(declarations); i++)
    if (declarations[i].features & features) line(p, expand(p, &(Statement){0}, declarations[i].text, NULL));
  if (features & FEATURE_CALL)
    line(p, TEXT("declare void @touch(ptr %s)%s%s", port_text(p, callee, 'p'),
                 features & FEATURE_UNWIND ? "" : " nounwind", port_text(p, callee, 'f')));
}

/* It leaves out what the verifier would reject. */
static const char *parameter_text(Printer *p, uint32_t index, bool *has_returned) {
  const Port *ports = p->program->ports;
  Port port = ports[index];
  AttributeSet returned = attribute_with_text("returned", 'x'), writable = attribute_with_text("writable", 'x');
  if (*has_returned || port.sort != ports[PORT_RESULT].sort) port.attributes &= ~returned;
  *has_returned |= (port.attributes & returned) != 0;
  const char *function = port_text(p, &ports[PORT_FUNCTION], 'F');
  if (strstr(function, "memory(") && !strstr(function, "argmem: readwrite")) port.attributes &= ~writable;
  if (port.attributes & writable) /* it has its own dereferenceable */
    port.attributes = attribute_set_add(port.attributes, attribute_with_text("align $S", 'x')) &
                      ~attribute_with_text("align $S", 'x');
  return port_text(p, &port, port.sort == SORT_POINTER ? 'x' : port.sort == SORT_INT ? 'y' : 'z');
}

/* The parameters fill the first slots of their sorts. */
static void print_header(Printer *p) {
  const Program *program = p->program;
  for (uint32_t sort = 0; sort < SORT_NONE; sort++)
    for (uint32_t slot = 0; slot < SLOTS; slot++)
      p->slots.names[sort][slot] = sort == SORT_POINTER ? "%local" : arg_text(p, sort, &(Arg){.kinds = {ARG_CONSTANT}});
  p->slots.names[SORT_POINTER][1] = "@g";
  uint32_t filled[SORT_NONE] = {0};
  const char *params = "";
  bool has_returned = false;
  for (uint32_t i = 0; i < program->param_count; i++) {
    Sort sort = program->ports[i].sort;
    const char *name = p->slots.names[sort][filled[sort]++] = TEXT("%%%c", "xyzt"[i]);
    params = TEXT("%s%s%s %s%s", params, i ? ", " : "", p->types[sort], parameter_text(p, i, &has_returned), name);
  }
  print_declarations(p);
  const Port *result = &program->ports[PORT_RESULT];
  char site = result->sort == SORT_POINTER ? 'P' : result->sort == SORT_INT ? 'I' : 'Z';
  line(p, TEXT("define %s%s @f(%s)%s%s {", port_text(p, result, site), p->types[result->sort], params,
               port_text(p, &program->ports[PORT_FUNCTION], 'F'),
               program->features & FEATURE_UNWIND ? " personality ptr @__gxx_personality_v0" : ""));
  begin_block(p, "entry", 0);
  if (program->features & FEATURE_MEMORY) line(p, TEXT("  %%local = alloca [%u x %s], align 8", CELLS, p->cell));
}

char *program_print(Arena *arena, const Program *program) {
  Printer printer = {.arena = arena, .program = program}, *p = &printer;
  for (uint32_t sort = 0; sort < SORT_POINTER; sort++)
    p->types[sort] = TEXT(sort < SORT_BOOLS ? "i%u" : "<2 x i%u>", lane_width(p, sort));
  p->types[SORT_POINTER] = "ptr";
  p->cell = program->width < 8 ? "i8" : p->types[SORT_INT];
  print_header(p);
  for (uint32_t i = 0; i < program->count; i++)
    if (program->statements[i].form) print_statement(p, i);
  line(p, "}");

  size_t size = 1;
  VEC_EACH (text, &p->lines)
    size += strlen(*text) + 1;
  char *module = arena_alloc(arena, size), *end = module;
  VEC_EACH (text, &p->lines)
    end = stpcpy(stpcpy(end, *text), "\n");
  return module;
}
