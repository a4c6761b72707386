<?php
// Calls the source with the JSON arguments on standard input: twice, or once for each case of a batch.

// Functions such as array_filter leave gaps in a list's keys, so those count only if the result may be a map.
function golf_literal($value) {
    if ($value instanceof Traversable) $value = iterator_to_array($value, false);
    if (is_float($value)) return var_export($value, true);
    if (is_string($value) || is_object($value)) {
        return '"' . preg_replace_callback('/["\\\\\0-\x1f]/', fn($special) => '\x' . bin2hex($special[0]), "$value") . '"';
    }
    if (!is_array($value)) return json_encode($value);
    $keys = array_keys($value);
    $items = array_map('golf_literal', $value);
    if ($value === array_values($value) || !str_contains('{result type}', 'any') && $keys === array_filter($keys, 'is_int')) {
        return '[' . implode(',', $items) . ']';
    }
    return '{' . implode(',', array_map(fn($key, $item) => golf_literal("$key") . ":$item", $keys, $items)) . '}';
}

function golf_call($function, $call) {
    $given = json_decode($call, true, 512, JSON_BIGINT_AS_STRING);
    echo "\x1egolf\x1e";
    {if curried}$result = $function;
    foreach ($given as &$one) $result = $result($one);{else}$result = $function(...$given);{end}
    {if endless}if ($result instanceof Iterator) $result = new LimitIterator($result, 0, {item count});{end}
    $result = golf_literal($result);
    echo "\x1egolf\x1escalars $result\n"{if left}, 'left scalars ', golf_literal($given), "\n"{end};
}

$golf_input = stream_get_contents(STDIN);
$golf_source = preg_replace('/\A\s*<\?(php\b)?|\?>\s*\z/', '', <<<'GOLF_SOURCE'
{source}
GOLF_SOURCE);
$golf_known = get_defined_functions()['user'];
try {
    $golf_function = eval("{if entry}{else}return {end}$golf_source\n;");
} catch (ParseError) {
    eval("$golf_source\n;");
    $golf_defined = array_diff(get_defined_functions()['user'], $golf_known);
    $golf_function = end($golf_defined);
}
{if entry}$golf_function = function_exists('{entry}') ? '{entry}' : $GLOBALS[ltrim('{entry}', '$')] ?? null;{end}
if (!is_callable($golf_function)) {
    fwrite(STDERR, "the source gives no function; name the one that it defines with --entry\n");
    exit(1);
}
foreach ($golf_input[0] == '[' ? [$golf_input, $golf_input] : array_slice(explode('{batch}', $golf_input), 1) as $golf_call) {
    golf_call($golf_function, $golf_call);
}
