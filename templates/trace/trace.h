/* What the probes in a traced C or C++ source call. It includes no header, which could clash with the source's names.
   A macro here uses only names that start with cpt_, so that the source's own macros cannot disturb it. */

typedef unsigned long cpt_Size;
typedef const void *cpt_Address;
typedef void (*cpt_Show)(cpt_Address, int);
typedef int cpt_Call;

/* A type is a list of levels, from the outermost array or pointer to its cells. Each is a kind, a size, and for
   CPT_CUSTOM a function that shows it. */
enum { CPT_HIDDEN, CPT_ARRAY, CPT_POINTER, CPT_SIGNED, CPT_UNSIGNED, CPT_FLOAT, CPT_BOOL, CPT_CHAR, CPT_CUSTOM };

cpt_Call cpt_enter(const char *function, const char *parameters, int slots) __asm__("cpt_enter");
void cpt_leave(cpt_Call *) __asm__("cpt_leave");
/* Says where a variable lives. Call 0 holds the globals, and a call's slot 0 the value that it returns. */
int cpt_bind(cpt_Call, int slot, const char *name, cpt_Address, ...) __asm__("cpt_bind");
/* Each byte of `slots` is a variable in scope. */
void cpt_step(cpt_Call, int is_return, int line, const char *slots) __asm__("cpt_step");
typedef struct { cpt_Call call; int line; const char *slots; } cpt_Exit;
static inline void cpt_step_out(cpt_Exit *place) { cpt_step(place->call, 1, place->line, place->slots); }
/* A step in a loop that only fills an array. After its first few writes, the rest of it is left out. */
void cpt_fill(cpt_Call, int loop, int is_write, int line, const char *slots) __asm__("cpt_fill");

void cpt_put(cpt_Address, int depth, ...) __asm__("cpt_put");
void cpt_put_text(const char *, cpt_Size) __asm__("cpt_put_text");
/* Gives how many items to show, or -1 if it is too deep to open. */
int cpt_open(char bracket, cpt_Size length, int depth, int has_rows) __asm__("cpt_open");
void cpt_close(char bracket) __asm__("cpt_close");
/* In between, values make the text of one key. */
void cpt_mark_key(int is_start) __asm__("cpt_mark_key");
int cpt_has_room(void) __asm__("cpt_has_room");

#define CPT_ENTER(function, parameters, slots) \
    cpt_Call cpt_call __attribute__((__cleanup__(cpt_leave))) = cpt_enter(function, parameters, slots)
#define CPT_LINE(line, slots) cpt_step(cpt_call, 0, line, slots)
#define CPT_FILL(...) cpt_fill(cpt_call, __VA_ARGS__)
#define CPT_RETURN(line, slots) cpt_step(cpt_call, 1, line, slots)
#define CPT_RETURN_AT_END(line, slots) \
    cpt_Exit cpt_exit __attribute__((__cleanup__(cpt_step_out))) = {cpt_call, line, slots}
#define CPT_LEVEL(kind, value) kind, sizeof(value), (cpt_Show)0

#define CPT_NUMBERS(each) \
    each(char, CPT_CHAR, 0) each(signed char, CPT_SIGNED, 1) each(unsigned char, CPT_UNSIGNED, 2) \
    each(short, CPT_SIGNED, 3) each(unsigned short, CPT_UNSIGNED, 4) each(int, CPT_SIGNED, 5) \
    each(unsigned, CPT_UNSIGNED, 6) each(long, CPT_SIGNED, 7) each(unsigned long, CPT_UNSIGNED, 8) \
    each(long long, CPT_SIGNED, 9) each(unsigned long long, CPT_UNSIGNED, 10) each(__int128, CPT_SIGNED, 11) \
    each(unsigned __int128, CPT_UNSIGNED, 12) each(float, CPT_FLOAT, 13) each(double, CPT_FLOAT, 14) \
    each(long double, CPT_FLOAT, 15)

#ifndef __cplusplus

#define CPT_ALIAS(type, kind, number) typedef type cpt_Number##number;
CPT_NUMBERS(CPT_ALIAS)
#define CPT_CHOICE(type, kind, number) cpt_Number##number: kind,
#define CPT_CELL(value) CPT_LEVEL(_Generic((value), CPT_NUMBERS(CPT_CHOICE) _Bool: CPT_BOOL, default: CPT_HIDDEN), value)
#define CPT_BIND(call, slot, name, ...) cpt_bind(call, slot, #name, (cpt_Address)&name, __VA_ARGS__)
#define CPT_GLOBAL(number, name, ...) \
    __attribute__((__constructor__)) static void cpt_global##number(void) { CPT_BIND(0, number, name, __VA_ARGS__); }

#else

template <class T> struct cpt_Bare { using cpt_Type = T; };
template <class T> struct cpt_Bare<const T> : cpt_Bare<T> {};
template <class T> struct cpt_Bare<T &> : cpt_Bare<T> {};
template <class T> struct cpt_Bare<T &&> : cpt_Bare<T> {};

template <class T> struct cpt_Inner {};
template <class T> struct cpt_Inner<T *> : cpt_Bare<T> { static constexpr int kind = CPT_POINTER; };
template <class T, cpt_Size N> struct cpt_Inner<T[N]> : cpt_Bare<T> { static constexpr int kind = CPT_ARRAY; };

template <class T> constexpr int cpt_number = __is_enum(T) ? CPT_SIGNED : CPT_HIDDEN;
#define CPT_NUMBER(type, kind, number) template <> constexpr int cpt_number<type> = kind;
CPT_NUMBERS(CPT_NUMBER) CPT_NUMBER(bool, CPT_BOOL, 16)

/* Only the library's own classes are asked for their items. */
template <class T> constexpr bool cpt_is_named(const char *prefix) {
    const char *name = __PRETTY_FUNCTION__;
    while (*name++ != '=') continue;
    for (name++; *prefix && *prefix == *name; name++) prefix++;
    return !*prefix;
}

template <class T> concept cpt_Library = __is_class(T) && cpt_is_named<T>("std::");
template <class T> concept cpt_Range = cpt_Library<T> && requires(const T &range) { range.begin(); range.size(); } &&
    (requires { typename T::allocator_type; } || cpt_is_named<T>("std::array<"));
template <class T> concept cpt_Text = cpt_Range<T> && requires(const T &text) { cpt_put_text(text.c_str(), 0); };
template <class T> concept cpt_Pair = cpt_Library<T> && cpt_is_named<T>("std::pair<");
template <class T> concept cpt_Tuple = cpt_Library<T> && cpt_is_named<T>("std::tuple<");
template <class T> concept cpt_Bits = cpt_Library<T> && cpt_is_named<T>("std::bitset<");
template <class T> concept cpt_Adaptor = cpt_Library<T> && requires(T &stack) { typename T::container_type; stack.pop(); };

template <class T> constexpr int cpt_kind_of() {
    if constexpr (cpt_number<T> != CPT_HIDDEN) return cpt_number<T>;
    else if constexpr (requires { cpt_Inner<T>::kind; }) return cpt_kind_of<typename cpt_Inner<T>::cpt_Type>() ? CPT_CUSTOM : CPT_HIDDEN;
    else return cpt_Range<T> || cpt_Pair<T> || cpt_Tuple<T> || cpt_Bits<T> || cpt_Adaptor<T> ? CPT_CUSTOM : CPT_HIDDEN;
}

template <class T> void cpt_show_value(cpt_Address address, int depth);

template <class T> struct cpt_Cell {
    static constexpr int cpt_kind = CPT_HIDDEN;
    static constexpr cpt_Size cpt_size = 1;
    static constexpr cpt_Show cpt_show = nullptr;
};
template <class T> requires(cpt_kind_of<T>() != CPT_HIDDEN) struct cpt_Cell<T> {
    static constexpr int cpt_kind = cpt_kind_of<T>();
    static constexpr cpt_Size cpt_size = sizeof(T);
    static constexpr cpt_Show cpt_show = [] {
        if constexpr (cpt_kind_of<T>() == CPT_CUSTOM) return cpt_show_value<T>;
        else return nullptr;
    }();
};
#define CPT_CELL_OF(...) cpt_Cell<__VA_ARGS__>::cpt_kind, cpt_Cell<__VA_ARGS__>::cpt_size, cpt_Cell<__VA_ARGS__>::cpt_show
#define CPT_PUT(value, depth) cpt_put(__builtin_addressof(value), depth, CPT_CELL(value))
#define CPT_CELL(value) CPT_CELL_OF(typename cpt_Bare<decltype(value)>::cpt_Type)

template <cpt_Size I, template <class...> class Tuple, class... Parts>
void cpt_show_parts(const Tuple<Parts...> &tuple, int depth) {
    if constexpr (I == 0) {
        if (cpt_open('[', sizeof...(Parts), depth, 0) < 0) return;
    }
    if constexpr (I < sizeof...(Parts)) {
        CPT_PUT(get<I>(tuple), depth + 1);
        cpt_show_parts<I + 1>(tuple, depth);
    } else {
        cpt_close(']');
    }
}

template <class T> struct cpt_Opened : T {
    static const auto &container(const T &adaptor) { return adaptor.*&cpt_Opened::c; }
};

template <class T> void cpt_show_value(cpt_Address address, int depth) {
    const T &value = *static_cast<const T *>(address);
    if constexpr (requires { cpt_Inner<T>::kind; }) {
        cpt_put(address, depth, CPT_LEVEL(cpt_Inner<T>::kind, T), CPT_CELL_OF(typename cpt_Inner<T>::cpt_Type));
    } else if constexpr (cpt_Text<T>) {
        cpt_put_text(value.c_str(), value.size());
    } else if constexpr (cpt_Pair<T>) {
        if (cpt_open('[', 2, depth, 0) < 0) return;
        CPT_PUT(value.first, depth + 1);
        CPT_PUT(value.second, depth + 1);
        cpt_close(']');
    } else if constexpr (cpt_Tuple<T>) {
        cpt_show_parts<0>(value, depth);
    } else if constexpr (cpt_Adaptor<T>) {
        CPT_PUT(cpt_Opened<T>::container(value), depth);
    } else if constexpr (cpt_Bits<T>) {
        int most = cpt_open('[', value.size(), depth, 0);
        for (int index = 0; index < most; index++) {
            int bit = value[index];
            CPT_PUT(bit, depth + 1);
        }
        if (most >= 0) cpt_close(']');
    } else {
        using Item = typename T::value_type;
        constexpr bool is_map = requires { typename T::mapped_type; };
        constexpr bool has_rows = !is_map && cpt_kind_of<Item>() == CPT_CUSTOM && !cpt_Text<Item>;
        int most = cpt_open(is_map ? '{' : '[', value.size(), depth, has_rows);
        if (most < 0) return;
        for (auto place = value.begin(); most-- > 0 && cpt_has_room(); ++place) {
            const Item &item = *place;
            if constexpr (is_map) {
                cpt_mark_key(1);
                CPT_PUT(item.first, 1);
                cpt_mark_key(0);
                CPT_PUT(item.second, depth + 1);
            } else {
                CPT_PUT(item, depth + 1);
            }
        }
        cpt_close(is_map ? '}' : ']');
    }
}

#define CPT_BIND(call, slot, name, ...) cpt_bind(call, slot, #name, (cpt_Address)__builtin_addressof(name), __VA_ARGS__)
#define CPT_GLOBAL(number, name, ...) static cpt_Call cpt_global##number = CPT_BIND(0, number, name, __VA_ARGS__);

#endif
