/* IR text as a graph of its top-level entities, so that the store holds each function and global once, however many
 * failures refer to it. An entity is a function, a global, a type, an attribute group or a metadata node.
 *
 * As JSON, an entity has
 *   "text"    as LLVM prints it, but that in each #N and !N the number is a place in "refs"
 *   "piece"   a digest of the text
 *   "refs"    the digests of the entities that it names; the first is its own
 *   "digest"  a digest of the text and of all that the entity reaches
 * A root is one more entity, which stands for a whole text. It holds the target lines, and refers to the symbol. */
#pragma once

#include "support/arena.h"
#include "support/json.h"

typedef struct EntityGraph EntityGraph;

/* `text` is a module as LLVM prints it. */
EntityGraph *entities_split(Arena *arena, const char *text);

/* Both give the digest of a root, and append to `entities` what it reaches that this graph has not given before.
 * The first is for a symbol and all that it reaches, and gives NULL if there is no such symbol. The second is for all
 * of the text, with that symbol first. Names are without the '@', and as text_utf8() gives them. */
const char *entities_of_symbol(EntityGraph *graph, const char *name, json_t *entities);
const char *entities_of_text(EntityGraph *graph, const char *name, json_t *entities);

/* The text again, as a JSON string. `entities` has a root first, and all that it reaches. */
json_t *entities_join(json_t *entities);
