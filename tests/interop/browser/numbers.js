// What the script shows, against a count of the input.
'use strict';
const assert = require('node:assert/strict');
const { inverted, parse, paths, sum, tangle } = require('./count.js');
const { draw, inBrowser } = require('./harness.js');

const TEXT = tangle(400), STACKS = parse(TEXT);

function share(part, whole = sum(STACKS)) {
    return `${part.toLocaleString('en')} units, ${(100 * Number(part) / Number(whole)).toFixed(2)}%`;
}

// All that is beneath `prefix` has its true cost and width, and nothing of 0.5% is missing.
async function check(graph, stacks, prefix) {
    const costs = paths(stacks, prefix), [all, ...frames] = await graph.frames();
    const whole = Number(costs.get(prefix.join(';')) ?? sum(stacks));
    const drawn = frames.filter(frame => !frame.classes.includes('rest')).slice(Math.max(prefix.length - 1, 0));
    assert.equal(all.width, 1180);
    for (const { path, cost, width, title, name } of drawn) {
        assert.equal(cost, String(costs.get(path)), path);
        assert.equal(title, `${name} (${share(costs.get(path), sum(stacks))})`);
        assert.ok(Math.abs(width - all.width * cost / whole) < 0.02, `${path} is ${width} wide`);
    }
    const missing = [...costs].filter(([path, cost]) =>
        Number(cost) >= whole / 200 && !drawn.some(frame => frame.path === path));
    assert.deepEqual(missing, []);
}

inBrowser('costs and widths are true before and after a zoom', async open => {
    const graph = await open(draw(TEXT));
    await check(graph, STACKS, []);
    await graph.click('main;parse;parse');
    await check(graph, STACKS, ['main', 'parse', 'parse']);
    await graph.click('main;parse');
    await check(graph, STACKS, ['main', 'parse']);
    await graph.page.click('#reset');
    await check(graph, STACKS, []);
});

inBrowser('an inversion is true, and can be zoomed', async open => {
    const graph = await open(draw(TEXT));
    await graph.page.click('#invert');
    await check(graph, inverted(STACKS), []);
    await graph.click('parse;parseTerm');
    await check(graph, inverted(STACKS), ['parse', 'parseTerm']);
    await graph.press('i');
    await check(graph, STACKS, []);
});

inBrowser('an inversion keeps the zoom, there and back', async open => {
    const graph = await open(draw(TEXT)), inside = STACKS.filter(it => it.frames[1] === 'parse');
    await graph.click('main;parse');
    await graph.press('i');
    assert.match(await graph.text('#found'), /^Inverted, within parse:/);
    const costs = paths(inverted(inside)), [root, ...frames] = await graph.frames();
    assert.equal(root.cost, String(sum(inside)));
    assert.ok(frames.length > 20);
    for (const { path, cost } of frames.filter(frame => !frame.classes.includes('rest')))
        assert.equal(cost, String(costs.get(path)), path);
    await graph.press('i');
    await check(graph, STACKS, ['main', 'parse']);
});

inBrowser('a search counts each stack once, in any case and in any view', async open => {
    const graph = await open(draw(TEXT));
    for (const [pattern, picks, names] of [
        ['PARSE', /^parse$/, '1 function'], ['pars', /^parse/, '2 functions'], ['TAX', /tax/, '2 functions'],
        ['alloc', /^alloc/, '1 function'], ['c:9', /9/, '1 line'], ['^s.*x$', /tax/, '2 functions'],
        ['loc$', /^alloc/, '1 function'], ['[]=', /=/, '1 function'], ['(mem', /mem/, '1 function'],
        ['all', /^alloc/, '1 function'],
    ]) {
        const cost = sum(STACKS.filter(stack => stack.frames.some(name => picks.test(name))));
        assert.equal((await graph.search(pattern)).split(';')[0],
            `${names} in the whole profile: inclusive ${share(cost)}`);
        for (const frame of (await graph.frames()).filter(it => it.classes.includes('frame')))
            assert.equal(frame.classes.includes('hit'), picks.test(frame.name), frame.name);
    }

    const found = await graph.search('syntax'), inside = STACKS.filter(it => it.frames[1] === 'parse');
    const part = sum(inside.filter(stack => stack.frames.includes('syntax')));
    await graph.click('main;parse');
    const inZoom = `${found} · In the zoom: ${share(part, sum(inside))} of it`;
    assert.equal(await graph.text('#found'), inZoom);
    await graph.press('i');
    assert.equal(await graph.text('#found'), inZoom);
});

inBrowser('hovering gives self and inclusive cost, here and in all stacks', async open => {
    const graph = await open(draw('main;f 10\nmain;f;f 20\nmain;f;f;g 30\nmain;g;f 40\n'));
    assert.equal(await graph.hover('main;f;f'), 'fInclusive: 50 units, 50.00% Self: 20 units, 20.00% ' +
        'This function in all stacks: inclusive 100 units, 100.00%; self 70 units, 70.00%');
    await graph.press('i');
    assert.equal(await graph.hover('f;g'), 'gSelf cost through this caller: 40 units, 40.00% ' +
        'This function in all stacks: inclusive 70 units, 70.00%; self 30 units, 30.00%');
});

inBrowser('a function has one cost, whatever its line, and brackets may be text', async open => {
    const graph = await open(draw('f (a.R:1) 30\nf (a.R:2) 30\ng [a] 30\nbar 10\n'));
    assert.match(await graph.hover('f (a.R:1)'), /Self: 30 units.*This function in all stacks: .*self 60 units/);
    assert.match(await graph.search('[a]'), /^3 functions .* 100 units.*Write \\\[ to match only the text$/);
    assert.match(await graph.search('\\[a]'), /^1 function .* inclusive 30 units/);
});

inBrowser('times and bytes are scaled, a small change shows, and the page says what is counted', async open => {
    const graph = await open(draw('# unit: bytes\n# event: leaked\nmain;f 3145728 3145744\n'));
    assert.match(await graph.hover('main;f'), /Inclusive: 3.00 MiB before, 3.00 MiB after \(\+16 B, \+0.00%\)/);
    assert.equal(await graph.text('#bar .caveat'), 'leaked: bytes still allocated at exit, reachable or not');
    const timed = await open(draw('# unit: ns\nmain;f 83123456789\nmain 4500\n'));
    assert.match(await timed.hover('main'), /Inclusive: 83.12 s, 100.00% Self: 4.50 us/);
});

inBrowser('costs near 2^64 are exact', async open => {
    const graph = await open(`${draw('a 18446744073709551612\nb;c 1\nb;d 2\n')}#zoom=b`);
    await check(graph, parse('a 18446744073709551612\nb;c 1\nb;d 2\n'), ['b']);
});

inBrowser('zooming reaches the smallest of many frames', async open => {
    const many = Array.from({ length: 20000 }, (_, i) => `main;many;f${i};leaf ${i + 1}\n`).join('');
    const graph = await open(draw(`main;big 9000000000\n${many}`));
    await graph.click('main;many');
    for (let clicks = 0; !(await graph.frames()).some(frame => frame.name === 'f150'); clicks++) {
        assert.ok(clicks < 4);
        const last = (await graph.frames()).filter(frame => frame.classes.includes('rest')).at(-1);
        await graph.page.mouse.click(last.x + last.width / 2, last.y + 9);
    }
    await graph.page.reload();
    assert.equal((await graph.frame(/^f150 /)).cost, '151');
    await graph.search('f0');
    await graph.press('Enter');
    await check(graph, parse(`main;big 9000000000\n${many}`), ['main', 'many', 'f0']);
});

inBrowser('a callee that is too narrow even in a zoom can still be clicked', async open => {
    const graph = await open(draw('main;work;big 100000\nmain;work;rare 1\nmain;idle 100\n'));
    await graph.click('main;work');
    await graph.click(/^rare /);
    assert.equal((await graph.frame('main;work;rare')).width, 1180);
});

inBrowser('frames in a crowd answer the mouse, although they share an element', async open => {
    const graph = await open(draw(Array.from({ length: 400 }, (_, i) => `f${1000 + i} 1\n`).join('')));
    const all = await graph.frame('all');
    await graph.page.mouse.click(all.x + all.width * 123.5 / 400, all.y + 27);
    assert.equal((await graph.frame('f1123')).width, all.width);
});

inBrowser('data that is cut keeps every total, and shows where', async open => {
    const name = i => `${(i * 2654435761 % 2 ** 32).toString(36)}`.repeat(8);
    const text = Array.from({ length: 40000 }, (_, i) => `main;g${i % 4};${name(i)} ${i + 1}\n`).join('');
    const graph = await open(draw(text, '--budget', '1')), costs = paths(parse(text));
    const frames = await graph.frames();
    for (const path of ['main;g0', 'main;g1', 'main;g2', 'main;g3']) {
        const beneath = frames.filter(frame => frame.above?.path === path);
        assert.equal((await graph.frame(path)).cost, String(costs.get(path)));
        assert.ok(beneath.some(frame => frame.name === '[left out]'));
        assert.match(await graph.hover(path), /Self: 0 units/);
    }
    assert.match(await graph.hover('main;g0;[left out]'), /--budget keeps more/);
    assert.match(await graph.search(name(39999)), /^1 function .* inclusive 40,000 units/);
    assert.match(await graph.search(name(1)), /^No match; functions under [\d,]+ units may be left out$/);
});

const PAIRS = 'main;grew 100 300\nmain;shrank;x 400 100\nmain;shrank;y 0 50\nmain;same 100 100\nmain;went 150 0\n';

inBrowser('a differential is coloured by inclusive change, and shows what came and went', async open => {
    const graph = await open(draw(PAIRS));
    const kinds = ['more', 'less', 'same', 'new', 'gone'];
    const seen = async () => (await graph.frames()).slice(2).map(({ name, classes, width }) =>
        `${name} ${classes.find(it => kinds.includes(it))} ${Math.round(width / 1.18)}`).sort();
    assert.deepEqual(await seen(),
        ['grew more 300', 'same same 100', 'shrank less 450', 'went gone 150', 'x less 400', 'y new 50']);
    assert.match(await graph.hover('main;shrank'),
        /Inclusive: 400 units before, 150 units after \(-250 units, -62.50%\) Self: 0 units/);
    assert.match(await graph.search('went'), /150 units before, 0 units after \(gone\)/);
    await graph.press('Escape');
    const [gone, fresh, plain] = await Promise.all(['went', 'shrank;y', 'grew'].map(it => graph.frame(`main;${it}`)));
    assert.notEqual(fresh.paint.stroke, plain.paint.stroke);
    assert.equal(fresh.paint.stroke, gone.paint.stroke);
    assert.notEqual(fresh.paint.stroke, await graph.page.$eval('#pointer', it => getComputedStyle(it).stroke));

    await graph.page.click('#before');
    assert.deepEqual(await seen(),
        ['grew more 133', 'same same 133', 'shrank less 533', 'went gone 200', 'x less 533']);
    await graph.page.click('#after');
    await graph.press('i');
    assert.deepEqual((await graph.frames()).slice(1, 5).map(({ name, cost }) => `${name} ${cost}`).sort(),
        ['grew 300', 'same 100', 'x 100', 'y 50']);
});

inBrowser('a function that has moved is neither new nor gone, in any view', async open => {
    const graph = await open(draw('main;a;moved 50 0\nmain;b;moved 0 50\nmain;a 10 10\nmain;b 0 10\nmain;c;b 10 10\n' +
        'main;c;fresh 0 5\nmain;c 0 20\n'));
    const marked = async () => (await graph.frames())
        .flatMap(({ path, classes }) =>
            classes.filter(it => /new|gone|added|removed/.test(it)).map(it => `${path} ${it}`));
    assert.deepEqual((await marked()).sort(),
        ['main;a;moved removed', 'main;b added', 'main;b;moved added', 'main;c;fresh new']);
    const [added, fresh] = await Promise.all(['main;b;moved', 'main;c;fresh'].map(path => graph.frame(path)));
    assert.notEqual(added.paint.strokeDasharray, fresh.paint.strokeDasharray);
    assert.match(await graph.hover('main;b;moved'), /\(\+50 units, path added\)/);
    assert.doesNotMatch(await graph.hover('main;c'), /new|gone|path/);
    await graph.press('i');
    assert.deepEqual(await marked(), ['fresh new']);
});

inBrowser('a differential that is cut keeps its widths', async open => {
    const churn = Array.from({ length: 30000 }, (_, i) =>
        `churn;${(i * 2654435761 % 2 ** 32).toString(36).repeat(8)} ${i % 2} ${1 - i % 2}\n`).join('');
    const graph = await open(draw(`${churn}still 10000 10000\n`, '--budget', '1'));
    assert.ok((await graph.frame('churn;[left out]')).width > 100);
    assert.equal((await graph.frame('churn')).width, 1180 * 3 / 4);
});
