/* Attributes, metadata, orderings and clauses. A form names a site by ^ and its letter:
 *   x y z  a parameter: a pointer, an integer, anything else      P I Z  a result of those sorts
 *   p i    an argument: a pointer, an integer                     q j    one that has the type of the call's result
 *   F      the function                                           f      a call
 *   v      a load or store, before its type                       l s u e  the ordering of a load, store, update, fence
 *   a c    the alias metadata of an access, of a call             m n    the metadata of a loaded integer, pointer
 *   k      a landing pad */
#include <assert.h>

#include "support/util.h"
#include "tests/differential/generator/program.h"

enum { ATTRIBUTE = FEATURE_ATTRIBUTE, RISKY = FEATURE_RISKY };

const Attribute attribute_table[] = {
    {"noundef ", "xyz", 0, FEATURE_UNDEF, 5},
    {"noundef ", "pqij", 0, FEATURE_CALL | RISKY, 6},
    {"noundef ", "PIZ", 0, FEATURE_UNDEF | RISKY, 8},
    {"range(#i $k, $K) ", "yij", 0, RISKY, 12},
    {"range(#i $k, $K) ", "I", 0, RISKY, 12},
    {"returned ", "xyqj", 0, ATTRIBUTE | RISKY, 30},

    {"nonnull ", "xpq", 0, ATTRIBUTE, 10},
    {"align $s dereferenceable($s) ", "x", 'd', 0, 3},
    {"align $S ", "xpq", 'd', ATTRIBUTE | RISKY, 16},
    {"dereferenceable($S) ", "xpq", 'd', ATTRIBUTE, 10},
    {"dereferenceable_or_null($S) ", "xpq", 'd', ATTRIBUTE, 20},
    {"writable dereferenceable($S) ", "x", 'w', ATTRIBUTE, 6},
    {"readonly ", "xpq", 'w', ATTRIBUTE | RISKY, 12},
    {"writeonly ", "xpq", 'w', ATTRIBUTE | RISKY, 16},
    {"readnone ", "xpq", 'w', ATTRIBUTE | RISKY, 40},
    {"noalias ", "x", 0, ATTRIBUTE, 3},
    {"noalias ", "pq", 0, ATTRIBUTE, 20},
    {"captures(none) ", "xpq", 'c', ATTRIBUTE, 10},
    {"captures(address) ", "xpq", 'c', ATTRIBUTE, 30},
    {"captures(provenance) ", "xpq", 'c', ATTRIBUTE, 40},
    {"captures(address, read_provenance) ", "xpq", 'c', ATTRIBUTE, 30},
    {"captures(ret: address, provenance) ", "xq", 'c', ATTRIBUTE, 30},
    {"initializes((0, $s)) ", "xpq", 'i', ATTRIBUTE | RISKY, 20},
    {"initializes(($s, $S)) ", "xpq", 'i', ATTRIBUTE | RISKY, 40},
    {"dead_on_unwind ", "x", 0, ATTRIBUTE | FEATURE_UNWIND, 8},
    {"dead_on_return ", "x", 0, ATTRIBUTE, 30},

    {"nonnull ", "P", 0, ATTRIBUTE, 10},
    {"align $S ", "P", 0, ATTRIBUTE, 16},
    {"dereferenceable($S) ", "P", 0, ATTRIBUTE, 16},

    {" mustprogress", "F", 0, FEATURE_LOOP, 4},
    {" nounwind", "Ff", 0, FEATURE_UNWIND, 8},
    {" willreturn", "Ff", 0, ATTRIBUTE, 8},
    {" nosync", "Ff", 0, ATTRIBUTE, 10},
    {" memory(none)", "Ff", 'm', ATTRIBUTE | RISKY, 60},
    {" memory(read)", "Ff", 'm', ATTRIBUTE | RISKY, 40},
    {" memory(write)", "Ff", 'm', ATTRIBUTE | RISKY, 60},
    {" memory(argmem: readwrite)", "Ff", 'm', ATTRIBUTE | RISKY, 30},
    {" memory(argmem: readwrite, inaccessiblemem: readwrite)", "Ff", 'm', ATTRIBUTE | RISKY, 30},
    {" memory(readwrite, argmem: read)", "Ff", 'm', ATTRIBUTE | RISKY, 40},
    {" memory(read, inaccessiblemem: readwrite)", "Ff", 'm', ATTRIBUTE | RISKY, 40},

    {"volatile ", "v", 0, FEATURE_VOLATILE, 2},
    {" unordered", "ls", 'o', FEATURE_ATOMIC, 5},
    {" monotonic", "lsu", 'o', FEATURE_ATOMIC, 6},
    {" acquire", "lue", 'o', FEATURE_ATOMIC, 5},
    {" release", "sue", 'o', FEATURE_ATOMIC, 5},
    {" acq_rel", "ue", 'o', FEATURE_ATOMIC, 6},
    {" seq_cst", "lsue", 'o', FEATURE_ATOMIC, 16},
    {" syncscope(\"singlethread\") seq_cst", "e", 'o', FEATURE_ATOMIC, 10},

    /* print.c has the nodes. */
    {", !tbaa !10", "a", 't', FEATURE_TBAA, 6},
    {", !tbaa !11", "a", 't', FEATURE_TBAA, 3},
    {", !tbaa !12", "a", 't', FEATURE_TBAA | RISKY, 6},
    {", !tbaa !13", "a", 't', FEATURE_TBAA, 5},
    {", !tbaa !14", "a", 't', FEATURE_TBAA | RISKY, 10},
    {", !tbaa !15", "a", 't', FEATURE_TBAA | RISKY, 8},
    {", !alias.scope !30", "ac", 's', FEATURE_SCOPE, 4},
    {", !alias.scope !31", "ac", 's', FEATURE_SCOPE, 10},
    {", !alias.scope !32", "ac", 's', FEATURE_SCOPE, 16},
    {", !noalias !30", "ac", 'n', FEATURE_SCOPE | RISKY, 5},
    {", !noalias !31", "ac", 'n', FEATURE_SCOPE | RISKY, 10},
    {", !noalias !32", "ac", 'n', FEATURE_SCOPE | RISKY, 16},

    {", !noundef !{}", "mn", 0, RISKY, 16},
    {", !range !{#m 0, #m 2}", "m", 'r', FEATURE_METADATA | RISKY, 5},
    {", !range !{#m 1, #m 0}", "m", 'r', FEATURE_METADATA, 8},
    {", !invariant.load !{}", "mn", 0, FEATURE_METADATA | RISKY, 5},
    {", !nonnull !{}", "n", 0, FEATURE_METADATA, 4},
    {", !align !{i64 $S}", "n", 0, FEATURE_METADATA, 5},
    {", !dereferenceable !{i64 $S}", "n", 0, FEATURE_METADATA, 8},

    {" cleanup", "k", 0, FEATURE_UNWIND, 3},
    {" catch ptr @A", "k", 0, FEATURE_UNWIND, 2},
    {" catch ptr @B", "k", 0, FEATURE_UNWIND, 4},
    {" filter [1 x ptr] [ptr @A]", "k", 0, FEATURE_UNWIND, 10},
    {" catch ptr null", "k", 0, FEATURE_UNWIND, 5},
};
const uint32_t attribute_count = COUNT_OF(attribute_table);

static AttributeSet row(uint32_t index) { return (AttributeSet)1 << index; }

AttributeSet attribute_with_text(const char *part, char site) {
  uint32_t i = 0;
  while (!strchr(attribute_table[i].sites, site) || !strstr(attribute_table[i].text, part)) {
    i++;
    assert(i < attribute_count);
  }
  return row(i);
}

AttributeSet attribute_set_at_site(char site, uint32_t features) {
  AttributeSet set = 0;
  for (uint32_t i = 0; i < attribute_count; i++)
    if (!(attribute_table[i].features & ~features) && strchr(attribute_table[i].sites, site)) set |= row(i);
  return set;
}

AttributeSet attribute_set_of_statement(const Program *program, const Statement *statement) {
  if (!statement->form) return 0;
  AttributeSet set = statement->form->role == ROLE_INVOKE ? attribute_set_at_site('k', program->features) : 0;
  for (const char *c = statement->form->text; (c = strchr(c, '^')); c++)
    set |= attribute_set_at_site(c[1], program->features);
  return set;
}

AttributeSet attribute_set_of_port(const Program *program, uint32_t port) {
  uint32_t features = program->features;
  Sort sort = program->ports[port].sort;
  const char *sites = port == PORT_RESULT ? "PIZ" : "xyz";
  if (port == PORT_FUNCTION) return attribute_set_at_site('F', features);
  if (port == PORT_CALLEE) return attribute_set_at_site('p', features) | attribute_set_at_site('f', features);
  if (port < PORT_RESULT && port >= program->param_count) return 0;
  return attribute_set_at_site(sites[sort == SORT_POINTER ? 0 : sort == SORT_INT ? 1 : 2], features);
}

AttributeSet attribute_set_draw(const Program *program, Random *random, AttributeSet candidates, uint32_t sparsity) {
  AttributeSet set = 0;
  for (uint32_t i = 0; i < attribute_count; i++) {
    const Attribute *a = &attribute_table[i];
    /* Orderings and `volatile` add no UB, but a large function would consist of events. */
    bool makes_event = a->features & (FEATURE_ATOMIC | FEATURE_VOLATILE);
    uint32_t rarity = !makes_event ? sparsity : program->features & FEATURE_LARGE ? 6 : 1;
    if (candidates & row(i) && random_below(random, a->one_in * rarity) == 0) set = attribute_set_add(set, row(i));
  }
  return set;
}

AttributeSet attribute_set_pick(Random *random, AttributeSet candidates) {
  AttributeSet picked = 0;
  for (uint32_t i = 0, seen = 0; i < attribute_count; i++)
    if (candidates & row(i) && random_below(random, ++seen) == 0) picked = row(i);
  return picked;
}

AttributeSet attribute_set_add(AttributeSet set, AttributeSet added) {
  for (uint32_t i = 0; i < attribute_count; i++)
    for (uint32_t k = 0; added & row(i) && attribute_table[i].group && k < attribute_count; k++)
      if (attribute_table[k].group == attribute_table[i].group) set &= ~row(k);
  return set | added;
}

uint32_t attribute_set_features(AttributeSet set) {
  uint32_t features = 0;
  for (uint32_t i = 0; i < attribute_count; i++)
    if (set & row(i)) features |= attribute_table[i].features;
  return features;
}
