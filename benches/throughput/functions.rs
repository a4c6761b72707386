//! Functions on grids, against a plain loop that loads the same cases and calls each function in one process.

use crate::rig::{Bench, GOLF, heading, medians};

const CASES: usize = 250;
const TASKS: usize = 20;

/// A language, its extension, a function, and the loop, which gets the function's file and the folder of cases.
/// Each cell of the result is the largest in its row or column, if it is 0 itself.
const LANGUAGES: [(&str, &str, &str, &str); 3] = [
    (
        "python",
        "py",
        "p=lambda g:[[v or max(*r,*c)for v,c in zip(r,zip(*g))]for r in g]",
        "import sys,json,glob\nexec(open(sys.argv[1]).read())\nfor f in glob.glob(sys.argv[2]+'/*.in'):\n \
         assert p(*json.load(open(f)))==json.load(open(f[:-2]+'out'))",
    ),
    (
        "javascript",
        "js",
        "p=g=>g.map(r=>r.map((v,x)=>v||Math.max(...r,...g.map(c=>c[x]))))",
        "fs=require('fs');[,,s,d]=process.argv;eval(fs.readFileSync(s,'utf8'));j=f=>JSON.parse(fs.readFileSync(d+'/'+f));\
         for(f of fs.readdirSync(d))if(/in$/.test(f)&&JSON.stringify(p(...j(f)))!=JSON.stringify(j(f.slice(0,-2)+'out')))throw f",
    ),
    (
        "ruby",
        "rb",
        "p=->g{g.map{|r|r.zip(g.transpose).map{|v,c|v>0?v:(r+c).max}}}",
        "require'json';f=eval(File.read($*[0]));j=->n{JSON.parse(File.read(n))}\n\
         Dir[$*[1]+'/*.in'].each{|n|f[*j[n]]==j[n[0..-3]+'out']or raise}",
    ),
];

fn write_task(bench: &Bench, task: &str, cases: usize) {
    bench.write(
        &format!("grids/tasks/{task}/task.toml"),
        "input = 'json'\nentry = 'p'",
    );
    for case in 0..cases {
        let cell = |x: usize, y: usize| {
            let byte = blake3::hash(format!("{task} {case} {x} {y}").as_bytes()).as_bytes()[0];
            if byte < 40 { byte % 10 } else { 0 }
        };
        let (width, height) = (13 + case % 5, 13 + case / 5 % 5);
        let grid: Vec<Vec<u8>> = (0..height)
            .map(|y| (0..width).map(|x| cell(x, y)).collect())
            .collect();
        let filled = |row: &[u8], x: usize| match row[x] {
            0 => grid
                .iter()
                .map(|other| other[x])
                .chain(row.iter().copied())
                .max()
                .unwrap(),
            kept => kept,
        };
        let answer: Vec<Vec<u8>> = grid
            .iter()
            .map(|row| (0..width).map(|x| filled(row, x)).collect())
            .collect();
        bench.write(
            &format!("grids/tasks/{task}/cases/{case}.in"),
            &format!("[{grid:?}]"),
        );
        bench.write(
            &format!("grids/tasks/{task}/cases/{case}.out"),
            &format!("{answer:?}"),
        );
    }
}

pub(crate) fn section(bench: &Bench) {
    let tasks: Vec<String> = (0..TASKS).map(|number| format!("grid{number}")).collect();
    tasks.iter().for_each(|task| write_task(bench, task, CASES));
    write_task(bench, "tenfold", CASES * 10);
    heading(&[
        "A function on 250 grids",
        "Plain loop",
        "`golf verify`",
        "Ratio",
        "Twenty tasks",
        "Ten times the cases",
        "Judge's memory",
    ]);
    for (language, extension, function, plain_loop) in LANGUAGES {
        let Some(program) = bench.program(language) else {
            continue;
        };
        let (script, file) = (format!("loop.{extension}"), |task: &str| {
            format!("{language}/{task}.{extension}")
        });
        bench.write(&script, plain_loop);
        tasks
            .iter()
            .for_each(|task| bench.write(&file(task), function));
        let tenfold = format!("tenfold.{extension}");
        bench.write(&tenfold, function);
        let plain = |task: &String| {
            bench.seconds(
                &program,
                &[&script, &file(task), &format!("grids/tasks/{task}/cases")],
            )
        };
        let args = |path| ["verify", "--no-cache", "--course", "grids", path];
        let first = file(&tasks[0]);
        let [one_plain, one, all_plain, all, long, small, large] = medians(|| {
            let verify = |path| bench.seconds(GOLF, &args(path));
            let memory = |path| bench.seconds_and_memory(&args(path)).1;
            [
                plain(&tasks[0]),
                verify(&first),
                tasks.iter().map(plain).sum(),
                verify(language),
                verify(&tenfold),
                memory(&first),
                memory(&tenfold),
            ]
        });
        println!(
            "| {language} | {one_plain:.3} s | {one:.3} s | {:.2} | {:.2} | {:.1} times as long | {small:.0}, {large:.0} MB |",
            one / one_plain,
            all / all_plain,
            long / one
        );
    }
}
