# Calls the source's function with the JSON arguments on standard input, twice.
# A list is spread over several arguments, and a list inside it is one argument, with spaces between its items.
golf_parse() {
    local rest=$1 depth=0 token row pattern='^[, :]*("([^"\]|\\.)*"|[][{}]|[^][{}, :]+)'
    golf_given=()
    while [[ $rest =~ $pattern ]]; do
        token=${BASH_REMATCH[1]} rest=${rest:${#BASH_REMATCH}}
        case $token in
            [[{]) ((++depth == 3)) && row=(); continue ;;
            []}]) ((depth-- == 3)) && golf_given+=("${row[*]}"); continue ;;
            \"*) token=${token:1:-1}; printf -v token -- "${token//%/%%}" ;;
        esac
        if ((depth < 3)); then golf_given+=("$token"); else row+=("$token"); fi
    done
}

golf_parse "$(cat)"
{source}

golf_entry='{entry}'
[[ $golf_entry ]] || golf_entry=$(compgen -A function -X 'golf_*')
if [[ $(type -t "$golf_entry") != function ]]; then
    echo 'the source is not one function; name the one to call with --entry' >&2
    exit 1
fi
for golf_call in 1 2; do
    printf '\036golf\036'
    "$golf_entry" "${golf_given[@]}"
    # A shell function's result is its exit status.
    golf_result=$?
    case '{result type}' in
        boolean) ((golf_result)) && golf_result=false || golf_result=true ;;
        integer) ;;
        *) golf_result=null ;;
    esac
    printf '\036golf\036%s\n' "$golf_result"
done
