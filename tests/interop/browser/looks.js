// The picture with and without its script: that the two agree, can be read, and treat names as text.
'use strict';
const assert = require('node:assert/strict');
const { execSync } = require('node:child_process');
const { draw, inBrowser, save } = require('./harness.js');

const STILL = { javaScriptEnabled: false };
const LEAN = execSync('cg2collapsed -q --header "$DATA/lean-shop.cg.gz" | lean-demangle', { maxBuffer: 1e8 });

// Each name at many widths.
const NAMES = ['Shop.Cart.total (src/cart.R:12)', 'std::map<int, int>::find(int const&) const', '0x1ab70 [libz.so.1]',
    'List.map [λ] spec at Shop.tax', '価格.合計を計算する', '😀😀😀😀😀😀😀😀', 'λ₁↓ₙ.αβγδεζηθ', 'WWWWWWWWWWWW', 'a   b'];
const LABELS = NAMES.map(name =>
    [3, 5, 8, 11, 14, 19, 26, 33].map(width => `w${width};${name} ${width}.25\n`).join(''));
const CHANGES = [0, 100, 300, 500, 700, 900, 995, 1000, 1001, 1100, 1400, 9000]
    .reduce((text, after, i) => `${text}main;f${i} 1000 ${after}\n`,
        '# unit: 10ns\nmain;new 0 900\nf1 0 800\nmain;f1;f2 700 0\n');
// On both sides of what sampling could explain.
const SAMPLED = `# caveat: sampled at a grain of 10, so all costs are approximate\n${CHANGES}main;rare 0 300\n`;
// Each on both sides of a change of unit, or of a digit.
const SIZES = [[0, 1], [2, 1], [0, 2 ** 10], [0, 2 ** 49], [0, 1, 'ns'], [2, 1, 'ns'], [0, 1000, 'ns'],
    [0, 5, 'us'], [0, 10 ** 5, '20ms']].map(([decimals, factor, unit = 'bytes']) =>
    [999, 1000, 1023, 1024, 1029, 1030, 1152, 1535, 2047, 2048].reduce((text, size, i) =>
        `${text}main;f${i} ${BigInt(size) * BigInt(factor) - 1n}${decimals ? '.25' : ''}\n`, `# unit: ${unit}\n`));

async function named(graph) {
    return (await graph.frames()).filter(frame => frame.name && !frame.classes.includes('rest'));
}

inBrowser('the script draws what the picture does, and no label leaves its frame', async open => {
    for (const input of [LEAN, CHANGES, SAMPLED, ...LABELS, ...SIZES]) {
        const url = draw(input), [still, live] = await Promise.all([open(url, STILL), open(url)].map(
            async graph => (await named(await graph)).filter(frame => frame.width > 6)));
        const essence = ({ title, label, path, paint, width }) => ({ title, label, path, paint, width });
        assert.ok(still.length > 10);
        assert.deepEqual(live.map(essence), still.map(essence));
        for (const { label, labelWidth, width } of live)
            assert.ok(labelWidth + 3 <= width, label);
    }
});

function luminance(channels) {
    const [r, g, b] = channels.map(it => it / 255)
        .map(it => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

function over(ground, colour, opacity) {
    return colour.match(/\d+/g).map((channel, i) => channel * opacity + ground[i] * (1 - opacity));
}

function paperOf(graph) {
    return graph.page.$eval('.paper', it => getComputedStyle(it).fill.match(/\d+/g).map(Number));
}

inBrowser('every label has a contrast of 4.5, in both themes', async open => {
    const colours = Array.from({ length: 20 }, (_, row) =>
        `${Array.from({ length: 35 }, (__, i) => `M${row}x${i}.f${i}`).join(';')} 1\n`).join('');
    for (const colorScheme of ['light', 'dark']) {
        const seen = new Set();
        for (const url of [draw(colours), `${draw(LEAN)}#search=tally`, draw(CHANGES)]) {
            const graph = await open(url, { colorScheme }), paper = await paperOf(graph);
            for (const { ink, paint, classes } of (await named(graph)).filter(frame => frame.ink)) {
                const ground = over(paper, paint.fill, paint.fillOpacity);
                const [a, b] = [ground, over(ground, ink.colour, ink.opacity)].map(it => luminance(it) + 0.05);
                assert.ok(Math.max(a / b, b / a) >= 4.5, `${colorScheme}: ${classes}`);
                seen.add(classes.join());
            }
        }
        assert.ok(seen.size >= 20 * 3 + 10, [...seen].sort().join(' '));
    }
});

inBrowser('the theme follows the system, the option and the key', async open => {
    const isDark = async graph => luminance(await paperOf(graph)) < 0.1;
    for (const [theme, colorScheme, dark] of
        [['auto', 'light', false], ['auto', 'dark', true], ['light', 'dark', false], ['dark', 'light', true]]) {
        const url = draw('a 1\n', '--theme', theme), graph = await open(url, { colorScheme });
        assert.equal(await isDark(await open(url, { colorScheme, ...STILL })), dark);
        assert.equal(await isDark(graph), dark);
        await graph.press('t');
        assert.equal(await isDark(graph), !dark);
    }
});

const HOSTILE = [
    ['</title></script><script>alert(1)</script>'], ['<img src=x onerror=alert(1)>'], [']]>'], ['<!--'],
    ['&lt &#0 &'], ['"\'`${1}'], ['__proto__'], ['url(//x) %s%n'], ['\u2028\u202eabc'], ['λ↓😀'.repeat(200)],
    ['a\x1b[2J\0b\x85', 'a [2J b '], ['\uffff\ufffe', '\ufffd\ufffd'], [Buffer.from([0xff, 0xc3]), '\ufffd\ufffd'],
];

inBrowser('hostile names, titles and units stay text', async open => {
    const title = '</title><script>alert(1)</script>]]>"', unit = '"><script>alert`1`</script>';
    const input = Buffer.concat(HOSTILE.flatMap(([name]) => [name, ' 1\n'].map(it => Buffer.from(it))));
    const url = draw(input, '--title', title, '--unit', unit), names = HOSTILE.map(it => it.at(-1));
    for (const options of [STILL, {}]) {
        const shown = await open(url, options);
        assert.deepEqual((await shown.frames()).slice(1).map(frame => frame.title).sort(),
            names.map(name => `${name} (1 ${unit}, 7.69%)`).sort());
        assert.equal(await shown.page.textContent(options === STILL ? '.title' : 'h1'), title);
        assert.equal(await shown.page.locator('script, img, parsererror').count(), 1);
    }
    const graph = await open(url);
    for (const name of names) {
        await graph.page.goto(`${url}#${new URLSearchParams({ zoom: name, search: name })}`);
        assert.equal(await graph.page.textContent('#name'), name);
        assert.match(await graph.text('#found'), /^[12] functions? in the whole profile: inclusive [12] /);
        await graph.page.goto(`${url}#${new URLSearchParams({ function: name, search: name, table: 'self' })}`);
        assert.equal(await graph.page.textContent('#name'), name);
        assert.equal(await graph.page.getAttribute('#table tbody button', 'title'), name);
        assert.equal(await graph.page.locator('script, img').count(), 1);
    }
});

inBrowser('inside an <img> it is the same picture as without its script', async open => {
    const url = draw(LEAN), clip = { x: 0, y: 0, width: 1200, height: 400 };
    const page = await open(save(`<body style="margin: 0"><img src="${url}">`, 'html'));
    const still = await open(url, STILL);
    assert.equal(await page.page.$eval('img', image => image.naturalWidth), 1200);
    assert.match(await still.page.textContent('#picture'), /Open this file in a browser to click/);
    assert.ok((await page.page.screenshot({ clip })).equals(await still.page.screenshot({ clip })));
});
