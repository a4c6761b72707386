/* Calls the source with the JSON arguments on standard input: twice, or once for each case of a batch.
   No header is included, because golfers reuse the library's names and call it undeclared. */
int golf_getchar(void) __asm__("getchar"), golf_flush(void *) __asm__("fflush"), golf_access(void *, int) __asm__("access");
int *golf_errno(void) __asm__("__errno_location");
long golf_strtol(char *, char **, int) __asm__("strtol");
double golf_strtod(char *, char **) __asm__("strtod");
void *golf_sbrk(long) __asm__("sbrk");

typedef union { long whole; double real; char *bytes; } GolfValue;
enum { GOLF_ROOM = 4096, GOLF_BUFFER = 32768, GOLF_BAD_ADDRESS = 14 };
static char *golf_rest, *golf_memory, *golf_free;

/* Types are texts such as "int**". */
static int golf_depth(char *type) { return *type ? (*type == '*') + golf_depth(type + 1) : 0; }
static int golf_size(char *type, int depth) { return depth ? 8 : *type == 'c' ? 1 : *type == 'i' ? 4 : 8; }

/* Copies items to a block that has its length before it and zeros after it. Its address fits in an implicit int. */
static char *golf_block(void *items, long length, int size, int is_argument) {
    char *block = golf_free + 8;
    *(long *)golf_free = length || !is_argument ? length : -1;
    long room = (length * size * (is_argument ? 4 : 1) + (!is_argument ? 64 : length ? GOLF_ROOM : GOLF_BUFFER)) & -8;
    __builtin_memset(block, 0, room);
    __builtin_memcpy(block, items, length * size);
    golf_free = block + room;
    return block;
}

static char golf_character(void) {
    if (*golf_rest++ != '\\') return golf_rest[-1];
    char letter = *golf_rest++, digits[5] = {0};
    if (letter != 'u') return letter == 'n' ? '\n' : letter == 'r' ? '\r' : letter == 't' ? '\t' : letter;
    __builtin_memcpy(digits, golf_rest, 4);
    golf_rest += 4;
    return golf_strtol(digits, 0, 16);
}

static GolfValue golf_read(char *type, int depth) {
    GolfValue value;
    golf_rest += __builtin_strspn(golf_rest, ", ");
    char first = *golf_rest, close = first == '"' ? '"' : ']';
    if (first != '"' && first != '[') {
        if (*type == 'd') value.real = golf_strtod(golf_rest, 0);
        else value.whole = first == 't' ? 1 : golf_strtol(golf_rest, 0, 10);
        golf_rest += __builtin_strcspn(golf_rest, ",]");
        return value;
    }
    long length = 0, size = first == '"' ? 1 : golf_size(type, depth - 1);
    char *items = __builtin_malloc(8);
    for (golf_rest++; *golf_rest != close; length++) {
        if (!(length & length + 1)) items = __builtin_realloc(items, 16 * (length + 1));
        if (first == '"') value.whole = golf_character();
        else value = golf_read(type, depth - 1);
        __builtin_memcpy(items + length * size, &value, size);
    }
    golf_rest++;
    value.bytes = golf_block(items, length, size, depth == golf_depth(type));
    __builtin_free(items);
    return value;
}

static int golf_is_readable(char *address) { return !golf_access(address, 0) || *golf_errno() != GOLF_BAD_ADDRESS; }

/* An empty list argument has the length -1 and is an output buffer. It ends after its last item that is not zero. */
static long golf_length(char *block, int size) {
    long length = ((long *)block)[-1], end = GOLF_BUFFER;
    if (length >= 0) return length;
    while (end && !block[end - 1]) end--;
    return (end + size - 1) / size;
}

/* A list that the harness made has its length. Any other list ends at its first zero. */
static void golf_write(GolfValue value, char *type, int depth, int has_length) {
    if (!depth && *type == 'd') __builtin_printf("%.17g", value.real);
    else if (!depth) __builtin_printf(*type == 'u' ? "%lu" : "%ld", value.whole);
    else if (!golf_is_readable(value.bytes)) __builtin_printf("%ld", value.whole);
    else if (depth == 1 && *type == 'c') {
        __builtin_printf("\"");
        for (unsigned char *byte = (void *)value.bytes; *byte; byte++)
            __builtin_printf(*byte < ' ' || *byte == '"' || *byte == '\\' ? "\\x%02x" : "%c", *byte);
        __builtin_printf("\"");
    } else {
        int size = golf_size(type, depth - 1);
        __builtin_printf("[");
        long length = has_length ? golf_length(value.bytes, size) : -1;
        for (long place = 0; place != length; place++) {
            GolfValue item = {size == 4 ? ((int *)value.bytes)[place] : ((long *)value.bytes)[place]};
            if (!has_length && !item.whole) break;
            __builtin_printf(place ? "," : "");
            golf_write(item, type, depth - 1, has_length);
        }
        __builtin_printf("]");
    }
}

static void golf_result(GolfValue value, char *type, GolfValue *given, int count) {
    int is_given = 0;
    /* An implicit int may be a pointer. */
    if (!*type) type = golf_depth("{result type}") ? "{result type}" : "long";
    while (count--) is_given |= given[count].bytes == value.bytes;
    __builtin_printf("\036golf\036");
    if (*type == 'v') __builtin_printf("null");
    else if (!__builtin_strcmp(type, "char*") && value.whole > 0 && value.whole < 128) __builtin_printf("\"\\x%02lx\"", value.whole);
    else golf_write(value, type, golf_depth(type), is_given);
    __builtin_printf("\n");
}

static char *golf_input(void) {
    long length = 0;
    char *text = __builtin_malloc(2);
    for (int byte; (byte = golf_getchar()) >= 0; text[length++] = byte)
        if (!(length & length + 1)) text = __builtin_realloc(text, 2 * length + 3);
    text[length] = 0;
    golf_memory = golf_sbrk(64 * length + 16 * GOLF_BUFFER);
    return text;
}

{if entry}{else}#error "name the function to call with --entry"{end}
#line 1 "source.c"
{source}

#define GOLF_IS(value, type) __builtin_types_compatible_p(__typeof__(value), type)
/* An int is passed as a long, which suits an old-style parameter of either type. */
#define GOLF_TAKE(given, type) __builtin_choose_expr(GOLF_IS(type, int), given.whole, *(type *)&given)
#define GOLF_APPLY(...) {entry}(__VA_ARGS__)
#define GOLF_CALL GOLF_APPLY({each argument}GOLF_TAKE(golf_given[{index}], {type}){between}, {end})
#define GOLF_VALUE __builtin_choose_expr(GOLF_IS(GOLF_CALL, void), (GOLF_CALL, 0), GOLF_CALL)

int main() {
    char *golf_text = golf_input(), *golf_types[] = {{each argument}"{type}", {end}0};
    int golf_is_batch = *golf_text != '[', golf_count = sizeof golf_types / 8 - 1;
    golf_rest = golf_text;
    for (int golf_calls = 0; golf_is_batch ? !!(golf_rest = __builtin_strstr(golf_rest, "{batch}")) : golf_calls < 2; golf_calls++) {
        golf_rest = __builtin_strchr(golf_is_batch ? golf_rest : golf_text, '[') + 1;
        golf_free = golf_memory;
        GolfValue golf_given[sizeof golf_types / 8], golf_value;
        for (int golf_at = 0; golf_at < golf_count; golf_at++)
            golf_given[golf_at] = golf_read(golf_types[golf_at], golf_depth(golf_types[golf_at]));
        __builtin_printf("\036golf\036");
        golf_flush(0);
        __auto_type golf_returned = GOLF_VALUE;
        char *golf_type = GOLF_IS(GOLF_CALL, void) ? "void" : _Generic(golf_returned, int: "", char: "",
            float: "double", double: "double", long double: "double", unsigned long: "unsigned",
            unsigned long long: "unsigned", char *: "char*", const char *: "char*", char **: "char**", int *: "int*",
            int **: "int**", long *: "long*", double *: "double*", void *: "", default: "long");
        if (*golf_type == 'd') golf_value.real = __builtin_choose_expr(__builtin_classify_type(golf_returned) == 8, golf_returned, 0);
        else golf_value.whole = (long)golf_returned;
        golf_result(golf_value, golf_type, golf_given, golf_count);
        {if left}__builtin_printf("left [");
        for (int golf_at = 0; golf_at < golf_count; golf_at++) {
            golf_write(golf_given[golf_at], golf_types[golf_at], golf_depth(golf_types[golf_at]), 1);
            __builtin_printf(",");
        }
        __builtin_printf("]\n");{end}
    }
}
