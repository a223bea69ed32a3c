// usage: node browser.js FILE.svg [KEY ...]
// Prints the milliseconds that a browser takes to open a flame graph, to zoom to the widest frame that
// has under half the cost, and to answer each key at that frame. Each is up to the next painted frame,
// and the least of three, unless opening takes over 20 s.
'use strict';
const { pathToFileURL } = require('node:url');
const { launch, painted } = require('../interop/browser/launch.js');

// Scrolls to that frame, and returns its middle. Of equals, it takes the one nearest the root.
function findTarget() {
    const frames = [...document.querySelectorAll('g > title')].map(title => ({
        rect: title.nextElementSibling, share: Number(title.textContent.match(/([\d.]+)%\)$/)?.[1]),
    }));
    const rootY = frames.find(frame => frame.share === 100).rect.y.baseVal.value;
    const distance = frame => Math.abs(frame.rect.y.baseVal.value - rootY);
    const [{ rect }] = frames.filter(frame => frame.share < 50)
        .sort((a, b) => b.share - a.share || distance(a) - distance(b));
    rect.scrollIntoView({ block: 'center' });
    const { x, y, width, height } = rect.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}

async function timed(page, action) {
    const start = performance.now();
    await action();
    await painted(page);
    return Math.round(performance.now() - start);
}

async function main(file, keys) {
    const browser = await launch(), runs = [];
    while (runs.length < 3 && !(runs[0]?.[0] > 20000)) {
        const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
        const times = [await timed(page, () => page.goto(pathToFileURL(file).href, { timeout: 0 }))];
        const target = await page.evaluate(findTarget), address = () => page.evaluate(() => location.href);
        const click = () => page.mouse.down().then(() => page.mouse.up());
        for (const action of [click, ...keys.map(key => () => page.keyboard.press(key))]) {
            await page.mouse.move(0, 0);
            await page.mouse.move(...target);
            await painted(page);
            const before = await address();
            times.push(await timed(page, action));
            if (await address() === before)
                throw new Error('the page did not answer');
            if (keys.length)
                await page.$eval('#reset', button => button.click());
        }
        runs.push(times);
        await page.close();
    }
    await browser.close();
    console.log(runs[0].map((_, i) => Math.min(...runs.map(times => times[i]))).join(' | '));
}

main(process.argv[2], process.argv.slice(3));
