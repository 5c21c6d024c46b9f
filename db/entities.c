#include "db/entities.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/affix.h"
#include "support/hash.h"
#include "support/map.h"
#include "support/merkle.h"
#include "support/text.h"
#include "support/vec.h"

/* In the order in which they are joined. A type has to be defined before its size is needed. */
typedef enum {
  ENTITY_OTHER,
  ENTITY_TYPE,
  ENTITY_GLOBAL,
  ENTITY_FUNCTION,
  ENTITY_ATTRIBUTES,
  ENTITY_METADATA,
  ENTITY_KINDS
} EntityKind;

typedef struct Entity Entity;
typedef VEC(Entity *) Entities;

struct Entity {
  const char *printed;
  const char *text; /* with its own numbers; NULL until it is described, like `refs` */
  Entities refs;
  uint64_t twin; /* tells distinct metadata nodes of one text apart */
  bool given;
};

struct EntityGraph {
  Arena *arena;
  const char *header; /* the lines that define no entity */
  Entities all;
  Map by_token, by_name;
  Merkle *merkle;
};

typedef struct {
  const char *start, *end;
} IrToken;

static const char *next_line(const char *text) {
  text += strcspn(text, "\n");
  return text + (*text == '\n');
}

/* LLVM escapes a quote within a string. */
static const char *after_string(const char *quote) {
  const char *close = strchrnul(quote + 1, '"');
  return close + (*close == '"');
}

/* The next @name, %name, #N or !N outside strings and comments. At the end of the text it is empty. */
static IrToken next_token(const char *at) {
  for (;;) {
    at += strcspn(at, "@%#!\";");
    const char *end = at + 1;
    if (!*at) return (IrToken){at, at};
    if (*at == '"') {
      end = after_string(at);
    } else if (*at == ';') {
      end = next_line(at);
    } else if (*at == '@' || *at == '%') {
      if (*end == '"') return (IrToken){at, after_string(end)};
      while (isalnum((unsigned char)*end) || (*end && strchr("-$._", *end)))
        end++;
      return (IrToken){at, end};
    } else if (isdigit((unsigned char)*end)) {
      return (IrToken){at, end + strspn(end, "0123456789")};
    }
    at = end;
  }
}

static bool is_numbered(IrToken token) { return *token.start == '#' || *token.start == '!'; }
static uint64_t hash_token(IrToken token) { return hash_bytes(0, token.start, (size_t)(token.end - token.start)); }

static const char *after_comments(const char *text) {
  while (*text == ';')
    text = next_line(text);
  return text;
}

static EntityKind kind_of(const char *text) {
  text = after_comments(text);
  if (*text == '%') return ENTITY_TYPE;
  if (*text == '@') return ENTITY_GLOBAL;
  if (text_starts_with(text, "define ") || text_starts_with(text, "declare ")) return ENTITY_FUNCTION;
  if (text_starts_with(text, "attributes #")) return ENTITY_ATTRIBUTES;
  return *text == '!' && isdigit((unsigned char)text[1]) ? ENTITY_METADATA : ENTITY_OTHER;
}

static const char *end_of_entity(const char *text) {
  text = after_comments(text);
  const char *brace = text_starts_with(text, "define ") ? strstr(text, "\n}") : NULL;
  return next_line(brace ? brace + 1 : text);
}

/* A function's name comes after its result's type. */
static IrToken defined_token(const char *text) {
  IrToken token = next_token(text);
  while (kind_of(text) == ENTITY_FUNCTION && *token.start && *token.start != '@')
    token = next_token(token.end);
  return token;
}

static const char *symbol_name(Arena *arena, IrToken token) {
  char *name = arena_alloc(arena, (size_t)(token.end - token.start)), *end = name;
  for (const char *c = token.start + 1; c < token.end; c++) {
    if (*c == '\\' && c + 2 < token.end && c[1] != '\\') {
      *end++ = (char)strtol((char[]){c[1], c[2], 0}, NULL, 16);
      c += 2;
    } else if (*c != '"') {
      *end++ = *c;
      c += *c == '\\';
    }
  }
  return text_utf8(arena, name);
}

static void add_entity(EntityGraph *graph, const char *printed) {
  Entity *entity = ARENA_NEW(graph->arena, Entity);
  entity->printed = printed;
  VEC_PUSH(graph->arena, &graph->all, entity);
  IrToken token = defined_token(printed);
  map_put_pointer(graph->arena, &graph->by_token, hash_token(token), entity);
  if (*token.start == '@')
    map_put_pointer(graph->arena, &graph->by_name, hash_text(symbol_name(graph->arena, token)), entity);
}

/* Numbers that are the entity's own make its text the same in every module that has it. */
static void find_references(EntityGraph *graph, Entity *entity) {
  Arena scratch = {0};
  Map places = {0}; /* plus one */
  VEC_PUSH(graph->arena, &entity->refs, entity);
  map_put(&scratch, &places, (uintptr_t)entity, 1);
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  if (!out) exit(EXIT_OUT_OF_MEMORY);
  const char *copied = entity->printed;
  for (IrToken token = next_token(copied); *token.start; token = next_token(token.end)) {
    Entity *other = map_get_pointer(&graph->by_token, hash_token(token));
    if (other && !map_get(&places, (uintptr_t)other)) {
      VEC_PUSH(graph->arena, &entity->refs, other);
      map_put(&scratch, &places, (uintptr_t)other, entity->refs.count);
    }
    if (!other || !is_numbered(token)) continue;
    fprintf(out, "%.*s%u", (int)(token.start + 1 - copied), copied, (uint32_t)map_get(&places, (uintptr_t)other) - 1);
    copied = token.end;
  }
  fputs(copied, out);
  if (fclose(out) != 0) exit(EXIT_OUT_OF_MEMORY);
  entity->text = arena_strdup(graph->arena, text);
  free(text);
  arena_free(&scratch);
}

static Digest piece_of(const Entity *entity) {
  Digest digest = {0};
  digest_add_text(&digest, entity->text);
  return digest;
}

static void describe(Merkle *merkle, void *graph, uintptr_t node) {
  Entity *entity = (Entity *)node;
  if (!entity->text) find_references(graph, entity);
  Digest content = piece_of(entity);
  digest_add(&content, entity->twin);
  merkle_add(merkle, content.words);
  VEC_EACH (other, &entity->refs)
    merkle_refer(merkle, (uintptr_t)*other);
}

static void number_twins(EntityGraph *graph) {
  Map counts = {0};
  VEC_EACH (each, &graph->all) {
    Entity *entity = *each;
    if (kind_of(entity->printed) != ENTITY_METADATA ||
        !text_starts_with(next_token(entity->printed).end, " = distinct "))
      continue;
    find_references(graph, entity);
    entity->twin = map_get(&counts, hash_text(entity->text)) + 1;
    map_put(graph->arena, &counts, hash_text(entity->text), entity->twin);
  }
}

EntityGraph *entities_split(Arena *arena, const char *text) {
  EntityGraph *graph = ARENA_NEW(arena, EntityGraph);
  *graph = (EntityGraph){.arena = arena, .header = "", .merkle = merkle_new(arena, describe, graph)};
  for (const char *end = NULL; *(text += strspn(text, "\n")); text = end) {
    end = end_of_entity(text);
    const char *printed = arena_strndup(arena, text, (size_t)(end - text));
    if (kind_of(printed) == ENTITY_OTHER)
      graph->header = arena_printf(arena, "%s%s", graph->header, printed);
    else
      add_entity(graph, printed);
  }
  number_twins(graph);
  return graph;
}

static const char *digest_of(EntityGraph *graph, const Entity *entity) {
  return digest_text(graph->arena, merkle_digest(graph->merkle, (uintptr_t)entity));
}

static json_t *entity_object(EntityGraph *graph, const Entity *entity) {
  json_t *refs = json_array();
  VEC_EACH (other, &entity->refs)
    json_array_append_new(refs, json_string(digest_of(graph, *other)));
  return json_pack("{ss ss so so}", "digest", digest_of(graph, entity), "piece",
                   digest_text(graph->arena, piece_of(entity)), "text", json_from_bytes(entity->text), "refs", refs);
}

static Entities take_what_is_reached(EntityGraph *graph, Entity *start) {
  Entities reached = {0};
  if (!start->given) VEC_PUSH(graph->arena, &reached, start);
  start->given = true;
  for (uint32_t i = 0; i < reached.count; i++) {
    Entity *entity = reached.items[i];
    if (!entity->text) find_references(graph, entity);
    VEC_EACH (other, &entity->refs) {
      if (!(*other)->given) VEC_PUSH(graph->arena, &reached, *other);
      (*other)->given = true;
    }
  }
  return reached;
}

static void give(EntityGraph *graph, Entity *start, json_t *entities) {
  Entities reached = take_what_is_reached(graph, start);
  VEC_EACH (entity, &reached)
    json_array_append_new(entities, entity_object(graph, *entity));
}

static Entity *new_root(EntityGraph *graph) {
  Entity *root = ARENA_NEW(graph->arena, Entity);
  root->printed = graph->header;
  find_references(graph, root);
  return root;
}

const char *entities_of_symbol(EntityGraph *graph, const char *name, json_t *entities) {
  Entity *symbol = map_get_pointer(&graph->by_name, hash_text(name));
  if (!symbol) return NULL;
  Entity *root = new_root(graph);
  VEC_PUSH(graph->arena, &root->refs, symbol);
  give(graph, root, entities);
  return digest_of(graph, root);
}

const char *entities_of_text(EntityGraph *graph, const char *name, json_t *entities) {
  Entity *root = new_root(graph), *symbol = map_get_pointer(&graph->by_name, hash_text(name));
  if (symbol) {
    VEC_PUSH(graph->arena, &root->refs, symbol);
    give(graph, symbol, entities);
  }
  VEC_EACH (entity, &graph->all) {
    if (!(*entity)->given) VEC_PUSH(graph->arena, &root->refs, *entity);
    give(graph, *entity, entities);
  }
  give(graph, root, entities);
  return digest_of(graph, root);
}

/* `numbers` has the module's number for each attribute group and metadata node, by its digest. */
static void print_renumbered(FILE *out, const json_t *entity, const json_t *numbers) {
  const char *copied = json_text(entity, "text");
  for (IrToken token = next_token(copied); *token.start; token = next_token(token.end)) {
    if (!is_numbered(token)) continue;
    const json_t *digest = json_array_get(json_object_get(entity, "refs"), strtoul(token.start + 1, NULL, 10));
    fprintf(out, "%.*s%ld", (int)(token.start + 1 - copied), copied,
            (long)json_int(numbers, json_string_value(digest)));
    copied = token.end;
  }
  fputs(copied, out);
}

json_t *entities_join(json_t *entities) {
  json_t *numbers = json_object();
  json_int_t counts[ENTITY_KINDS] = {0};
  JSON_EACH (entity, entities)
    json_object_set_new(numbers, json_text(entity, "digest"),
                        json_integer(counts[kind_of(json_text(entity, "text"))]++));
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  if (!out) exit(EXIT_OUT_OF_MEMORY);
  for (EntityKind kind = 0; kind < ENTITY_KINDS; kind++) {
    if (counts[kind] && kind != ENTITY_OTHER && kind != ENTITY_FUNCTION) fputc('\n', out);
    JSON_EACH (entity, entities) {
      if (kind_of(json_text(entity, "text")) != kind) continue;
      if (kind == ENTITY_FUNCTION) fputc('\n', out);
      print_renumbered(out, entity, numbers);
    }
  }
  if (fclose(out) != 0) exit(EXIT_OUT_OF_MEMORY);
  json_t *joined = json_from_bytes(text);
  free(text);
  json_decref(numbers);
  return joined;
}
