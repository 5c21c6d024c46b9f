/* What the target's accesses claim about the rest of the program, by metadata or by the pointers that they use.
 *
 * No run of one function can test such a claim, since it takes a caller or a callee to break it. So the source has to
 * make the claim too, of the same byte in the same execution. Where it does not, the report names the caller's or the
 * callee's access that is UB in the target alone. */
#pragma once

#include "validator/obligations/precedents.h"

/* A byte for which the source may not have made the claim. */
typedef struct MemoryClaim MemoryClaim;
struct MemoryClaim {
  Access access; /* the target's */
  Gap gap;
  const char *why_spurious; /* why the gap may do no harm */

  /* Calls claims_show() for each way in which the gap surely does harm. It runs only once a proof has failed.
   * NULL if there is no such way. */
  void (*judge)(Obligations *o, const MemoryClaim *claim);
  const void *context;
};

void claims_add(Obligations *o, MemoryClaim claim);

/* `text` goes on from "the target reads this byte". */
void claims_show(Obligations *o, const MemoryClaim *claim, Term sure, const char *text);

/* A caller or a callee can write the claim's memory, or only read it, without any UB in the source. */
Term claims_outside_can(Obligations *o, const Access *claim, bool write);

/* The claim is a read of a byte that the source leaves alone. LLVM keeps the metadata of some loads that it speculates
 * or widens, and nothing can depend on what they find. */
Term claims_is_speculated(Obligations *o, const MemoryClaim *claim);

/* Where two accesses to a local belong to corresponding lifetimes of it. */
Term claims_in_same_life(Obligations *o, const Access *given, const Access *claim);

void claims_of_types(Obligations *o);      /* claims_types.c */
void claims_of_invariance(Obligations *o); /* claims_invariance.c */
void claims_of_provenance(Obligations *o); /* claims_provenance.c */
void claims_of_growth(Obligations *o);     /* claims_growth.c */

/* The parts of obligations_flag_spurious_claims(), for what the source claims and the runs do not use. */
void claims_flag_spurious_padding(Obligations *o);
void claims_flag_spurious_casts(Obligations *o);
void claims_flag_spurious_address_spaces(Obligations *o);
void claims_flag_spurious_dead_parameters(Obligations *o);
