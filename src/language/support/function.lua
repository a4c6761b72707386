-- Calls the function in source.lua twice, with the arguments on standard input.
local function literal(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(special) return ("\\x%02x"):format(special:byte()) end) .. '"'
  elseif type(value) ~= "table" then
    return value == nil and "null" or tostring(value)
  end
  local parts = {}
  if #value > 0 or next(value) == nil then
    for index, item in ipairs(value) do parts[index] = literal(item) end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, item in pairs(value) do parts[#parts + 1] = literal(key) .. ":" .. literal(item) end
  return "{" .. table.concat(parts, ",") .. "}"
end

local arguments = assert(load("return " .. io.read("a")))
local source = assert(io.open((arg[0]:gsub("main%.lua$", "source.lua")))):read("a")
local entry = "{entry}"
local callee = (entry == "" and load("return " .. source, "=source")
  or assert(load(entry == "" and source or source .. "\nreturn " .. entry, "=source")))()
assert(type(callee) == "function", "the source gives no function; name the one that it defines with --entry")
for _ = 1, 2 do
  io.stdout:write("\x1egolf\x1e")
  local result = literal((callee(table.unpack(arguments()))))
  io.stdout:write("\x1egolf\x1e", result, "\n")
end
