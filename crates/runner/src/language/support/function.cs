// Calls the source with the JSON arguments on standard input: twice, or once for each case of a batch.
// These namespaces are free, as they are in the interactive compiler.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using static System.Console;
{the imports}
unsafe class Source : Golf {
{if entry}{the definitions}{else}    public Source() {
        {if curried}{each argument}{if last}{if printed}Action<{type}{else}Func<{type}, object{end}{else}Func<{type}, {end}{end}{each argument}>{end}{else}{if printed}Printing{else}Returning{end}{end} f = null;
        Function = f = {the expression}
;   }
    delegate void Printing({each argument}{type} given{index}{between}, {end});
    // A lambda that calls itself needs the type of its result.
    delegate {if recursive}{result type}{else}object{end} Returning({each argument}{type} given{index}{between}, {end});
{the definitions}{end}
}

class Golf {
    const System.Reflection.BindingFlags AnyMember = (System.Reflection.BindingFlags)60;
    protected Delegate Function;

    static void Main() {
        OutputEncoding = new UTF8Encoding(false);
        var input = new System.IO.StreamReader(OpenStandardInput()).ReadToEnd();
        var source = new Source();
        var field = typeof(Source).GetField("{entry}", AnyMember);
        foreach (var call in input[0] == '[' ? new[] {input, input} : input.Split(new[] {"{batch}"}, StringSplitOptions.RemoveEmptyEntries)) {
            var tokens = System.Text.RegularExpressions.Regex.Matches(call, @"""(?>[^""\\]+|\\.)*""|[^\s,\[\]]+|[\[\]]").GetEnumerator();
            var given = ((List<object>)Parse(tokens)).ToArray();
            Write("\u001egolf\u001e");
            object result = source.Function ?? field?.GetValue(source) ?? source;
            {if curried}for (int at = 0; at < given.Length; at++) result = Call(result, given, at, 1);{else}result = Call(result, given, 0, given.Length);{end}
            {if endless}result = ((IEnumerable)result).Cast<object>().Take({item count});{end}
            Write("\u001egolf\u001e" + Literal(result) + "\n"{if left} + "left " + Literal(given) + "\n"{end});
        }
    }

    // Converts `count` of the arguments, in place, to the types that the callee declares.
    static object Call(object callee, object[] given, int first, int count) {
        var name = callee is Source ? "{entry}" : "Invoke";
        var method = callee.GetType().GetMethods(AnyMember).First(one => one.Name == name && one.GetParameters().Length >= count);
        var taken = method.GetParameters().Select((one, at) => at < count ? Convert(given[first + at], one.ParameterType) : Type.Missing).ToArray();
        var result = method.Invoke(callee, taken);
        Array.Copy(taken, 0, given, first, count);
        return result;
    }

    // Parses one value. At a closing bracket it returns `tokens` itself, as a sentinel.
    static object Parse(IEnumerator tokens) {
        tokens.MoveNext();
        var token = tokens.Current.ToString();
        if (token[0] == '"') return System.Text.RegularExpressions.Regex.Unescape(token.Substring(1, token.Length - 2));
        if (token == "[") {
            var items = new List<object>();
            for (object item; (item = Parse(tokens)) != tokens;) items.Add(item);
            return items;
        }
        if (token == "]" || token == "null") return token == "]" ? tokens : null;
        if (token == "true" || token == "false") return token == "true";
        if (token.Any(".eE".Contains)) return double.Parse(token);
        var whole = System.Numerics.BigInteger.Parse(token);
        return whole >= int.MinValue && whole <= int.MaxValue ? (int)whole : whole >= long.MinValue && whole <= long.MaxValue ? (long)whole : (object)whole;
    }

    static object Convert(object value, Type type) {
        if (type.IsByRef) type = type.GetElementType();
        if (value == null || type.IsInstanceOfType(value)) return value;
        if (type == typeof(System.Numerics.BigInteger)) return System.Numerics.BigInteger.Parse(value.ToString());
        if (!type.IsArray && !type.IsGenericType) return System.Convert.ChangeType(value, type);
        var inner = type.GetElementType() ?? type.GetGenericArguments()[0];
        var items = ((IEnumerable)value).Cast<object>().Select(item => Convert(item, inner)).ToArray();
        var array = Array.CreateInstance(inner, items.Length);
        items.CopyTo(array, 0);
        return type.IsArray ? array : Activator.CreateInstance(type.IsInterface ? typeof(List<>).MakeGenericType(inner) : type, new object[] {array});
    }

    static string Literal(object value) {
        if (value == null) return "null";
        if (value is double || value is float) return ((IFormattable)value).ToString("R", null);
        if (value is bool || value is IFormattable) return value.ToString();
        var map = value as IDictionary;
        if (map != null) return "{" + string.Join(",", map.Keys.Cast<object>().Select(key => Literal(key) + ":" + Literal(map[key]))) + "}";
        var tuple = value as System.Runtime.CompilerServices.ITuple;
        if (tuple != null) value = Enumerable.Range(0, tuple.Length).Select(at => tuple[at]);
        if (value is IEnumerable && !(value is string)) return "[" + string.Join(",", ((IEnumerable)value).Cast<object>().Select(Literal)) + "]";
        return "\"" + string.Concat(value.ToString().Select(unit => unit < ' ' || unit == '"' || unit == '\\' ? $"\\x{(int)unit:x2}" : "" + unit)) + "\"";
    }
}
