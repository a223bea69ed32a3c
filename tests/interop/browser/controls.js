// Keys, the URL, the window, and graphs that are deeper than it.
'use strict';
const assert = require('node:assert/strict');
const { painted } = require('./launch.js');
const { tangle } = require('./count.js');
const { draw, inBrowser, save } = require('./harness.js');

const SHOP = 'main;buy;tax 50\nmain;buy;log 10\nmain;sell;tax 30\nmain;rest 10\n';

// The path of the deepest frame that fills the width.
async function widest(graph) {
    const frames = await graph.frames();
    return frames.findLast(frame => frame.width > frames[0].width - 0.02).path;
}

async function seen(graph) {
    const frames = await graph.frames();
    return [await graph.text('#found'), ...frames.map(it => [it.title, it.x, it.y, it.width, it.classes])];
}

inBrowser('the keys do all that the mouse does', async open => {
    const graph = await open(draw(SHOP));
    await graph.press('ArrowDown', 'ArrowDown', 'ArrowRight');
    assert.match(await graph.text('#status'), /^sellInclusive: 30 units/);
    await graph.press('ArrowLeft', 'ArrowDown', 'ArrowRight', 'ArrowUp', 'Enter');
    assert.equal(await widest(graph), 'main;buy');
    await graph.press('/', 't', 'a', 'x', 'Enter');
    assert.equal(await widest(graph), 'main;buy;tax');
    await graph.press('Enter');
    assert.equal(await widest(graph), 'main;sell;tax');
    await graph.press('ArrowDown', 'n');
    assert.equal(await widest(graph), 'main;buy;tax');
    await graph.press('Escape');
    assert.equal(await widest(graph), 'main');
    assert.match(await graph.text('#found'), /^1 function in the whole profile: inclusive 80 units/);
    await graph.press('Escape');
    assert.match(await graph.text('#found'), /^Click/);
    assert.equal(await graph.page.isVisible('#help'), false);
    await graph.press('?');
    assert.equal(await graph.page.isVisible('#help'), true);
    await graph.press('Escape');
    assert.equal(await graph.page.isVisible('#help'), false);
    await graph.click('main;sell');
    await graph.search('tax');
    await graph.press('Enter');
    assert.match(await graph.url(), /zoom=tax/);
    assert.equal(await widest(graph), 'main;sell;tax');
});

inBrowser('matches are counted, and Next and Previous go on from the one that is shown', async open => {
    const graph = await open(draw('a;tax 40\nb;tax 30\nc;tax;tax 20\nd;tax 10\n'));
    const at = async () => `${await widest(graph)} ${await graph.text('#position')}`;
    await graph.search(' tax ');
    assert.equal(await at(), 'all 4 frames');
    await graph.press('Enter', 'Enter', 'Enter');
    assert.equal(await at(), 'c;tax;tax 3 of 4');
    await graph.back();
    assert.equal(await at(), 'b;tax 2 of 4');
    await graph.page.click('#next');
    assert.equal(await at(), 'c;tax;tax 3 of 4');
    await graph.press('N', 'N', '/', 'Shift+Enter');
    assert.equal(await at(), 'd;tax 4 of 4');
    await graph.page.click('#reset');
    await graph.press('i');
    await graph.search('^[bd]');
    await graph.press('Enter', 'Enter');
    assert.equal(await at(), 'tax;d 2 of 2');
});

inBrowser('a search says why it shows nothing', async open => {
    const graph = await open(draw('main;went 5 0\nmain;f(x) 5 5\n'));
    assert.equal(await graph.search('zebra'), 'No match');
    assert.match(await graph.search('zebra('), /not a valid regular expression: unterminated/i);
    assert.match(await graph.search('f('), /^1 function/);
    await graph.page.click('#after');
    assert.match(await graph.search('went'), /This view has no frame that matches$/);
});

inBrowser('the arrows move in the graph after any control, and the figures follow the mouse out', async open => {
    const graph = await open(draw('main;a 5 9\nmain;b 5 1\n'));
    await graph.page.focus('#before');
    await graph.press('Enter', 'ArrowDown');
    assert.equal(await graph.text('#name'), 'main');
    assert.match(await graph.url(), /widths=before/);
    assert.match(await graph.hover('main;a'), /^a/);
    await graph.page.mouse.move(300, 5);
    assert.equal(await graph.text('#name'), 'all');
});

inBrowser('the figures never cover the frame that the keys are on', async open => {
    const pairs = `${Array.from({ length: 30 }, (_, i) => `${'long.'.repeat(20)}f${i}`).join(';')} 1000000 3000000`;
    const graph = await open(draw(pairs), { viewport: { width: 500, height: 700 } });
    for (let row = 0; row < 30; row++) {
        await graph.press('ArrowDown');
        const [frame, figures] = await graph.page.$$eval('#pointer, #status > div',
            elements => elements.map(it => it.getBoundingClientRect().toJSON()));
        assert.ok(frame.bottom <= figures.top, `row ${row}`);
    }
});

inBrowser('the theme lasts through Back and a reload', async open => {
    const graph = await open(draw(SHOP, '--theme', 'light'));
    await graph.click('main;buy');
    await graph.press('t');
    await graph.back();
    assert.equal(await widest(graph), 'main');
    await graph.page.reload();
    assert.equal(await graph.page.$eval('svg', it => getComputedStyle(it).colorScheme), 'dark');
});

inBrowser('the URL keeps the view, and Back undoes a zoom', async open => {
    const graph = await open(draw(tangle(400)));
    await graph.press('i');
    const before = await seen(graph);
    await graph.click('parse;parse');
    await graph.search('[]= &#%|tax');
    assert.deepEqual(await seen(await open(await graph.url())), await seen(graph));
    await graph.back();
    assert.deepEqual(await seen(graph), before);
});

inBrowser('a URL that is typed, stale or mangled shows what it can', async open => {
    const url = draw(SHOP);
    for (const [hash, path] of [
        ['zoom=tax', 'main;buy;tax'], ['zoom=sell&at=0.2', 'main;sell;tax'], ['zoom=buy&at=x.-1.y', 'main;buy'],
        ['zoom=buy&at=9.99999999999', 'main;buy'], ['zoom=gone&at=0.2', 'main'], ['%&=&widths=before', 'main'],
    ])
        assert.equal(await widest(await open(`${url}#${hash}`)), path, hash);
});

inBrowser('the width follows the window, and the controls stay inside it', async open => {
    const graph = await open(draw('a;b 1 2\na;c 30000000000 1\n', '--title', 'A long title. '.repeat(20)));
    await graph.search('c');
    for (const width of [1900, 700, 380]) {
        await graph.page.setViewportSize({ width, height: 600 });
        await painted(graph.page);
        assert.equal((await graph.frame('all')).width, width - 20);
        const edges = await graph.page.$$eval('#bar > *, #bar div > *, #status *',
            elements => elements.map(it => it.getBoundingClientRect().right));
        assert.ok(Math.max(...edges) <= width, `${width}: ${edges}`);
    }
});

// A dispatcher that runs all over leads, 1,200 frames down, to one handler.
const WAY = Array.from({ length: 300 }, () => 'run;step;apply;next').join(';');
const DEEP = `main;${WAY};handler;${WAY};leaf 900\nmain;${WAY.slice(0, 400)};side 30\nmain;other 70\n`;

inBrowser('a deep graph opens on its roots, with what matters in sight', async open => {
    const graph = await open(draw(DEEP)), frames = await graph.frames();
    assert.equal(frames[1].name, 'main');
    for (const name of ['handler', 'leaf', 'other'])
        assert.ok(frames.find(frame => frame.name === name).y < 400, name);
    const chain = frames.filter(frame => frame.x === frames[0].x);
    const lengths = chain.map(({ name }) => name.match(/^([\d,]+) folded/)?.[1].replace(',', '') ?? 1);
    assert.equal(lengths.reduce((sum, length) => sum + Number(length), 0), 2404);

    await graph.search('side');
    assert.ok((await graph.frame(/^side /)).classes.includes('hit'));
    await graph.click(/folded frames/);
    assert.ok((await graph.frames()).filter(frame => frame.name === 'step').length > 5);
});

inBrowser('only the rows in sight are drawn, and the controls do not scroll away', async open => {
    const graph = await open(draw(DEEP, '--unfold'));
    await graph.page.mouse.move(600, 400);
    for (let turns = 0; !(await graph.frames()).some(frame => frame.name === 'leaf'); turns++) {
        assert.ok(turns < 50 && (await graph.frames()).length < 200);
        await graph.page.mouse.wheel(0, 20000);
        await painted(graph.page);
    }
    assert.ok((await graph.page.locator('#search').boundingBox()).y > 0);
    await graph.search('handler');
    await graph.press('Enter');
    const { y } = await graph.frame(/^handler /);
    assert.ok(y > 60 && y < 200);
    await graph.page.click('#unfold');
    assert.ok((await graph.frame(/^leaf /)).y < 400);
});

inBrowser('the last row in sight takes a click, and Back returns to it', async open => {
    const pairs = `${Array.from({ length: 70 }, (_, i) => `${'long.'.repeat(20)}f${i}`).join(';')} 1000000 3000000`;
    const graph = await open(draw(`${pairs}\nother 1 1\n`), { viewport: { width: 420, height: 700 } });
    const top = () => graph.page.$eval('#scroller', it => it.scrollTop);
    await graph.page.$eval('#scroller', it => { it.scrollTop = 180; });
    await graph.page.mouse.move(100, 300);
    await painted(graph.page);
    await graph.page.mouse.move(100, 645);
    const name = await graph.text('#name');
    await graph.page.mouse.click(100, 645);
    assert.equal((await graph.url()).match(/zoom=([^&]*)/)?.[1], name);
    assert.ok(await top() > 180);
    await graph.back();
    assert.equal(await top(), 180);
});

inBrowser('an <object> keeps the size of the picture, and works', async open => {
    const url = draw(tangle(40)), { page } = await open(save(`<object data="${url}"></object>`, 'html'));
    await page.frames()[1].$eval('#invert', it => it.click());
    assert.match(await page.frames()[1].textContent('#found'), /^Inverted/);
    assert.equal(await page.$eval('object', it => it.clientWidth), 1200);
});
