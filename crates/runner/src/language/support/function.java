// Calls the source with the JSON arguments on standard input: twice, or once for each case of a batch.
{the imports}
class Main {
{if entry}{the definitions}{else}    GolfFunction golfFunction = {the expression}
;{the definitions}{end}

    public static void main(String[] golfArguments) throws Throwable {
        Golf.run(new Main());
    }
}
{if entry}{else}
interface GolfFunction { {if curried}{each argument}{if last}{if printed}void{else}Object{end}{else}Golf{index}{end} call({type} given) throws Throwable;{if last}{else} }
interface Golf{index} { {end}{end}{else}{if printed}void{else}Object{end} call({each argument}{type} given{index}{between}, {end}) throws Throwable;{end} }
{end}
// Names are written in full, so that the source cannot use an import that it has not written itself.
class Golf {
    static final java.io.PrintStream OUT = new java.io.PrintStream(System.out, true, java.nio.charset.StandardCharsets.UTF_8);
    static final java.util.regex.Pattern TOKEN =
        java.util.regex.Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|[^\\s,:\\[\\]{}]+|[\\[\\]{}]");

    static void run(Main source) throws Throwable {
        System.setOut(OUT);
        String input = new String(System.in.readAllBytes(), "UTF-8");
        for (String call : input.startsWith("{batch}") ? input.substring("{batch}".length()).split("{batch}") : new String[] {input, input}) {
            var tokens = TOKEN.matcher(call);
            Object[] given = ((java.util.List<?>) parse(tokens)).toArray();
            OUT.print("\036golf\036");
            Object result = source;
            {if curried}for (int at = 0; at < given.length; at++) result = call(result, given, at, 1);{else}result = call(source, given, 0, given.length);{end}
            {if endless}result = items(result, {item count});{end}
            OUT.print("\036golf\036" + literal(result) + "\n"{if left} + "left " + literal(given) + "\n"{end});
        }
    }

    /** Converts `count` of the arguments, in place, to the types that the callee declares. */
    static Object call(Object callee, Object[] given, int first, int count) throws Throwable {
        String name = "{if entry}{entry}{else}golfFunction{end}";
        var methods = new java.util.ArrayList<java.lang.reflect.Method>();
        if (callee instanceof Main) {
            for (var method : Main.class.getDeclaredMethods()) if (method.getName().equals(name)) methods.add(method);
            if (methods.isEmpty()) callee = Main.class.getDeclaredField(name).get(callee);
        }
        if (methods.isEmpty()) {
            for (var method : callee.getClass().getInterfaces()[0].getMethods())
                if (java.lang.reflect.Modifier.isAbstract(method.getModifiers())) methods.add(method);
        }
        for (var method : methods) {
            if (method.getParameterCount() != count) continue;
            for (int at = 0; at < count; at++) given[first + at] = convert(given[first + at], method.getGenericParameterTypes()[at]);
            try {
                method.setAccessible(true);
                return method.invoke(callee, java.util.Arrays.copyOfRange(given, first, first + count));
            } catch (java.lang.reflect.InvocationTargetException thrown) {
                throw thrown.getCause();
            }
        }
        throw new IllegalArgumentException("the function does not take " + count + " arguments");
    }

    /** Parses one value. At a closing bracket it returns `tokens` itself, as a sentinel. */
    static Object parse(java.util.regex.Matcher tokens) {
        tokens.find();
        String token = tokens.group();
        switch (token.charAt(0)) {
            case ']': case '}': return tokens;
            case 'n': return null;
            case 't': case 'f': return token.equals("true");
            case '"': return java.util.regex.Pattern.compile("\\\\(u....|.)").matcher(token.substring(1, token.length() - 1))
                .replaceAll(escape -> "\\" + (escape.group().length() > 2 ? (char) Integer.parseInt(escape.group().substring(2), 16)
                    : "\n\r\t\"\\".charAt("nrt\"\\".indexOf(escape.group(1)))));
            case '[': case '{':
                var items = new java.util.ArrayList<Object>();
                for (Object item; (item = parse(tokens)) != tokens; ) items.add(item);
                if (token.equals("[")) return items;
                var map = new java.util.LinkedHashMap<Object, Object>();
                for (int at = 0; at < items.size(); at += 2) map.put(items.get(at), items.get(at + 1));
                return map;
        }
        if (!token.matches("-?\\d+")) return Double.valueOf(token);
        var whole = new java.math.BigInteger(token);
        return whole.bitLength() < 32 ? (Object) whole.intValue() : whole.bitLength() < 64 ? (Object) whole.longValue() : whole;
    }

    static Object convert(Object value, java.lang.reflect.Type type) {
        java.lang.reflect.Type inner = Object.class;
        if (type instanceof java.lang.reflect.ParameterizedType) {
            inner = ((java.lang.reflect.ParameterizedType) type).getActualTypeArguments()[0];
            type = ((java.lang.reflect.ParameterizedType) type).getRawType();
        }
        if (value == null || !(type instanceof Class)) return value;
        Class<?> kind = (Class<?>) type;
        if (value instanceof String && kind.isArray()) value = java.util.Arrays.asList(items(((String) value).chars().mapToObj(code -> "" + (char) code), -1));
        if (value instanceof java.util.List) {
            var items = new java.util.ArrayList<Object>();
            for (Object item : (java.util.List<?>) value) items.add(convert(item, kind.isArray() ? kind.getComponentType() : inner));
            if (kind == java.util.stream.IntStream.class) return items.stream().mapToInt(item -> (int) item);
            if (!kind.isArray()) return kind == java.util.stream.Stream.class ? items.stream() : items;
            Object array = java.lang.reflect.Array.newInstance(kind.getComponentType(), items.size());
            for (int at = 0; at < items.size(); at++) java.lang.reflect.Array.set(array, at, items.get(at));
            return array;
        }
        String text = value.toString();
        switch (kind.getSimpleName()) {
            case "char": case "Character": return value instanceof String && text.length() == 1 ? (Object) text.charAt(0) : value;
            case "byte": case "Byte": return Byte.valueOf(text);
            case "short": case "Short": return Short.valueOf(text);
            case "long": case "Long": return Long.valueOf(text);
            case "float": case "Float": return Float.valueOf(text);
            case "double": case "Double": return Double.valueOf(text);
            case "BigInteger": return new java.math.BigInteger(text);
            case "BigDecimal": return new java.math.BigDecimal(text);
            default: return value;
        }
    }

    /** Returns up to `most` items, or all if `most` is negative. Returns null if the value is not a sequence. */
    static Object[] items(Object value, int most) {
        var items = new java.util.ArrayList<Object>();
        if (value instanceof Iterable) value = ((Iterable<?>) value).iterator();
        if (value instanceof java.util.stream.BaseStream) value = ((java.util.stream.BaseStream<?, ?>) value).iterator();
        if (value instanceof java.util.Iterator) {
            for (var rest = (java.util.Iterator<?>) value; items.size() != most && rest.hasNext(); ) items.add(rest.next());
        } else if (value != null && value.getClass().isArray()) {
            for (int at = 0; at < java.lang.reflect.Array.getLength(value); at++) items.add(java.lang.reflect.Array.get(value, at));
        } else return null;
        return items.toArray();
    }

    static String literal(Object value) {
        if (value instanceof java.util.Optional) value = ((java.util.Optional<?>) value).orElse(null);
        if (value instanceof java.util.OptionalInt) value = ((java.util.OptionalInt) value).stream().boxed().findAny().orElse(null);
        if (value instanceof java.util.OptionalDouble) value = ((java.util.OptionalDouble) value).stream().boxed().findAny().orElse(null);
        if (value == null || value instanceof Number || value instanceof Boolean) return "" + value;
        var parts = new java.util.StringJoiner(",");
        if (value instanceof java.util.Map) {
            ((java.util.Map<?, ?>) value).forEach((key, item) -> parts.add(literal(key) + ":" + literal(item)));
            return "{" + parts + "}";
        }
        Object[] items;
        try {
            items = items(value, -1);
        } catch (IllegalStateException usedUp) {
            return "null";
        }
        if (items != null) {
            for (Object item : items) parts.add(literal(item));
            return "[" + parts + "]";
        }
        var text = new StringBuilder("\"");
        for (char unit : value.toString().toCharArray()) text.append(unit < ' ' || unit == '"' || unit == '\\' ? String.format("\\x%02x", (int) unit) : unit);
        return text + "\"";
    }
}
