// The controls above the graph and the figures beneath it, which never scroll away.

import { html, svg } from './dom.js';

const HELP = [
    ['Click', 'Zoom to a frame, or into folded or narrow frames'],
    ['Shift-click, c', 'Show the callers and callees of a frame\'s function'],
    ['f', 'Show or hide the table of functions'],
    ['Arrows', 'Move from frame to frame; Enter zooms'],
    ['Esc', 'Undo the zoom, then the function, then the search'],
    ['/, Ctrl-F', 'Search for text or a regular expression'],
    ['n, Enter', 'Zoom to the next match'],
    ['N, Shift-Enter', 'Zoom to the previous match'],
    ['i', 'Invert: start from the functions that have self cost'],
    ['u', 'Unfold long chains of calls'],
    ['t', 'Switch between light and dark'],
    ['Back', 'Return to the previous view; the URL holds the view'],
];

const THEMES = ['auto', 'light', 'dark'];

/**
 * @param {string} text
 * @param {string} hint
 * @returns {HTMLButtonElement}
 */
function button(text, hint) {
    return html('button', { id: text.toLowerCase(), title: hint }, text);
}

export class Page {
    /**
     * Takes the title, the caveats and the legend from the picture.
     * @param {HTMLElement} table
     * @param {HTMLElement} graph
     */
    constructor(table, graph) {
        const { title } = document;
        this.theme = THEMES.find(theme => document.documentElement.classList.contains(theme));
        this.search = html('input', {
            id: 'search', type: 'search', placeholder: 'Search (press /)', 'aria-label': 'Search',
            spellcheck: 'false', autocomplete: 'off',
        });
        this.buttons = {
            previous: button('Previous', 'Zoom to the previous match (N)'),
            next: button('Next', 'Zoom to the next match (n)'),
            both: button('Both', 'Make each stack as wide as the greater of its two costs'),
            before: button('Before', 'Make each stack as wide as its cost before'),
            after: button('After', 'Make each stack as wide as its cost after'),
            reset: button('Reset', 'Return to the whole graph'),
            functions: button('Functions', 'Show the table of functions (f)'),
            callers: button('Callers', 'Show the callers and callees of the function that is zoomed to (c)'),
            invert: button('Invert', 'Start from the functions that have self cost (i)'),
            unfold: button('Unfold', 'Give every frame of a long chain a row (u)'),
            theme: button('Theme', 'Switch between light and dark (t)'),
            keys: button('Keys', 'Show the keys (?)'),
        };
        this.position = html('span', { id: 'position' });
        this.found = html('span', { id: 'found', role: 'status' });
        this.help = html('div', { id: 'help', hidden: '' },
            ...HELP.map(([key, text]) => html('div', {}, html('kbd', {}, key), text)));
        this.name = html('div', { id: 'name' });
        this.figures = html('div', { id: 'figures' });
        this.status = html('div', {}, this.name, this.figures);
        this.middle = html('div', { id: 'middle' }, table, graph);

        const { previous, next, both, before, after, ...others } = this.buttons;
        const legend = [...document.querySelectorAll('.legend')], caveats = [...document.querySelectorAll('.caveat')];
        const widths = html('div', {}, 'Widths:', both, before, after);
        const bar = html('div', { id: 'bar' }, html('h1', { title }, title), html('div', {}, ...Object.values(others)),
            html('div', { class: 'line' }, html('div', {}, this.search, previous, next, this.position), this.found),
            ...legend.length ? [html('div', { class: 'line' }, ...legend, widths)] : [],
            ...caveats.map(it => html('div', { class: 'caveat' }, it.textContent)));
        this.element = svg('foreignObject', { width: '100%', height: '100%' },
            html('div', { id: 'page' }, bar, this.help, this.middle, html('div', { id: 'status' }, this.status)));
    }

    /** @param {Partial<Record<keyof Page['buttons'], boolean>>} pressed */
    press(pressed) {
        for (const [id, isPressed] of Object.entries(pressed))
            this.buttons[/** @type {keyof Page['buttons']} */ (id)].setAttribute('aria-pressed', String(isPressed));
    }

    /**
     * @param {string} name
     * @param {string[]} phrases
     */
    showStatus(name, phrases) {
        this.name.textContent = name;
        this.figures.replaceChildren(...phrases.map(phrase => html('span', {}, `${phrase} `)));
    }

    /** @returns {number} how many pixels of the graph the figures lie over */
    covered() {
        return Math.max(this.middle.getBoundingClientRect().bottom - this.status.getBoundingClientRect().top, 0);
    }

    /** @param {string | undefined} wanted or else the one that the file was written with */
    showTheme(wanted) {
        const shown = THEMES.find(theme => theme === wanted) ?? this.theme;
        for (const theme of THEMES)
            document.documentElement.classList.toggle(theme, theme === shown);
    }

    /** @returns {boolean} */
    isDark() {
        return getComputedStyle(document.documentElement).colorScheme === 'dark';
    }

    toggleHelp() {
        this.help.hidden = !this.help.hidden;
        this.press({ keys: !this.help.hidden });
    }
}
