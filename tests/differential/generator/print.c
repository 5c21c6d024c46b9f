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
  bool is_loop;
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

static const char *placeholder(Printer *p, const Statement *s, const char *at, const char *result) {
  uint32_t position = at[1] >= '0' && at[1] <= '2' ? (uint32_t)(at[1] - '0') + 1 : 0;
  Sort sort = statement_sort(p->program, s, position);
  if (at[0] == '#' && at[1] == 'f') return p->program->width == 16 ? "half" : "float";
  if (at[0] == '#' && at[1] == 'd') return TEXT("i%u", 2 * max_u32(p->program->width, 8));
  if (at[0] == '#') return at[1] == 'm' ? p->cell : p->types[sort];
  switch (at[1]) {
  case 'r': return result;
  case 'f': return flags_text(p, s);
  case 'k': return number(p, SORT_INT, s->constant);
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

static void print_form(Printer *p, const Statement *s, uint32_t id) {
  const char *result = TEXT("%%v%u", id);
  char text[1024] = "  ", *end = text + 2;
  for (const char *c = s->form->text; *c; c++) {
    if (*c == '$' || *c == '#')
      end = stpcpy(end, placeholder(p, s, c++, result));
    else
      end = stpcpy(end, *c == '\n' ? "\n  " : (char[]){*c, 0});
  }
  line(p, arena_strdup(p->arena, text));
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
    depth += s->form->role == ROLE_IF || s->form->role == ROLE_LOOP;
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
  line(p, TEXT("  br label %%%s%u", region.is_loop ? "head" : "join", region.id));
  const char *phis = join_slots(p, &region, region.is_loop ? &region.before : &region.middle);
  uint32_t at = region.is_loop ? region.phi_line : p->lines.count;
  begin_block(p, region.is_loop ? "second" : "join", region.id);
  p->lines.items[at] = TEXT("%s%s", p->lines.items[at], phis);
  if (region.is_loop) p->slots = region.middle;
}

static void print_statement(Printer *p, uint32_t id) {
  const Statement *s = &p->program->statements[id];
  Region *region = p->open.count ? &VEC_LAST(&p->open) : NULL;
  switch (s->form->role) {
  case ROLE_LOOP: open_loop(p, id); break;
  case ROLE_END: close_region(p); break;
  case ROLE_IF:
  case ROLE_EXIT:
    if (s->form->role == ROLE_IF) region = open_region(p, id);
    print_form(p, s, id);
    region->middle = p->slots;
    begin_block(p, "first", region->id);
    break;
  case ROLE_ELSE:
    line(p, TEXT("  br label %%join%u", region->id));
    region->middle = p->slots;
    region->from = p->block;
    p->slots = region->before;
    begin_block(p, "second", region->id);
    break;
  default:
    print_form(p, s, id);
    if (s->form->role == ROLE_LEAVE && id + 1 < p->program->count) begin_block(p, "dead", id);
  }
}

static const char *attributes(Printer *p, const Port *port) {
  const char *text = port->noundef ? "noundef " : "";
  if (port->sort == SORT_POINTER)
    return port->ranged ? TEXT("%salign %u dereferenceable(%u) ", text, cell_size(p), cell_size(p)) : text;
  if (!port->ranged || !((uint64_t)port->length & low_mask(p->program->width))) return text;
  return TEXT("%srange(%s %s, %s) ", text, p->types[SORT_INT], number(p, SORT_INT, port->low),
              number(p, SORT_INT, (int64_t)((uint64_t)port->low + (uint64_t)port->length)));
}

static void print_declarations(Printer *p) {
  const char *integer = p->types[SORT_INT];
  uint32_t features = p->program->features;
  if (p->program->big_endian) line(p, "target datalayout = \"E\"");
  if (features & FEATURE_MEMORY) line(p, TEXT("@g = global [3 x %s] zeroinitializer, align 8", p->cell));
  if (!(features & FEATURE_CALL)) return;
  line(p, TEXT("declare void @put(%s) nounwind memory(inaccessiblemem: readwrite)", integer));
  line(p, TEXT("declare noundef %s @get() nounwind memory(inaccessiblemem: readwrite)", integer));
  if (features & FEATURE_MEMORY) line(p, "declare void @touch(ptr) nounwind\ndeclare void @meddle() nounwind");
  if (!(features & FEATURE_HEAP)) return;
  line(p, TEXT("@link = global ptr null\ndeclare %s @throws(%s)", integer, integer));
  line(p, TEXT("declare %s @peek(ptr captures(none)) nounwind willreturn memory(argmem: read)", integer));
  line(p, TEXT("declare %s @pure(%s) nounwind willreturn memory(none)", integer, integer));
  line(p, "declare noalias ptr @malloc(i64 noundef) allockind(\"alloc,uninitialized\") allocsize(0) #0\n"
          "declare noalias ptr @calloc(i64 noundef, i64 noundef) allockind(\"alloc,zeroed\") allocsize(0, 1) #0\n"
          "declare void @free(ptr allocptr captures(none) noundef) allockind(\"free\") nounwind willreturn "
          "memory(argmem: readwrite, inaccessiblemem: readwrite) \"alloc-family\"=\"malloc\"\n"
          "attributes #0 = {nounwind willreturn memory(inaccessiblemem: readwrite) \"alloc-family\"=\"malloc\"}");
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
  for (uint32_t i = 0; i < program->param_count; i++) {
    const Port *port = &program->params[i];
    const char *name = p->slots.names[port->sort][filled[port->sort]++] = TEXT("%%%c", "xyzt"[i]);
    params = TEXT("%s%s%s %s%s", params, i ? ", " : "", p->types[port->sort], attributes(p, port), name);
  }
  print_declarations(p);
  line(p, TEXT("define %s%s @f(%s) %s{", attributes(p, &program->result), p->types[program->result.sort], params,
               program->must_progress && program->features & FEATURE_LOOP ? "mustprogress " : ""));
  begin_block(p, "entry", 0);
  if (program->features & FEATURE_MEMORY) line(p, TEXT("  %%local = alloca [3 x %s], align 8", p->cell));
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
