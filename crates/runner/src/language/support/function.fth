\ Calls the source with the JSON arguments on standard input, twice. A string or a list is its address and its length.
stdin slurp-fid drop constant golf-input
variable golf-at
: golf-peek ( -- c ) golf-at @ c@ ;
: golf-take ( -- c ) golf-peek 1 golf-at +! ;
: golf-peeks? ( c c -- f ) golf-peek = swap golf-peek = or ;
: golf-text ( -- addr u ) here begin golf-take dup '" <> while
    dup '\ = if drop golf-take dup 'n = if drop 10 then then c, repeat drop here over - 0 c, align ;
: golf-word ( -- n ) golf-at @ begin ', '] golf-peeks? 0= while golf-take drop repeat golf-at @ over - evaluate ;
: golf-stored ( x1..xu u -- addr u ) here 2>r 2r@ drop cells allot 2r@ drop 0 ?do here i 1+ cells - ! loop 2r> swap ;
: golf-items ( -- ... ) begin golf-take case
    '] of exit endof  bl of endof  ', of endof  '" of golf-text endof
    '[ of depth >r recurse depth r> - golf-stored endof
    drop -1 golf-at +! golf-word 0 endcase again ;
: golf-mark 30 emit ." golf" 30 emit ;
: golf-integer ( n -- ) 0 .r ;
: golf-string ( addr u -- ) '" emit bounds ?do
    i c@ 32 < i c@ '" = or i c@ '\ = or if ." \x" i c@ 0 hex <# # # #> decimal type else i c@ emit then loop '" emit ;
: golf-list ( addr u -- ) '[ emit cells bounds ?do i @ 0 .r ', emit cell +loop '] emit ;
: golf-call ( xt -- ) >r clearstack golf-input 1+ golf-at ! golf-items golf-mark r> execute golf-mark decimal
    {if printed}." null"{else}golf-{result type}{end} cr ;
: golf-run ( xt -- ) dup >r golf-call r> golf-call ;
{source}
' {entry} golf-run
