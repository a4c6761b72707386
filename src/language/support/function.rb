# Calls the function in source.rb twice, with the arguments on standard input.
def golf_scope
  binding
end

lambda do
  quoted = ->(text) { "\"#{text.to_s.gsub(/["\\\x00-\x1f]/) { |special| format('\\x%02x', special.ord) }}\"" }
  literal = lambda do |value|
    case value
    when nil then 'null'
    when true, false, Integer, Float then value.to_s
    when Hash then "{#{value.map { |key, item| "#{literal[key]}:#{literal[item]}" }.join(',')}}"
    when Enumerable then "[#{value.to_a.map { |item| literal[item] }.join(',')}]"
    else quoted[value]
    end
  end
  input = $stdin.read
  name = '{entry}'
  scope = golf_scope
  path = File.join(__dir__, 'source.rb')
  function = scope.eval(File.read(path), path)
  name = function.to_s if name.empty? && function.is_a?(Symbol)
  unless name.empty?
    function = scope.eval("defined?(#{name})") == 'method' ? method(name) : scope.eval(name)
  end
  abort 'the source gives no function; name the one that it defines with --entry' unless function.respond_to?(:call)
  2.times do
    $stdout.write("\x1egolf\x1e")
    result = literal[function.call(*eval(input))]
    $stdout.write("\x1egolf\x1e#{result}\n")
  end
end.call
