# Runs the source that the first argument names, with the aliases of Windows and standard input as `$input`.
$alias:cat = 'Get-Content'
$alias:compare = 'Compare-Object'
$alias:date = 'Get-Date'
$alias:diff = 'Compare-Object'
$alias:sleep = 'Start-Sleep'
$alias:sort = 'Sort-Object'
$alias:tee = 'Tee-Object'
$alias:write = 'Write-Output'
$golfSource = [scriptblock]::Create([IO.File]::ReadAllText($args[0]))
# The arguments become plain strings, because `-4` would otherwise be read as the name of a parameter.
$golfArguments = @(if ($args.Count -gt 1) { $args[1..($args.Count - 1)].ForEach{ "$_" } })
if ([regex]::IsMatch($golfSource, '(?i)\$input|\bprocess\s*\{|ValueFromPipeline')) {
    & { while ($null -ne ($line = [Console]::ReadLine())) { $line } } | & $golfSource @golfArguments
} else {
    & $golfSource @golfArguments
}
