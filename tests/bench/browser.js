// usage: node browser.js FILE.svg
// Prints the milliseconds that Chromium takes to open a flame graph, and to zoom to the widest frame
// that has under half the cost. Each is up to the next painted frame, and the least of three, unless
// opening takes over 20 s.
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

async function main(file) {
    const browser = await launch(), opens = [], zooms = [];
    for (let run = 0; run < 3 && !(opens[0] > 20000); run++) {
        const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
        opens.push(await timed(page, () => page.goto(pathToFileURL(file).href, { timeout: 0 })));
        await page.mouse.move(...await page.evaluate(findTarget));
        await painted(page);
        const before = page.url();
        zooms.push(await timed(page, () => page.mouse.down().then(() => page.mouse.up())));
        if (await page.evaluate(() => location.href) === before)
            throw new Error('the click did not zoom');
        await page.close();
    }
    await browser.close();
    console.log(`${Math.min(...opens)} | ${Math.min(...zooms)}`);
}

main(process.argv[2]);
