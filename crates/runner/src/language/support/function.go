// Calls the source with the JSON arguments on standard input, in whatever types it declares: twice, or once for each
// case of a batch.
package main

import (
	golfJson "encoding/json"
	golfFmt "fmt"
	golfIo "io"
	golfOs "os"
	golfReflect "reflect"
	golfStrings "strings"
)

{the imports}
{the definitions}

var golfFunction = {if entry}{entry}{else}{the expression}{end}

func golfArgument(json []byte, kind golfReflect.Type) golfReflect.Value {
	var text string
	if json[0] == '"' && golfJson.Unmarshal(json, &text) == nil {
		if value := golfReflect.ValueOf(text); value.CanConvert(kind) {
			return value.Convert(kind)
		}
		if runes := []rune(text); len(runes) == 1 {
			return golfReflect.ValueOf(runes[0]).Convert(kind)
		}
	}
	value := golfReflect.New(kind)
	if err := golfJson.Unmarshal(json, value.Interface()); err != nil {
		panic(err)
	}
	return value.Elem()
}

func golfList(values []golfReflect.Value) string {
	var items []string
	for _, value := range values {
		items = append(items, golfLiteral(value))
	}
	return "[" + golfStrings.Join(items, ",") + "]"
}

func golfLiteral(value golfReflect.Value) string {
	// JSON would write bytes as base 64, and a nil slice as null.
	if value.Kind() == golfReflect.Slice {
		items := make([]golfReflect.Value, value.Len())
		for at := range items {
			items[at] = value.Index(at)
		}
		return golfList(items)
	}
	json, _ := golfJson.Marshal(value.Interface())
	return string(json)
}

// golfCall returns the results, and the arguments as the callee has left them.
func golfCall(callee golfReflect.Value, jsons []golfJson.RawMessage) (results, given []golfReflect.Value) {
	for at, json := range jsons {
		given = append(given, golfArgument(json, callee.Type().In(at)))
	}
	if callee.Type().IsVariadic() {
		return callee.CallSlice(given), given
	}
	return callee.Call(given), given
}

func main() {
	input, _ := golfIo.ReadAll(golfOs.Stdin)
	calls := golfStrings.Split(string(input), "{batch}")[1:]
	if input[0] == '[' {
		calls = []string{string(input), string(input)}
	}
	for _, call := range calls {
		var jsons []golfJson.RawMessage
		golfJson.Unmarshal([]byte(call), &jsons)
		golfFmt.Print("\x1egolf\x1e")
		callee := golfReflect.ValueOf(golfFunction)
		{if curried}for ; len(jsons) > 1; jsons = jsons[1:] {
			results, _ := golfCall(callee, jsons[:1])
			callee = results[0]
		}{end}
		results, given := golfCall(callee, jsons)
		result := "null"
		if len(results) > 0 {
			result = {if several}golfList(results){else}golfLiteral(results[0]){end}
		}
		{if left}result += "\nleft " + golfList(given){else}_ = given{end}
		golfFmt.Print("\x1egolf\x1e", result, "\n")
	}
}
