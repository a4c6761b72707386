# Calls the function in source.rb with the arguments on standard input: twice, or once for each case of a batch.
def golf_scope
  binding
end

lambda do
  quoted = ->(text) { "\"#{text.to_s.gsub(/["\\\x00-\x1f]/) { |special| format('\\x%02x', special.ord) }}\"" }
  literal = lambda do |value|
    case value
    when nil then 'null'
    when true, false, Integer, Float then value.to_s
    when Complex then quoted[value]
    when Numeric then (value == value.to_i ? value.to_i : value.to_f).to_s
    when Hash then "{#{value.map { |key, item| "#{literal[key]}:#{literal[item]}" }.join(',')}}"
    when Enumerable then "[#{value.to_a.map { |item| literal[item] }.join(',')}]"
    else quoted[value]
    end
  end
  ARGV.clear
  input = $stdin.read
  name = '{entry}'
  scope = golf_scope
  path = File.join(__dir__, 'source.rb')
  source = File.read(path)
  constants = Object.constants.size
  function = scope.eval(source, path)
  name = function.to_s if name.empty? && function.is_a?(Symbol)
  unless name.empty?
    function = scope.eval("defined?(#{name})") == 'method' ? method(name) : scope.eval(name)
  end
  abort 'the source gives no function; name the one that it defines with --entry' unless function.respond_to?(:call)
  is_curried = '{if curried}yes{end}' == 'yes'
  is_left = '{if left}yes{end}' == 'yes'
  count = '{if endless}{item count}{end}'.to_i
  is_batch = input.start_with?('{batch}')
  # Calls leave no state behind if the source defines only functions and names nothing else that could hold a value.
  unsafe_names = %r{\$[^\d&`'~+]|@|/[a-z]*o\b|\b(class|module|def\w+|\w*send|\w*_(set|eval|exec)|s?rand|sample|shuffle|gets|open|
                    require|binding|ENV|ARG[VF]|STDIN|File|IO|Dir|Thread|Random|Time|ObjectSpace|Regexp)\b}x
  held = -> { scope.local_variables.map { |local| scope.local_variable_get(local) } }
  before = held.call
  is_plain = ->(one) { one.is_a?(Proc) && (one.binding.local_variables - scope.local_variables).empty? }
  is_fresh = is_batch && !source.b.match?(unsafe_names) && Object.constants.size == constants &&
             before.all?(&is_plain) && (function.is_a?(Method) || is_plain[function])
  (is_batch ? input.split('{batch}').drop(1) : [input, input]).each do |call|
    $stdout.write("\x1egolf\x1e")
    $stdout.flush
    given = eval(call)
    value = is_curried ? given.reduce(function) { |callee, one| callee.call(one) } : function.call(*given)
    value = value.first(count) if count.positive? && value.is_a?(Enumerator)
    result = value.inspect if value.instance_of?(Array)
    result = literal[value] unless result&.match?(/\A[-\d\[\], ]*\z/)
    result += "\nleft #{literal[given]}" if is_left
    is_fresh &&= held.call == before && Object.constants.size == constants
    $stdout.write("\x1egolf\x1e#{result}\n#{"fresh\n" if is_fresh}")
  end
end.call
