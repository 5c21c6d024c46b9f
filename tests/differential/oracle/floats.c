/* Half and float on the host's doubles, which have the bits to round a sum, product or quotient only once. */
#include <math.h>
#include <string.h>

#include "support/util.h"
#include "tests/differential/oracle/values.h"

static int fraction_bits(const Type *type) { return type->real == REAL_HALF ? 10 : 23; }
static int least_exponent(const Type *type) { return type->real == REAL_HALF ? -24 : -149; } /* of a unit */
static uint64_t sign_bit(const Type *type) { return (uint64_t)1 << (type->bits - 1); }
static uint64_t infinity(const Type *type) { return (sign_bit(type) - 1) & ~low_mask((uint32_t)fraction_bits(type)); }

static double decode(const Type *type, uint64_t bits) {
  uint64_t magnitude = bits & ~sign_bit(type), binade = magnitude >> fraction_bits(type);
  binade -= binade > 0;
  double value = ldexp((double)(magnitude - (binade << fraction_bits(type))), (int)binade + least_exponent(type));
  if (magnitude >= infinity(type)) value = magnitude > infinity(type) ? NAN : INFINITY;
  return bits & sign_bit(type) ? -value : value;
}

static uint64_t encode(const Type *type, double value) {
  uint64_t sign = signbit(value) ? sign_bit(type) : 0;
  if (value == 0 || !isfinite(value)) return sign | (value == 0 ? 0 : infinity(type) + (isnan(value) ? 1u : 0u));
  int unit = (int)fmax(ilogb(value) - fraction_bits(type), least_exponent(type));
  uint64_t magnitude =
      ((uint64_t)(unit - least_exponent(type)) << fraction_bits(type)) + (uint64_t)nearbyint(ldexp(fabs(value), -unit));
  return sign | min_u64(magnitude, infinity(type));
}

static double sum(double a, double b) { return a + b; }
static double difference(double a, double b) { return a - b; }
static double product(double a, double b) { return a * b; }
static double quotient(double a, double b) { return a / b; }
static double lesser(double a, double b) { return isunordered(a, b) ? NAN : a < b || (a == b && signbit(a)) ? a : b; }
static double greater(double a, double b) { return -lesser(-a, -b); }

static const struct {
  const char *name;
  double (*binary)(double, double);
  double (*unary)(double);
} operations[] = {
    {"fadd", sum, NULL},         {"fsub", difference, NULL},     {"fmul", product, NULL},
    {"fdiv", quotient, NULL},    {"llvm.minimum", lesser, NULL}, {"llvm.maximum", greater, NULL},
    {"llvm.floor", NULL, floor}, {"llvm.ceil", NULL, ceil},      {"llvm.trunc", NULL, trunc},
    {"llvm.sqrt", NULL, sqrt},
};

static size_t find_operation(const Inst *inst) {
  size_t i = 0;
  while (i < COUNT_OF(operations) && strcmp(operations[i].name, operation_name(inst)) != 0)
    i++;
  return i;
}

static bool is_named(const Inst *inst, const char *name) { return strcmp(operation_name(inst), name) == 0; }

bool float_is_known(const Inst *inst) {
  if (inst->opcode >= INST_FPTOUI && inst->opcode <= INST_SITOFP) return inst->type->lane_count == 1;
  return inst->opcode == INST_FCMP || inst->opcode == INST_FNEG || is_named(inst, "llvm.fabs") ||
         is_named(inst, "llvm.copysign") || find_operation(inst) < COUNT_OF(operations);
}

static Datum to_integer(const Inst *inst, double value) {
  double size = ldexp(1, (int)inst->type->bits), least = inst->opcode == INST_FPTOSI ? -size / 2 : 0;
  if (!(trunc(value) >= least && trunc(value) < least + size)) return (Datum){.poison = 1};
  return (Datum){.bits = {(value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value) & low_mask(inst->type->bits)}};
}

static Datum compute(const Inst *inst, const uint64_t bits[2], const double values[2]) {
  const Type *type = inst->type, *from = inst->operands[0]->type;
  double a = values[0], b = values[1];
  switch (inst->opcode) {
  case INST_FPTOUI:
  case INST_FPTOSI: return to_integer(inst, a);
  case INST_SITOFP: return (Datum){.bits = {encode(type, (double)as_signed(bits[0], from->bits))}};
  case INST_UITOFP:
    return (Datum){.bits = {encode(type, (double)bits[0])},
                   .poison = inst->flags & FLAG_NNEG && as_signed(bits[0], from->bits) < 0};
  case INST_FNEG: return (Datum){.bits = {bits[0] ^ sign_bit(type)}};
  case INST_FCMP: {
    uint32_t outcome = a == b ? FCMP_EQUAL : a > b ? FCMP_GREATER : a < b ? FCMP_LESS : FCMP_UNORDERED;
    return (Datum){.bits = {(inst->predicate & outcome) != 0}};
  }
  default: break;
  }
  size_t i = find_operation(inst);
  if (i == COUNT_OF(operations)) return (Datum){.bits = {(bits[0] & ~sign_bit(type)) | (bits[1] & sign_bit(type))}};
  return (Datum){.bits = {encode(type, operations[i].binary ? operations[i].binary(a, b) : operations[i].unary(a))}};
}

static bool is_ruled_out(const Inst *inst, double value) {
  return (inst->flags & FLAG_NNAN && isnan(value)) || (inst->flags & FLAG_NINF && isinf(value));
}

Applied float_apply(const Inst *inst, const Datum *args[], Datum *result) {
  uint64_t bits[2] = {0};
  double values[2] = {0};
  bool poison = false, has_zero = false, is_open = false;
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    const Type *type = inst->operands[i]->type;
    bits[i] = args[i]->bits[0];
    values[i] = type->kind == TYPE_FLOAT ? decode(type, bits[i]) : 1;
    poison |= args[i]->poison || is_ruled_out(inst, values[i]);
    has_zero |= values[i] == 0;
    is_open |= type->bits > 53; /* it would be rounded twice */
  }
  *result = compute(inst, bits, values);
  if (inst->type->kind == TYPE_FLOAT) {
    double value = decode(inst->type, result->bits[0]);
    poison |= is_ruled_out(inst, value);
    has_zero |= value == 0;
    is_open |= isnan(value) && find_operation(inst) < COUNT_OF(operations);
  }
  if (poison || result->poison) *result = (Datum){.poison = 1};
  return (inst->flags & FLAG_NSZ && has_zero) || (is_open && !poison) ? APPLIED_UNKNOWN : APPLIED;
}
