// Starts Chromium, or Firefox if FLAME_BROWSER is firefox-esr, for the tests and the benchmarks.
'use strict';
const { execFileSync } = require('node:child_process');
const { chromium, firefox } = require('playwright-core');

exports.launch = (program = process.env.FLAME_BROWSER ?? 'chromium') => {
    const executablePath = execFileSync('sh', ['-c', 'command -v "$0"', program], { encoding: 'utf8' }).trim();
    // That channel drives a Firefox that was not built for Playwright.
    const options = { channel: 'moz-firefox', firefoxUserPrefs: { 'ui.useOverlayScrollbars': 1 } };
    return program === 'chromium' ? chromium.launch({ executablePath })
        : firefox.launch({ executablePath, ...options });
};

// Waits until the page has been painted.
exports.painted = page => page.evaluate(() => new Promise(done => {
    requestAnimationFrame(() => setTimeout(done));
}));
