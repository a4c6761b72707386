% Calls the source with the JSON arguments on standard input: twice, or once for each case of a batch.
golf_input = fread(stdin, Inf, "char=>char")';

% Octave has no scalars, so the expected `depth` says whether one value is a list of one.
function text = golf_literal(value, depth)
  if ischar(value) && rows(value) < 2
    text = ['"' regexprep(value, {'(["\\])', "\n"}, {'\\$1', '\\n'}) '"'];
  elseif !iscell(value) && isscalar(value) && depth < 1
    text = merge(islogical(value), merge(value != 0, "true", "false"), sprintf("%.17g", value));
  else
    if !iscell(value) && (ischar(value) || depth > 1 || !isvector(value) && !isempty(value))
      value = num2cell(value, 2);
    elseif !iscell(value)
      value = num2cell(value);
    end
    text = ["[" strjoin(cellfun(@(item) golf_literal(item, depth - 1), value(:)', "UniformOutput", false), ",") "]"];
  end
end

{if entry}{else}golf_function = ...{end}
{source}
{if entry}if exist("{entry}", "var") golf_function = {entry}; else golf_function = @{entry}; end{end}
assert(is_function_handle(golf_function));
golf_calls = strsplit(golf_input, "{batch}");
for golf_call = merge(golf_input(1) == "[", [golf_calls golf_calls], golf_calls(2:end))
  % The object at the end keeps the arguments from merging into one matrix.
  golf_given = jsondecode(strrep([golf_call{1}(1:end-1) ",{}]"], "[,{}]", "[{}]"));
  golf_given = cellfun(@(one) merge(iscolumn(one) || isempty(one), one(:).', one), golf_given(1:end-1), "UniformOutput", false);
  printf("\036golf\036");
  {if printed}golf_function(golf_given{:}); golf_result = [];{else}golf_result = golf_function(golf_given{:});{end}
  if strcmp("{result type}", "boolean") && !isscalar(golf_result) golf_result = !isempty(golf_result) && all(golf_result(:)); end
  printf("\036golf\036%s\n", golf_literal(golf_result, sum("{result type}" == "(")));
end
