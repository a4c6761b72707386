import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { DOUBLE, Folder, hasValue, press, screen, sees } from "./support.js";

const SOURCE = "#source textarea";
const RIGHT = "print(int(input())*2)";
const LONG = "number = int(input())\nprint(number * 2)";
const MINE = "golfed/double/mine.py";

async function workbench(t, files, hash = "") {
  const folder = new Folder(t, files);
  const server = await folder.start(["serve", "--port", "0", "--no-open"]);
  const page = await folder.open(server.urls[0] + hash);
  await page.locator(".score", { hasText: "byte" }).first().waitFor({ state: "attached" });
  return { folder, server, page };
}

const verdict = (page, text) => sees(page, "#check-job .verdict", text);

test("in an empty folder, typing gives a verdict on the built-in course", async (t) => {
  const { folder, page } = await workbench(t, {});
  await sees(page, "#statement", "Where can the cannon go?");
  await screen(page, "empty");
  await page.keyboard.type("print(1)");
  await verdict(page, "wrong answer");
  await sees(page, "#source .counts", /8 bytes.*8 characters.*par 165/);

  await page.selectOption("#task", "obstacles-row");
  await hasValue(page, SOURCE, "");
  const source = 'import re\nprint([(m.start()+1,m.end())for m in re.finditer("#{1,9}",input())])';
  await page.fill(SOURCE, source);
  await sees(page, "#evidence", /Smallest failing input.*Input##########Expected/);
  await sees(page, "#evidence del", "9");
  await sees(page, "#cases-passed", "passed");
  await screen(page, "failing");
  assert.deepEqual(fs.readdirSync(folder.path("")), []);

  await page.selectOption("#program", "golfed/obstacles-row/regex.pl");
  await verdict(page, "accepted");
  assert.doesNotMatch(await page.innerText("#source .goals"), /your best/);
});

test("every public case is shown with its difference, and users' text stays text", async (t) => {
  const { page } = await workbench(t, DOUBLE);
  await sees(page, "#statement", "<img src=x onerror=alert(1)>");
  await page.fill(SOURCE, 'n=int(input());print(n*n if n<9 else"4<img src=x>")');
  await sees(page, "#cases-passed", "1 passed, 1 failed");
  assert.equal(await page.innerText('[data-index="1"] .got del'), "<img src=x>");
  assert.equal(await page.innerText('[data-index="1"] .expected ins'), "2");
  assert.equal(await page.locator("img").count(), 0);

  await page.fill(SOURCE, "n=int(input());print(n*2%99)");
  await verdict(page, "on a secret case");
  assert.doesNotMatch(await page.content(), /7654321|15308642/);
});

test("an edit cancels a slow run, and a lost server is reported", async (t) => {
  const slow = { ...DOUBLE, "tasks/double/task.toml": "time_limit = 100" };
  const { page, server } = await workbench(t, slow);
  await page.fill(SOURCE, "import time;time.sleep(90)");
  await sees(page, "#check-job", "Stop");
  await screen(page, "slow");
  await page.fill(SOURCE, RIGHT);
  await verdict(page, "accepted on 3 cases");

  await page.selectOption("#language", "c");
  await verdict(page, "compile error");
  await screen(page, "compile-error");
  await server.stop();
  await page.fill(SOURCE, "main(){}");
  await sees(page, "#check-job .error", "The server does not answer");
  await screen(page, "offline");
});

test("your own input and the scratch pad", async (t) => {
  const { page } = await workbench(t, DOUBLE);
  await page.fill(SOURCE, RIGHT);
  await page.click("#own-input summary");
  await page.fill("#own-text", "50");
  await page.keyboard.press("Control+Enter");
  await sees(page, "#own-job .got", "100");

  await page.selectOption("#task", "");
  await hasValue(page, SOURCE, "");
  await page.fill(SOURCE, "import sys\nprint(input()[::-1],sys.argv[1:]);1/0");
  await page.fill("#own-text", "abc");
  await page.fill("#own-arguments", "x 'y z'");
  await sees(page, "#own-job .got", "cba ['x', 'y z']");
  await sees(page, "#own-job .stderr", "ZeroDivisionError");
  await screen(page, "scratch");
});

test("the editor keeps exact bytes, shows them, and undoes", async (t) => {
  const bytes = Buffer.from("\xef\xbb\xbfif 1:\t#\xff\x00\xc3\xa9\xee\x80\x81 \r\n print('a',2)  \n", "latin1");
  const { folder, page } = await workbench(t, { ...DOUBLE, [MINE]: bytes });
  await sees(page, "#source .score", `${bytes.length} bytes`);
  const marks = (kind) => page.locator(`#source .highlight .${kind}`).count();
  assert.deepEqual(await Promise.all(["byte", "tab", "trailing", "newline"].map(marks)), [9, 1, 2, 1]);
  await sees(page, "#source .word", "if");
  await sees(page, "#source .string", "'a'");
  await screen(page, "bytes");

  for (const key of ["Control+a", "Control+x", "Control+v", "Tab", "x", "Control+z"]) await page.press(SOURCE, key);
  await page.fill("#source input.byte", "80");
  await page.keyboard.press("Control+s");
  await sees(page, "#save-state", "Saved in");
  assert.deepEqual(folder.read(MINE, null), Buffer.concat([bytes, Buffer.from([9, 0x80])]));
});

test("a code page has its count and its palette", async (t) => {
  const { page } = await workbench(t, DOUBLE);
  await page.selectOption("#language", "jelly");
  await press(page, "Ḥ");
  await page.locator("#source .palette button").first().focus();
  for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
  await hasValue(page, SOURCE, "Ḥ¢");
  await sees(page, "#source .counts", /2 bytes.*in the jelly code page/);
  await verdict(page, "skipped");
  await screen(page, "palette");
  await page.click("#tools summary");
  await press(page, "Copy the post");
  await sees(page, "#tool-job", /It was not judged.*on your clipboard/s);
});

test("the file on disk is the truth, and a conflict is the user's to settle", async (t) => {
  const { folder, page } = await workbench(t, DOUBLE);
  await page.fill(SOURCE, LONG);
  await press(page, "Save");
  await sees(page, "#save-state", `Saved in ${MINE}`);
  assert.equal(folder.read(MINE), LONG);

  folder.write(MINE, RIGHT);
  await hasValue(page, SOURCE, RIGHT);
  await page.fill(SOURCE, "print(2*int(input()))");
  folder.write(MINE, "theirs");
  await press(page, "Save");
  await sees(page, "#conflict-theirs", "theirs");
  assert.equal(folder.read(MINE), "theirs");
  await screen(page, "conflict");
  await press(page, "Load the file");
  await hasValue(page, SOURCE, "theirs");
  await press(page, "Undo");
  await hasValue(page, SOURCE, "print(2*int(input()))");

  folder.write(MINE, "theirs again");
  await press(page, "Overwrite the file");
  await sees(page, "#save-state", "Saved in");
  assert.equal(folder.read(MINE), "print(2*int(input()))");

  await page.fill("#file-name", "other");
  await press(page, "Save");
  await sees(page, "#save-state", "Saved in golfed/double/other.py");
  assert.equal(folder.read("golfed/double/other.py"), folder.read(MINE));
});

test("settings are judged, marked as uncounted and saved beside the file", async (t) => {
  const files = { ...DOUBLE, "golfed/double/a.pl": "$_*=2", "golfed/double/a.pl.toml": "# Keep this.\ntrim = true\n" };
  const { folder, page } = await workbench(t, files);
  await verdict(page, "wrong answer");
  await page.click("#settings summary");
  await page.fill("[name=flags]", "-p");
  await verdict(page, "accepted");
  await sees(page, "#source .score", "5* bytes");
  await press(page, "Save");
  await sees(page, "#save-state", "Saved in");
  assert.equal(folder.read("golfed/double/a.pl.toml"), '# Keep this.\ntrim = true\nflags = "-p"\n');
});

test("a draft survives a reload, and an earlier best comes back and can be compared", async (t) => {
  const { page } = await workbench(t, DOUBLE);
  await page.fill(SOURCE, LONG);
  await sees(page, "#source .goals", `your best ${LONG.length}`);
  await page.fill(SOURCE, RIGHT);
  await sees(page, "#source .goals", `your best ${RIGHT.length}`);
  await page.fill(SOURCE, "print(4)");
  await page.reload();
  await hasValue(page, SOURCE, "print(4)");
  await sees(page, "#source .goals", `your best ${RIGHT.length}`);
  await page.click("#history summary");
  await screen(page, "history");
  await page.getByRole("button", { name: "Bring back" }).last().click();
  await hasValue(page, SOURCE, LONG);

  await page.getByRole("link", { name: "Compare" }).click();
  await hasValue(page, "#source-a textarea", RIGHT);
  await press(page, "Show the difference");
  await sees(page, "#compare-job h2", `A is shorter by ${LONG.length - RIGHT.length}`);
  await sees(page, "#compare-job ins", "number");
  await screen(page, "compare");
});

test("the board ranks the saved programs", async (t) => {
  const { folder, page } = await workbench(t, DOUBLE, "#board");
  await sees(page, "#board-job", "0 accepted submissions");
  await screen(page, "board-empty");
  folder.write(MINE, RIGHT);
  folder.write("golfed/double/a.pl", "print<>*2");
  await page.check("#board-by-chars");
  await sees(page, "#board-job .totals", /perl9.*python21/);
  await screen(page, "board");
  await page.setViewportSize({ width: 390, height: 800 });
  const marker = await page.locator(".sizes:visible .marker").last().boundingBox();
  assert.ok(marker.x + marker.width < 390);
});

test("a regex is timed against a loop, with a plot and a conclusion", async (t) => {
  const { page } = await workbench(t, {}, "#compare/obstacles-row");
  await page.selectOption("#pick-a", "golfed/obstacles-row/regex.pl");
  await page.selectOption("#pick-b", "golfed/obstacles-row/loops.py");
  await press(page, "Time both");
  await sees(page, "#compare-job .answer", /regex\.pl.*loops\.py|loops\.py.*regex\.pl/);
  await sees(page, "#compare-job figure", "Work against size");
  assert.equal(await page.locator("#compare-job table").first().locator("tbody tr").count(), 2);
  await screen(page, "bench");
});

test("a pasted challenge is corrected, saved, answered and posted", async (t) => {
  const { folder, page } = await workbench(t, {}, "#challenge");
  await press(page, "Read the cases");
  await sees(page, "#read-error", "Paste a challenge first");
  const cases = "    1, 2 -> 3\n    10, 5 -> 15\n    7, 8 -> 16\n    0, 0 -> 1\n";
  await page.fill("#pasted", `# Add two numbers\n\nAdd them.\n\n## Test cases\n\n${cases}`);
  await press(page, "Read the cases");
  const outputs = page.getByLabel("Expected output");
  await outputs.nth(2).fill("fifteen");
  await page.getByRole("button", { name: "Remove" }).last().click();
  await press(page, "Add a case");
  await page.keyboard.type("[-4, 1]");
  await outputs.last().fill("-3");
  await press(page, "Save the task");
  await sees(page, "#save-error", "Case 3: the output must be a JSON value");
  await screen(page, "challenge");
  await page.reload();
  await outputs.nth(2).fill("15");
  await press(page, "Save the task");
  await sees(page, "#statement", "Add two numbers");
  assert.match(folder.read("tasks/add-two-numbers/cases.txt"), /^7, 8 -> 15\n-4, 1 -> -3\n/m);

  await page.fill(SOURCE, "lambda a,b:a+b");
  await verdict(page, "accepted on 4 cases");
  await sees(page, ".convention", "function");
  await page.click("#tools summary");
  await press(page, "Copy the post");
  await sees(page, "#tool-job", "on your clipboard");
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /Python.*14 bytes.*lambda a,b:a\+b/s);
  await screen(page, "post");
});

test("shrink, pack and expr show progress, stop, and give edits that can be undone", async (t) => {
  const { page } = await workbench(t, DOUBLE);
  await page.click("#tools summary");
  await page.fill(SOURCE, "print(4)");
  await press(page, "Shrink");
  await sees(page, "#tool-job .error", "needs an accepted program");

  await page.fill(SOURCE, LONG);
  await page.fill("#budget", "600");
  await press(page, "Shrink");
  await sees(page, "#tool-job .log", /\d+ {2}\w/);
  await page.locator("#tool-job .stop").dispatchEvent("click");
  await sees(page, "#tool-job .offer", `From ${LONG.length} to`);
  await screen(page, "shrink");
  await press(page, "Apply");
  assert.ok((await page.inputValue(SOURCE)).length < LONG.length);
  await verdict(page, "accepted");
  await page.keyboard.press("Control+z");
  await hasValue(page, SOURCE, LONG);

  await page.fill(SOURCE, `print(int(input())*2${"+len('abcdefgh')-8".repeat(30)})`);
  await page.fill("#budget", "2");
  await press(page, "Pack");
  await press(page, "Apply");
  await verdict(page, "accepted");
  assert.match(await page.inputValue(SOURCE), /zlib/);

  await page.fill(SOURCE, "");
  await page.fill("[name=variables]", "n=69,87,78,83");
  await page.fill("[name=goal]", "1,-1,0,0");
  await press(page, "Find an expression");
  await press(page, "Insert at the cursor");
  assert.match(await page.inputValue(SOURCE), /^(?=.*n).{5}$/);

  await page.fill("#budget", "600");
  await page.fill("[name=variables]", "i=0..7");
  await page.fill("[name=goal]", "9173,-2841,77,51234,-9,4242,31337,-808");
  await press(page, "Find an expression");
  await sees(page, "#tool-job .status", "Searching");
  await page.click("#tool-job .stop");
  await sees(page, "#tool-job .log", "The search was complete up to");
});

test("the keyboard reaches every control, and can leave the editor", async (t) => {
  const { page } = await workbench(t, DOUBLE);
  await page.evaluate(() => {
    for (const details of document.querySelectorAll("details")) details.open = true;
  });
  const controls = await page.locator(":is(a, button, input, select, textarea, summary):visible").count();
  const reached = new Set();
  for (let step = 0; step < 2 * controls; step++) {
    for (const key of ["Escape", "Tab"]) await page.keyboard.press(key);
    reached.add(
      await page.evaluate(() => document.activeElement.matches("body, pre") || document.activeElement.outerHTML),
    );
  }
  reached.delete(true);
  assert.equal(reached.size, controls);
  assert.equal(await page.inputValue(SOURCE), "");
});
