# Compiles C# or F# to main.dll. It calls the compiler itself, because `dotnet build` is slow and needs the network.
set -e
source=$1
shift
# Each line is `NAME VERSION [FOLDER]` or `VERSION [FOLDER]`, and the newest is last.
sdk=$(dotnet --list-sdks | sed -n '$s/^\([^ ]*\) \[\(.*\)\]$/\2\/\1/p')
runtime=$(dotnet --list-runtimes | sed -n 's/^Microsoft.NETCore.App \([^ ]*\) \[\(.*\)\]$/\2\/\1/p' | tail -n 1)
printf '{"runtimeOptions":{"framework":{"name":"Microsoft.NETCore.App","version":"%s"}}}' "${runtime##*/}" \
    >main.runtimeconfig.json
for library in "$runtime"/System*.dll "$runtime"/Microsoft.CSharp.dll "$runtime"/netstandard.dll "$runtime"/mscorlib.dll; do
    set -- "$@" "-r:$library"
done
case $source in
*.cs)
    printf 'global using System%s;\n' '' .Collections.Generic .IO .Linq .Net.Http .Threading .Threading.Tasks >usings.cs
    exec dotnet "$sdk/Roslyn/bincore/csc.dll" -nologo -warn:0 -unsafe -optimize -out:main.dll "$@" usings.cs "$source"
    ;;
*)
    cp "$sdk/FSharp/FSharp.Core.dll" .
    exec dotnet "$sdk/FSharp/fsc.dll" --nologo --warn:0 --strict-indentation- --noframework --simpleresolution \
        --targetprofile:netcore --nowin32manifest -r:FSharp.Core.dll --out:main.dll "$@" "$source"
    ;;
esac
