// Two recordings of Lean checking one proof, which are in the files "old" and "new".
'use strict';
const assert = require('node:assert/strict');
const { execSync } = require('node:child_process');
const { inBrowser, save } = require('./harness.js');

const run = command => execSync(command, { maxBuffer: 1e9 });

inBrowser('functions and callers have the figures of the report, in a file of 5 MB', async open => {
    const file = run('collapsed2svg -q new'), graph = await open(`${save(file, 'svg')}#table=self&function=lean_whnf`);
    assert.ok(file.length <= 5e6);
    const costs = (await graph.rows()).map(row => [row[0], row[2]].map(text => Number(text.replaceAll(',', ''))));
    const { functions } = JSON.parse(run('collapsed-report -q --json --top 50 new'));
    assert.deepEqual(costs.slice(0, 50), functions.map(it => [it.self, it.inclusive]));

    const [{ callers }] = JSON.parse(run('collapsed-report -q --json --function lean_whnf new')).functions;
    const frames = await graph.frames(), middle = frames.find(frame => frame.classes.includes('middle'));
    const above = frames.filter(frame => Math.round(frame.y + frame.height - middle.y) === 0);
    assert.deepEqual(above.slice(0, 8).map(frame => [frame.name, Number(frame.cost)]),
        callers.sort((a, b) => b.inclusive - a.inclusive).slice(0, 8).map(it => [it.name, it.inclusive]));
});

inBrowser('only functions that one run lacks are marked, whether the stacks are exact or sampled', async open => {
    const lacking = new Set(JSON.parse(run('collapsed-diff -q --json old new')).functions
        .filter(({ inclusive }) => !inclusive.old || !inclusive.new).map(it => it.label));
    run('for side in old new; do prof2collapsed -q --budget 30 $side >$side.folded; done');
    for (const command of ['collapsed2svg -q --before old new',
        'collapsed-diff -q --stacks old.folded new.folded | collapsed2svg -q']) {
        const url = save(run(command), 'svg');
        for (const view of ['unfold=1', 'invert=1', 'zoom=lean_whnf', 'function=lean_dec_ref_cold']) {
            const graph = await open(`${url}#${view}`), frames = await graph.frames();
            const marked = await graph.page.$$eval('#canvas :is(.new, .gone, .added, .removed)',
                elements => elements.map(it => it.textContent));
            assert.ok(frames.length > 5, view);
            assert.deepEqual(marked.filter(title => ![...lacking].some(name => title.startsWith(name))), [], view);
            await graph.page.close();
        }
    }
});
