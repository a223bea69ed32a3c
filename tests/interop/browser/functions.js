// The table of functions and the view of callers and callees, against collapsed-report.
'use strict';
const assert = require('node:assert/strict');
const { parse, sum, tangle } = require('./count.js');
const { draw, inBrowser, report } = require('./harness.js');

const TEXT = tangle(400);
// Far more frames than a budget of 1 MB has room for.
const LARGE = tangle(30000, 60);

const figure = text => Number(text.replaceAll(',', ''));

// The frames of the sandwich, each with its path of calls from the outermost to the innermost.
async function sandwichOf(graph) {
    const frames = (await graph.frames()).filter(frame => !frame.classes.includes('rest'));
    const middle = frames.find(frame => frame.classes.includes('middle'));
    middle.calls = [middle.name];
    const distance = frame => Math.abs(frame.y - middle.y);
    for (const frame of frames.sort((a, b) => distance(a) - distance(b)).slice(1)) {
        const isCaller = frame.y < middle.y, x = frame.x + frame.width / 2;
        const y = Math.round(frame.y + (isCaller ? frame.height : -frame.height));
        const { calls } = frames.find(it => Math.round(it.y) === y && it.x <= x && x <= it.x + it.width) ?? {};
        frame.isCaller = isCaller;
        frame.calls = calls && (isCaller ? [frame.name, ...calls] : [...calls, frame.name]);
    }
    return frames.filter(frame => frame.calls);
}

// The report has a call for each line that makes it.
function checkCalls(frames, text, name) {
    const { callers, callees } = report(text.replace(/ \(mem.c:\d\)/g, '')).functions.find(it => it.name === name);
    for (const [links, isCaller] of [[callers, true], [callees, false]]) {
        const drawn = frames.filter(frame => frame.calls.length === 2 && frame.isCaller === isCaller);
        assert.deepEqual(drawn.map(frame => [frame.name, Number(frame.cost)]).slice(0, 5),
            links.sort((a, b) => b.inclusive - a.inclusive).map(link => [link.name, link.inclusive]).slice(0, 5));
    }
}

inBrowser('each frame of a sandwich has the stacks that hold its path, once', async open => {
    const graph = await open(draw(TEXT));
    const stacks = parse(TEXT).map(it => ({ ...it, text: `;${it.frames.join(';').replace(/ \(mem.c:\d\)/g, '')};` }));
    for (const [path, name] of [['main;parse', 'parse'], [/^alloc \(mem.c:7/, 'alloc']]) {
        await graph.shiftClick(path);
        const frames = await sandwichOf(graph);
        assert.ok(frames.length > 30);
        for (const { calls, cost } of frames)
            assert.equal(BigInt(cost), sum(stacks.filter(it => it.text.includes(`;${calls.join(';')};`))), `${calls}`);
        checkCalls(frames, TEXT, name);
        await graph.press('Escape');
    }
});

inBrowser('a sandwich can be zoomed on either side, reloaded and left', async open => {
    const graph = await open(draw('a;b;f;g 60\na;c;f;h 30\nf 10\nz 100\n'));
    const shown = async () => (await sandwichOf(graph))
        .map(it => `${it.calls.join(';')} ${Math.round(it.width / 11.8)}`).sort();
    await graph.click('a');
    await graph.hover('a;c;f');
    await graph.press('c');
    assert.deepEqual(await shown(), ['a;b;f 60', 'a;c;f 30', 'b;f 60', 'c;f 30', 'f 100', 'f;g 60', 'f;h 30']);
    await graph.click(/^c /);
    await graph.page.reload();
    assert.deepEqual(await shown(), ['a;c;f 100', 'c;f 100', 'f 100', 'f;g 60', 'f;h 30']);
    await graph.click(/^h /);
    assert.deepEqual(await shown(), ['a;b;f 60', 'a;c;f 30', 'b;f 60', 'c;f 30', 'f 100', 'f;h 100']);
    await graph.shiftClick(/^h /);
    assert.deepEqual(await shown(), ['a;c;f;h 100', 'c;f;h 100', 'f;h 100', 'h 100']);
    await graph.click(/^f /);
    await graph.page.click('#callers');
    assert.equal((await graph.frame('a')).width, 1180);
});

inBrowser('the table sorts, follows the search, and opens a function by mouse or keys', async open => {
    const graph = await open(draw('main;run (a.py:1);tax 50\nmain;run (b.py:1) 30\nmain;syntax 15\nmain 5\n'));
    const names = async () => (await graph.rows()).map(row => row[4]).join();
    await graph.press('f');
    assert.deepEqual((await graph.rows()).slice(0, 2),
        [['50', '50.00%', '50', '50.00%', 'tax'], ['30', '30.00%', '30', '30.00%', 'run (b.py)']]);
    await graph.page.click('#by-name');
    assert.equal(await names(), 'main,run (a.py),run (b.py),syntax,tax');
    await graph.page.click('#by-inclusive');
    await graph.page.click('#by-inclusive');
    assert.match(await names(), /^syntax,run \(b.py\),.*main$/);
    await graph.search('run');
    assert.equal(await names(), 'run (b.py),run (a.py)');
    await graph.press('ArrowDown', 'Enter');
    assert.match(await graph.text('#status'), /^runThis function \(b.py\) in all stacks: inclusive 30 units/);
    assert.doesNotMatch(await graph.text('#found'), /no frame/);
    await graph.page.click('#table tbody tr:last-child');
    await graph.page.reload();
    assert.deepEqual((await sandwichOf(graph)).map(it => it.name).sort(), ['main', 'run', 'tax']);
});

inBrowser('the table marks approximate costs, and gives the changes of a differential', async open => {
    const graph = await open(`${draw('# caveat: estimated\nmain;tax [shop] 3\nmain 1\n')}#table=self&function=tax`);
    assert.deepEqual((await graph.rows())[0], ['3', '75.00%', '~3', '75.00%', 'tax [shop]']);
    assert.equal(await graph.text('#name'), 'tax [shop]');
    const changed = await open(`${draw('main;sell 100 0\nmain;tax 100 130\nmain 0 5\n')}#table=self`);
    assert.deepEqual(await changed.rows(), [['-100', 'gone', '-100', 'gone', 'sell'],
        ['+30', '+30.00%', '+30', '+30.00%', 'tax'], ['+5', '', '-65', '-32.50%', 'main']]);
});

inBrowser('functions and their direct calls are exact although most of the tree is left out', async open => {
    const graph = await open(draw(LARGE, '--budget', '1')), { functions } = report(LARGE);
    await graph.page.click('#functions');
    assert.deepEqual((await graph.rows()).map(row => [row[4], figure(row[0]), figure(row[2])]),
        functions.map(it => [it.name, it.self, it.inclusive]));
    await graph.page.click('#functions');
    const { self, inclusive } = functions.find(it => it.name === 'syntax');
    const sums = new RegExp(
        `inclusive ${inclusive.toLocaleString('en')} units, [\\d.]+%; self ${self.toLocaleString('en')} units`);
    assert.match(await graph.hover(/^syntax /), sums);
    assert.match(await graph.search('syntax'), sums);
    assert.match(await graph.search('tax'), /^2 functions in the whole profile: inclusive at least/);
    assert.doesNotMatch(await graph.search('[left out]'), /No match/);
    await graph.press('Escape', 'i');
    const first = (await graph.frames()).filter(frame => frame.above?.name === 'all' && !frame.name.includes('alloc'));
    assert.deepEqual(first.map(frame => [frame.name, Number(frame.cost)]),
        functions.filter(it => it.self && it.name !== 'alloc').map(it => [it.name, it.self]));
    await graph.press('i');

    await graph.shiftClick(/^syntax /);
    const frames = await sandwichOf(graph);
    checkCalls(frames, LARGE, 'syntax');
    assert.ok(frames.every(frame => frame.calls.length > 2 || frame.name !== '[left out]'));
});

inBrowser('a function whose frames are all left out still has its figures and its caller', async open => {
    const graph = await open(draw(`${LARGE}main;${'parse;syntax;'.repeat(30)}needle 1\n`, '--budget', '1'));
    assert.match(await graph.search('needle'), /inclusive 1 units.*All its frames are left out/);
    await graph.page.click('#functions');
    await graph.page.click('#table tbody tr');
    await graph.click(/^\[left out/);
    await graph.page.reload();
    assert.deepEqual((await sandwichOf(graph)).map(it => it.calls.join(';')),
        ['needle', 'syntax;needle', '[left out];syntax;needle']);
});

inBrowser('a line has the costs of its row in the report by line', async open => {
    const text = 'main (a.R:9);tax (a.R:2);rbind;c 40\nmain (a.R:9);tax (a.R:2);lazy (a.R:2) 20\nmain (a.R:9) 4\n' +
        'main (a.R:9);tax (a.R:3);tax (a.R:2) 10\nmain (a.R:9);Cart.add:7_[j];memcpy 26\n';
    const graph = await open(draw(text)), rows = report(text, '--lines').functions;
    for (const [title, name, line] of [
        [/^tax \(a.R:2/, 'tax', 2], [/^lazy/, 'tax', 2], [/^tax \(a.R:3/, 'tax', 3], [/^main/, 'main', 9],
        [/^Cart/, 'Cart.add', 7],
    ]) {
        const { self, inclusive } = rows.find(row => row.name === name && row.line === line);
        assert.match(await graph.hover(title),
            new RegExp(`This line in all stacks: inclusive ${inclusive} units, [\\d.]+%; self ${self} units`));
    }
});
