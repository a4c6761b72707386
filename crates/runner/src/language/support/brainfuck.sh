# Compiles brainfuck by way of C: 65,536 cells of 8 bits in a ring, and 0 at the end of input.
export LC_ALL=C
commands=$(tr -cd '][<>+.,-' <"$1" | fold -w1)
echo "$commands" | awk '/\[/ { open++ } /\]/ && !open-- { exit 1 } END { exit open != 0 }' ||
    { echo 'its brackets do not match'; exit 1; }
{
    echo 'int getchar(void), putchar(int); unsigned char t[65536]; int main(void) { unsigned short p = 0; int c;'
    echo "$commands" | uniq -c | awk '
        $2 == "+" || $2 == "-" { print "t[p] " $2 "= " $1 ";" }
        $2 == ">" { print "p += " $1 ";" }
        $2 == "<" { print "p -= " $1 ";" }
        $2 == "." { print "for (c = " $1 "; c--;) putchar(t[p]);" }
        $2 == "," { while ($1--) print "c = getchar(); t[p] = c < 0 ? 0 : c;" }
        $2 == "[" { while ($1--) print "while (t[p]) {" }
        $2 == "]" { while ($1--) print "}" }'
    echo '}'
} | gcc -w -Og -s -xc - -o "$2"
