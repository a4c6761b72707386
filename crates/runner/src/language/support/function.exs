# Calls the source with the JSON arguments on standard input: twice, or once for each case of a batch.
defmodule Golf do
  def literal(nil), do: "null"
  def literal(value) when is_number(value) or is_boolean(value), do: "#{value}"
  def literal(value) when is_tuple(value), do: literal(Tuple.to_list(value))
  def literal(value) when is_binary(value) or is_atom(value),
    do: ~s("#{Regex.replace(~r/["\\\x00-\x1f]/, "#{value}", &"\\x#{Base.encode16(&1)}")}")
  def literal(items), do: "[#{Enum.map_join(items, ",", &literal/1)}]"

  def run(callee) do
    input = IO.read(:stdio, :line)
    for call <- if(String.starts_with?(input, "["), do: [input, input], else: tl(String.split(input, "{batch}"))) do
      {given, _} = Code.eval_string(String.replace(call, "#", "\\#"), null: nil)
      IO.write("\x1egolf\x1e")
      result = {if curried}Enum.reduce(given, callee, & &2.(&1)){else}{if entry}apply(callee, :{entry}, given){else}apply(callee, given){end}{end}
      IO.puts("\x1egolf\x1e" <> literal({if endless}Enum.take(result, {item count}){else}result{end}))
    end
  end
end

{if entry}defmodule Source do{else}golf_function = ({end}
{source}
{if entry}end
Golf.run(Source){else})
true = is_function(golf_function)
Golf.run(golf_function){end}
