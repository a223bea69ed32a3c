// Runs collapsed2svg, opens what it wrote, and reads the page as a user sees it.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { writeFileSync } = require('node:fs');
const { resolve } = require('node:path');
const { after, before, test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { launch, painted } = require('./launch.js');

let browser, files = 0;
before(async () => { browser = await launch(); });
after(() => browser.close());

// Returns the URL of the new file.
function save(content, extension) {
    const path = resolve(`${++files}.${extension}`);
    writeFileSync(path, content);
    return pathToFileURL(path).href;
}

function report(input, ...options) {
    return JSON.parse(execFileSync('collapsed-report', ['-q', '--json', ...options], { input, maxBuffer: 1e9 }));
}

function draw(input, ...options) {
    return save(execFileSync('collapsed2svg', ['-q', ...options], { input, maxBuffer: 1e8 }), 'svg');
}

// Each frame that has an element: its title and label, its place on the screen, and its path, which
// is found from what stands above it.
async function framesOf(page) {
    const read = () => JSON.stringify(Array.from(document.querySelectorAll('.frames g:has(> title)'), element => {
        const rect = element.querySelector('rect'), text = element.querySelector('text');
        const { x, y, width, height } = rect.getBBox(), { e, f } = rect.getScreenCTM();
        const { fill, fillOpacity, stroke, strokeDasharray } = getComputedStyle(rect);
        return {
            title: element.firstChild.textContent, label: text?.textContent ?? '',
            labelWidth: text?.getComputedTextLength() ?? 0, classes: [...element.classList],
            x: x + e, y: y + f, width, height, paint: { fill, fillOpacity, stroke, strokeDasharray },
            ink: text && (({ fill: colour, fillOpacity: opacity }) => ({ colour, opacity }))(getComputedStyle(text)),
        };
    }));
    // As one string, which crosses to Node many times as fast.
    const frames = JSON.parse(await page.evaluate(read));
    frames.sort((a, b) => a.y - b.y || a.x - b.x);
    const byBottom = new Map();
    for (const frame of frames) {
        const [, name, cost] = frame.title.match(/^(.*) \(([\d,.]+) [^(),]*, [\d.]+%\)(\n|$)/) ?? [];
        const middle = frame.x + frame.width / 2;
        const above = byBottom.get(Math.round(frame.y))?.find(it => it.x <= middle && middle <= it.x + it.width);
        const bottom = Math.round(frame.y + frame.height);
        byBottom.set(bottom, [...byBottom.get(bottom) ?? [], frame]);
        Object.assign(frame, { name, cost: cost?.replaceAll(',', ''), above });
        frame.path = above?.above ? `${above.path};${name}` : name;
    }
    return frames;
}

class Graph {
    constructor(page) {
        this.page = page;
    }

    frames() {
        return framesOf(this.page);
    }

    // `wanted` is a path, or a pattern for a title.
    async frame(wanted) {
        const frames = await this.frames();
        const found = frames.find(it => (wanted.test ? wanted.test(it.title) : it.path === wanted));
        assert.ok(found, `no frame is ${wanted}`);
        return found;
    }

    async hover(wanted) {
        const { x, y, width, height } = await this.frame(wanted);
        await this.page.mouse.move(x + width / 2, y + height / 2);
        return this.text('#status');
    }

    async click(wanted) {
        await this.hover(wanted);
        await this.page.mouse.down();
        await this.page.mouse.up();
    }

    async shiftClick(wanted) {
        await this.page.keyboard.down('Shift');
        await this.click(wanted);
        await this.page.keyboard.up('Shift');
    }

    // The cells of the table of functions.
    rows() {
        return this.page.$$eval('#table tbody tr', rows => rows.map(row => [...row.cells].map(it => it.textContent)));
    }

    async press(...keys) {
        for (const key of keys)
            await this.page.keyboard.press(key);
    }

    async search(pattern) {
        await this.press('Control+f', 'Backspace');
        await this.page.keyboard.insertText(pattern);
        return this.text('#found');
    }

    // page.goBack() may wait for a load that Firefox does not report.
    back() {
        return this.page.evaluate(() => new Promise(done => {
            window.addEventListener('popstate', () => done(), { once: true });
            history.back();
        }));
    }

    // page.url() lags behind the history.
    url() {
        return this.page.evaluate(() => location.href);
    }

    async text(selector) {
        await painted(this.page);
        return this.page.$eval(selector, element => element.textContent.trim());
    }
}

// A test that gets `open(url, options)`. It fails if a page reports anything, or asks for any file
// but those that the test wrote.
function inBrowser(name, body) {
    test(name, async () => {
        const complaints = [], own = pathToFileURL(resolve('.')).href;
        await body(async (url, options) => {
            const page = await browser.newPage({ viewport: { width: 1200, height: 800 }, ...options });
            page.on('console', message => complaints.push(message.text()));
            page.on('pageerror', error => complaints.push(error.stack));
            page.on('dialog', dialog => complaints.push(dialog.message()) && dialog.dismiss());
            page.on('request', request => {
                if (!/^\/\d+\.(svg|html)(#|$)/.test(request.url().replace(own, '')))
                    complaints.push(request.url());
            });
            await page.goto(url);
            return new Graph(page);
        }).finally(() => Promise.all(browser.contexts().map(context => context.close())));
        assert.deepEqual(complaints, []);
    });
}

module.exports = { draw, inBrowser, report, save };
