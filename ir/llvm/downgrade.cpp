#include "ir/llvm/downgrade.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/Error.h>

using namespace llvm;

static bool is_word_character(char c) { return isAlnum(c) || StringRef("+-._$").contains(c); }

static const fltSemantics *float_type(StringRef word) {
  return StringSwitch<const fltSemantics *>(word)
      .Case("half", &APFloat::IEEEhalf())
      .Case("bfloat", &APFloat::BFloat())
      .Case("float", &APFloat::IEEEsingle())
      .Case("double", &APFloat::IEEEdouble())
      .Case("x86_fp80", &APFloat::x87DoubleExtended())
      .Case("fp128", &APFloat::IEEEquad())
      .Case("ppc_fp128", &APFloat::PPCDoubleDouble())
      .Default(nullptr);
}

static std::optional<APFloat> nan_literal(const fltSemantics &type, StringRef word, bool negative, StringRef payload) {
  APInt bits;
  if (!payload.consume_front("0x") || payload.getAsInteger(16, bits)) return std::nullopt;
  if (bits.getActiveBits() + 2 > APFloat::semanticsPrecision(type)) return std::nullopt;
  return word == "nan" ? APFloat::getQNaN(type, negative, &bits) : APFloat::getSNaN(type, negative, &bits);
}

// f0x3DCCCCCD, +inf, -qnan, +nan(0x1), +snan(0x1), and a number that is rounded to the type.
static std::optional<APFloat> float_literal(const fltSemantics &type, StringRef word, StringRef argument) {
  unsigned width = APFloat::getSizeInBits(type);
  if (word.consume_front("f0x")) {
    APInt bits;
    if (word.size() * 4 != width || word.getAsInteger(16, bits)) return std::nullopt;
    return APFloat(type, bits.zextOrTrunc(width));
  }
  bool negative = word.consume_front("-"), has_sign = negative || word.consume_front("+");
  if (has_sign && word == "inf") return APFloat::getInf(type, negative);
  if (has_sign && word == "qnan") return APFloat::getQNaN(type, negative);
  if (has_sign && (word == "nan" || word == "snan")) return nan_literal(type, word, negative, argument);
  if (word.empty() || !isDigit(word.front()) || !word.contains('.')) return std::nullopt;
  APFloat number(type);
  auto status = expectedToOptional(number.convertFromString(word, APFloat::rmNearestTiesToEven));
  if (!status || *status & APFloat::opOverflow) return std::nullopt;
  return negative ? neg(number) : number;
}

// "preservesign|ieee" becomes "preserve-sign,ieee".
static std::string denormal_mode(StringRef mode) {
  SmallVector<StringRef, 2> parts;
  mode.trim().split(parts, '|');
  for (StringRef &part : parts)
    part = part == "preservesign" ? "preserve-sign" : part == "positivezero" ? "positive-zero" : part;
  return join(parts, ",");
}

// denormal_fpenv(MODE, float: MODE), of which either may be missing.
static std::string denormal_attributes(StringRef argument) {
  std::string attributes;
  for (StringRef part : split(argument, ',')) {
    part = part.trim();
    StringRef suffix = part.consume_front("float:") ? "-f32" : "";
    attributes += (Twine("\"denormal-fp-math") + suffix + "\"=\"" + denormal_mode(part) + "\" ").str();
  }
  return attributes;
}

static bool is_fast_math_flag(StringRef word) {
  return is_contained({"fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"}, word);
}

namespace {
class Downgrader {
public:
  explicit Downgrader(StringRef text) : rest(text) {}

  std::string run() {
    while (!rest.empty()) {
      char first = rest.front();
      if (first == ';' || first == '\n' || first == '\r') end_instruction();
      if (first == ';')
        copy(rest.find_first_of("\r\n"));
      else if (rest.starts_with("/*"))
        copy(std::min(rest.find("*/", 2), rest.size()) + 2);
      else if (first == '"')
        copy(std::min(rest.find('"', 1), rest.size()) + 1);
      else if (StringRef("%@!#^").contains(first))
        copy(rest.find_if_not(is_word_character, 1));
      else if (is_word_character(first))
        read_word();
      else
        read_punctuation();
    }
    end_instruction();
    return out;
  }

private:
  StringRef rest;
  std::string out;
  LLVMContext context;
  // A literal's type is the last one that was named before it, outside any parentheses that have been closed since.
  const fltSemantics *type = nullptr;
  SmallVector<const fltSemantics *> outer_types; // `type` at each open parenthesis
  bool starts_a_definition = false;              // The last token was the keyword `type`.
  bool has_float_alias = false; // After `%real = type double`, a literal's type is not known, and it stays as it is.
  bool converts_an_integer = false; // The line is a sitofp or a uitofp ...
  std::string conversion_flags;     // ... with these fast-math flags.

  void copy(size_t length) {
    out += rest.take_front(length);
    rest = rest.substr(length);
  }

  void read_punctuation() {
    char mark = rest.front();
    if (mark == '(') outer_types.push_back(type);
    if (mark == ')' && !outer_types.empty()) type = outer_types.pop_back_val();
    if (!isSpace(mark)) starts_a_definition = false;
    copy(1);
  }

  void end_instruction() {
    if (!conversion_flags.empty()) out += ", !fast_math_on_int_to_fp !{!\"" + conversion_flags + "\"}";
    conversion_flags.clear();
    converts_an_integer = false;
  }

  // The new spelling of a word, and of the argument in parentheses that it may have.
  std::optional<std::string> respell(StringRef word, StringRef argument) {
    if (word == "dead_on_return" && !argument.empty())
      return ("\"" PARTLY_DEAD_ON_RETURN "\"=\"" + argument + "\"").str();
    if (word == "denormal_fpenv" && !argument.empty()) return denormal_attributes(argument);
    if (is_contained({"noipa", "flatten", "nooutline"}, word) && argument.empty()) return ("\"" + word + "\"").str();
    std::optional<APFloat> number = type && !has_float_alias ? float_literal(*type, word, argument) : std::nullopt;
    if (!number || (!argument.empty() && !word.ends_with("nan"))) return std::nullopt;
    std::string text;
    raw_string_ostream stream(text);
    ConstantFP::get(context, *number)->printAsOperand(stream, false);
    return text;
  }

  void read_word() {
    StringRef word = rest.take_while(is_word_character), after = rest.drop_front(word.size());
    if (after.starts_with(":")) return copy(word.size()); // a label
    if (converts_an_integer && is_fast_math_flag(word)) {
      conversion_flags += word.str() + " ";
      rest = after;
      return;
    }
    if (float_type(word)) type = float_type(word);
    has_float_alias |= starts_a_definition && float_type(word);
    starts_a_definition = word == "type";
    converts_an_integer |= word == "sitofp" || word == "uitofp";
    size_t close = after.starts_with("(") ? after.find_first_of("()\"\n", 1) : StringRef::npos;
    StringRef argument = close < after.size() && after[close] == ')' ? after.slice(1, close) : "";
    std::optional<std::string> spelling = respell(word, argument);
    if (!spelling) return copy(word.size());
    out += *spelling;
    rest = argument.empty() ? after : after.drop_front(close + 1);
  }
};
} // namespace

char *downgrade_text(const char *text) {
  std::string older = Downgrader(text).run();
  return older == text ? nullptr : strdup(older.c_str());
}

bool downgrade_hides_a_write(LLVMValueRef call, bool bodies_are_seen) {
  auto *site = unwrap<CallBase>(call);
  const Function *callee = site->getCalledFunction();
  for (unsigned i = 0; i < site->arg_size(); i++) {
    bool is_dead = site->getAttributes().hasParamAttr(i, PARTLY_DEAD_ON_RETURN) ||
                   (callee && callee->getAttributes().hasParamAttr(i, PARTLY_DEAD_ON_RETURN));
    if (!is_dead) continue;
    if (bodies_are_seen && callee && !callee->isDeclaration()) return true;
    if (site->onlyReadsMemory(i) || !isModSet(site->getMemoryEffects().getModRef(IRMemLocation::ArgMem))) return true;
  }
  return false;
}
