# Compiles a Kotlin program to main.jar. A source without `fun main` is a script, as on code.golf: it finds its
# arguments in `args`, and the value of its last expression is printed.
set -e
source=$1
shift
if grep -q 'fun  *main *(' "$source"; then
    exec kotlinc -nowarn -include-runtime "$@" "$source" -d main.jar
fi
mv "$source" Script.kts
cat >main.kt <<'END'
fun main(arguments: Array<String>) {
    val type = Class.forName("Script")
    val script = type.constructors[0].newInstance(arguments)
    val result = type.fields.find { it.name == "$\$result" }?.get(script)
    if (result != null && result != Unit) println(result)
}
END
# The base class of scripts is not in the runtime that the compiler can include.
echo 'package kotlin.script.templates.standard; abstract class ScriptTemplateWithArgs(val args: Array<String>)' >base.kt
kotlinc -nowarn -Xallow-any-scripts-in-source-roots -Xuse-fir-lt=false -Xallow-kotlin-package -include-runtime \
    "$@" Script.kts main.kt base.kt -d main.jar
