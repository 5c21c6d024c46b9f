/* The attributes and metadata that have a meaning. Zeroed ValueAttrs promise nothing, and so do zeroed FunctionAttrs.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  ATTR_NOUNDEF = 1 << 0,
  ATTR_NONNULL = 1 << 1,
  ATTR_RETURNED = 1 << 2,
  ATTR_NOALIAS = 1 << 3,
  ATTR_NOREAD = 1 << 4,  /* writeonly, readnone */
  ATTR_NOWRITE = 1 << 5, /* readonly, readnone */
  ATTR_WRITABLE = 1 << 6,
  ATTR_NOFREE = 1 << 7,
  ATTR_DEAD_ON_UNWIND = 1 << 8,
  ATTR_DEAD_ON_RETURN = 1 << 9,
  ATTR_ALLOCALIGN = 1 << 10,
  ATTR_ALLOCPTR = 1 << 11,
  ATTR_BYVAL = 1 << 12,
  ATTR_SRET = 1 << 13,
  ATTR_BYREF = 1 << 14,
  ATTR_INALLOCA = 1 << 15,
  ATTR_SIGNEXT = 1 << 16,
  ATTR_ZEROEXT = 1 << 17,
  ATTR_INREG = 1 << 18,
  ATTR_NEST = 1 << 19,
  ATTR_SWIFTSELF = 1 << 20,
  ATTR_SWIFTASYNC = 1 << 21,
  ATTR_SWIFTERROR = 1 << 22,
  ATTR_MAY_HAVE_STRAYED = 1 << 23, /* not LLVM's: the parameter stands for a pointer as in ir/straying.h */
  ATTR_ABI = ATTR_BYVAL | ATTR_SRET | ATTR_BYREF | ATTR_INALLOCA | ATTR_SIGNEXT | ATTR_ZEROEXT | ATTR_INREG |
             ATTR_NEST | ATTR_SWIFTSELF | ATTR_SWIFTASYNC | ATTR_SWIFTERROR,
} ValueAttr;

/* The components of captures(...). The wider of each pair includes the narrower. */
typedef enum {
  CAPTURE_IS_NULL = 1,
  CAPTURE_ADDRESS = 3,
  CAPTURE_READ_PROVENANCE = 4,
  CAPTURE_PROVENANCE = 12,
  CAPTURE_ALL = 15,
} Capture;

/* [low, high), which may wrap; empty if they are equal. The words are as wide as the value's scalar. */
typedef struct {
  const uint64_t *low, *high;
} Range;

typedef struct {
  const Range *items; /* the value lies in one of them */
  uint32_t count;     /* 0: no promise */
} RangeList;

typedef struct {
  int64_t begin, end;
} ByteRange;

typedef struct {
  uint32_t flags;
  uint32_t nofpclass;
  uint64_t align, dereferenceable, dereferenceable_or_null; /* 0 if absent */
  uint64_t pointee_size, pointee_align;                     /* of the type in byval, sret, byref or inalloca */
  RangeList range, range_metadata;
  uint8_t uncaptured, uncaptured_by_return; /* the Capture bits that captures(...) rules out */
  const ByteRange *initializes;
  uint32_t initializes_count;
} ValueAttrs;

typedef enum {
  FN_NOUNWIND = 1 << 0,
  FN_WILLRETURN = 1 << 1,
  FN_NORETURN = 1 << 2,
  FN_MUSTPROGRESS = 1 << 3,
  FN_NOFREE = 1 << 4,
  FN_NOSYNC = 1 << 5,
  FN_NORECURSE = 1 << 6,
  FN_NOCALLBACK = 1 << 7,
  FN_SPECULATABLE = 1 << 8,
  FN_NULL_IS_VALID = 1 << 9,
  FN_CONVERGENT = 1 << 10,
  FN_RETURNS_TWICE = 1 << 11,
  FN_STRICTFP = 1 << 12,
  FN_NOBUILTIN = 1 << 13,
  FN_BUILTIN = 1 << 14,
  FN_NO_BUILTINS = 1 << 15,     /* "no-builtins", on the caller */
  FN_NO_UNDEF_RESULT = 1 << 16, /* nocreateundeforpoison */
  FN_NODUPLICATE = 1 << 17,
} FunctionAttr;

/* A bit for each access that memory(...) can rule out. Target-specific state counts as inaccessible memory. */
typedef enum {
  EFFECT_READ_ARG = 1 << 0,
  EFFECT_WRITE_ARG = 1 << 1,
  EFFECT_READ_INACCESSIBLE = 1 << 2,
  EFFECT_WRITE_INACCESSIBLE = 1 << 3,
  EFFECT_READ_ERRNO = 1 << 4,
  EFFECT_WRITE_ERRNO = 1 << 5,
  EFFECT_READ_OTHER = 1 << 6,
  EFFECT_WRITE_OTHER = 1 << 7,
  EFFECT_READS = 0x55,
  EFFECT_WRITES = 0xaa,
  EFFECT_ALL = 0xff,
} Effect;

/* The same for the parts of inaccessible memory: these two bits, and then two for each kind of target-specific state.
 */
enum { HIDDEN_READ = 1, HIDDEN_WRITE = 2, HIDDEN_ALL = 0x3f };

typedef enum {
  ALLOC_NEW = 1 << 0,
  ALLOC_RESIZE = 1 << 1,
  ALLOC_FREE = 1 << 2,
  ALLOC_UNINITIALIZED = 1 << 3,
  ALLOC_ZEROED = 1 << 4,
  ALLOC_ALIGNED = 1 << 5,
} AllocKind;

typedef enum { DENORMAL_IEEE, DENORMAL_PRESERVE_SIGN, DENORMAL_POSITIVE_ZERO, DENORMAL_DYNAMIC } Denormal;

typedef struct {
  Denormal output, input;
} DenormalMode;

typedef struct {
  uint32_t flags;
  uint32_t excluded;        /* the Effects that memory(...) rules out */
  uint32_t hidden_excluded; /* the HIDDEN_ bits that it rules out */
  uint32_t alloc_kind;
  uint32_t alloc_size[2];              /* allocsize: parameter numbers plus one; 0 if absent */
  const char *not_builtin;             /* the NAME of each "no-builtin-NAME", with a space on either side; or NULL */
  const char *alloc_family;            /* or NULL */
  const char *alloc_zeroed;            /* "alloc-variant-zeroed", or NULL */
  uint32_t vscale_min, vscale_max;     /* 0 if absent or unbounded */
  DenormalMode denormal, denormal_f32; /* the second is the first unless "denormal-fp-math-f32" is given */
  uint32_t fast_math;                  /* the Flags that "no-nans-fp-math" and its kin grant to the whole body */
} FunctionAttrs;

/* Each range that `other` initialises lies within one of these. */
static inline bool attrs_initialize_all_of(const ValueAttrs *attrs, const ValueAttrs *other) {
  for (uint32_t i = 0; i < other->initializes_count; i++) {
    ByteRange range = other->initializes[i];
    bool is_within = false;
    for (uint32_t k = 0; k < attrs->initializes_count; k++)
      is_within |= attrs->initializes[k].begin <= range.begin && range.end <= attrs->initializes[k].end;
    if (!is_within) return false;
  }
  return true;
}
