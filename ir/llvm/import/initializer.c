/* A constant as it lies in memory. Plain data goes straight to bytes, however large it is. */
#include <string.h>

#include "ir/llvm/import/importer.h"

typedef struct {
  Importer *im;
  uint64_t size;
  uint8_t *bytes;
  VEC(Patch) patches;
} Image;

static const bool host_big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;

static uint8_t *bytes_at(Image *image, uint64_t offset) {
  if (image->size > LIMIT_CONSTANT_BYTES)
    import_fail(image->im, "initialiser past the limit of %d MB", LIMIT_CONSTANT_BYTES >> 20);
  if (!image->bytes) image->bytes = arena_alloc(image->im->arena, image->size);
  return image->bytes + offset;
}

static void patch(Image *image, uint64_t offset, uint64_t size, const Operand *value) {
  if (size) VEC_PUSH(image->im->arena, &image->patches, (Patch){offset, size, value});
}

static void write_scalar(Image *image, uint64_t offset, LLVMValueRef value, const Type *type) {
  const uint64_t *words = import_bits(image->im, value, type->bits);
  uint8_t *out = bytes_at(image, offset);
  for (uint64_t i = 0; i < type->store_size; i++)
    out[image->im->pair->big_endian ? type->store_size - 1 - i : i] = (uint8_t)(words[i / 8] >> i % 8 * 8);
}

static bool is_packed_data(LLVMValueRef value, const Type *type) {
  return LLVMIsAConstantDataSequential(value) && type->element->alloc_size == type->element->store_size;
}

static bool needs_swap(const Importer *im, const Type *type) {
  return im->pair->big_endian != host_big_endian && type->element->store_size > 1;
}

static void write_data(Image *image, uint64_t offset, LLVMValueRef value, const Type *type) {
  size_t size, flip = needs_swap(image->im, type) ? type->element->store_size - 1 : 0;
  const char *data = LLVMGetRawDataValues(value, &size);
  uint8_t *out = bytes_at(image, offset);
  for (size_t i = 0; i < size; i++)
    out[i] = (uint8_t)data[i ^ flip];
}

/* Fills the `room` bytes at `offset`: the value, then padding. */
static void write_value(Image *image, uint64_t offset, uint64_t room, LLVMValueRef value) {
  Importer *im = image->im;
  const Type *type = import_type(im, LLVMTypeOf(value));
  bool whole_bytes = type_scalar(type)->bits % 8 == 0;
  if (LLVMIsUndef(value)) {
    Operand *operand = ARENA_NEW(im->arena, Operand);
    *operand = (Operand){.kind = LLVMIsPoison(value) ? OPERAND_POISON : OPERAND_UNDEF, .type = type};
    patch(image, offset, type->store_size, operand);
  } else if (LLVMIsNull(value)) {
    /* The bytes are zero already. */
  } else if (is_packed_data(value, type)) {
    write_data(image, offset, value, type);
  } else if (type->kind == TYPE_STRUCT) {
    for (unsigned i = 0; i < type->count; i++) {
      uint64_t begin = import_field_offset(type, i);
      uint64_t end = i + 1 < type->count ? import_field_offset(type, i + 1) : type->store_size;
      write_value(image, offset + begin, end - begin, LLVMGetAggregateElement(value, i));
    }
  } else if (type->element && whole_bytes && !LLVMIsAConstantExpr(value)) {
    uint64_t stride = type->kind == TYPE_ARRAY ? type->element->alloc_size : type->element->store_size;
    for (unsigned i = 0; i < type->count; i++)
      write_value(image, offset + i * stride, stride, LLVMGetAggregateElement(value, i));
  } else if (whole_bytes && (LLVMIsAConstantInt(value) || (LLVMIsAConstantFP(value) && type->real != REAL_PPC_FP128))) {
    write_scalar(image, offset, value, type);
  } else {
    patch(image, offset, type->store_size, import_operand(im, value));
  }
  /* A constructor that fills a zeroinitializer leaves the padding zero, and so does the object file. */
  if (!im->here->module->runs_structors) patch(image, offset + type->store_size, room - type->store_size, NULL);
}

const Initializer *import_initializer(Importer *im, LLVMValueRef constant) {
  const Type *type = import_memory_type(im, LLVMTypeOf(constant));
  import_require_byte_order(im);
  Initializer *result = ARENA_NEW(im->arena, Initializer);
  if (is_packed_data(constant, type) && !needs_swap(im, type) && type->store_size == type->alloc_size) {
    size_t size;
    result->bytes = (const uint8_t *)LLVMGetRawDataValues(constant, &size);
    return result;
  }
  Image image = {.im = im, .size = type->alloc_size};
  write_value(&image, 0, type->alloc_size, constant);
  *result = (Initializer){image.bytes, image.patches.items, image.patches.count};
  return result;
}
