import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { DOUBLE, Folder, hasValue, press, screen, sees } from "./support.js";

const SOURCE = "#source textarea";
const ANA = "=Ana <img src=x>";
const CONTEST = `version = 1
title = "Winter <b>Open"
tasks = ["double", "obstacles-row"]
languages = ["python", "perl"]
join_code = "tee"
start = 2027-01-11T09:00:00Z
end = 2027-01-18T17:00:00Z
`;

const go = (page, view) => page.getByRole("link", { name: view, exact: true }).click();

async function join(page, name, code) {
  await page.fill("[name=name]", name);
  await page.fill("[name=code]", code);
  await page.keyboard.press("Enter");
}

async function submit(page, source, verdict) {
  await page.fill(SOURCE, source);
  await press(page, "Submit");
  await sees(page, "#attempts .attempt:first-child", new RegExp(`${verdict}${source.length} bytes`));
}

/** Answers the next `prompt` or `confirm`. */
const answer = (page, text) => page.once("dialog", (dialog) => dialog.accept(text));

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return fs.readFileSync(await file.path(), "utf8");
}

test("a whole contest, from before the start to the reveal", async (t) => {
  const folder = new Folder(t, { ...DOUBLE, "contest.toml": CONTEST, clock: "2027-01-11T08:00:00Z" });
  const env = { GOLF_CLOCK_FILE: folder.path("clock") };
  const { urls } = await folder.start(["host", "--listen", "127.0.0.1:0"], { lines: 2, env });
  const [ana, bor, host, projector] = [
    await folder.open(urls[0]),
    await folder.open(urls[0]),
    await folder.open(urls[1]),
    await folder.open(`${urls[0]}projector`),
  ];

  await t.test("before the start, players join and see no task", async () => {
    await sees(ana, "#countdown", /Starts in (01:00:00|00:59:5\d)/);
    await sees(projector, "#standings", "No one is on this board yet");
    await sees(host, "#players", "No one has joined yet");
    await screen(host, "host-empty");
    await join(ana, ANA, "green");
    await sees(ana, "#join-error", "That is not the contest's code");
    await screen(ana, "join");
    await join(ana, ANA, " TEE ");
    await sees(ana, "#waiting", "You have joined");
    await screen(ana, "waiting");
    await join(bor, ANA.toUpperCase(), "tee");
    await sees(bor, "#join-error", "That name is taken");
    await join(bor, "Bor", "tee");
    await sees(projector, "#standings", "Bor");
    for (const page of [ana, projector]) assert.doesNotMatch(await page.content(), /double|Twice|obstacles/);
  });

  await t.test("at the start the task appears, and can be tried", async () => {
    folder.write("clock", "2027-01-11T09:00:00Z");
    await sees(ana, "#statement", "Twice");
    await sees(ana, "#countdown", /Ends in 7 d (08:00:00|07:59:5\d)/);
    await ana.fill(SOURCE, "print(int(input())**2)");
    await sees(ana, "#source .score", "22 bytes");
    await ana.keyboard.press("Control+Enter");
    await sees(ana, "#cases-passed", "1 passed, 1 failed");
    await ana.click("#own-input summary");
    await ana.fill("#own-text", "9");
    await ana.keyboard.press("Control+Enter");
    await sees(ana, "#own-job .got", "81");
  });

  await t.test("every attempt is kept, and a worse one replaces no best", async () => {
    await submit(ana, "print(int(input())*2)", "accepted");
    await submit(ana, "print(int(input()) * 2)", "accepted");
    await submit(ana, "print(int(input())*2%99)", "wrong answer");
    await sees(ana, "#submitted", "Submission 3: wrong answer");
    await sees(ana, "#attempts", "it passes the samples, but not every hidden case");
    await sees(ana, "#source .goals", "your best 21");
    await screen(ana, "play");
    await ana.getByRole("button", { name: "Load" }).last().click();
    await hasValue(ana, SOURCE, "print(int(input())*2)");
  });

  await t.test("the curl line submits, and the private link signs in another device", async () => {
    await sees(bor, "#statement", "Twice");
    await bor.selectOption("#language", "perl");
    await bor.getByText("Submit from a terminal").click();
    folder.write("answer.pl", "print 2*abs<>");
    execFileSync("sh", ["-c", `${await bor.innerText("#curl")} --silent --fail --noproxy 127.0.0.1`], {
      cwd: folder.path(""),
    });
    await go(bor, "You");
    await sees(bor, "#player-name", "Bor");
    await screen(bor, "you");
    const phone = await folder.open(await bor.inputValue("#private-link"));
    await sees(phone, "#attempts", "accepted13 bytes");
    assert.equal(phone.url(), urls[0]);
    await phone.close();
  });

  await t.test("the standings are live, and show no source", async () => {
    await sees(projector, "#standings tbody", /^1Bor1000.*2=Ana <img src=x>619/);
    await screen(projector, "projector");
    await go(ana, "Standings");
    await sees(ana, "tr.you", "21 bytes");
    await screen(ana, "standings");
    await ana.selectOption("#standings-language", "python");
    await sees(ana, "#standings tbody", /^1=Ana <img src=x>1000(?!.*Bor)/);
    assert.doesNotMatch(await ana.content(), /abs/);
    assert.equal(await ana.getByRole("link", { name: "Solutions" }).count(), 0);
  });

  await t.test("the host announces and rejudges, and whoever drops is told why", async () => {
    await host.fill("#announce input", "Pizza at <b>noon");
    await press(host, "Announce");
    await sees(ana, "#notices", "Pizza at <b>noon");
    folder.write("tasks/double/cases/secret/2.in", "-5\n");
    await host.fill("#rejudge input", "Numbers can be negative.");
    await press(host, "Rejudge");
    await sees(host, "#action-error", "2.in");
    folder.write("tasks/double/cases/secret/2.out", "-10\n");
    await press(host, "Rejudge");
    await sees(bor, "#notices", /submission 4 .* now wrong-answer.*Numbers can be negative/);
    await sees(projector, "#standings tbody", /^1=Ana <img src=x>1000.*2Bor0/);
    await go(bor, "Play");
    await submit(bor, "print<>*2", "accepted");
    await screen(bor, "told");
  });

  await t.test("the host removes and restores a submission and a player", async () => {
    await host.click("#source-5 summary");
    await sees(host, "#source-5", "print<>*2");
    await screen(host, "host");
    answer(host, "It was copied.");
    await host.click("#remove-submission-5");
    await sees(bor, "#notices", /submission 5 .* removed.*It was copied/);
    await host.click("#restore-submission-5");
    answer(host, "Rude.");
    await host.click("#remove-player-2");
    await sees(bor, "#join-error", /You were removed.*Rude/);
    await sees(projector, "#standings tbody", /^(?!.*Bor)/);
    await host.click("#restore-player-2");
    await sees(projector, "#standings tbody", /^1Bor1000/);

    answer(host);
    await host.click("#new-link-2");
    await sees(bor, "#join-error", "Your link no longer works");
    await bor.goto(await host.inputValue("#new-link input"));
    await sees(bor, "#attempts", "9 bytes");
  });

  await t.test("at the end, submitting stops and the sources are shown", async () => {
    folder.write("clock", "2027-01-18T17:00:00Z");
    await sees(bor, "#submit:disabled", "Submit");
    await go(ana, "Solutions");
    await sees(ana, "#solutions .figures", /9 bytes · perl · Borprint<>\*2.*21 bytes · python · =Ana/);
    assert.equal(await ana.locator("#solutions tbody tr").count(), 2);
    await screen(ana, "solutions");
    for (const page of [ana, host, projector]) assert.equal(await page.locator("img, b").count(), 0);
  });

  await t.test("the host exports the tables and an archive", async () => {
    assert.deepEqual((await download(host, "standings.csv")).split("\n").slice(1, 3), [
      "1,Bor,1000,1000,9,perl,,,",
      "2,'=Ana <img src=x>,429,429,21,python,,,",
    ]);
    assert.equal((await download(host, "submissions.csv")).trim().split("\n").length, 6);
    folder.write("archive.html", await download(host, "archive.html"));
    const archive = await folder.open(`file://${folder.path("archive.html")}`);
    await sees(archive, "main", /Winter <b>Open.*Standings.*print<>\*2.*No one solved this task/s);
    assert.equal(await archive.locator("script, img, b").count(), 0);
    assert.doesNotMatch(await archive.content(), /7654321/);
    await screen(archive, "archive");
  });
});

test("the host's page needs its token, and can end a contest that has no end", async (t) => {
  const folder = new Folder(t, { ...DOUBLE, "contest.toml": 'tasks = ["double"]\nlanguages = ["perl"]' });
  const server = await folder.start(["host", "--listen", "127.0.0.1:0"], { lines: 2 });
  const page = await folder.open(`${server.urls[0]}host`);
  await sees(page, "#problem", "This needs the host's token");
  await page.goto(server.urls[1]);
  answer(page);
  await press(page, "End the contest now");
  await sees(page, "#countdown", "Ended");
  await server.stop();
  await sees(page, "#problem", "The server does not answer");
});
