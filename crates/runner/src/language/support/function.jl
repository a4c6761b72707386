# Calls the function in source.jl with the JSON arguments on standard input: twice, or once for each case of a batch.
const WORDS = Dict("[" => "Any[", "{" => "Dict(", "}" => ")", ":" => "=>", "null" => "nothing")
spelled(token) = get(WORDS, token, replace(token, "\$" => "\\\$"))
parsed(json) = eval(Meta.parse(replace(json, r"\"(?:[^\"\\]++|\\.)*+\"|[[{}:]|null" => spelled)))

shaped(::Type{Vector{T}}, items) where T = T[shaped(T, item) for item in items]
shaped(::Type{Char}, text) = text[1]
shaped(type, value) = convert(type, value)

escaped(character) = character < ' ' || character in "\"\\" ? "\\x" * string(Int(character), base=16, pad=2) : character
literal(::Nothing) = "null"
literal(number::Integer) = string(number)
literal(number::Real) = string(Float64(number))
literal(text::Union{AbstractString,AbstractChar,Symbol}) = '"' * join(escaped(one) for one in string(text)) * '"'
literal(map::AbstractDict) = '{' * join((literal(key) * ':' * literal(item) for (key, item) in map), ',') * '}'
literal(table::AbstractMatrix) = literal(eachrow(table))
literal(number::Number) = literal(string(number))
literal(items) = applicable(iterate, items) ? '[' * join((literal(item) for item in items), ',') * ']' : literal(string(items))

input = read(stdin, String)
# In a module of its own, the source may redefine operators.
scope = Module(:Source)
callee = Base.include(scope, joinpath(@__DIR__, "source.jl"))
{if entry}callee = Core.eval(scope, Symbol(strip(raw"{entry} "))){end}
for call in (startswith(input, '[') ? [input, input] : split(input, "{batch}")[2:end])
    given = Any[shaped(type, value) for (type, value) in zip([{each argument}{type}{between}, {end}], parsed(call))]
    print("\x1egolf\x1e")
    flush(stdout)
    result = {if curried}foldl((inner, one) -> inner(one), given, init=callee){else}callee(given...){end}
    {if endless}result = Iterators.take(result, {item count}){end}
    print("\x1egolf\x1e" * literal(result) * "\n"{if left} * "left " * literal(given) * "\n"{end})
end
