// Starts the Chromium that is on PATH, for the tests and the benchmarks.
'use strict';
const { execFileSync } = require('node:child_process');
const { chromium } = require('playwright-core');

exports.launch = () => chromium.launch({
    executablePath: execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
});

// Waits until the page has been painted.
exports.painted = page => page.evaluate(() => new Promise(done => {
    requestAnimationFrame(() => setTimeout(done));
}));
