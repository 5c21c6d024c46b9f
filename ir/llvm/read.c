/* From bytes to a verified module, or to a message that names the cause. */
#include <errno.h>
#include <fcntl.h>
#include <llvm/Config/llvm-config.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ir/llvm/downgrade.h"
#include "ir/llvm/limits.h"
#include "ir/llvm/loaded.h"
#include "ir/llvm/pasted.h"
#include "ir/llvm/version.h"
#include "support/util.h"

typedef struct {
  Arena *arena;
  const char *name;
  const char *data; /* followed by a zero byte */
  size_t size;
  const char **error;
} Input;

static IrModule *refuse(const Input *in, int line, int column, const char *message) {
  *in->error = arena_printf(in->arena, "%s:%d:%d: %s", in->name, line ? line : 1, line ? column : 1, message);
  return NULL;
}

static IrModule *refuse_at(const Input *in, size_t offset, const char *message) {
  int line = 1, column = 1;
  for (size_t i = 0; i < offset; i++) {
    line += in->data[i] == '\n';
    column = in->data[i] == '\n' ? 1 : column + 1;
  }
  return refuse(in, line, column, message);
}

static bool starts_with(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

static bool is_bitcode(const Input *in) {
  return starts_with(in->data, "BC\xc0\xde") || starts_with(in->data, "\xde\xc0\x17\x0b");
}

typedef struct {
  bool has_code;
  size_t depth;       /* of the brackets that are open at the end */
  const char *excess; /* the first thing that is past a limit, or NULL */
  size_t offset;      /* of that */
} TextOutline;

static TextOutline past_limit(const Input *in, const char *place, const char *what, int limit, const char *unit) {
  return (TextOutline){.excess = arena_printf(in->arena, "%s is past the limit of %d%s", what, limit, unit),
                       .offset = (size_t)(place - in->data)};
}

/* LLVM's parser recurses on brackets, takes quadratic time over a number, and writes a splat out, so these are
 * measured first. It is the importer that keeps to the limits exactly; here only what is far past them is refused. */
static TextOutline outline(const Input *in) {
  TextOutline o = {0};
  size_t digits = 0;
  for (const char *p = in->data, *end = p + in->size; p < end; p++) {
    o.has_code |= *p > ' ' && *p != ';';
    digits = *p >= '0' && *p <= '9' ? digits + 1 : 0;
    if (digits > LIMIT_INTEGER_BITS) return past_limit(in, p + 1 - digits, "a number", LIMIT_INTEGER_BITS, " bits");
    switch (*p) {
    case ';':
    case '"': {
      const char *close = *p == ';' ? p + strcspn(p, "\r\n") : memchr(p + 1, '"', (size_t)(end - p - 1));
      o.depth += !close;
      p = close ? close : end - 1;
      break;
    }
    case '<':
    case '(':
    case '[':
    case '{':
      if (*p == '<' && strtoull(p + 1, NULL, 10) > (size_t)256 * LIMIT_LANES)
        return past_limit(in, p, "a vector", LIMIT_LANES, " lanes");
      if (++o.depth > (size_t)4 * LIMIT_NESTING) return past_limit(in, p, "nesting", LIMIT_NESTING, "");
      break;
    case ')':
    case ']':
    case '}':
    case '>': o.depth -= o.depth > 0; break;
    default: break;
    }
  }
  return o;
}

static const char *line_start(const Input *in, int line) {
  const char *p = in->data;
  for (const char *next; line > 1 && (next = strchr(p, '\n')); line--)
    p = next + 1;
  return p;
}

static bool looks_like_c(const char *line) {
  static const char *const openings[] = {"#",       "//",      "int ",   "void ",     "static ",   "typedef ",
                                         "struct ", "extern ", "const ", "unsigned ", "char ",     "long ",
                                         "double ", "float ",  "class ", "template",  "namespace "};
  for (size_t i = 0; i < COUNT_OF(openings); i++)
    if (starts_with(line, openings[i])) return true;
  return false;
}

static const char *explain_text_error(const Input *in, const NativeError *error, TextOutline shape) {
  const char *line = line_start(in, error->line), *rest = line + strcspn(line, "\n");
  long producer = ir_version_in_text(in->data);
  if (memchr(in->data, 0, in->size)) return "this is a binary file, and neither LLVM IR nor bitcode";
  const char *pasted = pasted_explanation(in->arena, in->data, line, error->message);
  if (pasted) return pasted;
  if (producer > LLVM_VERSION_MAJOR)
    return arena_printf(in->arena, "%s (the file is from LLVM %ld, which is newer than this build's LLVM %d)",
                        error->message, producer, LLVM_VERSION_MAJOR);
  if (strstr(error->message, "top-level entity") && looks_like_c(line))
    return "this looks like C or C++, not LLVM IR; `irvalidate cc` checks source files";
  if (strstr(error->message, "end of file") || (shape.depth && !rest[strspn(rest, " \t\r\n")]))
    return arena_printf(in->arena, "the file seems to be cut off: %s", error->message);
  if (strstr(error->message, "instruction opcode") || strstr(error->message, "unterminated attribute group"))
    return arena_printf(in->arena, "%s (misspelt, or from an LLVM newer than %d?)", error->message, LLVM_VERSION_MAJOR);
  return error->message;
}

static const char *explain_bitcode_error(const Input *in, const NativeError *error) {
  bool newer = native_bitcode_version(&(IrInput){.data = in->data, .size = in->size}) > LLVM_VERSION_MAJOR;
  return arena_printf(in->arena, "the bitcode is %s: %s",
                      newer ? "from a newer LLVM than this build's, whose text may be readable" : "cut off or damaged",
                      error->message);
}

/* The verifier prints a sentence and then the offending lines. The first of those is looked up in the text. */
static IrModule *refuse_invalid(const Input *in, char *complaint) {
  char *culprit = complaint + strcspn(complaint, "\n");
  if (*culprit) *culprit++ = 0;
  culprit += strspn(culprit, " ");
  culprit[strcspn(culprit, "\n")] = 0;
  const char *place = *culprit && !is_bitcode(in) ? strstr(in->data, culprit) : NULL;
  return refuse_at(in, place ? (size_t)(place - in->data) : 0,
                   arena_printf(in->arena, "invalid IR: %s%s%.200s", complaint, *culprit ? " At: " : "", culprit));
}

static void ignore_diagnostic(LLVMDiagnosticInfoRef info, void *context) {
  (void)info;
  (void)context;
}

/* The module has a context of its own. */
static LLVMModuleRef parse(const IrInput *input, NativeError *problem) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMContextSetDiagnosticHandler(context, ignore_diagnostic, NULL);
  LLVMModuleRef llvm = native_parse(context, input, problem);
  if (!llvm) LLVMContextDispose(context);
  return llvm;
}

/* For text that LLVM 22 has failed to read, in case it is from 23. */
static LLVMModuleRef parse_downgraded(IrInput input, NativeError *problem) {
  char *older = LLVM_VERSION_MAJOR < LLVM_23 && strlen(input.data) == input.size ? downgrade_text(input.data) : NULL;
  if (!older) return NULL;
  free(problem->message);
  input.data = older;
  input.size = strlen(older);
  LLVMModuleRef llvm = parse(&input, problem);
  free(older);
  return llvm;
}

/* LLVM 22 reads the bitcode of 23, but drops the fast-math flags of these without a word. */
static bool may_have_lost_flags(const IrInput *input, LLVMModuleRef llvm) {
  if (LLVM_VERSION_MAJOR >= LLVM_23 || native_bitcode_version(input) < LLVM_23) return false;
  for (LLVMValueRef function = LLVMGetFirstFunction(llvm); function; function = LLVMGetNextFunction(function))
    EACH_INSTRUCTION (inst, function)
      if (LLVMIsASIToFPInst(inst) || LLVMIsAUIToFPInst(inst)) return true;
  return false;
}

IrModule *ir_input_parse(Arena *arena, const IrInput *input, const char **error) {
  Input in = {arena, input->name, input->data, input->size, error};
  TextOutline shape = {0};
  if (!is_bitcode(&in)) {
    if (starts_with(in.data, "\xff\xfe") || starts_with(in.data, "\xfe\xff") ||
        (in.size >= 4 && !in.data[0] != !in.data[1] && !in.data[0] == !in.data[2] && !in.data[1] == !in.data[3]))
      return refuse(&in, 1, 1, "the file is in UTF-16; save it as UTF-8");
    shape = outline(&in);
    if (shape.excess) return refuse_at(&in, shape.offset, shape.excess);
    if (!in.data[strspn(in.data, " \t\r\n")] && !shape.has_code) return refuse(&in, 1, 1, "the file is empty");
  }
  NativeError problem = {0};
  LLVMModuleRef llvm = parse(input, &problem);
  uint32_t version = is_bitcode(&in) ? native_bitcode_version(input) : llvm ? 0 : LLVM_23;
  if (!llvm && !is_bitcode(&in)) llvm = parse_downgraded(*input, &problem);
  if (llvm && is_bitcode(&in) && may_have_lost_flags(input, llvm)) {
    LLVMContextDispose(LLVMGetModuleContext(llvm));
    return refuse(&in, 1, 1,
                  "this build cannot read the flags of sitofp and uitofp in LLVM 23's bitcode; give the text");
  }
  char *complaint = llvm ? native_verify(llvm) : NULL;
  if (llvm && !complaint) {
    module_note_version(llvm, version);
    return module_adopt(llvm);
  }
  if (llvm) LLVMContextDispose(LLVMGetModuleContext(llvm));
  if (complaint) return refuse_invalid(&in, take_text(in.arena, complaint));
  problem.message = take_text(in.arena, problem.message);
  return refuse(&in, problem.line, problem.column,
                is_bitcode(&in) ? explain_bitcode_error(&in, &problem) : explain_text_error(&in, &problem, shape));
}

static IrInput without_mark(const char *name, const char *data, size_t size) {
  size_t mark = starts_with(data, "\xef\xbb\xbf") ? 3 : 0;
  return (IrInput){.name = name, .data = data + mark, .size = size - mark};
}

IrInput ir_input_text(const char *name, const char *text) { return without_mark(name, text, strlen(text)); }

static const char *too_large(Arena *arena) {
  return arena_printf(arena, "the file is past the limit of %d MB", LIMIT_FILE_BYTES >> 20);
}

IrModule *ir_module_parse(Arena *arena, const char *name, const char *data, size_t size, const char **error) {
  if (size > LIMIT_FILE_BYTES) return refuse(&(Input){arena, name, .error = error}, 1, 1, too_large(arena));
  Arena scratch = {0};
  IrInput input = without_mark(name, memcpy(arena_alloc(&scratch, size + 1), data, size), size);
  IrModule *module = ir_input_parse(arena, &input, error);
  arena_free(&scratch);
  return module;
}

/* Gives 0 or an errno. */
static int read_all(Arena *arena, int file, char **data, size_t *size) {
  struct stat status;
  if (fstat(file, &status) != 0) return errno;
  if (status.st_size > LIMIT_FILE_BYTES) return EFBIG;
  for (size_t capacity = 0;;) {
    if (*size == capacity) {
      if (*size > LIMIT_FILE_BYTES) return EFBIG;
      capacity = min_u64(max_u64(4 * capacity, (size_t)status.st_size + 1024), (size_t)LIMIT_FILE_BYTES + 1);
      *data = memcpy(arena_alloc(arena, capacity + 1), *size ? *data : "", *size);
    }
    ssize_t count = read(file, *data + *size, capacity - *size);
    if (count < 0 && errno != EINTR) return errno;
    if (count > 0) *size += (size_t)count;
    if (count == 0) return 0;
  }
}

bool ir_input_read(Arena *arena, const char *path, IrInput *input, const char **error) {
  bool is_stdin = strcmp(path, "-") == 0;
  Input in = {.arena = arena, .name = is_stdin ? "<stdin>" : path, .error = error};
  int file = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
  char *data = NULL;
  int problem = file < 0 ? errno : read_all(arena, file, &data, &in.size);
  if (file >= 0 && !is_stdin) close(file);
  if (problem) return refuse(&in, 1, 1, problem == EFBIG ? too_large(arena) : strerror(problem));
  *input = without_mark(in.name, data, in.size);
  return true;
}

IrModule *ir_module_read(Arena *arena, const char *path, const char **error) {
  Arena scratch = {0};
  IrInput input;
  IrModule *module = ir_input_read(&scratch, path, &input, error) ? ir_input_parse(&scratch, &input, error) : NULL;
  if (!module) *error = arena_strdup(arena, *error);
  arena_free(&scratch);
  return module;
}
