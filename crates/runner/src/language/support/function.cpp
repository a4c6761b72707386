// Calls the source with the JSON arguments on standard input: twice, or once for each case of a batch.
// The source comes first, so that it cannot use a header that it has not included itself.
{the imports}
{the definitions}
{if entry}#define GOLF_FUNCTION [](auto &&...golf_given) -> decltype({entry}(golf_given...)) { return {entry}(golf_given...); }
{else}auto golf_function() { return {the expression}
; }
#define GOLF_FUNCTION golf_function()
{end}
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace golf {
struct Json {
    std::string text;
    bool is_text = false;
    std::vector<Json> items;
};

Json parse(const char *&rest) {
    Json json;
    rest += __builtin_strspn(rest, ", ");
    if (*rest == '[') {
        for (rest++; *rest != ']';) json.items.push_back(parse(rest));
    } else if (*rest == '"') {
        for (json.is_text = true, rest++; *rest != '"'; rest++) {
            char byte = *rest;
            if (byte == '\\' && *++rest == 'u') byte = std::stoi(std::string(rest + 1, 4), 0, 16), rest += 4;
            else if (byte == '\\') byte = *rest == 'n' ? '\n' : *rest == 'r' ? '\r' : *rest == 't' ? '\t' : *rest;
            json.text += byte;
            json.items.push_back({std::string(1, byte), true});
        }
    } else {
        while (*rest != ',' && *rest != ']') json.text += *rest++;
        return json;
    }
    rest++;
    return json;
}

template <class Type> Type convert(const Json &json) {
    if constexpr (std::is_arithmetic_v<Type>) {
        if (json.is_text) return json.text.size() == 1 ? json.text[0] : throw "a string is given for a number";
        if (json.text.empty()) throw "a list is given for a number";
        return json.text == "true" ? 1 : std::is_same_v<Type, double> ? Type(std::strtod(json.text.c_str(), 0)) : Type(std::strtold(json.text.c_str(), 0));
    } else if constexpr (std::is_pointer_v<Type>) {
        using Item = std::remove_const_t<std::remove_pointer_t<Type>>;
        Item *block = new Item[4 * json.items.size() + 256](), *next = block;
        for (auto &item : json.items) *next++ = convert<Item>(item);
        return block;
    } else if constexpr (requires { typename Type::first_type; }) {
        return {convert<typename Type::first_type>(json.items.at(0)), convert<typename Type::second_type>(json.items.at(1))};
    } else {
        if (!json.is_text && !json.text.empty()) throw "a number is given for a list or a string";
        Type items;
        for (auto &item : json.items) items.insert(items.end(), convert<typename Type::value_type>(item));
        return items;
    }
}

// A pointer has the length of `model`, the argument that it was made from, or else ends at its first zero.
template <class Type> std::string literal(const Type &value, const Json *model = nullptr) {
    std::string text;
    char digits[48];
    if constexpr (std::is_same_v<Type, bool>) {
        return value ? "true" : "false";
    } else if constexpr (std::is_same_v<Type, char>) {
        return literal(std::string(1, value));
    } else if constexpr (std::is_floating_point_v<Type>) {
        return std::snprintf(digits, sizeof digits, "%.17g", double(value)), digits;
    } else if constexpr (std::is_integral_v<Type>) {
        return value < 0 ? std::to_string((long long)value) : std::to_string((unsigned long long)value);
    } else if constexpr (std::is_convertible_v<Type, std::string_view>) {
        if constexpr (std::is_pointer_v<Type>) if (!value) return "null";
        for (unsigned char byte : std::string_view(value)) {
            std::snprintf(digits, sizeof digits, byte < ' ' || byte == '"' || byte == '\\' ? "\\x%02x" : "%c", byte);
            text += digits;
        }
        return '"' + text + '"';
    } else if constexpr (requires { value.first, value.second; }) {
        text = literal(value.first) + ',' + literal(value.second);
    } else if constexpr (requires { value.begin(); }) {
        for (auto &&item : value) text += literal(item) + ',';
    } else if constexpr (requires { value[0] != 0; }) {
        for (size_t place = 0; model ? place < model->items.size() : value[place] != 0; place++)
            text += literal(value[place], model ? &model->items[place] : nullptr) + ',';
    } else {
        return "null";
    }
    return '[' + text + ']';
}

// Converts to whichever type a parameter declares. `Usual` is the type for a parameter that declares none.
template <class Usual> struct Argument {
    const Json &json;
    void *made = nullptr;
    std::string (*show)(Argument &) = [](Argument &) { return std::string("null"); };

    template <class Type> Type &as() {
        show = [](Argument &self) { return literal(*(Type *)self.made, &self.json); };
        return *(Type *)(made = new Type(convert<Type>(json)));
    }
    template <class Type> operator Type &() { return as<std::remove_const_t<Type>>(); }
};

// The callee gets the usual types if it can take them.
template <class Callee, class... Usual> decltype(auto) apply(Callee &&callee, Argument<Usual> &...given) {
    if constexpr (std::is_invocable_v<Callee, Usual &...>) return callee(given.template as<Usual>()...);
    else return callee(given...);
}

template <class Call> std::string result(Call call) {
    if constexpr (std::is_void_v<decltype(call())>) return call(), "null";
    else return literal(call());
}
}

int main() try {
    std::string golf_input;
    for (int golf_byte; (golf_byte = std::getchar()) >= 0;) golf_input += golf_byte;
    if (golf_input[0] == '[') golf_input = "{batch}" + golf_input + "{batch}" + golf_input;
    auto golf_callee = GOLF_FUNCTION;
    for (const char *golf_rest = golf_input.c_str(); (golf_rest = __builtin_strstr(golf_rest, "{batch}"));) {
        golf::Json golf_json = golf::parse(golf_rest += sizeof "{batch}" - 1);
        {each argument}golf::Argument<{type}> golf_{index}{golf_json.items[{index}]};
        {end}std::printf("\036golf\036");
        std::fflush(stdout);
        std::string golf_result = golf::result([&] {
            return {if curried}{each argument}golf::apply({end}golf_callee{each argument}, golf_{index}){end}{else}golf::apply(golf_callee{each argument}, golf_{index}{end}){end};
        });
        {if left}golf_result += "\nleft [" + {each argument}golf_{index}.show(golf_{index}) + ',' + {end}std::string("]");{end}
        std::printf("\036golf\036%s\n", golf_result.c_str());
    }
} catch (const char *golf_cause) {
    std::fprintf(stderr, "%s\n", golf_cause);
    return 1;
}
