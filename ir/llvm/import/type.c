/* Types: interning by structure, layout and lanes. */
#include "ir/llvm/import/importer.h"
#include "ir/llvm/version.h"
#include "support/hash.h"
#include "support/util.h"

enum { MAX_TYPE_TEXT = 1024 };

typedef struct Interned Interned;
struct Interned {
  Type type; /* first, so that a Type leads here */
  bool packed;
  uint64_t extension; /* a hash of a target extension type's name and parameters, or 0 */
  uint32_t height;
  uint64_t scalars, nodes; /* in the type written out in full; they saturate */
  const uint64_t *offsets;
  Interned *same_hash;
};

static const Interned *interned(const Type *type) { return (const Interned *)type; }

uint64_t import_field_offset(const Type *structure, uint64_t field) { return interned(structure)->offsets[field]; }

static uint64_t align_up(uint64_t size, uint64_t align) { return (size + align - 1) / align * align; }

static uint64_t saturate(uint64_t count) { return min_u64(count, UINT32_MAX); }

static const char *join(Importer *im, const Type *const *types, uint64_t count) {
  size_t length = 0;
  for (uint64_t i = 0; i < count; i++)
    length += strlen(types[i]->text) + 2;
  char *text = arena_alloc(im->arena, length + 1), *end = text;
  for (uint64_t i = 0; i < count; i++)
    end = stpcpy(stpcpy(end, i ? ", " : ""), types[i]->text);
  return text;
}

/* Equal texts mean equal types. Structs are written out, unless that grows long. */
static const char *text_of(Importer *im, const Interned *t, LLVMTypeRef llvm) {
  const Type *type = &t->type;
  if (type->kind == TYPE_ARRAY)
    return arena_printf(im->arena, "[%llu x %s]", (unsigned long long)type->count, type->element->text);
  if (type->kind != TYPE_STRUCT) return take_text(im->arena, LLVMPrintTypeToString(llvm));
  const char *fields = join(im, type->fields, type->count);
  if (strlen(fields) > MAX_TYPE_TEXT) return arena_printf(im->arena, "%%struct.%u", im->type_count);
  if (!type->count) return t->packed ? "<{}>" : "{}";
  return arena_printf(im->arena, t->packed ? "<{ %s }>" : "{ %s }", fields);
}

static void lay_out_struct(Importer *im, Interned *t) {
  uint64_t *offsets = ARENA_ARRAY(im->arena, uint64_t, t->type.count), size = 0, align = 1;
  for (uint64_t i = 0; i < t->type.count; i++) {
    const Type *field = t->type.fields[i];
    uint64_t field_align = t->packed ? 1 : field->abi_align;
    offsets[i] = align_up(size, field_align);
    if (__builtin_add_overflow(offsets[i], field->alloc_size, &size) || size >> 61) import_fail(im, "huge type");
    align = max_u64(align, field_align);
  }
  t->offsets = offsets;
  t->type.store_size = align_up(size, align);
}

static void lay_out(Importer *im, Interned *t, LLVMTypeRef llvm) {
  Type *type = &t->type;
  type->abi_align = LLVMTypeIsSized(llvm) ? LLVMABIAlignmentOfType(im->here->layout, llvm) : 1;
  if (type->kind == TYPE_STRUCT) {
    lay_out_struct(im, t);
  } else if (type->kind == TYPE_ARRAY) {
    if (__builtin_mul_overflow(type->count, type->element->alloc_size, &type->store_size) || type->store_size >> 61)
      import_fail(im, "huge type");
  } else if (type->kind == TYPE_VECTOR) {
    uint64_t scale = type->scalable ? im->options.vscale : 1;
    uint64_t unit = (type->count / scale * type->element->bits + 7) / 8;
    type->store_size = unit * scale;
    type->alloc_size = align_up(unit, type->abi_align) * scale;
    return;
  } else {
    type->store_size = (type->bits + 7) / 8;
  }
  type->alloc_size = align_up(type->store_size, type->abi_align);
}

static void describe_real(Type *type, RealKind real, uint32_t bits) {
  *type = (Type){.kind = TYPE_FLOAT, .real = real, .bits = bits};
}

static const Type *describe_part(Importer *im, Interned *t, LLVMTypeRef llvm, uint64_t copies) {
  const Type *part = import_type(im, llvm);
  t->height = max_u32(t->height, interned(part)->height + 1);
  t->scalars = saturate(t->scalars + saturate(copies) * interned(part)->scalars);
  t->nodes = saturate(t->nodes + saturate(copies) * (interned(part)->nodes + 1));
  return part;
}

static void describe(Importer *im, Interned *t, LLVMTypeRef llvm) {
  Type *type = &t->type;
  LLVMTypeKind kind = LLVMGetTypeKind(llvm);
  switch (kind) {
  case LLVMVoidTypeKind: type->kind = TYPE_VOID; break;
  case LLVMHalfTypeKind: describe_real(type, REAL_HALF, 16); break;
  case LLVMBFloatTypeKind: describe_real(type, REAL_BFLOAT, 16); break;
  case LLVMFloatTypeKind: describe_real(type, REAL_FLOAT, 32); break;
  case LLVMDoubleTypeKind: describe_real(type, REAL_DOUBLE, 64); break;
  case LLVMX86_FP80TypeKind: describe_real(type, REAL_X86_FP80, 80); break;
  case LLVMFP128TypeKind: describe_real(type, REAL_FP128, 128); break;
  case LLVMPPC_FP128TypeKind: describe_real(type, REAL_PPC_FP128, 128); break;
  case LLVMIntegerTypeKind:
    *type = (Type){.kind = TYPE_INT, .bits = LLVMGetIntTypeWidth(llvm)};
    if (type->bits > LIMIT_INTEGER_BITS) import_fail(im, "integer past the limit of %d bits", LIMIT_INTEGER_BITS);
    break;
  case LLVMPointerTypeKind:
    *type = (Type){.kind = TYPE_POINTER, .address_space = LLVMGetPointerAddressSpace(llvm)};
    type->bits = (uint32_t)LLVMSizeOfTypeInBits(im->here->layout, llvm);
    type->index_bits = native_index_bits(im->here->module->llvm, type->address_space);
    type->unstable = native_is_unstable(im->here->module->llvm, type->address_space);
    if (ir_null_is_all_ones(LLVMGetDataLayoutStr(im->here->module->llvm), type->address_space))
      import_fail(im, "an address space in which null is all ones");
    break;
  case LLVMVectorTypeKind:
  case LLVMScalableVectorTypeKind:
    *type = (Type){.kind = TYPE_VECTOR, .scalable = kind == LLVMScalableVectorTypeKind};
    type->count = (uint64_t)LLVMGetVectorSize(llvm) * (type->scalable ? im->options.vscale : 1);
    type->element = describe_part(im, t, LLVMGetElementType(llvm), type->count);
    im->pair->uses_vscale |= type->scalable;
    break;
  case LLVMArrayTypeKind:
    *type = (Type){.kind = TYPE_ARRAY, .count = LLVMGetArrayLength2(llvm)};
    type->element = describe_part(im, t, LLVMGetElementType(llvm), type->count);
    break;
  case LLVMStructTypeKind: {
    const Type **fields = ARENA_ARRAY(im->arena, const Type *, LLVMCountStructElementTypes(llvm));
    *type = (Type){.kind = TYPE_STRUCT, .count = LLVMCountStructElementTypes(llvm), .fields = fields};
    for (unsigned i = 0; i < type->count; i++)
      fields[i] = describe_part(im, t, LLVMStructGetTypeAtIndex(llvm, i), 1);
    t->packed = LLVMIsPackedStruct(llvm);
    break;
  }
  case LLVMLabelTypeKind:
  case LLVMMetadataTypeKind:
  case LLVMTokenTypeKind: *type = (Type){.kind = TYPE_OPAQUE, .count = kind}; break;
  case LLVMTargetExtTypeKind: /* its values are opaque, so all that matters is the bits that hold them */
    if (!LLVMTypeIsSized(llvm)) import_fail(im, "target extension type");
    describe(im, t, native_layout_type(llvm));
    t->extension = hash_text(take_text(im->arena, LLVMPrintTypeToString(llvm))) | 1;
    break;
  default: import_fail(im, "type %.40s", take_text(im->arena, LLVMPrintTypeToString(llvm)));
  }
  if (type->bits) t->scalars = 1;
  if (t->height > LIMIT_NESTING) import_fail(im, "nesting past the limit of %d", LIMIT_NESTING);
}

static uint64_t hash_of(const Type *t) {
  uint64_t hash = hash_add(hash_add(t->kind, t->kind == TYPE_POINTER ? t->address_space : t->bits), t->count);
  return hash_bytes(hash_add(hash, (uintptr_t)t->element), t->fields, t->fields ? t->count * sizeof(Type *) : 0);
}

static bool same_structure(const Interned *x, const Interned *y) {
  const Type *a = &x->type, *b = &y->type;
  return a->kind == b->kind && (a->kind == TYPE_POINTER || a->bits == b->bits) && a->real == b->real &&
         a->address_space == b->address_space && a->count == b->count && a->scalable == b->scalable &&
         a->element == b->element && x->packed == y->packed && x->extension == y->extension &&
         (a->kind != TYPE_STRUCT || !a->count || memcmp(a->fields, b->fields, a->count * sizeof(Type *)) == 0);
}

static _Noreturn void disagree(Importer *im, const char *what) {
  import_fail(im, "data layouts that disagree on %s", what);
}

const Type *import_type(Importer *im, LLVMTypeRef llvm) {
  const Type *known = map_get_pointer(&im->here->types, (uintptr_t)llvm);
  if (known) return known;
  Interned *fresh = ARENA_NEW(im->arena, Interned);
  import_descend(im);
  describe(im, fresh, llvm);
  im->depth--;
  uint64_t hash = hash_of(&fresh->type);
  Interned *t = fresh->same_hash = map_get_pointer(&im->types, hash);
  while (t && !same_structure(t, fresh))
    t = t->same_hash;
  if (!t) {
    t = fresh;
    im->type_count++;
    lay_out(im, t, llvm);
    t->type.text = text_of(im, t, llvm);
    map_put_pointer(im->arena, &im->types, hash, t);
  }
  if (t->type.bits != fresh->type.bits || t->type.index_bits != fresh->type.index_bits ||
      t->type.unstable != fresh->type.unstable)
    disagree(im, "pointers");
  if (t->type.kind == TYPE_POINTER) im->pair->pointer_bits = max_u32(im->pair->pointer_bits, t->type.bits);
  map_put_pointer(im->arena, &im->here->types, (uintptr_t)llvm, t);
  return &t->type;
}

static LaneType *vector_lanes(const Importer *im, const Type *type, uint64_t offset, LaneType *next) {
  uint32_t bits = type->element->bits;
  for (uint64_t i = 0; i < type->count; i++) {
    uint32_t position = (uint32_t)(im->pair->big_endian ? type->count - 1 - i : i);
    *next++ = bits % 8 ? (LaneType){type->element, offset, (uint32_t)type->store_size, position * bits}
                       : (LaneType){type->element, offset + i * (bits / 8), bits / 8, 0};
  }
  return next;
}

static LaneType *fill_lanes(const Importer *im, const Type *type, uint64_t offset, LaneType *next) {
  if (!interned(type)->scalars) return next;
  if (type->kind == TYPE_VECTOR) return vector_lanes(im, type, offset, next);
  if (type->bits) *next++ = (LaneType){type, offset, (uint32_t)type->store_size, 0};
  for (uint64_t i = 0; i < type->count; i++)
    next = type->kind == TYPE_ARRAY ? fill_lanes(im, type->element, offset + i * type->element->alloc_size, next)
                                    : fill_lanes(im, type->fields[i], offset + import_field_offset(type, i), next);
  return next;
}

static void give_lanes(Importer *im, const Type *type) {
  Interned *t = (Interned *)type;
  if (type->lanes) return;
  if (t->scalars > LIMIT_LANES || t->nodes > (uint64_t)16 * LIMIT_LANES)
    import_fail(im, "value past the limit of %d lanes", LIMIT_LANES);
  if (type->element) give_lanes(im, type->element);
  for (uint64_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
    give_lanes(im, type->fields[i]);
  LaneType *lanes = ARENA_ARRAY(im->arena, LaneType, t->scalars + 1);
  fill_lanes(im, type, 0, lanes);
  t->type.lanes = lanes;
  t->type.lane_count = (uint32_t)t->scalars;
}

const Type *import_value_type(Importer *im, LLVMTypeRef llvm) {
  const Type *type = import_type(im, llvm);
  give_lanes(im, type);
  return type;
}

void import_require_byte_order(Importer *im) {
  if (im->here->other_layout && LLVMByteOrder(im->here->layout) != LLVMByteOrder(im->here->other_layout))
    disagree(im, "byte order");
}

/* Sizes and offsets follow from the alignments and the widths of the parts. */
static void require_agreement(Importer *im, LLVMTypeRef llvm, bool aligned) {
  const ImportSide *here = im->here;
  const Type *type = import_type(im, llvm);
  if (!LLVMTypeIsSized(llvm) || map_get(&here->agreed_types, (uintptr_t)llvm) > aligned) return;
  uint64_t mine = LLVMABIAlignmentOfType(here->layout, llvm), other = LLVMABIAlignmentOfType(here->other_layout, llvm);
  if (aligned ? mine != other : align_up(type->store_size, mine) != align_up(type->store_size, other))
    disagree(im, "alignment");
  if (type->kind == TYPE_POINTER && LLVMSizeOfTypeInBits(here->other_layout, llvm) != type->bits)
    disagree(im, "pointers");
  if (interned(type)->extension) llvm = native_layout_type(llvm);
  if (type->element) require_agreement(im, LLVMGetElementType(llvm), false);
  for (unsigned i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
    require_agreement(im, LLVMStructGetTypeAtIndex(llvm, i), !interned(type)->packed);
  map_put(im->arena, &im->here->agreed_types, (uintptr_t)llvm, 1 + (uint64_t)aligned);
}

const Type *import_memory_type(Importer *im, LLVMTypeRef llvm) {
  const Type *type = import_type(im, llvm);
  if (im->here->other_layout) require_agreement(im, llvm, false);
  return type;
}

const char *import_signature(Importer *im, LLVMTypeRef llvm) {
  const char *text = map_get_pointer(&im->here->signatures, (uintptr_t)llvm);
  if (text) return text;
  unsigned count = LLVMCountParamTypes(llvm);
  LLVMTypeRef *params = ARENA_ARRAY(im->arena, LLVMTypeRef, count);
  const Type **types = ARENA_ARRAY(im->arena, const Type *, count);
  LLVMGetParamTypes(llvm, params);
  for (unsigned i = 0; i < count; i++)
    types[i] = import_type(im, params[i]);
  const char *dots = !LLVMIsFunctionVarArg(llvm) ? "" : count ? ", ..." : "...";
  text = arena_printf(im->arena, "%s (%s%s)", import_type(im, LLVMGetReturnType(llvm))->text, join(im, types, count),
                      dots);
  map_put_pointer(im->arena, &im->here->signatures, (uintptr_t)llvm, text);
  return text;
}
