-- Calls the function in source.lua with the arguments on standard input: twice, or once for each case of a batch.
local function literal(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(special) return ("\\x%02x"):format(special:byte()) end) .. '"'
  elseif math.type(value) == "float" and tonumber(tostring(value)) ~= value then
    local short = ("%.16g"):format(value)
    return tonumber(short) == value and short or ("%.17g"):format(value)
  elseif type(value) ~= "table" then
    return value == nil and "null" or tostring(value)
  end
  local parts, keys = {}, 0
  for index, item in ipairs(value) do parts[index] = literal(item) end
  -- The `n` of table.pack is not an item.
  for key in pairs(value) do keys = keys + ((key == "n" and #parts > 0) and 0 or 1) end
  if keys <= #parts then return "[" .. table.concat(parts, ",") .. "]" end
  parts = {}
  for key, item in pairs(value) do parts[#parts + 1] = literal(key) .. ":" .. literal(item) end
  return "{" .. table.concat(parts, ",") .. "}"
end

local input, calls = io.read("a"), {}
if input:find("{batch}", 1, true) == 1 then
  for call in (input .. "{batch}"):sub(#"{batch}" + 1):gmatch("(.-){batch}") do calls[#calls + 1] = call end
else
  calls = {input, input}
end
local source = assert(io.open((arg[0]:gsub("main%.lua$", "source.lua")))):read("a")
local entry = "{entry}"
local callee = (entry == "" and load("return " .. source, "=source")
  or assert(load(entry == "" and source or source .. "\nreturn " .. entry, "=source")))()
assert(type(callee) == "function", "the source gives no function; name the one that it defines with --entry")
for _, call in ipairs(calls) do
  -- The arguments are counted, because a plain unpack would stop at a nil.
  local given, count = assert(load("return " .. call))(), 0
  for index in pairs(given) do count = math.max(count, index) end
  io.stdout:write("\x1egolf\x1e"):flush()
  local last, first = callee, "{if curried}yes{end}" == "yes" and count or 1
  for index = 1, first - 1 do last = last(given[index]) end
  local values = {last(table.unpack(given, first, count))}
  io.stdout:write("\x1egolf\x1etables ", literal("{if several}yes{end}" == "yes" and values or values[1]), "\n")
  if "{if left}yes{end}" == "yes" then io.stdout:write("left tables ", literal(given), "\n") end
end
