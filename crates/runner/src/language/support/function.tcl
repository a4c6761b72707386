# Calls the source with the JSON arguments on standard input, twice.
proc golf_parsed json {
    set open {{}}
    foreach token [regexp -all -inline {"(?:[^"\\]|\\.)*"|[][]|[^][, ]+} $json] {
        if {$token eq {[}} {
            lappend open {}
            continue
        } elseif {$token eq {]}} {
            set token [lindex $open end]
            set open [lrange $open 0 end-1]
        } elseif {[string index $token 0] eq "\""} {
            set token [subst -nocommands -novariables [string range $token 1 end-1]]
        }
        lset open end end+1 $token
    }
    lindex $open 0 0
}

# Every value is a string, so the expected `depth` says which are lists.
proc golf_literal {value depth} {
    if {$depth && [string is list $value]} {
        return "\[[join [lmap item $value {golf_literal $item [expr {$depth - 1}]}] ,]\]"
    }
    if {[regexp {^-?(0|[1-9]\d*)$} $value]} {return $value}
    return \"[string map {\\ \\\\ \" \\\" \n \\n \x1e \\x1e} $value]\"
}

set golf_given [golf_parsed [read stdin]]
{source}
info args {{entry}}
foreach golf_call {1 2} {
    puts -nonewline "\036golf\036"
    set golf_result [{entry} {*}$golf_given]
    puts "\036golf\036scalars [golf_literal $golf_result [regexp -all list {{result type}}]]"
}
