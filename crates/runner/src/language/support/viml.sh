# Runs a Vim script as code.golf does: the list `args` holds the arguments, and the output is the buffer as it is saved.
source=$1
shift
count=0
for argument do
    export "ARGUMENT_$count=$argument"
    count=$((count + 1))
done
: >output
vim --clean --not-a-term --noplugin -n -esZ -c "let args = map(range($count), 'eval(\"\$ARGUMENT_\" . v:val)')" \
    -S "$source" output </dev/null >&2
cat output
