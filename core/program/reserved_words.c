#include "core/program/reserved_words.h"

#include <fnmatch.h>
#include <string.h>

static const struct {
    const char *pattern, *problem;
} PROBLEMS[] = {
    {"@(&|[|]|^|~|<<|>>)",
     "GLSL 1.20 has no bit operations and no addresses; write pow(a, b) for a power, and && or || for logic"},
    {"%", "GLSL 1.20 has no remainder; write a - floor(a / b) * b for floats, and a - a / b * b for ints "
          "that are not negative"},
    {"@(and|or|not)", "write &&, || and !"},
    {"[*][*]", "write pow(a, b) for a power"},
    {"->", "GLSL has no pointers; pass and return structs by value"},
    {"?(#)#", "GLSL 1.20 has no operators in macros"},
    {"\\\\", "GLSL 1.20 has no continued lines; keep a macro on one line"},
    {"[\"']", "GLSL has no strings or characters"},
    {"@(double|unsigned|signed|long|short|char|uint|half|size_t|?(u)int+([0-9])_t)",
     "the types are float, int and bool"},
    {"@(?([biud])vec[234]|mat[234]?(x[234])|@(float|int)[234])",
     "the types are float, int and bool; declare a vector as STRUCT(Vector) { float x, y, z; };"},
    {"@(struct|typedef|union|enum|class)", "declare a struct as STRUCT(Name) { float a, b; };"},
    {"@(static|inline|extern|__*__)", "begin a function with FN"},
    {"@(switch|case|default|goto)", "GLSL 1.20 has only if, for, while and do"},
    {"M_PI", "there are no constants; write const float PI = 3.14159265;"},
    {"@(gl_*|threadIdx|blockIdx|blockDim|texture2D|texelFetch)",
     "the cell is at cell.x, cell.y and cell.z, and load reads a field"},
    {"@(in|out|inout|input|output|uniform|varying|attribute|centroid|invariant|flat|smooth|noperspective|"
     "layout|patch|sample|subroutine|buffer|shared|coherent|volatile|restrict|readonly|writeonly|precise|"
     "precision|lowp|mediump|highp|discard|common|partition|active|filter|fixed|packed|resource|external|"
     "interface|public|private|protected|superp|cast|sizeof|namespace|using|template|this|new|delete|"
     "operator|virtual|friend|try|catch|throw|auto|register|asm|xor)",
     "C, CUDA or GLSL reserves that word; choose another"},
};

const char *txf_word_problem(const char *word) {
    for (int i = 0; i < TXF_COUNT(PROBLEMS); i++)
        if (fnmatch(PROBLEMS[i].pattern, word, FNM_EXTMATCH) == 0) return PROBLEMS[i].problem;
    return NULL;
}

const char *const txf_functions[] = {"abs", "floor", "sqrt", "sin",   "cos",   "exp", "log",
                                     "pow", "min",   "max",  "clamp", "FLOAT", "INT", NULL};

const char *const txf_expression_names[] = {"x", "y", "z", "nx", "ny", "nz", "pi", NULL};

bool txf_word_is_reserved(const char *word) {
    return fnmatch("@(float|int|bool|void|const|true|false|if|else|for|while|do|break|continue|return|kernel|"
                   "load|store|FN|STRUCT|FLOAT|INT|NAN|NOT_A_NUMBER|CELLS_[XYZ]|PARAMETERS|CHANNELS|TARGETS|"
                   "PLANES|FIRST_PLANE|EACH_TARGET|MARCH|BRICK_THREADS|RUN_ROW|USERS_KERNEL|GL_*|TXF_*)",
                   word, FNM_EXTMATCH) == 0;
}

bool txf_name_check(const char *name, txf_error *error) {
    return (name && strlen(name) <= 32 && fnmatch("[a-z]*([a-z0-9]|_[a-z0-9])", name, FNM_EXTMATCH) == 0) ||
           txf_fail(error, TXF_BAD_INPUT,
                    "'%s' cannot be a name: use up to 32 small letters, digits and single underscores, and "
                    "begin with a letter",
                    name ? name : "");
}
