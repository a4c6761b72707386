# Calls the source, as a script block, with the JSON arguments on standard input: twice, or once for each case of a batch.
function golfLiteral($value) {
    if ($null -eq $value) { 'null' }
    elseif ($value -is [bool]) { "$value".ToLower() }
    elseif ($value -is [ValueType] -and $value -isnot [char]) { $value.ToString() }
    elseif ($value -is [Collections.IEnumerable] -and $value -isnot [string]) { '[' + (@(foreach ($item in $value) { golfLiteral $item }) -join ',') + ']' }
    else { ConvertTo-Json "$value" }
}
function golfShaped($value, $type) {
    if ($value -is [array]) { , @(foreach ($item in $value) { golfShaped $item $type }) }
    elseif ($type -match 'character') { [char]$value }
    elseif ($type -match 'integer') { [int]$value }
    else { $value }
}
$golfInput = [Console]::In.ReadToEnd()
$golfFunction = {
{source}
}
{if entry}. $golfFunction >$null
$golfFunction = if ('{entry}'[0] -eq '$') { Get-Variable '{entry}'.Substring(1) -ValueOnly } else { '{entry}' }{end}
foreach ($golfCall in $(if ($golfInput[0] -eq '[') { $golfInput, $golfInput } else { $golfInput -split '{batch}' -ne '' })) {
    $golfGiven = ConvertFrom-Json $golfCall -NoEnumerate
    {each argument}if ($golfGiven.Count -gt {index}) { $golfGiven[{index}] = golfShaped $golfGiven[{index}] '{type}' }
    {end}[Console]::Write("`u{1e}golf`u{1e}")
    # The script block's output is its result, which is one value or a list.
    $golfResult = @(& $golfFunction @golfGiven)
    if ($golfResult.Count -lt 2 -and ('{result type}' -notmatch 'list' -or $golfResult[0] -is [array])) { $golfResult = $golfResult[0] }
    [Console]::WriteLine("`u{1e}golf`u{1e}" + (golfLiteral $golfResult))
}
