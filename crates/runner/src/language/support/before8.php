<?php
// Lets older posted answers run. A bare word is a string, as before PHP 8. The arguments are in $_GET, as on a web
// server, under the keys that the source uses, in order. An argument that is a JSON list becomes an array.
(function () {
    $source = implode(array_map('file_get_contents', glob(dirname($_SERVER['SCRIPT_FILENAME']) . '/*.php')));
    preg_match_all('/const \w+|define\(.\w+|([a-z_\x80-\xff][\w\x80-\xff]*)/i', $source, $words);
    foreach (array_diff($words[1], preg_replace('/.*\W/', '', array_diff($words[0], $words[1]))) as $word) {
        if ($word && !defined($word)) define($word, $word);
    }
    preg_match_all('/\$_GET\[["\']?([a-z_]\w*)/i', $source, $names);
    $names = array_values(array_unique($names[1]));
    foreach (array_slice($_SERVER['argv'], 1) as $at => $word) {
        $list = json_decode($word, true);
        $_GET[$names[$at] ?? $at] = is_array($list) ? $list : $word;
    }
})();
