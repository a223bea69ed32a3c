'use strict';
const css = require('@eslint/css').default;
const js = require('@eslint/js');
const globals = require('globals');

const rules = {
    ...js.configs.recommended.rules,
    eqeqeq: 'error',
    'max-len': ['error', { code: 120 }],
    'no-shadow': 'error',
    'no-var': 'error',
    'prefer-const': 'error',
    quotes: ['error', 'single', { avoidEscape: true }],
    semi: 'error',
};

// Names must stay text, so nothing may parse a string as markup or as code.
const onlyText = {
    'no-eval': 'error',
    'no-implied-eval': 'error',
    'no-new-func': 'error',
    'no-restricted-properties': ['error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map(property => ({ property }))],
};

module.exports = [
    {
        files: ['common/**/*.js'],
        languageOptions: { ecmaVersion: 2022, sourceType: 'module', globals: globals.browser },
        rules: { ...rules, ...onlyText },
    },
    {
        // Tests run in Node, and hand functions to the browser.
        files: ['scripts/**/*.js', 'tests/**/*.js'],
        languageOptions: { sourceType: 'commonjs', globals: { ...globals.node, ...globals.browser } },
        rules,
    },
    { files: ['common/**/*.css'], plugins: { css }, language: 'css/css', rules: css.configs.recommended.rules },
];
