# The warm server for Ruby, which `-r` loads before the program. It forks for each case, and the child leaves the loop
# so that Ruby parses and runs the program. The protocol is in docs/design.md.
lambda do
  control = IO.for_fd(3, 'r+b')
  receive = ->(length) { control.read(length) || exit!(0) }
  # Forks share the offset of the open script, so it is reset before each case. Ruby's read buffer is
  # discarded, because the source may change between cases.
  script = ObjectSpace.each_object(File).find { |file| !file.closed? && File.identical?(file, $PROGRAM_NAME) }
  script&.seek(0)
  cpu_of_children = -> { Process.times.then { |times| ((times.cutime + times.cstime) * 1e6).round } }
  control.syswrite("ready 400\n")
  loop do
    words = receive[receive[8].to_i]
    script&.sysseek(0)
    earlier_cpu = cpu_of_children.call
    child = fork
    unless child
      control.close
      ARGV.replace(words.force_encoding('UTF-8').each_line("\0", chomp: true).to_a)
      break
    end
    status = Process.wait2(child).last.to_i
    leftovers = begin
      Process.wait(-1, Process::WNOHANG)
      1
    rescue Errno::ECHILD
      0
    end
    control.syswrite("done #{status} 0 #{leftovers} #{cpu_of_children.call - earlier_cpu}\n")
  end
end.call
